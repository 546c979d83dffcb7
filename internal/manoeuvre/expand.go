package manoeuvre

import (
	"container/heap"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// An expansion tries so many random motions. A node is expanded up to mostTries times, each as if it
	// cost retryCells more than before.
	motions    = 8
	mostTries  = 4
	retryCells = 6
	// A motion holds its control until it has come a cell's width, for at most longestMotion steps.
	longestMotion = 40
	// With longChance it goes up to longestReach times as far. A tight turn is slow, so if it were made of short
	// motions, each would lose its cell to a wider one.
	longChance   = 0.3
	longestReach = 4
	// A motion keeps each parameter of the one before with keepChance, since few settings are sound at all.
	keepChance = 0.4
)

func (t *tree) expand(n *node) {
	for range motions {
		c, from := &t.controls[t.random.IntN(len(t.controls))], n
		if t.stage != nil {
			from = t.stage.geared(t, n)
			c = t.stage.controlIn(from.state)
		}
		params := t.draw(c, from.state)
		if params == nil {
			continue
		}
		if n.op == c.op && c.op.Leg == nil {
			for i := range params {
				if t.random.Float64() < keepChance {
					params[i] = n.params[i]
				}
			}
		}
		if steps := t.hold(c, params, from.state); steps > 0 {
			n.hasWay = true
			cost := from.cost + max(0, t.costOf(t.scratch)-t.costOf(from.state)) + stepShare*t.stepCost*float64(steps)
			t.add(&node{parent: n, op: c.op, params: params, steps: steps, state: t.scratch, done: n.done, gear: from.gear, cost: cost})
		}
	}
	if !n.hasWay && n.parent != nil && t.cheapest[n.cell] == n {
		// A state that is doomed must not keep a sound one out of its cell.
		delete(t.cheapest, n.cell)
		return
	}
	if n.tries++; n.tries < mostTries {
		n.rank += retryCells * t.cellCost()
		heap.Push(&t.open, n)
	}
}

// hold repeats a control until it has come a cell's width or a few, and returns its steps, or 0 if an
// obstacle stops it. It leaves their end in scratch.
func (t *tree) hold(c *control, params []float64, from task.State) (steps int) {
	t.scratch.CopyFrom(from)
	reach := 1.0
	if t.random.Float64() < longChance {
		reach += t.random.Float64() * (longestReach - 1)
	}
	for float64(steps) < reach*longestMotion {
		if !t.stepOn(c.op, params) {
			return 0
		}
		steps++
		far := 0.0
		for _, a := range t.axes {
			cells := (t.scratch.Values[a.fluent] - from.Values[a.fluent]) / t.units[a.fluent]
			far += cells * cells
		}
		if far == 0 && !c.ticks {
			return 0
		}
		// A step that can be made longer is not worth repeating.
		if far >= reach*reach || c.op.Leg != nil || !c.ticks && !c.isFull(params) {
			break
		}
	}
	return steps
}

// stepOn takes scratch one step in the tree's direction, and reports whether it could.
func (t *tree) stepOn(op *skeleton.Operator, params []float64) bool {
	if t.isBackward && t.stage != nil {
		return t.stage.undo(t, op, params)
	}
	if t.isBackward {
		return t.stepBack(op, params)
	}
	applies := t.step(op, params, t.scratch, &t.next)
	if applies {
		t.scratch, t.next = t.next, t.scratch
	}
	return applies
}

// isFull reports whether some parameter is as far from rest as it goes.
func (c *control) isFull(params []float64) bool {
	for i, value := range params {
		if b := c.knobs[i]; value != b.Clamp(0) && (value == b.Low || value == b.High) {
			return true
		}
	}
	return false
}
