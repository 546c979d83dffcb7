package published

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// mostRepairs ends the repair of a precondition that the intervals approach slowly or not at all.
// Such a precondition counts as this many actions.
const mostRepairs = 1000

// heuristic extends graphs with intervals, and reads heuristic values and bound vectors off them.
type heuristic struct {
	*relaxation
	// intervals is the paper's I_n for the level at hand, by fluent.
	intervals []expr.Interval
	// oneTarget takes the bounds of all variables from the same action.
	oneTarget bool
	choices   []choice
}

// value counts the actions of the graph after its repair, where the relaxed state has these values.
func (h *heuristic) value(g *graph, values []float64) int {
	h.startIntervals(values)
	count := g.size
	for level, actions := range g.levels {
		for _, a := range actions {
			for _, b := range a.bounds {
				count += h.repair(g, max(level-1, 0), b)
			}
		}
		for _, a := range actions {
			h.extend(a)
		}
	}
	return count
}

func (h *heuristic) startIntervals(values []float64) {
	h.intervals = h.intervals[:0]
	for _, v := range values {
		h.intervals = append(h.intervals, expr.Exactly(v))
	}
}

// repair adds to a level the actions that change the bound's variable, over and over until its
// interval meets the bound. It returns how many it added.
func (h *heuristic) repair(g *graph, level int, b bound) (added int) {
	v := &h.variables[b.variable]
	for {
		reach := v.Range(h.intervals, nil)
		if !reach.IsEmpty() && reach.Low <= b.High+pddl.Tolerance && reach.High >= b.Low-pddl.Tolerance {
			return added
		}
		grew := false
		for _, mover := range v.movers {
			if g.isApplicable(mover, level) {
				grew = h.extend(mover) || grew
				added++
			}
		}
		if !grew || added >= mostRepairs {
			return mostRepairs
		}
	}
}

// extend widens the intervals by the action's numeric effects, and reports whether any grew.
func (h *heuristic) extend(a *relaxedAction) (grew bool) {
	for i := range a.changes {
		c := &a.changes[i]
		before, after := h.intervals[c.Fluent], c.fixed
		if !c.isFixed {
			after = c.Amount.Range(h.intervals, a.params)
		}
		if !c.Assign {
			after = before.Plus(after)
		}
		h.intervals[c.Fluent] = before.Hull(after)
		grew = grew || h.intervals[c.Fluent] != before
	}
	return grew
}

// choice is the nearest precondition on a variable so far, among those of the earliest level.
type choice struct {
	expr.Interval
	isMade   bool
	level    int
	distance float64
}

// bounds appends the finite entries of the vectors L and U, given the values before the step.
func (h *heuristic) bounds(g *graph, values []float64, into []bound) []bound {
	h.choices = slices.Grow(h.choices[:0], len(h.variables))[:len(h.variables)]
	clear(h.choices)
	for level, actions := range g.levels {
		for _, a := range actions {
			for i, b := range a.bounds {
				c := &h.choices[b.variable]
				if c.isMade && c.level < level {
					continue
				}
				measured := a.bounds[i : i+1]
				if h.oneTarget {
					measured = a.bounds
				}
				if distance := h.squaredDistance(measured, values); !c.isMade || distance < c.distance {
					*c = choice{b.Interval, true, level, distance}
				}
			}
		}
	}
	for v, c := range h.choices {
		if c.isMade {
			into = append(into, bound{v, c.Interval})
		}
	}
	return into
}

// squaredDistance measures to the middle of each bound or, if it has none, to its nearest value.
func (h *heuristic) squaredDistance(bounds []bound, values []float64) (sum float64) {
	for _, b := range bounds {
		value, middle := h.variables[b.variable].Eval(values, nil), (b.Low+b.High)/2
		if math.IsInf(b.High-b.Low, 0) {
			middle = b.Clamp(value)
		}
		sum += (value - middle) * (value - middle)
	}
	return sum
}

// horizon estimates a number of steps that is ample: each action of the graph, and twice the
// repairs that lead from the state to its numeric preconditions. For one leg, the farthest will do.
func (h *heuristic) horizon(g *graph, values []float64, oneLeg bool) int {
	const least, most = 40, 2000
	sum, farthest := 0, 0
	for level, actions := range g.levels {
		for _, a := range actions {
			h.startIntervals(values)
			steps := 1
			for _, b := range a.bounds {
				steps += 2 * h.repair(g, level, b)
			}
			sum, farthest = sum+steps, max(farthest, steps)
		}
	}
	if oneLeg {
		return min(max(least, farthest), most)
	}
	return min(least+sum, most)
}
