package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// The facts of a pddl.Derivation are found on demand, as a least fixed point. Each fact that is asked for starts as
// false, and is judged again whenever one that it read has grown. Its value is a set of moments, so the same
// iteration sweeps a recursive predicate that reads numbers and regions.

// inquiry is one way to judge the facts of a derivation in the latest change: at a moment, or swept under a reading.
type inquiry struct {
	derivation *pddl.Derivation
	sweeping   bool
	moment     float64
	reading    reading
}

// derivedFact is a ground fact of a derivation.
type derivedFact struct {
	symbol  int
	objects binding
	during  moments
	// readers holds the facts that have been judged with the present value of this one.
	readers []*derivedFact
	due     bool
}

// findings holds the facts of an inquiry.
type findings struct {
	facts map[string]*derivedFact
	due   []*derivedFact
	// judging is nil unless the iteration is under way.
	judging *derivedFact
}

func (f *findings) schedule(fact *derivedFact) {
	if !fact.due {
		fact.due, f.due = true, append(f.due, fact)
	}
}

// derive returns the moments at which an atom of the inquiry's derivation holds: all or none, unless that sweeps.
func (s *scope) derive(atom pddl.Atom, how inquiry) moments {
	found := s.findings[how]
	if found == nil {
		found = &findings{facts: map[string]*derivedFact{}}
		s.findings[how] = found
	}
	fact := found.facts[string(s.key(atom))]
	if fact == nil {
		fact = &derivedFact{symbol: atom.Symbol}
		for _, arg := range atom.Args {
			fact.objects = append(fact.objects, s.objects.object(arg))
		}
		found.facts[string(s.key(atom))] = fact
		found.schedule(fact)
	}
	if found.judging != nil {
		fact.readers = append(fact.readers, found.judging)
		return fact.during
	}
	for len(found.due) > 0 {
		next := found.due[0]
		found.due, found.judging, next.due = found.due[1:], next, false
		if grown := next.during.union(s.applyAxioms(next, how)); !slices.Equal(grown, next.during) {
			for _, reader := range next.readers {
				found.schedule(reader)
			}
			next.during, next.readers = grown, nil
		}
	}
	found.judging = nil
	return fact.during
}

func (r *replay) applyAxioms(fact *derivedFact, how inquiry) (during moments) {
	isStranger := func(v *pddl.Variable) bool { return !hasObject(v, fact.objects[v.Slot]) }
	for _, axiom := range how.derivation.Axioms {
		rule := axiom.Phases[atStart]
		if during.isWhole() || fact.during.isWhole() || rule.Effects[0].Atom.Symbol != fact.symbol || slices.ContainsFunc(axiom.Parameters, isStranger) {
			continue
		}
		s := &scope{replay: r, objects: slices.Clone(fact.objects), moment: how.moment}
		if how.sweeping {
			during = during.union(s.sweep(rule.Condition, true, how.reading))
		} else {
			during = allOrNone(s.holds(rule.Condition))
		}
	}
	return during
}
