package task

import "slices"

// The functions here let another package build a task from a ground one, in the same tidy form.

// Never returns the condition that no state meets.
func Never() Condition { return never() }

// AllOf returns the conjunction of the parts.
func AllOf(parts ...Condition) Condition { return allOf(parts...) }

// AnyOf returns the disjunction of the alternatives.
func AnyOf(alternatives ...Condition) Condition { return anyOf(alternatives...) }

// Not returns the condition that holds exactly when c does not.
func Not(c Condition) Condition { return negation(c) }

// Disjuncts splits c at its outermost disjunction, as the entries of Task.Forbidden are split.
func Disjuncts(c Condition) []Condition { return disjuncts(c) }

// Tidied returns a copy of the effects with the unconditional ones merged and first, the increases
// of each fluent added up, and nothing that changes nothing.
func Tidied(effects []Effect) []Effect {
	effects = slices.Clone(effects)
	for i, e := range effects {
		effects[i] = Effect{When: e.When, Add: slices.Clone(e.Add), Delete: slices.Clone(e.Delete), Updates: slices.Clone(e.Updates)}
	}
	return tidyEffects(effects)
}

// Derived returns the task that has t's public parts, with the roles of its fluents and the indices
// of its events made afresh. It has no Definitions, and so gives no proofs.
func (t *Task) Derived() *Task {
	out := &Task{
		Model: t.Model, Facts: t.Facts, Fluents: slices.Clone(t.Fluents), Actions: t.Actions, Events: t.Events,
		Forbidden: t.Forbidden, Init: t.Init, Goal: t.Goal, Cost: t.Cost, Clock: t.Clock, Axioms: t.Axioms,
		MayOverlap: t.MayOverlap, Narrowed: true,
		eventIndex: newWatchlist(t.Events), forbiddenIndex: newWatchlist(t.Forbidden),
	}
	for i := range out.Fluents {
		out.Fluents[i].Role = Unread
	}
	out.assignRoles()
	return out
}
