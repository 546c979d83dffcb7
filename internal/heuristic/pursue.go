package heuristic

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// Pursuit meets the goals one at a time by means-ends analysis: it commits to a subgoal's cheapest
// supporter, meets that one's needs in the same way, and takes it. Unlike a search by estimates, it
// keeps going when a step uses up what an earlier one made.
type Pursuit struct {
	Walker Walker
	// Random, if set, sometimes changes the order of subgoals.
	Random *rand.Rand
	// Going is asked before each exploration, and ends the pursuit by returning false.
	Going func() bool
	// Reached is called after each goal.
	Reached func()

	r *Relaxation
	// starved is the last numeric subgoal that could not be met, or -1.
	starved int32
}

const (
	maxNesting = 40
	// maxSetbacks bounds the supporters tried for one subgoal.
	maxSetbacks = 3
)

// Run pursues the goals until all hold or none of the rest can be met.
func (p *Pursuit) Run(r *Relaxation) {
	p.r = r
	r.view.look(r.graph, p.Walker.State())
	var open, failed []int32
	for p.Going() {
		open = slices.DeleteFunc(p.unmet(open[:0], r.goals), func(id int32) bool { return slices.Contains(failed, id) })
		if len(open) == 0 {
			return
		}
		goal := r.explore(open, 1+p.deviation(len(open)))
		if goal < 0 {
			return
		}
		if p.meetGoal(goal) {
			p.Reached()
		} else if failed = append(failed, goal); len(failed) > maxSetbacks {
			return
		}
	}
}

// deviation returns 0, or now and then another number below n.
func (p *Pursuit) deviation(n int) int {
	const oneIn = 6
	if p.Random == nil || p.Random.IntN(oneIn) > 0 {
		return 0
	}
	return p.Random.IntN(n)
}

func (p *Pursuit) unmet(into, ids []int32) []int32 {
	for _, id := range ids {
		if !p.r.met(id, &p.r.view) {
			into = append(into, id)
		}
	}
	return into
}

func (p *Pursuit) restore(slot int) {
	p.Walker.Restore(slot)
	p.r.view.look(p.r.graph, p.Walker.State())
}

// meetGoal tries a goal and, if something runs out on the way, tries again after stocking up on it.
func (p *Pursuit) meetGoal(goal int32) bool {
	p.Walker.Save(0)
	p.starved = -1
	if p.meet(goal, 0, 1) {
		return true
	}
	p.restore(0)
	return false
}

// meet makes a subgoal true, with as much to spare as comes easily. If it fails, the walk may have
// moved on.
func (p *Pursuit) meet(id int32, spare float64, nesting int) bool {
	r := p.r
	if nesting > maxNesting {
		return false
	}
	bans := len(r.banned)
	r.blocked[id] = true
	defer func() { r.blocked[id], r.banned = false, r.banned[:bans] }()
	for !r.met(id, &r.view) {
		if len(r.banned) >= bans+maxSetbacks || !p.Going() || r.explore([]int32{id}, 1) < 0 {
			return false
		}
		m := r.marks[id]
		p.Walker.Save(nesting)
		if !p.use(m, id, spare, nesting) {
			p.restore(nesting)
			r.banned = append(r.banned, m.supporter.operator)
		}
	}
	return true
}

// use prepares for a subgoal's supporter and takes it. It reports whether that brought the subgoal nearer.
func (p *Pursuit) use(m mark, id int32, spare float64, nesting int) bool {
	r := p.r
	op := &r.operators[m.supporter.operator]
	repeats := float64(m.repeats)
	if gain := r.gift(m.supporter).gainAt(&r.view); gain > 0 && m.shortfall > 0 {
		repeats = (m.shortfall + spare) / gain
	}
	if !p.prepare(op, repeats, nesting) {
		return false
	}
	before := r.subgoals[id].shortfall(&r.view)
	if op.action >= 0 && !r.met(id, &r.view) && !r.repeat(p.Walker, m.supporter.operator, id, spare) {
		return false
	}
	return r.met(id, &r.view) || r.subgoals[id].shortfall(&r.view) < before
}

// prepare meets an operator's needs, those with the longest chain of supporters first, since the
// steps of a long chain tend to undo a short one. The marks must be those of the current state.
func (p *Pursuit) prepare(op *operator, repeats float64, nesting int) bool {
	r := p.r
	var open []int32
	for round := range 3*len(op.needs) + 1 {
		if open = p.unmet(open[:0], op.needs); len(open) == 0 {
			return true
		}
		if slices.ContainsFunc(open, func(need int32) bool { return r.blocked[need] }) ||
			round > 0 && len(open) > 1 && (!p.Going() || r.explore(open, len(open)) < 0) {
			return false
		}
		slices.SortStableFunc(open, func(a, b int32) int { return int(r.marks[b].depth - r.marks[a].depth) })
		need := open[p.deviation(len(open))]
		if !p.meet(need, p.consumption(op, need, repeats), nesting+1) {
			return false
		}
	}
	return false
}

// consumption returns how much of a need's quantity goes before the last of an operator's uses.
func (p *Pursuit) consumption(op *operator, need int32, repeats float64) float64 {
	r := p.r
	s := &r.subgoals[need]
	if s.kind != numeric || op.action < 0 || !task.IsLinear(s.quantity.expr) {
		return 0
	}
	params := r.task.Actions[op.action].Params
	_, weights, parts := task.Terms(s.quantity.expr)
	var least, most float64
	for i, part := range parts {
		if u := updateOf(op.effect, part.Index); u.Amount != nil && !u.Assign {
			change := r.view.rangeOf(u.Amount, params)
			low, high := -weights[i]*change.Low, -weights[i]*change.High
			least, most = least+min(low, high), most+max(low, high)
		}
	}
	if least == most {
		repeats = math.Ceil(repeats)
	}
	if used := most*repeats - max(least, 0); used > 0 && !math.IsInf(used, 0) {
		return used
	}
	return 0
}
