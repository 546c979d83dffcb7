package hybrid

import (
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// Takes reports whether Plan takes a task. It must change continuously. One with regions is left to the engines that
// route, unless it needs an event or only processes move things.
func Takes(t *task.Task) bool {
	flows := func(d *task.Definition) bool { return d.Durative != nil && len(d.Durative.Flow) > 0 }
	if len(t.Processes) == 0 && !slices.ContainsFunc(t.Definitions, flows) || !automaton.Covers(t) {
		return false
	}
	hasRegions := slices.ContainsFunc(t.Model.Objects, func(o pddl.Object) bool { return o.Shape != nil })
	return !hasRegions || needsEvent(t) || !isSteered(t) && !slices.ContainsFunc(t.Definitions, flows)
}

// leads reports whether this engine is likelier to plan a task than one that optimises real parameters. It also goes
// first where a strict invariant watches a flow: it keeps off that limit even as the step ends, where validators differ.
func leads(t *task.Task) bool {
	isOpen := func(d *task.Definition) bool {
		return d.Durative != nil && slices.ContainsFunc(d.Durative.Invariant.Comparisons, func(c task.Comparison) bool {
			reads := func(fluent int) bool { return c.Expr.Reads(expr.Fluent, fluent) }
			return c.Relation == task.Above && slices.ContainsFunc(t.Written(d.Durative.Flow), reads)
		})
	}
	return needsEvent(t) || !isSteered(t) && (t.NeedsTimeline || len(t.Events) > 0 || slices.ContainsFunc(t.Definitions, isOpen))
}

// isSteered reports whether some action has a real parameter other than its duration.
func isSteered(t *task.Task) bool {
	return slices.ContainsFunc(t.Definitions, func(d *task.Definition) bool { return len(d.Params) > count(d.Durative != nil) })
}

// needsEvent reports whether the goal or an action reads a literal that only a numeric event brings about.
func needsEvent(t *task.Task) bool {
	wanted, achieved := t.NewLiteralSet(), t.NewLiteralSet()
	want := func(part *task.Condition) { wanted.Add(part.Literals()...) }
	t.Goal.Walk(want)
	for _, d := range t.Definitions {
		for _, h := range d.Happenings() {
			h.Pre.Walk(want)
			for i := range h.Effects {
				achieved.Add(h.Effects[i].Literals()...)
			}
		}
	}
	isNeeded := func(l task.Literal) bool { return wanted.Has(l) && !achieved.Has(l) && !l.In(t.Init.Facts) }
	return slices.ContainsFunc(t.Events, func(e *task.Event) bool {
		return len(t.Read(&e.When, nil)) > 0 &&
			slices.ContainsFunc(e.Effects, func(x task.Effect) bool { return slices.ContainsFunc(x.Literals(), isNeeded) })
	})
}
