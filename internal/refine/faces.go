package refine

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
)

// face is an affine function of the state that is positive only where a hazard does not hold.
type face struct {
	before, after float64
	// The face is the line from a to b, a tangent of a disc at an angle, or else a comparison.
	a, b       geom.Point
	disc       *geom.Shape
	angle      float64
	comparison *expr.Expr
}

func polygonFaces(s sweep, polygon []geom.Point, faces []face) []face {
	add := func(a, b geom.Point) {
		faces = append(faces, face{before: rightOf(s.from, a, b), after: rightOf(s.to, a, b), a: a, b: b})
	}
	for i, a := range polygon {
		b := polygon[(i+1)%len(polygon)]
		if add(a, b); len(polygon) == 2 {
			add(b, b.Add(b.Sub(a).Left()))
		}
	}
	return faces
}

func discFaces(s sweep, faces []face) []face {
	centre := s.Shape.Centre
	toward := geom.Segment{A: s.from, B: s.to}.Nearest(centre).Sub(centre)
	if toward.Length() < 1e-9 {
		toward = s.to.Sub(s.from).Left()
	}
	for _, direction := range [3]geom.Point{toward, s.from.Sub(centre), s.to.Sub(centre)} {
		normal := direction.Unit()
		faces = append(faces, face{
			before: normal.Dot(s.from.Sub(centre)) - s.Shape.Radius, after: normal.Dot(s.to.Sub(centre)) - s.Shape.Radius,
			disc: s.Shape, angle: math.Atan2(normal.Y, normal.X),
		})
	}
	return faces
}

func (m *model) comparisonFaces(h *analysis.Hazard, faces []face) []face {
	add := func(e *expr.Expr) {
		if e.Range(m.Allowed, nil).High > 0 { // there is no going under a building
			faces = append(faces, face{before: e.Eval(m.before.Values, nil), after: e.Eval(m.now.Values, nil), comparison: e})
		}
	}
	first := slices.IndexFunc(h.When.Memberships, isInside)
	for i, c := range h.When.Memberships {
		if parts := c.Shape.ConvexParts(); i > first && isInside(c) && len(parts) == 1 {
			for j, a := range parts[0] {
				normal := a.Sub(parts[0][(j+1)%len(parts[0])]).Left().Unit()
				add(expr.Weighted(-normal.Dot(a), []float64{normal.X, normal.Y}, []*expr.Expr{c.X, c.Y}))
			}
		}
	}
	for _, c := range h.When.Comparisons {
		if c.Relation != task.NonZero {
			add(expr.Scale(-1, c.Expr))
		}
		if c.Relation == task.Zero {
			add(c.Expr)
		}
	}
	m.faces = faces
	return faces
}

// bestBlend finds the mix of two faces that is most positive at both ends. By duality, a segment
// misses a convex set exactly when some mix of the set's faces is positive at both its ends.
func bestBlend(faces []face) (first, second int, share, gap float64) {
	gap = math.Inf(-1)
	for i, f := range faces {
		if alone := min(f.before, f.after); alone > gap {
			first, second, share, gap = i, i, 0, alone
		}
	}
	for i, f := range faces {
		for j, g := range faces {
			if rise, fall := f.after-f.before, g.before-g.after; rise > 0 && fall > 0 {
				t := rise / (rise + fall)
				if mixed := (1-t)*f.before + t*g.before; mixed > gap+1e-9 && (f.disc == nil || g.disc == nil) {
					first, second, share, gap = i, j, t, mixed
				}
			}
		}
	}
	return first, second, share, gap
}

// separate requires a mix of faces, with weights that are variables, to be positive at both ends
// of the change. The mix can then turn with the segment round a corner or over an edge.
func (m *model) separate(s sweep, faces []face, reach float64, lifted bool) {
	first, second, share, gap := bestBlend(faces)
	if gap > reach {
		return
	}
	if at := slices.IndexFunc(faces, func(f face) bool { return f.comparison != nil }); lifted && gap < 0 && at >= 0 {
		faces = faces[at:]
		first, second, share, _ = bestBlend(faces)
	}
	chosen := slices.Compact([]int{first, second})
	var others []int
	for i, f := range faces {
		if !slices.Contains(chosen, i) && (f.disc == nil || faces[first].disc == nil && faces[second].disc == nil && i == 0) {
			others = append(others, i)
		}
	}
	slices.SortStableFunc(others, func(i, j int) int {
		return cmp.Compare(max(faces[j].before, faces[j].after), max(faces[i].before, faces[i].after))
	})
	chosen = append(chosen, others[:min(len(others), 3-len(chosen))]...)

	weights, rest := make([]nlp.Term, len(chosen)), m.Constant(1)
	for i := 1; i < len(chosen); i++ {
		start := 0.0
		if chosen[i] == second {
			start = share
		}
		weights[i] = m.Variable(start, 0, 1, 1)
		rest = m.Sub(rest, weights[i])
	}
	if weights[0] = rest; len(chosen) > 2 {
		m.AtLeastZero(rest)
	}
	ends := [2]*frame{&m.before, &m.now}
	// An end that is fixed nearer than the clearance need only come no nearer.
	margin := m.clearance*(1+1e-4) + feasible
	if x, y := m.term(s.X, ends[0], nil), m.term(s.Y, ends[0], nil); m.IsConstant(x) && m.IsConstant(y) {
		if room := s.from.Distance(s.Shape.NearestEdge(s.from)); room < margin {
			margin = max(room/2, analysis.StrictMargin)
		}
	}
	sums := [2]nlp.Term{m.Constant(-margin), m.Constant(-margin)}
	for i, index := range chosen {
		for end, value := range m.faceTerms(s, faces[index], ends) {
			sums[end] = m.Add(sums[end], m.Apply(expr.Mul, weights[i], value))
		}
	}
	m.atLeastZero(sums[0])
	m.atLeastZero(sums[1])
}

func (m *model) faceTerms(s sweep, f face, ends [2]*frame) (terms [2]nlp.Term) {
	var cos, sin nlp.Term
	if f.disc != nil {
		angle := m.Variable(f.angle, math.Inf(-1), math.Inf(1), 1)
		cos, sin = m.Apply(expr.Cos, angle), m.Apply(expr.Sin, angle)
	}
	for end, in := range ends {
		x, y := m.term(s.X, in, nil), m.term(s.Y, in, nil)
		switch {
		case f.comparison != nil:
			terms[end] = m.term(f.comparison, in, nil)
		case f.disc != nil:
			terms[end] = m.Linear(-f.disc.Radius, []float64{1, 1}, []nlp.Term{
				m.Apply(expr.Mul, cos, m.Affine(-f.disc.Centre.X, 1, x)), m.Apply(expr.Mul, sin, m.Affine(-f.disc.Centre.Y, 1, y)),
			})
		default:
			terms[end] = m.side(x, y, f.a, f.b, 0)
		}
	}
	return terms
}
