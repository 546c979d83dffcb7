package pddl

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

const durationName = "?duration"

// The phases of a durative action.
const (
	atStart = iota
	overAll
	atEnd
	phaseCount
)

// timing returns the phase that `(at start X)`, `(over all X)` or `(at end X)` names.
func timing(n *node) (phase int, timed bool) {
	if len(n.items) != 3 || !n.items[2].isList() {
		return 0, false
	}
	phase = slices.Index([][2]string{{"at", "start"}, {"over", "all"}, {"at", "end"}}, [2]string{n.head(), n.items[1].text})
	return max(phase, 0), phase >= 0
}

func (l *loader) readDurative(a *Action, parts map[string]*node, reals int) {
	if b := l.scope[durationName]; b != nil {
		l.errorf(b.at, "%s is built in, and cannot be declared as a parameter", durationName)
	}
	duration := l.bindReal(&node{text: durationName}, "number", reals)
	duration.Low, l.elapsed = 0, duration
	a.Parameters = append(a.Parameters, duration)

	var conditions [phaseCount][]*Formula
	var effects [phaseCount][]*Effect
	if n := parts[":duration"]; n == nil {
		l.errorf(a.At.place(), "the durative action %s has no :duration", a.Name)
	} else if looksNumeric(n.text) {
		l.errorf(n.place, "a fixed duration is written (= ?duration %s)", *n)
	} else {
		l.timedConditions(&conditions, n, false)
		for _, f := range slices.Concat(conditions[:]...) {
			f.Duration = true
		}
	}
	if n := parts[":condition"]; n != nil {
		l.timedConditions(&conditions, n, true)
	}
	if n := parts[":effect"]; n != nil {
		l.timedEffects(&effects, n)
	}
	conditions[overAll] = append(conditions[overAll], l.limitsOn(effects[overAll])...)
	effects[atStart] = slices.Concat(effects[atStart], testsFor(effects[overAll]), testsFor(effects[atEnd]))
	for phase := range phaseCount {
		a.Phases = append(a.Phases, Phase{&Formula{Kind: And, At: a.At, Parts: conditions[phase]}, effects[phase]})
	}
}

// timedConditions sorts conditions into phases. One with no time holds at the start.
func (l *loader) timedConditions(phases *[phaseCount][]*Formula, n *node, needsTime bool) {
	switch phase, timed := timing(n); {
	case timed:
		phases[phase] = append(phases[phase], l.formula(&n.items[2]))
	case n.isEmpty() || n.head() == "and":
		for i := range n.args() {
			l.timedConditions(phases, &n.args()[i], needsTime)
		}
	case n.head() == "forall":
		l.quantify(n, func(variables []*Variable, body *node) {
			var inner [phaseCount][]*Formula
			l.timedConditions(&inner, body, needsTime)
			for phase, parts := range inner {
				if at := l.position(n); len(parts) > 0 {
					all := &Formula{Kind: And, At: at, Parts: parts}
					phases[phase] = append(phases[phase], &Formula{Kind: Forall, At: at, Variables: variables, Parts: []*Formula{all}})
				}
			}
		})
	case !l.isMistimed(n):
		faults := l.failures
		phases[atStart] = append(phases[atStart], l.formula(n))
		if needsTime && l.failures == faults {
			l.warnf(n.place, "this condition has no `at start`, `over all` or `at end`, and is checked at the start")
		}
	}
}

// isMistimed reports a form such as `(at all X)` or `(overall X)`.
func (l *loader) isMistimed(n *node) bool {
	var written string
	switch head, args := n.head(), n.args(); {
	case (head == "at" || head == "over") && len(args) > 1 && args[1].isList():
		written = head + " " + args[0].text
	case slices.Contains([]string{"overall", "over-all", "at-start", "at-end"}, head) && hasList(args):
		written = head
	default:
		return false
	}
	l.misspelt(n.place, written, []string{"at start", "over all", "at end"},
		"expected (at start X), (over all X) or (at end X), with one X")
	return true
}

// timedEffects sorts effects into phases. One with no time must be continuous.
func (l *loader) timedEffects(phases *[phaseCount][]*Effect, n *node) {
	switch phase, timed := timing(n); {
	case timed && phase != overAll:
		phases[phase] = l.effects(phases[phase], &n.items[2])
	case timed:
		l.timedEffects(phases, &n.items[2])
	case n.isEmpty() || n.head() == "and":
		for i := range n.args() {
			l.timedEffects(phases, &n.args()[i])
		}
	case n.head() == "forall":
		l.quantify(n, func(variables []*Variable, body *node) {
			var inner [phaseCount][]*Effect
			l.timedEffects(&inner, body)
			for phase, parts := range inner {
				if len(parts) > 0 {
					phases[phase] = append(phases[phase], &Effect{Kind: ForEach, At: l.position(n), Variables: variables, Parts: parts})
				}
			}
		})
	case n.head() == "when":
		l.timedWhen(phases, n)
	case !l.isMistimed(n):
		phases[overAll] = l.continuousEffect(phases[overAll], n,
			"this effect needs `at start` or `at end`, unless it is an increase or decrease by (* #t RATE)")
	}
}

// timedWhen reads a `when`. What it tests at the start may govern any phase, and what it tests at the
// end only the end.
func (l *loader) timedWhen(phases *[phaseCount][]*Effect, n *node) {
	if !l.hasArgs(n, 2) {
		return
	}
	var conditions [phaseCount][]*Formula
	var effects [phaseCount][]*Effect
	l.timedEffects(&effects, &n.items[2])
	actsLater := len(effects[overAll])+len(effects[atEnd]) > 0
	l.timedConditions(&conditions, &n.items[1], actsLater)
	switch {
	case len(conditions[overAll]) > 0:
		l.refuse(n.place, "conditional effects that test `over all`")
		return
	case len(conditions[atEnd]) > 0 && len(effects[atStart])+len(effects[overAll]) > 0:
		l.refuse(n.place, "conditional effects that act before their `at end` test")
		return
	}
	test := func(phase int) *Formula {
		return &Formula{Kind: And, At: l.position(&n.items[1]), Parts: conditions[phase]}
	}
	for phase, parts := range effects {
		if len(parts) == 0 {
			continue
		}
		when := &Effect{Kind: When, At: l.position(n), Condition: test(phase), Parts: parts}
		if phase != atStart && len(conditions[atStart]) > 0 {
			when.Earlier = test(atStart)
		}
		phases[phase] = append(phases[phase], when)
	}
}

// testsFor returns the effects by which a start makes the tests that later effects rest on, each
// under the same `forall`s.
func testsFor(later []*Effect) (tests []*Effect) {
	for _, e := range later {
		if e.Earlier != nil {
			tests = append(tests, &Effect{Kind: When, At: e.At, Condition: e.Earlier, Remembered: true})
		}
		inner := testsFor(e.Parts)
		if e.Kind == ForEach && len(inner) > 0 {
			inner = []*Effect{{Kind: ForEach, At: e.At, Variables: e.Variables, Parts: inner}}
		}
		tests = append(tests, inner...)
	}
	return tests
}

// continuousEffect appends a change by `(* #t RATE)`, and has a complaint for any other effect.
func (l *loader) continuousEffect(list []*Effect, n *node, complaint string) []*Effect {
	faults := l.failures
	l.timeAllowed, l.controlAllowed = true, true
	e := l.effect(n)
	l.timeAllowed, l.controlAllowed = false, false
	switch {
	case e == nil || l.failures > faults:
	case e.Kind != Increase && e.Kind != Decrease || !mentionsTime(n):
		l.errorf(n.place, "%s", complaint)
	case !e.Amount.isProportionalToTime():
		l.refuse(n.items[2].place, "continuous effects other than (* #t RATE), with no #t in the rate,")
	default:
		list = append(list, e)
	}
	return list
}

func mentionsTime(n *node) bool {
	return n.text == elapsedName || slices.ContainsFunc(n.items, func(item node) bool { return mentionsTime(&item) })
}

func (n *Number) isProportionalToTime() bool {
	if len(n.Args) == 0 {
		return n.elapsed
	}
	timed := 0
	for i, arg := range n.Args {
		if arg.isProportionalToTime() && (i == 0 || n.Op != expr.Div) {
			timed++
		} else if arg.any(func(part *Number) bool { return part.elapsed }) {
			return false
		}
	}
	if n.Kind == Call {
		return timed == 1 && (n.Op == expr.Mul || n.Op == expr.Div)
	}
	return timed == len(n.Args)
}
