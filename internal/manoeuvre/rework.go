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
	// It makes up to mostReworks, and tries each by trialShots of those stages alone, which cost far less than a fit of the
	// whole. One must gain reworkGain there.
	mostReworks = 6
	trialShots  = 2
	reworkGain  = 0.01
	// A stage that puts something aside is asideWeight times as likely to be the first, since it has the most to choose.
	asideWeight = 3
	// With boldChance it may put that in the way of the stages that are kept.
	boldChance = 0.5
)

// Rework returns the trajectory of a plan with another way through one of its landmarks. That is empty if it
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
	costs := map[int]float64{}
	for range mostReworks {
		first := firsts[p.random.IntN(len(firsts))]
		end := min(first+reworkedStages, len(old.errands))
		if !slices.ContainsFunc(old.errands[end:], (*errand).isSteered) {
			end = len(old.errands)
		}
		r := old.reopened(first, end, m, stint)
		if !r.run(first, end) {
			continue
		}
		r.rewind(end, old.errands[end-1].end)
		if _, known := costs[first]; !known {
			costs[first] = old.trial(first, end)
		}
		cost := r.trial(first, end)
		if cost < costs[first]-reworkGain*math.Abs(costs[first]) {
			return r.rough(), true
		}
	}
	return Rough{}, true
}

func (e *errand) isSteered() bool { return e.steps.Len() > 1 }

// trial returns the cost of the errands from one up to another, once they are shot with all else held.
func (r *round) trial(first, end int) float64 {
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
		part, cost = s.Slice(held.Len(), s.Len()), min(cost, s.cost)
	}
	return cost - r.costOf(r.before(first))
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
		again.errands = append(again.errands, &copied)
	}
	if end < len(r.errands) {
		again.errands[end-1].ending = r.errands[end-1].end
	}
	// A cargo must leave room for the end of the next stage. The optimiser may bend the later ones round it.
	isBold := r.random.Float64() < boldChance
	for at := first; at < end-1; at++ {
		e := again.errands[at]
		for i := at + 1; e.moves != nil && i < len(r.errands) && !e.moves.isAmong(r.errands[i].op.Reads); i++ {
			states := r.statesOf(r.errands[i].steps, r.before(i))
			if i < end {
				states = states[len(states)-1-r.random.IntN(len(states)/2+1):]
			} else if isBold {
				break
			}
			e.keepClear = append(e.keepClear, states...)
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
