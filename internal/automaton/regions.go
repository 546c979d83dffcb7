package automaton

import (
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// withoutRegions states a condition's own memberships as comparisons, whose edges can be found as roots.
func withoutRegions(c task.Condition) task.Condition {
	if len(c.Memberships) == 0 {
		return c
	}
	parts := []task.Condition{c}
	parts[0].Memberships = nil
	for _, m := range c.Memberships {
		if m.Outside {
			parts = append(parts, task.Not(inside(m)))
		} else {
			parts = append(parts, inside(m))
		}
	}
	return task.AllOf(parts...)
}

func inside(m task.Membership) task.Condition {
	var pieces []task.Condition
	for _, piece := range m.Shape.Pieces() {
		pieces = append(pieces, task.Condition{Comparisons: sidesOf(piece, m.X, m.Y)})
	}
	return task.AnyOf(pieces...)
}

// sidesOf returns what puts a point in a disc or a convex polygon. Near its edge each is a distance, as the tolerance is.
func sidesOf(piece geom.Piece, x, y *expr.Expr) (sides []task.Comparison) {
	along := func(from, direction geom.Point) *expr.Expr {
		return expr.Weighted(-from.X*direction.X-from.Y*direction.Y, []float64{direction.X, direction.Y}, []*expr.Expr{x, y})
	}
	corners := piece.Corners
	if len(corners) == 1 {
		dx, dy, r := along(corners[0], geom.Point{X: 1}), along(corners[0], geom.Point{Y: 1}), piece.Radius
		if r == 0 {
			return []task.Comparison{{Expr: dx, Relation: task.Zero}, {Expr: dy, Relation: task.Zero}}
		}
		squares := []*expr.Expr{expr.Call(expr.Mul, dx, dx), expr.Call(expr.Mul, dy, dy)}
		return []task.Comparison{{Expr: expr.Weighted(r/2, []float64{-0.5 / r, -0.5 / r}, squares)}}
	}
	for i, from := range corners {
		to := corners[(i+1)%len(corners)]
		length := from.Distance(to)
		ahead := geom.Point{X: (to.X - from.X) / length, Y: (to.Y - from.Y) / length}
		if sides = append(sides, task.Comparison{Expr: along(from, geom.Point{X: -ahead.Y, Y: ahead.X})}); len(corners) == 2 {
			sides = append(sides, task.Comparison{Expr: along(from, ahead)}) // a segment needs its ends closed
		}
	}
	return sides
}
