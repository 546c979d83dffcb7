package ode

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
)

const (
	// accuracy limits each of a series' last terms over a step, relative to its value or to 1. The first that is left
	// out is then smaller still.
	accuracy = 1e-12
	// tailTerms is how many terms are limited, since symmetry may make every second or third one vanish.
	tailTerms = 3
	// singularStep is the length of an Euler step away from a point with no series, such as the root of zero.
	singularStep = 1e-9
	// leastOutputStep lets the steps pass a pole of an output, which unlike one of a rate ends nothing.
	leastOutputStep = 1e-6
	// pastKink is how far beyond a kink a step ends, so that the next one starts on its other side.
	pastKink = 1e-11
)

// Expand finds the series of the solution that starts at the values. It returns the time for which they hold, which is
// at most the limit. If some variable or its rate is undefined, it returns that variable, and otherwise -1.
func (s *System) Expand(values []float64, limit float64) (reach float64, undefined int) {
	for k := 0; k <= s.degree; k++ {
		for i := range s.cells {
			if c := &s.cells[i]; k <= c.degree {
				s.values[i][k] = s.coefficient(c, k, values)
			}
		}
	}
	reach = limit
	for _, at := range s.moving {
		own := &s.values[at]
		if !isFinite(own[0] + own[1]) {
			return 0, s.cells[at].variable
		}
		if s.cells[at].degree != endless {
			continue
		}
		if isFinite(own[order]) {
			reach = own.reach(reach, accuracy)
		} else {
			clear(own[2:])
			reach = min(reach, singularStep)
		}
	}
	for _, at := range s.outputs {
		if own := &s.values[at]; s.cells[at].degree == endless && isFinite(own[order]) {
			reach = max(own.reach(reach, accuracy), min(reach, leastOutputStep))
		}
	}
	for i := range s.cells {
		if c := &s.cells[i]; c.kind == magnitude && c.degree > 0 {
			if kink, found := s.polynomial(i).FirstBelow(0, reach); found {
				reach = min(reach, kink+pastKink*(1+kink))
			}
		}
	}
	return reach, -1
}

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }

// coefficient returns the k-th of a cell, given those of its arguments and the lower ones of all cells.
func (s *System) coefficient(c *cell, k int, values []float64) (total float64) {
	switch c.kind {
	case leaf:
		if k == 0 {
			return values[c.variable]
		}
		return s.values[c.rate][k-1] / float64(k)
	case sum:
		if k == 0 {
			total = c.constant
		}
		for _, arg := range c.args {
			total += arg.weight * s.values[arg.cell][k]
		}
		return total
	case product:
		a, b := c.args[0].cell, c.args[1].cell
		for j := max(0, k-s.cells[b].degree); j <= min(k, s.cells[a].degree); j++ {
			total += s.values[a][j] * s.values[b][k-j]
		}
		return total
	case magnitude:
		v := s.values[c.args[0].cell][k]
		if k == 0 {
			c.constant = 0
		}
		if c.constant == 0 && v != 0 { // the lowest term that is not zero gives the sign
			c.constant = math.Copysign(1, v)
		}
		return c.constant * v
	default:
		if k == 0 {
			return s.apply(c)
		}
		// By the chain rule, the series of the derivative is the sum of each partial times its argument's derivative.
		for _, arg := range c.args {
			a, partial := &s.values[arg.cell], &s.values[arg.partial]
			for j := 1; j <= min(k, s.cells[arg.cell].degree); j++ {
				if a[j] != 0 { // the partial may be infinite where the argument rests
					total += float64(j) * a[j] * partial[k-j]
				}
			}
		}
		return total / float64(k)
	}
}

func (s *System) apply(c *cell) float64 {
	first, last := s.values[c.args[0].cell][0], s.values[c.args[len(c.args)-1].cell][0]
	if c.op == expr.Div {
		first = 1
	}
	return c.op.Apply(first, last)
}

// reach shortens a step until the last terms are within a tolerance.
func (x *series) reach(step, tolerance float64) float64 {
	allowed := tolerance * max(1, math.Abs(x[0]))
	power := step
	for k := 2; k <= order; k++ {
		if power *= step; k > order-tailTerms && math.Abs(x[k])*power > allowed {
			power = allowed / math.Abs(x[k])
			step = math.Exp(math.Log(power) / float64(k))
		}
	}
	return step
}

func (s *System) polynomial(at int) Polynomial {
	p := s.values[at][:min(s.cells[at].degree, order)+1]
	for len(p) > 1 && p[len(p)-1] == 0 {
		p = p[:len(p)-1]
	}
	return p
}

// Output returns the course of an output. It is valid until the next expansion.
func (s *System) Output(i int) Polynomial { return s.polynomial(s.outputs[i]) }

// Move sets the variables that have rates to their values at a time.
func (s *System) Move(values []float64, time float64) {
	for _, at := range s.moving {
		values[s.cells[at].variable] = s.polynomial(at).At(time)
	}
}

// EachRate visits the variables that have rates, with those rates at a time.
func (s *System) EachRate(time float64, visit func(variable int, rate float64)) {
	for _, at := range s.moving {
		visit(s.cells[at].variable, s.polynomial(at).Slope(time))
	}
}

// Effort returns roughly the number of operations in an expansion.
func (s *System) Effort() int { return len(s.cells) * (1 + s.degree) }
