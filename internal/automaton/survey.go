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

// Survey is what happens while time passes.
type Survey struct {
	// Marks are in order of time.
	Marks []Mark
	// Fired lists the events that fire.
	Fired []int
	Fault Fault
}

type survey struct {
	Survey
	mostMarks, stretchesLeft int
}

func (v *survey) isFull() bool { return len(v.Marks) >= v.mostMarks || v.stretchesLeft <= 0 }

// Survey advances a state until a time, a fault, or about so many marks or stretches.
func (sim *Simulator) Survey(s task.State, until float64, mostMarks, mostStretches int) Survey {
	v := survey{Survey{Marks: make([]Mark, 0, mostMarks)}, mostMarks, mostStretches}
	sim.survey = &v
	v.Fault = sim.Advance(s, until)
	sim.survey = nil
	slices.SortFunc(v.Marks, func(a, b Mark) int { return cmp.Compare(a.Time, b.Time) })
	return v.Survey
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
			v.Marks = append(v.Marks, Mark{sim.Now(s) + root, kind})
		}
	}
}
