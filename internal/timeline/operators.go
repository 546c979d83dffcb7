package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

func (m *Model) readActions() {
	var lock task.Fact
	if m.Sequential {
		lock = m.addFact("(no step runs)", true)
	}
	actionOf := func(d *task.Definition) *task.Action {
		return &task.Action{Schema: d.Schema, Objects: d.Objects, Params: d.Params, Definition: d}
	}
	for _, d := range m.Task.Definitions {
		if d.Schema.Setting {
			m.Setters[d.Start.Effects[0].Updates[0].Fluent] = actionOf(d)
		}
	}
	for _, d := range m.Task.Definitions {
		if d.Schema.Setting {
			continue
		}
		parts := d.Happenings()
		if d.Durative != nil {
			parts[task.AtEnd].Effects = d.Durative.Closing()
		}
		if m.Sequential {
			parts[task.AtStart].Pre = task.AllOf(d.Start.Pre, task.Condition{True: []task.Fact{lock}})
		}
		if m.Sequential && d.Durative != nil {
			parts[task.AtStart].Effects = append(slices.Clip(d.Start.Effects), task.Effect{Delete: []task.Fact{lock}})
			parts[task.AtEnd].Effects = append(slices.Clip(parts[task.AtEnd].Effects), task.Effect{Add: []task.Fact{lock}})
		}
		if d.Durative == nil {
			m.newOp(actionOf(d), parts[task.AtStart])
		} else {
			m.readDurative(actionOf(d), parts)
		}
	}
}

func (m *Model) newOp(action *task.Action, start task.Happening) *Op {
	o := &Op{ID: len(m.Ops), Action: action}
	if action != nil {
		o.Bounds = action.Params
		for p := range o.Bounds {
			o.Params = append(o.Params, expr.ParamAt(p))
		}
	}
	o.Start = m.newSnap(o, start)
	m.Ops = append(m.Ops, o)
	return o
}

func (m *Model) newSnap(o *Op, h task.Happening) *Snap {
	s := &Snap{Op: o}
	s.Pre, s.Numeric = m.split(h.Pre)
	for _, e := range task.Tidied(h.Effects) {
		logic, change := task.Effect{When: e.When, Add: e.Add, Delete: e.Delete}, task.Effect{When: e.When}
		for _, u := range e.Updates {
			switch {
			case m.isClock(u.Fluent) || !m.Task.Matters(u.Fluent):
			case m.IsOpen(u.Fluent):
				change.Updates = append(change.Updates, u)
			default:
				logic.Updates = append(logic.Updates, u)
			}
		}
		switch {
		case !m.readsOpen(&e.When):
			s.Logic = append(s.Logic, logic)
		case len(e.Add)+len(e.Delete) > 0: // logic cannot follow it, so it is kept from happening
			s.Numeric = s.Numeric.And(task.Not(e.When))
			continue
		}
		if change.Updates != nil {
			s.Changes = append(s.Changes, change)
		}
	}
	s.Needs = s.Pre
	return s
}

// Holding returns the condition that a literal is true.
func Holding(l task.Literal) task.Condition {
	if l.IsPositive() {
		return task.Condition{True: []task.Fact{l.Fact()}}
	}
	return task.Condition{False: []task.Fact{l.Fact()}}
}

func provides(effects []task.Effect, l task.Literal) bool {
	return slices.ContainsFunc(effects, func(e task.Effect) bool { return slices.Contains(e.Literals(), l) })
}

// Restores reports whether the operator's end brings back a literal that its start took away, as it does a lock.
func (o *Op) Restores(l task.Literal) bool {
	return o.End != nil && provides(o.End.Logic, l) && provides(o.Start.Logic, l.Negated()) &&
		slices.Contains(o.Start.Pre.Literals(), l)
}

// leavesNoTrace reports whether a whole step changes nothing but what flows, and the cost.
func (m *Model) leavesNoTrace(o *Op) bool {
	for _, s := range o.Snaps() {
		for _, e := range slices.Concat(s.Logic, s.Changes) {
			if slices.ContainsFunc(e.Updates, func(u task.Update) bool { return m.Task.IsGuarded(u.Fluent) }) {
				return false
			}
			for _, l := range e.Literals() {
				// A fact that the start makes true and the end false is taken for a flag that the step runs.
				isFlag := provides(o.Start.Logic, l.Fact().Holds()) && provides(o.End.Logic, l.Fact().Fails())
				if !o.Restores(l) && !o.Restores(l.Negated()) && !isFlag {
					return false
				}
			}
		}
	}
	return true
}

// addRunningFacts lets logic alone pair each end with its start, and keep the timed literals of an atom in order.
func (m *Model) addRunningFacts() {
	require := func(s *Snap, l task.Literal, then task.Effect) {
		s.Pre, s.Needs = task.AllOf(s.Pre, Holding(l)), task.AllOf(s.Needs, Holding(l))
		s.Logic = task.Tidied(append(s.Logic, then))
	}
	for _, o := range m.Ops {
		if o.End != nil {
			o.running = m.addFact("(a step runs)", false)
			require(o.Start, o.running.Fails(), task.Effect{Add: []task.Fact{o.running}})
			require(o.End, o.running.Holds(), task.Effect{Delete: []task.Fact{o.running}})
		}
	}
	for _, chain := range m.timetable {
		for i, o := range chain {
			o.running, o.IsLast = m.addFact("(a timed literal is due)", i == 0), i+1 == len(chain)
		}
		for i, o := range chain {
			then := task.Effect{Delete: []task.Fact{o.running}}
			if i+1 < len(chain) {
				then.Add = []task.Fact{chain[i+1].running}
			}
			require(o.Start, o.running.Holds(), then)
		}
	}
}

func (m *Model) indexEffects() {
	m.Achievers, m.Writers = make([][]*Snap, 2*len(m.Task.Facts)), make([][]*Snap, len(m.fluents))
	for _, o := range m.Ops {
		for _, s := range o.Snaps() {
			for _, e := range s.Logic {
				for _, l := range e.Literals() {
					m.Achievers[l] = append(m.Achievers[l], s)
				}
				for _, u := range e.Updates {
					m.Writers[u.Fluent] = append(m.Writers[u.Fluent], s)
				}
			}
		}
	}
}
