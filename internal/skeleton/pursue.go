package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// maxPursuit caps the steps of one pursuit.
const maxPursuit = 2000

// pursue follows a way by steps that each come as near as they can to its next corner. It suits a
// move whose effects switch from region to region, which gradients cannot see across. It returns
// nil if it gets stuck.
func (e *Editor) pursue(op *analysis.Operator, p *analysis.Point, facts task.FactSet, way []geom.Point) (stops []refine.Stop) {
	state := task.State{Facts: slices.Clone(facts), Values: slices.Clone(e.Start.Values)}
	p.Put(state.Values, way[0])
	for _, corner := range way[1:] {
		miss := func(params []float64) float64 {
			e.Work += 40
			if !op.Rest.Holds(state, params) {
				return math.Inf(1)
			}
			e.scratch.CopyFrom(state)
			analysis.Apply(op.Effects, params, e.scratch)
			return p.In(e.scratch.Values).Distance(corner)
		}
		for gap := p.In(state.Values).Distance(corner); gap > 1e-4*e.Length; {
			params, left := e.nearest(op, miss)
			if !(left < gap) || len(stops) >= maxPursuit {
				return nil
			}
			analysis.Apply(op.Effects, params, state)
			stops, gap = append(stops, refine.Stop{Op: op, Params: params, Solved: true}), left
		}
	}
	return stops
}

// nearest minimises a miss by random steps that grow on success and shrink on failure.
func (e *Editor) nearest(op *analysis.Operator, miss func(params []float64) float64) ([]float64, float64) {
	best, trial := slices.Clone(op.Params), slices.Clone(op.Params)
	least := miss(best)
	for tries, stride := 0, 0.5; tries < 150 && stride > 1e-5; tries++ {
		for i := range trial {
			trial[i] = op.Bounds[i].Clamp(best[i] + stride*op.Scales[i]*e.random.NormFloat64())
		}
		if by := miss(trial); by < least {
			best, trial, least, stride = trial, best, by, 2*stride
		}
		stride *= 0.85
	}
	return best, least
}
