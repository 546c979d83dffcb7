package automaton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// Trace is a plan's cost and conditions as functions of its variables, near their values. The variables are each
// happening's wait and then its parameters, in the plan's order.
type Trace struct {
	Cost   float64
	Slopes []float64
	Limits []Limit
}

// Limit is a quantity that must not be negative. Its slopes, like the cost's, are nil if they are all zero.
type Limit struct {
	Value  float64
	Slopes []float64
	// Atom is the one that it stands for, or -1 for a span of time.
	Atom int
	// Advisory marks one that a plan may break, but beyond which its events change, and the slopes tell nothing.
	Advisory bool
}

// tracer records a run in which continuous atoms may fail.
type tracer struct {
	sensitivities
	sim    *Simulator
	limits []Limit
	// probed is the operator that is being waited for. If that is a probe, its event is held back.
	probed int
	// shields holds for each hazard the atoms that keep it off.
	shields  []shield
	switches []switching
	atoms    []int
	turns    []float64
	probe    []float64
}

type shield struct {
	atoms []int
	// broken keeps the atoms until the next happening, so that to pass through a hazard counts as more than to enter it.
	broken bool
}

// moment is a time with its derivatives.
type moment struct {
	time   float64
	slopes []float64
}

// switching is a moment at which events fired or processes switched.
type switching struct {
	moment
	// atom is the one that set it off, or -1 for a happening.
	atom   int
	events []int
}

// Trace runs a plan, or the beginning of one. It fails only where no other values of the variables near these would
// do. The result is valid until the next call.
func (sim *Simulator) Trace(plan []Happening) (Trace, bool) {
	t := &sim.tracer
	width := 0
	for _, h := range plan {
		width += 1 + len(h.Params)
	}
	t.reset(len(sim.Init.Values), width)
	t.sim, t.limits, t.switches = sim, t.limits[:0], t.switches[:0]
	if t.shields == nil {
		t.shields = make([]shield, len(sim.Hazards))
	}
	sim.trace, sim.lenient = t, true
	defer func() {
		sim.trace, sim.lenient = nil, false
		const operationsPerUnit = 3
		sim.meter.Charge(t.operations / operationsPerUnit)
	}()
	s, ok := t.run(plan)
	if !ok {
		return Trace{}, false
	}
	cost, slopes := t.of(sim.Cost, s.Values)
	return Trace{cost, slopes, t.limits}, !math.IsNaN(cost) || plan[len(plan)-1].Operator != sim.Finish
}

func (t *tracer) run(plan []Happening) (s task.State, ok bool) {
	sim := t.sim
	t.probed = -1
	s, fault := sim.Start()
	if fault.Stops() || !t.afterHappening(s) {
		return s, false
	}
	moments, variable := make([]moment, 0, len(plan)), 0
	var now moment
	for i, h := range plan {
		since := len(t.switches)
		t.probed = h.Operator
		now = moment{now.time + h.Wait, t.plus(now.slopes, 1, t.unit(variable))}
		if sim.Advance(s, now.time).Stops() {
			return s, false
		}
		t.arrive(s, now)
		op := &sim.Operators[h.Operator]
		for j, p := range op.Params {
			s.Values[p.Fluent], t.rows[p.Fluent] = h.Params[j], t.unit(variable+1+j)
		}
		t.keepClear(h.Operator, now, since)
		for j := i - 1; j >= 0; j-- {
			if sim.Interfere(plan[j].Operator, h.Operator) {
				t.keepApart(moments[j], now, sim.Separation, false)
				break
			}
		}
		if !t.require(&op.Pre, s, false) || sim.Take(s, h.Operator, h.Params).Stops() || h.Operator < sim.Finish && !t.afterHappening(s) {
			return s, false
		}
		moments, variable = append(moments, now), variable+1+len(h.Params)
	}
	return s, true
}

// arrive puts the clock on a happening's time, and states what must hold just before it.
func (t *tracer) arrive(s task.State, now moment) {
	sim := t.sim
	m := sim.modeOf(s)
	m.system.Expand(s.Values, 0) // a rate with no value is let pass, since no time has passed under it
	sim.meter.Charge(m.system.Effort() / 2)
	t.shift(m, 0, 1, t.plus(now.slopes, -1, t.rows[sim.now]))
	t.requireShields(s)
	for i := range sim.Events {
		if e := &sim.Events[i]; !e.isLiteral && !s.Facts.Has(e.spent) && sim.MayHold(&e.When, s) {
			t.require(&e.quiet, s, true)
		}
	}
}

func (t *tracer) afterHappening(s task.State) bool {
	if len(t.sim.firings) > 0 {
		t.noteSwitch(s, -1)
	}
	for i := range t.shields {
		t.shields[i].broken = false
	}
	ok := t.chooseShields(s, true)
	t.requireShields(s)
	return ok
}

func (t *tracer) noteSwitch(s task.State, atom int) {
	sim := t.sim
	t.switches = append(t.switches, switching{moment{sim.Now(s), t.rows[sim.now]}, atom, slices.Clone(sim.firings)})
}

// chooseShields finds the atoms that keep each hazard off. Between happenings, a hazard that is met keeps those it had.
func (t *tracer) chooseShields(s task.State, afresh bool) bool {
	sim := t.sim
	for i := range sim.Hazards {
		h, own := &sim.Hazards[i], &t.shields[i]
		if h.isDeadline || !sim.MayHold(&h.When, s) { // the end's own condition stands for a deadline
			own.atoms, own.broken = own.atoms[:0], false
			continue
		}
		if own.broken = own.broken || !afresh && len(own.atoms) > 0 && sim.Holds(&h.When, s); own.broken {
			continue
		}
		var slack float64
		if own.atoms, slack = sim.support(own.atoms[:0], &h.Safe, s); math.IsInf(slack, -1) {
			return false
		}
	}
	return true
}

func (t *tracer) requireShields(s task.State) {
	for i := range t.shields {
		for _, atom := range t.shields[i].atoms {
			t.requireAtom(atom, s.Values, false)
		}
	}
}

func (t *tracer) require(g *Guard, s task.State, advisory bool) bool {
	var slack float64
	if t.atoms, slack = t.sim.support(t.atoms[:0], g, s); math.IsInf(slack, -1) {
		return false
	}
	for _, atom := range t.atoms {
		t.requireAtom(atom, s.Values, advisory)
	}
	return true
}

// flatSlope is the size up to which a derivative is taken for the rounding of zero.
const flatSlope = 1e-10

// requireAtom leaves out an atom that holds whatever the variables are, such as one that a switch has left on its edge.
func (t *tracer) requireAtom(atom int, values []float64, advisory bool) {
	a := &t.sim.Atoms[atom]
	value, slopes := t.of(a.Expr, values)
	if !slices.ContainsFunc(slopes, func(slope float64) bool { return math.Abs(slope) > flatSlope }) {
		if slopes = nil; a.Accepts(value) {
			return
		}
	}
	if !math.IsNaN(value) {
		t.limits = append(t.limits, Limit{a.slack(value), slopes, atom, advisory})
	}
}

func (t *tracer) keepApart(earlier, later moment, span float64, advisory bool) {
	if value := later.time - earlier.time - span; !math.IsInf(value, 1) {
		t.limits = append(t.limits, Limit{value, t.plus(later.slopes, -1, earlier.slopes), -1, advisory})
	}
}

// keepClear keeps an operator from the timed literals, and after the latest switch that it rests on. To stay after any
// other since the last happening is advisory.
func (t *tracer) keepClear(operator int, now moment, since int) {
	sim := t.sim
	before, after := sim.literalsAround(operator, now.time)
	t.keepApart(moment{time: before}, now, sim.Separation, false)
	t.keepApart(now, moment{time: after}, sim.Separation, false)
	op, margin := &sim.Operators[operator], eventMargin
	if operator == sim.Finish {
		margin = endMargin
	}
	for i, w := range slices.Backward(t.switches) {
		if !op.isPunctual && (w.atom >= 0 || operator != sim.Finish) && sim.restsOn(op, w) {
			t.keepApart(w.moment, now, margin, false)
			return
		}
		if i == len(t.switches)-1 && i >= since {
			t.keepApart(w.moment, now, min(margin, now.time-w.time), true)
		}
	}
}

func (m *Model) restsOn(op *Operator, w switching) (rests bool) {
	if w.atom >= 0 && len(w.events) == 0 {
		op.Pre.EachAtom(func(atom int) {
			rests = rests || slices.ContainsFunc(m.Atoms[atom].Reads, func(f int) bool { return slices.Contains(m.Atoms[w.atom].Reads, f) })
		})
	}
	return rests || slices.ContainsFunc(w.events, func(e int) bool { return m.Events[e].usage.Interferes(op.usage) })
}

func (t *tracer) linearise(m *mode, length float64) float64 {
	return m.system.Linearise(length, func(fluent int) bool {
		if t.rows[fluent] == nil {
			return false
		}
		t.operations += m.system.Effort()
		return true
	})
}

// follow takes the sensitivities through a stretch, and requires each shield where it comes nearest to failing. The
// movement of such a moment changes nothing to first order.
func (t *tracer) follow(m *mode, s task.State, length float64) {
	for i := range t.shields {
		for _, atom := range t.shields[i].atoms {
			output, moves := slices.BinarySearch(m.atoms, atom)
			if !moves {
				continue
			}
			course, from := m.system.Output(output), 0.0
			t.turns = course.Turns(t.turns[:0], length)
			for _, turn := range t.turns {
				if course.Slope((from+turn)/2) < 0 {
					t.requireWithin(m, s, turn, atom)
				}
				from = turn
			}
		}
	}
	t.transport(m, length)
}

// avoidGraze requires an atom that sets off an event to be on course to pass its edge by a margin.
func (t *tracer) avoidGraze(m *mode, s task.State, atom int, crossing, reach float64) {
	output, _ := slices.BinarySearch(m.atoms, atom)
	course := m.system.Output(output)
	t.turns = course.Turns(t.turns[:0], reach)
	peak := slices.IndexFunc(t.turns, func(turn float64) bool { return turn > crossing })
	if peak < 0 || course.Slope(crossing) < 0 {
		return
	}
	t.probe = append(t.probe[:0], s.Values...)
	m.system.Move(t.probe, crossing)
	for i := range t.sim.Events {
		if t.sim.isDue(i, task.State{Facts: s.Facts, Values: t.probe}) {
			t.requireWithin(m, s, t.turns[peak], atom)
			return
		}
	}
}

func (t *tracer) requireWithin(m *mode, s task.State, time float64, atom int) {
	rows := slices.Clone(t.rows)
	t.probe = append(t.probe[:0], s.Values...)
	m.system.Move(t.probe, time)
	t.transport(m, time)
	t.requireAtom(atom, t.probe, false)
	t.rows = rows
}

// cross ties the end of a stretch to the edge of an atom, and then settles the state.
func (t *tracer) cross(m *mode, s task.State, length float64, atom int) Fault {
	sim := t.sim
	output, _ := slices.BinarySearch(m.atoms, atom)
	_, slopes := t.of(sim.Atoms[atom].Expr, s.Values)
	t.shift(m, length, -1/m.system.Output(output).Slope(length), slopes)
	stated := len(t.limits)
	t.requireShields(s)
	sim.Task.Derive(s)
	for i := range sim.Events {
		if sim.isDue(i, s) { // it fires only as long as its other atoms hold here
			t.require(&sim.Events[i].When, s, true)
		}
	}
	if fault := sim.settle(s); fault.Stops() {
		return fault
	}
	if !t.chooseShields(s, false) {
		return Fault{Kind: Inapplicable}
	}
	if len(sim.firings) == 0 && sim.modeOf(s) == m { // the course has no corner here
		t.limits = t.limits[:stated]
		return Fault{}
	}
	if t.noteSwitch(s, atom); len(sim.firings) > 0 {
		t.requireShields(s)
	}
	return Fault{}
}
