package heuristic

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Relaxation estimates the steps from a state to the goal by the length of a relaxed plan. The
// estimate is not admissible. Real parameters take their most favourable values, events and axioms are
// free actions that need not happen, and constraints are ignored. It holds scratch space, so each
// goroutine needs its own.
type Relaxation struct {
	*graph
	task *task.Task
	// Prices holds what each action counts for, 1 at first. The caller may set any positive values.
	Prices []float32
	meter  *work.Meter

	view     view
	marks    []mark
	progress []progress
	open     heap
	// blocked subgoals are never used, nor are banned operators.
	blocked []bool
	banned  []int32
	// hopeless subgoals are never reached, and keep a cost of -1.
	hopeless []int32

	plan     []planned
	repeats  []float32 // of each action in the plan
	helpful  []*task.Action
	additive float64
	moves    []Move
	wanted   []int32
}

// mark is a subgoal's state during an exploration.
type mark struct {
	shortfall float64
	cost      float32
	repeats   float32
	supporter link
	// depth is the length of the longest chain of supporters.
	depth           int32
	target, planned bool
}

// planned is a subgoal that the relaxed plan meets by an action.
type planned struct {
	subgoal, operator int32
}

const unreached = math.MaxFloat32

// New relaxes a task. Its error is the context's.
func New(ctx context.Context, t *task.Task) (*Relaxation, error) {
	g := build(ctx, t)
	if g == nil {
		return nil, ctx.Err()
	}
	return newRelaxation(t, g, new(work.Meter)), nil
}

// Clone returns a relaxation of the same task for another goroutine, with prices of 1, that
// charges its work to a meter.
func (r *Relaxation) Clone(meter *work.Meter) *Relaxation {
	return newRelaxation(r.task, r.graph, meter)
}

func newRelaxation(t *task.Task, g *graph, meter *work.Meter) *Relaxation {
	return &Relaxation{
		graph: g, task: t, meter: meter, Prices: slices.Repeat([]float32{1}, len(t.Actions)), repeats: make([]float32, len(t.Actions)),
		marks: make([]mark, len(g.subgoals)), progress: make([]progress, len(g.operators)), blocked: make([]bool, len(g.subgoals)),
	}
}

// Estimate returns the price of a relaxed plan from s. It is not ok only if no sequence of the task's
// actions leads from s to the goal.
func (r *Relaxation) Estimate(s task.State) (h float64, ok bool) {
	for _, a := range r.helpful {
		r.repeats[a.ID] = 0
	}
	r.plan, r.helpful, r.additive = r.plan[:0], r.helpful[:0], 0
	r.view.look(r.graph, s)
	if r.explore(r.goals, len(r.goals)) < 0 {
		return math.Inf(1), false
	}
	for _, goal := range r.goals {
		r.additive += float64(r.marks[goal].cost)
		r.extract(goal)
	}
	for _, a := range r.helpful {
		h += float64(r.repeats[a.ID]) * float64(r.Prices[a.ID])
	}
	return h, true
}

// Size returns about how much work one estimate takes.
func (r *Relaxation) Size() work.Amount { return work.Amount(4 * (len(r.subgoals) + len(r.operators))) }

// Additive returns another estimate for the last state: the sum of the goals' costs, which counts
// a shared action once for each use.
func (r *Relaxation) Additive() float64 { return r.additive }

// Helpful returns the actions of the last relaxed plan, each after those that prepare for it.
func (r *Relaxation) Helpful() []*task.Action { return r.helpful }

// explore finds the cheapest supporter of each subgoal, cheapest first, until enough of the targets
// are reached. It returns the last of those, or -1 if there are too few; 0 if none was asked for.
func (r *Relaxation) explore(targets []int32, enough int) int32 {
	copy(r.progress, r.idle)
	for _, op := range r.banned {
		r.progress[op].waiting = math.MaxInt32
	}
	r.meter.Charge(3*len(r.subgoals) + len(r.operators)/8)
	r.open = r.open[:0]
	for id := range r.subgoals {
		m := &r.marks[id]
		*m = mark{shortfall: r.subgoals[id].shortfall(&r.view), supporter: link{operator: -1}}
		if m.shortfall != 0 {
			m.cost = unreached
		}
	}
	for _, id := range r.hopeless {
		r.marks[id].cost = -1
	}
	last := int32(0)
	for _, id := range targets {
		if r.marks[id].target = true; r.marks[id].shortfall == 0 {
			last, enough = id, enough-1
		}
	}
	if enough <= 0 {
		return last
	}
	for _, op := range r.free {
		if r.progress[op].waiting == 0 {
			r.fire(op, 0)
		}
	}
	for id := range r.marks {
		if r.marks[id].shortfall == 0 {
			r.release(int32(id))
		}
	}
	for len(r.open) > 0 {
		id, cost := r.open.pop()
		r.meter.Charge(8)
		m := &r.marks[id]
		if cost > m.cost {
			continue
		}
		if m.target {
			if enough--; enough == 0 {
				return id
			}
		}
		if !r.blocked[id] {
			r.release(id)
		}
	}
	return -1
}

// release tells the operators that need a subgoal that it is reached.
func (r *Relaxation) release(id int32) {
	cost, depth, consumers := r.marks[id].cost, r.marks[id].depth, r.subgoals[id].consumers
	r.meter.Charge(len(consumers))
	for _, op := range consumers {
		p := &r.progress[op]
		p.cost += cost
		if p.waiting--; p.waiting == 0 {
			r.fire(op, depth)
		}
	}
}

func (r *Relaxation) fire(id, depth int32) {
	op, base := &r.operators[id], r.progress[id].cost
	var price float32
	if op.action >= 0 {
		price = r.Prices[op.action]
		depth++
	}
	r.meter.Charge(2 + len(op.contributions))
	const ceiling = 1e30 // sums of costs can grow exponentially, but must stay below unreached
	least := min(base+price, ceiling)
	for i := range op.contributions {
		g := &op.contributions[i]
		m := &r.marks[g.subgoal]
		if least >= m.cost {
			continue
		}
		cost, repeats := least, float32(1)
		if g.gain < m.shortfall {
			repeats = float32(r.uses(op, g, m.shortfall))
			if cost = min(base+price*repeats, ceiling); cost >= m.cost {
				continue
			}
		}
		m.cost, m.repeats, m.supporter, m.depth = cost, repeats, link{id, int32(i)}, depth
		r.open.push(g.subgoal, cost)
	}
}

// uses returns how often an operator must be used to make up a shortfall: at least once, and not
// always a whole number of times, so that small gains show.
func (r *Relaxation) uses(op *operator, g *contribution, shortfall float64) float64 {
	const (
		most = 1e9
		// unpromising counts for an effect that is of no help now but might be in another state.
		unpromising = 20
	)
	gain := g.gainAt(&r.view)
	if g.varying != nil {
		r.meter.Charge(4)
	}
	if !(gain > 0) {
		if op.enabler < 0 {
			return unpromising + min(shortfall, most)
		}
		// The enabler's supporter lifts the gain just above zero, by about its own gain.
		gain = 1
		if by := r.marks[op.enabler].supporter; by.operator >= 0 && r.contribution(by).gain > 0 {
			gain = r.contribution(by).gain
		}
	}
	if floor := r.subgoals[g.subgoal].floor; floor < 0 {
		return min(max((shortfall-floor)/gain, 1), most)
	}
	return min(max(math.Ceil(shortfall/gain), 1), most)
}

// extract adds to the relaxed plan what a subgoal takes. An action counts as often as the subgoal
// that asks the most of it.
func (r *Relaxation) extract(id int32) {
	m := &r.marks[id]
	if m.planned || m.supporter.operator < 0 {
		return
	}
	m.planned = true
	op := &r.operators[m.supporter.operator]
	r.meter.Charge(4 + len(op.needs))
	for _, need := range op.needs {
		r.extract(need)
	}
	if op.action >= 0 {
		if r.repeats[op.action] == 0 {
			r.helpful = append(r.helpful, r.task.Actions[op.action])
		}
		r.repeats[op.action] = max(r.repeats[op.action], m.repeats)
		r.plan = append(r.plan, planned{subgoal: id, operator: m.supporter.operator})
	}
}

// heap orders subgoals by cost. The bits of a cost that is not negative sort as the cost does, so
// an entry is one integer.
type heap []uint64

func (h *heap) push(id int32, cost float32) {
	entry := uint64(math.Float32bits(cost))<<32 | uint64(id)
	*h = append(*h, entry)
	entries, i := *h, len(*h)-1
	for ; i > 0 && entries[(i-1)/2] > entry; i = (i - 1) / 2 {
		entries[i] = entries[(i-1)/2]
	}
	entries[i] = entry
}

func (h *heap) pop() (id int32, cost float32) {
	entries, n := *h, len(*h)-1
	top, last, i := entries[0], entries[n], 0
	for child := 1; child < n; i, child = child, 2*child+1 {
		if child+1 < n && entries[child+1] < entries[child] {
			child++
		}
		if entries[child] >= last {
			break
		}
		entries[i] = entries[child]
	}
	entries[i], *h = last, entries[:n]
	return int32(uint32(top)), math.Float32frombits(uint32(top >> 32))
}
