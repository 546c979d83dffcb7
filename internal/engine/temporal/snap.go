package temporal

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// kind says what part of a plan an operator is.
type kind uint8

const (
	wholeStep kind = iota
	stepStart
	stepEnd // its operator follows that of the start
	timedLiteral
)

// operator is an action of the snap task.
type operator struct {
	*task.Action
	kind kind
	// source is the action that a plan names.
	source *task.Action
	slots  *schedule.Slots
	timing timing
	// invariant is that of a start.
	invariant *task.Condition
	// at is when a timed literal comes.
	at float64
}

// space is a timed task as one without time, whose actions are whole steps, starts, ends and timed literals (the snap
// actions of Coles, Fox, Halsey, Long and Smith, "Managing Concurrency in Temporal Planning", 2009). It never changes
// once made.
type space struct {
	// stopped reports whether the run is over.
	stopped func() bool
	// ground is the user's task, and task the snap task, in which a new fact says that a step is running.
	ground, task *task.Task
	operators    []operator
	rules        schedule.Rules
	relaxation   *heuristic.Relaxation
	// starts gives for each new fact the start that adds it, or -1 for one that counts the timed literals.
	starts []int32
	// literals lists the operators of the timed literals in order.
	literals []int32
	// guarded lists the fluents that tell states apart.
	guarded []int
	// durations holds about how long each operator takes, and costs what it adds to the cost besides.
	durations, costs []float32
	confined         []bool
	// timeCost is what a unit of time adds to the cost, and rising says that no operator seems to lower it.
	timeCost float64
	rising   bool
	// chooses is set if some duration is a chosen one.
	chooses bool
	// undone holds the facts that some operator deletes.
	undone task.FactSet
	// splits counts the actions that are split.
	splits int
}

// newSpace returns nil if the context ends first.
func newSpace(ctx context.Context, t *task.Task, rules schedule.Rules, split func(d *task.Definition, whole *task.Action) bool) *space {
	s := &space{stopped: func() bool { return ctx.Err() != nil }, ground: t, rules: rules, operators: make([]operator, 0, len(t.Definitions))}
	snap := *t
	snap.Facts, snap.Goal.False = slices.Clip(t.Facts), slices.Clip(t.Goal.False)
	newFact := func(name string, start int) task.Fact {
		snap.Facts, s.starts = append(snap.Facts, name), append(s.starts, int32(start))
		return task.Fact(len(snap.Facts) - 1)
	}
	rest := t.Actions
	for _, d := range t.Definitions {
		var whole *task.Action
		if len(rest) > 0 && rest[0].Definition == d {
			whole, rest = rest[0], rest[1:]
		}
		if d.Durative != nil && split(d, whole) {
			running := newFact("(running)", len(s.operators))
			snap.Goal.False = append(snap.Goal.False, running)
			s.addEnds(d, whole, running)
		} else if whole != nil {
			s.addWhole(whole)
		}
	}
	if rules.Windows != nil {
		var after []task.Fact
		for _, timed := range rules.Windows.Rest {
			passed := newFact("(passed)", -1)
			timed.Add = append(slices.Clip(timed.Add), passed)
			s.literals = append(s.literals, int32(len(s.operators)))
			s.add(operator{kind: timedLiteral, at: timed.Time}, task.Action{}, task.Condition{True: after, False: []task.Fact{passed}}, []task.Effect{timed.Effect})
			after = []task.Fact{passed}
		}
	}
	snap.Actions = make([]*task.Action, len(s.operators))
	for i := range s.operators {
		snap.Actions[i] = s.operators[i].Action
	}
	snap.Init.Facts = append(slices.Clone(t.Init.Facts), make(task.FactSet, (len(snap.Facts)+63)/64-len(t.Init.Facts))...)
	s.task = snap.Derived()
	for i, fluent := range t.Fluents {
		if fluent.Role == task.Guarded || s.task.Fluents[i].Role == task.Guarded {
			s.guarded = append(s.guarded, i)
		}
	}
	s.measure()
	var err error
	if s.relaxation, err = heuristic.New(ctx, s.task); err != nil {
		return nil
	}
	return s
}

func (s *space) addWhole(a *task.Action) {
	op := operator{Action: a, source: a, slots: s.rules.Windows.Of(a.Definition), timing: timingOf(s.ground, a.Definition)}
	if a.ID != len(s.operators) || s.rules.Windows != nil {
		own := *a
		own.ID, own.Pre, own.Phases = len(s.operators), s.rules.Windows.Strip(a.Pre), slices.Clone(a.Phases)
		for i := range own.Phases {
			own.Phases[i].Pre = s.rules.Windows.Strip(own.Phases[i].Pre)
		}
		op.Action = &own
	}
	s.operators = append(s.operators, op)
}

func (s *space) addEnds(d *task.Definition, whole *task.Action, running task.Fact) {
	s.splits++
	if whole == nil {
		whole = &task.Action{Schema: d.Schema, Objects: d.Objects, Params: d.Params, Definition: d}
	}
	op := operator{kind: stepStart, source: whole, slots: s.rules.Windows.Of(d), timing: timingOf(s.ground, d)}
	// The invariant's facts are needed at the start unless that, or an event that follows it, may bring them.
	needs := task.Condition{False: []task.Fact{running}}
	if invariant := &d.Durative.Invariant; len(s.ground.Events)+len(s.ground.Axioms) == 0 {
		isOwn := func(f task.Fact) bool {
			return slices.ContainsFunc(d.Start.Effects, func(e task.Effect) bool { return slices.Contains(e.Add, f) || slices.Contains(e.Delete, f) })
		}
		needs.True = slices.DeleteFunc(slices.Clone(invariant.True), isOwn)
		needs.False = append(slices.DeleteFunc(slices.Clone(invariant.False), isOwn), running)
	}
	mark, invariant := []task.Fact{running}, s.rules.Windows.Strip(d.Durative.Invariant)
	op.invariant = &invariant
	s.add(op, *whole, task.AllOf(d.Start.Pre, needs), task.Tidied(append(slices.Clip(d.Start.Effects), task.Effect{Add: mark})))
	op.kind = stepEnd
	s.add(op, *whole, task.AllOf(d.Durative.Invariant, d.Durative.End.Pre, task.Condition{True: mark}),
		task.Tidied(append(slices.Clip(d.Durative.Closing()), task.Effect{Delete: mark})))
}

func (s *space) add(op operator, a task.Action, pre task.Condition, effects []task.Effect) {
	a.ID, a.Pre, a.Effects = len(s.operators), s.rules.Windows.Strip(pre), effects
	a.Phases = []task.Phase{{Pre: a.Pre, Effects: a.Effects}}
	op.Action = &a
	s.operators = append(s.operators, op)
}

// measure prices each operator by what it would do in the initial state.
func (s *space) measure() {
	t, count := s.task, len(s.operators)
	s.durations, s.costs, s.confined, s.rising = make([]float32, count), make([]float32, count), make([]bool, count), true
	s.undone = make(task.FactSet, len(t.Init.Facts))
	state := t.Init.Clone()
	for i, v := range state.Values {
		if math.IsNaN(v) {
			state.Values[i] = 0
		}
	}
	base := schedule.Cost(t, state, 0)
	if s.timeCost = schedule.Cost(t, state, 1) - base; !(s.timeCost >= 0) || math.IsInf(s.timeCost, 1) {
		s.timeCost, s.rising = 0, false
	}
	slopes := make([]float64, len(t.Fluents))
	t.Cost.Leaves(func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent {
			state.Values[leaf.Index]++
			slopes[leaf.Index] = schedule.Cost(t, state, 0) - base
			state.Values[leaf.Index]--
		}
	})
	for i := range s.operators {
		op := &s.operators[i]
		var params []float64
		if len(op.Params) > 0 {
			duration := op.Params[0].Low
			if allowed := op.allowed(state.Values); !allowed.IsEmpty() {
				duration = allowed.Low
			}
			if params = []float64{duration}; op.kind != stepStart {
				s.durations[i] = float32(duration)
			}
		}
		cost := 0.0
		for _, e := range op.Effects {
			for _, f := range e.Delete {
				s.undone.Add(f)
			}
			for _, u := range e.Updates {
				if slope := slopes[u.Fluent]; slope != 0 {
					change := u.Amount.Eval(state.Values, params)
					if u.Assign {
						change -= state.Values[u.Fluent]
					}
					cost += slope * change
					s.rising = s.rising && !u.Assign
				}
			}
		}
		if s.rising = s.rising && cost >= 0; cost > 0 && cost < math.MaxFloat32 {
			s.costs[i] = float32(cost)
		}
		s.chooses = s.chooses || op.timing == chosen
		s.confined[i] = op.kind == timedLiteral || op.slots != nil && op.kind != stepEnd
	}
}
