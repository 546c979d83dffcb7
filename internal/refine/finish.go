package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/task"
)

// Replay simulates steps from the start, and returns their cost if they meet the goal, or else
// infinity.
func (r *Refiner) Replay(steps []task.Step) float64 {
	r.state.CopyFrom(r.Start)
	for _, step := range steps {
		if !r.sim.Apply(r.state, step, &r.next) {
			return math.Inf(1)
		}
		r.state, r.next = r.next, r.state
	}
	r.Work += 30 * len(steps)
	if cost := r.Original.Cost.Eval(r.state.Values, nil); r.Original.Goal.Holds(r.state, nil) && !math.IsNaN(cost) {
		return cost
	}
	return math.Inf(1)
}

// KeepsClearance reports whether valid steps keep the clearance that was asked for from
// every barrier that cannot be crossed. A step that starts too near is let off.
func (r *Refiner) KeepsClearance(steps []task.Step) bool {
	if !r.wary {
		return true
	}
	r.state.CopyFrom(r.Start)
	for _, step := range steps {
		r.sim.Apply(r.state, step, &r.next)
		for _, p := range r.Points {
			passable := slices.DeleteFunc(slices.Clone(p.Barriers), func(b *analysis.Barrier) bool { return !b.Passable })
			space := r.atlas.terrainFor(&r.steering, []*analysis.Point{p}, r.next.Facts, passable).space
			if from, to := p.In(r.state.Values), p.In(r.next.Values); from != to && space.Free(from) && !space.Clear(from, to) {
				return false
			}
		}
		r.state, r.next = r.next, r.state
	}
	return true
}

// tidy rounds a plan's numbers to the fewest digits that leave it valid and its cost as it was.
func (r *Refiner) tidy(best Result) Result {
	if !r.skeleton[len(r.skeleton)-1].Op.IsGoal() {
		return best
	}
	for _, rounding := range []func(float64) float64{
		func(v float64) float64 { return snapped(v, 1e-6) },
		func(v float64) float64 { return snapped(v, 1e-8) },
		func(v float64) float64 { return math.Round(v*1e12) / 1e12 },
	} {
		steps := slices.Clone(best.Steps)
		for i := range steps {
			params := slices.Clone(steps[i].Params)
			for j, v := range params {
				params[j] = steps[i].Action.Params[j].Clamp(rounding(v))
			}
			steps[i].Params = params
		}
		if cost := r.Replay(steps); math.Abs(cost-best.Cost) <= 1e-8*max(1, math.Abs(best.Cost)) {
			return Result{Steps: steps, Cost: cost}
		}
	}
	return best
}

// snapped rounds v to three decimals if that moves it by less than slack, and otherwise to nine.
func snapped(v, slack float64) float64 {
	if short := math.Round(v*1e3) / 1e3; math.Abs(short-v) < slack {
		return short
	}
	return math.Round(v*1e9) / 1e9
}
