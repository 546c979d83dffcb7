package motion

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Totals is the numeric part of one durative step, in the unknowns that suit an optimiser. The duration keeps its place
// among them.
type Totals struct {
	// Flow holds the changes over the whole step.
	Flow []task.Effect
	// Limits are at least zero, and Rigid are zero.
	Limits, Rigid []*expr.Expr
	// Params gives the parameters from the unknowns.
	Params []*expr.Expr
	// Scaled says that each unknown but the duration is a rate times the duration. Bounds is then that of the rate,
	// and is among the Limits.
	Scaled bool
	Bounds []expr.Interval
}

// Relative writes an action's updates as increases, with each parameter that names where a fluent goes restated as how
// far it goes. It also returns the precondition in those terms.
func Relative(action *task.Action) (Totals, task.Condition) {
	f, pre := relativeForm(action)
	return Totals{Flow: f.effects, Params: f.params, Bounds: f.bounds}, pre
}

// OverDuration restates a step, whose unknowns are its parameters so far. Speed and heading become a displacement, and
// rates become their totals, which keeps convex limits convex.
func OverDuration(step Totals, duration int) Totals {
	f := form{effects: step.Flow, limits: step.Limits, rigid: step.Rigid, bounds: slices.Clone(step.Bounds)}
	for p := range f.bounds {
		f.params, f.free = append(f.params, expr.ParamAt(p)), append(f.free, p)
	}
	f.free = without(f.free, duration)
	for _, p := range f.free {
		if f.bounds[p].Low == f.bounds[p].High {
			f = f.eliminated(p, expr.Constant(f.bounds[p].Low))
		}
	}
	f.effects = mappedEffects(f.effects, func(e *expr.Expr) *expr.Expr {
		if e.Has(expr.Div) { // a rate may be an amount over the duration
			return expr.Bounds{Params: f.bounds}.Simplified(e)
		}
		return e
	})
	if forms := cartesianForms(f); forms != nil {
		f = forms[0]
	} else if forms = cartesianForms(withUnitRadius(f)); forms != nil {
		f = forms[0]
	}
	plain := Totals{Flow: f.effects, Limits: f.limits, Rigid: f.rigid, Params: f.params, Bounds: f.bounds}
	if !slices.ContainsFunc(f.free, func(p int) bool { return anyReads(f.amounts(), p) }) {
		return plain
	}
	whole, r := totalled(f, duration)
	if r == nil {
		return plain
	}
	whole = whole.rewritten(setting(r.count, expr.Constant(1))).rewritten(setting(r.span, expr.ParamAt(duration)))
	return Totals{Flow: whole.effects, Limits: whole.limits, Rigid: whole.rigid, Params: whole.params, Scaled: true, Bounds: f.bounds}
}

// withUnitRadius gives a heading that is held at a fixed speed a radius, as one more variable that must be 1.
func withUnitRadius(f form) form {
	radius := expr.ParamAt(len(f.params))
	f.effects = mappedEffects(f.effects, func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(part *expr.Expr) *expr.Expr {
			if (part.Op == expr.Cos || part.Op == expr.Sin) && hasParam(part) {
				return expr.Call(expr.Mul, radius, part)
			}
			return nil
		})
	})
	f.params, f.free = append(slices.Clip(f.params), radius), append(slices.Clip(f.free), radius.Index)
	f.bounds = append(slices.Clip(f.bounds), expr.Interval{High: math.Inf(1)})
	f.rigid = append(slices.Clip(f.rigid), expr.Sub(expr.Constant(1), radius))
	return f
}
