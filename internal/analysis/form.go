package analysis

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
	// tacks says that the limits allow headings that the bounds do not.
	tacks bool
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

func (f form) rewritten(replace func(*expr.Expr) *expr.Expr) form {
	change := func(e *expr.Expr) *expr.Expr { return e.Rewrite(replace) }
	return form{
		mappedEffects(f.effects, change), mapped(f.limits, change), mapped(f.rigid, change),
		mapped(f.params, change), slices.Clone(f.bounds), slices.Clone(f.free), f.tacks,
	}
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

func (f *form) retire(variable int) {
	f.free = slices.DeleteFunc(f.free, func(v int) bool { return v == variable })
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

func readsAny(e *expr.Expr, fluents []int) bool {
	return e.Any(func(leaf *expr.Expr) bool { return leaf.Op == expr.Fluent && slices.Contains(fluents, leaf.Index) })
}

func sampleParams(n, sample int) []float64 {
	params := make([]float64, n)
	for i := range params {
		params[i] = irregular(31*sample + 5*i + 2)
	}
	return params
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

// solveFor returns the value of a parameter at which e equals target, if e is affine in it with a
// slope that no parameter affects, or else nil.
func (a *Analysis) solveFor(e *expr.Expr, param int, target *expr.Expr, params int) *expr.Expr {
	if !e.Reads(expr.Param, param) {
		return nil
	}
	rest := e.Rewrite(setting(param, expr.Constant(0)))
	slope := expr.Sub(e.Rewrite(setting(param, expr.Constant(1))), rest)
	if slope.Has(expr.Param) {
		return nil
	}
	for sample, sign := range []float64{1, -1} {
		at := sampleParams(params, sample)
		at[param] *= sign
		if k := slope.Eval(a.probe, at); k == 0 || !nearlyEqual(e.Eval(a.probe, at), rest.Eval(a.probe, at)+k*at[param]) {
			return nil
		}
	}
	return expr.Call(expr.Div, expr.Sub(target, rest), slope)
}

func rewrittenCondition(c task.Condition, replace func(*expr.Expr) *expr.Expr) task.Condition {
	c.Comparisons, c.Memberships = slices.Clone(c.Comparisons), slices.Clone(c.Memberships)
	for i := range c.Comparisons {
		c.Comparisons[i].Expr = c.Comparisons[i].Expr.Rewrite(replace)
	}
	for i := range c.Memberships {
		c.Memberships[i].X, c.Memberships[i].Y = c.Memberships[i].X.Rewrite(replace), c.Memberships[i].Y.Rewrite(replace)
	}
	return c
}
