package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// Simulator takes states to their successors by the rules of the language. It holds scratch
// space, so each goroutine needs its own.
type Simulator struct {
	task *Task
	// fired holds the events of the latest step, and spent those that may not fire again yet.
	fired, spent []*Event
	lapses       []lapse
	sweep        sweep
	// between holds the state before a later phase or a stretch of a flow, and probe one within it.
	between, probe State
	active         []*Effect
	amounts        []float64
	// written holds, for each fluent, twice the number of the change that last wrote it, plus one
	// if that was an assignment.
	written []uint64
	change  uint64
	near    []int32
	due     []*Event
}

// NewSimulator returns a simulator of the task.
func (t *Task) NewSimulator() *Simulator {
	return &Simulator{task: t, written: make([]uint64, len(t.Fluents))}
}

// Start sets into to the initial state after its events, and reports whether the constraints hold.
func (sim *Simulator) Start(into *State) bool {
	into.CopyFrom(sim.task.Init)
	return sim.Settle(sim.task.Init, into)
}

// Apply sets into to the state after a step, and reports whether the step is allowed. If not, into
// holds nothing of use. It must not share memory with from.
func (sim *Simulator) Apply(from State, step Step, into *State) bool {
	sim.fired = sim.fired[:0]
	if !step.withinBounds() {
		return false
	}
	phases := step.Action.Phases
	if !phases[AtStart].Pre.Holds(from, step.Params) {
		return false
	}
	into.CopyFrom(from)
	if !sim.carryOut(phases[AtStart].Effects, step.Params, *into) || !sim.settle(from, into) {
		return false
	}
	if len(phases) == 1 {
		return true
	}
	if !sim.flow(&phases[OverAll], step.Params, into) || !phases[AtEnd].Pre.Holds(*into, step.Params) {
		return false
	}
	sim.between.CopyFrom(*into)
	return sim.carryOut(phases[AtEnd].Effects, step.Params, *into) && sim.settle(sim.between, into)
}

// withinBounds holds declared bounds exactly, and those from the precondition within tolerance.
func (s Step) withinBounds() bool {
	if len(s.Params) != len(s.Action.Params) {
		return false
	}
	for i, value := range s.Params {
		if bounds := s.Action.Params[i]; !bounds.Contains(value) || !isFinite(value) {
			at := slices.IndexFunc(s.Action.Schema.Parameters, func(v *pddl.Variable) bool { return v.Real && v.Slot == i })
			declared := s.Action.Schema.Parameters[at]
			isDuration := s.Action.Schema.Durative && i == len(s.Params)-1
			if !isFinite(value) || isDuration && value < 0 ||
				value < max(declared.Low, bounds.Low-pddl.Tolerance) || value > min(declared.High, bounds.High+pddl.Tolerance) {
				return false
			}
		}
	}
	return true
}

// Settle checks the constraints and fires the events that follow a change from before to after,
// and reports whether the change is allowed.
func (sim *Simulator) Settle(before State, after *State) bool {
	sim.fired = sim.fired[:0]
	sim.task.Derive(*after)
	return sim.settle(before, after)
}

// Fired returns the events that the last Start, Apply or Settle fired. The next one overwrites them.
func (sim *Simulator) Fired() []*Event { return sim.fired }

// Occurs returns the first moment, from 0 to 1, at which a swept condition holds while the fluents
// move in a straight line from before to after. The facts are those of after.
func (sim *Simulator) Occurs(c *Condition, before, after State) (moment float64, ok bool) {
	if spans := sim.sweep.moments(c, before, after, nil, pddl.Tolerance); len(spans) > 0 {
		return spans[0].From, true
	}
	return 0, false
}

// carryOut is the function Apply, and reports whether the effects agree and leave finite values.
func (sim *Simulator) carryOut(effects []Effect, params []float64, s State) bool {
	sim.active, sim.amounts = readEffects(effects, params, s, sim.active[:0], sim.amounts[:0])
	s.Change(sim.active, sim.amounts)
	sim.change += 2
	for _, e := range sim.active {
		for _, u := range e.Updates {
			last := sim.written[u.Fluent]
			if clash := last > sim.change || last == sim.change && u.Assign; clash || !isFinite(s.Values[u.Fluent]) {
				return false
			}
			sim.written[u.Fluent] = sim.change
			if u.Assign {
				sim.written[u.Fluent]++
			}
		}
	}
	sim.task.Derive(s)
	return true
}

func (sim *Simulator) settle(before State, after *State) bool {
	if len(sim.task.Forbidden) > 0 && sim.breaksConstraint(before, *after) {
		return false
	}
	sim.spent = sim.spent[:0]
	return len(sim.task.Events) == 0 || sim.cascade(before, after, nil)
}

// cascade fires the swept events of a change, and then each event that holds, but none that is
// spent. A due event, unless nil, fires even if it held for less than a rounding.
func (sim *Simulator) cascade(before State, after *State, due *Event) bool {
	earlier := len(sim.fired)
	candidates := sim.task.eventIndex.candidates(before, *after, &sim.near)
	sim.due = sim.due[:0]
	for _, i := range candidates {
		if e := sim.task.Events[i]; e.Swept && sim.happens(e, before, *after) && !slices.Contains(sim.spent, e) {
			sim.due = append(sim.due, e)
		}
	}
	if due != nil && !due.When.Holds(*after, nil) {
		sim.due = append(sim.due, due)
	}
	for _, e := range sim.due {
		if !sim.fire(e, after) {
			return false
		}
	}
	for {
		changed := len(sim.fired) > earlier
		if changed {
			candidates = sim.task.eventIndex.candidates(*after, *after, &sim.near)
		}
		next := slices.IndexFunc(candidates, func(i int32) bool {
			e := sim.task.Events[i]
			return (changed || !e.Swept) && e.When.Holds(*after, nil) && !slices.Contains(sim.spent, e)
		})
		if next < 0 {
			return !changed || !sim.breaksConstraint(*after, *after)
		}
		if !sim.fire(sim.task.Events[candidates[next]], after) {
			return false
		}
	}
}

func (sim *Simulator) happens(e *Event, before, after State) bool {
	if !e.Swept {
		return e.When.Holds(after, nil)
	}
	if gap := e.When.Collision(); gap != nil {
		return e.When.FactsHold(after.Facts) && sim.ComeWithin(pddl.Tolerance, gap, before, after)
	}
	_, occurs := sim.Occurs(&e.When, before, after)
	return occurs
}

func (sim *Simulator) breaksConstraint(before, after State) bool {
	return slices.ContainsFunc(sim.task.forbiddenIndex.candidates(before, after, &sim.near), func(i int32) bool {
		return sim.happens(sim.task.Forbidden[i], before, after)
	})
}

func (sim *Simulator) fire(e *Event, s *State) bool {
	sim.fired, sim.spent = append(sim.fired, e), append(sim.spent, e)
	return sim.carryOut(e.Effects, nil, *s)
}
