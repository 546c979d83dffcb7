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
		m.change(op.Effects, params)
		m.heed(op.Action, nil)
		return
	}
	for _, phase := range op.Action.Phases {
		m.change(phase.Effects, params)
		m.heed(op.Action, nil)
	}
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

func (m *model) addRun(run *run) {
	leg := run.leg
	if p := leg.Point; p != nil {
		m.report(m.fluent(p.X, &m.now), &run.from.X)
		m.report(m.fluent(p.Y, &m.now), &run.from.Y)
	}
	m.guessLevels(run)
	if !slices.ContainsFunc(run.knots, func(k knot) bool { return !k.idle }) {
		m.reportLevels(leg, &run.knots[len(run.knots)-1])
		return
	}
	m.require(&leg.Needs, nil)
	for i := range run.knots {
		k := &run.knots[i]
		if !k.idle {
			m.addPiece(run, k)
		}
		m.reportLevels(leg, k)
	}
	if p := leg.Point; p != nil {
		x, y := m.fluent(p.X, &m.now), m.fluent(p.Y, &m.now)
		for _, shape := range run.keepOut {
			m.outside(x, y, shape, 1.5*m.clearance)
		}
		for i := 0; run.keepIn && i < len(run.terrain.fences); i++ {
			m.insideAny(x, y, run.terrain.fences[i], 1.5*m.clearance)
		}
	}
}

func (m *model) reportLevels(leg *analysis.Leg, k *knot) {
	for i, aim := range leg.Aims {
		m.report(m.fluent(aim.Fluent, &m.now), &k.levels[i])
	}
}

// guessLevels fills in what the knots leave open. The end heads for its site or stays put, and the
// corners share the change by the length of route before them.
func (m *model) guessLevels(run *run) {
	leg, end := run.leg, &run.knots[len(run.knots)-1]
	if run.site != nil && math.IsNaN(end.levels[0]) {
		at := run.site.Nearest(leg.Point.In(m.now.Values))
		if visitor := &m.skeleton[run.visitor]; visitor.Placed && run.site.Contains(visitor.Place, 1e-6) {
			at = visitor.Place
		}
		end.levels[0], end.levels[1] = at.X, at.Y
	}
	for i, aim := range leg.Aims {
		if math.IsNaN(end.levels[i]) {
			end.levels[i] = m.now.Values[aim.Fluent]
		}
	}
	if len(run.knots) == 1 || len(leg.Aims) == 2 {
		return
	}
	along, at := []float64{0}, leg.Point.In(m.now.Values)
	for j := range run.knots {
		along, at = append(along, along[j]+at.Distance(run.knots[j].place())), run.knots[j].place()
	}
	for j, k := range run.knots {
		for i, aim := range leg.Aims {
			if start := m.now.Values[aim.Fluent]; math.IsNaN(k.levels[i]) {
				k.levels[i] = start + (end.levels[i]-start)*along[j+1]/along[len(run.knots)]
			}
		}
	}
}

// addPiece adds one straight piece. Its variables are where it ends, not how far it goes, so that
// each term depends on two neighbouring knots however long the plan is.
func (m *model) addPiece(run *run, k *knot) {
	leg := run.leg
	unknowns, ends := make([]nlp.Term, leg.Unknowns()), make([]nlp.Term, len(leg.Aims))
	fresh := k.unknowns == nil
	if fresh {
		k.unknowns = make([]float64, leg.Unknowns())
	}
	for i, aim := range leg.Aims {
		if ends[i] = m.Constant(k.levels[i]); !k.pinned || i >= 2 {
			ends[i] = m.Variable(k.levels[i], math.Inf(-1), math.Inf(1), m.Scales[aim.Fluent])
		}
		unknowns[aim.Unknown] = m.Sub(ends[i], m.fluent(aim.Fluent, &m.now))
		k.unknowns[aim.Unknown] = m.Value(unknowns[aim.Unknown])
		m.report(unknowns[aim.Unknown], &k.unknowns[aim.Unknown])
	}
	if fresh && leg.Timed {
		if !leg.FitSpan(m.now.Values, k.unknowns) {
			k.unknowns[leg.Span] = leg.SpanScale
		}
		k.unknowns[leg.Span] = 1.01*k.unknowns[leg.Span] + 1e-3*leg.SpanScale
		leg.FitCount(k.unknowns)
	}
	vary := func(unknown int, low, scale float64) {
		unknowns[unknown] = m.Variable(k.unknowns[unknown], low, math.Inf(1), scale)
		m.report(unknowns[unknown], &k.unknowns[unknown])
	}
	for i, unknown := range leg.Spare {
		vary(unknown, math.Inf(-1), leg.SpareScales[i])
	}
	switch {
	case k.count > 0:
		unknowns[leg.Count], k.unknowns[leg.Count] = m.Constant(k.count), k.count
	case leg.Counted:
		vary(leg.Count, 0, leg.CountScale)
	}
	if leg.Timed && leg.Span != leg.Count {
		vary(leg.Span, 0, leg.SpanScale)
	}
	if leg.Counted {
		m.lengths = m.Add(m.lengths, m.Affine(0, m.Length/leg.CountScale, unknowns[leg.Count]))
	}
	if leg.Timed {
		for _, limit := range slices.Concat(leg.Limits, leg.CountLimits) {
			m.AtLeastZero(m.term(limit, &m.now, unknowns))
		}
		for _, equation := range leg.Rigid {
			m.Zero(m.term(equation, &m.now, unknowns))
		}
	}
	m.change(leg.Effects, unknowns)
	for i, aim := range leg.Aims {
		m.set(aim.Fluent, ends[i])
	}
	m.require(&leg.Needs, nil)
	m.require(&leg.Leaves, nil)
	if leg.Point != nil && !m.CostIsLength(leg) {
		moves := make([]nlp.Term, len(leg.Aims))
		for i, aim := range leg.Aims {
			moves[i] = unknowns[aim.Unknown]
		}
		m.lengths = m.Add(m.lengths, m.Apply(expr.Norm, moves...))
	}
	m.heed(leg.Action, run)
}

func (m *model) placeOf(x, y nlp.Term) geom.Point { return geom.Point{X: m.Value(x), Y: m.Value(y)} }
