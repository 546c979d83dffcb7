package heuristic

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Timeline tells a relaxation what a schedule allows.
type Timeline interface {
	// FactSince returns when a fact got its value, and when it may next change. FluentSince does the first for a fluent.
	FactSince(f task.Fact) (set, free float64)
	FluentSince(fluent int) float64
	// Finish returns when an action can end if it is ready at a time, if it can at all.
	Finish(action int, ready float64) (float64, bool)
}

// Timed is a relaxation that also knows when each subgoal can be met. It ranks the ways to a subgoal by the sum of
// their prices plus Haste times that moment, so it gives work to whatever is idle.
type Timed struct {
	*Relaxation
	timeline Timeline
	// Durations holds each action's least, and Confined marks those whose end only the timeline can tell.
	Durations []float32
	Confined  []bool
	Haste     float32
	// Noise is the most by which an action's price and duration are raised, as a fraction. Salt picks the amounts.
	Noise float32
	Salt  uint32

	// literals holds the subgoal of each literal, plus one, and firstOperator likewise one operator of each action.
	literals, firstOperator []int32
	raises                  []bool
	// needs lists those of all operators in a row, those of each from needsFrom on.
	needs     []need
	needsFrom []int32

	// The rest is the state of an exploration, which counts only where it bears that exploration's stamp.
	stamp   uint32
	reached []arrival
	readied []readiness
	waits   []wait
	// wanting lists the subgoals that do not hold, and enabled the operators that need none of those.
	wanting, enabled []int32
}

type need struct {
	subgoal int32
	// takes is set if the operator changes the fact, and so waits for its readers.
	takes bool
}

// arrival is when a subgoal is met and at what price. One that holds already may change from free on.
type arrival struct {
	time, free, price float32
	stamp             uint32
	// firstWait indexes the list of the operators that wait for it, or is -1.
	firstWait int32
}

type readiness struct {
	time  float32
	stamp uint32
}

type wait struct{ operator, next int32 }

// Target is a conjunction of subgoals.
type Target []int32

// NewTimed returns a timed form of the relaxation that charges its work to a meter.
func (r *Relaxation) NewTimed(timeline Timeline, meter *work.Meter) *Timed {
	actions := len(r.task.Actions)
	t := &Timed{
		Relaxation: r.Clone(meter), timeline: timeline,
		literals: make([]int32, 2*len(r.task.Facts)), firstOperator: make([]int32, actions), raises: make([]bool, actions),
		reached: make([]arrival, len(r.subgoals)), readied: make([]readiness, len(r.operators)),
	}
	for id := range r.subgoals {
		if s := &r.subgoals[id]; s.kind == factTrue || s.kind == factFalse {
			t.literals[s.literal()] = int32(id + 1)
		}
	}
	for i := range r.operators {
		op := &r.operators[i]
		t.needsFrom = append(t.needsFrom, int32(len(t.needs)))
		for _, id := range op.needs {
			f, isLiteral := t.FactOf(id)
			t.needs = append(t.needs, need{id, isLiteral && op.effect != nil && (slices.Contains(op.effect.Delete, f) || slices.Contains(op.effect.Add, f))})
		}
	}
	t.needsFrom = append(t.needsFrom, int32(len(t.needs)))
	for id, op := range slices.Backward(r.operators) {
		if op.action >= 0 {
			t.firstOperator[op.action] = int32(id + 1)
			t.raises[op.action] = t.raises[op.action] || slices.ContainsFunc(op.contributions, func(g contribution) bool {
				return r.subgoals[g.subgoal].kind == numeric || r.subgoals[g.subgoal].kind == defined
			})
		}
	}
	return t
}

// Goal returns the task's goal, each entry of which is a target too.
func (t *Timed) Goal() Target { return t.goals }

// Literal returns the target of one literal, or nil if that does not bear on the goal.
func (t *Timed) Literal(l task.Literal) Target {
	if id := t.literals[l]; id > 0 {
		return Target{id - 1}
	}
	return nil
}

// Needs returns what an action needs, and whether it bears on the goal at all.
func (t *Timed) Needs(action int) (needs Target, relevant bool) {
	if id := t.firstOperator[action]; id > 0 {
		return t.operators[id-1].needs, true
	}
	return nil, false
}

// Raises reports whether an action may help to meet a numeric condition.
func (t *Timed) Raises(action int) bool { return t.raises[action] }

// Meets reports whether a target holds in a state.
func (t *Timed) Meets(s task.State, target Target) bool {
	t.view.look(t.graph, s)
	return !slices.ContainsFunc(target, func(id int32) bool { return !t.met(id, &t.view) })
}

// Reach makes a relaxed plan from s to a target, for Moves and Follow, and returns its price and when it ends. It is
// not ok if it finds none, which a window can cause even though a dearer way would be in time.
func (t *Timed) Reach(s task.State, target Target) (price, end float64, ok bool) {
	for _, a := range t.helpful {
		t.repeats[a.ID] = 0
	}
	t.plan, t.helpful = t.plan[:0], t.helpful[:0]
	t.view.look(t.graph, s)
	if !t.explore(target) {
		return 0, 0, false
	}
	for _, id := range target {
		end = max(end, float64(t.reached[id].time))
		t.extract(id)
	}
	for _, a := range t.helpful {
		price += float64(t.repeats[a.ID]) * float64(t.Prices[a.ID])
	}
	return price, end, true
}

// MeanTime returns the mean of the times at which the last relaxed plan meets the subgoals of its target.
func (t *Timed) MeanTime(target Target) (mean float64) {
	for _, id := range target {
		mean += float64(t.reached[id].time) / float64(len(target))
	}
	return mean
}

// FactOf returns the fact of a subgoal, if it is a literal.
func (t *Timed) FactOf(subgoal int32) (f task.Fact, isLiteral bool) {
	s := &t.subgoals[subgoal]
	return task.Fact(s.index), s.kind == factTrue || s.kind == factFalse
}

// Blocked returns the subgoals of a target that cannot be reached from s without using up one of the facts to be kept.
func (t *Timed) Blocked(s task.State, kept, target Target) (blocked Target) {
	defer func() { t.banned = t.banned[:0] }()
	for _, id := range kept {
		if f, _ := t.FactOf(id); t.subgoals[id].kind == factTrue {
			for _, op := range t.subgoals[id].consumers {
				if e := t.operators[op].effect; e != nil && slices.Contains(e.Delete, f) {
					t.banned = append(t.banned, op)
				}
			}
		}
	}
	if t.view.look(t.graph, s); t.explore(target) {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(target), func(id int32) bool { return t.marks[id].cost < unreached })
}

// SoonestFirst has Follow prefer the parts of the last relaxed plan that rank first, rather than go goal by goal.
func (t *Timed) SoonestFirst() {
	slices.SortStableFunc(t.plan, func(a, b planned) int { return cmp.Compare(t.marks[a.subgoal].cost, t.marks[b.subgoal].cost) })
}

// explore finds the best supporter of each subgoal, best first, until the target is reached.
func (t *Timed) explore(target Target) bool {
	missing := t.regress(target)
	t.open = t.open[:0]
	for _, op := range t.enabled {
		t.fire(op, 0)
	}
	for missing > 0 && len(t.open) > 0 {
		id, rank := t.open.pop()
		t.meter.Charge(5)
		if m := &t.marks[id]; rank <= m.cost {
			if m.target {
				missing--
			}
			t.release(id)
		}
	}
	return missing == 0
}

// regress sets up the part of the graph that can help: the achievers of what does not hold, back from the target. For
// one subgoal that is mostly a small part. It returns how many of the target's subgoals do not hold.
func (t *Timed) regress(target Target) (missing int) {
	t.stamp++
	t.waits, t.wanting, t.enabled = t.waits[:0], t.wanting[:0], t.enabled[:0]
	for _, id := range target {
		t.consider(id)
		t.marks[id].target = true
	}
	missing = len(t.wanting)
	for _, op := range t.banned {
		t.readied[op].stamp, t.progress[op].waiting = t.stamp, math.MaxInt32
	}
	for next := 0; next < len(t.wanting); next++ {
		achievers := t.subgoals[t.wanting[next]].achievers
		t.meter.Charge(1 + len(achievers)/4)
		for _, l := range achievers {
			if t.readied[l.operator].stamp != t.stamp {
				t.enlist(l.operator)
			}
		}
	}
	return missing
}

func (t *Timed) consider(id int32) {
	s := &t.subgoals[id]
	m, at := mark{shortfall: s.shortfall(&t.view), supporter: link{operator: -1}}, arrival{stamp: t.stamp, firstWait: -1}
	if m.shortfall == 0 {
		at.time, at.free = t.since(s)
	} else {
		m.cost, t.wanting = unreached, append(t.wanting, id)
	}
	t.meter.Charge(3)
	t.marks[id], t.reached[id] = m, at
}

func (t *Timed) enlist(op int32) {
	var waiting int32
	var time float32
	needs := t.needs[t.needsFrom[op]:t.needsFrom[op+1]]
	t.meter.Charge(1 + len(needs)/2)
	for _, n := range needs {
		at := &t.reached[n.subgoal]
		if at.stamp != t.stamp {
			t.consider(n.subgoal)
		}
		switch {
		case t.marks[n.subgoal].cost != 0:
			t.waits = append(t.waits, wait{op, at.firstWait})
			at.firstWait = int32(len(t.waits) - 1)
			waiting++
		case n.takes && at.free > time:
			time = at.free
		case at.time > time:
			time = at.time
		}
	}
	if t.progress[op], t.readied[op] = (progress{waiting: waiting}), (readiness{time, t.stamp}); waiting == 0 {
		t.enabled = append(t.enabled, op)
	}
}

func (t *Timed) since(s *subgoal) (set, free float32) {
	t.meter.Charge(2)
	switch s.kind {
	case factTrue, factFalse:
		set, free := t.timeline.FactSince(task.Fact(s.index))
		return float32(set), float32(free)
	case numeric:
		s.quantity.expr.Leaves(func(leaf *expr.Expr) {
			if leaf.Op == expr.Fluent {
				set = max(set, float32(t.timeline.FluentSince(leaf.Index)))
			}
		})
	case defined, choice:
	}
	return set, set
}

func (t *Timed) release(id int32) {
	at, depth := t.reached[id], t.marks[id].depth
	for i := at.firstWait; i >= 0; i = t.waits[i].next {
		op := t.waits[i].operator
		t.meter.Charge(1)
		if at.time > t.readied[op].time {
			t.readied[op].time = at.time
		}
		p := &t.progress[op]
		p.cost += at.price
		if p.waiting--; p.waiting == 0 {
			t.fire(op, depth)
		}
	}
}

func (t *Timed) fire(id, depth int32) {
	op, base, end := &t.operators[id], t.progress[id].cost, t.readied[id].time
	t.meter.Charge(1 + len(op.contributions))
	var price, duration float32
	if a := op.action; a >= 0 {
		depth++
		// Fibonacci hashing gives each action its own share of the noise.
		mixed := (uint32(a) ^ t.Salt) * 0x9e3779b1
		noise := t.Noise * float32((mixed^mixed>>15)*0x9e3779b1>>8) * 0x1p-24
		price, duration = t.Prices[a]*(1+noise), t.Durations[a]
		if t.Confined[a] {
			// A time that was rounded up to a float32 must not miss its window.
			finish, possible := t.timeline.Finish(int(a), float64(end)*(1-0x1p-20))
			if !possible {
				t.progress[id].waiting = math.MaxInt32
				return
			}
			end = max(end, float32(finish))
		} else {
			end += duration
		}
		price += t.Haste * noise * duration
	}
	const ceiling = 1e30
	least := min(base+price+t.Haste*end, ceiling)
	for i := range op.contributions {
		g := &op.contributions[i]
		m, at := &t.marks[g.subgoal], &t.reached[g.subgoal]
		if at.stamp != t.stamp || least >= m.cost {
			continue
		}
		total, rank, repeats := min(base+price, ceiling), least, float32(1)
		if g.gain < m.shortfall {
			repeats = float32(t.uses(op, g, m.shortfall))
			total = min(base+price*repeats, ceiling)
			if rank = min(total+t.Haste*end, ceiling); rank >= m.cost {
				continue
			}
		}
		m.cost, m.repeats, m.supporter, m.depth = rank, repeats, link{id, int32(i)}, depth
		at.time, at.price = end, total
		t.open.push(g.subgoal, rank)
	}
}
