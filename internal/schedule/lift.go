package schedule

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Lift gives each step of a sequence its earliest start, and returns them in order of start with the cost that they
// then have. It empties the network first. It is not ok if the steps are no valid sequence.
func (n *Network) Lift(steps []task.Step) (scheduled []task.Step, cost float64, ok bool) {
	n.Undo(Mark{})
	t := n.footprints.task
	simulator := t.NewSimulator()
	var state, next task.State
	if !simulator.Start(&state) {
		return nil, 0, false
	}
	scheduled = slices.Clone(steps)
	for i, step := range steps {
		if !simulator.Apply(state, step, &next) {
			return nil, 0, false
		}
		state, next = next, state
		var duration float64
		if step.Action.Schema.Durative {
			duration = step.Params[len(step.Params)-1]
		}
		start, fits := n.Add(step.Action.Definition, expr.Exactly(duration), simulator.Fired())
		if !fits {
			return nil, 0, false
		}
		scheduled[i].Start = n.Time(start)
	}
	return InOrder(scheduled), Cost(t, state, n.Makespan()), true
}

// Cost returns that of a plan which ends in a state at a time.
func Cost(t *task.Task, final task.State, end float64) float64 {
	if t.Clock != nil {
		clock := &final.Values[t.Clock.Index]
		defer func(sum float64) { *clock = sum }(*clock)
		*clock = end
	}
	return t.Cost.Eval(final.Values, nil)
}

// InOrder marks steps as scheduled, rids their starts of the rounding of sums, and sorts them by start.
func InOrder(steps []task.Step) []task.Step {
	for i := range steps {
		steps[i].Scheduled, steps[i].Start = true, Rounded(steps[i].Start)
	}
	slices.SortStableFunc(steps, func(a, b task.Step) int { return cmp.Compare(a.Start, b.Start) })
	return steps
}

// Rounded gives a time nine decimals if it is within the error of a long sum of such a number.
func Rounded(time float64) float64 {
	const scale, drift = 1e9, 0x1p-44
	if short := math.Round(time*scale) / scale; math.Abs(short-time) <= drift*time {
		return short
	}
	return time
}
