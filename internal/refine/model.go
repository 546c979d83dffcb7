package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
)

// model writes a skeleton as an optimisation problem by running it on terms instead of numbers.
// Each term has a value at the starting point, the witness, which decides every choice that is not
// smooth: the branch of a conditional effect, the part of a concave region, the side of an obstacle.
type model struct {
	*Refiner
	nlp.Problem
	now, before frame
	stop        int
	lengths     nlp.Term // sums the lengths and step counts that the cost might leave open
	// straying measures how far steered steps are from the route that guides them.
	straying nlp.Term
	guides   []guide
	care     Care
	// summing is set while the cost is translated, whose running totals need not be short.
	summing bool
	checks  []check
	outputs []output
	args    []nlp.Term
	faces   []face

	// heedless leaves out the obstacles in the way of steered steps while the witness collides.
	heedless bool
	// reach scales how near an obstacle must be for its constraints to be included.
	reach float64
	// unsettled says that the witness made choices that the solution might make otherwise.
	unsettled bool
	// failedAt is the last stop that realise came to, and watched a flaw that wants the state there.
	failedAt int
	watched  *Flaw
}

// frame is a state with a term for each fluent that the variables affect.
type frame struct {
	task.State
	terms []nlp.Term
}

const noTerm = nlp.Term(-1)

func (f *frame) copyFrom(other frame) {
	f.CopyFrom(other.State)
	f.terms = append(f.terms[:0], other.terms...)
}

// output is a term whose value at the solution is wanted in a place.
type output struct {
	term nlp.Term
	into *float64
}

func (m *model) transcribe() {
	m.Reset()
	m.now.CopyFrom(m.Start)
	m.now.terms = m.now.terms[:0]
	for range m.Start.Values {
		m.now.terms = append(m.now.terms, noTerm)
	}
	m.checks, m.outputs, m.lengths, m.unsettled = m.checks[:0], m.outputs[:0], m.Constant(0), false
	m.straying = m.Constant(0)
	next := 0
	for m.stop = range m.skeleton {
		for ; next < len(m.runs) && m.runs[next].stop == m.stop; next++ {
			m.addRun(&m.runs[next])
		}
		if m.watched != nil && m.watched.Stop == m.stop {
			m.watched.Values = slices.Clone(m.now.Values)
		}
		m.addStop(&m.skeleton[m.stop])
		m.followGuides()
	}
	switch {
	case !m.IsConstant(m.straying):
		m.Minimise(m.straying)
	case m.care != Feasible:
		m.summing = true
		cost := m.term(m.Task.Cost, &m.now, nil)
		if m.summing = false; !math.IsNaN(m.Value(cost)) {
			m.Minimise(cost)
		}
		m.BreakTies(m.lengths)
	}
}

func (m *model) readBack() {
	for _, out := range m.outputs {
		if v := m.Value(out.term); !math.IsNaN(v) {
			*out.into = v
		}
	}
}

func (m *model) report(t nlp.Term, into *float64) { m.outputs = append(m.outputs, output{t, into}) }

func (m *model) fluent(f int, in *frame) nlp.Term {
	if in.terms[f] == noTerm {
		return m.Constant(in.Values[f])
	}
	return in.terms[f]
}

func (m *model) set(f int, t nlp.Term) { m.now.terms[f], m.now.Values[f] = t, m.Value(t) }

// term translates an expression.
func (m *model) term(e *expr.Expr, in *frame, params []nlp.Term) nlp.Term {
	switch e.Op {
	case expr.Const:
		return m.Constant(e.Value)
	case expr.Fluent:
		if m.summing && m.Task.Fluents[e.Index].Role == task.Costing {
			return m.fluent(e.Index, in)
		}
		return m.Shorten(m.fluent(e.Index, in))
	case expr.Param:
		return params[e.Index]
	}
	base := len(m.args)
	for _, arg := range e.Args {
		t := m.term(arg, in, params)
		m.args = append(m.args, t)
	}
	args := m.args[base:]
	m.args = m.args[:base]
	if e.Op == expr.Linear {
		return m.Linear(e.Value, e.Weights, args)
	}
	return m.Apply(e.Op, args...)
}

func (m *model) addStop(stop *Stop) {
	op := stop.Op
	if len(op.Visits) > 0 {
		p := op.Visits[0].Point
		m.report(m.fluent(p.X, &m.now), &stop.Place.X)
		m.report(m.fluent(p.Y, &m.now), &stop.Place.Y)
		stop.Placed = true
	}
	if op.Leg != nil {
		if p := op.Leg.Point; p != nil && stop.Placed {
			m.report(m.fluent(p.X, &m.now), &stop.Place.X)
			m.report(m.fluent(p.Y, &m.now), &stop.Place.Y)
		}
		op.Advance(m.now.State)
		return
	}
	params := make([]nlp.Term, len(op.Params))
	stop.Params = slices.Clone(stop.Start())
	for i, start := range stop.Params {
		if params[i] = m.Constant(start); !op.Plain {
			params[i] = m.Variable(start, op.Action.Params[i].Low, op.Action.Params[i].High, op.Scales[i])
			m.report(params[i], &stop.Params[i])
		}
	}
	m.require(&op.Pre, params)
	if op.Action == nil || len(op.Action.Phases) == 1 {
		m.step(op, op.Effects, params)
		return
	}
	for _, phase := range op.Action.Phases {
		m.step(op, phase.Effects, params)
	}
}

func (m *model) step(op *analysis.Operator, effects []task.Effect, params []nlp.Term) {
	m.change(effects, params)
	// Other things being equal, a leg should do the moving, since it finds its own way.
	for _, leg := range op.Approach {
		if p := leg.Point; p != nil && m.before.terms[p.X] != m.now.terms[p.X] {
			dx, dy := m.Sub(m.fluent(p.X, &m.now), m.fluent(p.X, &m.before)), m.Sub(m.fluent(p.Y, &m.now), m.fluent(p.Y, &m.before))
			m.lengths = m.Add(m.lengths, m.Affine(0, 100, m.Apply(expr.Norm, dx, dy)))
		}
	}
	if stop, p := &m.skeleton[m.stop], m.steered(op); p != nil {
		m.report(m.fluent(p.X, &m.now), &stop.Place.X)
		m.report(m.fluent(p.Y, &m.now), &stop.Place.Y)
		stop.Placed = true
	}
	m.heed(op.Action, nil)
}

// steered returns the point that a steering step moves, if any.
func (m *model) steered(op *analysis.Operator) *analysis.Point {
	for _, f := range op.Writes {
		if p := m.PointOf(f); p != nil && op.Steers && len(op.Visits) == 0 {
			return p
		}
	}
	return nil
}

// change applies effects, and leaves the state that they read in m.before.
func (m *model) change(effects []task.Effect, params []nlp.Term) {
	m.before.copyFrom(m.now)
	var active []*task.Effect
	for i := range effects {
		if e := &effects[i]; e.When.IsEmpty() || m.decide(&e.When, params) {
			active = append(active, e)
		}
	}
	for _, e := range active {
		for _, f := range e.Delete {
			m.now.Facts.Remove(f)
		}
	}
	for _, e := range active {
		for _, f := range e.Add {
			m.now.Facts.Add(f)
		}
		for _, u := range e.Updates {
			if !m.Matters(u.Fluent) {
				continue
			}
			amount := m.term(u.Amount, &m.before, params)
			if !u.Assign {
				amount = m.Add(m.fluent(u.Fluent, &m.now), amount)
			}
			m.set(u.Fluent, amount)
		}
	}
}

func (m *model) placeOf(x, y nlp.Term) geom.Point { return geom.Point{X: m.Value(x), Y: m.Value(y)} }
