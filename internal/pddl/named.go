package pddl

import (
	"slices"
	"strings"
)

// definition is a named expression: a function that `:derived` gives a body.
type definition struct {
	name       string
	at         place
	parameters []*Variable
	kinds      []*typeSet // by parameter; nil for a number
	// body is a template over the parameters, or nil after a fault.
	body *Number
	// uses holds the named expressions that the body applies.
	uses []use
}

type use struct {
	*definition
	at place
}

// readDefinitions reads all the heads before any body, since a body may use a name from further down.
func (l *loader) readDefinitions() {
	l.definitions = map[string]*definition{}
	var all []*definition
	var bodies []func()
	l.each(func(n *node) {
		l.beginScope()
		if d := l.readHead(n); d != nil {
			scope, slots := l.scope, l.slots
			all, bodies = append(all, d), append(bodies, func() {
				l.scope, l.slots = scope, slots
				l.readBody(d, &n.items[2])
			})
		}
	}, ":derived")
	for _, read := range bodies {
		read()
	}
	l.beginScope()
	l.model.Slots = 0 // the variables of a definition are replaced, never bound
	l.rejectRecursion(all)
	l.requireDefinitions()
}

// readHead binds the parameters of `(:derived (NAME PARAMETERS) BODY)`. It returns nil if there is no body worth reading.
func (l *loader) readHead(n *node) *definition {
	if len(n.items) != 3 {
		l.errorf(n.place, "expected (:derived (NAME PARAMETERS) BODY), with one condition or expression")
		l.domain.lost = append(l.domain.lost, ":derived")
		return nil
	}
	name, args := split(&n.items[1])
	switch first := l.definitions[name.text]; {
	case l.derivesPredicate(name.text, &n.items[2]):
		l.declareRule(n)
		return nil
	case !l.isName(name, "a function"):
	case !l.isFunction(name.text):
		l.misspelt(name.place, name.text, l.functions.names(), "%s must be declared in :functions to name an expression", *name)
	case first != nil:
		l.errorf(name.place, "%s is already defined, on line %d", *name, first.at.line)
		return nil
	default:
		d := &definition{name: name.text, at: name.place}
		l.definitions[d.name] = d
		if l.bindParameters(d, args) {
			return d
		}
		return nil
	}
	l.domain.lost = append(l.domain.lost, ":derived")
	return nil
}

// derivesPredicate goes by the declaration of the name, or by the body if it has both kinds or none.
func (l *loader) derivesPredicate(name string, body *node) bool {
	if isPredicate := l.predicates.has(name); isPredicate != l.functions.has(name) {
		return isPredicate
	}
	head := body.head()
	_, compares := relations[head]
	return compares || head == "inside" || head == "touches" || slices.Contains(connectiveNames[:], head) || l.isFact(body) && !l.functions.has(head)
}

// bindParameters reports whether the parameters of a head agree with the function's declaration.
// Either may leave out a type that the other gives.
func (l *loader) bindParameters(d *definition, args []node) bool {
	declared, faults := l.functions.parameters[l.functions.index[d.name]], l.failures
	var names, kinds []*node
	for _, group := range l.typedGroups(args) {
		for i := range group.names {
			names, kinds = append(names, &group.names[i]), append(kinds, group.kind)
		}
	}
	if len(names) != len(declared) {
		l.errorf(d.at, "the function %s is declared with %s, not %d", shorten(d.name), arguments(len(declared)), len(names))
		return false
	}
	for i, name := range names {
		kind := declared[i]
		if kinds[i] != nil {
			kind = l.argumentType(kinds[i])
		}
		switch {
		case !l.isVariableName(name):
		case l.scope[name.text] != nil:
			l.errorf(name.place, "the parameter %s is declared twice", *name)
		case declared[i] != l.types.anything() && !agree(kind, declared[i]):
			l.errorf(name.place, "argument %d of %s is declared with the type %s, but %s is of type %s",
				i+1, shorten(d.name), argumentTypeName(declared[i]), *name, argumentTypeName(kind))
		case kind == nil:
			d.parameters = append(d.parameters, l.bindReal(name, "number", i))
		default:
			d.parameters = append(d.parameters, l.bindObject(name, kind))
		}
		d.kinds = append(d.kinds, kind)
	}
	return l.failures == faults
}

// argumentType resolves the type of a function's parameter, which is nil for a number.
func (l *loader) argumentType(kind *node) *typeSet {
	if l.isReal(kind) {
		return nil
	}
	return l.typeSet(kind)
}

func argumentTypeName(kind *typeSet) string {
	if kind == nil {
		return "number"
	}
	return kind.name
}

func agree(a, b *typeSet) bool { return a == b || a != nil && b != nil && a.overlaps(b) }

func (l *loader) readBody(d *definition, n *node) {
	faults := l.failures
	l.defining, l.clockAllowed = d, true // whether the clock may be read depends on the use
	if body := l.template(n); l.failures == faults {
		d.body = body
	}
	l.defining, l.clockAllowed = nil, false
}

// rejectRecursion reports each use that closes a cycle, and breaks the cycle there.
func (l *loader) rejectRecursion(all []*definition) {
	const done = -1
	var path []string
	depths := map[*definition]int{} // from 1, for those on the path
	var visit func(d *definition)
	visit = func(d *definition) {
		path = append(path, d.name)
		depths[d] = len(path)
		for _, u := range d.uses {
			if depth := depths[u.definition]; depth == 0 {
				visit(u.definition)
			} else if depth != done && d.body != nil {
				d.body = nil
				l.errorf(u.at, "a named expression may not be recursive, but %s uses %s", shorten(d.name), cycleText(path[depth-1:]))
			}
		}
		path, depths[d] = path[:len(path)-1], done
	}
	for _, d := range all {
		if depths[d] == 0 {
			visit(d)
		}
	}
}

// cycleText names what the last of a cycle uses, and the way from there back to it.
func cycleText(cycle []string) string {
	const mostNames = 5
	switch {
	case len(cycle) == 1:
		return "itself"
	case len(cycle) > mostNames:
		return cycle[0] + ", which leads back to it"
	default:
		return strings.Join(cycle, ", which uses ")
	}
}

// requireDefinitions reports the functions that take a number but are fluents.
func (l *loader) requireDefinitions() {
	for _, p := range l.numberParameters {
		if l.definitions[p.function] == nil && !l.domain.lostAny(":derived") {
			l.errorf(l.enter(p.origin), "only a named expression can take a number, and no :derived defines %s", shorten(p.function))
		}
	}
}

// numberParameter is where a function is declared to take a number.
type numberParameter struct {
	function string
	origin
}

// application reads a use of a named expression into a template.
func (l *loader) application(e *Number, d *definition, n *node) {
	name, args := split(n)
	if l.defining != nil {
		l.defining.uses = append(l.defining.uses, use{d, n.place})
	}
	if len(d.parameters) != len(l.functions.parameters[l.functions.index[d.name]]) {
		l.failures++ // the head has been reported
		return
	}
	if len(args) != len(d.parameters) {
		l.errorf(n.place, "the function %s takes %s, not %d", *name, arguments(len(d.parameters)), len(args))
		return
	}
	e.Kind, e.shorthand = Sum, &shorthand{definition: d}
	for i, kind := range d.kinds {
		if kind == nil {
			e.Args = append(e.Args, l.template(&args[i]))
		} else {
			term, _ := l.argument(name, i, &args[i], kind)
			e.Atom.Args = append(e.Atom.Args, term)
		}
	}
}

// summation reads `(sum (VARIABLES) EXPRESSION)` into a template.
func (l *loader) summation(e *Number, n *node) {
	if l.definitions == nil {
		l.errorf(n.place, "a sum cannot stand among the options of a map file, which adds objects")
		return
	}
	slots, most := l.slots, l.model.Slots
	l.quantify(n, func(variables []*Variable, body *node) {
		e.Kind, e.shorthand, e.Args = Sum, &shorthand{variables: variables}, []*Number{l.template(body)}
		for _, v := range variables {
			v.Slot = noSlot
		}
	})
	l.slots, l.model.Slots = slots, most
}

// rejectNamed reports whether name is that of a named expression, which is then a fault.
func (l *loader) rejectNamed(name *node) bool {
	d := l.definitions[name.text]
	if d != nil {
		l.errorf(name.place, "%s names an expression, at %s:%d, so it cannot be given a value", *name, l.domain.header.file.Name, d.at.line)
	}
	return d != nil
}
