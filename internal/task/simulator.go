package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// Simulator takes states to their successors by the rules of the language. It holds scratch
// space, so each goroutine needs its own.
type Simulator struct {
	task  *Task
	fired []*Event
	sweep sweep
	// between and beforeEvent hold the state that a later phase or an event reads.
	between, beforeEvent State
	active               []*Effect
	// written holds, for each fluent, twice the number of the change that last wrote it, plus one
	// if that was an assignment.
	written   []uint64
	change    uint64
	near, due []int32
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
	for i := range step.Action.Phases {
		phase := &step.Action.Phases[i]
		if i > 0 {
			sim.between.CopyFrom(*into)
			from = sim.between
		}
		if !phase.Pre.Holds(from, step.Params) {
			return false
		}
		into.CopyFrom(from)
		if !sim.carryOut(phase.Effects, from, step.Params, into) {
			return false
		}
		for j := range phase.Breach {
			if _, breached := sim.sweep.first(&phase.Breach[j], from, *into, step.Params); breached {
				return false
			}
		}
		if !sim.settle(from, into) {
			return false
		}
	}
	return true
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
	return sim.settle(before, after)
}

// Fired returns the events that the last Start, Apply or Settle fired. The next one overwrites them.
func (sim *Simulator) Fired() []*Event { return sim.fired }

// Occurs returns the first moment, from 0 to 1, at which a swept condition holds while the fluents
// move in a straight line from before to after. The facts are those of after.
func (sim *Simulator) Occurs(c *Condition, before, after State) (moment float64, ok bool) {
	return sim.sweep.first(c, before, after, nil)
}

// carryOut applies effects, read in from, to into, which starts as a copy of it.
func (sim *Simulator) carryOut(effects []Effect, from State, params []float64, into *State) bool {
	sim.active = sim.active[:0]
	for i := range effects {
		if e := &effects[i]; e.When.IsEmpty() || e.When.Holds(from, params) {
			sim.active = append(sim.active, e)
			for _, f := range e.Delete {
				into.Facts.Remove(f)
			}
		}
	}
	sim.change += 2
	for _, e := range sim.active {
		for _, f := range e.Add {
			into.Facts.Add(f)
		}
		for _, u := range e.Updates {
			value, mark := u.Amount.Eval(from.Values, params), sim.change
			if u.Assign {
				mark++
			} else {
				value += into.Values[u.Fluent]
			}
			last := sim.written[u.Fluent]
			if clash := last > sim.change || last == sim.change && u.Assign; clash || !isFinite(value) {
				return false
			}
			into.Values[u.Fluent], sim.written[u.Fluent] = value, mark
		}
	}
	return true
}

func (sim *Simulator) settle(before State, after *State) bool {
	if len(sim.task.Forbidden) > 0 && sim.breaksConstraint(before, *after) {
		return false
	}
	if len(sim.task.Events) == 0 {
		return true
	}
	earlier := len(sim.fired)
	candidates := sim.task.eventIndex.candidates(before, *after, &sim.near)
	sim.due = sim.due[:0]
	for _, i := range candidates {
		if e := sim.task.Events[i]; e.Swept && sim.happens(e, before, *after) {
			sim.due = append(sim.due, i)
		}
	}
	for _, i := range sim.due {
		if !sim.fire(sim.task.Events[i], after) {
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
			return (changed || !e.Swept) && e.When.Holds(*after, nil) && !slices.Contains(sim.fired[earlier:], e)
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
	_, occurs := sim.Occurs(&e.When, before, after)
	return occurs
}

func (sim *Simulator) breaksConstraint(before, after State) bool {
	return slices.ContainsFunc(sim.task.forbiddenIndex.candidates(before, after, &sim.near), func(i int32) bool {
		return sim.happens(sim.task.Forbidden[i], before, after)
	})
}

func (sim *Simulator) fire(e *Event, s *State) bool {
	sim.fired = append(sim.fired, e)
	sim.beforeEvent.CopyFrom(*s)
	return sim.carryOut(e.Effects, sim.beforeEvent, nil, s)
}
