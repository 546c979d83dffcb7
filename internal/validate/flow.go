package validate

import (
	"fmt"
	"math"
	"slices"
)

// stretch is a time in which no step, event or process changes the rates in force. Steady rates move each fluent in a
// straight line up to the next instant, and others along a curve for one step of the integrator. It is laid out as the
// latest effects, and then cut short at the first event or switch.
type stretch struct {
	steps []*activity
	// from and until are the times of the moments 0 and 1, and length is the time between, free of their rounding.
	from, until, length float64
	// last is set if it reaches the next instant.
	last bool
}

// ends reports whether the stretch reaches the end of a step.
func (s stretch) ends(a *activity) bool { return s.last && a.ending }

// lengthFor gives a step all that is left of its duration in its last stretch, so that the
// rounding of times does not change what it does in all. A nil step is a process.
func (s stretch) lengthFor(a *activity) float64 {
	switch {
	case a == nil:
		return s.length
	case s.ends(a):
		return a.Duration - a.elapsed
	default:
		return min(s.length, a.Duration-a.elapsed)
	}
}

func (s stretch) timeAt(moment float64) float64 {
	if moment == 1 {
		return s.until
	}
	return s.from + moment*s.length
}

// flow lets time pass up to an instant, with the steps and processes running and the events that they set off.
func (r *replay) flow(steps []*activity, until float64) *Failure {
	switches, strides := pace{most: mostSwitches, mark: r.clock}, pace{most: mostSteps, mark: r.clock}
	var culprits recent
	for len(steps) > 0 || r.clock < until {
		s := stretch{steps: steps, from: r.clock, until: until, length: max(until-r.clock, 0), last: true}
		if failure := r.gather(steps, s.length == 0); failure != nil {
			return failure
		}
		if len(steps) == 0 && r.drive.isIdle() {
			r.recorder.noteSpells(r.clock, until)
			break
		}
		if failure := r.layOut(&s); failure != nil {
			return failure
		}
		cause, moment, failure := r.pass(s)
		if failure != nil || s.last && moment == 1 {
			return failure
		}
		if cause == "" && strides.overruns(r.clock, until) {
			return r.refuse(fmt.Sprintf("the equation of %s is too stiff, or swings too often, to be followed in %d steps of the integrator",
				fluentName(r.model, r.integrator.hardest), mostSteps))
		}
		if cause == "" {
			continue
		}
		if culprits.add(cause); switches.overruns(r.clock, until) {
			return r.refuse("the model switches without end, through " + culprits.String())
		}
	}
	r.clock = max(r.clock, until)
	return nil
}

// pass follows a stretch up to the first event or switch, and returns its name, or "", and its moment.
func (r *replay) pass(s stretch) (cause string, moment float64, failure *Failure) {
	process, moment := r.nextSwitch()
	due, moment := r.nextEvent(moment)
	failure, failing := r.firstBreach(s, moment)
	switch {
	case r.refusal != nil:
		return "", 0, r.refusal
	case failure != nil:
		r.cutShort(s, failing)
		return "", failing, failure
	}
	r.recorder.noteInner(!s.last && moment == 1 && due == nil && process == "")
	r.cutShort(s, moment)
	switch {
	case due != nil:
		return "the event " + due.firing.Event, moment, r.interrupt(due, s.steps)
	case process != "": // what it leaves at rest may be within the tolerance of an event
		return "the process " + process, moment, r.cascade(r.sweptEvents())
	default:
		return "", moment, nil
	}
}

// layOut takes the fluents to the end of a stretch, which it shortens if the integrator must.
func (r *replay) layOut(s *stretch) *Failure {
	d, g := &r.drive, &r.integrator
	g.variables = g.variables[:0]
	if len(d.varying) > 0 {
		length, failure := g.step(d, s.length)
		if failure != nil {
			return failure
		}
		if length < s.length {
			s.until, s.length, s.last = s.from+length, length, false
		}
	}
	r.rest()
	for _, a := range s.steps {
		r.step, a.flowing = a.number, a.flowing[:0]
	}
	for i, c := range d.steady {
		c.step.noteFlowing(c.key)
		old := r.state.values[c.key]
		value := old + d.amounts[i]*(s.lengthFor(c.step)/c.unit())
		if math.IsInf(value, 0) {
			return noFiniteValue(r.model, c.key)
		}
		if _, moved := r.before[c.key]; !moved {
			r.before[c.key] = old
		}
		r.state.values[c.key] = value
	}
	for _, c := range d.varying {
		c.step.noteFlowing(c.key)
		r.follow(c.key, g.variables[g.index[c.key]].pathOver(s.length))
	}
	r.lookout.coverStretch(r, s.length)
	return nil
}

// noteFlowing does nothing for the nil step of a process.
func (a *activity) noteFlowing(key string) {
	if a != nil {
		a.flowing = append(a.flowing, key)
	}
}

// cutShort ends the stretch at a moment.
func (r *replay) cutShort(s stretch, moment float64) {
	for _, a := range s.steps {
		a.elapsed += moment * s.lengthFor(a)
		r.recorder.noteFlow(a)
	}
	r.recorder.noteStretch(s, moment)
	r.distance += r.detours(moment)
	if moment < 1 {
		for key := range r.before {
			r.state.values[key] = r.pathOf(key).at(moment)
		}
	}
	r.rest()
	r.clock = s.timeAt(moment)
	r.observe(nil)
}

// rest forgets the latest change, so that all moments are the current state.
func (r *replay) rest() {
	clear(r.before)
	clear(r.bends)
	clear(r.findings)
}

// firstBreach returns the first failure of a constraint or an `over all` condition up to the last
// moment, and the moment at which it comes.
func (r *replay) firstBreach(s stretch, last float64) (first *Failure, moment float64) {
	step := r.step
	if len(r.before) > 0 { // or else the constraints have been checked in this very state
		for w, scope := range r.suspects(constraintWatch) {
			broken := scope.sweep(w.formula, w.value, asWritten).intersection(between(0, last))
			if len(broken) == 0 {
				continue
			}
			if at := scope.firstMoment(w.formula, w.value, broken); first == nil || at < moment {
				culprits := scope.at(at).blame(w.formula, w.value)
				first, moment, step = newFailure(constraintBroken, culprits, placeOf(culprits, at)), at, r.stepBehind(culprits, s.steps)
			}
		}
	}
	for _, a := range s.steps {
		if failure, at := a.checkInvariant(s, last); failure != nil && (first == nil || at < moment) {
			first, moment, step = failure, at, a.number
		}
	}
	r.step = step
	return first, moment
}

// stepBehind returns the number of a step that moves what the culprits read.
func (r *replay) stepBehind(culprits []culprit, steps []*activity) int {
	var read []string
	for _, c := range culprits {
		for fluent := range fluentsIn(c.formula) {
			read = append(read, string(c.scope.key(fluent.Atom)))
		}
	}
	for _, a := range slices.Backward(steps) {
		if slices.ContainsFunc(a.flowing, func(key string) bool { return slices.Contains(read, key) }) {
			return a.number
		}
	}
	return r.step
}
