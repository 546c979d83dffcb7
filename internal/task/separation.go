package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// keepEndsApart gives the action a duration of at least the separation, as far as its bounds allow
// and the state does not dictate it. It reports whether that rules out any step.
func (a *Action) keepEndsApart(separation float64) bool {
	last := len(a.Params) - 1
	least := min(separation, a.Params[last].High)
	if a.Definition.dictatesDuration() || least <= a.Params[last].Low {
		return false
	}
	a.Params[last].Low = least
	return true
}

// moment is a phase of a schema.
type moment struct {
	schema *pddl.Action
	phase  int
}

// usage lists the predicates and functions that a happening reads and changes, a function i as -1 - i.
// It goes by symbols, since other validators also count the facts that grounding folds away.
type usage struct {
	reads   map[int]bool
	changes map[int][]pddl.EffectKind
}

func newUsage() usage { return usage{reads: map[int]bool{}, changes: map[int][]pddl.EffectKind{}} }

// usages tells which happenings of a model may interfere.
type usages map[moment]usage

// newUsages counts the constraints and the events as part of any happening that changes what they
// read, since its order among others then matters too. A flow may set off an event just as its step
// ends, and VAL, which knows the events that are not swept, then takes it for a happening there.
func newUsages(m *pddl.Model) usages {
	watched, unswept := newUsage(), newUsage()
	watched.addWatchers(m)
	for _, event := range m.Events {
		if condition := event.Phases[AtStart].Condition; !condition.IsSwept() {
			addReads(unswept, condition)
		}
	}
	all := usages{}
	for _, schema := range m.Actions {
		for phase := range schema.Phases {
			u := newUsage()
			u.add(schema.Phases[phase])
			setsOff := phase == AtEnd && all[moment{schema, OverAll}].changesAny(unswept.reads)
			if setsOff || phase != OverAll && u.changesAny(watched.reads) {
				u.addWatchers(m)
			}
			all[moment{schema, phase}] = u
		}
	}
	return all
}

func (all usages) interfere(a, b moment) bool {
	return all[a].disturbs(all[b]) || all[b].disturbs(all[a])
}

// endsMayInterfere reports whether the start and the end of a durative action may interfere.
func endsMayInterfere(schema *pddl.Action) bool {
	start, end := newUsage(), newUsage()
	start.add(schema.Phases[AtStart])
	end.add(schema.Phases[AtEnd])
	return start.disturbs(end) || end.disturbs(start)
}

func (u usage) addWatchers(m *pddl.Model) {
	for _, event := range m.Events {
		u.add(event.Phases[AtStart])
	}
	addReads(u, m.Always...)
}

func (u usage) add(phase pddl.Phase) {
	addReads(u, phase.Condition)
	addReads(u, phase.Effects...)
	for e := range pddl.Within[*pddl.Effect](phase.Effects...) {
		switch e.Kind {
		case pddl.ForEach, pddl.When:
		case pddl.Add, pddl.Delete:
			u.changes[e.Atom.Symbol] = append(u.changes[e.Atom.Symbol], e.Kind)
		default:
			u.changes[-1-e.Atom.Symbol] = append(u.changes[-1-e.Atom.Symbol], e.Kind)
		}
	}
}

// addReads counts all that a derived predicate rests on as read with it.
func addReads[Root pddl.Node](u usage, roots ...Root) {
	addOwnReads(u, roots...)
	for f := range pddl.Within[*pddl.Formula](roots...) {
		if f.Derivation != nil {
			addOwnReads(u, f.Derivation.Grounds()...)
		}
	}
}

func addOwnReads[Root pddl.Node](u usage, roots ...Root) {
	for f := range pddl.Within[*pddl.Formula](roots...) {
		if f.Kind == pddl.Holds {
			u.reads[f.Atom.Symbol] = true
		}
	}
	for n := range pddl.Within[*pddl.Number](roots...) {
		if n.Kind == pddl.Fluent {
			u.reads[-1-n.Atom.Symbol] = true
		}
	}
}

func (u usage) changesAny(symbols map[int]bool) bool {
	for symbol := range u.changes {
		if symbols[symbol] {
			return true
		}
	}
	return false
}

func (u usage) disturbs(other usage) bool {
	adds := func(kind pddl.EffectKind) bool { return kind == pddl.Increase || kind == pddl.Decrease }
	for symbol, kinds := range u.changes {
		for _, kind := range kinds {
			clashes := func(theirs pddl.EffectKind) bool {
				sameLiteral := symbol >= 0 && kind == theirs
				return !sameLiteral && (!adds(kind) || !adds(theirs))
			}
			if slices.ContainsFunc(other.changes[symbol], clashes) {
				return true
			}
		}
	}
	return u.changesAny(other.reads)
}
