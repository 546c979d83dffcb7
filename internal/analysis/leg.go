package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Leg is a run of equal steps of one action, as a single change whose step count is decided late.
//
// Its expressions read unknowns in place of the action's parameters. Where a parameter such as a
// duration scales every effect, the span is its total over the run; otherwise the span is the
// number of steps. Each other unknown is a parameter times the span. That is the perspective
// transform, under which `speed × duration` becomes linear and convex limits stay convex.
type Leg struct {
	ID     int
	Action *task.Action
	// Operator puts the leg in a skeleton as a stop of its own. An Implicit leg needs none: it is
	// laid out before each stop that it could help.
	Operator *Operator
	Implicit bool
	// Aims are the unknowns that are the change in a fluent. With a Point, its X and Y come first.
	Aims  []Aim
	Point *Point
	// Spare lists the unknowns that are neither aims, nor the Span, nor the Count.
	Spare       []int
	Span, Count int
	// Timed says that the span matters, and Counted that the whole number of steps does. Any move
	// is possible, given time, on a leg that is not timed.
	Timed, Counted bool
	// Limits must be at least zero and Rigid exactly zero. CountLimits also read the count.
	Limits, Rigid, CountLimits []*expr.Expr
	// Needs holds before and after the leg, and Leaves after it. Neither reads an unknown.
	Needs   task.Condition
	Leaves  task.Condition
	Effects []task.Effect
	Writes  []int
	// Direct says that a straight move of the point is best made in the least span, with nothing
	// else to choose. Isotropic adds that its effects depend on its length alone.
	Direct, Isotropic bool
	// Absolute says that a parameter names where a fluent goes, and so differs from step to step.
	Absolute bool
	// Tacks says that some headings are ruled out although the limits allow them.
	Tacks bool
	// Gauge is the cost of a straight move, or nil if that goes with its length.
	Gauge func(move geom.Point) float64
	// Gainful says that some move lowers the cost, and Costly that some move raises it.
	Gainful, Costly bool
	// CostPerLength is the cost of a typical move of the point, over its length.
	CostPerLength float64
	// The sizes of a large change in the span, the count and each spare unknown.
	SpanScale, CountScale float64
	SpareScales           []float64

	params   []*expr.Expr // the action's parameters, from the unknowns
	stepSpan expr.Interval
}

// Aim says that an unknown is the change in a fluent.
type Aim struct{ Fluent, Unknown int }

// Unknowns returns the length of the leg's vector of unknowns.
func (l *Leg) Unknowns() int { return len(l.params) + 2 }

// Aimed reports whether the leg aims at a fluent.
func (l *Leg) Aimed(fluent int) bool {
	return slices.ContainsFunc(l.Aims, func(aim Aim) bool { return aim.Fluent == fluent })
}

// FitSpan raises the span among the unknowns to the least that meets the limits, and reports
// whether there is one. The limits are concave in the span, so Newton's method climbs to it.
func (l *Leg) FitSpan(values, unknowns []float64) bool {
	span := &unknowns[l.Span]
	*span = max(*span, 1e-12)
	for _, limit := range l.Limits {
		for climbs := range 80 {
			at := *span
			v := limit.Eval(values, unknowns)
			// A slope from differences may overshoot a little, which a further step takes back.
			if overshot := climbs > 0 && v > 1e-13*at; !(v < -1e-13*at) && !overshot {
				break
			}
			step := max(at*1e-5, min(-v*1e-7, at*1e6))
			*span = at + step
			slope := (limit.Eval(values, unknowns) - v) / step
			if !(slope > 0) {
				*span = at
				return v > -1e-7
			}
			if *span = at - v/slope; math.Abs(*span-at) <= 1e-15*at {
				break
			}
		}
	}
	return !slices.ContainsFunc(l.Limits, func(limit *expr.Expr) bool {
		return !(limit.Eval(values, unknowns) > -1e-7*max(*span, 1))
	})
}

// FitCount sets the count to the fewest steps that cover the span, and lengthens the span to fill
// them where a step has a least length.
func (l *Leg) FitCount(unknowns []float64) {
	count := max(1, math.Ceil(unknowns[l.Span]/l.stepSpan.High-1e-9))
	unknowns[l.Span] = max(unknowns[l.Span], count*l.stepSpan.Low)
	if unknowns[l.Span] < 1e-9 { // nothing limits the rates, so any span will do
		unknowns[l.Span] = min(1, l.stepSpan.High)
	}
	unknowns[l.Count] = count
}

// Params returns the parameters of each of the equal steps.
func (l *Leg) Params(values, unknowns []float64) []float64 {
	params := make([]float64, len(l.params))
	for i, e := range l.params {
		params[i] = l.Action.Params[i].Clamp(e.Eval(values, unknowns))
	}
	return params
}

// Attains reports whether the parameters for some unknowns lie within their bounds.
func (l *Leg) Attains(values, unknowns []float64) bool {
	for i, e := range l.params {
		if v := e.Eval(values, unknowns); math.Abs(v-l.Action.Params[i].Clamp(v)) > 1e-9*max(1, math.Abs(v)) {
			return false
		}
	}
	return true
}

// Straight fills in the unknowns of a direct leg for a straight move, and reports whether the move
// is possible.
func (l *Leg) Straight(values []float64, move geom.Point, unknowns []float64) bool {
	unknowns[l.Aims[0].Unknown], unknowns[l.Aims[1].Unknown], unknowns[l.Span] = move.X, move.Y, 0
	return !l.Timed || l.FitSpan(values, unknowns)
}

// CostIsLength reports whether the cost surely rises with the length of each of the leg's moves.
func (a *Analysis) CostIsLength(l *Leg) bool {
	cost := a.Task.Cost
	return l.Gauge == nil && l.Costly && !l.Timed && !cost.Has(expr.Max) && !cost.Has(expr.Min)
}

func (a *Analysis) findLegs() (isLeg []bool) {
	isLeg = make([]bool, len(a.Task.Actions))
	for _, action := range a.Task.Actions {
		if leg := a.deriveLeg(action); leg != nil {
			leg.ID, isLeg[action.ID] = len(a.Legs), true
			a.Legs = append(a.Legs, leg)
			a.measure(leg)
		}
	}
	for _, leg := range a.Legs {
		// A condition on the state would bind a skeleton that has no use for the leg.
		choosy := len(leg.Needs.Comparisons)+len(leg.Needs.Memberships) > 0
		rivalled := choosy && slices.ContainsFunc(a.Legs, func(other *Leg) bool {
			return other != leg && slices.ContainsFunc(leg.Aims, func(aim Aim) bool { return other.Aimed(aim.Fluent) })
		})
		leg.Implicit = !rivalled && !changesFacts(&leg.Action.Pre, leg.Action.Effects)
	}
	return isLeg
}

// changesFacts reports whether effects may leave some fact other than a precondition found it.
func changesFacts(pre *task.Condition, effects []task.Effect) bool {
	for _, e := range effects {
		for _, f := range e.Add {
			if !slices.Contains(pre.True, f) {
				return true
			}
		}
		for _, f := range e.Delete {
			if !slices.Contains(pre.False, f) && !slices.Contains(e.Add, f) {
				return true
			}
		}
	}
	return false
}

// measure tries the leg on sample moves to learn how its cost behaves.
func (a *Analysis) measure(l *Leg) {
	unknowns := make([]float64, l.Unknowns())
	for sample := range 16 {
		for i := range unknowns {
			unknowns[i] = (irregular(7*sample+i) - 0.8) * 2
		}
		unknowns[l.Span] = 0
		if l.FitSpan(a.probe, unknowns) || len(l.Spare) > 0 {
			l.FitCount(unknowns)
			cost := a.costOf(l.Effects, unknowns)
			l.Gainful, l.Costly = l.Gainful || cost < -1e-9, l.Costly || cost > 1e-9
			if l.Point != nil {
				l.CostPerLength += cost / math.Hypot(unknowns[l.Aims[0].Unknown], unknowns[l.Aims[1].Unknown]) / 16
			}
		}
	}
	l.Direct = l.Point != nil && len(l.Aims) == 2 && len(l.Spare)+len(l.Rigid) == 0 && !l.Counted && !l.Gainful
	if !l.Direct {
		return
	}
	l.Isotropic = true
	var costs []float64
	east := make([]float64, len(unknowns))
	possible := l.Straight(a.probe, geom.Point{X: 1}, east)
	for sample := range 12 {
		sin, cos := math.Sincos(float64(sample) * 0.53)
		if !l.Straight(a.probe, geom.Point{X: cos, Y: sin}, unknowns) || !possible {
			l.Isotropic, costs = false, append(costs, math.Inf(1))
			continue
		}
		cost := a.costOf(l.Effects, unknowns)
		l.Isotropic, costs = l.Isotropic && a.sameSideEffects(l, east, unknowns), append(costs, cost)
		unknowns[l.Span] *= 1.05
		l.Direct = l.Direct && a.costOf(l.Effects, unknowns) >= cost-1e-9
	}
	if least, most := slices.Min(costs), slices.Max(costs); most-least > 1e-6*least && least > 0 {
		l.Gauge = a.tabulateGauge(l)
	}
	for _, e := range l.Effects {
		for _, u := range e.Updates {
			// Where a condition reads the time, it may pay to dawdle.
			l.Direct = l.Direct && (a.Task.Fluents[u.Fluent].Role != task.Guarded || !u.Amount.Reads(expr.Param, l.Span))
		}
	}
}

func (a *Analysis) sameSideEffects(l *Leg, first, second []float64) bool {
	for _, e := range l.Effects {
		for _, u := range e.Updates {
			if a.pointOf[u.Fluent] != l.Point && !nearlyEqual(u.Amount.Eval(a.probe, first), u.Amount.Eval(a.probe, second)) {
				return false
			}
		}
	}
	return true
}

// tabulateGauge samples the cost of moves round the diamond |x| + |y| = 1. Interpolating along
// the diamond's sides keeps the gauge convex and needs no trigonometry.
func (a *Analysis) tabulateGauge(l *Leg) func(geom.Point) float64 {
	const perHalf = 256
	var costs [2][perHalf + 2]float64
	unknowns := make([]float64, l.Unknowns())
	for half, sign := range [2]float64{1, -1} {
		for i := range costs[half] {
			x := min(2*float64(i)/perHalf-1, 1)
			move := geom.Point{X: x, Y: sign * (1 - math.Abs(x))}
			costs[half][i] = math.Inf(1)
			if l.Straight(a.probe, move, unknowns) {
				// The shorter of two routes that cost the same wins.
				costs[half][i] = max(a.costOf(l.Effects, unknowns), 0) + 1e-7*move.Length()
			}
		}
	}
	return func(move geom.Point) float64 {
		size := math.Abs(move.X) + math.Abs(move.Y)
		if !(size > 0) {
			return 0
		}
		table := &costs[0]
		if move.Y < 0 {
			table = &costs[1]
		}
		place := (move.X/size + 1) * perHalf / 2
		i := int(place)
		if fraction := place - float64(i); fraction > 0 {
			return size * ((1-fraction)*table[i] + fraction*table[i+1])
		}
		return size * table[i]
	}
}
