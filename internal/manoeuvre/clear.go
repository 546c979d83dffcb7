package manoeuvre

import (
	"container/heap"
	"encoding/binary"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// chore is a landmark as the search for a clear way sees it.
type chore struct {
	op      *skeleton.Operator
	visit   skeleton.Visit
	steered bool
	// needs adds to the operator's the literals that take down the barriers which wall its site in.
	needs []task.Literal
	// cost is the operator's own, and price adds that of a typical way to it.
	cost, price float64
}

// clearing is weighted A* over the facts and the last site. The map decides where a point can go, and the
// heuristic is a relaxed plan (Hoffmann and Nebel 2001) that knows what walls each site in.
type clearing struct {
	*Planner
	chores []chore
	// prices and achievers are by literal, and are scratch space like inPlan.
	prices    []float64
	achievers []*chore
	inPlan    []*chore
}

const workPerChore = 3

// Clear searches for landmarks that also move what is in their way. It calls found with each cheaper list.
func (p *Planner) Clear(greed float64, allowance work.Amount, found func([]*skeleton.Operator)) {
	p.surveyOnce(nil)
	c, budget := p.newClearing(), p.meter.Allow(allowance)
	open, least, best := queue{{state: p.catalog.Start.Clone()}}, map[string]float64{}, math.Inf(1)
	for len(open) > 0 && budget.Lasts() && p.ctx.Err() == nil {
		n, _ := heap.Pop(&open).(*node)
		if n.cost >= best || !c.arrives(n) {
			continue
		}
		key := c.keyOf(n.state)
		if cost, seen := least[key]; seen && cost <= n.cost && !n.op.IsGoal() {
			continue
		}
		if least[key] = n.cost; n.op != nil && n.op.IsGoal() {
			best = n.cost
			found(n.landmarks())
			continue
		}
		for i := range c.chores {
			if k := &c.chores[i]; k.op.Applies(n.state) {
				next, ahead := c.after(n, i)
				if next.rank = next.cost + greed*ahead; next.cost+ahead/greed < best {
					heap.Push(&open, next)
				}
			}
		}
	}
}

func (p *Planner) newClearing() *clearing {
	literals := 2 * len(p.catalog.Task.Facts)
	c := &clearing{Planner: p, prices: make([]float64, literals), achievers: make([]*chore, literals)}
	start := p.catalog.Start
	for _, op := range p.catalog.Operators {
		if !op.ChangesFacts && op.Logic == nil && !op.IsGoal() {
			continue
		}
		after := start.Clone()
		task.Apply(op.Effects, op.Params, after)
		k := chore{op: op, needs: op.Needs, cost: max(0, p.costOf(after)-p.costOf(start))}
		k.price = k.cost + p.lengthCost*p.catalog.Scales.Length
		if k.visit, k.steered = p.visitOf(op); k.steered {
			for _, b := range p.openWay(k.visit, start).walls {
				if guard := b.Guard.Literals(); len(guard) == 1 {
					k.needs = append(slices.Clip(k.needs), guard[0].Negated())
				}
			}
		}
		c.chores = append(c.chores, k)
	}
	return c
}

// keyOf holds the facts and the values that the search changes: the places of the points, and the discrete fluents.
func (c *clearing) keyOf(s task.State) string {
	var key []byte
	for _, word := range s.Facts {
		key = binary.AppendUvarint(key, word)
	}
	for f, value := range s.Values {
		if bits := math.Float64bits(value); bits != math.Float64bits(c.catalog.Start.Values[f]) {
			key = binary.LittleEndian.AppendUint64(binary.AppendVarint(key, int64(f)), bits)
		}
	}
	return string(key)
}

// after returns the node after a chore, as if no barrier were in its way, and the estimate of the rest.
func (c *clearing) after(n *node, at int) (next *node, ahead float64) {
	k := &c.chores[at]
	c.meter.Charge(workPerNode)
	next = &node{parent: n, op: k.op, landmark: at, state: n.state.Clone(), cost: n.cost + k.cost}
	if k.steered {
		next.cost += c.lengthCost * c.openWay(k.visit, n.state).length
		k.visit.Point.Put(next.state.Values, middleOf(k.visit))
	}
	if k.op.Advance(next.state); !k.op.IsGoal() {
		ahead = c.relaxedPlan(next.state.Facts)
	}
	return next, ahead
}

// arrives reports whether the map has a way to a node, and adds any detour to its cost. That is put off until
// the node's turn, since each set of barriers needs a map of its own.
func (c *clearing) arrives(n *node) bool {
	if n.parent == nil || !c.chores[n.landmark].steered {
		return true
	}
	visit := c.chores[n.landmark].visit
	way := c.passage(visit, n.parent.state)
	n.cost += c.lengthCost * (way.length - c.openWay(visit, n.parent.state).length)
	return !way.isBarred
}

func (n *node) landmarks() (ops []*skeleton.Operator) {
	for _, step := range n.path() {
		ops = append(ops, step.op)
	}
	return ops
}

// relaxedPlan returns the price of the chores that reach a goal if none undoes anything.
func (c *clearing) relaxedPlan(facts task.FactSet) float64 {
	for l := range c.prices {
		if c.prices[l], c.achievers[l] = math.Inf(1), nil; task.Literal(l).In(facts) { //nolint:gosec // facts are far fewer than 2³⁰
			c.prices[l] = 0
		}
	}
	var goal *chore
	least := math.Inf(1)
	for fell := true; fell; {
		fell = false
		c.meter.Charge(workPerChore * len(c.chores))
		for i := range c.chores {
			k := &c.chores[i]
			price := k.price
			for _, l := range k.needs {
				price += c.prices[l]
			}
			if k.op.IsGoal() && price < least {
				goal, least = k, price
			}
			for _, l := range k.op.Gives {
				if price < c.prices[l] {
					c.prices[l], c.achievers[l], fell = price, k, true
				}
			}
		}
	}
	if goal == nil {
		return math.Inf(1)
	}
	total := 0.0
	c.inPlan = append(c.inPlan[:0], goal)
	for i := 0; i < len(c.inPlan); i++ {
		for _, l := range c.inPlan[i].needs {
			if k := c.achievers[l]; k != nil && !slices.Contains(c.inPlan, k) {
				c.inPlan, total = append(c.inPlan, k), total+k.price
			}
		}
	}
	return total
}
