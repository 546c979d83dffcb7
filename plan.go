package mxplan

import (
	"strings"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// Plan is a sequence of steps.
type Plan []Step

// Step is one action with its arguments. In PDDL-S, the action ":control" sets a control variable: its arguments
// are the name and the value.
type Step struct {
	Action string
	// Args holds object names and numbers as they are printed, in the declared order: `:parameters`,
	// then `:control`.
	Args []string
	// Timed marks a step that has a start time, and Durative one that has a duration.
	Timed, Durative bool
	Start, Duration float64
	// PlanEnd is a time before which a timed plan does not end, from a comment `; End: T`. The last
	// step carries it for the whole plan. A plan that only waits has one step for that, with no Action.
	PlanEnd float64
}

// String writes the step as a line of a plan, without the line end.
func (s Step) String() string { return plan.Step(s).String() }

// String writes the steps, one a line, as [ParsePlan] reads them.
func (p Plan) String() string { return plan.Text(p.internal()) }

// LoadPlan reads a plan from a file. Faults in its text come as a [*FileError].
func LoadPlan(path string) (_ Plan, err error) {
	defer catchPanic(&err)
	return readPlan(source.Read(path))
}

// ParsePlan is [LoadPlan] for a text.
func ParsePlan(text string) (_ Plan, err error) {
	defer catchPanic(&err)
	return readPlan(source.Decode("plan", []byte(text)))
}

func readPlan(file *source.File, err error) (Plan, error) {
	if err != nil {
		return nil, publicError(err)
	}
	steps, err := plan.Read(file)
	if err != nil {
		return nil, publicError(err)
	}
	return publicPlan(steps), nil
}

func publicPlan(steps []plan.Step) Plan {
	p := make(Plan, len(steps))
	for i, step := range steps {
		p[i] = Step(step)
	}
	return p
}

// internal returns the steps with their names in lower case, as the model has them.
func (p Plan) internal() []plan.Step {
	steps := make([]plan.Step, len(p))
	for i, step := range p {
		steps[i] = plan.Step(step)
		steps[i].Action, steps[i].Args = strings.ToLower(step.Action), make([]string, len(step.Args))
		for j, arg := range step.Args {
			steps[i].Args[j] = strings.ToLower(arg)
		}
	}
	return steps
}
