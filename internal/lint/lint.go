// Package lint finds likely mistakes in a model that show only once it is grounded.
package lint

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// Finding is a warning about a place in a model's files.
type Finding struct {
	At      pddl.Position
	Message string
}

// Find returns the findings in a task: first those of the actions and the processes, then that of the metric.
func Find(t *task.Task) (findings []Finding) {
	applies := map[*pddl.Action]bool{}
	for _, action := range t.Actions {
		applies[action.Schema] = true
	}
	if t.MayOverlap || t.NeedsTimeline { // a step may then rely on what happens beside it
		for _, d := range t.Definitions {
			applies[d.Schema] = true
		}
	}
	for _, schema := range t.Model.Actions {
		if !applies[schema] {
			message := fmt.Sprintf("the action %s can never apply in this problem: %s", schema.Name, whyNever(t.Model, schema))
			findings = append(findings, Finding{schema.At, message})
		}
	}
	findings = append(findings, idleProcesses(t)...)
	if t.Model.Metric != nil {
		if message := judgeMetric(t); message != "" {
			findings = append(findings, Finding{t.Model.Metric.At, message})
		}
	}
	return findings
}

func idleProcesses(t *task.Task) (findings []Finding) {
	runs := map[string]bool{}
	for _, process := range t.Processes {
		name, _, _ := strings.Cut(strings.Trim(process.Name, "()"), " ")
		runs[name] = true
	}
	for _, schema := range t.Model.Processes {
		if !runs[schema.Name] {
			message := fmt.Sprintf("the process %s can never be active in this problem: %s", schema.Name, whyNever(t.Model, schema))
			findings = append(findings, Finding{schema.At, message})
		}
	}
	return findings
}

// whyNever names the plainest cause, where the model shows one.
func whyNever(m *pddl.Model, schema *pddl.Action) string {
	for _, parameter := range schema.Parameters {
		if !parameter.Real && len(parameter.Objects) == 0 {
			return fmt.Sprintf("there is no object of the type %s for %s", parameter.Type, parameter.Name)
		}
	}
	for _, phase := range schema.Phases {
		if predicate, found := unprovided(m, phase.Condition); found {
			return fmt.Sprintf("it needs a fact of %s, and neither :init nor any effect gives one", m.Predicates[predicate].Name)
		}
	}
	return "no state that can be reached lets it"
}

// unprovided finds a predicate that a condition needs and that holds of nothing, ever.
func unprovided(m *pddl.Model, f *pddl.Formula) (predicate int, found bool) {
	switch f.Kind {
	case pddl.Holds:
		return f.Atom.Symbol, !isProvided(m, f.Atom.Symbol)
	case pddl.And, pddl.Exists:
		for _, part := range f.Parts {
			if predicate, found := unprovided(m, part); found {
				return predicate, true
			}
		}
	}
	return 0, false
}

func isProvided(m *pddl.Model, predicate int) bool {
	for effect := range pddl.Within[*pddl.Effect](m) {
		if effect.Kind == pddl.Add && effect.Atom.Symbol == predicate {
			return true
		}
	}
	return slices.ContainsFunc(m.Facts, func(fact pddl.Atom) bool { return fact.Symbol == predicate })
}
