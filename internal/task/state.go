package task

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Has reports whether f is in the set.
func (s FactSet) Has(f Fact) bool { return s[f>>6]&(1<<(f&63)) != 0 }

// Add puts f in the set.
func (s FactSet) Add(f Fact) { s[f>>6] |= 1 << (f & 63) }

// Remove takes f out of the set.
func (s FactSet) Remove(f Fact) { s[f>>6] &^= 1 << (f & 63) }

// Clone returns a state that shares no memory with s.
func (s State) Clone() State {
	return State{Facts: slices.Clone(s.Facts), Values: slices.Clone(s.Values)}
}

// CopyFrom makes s equal to other, in the memory that s already has if that is enough.
func (s *State) CopyFrom(other State) {
	s.Facts = append(s.Facts[:0], other.Facts...)
	s.Values = append(s.Values[:0], other.Values...)
}

// Holds reports whether the condition is true in s.
func (c *Condition) Holds(s State, params []float64) bool {
	if !c.FactsHold(s.Facts) {
		return false
	}
	for _, comparison := range c.Comparisons {
		if !comparison.Holds(s.Values, params) {
			return false
		}
	}
	for _, membership := range c.Memberships {
		if !membership.Holds(s.Values, params) {
			return false
		}
	}
choices:
	for _, choice := range c.Choices {
		for i := range choice {
			if choice[i].Holds(s, params) {
				continue choices
			}
		}
		return false
	}
	return true
}

// FactsHold reports whether the condition's own facts, those outside its choices, are as it needs.
func (c *Condition) FactsHold(facts FactSet) bool {
	for _, f := range c.True {
		if !facts.Has(f) {
			return false
		}
	}
	for _, f := range c.False {
		if facts.Has(f) {
			return false
		}
	}
	return true
}

// Holds reports whether the comparison is true, under the language's tolerance.
func (c Comparison) Holds(values, params []float64) bool {
	return c.Accepts(c.Expr.Eval(values, params))
}

// Accepts reports whether the comparison is true when its expression has the value v.
func (c Comparison) Accepts(v float64) bool {
	switch {
	case math.IsNaN(v):
		return c.IfUndefined
	case c.Relation == AtLeast:
		return v >= -pddl.Tolerance
	case c.Relation == Above:
		return v > pddl.Tolerance
	default:
		return (math.Abs(v) <= pddl.Tolerance) == (c.Relation == Zero)
	}
}

// Holds reports whether the membership is true, under the language's tolerance.
func (m Membership) Holds(values, params []float64) bool {
	p := m.point(values, params)
	return (isDefined(p) && m.Shape.Contains(p, pddl.Tolerance)) != m.Outside
}

func (m Membership) point(values, params []float64) geom.Point {
	return geom.Point{X: m.X.Eval(values, params), Y: m.Y.Eval(values, params)}
}

func isDefined(p geom.Point) bool { return isFinite(p.X) && isFinite(p.Y) }

func isFinite(v float64) bool { return math.Abs(v) <= math.MaxFloat64 }
