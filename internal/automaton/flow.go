package automaton

import (
	"math"

	"github.com/mxplan/mxplan/internal/task"
)

const (
	// hysteresis is how far past its edge an atom is taken, so that rounding cannot undo the change. It grows by
	// relativeHysteresis times the expression's constant.
	hysteresis, relativeHysteresis = 1e-10, 1e-14
	// A run of more than mostChatter stretches that each end at an edge within chatterTime never gets anywhere.
	// The count is raised by the number of atoms, all of which may change together.
	mostChatter, chatterTime = 24, 1e-4
	// mostStretches caps the stretches of one wait, which stiff equations keep very short.
	mostStretches = 20_000
	// A step that is shorter than this share of the clock, or of 1, has met a pole.
	shortestStep = 1e-11
)

// Advance lets time pass in place, with the processes and the events that they set off.
func (sim *Simulator) Advance(s task.State, until float64) Fault {
	chatter := 0
	for range mostStretches {
		left := until - sim.Now(s)
		if left <= 0 || sim.survey != nil && chatter == 0 && sim.survey.isFull() {
			return Fault{}
		}
		m := sim.modeOf(s)
		length, undefined := m.system.Expand(s.Values, left)
		sim.meter.Charge(8 + m.system.Effort()/2 + 2*len(m.atoms))
		if undefined >= 0 {
			return sim.blameRates(s, undefined)
		}
		if length < min(left, shortestStep*max(1, sim.Now(s))) {
			return Fault{Kind: Runaway}
		}
		if sim.trace != nil {
			length = sim.trace.linearise(m, length)
		}
		reach := length
		length, cut := sim.firstEdge(m, s, reach)
		if sim.trace != nil && cut >= 0 {
			sim.trace.avoidGraze(m, s, cut, length, reach)
		}
		sim.follow(m, s, length)
		if cut < 0 {
			if chatter = 0; length == left {
				s.Values[sim.now] = until
			}
			continue
		}
		if chatter++; length > chatterTime {
			chatter = 0
		} else if chatter > mostChatter+len(m.atoms) {
			return Fault{Chatter, cut}
		}
		if fault := sim.cross(m, s, length, cut); fault.Stops() {
			return fault
		}
	}
	return Fault{Kind: Runaway}
}

func (sim *Simulator) blameRates(s task.State, fluent int) Fault {
	fault := Fault{Kind: Runaway}
	sim.eachRate(func(_ *Process, u task.Update) {
		if u.Fluent == fluent && math.IsNaN(s.Values[fluent]+u.Amount.Eval(s.Values, nil)) {
			fault = undefinedIn(u, s)
		}
	})
	return fault
}

// firstEdge shortens a stretch to the first change of an atom that may switch a process, fire an event or meet a
// hazard. It returns that atom, or -1.
func (sim *Simulator) firstEdge(m *mode, s task.State, length float64) (_ float64, cut int) {
	if cut = -1; len(m.atoms) == 0 {
		return length, cut
	}
	sim.arm(s)
	for i, atom := range m.atoms {
		if !sim.armed[atom] {
			continue
		}
		a, course := &sim.Atoms[atom], m.system.Output(i)
		past := hysteresis + relativeHysteresis*math.Abs(a.Expr.Value)
		if a.Holds(s.Values, nil) {
			past = -past
		}
		sim.meter.Charge(2 + len(course))
		if sim.roots = course.Crossings(sim.roots[:0], a.edge()+past, length); len(sim.roots) > 0 {
			length, cut = sim.roots[0], atom
		}
	}
	return length, cut
}

// arm marks the atoms of the guards whose facts hold.
func (sim *Simulator) arm(s task.State) {
	clear(sim.armed)
	mark := func(atom int) { sim.armed[atom] = true }
	arm := func(g *Guard) {
		if len(g.Atoms)+len(g.Choices) > 0 && g.factsHold(s.Facts) {
			g.EachAtom(mark)
		}
	}
	for i := range sim.Processes {
		arm(&sim.Processes[i].When)
	}
	for i := range sim.Events {
		arm(&sim.Events[i].When)
	}
	for i := range sim.Hazards {
		arm(&sim.Hazards[i].When)
	}
	for i := range sim.Axioms {
		sim.Axioms[i].EachAtom(mark)
	}
	sim.meter.Charge((len(sim.Processes) + len(sim.Events) + len(sim.Hazards)) / 2)
}

// follow moves the state along the latest expansion.
func (sim *Simulator) follow(m *mode, s task.State, length float64) {
	if sim.survey != nil {
		sim.markCrossings(m, s, length)
	}
	if sim.trace != nil {
		sim.trace.follow(m, s, length)
	}
	m.system.Move(s.Values, length)
}

// cross deals with the edge of an atom at the end of a stretch.
func (sim *Simulator) cross(m *mode, s task.State, length float64, atom int) Fault {
	if sim.trace != nil {
		return sim.trace.cross(m, s, length, atom)
	}
	sim.Task.Derive(s)
	fault := sim.settle(s)
	if sim.survey != nil && !fault.Stops() && (len(sim.firings) > 0 || sim.modeOf(s) != m) {
		sim.survey.Marks = append(sim.survey.Marks, Mark{sim.Now(s), Switch})
		sim.survey.Fired = append(sim.survey.Fired, sim.firings...)
	}
	return fault
}
