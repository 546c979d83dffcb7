package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// Abstraction returns the logic alone as a task with no time, and the happening that each of its actions stands for.
func (m *Model) Abstraction() (*task.Task, []*Snap) {
	t := &task.Task{
		Model: m.Task.Model, Facts: m.Task.Facts, Fluents: m.Task.Fluents, Axioms: m.Task.Axioms, Events: m.events,
		Init: m.Task.Init, Goal: m.Goal.Pre, Cost: expr.Constant(0),
	}
	for _, c := range m.forbidden {
		t.Forbidden = append(t.Forbidden, &task.Event{When: *c})
	}
	var snaps []*Snap
	schema := &pddl.Action{Name: "happening"}
	for _, o := range m.Ops[:len(m.Ops)-1] {
		for _, s := range o.Snaps() {
			phase := task.Phase{Pre: s.Needs, Effects: task.Tidied(s.Logic)}
			t.Actions = append(t.Actions, &task.Action{ID: len(snaps), Schema: schema, Pre: phase.Pre, Effects: phase.Effects, Phases: []task.Phase{phase}})
			snaps = append(snaps, s)
		}
		if o.End != nil {
			t.Goal.False = append(slices.Clip(t.Goal.False), o.running)
		}
		if !o.Invariant.IsEmpty() {
			t.Forbidden = append(t.Forbidden, &task.Event{When: task.AllOf(Holding(o.running.Holds()), task.Not(o.Invariant))})
		}
	}
	return t.Derived(), snaps
}
