package task

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Ground makes the task of a model, with the actions and events that can be reached when deletes
// are ignored. They keep the order declared, and within one schema that of their objects. An
// error is the context's or a *LimitError.
func Ground(ctx context.Context, m *pddl.Model) (*Task, error) {
	g := newGrounder(ctx, m)
	if g.reach(); g.err != nil {
		return nil, g.err
	}
	t := &Task{Model: m}
	g.numberAtoms(t)
	meter := g.groundCost(t)
	g.begin("the goal")
	t.Goal = g.condition(m.Goal, true)
	g.groundConstraints(t)
	g.eachBinding(true, func(schema *pddl.Action, objects []pddl.ObjectID) {
		if e := g.event(schema, objects); e != nil {
			t.Events = append(t.Events, e)
		}
	})
	constrained := footprint{}
	if t.IsDurative() {
		for _, e := range t.Forbidden {
			constrained.addCondition(&e.When)
		}
	}
	var locks lockFinder
	g.eachBinding(false, func(schema *pddl.Action, objects []pddl.ObjectID) {
		a := &Action{ID: len(t.Actions), Schema: schema, Objects: objects, Params: declaredBounds(schema)}
		g.groundPhases(a)
		locks.note(a)
		for i := range a.Phases {
			a.Phases[i].Effects = meter.metered(a.Phases[i].Effects, t.Init)
		}
		if g.finish(a, len(t.Events) > 0, constrained) {
			t.Actions = append(t.Actions, a)
		}
	})
	if g.err != nil {
		return nil, g.err
	}
	t.MayOverlap = locks.mayOverlap(t.Events)
	t.assignRoles()
	t.eventIndex, t.forbiddenIndex = newWatchlist(t.Events), newWatchlist(t.Forbidden)
	return t, nil
}

// numberAtoms makes a fact or a fluent of each atom that changes, and sets the initial state.
func (g *grounder) numberAtoms(t *Task) {
	for symbol, r := range g.predicates {
		for id, atom := range r.atoms {
			if !atom.flips() {
				continue
			}
			f := len(t.Facts)
			r.atoms[id].index = f
			t.Facts = append(t.Facts, groundName(g.model, g.model.Predicates[symbol].Name, r.at(id)))
			if f%64 == 0 {
				t.Init.Facts = append(t.Init.Facts, 0)
			}
			if atom.initial {
				t.Init.Facts.Add(Fact(f))
			}
		}
	}
	for symbol, r := range g.functions {
		for id, atom := range r.atoms {
			if atom.raised {
				name := groundName(g.model, g.model.Functions[symbol].Name, r.at(id))
				r.atoms[id].index = g.addFluent(t, name, atom.start()).Index
			}
		}
	}
}

func (g *grounder) addFluent(t *Task, name string, start float64) *expr.Expr {
	leaf := expr.FluentAt(len(t.Fluents))
	g.fluents, g.unvalued = append(g.fluents, leaf), g.unvalued || math.IsNaN(start)
	t.Fluents = append(t.Fluents, Fluent{Name: name})
	t.Init.Values = append(t.Init.Values, start)
	return leaf
}

// eachBinding sets the binding to that of each ground event, or each ground action, in turn.
func (g *grounder) eachBinding(events bool, visit func(schema *pddl.Action, objects []pddl.ObjectID)) {
	for _, r := range g.rules {
		for _, id := range r.kept {
			if r.event != events || !g.running() {
				break
			}
			g.begin(r.where)
			copy(g.binding, r.found.at(id))
			visit(r.schema, r.found.at(id))
		}
	}
}

func (g *grounder) groundConstraints(t *Task) {
	for i, f := range g.model.Always {
		name := "constraint " + strconv.Itoa(i+1)
		g.begin(name)
		swept := f.MentionsInside()
		for _, breach := range disjuncts(g.condition(f, false)) {
			t.Forbidden = append(t.Forbidden, &Event{Name: name, When: breach, Swept: swept})
		}
	}
}

// event returns the ground event, or nil if it can never fire.
func (g *grounder) event(schema *pddl.Action, objects []pddl.ObjectID) *Event {
	phase := schema.Phases[0]
	when := g.condition(phase.Condition, true)
	if when.IsNever() {
		return nil
	}
	return &Event{
		Name:    groundName(g.model, schema.Name, objects),
		When:    when,
		Effects: g.effects(phase.Effects),
		Swept:   phase.Condition.MentionsInside(),
	}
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

func (g *grounder) groundPhases(a *Action) {
	a.Phases = make([]Phase, len(a.Schema.Phases))
	for i, phase := range a.Schema.Phases {
		a.Phases[i] = Phase{Pre: g.condition(phase.Condition, true), Effects: g.effects(phase.Effects)}
	}
	elapsed := expr.Constant(1)
	if a.Schema.Durative {
		elapsed = expr.ParamAt(len(a.Params) - 1)
		during := &a.Phases[1]
		a.Phases[2].Pre = allOf(during.Pre, a.Phases[2].Pre)
		for _, f := range conjuncts(nil, a.Schema.Phases[1].Condition) {
			if f.MentionsInside() {
				during.Breach = append(during.Breach, disjuncts(g.condition(f, false))...)
			}
		}
	}
	if g.clock != nil {
		timed := &a.Phases[len(a.Phases)-1]
		timed.Effects = tidyEffects(append(timed.Effects, Effect{Updates: []Update{{Fluent: g.clock.Index, Amount: elapsed}}}))
	}
}

// finish sets the action's whole change from its phases, and reports whether it may ever apply.
func (g *grounder) finish(a *Action, events bool, constrained footprint) bool {
	watched, breach := 0, false
	for _, phase := range a.Phases {
		if always, _ := unconditional(phase.Effects); always.isFaulty() || phase.Pre.IsNever() {
			return false
		}
		if slices.ContainsFunc(phase.Effects, constrained.isChangedBy) {
			watched++
		}
		breach = breach || len(phase.Breach) > 0
	}
	whole := g.compose(a.Phases)
	apart := len(a.Phases) > 1 && (events || breach || watched > 1)
	if whole.Pre.IsNever() && apart && events {
		// Only an event between the phases can let the action finish.
		whole.Pre = a.Phases[0].Pre
		whole.Pre.Comparisons = slices.Clone(whole.Pre.Comparisons)
	}
	a.Pre, a.Effects = whole.Pre, whole.Effects
	if a.Pre.IsNever() || !a.tightenParams() {
		return false
	}
	if !apart {
		if len(a.Phases) > 1 {
			a.Phases = make([]Phase, 1) // lets go of the other two
		}
		a.Phases[0] = Phase{Pre: a.Pre, Effects: a.Effects}
	}
	return true
}

// tightenParams moves into Params what comparisons on a single parameter say, and reports whether
// every parameter has a value left.
func (a *Action) tightenParams() bool {
	if len(a.Params) == 0 {
		return true
	}
	possible := !slices.ContainsFunc(a.Params, expr.Interval.IsEmpty)
	a.Pre.Comparisons = slices.DeleteFunc(a.Pre.Comparisons, func(c Comparison) bool {
		param, weight := c.Expr, 1.0
		if c.Expr.Op == expr.Linear && len(c.Expr.Args) == 1 {
			param, weight = c.Expr.Args[0], c.Expr.Weights[0]
		}
		if param.Op != expr.Param || c.Relation == NonZero || !isFinite(weight) {
			return false
		}
		root := 0 - c.Expr.Value/weight
		allowed := expr.Exactly(root)
		if c.Relation != Zero && weight > 0 {
			allowed.High = math.Inf(1)
		} else if c.Relation != Zero {
			allowed.Low = math.Inf(-1)
		}
		bounds := &a.Params[param.Index]
		if both := bounds.Intersect(allowed); !both.IsEmpty() {
			*bounds = both
			// The simulator allows a tightened bound the tolerance, which a larger weight would magnify.
			return c.Relation != Above && math.Abs(weight) <= 1
		}
		possible = possible && c.Accepts(weight*bounds.Clamp(root)+c.Expr.Value)
		return false
	})
	return possible
}
