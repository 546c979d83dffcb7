package mxplan

import (
	"fmt"
	"io"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/report"
	"github.com/mxplan/mxplan/internal/validate"
)

// Verdict is what the replay of a plan finds.
type Verdict struct {
	// Cost is the metric's final value, if the plan is valid.
	Cost float64
	// Failure is nil if the plan is valid.
	Failure *Failure
}

// Failure tells where and why a plan is invalid.
type Failure struct {
	// Step counts from 1. It is 0 for the initial state, and one past the last step for the goal.
	Step int `json:"step"`
	// Action is that step with its arguments, if it is one of the plan's.
	Action string `json:"action,omitempty"`
	// Reason is the part of the condition that fails, with its values, or the rule that is broken.
	Reason string `json:"reason"`
	// Place, unless nil, is where the point in question was.
	Place *Point `json:"place,omitempty"`
	// Cause, unless nil, is the event that changed what the failing condition reads.
	Cause *Firing `json:"cause,omitempty"`
}

// Firing is one occurrence of an event.
type Firing struct {
	// Event is the event with its arguments.
	Event string `json:"event"`
	// Step counts from 1, and is 0 for the initial state.
	Step int `json:"step"`
	// Place, unless nil, is where the event's point was when its condition began to hold.
	Place *Point `json:"place,omitempty"`
}

// Point is a place on the map.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Validate replays a plan. An invalid plan is no error: the verdict says why it fails. A plan that
// cannot be judged, such as one whose steps overlap, gives an error that matches [ErrUnsupported].
func (p *Problem) Validate(steps Plan) (_ Verdict, err error) {
	defer catchPanic(&err)
	replayed := steps.internal()
	verdict := p.validator.Check(replayed)
	if verdict.Failure == nil {
		return Verdict{Cost: verdict.Cost}, nil
	}
	failure := publicFailure(verdict.Failure, replayed)
	if verdict.Failure.Unsupported {
		return Verdict{Failure: failure}, fmt.Errorf("%w: %s", ErrUnsupported, failure)
	}
	return Verdict{Failure: failure}, nil
}

// WriteSVG draws the problem's regions and the routes of a plan. An invalid plan is drawn up to its
// failure, which is marked.
func (p *Problem) WriteSVG(w io.Writer, steps Plan) (err error) {
	defer catchPanic(&err)
	replayed := steps.internal()
	verdict, trace := p.validator.Trace(replayed)
	return report.WriteSVG(w, report.NewScene(p.model, replayed, verdict, trace))
}

// String says where the plan fails and why, with the cause on a second line.
func (f Failure) String() string {
	text := "at the end: " + f.Reason
	switch {
	case f.Step == 0:
		text = "in the initial state: " + f.Reason
	case f.Action != "":
		text = fmt.Sprintf("step %d, %s: %s", f.Step, f.Action, f.Reason)
	}
	if f.Cause != nil {
		text += "\ncause: " + f.Cause.String()
	}
	return text
}

// String says which event fired, when and where.
func (f Firing) String() string {
	text := fmt.Sprintf("the event %s fired in step %d", f.Event, f.Step)
	if f.Step == 0 {
		text = fmt.Sprintf("the event %s fired in the initial state", f.Event)
	}
	if f.Place != nil {
		text += " at " + validate.PlaceText(geom.Point(*f.Place))
	}
	return text
}

func publicFailure(f *validate.Failure, steps []plan.Step) *Failure {
	failure := &Failure{Step: f.Step, Reason: f.Reason, Place: (*Point)(f.Place)}
	if 1 <= f.Step && f.Step <= len(steps) {
		failure.Action = steps[f.Step-1].Call()
	}
	if f.Cause != nil {
		failure.Cause = &Firing{Event: f.Cause.Event, Step: f.Cause.Step, Place: (*Point)(f.Cause.Place)}
	}
	return failure
}
