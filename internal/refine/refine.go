// Package refine gives a skeleton its numbers.
//
// It starts from the routes of package itinerary and from the skeleton's guess, and optimises every
// real parameter together under the true constraints and metric. The skeleton is transcribed by
// running it on terms in place of numbers. The starting point decides whatever is not smooth: the
// branch of a conditional effect, the part of a concave region, the side of an obstacle. A route's
// corners are held during a solve and routed again after it, until neither changes the other. The
// result is written out as steps that the simulator has accepted.
package refine

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// Result is a plan, or the flaw that prevented one, or neither if the cost would be too high.
type Result struct {
	Steps []task.Step
	// Cost is infinite without a plan.
	Cost float64
	Flaw *skeleton.Flaw
	// Guess holds the last numbers reached, with or without a plan, to start from next time.
	Guess skeleton.Guess
	// Still lists the steering steps that do all but nothing in the plan.
	Still []int
	// Idle lists the other stops whose amounts came out all but zero.
	Idle []int
}

func noPlan(flaw *skeleton.Flaw) Result { return Result{Cost: math.Inf(1), Flaw: flaw} }

// Found reports whether there is a plan.
func (r Result) Found() bool { return !math.IsInf(r.Cost, 1) }

// Care is how much effort a refinement takes.
type Care uint8

// The levels of care.
const (
	Nearest  Care = iota // as Feasible, and a flaw is measured at the least violation of every condition
	Feasible             // any valid numbers near those guessed
	Brisk                // a few steps toward a lower cost, from numbers that all but make a plan
	Rough                // enough to compare skeletons
	Polish               // full accuracy, no needless steps and round numbers
)

// accuracy gives the optimiser's relative accuracy at each level of care.
var accuracy = [...]float64{Nearest: 1e-4, Feasible: 1e-4, Brisk: 1e-5, Rough: 1e-6, Polish: 1e-9}

const (
	// feasible is the violation that still leaves the simulator's tolerance room for rounding.
	feasible = pddl.Tolerance / 2
	// optimiserFailed is the share by which a solve must end above its own start to count as lost.
	optimiserFailed = 1e-3
	// After briskIterations a solve is brought onto its constraints from where it is.
	briskIterations = 25
)

// Refiner holds scratch space, so each goroutine needs its own.
type Refiner struct {
	ctx     context.Context
	catalog *catalog.Catalog
	atlas   *terrain.Atlas
	pricer  *itinerary.Pricer
	meter   *work.Meter

	transcriber *transcriber
	replayer    *Replayer
	// runs is the memory of the layout in hand.
	runs []run
}

// New returns a refiner whose plans keep the atlas's clearance. It uses the pricer, and so ends the
// life of any estimate that the caller holds.
func New(ctx context.Context, c *catalog.Catalog, atlas *terrain.Atlas, pricer *itinerary.Pricer, meter *work.Meter) *Refiner {
	return &Refiner{
		ctx: ctx, catalog: c, atlas: atlas, pricer: pricer, meter: meter,
		transcriber: newTranscriber(c, atlas.Clearance), replayer: NewReplayer(c, atlas, meter),
	}
}

// Refine finds the best numbers near those of a draft, which it does not change. It gives up early
// once the cost seems unable to get below the cutoff.
func (r *Refiner) Refine(d skeleton.Draft, care Care, cutoff float64) Result {
	l := &layout{Draft: skeleton.Draft{Stops: d.Stops, Guess: slices.Clone(d.Guess)}, runs: r.runs}
	result := r.refine(l, care, cutoff)
	for i := range l.Guess {
		l.Guess[i].Held, l.Guess[i].Resumed, l.Guess[i].After = false, false, nil
	}
	result.Guess, r.runs = l.Guess, l.runs
	return result
}

func (r *Refiner) refine(l *layout, care Care, cutoff float64) Result {
	estimate, flaw := r.seed(l)
	if flaw != nil {
		return noPlan(flaw)
	}
	settings := nlp.Settings{Accuracy: accuracy[care], HasCutoff: !math.IsInf(cutoff, 1), Cutoff: cutoff, Persist: care == Nearest}
	settings.Convex = slices.ContainsFunc(l.Guess, func(s skeleton.Start) bool { return s.Resumed })
	if l.HoldsAny() {
		settings.Feasibility = heldFeasibility
	}
	if care == Brisk {
		settings.Patient, settings.Iterations = true, briskIterations
	}
	best := r.descend(l, care, settings)
	if estimate.Sure && estimate.Cost < min(cutoff, best.Cost-optimiserFailed*math.Abs(estimate.Cost)) {
		// The estimate's own points make a plan, whatever befell the optimiser.
		if _, flaw := r.seed(l); flaw == nil {
			r.keepBetter(l, &best)
		}
		return best
	}
	if care == Polish && best.Found() {
		best = r.withoutCreeping(l, best, settings)
		if l.Stops.IsComplete() {
			best = r.replayer.rounded(best)
		}
	}
	return best
}

// seed prices the skeleton and lays it out on the routes found, unless that shows a clear flaw.
func (r *Refiner) seed(l *layout) (itinerary.Estimate, *skeleton.Flaw) {
	estimate := r.pricer.Price(l.Stops)
	l.PlaceVisits(estimate.Places)
	if estimate.Flaw != nil && !estimate.Flaw.Slight {
		return estimate, estimate.Flaw
	}
	l.setRuns(estimate.Runs)
	l.restore()
	return estimate, routing{l, r.atlas}.seed()
}

// Diagnose returns the flaw of the shortest prefix of a draft that has one, or nil. It gallops on
// from the given stop and then bisects, and looks earlier only if the blame falls there. Each prefix
// that it solves gives the next its start, and it returns the numbers so reached.
func (r *Refiner) Diagnose(d skeleton.Draft, from int) (*skeleton.Flaw, skeleton.Guess) {
	d.Guess = slices.Clone(d.Guess)
	var flaw *skeleton.Flaw
	sound, flawed := min(from, d.Len()-1)-1, d.Len()
	for stride := 1; sound+1 < flawed && r.ctx.Err() == nil; stride *= 2 {
		last := min(sound+stride, d.Len()-1)
		if flaw != nil {
			last = (sound + flawed) / 2
		}
		result := r.Refine(d.Slice(0, last+1), Feasible, math.Inf(1))
		copy(d.Guess, result.Guess)
		if result.Flaw == nil {
			sound = last
		} else {
			flaw, flawed, sound = result.Flaw, last, min(sound, result.Flaw.Stop-1)
		}
	}
	if flaw != nil {
		if flaw.Unreached == 0 && flaw.Ranges == nil {
			flaw.Stop = flawed
		}
		flaw.Priced, flaw.Unreached = false, d.Len()-flaw.Stop
	}
	return flaw, d.Guess
}
