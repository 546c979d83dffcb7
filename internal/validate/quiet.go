package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// A task without time has no screens, since grounding them would cost more than a replay. But a constraint that has
// held still does while nothing that it reads has changed, and a fleet's plan changes one vehicle at a time.

// dependence is what a constraint depends on.
type dependence struct {
	symbols map[symbol]bool
	// subject, unless nil, is a variable of its outermost `forall` that is an argument of each atom that can change.
	subject *pddl.Variable
}

// dependenceOf returns nil for a constraint that reads a derived fact.
func (b *screenBuilder) dependenceOf(f *pddl.Formula) *dependence {
	r, subjects := &dependence{symbols: map[symbol]bool{}}, []*pddl.Variable(nil)
	if f.Kind == pddl.Forall {
		subjects = slices.Clone(f.Variables)
	}
	note := func(s symbol, atom pddl.Atom) {
		r.symbols[s] = true
		subjects = slices.DeleteFunc(subjects, func(v *pddl.Variable) bool {
			return !slices.ContainsFunc(atom.Args, func(arg pddl.Term) bool { return arg.Variable == v })
		})
	}
	for part := range pddl.Within[*pddl.Formula](f) {
		if part.Derivation != nil {
			return nil
		}
		if part.Kind == pddl.Holds && b.predicatesChange[part.Atom.Symbol] {
			note(symbol{false, part.Atom.Symbol}, part.Atom)
		}
	}
	for n := range pddl.Within[*pddl.Number](f) {
		if n.Kind == pddl.Fluent && b.functionsChange[n.Atom.Symbol] {
			note(symbol{true, n.Atom.Symbol}, n.Atom)
		}
	}
	if len(subjects) > 0 {
		r.subject = subjects[0]
	}
	return r
}

// unrest is what has changed since the constraints were last found to hold.
type unrest struct {
	// isKept is false before that, and in a timed task.
	isKept bool
	atoms  []atomKey
	// While a constraint is checked, its subject need only range over the suspects.
	subject  *pddl.Variable
	suspects []pddl.ObjectID
}

func (u *unrest) note(isFluent bool, key string) {
	if u.isKept {
		u.atoms = append(u.atoms, atomKey{isFluent, key})
	}
}

// touches reports whether a constraint must be checked again, and narrows the range of its subject.
func (u *unrest) touches(r *dependence) (touched bool) {
	if u.subject, u.suspects = nil, u.suspects[:0]; !u.isKept || r == nil {
		return true
	}
	for _, atom := range u.atoms {
		if !r.symbols[symbol{atom.fluent, keyField(atom.key, 0)}] {
			continue
		}
		touched = true
		for at := keyWidth; at < len(atom.key); at += keyWidth {
			u.suspects = append(u.suspects, pddl.ObjectID(keyField(atom.key, at)))
		}
	}
	u.subject, u.suspects = r.subject, sortedSet(u.suspects)
	return touched
}

// calm notes that all constraints hold.
func (r *replay) calm() {
	r.unrest.isKept, r.unrest.atoms, r.unrest.subject = !r.timed && len(r.model.Always) > 0, r.unrest.atoms[:0], nil
}
