package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
)

// chart is the map as a steered point meets it, with the walls that its body must not touch.
type chart struct {
	space     *route.Map
	router    *route.Router
	clearance float64
}

type chartKey struct {
	terrain *terrain.Terrain
	point   *structure.Point
	berth   uint8
}

const (
	// A chart keeps hullShare of the disc that fits in the point's body from the walls.
	hullShare = 0.9

	workPerRoute = 300
)

func (p *Planner) chartOf(point *structure.Point, facts task.FactSet, berth uint8) chart {
	return p.chartOn(p.atlas.ForSteering(point, facts, nil), point, berth)
}

func (p *Planner) chartOn(t *terrain.Terrain, point *structure.Point, berth uint8) chart {
	key := chartKey{t, point, berth}
	if c, known := p.charts[key]; known {
		return c
	}
	obstacles, fences, clearance := slices.Clone(t.Obstacles), t.Fences, p.atlas.Clearance
	for _, h := range p.catalog.Unrouted {
		bodies, collides := h.Collision()
		if _, isGated := p.gateOf(h); isGated {
			continue
		}
		if hull := bodies[0]; collides && h.IsFatal() && bodies[1].IsFixed() && hull.X.Equal(expr.FluentAt(point.X)) && hull.Y.Equal(expr.FluentAt(point.Y)) {
			obstacles = append(obstacles, bodies[1].Shape)
			if hull.Shape.Contains(geom.Point{}, 0) {
				clearance = max(clearance, hullShare*hull.Shape.NearestEdge(geom.Point{}).Length())
			}
		}
	}
	if berth > 0 {
		clearance += p.atlas.BerthWidth(berth)
	}
	space := route.NewMap(obstacles, fences, clearance)
	p.charts[key] = chart{space, space.NewRouter(p.ctx, nil), clearance}
	return p.charts[key]
}

// route returns a point's way with its ends, at the widest berth up to some level that has one, or else straight.
func (p *Planner) route(point *structure.Point, facts task.FactSet, from, to geom.Point, berth uint8) []geom.Point {
	for level := int(berth); level >= 0; level-- {
		p.meter.Charge(workPerRoute)
		// The ends may be nearer to a fence than the clearance, which is meant for the walls.
		c := p.chartOf(point, facts, uint8(level))
		first, _ := c.space.NearestFree(from)
		last, _ := c.space.NearestFree(to)
		if level > 0 && (!p.sees(point, facts, from, first) || !p.sees(point, facts, to, last)) {
			continue
		}
		if corners, _, found := c.router.Shortest(first, last); found {
			if level > 0 {
				corners = slices.Concat([]geom.Point{first}, corners, []geom.Point{last})
			}
			return slices.Concat([]geom.Point{from}, corners, []geom.Point{to})
		}
	}
	return []geom.Point{from, to}
}

// sees reports whether a point can go straight from one end of its way to a place with a wider berth.
func (p *Planner) sees(point *structure.Point, facts task.FactSet, end, place geom.Point) bool {
	space := p.chartOf(point, facts, 0).space
	free, _ := space.NearestFree(end)
	return space.Clear(free, place)
}
