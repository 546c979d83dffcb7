// Package manoeuvre finds the steps between the landmarks of a plan where gradients alone cannot: out of
// a trap, through a reversal or up a swing.
//
// Its motions are those of the domain's own actions, which it simulates. A search over them, or a route
// on the map, gives a rough trajectory that may have jumps. Multiple shooting closes those, with each
// step's pace free, and the trajectory is then cut into the number of steps that it turned out to need.
// The plan is that of iDb-A* (Ortiz-Haro et al.), with no primitives made beforehand.
package manoeuvre

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// Planner holds scratch space, so each goroutine needs its own.
type Planner struct {
	ctx     context.Context
	catalog *catalog.Catalog
	atlas   *terrain.Atlas
	refiner *refine.Refiner
	random  *rand.Rand
	meter   *work.Meter

	controls []control
	axes     []axis
	// shifts change the gear, which is some facts and the settings.
	shifts   []*skeleton.Operator
	settings []int
	movables []*movable
	// hull, unless nil, is the place of a vehicle that is steered in stages, and must keep the fatal conditions false.
	hull  *structure.Point
	fatal []*task.Condition
	// stepCost is that of a typical step, and lengthCost about the least for a unit of travel.
	stepCost, lengthCost float64
	// isCostByStep says that the numbers of a step make no difference to the cost.
	isCostByStep, isSurveyed bool

	charts   map[chartKey]chart
	passages map[passageKey]passage
	openWays map[passageKey]openWay
	spots    map[spotKey]spot
	// trials holds by their first stage those of the parts of the plan that was last reworked, whose cost is tried.
	trials    map[int]float64
	tried     float64
	simulator *task.Simulator
	// awaited lists the events that a step may set off.
	awaited []*task.Event
	next    task.State
	numbers arena
}

// New returns a planner, or nil if the task has nothing to steer, or has a point that a leg moves.
func New(ctx context.Context, c *catalog.Catalog, atlas *terrain.Atlas, refiner *refine.Refiner, random *rand.Rand, meter *work.Meter) *Planner {
	p := &Planner{
		ctx: ctx, catalog: c, atlas: atlas, refiner: refiner, random: random, meter: meter,
		charts: map[chartKey]chart{}, passages: map[passageKey]passage{}, openWays: map[passageKey]openWay{}, spots: map[spotKey]spot{},
	}
	if p.findControls(); len(p.controls) == 0 || slices.ContainsFunc(c.Points.All, p.travels) {
		return nil
	}
	p.findCargo()
	p.findAxes()
	p.findGates()
	p.findShifts()
	p.findStaging()
	// The axes depend on what has been made of the cargo.
	if p.findAxes(); len(p.axes) == 0 {
		return nil
	}
	p.simulator = c.Task.NewSimulator()
	return p
}

// travels reports whether a leg moves a point for its own sake, and not as a burn sets a velocity.
func (p *Planner) travels(point *structure.Point) bool {
	sets := func(k control) bool { return k.op.Leg != nil && k.op.Leg.Point == point }
	return p.catalog.HasLeg(point) && (len(point.Barriers) > 0 || !slices.ContainsFunc(p.controls, sets))
}

// HasPlace reports whether the controls move a point.
func (p *Planner) HasPlace() bool {
	return slices.ContainsFunc(p.axes, func(a axis) bool { return a.isPlace })
}

// HasTicks reports whether some control lets time pass with every step.
func (p *Planner) HasTicks() bool {
	return slices.ContainsFunc(p.controls, func(c control) bool { return c.ticks })
}

// Landmarks returns the operators of a skeleton that are not controls.
func (p *Planner) Landmarks(s skeleton.Skeleton) (ops []*skeleton.Operator) {
	for _, stop := range s {
		if p.controlOf(stop.Op) == nil {
			ops = append(ops, stop.Op)
		}
	}
	return ops
}

func (p *Planner) controlOf(op *skeleton.Operator) *control {
	if at := slices.IndexFunc(p.controls, func(c control) bool { return c.op == op }); at >= 0 {
		return &p.controls[at]
	}
	return nil
}

// workPerStep is that of simulating one, besides workPerFluent for each fluent.
const (
	workPerStep   = 40
	workPerFluent = 2
)

// step reports whether a control can be applied with no harm.
func (p *Planner) step(op *skeleton.Operator, params []float64, from task.State, into *task.State) bool {
	p.meter.Charge(workPerStep + workPerFluent*len(from.Values))
	if !p.simulator.Apply(from, task.Step{Action: op.Action, Params: params}, into) {
		return false
	}
	isUnasked := func(e *task.Event) bool { return !slices.Contains(p.awaited, e) }
	return slices.Equal(from.Facts, into.Facts) || !slices.ContainsFunc(p.simulator.Fired(), isUnasked)
}

// costOf takes a cost that has no value yet as zero.
func (p *Planner) costOf(s task.State) float64 {
	if cost := p.catalog.Task.Cost.Eval(s.Values, nil); !math.IsNaN(cost) {
		return cost
	}
	return 0
}

// arena hands out short lists of numbers from a few long ones.
type arena []float64

const arenaBlock = 1 << 13

func (a *arena) take(n int) []float64 {
	if len(*a) < n {
		*a = make([]float64, max(n, arenaBlock))
	}
	taken := (*a)[:n:n]
	*a = (*a)[n:]
	return taken
}
