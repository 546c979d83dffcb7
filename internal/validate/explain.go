package validate

import (
	"cmp"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// mostCulprits is the number of parts of a condition that a message names.
const mostCulprits = 6

// culprit is a part of a condition that gives the whole its value, with the scope in which it does.
type culprit struct {
	formula *pddl.Formula
	value   bool
	scope   *scope
	// under, unless nil, is the outermost derived predicate of which this is a part.
	under *culprit
}

// at returns a copy of s that is fixed at one moment.
func (s *scope) at(moment float64) *scope {
	return &scope{replay: s.replay, objects: slices.Clone(s.objects), reals: s.reals, moment: moment}
}

// blame returns the smallest parts of f that account for its having the given value.
func (s *scope) blame(f *pddl.Formula, value bool) (culprits []culprit) {
	switch f.Kind {
	case pddl.Not:
		return s.blame(f.Parts[0], !value)
	case pddl.And, pddl.Or, pddl.Imply:
		for i, part := range f.Parts {
			if pull := partValue(f, i, value); s.holds(part) == pull {
				culprits = append(culprits, s.blame(part, pull)...)
				if value == decisiveValue(f) {
					break
				}
			}
		}
	case pddl.Forall, pddl.Exists:
		if value == decisiveValue(f) {
			s.search(f.Variables, f.Parts[0], value, func() bool {
				if s.holds(f.Parts[0]) == value {
					culprits = s.blame(f.Parts[0], value)
				}
				return culprits != nil
			})
		}
	default:
	}
	if culprits == nil {
		return []culprit{{formula: f, value: value, scope: s.at(s.moment)}}
	}
	if f.Written != nil {
		whole := &culprit{formula: f, value: value, scope: s.at(s.moment)}
		for i := range culprits {
			culprits[i].under = whole
		}
	}
	return culprits
}

// blameDuring is blame for a swept condition, which has the value at the given moments. It looks
// in the middle of their first range, where rounding matters least, and gives the place at its start.
func (s *scope) blameDuring(f *pddl.Formula, value bool, during moments) ([]culprit, *geom.Point) {
	culprits := s.at((during[0].t+during[1].t)/2).blame(f, value)
	return culprits, placeOf(culprits, during[0].t)
}

// placeOf returns where the first point that the culprits name is at a moment, or nil.
func placeOf(culprits []culprit, moment float64) *geom.Point {
	for _, c := range culprits {
		for part := range pddl.Within[*pddl.Formula](c.formula) {
			if part.Kind != pddl.Inside && part.Kind != pddl.Touches {
				continue
			}
			if p := c.scope.at(moment).point(part); isDefined(p) {
				return &p
			}
		}
	}
	return nil
}

// fluentsIn yields the fluents that some conditions, effects or expressions read.
func fluentsIn[Root pddl.Node](roots ...Root) iter.Seq[*pddl.Number] {
	return func(yield func(*pddl.Number) bool) {
		for n := range pddl.Within[*pddl.Number](roots...) {
			if n.Kind == pddl.Fluent && !yield(n) {
				return
			}
		}
	}
}

func newFailure(what string, culprits []culprit, place *geom.Point) *Failure {
	failure := &Failure{Place: place}
	var parts []string
	for i, c := range culprits {
		failure.Cause = cmp.Or(failure.Cause, c.cause())
		if i < mostCulprits && c.under != nil && (i == 0 || c.under != culprits[i-1].under) {
			parts = append(parts, c.under.text()+", since "+c.text())
		} else if i < mostCulprits {
			parts = append(parts, c.text())
		} else if i == mostCulprits {
			parts = append(parts, fmt.Sprintf("and %d more", len(culprits)-mostCulprits))
		}
	}
	failure.Reason = what + ": " + strings.Join(parts, "; ")
	return failure
}

// cause returns an event that changed what the culprit reads, or nil.
func (c culprit) cause() (cause *Firing) {
	s := c.scope
	for part := range pddl.Within[*pddl.Formula](c.formula) {
		if part.Kind == pddl.Holds {
			cause = cmp.Or(cause, s.factCauses[string(s.key(part.Atom))])
		}
		for fluent := range fluentsIn(part.Numbers...) {
			cause = cmp.Or(cause, s.fluentCauses[string(s.key(fluent.Atom))])
		}
	}
	return cause
}

func (c culprit) text() string {
	s, f := c.scope, c.formula
	text := fmt.Sprintf("%s is %t", s.model.FormulaText(f, s.objects), c.value)
	for _, n := range f.Numbers {
		if math.IsNaN(s.number(n)) {
			return text + ", since " + s.whyUndefined(n)
		}
	}
	switch f.Kind {
	case pddl.Compare:
		return text + s.comparedValues(f)
	case pddl.Inside:
		return text + s.whereabouts(f, c.value)
	case pddl.Touches:
		return text + s.poseText(f)
	default:
		return text
	}
}

// comparedValues gives the values of a comparison's sides and of all that they read.
func (s *scope) comparedValues(comparison *pddl.Formula) string {
	var values []string
	add := func(n *pddl.Number) {
		value := s.model.NumberText(n, s.objects) + " = " + numeral(s.number(n))
		if n.Kind != pddl.Literal && !slices.Contains(values, value) {
			values = append(values, value)
		}
	}
	add(comparison.Numbers[0])
	add(comparison.Numbers[1])
	for n := range pddl.Within[*pddl.Number](comparison) {
		if n.Kind == pddl.Fluent || n.Kind == pddl.Parameter {
			add(n)
		}
	}
	if len(values) == 0 {
		return ""
	}
	return ", with " + strings.Join(values, ", ")
}

func (s *scope) whereabouts(inside *pddl.Formula, isInside bool) string {
	shape, p := s.shape(inside), s.point(inside)
	switch {
	case shape == nil:
		return ", since the object has no shape"
	case isInside:
		return " at " + PlaceText(p)
	default:
		return fmt.Sprintf(" at %s, which is %.4g away", PlaceText(p), p.Distance(shape.Nearest(p)))
	}
}

// whyUndefined names the innermost undefined part of n.
func (s *scope) whyUndefined(n *pddl.Number) string {
	var args []string
	for _, arg := range n.Args {
		value := s.number(arg)
		if math.IsNaN(value) {
			return s.whyUndefined(arg)
		}
		args = append(args, numeral(value))
	}
	reason := s.model.NumberText(n, s.objects) + " has no value"
	if len(args) > 0 {
		reason += " for " + strings.Join(args, " and ")
	}
	return reason
}

// numeral keeps enough digits to show a miss of the size of the tolerance, and drops the noise.
func numeral(value float64) string {
	if size := math.Abs(value); size < 1e-4 || size >= 1e15 {
		return strconv.FormatFloat(value+0, 'g', 6, 64)
	}
	return strings.TrimSuffix(strings.TrimRight(strconv.FormatFloat(value, 'f', 7, 64), "0"), ".")
}

// TimeText writes a time for a message.
func TimeText(time float64) string { return numeral(time) }

// PlaceText writes a point for a message.
func PlaceText(p geom.Point) string { return "(" + numeral(p.X) + ", " + numeral(p.Y) + ")" }
