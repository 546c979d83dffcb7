package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/timeline"
)

// place is a point whose coordinates are terms.
type place struct{ x, y nlp.Term }

func (t *transcript) placeIn(v *timeline.Mover, terms []nlp.Term) place {
	return place{t.fluentIn(v.X, terms), t.fluentIn(v.Y, terms)}
}

func (t *transcript) placeOf(v *timeline.Mover) place { return t.placeIn(v, t.terms) }

func (t *transcript) valueOf(at place) geom.Point {
	return geom.Point{X: t.Value(at.x), Y: t.Value(at.y)}
}

// along returns how far a place lies past an origin in some direction.
func (t *transcript) along(at place, origin, direction geom.Point) nlp.Term {
	return t.Linear(-direction.Dot(origin), []float64{direction.X, direction.Y}, []nlp.Term{at.x, at.y})
}

// siteMargin keeps a place within a shape although the printed numbers are rounded.
const siteMargin = 1e-6

// inside keeps a place in a shape: in a concave one, in the convex part that it starts nearest to.
func (t *transcript) inside(at place, shape *geom.Shape, clearance float64) {
	start := geom.Piece{Corners: []geom.Point{t.valueOf(at)}}
	if t.IsConstant(at.x) && t.IsConstant(at.y) && shape.Contains(start.Corners[0], siteMargin) {
		return
	}
	pieces := shape.Pieces()
	part, least := pieces[0], math.Inf(1)
	for i := 0; i < len(pieces) && len(pieces) > 1; i++ {
		if _, gap := start.Separation(pieces[i]); gap < least {
			part, least = pieces[i], gap
		}
	}
	at = place{t.Shorten(at.x), t.Shorten(at.y)}
	first := part.Corners[0]
	offset := []nlp.Term{t.Affine(-first.X, 1, at.x), t.Affine(-first.Y, 1, at.y)}
	switch last := part.Corners[len(part.Corners)-1]; {
	case part.Radius > 2*siteMargin:
		t.AtLeastZero(t.Affine(part.Radius-clearance-siteMargin, -1, t.Apply(expr.Norm, offset...)))
	case len(part.Corners) == 1:
		t.Zero(offset[0])
		t.Zero(offset[1])
	case len(part.Corners) == 2:
		way := last.Sub(first).Unit()
		t.Zero(t.along(at, first, way.Left()))
		t.within(t.along(at, first, way), expr.Interval{High: first.Distance(last)})
	default:
		for _, corner := range part.Corners {
			t.AtLeastZero(t.Affine(-clearance-siteMargin, 1, t.along(at, corner, corner.Sub(last).Left().Unit())))
			last = corner
		}
	}
}

// pass is a steady move that must keep off some walls: a mover's own or, with other, its move relative to that one.
type pass struct {
	from, to place
	barriers []*timeline.Barrier
	other    *timeline.Separation
}

const (
	// A wall gets a line if it is nearer than sightShare of the move's length and of a large move.
	sightShare = 0.25
	// The line may swivel, up to a slope of mostSwivel, if the wall is nearer than swivelShare of that.
	swivelShare = 0.2
	mostSwivel  = 0.6
	// With more movers than largeCrowd, lines between them are fixed, since each swivel widens the Newton matrix.
	largeCrowd = 12
)

// avoidWalls keeps the move that an operator has just made off its barriers.
func (t *transcript) avoidWalls(o *timeline.Op, before []nlp.Term) {
	v := o.Gait.Mover
	p := pass{from: t.placeIn(v, before), to: t.placeOf(v)}
	a, b := t.valueOf(p.from), t.valueOf(p.to)
	sight := t.sight * sightShare * (a.Distance(b) + t.length) / 2
	for _, barrier := range v.Barriers {
		if !barrier.Binds(o, &t.State) {
			continue
		}
		p.barriers = append(p.barriers, barrier)
		for _, fence := range barrier.Fences {
			if fence.IsConvex() {
				t.inside(p.to, fence, t.Clearance+timeline.Margin)
			}
		}
		barrier.Index.AlongSegment(a, b, sight+t.Clearance, func(i int) bool {
			t.part([]place{p.from, p.to}, barrier.Walls[i], t.Clearance, sight)
			return true
		})
	}
	t.passes = append(t.passes, p)
}

// keepApart keeps two movers apart through the last change. If it is loose, each may make its move at any pace.
func (t *transcript) keepApart(s *timeline.Separation, before []nlp.Term, loose bool) {
	a0, a1, b0, b1 := t.placeIn(s.A, before), t.placeOf(s.A), t.placeIn(s.B, before), t.placeOf(s.B)
	if a0 == a1 && b0 == b1 || len(s.A.Ops)+len(s.B.Ops) == 0 {
		return
	}
	minus := func(a, b place) place { return place{t.Sub(a.x, b.x), t.Sub(a.y, b.y)} }
	ends := []place{minus(a0, b0), minus(a1, b1)}
	if loose && a0 != a1 && b0 != b1 {
		ends = append(ends, minus(a0, b1), minus(a1, b0))
	}
	t.passes = append(t.passes, pass{from: ends[0], to: ends[1], other: s})
	way := geom.Segment{A: t.valueOf(ends[0]), B: t.valueOf(ends[1])}
	for _, piece := range s.Pieces {
		box := piece.Box()
		sight := t.sight * (min(box.Size().X, box.Size().Y) + sightShare*way.A.Distance(way.B))
		if reach := sight + box.Size().Length()/2; loose || way.SquaredDistance(box.Centre()) < reach*reach {
			t.part(ends, piece, 0, sight)
		}
	}
}

// part keeps some places, and so all between them, beyond a line that touches a wall. The line starts where it leaves
// most room. It is left out if that is more than the sight.
func (t *transcript) part(ends []place, wall geom.Piece, clearance, sight float64) {
	hull, isFixed := geom.Piece{}, true
	for _, at := range ends {
		hull.Corners = append(hull.Corners, t.valueOf(at))
		isFixed = isFixed && t.IsConstant(at.x) && t.IsConstant(at.y)
	}
	normal, gap := hull.Separation(wall)
	if gap -= clearance; gap > sight || isFixed && gap > -clearance || math.IsNaN(gap) {
		return
	}
	t.lines++
	swivel, tangent := noTerm, normal.Left()
	corners := []geom.Point{wall.Corners[support(wall, normal)]}
	if gap < swivelShare*sight/t.sight && (len(t.Movers) <= largeCrowd || !t.draft.Apart) {
		swivel, corners = t.Variable(0, -mostSwivel, mostSwivel, 1), nil
		last := support(wall, normal.Add(tangent.Scale(mostSwivel)))
		for i := support(wall, normal.Sub(tangent.Scale(mostSwivel))); ; i = (i + 1) % len(wall.Corners) {
			if corners = append(corners, wall.Corners[i]); i == last {
				break
			}
		}
	}
	for k, at := range ends {
		distance := wall.Radius + clearance + timeline.Margin
		if t.IsConstant(at.x) && t.IsConstant(at.y) { // a start may be nearer than is asked of the rest
			_, own := geom.Piece{Corners: hull.Corners[k : k+1]}.Separation(wall)
			if distance = min(distance, wall.Radius+own/2); swivel == noTerm && own > 0 && gap > -clearance {
				continue
			}
		}
		at = place{t.Shorten(at.x), t.Shorten(at.y)}
		for _, corner := range corners {
			beyond := t.along(at, corner, normal)
			if swivel == noTerm {
				t.AtLeastZero(t.Affine(-distance, 1, beyond))
				continue
			}
			// The normal is n + s·t, whose length is √(1 + s²).
			aside, length := t.Apply(expr.Mul, swivel, t.along(at, corner, tangent)), t.Apply(expr.Norm, t.Constant(1), swivel)
			t.AtLeastZero(t.Linear(0, []float64{1, 1, -distance}, []nlp.Term{beyond, aside, length}))
		}
	}
}

// support returns the corner of a piece that lies furthest in a direction.
func support(p geom.Piece, direction geom.Point) (best int) {
	for i, corner := range p.Corners {
		if corner.Dot(direction) > p.Corners[best].Dot(direction) {
			best = i
		}
	}
	return best
}

// passesThrough reports whether the solution meets a wall, as it can one that was too far away to get a line.
func (t *transcript) passesThrough() bool {
	slack := 0.0
	if !t.exact {
		slack = roughFeasibility * forgiveness * t.length
	}
	return slices.ContainsFunc(t.passes, func(p pass) (hits bool) {
		a, b := t.valueOf(p.from), t.valueOf(p.to)
		meets := func(wall geom.Piece) bool {
			if !geom.BoxOf(a, b).Meets(wall.Box()) {
				return false
			}
			_, gap := geom.Piece{Corners: []geom.Point{a, b}}.Separation(wall)
			return gap < -slack
		}
		for _, barrier := range p.barriers {
			barrier.Index.AlongSegment(a, b, 0, func(i int) bool {
				hits = hits || meets(barrier.Walls[i])
				return !hits
			})
		}
		return hits || p.other != nil && slices.ContainsFunc(p.other.Pieces, meets)
	})
}
