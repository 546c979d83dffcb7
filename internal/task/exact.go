package task

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Exact is a task just as Ground made it, with nothing restated, abstracted or left out. No other
// package can make one, so what takes an Exact draws its conclusions about the user's own problem.
type Exact struct {
	task *Task
	// odometer is nil unless the cost is the default distance.
	odometer *odometer
}

// Exact returns the task in the form that proofs take. It is nil for any task but the very one that
// Ground returned, and so for a changed copy. It is also nil for a task that NeedsTimeline or has Axioms.
func (t *Task) Exact() *Exact {
	if t.exact == nil || t.exact.task != t {
		return nil
	}
	return t.exact
}

// Task returns the ground task. Its Definitions are sure, while its Actions are the engines' view.
func (x *Exact) Task() *Task { return x.task }

// Makespan returns the fluent that stands for `total-time` in the cost of a timed task. It sums the
// durations, while the true value is more if a plan waits and less if its steps overlap.
func (x *Exact) Makespan() (fluent int, ok bool) {
	if x.task.Clock == nil || !x.task.IsDurative() {
		return 0, false
	}
	return x.task.Clock.Index, true
}

// CostIsDistance reports whether the cost is the default distance.
func (x *Exact) CostIsDistance() bool { return x.odometer != nil }

// Meters reports whether the default distance counts the point whose coordinates are two fluents.
func (x *Exact) Meters(first, second int) bool {
	return x.odometer != nil && slices.ContainsFunc(x.odometer.points, func(p point) bool {
		return p.x.Equal(expr.FluentAt(first)) && p.y.Equal(expr.FluentAt(second))
	})
}

// StepsSuffice reports whether every plan that meets its conditions exactly is a sequence of the
// task's Actions, which the Simulator replays as the language does.
func (x *Exact) StepsSuffice() bool {
	t := x.task
	if t.MayOverlap || t.Narrowed {
		return false
	}
	// Within a flow, the simulator finds the moments of an event only to within the tolerance, and
	// those of a curved comparison only by bisection.
	isCurved := func(c *Condition) (curved bool) {
		c.Walk(func(part *Condition) {
			curved = curved || slices.ContainsFunc(part.Comparisons, func(c Comparison) bool { return !IsLinear(c.Expr) })
		})
		return curved
	}
	watched := len(t.Events) > 0 || slices.ContainsFunc(t.Forbidden, func(e *Event) bool { return isCurved(&e.When) })
	return !slices.ContainsFunc(t.Definitions, func(d *Definition) bool {
		return d.Durative != nil && len(d.Durative.Flow) > 0 && (watched || isCurved(&d.Durative.Invariant))
	})
}

// CostIsSure reports whether no sequence of steps truly costs less than Task.Cost says.
func (x *Exact) CostIsSure() bool {
	if x.odometer != nil {
		return !x.odometer.approximate
	}
	clock, timed := x.Makespan()
	if !timed {
		return true
	}
	// Waiting raises the makespan, which must not pay.
	_, weights, terms := Terms(x.task.Cost)
	for i, term := range terms {
		if term.Reads(expr.Fluent, clock) && (term.Op != expr.Fluent || weights[i] < 0) {
			return false
		}
	}
	return true
}

// ToleranceIsIdle reports whether no plan can gain by missing a condition on a real parameter within
// the tolerance. A search that gives each parameter its one exact value then misses no plan.
func (x *Exact) ToleranceIsIdle() bool {
	read := x.read()
	for _, d := range x.task.Definitions {
		for i, bounds := range d.ToleratedParams() {
			if bounds.Low < bounds.High && d.decides(i, read) {
				return false
			}
		}
	}
	return true
}

// read returns all that any condition or effect reads. The fluents' roles do not serve, since they
// leave out what cancels when the phases of a step are composed.
func (x *Exact) read() footprint {
	t, read := x.task, footprint{}
	happenings := []Happening{{Pre: t.Goal}}
	for _, e := range slices.Concat(t.Events, t.Forbidden) {
		happenings = append(happenings, Happening{Pre: e.When, Effects: e.Effects})
	}
	for _, d := range t.Definitions {
		happenings = append(happenings, d.Happenings()...)
	}
	for _, h := range happenings {
		read.addCondition(&h.Pre)
		for _, e := range h.Effects {
			read.addCondition(&e.When)
			for _, u := range e.Updates {
				u.Amount.Leaves(read.addLeaf)
			}
		}
	}
	return read
}

// decides reports whether a parameter can bear on anything that is read, or on any condition but
// those that fix its value.
func (d *Definition) decides(param int, read footprint) (decides bool) {
	note := func(leaf *expr.Expr) { decides = decides || leaf.Op == expr.Param && leaf.Index == param }
	for _, h := range d.Happenings() {
		rest := h.Pre
		rest.Comparisons = slices.DeleteFunc(slices.Clone(rest.Comparisons), func(c Comparison) bool {
			index, weight, lone := loneParam(c)
			return lone && c.Accepts(weight*d.Params[index].Low+c.Expr.Value)
		})
		rest.Leaves(note)
		for _, e := range h.Effects {
			e.When.Leaves(note)
			for _, u := range e.Updates {
				if read.isReadBy(expr.FluentAt(u.Fluent)) || u.Amount.Any(isPartial) {
					u.Amount.Leaves(note)
				}
			}
		}
	}
	return decides
}

// Happenings returns the start and, for a durative action, the flow under its invariant and the end.
func (d *Definition) Happenings() []Happening {
	if d.Durative == nil {
		return []Happening{d.Start}
	}
	return []Happening{AtStart: d.Start, OverAll: {Pre: d.Durative.Invariant, Effects: d.Durative.Flow}, AtEnd: d.Durative.End}
}

// Tolerance returns the most by which a valid step may miss one of the action's comparisons. Any
// that reads the duration may have come from `:duration`.
func (d *Definition) Tolerance(c Comparison) float64 {
	duration := len(d.Params) - 1
	if d.Durative == nil || !c.Expr.Reads(expr.Param, duration) {
		return pddl.Tolerance
	}
	scale := 1.0
	_, weights, terms := Terms(c.Expr)
	for i, term := range terms {
		if term.Op == expr.Param && term.Index == duration {
			scale = max(scale, math.Abs(weights[i]))
		}
	}
	return scale*plan.DurationSlack + pddl.Tolerance
}

// ToleratedParams bounds the real parameters of every valid step, which may spend the tolerances.
func (d *Definition) ToleratedParams() []expr.Interval {
	if len(d.Params) == 0 {
		return nil
	}
	bounds := declaredBounds(d.Schema)
	for _, h := range d.Happenings() {
		for _, c := range h.Pre.Comparisons {
			index, weight, lone := loneParam(c)
			if !lone || c.Relation == NonZero {
				continue
			}
			values := expr.Interval{Low: -d.Tolerance(c), High: math.Inf(1)}
			if c.Relation == Zero {
				values.High = -values.Low
			}
			allowed := values.Plus(expr.Exactly(-c.Expr.Value)).Times(expr.Exactly(1 / weight))
			bounds[index] = bounds[index].Intersect(widened(allowed))
		}
	}
	return bounds
}

// widened allows for the rounding of an interval's ends.
func widened(a expr.Interval) expr.Interval {
	const rounding = 0x1p-48
	return expr.Interval{Low: a.Low - rounding*math.Abs(a.Low), High: a.High + rounding*math.Abs(a.High)}
}

// loneParam returns the parameter of a comparison that is linear in it and reads nothing else.
func loneParam(c Comparison) (index int, weight float64, ok bool) {
	_, weights, terms := Terms(c.Expr)
	if len(terms) != 1 || terms[0].Op != expr.Param || !isFinite(weights[0]) {
		return 0, 0, false
	}
	return terms[0].Index, weights[0], true
}
