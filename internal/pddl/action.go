package pddl

import (
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/source"
)

// actionName keeps events and processes apart from actions, since only the names of actions appear in plans.
type actionName struct {
	name string
	// kind is empty for an action, and otherwise the section's keyword.
	kind string
}

var actionKeywords = []string{":parameters", ":control", ":precondition", ":condition", ":effect", ":duration"}

// readAction reads an action, a durative action, an event or a process.
func (l *loader) readAction(n *node, declared map[actionName]place) {
	kind := sectionName(n.head())
	if len(n.items) < 2 {
		l.errorf(n.place, "expected a name after %s", kind)
		return
	}
	name := &n.items[1]
	if !l.isName(name, "the "+kind[1:]) {
		l.actionLost = true
		return
	}
	key := actionName{name: name.text}
	if kind == ":event" || kind == ":process" {
		key.kind = kind
	}
	if first, again := declared[key]; again {
		l.errorf(name.place, "%s is already defined, on line %d", *name, first.line)
	}
	declared[key] = name.place

	faults := l.failures
	parts, sound := l.actionParts(n.items[2:])
	if !sound {
		l.actionLost = true
		return
	}
	a := &Action{Name: name.text, At: l.position(n), Durative: kind == ":durative-action"}
	l.beginScope()
	reals := l.readParameters(a, parts[":parameters"], parts[":control"])
	list, unchosen := &l.model.Actions, ""
	switch kind {
	case ":durative-action":
		l.readDurative(a, parts, len(reals))
	case ":process":
		list, unchosen = &l.model.Processes, "a process"
		l.readProcess(a, parts)
	case ":event":
		list, unchosen = &l.model.Events, "an event"
		fallthrough
	default:
		l.readPhase(a, parts, l.effects)
	}
	for _, b := range reals {
		if unchosen != "" {
			l.errorf(b.at, "%s cannot have a real parameter, since nothing would choose the value of %s", unchosen, b.Name)
		} else if !b.read && l.failures == faults {
			l.warnf(b.at, "nothing in %s reads the real parameter %s", a.Name, b.Name)
		}
	}
	*list = append(*list, a)
}

// actionParts pairs keywords with their values, filing `:precondition` under `:condition`. It reports
// whether the values are worth reading.
func (l *loader) actionParts(items []node) (parts map[string]*node, sound bool) {
	parts = map[string]*node{}
	for i := 0; i < len(items); i += 2 {
		keyword := &items[i]
		name := keyword.text
		switch {
		case name == ":vars" || name == ":observe" || name == ":agent" || name == ":expansion" || name == ":control-variables":
			l.refuse(keyword.place, "actions with "+name)
			return nil, false
		case keyword.isList():
			l.errorf(keyword.place, "expected a keyword such as :effect, found %s; join several conditions or effects with (and ...)", *keyword)
			return nil, false
		case !slices.Contains(actionKeywords, name):
			l.unknown(keyword, "keyword", func() []string { return actionKeywords })
			if name = source.Suggest(name, actionKeywords); name == "" {
				return nil, false
			}
		}
		if i+1 == len(items) || items[i+1].isKeyword() {
			l.errorf(keyword.place, "%s has no value; write () for an empty one", *keyword)
			return nil, false
		}
		if name = strings.Replace(name, ":precondition", ":condition", 1); parts[name] != nil {
			l.errorf(keyword.place, "%s is given twice", *keyword)
		}
		parts[name] = &items[i+1]
	}
	return parts, true
}

// readParameters binds the parameters and returns the real ones. Either list may be nil.
func (l *loader) readParameters(a *Action, parameters, control *node) (reals []*binder) {
	for _, list := range []*node{parameters, control} {
		if list == nil {
			continue
		}
		if !list.isList() {
			l.expected(list, "a list of parameters")
		}
		for _, group := range l.typedGroups(list.items) {
			objects, typeName := l.parameterType(group.kind, list == control)
			for i := range group.names {
				switch name := &group.names[i]; {
				case !l.isVariableName(name):
				case l.scope[name.text] != nil:
					l.errorf(name.place, "the parameter %s is declared twice", *name)
				case objects != nil:
					a.Parameters = append(a.Parameters, l.bindObject(name, objects))
				default:
					a.Parameters = append(a.Parameters, l.bindReal(name, typeName, len(reals)))
					reals = append(reals, l.scope[name.text])
				}
			}
		}
	}
	return reals
}

// parameterType returns the type of a parameter that is an object, or else the name of its real type.
func (l *loader) parameterType(kind *node, control bool) (objects *typeSet, realName string) {
	switch {
	case kind == nil && control:
		return nil, "number"
	case kind == nil:
		return l.types.anything(), ""
	case l.isReal(kind) || control && slices.Contains(realTypeNames, kind.text):
		return nil, kind.text
	}
	faults := l.failures
	objects = l.typeSet(kind)
	if control && l.failures == faults {
		l.errorf(kind.place, "a :control parameter must be of type number, not %s", *kind)
	}
	// After a fault, guess what was meant, so that the uses of the parameter raise no more.
	meantNumber := strings.HasPrefix(kind.text, "int") || kind.text == "float"
	if l.failures > faults && (control || meantNumber || source.Suggest(kind.text, realTypeNames) != "") {
		return nil, "number"
	}
	return objects, ""
}

// readPhase reads the condition and the effects of a schema that is not durative.
func (l *loader) readPhase(a *Action, parts map[string]*node, effects func([]*Effect, *node) []*Effect) {
	if n := parts[":duration"]; n != nil {
		l.errorf(n.place, "only a :durative-action has a :duration")
		return
	}
	phase := Phase{Condition: &Formula{Kind: And, At: a.At}}
	if n := parts[":condition"]; n != nil {
		phase.Condition = l.formula(n)
	}
	if n := parts[":effect"]; n != nil {
		phase.Effects = effects(nil, n)
	}
	a.Phases = []Phase{phase}
}
