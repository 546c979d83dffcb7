package heuristic

import (
	"context"
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// DeadEnd returns why the relaxation finds no sequence of the task's actions that reaches the goal,
// or nil. That is no proof, as a plan may overlap its steps or spend a tolerance: see Unsolvable.
func (r *Relaxation) DeadEnd(ctx context.Context) (reasons task.Chain) {
	t := r.task
	if t.Goal.IsNever() {
		return t.ExplainGoal(ctx)
	}
	var start task.State
	simulator := t.NewSimulator()
	allowed := simulator.Start(&start)
	for _, e := range simulator.Fired() {
		reasons = append(reasons, task.Because("the event %s fires in the initial state%s", e.Name, r.placeText(e, t.Init)))
	}
	if !allowed {
		return append(reasons, r.whyNoStart(start))
	}
	ranges := reachableRanges(ctx, t, start)
	if ranges == nil || r.reaches(start, ranges) {
		return nil
	}
	return append(reasons, r.chain(ctx, ranges)...)
}

// Unsolvable reports whether the relaxation proves that a task has no plan of any kind.
func Unsolvable(ctx context.Context, exact *task.Exact) bool {
	cover := exact.Cover()
	var start task.State
	if cover.Goal.IsNever() || !cover.NewSimulator().Start(&start) {
		return true
	}
	r, err := New(ctx, cover)
	if err != nil {
		return false
	}
	ranges := reachableRanges(ctx, cover, start)
	return ranges != nil && !r.reaches(start, ranges)
}

// Unreachable returns why a task with timed literals has no plan even if deletes and time are ignored, or nil.
func Unreachable(ctx context.Context, t *task.Task) task.Chain {
	cover := t.TimedCover()
	if cover == nil {
		return nil
	}
	r, err := New(ctx, cover)
	if err != nil {
		return nil
	}
	return r.DeadEnd(ctx)
}

// reaches explores from the start, without the subgoals that the fluents' ranges rule out, and
// reports whether that meets the goal.
func (r *Relaxation) reaches(start task.State, ranges []expr.Interval) bool {
	r.view.look(r.graph, start)
	defer func() { r.hopeless = nil }()
	for id := range r.subgoals {
		s := &r.subgoals[id]
		if s.kind != numeric || s.ifUndefined || s.shortfall(&r.view) == 0 {
			continue
		}
		if s.best(ranges) < s.floor-roundingOf(s.quantity.expr, ranges, s.quantity.params) {
			r.hopeless = append(r.hopeless, int32(id))
		}
	}
	return r.explore(r.goals, len(r.goals)) >= 0
}

// roundingOf bounds the rounding error of a sum over the ranges. It goes by the size of the terms,
// which far from the origin is much more than that of the sum.
func roundingOf(e *expr.Expr, ranges, params []expr.Interval) float64 {
	constant, weights, terms := task.Terms(e)
	size := 1 + math.Abs(constant)
	for i, term := range terms {
		values := term.Range(ranges, params)
		for _, end := range [...]float64{values.Low, values.High} {
			if part := math.Abs(weights[i] * end); part <= math.MaxFloat64 {
				size = max(size, part)
			}
		}
	}
	return rounding * size
}

// best returns the greatest value of a numeric subgoal's quantity over the ranges.
func (s *subgoal) best(ranges []expr.Interval) float64 {
	return s.quantity.expr.Range(ranges, s.quantity.params).High
}

func (r *Relaxation) whyNoStart(start task.State) task.Link {
	for _, e := range r.task.Forbidden {
		if e.When.Holds(start, nil) {
			return task.Because("the initial state breaks %s%s", e.Name, r.placeText(e, start))
		}
	}
	return task.Because("that event's effect reads a value that is undefined, or changes a fluent twice")
}

// placeText says which of the regions in an event's condition hold their points in s, and which bodies touch.
func (r *Relaxation) placeText(e *task.Event, s task.State) string {
	var place task.Condition
	for _, m := range e.When.Memberships {
		if m.Holds(s.Values, nil) {
			place.Memberships = append(place.Memberships, m)
		}
	}
	for _, c := range e.When.Comparisons {
		if gap, _ := c.Contact(); gap != nil {
			place.Comparisons = append(place.Comparisons, c)
		}
	}
	if place.IsEmpty() {
		return ""
	}
	return ", where " + r.task.ConditionText(&place) + " holds"
}
