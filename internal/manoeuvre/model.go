package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// control is an operator that can be repeated to steer the state.
type control struct {
	op *skeleton.Operator
	// ticks says that every step of it lets time pass, so that the number of steps decides the duration.
	ticks bool
	knobs []knob
	// admitted is the last setting that was drawn and met the precondition, or nil.
	admitted []float64
	// rest holds the parameters as near zero as they go, and lengths lists any that say how far a step goes.
	rest    []float64
	lengths []int
}

// axis is a fluent of the state that is steered.
type axis struct {
	fluent int
	// period is that of an angle, or 0. spread is the range that the fluent was seen over, and stride the
	// most that one step changed it.
	period, spread, stride float64
	// turn is the period with which a stage's dynamics read it, even if some constraint tells its turns apart.
	turn    float64
	isPlace bool
}

// gap returns the change that takes the axis from one value to another, the short way round.
func (a *axis) gap(from, to float64) float64 {
	if a.period == 0 {
		return to - from
	}
	return math.Remainder(to-from, a.period)
}

// findControls lists the steering operators and the legs that set what those read.
func (p *Planner) findControls() {
	c := p.catalog
	for _, op := range c.Operators {
		if op.Steers && op.Leg == nil && len(op.Visits) == 0 && slices.ContainsFunc(op.Writes, c.Task.IsGuarded) {
			p.controls = append(p.controls, control{op: op, ticks: p.ticks(op)})
		}
	}
	steering := len(p.controls)
	for _, op := range c.Operators {
		feeds := func(other control) bool { return op.Feeds(other.op) }
		if op.Leg != nil && !op.ChangesFacts && len(op.Visits) == 0 && slices.ContainsFunc(p.controls[:steering], feeds) {
			p.controls = append(p.controls, control{op: op})
		}
	}
}

// ticks reports whether an operator changes something even with its parameters as near zero as they go.
func (p *Planner) ticks(op *skeleton.Operator) bool {
	params := make([]float64, len(op.Action.Params))
	for i, bounds := range op.Action.Params {
		params[i] = bounds.Clamp(0)
	}
	return slices.ContainsFunc(op.Effects, func(e task.Effect) bool {
		return slices.ContainsFunc(e.Updates, func(u task.Update) bool {
			amount := u.Amount.Rewrite(func(leaf *expr.Expr) *expr.Expr {
				if leaf.Op == expr.Param {
					return expr.Constant(params[leaf.Index])
				}
				return nil
			})
			if u.Assign {
				return amount.Reads(expr.Fluent, u.Fluent) && !expr.Normal(expr.Sub(amount, expr.FluentAt(u.Fluent))).IsZero()
			}
			return !expr.Normal(amount).IsZero()
		})
	})
}

// periodOf returns that with which a leaf is read, if it is read within sines and cosines alone.
func periodOf(kind expr.Op, index int, readers []*expr.Expr) (period float64) {
	var visit func(e *expr.Expr) bool
	visit = func(e *expr.Expr) bool {
		if e.Op != expr.Sin && e.Op != expr.Cos {
			return (e.Op != kind || e.Index != index) && !slices.ContainsFunc(e.Args, func(arg *expr.Expr) bool { return !visit(arg) })
		}
		slope, _, isAffine := expr.Normal(e.Args[0]).Affine(kind, index)
		if rate, isConstant := slope.Constant(); isAffine && isConstant && rate != 0 {
			period = max(period, 2*math.Pi/math.Abs(rate))
			return true
		}
		return !e.Reads(kind, index)
	}
	if slices.ContainsFunc(readers, func(e *expr.Expr) bool { return !visit(e) }) {
		return 0
	}
	return period
}

// findAxes lists the fluents that the controls change and that some condition depends on.
func (p *Planner) findAxes() {
	t := p.catalog.Task
	var readers []*expr.Expr
	t.EachCondition(func(c *task.Condition) {
		for _, comparison := range c.Comparisons {
			gap, _ := comparison.Contact()
			if gap == nil || !p.IsStaged() {
				readers = append(readers, comparison.Expr)
				continue
			}
			for _, body := range structure.BodiesOf(gap) {
				readers = append(readers, body.X, body.Y, expr.Call(expr.Sin, body.Heading))
			}
		}
	})
	p.axes = nil
	for k := range p.controls {
		c, first := &p.controls[k], len(readers)
		for _, e := range c.op.Action.Effects {
			for _, u := range e.Updates {
				readers = append(readers, u.Amount)
			}
		}
		c.knobs, c.rest = nil, nil
		for i, b := range c.op.Action.Params {
			c.rest = append(c.rest, b.Clamp(0))
			period := periodOf(expr.Param, i, readers[first:])
			c.knobs = append(c.knobs, p.newKnob(c.op, i, period > 0 && b.High-b.Low >= period))
		}
	}
	for _, c := range p.controls {
		for _, f := range c.op.Writes {
			if !t.IsGuarded(f) || p.isAxis(f) || p.isCargo(f) {
				continue
			}
			point := p.catalog.Points.Of(f)
			a := axis{fluent: f, isPlace: point != nil && !p.catalog.HasLeg(point)}
			if !a.isPlace {
				a.period = periodOf(expr.Fluent, f, readers)
			}
			if a.turn = a.period; p.IsStaged() && !a.isPlace {
				for _, e := range readers {
					a.turn = max(a.turn, periodOf(expr.Fluent, f, []*expr.Expr{e}))
				}
			}
			p.axes = append(p.axes, a)
		}
	}
}

const (
	// The state is explored by so many random runs, each of which holds a control for up to longestRun steps.
	surveyRuns = 150
	longestRun = 25
)

// survey measures the axes and the costs by random runs from a state. It drops the axes that only ever go
// one way, such as clocks, which do not tell places in the state apart.
func (p *Planner) survey(start task.State) {
	type seen struct {
		expr.Interval
		rises, falls bool
	}
	axes, states := make([]seen, len(p.axes)), []task.State{}
	for _, g := range p.gearsFrom(start) {
		states = append(states, g.State)
	}
	for i, a := range p.axes {
		axes[i].Interval = expr.Exactly(start.Values[a.fluent])
	}
	var rates []float64
	costs, steps := 0.0, 0
	for range surveyRuns {
		c, s := &p.controls[p.random.IntN(len(p.controls))], states[p.random.IntN(len(states))].Clone()
		params, length := p.draw(c, s), 1
		if c.op.Leg == nil {
			length += p.random.IntN(longestRun)
		}
		for ; params != nil && length > 0 && p.step(c.op, params, s, &p.next); length-- {
			travel := 0.0
			for i := range p.axes {
				a, value := &p.axes[i], p.next.Values[p.axes[i].fluent]
				change := value - s.Values[a.fluent]
				axes[i] = seen{axes[i].Hull(expr.Exactly(value)), axes[i].rises || change > 0, axes[i].falls || change < 0}
				if a.stride = max(a.stride, math.Abs(change)); a.isPlace {
					travel = max(travel, math.Abs(change))
				}
			}
			cost := max(0, p.costOf(p.next)-p.costOf(s))
			if costs, steps = costs+cost, steps+1; travel > 0 {
				rates = append(rates, cost/travel)
			}
			s.CopyFrom(p.next)
		}
		states = append(states, s)
	}
	all := p.axes
	p.axes = nil
	for i, a := range all {
		a.spread = axes[i].High - axes[i].Low
		if allowed := p.catalog.Allowed[a.fluent]; !math.IsInf(allowed.High-allowed.Low, 0) {
			a.spread = allowed.High - allowed.Low
		}
		if a.isPlace || a.turn > 0 || axes[i].rises && axes[i].falls || p.isCarriedToAim(a.fluent, all) {
			p.axes = append(p.axes, a)
		}
	}
	for i := range p.controls {
		if c := &p.controls[i]; p.IsStaged() && !c.ticks && c.op.Leg == nil {
			p.findLengths(c, start)
		}
	}
	p.stepCost, p.isCostByStep = 1, !slices.ContainsFunc(p.catalog.Task.Actions, p.variesCost)
	if costs > 0 {
		p.stepCost = costs / float64(steps)
	}
	if slices.Sort(rates); len(rates) > 0 {
		p.lengthCost = rates[int(cheapShare*float64(len(rates)))]
	}
	if p.lengthCost == 0 {
		// Even where coasting is free, a shorter way is mostly the cheaper.
		p.lengthCost = stepShare * p.stepCost / p.catalog.Scales.Length
	}
}

// isCarriedToAim reports whether another axis drives a fluent, and a landmark needs it elsewhere than at its
// start. That is no clock, though with enough momentum it goes one way throughout a survey.
func (p *Planner) isCarriedToAim(fluent int, axes []axis) bool {
	isDriven := func(u task.Update) bool {
		return u.Fluent == fluent && slices.ContainsFunc(axes, func(a axis) bool { return a.fluent != fluent && u.Amount.Reads(expr.Fluent, a.fluent) })
	}
	drives := func(c control) bool {
		return slices.ContainsFunc(c.op.Effects, func(e task.Effect) bool { return slices.ContainsFunc(e.Updates, isDriven) })
	}
	aims := func(op *skeleton.Operator) bool {
		return p.controlOf(op) == nil && slices.ContainsFunc(op.Pre.Comparisons, func(c task.Comparison) bool {
			return c.Expr.Reads(expr.Fluent, fluent) && !c.Holds(p.catalog.Start.Values, op.Params)
		})
	}
	return slices.ContainsFunc(p.controls, drives) && (slices.ContainsFunc(p.catalog.Operators, aims) || slices.ContainsFunc(p.catalog.Goals, aims))
}

// cheapShare of the steps seen cost less for their length than the heuristic charges.
const cheapShare = 0.05

// variesCost reports whether what an action does to the cost may depend on any number.
func (p *Planner) variesCost(a *task.Action) bool {
	return slices.ContainsFunc(a.Effects, func(e task.Effect) bool {
		return slices.ContainsFunc(e.Updates, func(u task.Update) bool {
			isFixed := !u.Assign && u.Amount.Op == expr.Const && e.When.IsEmpty()
			return !isFixed && p.catalog.Task.Cost.Reads(expr.Fluent, u.Fluent)
		})
	})
}
