package concurrent

import (
	"math"

	"github.com/mxplan/mxplan/internal/timeline"
)

const (
	// The first burst has firstEdits for each happening. Each that fails is followed by one that is longer by seekGrowth.
	firstEdits = 15
	seekGrowth = 1.3
	mostSeek   = 150
	// After each restartAfter failures, the search builds a list afresh.
	restartAfter = 6
	seekHeat     = 0.03
)

// seek takes a turn at finding a list that can be solved.
func (w *worker) seek() {
	if w.current.list == nil || w.stale%restartAfter == restartAfter-1 {
		if w.begin(w.editor.Build()); w.current.list == nil && w.best.list != nil {
			w.current = w.best
			return
		} else if w.current.list == nil {
			w.meter.Charge(len(w.model.Ops))
			return
		}
	}
	edits := int(float64(len(w.current.list)) * min(firstEdits*math.Pow(seekGrowth, float64(w.stale)), mostSeek))
	if w.stale++; w.current.price.Miss == 0 && !math.IsInf(w.current.violation, 1) && w.random.IntN(2) == 0 {
		edits = 1 // the estimate has missed what is wrong
	}
	c := w.anneal(w.current, edits, seekHeat)
	if c.price.Miss <= forgivenMiss*c.price.Makespan || w.stale%restartAfter == restartAfter-2 { // the estimate may be wrong
		c = w.judge(c, math.Inf(1))
	}
	if c.compare(w.current) <= 0 || w.random.IntN(4) == 0 {
		w.current = c
	}
	if c.compare(w.best) < 0 {
		w.best = c
	}
	if c.isFeasible() {
		w.stale = 0
	}
}

const (
	// A list is taken on if its violation is at most about reliefHeat more, counting reliefPerHappening for each.
	reliefHeat, reliefPerHappening = 0.03, 0.01
	// The search starts afresh after reliefPatience edits for each happening with no notable relief.
	reliefPatience = 40
)

// relieve takes a step toward a list that can be solved, by what the optimiser cannot meet. It serves where the
// estimate is blind to that.
func (w *worker) relieve() {
	c := w.remedied(w.current)
	if c.list == nil {
		c = w.anneal(w.current, 1, 0)
	}
	if c.price.Miss > max(w.current.price.Miss, forgivenMiss*c.price.Makespan) {
		w.meter.Charge(len(c.list))
		return
	}
	w.solver.Measures = true
	c = w.judge(c, math.Inf(1))
	w.solver.Measures = false
	gain := math.Log(w.current.violation/c.violation) - reliefPerHappening*float64(len(c.list)-len(w.current.list))
	if w.stale++; c.isFeasible() || gain > reliefHeat*math.Log(w.random.Float64()) {
		w.current = c
	}
	if c.compare(w.best) < 0 {
		w.best = c
	}
	switch {
	case c.isFeasible():
		w.stale = 0
	case c.violation < (1-reliefHeat)*w.relieved:
		w.stale, w.relieved = 1, c.violation
	case w.stale > reliefPatience*(len(c.list)+len(w.model.Tracks)):
		w.stale, w.current = 0, noCandidate()
	}
}

// remedied mostly returns a list with a remedy for one of its wants, drawn by size. Else it has no list.
func (w *worker) remedied(from candidate) (c candidate) {
	var want timeline.Want
	total := 0.0
	for _, own := range from.wants {
		if total += own.Size; w.random.Float64()*total <= own.Size {
			want = own
		}
	}
	if len(from.idle) > 0 && w.random.IntN(4) == 0 {
		return w.lean(from)
	}
	if total > 0 && w.random.IntN(3) > 0 {
		w.editor.Focus(from.list)
		if c.list = w.editor.Remedy(want, nil); c.list != nil {
			c.price = w.estimator.Price(c.list)
		}
	}
	return c
}

// begin starts afresh from a list, unless that is nil.
func (w *worker) begin(list []timeline.Happening) {
	if list != nil {
		w.current, w.relieved = noCandidate(), math.Inf(1)
		w.current.list, w.current.price = list, w.estimator.Price(list)
		w.priceTime(w.current.price)
	}
}
