package solve

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

func (t *transcript) fluentIn(f int, terms []nlp.Term) nlp.Term {
	if terms[f] != noTerm {
		return terms[f]
	}
	constant := t.Constant(t.Values[f])
	if t.IsOpen(f) && t.terms[f] == noTerm { // so that an unchanged fluent is the same term
		t.terms[f], terms[f] = constant, constant
	}
	return constant
}

func (t *transcript) fluent(f int) nlp.Term { return t.fluentIn(f, t.terms) }

// term translates an expression in the current state.
func (t *transcript) term(e *expr.Expr, unknowns []nlp.Term) nlp.Term {
	switch e.Op {
	case expr.Const:
		return t.Constant(e.Value)
	case expr.Param:
		return unknowns[e.Index]
	case expr.Fluent:
		if t.IsTally(e.Index) {
			return t.fluent(e.Index)
		}
		return t.Shorten(t.fluent(e.Index))
	case expr.Gap: // it has no smooth form
		return t.Constant(e.Eval(t.valuesNow(), t.valuesOf(unknowns)))
	}
	var room [4]nlp.Term
	args := room[:0]
	for _, arg := range e.Args {
		args = append(args, t.term(arg, unknowns))
	}
	if e.Op == expr.Linear {
		return t.Linear(e.Value, e.Weights, args)
	}
	return t.Apply(e.Op, args...)
}

func (t *transcript) valuesOf(terms []nlp.Term) []float64 {
	values := make([]float64, len(terms))
	for i, term := range terms {
		values[i] = t.Value(term)
	}
	return values
}

func (t *transcript) valuesNow() []float64 {
	values := slices.Clone(t.Values)
	for f, term := range t.terms {
		if term != noTerm {
			values[f] = t.Value(term)
		}
	}
	return values
}

// change carries out a happening's effects on open fluents, and returns those that it changed.
func (t *transcript) change(s *timeline.Snap, unknowns []nlp.Term) (changed []int) {
	effects := s.Changes
	var updates []task.Update
	var amounts []nlp.Term
	for i := range effects {
		if e := &effects[i]; e.When.IsEmpty() || t.decide(&e.When, unknowns) {
			for _, u := range e.Updates {
				updates, amounts = append(updates, u), append(amounts, t.term(u.Amount, unknowns))
			}
		}
	}
	for i, u := range updates {
		if !u.Assign {
			amounts[i] = t.Add(t.fluent(u.Fluent), amounts[i])
		}
		t.noteDeed(s.Op, u.Fluent, t.Sub(amounts[i], t.fluent(u.Fluent)))
		t.terms[u.Fluent], changed = amounts[i], append(changed, u.Fluent)
	}
	return changed
}
