package pddl

import (
	"maps"
	"math"
	"slices"
)

// The control variables of PDDL-S become functions that start at 0, a built-in action that sets them, and `over all`
// conditions of the actions whose rates read them.

// SettingName is the name of the built-in action that sets a control variable.
const SettingName = ":control"

// control is a `:control-variable`.
type control struct {
	symbol int
	// limits holds its bounds, and the norms of its vectors.
	limits []*Formula
}

// options pairs the keywords of a PDDL-S form with their values. It is nil after a fault.
func (l *loader) options(form *node, items []node, required []string, optional ...string) map[string]*node {
	values, known := map[string]*node{}, slices.Concat(required, optional)
	for i := 0; i < len(items); i += 2 {
		switch keyword := &items[i]; {
		case !keyword.isKeyword():
			l.expected(keyword, "a keyword such as "+known[0])
		case !slices.Contains(known, keyword.text):
			l.unknown(keyword, "keyword", func() []string { return known })
		case i+1 == len(items):
			l.errorf(keyword.place, "%s has no value", *keyword)
		case values[keyword.text] != nil:
			l.errorf(keyword.place, "%s is given twice", *keyword)
		default:
			values[keyword.text] = &items[i+1]
			continue
		}
		return nil
	}
	for _, keyword := range required {
		if values[keyword] == nil {
			l.errorf(form.place, "%s needs %s", *form, keyword)
			return nil
		}
	}
	return values
}

// sectionSubject returns the name that a section such as `(:region NAME ...)` declares, or nil after a fault.
func (l *loader) sectionSubject(n *node, what string) *node {
	if len(n.items) < 2 {
		l.errorf(n.place, "expected a name after %s", n.items[0])
		return nil
	}
	if !l.isName(&n.items[1], what) {
		return nil
	}
	return &n.items[1]
}

// readControls declares all the variables before any vector, since sections come in any order.
func (l *loader) readControls() {
	l.each(l.readControl, ":control-variable")
	l.each(l.readVector, ":control-variable-vector")
}

func (l *loader) isNewControlName(name *node) bool {
	taken := l.functions.has(name.text) || l.vectors[name.text] != nil
	if taken {
		l.errorf(name.place, "%s is already the name of a function, a control variable or a vector", *name)
	}
	return !taken
}

func (l *loader) readControl(n *node) {
	name := l.sectionSubject(n, "a control variable")
	if name == nil || !l.isNewControlName(name) {
		return
	}
	c := &control{symbol: len(l.model.Functions)}
	l.functions.add(name.text, nil)
	if bounds := l.options(n, n.items[2:], nil, ":bounds")[":bounds"]; bounds != nil {
		limit := substituted(bounds, map[string]*node{"?value": name}, nil)
		c.limits = append(c.limits, l.formula(&limit))
		for f := range Within[*Formula](c.limits...) {
			if f.Variables != nil || f.Kind == Holds {
				l.refuse(f.At.place(), "facts and quantifiers in the :bounds of a control variable")
			}
		}
	}
	l.controls[name.text] = c
}

func (l *loader) readVector(n *node) {
	name := l.sectionSubject(n, "a vector")
	if name == nil || !l.isNewControlName(name) {
		return
	}
	l.vectors[name.text] = []node{}
	options := l.options(n, n.items[2:], []string{":control-variables"}, ":max-norm")
	if options == nil {
		return
	}
	list := options[":control-variables"]
	if len(list.items) == 0 {
		l.expected(list, "a list of control variables, such as ((vx) (vy))")
		return
	}
	var members []*control
	for i := range list.items {
		member, args := split(&list.items[i])
		if l.controls[member.text] == nil || len(args) > 0 {
			l.misspelt(member.place, member.text, slices.Collect(maps.Keys(l.controls)), "expected a control variable, found %s", list.items[i])
			return
		}
		members = append(members, l.controls[member.text])
	}
	l.vectors[name.text] = list.items
	if most := options[":max-norm"]; most != nil {
		if _, sound := l.constant(most); sound {
			limit := form(most.place, "<=", form(list.place, "norm", list.items...), *most)
			l.controlAllowed = true
			f := l.formula(&limit)
			l.controlAllowed = false
			for _, c := range members {
				c.limits = append(c.limits, f)
			}
		}
	}
}

// vectorNorm returns what `(norm (VECTOR))` or `(norm-sq (VECTOR))` stands for, and whether n is such a form.
func (l *loader) vectorNorm(n *node) (node, bool) {
	head := n.head()
	if head != "norm" && head != "norm-sq" || len(n.items) != 2 {
		return node{}, false
	}
	name, args := split(&n.items[1])
	members, isVector := l.vectors[name.text]
	if !isVector || len(args) > 0 {
		return node{}, false
	}
	var parts []node
	for i := range members {
		member := substituted(&members[i], nil, &n.place)
		if head == "norm-sq" {
			member = form(n.place, "*", member, member)
		}
		parts = append(parts, member)
	}
	switch {
	case len(parts) == 0: // the vector has been reported
		return node{text: "0", place: n.place}, true
	case head == "norm":
		return form(n.place, "norm", parts...), true
	case len(parts) == 1:
		return parts[0], true
	default:
		return form(n.place, "+", parts...), true
	}
}

// checkControlRead reports a control variable that is read other than in a rate.
func (l *loader) checkControlRead(name *node) {
	if l.controls[name.text] != nil && !l.controlAllowed {
		l.refuse(name.place, "control variables outside the rates of continuous effects")
	}
}

// limitsOn returns the limits of the control variables that some continuous effects read.
func (l *loader) limitsOn(continuous []*Effect) (limits []*Formula) {
	for n := range Within[*Number](continuous...) {
		if n.Kind != Fluent || l.controls[l.model.Functions[n.Atom.Symbol].Name] == nil {
			continue
		}
		for _, limit := range l.controls[l.model.Functions[n.Atom.Symbol].Name].limits {
			if !slices.Contains(limits, limit) {
				limits = append(limits, limit)
			}
		}
	}
	return limits
}

// addSetting gives the control variables their first values, and the action that sets them.
func (l *loader) addSetting() {
	if len(l.controls) == 0 {
		return
	}
	at := Position{File: l.domain.header.file.Name, Line: int(l.domain.header.line), Column: int(l.domain.header.column)}
	which := &Variable{Name: "?control", Type: "control-variable"}
	value := &Variable{Name: "?value", Type: "number", Real: true, Low: math.Inf(-1), High: math.Inf(1)}
	phase := Phase{Condition: &Formula{Kind: And, At: at}}
	for symbol, function := range l.model.Functions {
		if l.controls[function.Name] == nil {
			continue
		}
		object, declared := l.objects[function.Name]
		if !declared {
			object = l.addHiddenObject(Object{Name: function.Name})
		}
		which.Objects = append(which.Objects, object)
		assign := &Effect{Kind: Assign, At: at, Atom: Atom{Symbol: symbol}, Amount: &Number{Kind: Parameter, At: at, Variable: value}}
		named := &Formula{Kind: SameObject, At: at, Terms: []Term{{Variable: which}, {Object: object}}}
		phase.Effects = append(phase.Effects, &Effect{Kind: When, At: at, Condition: named, Parts: []*Effect{assign}})
		l.model.Values = append(l.model.Values, InitialValue{Fluent: assign.Atom})
	}
	slices.Sort(which.Objects)
	l.model.Slots = max(l.model.Slots, 1)
	l.model.Actions = append(l.model.Actions, &Action{
		Name: SettingName, At: at, Parameters: []*Variable{which, value}, Setting: true, Phases: []Phase{phase},
	})
}

// addHiddenObject adds an object that is of no type, so that no variable of the user's ranges over it.
func (l *loader) addHiddenObject(object Object) ObjectID {
	l.model.Objects = append(l.model.Objects, object)
	l.declarations = append(l.declarations, objectDeclaration{origin: l.domain.header})
	return ObjectID(len(l.model.Objects) - 1)
}
