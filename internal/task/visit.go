package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// EachCondition visits every conjunction in the task, nested ones included.
func (t *Task) EachCondition(visit func(*Condition)) {
	withEffects := func(c *Condition, effects []Effect) {
		c.Walk(visit)
		for i := range effects {
			effects[i].When.Walk(visit)
		}
	}
	t.Goal.Walk(visit)
	for _, action := range t.Actions {
		for i := range action.Phases {
			phase := &action.Phases[i]
			withEffects(&phase.Pre, phase.Effects)
			for j := range phase.Breach {
				phase.Breach[j].Walk(visit)
			}
		}
	}
	for _, e := range slices.Concat(t.Events, t.Forbidden) {
		withEffects(&e.When, e.Effects)
	}
}

// Matters reports whether a condition or the cost depends on a fluent.
func (t *Task) Matters(fluent int) bool { return t.Fluents[fluent].Role != Unread }

// IsGuarded reports whether a condition depends on a fluent.
func (t *Task) IsGuarded(fluent int) bool { return t.Fluents[fluent].Role == Guarded }

// Written lists the fluents that matter among those that the effects change.
func (t *Task) Written(effects []Effect) []int {
	var room [16]int // enough for most, so that only the result is allocated
	fluents := room[:0]
	for i := range effects {
		for _, u := range effects[i].Updates {
			if t.Matters(u.Fluent) && !slices.Contains(fluents, u.Fluent) {
				fluents = append(fluents, u.Fluent)
			}
		}
	}
	return append([]int(nil), fluents...)
}

// Read lists in order the fluents that a condition reads, with those that effects which matter read.
func (t *Task) Read(c *Condition, effects []Effect) []int {
	var room [16]int // enough for most, so that only the result is allocated
	fluents := room[:0]
	note := func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent {
			fluents = append(fluents, leaf.Index)
		}
	}
	c.Leaves(note)
	for i := range effects {
		effects[i].When.Leaves(note)
		for _, u := range effects[i].Updates {
			if t.Matters(u.Fluent) {
				u.Amount.Leaves(note)
			}
		}
	}
	slices.Sort(fluents)
	return append([]int(nil), slices.Compact(fluents)...)
}

// Permits reports whether the facts let the condition hold, given suitable numbers.
func (c *Condition) Permits(facts FactSet) bool {
	if !c.FactsHold(facts) {
		return false
	}
	for _, choice := range c.Choices {
		if FirstPermitted(choice, facts) == nil {
			return false
		}
	}
	return true
}

// FirstPermitted returns the first alternative that the facts let hold, or nil.
func FirstPermitted(choice []Condition, facts FactSet) *Condition {
	for i := range choice {
		if choice[i].Permits(facts) {
			return &choice[i]
		}
	}
	return nil
}

// IsNumeric reports whether some alternative of a choice reads a fluent or a parameter.
func IsNumeric(choice []Condition) bool {
	numeric := false
	for i := range choice {
		choice[i].Leaves(func(*expr.Expr) { numeric = true })
	}
	return numeric
}

// And returns the conjunction of two conditions, entry for entry.
func (c Condition) And(d Condition) Condition {
	return Condition{
		True: slices.Concat(c.True, d.True), False: slices.Concat(c.False, d.False),
		Comparisons: slices.Concat(c.Comparisons, d.Comparisons),
		Memberships: slices.Concat(c.Memberships, d.Memberships), Choices: slices.Concat(c.Choices, d.Choices),
	}
}

// Mapped returns a copy of the condition with each of its expressions changed.
func (c Condition) Mapped(change func(*expr.Expr) *expr.Expr) Condition {
	c = c.And(Condition{})
	for i := range c.Comparisons {
		c.Comparisons[i].Expr = change(c.Comparisons[i].Expr)
	}
	for i, in := range c.Memberships {
		c.Memberships[i].X, c.Memberships[i].Y = change(in.X), change(in.Y)
	}
	for i, choice := range c.Choices {
		c.Choices[i] = make([]Condition, len(choice))
		for j := range choice {
			c.Choices[i][j] = choice[j].Mapped(change)
		}
	}
	return c
}

// maxWays caps the conjunctions into which Ways expands one condition, as they multiply.
const maxWays = 512

// Ways multiplies out those of the condition's choices that pass the test, toward disjunctive
// normal form. A condition that has too many ways to hold is returned whole.
func (c Condition) Ways(wanted func(choice []Condition) bool) []Condition {
	at := slices.IndexFunc(c.Choices, wanted)
	if at < 0 {
		return []Condition{c}
	}
	count := 1
	for _, choice := range c.Choices {
		if wanted(choice) {
			count *= len(choice)
		}
		if count > maxWays {
			return []Condition{c}
		}
	}
	rest := c
	rest.Choices = slices.Delete(slices.Clone(c.Choices), at, at+1)
	var ways []Condition
	for _, alternative := range c.Choices[at] {
		ways = append(ways, rest.And(alternative).Ways(wanted)...)
		if len(ways) > maxWays {
			return []Condition{c}
		}
	}
	return ways
}

// ChangesFacts reports whether effects may leave some fact other than a precondition found it.
func ChangesFacts(pre *Condition, effects []Effect) bool {
	for _, e := range effects {
		for _, f := range e.Add {
			if !slices.Contains(pre.True, f) {
				return true
			}
		}
		for _, f := range e.Delete {
			if !slices.Contains(pre.False, f) && !slices.Contains(e.Add, f) {
				return true
			}
		}
	}
	return false
}
