package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// movable is something that may be in the way, and need not stay there. A cargo has fluents, which the controls
// move while the guard holds, or which a landmark sets from the axes. A gate has none, and is there under its guard.
type movable struct {
	fluents []int
	guard   []task.Literal
}

const (
	// leastCargo is the number of fluents that make a place.
	leastCargo = 2
	// A cargo is put out of the way by farAway times the size of the map.
	farAway = 100
)

func (m *movable) isGate() bool { return m.fluents == nil }

func (m *movable) isGuarded(facts task.FactSet) bool {
	return len(m.guard) > 0 && !slices.ContainsFunc(m.guard, func(l task.Literal) bool { return !l.In(facts) })
}

func (m *movable) isCarried(facts task.FactSet) bool { return !m.isGate() && m.isGuarded(facts) }

func (m *movable) isAmong(fluents []int) bool {
	return slices.ContainsFunc(m.fluents, func(f int) bool { return slices.Contains(fluents, f) })
}

// isShiftedBy reports whether a landmark opens a gate, or decides where a cargo comes to rest.
func (m *movable) isShiftedBy(op *skeleton.Operator, before, after task.FactSet) bool {
	if m.isGuarded(before) && (op.IsGoal() && !m.isGate() || !m.isGuarded(after)) {
		return true
	}
	return m.guard == nil && m.isAmong(op.Writes)
}

// without returns a state from which some movables are gone.
func (p *Planner) without(s task.State, gone []*movable) task.State {
	s = s.Clone()
	for i, m := range gone {
		for _, f := range m.fluents {
			s.Values[f] += float64(i+1) * farAway * (p.catalog.Scales.Magnitude + p.catalog.Scales.Extent)
		}
		if l := m.guard; m.isGate() && l[0].IsPositive() {
			s.Facts.Remove(l[0].Fact())
		} else if m.isGate() {
			s.Facts.Add(l[0].Fact())
		}
	}
	return s
}

// bystanders lists the movables that are there in a state, and that have no part in a landmark.
func (p *Planner) bystanders(op *skeleton.Operator, s task.State) []*movable {
	return slices.DeleteFunc(slices.Clone(p.movables), func(m *movable) bool {
		if m.isGate() {
			return !m.isGuarded(s.Facts) || slices.Contains(op.Needs, m.guard[0])
		}
		return m.isCarried(s.Facts) || m.isAmong(op.Reads) || m.isAmong(op.Writes)
	})
}

// guardOf returns the literals that hold whenever a control changes a fluent.
func (p *Planner) guardOf(fluent int) (guard []task.Literal) {
	isFirst := true
	for _, c := range p.controls {
		for _, e := range c.op.Action.Effects {
			if !slices.ContainsFunc(e.Updates, func(u task.Update) bool { return u.Fluent == fluent }) {
				continue
			}
			own := slices.Concat(c.op.Needs, e.When.Literals())
			if isFirst {
				guard, isFirst = own, false
			}
			guard = slices.DeleteFunc(guard, func(l task.Literal) bool { return !slices.Contains(own, l) })
		}
	}
	return guard
}

// findCargo groups the fluents that move with the vehicle only under facts of their own, or that are put where it is.
func (p *Planner) findCargo() {
	t, steered := p.catalog.Task, []int{}
	add := func(m *movable) {
		if len(m.fluents) >= leastCargo && !slices.ContainsFunc(m.fluents, p.isCargo) {
			p.movables = append(p.movables, m)
		}
	}
	for _, c := range p.controls {
		written := slices.DeleteFunc(slices.Clone(c.op.Writes), func(f int) bool { return !t.IsGuarded(f) })
		steered = append(steered, written...)
		var guards [][]task.Literal
		for _, f := range written {
			guards = append(guards, p.guardOf(f))
		}
		var groups []*movable
		for i, f := range written {
			// What the vehicle's own moves need is the least that any of these needs.
			common := slices.MinFunc(guards, func(a, b []task.Literal) int { return len(a) - len(b) })
			guard := slices.DeleteFunc(slices.Clone(guards[i]), func(l task.Literal) bool { return slices.Contains(common, l) })
			if at := slices.IndexFunc(groups, func(m *movable) bool { return slices.Equal(m.guard, guard) }); at >= 0 {
				groups[at].fluents = append(groups[at].fluents, f)
			} else if len(guard) > 0 {
				groups = append(groups, &movable{[]int{f}, guard})
			}
		}
		for _, m := range groups {
			add(m)
		}
	}
	isSteered := func(e *expr.Expr) bool { return e.Op == expr.Fluent && slices.Contains(steered, e.Index) }
	for _, op := range p.catalog.Operators {
		m := &movable{}
		for _, e := range op.Effects {
			for _, u := range e.Updates {
				if u.Assign && t.IsGuarded(u.Fluent) && !slices.Contains(steered, u.Fluent) && u.Amount.Any(isSteered) {
					m.fluents = append(m.fluents, u.Fluent)
				}
			}
		}
		add(m)
	}
}

func (p *Planner) isCargo(fluent int) bool {
	return slices.ContainsFunc(p.movables, func(m *movable) bool { return slices.Contains(m.fluents, fluent) })
}

// findGates lists the facts under which a fixed shape is in the way of a body, and which a landmark can undo.
func (p *Planner) findGates() {
	for _, h := range p.catalog.Unrouted {
		if l, isGated := p.gateOf(h); isGated && !slices.ContainsFunc(p.movables, func(m *movable) bool { return slices.Contains(m.guard, l) }) {
			p.movables = append(p.movables, &movable{guard: []task.Literal{l}})
		}
	}
}

// gateOf returns the literal that keeps a fixed obstacle in place. A fact that comes true later and guards
// every obstacle alike is none: it puts the moving body there, as with a load that is held.
func (p *Planner) gateOf(h *structure.Hazard) (_ task.Literal, isGated bool) {
	bodies, collides := h.Collision()
	if !collides || !h.IsFatal() || !bodies[1].IsFixed() {
		return 0, false
	}
	for _, l := range h.When.Literals() {
		undoes := func(op *skeleton.Operator) bool { return op.Action != nil && op.Achieves(l.Negated()) }
		isOwn := func(other *structure.Hazard) bool {
			pair, collides := other.Collision()
			return collides && pair[0].Shape == bodies[0].Shape && !slices.Contains(other.When.Literals(), l)
		}
		if slices.ContainsFunc(p.catalog.Operators, undoes) && (l.In(p.catalog.Start.Facts) || slices.ContainsFunc(p.catalog.Unrouted, isOwn)) {
			return l, true
		}
	}
	return 0, false
}
