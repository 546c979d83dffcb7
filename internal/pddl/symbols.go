package pddl

import (
	"maps"
	"slices"
)

type objectDeclaration struct {
	origin
	types []*objectType
	// borrowed marks an object of the problem that the domain names, once that has been reported.
	borrowed bool
}

func (l *loader) declareObjects(n *node) {
	for _, group := range l.typedGroups(n.args()) {
		faults := l.failures
		kind := l.typeSet(group.kind)
		types := kind.types
		if l.failures > faults {
			types = nil // fits every argument, so that one fault gives one message
		}
		for i := range group.names {
			if name := &group.names[i]; len(l.objects) <= maxObjects && l.isName(name, "an object") {
				l.declareObject(name, types)
			}
		}
	}
}

// declareObject gives an object that is declared twice the types of both declarations.
func (l *loader) declareObject(name *node, types []*objectType) {
	id, again := l.objects[name.text]
	if !again {
		id = ObjectID(len(l.model.Objects))
		if l.objects[name.text] = id; int(id) == maxObjects {
			l.errorf(name.place, "there are more objects than the limit of %d", maxObjects)
		}
		l.model.Objects = append(l.model.Objects, Object{Name: name.text})
		l.declarations = append(l.declarations, objectDeclaration{origin: l.origin(name), types: slices.Clip(types)})
	}
	first := &l.declarations[id]
	if again {
		l.warnf(name.place, "%s is already declared, at %s:%d", *name, first.file.Name, first.line)
	}
	for _, t := range types {
		t.objects = append(t.objects, id)
		if again && !slices.Contains(first.types, t) {
			first.types = append(first.types, t)
		}
	}
}

func (l *loader) objectNames() []string { return slices.Collect(maps.Keys(l.objects)) }

// symbolTable holds the predicates or the functions. One name may be in both.
type symbolTable struct {
	what       string
	symbols    *[]Symbol    // in the model
	parameters [][]*typeSet // nil for a number
	index      map[string]int
}

func (t *symbolTable) has(name string) bool {
	_, found := t.index[name]
	return found
}

func (t *symbolTable) names() []string { return slices.Collect(maps.Keys(t.index)) }

func (t *symbolTable) add(name string, parameters []*typeSet) {
	t.index[name] = len(t.parameters)
	t.parameters = append(t.parameters, parameters)
	*t.symbols = append(*t.symbols, Symbol{Name: name, Arity: len(parameters)})
}

func (l *loader) declarePredicates(n *node) {
	for i := range n.args() {
		if item := &n.args()[i]; item.head() == ":private" {
			l.refuse(item.place, "private predicates (:private)")
		} else {
			l.declareSymbol(&l.predicates, item)
		}
	}
}

// declareFunctions reports whether all the functions are numeric.
func (l *loader) declareFunctions(n *node) (numeric bool) {
	numeric = true
	for _, group := range l.typedGroups(n.args()) {
		switch kind := group.kind; {
		case kind == nil || slices.Contains(realTypeNames, kind.text):
		case kind.isList() || l.types.byName[kind.text] != nil:
			l.refuse(kind.place, "functions whose values are objects (:object-fluents)")
			numeric = false
		default:
			l.misspelt(kind.place, kind.text, realTypeNames, "the value of a function must be of type number, not %s", *kind)
		}
		for i := range group.names {
			l.declareSymbol(&l.functions, &group.names[i])
		}
	}
	return numeric
}

func (l *loader) declareSymbol(table *symbolTable, n *node) {
	name, args := split(n)
	if !l.isName(name, "a "+table.what) {
		return
	}
	var parameters []*typeSet
	for _, group := range l.typedGroups(args) {
		var kind *typeSet
		if table == &l.functions && l.isReal(group.kind) {
			l.numberParameters = append(l.numberParameters, numberParameter{name.text, l.origin(group.kind)})
		} else {
			kind = l.typeSet(group.kind)
		}
		for i := range group.names {
			l.isVariableName(&group.names[i])
			parameters = append(parameters, kind)
		}
	}
	switch first, again := table.index[name.text]; {
	case !again:
		table.add(name.text, parameters)
	case slices.Equal(table.parameters[first], parameters):
		l.warnf(name.place, "the %s %s is declared twice", table.what, *name)
	default:
		l.errorf(name.place, "the %s %s is declared twice, with different parameters", table.what, *name)
	}
}

// split returns the name and the arguments of `(name args...)`, or of a name with no parentheses.
func split(n *node) (name *node, args []node) {
	if len(n.items) == 0 {
		return n, nil
	}
	return &n.items[0], n.items[1:]
}

// atom resolves the use of a symbol that the table has, and reports whether it is free of faults.
func (l *loader) atom(table *symbolTable, n *node) (Atom, bool) {
	name, args := split(n)
	a := Atom{Symbol: table.index[name.text]}
	parameters := table.parameters[a.Symbol]
	if len(args) != len(parameters) {
		l.errorf(n.place, "the %s %s takes %s, not %d", table.what, *name, arguments(len(parameters)), len(args))
		return a, false
	}
	if len(args) == 0 {
		return a, true
	}
	if slices.Contains(parameters, nil) {
		return a, false // the declaration is reported, since a fluent takes no number
	}
	sound := true
	a.Args = make([]Term, len(args))
	for i := range args {
		term, found := l.argument(name, i, &args[i], parameters[i])
		a.Args[i], sound = term, sound && found
	}
	return a, sound
}

// argument resolves the object at an index among the arguments of a symbol.
func (l *loader) argument(symbol *node, index int, n *node, wanted *typeSet) (Term, bool) {
	term, found := l.term(n)
	if found && !l.checked && !l.fits(term, wanted) {
		l.errorf(n.place, "argument %d of %s must be of type %s, but %s is of type %s", index+1, *symbol, wanted.name, *n, l.typeName(term))
		return term, false
	}
	return term, found
}

// fits accepts a variable if some object could be both its value and of the wanted type.
func (l *loader) fits(t Term, wanted *typeSet) bool {
	if t.Variable != nil {
		return l.scope[t.Variable.Name].kind.overlaps(wanted)
	}
	types := l.declarations[t.Object].types
	return len(types) == 0 || slices.ContainsFunc(types, wanted.has)
}

func (l *loader) typeName(t Term) string {
	if t.Variable != nil {
		return t.Variable.Type
	}
	return l.declarations[t.Object].types[0].name
}

// term resolves an object or a variable that stands for one.
func (l *loader) term(n *node) (Term, bool) {
	if n.isVariable() {
		b := l.lookUp(n)
		if b == nil {
			return Term{}, false
		}
		if b.Real {
			l.errorf(n.place, "%s is a real parameter, but an object is expected here", *n)
			return Term{}, false
		}
		if b.alias != nil {
			return *b.alias, true
		}
		return Term{Variable: b.Variable}, true
	}
	id, found := l.objects[n.text]
	switch {
	case n.isList():
		l.expected(n, "an object or a variable")
	case !found && l.removed[n.text]:
		l.errorf(n.place, "%s is removed by a change, but is still named here", *n)
	case !found:
		l.unknown(n, "object", func() []string { return append(l.objectNames(), l.variableNames()...) })
	case l.file == l.domain.header.file:
		if d := &l.declarations[id]; d.file != l.file && !d.borrowed {
			d.borrowed = true
			l.warnf(n.place, "%s is an object of the problem; the domain should declare it in :constants", *n)
		}
	}
	return Term{Object: id}, found
}
