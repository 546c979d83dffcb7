package published

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// losses holds the three losses, each summed over the steps and not yet weighted.
type losses struct {
	bounds, obstacles, cost float64
	// clearSteps counts the steps before the first collision.
	collisions, clearSteps int
}

func (s Settings) weighted(l losses) float64 {
	return s.BoundWeight*l.bounds + s.ObstacleWeight*l.obstacles + s.CostWeight*l.cost
}

// measure computes the losses of the first steps, and leaves their derivatives in the cells.
func (n *network) measure(steps int) (sum losses) {
	for i := range steps {
		c := &n.cells[i]
		c.pull = slices.Grow(c.pull[:0], len(c.after.Values))[:len(c.after.Values)]
		clear(c.pull)
		sum.bounds += n.boundLoss(c)
		n.addObstacleLoss(n.before(i), c, &sum)
		if sum.collisions == 0 {
			sum.clearSteps++
		}
	}
	// The costs ψ(a_i) of the steps add up to the rise of the metric.
	sum.cost = n.task.Cost.Eval(n.before(steps).Values, nil)
	if initial := n.task.Cost.Eval(n.start.Values, nil); !math.IsNaN(initial) {
		sum.cost -= initial
	}
	return sum
}

// boundLoss is ‖ReLU(V − U)‖ + ‖ReLU(L − V)‖.
func (n *network) boundLoss(c *cell) float64 {
	values := c.after.Values
	var above, below float64
	for _, b := range c.bounds {
		if v := n.heuristic.variables[b.variable].Eval(values, nil); v > b.High {
			above += (v - b.High) * (v - b.High)
		} else if v < b.Low {
			below += (b.Low - v) * (b.Low - v)
		}
	}
	above, below = math.Sqrt(above), math.Sqrt(below)
	for _, b := range c.bounds {
		variable := &n.heuristic.variables[b.variable]
		if v := variable.Eval(values, nil); v > b.High {
			variable.addSlope(values, n.settings.BoundWeight*(v-b.High)/above, c.pull)
		} else if v < b.Low {
			variable.addSlope(values, n.settings.BoundWeight*(v-b.Low)/below, c.pull)
		}
	}
	return above + below
}

// addSlope adds weight times the variable's derivatives by the fluents.
func (v *variable) addSlope(values []float64, weight float64, byFluent []float64) {
	if v.Op == expr.Fluent {
		byFluent[v.Index] += weight
	} else {
		v.tape.Gradient(values, nil, weight, byFluent, nil)
	}
}

// addObstacleLoss adds ‖y′ − p‖ for each obstacle that the step meets. The target y′ is a constant
// to the derivative.
func (n *network) addObstacleLoss(before task.State, c *cell, sum *losses) {
	margin := max(n.clearance, pddl.Tolerance)
	for _, a := range n.agents {
		from, to := a.position(before.Values), a.position(c.after.Values)
		if math.IsNaN(from.X + from.Y + to.X + to.Y) {
			continue
		}
		a.index.AlongSegment(from, to, margin, func(i int) bool {
			o := &a.obstacles[i]
			if n.spans = o.shape.Spans(from, to, margin, n.spans[:0]); len(n.spans) == 0 {
				return true
			}
			if _, isHarmful := n.transition.Occurs(&o.while, before, c.after); isHarmful {
				offset := to.Sub(detour(o.shape, from, to, n.settings.Epsilon+n.clearance))
				sum.obstacles += offset.Length()
				sum.collisions++
				slope := offset.Unit().Scale(n.settings.ObstacleWeight)
				a.x.addSlope(c.after.Values, slope.X, c.pull)
				a.y.addSlope(c.after.Values, slope.Y, c.pull)
			}
			return true
		})
	}
}

func (n *network) tapeOf(e *expr.Expr) *expr.Tape {
	tape := n.tapes[e]
	if tape == nil {
		tape = expr.Compile(e)
		n.tapes[e] = tape
	}
	return tape
}

// backPropagate passes to visit the derivative of the whole loss by the parameters of each step,
// from the last to the first.
func (n *network) backPropagate(steps int, visit func(c *cell, gradient []float64)) {
	// byAfter and byBefore are the derivatives by the values after and before the step at hand.
	byAfter, byBefore := make([]float64, len(n.start.Values)), make([]float64, len(n.start.Values))
	gradient := make([]float64, len(n.ranges))
	n.tapeOf(n.task.Cost).Gradient(n.before(steps).Values, nil, n.settings.CostWeight, byAfter, nil)
	for i := steps - 1; i >= 0; i-- {
		c, before := &n.cells[i], n.before(i)
		for k, slope := range c.pull {
			byAfter[k] += slope
		}
		copy(byBefore, byAfter)
		clear(gradient)
		for j := range c.step.Action.Effects {
			e := &c.step.Action.Effects[j]
			if len(e.Updates) == 0 || !e.When.Holds(before, c.step.Params) {
				continue
			}
			for _, u := range e.Updates {
				if slope := byAfter[u.Fluent]; slope != 0 {
					if u.Assign {
						byBefore[u.Fluent] -= slope
					}
					n.tapeOf(u.Amount).Gradient(before.Values, c.step.Params, slope, byBefore, gradient)
				}
			}
		}
		visit(c, gradient[:len(c.step.Params)])
		byAfter, byBefore = byBefore, byAfter
	}
}

// descend takes one gradient step and clips it to the bounds. It reports whether anything moved.
func (n *network) descend(steps int) (moved bool) {
	n.backPropagate(steps, func(c *cell, gradient []float64) {
		for j, slope := range gradient {
			old := c.step.Params[j]
			next := c.step.Action.Params[j].Clamp(old - n.settings.Rate*slope)
			if next != old && !math.IsNaN(next) && !math.IsInf(next, 0) {
				c.theta[n.blocks[c.step.Action.Schema]+j], moved = next, true
			}
		}
	})
	return moved
}
