package pddl

// elapsedName is the built-in factor of a continuous effect.
const elapsedName = "#t"

// readProcess reads the one phase of a process, and gives it the parameter that stands for `#t`.
func (l *loader) readProcess(a *Action, parts map[string]*node) {
	l.elapsed = l.bindReal(&node{text: elapsedName}, "number", 0)
	l.elapsed.Low = 0
	a.Parameters = append(a.Parameters, l.elapsed)
	l.readPhase(a, parts, l.processEffects)
	for _, phase := range a.Phases {
		for n := range Within[*Number](phase.Effects...) {
			if n.Kind == Fluent && l.controls[l.model.Functions[n.Atom.Symbol].Name] != nil {
				l.refuse(n.At.place(), "control variables in the rates of a process")
			}
		}
	}
}

// processEffects appends the continuous effects that n describes.
func (l *loader) processEffects(list []*Effect, n *node) []*Effect {
	switch head := n.head(); {
	case n.isEmpty() || head == "and":
		for i := range n.args() {
			list = l.processEffects(list, &n.args()[i])
		}
	case head == "forall":
		l.quantify(n, func(variables []*Variable, body *node) {
			list = append(list, &Effect{Kind: ForEach, At: l.position(n), Variables: variables, Parts: l.processEffects(nil, body)})
		})
	case head == "when":
		if l.hasArgs(n, 2) {
			list = append(list, &Effect{Kind: When, At: l.position(n), Condition: l.formula(&n.items[1]), Parts: l.processEffects(nil, &n.items[2])})
		}
	default:
		list = l.continuousEffect(list, n, "an effect of a process is an increase or decrease by (* #t RATE); a change at an instant belongs in an :event")
	}
	return list
}
