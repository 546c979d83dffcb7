package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// readTimetable makes an operator of each timed change to one atom.
func (m *Model) readTimetable() {
	for _, timed := range m.Task.Timetable {
		var changes []task.Effect
		for one := range slices.Chunk(timed.Add, 1) {
			changes = append(changes, task.Effect{Add: one})
		}
		for one := range slices.Chunk(timed.Delete, 1) {
			changes = append(changes, task.Effect{Delete: one})
		}
		for one := range slices.Chunk(timed.Updates, 1) {
			changes = append(changes, task.Effect{Updates: one})
		}
		for one := range slices.Chunk(changes, 1) {
			if s := m.newSnap(nil, task.Happening{Effects: one}); len(s.Changes)+len(task.Tidied(s.Logic)) > 0 {
				o := m.newOp(nil, task.Happening{Effects: one})
				o.IsTimed, o.Time = true, timed.Time
			}
		}
	}
}

// outlastTimetable returns the condition that every timed literal which undoes a part of the goal has happened.
func (m *Model) outlastTimetable() (passed task.Condition) {
	for _, o := range m.Ops {
		undoes := func(l task.Literal) bool { return provides(o.Start.Logic, l.Negated()) }
		if o.IsTimed && slices.ContainsFunc(m.Task.Goal.Literals(), undoes) {
			f := m.addFact("(a timed literal has happened)", false)
			o.Start.Logic, passed.True = append(o.Start.Logic, task.Effect{Add: []task.Fact{f}}), append(passed.True, f)
		}
	}
	return passed
}
