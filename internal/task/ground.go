package task

import (
	"context"
	"math"
	"strconv"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Ground makes the task of a model, with the actions and events that can be reached when deletes
// are ignored. They keep the order declared, and within one schema that of their objects. An
// error is the context's or a *LimitError.
func Ground(ctx context.Context, m *pddl.Model) (*Task, error) {
	return GroundApart(ctx, m, plan.Separation)
}

// GroundApart is Ground for plans that leave another time between happenings that interfere.
func GroundApart(ctx context.Context, m *pddl.Model, separation float64) (*Task, error) {
	return newGrounder(ctx, m).ground(separation)
}

func (g *grounder) ground(separation float64) (*Task, error) {
	m := g.model
	if g.reach(); g.err != nil {
		return nil, g.err
	}
	t := &Task{Model: m}
	g.timed = m.IsTimed()
	g.foldDerived()
	g.numberAtoms(t)
	meter := g.groundCost(t)
	g.begin("the goal")
	t.Goal = g.condition(m.Goal, true)
	g.groundConstraints(t)
	g.groundAxioms(t)
	g.eachBinding(eventRule, func(schema *pddl.Action, objects []pddl.ObjectID) {
		if e := g.event(schema, objects); e != nil {
			t.Events = append(t.Events, e)
		}
	})
	g.groundProcesses(t, meter)
	g.groundTimetable(t)
	g.groundActions(t, meter, separation)
	if g.err != nil {
		return nil, g.err
	}
	t.MayOverlap, t.Narrowed = t.mayOverlap(), g.narrowed
	t.Clock, t.NeedsTimeline = g.clock, t.needsTimeline()
	t.assignRoles()
	if !t.NeedsTimeline && len(t.Axioms) == 0 {
		t.exact = &Exact{task: t, odometer: meter}
	}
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
			f := t.addFact(groundName(g.model, g.model.Predicates[symbol].Name, r.at(id)))
			r.atoms[id].index = int(f)
			if atom.initial {
				t.Init.Facts.Add(f)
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

// addFact adds a fact that is false at the start.
func (t *Task) addFact(name string) Fact {
	f := Fact(len(t.Facts))
	t.Facts = append(t.Facts, name)
	if int(f)/64 == len(t.Init.Facts) {
		t.Init.Facts = append(t.Init.Facts, 0)
	}
	return f
}

func (g *grounder) addFluent(t *Task, name string, start float64) *expr.Expr {
	leaf := expr.FluentAt(len(t.Fluents))
	g.fluents, g.unvalued = append(g.fluents, leaf), g.unvalued || math.IsNaN(start)
	t.Fluents = append(t.Fluents, Fluent{Name: name})
	t.Init.Values = append(t.Init.Values, start)
	return leaf
}

// eachBinding sets the binding to that of each ground instance of one kind of schema in turn.
func (g *grounder) eachBinding(kind ruleKind, visit func(schema *pddl.Action, objects []pddl.ObjectID)) {
	for _, r := range g.rules {
		for _, id := range r.kept {
			if r.kind != kind || !g.running() {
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
		swept := f.IsSwept()
		for _, breach := range disjuncts(g.condition(f, false)) {
			t.Forbidden = append(t.Forbidden, &Event{Name: name, When: breach, Swept: swept})
		}
	}
}

// event returns the ground event, or nil if it can never fire.
func (g *grounder) event(schema *pddl.Action, objects []pddl.ObjectID) *Event {
	phase := schema.Phases[AtStart]
	when := g.condition(phase.Condition, true)
	if when.IsNever() {
		return nil
	}
	return &Event{
		Name:    groundName(g.model, schema.Name, objects),
		When:    when,
		Effects: g.effects(phase.Effects),
		Swept:   phase.Condition.IsSwept(),
	}
}

func (g *grounder) groundActions(t *Task, meter *odometer, separation float64) {
	observers := t.observers()
	g.memory = memory{first: Fact(len(t.Facts)), facts: map[string]Fact{}}
	interfering := map[*pddl.Action]bool{}
	for _, schema := range g.model.Actions {
		interfering[schema] = schema.Durative && endsMayInterfere(schema)
	}
	g.eachBinding(actionRule, func(schema *pddl.Action, objects []pddl.ObjectID) {
		d, exact := g.define(schema, objects, meter, t.Init)
		if d == nil {
			return
		}
		t.Definitions = append(t.Definitions, d)
		if !exact {
			g.narrowed = true
			return
		}
		a := g.whole(d, observers)
		if a == nil {
			return
		}
		if interfering[schema] && a.keepEndsApart(separation) {
			g.narrowed = true
		}
		a.ID = len(t.Actions)
		t.Actions = append(t.Actions, a)
	})
	for _, name := range g.memory.names {
		t.addFact(name)
	}
}
