package mixed

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// candidate is a skeleton with what is known of its cost.
type candidate struct {
	stops refine.Skeleton
	// score is what the search compares: the sketch's cost where that is sure, or else the plan's.
	score float64
	// steps and cost are those of its plan, once it has been refined.
	steps []task.Step
	cost  float64
}

func noCandidate() candidate { return candidate{score: math.Inf(1), cost: math.Inf(1)} }

func (c candidate) found() bool { return !math.IsInf(c.cost, 1) }

// merit orders candidates that have plans.
func (c candidate) merit() float64 {
	if !c.found() {
		return c.cost
	}
	return withTieBreak(c.cost, c.stops)
}

// worker is one goroutine's share of the search.
type worker struct {
	ctx     context.Context
	random  *rand.Rand
	editor  *skeleton.Editor
	refiner *refine.Refiner
	// best has the cheapest plan that the worker knows of.
	best candidate
	// shortlist holds the best sketches that are yet to be refined, and leastScore the best of all.
	shortlist  []candidate
	leastScore float64
	refined    map[float64]bool
	verdicts   map[uint64]verdict
	annealer   annealer
}

// verdict remembers how a skeleton fared. A score with cutOff is only a lower limit.
type verdict struct {
	score  float64
	flaw   *refine.Flaw
	cutOff bool
}

// workerMemory is about the most that one worker's caches hold.
const workerMemory = 256 << 20

func (p *planner) teamSize() int {
	if p.options.MemoryLimit > 0 {
		return min(p.options.Threads, int(p.options.MemoryLimit/workerMemory))
	}
	return p.options.Threads
}

func (p *planner) addWorker() {
	random := rand.New(rand.NewPCG(p.options.Seed, uint64(len(p.workers))))
	refiner := refine.New(p.ctx, p.index.Analysis, p.options.Clearance)
	p.workers = append(p.workers, &worker{
		ctx: p.ctx, random: random, editor: skeleton.NewEditor(p.ctx, p.index, random, refiner.Way), refiner: refiner,
		best: noCandidate(), leastScore: math.Inf(1), refined: map[float64]bool{}, verdicts: map[uint64]verdict{},
	})
}

func (w *worker) work() int { return w.editor.Work + w.refiner.Work }

// fingerprint hashes what decides a skeleton's cost. It reports false if the starting values of
// parameters may decide it too.
func fingerprint(s refine.Skeleton) (hash uint64, complete bool) {
	mix := func(v uint64) { hash = (hash ^ hash>>31 ^ v) * 0x9e3779b97f4a7c15 }
	for i := range s {
		if op := s[i].Op; op.Steers || op.Leg != nil && s[i].Placed || len(op.Params) > 0 && !op.Plain && !s[i].Solved {
			return 0, false
		}
		mix(uint64(s[i].Op.ID+1) | uint64(s[i].Idle)<<32)
		for _, b := range s[i].Through {
			mix(^uint64(b.ID))
		}
	}
	return hash, true
}

// maxVerdicts caps the memory of skeletons already judged.
const maxVerdicts = 1 << 18

// judge scores the skeleton in the editor, or finds its flaw. A score above the threshold may be
// given as infinite.
func (w *worker) judge(threshold float64) (float64, *refine.Flaw) {
	stops := w.editor.Stops
	hash, complete := fingerprint(stops)
	if v, known := w.verdicts[hash]; known && complete && (!v.cutOff || v.score >= threshold) {
		if v.cutOff {
			return math.Inf(1), nil
		}
		return v.score, v.flaw
	}
	v := w.examine(stops, threshold)
	if complete && w.ctx.Err() == nil {
		if len(w.verdicts) >= maxVerdicts {
			clear(w.verdicts)
		}
		w.verdicts[hash] = v
	}
	if v.cutOff {
		return math.Inf(1), nil
	}
	return v.score, v.flaw
}

func (w *worker) examine(stops refine.Skeleton, threshold float64) verdict {
	sketch := w.refiner.Sketch(stops)
	switch {
	case sketch.Flaw != nil && sketch.Flaw.Slight && sketch.Flaw.Cost < w.best.score: // worth a closer look
	case sketch.Flaw != nil:
		return verdict{score: math.Inf(1), flaw: sketch.Flaw}
	case sketch.Sure:
		score := withTieBreak(sketch.Cost, stops) + 1e-4*sketch.Travel
		w.consider(stops, score)
		return verdict{score: score}
	case sketch.Priced && sketch.Cost > threshold+sketchError*math.Abs(threshold):
		return verdict{score: threshold, cutOff: true}
	}
	result := w.refiner.Refine(stops, refine.Rough, threshold)
	if !result.Found() {
		if sketch.Flaw != nil {
			return verdict{score: math.Inf(1), flaw: sketch.Flaw}
		}
		if result.Flaw == nil {
			return verdict{score: threshold, cutOff: true}
		}
		return verdict{score: math.Inf(1), flaw: result.Flaw}
	}
	score := withTieBreak(result.Cost, stops) + 1e-4*sketch.Travel
	w.keep(stops, score, result)
	return verdict{score: score}
}

// withTieBreak prefers the shorter of two skeletons whose costs differ only by rounding.
func withTieBreak(cost float64, stops refine.Skeleton) float64 {
	return cost + 1e-5*max(math.Abs(cost), 1e-3)*math.Log2(float64(len(stops)))
}

func (w *worker) keep(stops refine.Skeleton, score float64, result refine.Result) {
	if withTieBreak(result.Cost, stops) < w.best.merit()-1e-7*math.Abs(result.Cost) {
		w.best = candidate{slices.Clone(stops), score, result.Steps, result.Cost}
	}
}

const (
	// sketchError is about the most by which a sketch overstates one skeleton's cost more than
	// another's.
	sketchError  = 0.004
	shortlistMax = 6
)

// consider shortlists a sketch that might refine to the best plan. Equal scores are taken for the
// same route.
func (w *worker) consider(stops refine.Skeleton, score float64) {
	w.leastScore = min(w.leastScore, score)
	at, listed := slices.BinarySearchFunc(w.shortlist, score, func(c candidate, score float64) int {
		return cmp.Compare(c.score, score)
	})
	if listed || at >= shortlistMax || score > w.leastScore+sketchError*math.Abs(w.leastScore) || w.refined[score] {
		return
	}
	w.shortlist = slices.Insert(w.shortlist, at, candidate{stops: slices.Clone(stops), score: score})
	w.shortlist = w.shortlist[:min(len(w.shortlist), shortlistMax)]
}

// refineShortlist refines the best sketch, and the others while the work allows.
func (w *worker) refineShortlist(allowance int) {
	until := w.work() + allowance
	for i, c := range w.shortlist {
		if i > 0 && w.work() > until || c.score > w.leastScore+sketchError*math.Abs(w.leastScore) {
			break
		}
		w.refined[c.score] = true
		w.keep(c.stops, c.score, w.refiner.Refine(c.stops, refine.Rough, math.Inf(1)))
	}
	w.shortlist = w.shortlist[:0]
}
