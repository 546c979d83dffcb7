package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Cover returns a task whose relaxation, with deletes ignored and numbers taken as ranges, reaches
// all that any valid plan does, although its steps overlap or it spends the tolerances. It is the
// task itself where that suffices, and is otherwise good for nothing but relaxing.
func (x *Exact) Cover() *Task {
	t := x.task
	if !slices.ContainsFunc(t.Definitions, func(d *Definition) bool { return len(d.Params) > 0 }) {
		return t
	}
	cover := t.withoutActions()
	if !t.MayOverlap && len(t.Events) == 0 && len(t.Actions) == len(t.Definitions) {
		for _, a := range t.Actions {
			cover.addWhole(a)
		}
		return cover
	}
	for _, d := range t.Definitions {
		cover.addHappenings(d)
	}
	return cover
}

// TimedCover is Cover for a task that has timed literals, each of which becomes an action that needs nothing.
// It is nil for a task that was restated, and for one that changes continuously.
func (t *Task) TimedCover() *Task {
	flows := func(d *Definition) bool { return d.Schema.Setting || d.Durative != nil && len(d.Durative.Flow) > 0 }
	if len(t.Definitions) < len(t.Actions) || len(t.Model.Processes) > 0 || slices.ContainsFunc(t.Definitions, flows) {
		return nil
	}
	cover := t.withoutActions()
	for _, d := range t.Definitions {
		cover.addHappenings(d)
	}
	schema := &pddl.Action{Name: "timed literal"}
	for _, timed := range t.Timetable {
		cover.addHappenings(&Definition{Schema: schema, Start: Happening{Effects: []Effect{timed.Effect}}})
	}
	return cover
}

func (t *Task) withoutActions() *Task {
	cover := *t
	cover.Actions, cover.Facts, cover.Init = nil, slices.Clone(t.Facts), t.Init.Clone()
	return &cover
}

// addWhole adds a step that nothing can interrupt.
func (t *Task) addWhole(a *Action) {
	d := a.Definition
	if d.Durative == nil || isOpen(&d.Durative.Invariant, func(*expr.Expr) bool { return true }) {
		t.addHappenings(d) // the whole step may test a strict invariant at its ends
		return
	}
	t.addTolerant(d, Happening{Pre: a.Pre, Effects: a.Effects})
}

// addHappenings adds an action for each happening, with a new fact that makes the later ones wait
// for the start.
func (t *Task) addHappenings(d *Definition) {
	if d.Durative == nil {
		t.addTolerant(d, d.Start)
		return
	}
	started := t.addFact("(started)")
	t.addTolerant(d, Happening{Pre: d.Start.Pre, Effects: append(slices.Clip(d.Start.Effects), Effect{Add: []Fact{started}})})
	// The invariant's numbers need not hold before the flow, nor at the end.
	running := Condition{True: append(slices.Clip(d.Durative.Invariant.True), started), False: d.Durative.Invariant.False}
	t.addTolerant(d, Happening{Pre: running, Effects: d.Durative.Flow})
	t.addTolerant(d, Happening{Pre: running.And(d.Durative.End.Pre), Effects: d.Durative.End.Effects})
}

func (t *Task) addTolerant(d *Definition, h Happening) {
	pre := d.loosened(h.Pre)
	t.Actions = append(t.Actions, &Action{
		ID: len(t.Actions), Schema: d.Schema, Objects: d.Objects, Params: d.ToleratedParams(),
		Pre: pre, Effects: h.Effects, Phases: []Phase{{Pre: pre, Effects: h.Effects}},
	})
}

// loosened writes into a condition the extra tolerance of its comparisons on the duration.
func (d *Definition) loosened(c Condition) Condition {
	if d.Durative == nil {
		return c
	}
	loose := Condition{True: c.True, False: c.False, Memberships: c.Memberships}
	for _, comparison := range c.Comparisons {
		extra := d.Tolerance(comparison) - pddl.Tolerance
		atLeast := func(sign float64) Comparison {
			return Comparison{Expr: expr.Weighted(extra, []float64{sign}, []*expr.Expr{comparison.Expr}), IfUndefined: comparison.IfUndefined}
		}
		switch {
		case extra == 0:
			loose.Comparisons = append(loose.Comparisons, comparison)
		case comparison.Relation == Zero:
			loose.Comparisons = append(loose.Comparisons, atLeast(1), atLeast(-1))
		case comparison.Relation != NonZero:
			loose.Comparisons = append(loose.Comparisons, atLeast(1))
		}
	}
	for _, choice := range c.Choices {
		alternatives := make([]Condition, len(choice))
		for i := range choice {
			alternatives[i] = d.loosened(choice[i])
		}
		loose.Choices = append(loose.Choices, alternatives)
	}
	return loose
}
