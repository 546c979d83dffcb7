package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// heed deals with the hazards of the change just made by an action, or by a piece of a run.
func (m *model) heed(action *task.Action, run *run) {
	for _, p := range m.Points {
		if len(p.Barriers) == 0 || !m.mayMeetBarriers(p, run) {
			continue
		}
		for _, b := range p.Barriers {
			tolerated := !b.Conditional && slices.Contains(m.skeleton[m.stop].Through, b)
			if (b.Action == nil || b.Action == action) && !tolerated && analysis.Permits(&b.Guard, m.now.Facts) {
				for _, h := range b.Hazards {
					m.avoid(h, run)
				}
			}
		}
	}
	for _, h := range m.Unrouted {
		switch {
		case h.Action != nil && h.Action != action || !analysis.Permits(&h.When, m.now.Facts) || m.isAwaited(h):
		case h.Swept && !h.Welcome:
			m.avoid(h, run)
		case h.Swept:
		case h.Fatal:
			m.forbid(&h.When, nil)
		case m.decide(&h.When, nil):
			m.change(h.Event.Effects, nil)
		}
	}
}

// mayMeetBarriers reports whether the change concerns a point's barriers in a way that no router
// has seen to.
func (m *model) mayMeetBarriers(p *analysis.Point, run *run) bool {
	moved := m.before.terms[p.X] != m.now.terms[p.X] || m.before.terms[p.Y] != m.now.terms[p.Y]
	if run == nil || run.terrain == nil {
		return moved || slices.ContainsFunc(p.Barriers, func(b *analysis.Barrier) bool { return b.Conditional })
	}
	if !moved || run.loose {
		return moved
	}
	own := run.leg.Point
	run.loose = p.In(m.before.Values).Distance(own.In(m.before.Values)) > 1e-6 && !m.heedless
	m.unsettled = m.unsettled || p != own && m.heedless
	if run.loose {
		for i := range run.knots {
			run.knots[i].pinned = false
		}
	}
	return run.loose
}

// isAwaited reports whether a stop still to come is the hazard's event.
func (m *model) isAwaited(h *analysis.Hazard) bool {
	return !h.Fatal && slices.ContainsFunc(m.skeleton[m.stop:], func(s Stop) bool { return s.Op.Event == h.Event })
}

// sweep is a membership's point before and after a change.
type sweep struct {
	task.Membership
	from, to geom.Point
}

func (m *model) sweepOf(c task.Membership) sweep {
	return sweep{
		c,
		geom.Point{X: c.X.Eval(m.before.Values, nil), Y: c.Y.Eval(m.before.Values, nil)},
		geom.Point{X: c.X.Eval(m.now.Values, nil), Y: c.Y.Eval(m.now.Values, nil)},
	}
}

// avoid keeps the straight change from m.before to m.now clear of a swept hazard.
func (m *model) avoid(h *analysis.Hazard, run *run) {
	if !slices.ContainsFunc(h.Reads, func(f int) bool { return m.before.terms[f] != m.now.terms[f] }) {
		return
	}
	m.unsettled = true
	at := slices.IndexFunc(h.When.Memberships, isInside)
	if at < 0 {
		m.stayFenced(h, run)
		return
	}
	s := m.sweepOf(h.When.Memberships[at])
	reach := m.reachOf(s)
	if !s.Shape.Box().Meets(geom.BoxOf(s.from, s.to).Grow(reach)) || m.heedless && run == nil && m.isRough() {
		return
	}
	defer m.blame(len(m.checks), s.X, s.Y)
	lifted := h.Barrier != nil && slices.Contains(m.skeleton[m.stop].Through, h.Barrier)
	if (lifted || run == nil) && m.takeException(h, s) {
		return
	}
	if s.Shape.IsDisc() {
		m.separate(s, m.comparisonFaces(h, discFaces(s, m.faces[:0])), reach, lifted)
	}
	for _, part := range s.Shape.ConvexParts() {
		if geom.BoxOf(part...).Meets(geom.BoxOf(s.from, s.to).Grow(reach)) {
			m.separate(s, m.comparisonFaces(h, polygonFaces(s, part, m.faces[:0])), reach, lifted)
		}
	}
}

func isInside(c task.Membership) bool { return !c.Outside }

// takeException keeps a change that meets a region within the nearest of the shapes that excuse it,
// as a bridge does a river. It reports false if the change misses the region or there is none.
func (m *model) takeException(h *analysis.Hazard, s sweep) bool {
	var shapes []*geom.Shape
	for _, c := range h.When.Memberships {
		if c.Outside && c.X.Equal(s.X) && c.Y.Equal(s.Y) {
			shapes = append(shapes, c.Shape)
		}
	}
	if len(shapes) == 0 || len(s.Shape.Spans(s.from, s.to, m.clearance/2, nil)) == 0 {
		return false
	}
	middle := s.from.Lerp(s.to, 0.5)
	for _, in := range [2]*frame{&m.before, &m.now} {
		m.inside(m.term(s.X, in, nil), m.term(s.Y, in, nil), nearestShape(shapes, middle), middle, m.clearance)
	}
	return true
}

func (m *model) reachOf(s sweep) float64 {
	return m.reach*max(s.from.Distance(s.to)/2, m.Length/4) + m.clearance
}

// isRough reports whether the steps so far have never been solved for.
func (m *model) isRough() bool { return !m.skeleton[m.stop].Solved }

// stayFenced keeps both ends of the change in one convex part of a fence or, where the fence is a
// single concave shape, keeps the change off its edges.
func (m *model) stayFenced(h *analysis.Hazard, run *run) {
	if len(h.When.Memberships) == 0 || m.heedless && run == nil && m.isRough() {
		return
	}
	s, first := m.sweepOf(h.When.Memberships[0]), len(m.checks)
	defer m.blame(first, s.X, s.Y)
	var shapes []*geom.Shape
	for _, c := range h.When.Memberships {
		shapes = append(shapes, c.Shape)
	}
	middle := s.from.Lerp(s.to, 0.5)
	shape := nearestShape(shapes, middle)
	if faces := m.comparisonFaces(h, m.faces[:0]); len(faces) > 0 && !(shape.Contains(s.from, 0) && shape.Contains(s.to, 0)) {
		m.separate(s, faces, math.Inf(1), false)
		return
	}
	x, y := m.term(s.X, &m.now, nil), m.term(s.Y, &m.now, nil)
	switch {
	case len(shapes) > 1:
		m.inside(m.term(s.X, &m.before, nil), m.term(s.Y, &m.before, nil), shape, middle, 0)
		m.inside(x, y, shape, middle, 0)
	case shape.IsConvex() || !shape.Contains(s.to, 0):
		m.inside(x, y, shape, s.to, m.clearance*(1+1e-4)+feasible)
	default:
		reach := m.reachOf(s)
		for _, edge := range shape.Edges() {
			if edge.Box().Meets(geom.BoxOf(s.from, s.to).Grow(reach)) {
				m.separate(s, polygonFaces(s, []geom.Point{edge.A, edge.B}, m.faces[:0]), reach, false)
			}
		}
	}
}
