package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/task"
)

// terrain is the map as one leg meets it under one set of barriers, with the routes found so far.
type terrain struct {
	barriers  []*analysis.Barrier
	obstacles []*geom.Shape
	fences    [][]*geom.Shape
	symmetric bool
	space     *route.Map
	router    *route.Router
	ports     map[*samples][]*route.Port
	tables    map[[2]*samples][]float64
	intruders map[*analysis.Site][]*geom.Shape
	corners   map[[2]geom.Point][]geom.Point
}

// samples are points that stand for a site, or the one point at which a route starts.
type samples struct{ points []geom.Point }

// atlas caches terrains and samples.
type atlas struct {
	refiner *Refiner
	// terrains is keyed by a hash of the barriers and the leg. alike lets legs that differ only in
	// name, as those of two vehicles do, share one.
	terrains map[uint64]*terrain
	alike    []*terrain
	sites    []*samples
	outlines [][]geom.Point
	starts   []*samples
	solid    []*analysis.Barrier
	stored   int
}

// maxStored caps the numbers held in tables, which are then dropped and worked out afresh.
const maxStored = 16 << 20

func newAtlas(r *Refiner) atlas {
	a := atlas{
		refiner: r, terrains: map[uint64]*terrain{},
		sites: make([]*samples, len(r.Sites)), outlines: make([][]geom.Point, len(r.Sites)),
	}
	for _, p := range r.Points {
		a.starts = append(a.starts, &samples{[]geom.Point{p.In(r.Start.Values)}})
	}
	return a
}

// terrainFor returns the terrain of the barriers that the facts put in the points' way.
func (a *atlas) terrainFor(leg *analysis.Leg, points []*analysis.Point, facts task.FactSet, through []*analysis.Barrier) *terrain {
	a.solid = a.solid[:0]
	for _, p := range points {
		for _, b := range p.Barriers {
			if (b.Action == nil || b.Action == leg.Action) && analysis.Permits(&b.Guard, facts) && !slices.Contains(through, b) {
				a.solid = append(a.solid, b)
			}
		}
	}
	return a.terrainOf(leg, a.solid)
}

func (a *atlas) terrainOf(leg *analysis.Leg, barriers []*analysis.Barrier) *terrain {
	key := uint64(leg.ID) + 1
	for _, b := range barriers {
		key = (key ^ key>>29 ^ uint64(b.Point.ID)<<32 ^ uint64(b.ID+1)) * 0x9e3779b97f4a7c15
	}
	if t := a.terrains[key]; t != nil {
		return t
	}
	if a.stored > maxStored {
		clear(a.terrains)
		a.alike, a.stored = nil, 0
	}
	t := &terrain{barriers: slices.Clone(barriers), symmetric: leg.Gauge == nil, intruders: map[*analysis.Site][]*geom.Shape{}}
	seen := map[*geom.Shape]bool{}
	for _, b := range barriers {
		t.fences = append(t.fences, b.Fences...)
		for _, shape := range b.Obstacles {
			if !seen[shape] {
				seen[shape], t.obstacles = true, append(t.obstacles, shape)
			}
		}
	}
	a.terrains[key] = t
	a.stored += 2000 * (len(t.obstacles) + 1)
	a.refiner.Work += 500 * len(t.obstacles)
	if leg.Gauge == nil {
		for _, other := range a.alike {
			if slices.Equal(other.obstacles, t.obstacles) && slices.EqualFunc(other.fences, t.fences, slices.Equal) {
				t.space, t.router, t.ports, t.tables, t.corners = other.space, other.router, other.ports, other.tables, other.corners
				return t
			}
		}
		a.alike = append(a.alike, t)
	}
	t.space = route.NewMap(t.obstacles, t.fences, a.refiner.clearance)
	t.router = t.space.NewRouter(a.refiner.ctx, leg.Gauge)
	t.ports, t.tables, t.corners = map[*samples][]*route.Port{}, map[[2]*samples][]float64{}, map[[2]geom.Point][]geom.Point{}
	return t
}

func (t *terrain) portsOf(s *samples) []*route.Port {
	ports := t.ports[s]
	if ports == nil {
		for _, p := range s.points {
			ports = append(ports, t.router.Port(p))
		}
		t.ports[s] = ports
	}
	return ports
}

// table returns the cost from each of one set of samples (the rows) to each of another.
func (a *atlas) table(t *terrain, from, to *samples) []float64 {
	key := [2]*samples{from, to}
	costs := t.tables[key]
	if costs != nil {
		return costs
	}
	if a.stored > maxStored {
		clear(t.tables)
		a.stored = 0
	}
	if back := t.tables[[2]*samples{to, from}]; back != nil && t.symmetric {
		costs = make([]float64, len(back))
		for i := range from.points {
			for j := range to.points {
				costs[i*len(to.points)+j] = back[j*len(from.points)+i]
			}
		}
	} else {
		costs = t.router.Table(t.portsOf(from), t.portsOf(to))
		a.refiner.Work += len(costs) * (2 + min(len(t.obstacles), 40))
	}
	for j, p := range to.points {
		if !t.space.Free(p) {
			for i, start := range from.points {
				if start != p {
					costs[i*len(to.points)+j] = math.Inf(1)
				}
			}
		}
	}
	t.tables[key] = costs
	a.stored += len(costs)
	return costs
}

// cornersBetween remembers routes between samples.
func (t *terrain) cornersBetween(from, to geom.Point) []geom.Point {
	key := [2]geom.Point{from, to}
	corners, known := t.corners[key]
	if !known {
		if corners, _, _ = t.router.Shortest(from, to); len(t.corners) < 1<<16 {
			t.corners[key] = corners
		}
	}
	return corners
}

func yields(b *analysis.Barrier) bool { return b.Removable || b.Passable }

// blocker returns the first barrier that could be removed or crossed on the way that would be
// taken without all such, or nil if even that way does not exist.
func (a *atlas) blocker(leg *analysis.Leg, t *terrain, from geom.Point, targets []geom.Point) *analysis.Barrier {
	if !slices.ContainsFunc(t.barriers, yields) {
		return nil
	}
	open := a.terrainOf(leg, slices.DeleteFunc(slices.Clone(t.barriers), yields))
	var path []geom.Point
	least := math.Inf(1)
	for _, to := range thinned(targets, 8) {
		if corners, cost, ok := open.router.Shortest(from, to); ok && cost < least {
			path, least = append(corners, to), cost
		}
	}
	for _, to := range path {
		var first *analysis.Barrier
		earliest := math.Inf(1)
		for _, b := range t.barriers {
			if spans := crossings(b, from, to, a.refiner.clearance); yields(b) && len(spans) > 0 && spans[0].From < earliest {
				first, earliest = b, spans[0].From
			}
		}
		if first != nil {
			return first
		}
		from = to
	}
	return nil
}

// crossings returns the parts of a segment that lie within a margin of a barrier's obstacles, or
// outside its fences.
func crossings(b *analysis.Barrier, from, to geom.Point, margin float64) []geom.Span {
	var spans []geom.Span
	for _, shape := range b.Obstacles {
		spans = shape.Spans(from, to, margin, spans)
	}
	for _, fence := range b.Fences {
		var inside []geom.Span
		for _, shape := range fence {
			inside = shape.Spans(from, to, 1e-9, inside)
		}
		left := 0.0
		for _, span := range append(geom.MergeSpans(inside), geom.Span{From: 1, To: 1}) {
			if span.From > left {
				spans = append(spans, geom.Span{From: left, To: span.From})
			}
			left = span.To
		}
	}
	return geom.MergeSpans(spans)
}

func meets(b *analysis.Barrier, from, to geom.Point, margin float64) bool {
	return len(crossings(b, from, to, margin)) > 0
}
