package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// readDurative restates the action in totals, with each control variable that it reads as one more parameter.
func (m *Model) readDurative(action *task.Action, parts []task.Happening) {
	duration := len(action.Params) - 1
	relative, bounds := spread(parts, action.Params)
	var controls []int
	parts[task.OverAll] = rewritten(parts[task.OverAll], func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
			if leaf.Op != expr.Fluent || m.Setters[leaf.Index] == nil {
				return nil
			}
			if !slices.Contains(controls, leaf.Index) {
				controls = append(controls, leaf.Index)
			}
			return expr.ParamAt(duration + 1 + slices.Index(controls, leaf.Index))
		})
	})
	step := motion.Totals{
		Flow:   m.mattering(parts[task.OverAll].Effects),
		Bounds: slices.Concat(bounds, slices.Repeat([]expr.Interval{expr.Everywhere()}, len(controls))),
	}
	for i := range parts {
		parts[i].Pre.Comparisons = slices.DeleteFunc(slices.Clone(parts[i].Pre.Comparisons), func(c task.Comparison) bool {
			return m.takeLimit(&step, c, i)
		})
	}
	step = motion.OverDuration(step, duration)
	for i := range parts {
		parts[i] = rewritten(parts[i], func(e *expr.Expr) *expr.Expr { return inUnknowns(e, step.Params) })
	}
	restated := slices.Clone(step.Params)
	for p, e := range relative {
		step.Params[p] = inUnknowns(e, restated)
	}
	o := m.newOp(action, parts[task.AtStart])
	o.End = m.newSnap(o, parts[task.AtEnd])
	o.Totals, o.Duration, o.Controls = step, duration, controls
	o.Invariant, o.Keeps = m.split(parts[task.OverAll].Pre)
	o.Steady = len(controls) > 0 || !step.Scaled && isSteady(step.Flow, duration)
	o.OnlyFlows = step.Scaled && onlyFlows(step, parts, duration)
	for _, l := range o.Invariant.Literals() {
		if !provides(o.Start.Logic, l) {
			o.Start.Needs = task.AllOf(o.Start.Needs, Holding(l))
		}
	}
}

func onlyFlows(step motion.Totals, parts []task.Happening, duration int) bool {
	only := !slices.ContainsFunc(step.Limits, func(e *expr.Expr) bool { return e.Has(expr.Div) })
	parts[task.OverAll].Effects = nil
	for _, h := range parts {
		rewritten(h, func(e *expr.Expr) *expr.Expr {
			only = only && !e.Any(func(leaf *expr.Expr) bool { return leaf.Op == expr.Param && leaf.Index != duration })
			return e
		})
	}
	rewritten(task.Happening{Effects: step.Flow}, func(e *expr.Expr) *expr.Expr {
		only = only && !e.Has(expr.Div)
		return e
	})
	return only
}

// mattering drops the changes to fluents that nothing reads.
func (m *Model) mattering(flow []task.Effect) []task.Effect {
	flow = task.Tidied(flow)
	for i := range flow {
		flow[i].Updates = slices.DeleteFunc(flow[i].Updates, func(u task.Update) bool { return !m.Task.Matters(u.Fluent) })
	}
	return task.Tidied(flow)
}

// takeLimit moves a comparison into the step's bounds or limits if it reads a parameter, and nothing that may differ
// from what it was at the start.
func (m *Model) takeLimit(step *motion.Totals, c task.Comparison, phase int) bool {
	varies := func(e *expr.Expr) bool { return e.Op == expr.Fluent && (m.IsOpen(e.Index) || phase != task.AtStart) }
	if !c.Expr.Has(expr.Param) || c.Expr.Any(varies) || c.Relation == task.NonZero {
		return false
	}
	e := structure.AsNorm(c.Expr)
	if c.Relation == task.Above {
		e = expr.Sum(e, expr.Constant(-motion.StrictMargin))
	}
	offset, weights, terms := task.Terms(e)
	switch {
	case len(terms) == 1 && terms[0].Op == expr.Param:
		allowed := expr.Exactly(-offset / weights[0])
		if c.Relation != task.Zero && weights[0] > 0 {
			allowed.High = math.Inf(1)
		} else if c.Relation != task.Zero {
			allowed.Low = math.Inf(-1)
		}
		if both := step.Bounds[terms[0].Index].Intersect(allowed); !both.IsEmpty() {
			step.Bounds[terms[0].Index] = both
		}
	case c.Relation == task.Zero:
		step.Rigid = append(step.Rigid, e)
	default:
		step.Limits = append(step.Limits, e)
	}
	return true
}

func inUnknowns(e *expr.Expr, params []*expr.Expr) *expr.Expr {
	changed := e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op == expr.Param {
			return params[leaf.Index]
		}
		return nil
	})
	if changed.Equal(e) {
		return e
	}
	return expr.Bounds{}.Simplified(changed)
}

func rewritten(h task.Happening, change func(*expr.Expr) *expr.Expr) task.Happening {
	h.Pre, h.Effects = h.Pre.Mapped(change), task.Tidied(h.Effects)
	for i := range h.Effects {
		e := &h.Effects[i]
		e.When = e.When.Mapped(change)
		for j := range e.Updates {
			e.Updates[j].Amount = change(e.Updates[j].Amount)
		}
	}
	return h
}

// isSteady reports whether each amount is the duration times something that reads no parameter.
func isSteady(flow []task.Effect, duration int) bool {
	for _, e := range flow {
		for _, u := range e.Updates {
			slope, rest, affine := expr.Normal(u.Amount).Affine(expr.Param, duration)
			if !affine || !rest.IsZero() || slope.Has(expr.Param) {
				return false
			}
		}
	}
	return true
}
