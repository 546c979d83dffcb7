package pddl

import (
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

// ChangeKind is the word by which messages name a kind of change.
type ChangeKind string

// The kinds of change, each with its words.
const (
	AddObject    ChangeKind = "add-object"    // the name and the type
	RemoveObject ChangeKind = "remove-object" // the name
	SetRegion    ChangeKind = "set-region"    // the name
	SetValue     ChangeKind = "set-value"     // a function and its arguments
	AddFact      ChangeKind = "add-fact"      // a predicate and its arguments, as in the rest
	RemoveFact   ChangeKind = "remove-fact"
	AddGoal      ChangeKind = "add-goal"
	RemoveGoal   ChangeKind = "remove-goal"
)

// Change is one amendment of a problem.
type Change struct {
	Kind  ChangeKind
	Words []string
	Value float64
	// Shape is that of SetRegion, unless there is a Fault in it.
	Shape *geom.Shape
	Fault error
}

// outline is what a model remembers of its reading, beside the two texts, so that it can be amended.
type outline struct {
	// objects has an entry for each that was declared. The hidden ones follow them.
	objects []objectDeclaration
	// goal is nil until the first amendment.
	goal *goalText
}

// amender reads the texts of a model again with other objects, since quantifiers, sums and derived predicates are
// written out over those. The shapes and the initial state are taken from the model, so no map file is read again.
type amender struct {
	*loader
	base    *Model
	changes []Change
	// lists holds the words of each change, placed on a line of text.
	text  *source.File
	lists []node
	// renumbered gives the new ID of each object of the base, or gone.
	renumbered []ObjectID
}

const gone ObjectID = -1

// Amend returns a model with some changes. It was loaded from the two files, or amended from one that was. Objects
// are added and removed first, and the other changes follow in order. Messages place change N on line N of "changes".
func Amend(base *Model, domain, problem *source.File, changes []Change) (*Model, source.Diagnostics) {
	a := &amender{loader: newLoader(domain, problem, nil), base: base, changes: changes}
	a.removed = map[string]bool{}
	goal := base.outline.goal
	if goal == nil {
		goal = a.writtenGoal()
	}
	for _, d := range []*document{a.domain, a.problem} {
		d.sections = slices.DeleteFunc(d.sections, func(s section) bool {
			return slices.Contains([]string{":constants", ":objects", ":regions", ":init", ":goal"}, s.name)
		})
	}
	a.problem.lost = append(a.problem.lost, ":goal")
	if a.writeChanges(); a.failures == 0 && a.readDeclarations(a.redeclare) && a.failures == 0 {
		a.readBodies()
		a.carryState()
		a.applyChanges(a.readGoalText(goal))
	}
	return a.finish()
}

// writeChanges makes the text that messages quote, and checks that each word is one.
func (a *amender) writeChanges() {
	var lines []string
	for _, c := range a.changes {
		lines = append(lines, strings.ReplaceAll(string(c.Kind)+" ("+strings.Join(c.Words, " ")+")", "\n", " "))
	}
	a.text = &source.File{Name: "changes", Text: strings.Join(lines, "\n")}
	a.file = a.text
	for i, c := range a.changes {
		at := place{int32(i + 1), int32(len(c.Kind) + 2)}
		list := node{place: at}
		if at.column++; len(c.Words) == 0 {
			a.errorf(place{at.line, 1}, "the change is empty")
		}
		for _, word := range c.Words {
			s := newScanner(word)
			name := node{text: s.next().text, place: at}
			if name.text == "" || name.text == "(" || name.text == ")" || s.rest != "" {
				a.errorf(at, "%q is not a name", word)
			} else {
				a.isName(&name, "an object, a type, a predicate or a function")
			}
			list.items, at.column = append(list.items, name), at.column+s.column
		}
		a.lists = append(a.lists, list)
	}
}

// eachChange visits those of a kind.
func (a *amender) eachChange(kind ChangeKind, visit func(list *node)) {
	a.file = a.text
	for i, c := range a.changes {
		if c.Kind == kind {
			visit(&a.lists[i])
		}
	}
}

// redeclare declares the objects that stay, and then the new ones.
func (a *amender) redeclare() {
	declared := a.base.outline.objects
	var names []string
	for id := range declared {
		names = append(names, a.base.Objects[id].Name)
	}
	a.eachChange(RemoveObject, func(list *node) {
		name := &list.items[0]
		if !slices.Contains(names, name.text) {
			a.unknown(name, "object", func() []string { return names })
		}
		a.removed[name.text] = true
	})
	a.renumbered = slices.Repeat([]ObjectID{gone}, len(declared))
	for id, d := range declared {
		if a.removed[names[id]] {
			continue
		}
		var types []*objectType
		for _, t := range d.types {
			types = append(types, a.types.byName[t.name])
		}
		a.renumbered[id] = ObjectID(len(a.model.Objects))
		a.declareObject(&node{text: names[id], place: a.enter(d.origin)}, types)
		a.model.Objects[a.renumbered[id]].Shape = a.base.Objects[id].Shape
	}
	a.eachChange(AddObject, func(list *node) {
		name := &list.items[0]
		if _, taken := a.objects[name.text]; taken {
			a.errorf(name.place, "there is already an object %s", *name)
		} else if looksNumeric(name.text) {
			a.expected(name, "the name of an object")
		} else {
			a.declareObject(name, a.typeSet(&list.items[1]).types)
		}
	})
}

// carried returns an atom of the base with the new IDs, unless it names an object that is gone.
func (a *amender) carried(atom Atom) (Atom, bool) {
	if len(a.removed) == 0 {
		return atom, true
	}
	args := make([]Term, len(atom.Args))
	for i, arg := range atom.Args {
		if args[i].Object = a.renumbered[arg.Object]; args[i].Object == gone {
			return atom, false
		}
	}
	return Atom{Symbol: atom.Symbol, Args: args}, true
}

func (a *amender) carryState() {
	m := a.model
	m.Facts, m.Values = nil, nil
	for _, fact := range a.base.Facts {
		if atom, stays := a.carried(fact); stays {
			m.Facts = append(m.Facts, atom)
		}
	}
	for _, v := range a.base.Values {
		if atom, stays := a.carried(v.Fluent); stays {
			m.Values = append(m.Values, InitialValue{atom, v.Value})
		}
	}
	for _, literal := range a.base.Timetable {
		if atom, stays := a.carried(literal.Effect.Atom); stays {
			effect := *literal.Effect
			effect.Atom = atom
			m.Timetable = append(m.Timetable, TimedLiteral{literal.Time, &effect})
		}
	}
}

func (a *amender) applyChanges(goal *amendedGoal) {
	for i, c := range a.changes {
		a.file = a.text
		switch list := &a.lists[i]; c.Kind {
		case SetRegion:
			a.setRegion(&list.items[0], c)
		case SetValue:
			a.setValue(list, c.Value)
		case AddFact, RemoveFact:
			if fact, sound := a.fact(list); sound {
				if a.model.Facts = slices.DeleteFunc(a.model.Facts, fact.equals); c.Kind == AddFact {
					a.model.Facts = append(a.model.Facts, fact)
				}
			}
		case AddGoal:
			goal.add(list)
		case RemoveGoal:
			goal.remove(list)
		case AddObject, RemoveObject:
		}
	}
	a.model.outline.goal = goal.conclude()
}

func (a *amender) setRegion(name *node, c Change) {
	term, found := a.term(name)
	switch {
	case c.Fault != nil:
		a.errorf(name.place, "the shape of %s is faulty: %v", *name, c.Fault)
	case c.Shape == nil:
		a.errorf(name.place, "no shape is given for %s", *name)
	case found:
		a.model.Objects[term.Object].Shape = c.Shape
	}
}

func (a *amender) setValue(list *node, value float64) {
	fluent, sound := a.fluent(list)
	if !sound {
		return
	}
	if math.IsNaN(value) || math.IsInf(value, 0) {
		a.errorf(list.place, "the value must be finite, not %v", value)
	}
	values := slices.DeleteFunc(a.model.Values, func(v InitialValue) bool { return v.Fluent.equals(fluent) })
	a.model.Values = append(values, InitialValue{fluent, value})
}

func (a Atom) equals(other Atom) bool {
	return a.Symbol == other.Symbol && slices.Equal(a.Args, other.Args)
}
