package automaton

import (
	"math"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// Atom is a comparison that holds when its expression is large enough: its relation is AtLeast or Above.
type Atom struct {
	task.Comparison
	// Reads lists its fluents, each once.
	Reads []int
	// Continuous is set if one of those is.
	Continuous bool
	// Exact marks one half of an equality.
	Exact bool

	// wanted is set if an operator may be timed by it.
	wanted bool
}

// IsStrict reports whether the atom fails where its expression is zero.
func (a *Atom) IsStrict() bool { return a.Relation == task.Above }

// edge returns the value of the expression at which the atom's truth changes.
func (a *Atom) edge() float64 {
	if a.IsStrict() {
		return pddl.Tolerance
	}
	return -pddl.Tolerance
}

// slack returns how far a value is beyond what the atom asks for, if no tolerance is spent.
func (a *Atom) slack(value float64) float64 { return value - max(a.edge(), 0) }

// Guard is a conjunction of literals, atoms and disjunctions. The zero value always holds.
type Guard struct {
	True, False []task.Fact
	Atoms       []int
	Choices     [][]Guard
}

// EachAtom visits the atoms of the guard and of all its alternatives.
func (g *Guard) EachAtom(visit func(atom int)) {
	for _, atom := range g.Atoms {
		visit(atom)
	}
	for _, choice := range g.Choices {
		for i := range choice {
			choice[i].EachAtom(visit)
		}
	}
}

func (g *Guard) factsHold(facts task.FactSet) bool {
	for _, f := range g.True {
		if !facts.Has(f) {
			return false
		}
	}
	for _, f := range g.False {
		if facts.Has(f) {
			return false
		}
	}
	return true
}

// Holds reports whether a guard is true in a state.
func (m *Model) Holds(g *Guard, s task.State) bool { return m.holds(g, s, false) }

// MayHold is Holds with every continuous atom taken as true: other times might make the guard hold.
func (m *Model) MayHold(g *Guard, s task.State) bool { return m.holds(g, s, true) }

func (m *Model) holds(g *Guard, s task.State, lenient bool) bool {
	if !g.factsHold(s.Facts) {
		return false
	}
	for _, i := range g.Atoms {
		if a := &m.Atoms[i]; (!lenient || !a.Continuous) && !a.Holds(s.Values, nil) {
			return false
		}
	}
choices:
	for _, choice := range g.Choices {
		for i := range choice {
			if m.holds(&choice[i], s, lenient) {
				continue choices
			}
		}
		return false
	}
	return true
}

// support appends continuous atoms that together make a guard hold, taking from each disjunction the alternative with
// the most slack. It returns the least slack among them, which is minus infinity if no times would do.
func (m *Model) support(atoms []int, g *Guard, s task.State) (_ []int, least float64) {
	if least = math.Inf(1); !g.factsHold(s.Facts) {
		return atoms, -least
	}
	for _, i := range g.Atoms {
		a := &m.Atoms[i]
		if value := a.Expr.Eval(s.Values, nil); a.Continuous && !math.IsNaN(value) {
			atoms, least = append(atoms, i), min(least, value-a.edge())
		} else if !a.Accepts(value) {
			return atoms, math.Inf(-1)
		}
	}
	for _, choice := range g.Choices {
		start, most := len(atoms), math.Inf(-1)
		for i := range choice {
			kept := len(atoms)
			more, slack := m.support(atoms, &choice[i], s)
			if atoms = more[:kept]; slack > most {
				atoms, most = append(more[:start], more[kept:]...), slack
			}
		}
		least = min(least, most)
	}
	return atoms, least
}
