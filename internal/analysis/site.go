package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Site is a region in which some operator needs a point to be.
type Site struct {
	ID int
	// A site has a Shape, or is the union of Parts that have.
	Shape *geom.Shape
	Parts []*Site
	Box   geom.Box
	// The disc of this Centre and Radius is a rough likeness of the shape.
	Centre geom.Point
	Radius float64
}

// Nearest returns the point of the site that is nearest to p.
func (s *Site) Nearest(p geom.Point) geom.Point {
	if s.Shape != nil {
		return s.Shape.Nearest(p)
	}
	best := s.Parts[0].Nearest(p)
	for _, part := range s.Parts[1:] {
		if at := part.Nearest(p); at.Distance(p) < best.Distance(p) {
			best = at
		}
	}
	return best
}

// Contains reports whether p is within a tolerance of the site.
func (s *Site) Contains(p geom.Point, tolerance float64) bool {
	return s.Shape != nil && s.Shape.Contains(p, tolerance) ||
		slices.ContainsFunc(s.Parts, func(part *Site) bool { return part.Contains(p, tolerance) })
}

// Visit says that a point must be in a site.
type Visit struct {
	Point *Point
	Site  *Site
}

func (a *Analysis) siteFor(shape *geom.Shape) *Site {
	site := a.siteOf[shape]
	if site == nil {
		size := shape.Box().Size()
		site = &Site{ID: len(a.Sites), Shape: shape, Box: shape.Box(), Centre: shape.Box().Centre(), Radius: (size.X + size.Y) / 4}
		a.Sites, a.siteOf[shape] = append(a.Sites, site), site
	}
	return site
}

// findVisits reads a condition's regions, be they named or spelt as bounds on a point's
// coordinates or on its distance from a centre. It returns what else the condition compares.
func (a *Analysis) findVisits(c *task.Condition) (visits []Visit, rest task.Condition) {
	visited := func(p *Point) bool {
		return slices.ContainsFunc(visits, func(v Visit) bool { return v.Point == p })
	}
	for _, m := range c.Memberships {
		if p := a.PointIn(m); p != nil && !m.Outside && !visited(p) {
			visits = append(visits, Visit{p, a.siteFor(m.Shape)})
		} else {
			rest.Memberships = append(rest.Memberships, m)
		}
	}
	var boxed []*Point
	for _, comparison := range c.Comparisons {
		if p, site := a.discSite(comparison); site != nil && !visited(p) {
			visits = append(visits, Visit{p, site})
			continue
		}
		if fluent, _, ok := boundIn(comparison); ok && a.pointOf[fluent] != nil {
			p := a.pointOf[fluent]
			if !visited(p) {
				if site := a.boxSite(c, p); site != nil {
					visits, boxed = append(visits, Visit{p, site}), append(boxed, p)
				}
			}
			if slices.Contains(boxed, p) {
				continue
			}
		}
		rest.Comparisons = append(rest.Comparisons, comparison)
	}
	for _, choice := range c.Choices {
		if p := a.PointChosen(choice); p != nil && !visited(p) {
			visits = append(visits, Visit{p, a.unionSite(choice)})
		} else {
			rest.Choices = append(rest.Choices, choice)
		}
	}
	return visits, rest
}

// PointChosen returns the point of a choice that is only between regions for one point to be in.
func (a *Analysis) PointChosen(choice []task.Condition) *Point {
	var p *Point
	for i, c := range choice {
		if len(c.Memberships) != 1 || len(c.True)+len(c.False)+len(c.Comparisons)+len(c.Choices) > 0 ||
			c.Memberships[0].Outside || i > 0 && a.PointIn(c.Memberships[0]) != p {
			return nil
		}
		p = a.PointIn(c.Memberships[0])
	}
	return p
}

func (a *Analysis) unionSite(choice []task.Condition) *Site {
	var parts []*Site
	for _, c := range choice {
		parts = append(parts, a.siteFor(c.Memberships[0].Shape))
	}
	if i := slices.IndexFunc(a.unions, func(s *Site) bool { return slices.Equal(s.Parts, parts) }); i >= 0 {
		return a.unions[i]
	}
	union := &Site{ID: len(a.Sites), Parts: parts, Box: parts[0].Box}
	for _, part := range parts {
		union.Box = union.Box.Union(part.Box)
	}
	union.Centre = union.Box.Centre()
	a.Sites, a.unions = append(a.Sites, union), append(a.unions, union)
	return union
}

// findArrivals returns the visits that an action makes at the end of a move of its own. They only
// guide the search, since the conditions themselves stay among the rest.
func (a *Analysis) findArrivals(op *Operator) []Visit {
	if len(op.Action.Params) == 0 || len(op.Rest.Memberships)+len(op.Rest.Comparisons) == 0 {
		return nil
	}
	f, after := &form{effects: op.Effects, params: make([]*expr.Expr, len(op.Action.Params))}, task.Condition{}
	for _, m := range op.Pre.Memberships {
		if m.X, m.Y = a.afterStep(m.X, f), a.afterStep(m.Y, f); m.X != nil && m.Y != nil {
			after.Memberships = append(after.Memberships, m)
		}
	}
	for _, c := range op.Pre.Comparisons {
		if c.Expr = a.afterStep(c.Expr, f); c.Expr != nil {
			after.Comparisons = append(after.Comparisons, c)
		}
	}
	visits, _ := a.findVisits(&after)
	return visits
}

// arePlane reports whether some condition treats two fluents as a place, by bounding each on both
// sides or by measuring a distance in them.
func (a *Analysis) arePlane(x, y int) bool {
	if a.pointOf[x] != nil || a.pointOf[y] != nil {
		return false
	}
	found := false
	eachCondition(a.Task, func(c *task.Condition) {
		_, boxed := boxIn(c, x, y)
		found = found || boxed || slices.ContainsFunc(c.Comparisons, func(comparison task.Comparison) bool {
			e := comparison.Expr
			return e.Reads(expr.Fluent, x) && e.Reads(expr.Fluent, y) && asNorm(e).Has(expr.Norm)
		})
	})
	return found
}

// boundIn returns the range to which a comparison confines a single fluent.
func boundIn(c task.Comparison) (fluent int, values expr.Interval, ok bool) {
	e, weight, offset := c.Expr, 1.0, 0.0
	if e.Op == expr.Linear && len(e.Args) == 1 {
		e, weight, offset = e.Args[0], e.Weights[0], e.Value
	}
	if e.Op != expr.Fluent || c.Relation == task.NonZero {
		return 0, values, false
	}
	values = expr.Exactly(-offset / weight)
	switch {
	case c.Relation == task.Zero:
	case weight > 0:
		values.High = math.Inf(1)
	default:
		values.Low = math.Inf(-1)
	}
	return e.Index, values, true
}

// boxIn returns the box, if any, to which a condition confines two fluents.
func boxIn(c *task.Condition, first, second int) (geom.Box, bool) {
	x, y := expr.Everywhere(), expr.Everywhere()
	for _, comparison := range c.Comparisons {
		if fluent, values, ok := boundIn(comparison); ok && fluent == first {
			x = x.Intersect(values)
		} else if ok && fluent == second {
			y = y.Intersect(values)
		}
	}
	box := geom.Box{Min: geom.Point{X: x.Low, Y: y.Low}, Max: geom.Point{X: x.High, Y: y.High}}
	return box, !math.IsInf(x.High-x.Low, 0) && !math.IsInf(y.High-y.Low, 0)
}

func (a *Analysis) boxSite(c *task.Condition, p *Point) *Site {
	box, ok := boxIn(c, p.X, p.Y)
	if !ok {
		return nil
	}
	if a.boxSites[box] == nil {
		if shape, err := geom.NewRect(box.Min, box.Max); err == nil {
			a.boxSites[box] = a.siteFor(shape)
		}
	}
	return a.boxSites[box]
}

// ballIn returns the vector whose length a comparison limits, if any, and the limit.
func ballIn(c task.Comparison) (offsets []*expr.Expr, radius float64) {
	e := asNorm(c.Expr)
	if c.Relation > task.Above || e.Op != expr.Linear || len(e.Args) != 1 || e.Weights[0] > 0 {
		return nil, 0
	}
	if length := e.Args[0]; length.Op == expr.Norm || length.Op == expr.Abs {
		return length.Args, -e.Value / e.Weights[0]
	}
	return nil, 0
}

func (a *Analysis) discSite(c task.Comparison) (*Point, *Site) {
	offsets, radius := ballIn(c)
	if len(offsets) != 2 {
		return nil, nil
	}
	var p *Point
	var centre geom.Point
	var fluents []int
	for _, arg := range offsets {
		fluent, at, ok := boundIn(task.Comparison{Expr: arg, Relation: task.Zero})
		if !ok || arg.Op == expr.Linear && math.Abs(arg.Weights[0]) != 1 || a.pointOf[fluent] == nil {
			return nil, nil
		}
		if p, fluents = a.pointOf[fluent], append(fluents, fluent); fluent == p.X {
			centre.X = at.Low
		} else {
			centre.Y = at.Low
		}
	}
	if !slices.Contains(fluents, p.X) || !slices.Contains(fluents, p.Y) {
		return nil, nil
	}
	key := [3]float64{centre.X, centre.Y, radius}
	if a.discs[key] == nil {
		if shape, err := geom.NewDisc(centre, radius); err == nil {
			a.discs[key] = a.siteFor(shape)
		}
	}
	return p, a.discs[key]
}
