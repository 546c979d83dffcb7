package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// never returns the condition that no state meets.
func never() Condition { return Condition{Choices: [][]Condition{nil}} }

// IsEmpty reports whether c has no entries, and so always holds.
func (c *Condition) IsEmpty() bool { return c.entries() == 0 }

// IsNever reports whether c has an empty choice, and so never holds.
func (c *Condition) IsNever() bool {
	return slices.ContainsFunc(c.Choices, func(choice []Condition) bool { return len(choice) == 0 })
}

func (c *Condition) entries() int {
	return len(c.True) + len(c.False) + len(c.Comparisons) + len(c.Memberships) + len(c.Choices)
}

// Parts returns each entry of c as a condition of its own, the facts first.
func (c *Condition) Parts() []Condition {
	parts := make([]Condition, 0, c.entries())
	for one := range slices.Chunk(c.True, 1) {
		parts = append(parts, Condition{True: one})
	}
	for one := range slices.Chunk(c.False, 1) {
		parts = append(parts, Condition{False: one})
	}
	for one := range slices.Chunk(c.Comparisons, 1) {
		parts = append(parts, Condition{Comparisons: one})
	}
	for one := range slices.Chunk(c.Memberships, 1) {
		parts = append(parts, Condition{Memberships: one})
	}
	for one := range slices.Chunk(c.Choices, 1) {
		parts = append(parts, Condition{Choices: one})
	}
	return parts
}

// All returns the conjunction of some conditions.
func All(parts []Condition) (all Condition) {
	for _, c := range parts {
		all.True, all.False = append(all.True, c.True...), append(all.False, c.False...)
		all.Comparisons, all.Memberships = append(all.Comparisons, c.Comparisons...), append(all.Memberships, c.Memberships...)
		all.Choices = append(all.Choices, c.Choices...)
	}
	return all
}

// Walk calls visit for c and for every alternative within it.
func (c *Condition) Walk(visit func(part *Condition)) {
	visit(c)
	for _, choice := range c.Choices {
		for i := range choice {
			choice[i].Walk(visit)
		}
	}
}

// Leaves calls visit for each occurrence of a fluent or parameter in c.
func (c *Condition) Leaves(visit func(leaf *expr.Expr)) {
	c.Walk(func(part *Condition) {
		for _, comparison := range part.Comparisons {
			comparison.Expr.Leaves(visit)
		}
		for _, m := range part.Memberships {
			m.X.Leaves(visit)
			m.Y.Leaves(visit)
		}
	})
}

func (r Relation) isStrict() bool { return r == Above || r == NonZero }

// Negated returns the comparison that holds exactly when c does not.
func (c Comparison) Negated() Comparison {
	c.IfUndefined = !c.IfUndefined
	switch c.Relation {
	case AtLeast:
		c.Expr, c.Relation = expr.Scale(-1, c.Expr), Above
	case Above:
		c.Expr, c.Relation = expr.Scale(-1, c.Expr), AtLeast
	case Zero:
		c.Relation = NonZero
	case NonZero:
		c.Relation = Zero
	}
	return c
}

// The methods that extend a condition report false once it can no longer hold.

func (c *Condition) addFact(f Fact, truth bool) {
	if truth {
		c.True = append(c.True, f)
	} else {
		c.False = append(c.False, f)
	}
}

func (c *Condition) addComparison(comparison Comparison) bool {
	if comparison.Expr.Op == expr.Const {
		return comparison.Accepts(comparison.Expr.Value)
	}
	c.Comparisons = append(c.Comparisons, comparison)
	return true
}

func (c *Condition) addMembership(m Membership) bool {
	undefined := func(e *expr.Expr) bool { return e.Op == expr.Const && !isFinite(e.Value) }
	switch {
	case m.Shape == nil || undefined(m.X) || undefined(m.Y):
		return m.Outside
	case m.X.Op == expr.Const && m.Y.Op == expr.Const:
		return m.Holds(nil, nil)
	}
	c.Memberships = append(c.Memberships, m)
	return true
}

func (c *Condition) addAll(other Condition) {
	c.True = append(c.True, other.True...)
	c.False = append(c.False, other.False...)
	c.Comparisons = append(c.Comparisons, other.Comparisons...)
	c.Memberships = append(c.Memberships, other.Memberships...)
	c.Choices = append(c.Choices, other.Choices...)
}

// addChoice requires one of the alternatives, flattening those that are choices themselves.
func (c *Condition) addChoice(alternatives []Condition) bool {
	flat := make([]Condition, 0, len(alternatives))
	for _, alternative := range alternatives {
		switch {
		case alternative.IsEmpty():
			return true
		case alternative.entries() == 1 && len(alternative.Choices) == 1:
			flat = append(flat, alternative.Choices[0]...)
		default:
			flat = append(flat, alternative)
		}
	}
	if len(flat) == 1 {
		c.addAll(flat[0])
	} else if len(flat) > 1 {
		c.Choices = append(c.Choices, flat)
	}
	return len(flat) > 0
}

// tidied returns c without repeated facts, or never if it is impossible or contradicts itself.
func (c *Condition) tidied(possible bool) Condition {
	c.True, c.False = sortedSet(c.True), sortedSet(c.False)
	for _, f := range c.False {
		if _, clash := slices.BinarySearch(c.True, f); clash {
			return never()
		}
	}
	if !possible || c.IsNever() {
		return never()
	}
	return *c
}

func sortedSet(facts []Fact) []Fact {
	slices.Sort(facts)
	return slices.Compact(facts)
}

func allOf(parts ...Condition) Condition {
	var all Condition
	for _, part := range parts {
		all.addAll(part)
	}
	return all.tidied(true)
}

func anyOf(alternatives ...Condition) Condition {
	var c Condition
	return c.tidied(c.addChoice(alternatives))
}

func negation(c Condition) Condition {
	var alternatives []Condition
	for _, f := range c.True {
		alternatives = append(alternatives, Condition{False: []Fact{f}})
	}
	for _, f := range c.False {
		alternatives = append(alternatives, Condition{True: []Fact{f}})
	}
	for _, comparison := range c.Comparisons {
		alternatives = append(alternatives, Condition{Comparisons: []Comparison{comparison.Negated()}})
	}
	for _, m := range c.Memberships {
		m.Outside = !m.Outside
		alternatives = append(alternatives, Condition{Memberships: []Membership{m}})
	}
	for _, choice := range c.Choices {
		none := make([]Condition, len(choice))
		for i := range choice {
			none[i] = negation(choice[i])
		}
		alternatives = append(alternatives, allOf(none...))
	}
	return anyOf(alternatives...)
}

// disjuncts splits c at its outermost disjunction. A lone choice beside plain facts is
// multiplied out, so that each region of a guarded constraint gets an entry of its own.
func disjuncts(c Condition) []Condition {
	if len(c.Choices) != 1 || len(c.Comparisons)+len(c.Memberships) > 0 {
		return []Condition{c}
	}
	split := make([]Condition, 0, len(c.Choices[0]))
	for _, alternative := range c.Choices[0] {
		split = append(split, disjuncts(allOf(Condition{True: c.True, False: c.False}, alternative))...)
	}
	return split
}
