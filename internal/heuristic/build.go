package heuristic

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// The floors of numeric subgoals, by what they ask of their quantity.
const (
	atLeastZero = -pddl.Tolerance
	aboveZero   = pddl.Tolerance * (1 + 1e-15)
	positive    = math.SmallestNonzeroFloat64
)

// source is an effect of the task, which becomes an operator once a subgoal has use for it.
type source struct {
	action *task.Action // nil for an event or an axiom
	// phases are those up to and including the effect's own.
	phases   []task.Phase
	effect   *task.Effect
	operator int32 // -1 until made
	visited  int32 // the last subgoal that considered it, plus one
	changes  []*expr.Expr
}

// builder makes the graph backwards from the goal.
type builder struct {
	*graph
	task    *task.Task
	sources []source
	// These list sources by the fact or fluent that they change. An update whose direction is not
	// fixed counts both as raising and as lowering.
	adders, deleters, raisers, lowerers [][]int32
	plain                               [defined + 1][]int32 // each subgoal's number plus one, by kind and index
	numerics                            map[uint64][]int32
	enabled                             map[[2]int32]int32 // operators by their source and enabler
	weights                             []float64          // of each fluent in the subgoal at hand
}

// build returns nil if the context ends first. A small task is built regardless, so that its
// failure can still be described.
func build(ctx context.Context, t *task.Task) *graph {
	const patience = 20_000 // the actions, or the links of the graph, that make a task large
	facts, fluents := len(t.Facts), len(t.Fluents)
	b := &builder{
		graph: &graph{}, task: t, numerics: map[uint64][]int32{}, enabled: map[[2]int32]int32{},
		adders: make([][]int32, facts), deleters: make([][]int32, facts),
		raisers: make([][]int32, fluents), lowerers: make([][]int32, fluents),
		plain:   [...][]int32{make([]int32, facts), make([]int32, facts), make([]int32, fluents)},
		weights: make([]float64, fluents), sources: make([]source, 0, len(t.Actions)+len(t.Events)),
	}
	b.operators = make([]operator, 0, len(t.Actions))
	for i, a := range t.Actions {
		if i > patience && ctx.Err() != nil {
			return nil
		}
		if len(a.Phases) > 1 && len(t.Events)+len(t.Axioms) == 0 {
			b.addSources(a, []task.Phase{{Pre: a.Pre, Effects: a.Effects}})
		} else {
			b.addSources(a, a.Phases)
		}
	}
	for _, e := range t.Events {
		b.addSources(nil, []task.Phase{{Pre: e.When, Effects: e.Effects}})
	}
	b.addSources(nil, []task.Phase{{Effects: axiomEffects(t)}})
	b.goals = distinct(b.require(nil, &t.Goal, nil))
	for id, work := int32(0), 0; int(id) < len(b.subgoals); id++ {
		if work > patience && ctx.Err() != nil {
			return nil
		}
		b.findAchievers(id)
		work += 1 + len(b.subgoals[id].achievers)
	}
	b.idle = make([]progress, len(b.operators))
	for id, op := range b.operators {
		b.idle[id].waiting = int32(len(op.needs))
		if len(op.needs) == 0 {
			b.free = append(b.free, int32(id))
		}
		for _, need := range op.needs {
			b.subgoals[need].consumers = append(b.subgoals[need].consumers, int32(id))
		}
	}
	return b.graph
}

// axiomEffects returns the axioms as conditional effects. Each derived fact may also become false for nothing: to ask
// for the negations of its axioms would go round in the circles that their fixed point leaves out.
func axiomEffects(t *task.Task) (effects []task.Effect) {
	var derived []task.Fact
	for _, a := range t.Axioms {
		effects, derived = append(effects, task.Effect{When: a.When, Add: []task.Fact{a.Fact}}), append(derived, a.Fact)
	}
	if derived == nil {
		return nil
	}
	slices.Sort(derived)
	return append(effects, task.Effect{Delete: slices.Compact(derived)})
}

func distinct(ids []int32) []int32 {
	slices.Sort(ids)
	return slices.Compact(ids)
}

func (b *builder) addSources(a *task.Action, phases []task.Phase) {
	for i := range phases {
		for j := range phases[i].Effects {
			effect, id := &phases[i].Effects[j], int32(len(b.sources))
			b.sources = append(b.sources, source{action: a, phases: phases[:i+1], effect: effect, operator: -1})
			for _, f := range effect.Add {
				if !slices.Contains(phases[i].Pre.True, f) {
					b.adders[f] = append(b.adders[f], id)
				}
			}
			for _, f := range effect.Delete {
				b.deleters[f] = append(b.deleters[f], id)
			}
			for _, u := range effect.Updates {
				fixed := !u.Assign && u.Amount.Op == expr.Const
				if !fixed || u.Amount.Value > 0 {
					b.raisers[u.Fluent] = append(b.raisers[u.Fluent], id)
				}
				if !fixed || u.Amount.Value < 0 {
					b.lowerers[u.Fluent] = append(b.lowerers[u.Fluent], id)
				}
			}
		}
	}
}

func (s *source) params() []expr.Interval {
	if s.action == nil {
		return nil
	}
	return s.action.Params
}

func (b *builder) addSubgoal(s subgoal) int32 {
	b.subgoals = append(b.subgoals, s)
	return int32(len(b.subgoals) - 1)
}

func (b *builder) addOperator(op operator) int32 {
	op.needs = distinct(op.needs)
	b.operators = append(b.operators, op)
	return int32(len(b.operators) - 1)
}

func (b *builder) addAchiever(operator int32, g contribution) {
	op, s := &b.operators[operator], &b.subgoals[g.subgoal]
	s.achievers = append(s.achievers, link{operator, int32(len(op.contributions))})
	op.contributions = append(op.contributions, g)
}

func (b *builder) plainSubgoal(kind subgoalKind, index int) int32 {
	if b.plain[kind][index] == 0 {
		b.plain[kind][index] = 1 + b.addSubgoal(subgoal{kind: kind, index: int32(index)})
	}
	return b.plain[kind][index] - 1
}

// require appends the subgoals of a condition. It takes a point to be in a shape when it is in the
// shape's box, and always able to be outside one.
func (b *builder) require(needs []int32, c *task.Condition, params []expr.Interval) []int32 {
	for _, f := range c.True {
		needs = append(needs, b.plainSubgoal(factTrue, int(f)))
	}
	for _, f := range c.False {
		needs = append(needs, b.plainSubgoal(factFalse, int(f)))
	}
	for _, comparison := range c.Comparisons {
		needs = b.requireComparison(needs, comparison, params)
	}
	for _, m := range c.Memberships {
		if !m.Outside {
			for _, side := range boxSides(m) {
				needs = b.requireComparison(needs, side, params)
			}
		}
	}
	for _, alternatives := range c.Choices {
		id := b.addChoice(alternatives)
		for i := range alternatives {
			b.addAlternative(id, b.require(nil, &alternatives[i], params))
		}
		needs = append(needs, id)
	}
	return needs
}

// boxSides returns the comparisons that put a membership's point in the box of its shape.
func boxSides(m task.Membership) [4]task.Comparison {
	box := m.Shape.Box()
	side := func(sign float64, e *expr.Expr, limit float64) task.Comparison {
		return task.Comparison{Expr: expr.Weighted(-sign*limit, []float64{sign}, []*expr.Expr{e})}
	}
	return [...]task.Comparison{
		side(1, m.X, box.Min.X), side(-1, m.X, box.Max.X), side(1, m.Y, box.Min.Y), side(-1, m.Y, box.Max.Y),
	}
}

func (b *builder) addChoice(alternatives []task.Condition) int32 {
	b.choices = append(b.choices, alternatives)
	return b.addSubgoal(subgoal{kind: choice, index: int32(len(b.choices) - 1)})
}

func (b *builder) addAlternative(choice int32, needs []int32) {
	b.addAchiever(b.addOperator(operator{action: -1, enabler: -1, needs: needs}), contribution{subgoal: choice, gain: math.Inf(1)})
}

func (b *builder) requireComparison(needs []int32, c task.Comparison, params []expr.Interval) []int32 {
	if !c.IfUndefined {
		needs = b.requireValues(needs, c.Expr)
	}
	side := func(needs []int32, e *expr.Expr, floor float64) []int32 {
		if c.IfUndefined && e.Has(expr.Param) && !task.IsLinear(e) {
			return needs // some value of the parameter may leave it undefined
		}
		return b.requireFloor(needs, subgoal{kind: numeric, quantity: b.optimistic(e, params), floor: floor, ifUndefined: c.IfUndefined})
	}
	switch c.Relation {
	case task.AtLeast:
		return side(needs, c.Expr, atLeastZero)
	case task.Above:
		return side(needs, c.Expr, aboveZero)
	case task.Zero:
		return side(side(needs, c.Expr, atLeastZero), expr.Scale(-1, c.Expr), atLeastZero)
	default:
		id := b.addChoice([]task.Condition{{Comparisons: []task.Comparison{c}}})
		b.addAlternative(id, side(nil, c.Expr, aboveZero))
		b.addAlternative(id, side(nil, expr.Scale(-1, c.Expr), aboveZero))
		return append(needs, id)
	}
}

// requireValues asks for a value for each fluent of e that starts without one.
func (b *builder) requireValues(needs []int32, e *expr.Expr) []int32 {
	e.Leaves(func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent && math.IsNaN(b.task.Init.Values[leaf.Index]) {
			needs = append(needs, b.plainSubgoal(defined, leaf.Index))
		}
	})
	return needs
}

// requireFloor appends a numeric subgoal, shared with any other of the same form.
func (b *builder) requireFloor(needs []int32, s subgoal) []int32 {
	if e := s.quantity.expr; e.Op == expr.Const && e.Value >= s.floor {
		return needs
	}
	key := hash(s.quantity.expr)
	for _, id := range b.numerics[key] {
		other := &b.subgoals[id]
		if other.floor == s.floor && other.ifUndefined == s.ifUndefined &&
			other.quantity.expr.Equal(s.quantity.expr) && slices.Equal(other.quantity.params, s.quantity.params) {
			return append(needs, id)
		}
	}
	id := b.addSubgoal(s)
	b.numerics[key] = append(b.numerics[key], id)
	return append(needs, id)
}

func hash(e *expr.Expr) uint64 {
	mix := func(h, v uint64) uint64 { return (h ^ h>>29 ^ v ^ v>>32) * 0x9e3779b97f4a7c15 }
	h := mix(mix(uint64(e.Op), uint64(e.Index)), math.Float64bits(e.Value))
	for _, weight := range e.Weights {
		h = mix(h, math.Float64bits(weight))
	}
	for _, arg := range e.Args {
		h = mix(h, hash(arg))
	}
	return h
}

// optimistic replaces each term of e that reads only real parameters by its greatest value.
func (b *builder) optimistic(e *expr.Expr, params []expr.Interval) quantity {
	if !e.Has(expr.Param) {
		return quantity{expr: e}
	}
	constant, weights, terms := task.Terms(e)
	var keptWeights []float64
	var kept []*expr.Expr
	for i, term := range terms {
		if term.Has(expr.Fluent) {
			keptWeights, kept = append(keptWeights, weights[i]), append(kept, term)
		} else {
			constant += term.Range(nil, params).Times(expr.Exactly(weights[i])).High
		}
	}
	if !(math.Abs(constant) < math.MaxFloat64) {
		return quantity{expr: expr.Constant(constant)}
	}
	if e = expr.Weighted(constant, keptWeights, kept); !e.Has(expr.Param) {
		return quantity{expr: e}
	}
	b.ranged = true
	return quantity{expr: e, params: params}
}

// operatorOf returns the operator of a source.
func (b *builder) operatorOf(s *source) int32 {
	if s.operator < 0 {
		op := operator{action: -1, enabler: -1, effect: s.effect, needs: make([]int32, 0, 4)}
		if s.action != nil {
			op.action = int32(s.action.ID)
		}
		for i := range s.phases {
			op.needs = b.require(op.needs, &s.phases[i].Pre, s.params())
		}
		op.needs = b.require(op.needs, &s.effect.When, s.params())
		for _, u := range s.effect.Updates {
			op.needs = b.requireValues(op.needs, u.Amount)
			if !u.Assign && math.IsNaN(b.task.Init.Values[u.Fluent]) {
				op.needs = append(op.needs, b.plainSubgoal(defined, u.Fluent))
			}
		}
		s.operator = b.addOperator(op)
	}
	return s.operator
}
