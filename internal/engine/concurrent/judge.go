package concurrent

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/timeline/solve"
)

const (
	// mostTried caps the lists that are remembered.
	mostTried = 1 << 16
	// The ways that keep movers apart are the best of up to mostAttempts.
	mostAttempts = 12
	// roughness is the share of the scale by which a rough solve may be cheaper than its plan.
	roughness        = 0.01
	workPerJudgement = 300
	// noWay is the violation of a list for which no such ways were found.
	noWay = math.MaxFloat64 / 2
)

// judge prices a list by the optimiser, less any steps that turn out to be of no use.
func (w *worker) judge(c candidate, cutoff float64) candidate {
	c = w.solve(c, cutoff)
	if len(c.idle) == 0 || !c.isFeasible() || !w.estimator.IsBlind() {
		return c
	}
	if leaner := w.lean(c); leaner.list != nil {
		if leaner = w.solve(leaner, c.cost+notableGain*w.scale(c)); leaner.cost < c.cost+notableGain*w.scale(c) {
			return leaner
		}
	}
	return c
}

// lean returns a list without its idle steps, or else has no list.
func (w *worker) lean(c candidate) (leaner candidate) {
	w.editor.Focus(c.list)
	if leaner.list = w.editor.Without(c.idle...); leaner.list != nil {
		leaner.price = w.estimator.Price(leaner.list)
	}
	return leaner
}

// solve has the optimiser price a list. If that is the best so far, it also makes the plan.
func (w *worker) solve(c candidate, cutoff float64) candidate {
	w.meter.Charge(workPerJudgement)
	c.list = w.pruned(c)
	c.price, c.cost = w.estimator.Price(c.list), math.Inf(1)
	signature := w.estimator.Signature()
	if known, found := w.tried[signature]; found && w.traffic == nil && (known.isFeasible() || known.violation > 0 && w.random.IntN(4) > 0 || known.price.Cost >= cutoff) {
		c.cost, c.violation, c.wants, c.idle = known.cost, known.violation, known.wants, nil
		timeline.SortByTime(c.list[:len(c.list)-1])
		return c
	}
	d := w.estimator.Draft()
	if w.traffic != nil {
		attempts, found := 1, false
		if w.plan.Found() {
			attempts += w.random.IntN(mostAttempts)
		}
		if d, found = w.traffic.Resolve(d, attempts); !found {
			c.violation = noWay
			return c
		}
	}
	began := w.meter.Spent()
	r := w.solver.Rough(w.model.Steered(d), cutoff)
	w.judging, w.judged = w.judging+w.meter.Spent()-began, w.judged+1
	if r.Found() && r.Cost < min(w.best.cost, w.plan.Cost) {
		// A rough cost that no plan comes near must not stand in the way of others.
		if r.Cost = max(r.Cost, w.finish(r)-roughness*w.scale(c)); !r.Found() {
			r.Violation = notableGain
		}
	}
	c.idle = r.Idle
	if c.cost, c.violation, c.wants = r.Cost, r.Violation, r.Wants; r.Found() {
		if r.Cost < w.best.cost {
			w.makespan = r.Until
		}
		w.trust = min(w.trust, (r.Cost-c.price.Cost)/w.scale(c))
		if c.adopt(r.Draft); w.traffic != nil && (r.Cost < w.best.cost || w.judged == 1) {
			w.traffic.Keep()
		}
	}
	if !r.Found() { // the wants count in this order
		timeline.SortByTime(c.list[:len(c.list)-1])
	} else if slices.ContainsFunc(c.list, func(h timeline.Happening) bool { return h.IsPinned }) {
		w.estimator.Price(c.list) // which turns the places into offsets
	}
	if len(w.tried) == mostTried {
		clear(w.tried)
	}
	known := candidate{cost: c.cost, violation: c.violation, wants: c.wants}
	known.price.Cost = cutoff
	w.tried[signature] = known
	return c
}

// adopt takes the order of a solution, and the places of its meetings as guesses.
func (c *candidate) adopt(d timeline.Draft) {
	c.list = slices.DeleteFunc(slices.Clone(d.List), func(h timeline.Happening) bool { return h.Op == nil || h.Op.IsAmbient })
	for i := range c.list {
		c.list[i].IsPinned = c.list[i].Meets
	}
}

// finish makes a plan of a rough solution, and returns its cost.
func (w *worker) finish(rough solve.Result) float64 {
	plan := w.solver.Exact(rough.Draft, 0)
	if plan.Cost < w.plan.Cost {
		w.plan, w.from, w.fresh = plan, rough, true
	}
	return plan.Cost
}

// margins are those with which a plan is solved again, if the validator finds that it misses a condition.
var margins = []float64{1e-6, 1e-4, 3e-3}

// offer gives the incumbent the worker's plan if that is new, and reports whether it was taken.
func (w *worker) offer(incumbent *engine.Incumbent) bool {
	if !w.fresh {
		return false
	}
	w.fresh = false
	for tries := 0; w.plan.Cost < incumbent.Cost(); tries++ {
		if incumbent.Offer(w.plan.Steps, w.plan.Cost) {
			return true
		}
		steps := slices.Clone(w.plan.Steps)
		if len(steps) == 0 {
			steps = []task.Step{{}}
		}
		// The goal may have to be waited for.
		if steps[len(steps)-1].PlanEnd = w.plan.Until; w.model.Task.NeedsTimeline && w.plan.Until > 0 && incumbent.Offer(steps, w.plan.Cost) {
			return true
		}
		if tries == len(margins) {
			break
		}
		w.plan = w.solver.Exact(w.from.Draft, margins[tries])
	}
	if w.plan.Cost = incumbent.Cost(); !incumbent.Found() {
		w.current, w.best = noCandidate(), noCandidate()
	}
	return false
}
