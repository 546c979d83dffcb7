package validate

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// Warning says that two happenings interfere, and are too close for their order to be sure.
type Warning struct {
	// Step is the step that was taken second, and Other the one that was taken first. They count from 1, and
	// are 0 for timed literals.
	Step, Other int
	Time        float64
	Reason      string
}

// access is a way in which a happening uses a fact or a fluent.
type access uint8

const (
	reads access = iota
	adds
	deletes
	increases // or decreases
	sets
	accessCount
)

var accessVerbs = [accessCount]string{"reads", "adds", "deletes", "changes", "sets"}

func (a access) clashesWith(b access) bool { return a != b || a == sets }

// atomKey tells a fact from a fluent of the same key.
type atomKey struct {
	fluent bool
	key    string
}

// symbol is a function or a predicate.
type symbol struct {
	function bool
	index    int
}

// interference looks for happenings that interfere. A nil one does nothing.
type interference struct {
	model *pddl.Model
	// separation is the time that such happenings must leave, less a margin for the rounding of times.
	separation float64
	// changing holds the symbols that some action or timed literal changes.
	changing map[symbol]bool
	// latest holds, for each atom, the last happening to use it in each way.
	latest map[atomKey]*[accessCount]happening
	// previous is the last happening with its changes. Until another comes close to it, it is not
	// entered in latest, since finding all that it reads is slow.
	previous        happening
	previousChanges []change
	entered         bool
	warnings        []Warning
}

func newInterference(model *pddl.Model, separation float64) *interference {
	x := &interference{model: model, separation: separation - pddl.Tolerance, changing: map[symbol]bool{}}
	for _, literal := range model.Timetable {
		x.changing[symbol{literal.Effect.Amount != nil, literal.Effect.Atom.Symbol}] = true
	}
	for e := range pddl.Within[*pddl.Effect](model.Actions...) {
		if e.Kind != pddl.When && e.Kind != pddl.ForEach {
			x.changing[symbol{e.Amount != nil, e.Atom.Symbol}] = true
		}
	}
	return x
}

// note takes the next happening, with the changes that it has made.
func (x *interference) note(h happening, changes []change) {
	if x == nil || h.step != nil && h.step.action.Setting {
		return
	}
	isClose := x.previous.exists() && h.time-x.previous.time < x.separation
	if isClose {
		if !x.entered {
			x.latest = map[atomKey]*[accessCount]happening{}
			x.enter(x.previous, x.previousChanges)
		}
		x.enter(h, changes)
	}
	x.previous, x.previousChanges, x.entered = h, append(x.previousChanges[:0], changes...), isClose
}

// enter records what a happening uses, and warns of its first clash with an earlier one.
func (x *interference) enter(h happening, changes []change) {
	type use struct {
		atom atomKey
		how  access
	}
	var uses []use
	for _, c := range changes {
		how := accessOf(c.kind)
		uses = append(uses, use{atomKey{how >= increases, c.key}, how})
	}
	if h.step != nil {
		x.eachRead(h.step.scope, h.step.action.Phases[h.phase], map[*pddl.Derivation]bool{}, func(atom atomKey) {
			uses = append(uses, use{atom, reads})
		})
	}
	for _, u := range uses {
		if other, theirs, found := x.clash(u.atom, u.how, h); found {
			x.warnings = append(x.warnings, Warning{Step: h.number(), Other: other.number(), Time: h.time, Reason: fmt.Sprintf(
				"%s %s %s, which %s %s", h, accessVerbs[u.how], u.atom.name(x.model), other, accessVerbs[theirs])})
			break
		}
	}
	for _, u := range uses {
		if x.latest[u.atom] == nil {
			x.latest[u.atom] = &[accessCount]happening{}
		}
		x.latest[u.atom][u.how] = h
	}
}

// clash passes over two timed literals, since no plan can part them.
func (x *interference) clash(atom atomKey, how access, h happening) (other happening, theirs access, found bool) {
	if users := x.latest[atom]; users != nil {
		for theirs := range accessCount {
			other := users[theirs]
			if other.exists() && (other.step != nil || h.step != nil) && how.clashesWith(theirs) && h.time-other.time < x.separation {
				return other, theirs, true
			}
		}
	}
	return happening{}, 0, false
}

func accessOf(kind pddl.EffectKind) access {
	switch kind {
	case pddl.Add:
		return adds
	case pddl.Delete:
		return deletes
	case pddl.Increase, pddl.Decrease:
		return increases
	default:
		return sets
	}
}

func (a atomKey) name(model *pddl.Model) string {
	if a.fluent {
		return fluentName(model, a.key)
	}
	return atomName(model, model.Predicates, a.key)
}

func (h happening) exists() bool { return h.step != nil || h.literals != nil }

func (h happening) number() int {
	if h.step == nil {
		return 0
	}
	return h.step.number
}

// String names the happening for a message.
func (h happening) String() string {
	if h.step == nil {
		return "a timed literal"
	}
	name := fmt.Sprintf("step %d %s", h.step.number, h.step.Call())
	switch {
	case h.phase == atEnd:
		return "the end of " + name
	case h.step.action.Durative:
		return "the start of " + name
	default:
		return name
	}
}

// eachRead visits the ground atoms that a phase mentions, whatever the state, of those that can change.
func (x *interference) eachRead(s *scope, phase pddl.Phase, opened map[*pddl.Derivation]bool, visit func(atomKey)) {
	read := func(fluent bool, atom pddl.Atom) {
		if !x.changing[symbol{fluent, atom.Symbol}] {
			return
		}
		var free []*pddl.Variable
		for _, arg := range atom.Args {
			if s.objects.object(arg) == unbound && !slices.Contains(free, arg.Variable) {
				free = append(free, arg.Variable)
			}
		}
		s.search(free, nil, true, func() bool {
			visit(atomKey{fluent, string(s.key(atom))})
			return false
		})
	}
	// The wrapper lets one walk cover the condition and the effects.
	whole := &pddl.Effect{Kind: pddl.When, Condition: phase.Condition, Parts: phase.Effects}
	for f := range pddl.Within[*pddl.Formula](whole) {
		if f.Kind == pddl.Holds {
			read(false, f.Atom)
		}
		if f.Derivation != nil && !opened[f.Derivation] {
			opened[f.Derivation] = true
			for _, axiom := range f.Derivation.Axioms { // under any binding, since recursion may lead to each
				x.eachRead(s.newScope(), axiom.Phases[atStart], opened, visit)
			}
		}
	}
	for fluent := range fluentsIn(whole) {
		read(true, fluent.Atom)
	}
}
