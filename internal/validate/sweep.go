package validate

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// when returns the moments of the latest effects at which f has the given value.
func (s *scope) when(f *pddl.Formula, value bool) moments {
	var found moments
	switch f.Kind {
	case pddl.Not:
		return s.when(f.Parts[0], !value)
	case pddl.And, pddl.Or, pddl.Imply:
		decisive := decisiveValue(f)
		for i := 0; i < len(f.Parts) && !found.isWhole(); i++ {
			found = found.union(s.when(f.Parts[i], partValue(f, i, decisive)))
		}
		return complementUnless(value == decisive, found)
	case pddl.Forall, pddl.Exists:
		decisive := decisiveValue(f)
		s.search(f.Variables, f.Parts[0], decisive, func() bool {
			found = found.union(s.when(f.Parts[0], decisive))
			return found.isWhole()
		})
		return complementUnless(value == decisive, found)
	case pddl.Compare:
		return complementUnless(value, s.whenRelated(f))
	case pddl.Inside:
		return complementUnless(value, s.whenInside(f))
	default:
		return allOrNone(s.holds(f) == value)
	}
}

func complementUnless(keep bool, m moments) moments {
	if keep {
		return m
	}
	return m.complement()
}

func (s *scope) whenRelated(comparison *pddl.Formula) moments {
	leftFrom, leftTo := s.course(comparison.Numbers[0])
	rightFrom, rightTo := s.course(comparison.Numbers[1])
	from, to := leftFrom-rightFrom, leftTo-rightTo
	if math.IsNaN(from) || math.IsNaN(to) {
		return nil
	}
	atMost := atMostZero(from-pddl.Tolerance, to-pddl.Tolerance)
	atLeast := atMostZero(-from-pddl.Tolerance, -to-pddl.Tolerance)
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

func (s *scope) whenInside(inside *pddl.Formula) moments {
	shape := s.shape(inside)
	if shape == nil {
		return nil
	}
	from, to := s.path(inside)
	if !isDefined(from) || !isDefined(to) {
		return nil
	}
	if from == to {
		return allOrNone(shape.Contains(to, pddl.Tolerance))
	}
	var found moments
	s.spans = shape.Spans(from, to, pddl.Tolerance, s.spans[:0])
	for _, span := range s.spans {
		found = found.union(between(span.From, span.To))
	}
	return found
}

// path returns the ends of the segment that the point of an `inside` covers in this scope.
func (s *scope) path(inside *pddl.Formula) (from, to geom.Point) {
	if !s.sweeping {
		p := s.point(inside)
		return p, p
	}
	from.X, to.X = s.course(inside.Numbers[0])
	from.Y, to.Y = s.course(inside.Numbers[1])
	return from, to
}

// course returns the values of n before and after the latest effects. If n does not move steadily
// between them, the replay cannot judge the plan.
func (s *scope) course(n *pddl.Number) (from, to float64) {
	if s.refusal == nil && s.motionOf(n) == curved {
		s.refusal = &Failure{Unsupported: true, Reason: fmt.Sprintf(
			"%s is swept, but is not affine in the fluents that change", s.model.NumberText(n, s.objects))}
	}
	s.moment = 0
	from = s.number(n)
	s.moment = 1
	return from, s.number(n)
}

// motion is an expression's degree as a polynomial in time, with curved for all beyond the first.
type motion uint8

const (
	still motion = iota
	steady
	curved
)

func (s *scope) motionOf(n *pddl.Number) motion {
	if n.Kind == pddl.Fluent {
		if _, moved := s.before[string(s.key(n.Atom))]; moved {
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
