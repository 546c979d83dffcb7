package heuristic

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// Aim is what a step's real parameters should be chosen for: to raise Quantity, an expression of
// fluents, to Level. With no Quantity, any values will do.
type Aim struct {
	Quantity *expr.Expr
	Level    float64
}

// Move is an action that meets a subgoal of a relaxed plan when taken Repeats times.
type Move struct {
	Action  *task.Action
	Repeats int
	Aim     Aim
}

// Stepper takes real steps on behalf of a relaxation.
type Stepper interface {
	// State returns the current state, which the next step may overwrite.
	State() task.State
	// Step takes an action if it is allowed, and reports whether it was.
	Step(a *task.Action, aim Aim) bool
}

// Walker is a Stepper that can go back.
type Walker interface {
	Stepper
	// Save remembers the walk so far under a small number, and Restore goes back to it.
	Save(slot int)
	Restore(slot int)
}

// maxRepeats bounds a run of one action.
const maxRepeats = 100_000

// Moves returns the moves that can start the last relaxed plan, or stand in for one that does.
// It must directly follow Estimate.
func (r *Relaxation) Moves() []Move {
	r.moves = r.moves[:0]
	add := func(l link) {
		op, g := &r.operators[l.operator], r.contribution(l)
		if p := r.progress[l.operator]; op.action < 0 || p.waiting != 0 || p.cost > 0 {
			return
		}
		repeats, shortfall := 1.0, r.marks[g.subgoal].shortfall
		if gain := g.gainAt(&r.view); gain < shortfall && gain > 0 {
			repeats = min(math.Ceil(shortfall/gain), maxRepeats)
		} else if gain < shortfall {
			return
		}
		r.moves = append(r.moves, Move{Action: r.task.Actions[op.action], Repeats: int(repeats), Aim: r.aim(g.subgoal, 0)})
	}
	for _, p := range r.plan {
		add(r.marks[p.subgoal].supporter)
	}
	for _, p := range r.plan {
		if m := &r.marks[p.subgoal]; m.depth == 1 {
			r.meter.Charge(len(r.subgoals[p.subgoal].achievers))
			for _, l := range r.subgoals[p.subgoal].achievers {
				if l != m.supporter {
					add(l)
				}
			}
		}
	}
	return r.moves
}

// aim returns the aim of meeting a subgoal with something to spare.
func (r *Relaxation) aim(id int32, spare float64) Aim {
	s := &r.subgoals[id]
	if s.kind != numeric || s.quantity.params != nil {
		return Aim{}
	}
	if s.floor > 0 {
		const margin = 1e-3 // safely past a strict comparison
		spare += margin
	}
	return Aim{Quantity: s.quantity.expr, Level: spare}
}

// repeat takes an operator's action until the subgoal is met with something to spare, or the action
// is not allowed or stops helping. It reports whether it took any step.
func (r *Relaxation) repeat(w Stepper, operator, id int32, spare float64) bool {
	s, action := &r.subgoals[id], r.task.Actions[r.operators[operator].action]
	aim := r.aim(id, spare)
	for count := range maxRepeats {
		var before float64
		if s.kind == numeric {
			before = s.quantity.at(&r.view)
		}
		if !w.Step(action, aim) {
			return count > 0
		}
		r.view.look(r.graph, w.State())
		if s.kind != numeric {
			break
		}
		if after := s.quantity.at(&r.view); !(after > before) || after >= s.floor+spare {
			break
		}
	}
	return true
}

// Follow carries out as much of the last relaxed plan as it can, from the state of that Estimate.
// It takes first what spoils the least of the rest and, when stuck, any other action that meets
// one of the plan's subgoals.
func (r *Relaxation) Follow(w Stepper) {
	r.view.look(r.graph, w.State())
	if r.wanted == nil {
		r.wanted = make([]int32, len(r.task.Facts))
	}
	pending := r.plan
	for _, p := range pending {
		r.want(p, 1)
	}
	for len(pending) > 0 {
		next, operator := r.nextPlanned(pending)
		if next < 0 {
			break
		}
		p := pending[next]
		r.want(p, -1)
		pending = slices.Delete(pending, next, next+1)
		if operator >= 0 {
			r.repeat(w, operator, p.subgoal, 0)
		}
	}
	for _, p := range pending {
		r.want(p, -1)
	}
	r.plan = r.plan[:0]
}

// want counts the pending actions that need each fact.
func (r *Relaxation) want(p planned, change int32) {
	for _, f := range r.task.Actions[r.operators[p.operator].action].Pre.True {
		r.wanted[f] += change
	}
}

// nextPlanned picks the entry to deal with, and the operator for it, or -1 if it is met already.
func (r *Relaxation) nextPlanned(pending []planned) (next int, operator int32) {
	next, operator = -1, -1
	least := int32(math.MaxInt32)
	for i, p := range pending {
		r.meter.Charge(4)
		if !r.ready(p.operator, &r.view) {
			continue
		}
		if r.met(p.subgoal, &r.view) {
			return i, -1
		}
		var harm int32
		for _, f := range r.operators[p.operator].effect.Delete {
			harm += max(r.wanted[f]-1, 0)
		}
		if harm < least {
			next, operator, least = i, p.operator, harm
		}
		if harm == 0 {
			break
		}
	}
	for i := 0; i < len(pending) && next < 0; i++ {
		if r.met(pending[i].subgoal, &r.view) {
			continue
		}
		for _, l := range r.subgoals[pending[i].subgoal].achievers {
			r.meter.Charge(3)
			if r.operators[l.operator].action >= 0 && r.ready(l.operator, &r.view) && r.contribution(l).gainAt(&r.view) > 0 {
				return i, l.operator
			}
		}
	}
	return next, operator
}
