package structure

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Point is a pair of fluents that together are a place in the plane.
type Point struct {
	ID   int
	X, Y int
	// Barriers are the hazards that a route for this point can go round.
	Barriers []*Barrier
	// Carries says that the point is the origin of a body, which some hazard that no route sees to may hit.
	Carries bool
	// Patches, unless nil, holds the regions in which the point's moves have other effects.
	Patches *Barrier
}

// In returns where the point is.
func (p *Point) In(values []float64) geom.Point { return geom.Point{X: values[p.X], Y: values[p.Y]} }

// Put moves the point.
func (p *Point) Put(values []float64, at geom.Point) { values[p.X], values[p.Y] = at.X, at.Y }

// IsAmong reports whether either of the point's coordinates is among some fluents.
func (p *Point) IsAmong(fluents []int) bool {
	return slices.Contains(fluents, p.X) || slices.Contains(fluents, p.Y)
}

// Points lists the points of a task. No fluent belongs to two.
type Points struct {
	All      []*Point
	byFluent []*Point
}

// NoPoints returns an empty list for a task of so many fluents.
func NoPoints(fluents int) *Points { return &Points{byFluent: make([]*Point, fluents)} }

// findPoints pairs the fluents that `inside` or `placed` reads together.
func findPoints(t *task.Task) *Points {
	points := NoPoints(len(t.Fluents))
	add := func(x, y *expr.Expr) {
		if x.Op == expr.Fluent && y.Op == expr.Fluent {
			points.Add(x.Index, y.Index)
		}
	}
	t.EachCondition(func(c *task.Condition) {
		for _, m := range c.Memberships {
			add(m.X, m.Y)
		}
	})
	for _, body := range Bodies(t) {
		add(body.X, body.Y)
	}
	return points
}

// Add pairs two fluents, unless either belongs to a point already.
func (ps *Points) Add(x, y int) {
	if x == y || ps.IsCoordinate(x) || ps.IsCoordinate(y) {
		return
	}
	p := &Point{ID: len(ps.All), X: x, Y: y}
	ps.All = append(ps.All, p)
	ps.byFluent[x], ps.byFluent[y] = p, p
}

// Of returns the point of which a fluent is a coordinate, or nil.
func (ps *Points) Of(fluent int) *Point { return ps.byFluent[fluent] }

// IsCoordinate reports whether a fluent belongs to a point.
func (ps *Points) IsCoordinate(fluent int) bool { return ps.byFluent[fluent] != nil }

// AnyCoordinate reports whether any of some fluents belongs to a point.
func (ps *Points) AnyCoordinate(fluents []int) bool {
	return slices.ContainsFunc(fluents, ps.IsCoordinate)
}

// In returns the point that a membership tests, or nil if it tests some other expressions.
func (ps *Points) In(m task.Membership) *Point {
	if m.X.Op != expr.Fluent || m.Y.Op != expr.Fluent {
		return nil
	}
	if p := ps.byFluent[m.X.Index]; p != nil && p.X == m.X.Index && p.Y == m.Y.Index {
		return p
	}
	return nil
}

// Chosen returns the point of a choice that is only between regions for one point to be in, or nil.
func (ps *Points) Chosen(choice []task.Condition) *Point {
	var p *Point
	for i, c := range choice {
		if len(c.Memberships) != 1 || len(c.True)+len(c.False)+len(c.Comparisons)+len(c.Choices) > 0 {
			return nil
		}
		m := c.Memberships[0]
		if m.Outside || i > 0 && ps.In(m) != p {
			return nil
		}
		p = ps.In(m)
	}
	return p
}
