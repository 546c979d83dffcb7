package temporal

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// timing says who decides how long a step lasts.
type timing uint8

const (
	// fixed durations, and instantaneous steps, leave nothing to decide.
	fixed timing = iota
	// elastic ones are left to the schedule, within the range that the state at the start gives, which may be one value.
	elastic
	// chosen ones bear on effects or later conditions, so the search picks a value in that range.
	chosen
)

func timingOf(t *task.Task, d *task.Definition) timing {
	if d.Durative == nil || d.Params[0].Low == d.Params[0].High {
		return fixed
	}
	matters := false
	note := func(leaf *expr.Expr) { matters = matters || leaf.Op == expr.Param }
	for phase, h := range d.Happenings() {
		if phase == task.AtStart {
			if slices.ContainsFunc(h.Pre.Comparisons, dictates) {
				return elastic
			}
			h.Pre.Comparisons = nil
		}
		h.Pre.Leaves(note)
		for _, e := range h.Effects {
			e.When.Leaves(note)
			for _, u := range e.Updates {
				if t.Clock == nil || u.Fluent != t.Clock.Index {
					u.Amount.Leaves(note)
				}
			}
		}
	}
	if matters {
		return chosen
	}
	return elastic
}

func dictates(c task.Comparison) bool { return c.Relation == task.Zero && c.Expr.Has(expr.Param) }

// allowed returns the durations that an operator may have in a state. It takes each comparison to be affine in the
// duration, and leaves any other to be checked when the step is taken.
func (op *operator) allowed(values []float64) expr.Interval {
	allowed := op.Params[0]
	if op.timing == fixed {
		return allowed
	}
	for _, c := range op.Pre.Comparisons {
		if c.Relation == task.NonZero || !c.Expr.Has(expr.Param) {
			continue
		}
		atZero := c.Expr.Eval(values, []float64{0})
		slope := c.Expr.Eval(values, []float64{1}) - atZero
		if whole := math.Round(slope); math.Abs(slope-whole) <= 0x1p-50*math.Abs(atZero) {
			slope = whole // undoes the rounding of the difference
		}
		if c.Relation == task.Above {
			atZero -= 2 * pddl.Tolerance
		}
		root := 0 - atZero/slope
		switch {
		case math.IsNaN(root) || math.IsInf(root, 0):
		case c.Relation == task.Zero:
			allowed = allowed.Intersect(expr.Exactly(near(root, allowed)))
		case slope > 0:
			allowed.Low = max(allowed.Low, near(root, allowed))
		default:
			allowed.High = min(allowed.High, near(root, allowed))
		}
	}
	return allowed
}

// near moves a value into a range if only rounding keeps it out.
func near(v float64, bounds expr.Interval) float64 {
	if within := bounds.Clamp(v); math.Abs(within-v) <= pddl.Tolerance/16 {
		return within
	}
	return v
}
