package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// observers is what can tell the inner states of a durative step apart.
type observers struct {
	// events is set if the state may change other than as the phases say: by an event, or by an axiom.
	events bool
	// constrained is what the constraints read. unswept is the part of it that they read in a form
	// which neither the two ends of a flow nor a sweep decides.
	constrained, unswept footprint
}

func (t *Task) observers() observers {
	o := observers{events: len(t.Events)+len(t.Axioms) > 0, constrained: footprint{}, unswept: footprint{}}
	if !t.IsDurative() {
		return o
	}
	for _, e := range t.Forbidden {
		o.constrained.addCondition(&e.When)
		if allowed := negation(e.When); !e.Swept && !isConvex(&allowed, func(*expr.Expr) bool { return true }) {
			o.unswept.addCondition(&e.When)
		}
	}
	return o
}

// whole returns the action that engines use for a definition under the binding, or nil if it
// cannot finish unless another step runs at the same time.
func (g *grounder) whole(d *Definition, o observers) *Action {
	a := &Action{Schema: d.Schema, Objects: d.Objects, Params: d.Params, Definition: d}
	if d.Durative == nil {
		a.Pre, a.Effects = d.Start.Pre, d.Start.Effects
		a.Pre.Comparisons, _ = tighten(a.Params, a.Pre.Comparisons)
		a.Phases = []Phase{{Pre: a.Pre, Effects: a.Effects}}
		return a
	}
	a.Phases = g.phases(d)
	composed := g.composeStep(d.Durative.tests, a.Phases)
	a.Pre, a.Effects, a.Params = composed.Pre, composed.Effects, slices.Clone(d.Params)
	rest, possible := tighten(a.Params, a.Pre.Comparisons)
	possible = possible && !a.Pre.IsNever()
	switch {
	case !possible && !o.events:
		return nil
	case !possible: // only an event between the phases can let the action finish
		a.Pre, a.Params = d.Start.Pre, slices.Clone(d.Params)
		a.Pre.Comparisons, _ = tighten(a.Params, a.Pre.Comparisons)
	case o.events && !slices.Equal(a.Params, d.Params): // an event may allow what the composed form does not
		a.Params = slices.Clone(d.Params)
	default:
		a.Pre.Comparisons = rest
	}
	if !o.tellApart(a.Phases) {
		a.Phases = []Phase{{Pre: a.Pre, Effects: a.Effects}}
		return a
	}
	if possible && d.hasChoice() {
		g.keepOffLimits(a)
	}
	if o.events { // one may fire as the step ends, when the invariant no longer counts
		a.Phases[AtEnd].Pre = d.Durative.End.Pre
	}
	a.Phases[AtEnd].Effects = d.Durative.tests.forgetting(a.Phases[AtEnd].Effects)
	return a
}

// keepOffLimits makes the composed precondition ask for a strict invariant at the end as well, if
// that can be met. An optimiser would else go to the very limit, which other validators refuse.
func (g *grounder) keepOffLimits(a *Action) {
	d := a.Definition.Durative
	if !isOpen(&d.Invariant, d.flowing().isReadBy) {
		return
	}
	strict := slices.Clone(a.Phases)
	strict[AtEnd].Pre = allOf(d.Invariant, d.End.Pre)
	pre, bounds := g.composeStep(d.tests, strict).Pre, slices.Clone(a.Params)
	rest, possible := tighten(bounds, pre.Comparisons)
	if possible && !pre.IsNever() && slices.Equal(bounds, a.Params) {
		a.Pre = pre
		a.Pre.Comparisons = rest
		g.narrowed = true
	}
}

func (d *Durative) flowing() footprint {
	fluents := footprint{}
	for i := range d.Flow {
		fluents.addChanges(&d.Flow[i])
	}
	return fluents
}

// hasChoice reports whether a step of a durative action has a number left to choose.
func (d *Definition) hasChoice() bool {
	last := len(d.Params) - 1
	isFree := func(bounds expr.Interval) bool { return bounds.Low < bounds.High }
	return slices.ContainsFunc(d.Params[:last], isFree) || isFree(d.Params[last]) && !d.dictatesDuration()
}

// dictatesDuration reports whether the state alone decides how long a step lasts.
func (d *Definition) dictatesDuration() bool {
	last := len(d.Params) - 1
	isOther := func(e *expr.Expr) bool { return e.Op == expr.Param && e.Index != last }
	return slices.ContainsFunc(d.Start.Pre.Comparisons, func(c Comparison) bool {
		return c.Relation == Zero && c.Expr.Reads(expr.Param, last) && !c.Expr.Any(isOther)
	})
}

func (o observers) tellApart(phases []Phase) bool {
	watched := 0
	for _, phase := range phases {
		if slices.ContainsFunc(phase.Effects, o.constrained.isChangedBy) {
			watched++
		}
	}
	during := &phases[OverAll]
	return o.events || watched > 1 || len(during.Breach) > 0 || slices.ContainsFunc(during.Effects, o.unswept.isChangedBy)
}

// phases returns the three phases of a durative action under the binding. The invariant is tested
// at both ends of the flow, and the parts of it that this does not decide become breaches.
func (g *grounder) phases(d *Definition) []Phase {
	flowing := d.Durative.flowing()
	during := Phase{Pre: closure(d.Durative.Invariant, flowing.isReadBy), Effects: d.Durative.Flow}
	for _, f := range conjuncts(nil, d.Schema.Phases[OverAll].Condition) {
		if !f.IsSwept() {
			if len(flowing) == 0 {
				continue
			}
			if part := g.condition(f, true); isConvex(&part, flowing.isReadBy) && !isOpen(&part, flowing.isReadBy) {
				continue
			}
		}
		during.Breach = append(during.Breach, disjuncts(g.condition(f, false))...)
	}
	return []Phase{
		AtStart: {Pre: d.Start.Pre, Effects: d.Start.Effects},
		OverAll: during,
		AtEnd:   {Pre: allOf(during.Pre, d.Durative.End.Pre), Effects: d.Durative.End.Effects},
	}
}

// closure returns what an invariant implies at the ends of its open interval, where a strict
// comparison of something that moves may have come to equality.
func closure(c Condition, moves func(*expr.Expr) bool) Condition {
	if !isOpen(&c, moves) {
		return c
	}
	closed := Condition{True: c.True, False: c.False, Memberships: c.Memberships}
	for _, comparison := range c.Comparisons {
		if moves(comparison.Expr) && comparison.Relation == NonZero {
			continue
		}
		if moves(comparison.Expr) && comparison.Relation == Above {
			comparison.Relation = AtLeast
		}
		closed.Comparisons = append(closed.Comparisons, comparison)
	}
	for _, choice := range c.Choices {
		alternatives := make([]Condition, len(choice))
		for i := range choice {
			alternatives[i] = closure(choice[i], moves)
		}
		closed = allOf(closed, anyOf(alternatives...))
	}
	return closed
}

// isOpen reports whether c has a strict comparison of something that moves.
func isOpen(c *Condition, moves func(*expr.Expr) bool) (open bool) {
	c.Walk(func(part *Condition) {
		for _, comparison := range part.Comparisons {
			open = open || comparison.Relation.isStrict() && moves(comparison.Expr)
		}
	})
	return open
}

// isConvex reports whether c is sure to hold all along a straight line if it holds at both ends.
func isConvex(c *Condition, moves func(*expr.Expr) bool) bool {
	for _, comparison := range c.Comparisons {
		if moves(comparison.Expr) && (comparison.Relation == NonZero || !isAffine(comparison.Expr, moves)) {
			return false
		}
	}
	for _, choice := range c.Choices {
		moving := 0
		for i := range choice {
			if !isConvex(&choice[i], moves) {
				return false
			}
			reads := false
			choice[i].Leaves(func(leaf *expr.Expr) { reads = reads || moves(leaf) })
			if reads {
				moving++
			}
		}
		if moving > 1 {
			return false
		}
	}
	return !slices.ContainsFunc(c.Memberships, func(m Membership) bool { return moves(m.X) || moves(m.Y) })
}

// isAffine reports whether e changes at a steady rate while the parts of it that move do.
func isAffine(e *expr.Expr, moves func(*expr.Expr) bool) bool {
	moving := 0
	for i, arg := range e.Args {
		if !moves(arg) {
			continue
		}
		moving++
		scaled := e.Op == expr.Linear || e.Op == expr.Mul && moving == 1 || e.Op == expr.Div && i == 0
		if !scaled || !isAffine(arg, moves) {
			return false
		}
	}
	return true
}
