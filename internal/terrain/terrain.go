package terrain

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
)

// Terrain is the map as one leg meets it under one set of barriers.
type Terrain struct {
	Barriers  []*structure.Barrier
	Obstacles []*geom.Shape
	Fences    [][]*geom.Shape
	*network

	leg       *motion.Leg
	intruders map[*skeleton.Site][]*geom.Shape
}

// network holds the free space of a terrain and the routes found in it so far.
type network struct {
	Space   *route.Map
	router  *route.Router
	ports   map[*Samples]*ports
	starts  map[*Samples]*route.Port
	tables  map[[2]*Samples][]float64
	corners map[[2]geom.Point][]geom.Point
	// recalled holds what earlier runs found on much the same map.
	recalled []*recollection
}

func newTerrain(leg *motion.Leg, barriers []*structure.Barrier) *Terrain {
	t := &Terrain{Barriers: slices.Clone(barriers), leg: leg, intruders: map[*skeleton.Site][]*geom.Shape{}}
	seen := map[*geom.Shape]bool{}
	for _, b := range barriers {
		t.Fences = append(t.Fences, b.Fences...)
		for _, shape := range b.Obstacles {
			if !seen[shape] {
				seen[shape], t.Obstacles = true, append(t.Obstacles, shape)
			}
		}
	}
	return t
}

func (t *Terrain) hasSameShapes(other *Terrain) bool {
	return slices.Equal(other.Obstacles, t.Obstacles) && slices.EqualFunc(other.Fences, t.Fences, slices.Equal)
}

// The work of a route grows with the obstacles, until the router's index has it skip most of them.
const (
	indexedObstacles    = 40
	workPerEntry        = 2
	workPerRoute        = 50
	workPerRouteAndWall = 30
)

// Shortest returns the corners of the shortest route between two places, if there is one.
func (a *Atlas) Shortest(t *Terrain, from, to geom.Point) ([]geom.Point, bool) {
	corners, _, ok := t.router.Shortest(from, to)
	a.meter.Charge(workPerRoute + workPerRouteAndWall*min(len(t.Obstacles), indexedObstacles))
	return corners, ok
}

// Table returns the cost from each of one set of samples (the rows) to each of another.
func (a *Atlas) Table(t *Terrain, from, to *Samples) []float64 {
	key := [2]*Samples{from, to}
	costs := t.tables[key]
	if costs != nil {
		return costs
	}
	if a.stored > maxStored {
		clear(t.tables)
		a.stored = 0
	}
	rows, columns := len(from.Points), len(to.Points)
	costs = slices.Repeat([]float64{math.Inf(1)}, rows*columns)
	sources, targets := a.portsOf(t, from), a.portsOf(t, to)
	if back := t.tables[[2]*Samples{to, from}]; back != nil && t.leg.Cost.Gauge == nil {
		for i := range rows {
			for _, j := range targets.free {
				costs[i*columns+j] = back[j*rows+i]
			}
		}
	} else {
		if !t.recallTable(costs, from, to, sources, targets) {
			for k, cost := range t.router.Table(sources.all, targets.ends) {
				costs[k/len(targets.free)*columns+targets.free[k%len(targets.free)]] = cost
			}
		}
		// The charge is the same either way, so that a search does not go by what was recalled.
		a.meter.Charge(len(costs) * (workPerEntry + min(len(t.Obstacles), indexedObstacles)))
	}
	// No route ends at a sample that is not free, but a point that is there may stay.
	for _, j := range targets.buried {
		for i, start := range from.Points {
			if start == to.Points[j] {
				costs[i*columns+j] = t.router.Between(sources.all[i], sources.all[i])
			}
		}
	}
	t.tables[key] = costs
	a.stored += len(costs)
	return costs
}

// ports are samples as one router knows them.
type ports struct {
	all []*route.Port
	// free and buried index the samples that keep the clearance and those that do not. ends holds the
	// ports of the first.
	free, buried []int
	ends         []*route.Port
}

func (a *Atlas) portsOf(t *Terrain, s *Samples) *ports {
	if known := t.ports[s]; known != nil {
		return known
	}
	found := &ports{}
	for i, p := range s.Points {
		port := t.router.Port(p)
		if t.Space.Free(p) {
			found.free, found.ends = append(found.free, i), append(found.ends, port)
		} else {
			// A point is hardly ever there unless it starts there, so a long way out is not worth the search.
			found.buried, port.Shallow = append(found.buried, i), !a.sampler.isStart(p)
		}
		found.all = append(found.all, port)
	}
	t.ports[s] = found
	return found
}

// maxRemembered caps the routes that a terrain keeps, at a few megabytes.
const maxRemembered = 1 << 16

// CornersBetween returns the corners of the route between two samples, and remembers them.
func (n *network) CornersBetween(from, to geom.Point) []geom.Point {
	key := [2]geom.Point{from, to}
	corners, known := n.corners[key]
	if !known {
		corners = n.findCorners(from, to)
		if len(n.corners) < maxRemembered {
			n.corners[key] = corners
		}
	}
	return corners
}

// PathBetween is CornersBetween with the two ends.
func (n *network) PathBetween(from, to geom.Point) []geom.Point {
	return slices.Concat([]geom.Point{from}, n.CornersBetween(from, to), []geom.Point{to})
}

// Intruding lists the obstacles that may reach into a site.
func (t *Terrain) Intruding(site *skeleton.Site) []*geom.Shape {
	found, known := t.intruders[site]
	if known || site.Radius == 0 {
		return found
	}
	for _, shape := range t.Obstacles {
		if shape.Box().Meets(site.Box) && shape.Contains(site.Centre, site.Box.Size().Length()/2) {
			found = append(found, shape)
		}
	}
	t.intruders[site] = found
	return found
}

// Detours returns a function that says by how much the route between two shapes exceeds a straight
// line. It returns nil if nothing is in the way.
func (t *Terrain) Detours() func(a, b *geom.Shape) float64 {
	if len(t.Barriers) == 0 {
		return nil
	}
	ports := map[*geom.Shape]*route.Port{}
	portOf := func(shape *geom.Shape) *route.Port {
		if ports[shape] == nil {
			middle, _ := t.Space.NearestFree(shape.Nearest(shape.Box().Centre()))
			ports[shape] = t.router.Port(middle)
		}
		return ports[shape]
	}
	return func(a, b *geom.Shape) float64 {
		from, to := portOf(a), portOf(b)
		if t.Space.Clear(from.At, to.At) {
			return 0
		}
		return max(0, t.router.Between(from, to)-from.At.Distance(to.At))
	}
}
