package automaton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// Steps writes out a plan that ends with Finish.
func (m *Model) Steps(plan []Happening) (steps []task.Step) {
	open := map[int]int{} // the step of each start
	var exact, now, last float64
	for _, h := range plan {
		exact += h.Wait
		now = rounded(exact) // before the durations are taken, so that steps which end together still do
		op := &m.Operators[h.Operator]
		d := op.Definition
		switch {
		case d == nil:
			continue
		case op.IsEnd:
			step := &steps[open[op.Partner]]
			step.Params[len(d.Params)-1] = d.Params[len(d.Params)-1].Clamp(rounded(now - step.Start))
		default:
			params := make([]float64, len(d.Params))
			copy(params, h.Params)
			open[h.Operator] = len(steps)
			action := &task.Action{Schema: d.Schema, Objects: d.Objects, Definition: d}
			steps = append(steps, task.Step{Action: action, Params: params, Scheduled: true, Start: now})
		}
		last = now
	}
	if now > last {
		if len(steps) == 0 {
			steps = append(steps, task.Step{})
		}
		steps[len(steps)-1].PlanEnd = now
	}
	return slices.Clip(steps)
}

// rounded keeps enough decimals for an equality to hold at rates of some thousands.
func rounded(time float64) float64 {
	const scale = 1e10
	return math.Round(time*scale) / scale
}
