package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// plantOther starts a tree backward from a goal that asks for more than a place. The map cannot tell how to
// line up for such a goal, so a forward tree alone fills every cell round it.
func (t *tree) plantOther() {
	goal := &t.landmarks[0]
	if len(t.landmarks) > 1 || len(goal.tests) == 0 || slices.ContainsFunc(t.controls, func(c control) bool { return !c.ticks }) {
		return
	}
	t.other = newTree(t.course, t.Manner)
	t.other.other, t.other.isBackward = t, true
	if start := t.catalog.Start; goal.point != nil {
		t.other.home = landmark{point: goal.point, at: goal.point.In(start.Values)}
	}
	t.other.add(&node{state: task.State{Values: slices.Clone(goal.aim), Facts: t.catalog.Start.Facts}})
}

// meets reports whether the other tree holds a node's cell at a cost that will do, and then notes both nodes.
func (t *tree) meets(n *node) bool {
	if t.other == nil || n.parent == nil || t.met != nil {
		return false
	}
	opposite := t.other.cheapest[n.cell]
	if opposite == nil || n.cost+opposite.cost >= t.Ceiling {
		return false
	}
	t.met, t.other.met = n, opposite
	return true
}

// stepBack takes from each axis what a step would add to it. That is right to the first order, and the
// optimiser mends the rest. The cost goes on rising.
func (t *tree) stepBack(op *skeleton.Operator, params []float64) bool {
	t.earlier.CopyFrom(t.scratch)
	task.Apply(op.Effects, params, t.earlier)
	for _, a := range t.axes {
		t.earlier.Values[a.fluent] = 2*t.scratch.Values[a.fluent] - t.earlier.Values[a.fluent]
	}
	applies := t.step(op, params, t.earlier, &t.next)
	if applies {
		t.scratch, t.earlier = t.earlier, t.scratch
	}
	return applies
}

// finish appends the way from where the trees met to the goal, with its angles in the turn that a state has them.
func (t *tree) finish(d *skeleton.Draft, state task.State) {
	turns := t.turnsBetween(t.met.state, state)
	for n := t.met; n.parent != nil; n = n.parent {
		for i, a := range t.axes {
			state.Values[a.fluent] = n.state.Values[a.fluent] + turns[i]
		}
		n.replay(d, state)
	}
	t.reach(d, &t.landmarks[0], state, 1, 1)
}
