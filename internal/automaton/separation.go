package automaton

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// eventMargin is the time that an operator keeps from an event or a switch that it rests on. The language asks for none,
// but validators find those moments to different accuracies, and VAL takes an event for a happening.
const eventMargin = 2 * plan.LeastSeparation

// endMargin is the same for the end of the plan, which interferes with nothing.
const endMargin = 1e-4

// timeRounding is the error in a time that is put down to rounding.
const timeRounding = 1e-10

// Interfere reports whether two operators must be kept the separation apart.
func (m *Model) Interfere(a, b int) bool {
	one, other := &m.Operators[a], &m.Operators[b]
	switch {
	case a == m.Finish || b == m.Finish:
		return false
	case one.Partner == b:
		return one.Definition.Params[len(one.Definition.Params)-1].High >= m.Separation
	default:
		return one.usage.Interferes(other.usage)
	}
}

// literalsAround returns the times of the nearest timed literals that interfere with an operator, up to a time and after.
func (m *Model) literalsAround(operator int, time float64) (before, after float64) {
	before, after = math.Inf(-1), math.Inf(1)
	if operator == m.Finish {
		return before, after
	}
	usage := m.Operators[operator].usage
	split, _ := slices.BinarySearchFunc(m.literals, time+2*timeRounding, func(l timedUsage, t float64) int { return cmp.Compare(l.time, t) })
	for _, l := range slices.Backward(m.literals[:split]) {
		if l.usage.Interferes(usage) {
			before = l.time
			break
		}
	}
	for _, l := range m.literals[split:] {
		if l.usage.Interferes(usage) {
			return before, l.time
		}
	}
	return before, after
}

// Earliest returns the first time for an operator, from a state's own and a given one on, that is clear of the timed
// literals and of the latest event.
func (m *Model) Earliest(s task.State, operator int, time float64) float64 {
	now := m.Now(s)
	if time = max(time, now); !m.Operators[operator].isPunctual && operator != m.Finish {
		time = max(time, s.Values[m.fired]+eventMargin)
	}
	for {
		before, after := m.literalsAround(operator, time)
		switch {
		case after-time < m.Separation-timeRounding:
			time = after + m.Separation
		case time-before < m.Separation-timeRounding:
			time = before + m.Separation
		case time-now < timeRounding:
			return now
		default:
			return time
		}
	}
}
