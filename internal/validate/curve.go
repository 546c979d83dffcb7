package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

const (
	// finestRange is the share of a change below which moments are not told apart: a few roundings.
	finestRange = 0x1p-51
	// mostRanges caps the bisection of one comparison or `inside` at about a second. Only a
	// condition that hugs its limit, or flips some ten thousand times, needs more.
	mostRanges = 1 << 20
	// straightEnough is how far a path may stray from its chord and be taken for it: a small part
	// of the tolerance of `inside`.
	straightEnough = pddl.Tolerance / 1e4
)

// bisect finds the moments at which a leaf of a condition holds. The judge returns those within a
// range, or false if the range must be halved first. It must decide a range that is final.
func (s *scope) bisect(leaf *pddl.Formula, judge func(span interval, final bool) (moments, bool)) (found moments) {
	pending := []interval{{0, 1}}
	for ranges := 0; len(pending) > 0 && s.refusal == nil; ranges++ {
		if ranges == mostRanges {
			s.refuse(s.model.FormulaText(leaf, s.objects) + " keeps too close to its limit to be judged at every moment")
		}
		span := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if part, decided := judge(span, span.width() <= finestRange); decided {
			found = found.extended(part)
		} else {
			middle := span.low + span.width()/2
			pending = append(pending, interval{middle, span.high}, interval{span.low, middle})
		}
	}
	return found
}

// whenCurveAtMost returns the moments at which sign times a comparison's gap is defined and at most the limit.
func (s *scope) whenCurveAtMost(comparison *pddl.Formula, sign, limit float64) moments {
	gap := &pddl.Number{Kind: pddl.Minus, Args: comparison.Numbers}
	enclose := func(span interval) enclosure { return s.enclose(gap, span) }
	if summed, ok := s.summedPath(gap); ok {
		enclose = summed.enclose
	}
	return s.bisect(comparison, func(span interval, final bool) (moments, bool) {
		e := enclose(span)
		value := e.value.times(only(sign))
		switch {
		case e.defined == nowhere || value.low > limit:
			return nil, true
		case e.defined == throughout && value.high <= limit:
			return between(span.low, span.high), true
		case !final:
			return nil, false
		}
		// A value with no bound, so close up, is a pole, at which the comparison is undefined.
		least := min(sign*s.at(span.low).number(gap), sign*s.at(span.high).number(gap))
		if least <= limit && value.isBounded() {
			return between(span.low, span.high), true
		}
		return nil, true
	})
}

// whenCurveInside returns the moments at which a point that does not move steadily is in a shape.
func (s *scope) whenCurveInside(inside *pddl.Formula, shape *geom.Shape, tolerance float64) moments {
	return s.bisect(inside, func(span interval, final bool) (moments, bool) {
		x, y := s.enclose(inside.Numbers[0], span), s.enclose(inside.Numbers[1], span)
		if max(x.defined, y.defined) == nowhere || !boxOf(x, y).Grow(tolerance).Meets(shape.Box()) {
			return nil, true
		}
		from, to := s.at(span.low).point(inside), s.at(span.high).point(inside)
		if !isDefined(from) || !isDefined(to) || max(x.defined, y.defined) != throughout && !final {
			return nil, final
		}
		stray := math.Hypot(x.strayFromChord(span), y.strayFromChord(span))
		if final && stray > tolerance { // a jump, which passes no point between its ends
			to = from
		}
		if final || stray <= straightEnough {
			return s.whenChordInside(shape, from, to, tolerance).squeezedInto(span), true
		}
		if len(s.whenChordInside(shape, from, to, tolerance+stray)) == 0 {
			return nil, true
		}
		deep := shape.Contains(from, 0) && from.Distance(shape.NearestEdge(from)) > from.Distance(to)+stray
		if deep || stray < tolerance && s.whenChordInside(shape, from, to, tolerance-stray).isWhole() {
			return between(span.low, span.high), true
		}
		return nil, false
	})
}

// strayFromChord bounds how far a value gets from the straight line between its ends.
func (e enclosure) strayFromChord(span interval) float64 {
	return min(e.value.width(), e.slope.width()*span.width()/4)
}

func boxOf(x, y enclosure) geom.Box {
	return geom.Box{Min: geom.Point{X: x.value.low, Y: y.value.low}, Max: geom.Point{X: x.value.high, Y: y.value.high}}
}
