package automaton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/ode"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Simulator takes states through happenings and through time. Each goroutine needs its own.
type Simulator struct {
	*Model
	meter *work.Meter
	modes map[string]*mode
	// survey and trace, unless nil, record the run in hand.
	survey *survey
	trace  *tracer
	tracer tracer
	// lenient takes the continuous atoms of preconditions as true, and lets hazards pass.
	lenient bool

	active  []byte
	armed   []bool
	roots   []float64
	effects []*task.Effect
	amounts []float64
	// firings lists the events of the latest cascade.
	firings []int
}

// NewSimulator returns one that charges its work to a meter.
func (m *Model) NewSimulator(meter *work.Meter) *Simulator {
	const byteBits = 8
	return &Simulator{
		Model: m, meter: meter, modes: map[string]*mode{},
		active: make([]byte, len(m.Processes)/byteBits+1), armed: make([]bool, len(m.Atoms)),
	}
}

// Fault is why a run cannot go on. The zero value is none.
type Fault struct {
	Kind FaultKind
	// Index is that of a hazard, a fluent or an atom, as the kind says.
	Index int
}

// FaultKind tells faults apart.
type FaultKind uint8

// The kinds of fault, each with what its index means.
const (
	None         FaultKind = iota
	Inapplicable           // a precondition fails
	Breach                 // a hazard
	Undefined              // a fluent that is read with no value, or would be left with none
	Chatter                // an atom that changes its truth without end
	Runaway                // the equations have a pole, or are too stiff
)

// Stops reports whether there is a fault.
func (f Fault) Stops() bool { return f.Kind != None }

// Start returns the initial state, after the events that hold in it.
func (sim *Simulator) Start() (task.State, Fault) {
	s := sim.Init.Clone()
	sim.Task.Derive(s)
	return s, sim.settle(s)
}

// Take applies an operator in place, and fires the events that follow.
func (sim *Simulator) Take(s task.State, operator int, params []float64) Fault {
	op := &sim.Operators[operator]
	for i, p := range op.Params {
		s.Values[p.Fluent] = params[i]
	}
	if !sim.holds(&op.Pre, s, sim.lenient) || operator == sim.Finish && !sim.lenient && !sim.goalLasts(s) {
		return Fault{Kind: Inapplicable}
	}
	if operator >= sim.Finish {
		return Fault{}
	}
	if fault := sim.apply(op.Effects, s); fault.Stops() {
		return fault
	}
	sim.rearm(s)
	return sim.settle(s)
}

// goalLasts reports whether no later timed literal undoes the goal.
func (sim *Simulator) goalLasts(s task.State) bool {
	now := sim.Now(s)
	s = s.Clone()
	for _, timed := range sim.Task.Timetable {
		if timed.Time > now {
			task.Apply([]task.Effect{timed.Effect}, nil, s)
			if sim.Task.Derive(s); !sim.Task.Goal.Holds(s, nil) {
				return false
			}
		}
	}
	return true
}

// rearm lets every event fire again, as it may after a happening.
func (sim *Simulator) rearm(s task.State) {
	for i := range sim.Events {
		s.Facts.Remove(sim.Events[i].spent)
	}
}

// apply carries out effects, each of which reads the state before them all.
func (sim *Simulator) apply(effects []Effect, s task.State) Fault {
	active, amounts := sim.effects[:0], sim.amounts[:0]
	for i := range effects {
		if e := &effects[i]; sim.Holds(&e.Guard, s) {
			active = append(active, &e.Effect)
			for _, u := range e.Updates {
				amount := u.Amount.Eval(s.Values, nil)
				if math.IsNaN(amount) || !u.Assign && math.IsNaN(s.Values[u.Fluent]) {
					return undefinedIn(u, s)
				}
				amounts = append(amounts, amount)
			}
		}
	}
	sim.effects, sim.amounts = active, amounts
	sim.meter.Charge(2 + len(effects) + len(amounts))
	if sim.trace != nil {
		sim.trace.jump(active, s)
	}
	s.Change(active, amounts)
	sim.Task.Derive(s)
	return Fault{}
}

// undefinedIn blames a fluent with no value that an update reads, or else the one that it changes.
func undefinedIn(u task.Update, s task.State) Fault {
	for _, f := range FluentsOf(u.Amount) {
		if math.IsNaN(s.Values[f]) {
			return Fault{Undefined, f}
		}
	}
	return Fault{Undefined, u.Fluent}
}

// settle fires, one at a time and each once, the first event that holds and is not spent. Then it checks the hazards.
func (sim *Simulator) settle(s task.State) Fault {
	sim.firings = sim.firings[:0]
	if fault := sim.breach(s, len(sim.Hazards)-sim.constraints); fault.Stops() {
		return fault
	}
	for i := range sim.Events {
		if e := &sim.Events[i]; s.Facts.Has(e.spent) && !sim.Holds(&e.When, s) {
			s.Facts.Remove(e.spent)
		}
	}
	for {
		sim.meter.Charge(1 + len(sim.Events))
		due := 0
		for due < len(sim.Events) && !sim.isDue(due, s) {
			due++
		}
		if due == len(sim.Events) {
			break
		}
		e := &sim.Events[due]
		if fault := sim.apply(e.Effects, s); fault.Stops() {
			return fault
		}
		if e.isLiteral {
			sim.rearm(s)
		}
		s.Facts.Add(e.spent)
		s.Values[sim.fired], sim.firings = sim.Now(s), append(sim.firings, due)
	}
	for _, i := range sim.firings {
		if e := &sim.Events[i]; !sim.Holds(&e.When, s) {
			s.Facts.Remove(e.spent)
		}
	}
	return sim.breach(s, 0)
}

func (sim *Simulator) isDue(event int, s task.State) bool {
	e := &sim.Events[event]
	return !s.Facts.Has(e.spent) && sim.Holds(&e.When, s) && (sim.trace == nil || sim.trace.probed != sim.Probe(event))
}

// breach returns the first hazard, from one on, that is met.
func (sim *Simulator) breach(s task.State, from int) Fault {
	sim.meter.Charge(len(sim.Hazards) - from)
	for i := from; i < len(sim.Hazards) && !sim.lenient; i++ {
		if sim.Holds(&sim.Hazards[i].When, s) {
			return Fault{Breach, i}
		}
	}
	return Fault{}
}

// mode is the system of equations while a set of processes is active.
type mode struct {
	system *ode.System
	// atoms lists those that it may change, which are the system's outputs.
	atoms []int
}

// mostModes caps those that are kept compiled.
const mostModes = 1 << 11

func (sim *Simulator) modeOf(s task.State) *mode {
	clear(sim.active)
	sim.meter.Charge(3 + len(sim.Processes)/2)
	for i := range sim.Processes {
		if sim.Holds(&sim.Processes[i].When, s) {
			sim.active[i>>3] |= 1 << (i & 7)
		}
	}
	if known := sim.modes[string(sim.active)]; known != nil {
		return known
	}
	var rates []ode.Rate
	moves := make([]bool, len(s.Values))
	sim.eachRate(func(_ *Process, u task.Update) {
		rates, moves[u.Fluent] = append(rates, ode.Rate{Variable: u.Fluent, Amount: u.Amount}), true
	})
	m := &mode{}
	var outputs []*expr.Expr
	for i := range sim.Atoms {
		if a := &sim.Atoms[i]; slices.ContainsFunc(a.Reads, func(f int) bool { return moves[f] }) {
			m.atoms, outputs = append(m.atoms, i), append(outputs, a.Expr)
		}
	}
	m.system = ode.Compile(rates, outputs)
	const compileWork = 60
	sim.meter.Charge(len(sim.Atoms) + compileWork*(len(rates)+len(outputs)))
	if len(sim.modes) == mostModes {
		clear(sim.modes)
	}
	sim.modes[string(sim.active)] = m
	return m
}

// eachRate visits the rates of the mode that was last asked for.
func (sim *Simulator) eachRate(visit func(*Process, task.Update)) {
	for i := range sim.Processes {
		if sim.active[i>>3]&(1<<(i&7)) != 0 {
			for _, u := range sim.Processes[i].Rates {
				visit(&sim.Processes[i], u)
			}
		}
	}
}
