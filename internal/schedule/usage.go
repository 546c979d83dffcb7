// Package schedule places happenings in time: it tells which of them interfere, and so must keep their order.
package schedule

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Atom numbers the facts of a task, and after them its fluents.
type Atom int32

// Atoms counts those of a task.
func Atoms(t *task.Task) int { return len(t.Facts) + len(t.Fluents) }

// Access is one way to use an atom. Two happenings interfere if they use one atom in different ways, or both assign it
// (Fox and Long, "PDDL2.1", 2003).
type Access uint8

// The ways to use an atom. Increase covers a decrease too.
const (
	Read Access = iota
	Add
	Delete
	Increase
	Assign
	// Accesses counts them.
	Accesses
)

// Clashes reports whether two uses of one atom interfere.
func (a Access) Clashes(b Access) bool { return a != b || a == Assign }

// Use is an access to an atom.
type Use struct {
	Atom   Atom
	Access Access
}

// Usage lists the uses of a happening in order of atom, each once.
type Usage []Use

// UsageOf returns what a condition and some effects read and change. To read a derived fact is to read all that it
// rests on. The built-in clock is left out.
func UsageOf(t *task.Task, pre *task.Condition, effects []task.Effect) (usage Usage) {
	use := func(access Access, facts []task.Fact) {
		for _, f := range facts {
			usage = append(usage, Use{Atom(f), access})
		}
	}
	readLeaf := func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent {
			usage = append(usage, Use{Atom(len(t.Facts) + leaf.Index), Read})
		}
	}
	read := func(c *task.Condition) {
		c.Walk(func(part *task.Condition) {
			use(Read, part.True)
			use(Read, part.False)
		})
		c.Leaves(readLeaf)
	}
	read(pre)
	for i := range effects {
		e := &effects[i]
		read(&e.When)
		use(Add, e.Add)
		use(Delete, e.Delete)
		for _, u := range e.Updates {
			if t.Clock != nil && u.Fluent == t.Clock.Index {
				continue
			}
			access := Increase
			if u.Assign {
				access = Assign
			}
			usage = append(usage, Use{Atom(len(t.Facts) + u.Fluent), access})
			u.Amount.Leaves(readLeaf)
		}
	}
	opened := make([]bool, len(t.Axioms))
	for grew := true; grew; {
		grew = false
		for i := range t.Axioms {
			if a := &t.Axioms[i]; !opened[i] && slices.Contains(usage, Use{Atom(a.Fact), Read}) {
				read(&a.When)
				opened[i], grew = true, true
			}
		}
	}
	slices.SortFunc(usage, func(a, b Use) int { return int(a.Atom-b.Atom)*int(Accesses) + int(a.Access) - int(b.Access) })
	return slices.Compact(usage)
}

// Interferes reports whether two happenings must be kept apart.
func (u Usage) Interferes(other Usage) bool {
	for _, mine := range u {
		for len(other) > 0 && other[0].Atom < mine.Atom {
			other = other[1:]
		}
		for i := 0; i < len(other) && other[i].Atom == mine.Atom; i++ {
			if mine.Access.Clashes(other[i].Access) {
				return true
			}
		}
	}
	return false
}
