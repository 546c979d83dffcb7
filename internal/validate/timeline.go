package validate

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// The phases of a schema. One that is not durative has the first alone.
const (
	atStart = iota
	overAll
	atEnd
)

// activity is a step of a timed plan.
type activity struct {
	plan.Step
	number int
	// action is nil if the domain has none of that name. scope binds it, from its start on.
	action *pddl.Action
	scope  *scope
	// elapsed is the part of the duration that has passed.
	elapsed float64
	// ending is set once no other instant lies before the step's end.
	ending bool
	// rates holds its continuous effects.
	rates []*rate
	// flowing holds the keys of the fluents that the step moves in the latest stretch.
	flowing []string
	watch   invariantWatch
}

// happening is the start or the end of a durative step, an instantaneous step, or the timed literals of one time.
type happening struct {
	time float64
	// step is nil for timed literals.
	step     *activity
	phase    int
	literals []*pddl.Effect
}

// isSameInstant allows for times that were printed to six decimals, and for their rounding.
func isSameInstant(earlier, later float64) bool {
	return later-earlier <= pddl.Tolerance+1e-14*math.Abs(later)
}

// instant holds the happenings of one time, in the order in which they are taken.
type instant struct {
	time       float64
	happenings []happening
}

// schedule lists the instants of a plan, and gives the time at which it ends.
func (v *Validator) schedule(steps []plan.Step) (instants []instant, end float64) {
	activities := make([]activity, len(steps))
	happenings := make([]happening, 0, 2*len(steps))
	next := 0.0 // the start of a step that names none
	for i, step := range steps {
		if end = max(end, step.PlanEnd); step.OnlyWaits() {
			continue
		}
		a := &activities[i]
		a.Step, a.number, a.action = step, i+1, v.actions[step.Action]
		if !step.Timed {
			a.Start = next
		}
		last := happening{time: max(a.Start, 0), step: a, phase: atStart}
		happenings = append(happenings, last)
		if a.action != nil && a.action.Durative {
			last.time, last.phase = last.time+max(step.Duration, 0), atEnd
			happenings = append(happenings, last)
		}
		next, end = last.time+plan.Separation, max(end, last.time)
	}
	literals, _ := v.literalsAround(end)
	happenings = append(happenings, literals...)
	slices.SortStableFunc(happenings, func(a, b happening) int { return cmp.Compare(a.time, b.time) })
	for len(happenings) > 0 {
		count := 1
		for count < len(happenings) && isSameInstant(happenings[count-1].time, happenings[count].time) {
			count++
		}
		instants = append(instants, newInstant(happenings[:count]))
		happenings = happenings[count:]
	}
	return instants, end
}

// newInstant puts first the timed literals, next the ends of the steps that started earlier, and then the starts as
// written. A step that starts and ends here does both in its turn.
func newInstant(happenings []happening) instant {
	time := happenings[0].time
	turn := func(h happening) int {
		if h.phase == atEnd && h.step.Start < time {
			return 0
		}
		return 1
	}
	slices.SortFunc(happenings, func(a, b happening) int {
		switch {
		case a.step == nil && b.step == nil:
			return cmp.Compare(a.time, b.time)
		case a.step == nil:
			return -1
		case b.step == nil:
			return 1
		}
		return cmp.Or(turn(a)-turn(b), a.step.number-b.step.number, a.phase-b.phase)
	})
	return instant{time, happenings}
}

// followTimeline replays a plan of a timed task: instants, and the flow of time between them.
func (r *replay) followTimeline(steps []plan.Step) *Failure {
	instants, end := r.schedule(steps)
	if r.horizon = end; len(steps) == 1 && steps[0].OnlyWaits() {
		r.recorder.noteStart(&activity{number: 1}) // so that a trace has a step to hold its time
	}
	for _, now := range instants {
		for _, h := range now.happenings {
			if h.phase == atEnd {
				h.step.ending = true
			}
		}
		if failure := r.flow(r.running, now.time); failure != nil {
			return failure
		}
		for _, h := range now.happenings {
			if failure := cmp.Or(r.happen(h), r.refusal); failure != nil {
				return failure
			}
		}
		r.running = slices.DeleteFunc(r.running, func(a *activity) bool { return a.ending })
	}
	return r.flow(r.running, end)
}

func (r *replay) happen(h happening) *Failure {
	a := h.step
	if a == nil {
		return r.takeLiterals(h)
	}
	r.step = a.number
	what := "an `at end` condition fails"
	if h.phase == atStart {
		if failure := r.begin(a); failure != nil {
			return failure
		}
		what = "the precondition fails"
		if a.action.Durative {
			what = "an `at start` condition fails"
		}
	} else if failure := r.runOut(a); failure != nil {
		return failure
	}
	phase := a.action.Phases[h.phase]
	if failure := a.scope.requireAtHappening(phase.Condition, what); failure != nil {
		return failure
	}
	if failure := a.scope.apply(phase.Effects, nil); failure != nil {
		return failure
	}
	if a.action.Durative && h.phase == atStart { // whose effects include the tests that a rate may rest on
		a.rates = a.scope.groundRates(nil, a.action.Phases[overAll].Effects, rate{step: a})
	}
	r.interference.note(h, r.changes)
	r.observe(nil)
	return r.settle()
}

// begin binds a step, and counts a durative one as running.
func (r *replay) begin(a *activity) *Failure {
	r.recorder.noteStart(a)
	if a.Start < 0 || math.IsNaN(a.Start) || math.IsInf(a.Start, 0) {
		return &Failure{Reason: "the start is not a time from 0 on"}
	}
	a.scope = r.newScope()
	if _, failure := a.scope.bind(a.Step); failure != nil {
		return failure
	}
	if a.action.Durative {
		r.running = append(r.running, a)
	}
	return nil
}

// runOut lets a step that has only just started have its duration, which is next to none. It must
// meet its `over all` condition and have rates all the same.
func (r *replay) runOut(a *activity) *Failure {
	switch {
	case a.Start < r.clock:
		return nil
	case a.Duration > 0:
		return r.flow([]*activity{a}, r.clock)
	}
	during := a.action.Phases[overAll]
	if failure := a.scope.require(during.Condition, invariantFails); failure != nil {
		return failure
	}
	return a.scope.apply(during.Effects, nil)
}

// requireAtHappening is require, with the slack of the parts that come from `:duration`.
func (s *scope) requireAtHappening(f *pddl.Formula, what string) *Failure {
	if !slices.ContainsFunc(f.Parts, func(part *pddl.Formula) bool { return part.Duration }) {
		return s.require(f, what)
	}
	for _, part := range f.Parts {
		var failure *Failure
		if !part.Duration {
			failure = s.require(part, what)
		} else if !s.loosened(plan.DurationSlack).holds(part) {
			failure = s.require(part, "the duration is not allowed")
		}
		if failure != nil {
			return failure
		}
	}
	return nil
}

func (s *scope) loosened(slack float64) *scope {
	loose := *s
	loose.slack = slack
	return &loose
}
