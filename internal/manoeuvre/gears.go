package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// findShifts lists the actions that only change which controls apply or what they do, anywhere and for as long as
// one likes, as a gear lever does. Where to make them is part of the manoeuvre.
func (p *Planner) findShifts() {
	var facts []task.Fact
	var fluents []int
	note := func(c *task.Condition) { facts = slices.Concat(facts, c.True, c.False) }
	for _, c := range p.controls {
		c.op.Action.Pre.Walk(note)
		for i := range c.op.Action.Effects {
			c.op.Action.Effects[i].When.Walk(note)
		}
		fluents = append(fluents, c.op.Reads...)
	}
	isSetting := func(f int) bool { return slices.Contains(fluents, f) && p.catalog.Task.IsGuarded(f) }
	candidates := slices.DeleteFunc(slices.Clone(p.catalog.Operators), func(op *skeleton.Operator) bool {
		isTouched := func(m *movable) bool { return m.isAmong(op.Writes) || slices.ContainsFunc(m.guard, op.Achieves) }
		if op.Action == nil || op.Leg != nil || op.Steers || len(op.Visits) > 0 || p.readsPlace(&op.Pre) ||
			slices.ContainsFunc(op.Writes, p.isAxis) || slices.ContainsFunc(p.movables, isTouched) {
			return true
		}
		return !slices.ContainsFunc(op.Gives, func(l task.Literal) bool { return slices.Contains(facts, l.Fact()) }) && !slices.ContainsFunc(op.Writes, isSetting)
	})
	for _, op := range candidates {
		isLasting := func(l task.Literal) bool {
			return op.Achieves(l) && !slices.ContainsFunc(candidates, func(other *skeleton.Operator) bool { return other.Achieves(l.Negated()) })
		}
		isCounted := func(e task.Effect) bool {
			return slices.ContainsFunc(e.Updates, func(u task.Update) bool {
				return isSetting(u.Fluent) && !u.Assign && !u.Amount.Reads(expr.Fluent, u.Fluent)
			})
		}
		if !slices.ContainsFunc(op.Gives, isLasting) && !slices.ContainsFunc(op.Effects, isCounted) {
			p.shifts = append(p.shifts, op)
			p.settings = append(p.settings, slices.DeleteFunc(slices.Clone(op.Writes), func(f int) bool { return !isSetting(f) })...)
		}
	}
}

// gear is a state that shifts alone lead to, with the fewest that do so.
type gear struct {
	task.State
	shifts []*skeleton.Operator
	cost   float64
}

// mostGears caps those that a search tells apart.
const mostGears = 12

// gearsFrom returns the state's own gear first.
func (p *Planner) gearsFrom(s task.State) []gear {
	gears := []gear{{State: s}}
	for i := 0; i < len(gears); i++ {
		for _, op := range p.shifts {
			if len(gears) == mostGears || !op.Applies(gears[i].State) {
				continue
			}
			next := gears[i].Clone()
			if task.Apply(op.Effects, op.Params, next); p.gearOf(gears, next) < 0 {
				gears = append(gears, gear{next, append(slices.Clip(gears[i].shifts), op), max(0, p.costOf(next)-p.costOf(s))})
			}
		}
	}
	return gears
}

// gearOf returns which of some gears a state is in, or -1.
func (p *Planner) gearOf(gears []gear, s task.State) int {
	return slices.IndexFunc(gears, func(g gear) bool {
		return slices.Equal(g.Facts, s.Facts) && !slices.ContainsFunc(p.settings, func(f int) bool { return g.Values[f] != s.Values[f] })
	})
}

// gearbox holds the gears of a stage, and by each pair of them the way from one to the other, or nil.
type gearbox struct {
	gears   []gear
	changes [][]*gear
}

func (p *Planner) newGearbox(s task.State) gearbox {
	b := gearbox{gears: p.gearsFrom(s)}
	for _, from := range b.gears {
		ways, onward := make([]*gear, len(b.gears)), p.gearsFrom(from.State)
		for i := range onward {
			if to := p.gearOf(b.gears, onward[i].State); to >= 0 {
				ways[to] = &onward[i]
			}
		}
		b.changes = append(b.changes, ways)
	}
	return b
}

// inGear returns a copy of a state in another gear.
func (p *Planner) inGear(s task.State, g gear) task.State {
	s = task.State{Values: slices.Clone(s.Values), Facts: g.Facts}
	for _, f := range p.settings {
		s.Values[f] = g.Values[f]
	}
	return s
}

// after returns the state once a landmark's logic has been applied in the first gear that allows it, if any does.
func (p *Planner) after(op *skeleton.Operator, s task.State) (_ task.State, applies bool) {
	for _, g := range p.gearsFrom(s) {
		if op.Applies(g.State) {
			next := g.Clone()
			op.Advance(next)
			return next, true
		}
	}
	return s, false
}
