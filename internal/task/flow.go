package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

const (
	// mostStretches caps the moments within one step at which events fire, as the validator does.
	mostStretches = 100_000
	// onTheLimit is the tolerance under which a test holds once its limit is reached, but for rounding.
	onTheLimit = pddl.Tolerance / 1e3
	// atTheLimit leaves room only for the rounding of small numbers.
	atTheLimit = pddl.Tolerance / 1e7
	// pastTheLimit is the tolerance under which a comparison holds only once its limit is passed.
	pastTheLimit = -pddl.Tolerance
)

// flow takes a state through the time that a durative step lasts. That is a series of stretches,
// in which the fluents move in straight lines, and each of which ends when an event fires.
func (sim *Simulator) flow(during *Phase, params []float64, s *State) bool {
	duration := params[len(params)-1]
	if duration == 0 {
		breached := slices.ContainsFunc(during.Breach, func(c Condition) bool { return c.Holds(*s, params) })
		return !breached && during.Pre.Holds(*s, params) && sim.carryOut(during.Effects, params, *s)
	}
	left := 1.0 // the share of the duration
	for range mostStretches {
		// An event at the instant of the end, but for rounding, leaves a stretch that is not within the step.
		within := left == 1 || left*duration > pddl.Tolerance
		sim.between.CopyFrom(*s)
		if within && !during.Pre.Holds(*s, params) || !sim.carryOut(during.Effects, params, *s) {
			return false
		}
		s.moveBack(sim.between, left)
		due, moment := sim.nextEvent(sim.between, *s)
		part := stretch{last: moment, opens: left == 1, closes: (1-moment)*left*duration <= pddl.Tolerance}
		if sim.meetsForbidden(sim.between, *s, moment) || within && sim.breaches(during, params, *s, part) {
			return false
		}
		s.moveBack(sim.between, moment)
		if moment < 1 || left < 1 {
			sim.task.Derive(*s)
		}
		if within && !during.Pre.Holds(*s, params) {
			return false
		}
		if due == nil {
			return true
		}
		if !sim.cascade(*s, s, due) {
			return false
		}
		if moment == 1 {
			return true
		}
		left *= 1 - moment
	}
	return false
}

// moveBack keeps only a share of the change that the values have made since an earlier state.
func (s *State) moveBack(earlier State, share float64) {
	if share == 1 {
		return
	}
	for i, from := range earlier.Values {
		s.Values[i] = from + share*(s.Values[i]-from)
	}
}

func (sim *Simulator) meetsForbidden(before, after State, last float64) bool {
	return slices.ContainsFunc(sim.task.forbiddenIndex.candidates(before, after, &sim.near), func(i int32) bool {
		moment, occurs := sim.Occurs(&sim.task.Forbidden[i].When, before, after)
		return occurs && moment <= last
	})
}

// stretch is the part of a flow up to its last moment, which may be the first or the last of its step.
type stretch struct {
	last          float64
	opens, closes bool
}

// breaches reports whether an `over all` condition fails in a stretch. A strict comparison may be
// within the tolerance of its limit as the step begins, or as it ends.
func (sim *Simulator) breaches(during *Phase, params []float64, after State, part stretch) bool {
	for i := range during.Breach {
		breach, forgiven := &during.Breach[i], false
		for _, span := range sim.sweep.moments(breach, sim.between, after, params, pddl.Tolerance) {
			if span.From > part.last {
				break
			}
			atStart, atEnd := part.opens && span.From == 0, part.closes && span.To == 1
			if atStart == atEnd {
				return true
			}
			forgiven = true
		}
		if forgiven {
			if past := sim.sweep.moments(breach, sim.between, after, params, pastTheLimit); len(past) > 0 && past[0].From <= part.last {
				return true
			}
		}
	}
	return false
}

// nextEvent returns the event that fires first in a stretch and its moment, or nil and 1. It leaves
// among the spent events only those whose conditions hold all the way to that moment.
func (sim *Simulator) nextEvent(before, after State) (due *Event, moment float64) {
	moment = 1
	sim.lapses = sim.lapses[:0]
	for _, i := range sim.task.eventIndex.candidates(before, after, &sim.near) {
		e := sim.task.Events[i]
		spans := sim.sweep.moments(&e.When, before, after, nil, pddl.Tolerance)
		if len(spans) > 0 && spans[0].From <= finestSpan && slices.Contains(sim.spent, e) {
			sim.lapses, spans = append(sim.lapses, lapse{e, spans[0].To}), spans[1:]
		}
		if len(spans) == 0 || spans[0].From > moment {
			continue
		}
		if at := sim.firingMoment(e, before, after, spans[0]); due == nil || at < moment {
			due, moment = e, at
		}
	}
	sim.spent = sim.spent[:0]
	for _, l := range sim.lapses {
		if l.moment >= moment {
			sim.spent = append(sim.spent, l.event)
		}
	}
	return due, moment
}

// lapse is the last moment for which a spent event's condition goes on holding.
type lapse struct {
	event  *Event
	moment float64
}

// firingMoment picks the moment within a span in which an event's condition holds. A value on its
// way to a limit gets there first, and the condition must hold in the state as it is rounded.
func (sim *Simulator) firingMoment(e *Event, before, after State, span geom.Span) float64 {
	for _, tolerance := range []float64{onTheLimit, atTheLimit} {
		for _, reached := range sim.sweep.moments(&e.When, before, after, nil, tolerance) {
			if reached.From <= span.To && span.From <= reached.To {
				span = geom.Span{From: max(span.From, reached.From), To: min(span.To, reached.To)}
				break
			}
		}
	}
	middle := (span.From + span.To) / 2
	for nudge := 0.0; span.From+nudge < middle; nudge = max(2*nudge, finestSpan) {
		sim.probe.CopyFrom(after)
		sim.probe.moveBack(before, span.From+nudge)
		if e.When.Holds(sim.probe, nil) {
			return span.From + nudge
		}
	}
	return middle
}
