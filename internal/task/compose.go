package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// compose returns the single change that does what the phases do in turn.
func (g *grounder) compose(phases []Phase) Phase {
	whole := phases[0]
	for _, next := range phases[1:] {
		if next.Pre.IsEmpty() && len(next.Effects) == 0 {
			continue
		}
		cases := 0
		both := g.sequence(whole.Effects, next, &cases)
		whole = Phase{Pre: withoutRepeats(allOf(whole.Pre, both.Pre)), Effects: both.Effects}
	}
	return whole
}

// sequence returns the change made by the first effects and then the second phase, and the second
// phase's condition, all read in the state before. Where a conditional effect meets the other
// side, it treats the two cases apart.
func (g *grounder) sequence(first []Effect, second Phase, cases *int) Phase {
	*cases++
	if g.limit(*cases, 2*maxCases, "cases of conditional effects in one durative action"); g.err != nil {
		return Phase{}
	}
	always, conditional := unconditional(first)
	if always.isFaulty() {
		return Phase{Pre: never()}
	}
	if len(conditional) > 0 {
		if i := firstConditional(first, second.footprint()); i >= 0 {
			with, without := decided(first, i)
			return either(first[i].When, g.sequence(with, second, cases), g.sequence(without, second, cases))
		}
	}
	later, laterConditional := unconditional(second.Effects)
	if later.isFaulty() {
		return Phase{Pre: never()}
	}
	if len(laterConditional) > 0 {
		written := footprint{}
		written.addChanges(&always)
		if i := firstConditional(second.Effects, written); i >= 0 {
			with, without := decided(second.Effects, i)
			both := either(always.regress(second.Effects[i].When),
				g.sequence(first, Phase{Effects: with}, cases), g.sequence(first, Phase{Effects: without}, cases))
			return Phase{Pre: allOf(always.regress(second.Pre), both.Pre), Effects: both.Effects}
		}
	}
	effects := append([]Effect{always.then(later)}, conditional...)
	for _, e := range laterConditional {
		e.When, e.Updates = always.regress(e.When), always.updatesAfter(e.Updates)
		effects = append(effects, e)
	}
	pre := always.regress(second.Pre)
	for _, u := range later.Updates {
		// A value that is overwritten must still have been defined.
		if _, found := always.update(u.Fluent); found && u.Assign {
			if lost := always.ValueAfter(g.fluents[u.Fluent]); g.unvalued || !IsLinear(lost) {
				pre = pre.tidied(pre.addComparison(Comparison{Expr: expr.Call(expr.Abs, lost)}))
			}
		}
	}
	return Phase{Pre: pre, Effects: tidyEffects(effects)}
}

// footprint returns all that the phase reads or writes.
func (p *Phase) footprint() footprint {
	touched := footprint{}
	touched.addCondition(&p.Pre)
	for i := range p.Effects {
		touched.addCondition(&p.Effects[i].When)
		touched.addChanges(&p.Effects[i])
		for _, u := range p.Effects[i].Updates {
			u.Amount.Leaves(touched.addLeaf)
		}
	}
	return touched
}

// either returns the phase that is yes where the condition holds and no elsewhere.
func either(when Condition, yes, no Phase) Phase {
	otherwise := negation(when)
	both := Phase{Effects: tidyEffects(append(guarded(when, yes.Effects), guarded(otherwise, no.Effects)...))}
	if !yes.Pre.IsEmpty() || !no.Pre.IsEmpty() {
		both.Pre = anyOf(allOf(when, yes.Pre), allOf(otherwise, no.Pre))
	}
	return both
}

func (e *Effect) updatesAfter(updates []Update) []Update {
	updates = slices.Clone(updates)
	for i := range updates {
		updates[i].Amount = e.ValueAfter(updates[i].Amount)
	}
	return updates
}

// then joins two tidy, unconditional effects that happen in turn.
func (e *Effect) then(later Effect) Effect {
	both := Effect{
		Add:     slices.Clone(later.Add),
		Delete:  slices.Concat(e.Delete, later.Delete),
		Updates: e.updatesAfter(later.Updates),
	}
	for _, f := range e.Add {
		if !holdsFact(later.Delete, f) {
			both.Add = append(both.Add, f)
		}
	}
	for i, u := range both.Updates {
		if earlier, found := e.update(u.Fluent); found && !u.Assign {
			both.Updates[i] = Update{Fluent: u.Fluent, Assign: earlier.Assign, Amount: expr.Sum(earlier.Amount, u.Amount)}
		}
	}
	for _, u := range e.Updates {
		if _, found := later.update(u.Fluent); !found {
			both.Updates = append(both.Updates, u)
		}
	}
	return both
}

// withoutRepeats drops the repeated tests that an `over all` condition leaves behind.
func withoutRepeats(c Condition) Condition {
	c.Comparisons = distinct(c.Comparisons, func(a, b Comparison) bool {
		return a.Relation == b.Relation && a.IfUndefined == b.IfUndefined && a.Expr.Equal(b.Expr)
	})
	c.Memberships = distinct(c.Memberships, func(a, b Membership) bool {
		return a.Shape == b.Shape && a.Outside == b.Outside && a.X.Equal(b.X) && a.Y.Equal(b.Y)
	})
	return c
}

// distinct drops repeats from a short list. A long one stays as it is, since the work is quadratic.
func distinct[T any](list []T, same func(a, b T) bool) []T {
	const short = 256
	if len(list) > short {
		return list
	}
	kept := list[:0]
	for _, item := range list {
		if !slices.ContainsFunc(kept, func(other T) bool { return same(item, other) }) {
			kept = append(kept, item)
		}
	}
	return kept
}
