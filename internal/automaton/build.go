package automaton

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// mostEdges caps those of all regions, since each is an atom that every stretch follows.
const mostEdges = 500

// Covers reports whether a task can be restated: it has no bodies or control variables, and no large map.
func Covers(t *task.Task) bool {
	for f := range pddl.Within[*pddl.Formula](t.Model) {
		if f.Kind == pddl.Touches {
			return false
		}
	}
	edges := 0
	for _, o := range t.Model.Objects {
		if o.Shape != nil {
			edges += max(len(o.Shape.Edges()), 1)
		}
	}
	return edges <= mostEdges && !slices.ContainsFunc(t.Model.Actions, func(a *pddl.Action) bool { return a.Setting })
}

type builder struct {
	*Model
	written schedule.Written
	atoms   map[atomKey]int
	// busy, if there is one, is the fact that holds while a step runs and keeps others from starting.
	busy []task.Fact
	// running holds the fact of each durative action.
	running []task.Fact
}

type atomKey struct {
	expression  string
	relation    task.Relation
	ifUndefined bool
}

// New restates a task that Covers accepts. If it is sequential, no step starts while another runs.
func New(t *task.Task, separation float64, sequential bool) *Model {
	m := &Model{Task: t, Init: t.Init.Clone(), Facts: len(t.Facts), Separation: separation}
	b := &builder{Model: m, written: schedule.NewWritten(t), atoms: map[atomKey]int{}}
	m.now, m.fired = b.newFluent(0), b.newFluent(-1)
	m.Cost = t.Cost.Rewrite(func(part *expr.Expr) *expr.Expr {
		if t.Clock != nil && part.Equal(t.Clock) {
			return expr.FluentAt(m.now)
		}
		return nil
	})
	if sequential {
		b.busy = []task.Fact{b.newFact()}
	}
	m.Processes = []Process{{Name: "the clock", Rates: []task.Update{{Fluent: m.now, Amount: expr.Constant(1)}}}}
	for _, p := range t.Processes {
		b.addFlow("the process "+p.Name, p.When, binding{expr.Constant(1)}.effects(p.Flow))
	}
	for _, d := range t.Definitions {
		b.addAction(d)
	}
	b.addTimetable()
	b.addEvents()
	before := len(m.Hazards)
	for _, e := range t.Forbidden {
		b.addHazard("a constraint is broken: "+t.ConditionText(&e.When), e.When, -1)
	}
	m.constraints = len(m.Hazards) - before
	for i := range t.Axioms {
		m.Axioms = append(m.Axioms, b.guard(t.Axioms[i].When))
	}
	m.Finish = len(m.Operators)
	m.Operators = append(m.Operators, Operator{
		Partner: -1, Pre: b.guard(task.AllOf(t.Goal, task.Condition{False: b.running})), usage: schedule.UsageOf(t, &t.Goal, nil),
	})
	b.markContinuous()
	b.markWanted()
	for i := range m.Events {
		m.Operators = append(m.Operators, Operator{Partner: -1, Pre: m.Events[i].When, isPunctual: true})
	}
	return m
}

func (b *builder) newFluent(value float64) int {
	b.Init.Values = append(b.Init.Values, value)
	return len(b.Init.Values) - 1
}

func (b *builder) newFact() task.Fact {
	const wordBits = 64
	if b.Facts++; b.Facts > wordBits*len(b.Init.Facts) {
		b.Init.Facts = append(b.Init.Facts, 0)
	}
	return task.Fact(b.Facts - 1)
}

func (b *builder) atom(c task.Comparison) int {
	key := atomKey{c.Expr.String(), c.Relation, c.IfUndefined}
	i, known := b.atoms[key]
	if !known {
		i = len(b.Atoms)
		b.atoms[key], b.Atoms = i, append(b.Atoms, Atom{Comparison: c, Reads: FluentsOf(c.Expr)})
	}
	return i
}

// FluentsOf lists those that an expression reads, each once.
func FluentsOf(e *expr.Expr) (fluents []int) {
	e.Leaves(func(leaf *expr.Expr) { fluents = append(fluents, leaf.Index) })
	slices.Sort(fluents)
	return slices.Compact(fluents)
}

// guard splits each equality into two atoms, and each inequation into a choice of two.
func (b *builder) guard(c task.Condition) Guard {
	c = withoutRegions(c)
	g := Guard{True: c.True, False: c.False}
	for _, whole := range c.Comparisons {
		half := func(sign float64, relation task.Relation) int {
			return b.atom(task.Comparison{Expr: expr.Scale(sign, whole.Expr), Relation: relation, IfUndefined: whole.IfUndefined})
		}
		switch whole.Relation {
		case task.Zero:
			g.Atoms = append(g.Atoms, half(1, task.AtLeast), half(-1, task.AtLeast))
		case task.NonZero:
			g.Choices = append(g.Choices, []Guard{{Atoms: []int{half(1, task.Above)}}, {Atoms: []int{half(-1, task.Above)}}})
		default:
			g.Atoms = append(g.Atoms, b.atom(whole))
		}
	}
	for _, i := range g.Atoms {
		if a := &b.Atoms[i]; a.Relation == task.AtLeast && len(g.Atoms) > 1 && !a.Exact {
			opposite, known := b.atoms[atomKey{expr.Scale(-1, a.Expr).String(), task.AtLeast, a.IfUndefined}]
			a.Exact = known && slices.Contains(g.Atoms, opposite)
		}
	}
	for _, choice := range c.Choices {
		alternatives := make([]Guard, len(choice))
		for i := range choice {
			alternatives[i] = b.guard(choice[i])
		}
		g.Choices = append(g.Choices, alternatives)
	}
	return g
}

// effects leaves out the task's own clock, which sums durations.
func (b *builder) effects(effects []task.Effect) (compiled []Effect) {
	for _, e := range effects {
		e.Updates = slices.DeleteFunc(slices.Clone(e.Updates), func(u task.Update) bool {
			return b.Task.Clock != nil && u.Fluent == b.Task.Clock.Index
		})
		compiled = append(compiled, Effect{e, b.guard(e.When)})
	}
	return compiled
}

func (b *builder) addFlow(name string, when task.Condition, rates []task.Effect) {
	for _, e := range rates {
		b.Processes = append(b.Processes, Process{name, b.guard(task.AllOf(when, e.When)), e.Updates})
	}
}

func (b *builder) addHazard(text string, when task.Condition, end int) {
	if !when.IsNever() {
		b.Hazards = append(b.Hazards, Hazard{Text: text, When: b.guard(when), Safe: b.guard(task.Not(when)), End: end})
	}
}

func (b *builder) addTimetable() {
	for _, literal := range b.Task.Model.Timetable {
		b.literals = append(b.literals, timedUsage{literal.Time, b.written.OfLiteral(literal.Effect)})
	}
	due := b.newFact()
	b.Init.Facts.Add(due)
	for _, timed := range b.Task.Timetable {
		next := b.newFact()
		// The tolerance is taken off again, so that the event fires on time.
		elapsed := expr.Sub(expr.FluentAt(b.now), expr.Constant(timed.Time+pddl.Tolerance-2*hysteresis))
		b.Events = append(b.Events, Event{
			Name: "a timed literal", isLiteral: true, spent: b.newFact(),
			When:    b.guard(task.Condition{True: []task.Fact{due}, Comparisons: []task.Comparison{{Expr: elapsed}}}),
			Effects: b.effects([]task.Effect{timed.Effect, {Add: []task.Fact{next}, Delete: []task.Fact{due}}}),
			usage:   schedule.UsageOf(b.Task, &task.Condition{}, []task.Effect{timed.Effect}),
		})
		due = next
	}
}

// addEvents makes a hazard of each event that falsifies a literal of the goal which nothing restores.
func (b *builder) addEvents() {
	t := b.Task
	achieved := t.NewLiteralSet()
	note := func(effects []task.Effect) {
		for i := range effects {
			achieved.Add(effects[i].Literals()...)
		}
	}
	for _, d := range t.Definitions {
		for _, h := range d.Happenings() {
			note(h.Effects)
		}
	}
	for _, e := range t.Events {
		note(e.Effects)
	}
	for _, timed := range t.Timetable {
		note([]task.Effect{timed.Effect})
	}
	goal := t.Goal.Literals()
	ruins := func(l task.Literal) bool { return slices.Contains(goal, l.Negated()) && !achieved.Has(l.Negated()) }
	for _, e := range t.Events {
		if slices.ContainsFunc(e.Effects, func(x task.Effect) bool { return x.When.IsEmpty() && slices.ContainsFunc(x.Literals(), ruins) }) {
			b.addHazard("the event "+e.Name+" fires, which undoes the goal for good", e.When, -1)
			continue
		}
		b.Events = append(b.Events, Event{
			Name: "the event " + e.Name, When: b.guard(e.When), Effects: b.effects(e.Effects), spent: b.newFact(),
			usage: schedule.UsageOf(t, &e.When, e.Effects), quiet: b.guard(task.Not(e.When)),
		})
	}
}

// markContinuous starts from what flows and from the parameters, and adds whatever is computed from those.
func (b *builder) markContinuous() {
	b.Continuous = make([]bool, len(b.Init.Values))
	feeds := make([][]int, len(b.Continuous))
	note := func(effects []Effect) {
		for i := range effects {
			for _, u := range effects[i].Updates {
				u.Amount.Leaves(func(leaf *expr.Expr) { feeds[leaf.Index] = append(feeds[leaf.Index], u.Fluent) })
			}
		}
	}
	for i := range b.Operators {
		note(b.Operators[i].Effects)
	}
	for i := range b.Events {
		note(b.Events[i].Effects)
	}
	var mark func(fluent int)
	mark = func(fluent int) {
		if !b.Continuous[fluent] {
			b.Continuous[fluent] = true
			for _, fed := range feeds[fluent] {
				mark(fed)
			}
		}
	}
	for i := range b.Processes {
		for _, u := range b.Processes[i].Rates {
			mark(u.Fluent)
		}
	}
	for i := range b.Operators {
		for _, p := range b.Operators[i].Params {
			mark(p.Fluent)
		}
	}
	for i := range b.Atoms {
		b.Atoms[i].Continuous = slices.ContainsFunc(b.Atoms[i].Reads, func(f int) bool { return b.Continuous[f] })
	}
}

func (b *builder) markWanted() {
	want := func(atom int) { b.Atoms[atom].wanted = true }
	for i := range b.Operators {
		op := &b.Operators[i]
		op.Pre.EachAtom(func(atom int) {
			op.isPunctual = op.isPunctual || b.Atoms[atom].Exact && b.Atoms[atom].Continuous
			want(atom)
		})
		op.Invariant.EachAtom(want)
		for j := range op.Effects {
			op.Effects[j].Guard.EachAtom(want)
		}
	}
	for i := range b.Events {
		if when := &b.Events[i].When; len(when.Atoms) > 1 { // the edge of a lone atom is a switch already
			when.EachAtom(want)
		}
	}
	for i := range b.Hazards {
		if !b.Hazards[i].isDeadline {
			b.Hazards[i].Safe.EachAtom(want)
		}
	}
}
