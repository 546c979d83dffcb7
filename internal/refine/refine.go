// Package refine gives a skeleton, which says what happens in which order, its numbers.
//
// Sketch prices a skeleton in microseconds, from routes between sample points of its regions.
// Refine starts from the sketch, optimises every real parameter together under the true
// constraints and metric, and writes the result out as steps that the simulator has accepted.
package refine

import (
	"context"
	"math"
	"slices"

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
	// Place is where the operator's first visit was last made, if Placed.
	Place  geom.Point
	Placed bool
	// Solved says that Params come from a plan, so that the side on which it passes each obstacle
	// is worth keeping.
	Solved bool
	// Berth, if not 0, has an unsolved steering step start on the shortest
	// route that gives obstacles a berth. Higher values are wider.
	Berth uint8
	// Idle has a bit for each leg of the operator's approach that is left out.
	Idle uint32
	// Through lists the barriers that the approach may cross.
	Through []*analysis.Barrier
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
	sim       *task.Simulator
	atlas     atlas
	wide      map[berthKey]*route.Router
	skeleton  Skeleton
	runs      []run
	stages    []stage
	state     task.State
	next      task.State
	unknowns  []float64
	fluents   []int
	history   []float64 // the fluents before each stop of the last walk
	model     model
}

// New returns a refiner whose plans keep a clearance from obstacles, or just enough to be valid.
func New(ctx context.Context, a *analysis.Analysis, clearance float64) *Refiner {
	r := &Refiner{Analysis: a, ctx: ctx, sim: a.Task.NewSimulator(), wide: map[berthKey]*route.Router{}}
	r.clearance = max(clearance, 1e-5+1e-13*a.Magnitude)
	r.atlas = newAtlas(r)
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
	if sketch.Flaw != nil {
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
	r.model.guides = r.findGuides(r.model.guides[:0])
	best := r.descend(settings)
	if !best.Found() && sketch.Sure && (best.Flaw != nil || r.ctx.Err() != nil) {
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

// maxRounds caps the alternations between optimising and routing.
const maxRounds = 12

// descend alternates between optimising with the routes' corners held, and routing again between
// the points found, until neither changes the other.
func (r *Refiner) descend(settings nlp.Settings) Result {
	best := Result{Cost: math.Inf(1)}
	m := &r.model
	m.reach, m.heedless = 1, true
	// Only a problem that is not convex has a reason to stay near its start.
	settings.Warm = slices.ContainsFunc(r.skeleton, func(s Stop) bool { return s.Op.Steers }) &&
		!slices.ContainsFunc(r.skeleton, func(s Stop) bool { return !s.Solved }) && !settings.HasCutoff
	for round := 0; round < maxRounds && r.ctx.Err() == nil; round++ {
		m.transcribe()
		guided := len(m.guides) > 0
		summary := m.Solve(r.ctx, nlp.Settings{
			Warm: settings.Warm, Accuracy: settings.Accuracy, HasCutoff: settings.HasCutoff && !guided, Cutoff: settings.Cutoff,
		})
		m.guides = m.guides[:0]
		r.Work += summary.Work + 300
		if summary.Status == nlp.CutOff {
			return best
		}
		m.readBack()
		if !(summary.Violation <= feasible) {
			if !best.Found() {
				best.Flaw = m.flaw()
			}
			return best
		}
		best.Flaw, settings.Warm, settings.HasCutoff = nil, m.unsettled, settings.HasCutoff && !best.Found()
		previous, clear := best.Cost, r.routesClear()
		if clear && r.roundCounts() {
			round--
			continue
		}
		if clear {
			r.keepBetter(&best)
		}
		changed, flaw := r.reroute()
		if flaw != nil {
			if !best.Found() {
				best.Flaw = flaw
			}
			return best
		}
		if !clear && !r.hasLooseCounts() {
			r.keepBetter(&best)
		}
		stalled := best.Found() && previous-best.Cost <= 10*settings.Accuracy*max(math.Abs(best.Cost), 1e-3)
		if stalled && (clear || round > 4) || !changed && !m.unsettled && !guided && !r.hasLooseCounts() ||
			m.care == Feasible && best.Found() {
			break
		}
		if m.heedless = false; round > 0 && !best.Found() {
			m.reach *= 2
		}
	}
	if !best.Found() && best.Flaw == nil {
		best.Flaw = &Flaw{Stop: m.failedAt, Wants: []Want{{Stop: m.failedAt, Fluents: r.skeleton[m.failedAt].Op.Reads}}, Size: 1}
	}
	return best
}

// keepBetter writes out the current numbers, and remembers them if they make the best plan yet.
func (r *Refiner) keepBetter(best *Result) {
	if steps, cost := r.realise(); cost < best.Cost {
		*best = Result{Steps: steps, Cost: cost}
	}
}

// withoutCreeping solves again without the moves that came out all but zero, since an interior
// point never quite reaches the kink at zero length.
func (r *Refiner) withoutCreeping(best Result, settings nlp.Settings) Result {
	creeping := false
	for i := range r.runs {
		for j := range r.runs[i].knots {
			if k := &r.runs[i].knots[j]; !k.idle && !k.pinned && r.isCreeping(r.runs[i].leg, k) {
				k.idle, creeping = true, true
			}
		}
	}
	if !creeping {
		return best
	}
	remembered := slices.Clone(r.skeleton)
	settings.HasCutoff = false
	if again := r.descend(settings); again.Cost <= best.Cost+1e-6*math.Abs(best.Cost) && len(again.Steps) <= len(best.Steps) {
		return again
	}
	copy(r.skeleton, remembered)
	return best
}
