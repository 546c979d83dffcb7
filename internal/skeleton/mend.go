package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/task"
)

// mend makes the skeleton logically valid within a number of repairs, and drops what serves nothing.
func (e *Editor) mend(repairs int) bool {
	for at := 0; at < len(e.Stops); {
		op, state := e.Stops[at].Op, e.stateAt(at)
		count := failedCount(op, state)
		if count < 0 && analysis.Permits(&op.Pre, state.Facts) {
			at++
			continue
		}
		if repairs--; repairs < 0 || e.ctx.Err() != nil {
			return false
		}
		changed := -1
		switch {
		case !op.IsGoal() && !e.fresh[at] && (e.chance(e.dropping) || e.isSpent(op, state)):
		case count >= 0:
			changed = e.provideCount(op.Counts[count], at)
		default:
			if l, ok := e.chooseMissing(&op.Pre, state.Facts); ok {
				changed = e.provide(l, at)
			}
		}
		switch {
		case changed >= 0:
			at = changed
		case op.IsGoal():
			return false
		default:
			e.remove(at, at+1)
		}
	}
	e.prune()
	e.resteer()
	return true
}

func failedCount(op *analysis.Operator, s task.State) int {
	for i, c := range op.Counts {
		if !c.Holds(s.Values, op.Params) {
			return i
		}
	}
	return -1
}

// isSpent reports whether everything that an operator provides is there already.
func (e *Editor) isSpent(op *analysis.Operator, s task.State) bool {
	return len(op.Writes) == 0 && len(op.Effects) <= 1 &&
		!slices.ContainsFunc(e.gives[op.ID], func(l literal) bool { return !l.in(s.Facts) })
}

// chooseMissing picks one literal that a condition lacks.
func (e *Editor) chooseMissing(c *task.Condition, facts task.FactSet) (literal, bool) {
	e.missing = e.missing[:0]
	for _, f := range c.True {
		if !facts.Has(f) {
			e.missing = append(e.missing, holding(f))
		}
	}
	for _, f := range c.False {
		if facts.Has(f) {
			e.missing = append(e.missing, failing(f))
		}
	}
	e.Work += len(c.True) / 4
	if len(e.missing) > 0 {
		// The hardest goes first, since the easy ones then fit round its chain.
		l := pick(e, e.missing)
		for range min(len(e.missing)-1, 4) * 2 {
			if other := pick(e, e.missing); e.toll[other] > 1.5*e.toll[l] {
				l = other
			}
		}
		return l, true
	}
	first := e.random.IntN(len(c.Choices))
	for i := range c.Choices {
		choice := c.Choices[(first+i)%len(c.Choices)]
		var best *task.Condition
		least := math.Inf(1)
		for j := range choice {
			if analysis.Permits(&choice[j], facts) {
				best = nil
				break
			}
			if toll := e.tollOf(literals(choice[j].True, choice[j].False), facts) * (1 + e.random.Float64()); toll < least {
				best, least = &choice[j], toll
			}
		}
		if best != nil {
			return e.chooseMissing(best, facts)
		}
	}
	return 0, false
}

func (e *Editor) tollOf(needs []literal, facts task.FactSet) float64 {
	toll := 0.0
	for _, l := range needs {
		if !l.in(facts) {
			toll += e.toll[l]
		}
	}
	return toll
}

// provide inserts an operator that makes a literal hold at a stop. It returns the place, or -1.
func (e *Editor) provide(l literal, at int) int {
	from := at
	for from > 0 && !slices.Contains(e.gives[e.Stops[from-1].Op.ID], l.negated()) {
		from--
	}
	return e.insertBest(e.providers[l], from, at)
}

// provideCount inserts an operator that brings a comparison of discrete fluents nearer to holding,
// as many times as it takes if it can be repeated.
func (e *Editor) provideCount(c task.Comparison, at int) int {
	state, params := e.stateAt(at), e.Stops[at].Op.Params
	gap := c.Expr.Eval(state.Values, params)
	gainOf := func(op *analysis.Operator) float64 {
		e.scratch.CopyFrom(state)
		op.Advance(e.scratch)
		after := c.Expr.Eval(e.scratch.Values, params)
		switch {
		case c.Accepts(after):
			return math.Inf(1)
		case c.Relation == task.Zero:
			return math.Abs(gap) - math.Abs(after)
		default:
			return after - gap
		}
	}
	var helpful []*analysis.Operator
	for _, f := range e.Stops[at].Op.Reads {
		for _, op := range e.writers[f] {
			if gainOf(op) > 0 {
				helpful = append(helpful, op)
			}
		}
		e.Work += 10 * len(e.writers[f])
	}
	from := at
	for from > 0 && !feeds(e.Stops[from-1].Op, e.Stops[at].Op) {
		from--
	}
	state = state.Clone()
	place := e.insertBest(helpful, from, at)
	if place >= 0 && !e.Stops[place].Op.ChangesFacts {
		repeats := min(math.Abs(gap)/gainOf(e.Stops[place].Op), maxRepeats)
		if repeats >= 2 {
			e.insert(place, slices.Repeat(e.Stops[place:place+1], int(repeats)-1)...)
		}
	}
	return place
}

// feeds reports whether one operator changes a fluent that another reads.
func feeds(op, reader *analysis.Operator) bool {
	return slices.ContainsFunc(op.Writes, func(f int) bool { return slices.Contains(reader.Reads, f) })
}

// maxRepeats caps the copies of one stop that are inserted at once.
const maxRepeats = 20000

// prune drops each stop that provides nothing that a later one needs, and has no other effect.
func (e *Editor) prune() {
	last := len(e.Stops) - 1
	e.stateAt(last)
	wanted := e.needed
	clear(wanted)
	// Going backward, a removal leaves the states of the earlier stops as they are.
	for at := last; at >= 0; at-- {
		op, facts := e.Stops[at].Op, e.states[at].Facts
		useful := at == last || op.Gainful || op.Steers || len(op.Effects) > 1 || slices.ContainsFunc(op.Writes, e.IsGuarded)
		if op.Leg != nil && op.Leg.Implicit {
			next := &e.Stops[at+1]
			useful = e.bends || next.Idle != 0 || len(next.Op.Approach) != 1 && !next.Op.Alters || !slices.Contains(next.Op.Approach, op.Leg)
		}
		for _, l := range e.gives[op.ID] {
			useful = useful || !l.in(facts) && (op.Alters || wanted.has(l))
		}
		if !useful {
			e.remove(at, at+1)
			continue
		}
		for _, l := range e.gives[op.ID] {
			if !l.in(facts) {
				wanted.remove(l)
			}
		}
		wanted.addNeeds(&op.Pre, facts)
		for i := range op.Effects {
			if when := &op.Effects[i].When; !when.IsEmpty() {
				wanted.addReads(when, facts)
			}
		}
	}
	e.Work += 4 * last
}

// addReads adds each fact that a condition reads, with its present truth.
func (s literalSet) addReads(c *task.Condition, facts task.FactSet) {
	c.Walk(func(part *task.Condition) {
		for _, l := range literals(part.True, part.False) {
			if !l.in(facts) {
				l = l.negated()
			}
			s.add(l)
		}
	})
}
