package engine

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// Given is a plan to start from. Whoever gives it keeps it if it is valid and nothing better is offered.
type Given struct {
	// Steps are those that the task has, in the order of their starts. They must not be changed.
	Steps []task.Step
	// End is a time before which the plan does not end.
	End float64
	// Valid says that the plan was valid, and as the options ask.
	Valid bool
	// InUse is set while the plans that an engine offers are made from the steps.
	InUse bool
}

// NewGiven reads a printed plan in the terms of a task.
func NewGiven(t *task.Task, printed []plan.Step) *Given {
	g := &Given{Steps: t.StepsOf(printed)}
	for _, step := range printed {
		g.End = max(g.End, step.PlanEnd)
	}
	if !t.Model.IsTimed() {
		return g
	}
	next := 0.0 // the start of a step that names none, as the validator has it
	for i := range g.Steps {
		step := &g.Steps[i]
		if step.Start = max(step.Start, 0); !step.Scheduled {
			step.Start = next
		}
		next = step.Start + durationOf(*step) + plan.Separation
	}
	slices.SortStableFunc(g.Steps, func(a, b task.Step) int { return cmp.Compare(a.Start, b.Start) })
	return g
}

func durationOf(step task.Step) float64 {
	if !step.Action.Schema.Durative {
		return 0
	}
	return step.Params[len(step.Params)-1]
}

// Happening is the start or the end of a step.
type Happening struct {
	task.Step
	IsEnd bool
	Time  float64
}

// Happenings lists those of a timed plan in order. At one instant, the steps that began earlier end first.
func (g *Given) Happenings() (all []Happening) {
	var running []Happening
	endUntil := func(time float64) {
		for ; len(running) > 0 && running[0].Time <= time+pddl.Tolerance; running = running[1:] {
			running[0].Time = min(running[0].Time, time)
			all = append(all, running[0])
		}
	}
	for _, step := range g.Steps {
		endUntil(step.Start)
		if all = append(all, Happening{step, false, step.Start}); step.Action.Schema.Durative {
			running = append(running, Happening{step, true, step.Start + durationOf(step)})
			slices.SortStableFunc(running, func(a, b Happening) int { return cmp.Compare(a.Time, b.Time) })
		}
	}
	return append(all, running...)
}

// Sequence returns the steps that can be taken one at a time, without their times.
func (g *Given) Sequence() (steps []task.Step) {
	for _, step := range g.Steps {
		if step.Action.Phases != nil {
			steps = append(steps, task.Step{Action: step.Action, Params: step.Params})
		}
	}
	return steps
}

// Use sets InUse until the result is called.
func (g *Given) Use() (done func()) {
	before := g.InUse
	g.InUse = true
	return func() { g.InUse = before }
}
