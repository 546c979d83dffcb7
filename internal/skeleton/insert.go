package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// insertBest inserts the cheapest of the operators at its cheapest place between two, both
// included. It returns the place, or -1 if none will do.
func (e *Editor) insertBest(candidates []*analysis.Operator, from, to int) int {
	e.prepareInsertion(to)
	var best refine.Stop
	place, least := -1, math.Inf(1)
	// Operators whose needs are met somewhere go first, so that the others can mostly be skipped.
	for _, ready := range [2]bool{true, false} {
		for _, op := range candidates {
			lacking := e.neverMet(op)
			if ready != (lacking == 0) {
				continue
			}
			base := e.price[op.ID] + e.noise*e.random.Float64()
			if len(e.shunned) > 0 {
				base += e.shunned[op]
			}
			if base+lacking >= least {
				continue
			}
			e.Work += 4 * (to - from + 1)
			for at := to; at >= from; at-- {
				if stop, price := e.tryAt(op, at, least-base); base+price < least {
					best, place, least = stop, at, base+price
				}
			}
		}
	}
	if place >= 0 {
		if best.Placed {
			best.Place = best.Op.Visits[0].Site.Nearest(best.Place)
		} else if leg := best.Op.Leg; leg != nil && leg.Point != nil && e.bends {
			best.Place, best.Placed = e.anywhereAlong(e.trackOf(leg.Point), place), true
		}
		e.insert(place, best)
	}
	return place
}

// prepareInsertion makes ready to price operators at places up to the given one.
func (e *Editor) prepareInsertion(to int) {
	e.stateAt(len(e.Stops) - 1)
	e.demands = e.demands[:0]
	for i := range e.tracks {
		e.tracks[i].current = false
	}
	if len(e.sharers) > 1 {
		e.weigh()
	}
	e.supplies, e.ever = e.supplies[:0], append(e.ever[:0], e.Start.Facts...)
	for at := range to {
		for _, f := range e.Stops[at].Op.Add {
			e.ever.Add(f)
		}
	}
}

// neverMet sums the tolls of the facts that an operator needs and that have not held so far.
func (e *Editor) neverMet(op *analysis.Operator) float64 {
	toll := 0.0
	for _, f := range op.Pre.True {
		if !e.ever.Has(f) {
			toll += e.toll[holding(f)]
		}
	}
	return toll
}

// tryAt prices an operator at a place: its detour, what it lacks there, and what it takes from
// later stops. It may stop adding once the price reaches the limit.
func (e *Editor) tryAt(op *analysis.Operator, at int, limit float64) (refine.Stop, float64) {
	stop, price := refine.Stop{Op: op}, 0.0
	if len(op.Visits) > 0 {
		t := e.trackOf(op.Visits[0].Point)
		price, stop.Place = t.detour(op.Visits[0].Site, at)
		price = t.burden(price)
		if stop.Placed = !math.IsNaN(stop.Place.X + stop.Place.Y); price >= limit {
			return stop, price
		}
		if !op.ChangesFacts && (e.Stops[at].Op == op || at > 0 && e.Stops[at-1].Op == op) {
			price += e.Length // next to itself it would most likely do nothing
		}
	}
	state := e.states[at]
	for _, l := range e.needs[op.ID] {
		if !l.in(state.Facts) {
			price += e.supplyOf(l, at)
		}
	}
	price += e.harm(op, at)
	if failedCount(op, state) >= 0 || len(op.Pre.Choices) > 0 && !analysis.Permits(&op.Pre, state.Facts) {
		price += e.Length
	}
	return stop, price + e.noise*e.random.Float64()
}

// harm prices what an operator at a place would take from later stops.
func (e *Editor) harm(op *analysis.Operator, at int) float64 {
	price := 0.0
	for _, l := range e.gives[op.ID] {
		if lost := l.negated(); lost.in(e.states[at].Facts) && e.isWanted(lost, at) {
			price += min(2*e.toll[lost], 50*e.Extent)
		}
	}
	return price
}

// demand says, for each place, whether a later stop needs a literal that none between provides.
type demand struct {
	literal literal
	wanted  []bool
}

func (e *Editor) isWanted(l literal, at int) bool {
	if !e.isNeeded[l] {
		return false
	}
	for i := len(e.demands) - 1; i >= 0; i-- {
		if e.demands[i].literal == l {
			return e.demands[i].wanted[at]
		}
	}
	e.demands = slices.Grow(e.demands, 1)[:len(e.demands)+1]
	d := &e.demands[len(e.demands)-1]
	d.literal, d.wanted = l, slices.Grow(d.wanted[:0], len(e.Stops))[:len(e.Stops)]
	wanted := false
	for i := len(e.Stops) - 1; i >= 0; i-- {
		op := e.Stops[i].Op
		wanted = wanted && !slices.Contains(e.gives[op.ID], l) || slices.Contains(e.needs[op.ID], l) ||
			len(op.Pre.Choices) > 0 && reliesOn(op.Pre.Choices, l, e.states[i].Facts)
		d.wanted[i] = wanted
	}
	e.Work += len(e.Stops)
	return d.wanted[at]
}

// reliesOn reports whether a literal is in the first alternative that holds of some choice.
func reliesOn(choices [][]task.Condition, l literal, facts task.FactSet) bool {
	for _, choice := range choices {
		for i := range choice {
			if c := &choice[i]; analysis.Permits(c, facts) {
				if slices.Contains([2][]task.Fact{c.False, c.True}[l&1], l.fact()) || reliesOn(c.Choices, l, facts) {
					return true
				}
				break
			}
		}
	}
	return false
}

// supply holds the price of providing a literal by each place.
type supply struct {
	literal literal
	prices  []float64
}

// supplyOf looks one insertion ahead, so that a delivery is placed with its pick-up in mind. A
// literal that no single insertion provides is dear, lest the repair go round in circles.
func (e *Editor) supplyOf(l literal, at int) float64 {
	i := slices.IndexFunc(e.supplies, func(s supply) bool { return s.literal == l })
	if i < 0 {
		if i = len(e.supplies); i >= 32 {
			return e.dear(l)
		}
		e.supplies = slices.Grow(e.supplies, 1)[:i+1]
		e.findSupply(&e.supplies[i], l, at)
	} else if at >= len(e.supplies[i].prices) {
		e.findSupply(&e.supplies[i], l, at)
	}
	return e.supplies[i].prices[at]
}

func (e *Editor) dear(l literal) float64 { return 2*e.toll[l] + 2*e.Extent }

func (e *Editor) findSupply(s *supply, l literal, last int) {
	s.literal, s.prices = l, s.prices[:0]
	for range last + 1 {
		s.prices = append(s.prices, e.dear(l))
	}
	for _, op := range e.providers[l] {
		if e.neverMet(op) > 0 {
			continue
		}
		e.Work += 2 * last
		for at := range s.prices {
			if facts := e.states[at].Facts; !meets(e.needs[op.ID], facts) {
				continue
			}
			price := e.price[op.ID] + e.harm(op, at)
			if len(op.Visits) > 0 {
				detour, _ := e.trackOf(op.Visits[0].Point).detour(op.Visits[0].Site, at)
				price += detour
			}
			s.prices[at] = min(s.prices[at], price)
		}
	}
	for at := 1; at <= last; at++ {
		if !slices.Contains(e.gives[e.Stops[at-1].Op.ID], l.negated()) {
			s.prices[at] = min(s.prices[at], s.prices[at-1])
		}
	}
}

func meets(needs []literal, facts task.FactSet) bool {
	for _, l := range needs {
		if !l.in(facts) {
			return false
		}
	}
	return true
}
