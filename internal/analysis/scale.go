package analysis

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// findScales sizes up the map, the fluents and the parameters, so that the optimiser behaves alike
// in any units. A fluent's scale is how far it lies from the conditions that read it.
func (a *Analysis) findScales() {
	a.measureMap()
	a.Scales = make([]float64, len(a.Task.Fluents))
	eachCondition(a.Task, func(c *task.Condition) {
		for _, comparison := range c.Comparisons {
			if e := comparison.Expr; e.Op == expr.Linear || e.Op == expr.Fluent {
				a.widenScales(e)
			}
			comparison.Expr.Any(a.scaleLandmarks)
		}
	})
	for _, action := range a.Task.Actions {
		for _, e := range action.Effects {
			for _, u := range e.Updates {
				u.Amount.Any(a.scaleAngles)
			}
		}
	}
	for f, v := range a.Start.Values {
		switch {
		case a.pointOf[f] != nil && len(a.Sites) > 0:
			a.Scales[f] = a.Length
		case a.Scales[f] > 0:
		case math.Abs(v) > 1:
			a.Scales[f] = math.Abs(v)
		default:
			a.Scales[f] = 1
		}
	}
	for _, leg := range a.Legs {
		for _, aim := range leg.Aims {
			if leg.Point != nil && len(a.Sites) > 0 { // a height is measured like the plane beneath it
				a.Scales[aim.Fluent] = max(a.Scales[aim.Fluent], a.Length/4)
			}
		}
	}
	for _, leg := range a.Legs {
		a.scaleLeg(leg)
	}
	for _, op := range a.Operators {
		for i := range op.Params {
			op.Scales = append(op.Scales, a.paramScale(op, i))
		}
	}
}

// scaleLeg finds the span and the count of a large move, and the spare unknowns that go with them.
func (a *Analysis) scaleLeg(l *Leg) {
	unknowns := make([]float64, l.Unknowns())
	l.SpanScale = math.Inf(1)
	for _, sign := range []float64{1, -1} {
		for _, aim := range l.Aims {
			unknowns[aim.Unknown] = sign * a.Scales[aim.Fluent]
		}
		if unknowns[l.Span] = 0; l.FitSpan(a.probe, unknowns) && unknowns[l.Span] > 1e-9 {
			l.SpanScale = min(l.SpanScale, unknowns[l.Span])
		}
	}
	if math.IsInf(l.SpanScale, 1) {
		l.SpanScale = min(l.stepSpan.High, 10)
	}
	if l.Span == l.Count {
		l.SpanScale = max(l.SpanScale, 1)
	}
	l.CountScale = max(1, l.SpanScale/l.stepSpan.High)
	for _, unknown := range l.Spare {
		width := min(l.Action.Params[unknown].High-l.Action.Params[unknown].Low, 10)
		l.SpareScales = append(l.SpareScales, max(width, 1e-3)*l.SpanScale)
	}
}

// scaleAngles measures the fluents within a sine or cosine in radians, whatever their unit.
func (a *Analysis) scaleAngles(part *expr.Expr) bool {
	if part.Op == expr.Sin || part.Op == expr.Cos {
		_, weights, terms := task.Terms(part.Args[0])
		for i, term := range terms {
			if term.Op == expr.Fluent {
				a.Scales[term.Index] = 1 / math.Abs(weights[i])
			}
		}
	}
	return false
}

// scaleLandmarks measures a fluent like the coordinate that it is compared with, as a remembered
// home is. The two often start out equal, so their gap says nothing.
func (a *Analysis) scaleLandmarks(part *expr.Expr) bool {
	if part.Op != expr.Linear || len(part.Args) != 2 || len(a.Sites) == 0 {
		return false
	}
	for i, own := range part.Args {
		if other := part.Args[1-i]; own.Op == expr.Fluent && other.Op == expr.Fluent && a.pointOf[other.Index] != nil &&
			part.Weights[0] == -part.Weights[1] {
			a.Scales[own.Index] = max(a.Scales[own.Index], a.Length)
		}
	}
	return false
}

func (a *Analysis) widenScales(e *expr.Expr) {
	gap := e.Value
	for i, arg := range e.Args {
		if arg.Op == expr.Fluent {
			gap += e.Weights[i] * a.Start.Values[arg.Index]
		}
	}
	for i, arg := range e.Args {
		if reach := math.Abs(gap / e.Weights[i]); arg.Op == expr.Fluent && reach > a.Scales[arg.Index] {
			a.Scales[arg.Index] = reach
		}
	}
}

func (a *Analysis) measureMap() {
	var places []geom.Point
	for _, p := range a.Points {
		if at := p.In(a.Start.Values); !math.IsNaN(at.X + at.Y) {
			places = append(places, at)
		}
	}
	for _, site := range a.Sites {
		places = append(places, site.Box.Min, site.Box.Max)
	}
	a.Length, a.Extent, a.Magnitude = 1, 2, 1
	if len(places) > 0 {
		box := geom.BoxOf(places...)
		a.Magnitude = max(box.Magnitude(), 1)
		if size := box.Size().Length(); size > 0 {
			a.Length, a.Extent = size/max(2, math.Sqrt(float64(len(a.Sites)))), size
		}
	}
}

// paramScale is the change in a parameter that moves some fluent by its scale, or half its range.
func (a *Analysis) paramScale(op *Operator, param int) float64 {
	bounds := op.Bounds[param]
	scale := (bounds.High - bounds.Low) / 2
	if scale == 0 {
		return 1
	}
	moved := slices.Clone(op.Params)
	moved[param] += 1e-3
	for _, e := range op.Effects {
		for _, u := range e.Updates {
			slope := math.Abs(u.Amount.Eval(a.probe, moved)-u.Amount.Eval(a.probe, op.Params)) / 1e-3
			if a.Task.Fluents[u.Fluent].Role == task.Guarded && slope > 1e-9 && isAffineIn(u.Amount, param) {
				scale = min(scale, a.Scales[u.Fluent]/slope)
			}
		}
	}
	if math.IsInf(scale, 0) {
		return max(1, math.Abs(op.Params[param]))
	}
	return scale
}

// isAffineIn reports whether a parameter reaches the top of e through sums and products alone.
func isAffineIn(e *expr.Expr, param int) bool {
	return !e.Any(func(part *expr.Expr) bool {
		return part.Op > expr.Mul && part.Reads(expr.Param, param)
	})
}
