package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// reading gives the tolerance of the tests whose values move. A closed test, such as `<=` or
// `inside`, holds up to that far past its limit; an open one, such as `>`, only beyond that.
type reading struct{ closed, open float64 }

var (
	// asWritten is the language's own reading.
	asWritten = reading{pddl.Tolerance, pddl.Tolerance}
	// onTheLimit lets closed tests hold only once their limit is reached, but for rounding.
	onTheLimit = reading{pddl.Tolerance / 1e3, pddl.Tolerance}
	// atTheLimit leaves room only for the rounding of small numbers.
	atTheLimit = reading{pddl.Tolerance / 1e7, pddl.Tolerance}
	// pastTheLimit lets closed comparisons hold only once their limit is passed.
	pastTheLimit = reading{-pddl.Tolerance, pddl.Tolerance}
)

// negatedUnless returns the reading under which to judge a condition's negation, unless keep is set.
func (r reading) negatedUnless(keep bool) reading {
	if keep {
		return r
	}
	return reading{r.open, r.closed}
}

// sweep returns the moments of the latest effects at which f has the given value.
func (s *scope) sweep(f *pddl.Formula, value bool, r reading) moments {
	was := s.sweeping
	s.sweeping = true
	found := s.when(f, value, r)
	s.sweeping = was
	return found
}

func (s *scope) when(f *pddl.Formula, value bool, r reading) moments {
	var found moments
	decisive := decisiveValue(f)
	switch f.Kind {
	case pddl.Not:
		return s.when(f.Parts[0], !value, r)
	case pddl.And, pddl.Or, pddl.Imply:
		for i := 0; i < len(f.Parts) && !found.isWhole(); i++ {
			found = found.union(s.when(f.Parts[i], partValue(f, i, decisive), r.negatedUnless(value == decisive)))
		}
		return complementUnless(value == decisive, found)
	case pddl.Forall, pddl.Exists:
		s.search(f.Variables, f.Parts[0], decisive, func() bool {
			found = found.union(s.when(f.Parts[0], decisive, r.negatedUnless(value == decisive)))
			return found.isWhole()
		})
		return complementUnless(value == decisive, found)
	case pddl.Compare:
		strict := f.Relation == pddl.Less || f.Relation == pddl.Greater
		return complementUnless(value, s.whenRelated(f, r.negatedUnless(value != strict).closed))
	case pddl.Inside:
		// A shape can be grown but not shrunk, so a negative tolerance counts as the usual one.
		return complementUnless(value, s.whenInside(f, math.Abs(r.negatedUnless(value).closed)))
	case pddl.Touches:
		return complementUnless(value, s.whenTouching(f, forCurves(math.Abs(r.negatedUnless(value).closed))))
	default:
		if f.Derivation != nil {
			return complementUnless(value, s.derive(f.Atom, inquiry{f.Derivation, true, 1, r.negatedUnless(value)}))
		}
		return allOrNone(s.holds(f) == value)
	}
}

// forCurves keeps a tolerance wide enough for bounds to decide a curve that runs along its limit.
func forCurves(tolerance float64) float64 {
	return math.Copysign(max(math.Abs(tolerance), onTheLimit.closed), tolerance)
}

func complementUnless(keep bool, m moments) moments {
	if keep {
		return m
	}
	return m.complement()
}

func (s *scope) whenRelated(comparison *pddl.Formula, tolerance float64) moments {
	if s.isCurved(comparison) {
		return s.whenCurveRelated(comparison, forCurves(tolerance))
	}
	leftFrom, leftTo := s.course(comparison.Numbers[0])
	rightFrom, rightTo := s.course(comparison.Numbers[1])
	from, to := leftFrom-rightFrom, leftTo-rightTo
	if math.IsNaN(from) || math.IsNaN(to) {
		return nil
	}
	if from == to {
		return allOrNone(relates(comparison.Relation, to, pddl.Tolerance))
	}
	atMost := atMostZero(from-tolerance, to-tolerance)
	atLeast := atMostZero(-from-tolerance, -to-tolerance)
	switch comparison.Relation {
	case pddl.Less:
		return atLeast.complement()
	case pddl.LessOrEqual:
		return atMost
	case pddl.Equal:
		return atMost.intersection(atLeast)
	case pddl.GreaterOrEqual:
		return atLeast
	default:
		return atMost.complement()
	}
}

func (s *scope) whenCurveRelated(comparison *pddl.Formula, tolerance float64) moments {
	beyond := math.Nextafter(-tolerance, math.Inf(-1))
	switch comparison.Relation {
	case pddl.Less:
		return s.whenCurveAtMost(comparison, 1, beyond)
	case pddl.LessOrEqual:
		return s.whenCurveAtMost(comparison, 1, tolerance)
	case pddl.Equal:
		return s.whenCurveAtMost(comparison, 1, tolerance).intersection(s.whenCurveAtMost(comparison, -1, tolerance))
	case pddl.GreaterOrEqual:
		return s.whenCurveAtMost(comparison, -1, tolerance)
	default:
		return s.whenCurveAtMost(comparison, -1, beyond)
	}
}

func (s *scope) whenInside(inside *pddl.Formula, tolerance float64) moments {
	shape := s.shape(inside)
	if shape == nil {
		return nil
	}
	if s.isCurved(inside) {
		return s.whenCurveInside(inside, shape, forCurves(tolerance))
	}
	from, to := s.path(inside)
	if !isDefined(from) || !isDefined(to) {
		return nil
	}
	if from == to {
		return allOrNone(shape.Contains(to, pddl.Tolerance))
	}
	return s.whenChordInside(shape, from, to, tolerance)
}

func (s *scope) whenChordInside(shape *geom.Shape, from, to geom.Point, tolerance float64) (found moments) {
	s.spans = shape.Spans(from, to, tolerance, s.spans[:0])
	for _, span := range s.spans {
		found = found.union(between(span.From, span.To))
	}
	return found
}

// path returns the ends of the way that the point of an `inside` goes in this scope.
func (s *scope) path(inside *pddl.Formula) (from, to geom.Point) {
	if !s.sweeping {
		p := s.point(inside)
		return p, p
	}
	from.X, to.X = s.course(inside.Numbers[0])
	from.Y, to.Y = s.course(inside.Numbers[1])
	return from, to
}

// course returns the values of n before and after the latest effects.
func (s *scope) course(n *pddl.Number) (from, to float64) {
	s.moment = 0
	from = s.number(n)
	s.moment = 1
	return from, s.number(n)
}

// firstMoment returns the first of some moments at which f really has the given value. That may
// lie a few roundings into their first range, which is where the last resort is too.
func (s *scope) firstMoment(f *pddl.Formula, value bool, during moments) float64 {
	first, middle := during[0].t, (during[0].t+during[1].t)/2
	for nudge := 0.0; first+nudge < middle; nudge = max(2*nudge, finestRange) {
		if s.at(first+nudge).holds(f) == value {
			return first + nudge
		}
	}
	return middle
}

// motion is an expression's degree as a polynomial in time, with curved for all beyond the first.
type motion uint8

const (
	still motion = iota
	steady
	curved
)

// isCurved reports whether a comparison or `inside` has a number that does not move steadily.
func (s *scope) isCurved(leaf *pddl.Formula) bool {
	return s.motionOf(leaf.Numbers[0]) == curved || s.motionOf(leaf.Numbers[1]) == curved
}

func (s *scope) motionOf(n *pddl.Number) motion {
	if n.Kind == pddl.Fluent {
		key := s.key(n.Atom)
		if _, bent := s.bends[string(key)]; bent {
			return curved
		}
		if _, moved := s.before[string(key)]; moved {
			return steady
		}
	}
	whole := still
	for i, arg := range n.Args {
		switch part := s.motionOf(arg); {
		case part == still:
		case n.Kind != pddl.Call || n.Op == expr.Div && i == 0:
			whole = max(whole, part)
		case n.Op == expr.Mul:
			whole = min(whole+part, curved)
		default:
			return curved
		}
	}
	return whole
}
