package pddl

import "slices"

// A derived predicate is written out where it is used, by reading its rules again with their parameters bound to the
// arguments. One that is recursive, or too large for that, stays in the model as a Derivation.

// derived is a predicate that `:derived` gives rules.
type derived struct {
	name   string
	symbol int
	rules  []*derivedRule
	// uses holds the derived predicates that the rules read.
	uses []derivedUse
	// faulty is set once a fault of its own, or of one that it uses, has been reported.
	faulty bool
	// size is that of the rules written out, and kept is nil if they are.
	size extent
	kept *Derivation
}

type derivedRule struct {
	*node
	names []*node
	kinds []*typeSet
	// template is the body with no derived predicate written out.
	template *Formula
}

type derivedUse struct {
	*derived
	negated bool
	at      place
}

// declareRule reads the head of `(:derived (NAME PARAMETERS) CONDITION)`. It declares a predicate that is not yet.
func (l *loader) declareRule(n *node) {
	name, args := split(&n.items[1])
	if !l.predicates.has(name.text) {
		if l.declareSymbol(&l.predicates, &n.items[1]); !l.predicates.has(name.text) {
			return
		}
	}
	symbol, faults := l.predicates.index[name.text], l.failures
	d := l.derived[symbol]
	if d == nil {
		d = &derived{name: name.text, symbol: symbol}
		l.derived[symbol] = d
	}
	rule, declared := &derivedRule{node: n}, l.predicates.parameters[symbol]
	for _, group := range l.typedGroups(args) {
		for i := range group.names {
			parameter, at := &group.names[i], len(rule.names)
			kind := l.typeSet(group.kind)
			switch {
			case !l.isVariableName(parameter), at >= len(declared):
			case slices.ContainsFunc(rule.names, func(other *node) bool { return other.text == parameter.text }):
				l.errorf(parameter.place, "the parameter %s is declared twice", *parameter)
			case group.kind == nil:
				kind = declared[at]
			case !kind.overlaps(declared[at]):
				l.errorf(parameter.place, "argument %d of %s is declared with the type %s, but %s is of type %s",
					at+1, *name, declared[at].name, *parameter, kind.name)
			}
			rule.names, rule.kinds = append(rule.names, parameter), append(rule.kinds, kind)
		}
	}
	if len(rule.names) != len(declared) {
		l.errorf(name.place, "the predicate %s is declared with %s, not %d", *name, arguments(len(declared)), len(rule.names))
	}
	if l.failures > faults {
		d.faulty = true
		return
	}
	d.rules = append(d.rules, rule)
}

// readDerived checks the rules, and makes the derivations of the model.
func (l *loader) readDerived() {
	var all []*derived
	for symbol := range l.model.Predicates {
		if d := l.derived[symbol]; d != nil {
			all = append(all, d)
		}
	}
	for _, d := range all {
		for _, rule := range d.rules {
			faults := l.failures
			_, rule.template = l.readRule(rule)
			d.faulty = d.faulty || l.failures > faults
			l.noteUses(d, rule.template, false)
		}
	}
	l.writesOut = true
	for _, group := range groupsOf(all) {
		l.settleGroup(group)
	}
	l.beginScope()
}

func (l *loader) readRule(rule *derivedRule) (parameters []*Variable, body *Formula) {
	l.file = l.domain.header.file
	l.beginScope()
	for i, name := range rule.names {
		parameters = append(parameters, l.bindObject(name, rule.kinds[i]))
	}
	return parameters, l.formula(&rule.items[2])
}

func (l *loader) noteUses(d *derived, f *Formula, negated bool) {
	if used := l.derived[f.Atom.Symbol]; f.Kind == Holds && used != nil {
		d.uses = append(d.uses, derivedUse{used, negated, f.At.place()})
	}
	for i, part := range f.Parts {
		l.noteUses(d, part, negated != (f.Kind == Not || f.Kind == Imply && i == 0))
	}
}

// axiom reads a rule as a schema that adds its head.
func (l *loader) axiom(d *derived, rule *derivedRule) *Action {
	parameters, body := l.readRule(rule)
	head := &Effect{Kind: Add, At: l.position(rule.node), Atom: Atom{Symbol: d.symbol}}
	for _, v := range parameters {
		head.Atom.Args = append(head.Atom.Args, Term{Variable: v})
	}
	return &Action{Name: d.name, At: head.At, Parameters: parameters, Phases: []Phase{{body, []*Effect{head}}}}
}

// resolveDerived completes the use of a predicate, if that is derived.
func (l *loader) resolveDerived(f *Formula, n *node) {
	switch d := l.derived[f.Atom.Symbol]; {
	case d == nil || !l.writesOut:
	case d.faulty:
		l.failures++ // the rule has been reported
	case d.kept != nil:
		f.Derivation = d.kept
	default:
		atom := f.Atom
		alternatives := &Formula{Kind: Or, At: f.At}
		for _, rule := range d.rules {
			if body := l.writeOut(rule, atom.Args, n.place); body != nil {
				alternatives.Parts = append(alternatives.Parts, body)
			}
		}
		if len(alternatives.Parts) == 1 {
			alternatives = alternatives.Parts[0]
		}
		*f = Formula{Kind: And, At: f.At, Parts: []*Formula{alternatives}, Written: &atom}
	}
}

// writeOut returns a rule's body for some arguments, or nil if it is not for objects of their types. All of it takes
// the place of the use, so that a message about a part points into the right file.
func (l *loader) writeOut(rule *derivedRule, args []Term, at place) *Formula {
	outer, wasChecked := l.scope, l.checked
	defer func() { l.scope, l.checked = outer, wasChecked }()
	l.scope, l.checked = map[string]*binder{}, true
	whole := &Formula{Kind: And, At: l.position(&node{place: at})}
	for i, arg := range args {
		name, members := rule.names[i], l.types.members(rule.kinds[i])
		isStranger := func(object ObjectID) bool {
			_, found := slices.BinarySearch(members, object)
			return !found
		}
		if arg.Variable == nil && isStranger(arg.Object) {
			return nil
		}
		if arg.Variable != nil && slices.ContainsFunc(arg.Variable.Objects, isStranger) {
			member := l.bindObject(name, rule.kinds[i])
			same := &Formula{Kind: SameObject, At: whole.At, Terms: []Term{{Variable: member}, arg}}
			whole.Parts = append(whole.Parts, &Formula{Kind: Exists, At: whole.At, Variables: []*Variable{member}, Parts: []*Formula{same}})
		}
		l.scope[name.text] = &binder{Variable: &Variable{Name: name.text, Slot: -1}, alias: &arg}
	}
	whole.Parts = append(whole.Parts, l.formula(new(substituted(&rule.items[2], nil, &at))))
	if len(whole.Parts) == 1 {
		return whole.Parts[0]
	}
	return whole
}

// rejectDerived reports whether a predicate is derived, which is then a fault.
func (l *loader) rejectDerived(name *node) bool {
	symbol, declared := l.predicates.index[name.text]
	if !declared || l.derived[symbol] == nil {
		return false
	}
	l.errorf(name.place, "%s is a derived predicate, so only its rules can make it true or false", *name)
	return true
}
