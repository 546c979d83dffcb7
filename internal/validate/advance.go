package validate

import (
	"cmp"
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Advance replays steps that need not meet the goal. It returns the model that starts where they end, and the time
// that they take, by which its timed literals come sooner.
func (v *Validator) Advance(steps []plan.Step) (_ *pddl.Model, elapsed float64, _ *Failure) {
	r := v.newReplay(nil)
	if failure := r.followPlan(steps); failure != nil {
		failure.Step, failure.Time = r.step, cmp.Or(failure.Time, r.now())
		return nil, 0, failure
	}
	next := *v.model
	next.Facts, next.Values, next.Timetable = nil, nil, nil
	for _, key := range slices.Sorted(maps.Keys(r.state.facts)) {
		if r.state.facts[key] {
			next.Facts = append(next.Facts, atomOfKey(key))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(r.state.values)) {
		next.Values = append(next.Values, pddl.InitialValue{Fluent: atomOfKey(key), Value: r.state.values[key]})
	}
	for _, literal := range v.model.Timetable {
		if !isSameInstant(r.horizon, literal.Time) {
			next.Timetable = append(next.Timetable, pddl.TimedLiteral{Time: literal.Time - r.horizon, Effect: literal.Effect})
		}
	}
	// An event whose condition outlasts its effect has fired already, but would again in an initial state.
	again := New(&next).newReplay(nil)
	if again.settle() != nil || !maps.Equal(again.state.values, again.initial.values) || !maps.Equal(again.state.facts, again.initial.facts) {
		return nil, 0, &Failure{Step: len(steps) + 1, Unsupported: true, Reason: "an event that has just fired would fire again if this state were the first"}
	}
	return &next, r.horizon, nil
}
