// Package terrain shows each leg the map as it stands under a set of facts, and remembers the
// routes found in it. Package route does the geometry.
package terrain

import (
	"context"
	"encoding/binary"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Atlas caches terrains and samples, so each goroutine needs its own.
type Atlas struct {
	// Clearance is the distance that routes keep from obstacles. Wary says that it was asked for,
	// and is more than what keeps a plan valid.
	Clearance float64
	Wary      bool
	// Charts, if set before the first query, spares the search for the routes that it has.
	Charts Charts

	ctx     context.Context
	catalog *catalog.Catalog
	meter   *work.Meter
	// terrains is keyed by the IDs of the leg and the barriers. alike lets legs that differ only in
	// name, as those of two vehicles do, share their routes.
	terrains map[string]*Terrain
	alike    []*Terrain
	berths   map[berth]*route.Router
	coarse   map[coarsening]*geom.Shape
	sampler  sampler
	// steering stands in for the leg of a point that is steered step by step.
	steering motion.Leg
	solid    []*structure.Barrier
	key      []byte
	// stored counts the numbers held.
	stored int
}

const (
	// leastClearance is ten times the language's tolerance, which leaves room for the optimiser's.
	leastClearance = 10 * pddl.Tolerance
	// roundingShare is the further clearance for each unit of the map's magnitude: some hundreds of
	// rounding errors.
	roundingShare = 1e-13

	// maxStored caps the numbers held, at 128 MB. They are then dropped and worked out afresh.
	maxStored = 16 << 20
	// storedPerObstacle is about how many numbers a router holds for each obstacle.
	storedPerObstacle = 2000
	// workPerObstacle is the work of adding an obstacle to a map.
	workPerObstacle = 500
)

// NewAtlas returns an atlas whose routes keep a clearance from obstacles, or just enough to be valid.
func NewAtlas(ctx context.Context, c *catalog.Catalog, clearance float64, meter *work.Meter) *Atlas {
	unit := c.Restated.Unit
	least := max(leastClearance/unit, leastClearance+roundingShare*c.Scales.Magnitude)
	return &Atlas{
		Clearance: max(clearance/unit, least), Wary: clearance/unit > least,
		ctx: ctx, catalog: c, meter: meter, terrains: map[string]*Terrain{}, berths: map[berth]*route.Router{},
		coarse: map[coarsening]*geom.Shape{}, sampler: newSampler(c), steering: motion.Leg{ID: len(c.Legs)},
	}
}

// For returns the terrain of the barriers that the facts put in the way of the points that a leg
// moves, less those that it may cross.
func (a *Atlas) For(leg *motion.Leg, points []*structure.Point, facts task.FactSet, through []*structure.Barrier) *Terrain {
	a.solid = a.solid[:0]
	for _, p := range points {
		for _, b := range p.Barriers {
			if b.Binds(leg.Action, facts) && !slices.Contains(through, b) {
				a.solid = append(a.solid, b)
			}
		}
	}
	return a.of(leg, a.solid)
}

// ForSteering is For a point that no leg moves.
func (a *Atlas) ForSteering(p *structure.Point, facts task.FactSet, through []*structure.Barrier) *Terrain {
	return a.For(&a.steering, []*structure.Point{p}, facts, through)
}

// Extremes returns a steered point's terrain with all the barriers that yield down, and with all of them up.
func (a *Atlas) Extremes(p *structure.Point) (open, shut *Terrain) {
	isAbsent := func(b *structure.Barrier) bool { return !b.Yields() && !b.Binds(nil, a.catalog.Start.Facts) }
	shut = a.of(&a.steering, slices.DeleteFunc(slices.Clone(p.Barriers), isAbsent))
	return a.opened(shut), shut
}

// opened returns a terrain without the barriers that could be crossed or removed.
func (a *Atlas) opened(t *Terrain) *Terrain {
	return a.of(t.leg, slices.DeleteFunc(slices.Clone(t.Barriers), (*structure.Barrier).Yields))
}

func (a *Atlas) of(leg *motion.Leg, barriers []*structure.Barrier) *Terrain {
	a.key = binary.AppendUvarint(a.key[:0], uint64(leg.ID))
	for _, b := range barriers {
		a.key = binary.AppendUvarint(binary.AppendUvarint(a.key, uint64(b.Point.ID)), uint64(b.ID))
	}
	if t := a.terrains[string(a.key)]; t != nil {
		return t
	}
	if a.stored > maxStored {
		clear(a.terrains)
		a.alike, a.stored = nil, 0
	}
	t := newTerrain(leg, barriers)
	if leg != &a.steering && !leg.Counted { // the optimiser holds those to the true shapes
		t.Obstacles, t.Fences = a.coarsen(t, a.Clearance)
	}
	a.terrains[string(a.key)] = t
	a.stored += storedPerObstacle * (len(t.Obstacles) + 1)
	a.meter.Charge(workPerObstacle * len(t.Obstacles))
	if leg.Cost.Gauge == nil {
		if i := slices.IndexFunc(a.alike, t.hasSameShapes); i >= 0 {
			t.network = a.alike[i].network
			return t
		}
		a.alike = append(a.alike, t)
	}
	space := route.NewMap(t.Obstacles, t.Fences, a.Clearance)
	t.network = &network{
		Space: space, router: space.NewRouter(a.ctx, leg.Cost.Gauge), starts: map[*Samples]*route.Port{},
		ports: map[*Samples]*ports{}, tables: map[[2]*Samples][]float64{}, corners: map[[2]geom.Point][]geom.Point{},
	}
	if leg.Cost.Gauge == nil && len(barriers) > 0 {
		t.recalled = a.Charts.recollections(t, a.Clearance)
	}
	return t
}

// StartOf returns the one place at which a point's route begins.
func (a *Atlas) StartOf(p *structure.Point) *Samples { return a.sampler.starts[p.ID] }

// SamplesOf returns the places that stand for a site. They are chosen in the first terrain to ask.
func (a *Atlas) SamplesOf(site *skeleton.Site, t *Terrain) *Samples { return a.sampler.of(site, t) }
