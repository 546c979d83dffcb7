package pddl

import (
	"slices"

	"github.com/mxplan/mxplan/internal/source"
)

// goalText is a goal as it is read again for each amendment.
type goalText struct {
	conjuncts []excerpt
	// waived lists the facts that a `forall` no longer asks for.
	waived []excerpt
}

// excerpt is a part of some text.
type excerpt struct {
	file *source.File
	*node
}

// writtenGoal returns the goal of the problem's text.
func (a *amender) writtenGoal() *goalText {
	goal := &goalText{}
	var flatten func(n *node)
	flatten = func(n *node) {
		if n.head() != "and" {
			goal.conjuncts = append(goal.conjuncts, excerpt{a.file, n})
			return
		}
		for i := range n.args() {
			flatten(&n.args()[i])
		}
	}
	flatten(&a.only(":goal").items[1])
	return goal
}

// amendedGoal is a goal that is being changed. It has a formula for each conjunct.
type amendedGoal struct {
	*amender
	goalText
	parts []*Formula
}

// readGoalText reads a goal, less the simple conditions on objects that are gone. Any other mention of one is a fault.
func (a *amender) readGoalText(text *goalText) *amendedGoal {
	g := &amendedGoal{amender: a}
	a.beginScope()
	for _, e := range text.conjuncts {
		if !isSimple(e.node) || !a.namesRemoved(e.node) {
			a.file = e.file
			g.conjuncts, g.parts = append(g.conjuncts, e), append(g.parts, a.formula(e.node))
		}
	}
	for _, e := range text.waived {
		if !a.namesRemoved(e.node) {
			a.file = e.file
			g.waive(e.node)
		}
	}
	return g
}

// isSimple reports whether a condition is a fact, a comparison or a test of a region, or the negation of one.
func isSimple(n *node) bool {
	if n.head() == "not" {
		return isSimple(&n.items[1])
	}
	return !slices.Contains([]string{"and", "or", "imply", "forall", "exists"}, n.head())
}

func (a *amender) namesRemoved(n *node) bool {
	if n.head() == "" {
		return a.removed[n.text] || slices.ContainsFunc(n.items, func(item node) bool { return a.namesRemoved(&item) })
	}
	return slices.ContainsFunc(n.args(), func(item node) bool { return a.namesRemoved(&item) })
}

// atomOf reads a fact of a goal, which may be a derived one.
func (g *amendedGoal) atomOf(list *node) (Atom, bool) {
	if !g.isFact(list) {
		g.explainBadFact(list, "a fact")
		return Atom{}, false
	}
	return g.atom(&g.predicates, list)
}

func (g *amendedGoal) add(list *node) {
	if _, sound := g.atomOf(list); sound {
		g.conjuncts, g.parts = append(g.conjuncts, excerpt{g.file, list}), append(g.parts, g.formula(list))
	}
}

func (g *amendedGoal) remove(list *node) {
	fact, sound := g.atomOf(list)
	if !sound {
		return
	}
	found := g.waive(list)
	for i, part := range slices.Backward(g.parts) {
		if atom, isFact := part.fact(); isFact && atom.equals(fact) {
			g.conjuncts, g.parts, found = slices.Delete(g.conjuncts, i, i+1), slices.Delete(g.parts, i, i+1), true
		}
	}
	if !found {
		g.errorf(list.place, "the goal does not ask for %s", g.model.AtomText(g.model.Predicates, fact, nil))
	}
}

// waive excepts a fact from each `forall` that asks for it, and reports whether there is any.
func (g *amendedGoal) waive(list *node) (found bool) {
	fact, _ := g.atomOf(list)
	for _, part := range g.parts {
		if part.Kind == Forall {
			found = part.except(fact) || found
		}
	}
	if found {
		g.waived = append(g.waived, excerpt{g.file, list})
	}
	return found
}

func (g *amendedGoal) conclude() *goalText {
	g.model.Goal = &Formula{Kind: And, At: g.base.Goal.At, Parts: g.parts}
	return new(g.goalText)
}

// fact returns the atom that a formula was written as, if it was.
func (f *Formula) fact() (Atom, bool) {
	if f.Written != nil {
		return *f.Written, true
	}
	return f.Atom, f.Kind == Holds
}

// except has a formula no longer ask for one instance of a fact, and reports whether it did before. (p ?x) becomes
// (or (p ?x) (and (= ?x a))), which grounding folds.
func (f *Formula) except(fact Atom) (found bool) {
	atom, isFact := f.fact()
	switch {
	case f.excepted != nil:
		atom, _ = f.Parts[0].fact()
	case isFact:
	case f.Kind == Imply:
		return f.Parts[1].except(fact)
	case f.Kind == And || f.Kind == Forall:
		for _, part := range f.Parts {
			found = part.except(fact) || found
		}
		return found
	default:
		return false
	}
	same := atom.instanceTest(fact, f.At)
	if same == nil || slices.ContainsFunc(f.excepted, fact.equals) {
		return false
	}
	if f.excepted == nil {
		*f = Formula{Kind: Or, At: f.At, Parts: []*Formula{new(*f)}}
	}
	f.Parts, f.excepted = append(f.Parts, same), append(f.excepted, fact)
	return true
}

// instanceTest returns the condition under which an atom is a given ground one, or nil if it never is.
func (a Atom) instanceTest(fact Atom, at Position) *Formula {
	if a.Symbol != fact.Symbol {
		return nil
	}
	test := &Formula{Kind: And, At: at}
	for i, term := range a.Args {
		switch object := fact.Args[i]; {
		case term == object:
		case term.Variable != nil && slices.Contains(term.Variable.Objects, object.Object):
			test.Parts = append(test.Parts, &Formula{Kind: SameObject, At: at, Terms: []Term{term, object}})
		default:
			return nil
		}
	}
	return test
}
