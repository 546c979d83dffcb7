package engine

import "github.com/mxplan/mxplan/internal/task"

// Given is a plan to start from. Whoever gives it keeps it if it is valid and nothing better is offered.
type Given struct {
	// Steps are those that the task has, in the order of their starts. They must not be changed.
	Steps []task.Step
	// Valid says that the plan was valid, and as the options ask.
	Valid bool
	// InUse is set while the plans that an engine offers are made from the steps.
	InUse bool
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
