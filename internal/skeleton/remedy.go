package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// Remedy makes one random change that could cure a flaw in the numbers, and mends the logic.
func (e *Editor) Remedy(flaw *refine.Flaw) bool {
	e.noise, e.dropping = e.Length*pick(e, []float64{0.01, 0.1, 0.5}), pick(e, []float64{0, 1})
	for i := range e.Stops {
		e.fresh[i] = len(e.Stops[i].Op.Visits) > 0 || slices.ContainsFunc(e.Stops[i].Op.Writes, e.IsGuarded)
	}
	at := flaw.Stop
	stop := &e.Stops[at]
	switch {
	case flaw.Blocker != nil:
		if !e.passBlocker(flaw.Blocker, at) {
			return false
		}
	case e.chance(0.4) && e.unsteer(at):
	case !flaw.Priced && e.chance(0.25) && e.restart(at):
	case len(stop.Op.Approach) > 1 && e.chance(0.1):
		e.toggleLeg(at)
	case len(flaw.Wants) > 0 && e.chance(0.9) && e.addWriter(flaw):
	case stop.Op.IsGoal():
		if len(e.Goals) == 1 {
			return false
		}
		e.remove(at, at+1)
		e.insert(at, refine.Stop{Op: pick(e, e.Goals)})
	default:
		if len(flaw.Wants) == 0 {
			e.shunned[stop.Op] += e.Length
		}
		e.remove(at, at+1)
		e.noise, e.dropping = e.Length, 0.5
		clear(e.fresh)
	}
	return e.mend(e.allowance())
}

// allowance is the number of repairs after which an edit is more likely going round in circles.
func (e *Editor) allowance() int { return 10 + 3*max(e.loaded-len(e.Stops), 0) + len(e.Stops)/4 }

func (e *Editor) passBlocker(b *analysis.Barrier, at int) bool {
	stop := &e.Stops[at]
	if b.Passable && (!b.Removable || e.chance(0.5)) {
		stop.Through = append(slices.Clone(stop.Through), b)
		slices.SortFunc(stop.Through, func(c, d *analysis.Barrier) int { return c.ID - d.ID })
		return true
	}
	guard := literals(b.Guard.True, b.Guard.False)
	guard = slices.DeleteFunc(guard, func(l literal) bool {
		return len(e.providers[l.negated()]) == 0 || slices.Contains(e.needs[stop.Op.ID], l)
	})
	if len(guard) == 0 {
		return false
	}
	e.fresh[at] = true
	return e.provide(pick(e, guard).negated(), at) >= 0
}

// restart scrambles the last run of parameters up to a stop, in case only their start was bad.
func (e *Editor) restart(at int) bool {
	to := at + 1
	for to > 0 && !e.isSteered(to-1) {
		to--
	}
	from := to
	for from > 0 && e.isSteered(from-1) {
		from--
	}
	e.scramble(from, to, e.random.Float64())
	return from < to
}

func (e *Editor) isSteered(at int) bool {
	return !e.Stops[at].Op.Plain && len(e.Stops[at].Op.Params) > 0
}

func (e *Editor) toggleLeg(at int) {
	if legs := len(e.Stops[at].Op.Approach); legs > 0 {
		e.Stops[at].Idle ^= 1 << e.random.IntN(min(legs, 32))
	}
}

// addWriter inserts an operator that changes a fluent which the flaw names.
func (e *Editor) addWriter(flaw *refine.Flaw) bool {
	want := pick(e, flaw.Wants)
	if e.chance(0.3) {
		want = flaw.Wants[len(flaw.Wants)-1]
	}
	at := want.Stop
	candidates := e.writersOf(want)
	if len(candidates) == 0 {
		return false
	}
	e.fresh[at] = true
	op := pick(e, candidates)
	switch {
	case len(op.Visits) > 0:
		from := at
		for from > 0 && !overwrites(e.Stops[from-1].Op, want.Fluents) {
			from--
		}
		if flaw.Ranges != nil && e.chance(0.9) && e.refill(candidates, from, flaw) {
			return true
		}
		// The later part of the way is likelier to leave enough for the rest of it.
		from += e.random.IntN((at-from)*2/3 + 1)
		candidates = slices.DeleteFunc(candidates, func(other *analysis.Operator) bool { return len(other.Visits) == 0 })
		return e.insertBest(candidates, from, at) >= 0
	case op.Leg != nil || op.ChangesFacts || !analysis.Permits(&op.Pre, e.stateAt(at).Facts):
		return e.insertBest([]*analysis.Operator{op}, e.random.IntN(2)*at, at) >= 0
	case e.Stops[at].Op != op && e.occurrences(e.Stops[at].Op) > 3 && e.chance(0.5):
		e.insertBeforeEach(op, e.Stops[at].Op)
	case e.Stops[at].Op.Steers && !slices.Contains(candidates, e.Stops[at].Op):
		e.insert(at, slices.Repeat([]refine.Stop{{Op: op}}, e.few(4))...)
	default:
		e.steer(e.cycleFor(op, candidates), at, flaw.Values)
	}
	return true
}

// refill inserts a visit that is within range and leaves less of the way to the flaw than before.
// It weighs how little it leaves against its detour.
func (e *Editor) refill(candidates []*analysis.Operator, from int, flaw *refine.Flaw) bool {
	e.prepareInsertion(flaw.Stop)
	t := e.trackOf(flaw.Point)
	if flaw.Stop >= t.ends {
		return false
	}
	// onward holds the length of the way to the flaw from each place's next visit.
	onward := make([]float64, flaw.Stop+1)
	for at := flaw.Stop - 1; at >= from; at-- {
		onward[at] = onward[at+1] + t.next[at].Distance(t.next[at+1])
	}
	whole := t.last[from].Distance(t.next[from]) + onward[from]
	caution, eagerness := 1+0.25*e.random.Float64()*e.random.Float64(), 3*e.random.Float64()
	var best refine.Stop
	place, least := -1, math.Inf(1)
	for at := flaw.Stop; at >= from; at-- {
		if at < flaw.Stop && t.last[at] == t.last[at+1] {
			continue
		}
		for _, op := range candidates {
			if len(op.Visits) == 0 || op.Visits[0].Point != flaw.Point {
				continue
			}
			stop, price := e.tryAt(op, at, math.Inf(1))
			left := stop.Place.Distance(t.next[at]) + onward[at]
			if price += eagerness * left; price < least && left < 0.98*whole && caution*t.last[at].Distance(stop.Place) <= flaw.Ranges[at] {
				best, place, least = stop, at, price
			}
		}
		e.Work += 4 * len(candidates)
	}
	if place >= 0 {
		e.insert(place, best)
	}
	return place >= 0
}

// writersOf lists the operators that change the fluents, or what such changes read. A leg that is
// laid out before the stop anyway is seldom worth adding.
func (e *Editor) writersOf(want refine.Want) []*analysis.Operator {
	fluents, at := want.Fluents, want.Stop
	var found []*analysis.Operator
	facts := e.stateAt(at).Facts
	add := func(fluents []int) {
		for _, f := range fluents {
			for _, op := range e.writers[f] {
				laidOut := op.Leg != nil && slices.Contains(e.Stops[at].Op.Approach, op.Leg) && analysis.Permits(&op.Pre, facts)
				if (!laidOut || e.bends || e.chance(0.05)) && want.Helps(f, e.Shifts(op, f)) {
					found = append(found, op)
				}
			}
		}
	}
	add(fluents)
	if len(found) == 0 || e.chance(0.15) {
		for _, f := range fluents {
			if len(e.writers[f]) > 0 {
				add(pick(e, e.writers[f]).Reads)
			}
		}
	}
	slices.SortFunc(found, func(a, b *analysis.Operator) int { return a.ID - b.ID })
	return slices.Compact(found)
}

func overwrites(op *analysis.Operator, fluents []int) bool {
	return slices.ContainsFunc(op.Effects, func(e task.Effect) bool {
		return slices.ContainsFunc(e.Updates, func(u task.Update) bool { return u.Assign && slices.Contains(fluents, u.Fluent) })
	})
}

func (e *Editor) occurrences(op *analysis.Operator) int {
	count := 0
	for i := range e.Stops {
		if e.Stops[i].Op == op {
			count++
		}
	}
	return count
}

// insertBeforeEach gives each tick of a clock, or each like step, a control of its own.
func (e *Editor) insertBeforeEach(op, anchor *analysis.Operator) {
	for at := len(e.Stops) - 1; at >= 0; at-- {
		if e.Stops[at].Op == anchor && (at == 0 || e.Stops[at-1].Op != op) {
			e.insert(at, refine.Stop{Op: op})
		}
	}
}
