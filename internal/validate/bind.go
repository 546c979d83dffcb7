package validate

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

// bind finds a step's action and binds its parameters in s.
func (s *scope) bind(step plan.Step) (*pddl.Action, *Failure) {
	action := s.actions[step.Action]
	if action == nil {
		return nil, &Failure{Reason: "the domain has no action " + step.Action + suggestion(step.Action, s.actions)}
	}
	parameters := action.Parameters
	if action.Durative {
		parameters = parameters[:len(parameters)-1]
	}
	if len(step.Args) != len(parameters) {
		return nil, &Failure{Reason: fmt.Sprintf("the number of arguments is %d, but %s takes %d",
			len(step.Args), action.Name, len(parameters))}
	}
	for i, parameter := range parameters {
		if reason := s.bindArgument(parameter, step.Args[i]); reason != "" {
			return nil, &Failure{Reason: reason}
		}
	}
	if action.Durative {
		if reason := s.bindDuration(action, step); reason != "" {
			return nil, &Failure{Reason: reason}
		}
	}
	return action, nil
}

// bindArgument, like the two functions after it, returns the reason why it cannot, or "".
func (s *scope) bindArgument(parameter *pddl.Variable, arg string) string {
	if parameter.Real {
		value, ok := plan.ParseNumber(arg)
		if !ok {
			return fmt.Sprintf("%s must be a number, not %s", parameter.Name, arg)
		}
		return s.bindReal(parameter, value)
	}
	object, known := s.objectIDs[arg]
	switch {
	case !known:
		return "the problem has no object " + arg + suggestion(arg, s.objectIDs)
	case !hasObject(parameter, object):
		return fmt.Sprintf("%s must be of type %s, which %s is not", parameter.Name, parameter.Type, arg)
	}
	s.objects.set(parameter, object)
	return ""
}

func (s *scope) bindDuration(action *pddl.Action, step plan.Step) string {
	switch {
	case !step.Durative:
		return action.Name + " is durative, so a duration in square brackets must follow it"
	case step.Duration < 0:
		return "the duration is negative"
	}
	return s.bindReal(action.Parameters[len(action.Parameters)-1], step.Duration)
}

func (s *scope) bindReal(parameter *pddl.Variable, value float64) string {
	switch {
	case math.IsNaN(value) || math.IsInf(value, 0):
		return parameter.Name + " is not finite"
	case value < parameter.Low:
		return fmt.Sprintf("%s is %v, below its bound of %v", parameter.Name, value, parameter.Low)
	case value > parameter.High:
		return fmt.Sprintf("%s is %v, above its bound of %v", parameter.Name, value, parameter.High)
	}
	s.reals = append(s.reals, value) // slots follow the declared order
	return ""
}

func suggestion[V any](name string, known map[string]V) string {
	if likely := source.Suggest(name, slices.Sorted(maps.Keys(known))); likely != "" {
		return " (did you mean " + likely + "?)"
	}
	return ""
}
