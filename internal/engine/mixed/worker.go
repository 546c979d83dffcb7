package mixed

import (
	"context"
	"math"
	"math/rand/v2"
	"sync"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/manoeuvre"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/repair"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// worker is one goroutine's share of the search.
type worker struct {
	ctx     context.Context
	random  *rand.Rand
	meter   *work.Meter
	index   *repair.Index
	atlas   *terrain.Atlas
	editor  *repair.Editor
	pricer  *itinerary.Pricer
	refiner *refine.Refiner
	// steering returns nil if the task has nothing to steer.
	steering func() *manoeuvre.Planner
	record   record

	// best has the cheapest plan that the worker knows of.
	best      candidate
	shortlist shortlist
	verdicts  map[uint64]verdict
	annealer  annealer
	reviser   reviser
	cycles    cycles
	tally     tally
	// onFlaw, unless nil, is shown each draft that is about to be edited for its flaw.
	onFlaw func(skeleton.Draft, *skeleton.Flaw)
	// yield, unless nil, gives other searches their turn, and reports whether this one is still wanted.
	yield func() bool
}

func newWorker(ctx context.Context, c *catalog.Catalog, x *repair.Index, options engine.Options, number int) *worker {
	random, meter := rand.New(rand.NewPCG(options.Seed, uint64(number))), &work.Meter{}
	atlas := terrain.NewAtlas(ctx, c, options.Clearance, meter)
	atlas.Charts = options.Charts
	return newWorkerOn(ctx, c, x, atlas, random, meter)
}

func newWorkerOn(ctx context.Context, c *catalog.Catalog, x *repair.Index, atlas *terrain.Atlas, random *rand.Rand, meter *work.Meter) *worker {
	pricer := itinerary.NewPricer(c, atlas, meter)
	w := &worker{
		ctx: ctx, random: random, meter: meter, index: x, atlas: atlas, pricer: pricer,
		editor: repair.NewEditor(ctx, x, atlas, random, meter), refiner: refine.New(ctx, c, atlas, pricer, meter),
		best: noCandidate(), shortlist: newShortlist(), verdicts: map[uint64]verdict{}, tally: tally{},
	}
	w.steering = sync.OnceValue(func() *manoeuvre.Planner { return manoeuvre.New(ctx, c, atlas, w.refiner, random, meter) })
	return w
}

// goesOn is asked before each answer to a flaw.
func (w *worker) goesOn() bool { return w.ctx.Err() == nil && (w.yield == nil || w.yield()) }

func (w *worker) report(d skeleton.Draft, flaw *skeleton.Flaw) {
	if w.onFlaw != nil {
		w.onFlaw(d, flaw)
	}
}

// oneIn is true once in so many calls.
func (w *worker) oneIn(calls int) bool { return w.random.IntN(calls) == 0 }

// price estimates a draft, and takes the places of the estimate into its guess.
func (w *worker) price(d skeleton.Draft) itinerary.Estimate {
	estimate := w.pricer.Price(d.Stops)
	d.PlaceVisits(estimate.Places)
	return estimate
}

// refine solves a draft, and takes the numbers reached into its guess.
func (w *worker) refine(d skeleton.Draft, care refine.Care, cutoff float64) refine.Result {
	result := w.refiner.Refine(d, care, cutoff)
	copy(d.Guess, result.Guess)
	return result
}

// verdict is how a skeleton fared. A score with cutOff is only a lower limit.
type verdict struct {
	score  float64
	flaw   *skeleton.Flaw
	cutOff bool
}

func flawed(flaw *skeleton.Flaw) verdict { return verdict{score: math.Inf(1), flaw: flaw} }

// maxVerdicts caps the memory of skeletons already judged, at some 10 MB.
const maxVerdicts = 1 << 18

// judge scores the editor's draft, or finds its flaw. A score above the threshold may be given as
// infinite.
func (w *worker) judge(threshold float64) (float64, *skeleton.Flaw) {
	d := w.editor.Draft()
	hash, settled := d.Stops.Hash(), !d.DependsOnGuess()
	v, known := w.verdicts[hash]
	if !settled || !known || v.cutOff && !(v.score >= threshold) {
		v = w.examine(d, threshold)
		if settled {
			w.remember(hash, v)
		}
	}
	if v.cutOff {
		return math.Inf(1), nil
	}
	return v.score, v.flaw
}

func (w *worker) remember(hash uint64, v verdict) {
	if len(w.verdicts) >= maxVerdicts {
		clear(w.verdicts)
	}
	if w.ctx.Err() == nil {
		w.verdicts[hash] = v
	}
}

// travelTieBreak is the weight of the routes' length in a score. It guides the search where the
// metric is flat, as a makespan is for all vehicles but one.
const travelTieBreak = 1e-4

// examine prices a draft, and refines it only if the estimate cannot tell.
func (w *worker) examine(d skeleton.Draft, threshold float64) verdict {
	estimate := w.price(d)
	scoreOf := func(cost float64) float64 { return withTieBreak(cost, d.Len()) + travelTieBreak*estimate.Travel }
	flaw := estimate.Flaw
	if flaw != nil && !(flaw.Slight && flaw.Cost < w.best.score) {
		return flawed(flaw)
	}
	if estimate.Sure {
		w.shortlist.consider(d, scoreOf(estimate.Cost))
		return verdict{score: scoreOf(estimate.Cost)}
	}
	if estimate.Priced && estimate.Cost > withError(threshold) {
		return verdict{score: threshold, cutOff: true}
	}
	switch result := w.refine(d, refine.Rough, threshold); {
	case result.Found():
		w.keep(d, scoreOf(result.Cost), result)
		return verdict{score: scoreOf(result.Cost)}
	case flaw != nil:
		return flawed(flaw)
	case result.Flaw != nil:
		return flawed(result.Flaw)
	default:
		return verdict{score: threshold, cutOff: true}
	}
}

// leastGain is the share by which a plan must beat the best, to be more than the same one again.
const leastGain = 1e-7

func (w *worker) keep(d skeleton.Draft, score float64, result refine.Result) {
	if withTieBreak(result.Cost, d.Len()) < w.best.merit()-leastGain*math.Abs(result.Cost) {
		w.best = candidate{Draft: d.Clone(), score: score, steps: result.Steps, cost: result.Cost, still: result.Still, idle: result.Idle}
	}
}

// refineShortlist refines the best estimate, and the others while the work allows.
func (w *worker) refineShortlist(allowance work.Amount) {
	budget := w.meter.Allow(allowance)
	for i, c := range w.shortlist.take() {
		if i > 0 && budget.Left() < 0 {
			break
		}
		w.shortlist.refined[c.score] = true
		w.keep(c.Draft, c.score, w.refine(c.Draft, refine.Rough, math.Inf(1)))
	}
}

func (w *worker) hasProspect() bool { return w.best.found() || len(w.shortlist.waiting) > 0 }
