package mixed

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/refine"
)

// annealer is the state of a worker's simulated annealing, which cools in cycles of growing length.
type annealer struct {
	current candidate
	// A current skeleton may have a flaw, whose size counts against it at the rate of penalty.
	flaw    *refine.Flaw
	penalty float64
	// journey is the current skeleton's, or 0 if that is yet to be found.
	journey float64
	// flawed counts the tries that ended in a flaw.
	flawed int
	// tries counts the skeletons drawn in all, and age those of this cycle.
	tries, age, cycle int
	leaping           bool
}

// improve seeks better plans until they stop coming, then a bound, and then goes on if asked to.
func (p *planner) improve() {
	if p.puzzling || p.mended < p.builds {
		p.searchAbstraction(p.ctx, engine.UntilSettled)
	}
	s := freeStretch(p.best.stops)
	isTour := p.suitsTour(s) && p.improveTour(s)
	if !isTour {
		p.anneal(engine.UntilSettled)
	}
	if p.searchBound(); !isTour && p.options.Effort == engine.WholeLimit {
		p.anneal(engine.WholeLimit)
	}
}

// anneal has the workers search side by side. They meet after each fixed amount of work, not of
// time, so that several give as repeatable a result as one.
func (p *planner) anneal(effort engine.Effort) {
	first := p.workers[0]
	lastGain := p.progress()
	for epoch := 3 * millisecond; p.ctx.Err() == nil && !p.isProved(); epoch = min(epoch*3/2, 150*millisecond) {
		for first.work() > 25*millisecond && len(p.workers) < p.teamSize() {
			p.addWorker()
		}
		patience := p.patience()
		quota := math.MaxInt
		if effort == engine.UntilSettled {
			quota = (max(patience, lastGain.tries)-(p.progress().tries-lastGain.tries))/len(p.workers) + 1
		}
		together(len(p.workers), func(i int) { p.workers[i].anneal(p.best, epoch, quota) })
		before := p.best.cost
		p.publishBest()
		now := p.progress()
		if p.best.cost < before-1e-5*math.Abs(before) {
			lastGain = now
		}
		outOfTries := now.tries-lastGain.tries >= max(patience, lastGain.tries)
		if effort == engine.UntilSettled && (outOfTries || now.work-lastGain.work > max(2*second, lastGain.work)) {
			break
		}
	}
}

// progress is the skeletons that all workers have tried, and the work of one.
type progress struct{ tries, work int }

func (p *planner) progress() progress {
	now := progress{work: p.workers[0].work()}
	for _, w := range p.workers {
		now.tries += w.annealer.tries
	}
	return now
}

// patience is the number of fruitless tries after which the plan counts as settled.
func (p *planner) patience() int {
	n, a := size(p.best.stops), &p.workers[0].annealer
	tries := 60 + 7*n*n + 60*min(p.index.Temptations(), 20)
	// Where detours are a poor guide to the cost, or many skeletons have flaws, there are fewer ways
	// from one good plan to another.
	if p.index.HasShortCuts() || p.index.IsShared() || !p.workers[0].refiner.Sketch(p.best.stops).Sure {
		tries *= min(n, 8)
	}
	return tries * (1 + a.tries + 30*a.flawed) / (1 + a.tries)
}

// size counts the decisions in a skeleton. Steering steps count for less, being much alike.
func size(stops refine.Skeleton) int {
	decisions, steering := 0, 0
	for i := range stops {
		if stops[i].Op.Steers {
			steering++
		} else {
			decisions++
		}
	}
	return decisions + min(steering, 6)
}

// anneal runs for an amount of work or a number of tries, starting each cycle from the best plan.
func (w *worker) anneal(best candidate, work, tries int) {
	if best.merit() < w.best.merit() {
		w.best = best
	}
	a := &w.annealer
	for until := w.work() + work; w.work() < until && tries > 0 && w.ctx.Err() == nil; tries-- {
		if a.age >= a.cycle {
			w.refineShortlist(work / 4)
			a.age, a.cycle, a.leaping = 0, max(a.cycle*9/8, 15*size(w.best.stops)), a.cycle > 0 && !a.leaping
			a.current, a.flaw, a.journey = candidate{stops: slices.Clone(w.best.stops), score: w.best.score}, nil, 0
		}
		a.tries, a.age = a.tries+1, a.age+1
		// The temperature starts at a share of one stop's cost, and falls a hundredfold.
		stopCost := math.Abs(w.best.score) / float64(size(a.current.stops))
		temperature := 0.3 * stopCost * math.Pow(0.01, float64(a.age)/float64(a.cycle))
		// The penalty settles where the search is in flawed skeletons a third of the time.
		if a.penalty = min(max(a.penalty*0.99, stopCost), 100*stopCost); a.flaw != nil {
			a.penalty *= 1.03
		}
		threshold := a.penalised(a.current.score, a.flaw) + temperature*w.random.ExpFloat64()
		if a.leaping && a.age <= 4 && size(a.current.stops) < 30 {
			threshold = math.MaxFloat64 // every other cycle begins with a leap, to leave a deep valley
		}
		score, flaw := w.try(threshold)
		if flaw != nil {
			a.flawed++
		}
		if a.penalised(score, flaw) <= threshold {
			a.current.stops, a.current.score, a.flaw, a.journey = append(a.current.stops[:0], w.editor.Stops...), score, flaw, 0
		}
	}
	w.refineShortlist(work / 2)
}

func (a *annealer) penalised(score float64, flaw *refine.Flaw) float64 {
	if flaw != nil && flaw.Priced {
		return flaw.Cost + a.penalty*flaw.Size
	}
	return score
}

// try changes the current skeleton at random, cures a few flaws, and scores the result.
func (w *worker) try(threshold float64) (float64, *refine.Flaw) {
	e, a := w.editor, &w.annealer
	e.Work += 50
	if e.Load(a.current.stops); a.journey == 0 {
		a.journey = e.Journey()
	}
	if curing := a.flaw != nil && w.random.IntN(4) == 0; curing && !e.Remedy(a.flaw) || !curing && !w.perturb() {
		return math.Inf(1), nil
	}
	if journey := e.Journey(); journey > a.journey*(1+0.05*w.random.ExpFloat64()) {
		return math.Inf(1), nil
	}
	score, flaw := w.judge(threshold)
	for remedies := 0; flaw != nil && (remedies < 1 || remedies < 4 && flaw.Unreached > 0); remedies++ {
		if flaw.Priced && (flaw.Cost > threshold || a.penalised(score, flaw) <= threshold) {
			break
		}
		if !e.Remedy(flaw) {
			return math.Inf(1), nil
		}
		score, flaw = w.judge(threshold)
	}
	return score, flaw
}

// perturb makes one random change. At times that is a short cut past barriers, or several, since
// the way to one key may need another.
func (w *worker) perturb() bool {
	e, cuts := w.editor, 0
	for e.HasShortCuts() && w.random.IntN(3) <= min(cuts, 1) && cuts < 4 && w.refiner.Sketch(e.Stops).Flaw == nil {
		var barriers []*analysis.Barrier
		at, first := 0, w.random.IntN(len(e.Stops))
		for i := range min(len(e.Stops), 8) {
			at = (first + i) % len(e.Stops)
			if barriers = w.refiner.InTheWay(at); len(barriers)+len(e.Stops[at].Through) > 0 {
				break
			}
		}
		if len(barriers)+len(e.Stops[at].Through) == 0 {
			break
		}
		if cuts++; !e.CutShort(at, barriers) {
			return false
		}
	}
	return cuts > 0 && w.random.IntN(4) > 0 || e.Perturb()
}

// strip tries a candidate without each stop that no condition calls for, in case it does no good.
func (w *worker) strip(c candidate) candidate {
	w.best = c
	if busy := slices.DeleteFunc(slices.Clone(c.stops), func(s refine.Stop) bool { return s.Still }); len(busy) < len(c.stops) {
		w.editor.Load(busy)
		w.judge(math.Inf(1))
	}
	c, until := w.best, w.work()+w.work()/8+millisecond
	for at := len(c.stops) - 2; at >= 0 && w.work() < until && w.ctx.Err() == nil; at-- {
		if at >= len(w.best.stops)-1 || w.best.stops[at].Op.ChangesFacts && !w.best.stops[at].Op.Alters {
			continue
		}
		if w.editor.Load(w.best.stops); w.editor.Without(at) {
			w.judge(w.best.score + sketchError*math.Abs(w.best.score))
			w.refineShortlist(0)
		}
	}
	return w.best
}
