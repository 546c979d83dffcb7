package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// MaxSteps caps the length of a plan.
const MaxSteps = 1_000_000

// realise writes the current numbers out as steps and simulates them. The cost is infinite if the
// simulator refuses a step.
func (r *Refiner) realise() (steps []task.Step, cost float64) {
	r.state.CopyFrom(r.Start)
	next := 0
	for i := range r.skeleton {
		stop, ok := &r.skeleton[i], true
		r.model.failedAt, stop.levels = i, nil
		for ; next < len(r.runs) && r.runs[next].stop == i; next++ {
			for j := range r.runs[next].knots {
				if k := &r.runs[next].knots[j]; !k.idle && ok {
					steps, ok = r.writePiece(&r.runs[next], k, steps)
				}
			}
			if leg := r.runs[next].leg; leg.Point == nil {
				for _, aim := range leg.Aims {
					stop.levels = append(stop.levels, level{aim.Fluent, r.state.Values[aim.Fluent]})
				}
			}
		}
		switch op := stop.Op; {
		case !ok:
		case op.IsGoal():
			ok = r.Original.Goal.Holds(r.state, nil)
		case op.Action != nil && op.Leg == nil:
			params := slices.Clone(stop.Start())
			for j := range params {
				params[j] = op.Action.Params[j].Clamp(params[j])
			}
			steps, ok = r.take(steps, task.Step{Action: op.Action, Params: params})
			stop.Still = ok && op.Steers && !slices.ContainsFunc(op.Writes, func(f int) bool {
				return r.IsGuarded(f) && !(math.Abs(r.state.Values[f]-r.next.Values[f]) < 1e-3*r.Scales[f])
			})
		}
		if !ok {
			return nil, math.Inf(1)
		}
	}
	for i := range r.skeleton {
		r.skeleton[i].Solved = true
	}
	return steps, r.finalCost()
}

func (r *Refiner) finalCost() float64 {
	cost := r.Original.Cost.Eval(r.state.Values, nil)
	switch {
	case !math.IsNaN(cost):
		return cost
	case r.skeleton[len(r.skeleton)-1].Op.IsGoal():
		return math.Inf(1)
	default: // a prefix may not have given the cost a value yet
		return 0
	}
}

func (r *Refiner) take(steps []task.Step, step task.Step) ([]task.Step, bool) {
	r.Work += 30
	step.Action = r.Original.Actions[step.Action.ID]
	if len(steps) >= MaxSteps || !r.sim.Apply(r.state, step, &r.next) {
		return steps, false
	}
	r.state, r.next = r.next, r.state
	return append(steps, step), true
}

// writePiece divides a straight piece into equal steps. The last is aimed afresh from where the
// others ended, so that rounding errors do not add up.
func (r *Refiner) writePiece(run *run, k *knot, steps []task.Step) ([]task.Step, bool) {
	leg := run.leg
	unknowns := make([]float64, leg.Unknowns())
	copy(unknowns, k.unknowns)
	aim := func() (moves bool) {
		for i, aim := range leg.Aims {
			if level := k.levels[i]; !math.IsNaN(level) {
				unknowns[aim.Unknown] = level - r.state.Values[aim.Fluent]
			}
			moves = moves || math.Abs(unknowns[aim.Unknown]) > 1e-9
		}
		return moves
	}
	if !aim() && leg.Direct {
		return steps, true
	}
	if leg.Direct || !leg.Timed {
		unknowns[leg.Span] = 0
	}
	if k.count == 0 {
		if !leg.FitSpan(r.state.Values, unknowns) {
			return steps, false
		}
		leg.FitCount(unknowns)
	}
	if leg.Tacks && !leg.Attains(r.state.Values, unknowns) {
		return r.tack(run, k, steps)
	}
	count := unknowns[leg.Count]
	ok := count <= MaxSteps
	step := task.Step{Action: leg.Action, Params: leg.Params(r.state.Values, unknowns)}
	for taken := 1.0; taken < count && ok; taken++ {
		if steps, ok = r.take(steps, step); leg.Absolute {
			step.Params = leg.Params(r.state.Values, unknowns)
		}
	}
	if !ok {
		return steps, false
	}
	for i := range unknowns {
		unknowns[i] /= count
	}
	if aim(); k.count == 0 && leg.Span != leg.Count {
		leg.FitSpan(r.state.Values, unknowns)
	}
	step.Params = leg.Params(r.state.Values, unknowns)
	return r.take(steps, step)
}

// tack makes a move whose heading is not allowed in two that are, by the least offset to either side.
func (r *Refiner) tack(run *run, k *knot, steps []task.Step) ([]task.Step, bool) {
	leg, from, to := run.leg, run.leg.Point.In(r.state.Values), k.place()
	unknowns := make([]float64, leg.Unknowns())
	allowed := func(a, b geom.Point) bool {
		leg.Straight(r.state.Values, b.Sub(a), unknowns)
		leg.FitSpan(r.state.Values, unknowns)
		leg.FitCount(unknowns)
		return leg.Attains(r.state.Values, unknowns) && run.terrain.space.Clear(a, b)
	}
	for offset := 1e-4; offset < 10; offset *= 1.3 {
		for _, side := range []float64{offset, -offset} {
			via := func(by float64) geom.Point { return from.Lerp(to, 0.5).Add(to.Sub(from).Left().Scale(by)) }
			works := func(by float64) bool { return allowed(from, via(by)) && allowed(via(by), to) }
			if !works(side) {
				continue
			}
			for short := side / 1.3; math.Abs(side-short) > 1e-8; {
				if middle := (side + short) / 2; works(middle) {
					side = middle
				} else {
					short = middle
				}
			}
			turn, end := knotAt(leg, via(side*(1+1e-6))), knot{levels: k.levels}
			if steps, ok := r.writePiece(run, &turn, steps); ok {
				return r.writePiece(run, &end, steps)
			}
			return steps, false
		}
	}
	return steps, false
}
