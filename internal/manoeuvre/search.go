package manoeuvre

import (
	"container/heap"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// node is a state that the search has reached, by some equal steps of a control or by a landmark.
type node struct {
	parent          *node
	op              *skeleton.Operator
	params          []float64
	steps, landmark int
	state           task.State
	done            progress
	gear            int
	// cost is that so far, and rank what the queue goes by.
	cost, rank float64
	// cell is its key, and tries counts its expansions.
	cell  uint64
	tries int
	// hasWay says that some motion from it met no obstacle.
	hasWay bool
}

// path lists the nodes after the root, up to this one.
func (n *node) path() (path []*node) {
	for ; n.parent != nil; n = n.parent {
		path = append(path, n)
	}
	slices.Reverse(path)
	return path
}

// replay appends the node's steps as they go from a state, which it changes.
func (n *node) replay(d *skeleton.Draft, state task.State) {
	for range n.steps {
		task.Apply(n.op.Action.Effects, n.params, state)
		appendStep(d, n.op, n.params, state.Values)
	}
}

// queue is a heap of nodes, with the least rank first.
type queue []*node

func (q *queue) Len() int           { return len(*q) }
func (q *queue) Less(i, j int) bool { return (*q)[i].rank < (*q)[j].rank }
func (q *queue) Swap(i, j int)      { (*q)[i], (*q)[j] = (*q)[j], (*q)[i] }

func (q *queue) Push(x any) {
	n, _ := x.(*node)
	*q = append(*q, n)
}

func (q *queue) Pop() any {
	last := (*q)[len(*q)-1]
	*q = (*q)[:len(*q)-1]
	return last
}

// tree is hybrid A* (Dolgov et al. 2008): its states are exact, and each cell keeps the cheapest that has
// come to it.
type tree struct {
	*course
	Manner
	open     queue
	cheapest map[uint64]*node
	// crowds counts the nodes that have come to each place.
	crowds map[uint64]float64
	// other, unless nil, grows toward this tree. One that isBackward runs the steps in reverse, from the goal
	// to home. met is a node of this one in a cell that the other holds.
	other      *tree
	isBackward bool
	home       landmark
	met        *node
	// stage, unless nil, judges the ends of the tree, which then knows no landmark but its home.
	stage *stage

	scratch, earlier task.State
	choice           []int
}

const (
	// Each earlier node at its place counts against one as crowding cells.
	crowding = 2
	// A landmark counts as reached from within nearPlace cells of its site and nearState of its aim. The
	// optimiser closes that jump.
	nearPlace = 0.7
	nearState = 1.3
	// Each step is charged stepShare of a typical one's cost besides its own, lest free steps go on for ever.
	stepShare = 0.02
	// missWeight is what a cell of an aim's miss counts for, beside one of distance.
	missWeight = 0.5

	// A search that runs out of cells starts again with refining times the fineness.
	refining = 1.5

	workPerNode = 100
	workPerTree = 10_000
)

// Manner says how to search. A greater Fineness tells more states apart, and a greater Greed trusts the map more
// than the cost so far. A trajectory that costs the Ceiling or more is passed over.
type Manner struct{ Fineness, Greed, Ceiling float64 }

// Search returns a rough trajectory through some landmarks, the last of which is the goal.
func (p *Planner) Search(landmarks []*skeleton.Operator, m Manner, allowance work.Amount) (Rough, bool) {
	for budget := p.meter.Allow(allowance); budget.Lasts() && p.ctx.Err() == nil; m.Fineness *= refining {
		t := newTree(p.newCourse(landmarks, m.Fineness), m)
		if t.plantOther(); t.grow(budget) {
			return t.rough(), true
		}
	}
	return Rough{}, false
}

func newTree(c *course, m Manner) *tree {
	return &tree{course: c, Manner: m, cheapest: map[uint64]*node{}, crowds: map[uint64]float64{}}
}

// grow reports whether it has passed the goal or met the other tree, before the cells or the budget ran out.
func (t *tree) grow(budget work.Budget) bool {
	t.add(&node{state: t.catalog.Start.Clone()})
	for t.met == nil && len(t.open) > 0 && budget.Lasts() && t.ctx.Err() == nil {
		if t.advance(); t.other != nil && len(t.other.open) > 0 && t.met == nil {
			t.other.advance()
		}
	}
	t.meter.Charge(workPerTree)
	return t.met != nil
}

func (t *tree) advance() {
	switch n, _ := heap.Pop(&t.open).(*node); {
	case n.op != nil && n.op.IsGoal():
		t.met = n
	case t.cheapest[n.cell] == n:
		t.expand(n)
	}
}

// cellCost returns about the least that it costs to come a cell's width.
func (t *tree) cellCost() float64 {
	return max(t.lengthCost*t.cell, stepShare*t.stepCost*longestMotion/motions)
}

func (t *tree) cellOf(n *node, placesOnly bool) uint64 {
	const goldenRatio = 0x9e3779b97f4a7c15                     // 2⁶⁴/φ, the multiplier of Fibonacci hashing
	key := (uint64(n.done) + uint64(n.gear) + 1) * goldenRatio //nolint:gosec // an index
	for _, a := range t.axes {
		if placesOnly && !a.isPlace {
			continue
		}
		value := n.state.Values[a.fluent]
		if a.period > 0 {
			value = math.Remainder(value, a.period)
		}
		key = (key ^ key>>29 ^ uint64(int64(math.Floor(value/t.units[a.fluent])))) * goldenRatio
	}
	return key
}

// add queues a node unless its cell has a cheaper one, and then each landmark that it has reached.
func (t *tree) add(n *node) {
	if t.meter.Charge(workPerNode); n.cost >= t.Ceiling {
		return
	}
	if n.op != nil && n.op.IsGoal() {
		n.rank = n.cost
		heap.Push(&t.open, n)
		return
	}
	n.cell = t.cellOf(n, false)
	if rival := t.cheapest[n.cell]; rival != nil && rival.cost <= n.cost {
		return
	}
	if n.steps > 0 {
		values := t.numbers.take(len(n.state.Values))
		copy(values, n.state.Values)
		n.state = task.State{Values: values, Facts: n.parent.state.Facts}
	}
	if t.stage != nil {
		n.state.Facts = t.stage.gears[n.gear].Facts
		t.stage.note(t, n)
	} else if t.meets(n) {
		return
	}
	if t.isBackward || t.stage != nil {
		n.rank, t.cheapest[n.cell] = t.rankOf(n, t.distance(&t.home, n.state)/t.cell), n
		heap.Push(&t.open, n)
		return
	}
	ahead := math.Inf(1)
	var reached []int
	t.choice = t.choices(n.done, t.choice[:0])
	for _, i := range t.choice {
		e := t.estimate(n, i)
		if ahead = min(ahead, e.cells); e.isNear {
			reached = append(reached, i)
		}
	}
	n.rank, t.cheapest[n.cell] = t.rankOf(n, ahead), n
	if len(reached) == 0 || t.isSteeredTo(reached[0]) {
		heap.Push(&t.open, n)
	}
	for _, i := range reached {
		t.add(t.passing(n, i))
	}
}

// rankOf also counts against a node those that came to its place before, as KPIECE does (Şucan and Kavraki 2008).
// Else a dead end that the map cannot see has all its headings and speeds tried before any other way.
func (t *tree) rankOf(n *node, cellsAhead float64) float64 {
	place := t.cellOf(n, true)
	t.crowds[place]++
	return n.cost + t.cellCost()*(t.Greed*cellsAhead+crowding*t.crowds[place])
}

// estimate is how far a node is from the end by way of some landmark, and whether it has reached that.
type estimate struct {
	cells  float64
	isNear bool
}

func (t *tree) estimate(n *node, landmark int) estimate {
	l := &t.landmarks[landmark]
	cells, miss := t.distance(l, n.state)/t.cell, t.miss(l, n.state.Values)
	return estimate{math.Hypot(cells, missWeight*miss) + t.rest(t.past(n.done, landmark), landmark)/t.cell, cells <= nearPlace && miss <= nearState}
}

func (t *tree) isSteeredTo(landmark int) bool {
	return t.landmarks[landmark].point != nil || len(t.landmarks[landmark].tests) > 0
}

// passing returns the node after a landmark, which is charged for the jump to it.
func (t *tree) passing(n *node, landmark int) *node {
	l := &t.landmarks[landmark]
	next := &node{parent: n, op: l.op, landmark: landmark, state: n.state.Clone(), done: t.past(n.done, landmark)}
	task.Apply(l.op.Effects, l.op.Params, next.state)
	jump := t.distance(l, n.state)/t.cell + missWeight*t.miss(l, n.state.Values)
	next.cost = n.cost + t.costOf(next.state) - t.costOf(n.state) + t.Greed*t.cellCost()*jump
	return next
}

// rough writes out the way that was found, with steps that bridge the jump to each landmark.
func (t *tree) rough() Rough {
	var d skeleton.Draft
	state := t.catalog.Start.Clone()
	for _, n := range t.met.path() {
		if n.steps == 0 {
			t.reach(&d, &t.landmarks[n.landmark], state, 1, 1)
			continue
		}
		state.CopyFrom(n.parent.state)
		n.replay(&d, state)
	}
	cost := t.met.cost
	if t.other != nil && t.other.met != nil {
		t.other.finish(&d, state)
		cost += t.other.met.cost
	}
	return Rough{Draft: d, Cost: cost}
}

func appendStep(d *skeleton.Draft, op *skeleton.Operator, params, after []float64) {
	switch {
	case op.Leg == nil:
		d.Append(skeleton.Stop{Op: op}, skeleton.Start{Params: params, After: slices.Clone(after), Solved: true})
	case !op.Leg.Implicit:
		d.Append(skeleton.Stop{Op: op}, skeleton.Start{Solved: true})
	}
}
