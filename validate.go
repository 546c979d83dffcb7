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
	// Step counts from 1. It is 0 for the initial state and the time before any step, and one past the last step for the goal.
	Step int `json:"step"`
	// Action is that step with its arguments, if it is one of the plan's.
	Action string `json:"action,omitempty"`
	// Time is nil unless the task is timed.
	Time *float64 `json:"time,omitempty"`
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
	// Time is nil unless the task is timed.
	Time *float64 `json:"time,omitempty"`
	// Place, unless nil, is where the event's point was when its condition began to hold.
	Place *Point `json:"place,omitempty"`
}

// PlanWarning says that two happenings of a timed plan interfere, and are less than 0.001 apart.
// The replay takes them in order, but other validators refuse such a plan.
type PlanWarning struct {
	// Step is the step that was taken second, and Other the one that was taken first. They count from 1, and
	// are 0 for a timed literal.
	Step  int     `json:"step"`
	Other int     `json:"other"`
	Time  float64 `json:"time"`
	// Reason names the two happenings, and what they both use.
	Reason string `json:"reason"`
}

// Point is a place on the map.
type Point struct {
	X float64 `json:"x"`
	Y float64 `json:"y"`
}

// Validate replays a plan. An invalid plan is no error: the verdict says why it fails. A plan that
// cannot be judged, such as one in which processes switch without end, gives an error that
// matches [ErrUnsupported].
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

// PlanWarnings replays a plan, up to its failure if it has one, and lists the happenings that interfere.
func (p *Problem) PlanWarnings(steps Plan) (warnings []PlanWarning, err error) {
	defer catchPanic(&err)
	for _, warning := range p.validator.Warnings(steps.internal()) {
		warnings = append(warnings, PlanWarning(warning))
	}
	return warnings, nil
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
	text := "at the end" + atTime(f.Time)
	switch {
	case f.Step == 0 && isLater(f.Time):
		text = "before any step" + atTime(f.Time)
	case f.Step == 0:
		text = "in the initial state"
	case f.Action != "":
		text = fmt.Sprintf("step %d, %s%s", f.Step, f.Action, atTime(f.Time))
	}
	text += ": " + f.Reason
	if f.Cause != nil {
		text += "\ncause: " + f.Cause.String()
	}
	return text
}

// String says which event fired, when and where.
func (f Firing) String() string {
	text := fmt.Sprintf("the event %s fired in step %d", f.Event, f.Step)
	if f.Step == 0 && isLater(f.Time) {
		text = fmt.Sprintf("the event %s fired before any step", f.Event)
	} else if f.Step == 0 {
		text = fmt.Sprintf("the event %s fired in the initial state", f.Event)
	}
	if f.Place != nil {
		text += " at " + validate.PlaceText(geom.Point(*f.Place))
	}
	if f.Step > 0 || isLater(f.Time) {
		text += atTime(f.Time)
	}
	return text
}

// String says when the happenings interfere, and how.
func (w PlanWarning) String() string {
	return "happenings interfere at time " + validate.TimeText(w.Time) + ": " + w.Reason
}

func isLater(time *float64) bool { return time != nil && *time > 0 }

func atTime(time *float64) string {
	if time == nil {
		return ""
	}
	return ", at time " + validate.TimeText(*time)
}

func publicFailure(f *validate.Failure, steps []plan.Step) *Failure {
	failure := &Failure{Step: f.Step, Time: f.Time, Reason: f.Reason, Place: (*Point)(f.Place)}
	if 1 <= f.Step && f.Step <= len(steps) {
		failure.Action = steps[f.Step-1].Call()
	}
	if f.Cause != nil {
		failure.Cause = &Firing{Event: f.Cause.Event, Step: f.Cause.Step, Time: f.Cause.Time, Place: (*Point)(f.Cause.Place)}
	}
	return failure
}
