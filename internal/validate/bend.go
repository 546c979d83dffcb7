package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/pddl"
)

// bend is how a fluent departs from the straight line between its values at the moments 0 and 1: at the moment m, by
// m(1-m)(b[0] + m(b[1] + (1-m)b[2])).
type bend [3]float64

func (b bend) at(m float64) float64 { return m * (1 - m) * (b[0] + m*(b[1]+(1-m)*b[2])) }

// size bounds the departure.
func (b bend) size() float64 { return (math.Abs(b[0]) + math.Abs(b[1]) + math.Abs(b[2])/4) / 4 }

// path is the way of a fluent through the latest effects.
type path struct {
	from, to float64
	bend     bend
}

func (p path) at(m float64) float64 {
	if m == 1 {
		return p.to
	}
	return p.from + m*(p.to-p.from) + p.bend.at(m)
}

// enclose bounds the path by its Taylor polynomial about the middle of a range.
func (p path) enclose(span interval) enclosure {
	b, half := p.bend, span.width()/2
	m := span.low + half
	c1, c2, c3, c4 := p.to-p.from+b[0], b[1]+b[2]-b[0], -b[1]-2*b[2], b[2]
	slope := c1 + m*(2*c2+m*(3*c3+m*4*c4))
	second, third, fourth := math.Abs(c2+m*(3*c3+m*6*c4)), math.Abs(c3+m*4*c4), math.Abs(c4)
	sway := half * (2*second + half*(3*third+half*4*fourth))
	e := enclosure{middle: p.at(m), value: spanning(p.at(span.low), p.at(span.high)), slope: interval{slope - sway, slope + sway}}
	if e.slope.hasZero() {
		reach := half * (math.Abs(slope) + half*(second+half*(third+half*fourth)))
		e.value = e.value.hull(interval{e.middle - reach, e.middle + reach})
	}
	return e
}

// summedPath returns the path of a fluent, of a number that stays still, or of a sum or difference of those. Bounds on
// the terms one by one would miss that two bodies under one acceleration keep their distance.
func (s *scope) summedPath(n *pddl.Number) (sum path, ok bool) {
	if n.Kind == pddl.Fluent || s.motionOf(n) == still {
		if sum.from, sum.to = s.course(n); n.Kind == pddl.Fluent {
			sum.bend = s.bends[string(s.key(n.Atom))]
		}
		return sum, math.Abs(sum.to-sum.from) <= math.MaxFloat64
	}
	if n.Kind == pddl.Call {
		return sum, false
	}
	for i, arg := range n.Args {
		term, ok := s.summedPath(arg)
		if !ok {
			return sum, false
		}
		sign := 1.0
		if n.Kind == pddl.Minus && i == len(n.Args)-1 {
			sign = -1
		}
		sum.from, sum.to = sum.from+sign*term.from, sum.to+sign*term.to
		for k := range sum.bend {
			sum.bend[k] += sign * term.bend[k]
		}
	}
	return sum, true
}

// pathOf returns the path of a fluent that the latest effects moved.
func (r *replay) pathOf(key string) path {
	return path{r.before[key], r.state.values[key], r.bends[key]}
}
