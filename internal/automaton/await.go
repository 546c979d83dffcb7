package automaton

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// An operator is put off through at most mostAwaited marks, each within awaitedStretches.
const mostAwaited, awaitedStretches = 12, 32

// Await lengthens each wait of a plan whose operator needs an event that has yet to fire, by at most the patience. No
// derivative tells of that, since what the event changes is discrete. It ignores continuous atoms and hazards, and
// reports whether the rest then holds.
func (sim *Simulator) Await(plan []Happening, patience float64) bool {
	sim.lenient = true
	defer func() { sim.lenient = false }()
	s, fault := sim.Start()
	for i := 0; i < len(plan) && !fault.Stops(); i++ {
		h, from := &plan[i], sim.Now(s)
		if fault = sim.Advance(s, from+h.Wait); fault.Stops() {
			break
		}
		if op := &sim.Operators[h.Operator]; !sim.MayHold(&op.Pre, s) {
			if !sim.awaitGuard(s, op, sim.Now(s)+patience) {
				return false
			}
			h.Wait = sim.Now(s) - from
		}
		fault = sim.Take(s, h.Operator, h.Params)
	}
	return !fault.Stops()
}

func (sim *Simulator) awaitGuard(s task.State, op *Operator, until float64) bool {
	if !slices.ContainsFunc(sim.Events, func(e Event) bool { return e.usage.Interferes(op.usage) }) {
		return false
	}
	for range mostAwaited {
		if sim.Survey(s, until, 1, awaitedStretches).Fault.Stops() || sim.Now(s) >= until {
			break
		}
		if sim.MayHold(&op.Pre, s) {
			return !sim.Advance(s, sim.Now(s)+eventMargin).Stops()
		}
	}
	return false
}
