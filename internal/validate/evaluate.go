package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// scope is a replay seen from one action, event, goal or constraint, at one moment.
type scope struct {
	*replay
	objects binding
	reals   []float64
	// passed holds the tests that a durative step passed at its start.
	passed map[startTest]bool
	// moment runs from 0, before the latest effects, to 1, the current state.
	moment float64
	// sweeping is set while a condition is judged over all moments at once.
	sweeping bool
	// slack is what `<=`, `=` and `>=` may miss by, beyond the tolerance.
	slack float64
}

func (r *replay) newScope() *scope { return &scope{replay: r, moment: 1} }

// key returns the key of an atom, in a buffer that the next call reuses.
func (s *scope) key(atom pddl.Atom) []byte {
	s.buffer = appendKey(s.buffer[:0], atom, s.objects)
	return s.buffer
}

// number returns the value of n, or NaN if it is undefined.
func (s *scope) number(n *pddl.Number) float64 {
	var value float64
	switch n.Kind {
	case pddl.Literal:
		value = n.Value
	case pddl.Fluent:
		value = s.fluent(n.Atom)
	case pddl.Parameter:
		value = s.reals[n.Variable.Slot]
	case pddl.TotalTime:
		value = s.clock
	case pddl.Sum:
		for _, arg := range n.Args {
			value += s.number(arg)
		}
	case pddl.Minus:
		if value = s.number(n.Args[0]); len(n.Args) == 1 {
			return -value
		}
		value -= s.number(n.Args[1])
	case pddl.Call:
		value = s.call(n)
	}
	if math.IsInf(value, 0) {
		return math.NaN()
	}
	return value
}

// fluent returns a fluent's value at the scope's moment. One that has just been given its first
// value has it at every moment, since it comes from nowhere.
func (s *scope) fluent(atom pddl.Atom) float64 {
	key := s.key(atom)
	after, defined := s.state.values[string(key)]
	if !defined {
		return math.NaN()
	}
	if s.moment < 1 {
		if before, moved := s.before[string(key)]; moved {
			return path{before, after, s.bends[string(key)]}.at(s.moment)
		}
	}
	return after
}

func (s *scope) call(n *pddl.Number) float64 {
	var room [4]float64
	args := room[:0]
	for _, arg := range n.Args {
		value := s.number(arg)
		if math.IsNaN(value) {
			return value
		}
		args = append(args, value)
	}
	return compute(n.Op, args)
}

// point returns that of an `inside`, or the origin of the first placed shape of a `touches`.
func (s *scope) point(inside *pddl.Formula) geom.Point {
	return geom.Point{X: s.number(inside.Numbers[0]), Y: s.number(inside.Numbers[1])}
}

func isDefined(p geom.Point) bool { return !math.IsNaN(p.X) && !math.IsNaN(p.Y) }

func (s *scope) shape(inside *pddl.Formula) *geom.Shape {
	return s.model.Objects[s.objects.object(inside.Terms[0])].Shape
}

// gap is the left side of a comparison less the right.
func (s *scope) gap(comparison *pddl.Formula) float64 {
	return s.number(comparison.Numbers[0]) - s.number(comparison.Numbers[1])
}

// holds judges f at the scope's moment.
func (s *scope) holds(f *pddl.Formula) bool {
	switch f.Kind {
	case pddl.And, pddl.Or, pddl.Imply:
		decisive := decisiveValue(f)
		for i, part := range f.Parts {
			if s.holds(part) == partValue(f, i, decisive) {
				return decisive
			}
		}
		return !decisive
	case pddl.Not:
		return !s.holds(f.Parts[0])
	case pddl.Forall, pddl.Exists:
		decisive := decisiveValue(f)
		found := s.search(f.Variables, f.Parts[0], decisive, func() bool { return s.holds(f.Parts[0]) == decisive })
		return found == decisive
	case pddl.Holds:
		if f.Derivation != nil {
			return len(s.derive(f.Atom, inquiry{derivation: f.Derivation, moment: s.moment})) > 0
		}
		return s.state.facts[string(s.key(f.Atom))]
	case pddl.SameObject:
		return s.objects.object(f.Terms[0]) == s.objects.object(f.Terms[1])
	case pddl.Compare:
		return relates(f.Relation, s.gap(f), pddl.Tolerance+s.slack)
	case pddl.Touches:
		return s.distance(f) <= pddl.Tolerance
	default:
		shape, p := s.shape(f), s.point(f)
		return shape != nil && isDefined(p) && shape.Contains(p, pddl.Tolerance)
	}
}

// decisiveValue is the value that a single part or binding can force on a connective or quantifier.
func decisiveValue(f *pddl.Formula) bool { return f.Kind != pddl.And && f.Kind != pddl.Forall }

// partValue is the value with which part i of a connective pulls it toward the given value.
func partValue(f *pddl.Formula, i int, value bool) bool {
	negated := f.Kind == pddl.Not || f.Kind == pddl.Imply && i == 0
	return value != negated
}

// relates compares a gap with zero, which it may miss by the allowance unless the relation is
// strict. Every relation is false of NaN.
func relates(relation pddl.Relation, gap, allowance float64) bool {
	switch relation {
	case pddl.Less:
		return gap < -pddl.Tolerance
	case pddl.LessOrEqual:
		return gap <= allowance
	case pddl.Equal:
		return math.Abs(gap) <= allowance
	case pddl.GreaterOrEqual:
		return gap >= -allowance
	default:
		return gap > pddl.Tolerance
	}
}
