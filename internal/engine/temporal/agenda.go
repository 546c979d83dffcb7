package temporal

import (
	"cmp"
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
	// allowance is the work of one search, and failures counts those since the last goal that was met, of which
	// overruns ran out of it.
	allowance          work.Amount
	attempt            work.Budget
	failures, overruns int
	// deadlines holds for each fact the last of those of the steps that add it.
	deadlines []float64
	// stocks are refilled after each goal in most runs.
	stocks []stock
	runs   int
}

const (
	// An agenda gives up once so many searches since the last goal have run out of work.
	mostOverruns = 3
	// One run in plainEvery leaves the stocks alone, and one in forgetEvery drops the orders, some of which held only by chance.
	plainEvery, forgetEvery = 3, 4
	// thriftNoise shakes the prices of a run that refills. It is slight, since a detour may be more than a stock allows.
	thriftNoise = 0.1
)

// start begins from the walker's state, with the goals in order of deadline and otherwise at random.
func (a *agenda) start(how style, allowance work.Amount) {
	if a.runs++; a.runs%forgetEvery == 0 {
		clear(a.before)
	}
	if a.overruns = 0; a.refills() {
		a.estimator.Prices, a.estimator.Haste, a.estimator.Noise = a.thriftPrices(a.stocks), 0, thriftNoise
		how = style{lookahead: true}
	}
	a.style, a.allowance, a.failures, a.done = how, allowance, 0, nil
	a.pending = slices.DeleteFunc(slices.Clone(a.estimator.Goal()), func(goal int32) bool {
		// That no step runs is for the last search to see to.
		f, isFact := a.estimator.FactOf(goal)
		return isFact && int(f) >= len(a.ground.Facts)
	})
	a.random.Shuffle(len(a.pending), func(i, j int) { a.pending[i], a.pending[j] = a.pending[j], a.pending[i] })
	slices.SortStableFunc(a.pending, func(x, y int32) int { return cmp.Compare(a.deadline(x), a.deadline(y)) })
	a.turnToNext()
}

func newAgenda(s *search) *agenda {
	a := &agenda{search: s, before: map[int32][]int32{}, stocks: s.findStocks(), deadlines: make([]float64, len(s.task.Facts))}
	for i := range s.operators {
		op := &s.operators[i]
		for _, e := range op.Effects {
			for _, f := range e.Add {
				a.deadlines[f] = max(a.deadlines[f], op.slots.Deadline())
			}
		}
	}
	return a
}

func (a *agenda) deadline(goal int32) float64 {
	if f, isLiteral := a.estimator.FactOf(goal); isLiteral {
		return a.deadlines[f]
	}
	return math.Inf(1)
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
	for budget.Lasts() && !a.stopped() {
		root := a.root
		switch outcome := a.search.advance(budget); {
		case outcome == found && a.isFinal:
			return found
		case outcome == found && a.judge():
		case outcome == unfinished && a.attempt.Lasts():
			return unfinished
		default:
			if a.failures++; outcome == unfinished {
				a.overruns++
			}
			if a.isFinal || a.overruns > mostOverruns || a.failures > len(a.pending)+mostOverruns {
				return exhausted
			}
			a.rewind(root)
			a.pending = append(a.pending[1:], a.pending[0])
			a.estimator.Salt = a.random.Uint32()
		}
		a.turnToNext()
	}
	return unfinished
}

// judge keeps the goal that has just been met, unless it turns out to stand in the way of others. Where the orders
// have come to a cycle, some goal must be undone for a while, and it is kept all the same. It reports false at a dead
// end, and if the stocks cannot be refilled while other goals have yet to be tried.
func (a *agenda) judge() bool {
	goal, met, root := a.pending[0], a.target, a.root
	if blocked := a.estimator.Blocked(a.State(), met[len(met)-1:], a.pending[1:]); len(blocked) > 0 {
		if a.isDue(goal) {
			a.before[goal] = append(a.before[goal], blocked...)
			a.rewind(root)
			return true
		}
		if a.estimator.Blocked(a.State(), nil, a.pending[1:]) != nil {
			return false
		}
	}
	if depth := a.depth(); a.refills() && len(a.pending) > 1 && !a.refill(a.stocks, root) {
		if a.failures < len(a.pending) {
			return false
		}
		a.rewind(depth)
	}
	a.done, a.pending, a.failures, a.overruns = met, a.pending[1:], 0, 0
	return true
}

func (a *agenda) refills() bool { return len(a.stocks) > 0 && a.runs%plainEvery != 0 }
