// Package validate replays a plan on the lifted model, by the letter of the language. It shares
// nothing with the engines but the model and the basic geometry tests.
package validate

import (
	"sync"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Validator replays plans of one model. Goroutines may share it.
type Validator struct {
	model     *pddl.Model
	actions   map[string]*pddl.Action
	objectIDs map[string]pddl.ObjectID
	initial   state
	// timed is set if the model's plans have times.
	timed bool
	// flows tells, by function, whether some continuous effect changes it.
	flows []bool
	// watchlist is made for the first replay.
	watchlist func() *watchlist
	filters   filters
}

// Verdict is the outcome of a replay.
type Verdict struct {
	// Cost is the metric's final value, if the plan is valid.
	Cost float64
	// Failure is nil if the plan is valid.
	Failure *Failure
}

// Failure tells where and why a plan is not valid.
type Failure struct {
	// Step counts from 1. It is 0 for the initial state, and one past the last step for the goal
	// and the metric.
	Step int
	// Time is nil unless the task is timed.
	Time *float64
	// Reason is the part of the condition that fails, with its values, or the rule that is broken.
	Reason string
	// Place, unless nil, is where the point in question was.
	Place *geom.Point
	// Cause, unless nil, is the event that changed what the failing condition reads.
	Cause *Firing
	// Unsupported is set when the plan cannot be judged, and so may still be a good one.
	Unsupported bool
}

// Firing is one occurrence of an event.
type Firing struct {
	// Event is the event with its arguments.
	Event string
	// Step counts from 1, and is 0 for the initial state.
	Step int
	// Time is nil unless the task is timed.
	Time *float64
	// Place, unless nil, is where the event's point was when its condition began to hold.
	Place *geom.Point
}

// New prepares the replay of plans for a model.
func New(model *pddl.Model) *Validator {
	v := &Validator{
		model:     model,
		actions:   make(map[string]*pddl.Action, len(model.Actions)),
		objectIDs: make(map[string]pddl.ObjectID, len(model.Objects)),
		initial:   initialState(model),
		timed:     model.IsTimed(),
		flows:     flowingFunctions(model),
		filters:   newFilters(model),
	}
	for _, action := range model.Actions {
		v.actions[action.Name] = action
	}
	for id, object := range model.Objects {
		v.objectIDs[object.Name] = pddl.ObjectID(id)
	}
	v.watchlist = sync.OnceValue(v.newWatchlist)
	return v
}

// Check replays a plan.
func (v *Validator) Check(steps []plan.Step) Verdict {
	return v.newReplay(nil).run(steps)
}

// Warnings replays a plan, up to the failure if there is one, and lists the happenings that
// interfere with one at the same instant or less than 0.001 before.
func (v *Validator) Warnings(steps []plan.Step) []Warning {
	return v.WarningsWithin(steps, plan.LeastSeparation)
}

// WarningsWithin is Warnings for another separation.
func (v *Validator) WarningsWithin(steps []plan.Step, separation float64) []Warning {
	if !v.timed {
		return nil
	}
	r := v.newReplay(nil)
	r.interference = newInterference(v.model, separation)
	r.run(steps)
	return r.interference.warnings
}

// Trace replays a plan and records its course, up to the failure if there is one.
func (v *Validator) Trace(steps []plan.Step) (Verdict, *Trace) {
	trace := &Trace{Timed: v.timed}
	r := v.newReplay(trace)
	verdict := r.run(steps)
	trace.End = r.clock
	return verdict, trace
}
