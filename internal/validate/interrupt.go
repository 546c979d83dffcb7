package validate

import "github.com/mxplan/mxplan/internal/pddl"

// nextEvent returns the event that fires first in the stretch, up to the last moment, and its moment, or else nil and
// the last. It leaves among the spent events only those whose conditions hold all the way to that moment.
func (r *replay) nextEvent(last float64) (due *dueEvent, moment float64) {
	moment = last
	if len(r.before) == 0 {
		return nil, moment
	}
	spentUntil := map[string]float64{}
	for w, s := range r.suspects(eventWatch) {
		event, condition := w.schema, w.formula
		s.sweeping = true
		s.search(w.free, condition, true, func() bool {
			during := s.when(condition, true, asWritten)
			if len(during) > 0 && during[0].t <= finestRange && r.spent[s.groundName(event)] {
				spentUntil[s.groundName(event)], during = during[1].t, during[2:]
			}
			if len(during) == 0 || during[0].t > moment {
				return false
			}
			if at := s.firingMoment(condition, true, during[:2]); at < moment || at == moment && due == nil {
				next := s.due(event, nil)
				due, moment = &next, at
			}
			return false
		})
	}
	clear(r.spent)
	for name, until := range spentUntil {
		if until >= moment {
			r.spent[name] = true
		}
	}
	return due, moment
}

// firingMoment picks the moment within a range in which a condition has the given value. A fluent on its
// way to a limit gets there first, so that the tolerance does not add up over many firings, and
// a faster rate after the event does not magnify it.
func (s *scope) firingMoment(condition *pddl.Formula, value bool, during moments) float64 {
	for _, closer := range []reading{onTheLimit, atTheLimit} {
		if reached := s.sweep(condition, value, closer).intersection(during); len(reached) > 0 {
			during = reached[:2]
		}
	}
	return s.firstMoment(condition, value, during)
}

// interrupt fires the events that hold where a stretch was cut short for one of them.
func (r *replay) interrupt(due *dueEvent, steps []*activity) *Failure {
	s := r.newScope()
	s.objects = due.objects
	condition := due.event.Phases[atStart].Condition
	culprits := s.blame(condition, true)
	r.step = r.stepBehind(culprits, steps)
	first := r.sweptEvents()
	if !s.holds(condition) { // it held for less than a rounding
		first = append(first, s.due(due.event, placeOf(culprits, 1)))
	}
	return r.cascade(first)
}
