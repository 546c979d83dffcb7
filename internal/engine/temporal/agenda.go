package temporal

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/work"
)

// agenda meets the goals one at a time, and keeps those that it has met (Koehler and Hoffmann, "On Reasonable and
// Forced Goal Orderings", 2000). It learns their order by trial: if the relaxation cannot reach another goal without
// undoing the one just met, that other goes first.
type agenda struct {
	*search
	// pending lists the goals to come, and done those that are met. The search in hand is for done and the first of pending.
	pending, done heuristic.Target
	// before lists for each goal those that must precede it.
	before map[int32][]int32
	// allowance is the work of one search, and failures counts those since the last goal that was met.
	allowance work.Amount
	attempt   work.Budget
	failures  int
}

// An agenda starts afresh after so many searches in a row have failed.
const agendaFailures = 3

// start begins from the walker's state, with the goals in random order.
func (a *agenda) start(how style, allowance work.Amount) {
	a.style, a.allowance, a.failures, a.done = how, allowance, 0, nil
	a.pending = slices.DeleteFunc(slices.Clone(a.estimator.Goal()), func(goal int32) bool {
		// That no step runs is for the last search to see to.
		f, isFact := a.estimator.FactOf(goal)
		return isFact && int(f) >= len(a.ground.Facts)
	})
	a.random.Shuffle(len(a.pending), func(i, j int) { a.pending[i], a.pending[j] = a.pending[j], a.pending[i] })
	a.turnToNext()
}

func (a *agenda) isDue(goal int32) bool {
	return !slices.ContainsFunc(a.before[goal], func(other int32) bool { return slices.Contains(a.pending, other) })
}

func (a *agenda) turnToNext() {
	var target heuristic.Target
	if len(a.pending) > 0 {
		if i := slices.IndexFunc(a.pending, a.isDue); i > 0 {
			a.pending[0], a.pending[i] = a.pending[i], a.pending[0]
		}
		target = append(slices.Clip(a.done), a.pending[0])
	}
	a.meter.Charge(4 * len(a.pending))
	a.begin(target, math.Inf(1), a.style)
	a.attempt = a.meter.Allow(a.allowance)
}

// advance goes on for a while. The agenda is exhausted once it has given up.
func (a *agenda) advance(budget work.Budget) result {
	for budget.Lasts() {
		switch outcome := a.search.advance(budget); {
		case outcome == found && a.isFinal:
			return found
		case outcome == found:
			a.judge()
		case outcome == unfinished && a.attempt.Lasts():
			return unfinished
		case a.isFinal || a.failures == agendaFailures:
			return exhausted
		default:
			a.rewind(a.root)
			a.failures, a.pending = a.failures+1, append(a.pending[1:], a.pending[0])
		}
		a.turnToNext()
	}
	return unfinished
}

// judge keeps the goal that has just been met, unless it turns out to stand in the way of others. Where the orders
// have come to a cycle, some goal must be undone for a while, and it is kept regardless.
func (a *agenda) judge() {
	goal := a.pending[0]
	if a.isDue(goal) {
		if blocked := a.estimator.Blocked(a.State(), a.target[len(a.target)-1:], a.pending[1:]); len(blocked) > 0 {
			a.before[goal] = append(a.before[goal], blocked...)
			a.rewind(a.root)
			return
		}
	}
	a.done, a.pending, a.failures = a.target, a.pending[1:], 0
}
