package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// overRun totals a step's effects and limits over a run of equal steps, and sets the leg's span
// and count. It fails when parameters multiply each other in a way that no span explains.
func (a *Analysis) overRun(f form, leg *Leg) (form, bool) {
	span, count := len(f.params), len(f.params)+1
	amounts := f.amounts()
	if !slices.ContainsFunc(amounts, multipliesParams) {
		return a.totalled(f, leg, -1, span, span)
	}
	// A duration is never negative, so such parameters are the likeliest.
	candidates := slices.Clone(f.free)
	slices.SortStableFunc(candidates, func(p, q int) int {
		return int(math.Copysign(1, f.bounds[q].Low) - math.Copysign(1, f.bounds[p].Low))
	})
	for _, scale := range candidates {
		if f.bounds[scale].High > 0 && anyReads(amounts, scale) {
			if total, ok := a.totalled(f, leg, scale, span, count); ok {
				return total, true
			}
		}
	}
	return f, false
}

// multipliesParams reports whether e holds a product or quotient of different parameters.
func multipliesParams(e *expr.Expr) bool {
	return e.Any(func(part *expr.Expr) bool {
		varying := slices.DeleteFunc(slices.Clone(part.Args), func(arg *expr.Expr) bool { return !arg.Has(expr.Param) })
		trigonometric := part.Op == expr.Sin || part.Op == expr.Cos
		return trigonometric && len(varying) > 0 || (part.Op == expr.Mul || part.Op == expr.Div) &&
			slices.ContainsFunc(varying, func(arg *expr.Expr) bool { return !arg.Equal(varying[0]) })
	})
}

// totalled applies the perspective transform with the given parameter, or none, as the scale.
func (a *Analysis) totalled(f form, leg *Leg, scale, span, count int) (form, bool) {
	ok := true
	spanOf, countOf := expr.ParamAt(span), expr.ParamAt(count)
	total := func(e *expr.Expr) *expr.Expr {
		if scale < 0 {
			return perspective(e, spanOf)
		}
		var parts []*expr.Expr
		for _, term := range termsOf(e) {
			if !term.Has(expr.Param) {
				parts = append(parts, expr.Call(expr.Mul, term, countOf))
				continue
			}
			rate := term.Rewrite(setting(scale, expr.Constant(1)))
			ok = ok && a.proportional(term, rate, scale, span) && !multipliesParams(rate)
			parts = append(parts, perspective(rate, spanOf))
		}
		return expr.Sum(parts...)
	}
	limit := func(e *expr.Expr) *expr.Expr {
		if e.Reads(expr.Param, scale) {
			return total(e)
		}
		return perspective(e, spanOf)
	}
	run := form{free: slices.Clone(f.free), limits: slices.Clone(f.limits)}
	run.retire(scale)
	for _, v := range run.free {
		run.limits = append(run.limits, within(expr.ParamAt(v), f.bounds[v])...)
	}
	run.effects, run.limits, run.rigid = mappedEffects(f.effects, total), mapped(run.limits, limit), mapped(f.rigid, limit)
	run.params = mapped(f.params, func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
			switch {
			case leaf.Op != expr.Param:
				return nil
			case leaf.Index == scale:
				return expr.Call(expr.Div, spanOf, countOf)
			default:
				return expr.Call(expr.Div, leaf, spanOf)
			}
		})
	})
	if ok {
		leg.Span, leg.Count, leg.stepSpan = span, count, expr.Exactly(1)
		if scale >= 0 {
			leg.stepSpan = expr.Interval{Low: max(f.bounds[scale].Low, 0), High: f.bounds[scale].High}
		}
	}
	return run, ok
}

func termsOf(e *expr.Expr) []*expr.Expr {
	if e.Op != expr.Linear {
		return []*expr.Expr{e}
	}
	terms := []*expr.Expr{expr.Constant(e.Value)}
	for i, arg := range e.Args {
		terms = append(terms, expr.Scale(e.Weights[i], arg))
	}
	return terms
}

// proportional tests, at sample values, that term is rate times a parameter, however it is spelt.
func (a *Analysis) proportional(term, rate *expr.Expr, scale, params int) bool {
	for sample := range 3 {
		at := sampleParams(params, sample)
		at[scale] *= math.Pow(7, float64(sample-1))
		if !nearlyEqual(term.Eval(a.probe, at), at[scale]*rate.Eval(a.probe, at)) {
			return false
		}
	}
	return true
}

// perspective returns span·e(parameters/span), with the division cancelled wherever e allows.
func perspective(e, span *expr.Expr) *expr.Expr {
	each := func(arg *expr.Expr) *expr.Expr { return perspective(arg, span) }
	varies := func(arg *expr.Expr) bool { return arg.Has(expr.Param) }
	switch {
	case !varies(e):
		return expr.Call(expr.Mul, e, span)
	case e.Op == expr.Param:
		return e
	case e.Op == expr.Linear:
		return expr.Sum(expr.Weighted(0, e.Weights, mapped(e.Args, each)), expr.Scale(e.Value, span))
	case e.Op == expr.Norm || e.Op == expr.Abs || e.Op == expr.Min || e.Op == expr.Max:
		return expr.Call(e.Op, mapped(e.Args, each)...)
	case e.Op == expr.Mul || e.Op == expr.Div && !varies(e.Args[1]):
		if i := slices.IndexFunc(e.Args, varies); !slices.ContainsFunc(e.Args[i+1:], varies) {
			args := slices.Clone(e.Args)
			args[i] = each(args[i])
			return expr.Call(e.Op, args...)
		}
	}
	return expr.Call(expr.Mul, span, e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op == expr.Param {
			return expr.Call(expr.Div, leaf, span)
		}
		return nil
	}))
}

// cartesianForms returns each way to replace a radius and an angle, which appear as r·cos θ and
// r·sin θ, by those two products.
func cartesianForms(f form) []form {
	var angle *expr.Expr
	for _, amount := range f.amounts() {
		amount.Any(func(part *expr.Expr) bool {
			if part.Op == expr.Cos && part.Args[0].Has(expr.Param) {
				angle = part.Args[0]
			}
			return false
		})
	}
	var forms []form
	for _, heading := range f.free {
		if angle == nil || !angle.Reads(expr.Param, heading) {
			continue
		}
		for _, radius := range f.free {
			if changed, ok := cartesian(f, angle, radius, heading); ok && radius != heading {
				forms = append(forms, changed)
			}
		}
	}
	return forms
}

// cartesian puts r·cos θ in the radius's place and r·sin θ in the heading's.
func cartesian(f form, angle *expr.Expr, radius, heading int) (form, bool) {
	offset := angle.Rewrite(setting(heading, expr.Constant(0)))
	slope := expr.Sub(angle.Rewrite(setting(heading, expr.Constant(1))), offset)
	if offset.Has(expr.Param) || slope.Op != expr.Const || f.bounds[radius].High <= 0 {
		return f, false
	}
	along, across := expr.ParamAt(radius), expr.ParamAt(heading)
	length := expr.Call(expr.Norm, along, across)
	ok := true
	var replace func(part *expr.Expr) *expr.Expr
	replace = func(part *expr.Expr) *expr.Expr {
		wave := slices.IndexFunc(part.Args, func(arg *expr.Expr) bool {
			return (arg.Op == expr.Cos || arg.Op == expr.Sin) && arg.Args[0].Equal(angle)
		})
		size := slices.IndexFunc(part.Args, along.Equal)
		switch {
		case part.Op == expr.Mul && wave >= 0 && size >= 0:
			factors := slices.Clone(part.Args)
			factors[wave], factors[size] = expr.Constant(1), expr.Constant(1)
			component := map[expr.Op]*expr.Expr{expr.Cos: along, expr.Sin: across}[part.Args[wave].Op]
			return expr.Call(expr.Mul, component, expr.Call(expr.Mul, factors...).Rewrite(replace))
		case part.Equal(along):
			return length
		case part.Equal(across):
			ok = false
		}
		return nil
	}
	params := f.params
	f.params = nil
	changed := f.rewritten(replace)

	// The angle is measured from the middle of its range, so that it is recovered within it.
	turns := f.bounds[heading].Times(expr.Exactly(slope.Value))
	middle := expr.Interval{Low: turns.Low + math.Pi, High: turns.High - math.Pi}.Clamp(0)
	if turns.High-turns.Low < 2*math.Pi {
		middle = (turns.Low + turns.High) / 2
	}
	centre := expr.Sum(offset, expr.Constant(middle))
	cos, sin := expr.Call(expr.Cos, centre), expr.Call(expr.Sin, centre)
	ahead := expr.Sum(expr.Call(expr.Mul, along, cos), expr.Call(expr.Mul, across, sin))
	aside := expr.Sub(expr.Call(expr.Mul, across, cos), expr.Call(expr.Mul, along, sin))
	recovered := expr.Scale(1/slope.Value, expr.Sum(expr.Call(expr.Atan2, aside, ahead), expr.Constant(middle)))
	changed.params = mapped(params, func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
			if leaf.Equal(along) {
				return length
			}
			return setting(heading, recovered)(leaf)
		})
	})
	sizes := f.bounds[radius]
	if sizes.Low <= 0 {
		sizes.Low = math.Inf(-1)
	}
	changed.limits = append(changed.limits, within(length, sizes)...)
	// A wider range reaches every direction by tacking.
	if half := (turns.High - turns.Low) / 2; half <= math.Pi/2 {
		changed.limits = append(changed.limits, expr.Sub(ahead, expr.Scale(math.Cos(half), length)))
	} else {
		changed.tacks = half < math.Pi
	}
	changed.bounds[radius], changed.bounds[heading] = expr.Everywhere(), expr.Everywhere()
	return changed, ok
}
