package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// A timed plan has its constraints, events and processes judged in every stretch, and nearly all of their ground
// instances are far from mattering at any one time. So each instance gets a screen, which bounds on the fluents can
// pass, and the lookout keeps those that they cannot. That changes no verdict.

// mostScreenParts caps the size of all screens. A condition that would go past it is judged as a whole instead.
const mostScreenParts = 500_000

// watchKind tells what a watch is of.
type watchKind uint8

const (
	constraintWatch watchKind = iota
	eventWatch
	processWatch
	watchKinds
)

// watch is a condition, or a ground instance of one, which matters when it has the given value.
type watch struct {
	// schema is nil for a constraint.
	schema  *pddl.Action
	formula *pddl.Formula
	value   bool
	swept   bool
	// objects binds all the schema's parameters but those that are free.
	objects binding
	free    []*pddl.Variable
	screen  *screen
	// dependence is nil but in a constraint.
	dependence *dependence
}

// watchlist holds the watches of a model by kind, each kind in the order declared.
type watchlist struct {
	watches []watch
	// ends holds the index that follows the last watch of each kind.
	ends           [watchKinds]int
	facts, fluents inputs
}

// inputs numbers the atoms that screens read.
type inputs struct {
	index map[string]int
	// readers lists the watches of each.
	readers [][]int32
}

func (in *inputs) add(key []byte) int {
	i, known := in.index[string(key)]
	if !known {
		i = len(in.readers)
		in.index[string(key)], in.readers = i, append(in.readers, nil)
	}
	return i
}

func (in *inputs) addReader(i, watch int) {
	if readers := in.readers[i]; len(readers) == 0 || readers[len(readers)-1] != int32(watch) {
		in.readers[i] = append(readers, int32(watch))
	}
}

func (v *Validator) newWatchlist() *watchlist {
	list := &watchlist{facts: inputs{index: map[string]int{}}, fluents: inputs{index: map[string]int{}}}
	b := screenBuilder{scope: &scope{replay: &replay{Validator: v, state: v.initial}, moment: 1}, list: list}
	if b.predicatesChange, b.functionsChange = v.model.Changes(); v.timed {
		b.room = mostScreenParts
	}
	for _, constraint := range v.model.Always {
		b.add(watch{formula: constraint, swept: constraint.IsSwept(), dependence: b.dependenceOf(constraint)})
	}
	list.ends[constraintWatch] = len(list.watches)
	for kind, schemas := range [...][]*pddl.Action{v.model.Events, v.model.Processes} {
		for _, schema := range schemas {
			condition := schema.Phases[atStart].Condition
			b.add(watch{schema: schema, formula: condition, value: true, swept: condition.IsSwept(), free: objectParameters(schema)})
		}
		list.ends[eventWatch+watchKind(kind)] = len(list.watches)
	}
	for i, w := range list.watches {
		w.screen.register(list, i)
	}
	return list
}

// objectParameters returns those of an event or a process, whose only real parameter is the last.
func objectParameters(schema *pddl.Action) []*pddl.Variable {
	if last := len(schema.Parameters) - 1; last >= 0 && schema.Parameters[last].Real {
		return schema.Parameters[:last]
	}
	return schema.Parameters
}

// add lists the ground instances of a watch if there is room for them, and otherwise the watch itself.
func (b *screenBuilder) add(whole watch) {
	first, room := len(b.list.watches), b.room
	instance := whole
	instance.free = nil
	if b.eachBinding(whole.free, func() { b.split(instance) }); b.room > 0 {
		return
	}
	whole.screen = undecided
	b.list.watches, b.room = append(b.list.watches[:first], whole), room/2 // so that failed tries are bounded too
}

// split parts a constraint into the ways to break it.
func (b *screenBuilder) split(w watch) {
	f := w.formula
	part := func(i int) {
		w := w
		w.formula, w.value = f.Parts[i], partValue(f, i, w.value)
		b.split(w)
	}
	switch isAny := w.schema == nil && f.Written == nil && len(f.Parts) > 0 && (f.Kind == pddl.Not || w.value == decisiveValue(f)); {
	case isAny && f.Variables != nil:
		b.eachBinding(f.Variables, func() { part(0) })
	case isAny:
		for i := range f.Parts {
			part(i)
		}
	default:
		if w.screen = b.screen(f); w.screen != certain(!w.value) {
			w.objects = slices.Clone(b.objects)
			b.list.watches = append(b.list.watches, w)
		}
	}
}
