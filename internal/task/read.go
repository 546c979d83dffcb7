package task

import (
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// StepsOf is the inverse of Printed. It leaves out each step that is no action of the task, as when it names an
// object that is gone or can never apply, and takes a number that is out of its bounds to the nearest within.
// An action that can apply only while others run has no Phases.
func (t *Task) StepsOf(printed []plan.Step) []Step {
	schemas, actions := schemasByName(t.Model), t.actionsByName()
	steps := make([]Step, 0, len(printed))
	for _, step := range printed {
		words, params, ok := split(schemas[step.Action], step)
		if a := actions[strings.Join(words, " ")]; ok && a != nil {
			for i, bounds := range a.Params {
				if within := bounds.Clamp(params[i]); math.Abs(within-params[i]) > pddl.Tolerance {
					params[i] = within
				}
			}
			steps = append(steps, Step{Action: a, Params: params, Scheduled: step.Timed, Start: step.Start})
		}
	}
	return steps
}

func schemasByName(m *pddl.Model) map[string]*pddl.Action {
	schemas := map[string]*pddl.Action{}
	for _, schema := range m.Actions {
		schemas[schema.Name] = schema
	}
	return schemas
}

func (t *Task) actionsByName() map[string]*Action {
	actions, whole := make(map[string]*Action, len(t.Definitions)), make(map[*Definition]*Action, len(t.Actions))
	for _, a := range slices.Backward(t.Actions) {
		whole[a.Definition] = a
	}
	var words []string
	for _, d := range t.Definitions {
		words = append(words[:0], d.Schema.Name)
		for _, parameter := range d.Schema.Parameters {
			if !parameter.Real {
				words = append(words, t.Model.Objects[d.Objects[parameter.Slot]].Name)
			}
		}
		a := whole[d]
		if a == nil {
			a = &Action{Schema: d.Schema, Objects: d.Objects, Params: d.Params, Definition: d}
		}
		actions[strings.Join(words, " ")] = a
	}
	return actions
}

// split parts a step into the names of its action and objects, and its numbers.
func split(schema *pddl.Action, step plan.Step) (words []string, params []float64, ok bool) {
	if schema == nil {
		return nil, nil, false
	}
	parameters := schema.Parameters
	if schema.Durative {
		parameters = parameters[:len(parameters)-1]
	}
	if len(step.Args) != len(parameters) {
		return nil, nil, false
	}
	words = []string{schema.Name}
	for i, parameter := range parameters {
		if !parameter.Real {
			words = append(words, step.Args[i])
		} else if value, isNumber := plan.ParseNumber(step.Args[i]); isNumber {
			params = append(params, value)
		} else {
			return nil, nil, false
		}
	}
	if schema.Durative {
		params = append(params, step.Duration)
	}
	return words, params, !slices.ContainsFunc(params, func(v float64) bool { return !isFinite(v) })
}
