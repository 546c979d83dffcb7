package heuristic

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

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
func (r *Relaxation) chain(ctx context.Context, ranges []expr.Interval) task.Chain {
	id := r.blocker(r.goals, nil)
	reasons := r.needLinks(task.Link{Kind: task.GoalNeeds}, id, []*task.Condition{&r.task.Goal})
	return append(reasons, r.whyUnreached(id, &inquiry{ranges: ranges, model: r.task.NewExplainer(ctx)})...)
}

// inquiry is the state of a search for a cause.
type inquiry struct {
	ranges []expr.Interval
	model  task.Explainer
	seen   []int32
}

// whyUnreached searches depth first for the cause of an unreached subgoal, through the achievers that
// lack least. It backs out of a cycle, such as one through an action that undoes another. If every
// way is one, the first stands.
func (r *Relaxation) whyUnreached(id int32, q *inquiry) (first task.Chain) {
	s := &r.subgoals[id]
	if len(s.achievers) == 0 || r.isBounded(id) {
		return r.rootCause(id, q)
	}
	if q.seen = append(q.seen, id); len(q.seen) >= task.MaxChain {
		return task.Chain{task.Because("and so on")}
	}
	lacks := func(a, b link) int {
		return cmp.Compare(r.progress[a.operator].waiting, r.progress[b.operator].waiting)
	}
	for _, l := range slices.SortedStableFunc(slices.Values(s.achievers), lacks) {
		op := &r.operators[l.operator]
		next := r.blocker(op.needs, q.seen)
		if next < 0 {
			continue
		}
		reasons := append(r.linksTo(next, op, id), r.whyUnreached(next, q)...)
		if !reasons.IsCircular() {
			return reasons
		}
		if first == nil {
			first = reasons
		}
	}
	if s.kind == factTrue || s.kind == factFalse {
		if reasons := q.model.LostAchiever(s.literal()); reasons != nil {
			return reasons
		}
	}
	if first == nil {
		return task.Chain{{Kind: task.Circular, Aim: r.text(id)}}
	}
	return first
}

// linksTo says that an operator would achieve a subgoal, but has a need.
func (r *Relaxation) linksTo(need int32, op *operator, achieved int32) task.Chain {
	if op.effect != nil {
		return r.needLinks(r.achieverLink(op, achieved), need, r.conditionsOf(op))
	}
	choice := r.choices[r.subgoals[achieved].index]
	alternatives := make([]*task.Condition, len(choice))
	for i := range choice {
		alternatives[i] = &choice[i]
	}
	return r.needLinks(task.Link{Kind: task.AlternativeNeeds}, need, alternatives)
}

func (r *Relaxation) achieverLink(op *operator, achieved int32) task.Link {
	return task.Link{Kind: task.AchieverNeeds, Actor: r.actor(op), Aim: r.text(achieved)}
}

// needLinks fills in a link's need. If that is one side of an equation or of a region's box,
// it first names the part of the conditions that the user wrote.
func (r *Relaxation) needLinks(lead task.Link, need int32, conditions []*task.Condition) task.Chain {
	s := &r.subgoals[need]
	isSide := func(side task.Comparison) bool { return s.kind == numeric && side.Expr.Equal(s.quantity.expr) }
	links := func(whole string) task.Chain {
		return task.Chain{lead.Needing(whole), {Kind: task.ThatNeeds, Detail: r.text(need)}}
	}
	for _, c := range conditions {
		for _, m := range c.Memberships {
			if sides := boxSides(m); !m.Outside && slices.ContainsFunc(sides[:], isSide) {
				return links(r.task.MembershipText(m))
			}
		}
		for _, equation := range c.Comparisons {
			if equation.Relation == task.Zero && (isSide(equation) || isSide(task.Comparison{Expr: expr.Scale(-1, equation.Expr)})) {
				return links(r.task.ComparisonText(equation))
			}
		}
	}
	return task.Chain{lead.Needing(r.text(need))}
}

// conditionsOf returns what must hold for the effect of an operator to happen.
func (r *Relaxation) conditionsOf(op *operator) []*task.Condition {
	if op.action >= 0 {
		return []*task.Condition{&r.task.Actions[op.action].Pre, &op.effect.When}
	}
	if event := r.eventOf(op); event != nil {
		return []*task.Condition{&event.When, &op.effect.When}
	}
	return []*task.Condition{&op.effect.When}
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
	if event := r.eventOf(op); event != nil {
		return "the event " + event.Name
	}
	return "a rule of :derived"
}

// eventOf returns the event of an operator that is neither an action's nor an alternative, or nil for an axiom's.
func (r *Relaxation) eventOf(op *operator) *task.Event {
	for _, e := range r.task.Events {
		for i := range e.Effects {
			if &e.Effects[i] == op.effect {
				return e
			}
		}
	}
	return nil
}

func (r *Relaxation) rootCause(id int32, q *inquiry) task.Chain {
	switch s := &r.subgoals[id]; s.kind {
	case factTrue, factFalse:
		return q.model.NoAchiever(s.literal())
	case defined:
		return task.Chain{task.Because("%s has no value, and no action assigns it one", r.task.Fluents[s.index].Name)}
	case numeric:
		if s.quantity.expr.Op == expr.Const {
			return task.Chain{task.Because("the bounds on the real parameters rule that out")}
		}
		if best := s.best(q.ranges); r.marks[id].cost < 0 && !math.IsInf(best, 0) {
			// The range allows for the tolerance, which would only blur the figure.
			if gap := math.Round(-best*1e4) / 1e4; gap > 0 {
				return task.Chain{task.Because("%s is out of reach: at best it misses by %.6g", r.text(id), gap)}
			}
		}
		return task.Chain{task.Because("no action can make %s true", r.text(id))}
	default:
		return task.Chain{task.Because("none of them can hold")}
	}
}

// literal is for a subgoal on a fact.
func (s *subgoal) literal() task.Literal {
	if s.kind == factTrue {
		return task.Fact(s.index).Holds()
	}
	return task.Fact(s.index).Fails()
}

// text writes a subgoal for the user.
func (r *Relaxation) text(id int32) string {
	switch s := &r.subgoals[id]; s.kind {
	case factTrue, factFalse:
		return r.task.LiteralText(s.literal())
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
