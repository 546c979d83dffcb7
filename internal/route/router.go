package route

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Router answers queries on a map and remembers the part of the tangent graph that they needed.
// Only one goroutine may use it at a time.
type Router struct {
	space *space
	gauge gauge
	done  <-chan struct{}
	bends [][]bend // by pivot; nil until needed

	survey survey
	search search
	table  table
	flood  flood
}

// NewRouter returns a router that prices a straight move by the gauge, or by its length if that is
// nil. A gauge must be convex, positively homogeneous and never negative; it may be asymmetric, and
// +Inf where a move is impossible. Queries find no route once ctx has ended.
func (m *Map) NewRouter(ctx context.Context, gauge func(move geom.Point) float64) *Router {
	return newRouter(m.space(), ctx.Done(), gauge)
}

// slightArc is the length, in spacings of the map, of an arc that one sample of the gauge prices.
const slightArc = 1e-4

func newRouter(s *space, done <-chan struct{}, cost func(move geom.Point) float64) *Router {
	r := &Router{space: s, gauge: newGauge(cost, slightArc*s.spacing), done: done, bends: make([][]bend, len(s.pivots))}
	r.survey.router, r.search.router, r.table.router, r.flood.router = r, r, r, r
	return r
}

func (r *Router) cancelled() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// Shortest returns the corners, strictly between a and b, of the cheapest route, and its cost. Every
// piece is Clear, except that an end may be nearer to a wall than the clearance, or on a fence's
// edge; the route then comes no nearer than that end is.
func (r *Router) Shortest(a, b geom.Point) (corners []geom.Point, cost float64, ok bool) {
	if s := r.space; finite(a) && finite(b) && s.keeps(a, b, s.clearance) && s.allows(a) {
		cost = r.gauge.of(b.Sub(a))
	} else {
		corners, cost = r.detour(r.Port(a), r.Port(b))
	}
	if math.IsInf(cost, 1) || r.cancelled() {
		return nil, math.Inf(1), false
	}
	return corners, cost, true
}

// Through is Shortest between two ports, which keep what they have seen for the next query.
func (r *Router) Through(from, to *Port) (corners []geom.Point, ok bool) {
	corners, cost := r.detour(from, to)
	return corners, !math.IsInf(cost, 1) && !r.cancelled()
}

func (r *Router) detour(from, to *Port) (corners []geom.Point, cost float64) {
	cost = r.Between(from, to)
	if math.IsInf(cost, 1) || r.space.eases(from.At, to.At) {
		return nil, cost
	}
	points := append([]geom.Point{from.At}, from.exit...)
	if !r.space.keeps(from.anchor, to.anchor, r.space.passing) {
		points = r.space.trace(points, r.search.turnsTo(0), to.anchor)
	}
	for _, p := range slices.Backward(to.exit) {
		points = append(points, p)
	}
	points = r.space.straighten(append(points, to.At), from.exit != nil, to.exit != nil)
	return points[1 : len(points)-1], r.gauge.through(points)
}

// Between returns the cost of the cheapest route from a to b, or +Inf if there is none.
func (r *Router) Between(a, b *Port) float64 {
	return r.Table([]*Port{a}, []*Port{b})[0]
}

// Table returns the cost of the cheapest route from each port of from (the rows) to each port of to,
// or +Inf where there is none. It is fastest when the ports of to lie close together.
func (r *Router) Table(from, to []*Port) []float64 {
	costs := make([]float64, len(from)*len(to))
	if len(costs) > 0 {
		r.table.fill(costs, from, to)
	}
	return costs
}
