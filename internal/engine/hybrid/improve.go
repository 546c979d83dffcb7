package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The search is settled once it has gone as long without a notable gain as it took to make the last, and at least
	// patience for each happening of the plan, within the limits.
	patience, leastPatience, mostPatience = 100 * work.Millisecond, 400 * work.Millisecond, 2 * work.Second
	notableGain                           = 1e-3
	// A descent ends at roughAccuracy, and at fineAccuracy for a plan that is to be offered. A smaller gain than
	// leastGain is not offered.
	roughAccuracy, fineAccuracy, leastGain = 1e-4, 1e-7, 1e-5
	// A round of edits may pass through plans that cost up to this share more than the one that it began with.
	mostExcess = 0.03
	// A run may pass the best cost by mostOverrun times what that is above the initial cost, since the optimiser has
	// yet to work on its plan.
	mostOverrun = 0.3
	// The cost counts in a run's keys from 1/costRange to costRange times as much as the estimate.
	costRange = 3
)

// improve takes turns between new runs of the search and rounds of edits, with the optimiser after each.
func (p *planner) improve() {
	for _, e := range edits {
		p.moves = append(p.moves, engine.Move{Name: e.name})
	}
	began, turn := p.meter.Spent(), max(firstRun, p.nextRun/2)
	gainedAt, notable := began, p.best.Cost
	p.polish(p.best)
	for p.lasts() && !p.incumbent.IsWithin(p.options.Gap) {
		if p.best.Cost < notable-notableGain*math.Abs(notable) {
			gainedAt, notable = p.meter.Spent(), p.best.Cost
		}
		wait := max(gainedAt-began, min(max(patience*work.Amount(len(p.best.plan)), leastPatience), mostPatience))
		if p.options.Effort == engine.UntilSettled && p.meter.Spent()-gainedAt > wait {
			return
		}
		allowance := max(turn, (p.meter.Spent()-began)/16)
		from := p.best
		for budget := p.meter.Allow(allowance); budget.Lasts() && p.lasts(); {
			if other, found := p.rerun(allowance); found {
				from = other
			}
		}
		if p.random.IntN(2) == 0 {
			from = p.best
		}
		p.anneal(from, allowance)
	}
}

// rerun searches for a cheaper plan, from the start or from some way into the best one.
func (p *planner) rerun(allowance work.Amount) (point, bool) {
	how := p.drawStyle()
	var prefix []automaton.Happening
	if p.random.IntN(2) == 0 {
		prefix = p.best.plan[:p.random.IntN(len(p.best.plan))]
	}
	spent := p.best.Cost - p.leastCost
	if spent != 0 {
		how.costWeight = p.estimator.of(p.model.Init).distance / math.Abs(spent) * math.Pow(costRange, 2*p.random.Float64()-1)
	}
	if spent > 0 {
		how.ceiling = p.best.Cost + spent*mostOverrun*max(0, 2*p.random.Float64()-1)
	}
	plan, _ := p.run(prefix, how, allowance)
	found, ok := p.judge(plan, p.best.margin, math.Inf(1))
	if ok {
		p.consider(found)
	}
	return found, ok
}

// judge gives a plan, unless that is nil, its best times, as long as they may get it below the cutoff.
func (p *planner) judge(plan []automaton.Happening, margin, cutoff float64) (judged point, ok bool) {
	if plan == nil {
		return judged, false
	}
	if judged, ok = p.optimiser.restore(plan, margin); ok {
		judged = p.optimiser.descend(judged, roughAccuracy, cutoff)
	}
	return judged, ok
}

// anneal edits a plan under a threshold that falls to nothing.
func (p *planner) anneal(current point, allowance work.Amount) {
	excess := mostExcess * math.Abs(current.Cost-p.leastCost) * p.random.Float64()
	for budget := p.meter.Allow(allowance); budget.Lasts() && p.lasts(); {
		threshold := current.Cost + excess*p.random.Float64()*float64(budget.Left())/float64(allowance)
		plan, made := p.edited(current.plan)
		next, ok := p.judge(plan, current.margin, threshold)
		isBetter, isBest := ok && next.Cost < current.Cost, ok && p.consider(next)
		for _, kind := range slices.Compact(made) {
			move := &p.moves[kind]
			move.Tried, move.Better, move.Best = move.Tried+1, move.Better+count(isBetter), move.Best+count(isBest)
		}
		if isBetter || ok && next.Cost <= threshold && len(next.plan) <= len(p.best.plan)+mostEdits {
			current = next
		}
	}
}

func count(is bool) int {
	if is {
		return 1
	}
	return 0
}

// consider polishes a plan that is better than the best, and reports whether it was taken.
func (p *planner) consider(candidate point) bool {
	return candidate.Cost < p.best.Cost-leastGain*math.Abs(p.best.Cost) && p.polish(candidate)
}

// polish ends a plan's descent, drops the steps that it can do without, and offers it.
func (p *planner) polish(candidate point) bool {
	candidate = p.optimiser.descend(p.trimmed(candidate), fineAccuracy, math.Inf(1))
	if !(candidate.Cost < p.best.Cost) {
		return false
	}
	if p.offer(candidate) {
		return true
	}
	wider, ok := p.optimiser.restore(candidate.plan, wideMargin)
	wider.margin = candidate.margin
	return ok && p.offer(wider)
}

// trimmed tries the plan without each step in turn, and without each two neighbours, which may undo each other.
func (p *planner) trimmed(candidate point) point {
	for at := len(candidate.plan) - 2; at >= 0 && p.lasts(); at-- {
		for width := 1; width <= 2 && at+width < len(candidate.plan); width++ {
			const rounding = 1e-12
			shorter, ok := p.optimiser.begin(p.without(candidate.plan, at, width), candidate.margin)
			if ok && shorter.violation == 0 && shorter.Cost <= candidate.Cost+rounding*math.Abs(candidate.Cost) {
				candidate = shorter
				break
			}
		}
	}
	return candidate
}

// without takes some happenings out of a plan, with the ends of the steps that they start. The others keep their times.
func (p *planner) without(plan []automaton.Happening, at, width int) (shorter []automaton.Happening) {
	var ends []int
	carried := 0.0
	for i, h := range plan {
		h.Wait += carried
		carried = h.Wait
		if end := slices.Index(ends, h.Operator); end >= 0 {
			ends = slices.Delete(ends, end, end+1)
		} else if i >= at && i < at+width {
			ends = append(ends, p.model.Operators[h.Operator].Partner)
		} else {
			shorter, carried = append(shorter, h), 0
		}
	}
	return shorter
}
