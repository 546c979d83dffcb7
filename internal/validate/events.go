package validate

import (
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// dueEvent is a ground event whose condition has been found to hold.
type dueEvent struct {
	event   *pddl.Action
	objects binding
	firing  *Firing
}

const constraintBroken = "a constraint is broken"

// settle judges the effects of a step or a happening against the constraints, and fires the events
// that follow.
func (r *replay) settle() *Failure {
	if failure := r.checkConstraints(); failure != nil {
		return failure
	}
	clear(r.spent)
	return r.cascade(r.sweptEvents())
}

// cascade fires the swept events that are due, and then each that holds and is not spent.
func (r *replay) cascade(due []dueEvent) *Failure {
	fired := false
	for {
		for _, next := range due {
			r.spent[next.firing.Event], fired = true, true
			if failure := r.fire(next); failure != nil {
				return failure
			}
		}
		if due = r.firstWaitingEvent(fired); len(due) == 0 {
			break
		}
	}
	r.rest()
	if !fired {
		return nil
	}
	return r.checkConstraints()
}

func (r *replay) checkConstraints() *Failure {
	for w, s := range r.suspects(constraintWatch) {
		if !r.unrest.touches(w.dependence) {
			continue
		}
		var failure *Failure
		if w.swept {
			failure = s.forbidThroughout(w.formula, w.value, constraintBroken)
		} else {
			failure = s.forbid(w.formula, w.value, constraintBroken)
		}
		if failure != nil {
			return failure
		}
	}
	r.calm()
	return nil
}

// sweptEvents returns the swept events that hold at some moment of the latest effects.
func (r *replay) sweptEvents() (due []dueEvent) {
	for w, s := range r.suspects(eventWatch) {
		event, condition := w.schema, w.formula
		if !w.swept {
			continue
		}
		s.sweeping = true
		s.search(w.free, condition, true, func() bool {
			if during := s.when(condition, true, asWritten); len(during) > 0 && !r.spent[s.groundName(event)] {
				_, place := s.blameDuring(condition, true, during)
				due = append(due, s.due(event, place))
			}
			return false
		})
	}
	return due
}

// firstWaitingEvent returns the first event that holds now and is not spent, if there is one.
func (r *replay) firstWaitingEvent(fired bool) (due []dueEvent) {
	for w, s := range r.suspects(eventWatch) {
		event, condition := w.schema, w.formula
		if w.swept && !fired {
			continue // the sweep has just covered this very state
		}
		found := s.search(w.free, condition, true, func() bool {
			if !s.holds(condition) || r.spent[s.groundName(event)] {
				return false
			}
			due = append(due, s.due(event, placeOf(s.blame(condition, true), 1)))
			return true
		})
		if found {
			break
		}
	}
	return due
}

func (s *scope) due(event *pddl.Action, place *geom.Point) dueEvent {
	return dueEvent{event, slices.Clone(s.objects), &Firing{Event: s.groundName(event), Step: s.step, Time: s.now(), Place: place}}
}

// groundName writes an event or a process with its objects.
func (s *scope) groundName(schema *pddl.Action) string {
	words := []string{schema.Name}
	for _, parameter := range objectParameters(schema) {
		words = append(words, s.model.Objects[s.objects[parameter.Slot]].Name)
	}
	return "(" + strings.Join(words, " ") + ")"
}

func (r *replay) fire(due dueEvent) *Failure {
	s := r.newScope()
	s.objects = due.objects
	if failure := s.apply(due.event.Phases[atStart].Effects, due.firing); failure != nil {
		failure.Reason = "in the event " + due.firing.Event + ", " + failure.Reason
		return failure
	}
	r.observe(due.firing)
	return nil
}
