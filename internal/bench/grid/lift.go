package grid

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// Lift turns a plan on the grid into steps of the original problem, which are still to be validated.
func (g *Grid) Lift(onGrid []plan.Step) ([]plan.Step, error) {
	stepsOf := map[string][]plan.Step{arrival: nil}
	for _, m := range g.moves {
		stepsOf["move-"+m.name] = slices.Repeat([]plan.Step{g.printed(m.step)}, m.repeats)
	}
	for _, action := range g.task.Actions {
		if action != g.mover {
			stepsOf[g.actionName(action)] = []plan.Step{g.printed(task.Step{Action: action})}
		}
	}
	var lifted []plan.Step
	for i, step := range onGrid {
		steps, known := stepsOf[step.Action]
		if !known {
			return nil, fmt.Errorf("step %d: the grid has no action %q", i+1, step.Action)
		}
		lifted = append(lifted, steps...)
	}
	return lifted, nil
}

func (g *Grid) printed(step task.Step) plan.Step {
	printed := plan.Step{Action: step.Action.Schema.Name}
	for _, parameter := range step.Action.Schema.Parameters {
		if parameter.Real {
			printed.Args = append(printed.Args, plan.Number(step.Params[parameter.Slot]))
		} else {
			printed.Args = append(printed.Args, g.task.Model.Objects[step.Action.Objects[parameter.Slot]].Name)
		}
	}
	return printed
}
