package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Process is a ground process.
type Process struct {
	// Name is the process with its arguments, for messages.
	Name string
	When Condition
	// Flow holds the continuous effects, each as its rate times parameter 0.
	Flow []Effect
}

// TimedEffect is what the timed literals of one time do.
type TimedEffect struct {
	Time float64
	Effect
}

// timetableSchema returns all the timed literals as one action, which tells reachability what they may change.
func timetableSchema(m *pddl.Model) []*pddl.Action {
	if len(m.Timetable) == 0 {
		return nil
	}
	phase := pddl.Phase{Condition: &pddl.Formula{Kind: pddl.And}}
	for _, literal := range m.Timetable {
		phase.Effects = append(phase.Effects, literal.Effect)
	}
	return []*pddl.Action{{Name: "timed literals", Phases: []pddl.Phase{phase}}}
}

func (g *grounder) groundTimetable(t *Task) {
	g.begin("the timed literals")
	for rest := g.model.Timetable; len(rest) > 0; {
		var together []*pddl.Effect
		time := rest[0].Time
		for ; len(rest) > 0 && rest[0].Time == time; rest = rest[1:] {
			together = append(together, rest[0].Effect)
		}
		if effect, _ := unconditional(g.effects(together)); effect.changes() > 0 {
			t.Timetable = append(t.Timetable, TimedEffect{time, effect})
		}
	}
}

func (g *grounder) groundProcesses(t *Task, meter *odometer) {
	g.eachBinding(processRule, func(schema *pddl.Action, objects []pddl.ObjectID) {
		phase := schema.Phases[0]
		if when := g.condition(phase.Condition, true); !when.IsNever() {
			flow := meter.metered(g.effects(phase.Effects), t.Init)
			t.Processes = append(t.Processes, &Process{Name: groundName(g.model, schema.Name, objects), When: when, Flow: flow})
		}
	})
}

func (t *Task) needsTimeline() bool {
	return len(t.Model.Processes)+len(t.Model.Timetable) > 0 || slices.ContainsFunc(t.Definitions, func(d *Definition) bool {
		return d.Schema.Setting || d.Durative != nil && d.Durative.feedsBack(t)
	})
}

// feedsBack reports whether a rate reads a fluent that the same flow changes.
func (d *Durative) feedsBack(t *Task) (feeds bool) {
	if len(d.Flow) == 0 {
		return false
	}
	flowing := d.flowing()
	note := func(leaf *expr.Expr) { feeds = feeds || flowing.isReadBy(leaf) }
	for _, e := range d.Flow {
		for _, u := range e.Updates {
			if t.Fluents[u.Fluent].Name != odometerName {
				u.Amount.Leaves(note)
			}
		}
	}
	return feeds
}
