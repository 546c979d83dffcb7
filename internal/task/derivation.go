package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

func axiomSchemas(m *pddl.Model) (schemas []*pddl.Action) {
	for _, d := range m.Derivations {
		schemas = append(schemas, d.Axioms...)
	}
	return schemas
}

// axiomsOf grounds the axioms of a derivation for the facts that may change.
func (g *grounder) axiomsOf(d *pddl.Derivation) (axioms []Axiom) {
	g.eachBinding(axiomRule, func(schema *pddl.Action, _ []pddl.ObjectID) {
		if !slices.Contains(d.Axioms, schema) {
			return
		}
		rule := schema.Phases[0]
		if head := *g.lookUp(g.predicates, rule.Effects[0].Atom); head.flips() {
			if when := g.condition(rule.Condition, true); !when.IsNever() {
				axioms = append(axioms, Axiom{Fact: Fact(head.index), When: when, Stratum: d.Stratum})
			}
		}
	})
	return axioms
}

// foldDerived fixes the derived facts that hold in every state or in none, so that grounding folds them away like any
// other that never changes. Pruning cannot do that, since it keeps the facts that only support each other in a circle.
func (g *grounder) foldDerived() {
	if len(g.model.Derivations) == 0 {
		return
	}
	g.fixDerived()
	g.sift()
	g.siftAgain()
	g.fixDerived()
}

// fixDerived needs the atoms to have numbers, which it then takes back.
func (g *grounder) fixDerived() {
	scratch := &Task{}
	g.numberAtoms(scratch)
	for _, d := range g.model.Derivations {
		own, atoms := make(FactSet, len(scratch.Init.Facts)), []*groundAtom{}
		for _, schema := range d.Axioms {
			all := g.predicates[schema.Phases[0].Effects[0].Atom.Symbol].atoms
			for i := range all {
				if all[i].flips() && !own.Has(Fact(all[i].index)) {
					own.Add(Fact(all[i].index))
					atoms = append(atoms, &all[i])
				}
			}
		}
		axioms := g.axiomsOf(d)
		sure, possible := g.derivable(axioms, own, false), g.derivable(axioms, own, true)
		for _, atom := range atoms {
			atom.initial, atom.raised = sure.Has(Fact(atom.index)), possible.Has(Fact(atom.index))
		}
	}
	g.fluents, g.size = nil, 0
}

// derivable returns the least fixed point of the axioms of some facts, if all their other tests have one outcome.
func (g *grounder) derivable(axioms []Axiom, own FactSet, outcome bool) FactSet {
	derived := make(FactSet, len(own))
	var holds func(c Condition) bool
	holds = func(c Condition) bool {
		return (outcome || len(c.False)+len(c.Comparisons)+len(c.Memberships) == 0) &&
			!slices.ContainsFunc(c.True, func(f Fact) bool { return !derived.Has(f) && (own.Has(f) || !outcome) }) &&
			!slices.ContainsFunc(c.Choices, func(choice []Condition) bool { return !slices.ContainsFunc(choice, holds) })
	}
	for grew := true; grew; {
		grew = false
		for _, a := range axioms {
			if g.running() && !derived.Has(a.Fact) && holds(a.When) {
				derived.Add(a.Fact)
				grew = true
			}
		}
	}
	return derived
}

func (g *grounder) groundAxioms(t *Task) {
	for _, d := range g.model.Derivations {
		t.Axioms = append(t.Axioms, g.axiomsOf(d)...)
	}
	if len(t.Axioms) == 0 {
		return
	}
	t.Derive(t.Init)
	// Whatever asks which atoms the conditions read, to tell states apart or to drop what is unread, must hear of those
	// that only axioms read. So they are listed in a forbidden condition that fails at its first test.
	fact, bodies := []Fact{t.Axioms[0].Fact}, make([]Condition, len(t.Axioms))
	for i, a := range t.Axioms {
		bodies[i] = a.When
	}
	t.Forbidden = append(t.Forbidden, &Event{Name: "the derived predicates", When: Condition{True: fact, False: fact, Choices: [][]Condition{bodies}}})
}
