package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// stage is the search for the way from one state to the next landmark. Trees grow from the state and from some aims.
type stage struct {
	*course
	*errand
	gearbox
	start task.State
	// later holds what is asked further on of the cargo that the landmark puts down.
	later task.Condition
	// best is the cheapest way so far. With no second node, the first meets the landmark by itself.
	best  [2]*node
	least float64
	ended task.State
	// pull is the weight of the way onward, in a stage that may end anywhere.
	pull float64
}

const (
	// A cell of a stage is at most bodyCells of the reach of the largest body, since a jump must not pass through a wall.
	bodyCells = 0.4
	// A motion begins with a change of gear with shiftChance, if that can be made within shiftCells of its state.
	shiftChance = 0.2
	shiftCells  = 0.7
	// A stage that has a way seeks a cheaper one for patience times the work so far, or leastPatience.
	patience      = 1.0
	leastPatience = 10 * work.Millisecond
	// A stage that may end anywhere counts the distance onward from there up to mostPull times, since it is no straight way.
	mostPull = 4
	// A step is undone by so many rounds of fixed-point iteration.
	undoings = 3
)

func (p *Planner) newStage(e *errand, later task.Condition, start task.State, fineness float64) *stage {
	c := &course{Planner: p, ways: map[wayKey]way{}, cell: p.catalog.Scales.Extent / placeCells}
	reach := 0.0
	for _, body := range structure.Bodies(p.catalog.Task) {
		reach = max(reach, body.Shape.Reach())
	}
	if reach > 0 {
		c.cell = max(min(c.cell, bodyCells*reach), c.cell/placeCells)
	}
	c.cell /= fineness
	c.measureCells(fineness)
	if p.awaited = nil; e.op.Event != nil {
		p.awaited = []*task.Event{e.op.Event}
	}
	return &stage{course: c, errand: e, gearbox: p.newGearbox(start), start: start, later: later, least: math.Inf(1)}
}

// outcome returns the state after the landmark. The next call overwrites it.
func (s *stage) outcome(state task.State) task.State {
	s.ended.CopyFrom(state)
	task.Apply(s.op.Effects, s.op.Params, s.ended)
	return s.ended
}

// leavesRoom reports whether the landmark, in some state, puts its cargo clear of the ways that are to be kept so.
func (s *stage) leavesRoom(state task.State) bool {
	after := s.outcome(state)
	if !s.isSafe(after) {
		return false
	}
	for i, passing := range s.keepClear {
		s.next.CopyFrom(passing)
		for _, f := range s.moves.fluents {
			s.next.Values[f] = after.Values[f]
		}
		if !s.isSafe(s.next) {
			// The next state to be tried is much like this one.
			s.keepClear[0], s.keepClear[i] = passing, s.keepClear[0]
			return false
		}
	}
	return true
}

// lastGear returns the one in which the landmark is cheapest to apply from another, or -1.
func (s *stage) lastGear(from int) int {
	last := -1
	for to, way := range s.changes[from] {
		if way != nil && s.op.Applies(way.State) && (last < 0 || way.cost < s.changes[from][last].cost) {
			last = to
		}
	}
	return last
}

// isDone reports whether the stage could end at a node of the forward tree.
func (s *stage) isDone(n *node) bool {
	last := s.lastGear(n.gear)
	if last < 0 || s.ending.Values != nil {
		return false
	}
	state := n.state
	if last != n.gear {
		state = s.inGear(state, s.gears[last])
	}
	s.meter.Charge(workPerCondition)
	return s.op.Pre.Holds(state, s.op.Params) && s.later.Holds(s.outcome(state), nil) && s.leavesRoom(state)
}

// search reports whether it has found a way.
func (s *stage) search(m Manner, allowance work.Amount) bool {
	began, budget := s.meter.Spent(), s.meter.Allow(allowance)
	ahead, back := newTree(s.course, m), newTree(s.course, m)
	ahead.stage, ahead.other, back.stage, back.other, back.isBackward = s, back, s, ahead, true
	root := &node{state: s.start.Clone()}
	if s.isDone(root) {
		s.best[0] = root
		return true
	}
	aims, from := []task.State{s.ending}, s.hull.In(s.start.Values)
	switch {
	case s.ending.Values != nil:
		aims[0] = s.inGear(s.start, s.gears[max(0, s.gearOf(s.gears, s.ending))])
		for _, a := range s.axes {
			aims[0].Values[a.fluent] = s.ending.Values[a.fluent]
		}
		s.align(aims[0])
	case s.later.IsEmpty() && !slices.ContainsFunc(s.catalog.Task.Read(&s.op.Pre, nil), s.isAxis):
		aims = nil // any place will do, so a near one is sought
		if s.onward != nil {
			s.pull = mostPull * s.random.Float64()
		}
	default:
		if aims = s.drawAims(mostAims); aims == nil {
			return false
		}
	}
	for _, aim := range aims {
		back.home = landmark{point: s.hull, at: from}
		if at := s.hull.In(aim.Values); ahead.home.point == nil || at.Distance(from) < ahead.home.at.Distance(from) {
			ahead.home = landmark{point: s.hull, at: at}
		}
		if g := s.gearOf(s.gears, aim); s.lastGear(g) >= 0 {
			back.add(&node{state: aim, gear: g, cost: s.changes[g][s.lastGear(g)].cost})
		}
	}
	ahead.add(root)
	for isFound := false; len(ahead.open) > 0 && (aims == nil || len(back.open) > 0) && budget.Lasts() && s.ctx.Err() == nil; {
		if ahead.advance(); aims != nil && len(back.open) > 0 {
			back.advance()
		}
		if !isFound && s.best[0] != nil {
			if isFound = true; aims == nil && s.pull == 0 {
				break
			}
			budget = s.meter.Allow(max(leastPatience, work.Amount(patience*float64(s.meter.Spent()-began))))
		}
	}
	return s.best[0] != nil
}

// note keeps the way through a node, if that ends the stage or meets the other tree, and is the cheapest yet.
func (s *stage) note(t *tree, n *node) {
	cost := n.cost
	if s.pull > 0 {
		cost += s.pull * s.lengthCost * s.hull.In(n.state.Values).Distance(*s.onward)
	}
	if !t.isBackward && cost < s.least && s.isDone(n) {
		s.best, s.least = [2]*node{n}, cost
	}
	for g := range s.gears {
		pair := [2]*node{n, t.other.cheapest[t.cellOf(&node{state: n.state, gear: g}, false)]}
		if pair[1] == nil {
			continue
		}
		if t.isBackward {
			slices.Reverse(pair[:])
		}
		cost, allowed := s.shift(pair[0].state, pair[0].gear, pair[1].gear)
		jump := 0.0
		for _, a := range s.axes {
			jump = math.Hypot(jump, a.gap(pair[0].state.Values[a.fluent], pair[1].state.Values[a.fluent])/s.units[a.fluent])
		}
		if cost += pair[0].cost + pair[1].cost + t.Greed*t.cellCost()*jump; allowed && cost < s.least {
			s.best, s.least = pair, cost
		}
	}
}

// shift returns the cost of a change of gear, and whether it can be made near a state.
func (s *stage) shift(state task.State, from, to int) (cost float64, allowed bool) {
	way := s.changes[from][to]
	if way == nil {
		return 0, false
	}
	for _, op := range way.shifts {
		if slices.ContainsFunc(op.Reads, s.isAxis) {
			moving := task.Condition{Comparisons: slices.DeleteFunc(slices.Clone(op.Pre.Comparisons), func(c task.Comparison) bool {
				return !slices.ContainsFunc(skeleton.FluentsIn(c.Expr, nil), s.isAxis)
			})}
			if s.project(state.Clone(), s.shortfallsOf(moving, op.Params)) > shiftCells {
				return 0, false
			}
		}
	}
	return way.cost, true
}

// geared returns the node that a motion is to start from: a node of a tree, or a copy of it in another gear.
func (s *stage) geared(t *tree, n *node) *node {
	if len(s.gears) == 1 || n.parent != nil && s.random.Float64() >= shiftChance {
		return n
	}
	other := s.random.IntN(len(s.gears))
	from, to := n.gear, other
	if t.isBackward {
		from, to = to, from
	}
	cost, allowed := s.shift(n.state, from, to)
	if other == n.gear || !allowed {
		return n
	}
	return &node{state: s.inGear(n.state, s.gears[other]), gear: other, cost: n.cost + cost}
}

// controlIn draws a control, and one that the facts of a state allow if there is any.
func (s *stage) controlIn(state task.State) (drawn *control) {
	drawn, allowed := &s.controls[0], 0
	for i := range s.controls {
		if c := &s.controls[i]; c.op.Pre.Permits(state.Facts) {
			if allowed++; s.random.IntN(allowed) == 0 {
				drawn = c
			}
		}
	}
	return drawn
}

// undo takes a tree's scratch to the state from which a step leads to it, and reports whether that step is harmless.
func (s *stage) undo(t *tree, op *skeleton.Operator, params []float64) bool {
	t.earlier.CopyFrom(t.scratch)
	for range undoings {
		s.meter.Charge(workPerCondition)
		s.next.CopyFrom(t.earlier)
		task.Apply(op.Effects, params, s.next)
		for _, a := range s.axes {
			t.earlier.Values[a.fluent] += t.scratch.Values[a.fluent] - s.next.Values[a.fluent]
		}
		s.align(t.earlier)
	}
	if !s.step(op, params, t.earlier, &s.next) {
		return false
	}
	for f, value := range s.next.Values {
		if !s.isAxis(f) && !s.isCargo(f) {
			t.earlier.Values[f] = value // the cost goes on rising
		}
	}
	t.scratch, t.earlier = t.earlier, t.scratch
	return true
}

// write returns the steps of the best way and the landmark, with the state after them.
func (s *stage) write() (d skeleton.Draft, state task.State) {
	state, current := s.start.Clone(), 0
	shiftTo := func(g int) {
		for _, op := range s.changes[current][g].shifts {
			d.Append(skeleton.Stop{Op: op}, skeleton.Start{Solved: true})
			task.Apply(op.Effects, op.Params, state)
		}
		current = g
	}
	for _, n := range s.best[0].path() {
		shiftTo(n.gear)
		s.moveTo(state, n.parent.state, nil)
		n.replay(&d, state)
	}
	if n := s.best[1]; n != nil {
		turns := s.turnsBetween(n.state, state)
		for ; n.parent != nil; n = n.parent {
			shiftTo(n.gear)
			s.moveTo(state, n.state, turns)
			n.replay(&d, state)
		}
		s.moveTo(state, n.state, turns)
	}
	if last := s.lastGear(current); last >= 0 {
		shiftTo(last)
	}
	d.Append(skeleton.Stop{Op: s.op}, skeleton.Start{Solved: true})
	task.Apply(s.op.Effects, s.op.Params, state)
	return d, state
}

// moveTo gives a state the axes of another, plus any whole turns.
func (s *stage) moveTo(state, other task.State, turns []float64) {
	for i, a := range s.axes {
		if state.Values[a.fluent] = other.Values[a.fluent]; turns != nil {
			state.Values[a.fluent] += turns[i]
		}
	}
	s.align(state)
}

// turnsBetween returns for each axis the whole periods by which one state is ahead of another.
func (p *Planner) turnsBetween(from, to task.State) []float64 {
	turns := make([]float64, len(p.axes))
	for i, a := range p.axes {
		if a.period > 0 {
			turns[i] = a.period * math.Round((to.Values[a.fluent]-from.Values[a.fluent])/a.period)
		}
	}
	return turns
}
