package temporal

import (
	"cmp"
	"math"
	"math/bits"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// role says what a move is in a plan for.
type role uint8

const (
	// A means only brings about what others need for a while, as a drive or a turn does. It is not missed if it goes,
	// since a search finds another as soon as one is needed.
	means role = iota
	// A deed meets a goal, or brings about for another deed something that lasts, or that is only there to be used up.
	deed
	// A chore is needed for no fact, but for a number, or to end a step, or for no reason that shows.
	chore
)

// links holds the causal links of a walker's plan, with an entry for each move.
type links struct {
	entries []linked
	// setter holds for each literal the last move that has made it true, plus one.
	setter []int32
	causal []link
	order  []int32
}

type link struct {
	from, to int32
	literal  task.Literal
}

type linked struct {
	role role
	// used is set if the move has a purpose of some kind.
	used bool
	// enables is set if another move needs what this one brings about, and leaves it as it is.
	enables bool
	// purpose is the literal that a deed is there for, and user the move that needs that, or the plan's length.
	purpose task.Literal
	user    int32
	// owner is the first deed or chore that a means leads to, and otherwise the move itself.
	owner int32
}

// trace finds the causal links of the walker's plan, and from them each move's role.
func (a *annealer) trace() {
	l, count := &a.links, int32(a.depth())
	if l.setter == nil {
		l.setter = make([]int32, 2*len(a.task.Facts))
	}
	clear(l.setter)
	l.causal, l.entries = l.causal[:0], append(l.entries[:0], make([]linked, count)...)
	a.meter.Charge(len(l.setter)/64 + int(count)*(14+len(a.State().Facts)/12))
	for i := range count {
		op := &a.operators[a.frames[i+1].operator]
		l.need(&op.Pre, i)
		for j := range op.Effects {
			l.need(&op.Effects[j].When, i)
		}
		before, after := a.frames[i].state.Facts, a.frames[i+1].state.Facts
		for word := range after {
			for flipped := before[word] ^ after[word]; flipped != 0; flipped &= flipped - 1 {
				made := task.Fact(64*word + bits.TrailingZeros64(flipped)).Holds()
				if !made.In(after) {
					made = made.Negated()
				}
				l.setter[made], l.setter[made.Negated()] = i+1, 0
			}
		}
	}
	l.need(&a.ground.Goal, count)
	for i := range count {
		id := a.frames[i+1].operator
		l.entries[i] = linked{role: chore, owner: i, used: a.estimator.Raises(int(id)) || !a.rising && a.operators[id].kind != timedLiteral}
	}
	for _, c := range l.causal {
		if c.to < count && c.literal.In(a.frames[c.to+1].state.Facts) && a.undone.Has(c.literal.Fact()) && !c.literal.In(a.task.Init.Facts) {
			l.entries[c.from].enables = true
		}
	}
	// A move's own role is settled before those of the moves that it needs, as their links come earlier.
	for _, c := range slices.Backward(l.causal) {
		a.weigh(c)
	}
	for i := range count {
		if f := &a.frames[i+1]; a.operators[f.operator].kind == stepEnd {
			start := slices.IndexFunc(a.frames[1:], func(g frame) bool { return g.start == f.start && g.operator == f.operator-1 })
			l.entries[i].used = l.entries[start].used
		}
	}
}

func (l *links) need(c *task.Condition, user int32) {
	eachLiteral(c.True, c.False, func(literal task.Literal) {
		if from := l.setter[literal]; from > 0 {
			l.causal = append(l.causal, link{from - 1, user, literal})
		}
	})
	for _, choice := range c.Choices {
		for i := range choice {
			l.need(&choice[i], user)
		}
	}
}

// weigh updates the role of a link's source.
func (a *annealer) weigh(c link) {
	from, source := &a.links.entries[c.from], &a.operators[a.frames[c.from+1].operator]
	if int(c.to) == a.depth() {
		if from.role != deed || !c.literal.In(a.task.Init.Facts) {
			*from = linked{role: deed, used: true, purpose: c.literal, user: c.to, owner: c.from}
		}
		return
	}
	to, user := &a.links.entries[c.to], &a.operators[a.frames[c.to+1].operator]
	isAuxiliary := int(c.literal.Fact()) >= len(a.ground.Facts)
	// An end that nothing needs is still there if its start is, so all that it needs counts but the start itself.
	if !to.used && (user.kind != stepEnd || user.Definition == source.Definition) {
		return
	}
	from.used = true
	usesUp := !c.literal.In(a.frames[c.to+1].state.Facts) && user.Schema != source.Schema && !from.enables
	lasts := c.literal.IsPositive() && !a.undone.Has(c.literal.Fact())
	switch {
	case to.role == deed && (usesUp || lasts) && !isAuxiliary && source.kind != stepStart:
		if from.role != deed || from.purpose.In(a.task.Init.Facts) && int(from.user) < a.depth() {
			*from = linked{role: deed, used: true, purpose: c.literal, user: c.to, owner: c.from}
		}
	case from.role == chore && source.kind != stepEnd:
		from.role, from.owner = means, to.owner
	case from.role == means:
		from.owner = min(from.owner, to.owner)
	}
}

// prune drops the moves that nothing needs, if the plan is then no worse.
func (a *annealer) prune() {
	a.trace()
	if !slices.ContainsFunc(a.links.entries, func(e linked) bool { return !e.used }) {
		return
	}
	var kept []move
	for i, e := range a.links.entries {
		if e.used {
			kept = append(kept, a.frames[i+1].move)
		}
	}
	a.replace(kept)
}

// eliminationWork bounds one call of eliminate.
const eliminationWork = 300 * work.Millisecond

// eliminate drops each move in turn with all that can then not be taken, wherever that leaves a plan which is no worse
// (Nakhost and Müller, "Action Elimination and Plan Neighborhood Graph Search", 2010). That clears a first plan of its loops.
func (a *annealer) eliminate() {
	best, _ := a.appraise()
	best.moves = a.moves()
	for i, budget := 0, a.meter.Allow(eliminationWork); i < len(best.moves) && budget.Lasts() && !a.stopped(); {
		a.rewind(i)
		for _, m := range best.moves[i+1:] {
			a.take(m)
		}
		if s, ok := a.appraise(); ok && s.merit <= best.merit && s.cost <= best.cost && s.lateness <= best.lateness {
			best = s
			best.moves = a.moves()
		} else {
			i++
			a.replay(best.moves[:i])
		}
	}
	a.replay(best.moves)
}

// replace puts other moves in the walker if they make a plan that is no worse, and reports whether they do.
func (a *annealer) replace(moves []move) bool {
	old, _ := a.appraise()
	old.moves = a.moves()
	if a.replay(moves) {
		margin := costRounding * math.Abs(old.merit)
		if s, ok := a.appraise(); ok && s.merit <= old.merit+margin && s.cost <= old.cost+margin && s.lateness <= old.lateness {
			return true
		}
	}
	a.replay(old.moves)
	return false
}

// arrange puts each means just before its owner, and the owners in order of time, as far as the plan stays as good.
// A place in the sequence then stands for a moment, at which nothing is under way for a deed that comes later.
func (a *annealer) arrange() {
	a.trace()
	l := &a.links
	times := make([]float64, len(l.entries))
	for i := range times {
		f := &a.frames[i+1]
		switch op := &a.operators[f.operator]; op.kind {
		case timedLiteral:
			times[i] = op.at
		case stepEnd:
			times[i] = a.network.Time(f.start + 1)
		case wholeStep, stepStart:
			times[i] = a.network.Time(f.start)
		}
	}
	byTime := func(i, j int32) int { return cmp.Or(cmp.Compare(times[i], times[j]), cmp.Compare(i, j)) }
	for _, before := range []func(i, j int32) int{byTime, cmp.Compare[int32]} {
		// In another order of the owners, a means that serves several belongs to the one that then comes first.
		first := make([]int32, len(l.entries))
		l.order = l.order[:0]
		for i, e := range l.entries {
			l.order, first[i] = append(l.order, int32(i)), e.owner
		}
		for _, c := range slices.Backward(l.causal) {
			if l.entries[c.from].role == means && int(c.to) < len(first) && before(first[c.to], first[c.from]) < 0 {
				first[c.from] = first[c.to]
			}
		}
		slices.SortStableFunc(l.order, func(i, j int32) int { return before(first[i], first[j]) })
		a.meter.Charge(10 * len(l.order))
		moves := make([]move, len(l.order))
		for place, i := range l.order {
			moves[place] = a.frames[i+1].move
		}
		if a.isAt(moves) || a.replace(moves) {
			return
		}
	}
}
