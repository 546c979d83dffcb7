package task

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Definition is a ground action as the language defines it, for proofs. Unlike an Action it
// assumes nothing about what happens between its start and its end, and holds no preference.
type Definition struct {
	Schema  *pddl.Action
	Objects []pddl.ObjectID
	// Params holds the real parameters of every step that meets its conditions exactly or, if none
	// can, within their tolerances. The conditions that imply these bounds are still in the happenings.
	Params []expr.Interval
	// Start is the whole of an instantaneous action.
	Start Happening
	// Durative is nil for an instantaneous action.
	Durative *Durative
}

// Happening is a change at one instant. Its condition and effects read the state before it.
type Happening struct {
	Pre     Condition
	Effects []Effect
}

// Durative is what follows the start of a durative action.
type Durative struct {
	// Invariant holds on the open interval of the step, so it may fail at the two ends. In a step
	// of no length, it holds between the start and the end.
	Invariant Condition
	// Flow holds the continuous effects, each as its rate times the whole duration. A rate is read
	// anew at every moment, so the amount is the true change only if what it reads stays the same.
	Flow []Effect
	End  Happening
	// tests are made at the start, which adds a fact for each that is passed. A conditional effect of
	// the flow or the end reads that fact. Steps share it and nothing here deletes it, so such an
	// effect may happen if the fact is true, but is never sure to.
	tests startTests
}

// Closing returns the effects of the end, with one that clears what the start recorded for them.
func (d *Durative) Closing() []Effect { return d.tests.forgetting(d.End.Effects) }

// define grounds the schema under the binding. It returns nil if no plan can have the action, and
// reports whether a step may have it without spending a tolerance.
func (g *grounder) define(schema *pddl.Action, objects []pddl.ObjectID, meter *odometer, init State) (d *Definition, exact bool) {
	happening := func(phase pddl.Phase) Happening {
		return Happening{Pre: g.condition(phase.Condition, true), Effects: meter.metered(g.effects(phase.Effects), init)}
	}
	d = &Definition{Schema: schema, Objects: objects, Params: declaredBounds(schema), Start: happening(schema.Phases[AtStart])}
	parts := []*Happening{&d.Start}
	if schema.Durative {
		g.memory.tests = nil
		during := happening(schema.Phases[OverAll])
		d.Durative = &Durative{Invariant: during.Pre, Flow: during.Effects, End: happening(schema.Phases[AtEnd])}
		d.Durative.tests = g.memory.tests
		d.Start.Effects = d.Durative.tests.recording(d.Start.Effects)
		parts = append(parts, &during, &d.Durative.End)
	}
	for _, part := range parts {
		always, _ := unconditional(part.Effects)
		if always.isFaulty() || part.Pre.IsNever() {
			return nil, false
		}
	}
	g.addClock(d)
	// A parameter is constant through its step, so any of the conditions may bound it.
	exact = true
	for _, part := range parts {
		_, possible := tighten(d.Params, part.Pre.Comparisons)
		exact = exact && possible
	}
	if !exact {
		d.Params = d.ToleratedParams()
	}
	if slices.ContainsFunc(d.Params, expr.Interval.IsEmpty) {
		return nil, false
	}
	return d, exact
}

// addClock makes the action count in `total-time`, if the cost reads that.
func (g *grounder) addClock(d *Definition) {
	if g.clock == nil || g.timed && d.Durative == nil {
		return
	}
	last, elapsed := &d.Start, expr.Constant(1)
	if d.Durative != nil {
		last, elapsed = &d.Durative.End, expr.ParamAt(len(d.Params)-1)
	}
	last.Effects = tidyEffects(append(last.Effects, Effect{Updates: []Update{{Fluent: g.clock.Index, Amount: elapsed}}}))
}

func declaredBounds(schema *pddl.Action) []expr.Interval {
	var bounds []expr.Interval
	for _, v := range schema.Parameters {
		if v.Real {
			bounds = append(bounds, expr.Interval{Low: v.Low, High: v.High})
		}
	}
	if schema.Durative {
		duration := &bounds[len(bounds)-1]
		duration.Low = max(duration.Low, 0)
	}
	return bounds
}

// tighten narrows the bounds by what the comparisons on a single parameter say. It returns the
// comparisons that the bounds do not now imply, and whether every parameter has a value left.
func tighten(bounds []expr.Interval, comparisons []Comparison) (rest []Comparison, possible bool) {
	if len(bounds) == 0 {
		return comparisons, true
	}
	possible = !slices.ContainsFunc(bounds, expr.Interval.IsEmpty)
	rest = slices.DeleteFunc(slices.Clone(comparisons), func(c Comparison) bool {
		param, weight, lone := loneParam(c)
		if !lone || c.Relation == NonZero {
			return false
		}
		root := 0 - c.Expr.Value/weight
		allowed := expr.Exactly(root)
		if c.Relation != Zero && weight > 0 {
			allowed.High = math.Inf(1)
		} else if c.Relation != Zero {
			allowed.Low = math.Inf(-1)
		}
		own := &bounds[param]
		if both := own.Intersect(allowed); !both.IsEmpty() {
			*own = both
			// The simulator allows a tightened bound the tolerance, which a larger weight would magnify.
			return c.Relation != Above && math.Abs(weight) <= 1
		}
		possible = possible && c.Accepts(weight*own.Clamp(root)+c.Expr.Value)
		return false
	})
	return rest, possible
}
