package mixed

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

// reviser is the state of a worker's search among plans with amounts. Only the optimiser can price
// those, so each try solves a window round its edit, and the kinds of edit and the sizes of window are
// drawn by what they have gained for their work.
type reviser struct {
	kinds, windows, supplies work.Roulette
	// The local edits of this cycle are made within a stretch. If it is confined, it has no others.
	within   stretchOf
	confined bool
	// wholeWork is that of the last solve of the whole current plan, which ended at wholeAt.
	wholeWork, wholeAt work.Amount
	// stale says that windows have changed the current plan since.
	stale bool
	// idle lists the stops of the last plan solved whose amounts came out as zero.
	idle []int
}

const (
	// The whole plan is solved again after windows have taken wholeShare times the work of that.
	wholeShare = 12
)

const (
	// A try makes up to maxSupplies rounds of remedies.
	maxSupplies = 2
	// maxRevisionDraws is how many edits are drawn in search of one that changes anything.
	maxRevisionDraws = 30
	// A plan of up to shortPlan stops is all one window.
	shortPlan = 10
)

// reaches are the numbers of stops on each side of an edit that a try may change. Most gains are
// near, but some need a store to be filled long before.
var reaches = []int{1, 2, 4, 8, 16, 32}

// isDosed reports whether a skeleton's amounts leave it for the optimiser to price.
func (w *worker) isDosed(s skeleton.Skeleton) bool {
	if !w.index.HasAmounts() {
		return false
	}
	if w.index.HasDoses() && !slices.ContainsFunc(s, func(stop skeleton.Stop) bool { return len(stop.Op.Visits) > 0 }) {
		return true // there is no route to estimate
	}
	estimate := w.pricer.Price(s)
	return !estimate.Priced && (estimate.Flaw == nil || estimate.Flaw.IsCutOff())
}

// revise is try for a plan with amounts. The last kind of edit is try itself, which solves the whole
// plan and has the moves for what is not convex.
func (w *worker) revise(threshold float64) (float64, *skeleton.Flaw) {
	r, a := &w.reviser, &w.annealer
	if a.flaw != nil || a.current.Len() <= shortPlan && w.oneIn(2) {
		return w.try(threshold)
	}
	if r.kinds == nil {
		r.kinds, r.windows = make(work.Roulette, w.index.Revisions()+1), make(work.Roulette, len(reaches))
		r.supplies = make(work.Roulette, maxSupplies+1)
	}
	for range maxRevisionDraws {
		began, kind, window := w.meter.Spent(), r.kinds.Draw(w.random), r.windows.Draw(w.random)
		if r.confined && !w.index.IsLocal(kind) {
			continue
		}
		supplies := r.supplies.Draw(w.random)
		score, flaw, judged := w.reviseBy(kind, reaches[window], supplies, threshold)
		gained, spent := isClearlyBelow(score, a.score), w.meter.Spent()-began
		r.kinds.Note(kind, gained, spent)
		if judged {
			r.windows.Note(window, gained, spent)
			r.supplies.Note(supplies, gained, spent)
			r.stale = r.stale || score <= threshold
			return score, flaw
		}
	}
	return math.Inf(1), nil
}

// reviseBy makes and scores one kind of edit, unless that finds nothing to change.
func (w *worker) reviseBy(kind, reach, supplies int, threshold float64) (score float64, flaw *skeleton.Flaw, judged bool) {
	if kind == w.index.Revisions() {
		score, flaw = w.try(threshold)
		return score, flaw, true
	}
	e, current := w.editor, w.annealer.current
	w.meter.Charge(workPerTry)
	e.Load(current)
	if !e.Revise(kind, w.reviser.within.from, w.reviser.within.to) || e.Draft().Stops.Hash() == current.Stops.Hash() {
		return math.Inf(1), nil, false
	}
	score, flaw = w.judgeSupplied(threshold, reach, supplies)
	if score <= threshold {
		score = w.dropIdle(score)
	}
	return score, flaw, true
}

// judgeSupplied scores the editor's draft, with up to so many rounds of remedies if it needs them.
func (w *worker) judgeSupplied(threshold float64, reach, most int) (float64, *skeleton.Flaw) {
	unchanged := w.annealer.current.Stops.Hash()
	for supplies := 0; ; supplies++ {
		if w.editor.Draft().Stops.Hash() == unchanged {
			return math.Inf(1), nil
		}
		score, flaw := w.judgeNear(threshold, reach)
		if flaw == nil || supplies == most || !w.editor.Supply(flaw, 1+supplies) {
			return score, flaw
		}
	}
}

// dropIdle takes the stops that came out idle from the editor's draft, which has just been solved, if
// that lowers its score.
func (w *worker) dropIdle(score float64) float64 {
	e := w.editor
	if len(w.reviser.idle) == 0 {
		return score
	}
	solved := e.Draft().Clone()
	if e.Drop(w.reviser.idle) && e.Draft().Len() < solved.Len() {
		if without, _ := w.judgeNear(score, reaches[1]); without < score {
			return without
		}
	}
	e.Restore(solved)
	return score
}

// judgeNear is judge for a window round the changes in the editor's draft. A verdict that is
// remembered can only refuse the draft, since to go on from it takes its numbers.
func (w *worker) judgeNear(threshold float64, reach int) (float64, *skeleton.Flaw) {
	w.editor.Focus(reach)
	d := w.editor.Draft()
	hash := d.Stops.Hash()
	if d.HoldsAny() {
		hash += uint64(reach) + 1
	}
	if v, known := w.verdicts[hash]; known && v.score >= threshold {
		return math.Inf(1), v.flaw
	}
	v := verdict{score: threshold, cutOff: true}
	switch result := w.refiner.Refine(d, refine.Rough, threshold); {
	case result.Found():
		copy(d.Guess, result.Guess)
		v, w.reviser.idle = verdict{score: withTieBreak(result.Cost, d.Len())}, result.Idle
		w.keep(d, v.score, result)
	case result.Flaw != nil:
		v = flawed(result.Flaw)
	}
	w.remember(hash, v)
	if v.cutOff {
		return math.Inf(1), nil
	}
	return v.score, v.flaw
}

// solveWhole solves all of the current plan again if that is due, since windows leave each other gains.
func (w *worker) solveWhole() {
	r, a, began := &w.reviser, &w.annealer, w.meter.Spent()
	if !r.stale || began-r.wholeAt < wholeShare*r.wholeWork {
		return
	}
	w.editor.Load(a.current)
	whole := w.editor.Draft()
	whole.Resume()
	result := w.refiner.Refine(whole, refine.Rough, math.Inf(1))
	if score := withTieBreak(result.Cost, whole.Len()); score < a.score {
		copy(whole.Guess, result.Guess)
		w.keep(whole, score, result)
		r.idle = result.Idle
		score = w.dropIdle(score)
		a.moveTo(w.editor.Draft(), score, nil)
	}
	r.stale, r.wholeAt, r.wholeWork = false, w.meter.Spent(), w.meter.Spent()-began
}
