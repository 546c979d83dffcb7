// Package refine gives a skeleton, which says what happens in which order, its numbers.
//
// Sketch prices a skeleton in microseconds, from routes between sample points of its regions.
// Refine starts from the sketch, optimises every real parameter together under the true
// constraints and metric, and writes the result out as steps that the simulator has accepted.
package refine

import (
	"context"
	"math"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/task"
)

// Skeleton is a logically valid sequence of stops, the last of which is a goal. A prefix of one
// may be refined too.
type Skeleton []Stop

// Stop is an operator with the choices made for it. Copies of a skeleton share a stop's slices, so
// those are replaced and never changed.
type Stop struct {
	Op *analysis.Operator
	// Params start the optimiser, in place of the operator's own.
	Params []float64
	// Place is where the operator's first visit was last made, or where its move ended, if Placed.
	Place  geom.Point
	Placed bool
	// Solved says that Params come from a plan, so that the side on which it passes each obstacle
	// is worth keeping.
	Solved bool
	// Berth, if not 0, has an unsolved steering step start on the shortest
	// route that gives obstacles a berth. Higher values are wider.
	Berth uint8
	// levels holds where the approach last left the amounts that its legs aim at, such as a heading.
	levels []level
	// Steered says that the steps before the stop were laid out to bring its point from the site
	// Origin, or from the start if that is nil.
	Steered bool
	Origin  *analysis.Site
	// Still says that a steering step did all but nothing in the last plan.
	Still bool
	// Idle has a bit for each leg of the operator's approach that is left out.
	Idle uint32
	// Through lists the barriers that the approach may cross.
	Through []*analysis.Barrier
}

type level struct {
	fluent int
	value  float64
}

// Start returns the parameters from which the optimiser starts.
func (s *Stop) Start() []float64 {
	if s.Params != nil {
		return s.Params
	}
	return s.Op.Params
}

// Result is a plan, or the flaw that prevented one, or neither if the cost would be too high.
type Result struct {
	Steps []task.Step
	// Cost is infinite without a plan.
	Cost float64
	Flaw *Flaw
}

// Found reports whether there is a plan.
func (r Result) Found() bool { return !math.IsInf(r.Cost, 1) }

// Refiner holds caches and scratch space, so each goroutine needs its own.
type Refiner struct {
	*analysis.Analysis
	// Work is roughly proportional to the time spent so far, and is the same on every machine.
	// A unit is about ten nanoseconds.
	Work int

	ctx       context.Context
	clearance float64
	// wary says that the clearance was asked for, and is more than what keeps a plan valid.
	wary  bool
	sim   *task.Simulator
	atlas atlas
	wide  map[berthKey]*route.Router
	// steering stands in for the leg of a point that is steered step by step.
	steering analysis.Leg
	skeleton Skeleton
	runs     []run
	stages   []stage
	state    task.State
	next     task.State
	unknowns []float64
	fluents  []int
	history  []float64 // the fluents before each stop of the last walk
	model    model
}

// New returns a refiner whose plans keep a clearance from obstacles, or just enough to be valid.
func New(ctx context.Context, a *analysis.Analysis, clearance float64) *Refiner {
	r := &Refiner{Analysis: a, ctx: ctx, sim: a.Original.NewSimulator(), wide: map[berthKey]*route.Router{}}
	least := max(1e-5/a.Unit, 1e-5+1e-13*a.Magnitude)
	r.clearance, r.wary = max(clearance/a.Unit, least), clearance/a.Unit > least
	r.atlas, r.steering.ID = newAtlas(r), len(a.Legs)
	r.model.Refiner = r
	return r
}

// Care is how much effort a refinement takes.
type Care uint8

// The levels of care.
const (
	Feasible Care = iota // any valid numbers near those remembered
	Rough                // enough to compare skeletons
	Polish               // full accuracy, no needless steps and round numbers
)

// feasible is the violation that still leaves the simulator's tolerance room for rounding.
const feasible = 5e-7

// Refine finds the best numbers near those that the skeleton remembers, and makes it remember
// them. It gives up early once the cost seems unable to get below the cutoff.
func (r *Refiner) Refine(s Skeleton, care Care, cutoff float64) Result {
	sketch := r.Sketch(s)
	if sketch.Flaw != nil && !sketch.Flaw.Slight {
		return Result{Cost: math.Inf(1), Flaw: sketch.Flaw}
	}
	if flaw := r.seed(); flaw != nil {
		return Result{Cost: math.Inf(1), Flaw: flaw}
	}
	settings := nlp.Settings{Accuracy: 1e-6, HasCutoff: !math.IsInf(cutoff, 1), Cutoff: cutoff}
	if care == Polish {
		settings.Accuracy = 1e-9
	}
	if r.model.care = care; care == Feasible {
		settings.Accuracy = 1e-4
	}
	best := r.descend(settings)
	if sketch.Sure && sketch.Cost < min(cutoff, best.Cost-1e-3*math.Abs(sketch.Cost)) {
		// The sketch's own points make a plan, whatever befell the optimiser.
		if r.Sketch(s); r.seed() == nil {
			r.keepBetter(&best)
		}
		return best
	}
	if care == Polish && best.Found() {
		best = r.tidy(r.withoutCreeping(best, settings))
	}
	return best
}
