package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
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
				if (!laidOut || e.chance(0.05)) && want.Helps(f, e.Shifts(op, f)) {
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

// cycleFor returns a control alone or, at times, with others that set what it reads, as steering
// sets the heading that driving follows.
func (e *Editor) cycleFor(op *analysis.Operator, candidates []*analysis.Operator) []*analysis.Operator {
	cycle := []*analysis.Operator{op}
	if e.chance(0.3) {
		return cycle
	}
	for _, f := range op.Reads {
		if writers := e.writers[f]; len(writers) > 0 && !slices.Contains(op.Writes, f) {
			other := pick(e, writers)
			if len(cycle) < 5 && !other.ChangesFacts && len(other.Visits) == 0 && !slices.Contains(cycle, other) {
				cycle = slices.Insert(cycle, 0, other)
			}
		}
	}
	for more := e.random.IntN(4); more > 0; more-- {
		if other := pick(e, candidates); other.Steers && !slices.Contains(cycle, other) {
			cycle = append(cycle, other)
		}
	}
	return cycle
}

// steer inserts enough rounds of some controls before the flawed stop to bring it within reach.
func (e *Editor) steer(cycle []*analysis.Operator, at int, values []float64) {
	from := at
	for from > 0 && slices.Contains(cycle, e.Stops[from-1].Op) {
		from--
	}
	rounds := e.roundsToReach(cycle, values, &e.Stops[at].Op.Pre)
	if rounds > 1 {
		rounds += e.random.IntN(rounds/2 + 2)
	}
	rounds = max(rounds, 1+e.random.IntN((at-from)/len(cycle)/2+1))
	var stops []refine.Stop
	for range rounds {
		for _, op := range cycle {
			stops = append(stops, refine.Stop{Op: op})
		}
	}
	e.insert(at, stops...)
	if e.chance(0.7) {
		e.scramble(from, at+len(stops), e.random.Float64())
	} else {
		e.scramble(at, at+len(stops), 0.1)
	}
}

// roundsToReach counts the rounds after which interval arithmetic first admits a condition.
func (e *Editor) roundsToReach(cycle []*analysis.Operator, values []float64, c *task.Condition) int {
	ranges := make([]expr.Interval, len(values))
	for f, v := range values {
		ranges[f] = expr.Exactly(v)
	}
	before := slices.Clone(ranges)
	for rounds := 0; rounds < 2000 && values != nil; rounds++ {
		if admits(c, ranges) {
			return rounds
		}
		for _, op := range cycle {
			copy(before, ranges)
			for _, effect := range op.Effects {
				for _, u := range effect.Updates {
					amount := expr.Everywhere()
					if op.Action != nil {
						amount = u.Amount.Range(before, op.Action.Params)
					}
					if !u.Assign {
						amount = amount.Plus(ranges[u.Fluent])
					}
					ranges[u.Fluent] = amount.Hull(ranges[u.Fluent])
				}
			}
			e.Work += 30
		}
	}
	return 1
}

func admits(c *task.Condition, ranges []expr.Interval) bool {
	for _, comparison := range c.Comparisons {
		if !comparison.Expr.Has(expr.Param) {
			v := comparison.Expr.Range(ranges, nil)
			if !comparison.Accepts(v.High) && !comparison.Accepts(v.Clamp(0)) && !comparison.Accepts(v.Low) {
				return false
			}
		}
	}
	for _, m := range c.Memberships {
		if box := m.Shape.Box(); !m.Outside && !m.X.Has(expr.Param) && !m.Y.Has(expr.Param) {
			x, y := m.X.Range(ranges, nil), m.Y.Range(ranges, nil)
			if x.High < box.Min.X || x.Low > box.Max.X || y.High < box.Min.Y || y.Low > box.Max.Y {
				return false
			}
		}
	}
	return true
}

// scramble gives a stretch of stops new parameters to start from. They drift from one random
// value to another along the stretch, since smooth controls make plausible paths.
func (e *Editor) scramble(from, to int, strength float64) {
	ends, berth := map[*analysis.Operator][2][]float64{}, uint8(e.random.IntN(refine.MaxBerth+1))
	for at := from; at < to; at++ {
		stop := &e.Stops[at]
		op := stop.Op
		if op.Plain || len(op.Params) == 0 {
			continue
		}
		if _, drawn := ends[op]; !drawn {
			ends[op] = [2][]float64{e.randomParams(op, strength), e.randomParams(op, strength)}
		}
		along := float64(at-from) / float64(to-from)
		stop.Params, stop.Solved, stop.Berth = make([]float64, len(op.Params)), false, berth
		for i := range stop.Params {
			stop.Params[i] = (1-along)*ends[op][0][i] + along*ends[op][1][i]
		}
	}
}

func (e *Editor) randomParams(op *analysis.Operator, strength float64) []float64 {
	params := slices.Clone(op.Params)
	for i := range params {
		spread := strength * op.Scales[i]
		if bounds := op.Action.Params[i]; math.IsInf(bounds.High-bounds.Low, 0) {
			spread *= e.random.Float64()
		}
		params[i] = op.Action.Params[i].Clamp(params[i] + spread*(2*e.random.Float64()-1))
	}
	return params
}
