package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A rework searches so many stages afresh: two, so that the pose between them may change.
	reworkedStages = 2
	// It draws as many such parts as there are stages, up to mostReworks. It tries each by trialShots of those stages
	// alone, which cost far less than a fit of the whole. One must gain reworkGain there.
	mostReworks = 12
	trialShots  = 2
	reworkGain  = 0.01
	// The shots after the first seldom gain more than secondShotGain.
	secondShotGain = 0.15
	// A stage that puts something aside is asideWeight times as likely to be the first, since it has the most to choose.
	asideWeight = 3
	// With boldChance it may put that in the way of the stages that are kept.
	boldChance = 0.5
)

// Rework returns the trajectory of a plan with other ways through some of its landmarks. That is empty if it
// finds none that promises a gain. It reports false if the plan has too few stages to keep any.
func (p *Planner) Rework(plan skeleton.Draft, m Manner, stint work.Amount) (_ Rough, applies bool) {
	p.surveyOnce(nil)
	old := &round{Planner: p}
	old.split(plan)
	var firsts []int
	steered := 0
	for i, e := range old.errands {
		if !e.isSteered() {
			continue
		}
		firsts, steered = append(firsts, i), steered+1
		if later := old.later(i); e.moves != nil && later.IsEmpty() {
			firsts = append(firsts, slices.Repeat([]int{i}, asideWeight-1)...)
		}
	}
	if steered <= reworkedStages {
		return Rough{}, false
	}
	if cost := p.costOf(old.before(len(old.errands))); p.trials == nil || cost != p.tried {
		p.trials, p.tried = map[int]float64{}, cost
	}
	drawn := make([]int, min(steered, mostReworks))
	for i := range drawn {
		drawn[i] = firsts[p.random.IntN(len(firsts))]
	}
	// From the last to the first, so that what comes before each is still the plan's and can be held.
	slices.Sort(drawn)
	best, changed, least := old, len(old.errands), 0.0
	for _, first := range slices.Backward(drawn) {
		end := min(first+reworkedStages, len(old.errands))
		if !slices.ContainsFunc(old.errands[end:], (*errand).isSteered) {
			end = len(old.errands)
		}
		if first != changed && end > changed {
			continue
		}
		r := best.reopened(first, end, m, stint)
		if !r.run(first, end) {
			continue
		}
		r.rewind(end, best.errands[end-1].end)
		if _, known := p.trials[first]; !known {
			p.trials[first] = old.trial(first, end, math.Inf(1))
		}
		cutoff := p.trials[first] - reworkGain*math.Abs(p.trials[first])
		if first == changed {
			cutoff = least
		}
		if cost := r.trial(first, end, cutoff); cost < cutoff {
			best, changed, least = r, first, cost
		}
	}
	if best == old {
		return Rough{}, true
	}
	return best.rough(), true
}

func (e *errand) isSteered() bool { return e.steps.Len() > 1 }

// trial returns the cost of the errands from one up to another, once they are shot with all else held. It ends
// early if that is far above the cutoff.
func (r *round) trial(first, end int, cutoff float64) float64 {
	var held, part skeleton.Draft
	for _, e := range r.errands[:first] {
		for i, stop := range e.steps.Stops {
			held.Append(stop, skeleton.Start{Params: e.steps.Params(i), Solved: true, Held: true, Last: &skeleton.Solution{Params: e.steps.Params(i)}})
		}
	}
	for _, e := range r.errands[first:end] {
		part.Insert(part.Len(), e.steps)
	}
	part, cost := r.anchored(part, r.before(first)), math.Inf(1)
	for shots := range trialShots {
		d := held.Clone()
		d.Insert(d.Len(), r.respaced(r.before(first).Values, part))
		s := r.shoot(d, refine.Pacing{IsNear: shots > 0, IsPinned: end < len(r.errands)}, refine.Brisk)
		if !s.isFlown() {
			break
		}
		part, cost = s.Slice(held.Len(), s.Len()), min(cost, s.cost-r.costOf(r.before(first)))
		if cost-secondShotGain*math.Abs(cost) > cutoff {
			break
		}
	}
	return cost
}

// split makes the errands of a plan.
func (r *round) split(plan skeleton.Draft) {
	state, e := r.catalog.Start.Clone(), &errand{}
	for i, stop := range plan.Stops {
		before, start := state.Clone(), skeleton.Start{Params: plan.Params(i), Solved: true}
		if task.Apply(stop.Op.Effects, start.Params, state); r.controlOf(stop.Op) != nil {
			appendStep(&e.steps, stop.Op, start.Params, state.Values)
			continue
		}
		if e.steps.Append(stop, start); slices.Contains(r.shifts, stop.Op) {
			continue
		}
		for _, m := range r.movables {
			if !m.isGate() && m.isShiftedBy(stop.Op, before.Facts, state.Facts) {
				e.moves = m
			}
		}
		e.op, e.end = stop.Op, state.Clone()
		r.errands, e = append(r.errands, e), &errand{}
	}
}

// reopened returns a copy in which the errands from one up to another are to be searched again, to suit the rest.
func (r *round) reopened(first, end int, m Manner, stint work.Amount) *round {
	again := &round{Planner: r.Planner, Manner: m, stint: stint}
	for _, e := range r.errands {
		copied := *e
		copied.keepClear, copied.onward, copied.ending = nil, nil, task.State{}
		again.errands = append(again.errands, &copied)
	}
	if end < len(r.errands) {
		again.errands[end-1].ending = r.errands[end-1].end
	}
	// A cargo must leave room for the end of the next stage. The optimiser may bend the later ones round it.
	isBold := r.random.Float64() < boldChance
	for at := first; at < end-1; at++ {
		e := again.errands[at]
		e.onward = r.placeIn(r.errands[at+1].end)
		for i := at + 1; e.moves != nil && i < len(r.errands) && !e.moves.isAmong(r.errands[i].op.Reads); i++ {
			states := r.statesOf(r.errands[i].steps, r.before(i))
			if i < end {
				states = states[len(states)-1-r.random.IntN(len(states)/2+1):]
			} else if isBold {
				break
			}
			e.keepClear = append(e.keepClear, slices.DeleteFunc(states, func(s task.State) bool { return !r.isSafe(s) })...)
		}
	}
	return again
}

// rewind adds to the angles of the errands from one on the whole turns by which the one before has come to end
// otherwise than in some state.
func (r *round) rewind(from int, old task.State) {
	turns := r.turnsBetween(old, r.errands[from-1].end)
	for _, e := range r.errands[from:] {
		e.steps = e.steps.Clone()
		for i := range e.steps.Guess {
			if start := &e.steps.Guess[i]; start.After != nil {
				start.After = slices.Clone(start.After)
				for j, a := range r.axes {
					start.After[a.fluent] += turns[j]
				}
			}
		}
	}
}
