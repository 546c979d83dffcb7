package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// mostRelaxedPlans caps those that are remembered.
	mostRelaxedPlans = 1 << 15
	// trendWeight is that of a trend's distance beside an atom's.
	trendWeight = 0.25
)

// estimator prices states by a relaxed plan, plus how far each of its atoms is from holding. The relaxed plan depends
// only on the facts and on which tests hold, so the many moments of a wait share a few.
type estimator struct {
	*graph
	meter *work.Meter
	plans map[uint64]*relaxedPlan
	// values holds that of each test in the latest state, or its lack, and scales the distance that counts as one operator.
	values, scales []float64
	costs          []float32
	// waiting counts the needs that an AND still lacks, and supporter is the best need of an OR, or -1 if it holds.
	waiting, supporter []int32
	marked             []bool
	queue              engine.Queue
}

type relaxedPlan struct {
	// price is infinite at a dead end.
	price     float64
	tests     []int32
	operators []int
	// happenings is the price of its events and of its operators but for dials, which come and go with the trends.
	// fronts lists the tests of each happening that waits for nothing but atoms.
	happenings float64
	fronts     [][]int32
}

// estimate is the judgement of one state.
type estimate struct {
	*relaxedPlan
	distance float64
	// focus is the price of the happenings, plus less than one for the distance to the nearest front. Unlike the sum
	// of all distances, it is not misled by atoms that are needed at different times and exclude each other.
	focus float64
	// cell is a hash of the facts and of which tests hold.
	cell uint64
}

func newEstimator(g *graph, meter *work.Meter) *estimator {
	n := len(g.vertices)
	e := &estimator{
		graph: g, meter: meter, plans: map[uint64]*relaxedPlan{}, values: make([]float64, len(g.tests)), scales: make([]float64, len(g.tests)),
		costs: make([]float32, n), waiting: make([]int32, n), supporter: make([]int32, n), marked: make([]bool, n),
	}
	for i, t := range g.tests {
		e.scales[i] = 1
		if lack := -t.Expr.Eval(g.model.Init.Values, nil); lack > 0 && !t.isTrend {
			e.scales[i] = lack
		} else if t.Expr.Value != 0 {
			e.scales[i] = math.Abs(t.Expr.Value)
		}
	}
	return e
}

// mix adds a word to a hash, with the multiplier of Fibonacci hashing.
func mix(hash, word uint64) uint64 {
	hash = (hash ^ word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>29
}

func (e *estimator) of(s task.State) estimate {
	cell := uint64(1)
	for _, word := range s.Facts {
		cell = mix(cell, word)
	}
	for i := range e.tests {
		t := &e.tests[i]
		if e.values[i] = t.Expr.Eval(s.Values, nil); t.accepts(e.values[i]) {
			cell = mix(cell, uint64(i))
		}
	}
	e.meter.Charge(10 + 2*len(e.tests))
	plan := e.plans[cell]
	if plan == nil {
		if plan = e.relax(s); len(e.plans) == mostRelaxedPlans {
			clear(e.plans)
		}
		e.plans[cell] = plan
	}
	distance := plan.price
	for _, i := range plan.tests {
		e.values[i] = e.lack(i)
		distance += e.values[i]
	}
	nearest := math.Inf(1)
	for _, front := range plan.fronts {
		lack := 0.0
		for _, i := range front {
			lack += atomPrice + e.values[i]
		}
		nearest = min(nearest, lack)
	}
	e.meter.Charge(3*len(plan.tests) + len(plan.fronts))
	return estimate{plan, distance, plan.happenings + 1 - 1/(1+nearest), cell}
}

// lack counts the operators that a discrete atom needs. For any other it grows with the logarithm of the distance, so
// that no unit of measure outweighs the rest.
func (e *estimator) lack(i int32) float64 {
	t, distance := &e.tests[i], max(-e.values[i], 0)
	switch {
	case !(distance <= math.MaxFloat64):
		return 1
	case t.stride > 0:
		return distance / t.stride
	case t.isTrend:
		return trendWeight * math.Log2(1+distance/e.scales[i])
	default:
		return math.Log2(1 + distance/e.scales[i])
	}
}

// relax finds the additive cost of each vertex by Dijkstra's method, and extracts a relaxed plan.
func (e *estimator) relax(s task.State) *relaxedPlan {
	e.queue = e.queue[:0]
	infinite := float32(math.Inf(1))
	for v := range e.vertices {
		own := &e.vertices[v]
		e.costs[v], e.waiting[v], e.supporter[v], e.marked[v] = infinite, int32(len(own.needs)), -1, false
		switch {
		case v < e.moves && task.Literal(v).In(s.Facts), own.test >= 0 && e.tests[own.test].accepts(e.values[own.test]):
			e.reach(int32(v), 0)
		case own.isAll && len(own.needs) == 0:
			e.reach(int32(v), own.price)
		}
	}
	e.meter.Charge(len(e.vertices))
	for len(e.queue) > 0 && e.costs[e.goal] == infinite {
		v := e.queue.Pop().Node
		e.meter.Charge(5 + len(e.vertices[v].consumers))
		for _, c := range e.vertices[v].consumers {
			consumer := &e.vertices[c]
			if !consumer.isAll && e.costs[c] == infinite {
				e.supporter[c] = v
				e.reach(c, e.costs[v]+consumer.price)
			} else if e.waiting[c]--; consumer.isAll && e.waiting[c] == 0 {
				total := consumer.price
				for _, need := range consumer.needs {
					total += e.costs[need]
				}
				e.reach(c, min(total, math.MaxFloat32))
			}
		}
	}
	plan := &relaxedPlan{price: math.Inf(1)}
	if e.costs[e.goal] != infinite {
		plan.price = 0
		e.extract(e.goal, plan)
		slices.Sort(plan.operators)
	}
	return plan
}

func (e *estimator) reach(v int32, cost float32) {
	if e.costs[v] = cost; len(e.vertices[v].consumers) > 0 {
		e.queue.Push(engine.Entry{Key: cost, Order: uint32(v), Node: v})
	}
}

func (e *estimator) extract(v int32, plan *relaxedPlan) {
	own := &e.vertices[v]
	if e.marked[v] || !own.isAll && e.supporter[v] < 0 {
		return
	}
	e.marked[v], plan.price = true, plan.price+float64(own.price)
	if own.test >= 0 {
		plan.tests = append(plan.tests, own.test)
	}
	if own.operator >= 0 {
		plan.operators = append(plan.operators, int(own.operator))
	}
	if !own.isAll {
		e.extract(e.supporter[v], plan)
		return
	}
	if own.price >= eventPrice && (own.operator < 0 || !e.model.IsDial(int(own.operator))) {
		plan.happenings += float64(own.price)
	}
	var front []int32
	isFront := own.isTimed
	for _, need := range own.needs {
		if e.extract(need, plan); e.costs[need] > 0 {
			front, isFront = append(front, e.vertices[need].test), isFront && e.vertices[need].test >= 0
		}
	}
	if isFront {
		plan.fronts = append(plan.fronts, front)
	}
}
