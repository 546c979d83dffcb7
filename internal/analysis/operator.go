package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Operator is something that a skeleton can hold: one way to apply an action, to set off an event,
// to run a leg, or to meet the goal.
type Operator struct {
	ID     int
	Action *task.Action // nil for an event or the goal
	Event  *task.Event
	Leg    *Leg
	// Pre and Effects are the action's or event's. Where those have alternatives that depend on
	// numbers, each alternative is an operator; so is each conditional change to facts.
	Pre     task.Condition
	Effects []task.Effect
	// Add and Delete are the changes to facts that surely happen.
	Add, Delete []task.Fact
	// Visits are the regions in Pre, and Rest is its other numeric conditions.
	Visits []Visit
	Rest   task.Condition
	// Counts are the comparisons in Pre that a skeleton alone decides.
	Counts        []task.Comparison
	Reads, Writes []int
	// Approach lists the implicit legs to lay out before the operator, where they apply.
	Approach []*Leg
	// Alters says that the operator changes how some leg behaves or what lies in its way.
	Alters bool
	// Params are values to start from, and Scales the size of a large change in each.
	Params, Scales []float64
	// Bounds are the action's, narrowed by any limit on the length of its parameters.
	Bounds []expr.Interval
	// Plain says that Params are as good as any, and that Visits are all that places a point.
	Plain bool
	// Steers says that the operator has real parameters and can be repeated.
	Steers bool
	// ChangesFacts says that it may leave some fact other than it found it.
	ChangesFacts bool
	// Cost is what the operator adds to the cost in a typical state. Gainful says that it may lower it.
	Cost    float64
	Gainful bool

	// sure holds the effects that a skeleton alone decides, unless Add and Delete are all of them.
	sure []task.Effect
}

// IsGoal reports whether the operator is the one that ends a skeleton.
func (op *Operator) IsGoal() bool { return op.Action == nil && op.Event == nil }

func (a *Analysis) findOperators(isLeg []bool) {
	for _, action := range a.Task.Actions {
		if !isLeg[action.ID] && !a.isDeadly(&action.Pre) {
			a.addVariants(Operator{Action: action}, action.Pre, action.Effects)
		}
	}
	fatal := map[*task.Event]bool{}
	for _, h := range a.Hazards {
		fatal[h.Event] = h.Fatal
	}
	for _, e := range a.Task.Events {
		if !fatal[e] {
			a.addVariants(Operator{Event: e}, e.When, e.Effects)
		}
	}
	for _, leg := range a.Legs {
		logical := mappedEffects(leg.Action.Effects, func(e *expr.Expr) *expr.Expr { return e })
		for i := range logical {
			logical[i].Updates = nil
		}
		pre := task.Condition{True: leg.Needs.True, False: leg.Needs.False, Choices: leg.Needs.Choices}
		leg.Operator = a.addOperator(Operator{Action: leg.Action, Leg: leg}, pre, logical)
		leg.Operator.Reads, leg.Operator.Writes = a.read(&leg.Action.Pre, leg.Effects), leg.Writes
	}
	for _, way := range expand(a.Task.Goal, a.needsVariants) {
		a.Goals = append(a.Goals, a.addOperator(Operator{}, way, nil))
	}
	a.findApproaches()
	a.findRemovable()
}

// needsVariants reports whether a choice depends on numbers in a way that no site captures.
func (a *Analysis) needsVariants(choice []task.Condition) bool {
	return isNumeric(choice) && a.PointChosen(choice) == nil
}

func (a *Analysis) addVariants(base Operator, pre task.Condition, effects []task.Effect) {
	for _, way := range expand(pre, a.needsVariants) {
		a.addOperator(base, way, effects)
		for i, e := range effects {
			if e.When.IsEmpty() || len(e.Add)+len(e.Delete) == 0 {
				continue
			}
			certain := slices.Clone(effects)
			certain[i].When = task.Condition{}
			for _, narrower := range expand(both(way, e.When), a.needsVariants) {
				a.addOperator(base, narrower, certain)
			}
		}
	}
}

func (a *Analysis) addOperator(op Operator, pre task.Condition, effects []task.Effect) *Operator {
	op.ID, op.Pre, op.Effects = len(a.Operators), pre, effects
	for _, e := range effects {
		if e.When.IsEmpty() {
			op.Add, op.Delete = append(op.Add, e.Add...), append(op.Delete, e.Delete...)
		}
	}
	op.Delete = slices.DeleteFunc(op.Delete, func(f task.Fact) bool { return slices.Contains(op.Add, f) })
	op.Visits, op.Rest = a.findVisits(&pre)
	if len(op.Visits) == 0 && op.Action != nil && op.Leg == nil {
		op.Visits = a.findArrivals(&op)
	}
	op.Reads, op.Writes = a.read(&pre, effects), a.written(effects)
	for _, c := range pre.Comparisons {
		if a.IsDiscrete(c.Expr, op.Action) {
			op.Counts = append(op.Counts, c)
		}
	}
	op.Plain = !slices.ContainsFunc(a.read(&op.Rest, effects), a.IsCoordinate) && !slices.ContainsFunc(op.Writes, a.IsCoordinate)
	op.ChangesFacts = changesFacts(&pre, effects)
	if op.Action != nil && op.Leg == nil {
		a.chooseParams(&op)
	}
	if len(op.Writes) > 0 {
		op.Cost = a.costOf(effects, op.Params)
		op.Gainful = op.Cost < 0 || !op.Plain || !isConstant(effects)
	}
	op.sure = a.sureEffects(&op)
	a.Operators = append(a.Operators, &op)
	return &op
}

// isConstant reports whether effects only add amounts that do not depend on the state.
func isConstant(effects []task.Effect) bool {
	return !slices.ContainsFunc(effects, func(e task.Effect) bool {
		return slices.ContainsFunc(e.Updates, func(u task.Update) bool { return u.Assign || u.Amount.Has(expr.Fluent) })
	})
}

// chooseParams puts each parameter in the middle of its range or, if it only adds to the cost, at
// its cheaper end.
func (a *Analysis) chooseParams(op *Operator) {
	op.Bounds = slices.Clone(op.Action.Params)
	for _, c := range op.Pre.Comparisons {
		offsets, radius := ballIn(c)
		for _, offset := range offsets {
			if offset.Op == expr.Param && radius > 0 {
				op.Bounds[offset.Index] = op.Bounds[offset.Index].Intersect(expr.Interval{Low: -radius, High: radius})
			}
		}
	}
	for _, bounds := range op.Bounds {
		start := (bounds.Low + bounds.High) / 2
		if math.IsNaN(start) || math.IsInf(start, 0) {
			start = expr.Interval{Low: bounds.Low + 1, High: bounds.High - 1}.Clamp(0)
		}
		op.Params = append(op.Params, start)
	}
	for i, bounds := range op.Action.Params {
		if bounds.Low == bounds.High {
			continue
		}
		if a.decides(op, i) || math.IsInf(bounds.Low, 0) {
			op.Plain, op.Steers = false, !op.ChangesFacts
			continue
		}
		middle, lowest := a.costOf(op.Effects, op.Params), slices.Clone(op.Params)
		if lowest[i] = bounds.Low; a.costOf(op.Effects, lowest) <= middle {
			op.Params = lowest
		} else {
			op.Plain, op.Steers = false, !op.ChangesFacts
		}
	}
}

// decides reports whether a parameter does more than add to the cost in proportion.
func (a *Analysis) decides(op *Operator, param int) bool {
	decides := false
	note := func(leaf *expr.Expr) { decides = decides || leaf.Op == expr.Param && leaf.Index == param }
	op.Pre.Leaves(note)
	for i := range op.Effects {
		op.Effects[i].When.Leaves(note)
		for _, u := range op.Effects[i].Updates {
			role := a.Task.Fluents[u.Fluent].Role
			if role == task.Guarded || role == task.Costing && a.solveFor(u.Amount, param, u.Amount, len(op.Params)) == nil {
				u.Amount.Leaves(note)
			}
		}
	}
	return decides
}
