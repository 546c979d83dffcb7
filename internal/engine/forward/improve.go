package forward

import (
	"math"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
)

// pricing says what each action adds to the cost, in units of the mean.
type pricing struct {
	prices []float32
	unit   float64
}

// stepPrice is added to every step, so that those which cost nothing do not go on for ever.
const stepPrice = 0.02

// newPricing prices each action as if it were taken in the first state.
func newPricing(s *space) *pricing {
	costs := make([]float64, len(s.task.Actions))
	after := s.start.Clone()
	var params []float64
	var sum float64
	for i, a := range s.task.Actions {
		params = params[:0]
		for _, bounds := range a.Params {
			params = append(params, bounds.Clamp(1))
		}
		previewValues(a, s.start, params, after.Values)
		if rise := s.cost(after) - s.cost(s.start); rise > 0 && !math.IsInf(rise, 1) {
			costs[i], sum = rise, sum+rise
		}
		resetValues(a, s.start, after.Values)
	}
	p := &pricing{prices: make([]float32, len(costs)), unit: 1}
	if sum > 0 {
		p.unit = sum / float64(len(costs))
	}
	for i, cost := range costs {
		p.prices[i] = float32(cost/p.unit + stepPrice)
	}
	return p
}

// previewValues applies an action's updates to after, which must hold the state's values.
func previewValues(a *task.Action, state task.State, params, after []float64) {
	for i := range a.Effects {
		if !a.Effects[i].When.Holds(state, params) {
			continue
		}
		for _, u := range a.Effects[i].Updates {
			if u.Assign {
				after[u.Fluent] = 0
			}
			after[u.Fluent] += u.Amount.Eval(state.Values, params)
		}
	}
}

// resetValues undoes previewValues.
func resetValues(a *task.Action, state task.State, after []float64) {
	for i := range a.Effects {
		for _, u := range a.Effects[i].Updates {
			after[u.Fluent] = state.Values[u.Fluent]
		}
	}
}

// improve lowers the cost of the best plan until it is proved the least or, unless the whole time
// is to be used, has not fallen for a while.
func (p *planner) improve() {
	p.judge.improving.Store(true)
	prices := newPricing(p.space)
	team := p.newTeam()
	team.add(newPolisher(p.space, p.judge, p.options.Seed))
	prover := &restarts{planner: p, pricing: prices, styles: weightedStyles}
	team.add(prover)
	team.add(newReplanner(p, prices))
	team.runAlone()
	patience := min(max(50_000*p.relaxation.Size(), leastPatience), mostPatience)
	_, cost := p.judge.best()
	improvedAt := 0
	team.run(func() bool {
		if _, latest := p.judge.best(); latest < cost {
			cost, improvedAt = latest, team.work()
		}
		return p.options.Effort == engine.WholeLimit || team.work() < improvedAt+improvedAt/2+patience
	})
	p.outcome.OutOfMemory = team.outOfMemory
	if prover.isConclusive() && p.separable && !p.task.IsDurative() {
		_, p.outcome.Bound = p.judge.best()
		p.outcome.HasBound = true
	}
}

// The bounds on the work that may pass with no better plan.
const leastPatience, mostPatience = 30_000_000, 500_000_000

// weightedStyles are tried in turn, each until it finds a better plan or uses up its work.
var weightedStyles = []style{
	{guide: relaxedPlan, weight: 2, lookahead: true},
	{guide: relaxedPlan, weight: 1},
	{guide: relaxedPlan, weight: 4, novel: true},
	{guide: additive, weight: 1},
	{guide: goalGap, weight: 1, novel: true},
	{guide: relaxedPlan, weight: 1.4, deep: true},
}

// restarts runs weighted searches one after another, with more work for each round of them.
type restarts struct {
	planner *planner
	pricing *pricing
	styles  []style
	current *search
	count   int
	earlier int // the work of the searches before the current one
}

func (r *restarts) advance(work int) bool {
	if s := r.current; s == nil || s.exhausted || s.spent() > 2_000_000<<min(r.count/len(r.styles), 20) {
		p := r.planner
		r.earlier = r.spent()
		r.current = newSearch(p.space, p.judge, p.relaxation, r.styles[r.count%len(r.styles)], p.options.Seed+uint64(r.count)<<32)
		r.current.price(r.pricing)
		r.count++
	}
	r.current.advance(work)
	return true
}

func (r *restarts) spent() int {
	if r.current == nil {
		return 0
	}
	return r.earlier + r.current.spent()
}

func (r *restarts) size() int { return r.current.size() }

func (r *restarts) isConclusive() bool { return r.current != nil && r.current.isConclusive() }
