package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
)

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
			near := geom.BoxOf(m.placeOf(x, y)).Grow(2 * m.Length)
			if run.site != nil {
				near = run.site.Box.Grow(2 * m.clearance)
			}
			m.outside(x, y, shape, near, 1.5*m.clearance)
			m.unsettled = true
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
	if own := &m.skeleton[run.stop]; own.Op.Leg == leg && own.Placed && math.IsNaN(end.levels[0]) {
		end.levels[0], end.levels[1] = own.Place.X, own.Place.Y
	}
	for i, aim := range leg.Aims {
		if math.IsNaN(end.levels[i]) {
			end.levels[i] = m.now.Values[aim.Fluent] + m.nudge(leg, i)
			stop := &m.skeleton[run.stop]
			at := slices.IndexFunc(stop.levels, func(l level) bool { return l.fluent == aim.Fluent })
			if at >= 0 && stop.Solved && stop.Op.Steers {
				end.levels[i] = stop.levels[at].value
			}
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

// nudge returns a small change that a leg can make in an amount, since a ratio of amounts has no
// value while they are all zero.
func (m *model) nudge(leg *analysis.Leg, aim int) float64 {
	unknowns := make([]float64, leg.Unknowns())
	for _, sign := range [2]float64{1, -1} {
		unknowns[leg.Aims[aim].Unknown], unknowns[leg.Span] = 0.01*sign*m.Scales[leg.Aims[aim].Fluent], 0
		if leg.Point == nil && leg.FitSpan(m.now.Values, unknowns) {
			return unknowns[leg.Aims[aim].Unknown]
		}
	}
	return 0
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
			start, reach := m.Start.Values[aim.Fluent], math.Inf(1)
			if leg.Gainful && leg.Point != nil { // a plan that is paid to travel must end somewhere
				reach = 100 * max(m.Extent, m.Scales[aim.Fluent])
			}
			if math.IsNaN(start) {
				start = k.levels[i]
			}
			ends[i] = m.Variable(k.levels[i], start-reach, start+reach, m.Scales[aim.Fluent])
		}
		unknowns[aim.Unknown] = m.Sub(ends[i], m.fluent(aim.Fluent, &m.now))
		k.unknowns[aim.Unknown] = m.Value(unknowns[aim.Unknown])
		m.report(unknowns[aim.Unknown], &k.unknowns[aim.Unknown])
	}
	if fresh && leg.Timed {
		if !leg.FitSpan(m.now.Values, k.unknowns) || k.unknowns[leg.Span] < 1e-9 && run.placed {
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
