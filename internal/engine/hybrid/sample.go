package hybrid

import (
	"math"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// mostDraws caps the attempts at parameters that meet a precondition.
	mostDraws = 8
	// boundChance is how often a parameter is put on each of its bounds, where the best controls tend to lie.
	boundChance = 0.2
	// A parameter with an open side is drawn from 1/openRange to openRange away from its bound, or from 0.
	openRange = 300
)

// drawParams samples an operator's real parameters, and leaves them in the state.
func (p *planner) drawParams(op *automaton.Operator, s task.State) []float64 {
	if len(op.Params) == 0 {
		return nil
	}
	params := make([]float64, len(op.Params))
	for range mostDraws {
		for i, param := range op.Params {
			params[i] = p.draw(param.Bounds)
			s.Values[param.Fluent] = params[i]
		}
		if p.meter.Charge(10); p.model.Holds(&op.Pre, s) {
			break
		}
	}
	return params
}

func (p *planner) draw(bounds expr.Interval) float64 {
	hasLow, hasHigh := !math.IsInf(bounds.Low, -1), !math.IsInf(bounds.High, 1)
	lot, share := p.random.Float64(), p.random.Float64()
	distance := math.Pow(openRange, 2*share-1)
	switch {
	case hasLow && lot < boundChance:
		return bounds.Low
	case hasHigh && lot > 1-boundChance:
		return bounds.High
	case hasLow && hasHigh:
		return bounds.Low + share*(bounds.High-bounds.Low)
	case hasLow:
		return bounds.Low + distance
	case hasHigh:
		return bounds.High - distance
	default:
		return math.Copysign(distance, lot-0.5)
	}
}
