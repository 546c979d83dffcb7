package heuristic

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Disprove tries to show that no sequence of steps reaches the goal. If it can, it returns the chain
// of reasons in the user's names: the goal, an action that would achieve it, what blocks that, and
// so on. That proves the task unsolvable unless overlapping durative actions might get round it.
func (r *Relaxation) Disprove(ctx context.Context) (reasons []string, proved bool) {
	t := r.task
	if t.Goal.IsNever() {
		return t.ExplainGoal(ctx), true
	}
	var start task.State
	simulator := t.NewSimulator()
	allowed := simulator.Start(&start)
	for _, e := range simulator.Fired() {
		reasons = append(reasons, "the event "+e.Name+" fires in the initial state"+r.placeText(e, t.Init))
	}
	if !allowed {
		return append(reasons, r.whyNoStart(start)), true
	}
	ranges := reachableRanges(ctx, t, start)
	if ranges == nil {
		return nil, false
	}
	r.view.look(r.graph, start)
	defer func() { r.hopeless = nil }()
	for id := range r.subgoals {
		if s := &r.subgoals[id]; s.kind == numeric && !s.ifUndefined && s.shortfall(&r.view) != 0 &&
			s.best(ranges) < s.floor-rounding*(1+math.Abs(s.quantity.expr.Value)) {
			r.hopeless = append(r.hopeless, int32(id))
		}
	}
	if r.explore(r.goals, len(r.goals)) >= 0 {
		return nil, false
	}
	reasons = append(reasons, r.chain(ctx, ranges)...)
	if t.MayOverlap {
		return append(reasons, "steps that overlap are not searched"), false
	}
	return reasons, true
}

// best returns the greatest value of a numeric subgoal's quantity over the ranges.
func (s *subgoal) best(ranges []expr.Interval) float64 {
	return s.quantity.expr.Range(ranges, s.quantity.params).High
}

func (r *Relaxation) whyNoStart(start task.State) string {
	for _, e := range r.task.Forbidden {
		if e.When.Holds(start, nil) {
			return "the initial state breaks " + e.Name + r.placeText(e, start)
		}
	}
	return "that event's effect reads a value that is undefined, or changes a fluent twice"
}

// placeText says which of the regions in an event's condition hold their points in s.
func (r *Relaxation) placeText(e *task.Event, s task.State) string {
	var place task.Condition
	for _, m := range e.When.Memberships {
		if m.Holds(s.Values, nil) {
			place.Memberships = append(place.Memberships, m)
		}
	}
	if place.IsEmpty() {
		return ""
	}
	return ", where " + r.task.ConditionText(&place) + " holds"
}

// blocker returns the need that best explains why they are not all reached, or -1.
func (r *Relaxation) blocker(needs, seen []int32) int32 {
	best := int32(-1)
	for _, id := range needs {
		if cost := r.marks[id].cost; cost >= 0 && cost < unreached || slices.Contains(seen, id) {
			continue
		}
		if best < 0 || r.subgoals[id].kind == defined {
			best = id
		}
	}
	return best
}

// chain follows unreached subgoals back from the goal, after an exploration that failed.
func (r *Relaxation) chain(ctx context.Context, ranges []expr.Interval) []string {
	const longest = 24
	id := r.blocker(r.goals, nil)
	reasons := r.needLines("the goal needs ", id, []*task.Condition{&r.task.Goal})
	for seen := []int32{id}; len(seen) < longest; seen = append(seen, id) {
		s := &r.subgoals[id]
		if len(s.achievers) == 0 || r.isBounded(id) {
			return append(reasons, r.rootCause(ctx, id, ranges)...)
		}
		next, by := int32(-1), int32(-1)
		for _, l := range s.achievers {
			need := r.blocker(r.operators[l.operator].needs, seen)
			if need >= 0 && (by < 0 || r.progress[l.operator].waiting < r.progress[by].waiting) {
				next, by = need, l.operator
			}
		}
		if next < 0 {
			return append(reasons, "whatever would achieve "+r.text(id)+" needs that, or one of the above, first")
		}
		if op := &r.operators[by]; op.effect == nil {
			var alternatives []*task.Condition
			for i := range r.choices[s.index] {
				alternatives = append(alternatives, &r.choices[s.index][i])
			}
			reasons = append(reasons, r.needLines("no alternative can hold; one needs ", next, alternatives)...)
		} else {
			reasons = append(reasons, r.needLines(r.linkText(op, id, ""), next, r.conditionsOf(op))...)
		}
		id = next
	}
	return reasons
}

func (r *Relaxation) linkText(op *operator, achieved int32, need string) string {
	return fmt.Sprintf("%s would achieve %s, but needs %s", r.actor(op), r.text(achieved), need)
}

// needLines ends a sentence with a need. If that is one side of an equation or of a region's box,
// it first names the part of the conditions that the user wrote.
func (r *Relaxation) needLines(start string, need int32, conditions []*task.Condition) []string {
	s := &r.subgoals[need]
	isSide := func(side task.Comparison) bool { return s.kind == numeric && side.Expr.Equal(s.quantity.expr) }
	lines := func(whole string) []string { return []string{start + whole, "that needs " + r.text(need)} }
	for _, c := range conditions {
		for _, m := range c.Memberships {
			if sides := boxSides(m); !m.Outside && slices.ContainsFunc(sides[:], isSide) {
				return lines(r.task.MembershipText(m))
			}
		}
		for _, equation := range c.Comparisons {
			if equation.Relation == task.Zero && (isSide(equation) || isSide(task.Comparison{Expr: expr.Scale(-1, equation.Expr)})) {
				return lines(r.task.ComparisonText(equation))
			}
		}
	}
	return []string{start + r.text(need)}
}

// conditionsOf returns what must hold for the effect of an operator to happen.
func (r *Relaxation) conditionsOf(op *operator) []*task.Condition {
	if op.action >= 0 {
		return []*task.Condition{&r.task.Actions[op.action].Pre, &op.effect.When}
	}
	return []*task.Condition{&r.eventOf(op).When, &op.effect.When}
}

// isBounded reports whether a subgoal is out of range although some achiever can be used.
func (r *Relaxation) isBounded(id int32) bool {
	return r.marks[id].cost < 0 &&
		slices.ContainsFunc(r.subgoals[id].achievers, func(l link) bool { return r.progress[l.operator].waiting == 0 })
}

func (r *Relaxation) actor(op *operator) string {
	if op.action >= 0 {
		return r.task.ActionName(r.task.Actions[op.action])
	}
	return "the event " + r.eventOf(op).Name
}

// eventOf returns the event of an operator that is neither an action's nor an alternative.
func (r *Relaxation) eventOf(op *operator) *task.Event {
	return r.task.Events[slices.IndexFunc(r.task.Events, func(e *task.Event) bool {
		for i := range e.Effects {
			if &e.Effects[i] == op.effect {
				return true
			}
		}
		return false
	})]
}

func (r *Relaxation) rootCause(ctx context.Context, id int32, ranges []expr.Interval) []string {
	switch s := &r.subgoals[id]; s.kind {
	case factTrue, factFalse:
		return r.task.ExplainFact(ctx, task.Fact(s.index), s.kind == factTrue)
	case defined:
		return []string{r.task.Fluents[s.index].Name + " has no value, and no action assigns it one"}
	case numeric:
		if s.quantity.expr.Op == expr.Const {
			return []string{"the bounds on the real parameters rule that out"}
		}
		if best := s.best(ranges); r.marks[id].cost < 0 && !math.IsInf(best, 0) {
			// The range allows for the tolerance, which would only blur the figure.
			if gap := math.Round(-best*1e4) / 1e4; gap > 0 {
				return []string{fmt.Sprintf("%s is out of reach: at best it misses by %.6g", r.text(id), gap)}
			}
		}
		return []string{"no action can make " + r.text(id) + " true"}
	default:
		return []string{"none of them can hold"}
	}
}

// text writes a subgoal for the user.
func (r *Relaxation) text(id int32) string {
	switch s := &r.subgoals[id]; s.kind {
	case factTrue:
		return r.task.Facts[s.index]
	case factFalse:
		return "(not " + r.task.Facts[s.index] + ")"
	case defined:
		return "a value for " + r.task.Fluents[s.index].Name
	case numeric:
		if s.quantity.expr.Op == expr.Const {
			return "a comparison of its real parameters to hold"
		}
		relation := task.AtLeast
		if s.floor > 0 {
			relation = task.Above
		}
		return r.task.ComparisonText(task.Comparison{Expr: s.quantity.expr, Relation: relation})
	default:
		if alternatives := r.choices[s.index]; len(alternatives) == 1 {
			return r.task.ConditionText(&alternatives[0])
		}
		return r.task.ConditionText(&task.Condition{Choices: r.choices[s.index : s.index+1]})
	}
}
