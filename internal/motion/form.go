package motion

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// form is an action's numeric part on its way to becoming a leg. Each change of variables makes a
// new form.
type form struct {
	effects []task.Effect
	// limits are at least zero and rigid are zero. They read no fluent that the action changes.
	limits, rigid []*expr.Expr
	// params gives the action's parameters from the current variables.
	params []*expr.Expr
	bounds []expr.Interval
	// free lists the variables that are still in use.
	free []int
	// tacks says that the limits allow headings that the bounds do not, and absolute that a
	// parameter names where a fluent goes.
	tacks, absolute bool
}

// relativeForm writes every update as an increase, and restates each parameter that names where a
// fluent goes as how far it goes. The parameter's bounds then join the precondition, which it returns.
func relativeForm(action *task.Action) (form, task.Condition) {
	f, pre := form{effects: slices.Clone(action.Effects), bounds: slices.Clone(action.Params)}, action.Pre
	for i := range action.Params {
		f.params, f.free = append(f.params, expr.ParamAt(i)), append(f.free, i)
	}
	for i := range f.effects {
		updates := slices.Clone(f.effects[i].Updates)
		for j, u := range updates {
			if u.Assign {
				updates[j] = task.Update{Fluent: u.Fluent, Amount: expr.Sub(u.Amount, expr.FluentAt(u.Fluent))}
			}
		}
		f.effects[i].Updates = updates
	}
	for i, e := range f.effects {
		for j := range e.Updates {
			if u := f.effects[i].Updates[j]; e.When.IsEmpty() && u.Amount.Reads(expr.Fluent, u.Fluent) {
				f, pre = f.withDisplacement(u.Amount, pre)
			}
		}
	}
	return f, pre
}

// withDisplacement makes an amount itself the variable, in place of the first parameter that gives it.
func (f form) withDisplacement(amount *expr.Expr, pre task.Condition) (form, task.Condition) {
	for p, current := range f.params {
		value := solveFor(amount, p, expr.ParamAt(p))
		if value == nil || current.Op != expr.Param {
			continue
		}
		for _, limit := range within(expr.ParamAt(p), f.bounds[p]) {
			pre.Comparisons = append(slices.Clip(pre.Comparisons), task.Comparison{Expr: limit})
		}
		f = f.rewritten(setting(p, value))
		f.bounds[p], f.absolute = expr.Everywhere(), true
		return f, rewrittenCondition(pre, setting(p, value))
	}
	return f, pre
}

func (f form) rewritten(replace func(*expr.Expr) *expr.Expr) form {
	change := func(e *expr.Expr) *expr.Expr { return e.Rewrite(replace) }
	f.effects, f.params = mappedEffects(f.effects, change), mapped(f.params, change)
	f.limits, f.rigid = mapped(f.limits, change), mapped(f.rigid, change)
	f.bounds, f.free = slices.Clone(f.bounds), slices.Clone(f.free)
	return f
}

// eliminated puts an expression in a variable's place, which is then no longer free.
func (f form) eliminated(variable int, value *expr.Expr) form {
	f = f.rewritten(setting(variable, value))
	f.free = without(f.free, variable)
	return f
}

func without(variables []int, variable int) []int {
	return slices.DeleteFunc(slices.Clone(variables), func(v int) bool { return v == variable })
}

func (f form) amounts() []*expr.Expr {
	var amounts []*expr.Expr
	for _, e := range f.effects {
		for _, u := range e.Updates {
			amounts = append(amounts, u.Amount)
		}
	}
	return amounts
}

func mapped(list []*expr.Expr, change func(*expr.Expr) *expr.Expr) []*expr.Expr {
	out := make([]*expr.Expr, len(list))
	for i, e := range list {
		out[i] = change(e)
	}
	return out
}

func mappedEffects(effects []task.Effect, change func(*expr.Expr) *expr.Expr) []task.Effect {
	out := slices.Clone(effects)
	for i := range out {
		out[i].Updates = slices.Clone(out[i].Updates)
		for j := range out[i].Updates {
			out[i].Updates[j].Amount = change(out[i].Updates[j].Amount)
		}
	}
	return out
}

func rewrittenCondition(c task.Condition, replace func(*expr.Expr) *expr.Expr) task.Condition {
	return c.Mapped(func(e *expr.Expr) *expr.Expr { return e.Rewrite(replace) })
}

// setting returns the replacement of one parameter.
func setting(param int, to *expr.Expr) func(*expr.Expr) *expr.Expr {
	return func(part *expr.Expr) *expr.Expr {
		if part.Op == expr.Param && part.Index == param {
			return to
		}
		return nil
	}
}

func anyReads(list []*expr.Expr, param int) bool {
	return slices.ContainsFunc(list, func(e *expr.Expr) bool { return e.Reads(expr.Param, param) })
}

func hasFluent(e *expr.Expr) bool { return e.Has(expr.Fluent) }

func hasParam(e *expr.Expr) bool { return e.Has(expr.Param) }

func readsAny(e *expr.Expr, fluents []int) bool {
	return e.Any(func(leaf *expr.Expr) bool { return leaf.Op == expr.Fluent && slices.Contains(fluents, leaf.Index) })
}

// within returns the limits that keep e in an interval.
func within(e *expr.Expr, bounds expr.Interval) []*expr.Expr {
	var limits []*expr.Expr
	if !math.IsInf(bounds.Low, 0) {
		limits = append(limits, expr.Sub(e, expr.Constant(bounds.Low)))
	}
	if !math.IsInf(bounds.High, 0) {
		limits = append(limits, expr.Sub(expr.Constant(bounds.High), e))
	}
	return limits
}
