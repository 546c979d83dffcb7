package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// enclosure bounds an expression over a range of moments, up to rounding.
type enclosure struct {
	// middle is the value at the middle of the range, or NaN.
	middle float64
	// value holds the defined values. slope holds the derivative by the moment, and is unbounded
	// wherever the expression may jump.
	value, slope interval
	defined      definedness
}

type definedness uint8

const (
	throughout definedness = iota
	perhaps
	nowhere
)

func constant(v float64) enclosure {
	if math.IsNaN(v) || math.IsInf(v, 0) {
		return enclosure{middle: math.NaN(), defined: nowhere}
	}
	return enclosure{middle: v, value: only(v)}
}

func (e enclosure) isConstant() bool { return e.defined == throughout && e.slope == only(0) }

// tightened applies the mean value theorem. Plain interval arithmetic overestimates in proportion
// to the width of the range, and this form in proportion to its square.
func (e enclosure) tightened(moments interval) enclosure {
	if e.defined == throughout && !e.value.isBounded() {
		e.defined = perhaps
	}
	if e.defined != throughout {
		e.slope = anyNumber
		return e
	}
	reach := e.slope.size() * moments.width() / 2
	e.value = spanning(e.middle-reach, e.middle+reach).within(e.value)
	return e
}

// enclose bounds n over a range of the moments of the latest effects.
func (s *scope) enclose(n *pddl.Number, moments interval) enclosure {
	if n.Kind == pddl.Fluent && len(s.bends) > 0 {
		if key := s.key(n.Atom); s.bends[string(key)] != (bend{}) {
			return path{s.before[string(key)], s.state.values[string(key)], s.bends[string(key)]}.enclose(moments)
		}
	}
	if len(n.Args) == 0 {
		from, to := s.course(n)
		if from == to || math.IsNaN(to) {
			return constant(to)
		}
		at := func(moment float64) float64 { return from + moment*(to-from) }
		return enclosure{middle: at(moments.low + moments.width()/2), value: spanning(at(moments.low), at(moments.high)), slope: only(to - from)}
	}
	const usual = 3 // so few arguments stay on the stack
	args, middles := make([]enclosure, 0, usual), make([]float64, 0, usual)
	defined, still := throughout, true
	for i, arg := range n.Args {
		args = append(args, s.enclose(arg, moments))
		middles, defined, still = append(middles, args[i].middle), max(defined, args[i].defined), still && args[i].isConstant()
	}
	var e enclosure
	switch {
	case defined == nowhere:
		return constant(math.NaN())
	case n.Kind != pddl.Call:
		e = encloseSum(n.Kind, args)
	case still:
		return constant(compute(n.Op, middles))
	default:
		e = encloseCall(n.Op, args)
		e.middle = compute(n.Op, middles)
	}
	e.defined = max(e.defined, defined)
	return e.tightened(moments)
}

func encloseSum(kind pddl.NumberKind, args []enclosure) (sum enclosure) {
	for i, arg := range args {
		if kind == pddl.Minus && i == len(args)-1 {
			arg.middle, arg.value, arg.slope = -arg.middle, arg.value.negated(), arg.slope.negated()
		}
		sum.middle, sum.value, sum.slope = sum.middle+arg.middle, sum.value.plus(arg.value), sum.slope.plus(arg.slope)
	}
	return sum
}

// encloseCall bounds a built-in function, and its slope by the chain rule.
func encloseCall(op expr.Op, args []enclosure) enclosure {
	a := args[0]
	switch op {
	case expr.Mul:
		for _, b := range args[1:] {
			a = product(a, b)
		}
		return a
	case expr.Min, expr.Max:
		for _, b := range args[1:] {
			a = extreme(op, a, b)
		}
		return a
	case expr.Div:
		return quotient(a, args[1])
	case expr.Pow:
		return power(a, args[1])
	case expr.Sqrt:
		return power(a, constant(0.5))
	case expr.Abs, expr.Norm:
		return length(args)
	case expr.Exp:
		return exponential(a)
	case expr.Log:
		return logarithm(a)
	case expr.Sin:
		return sine(a)
	case expr.Cos:
		return cosine(a)
	case expr.Tan:
		return quotient(sine(a), cosine(a))
	case expr.Asin:
		return arcsine(a)
	case expr.Acos:
		return arccosine(a)
	case expr.Atan:
		return enclosure{value: a.value.through(math.Atan), slope: a.slope.over(only(1).plus(a.value.power(2)))}
	case expr.Tanh:
		value := a.value.through(math.Tanh)
		return enclosure{value: value, slope: a.slope.times(oneLessSquare(value))}
	case expr.Atan2:
		return angle(a, args[1])
	default:
		return unknown
	}
}

var unknown = enclosure{value: anyNumber, slope: anyNumber, defined: perhaps}

func product(a, b enclosure) enclosure {
	return enclosure{value: a.value.times(b.value), slope: a.slope.times(b.value).plus(b.slope.times(a.value))}
}

func quotient(a, b enclosure) enclosure {
	if b.value == only(0) {
		return constant(math.NaN())
	}
	value := a.value.over(b.value)
	return enclosure{value: value, slope: a.slope.plus(value.times(b.slope).negated()).over(b.value)}
}

func extreme(op expr.Op, a, b enclosure) enclosure {
	if a.value.low > b.value.low {
		a, b = b, a
	}
	least := enclosure{value: interval{a.value.low, min(a.value.high, b.value.high)}, slope: a.slope}
	most := enclosure{value: interval{b.value.low, max(a.value.high, b.value.high)}, slope: b.slope}
	if a.value.high > b.value.low {
		least.slope, most.slope = a.slope.hull(b.slope), a.slope.hull(b.slope)
	}
	if op == expr.Min {
		return least
	}
	return most
}

func power(base, exponent enclosure) enclosure {
	if !exponent.isConstant() {
		if base.value.low <= 0 {
			return unknown
		}
		return exponential(product(exponent, logarithm(base)))
	}
	n, defined := exponent.middle, throughout
	if n != math.Trunc(n) && base.value.low < 0 {
		if base.value.high < 0 {
			return constant(math.NaN())
		}
		base.value.low, defined = 0, perhaps
	}
	return enclosure{value: base.value.power(n), slope: base.value.power(n - 1).times(only(n)).times(base.slope), defined: defined}
}

func length(args []enclosure) (e enclosure) {
	for _, arg := range args {
		size := arg.value.through(math.Abs)
		e.value = interval{math.Hypot(e.value.low, size.low), math.Hypot(e.value.high, size.high)}
	}
	for _, arg := range args {
		direction := arg.value.over(e.value).within(interval{-1, 1})
		e.slope = e.slope.plus(direction.times(arg.slope))
	}
	return e
}

func exponential(a enclosure) enclosure {
	value := spanning(math.Exp(a.value.low), math.Exp(a.value.high))
	if value.low > math.MaxFloat64 {
		return constant(math.NaN())
	}
	return enclosure{value: value, slope: value.times(a.slope)}
}

func logarithm(a enclosure) enclosure {
	if a.value.high <= 0 {
		return constant(math.NaN())
	}
	return enclosure{value: spanning(math.Log(max(a.value.low, 0)), math.Log(a.value.high)), slope: a.slope.over(a.value)}
}

func sine(a enclosure) enclosure {
	return enclosure{value: a.value.wave(math.Sin), slope: a.value.wave(math.Cos).times(a.slope)}
}

func cosine(a enclosure) enclosure {
	return enclosure{value: a.value.wave(math.Cos), slope: a.value.wave(math.Sin).times(a.slope).negated()}
}

func oneLessSquare(a interval) interval { return only(1).plus(a.power(2).negated()) }

func arcsine(a enclosure) enclosure {
	if a.value.low > 1 || a.value.high < -1 {
		return constant(math.NaN())
	}
	sines := a.value.within(interval{-1, 1})
	e := enclosure{value: sines.through(math.Asin), slope: a.slope.over(oneLessSquare(sines).power(0.5))}
	if sines != a.value {
		e.defined = perhaps
	}
	return e
}

func arccosine(a enclosure) enclosure {
	e := arcsine(a)
	e.value, e.slope = only(math.Pi/2).plus(e.value.negated()), e.slope.negated()
	return e
}

// angle bounds atan2, which jumps where y changes sign while x is not positive.
func angle(y, x enclosure) enclosure {
	e := enclosure{value: interval{-math.Pi, math.Pi}, slope: anyNumber}
	alongAxis := y.isConstant() && !x.value.hasZero()
	if alongAxis || !y.value.hasZero() || x.value.low > 0 {
		turning := x.value.times(y.slope).plus(y.value.times(x.slope).negated())
		e.slope = turning.over(x.value.power(2).plus(y.value.power(2)))
	}
	return e
}
