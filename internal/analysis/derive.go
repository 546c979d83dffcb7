package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// StrictMargin is how far past zero an expression is put to meet a strict comparison.
const StrictMargin = 2 * pddl.Tolerance

// deriveLeg returns the action as a leg, or nil if a run of its steps is no single change: when
// an effect reads what another changes, or a step undoes its own precondition.
func (a *Analysis) deriveLeg(action *task.Action) *Leg {
	if !slices.ContainsFunc(action.Params, func(b expr.Interval) bool { return b.Low < b.High }) {
		return nil
	}
	leg := &Leg{Action: action, Writes: a.written(action.Effects)}
	if !a.controlsAnything(action) || undoesItself(action) {
		return nil
	}
	f, pre := a.relativeForm(leg)
	if !a.keepWhatMatters(leg, &f) || !a.sortConditions(leg, pre, &f) {
		return nil
	}
	// An action that provides facts by arriving somewhere is a visit, and no way to travel.
	if changesFacts(&action.Pre, action.Effects) && slices.ContainsFunc(a.read(&leg.Leaves, nil), a.IsCoordinate) {
		return nil
	}
	f = a.withoutDefined(f)
	for _, candidate := range append(cartesianForms(f), f) {
		if total, ok := a.overRun(candidate, leg); ok {
			f, leg.Tacks = total, candidate.tacks
			break
		}
	}
	if leg.Span == 0 {
		return nil
	}
	f = a.aim(f, leg)
	// A move that cannot be aimed freely has no route to follow, and is better steered step by step.
	if leg.Point == nil && slices.ContainsFunc(leg.Writes, a.IsCoordinate) &&
		(len(leg.Aims) == 0 || len(a.Task.Events)+len(a.Task.Forbidden) > 0 || slices.ContainsFunc(f.params, hasFluent)) {
		return nil
	}
	leg.Tacks = leg.Tacks && leg.Point != nil
	a.finish(f, leg)
	return leg
}

// controlsAnything reports whether an action is there for what its parameters do, and not for its
// facts with some leeway in its cost.
func (a *Analysis) controlsAnything(action *task.Action) bool {
	forFacts := changesFacts(&action.Pre, action.Effects)
	for _, e := range action.Effects {
		for _, u := range e.Updates {
			if u.Amount.Has(expr.Param) && (a.pointOf[u.Fluent] != nil || a.Matters(u.Fluent) && !forFacts) {
				return true
			}
		}
	}
	return false
}

func undoesItself(action *task.Action) bool {
	return slices.ContainsFunc(action.Effects, func(e task.Effect) bool {
		return slices.ContainsFunc(e.Add, func(f task.Fact) bool { return slices.Contains(action.Pre.False, f) }) ||
			slices.ContainsFunc(e.Delete, func(f task.Fact) bool {
				return slices.Contains(action.Pre.True, f) && !slices.Contains(e.Add, f)
			})
	})
}

// relativeForm restates each parameter that names where a fluent goes as how far it goes. The
// parameter's bounds then join the precondition, which it returns.
func (a *Analysis) relativeForm(leg *Leg) (form, task.Condition) {
	action := leg.Action
	same := func(e *expr.Expr) *expr.Expr { return e }
	f, pre := form{effects: mappedEffects(action.Effects, same), bounds: slices.Clone(action.Params)}, action.Pre
	for i := range action.Params {
		f.params, f.free = append(f.params, expr.ParamAt(i)), append(f.free, i)
	}
	for i := range f.effects {
		for j, u := range f.effects[i].Updates {
			if u.Assign {
				f.effects[i].Updates[j] = task.Update{Fluent: u.Fluent, Amount: expr.Sub(u.Amount, expr.FluentAt(u.Fluent))}
			}
		}
	}
	for i, e := range f.effects {
		for j := range e.Updates {
			u := f.effects[i].Updates[j]
			for p := 0; p < len(f.params) && u.Amount.Reads(expr.Fluent, u.Fluent) && e.When.IsEmpty(); p++ {
				if value := a.solveFor(u.Amount, p, expr.ParamAt(p), len(f.params)); value != nil && f.params[p].Op == expr.Param {
					for _, limit := range within(expr.ParamAt(p), f.bounds[p]) {
						pre.Comparisons = append(slices.Clip(pre.Comparisons), task.Comparison{Expr: limit})
					}
					f, pre = f.rewritten(setting(p, value)), rewrittenCondition(pre, setting(p, value))
					f.bounds[p], leg.Absolute = expr.Everywhere(), true
					break
				}
			}
		}
	}
	return f, pre
}

// keepWhatMatters drops the other effects, and reports whether those left are the same at each step.
func (a *Analysis) keepWhatMatters(leg *Leg, f *form) bool {
	var effects []task.Effect
	for _, e := range f.effects {
		numeric := false
		e.When.Leaves(func(*expr.Expr) { numeric = true })
		kept := task.Effect{When: e.When}
		for _, u := range e.Updates {
			if a.Matters(u.Fluent) {
				if kept.Updates = append(kept.Updates, u); readsAny(u.Amount, leg.Writes) {
					return false
				}
			}
		}
		if numeric && len(kept.Updates)+len(e.Add)+len(e.Delete) > 0 {
			return false
		}
		if len(kept.Updates) > 0 {
			effects = append(effects, kept)
		}
	}
	f.effects = effects
	// A fluent with no value can be assigned, but not moved from where it is.
	return !leg.Absolute || !slices.ContainsFunc(leg.Writes, func(f int) bool { return math.IsNaN(a.Start.Values[f]) })
}

// sortConditions parts the precondition into limits on the parameters, conditions on the state,
// and conditions on the state that the step leads to.
func (a *Analysis) sortConditions(leg *Leg, pre task.Condition, f *form) bool {
	leg.Needs = task.Condition{True: pre.True, False: pre.False}
	for _, choice := range pre.Choices {
		if len(choice) == 0 || len(choice[0].Memberships) == 0 || !isBreached(leg.Action, choice[0].Memberships[0]) {
			leg.Needs.Choices = append(leg.Needs.Choices, choice)
		}
	}
	usesParams := false
	leg.Needs.Leaves(func(leaf *expr.Expr) { usesParams = usesParams || leaf.Op == expr.Param })
	for _, m := range pre.Memberships {
		switch {
		case isBreached(leg.Action, m):
		case !m.X.Has(expr.Param) && !m.Y.Has(expr.Param):
			leg.Needs.Memberships = append(leg.Needs.Memberships, m)
		default:
			if m.X, m.Y = a.afterStep(m.X, f), a.afterStep(m.Y, f); m.X == nil || m.Y == nil {
				return false
			}
			leg.Leaves.Memberships = append(leg.Leaves.Memberships, m)
		}
	}
	for _, c := range pre.Comparisons {
		switch {
		case !c.Expr.Has(expr.Param):
			leg.Needs.Comparisons = append(leg.Needs.Comparisons, c)
		case readsAny(c.Expr, leg.Writes):
			after := a.afterStep(c.Expr, f)
			if after == nil {
				return false
			}
			leg.Leaves.Comparisons = append(leg.Leaves.Comparisons, task.Comparison{Expr: after, Relation: c.Relation})
		case c.Relation == task.AtLeast:
			f.limits = append(f.limits, asNorm(c.Expr))
		case c.Relation == task.Above:
			f.limits = append(f.limits, asNorm(expr.Sub(c.Expr, expr.Constant(StrictMargin))))
		case c.Relation == task.Zero:
			f.rigid = append(f.rigid, c.Expr)
		}
	}
	return !usesParams
}

// isBreached reports whether a membership is part of an `over all` condition, and so a hazard.
func isBreached(action *task.Action, m task.Membership) bool {
	return len(action.Phases) > 1 && slices.ContainsFunc(action.Phases[1].Breach, func(c task.Condition) bool {
		return slices.ContainsFunc(c.Memberships, func(n task.Membership) bool { return n.Shape == m.Shape && n.Outside != m.Outside })
	})
}

// afterStep restates an expression in terms of the state after the step, or returns nil if the
// parameters do not then cancel. `battery - use` becomes `battery`.
func (a *Analysis) afterStep(e *expr.Expr, f *form) *expr.Expr {
	undone := e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op != expr.Fluent {
			return nil
		}
		before := leaf
		for _, effect := range f.effects {
			for _, u := range effect.Updates {
				if u.Fluent == leaf.Index && effect.When.IsEmpty() {
					before = expr.Sub(before, u.Amount)
				}
			}
		}
		return before
	})
	first := sampleParams(len(f.params), 0)
	for sample := 1; sample < 4; sample++ {
		if gap := undone.Eval(a.probe, first) - undone.Eval(a.probe, sampleParams(len(first), sample)); !(math.Abs(gap) < 1e-7) {
			return nil
		}
	}
	return asNorm(undone.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op == expr.Param {
			return expr.Constant(first[leaf.Index])
		}
		return nil
	}))
}

// asNorm turns r² - Σ squares into r - norm, which has the same sign and is better behaved.
func asNorm(e *expr.Expr) *expr.Expr {
	if e.Op == expr.Linear && e.Value > 0 {
		root := expr.Call(expr.Sqrt, expr.Sub(expr.Constant(e.Value), e))
		if root.Op == expr.Norm || root.Op == expr.Abs {
			return expr.Sub(expr.Constant(math.Sqrt(e.Value)), root)
		}
	}
	return e
}

// withoutDefined removes the parameters that are fixed, or that an equation gives.
func (a *Analysis) withoutDefined(f form) form {
	for _, p := range slices.Backward(slices.Clone(f.free)) {
		if f.bounds[p].Low == f.bounds[p].High {
			f = f.rewritten(setting(p, expr.Constant(f.bounds[p].Low)))
			f.retire(p)
			continue
		}
		for i, equation := range f.rigid {
			if value := a.solveFor(equation, p, expr.Constant(0), len(f.params)); value != nil {
				f.rigid = slices.Delete(slices.Clone(f.rigid), i, i+1)
				bounds := f.bounds[p]
				if value.Range(a.anything, f.bounds).Low >= bounds.Low {
					bounds.Low = math.Inf(-1)
				}
				f.limits = append(slices.Clone(f.limits), within(expr.ParamAt(p), bounds)...)
				f = f.rewritten(setting(p, value))
				f.retire(p)
				break
			}
		}
	}
	return f
}

// aim makes the change in each fluent an unknown of its own wherever it can, by Gaussian
// elimination. The optimiser can then place each leg's end directly, whatever came before.
func (a *Analysis) aim(f form, leg *Leg) form {
	at := slices.IndexFunc(f.effects, func(e task.Effect) bool { return e.When.IsEmpty() })
	if at < 0 {
		return f
	}
	for _, wantPoint := range []bool{true, false} {
		for i, u := range f.effects[at].Updates {
			if (a.pointOf[u.Fluent] != nil) != wantPoint || a.Task.Fluents[u.Fluent].Role != task.Guarded {
				continue
			}
			for _, v := range f.free {
				if value := a.solveFor(f.effects[at].Updates[i].Amount, v, expr.ParamAt(v), len(f.params)+2); value != nil {
					f = f.rewritten(setting(v, value))
					f.effects[at].Updates[i].Amount = expr.ParamAt(v)
					f.retire(v)
					leg.Aims = append(leg.Aims, Aim{u.Fluent, v})
					break
				}
			}
		}
	}
	if len(leg.Aims) >= 2 && a.arePlane(leg.Aims[0].Fluent, leg.Aims[1].Fluent) {
		a.addPoint(leg.Aims[0].Fluent, leg.Aims[1].Fluent)
	}
	for _, aim := range leg.Aims {
		if p := a.pointOf[aim.Fluent]; leg.Point == nil && p != nil && leg.Aimed(p.X) && leg.Aimed(p.Y) {
			leg.Point = p
		}
	}
	if p := leg.Point; p != nil {
		rank := func(aim Aim) int { return slices.Index([]int{p.Y, p.X}, aim.Fluent) }
		slices.SortStableFunc(leg.Aims, func(x, y Aim) int { return rank(y) - rank(x) })
	}
	return f
}

func (a *Analysis) finish(f form, leg *Leg) {
	leg.Effects, leg.params, leg.Spare, leg.Rigid = f.effects, f.params, f.free, f.rigid
	standstill := make([]float64, leg.Unknowns())
	standstill[leg.Span] = 1
	leg.Timed = anyReads(f.amounts(), leg.Span) || len(f.rigid) > 0
	leg.Counted = leg.Count != leg.Span && (anyReads(f.amounts(), leg.Count) || anyReads(f.rigid, leg.Count))
	for _, limit := range f.limits {
		if leg.Count != leg.Span && limit.Reads(expr.Param, leg.Count) {
			leg.CountLimits, leg.Counted = append(leg.CountLimits, limit), true
			continue
		}
		leg.Limits = append(leg.Limits, limit)
		// With standing still strictly within the limits, a slow enough move is too.
		leg.Timed = leg.Timed || limit.Has(expr.Fluent) || !(limit.Eval(a.probe, standstill) > 0)
	}
	// Steps whose lengths differ twofold can make up any span but the very shortest.
	leg.Counted = leg.Counted || leg.Timed && leg.stepSpan.High < 2*leg.stepSpan.Low
	leg.Timed = leg.Timed || leg.Counted
	if leg.Counted && leg.Count != leg.Span {
		span, count := expr.ParamAt(leg.Span), expr.ParamAt(leg.Count)
		leg.CountLimits = append(leg.CountLimits, expr.Sub(span, expr.Scale(leg.stepSpan.Low, count)))
		if !math.IsInf(leg.stepSpan.High, 1) {
			leg.CountLimits = append(leg.CountLimits, expr.Sub(expr.Scale(leg.stepSpan.High, count), span))
		}
	}
}
