package pddl

import (
	"maps"
	"math"
	"slices"
)

// binder is a variable in scope.
type binder struct {
	*Variable
	at     place
	kind   *typeSet // nil for a real parameter
	hidden *binder  // the outer variable of the same name
	read   bool
	// alias is the argument for which a parameter of a derived predicate stands, while that is written out.
	alias *Term
}

// beginScope starts the numbering of variables for an action, event, goal or constraint.
func (l *loader) beginScope() {
	l.scope, l.slots = map[string]*binder{}, 0
}

func (l *loader) variableNames() []string { return slices.Collect(maps.Keys(l.scope)) }

func (l *loader) lookUp(n *node) *binder {
	b := l.scope[n.text]
	if b == nil {
		l.unknown(n, "variable", l.variableNames)
		return nil
	}
	b.read = true
	return b
}

func (r *reporter) isVariableName(n *node) bool {
	if len(n.text) > 1 && n.isVariable() {
		return r.isPrintable(n)
	}
	r.expected(n, "a variable such as ?x")
	return false
}

func (l *loader) bindObject(name *node, kind *typeSet) *Variable {
	v := &Variable{Name: name.text, Type: kind.name, Slot: l.slots}
	if l.types.memberships <= maxMemberships {
		if v.Objects = l.types.members(kind); l.types.memberships > maxMemberships {
			l.errorf(name.place, "the types of the variables together hold more objects than the limit of %d", maxMemberships)
		}
	}
	l.slots++
	l.model.Slots = max(l.model.Slots, l.slots)
	l.scope[v.Name] = &binder{Variable: v, at: name.place, kind: kind, hidden: l.scope[v.Name]}
	return v
}

func (l *loader) bindReal(name *node, kind string, slot int) *Variable {
	v := &Variable{Name: name.text, Type: kind, Slot: slot, Real: true, Low: math.Inf(-1), High: math.Inf(1)}
	l.scope[v.Name] = &binder{Variable: v, at: name.place}
	return v
}

// quantify reads `(forall (VARIABLES) BODY)` or the like. It calls read on the body with the variables
// in scope, unless the form is faulty.
func (l *loader) quantify(n *node, read func(variables []*Variable, body *node)) {
	if len(n.items) != 3 || !n.items[1].isList() {
		l.errorf(n.place, "expected (%s (VARIABLES) BODY), with one body", n.head())
		return
	}
	var variables []*Variable
	defer func() { l.unbind(variables) }()
	first := l.slots
	for _, group := range l.typedGroups(n.items[1].items) {
		if l.isReal(group.kind) {
			l.refuse(group.kind.place, "quantifiers over numbers")
			return
		}
		kind := l.typeSet(group.kind)
		for i := range group.names {
			name := &group.names[i]
			if b := l.scope[name.text]; b != nil && !b.Real && b.Slot >= first {
				l.errorf(name.place, "the variable %s is declared twice", *name)
			} else if l.isVariableName(name) {
				variables = append(variables, l.bindObject(name, kind))
			}
		}
	}
	read(variables, &n.items[2])
}

func (l *loader) unbind(variables []*Variable) {
	for _, v := range variables {
		if outer := l.scope[v.Name].hidden; outer != nil {
			l.scope[v.Name] = outer
		} else {
			delete(l.scope, v.Name)
		}
	}
}
