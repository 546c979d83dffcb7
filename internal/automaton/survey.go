package automaton

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// Mark is a moment at which something changes while time passes.
type Mark struct {
	Time float64
	Kind MarkKind
}

// MarkKind says what changes.
type MarkKind uint8

// The kinds of mark. They may be joined as bits.
const (
	Opens  MarkKind = 1 << iota // an atom that an operator or a hazard reads becomes true
	Closes                      // or false
	Equals                      // the two sides of an equality meet
	Switch                      // an event fires, or a process starts or stops
)

type survey struct {
	marks                    []Mark
	mostMarks, stretchesLeft int
}

func (v *survey) isFull() bool { return len(v.marks) >= v.mostMarks || v.stretchesLeft <= 0 }

// Survey advances a state until a time, a fault, or about so many marks or stretches. It appends the marks in order.
func (sim *Simulator) Survey(marks []Mark, s task.State, until float64, mostMarks, mostStretches int) ([]Mark, Fault) {
	v := survey{marks, mostMarks, mostStretches}
	sim.survey = &v
	fault := sim.Advance(s, until)
	sim.survey = nil
	slices.SortFunc(v.marks, func(a, b Mark) int { return cmp.Compare(a.Time, b.Time) })
	return v.marks, fault
}

func (sim *Simulator) markCrossings(m *mode, s task.State, length float64) {
	v := sim.survey
	v.stretchesLeft--
	for i, atom := range m.atoms {
		a := &sim.Atoms[atom]
		if !a.wanted {
			continue
		}
		course, level := m.system.Output(i), a.edge()
		if a.Exact {
			level = 0
		}
		sim.meter.Charge(2 + len(course))
		sim.roots = course.Crossings(sim.roots[:0], level, length)
		for _, root := range sim.roots {
			kind := Closes
			if a.Exact {
				kind = Equals
			} else if course.Slope(root) > 0 {
				kind = Opens
			}
			v.marks = append(v.marks, Mark{sim.Now(s) + root, kind})
		}
	}
}
