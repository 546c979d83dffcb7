package pddl

var updateKinds = map[string]EffectKind{
	"assign": Assign, "increase": Increase, "decrease": Decrease, "scale-up": ScaleUp, "scale-down": ScaleDown,
}

// effects appends the effects that n describes, flattening `and`.
func (l *loader) effects(list []*Effect, n *node) []*Effect {
	if n.isEmpty() {
		return list
	}
	if n.head() == "and" {
		for i := range n.args() {
			list = l.effects(list, &n.args()[i])
		}
		return list
	}
	if e := l.effect(n); e != nil {
		list = append(list, e)
	}
	return list
}

// effect returns nil after a fault.
func (l *loader) effect(n *node) (e *Effect) {
	if !l.hasRoom(n) {
		return nil
	}
	head, args, at := n.head(), n.args(), l.position(n)
	kind, updates := updateKinds[head]
	switch {
	case l.isFact(n):
		return l.factEffect(Add, n, at)
	case head == "not":
		if l.hasArgs(n, 1) {
			return l.factEffect(Delete, &args[0], at)
		}
	case updates:
		if l.hasArgs(n, 2) {
			fluent, sound := l.fluent(&args[0])
			if amount := l.number(&args[1]); sound {
				return &Effect{Kind: kind, At: at, Atom: fluent, Amount: amount}
			}
		}
	case head == "when":
		if l.hasArgs(n, 2) {
			return &Effect{Kind: When, At: at, Condition: l.formula(&args[0]), Parts: l.effects(nil, &args[1])}
		}
	case head == "forall":
		l.quantify(n, func(variables []*Variable, body *node) {
			e = &Effect{Kind: ForEach, At: at, Variables: variables, Parts: l.effects(nil, body)}
		})
	case head == "=":
		l.errorf(n.place, "an effect sets a fluent with (assign FLUENT VALUE), not with =")
	default:
		l.explainBadFact(n, "an effect", "and", "not", "when", "forall", "assign", "increase", "decrease", "scale-up", "scale-down")
	}
	return e
}

func (l *loader) factEffect(kind EffectKind, fact *node, at Position) *Effect {
	if atom, sound := l.fact(fact); sound {
		return &Effect{Kind: kind, At: at, Atom: atom}
	}
	return nil
}

func (l *loader) fact(n *node) (Atom, bool) {
	if !l.isFact(n) {
		l.explainBadFact(n, "a fact")
		return Atom{}, false
	}
	if name, _ := split(n); l.rejectDerived(name) {
		return Atom{}, false
	}
	return l.atom(&l.predicates, n)
}

// fluent reads the target of an update or of an initial value.
func (l *loader) fluent(n *node) (Atom, bool) {
	switch name, _ := split(n); {
	case l.rejectNamed(name):
	case l.controls[name.text] != nil:
		l.errorf(name.place, "%s is a control variable, which starts at 0 and which only the plan sets", *name)
	case l.isFunction(name.text):
		return l.atom(&l.functions, n)
	case name.isList() || name.isVariable() || looksNumeric(name.text):
		l.expected(n, "a fluent")
	case l.predicates.has(name.text):
		l.errorf(name.place, "%s is a predicate, but a fluent is expected here", *name)
	default:
		l.unknown(name, "function", l.functions.names)
	}
	return Atom{}, false
}
