package estimate

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

const none = -1

// node is a stay of a mover at one place, from one happening to another.
type node struct {
	mover       *timeline.Mover
	first, last int
	at          geom.Point
	// previous and next are the mover's nodes beside this one.
	previous, next int
	kind           nodeKind
	site           *timeline.Site
	// A node that is near another keeps within a radius of it.
	near   int
	radius float64
	// other is the second mover of a meeting that has no site.
	other *timeline.Mover

	// The mover comes by an operator, over some ground, and stands still for idle on the way. The edge of the
	// network says how long that takes. There is no operator at the start or after a jump.
	by           *timeline.Op
	ground       *timeline.Ground
	idle         float64
	edge         int
	length, time float64
}

type nodeKind uint8

const (
	fixed    nodeKind = iota
	atSite            // at the best place in its site
	nearby            // at the best place near another node
	meeting           // at the happening's Place
	drifting          // as far from the start of a meeting toward the next node as the step has taken both movers
)

// tour is a mover's way so far.
type tour struct {
	first, last int
	// by has moved it since its last node, unless it is nil.
	by     *timeline.Op
	ground *timeline.Ground
	idle   float64
	// now is the happening at which the last node was last confirmed.
	now int
}

func (e *Estimator) beginTours() {
	e.nodes, e.drifts = e.nodes[:0], e.drifts[:0]
	for i, v := range e.model.Movers {
		e.tours[i] = tour{first: i, last: i, now: timeline.Origin}
		at := v.In(e.model.Start().Values)
		if math.IsNaN(at.X + at.Y) {
			at = geom.Point{}
		}
		e.nodes = append(e.nodes, node{mover: v, first: timeline.Origin, last: timeline.Origin, at: at, previous: none, next: none})
	}
}

// visit extends the tours to a happening, which ends a step of some least duration.
func (e *Estimator) visit(i int, least float64) {
	w, h := e.walker, &e.list[i]
	for _, group := range w.Groups {
		for _, track := range group {
			for _, v := range track.Movers {
				t := &e.tours[v.ID]
				if o := w.Steering(v); o != nil {
					t.by, t.ground = o, e.atlas.Ground(o, &w.State)
				} else if t.by == nil {
					e.nodes[t.last].last, t.now = i, i
				} else if h.IsEnd() && w.Last[track.ID] == w.Started[h.Op.ID] {
					t.idle += least
				}
			}
		}
	}
	for k := range h.Sites {
		site := &h.Sites[k]
		switch t := &e.tours[site.Mover.ID]; {
		case len(site.Mover.Ops) == 0:
		case t.by != nil:
			e.arrive(site.Mover, i, node{kind: atSite, site: site, at: site.Box.Centre()})
		case e.nodes[t.last].kind != fixed && (e.nodes[t.last].kind != atSite || site.Box.Size().X < e.nodes[t.last].site.Box.Size().X):
			n := &e.nodes[t.last]
			n.kind, n.site, n.at = atSite, site, site.Box.Centre()
		}
	}
	h.Meets = false
	for _, m := range h.Meetings {
		e.meet(i, m)
	}
	for _, o := range w.Running {
		for _, m := range o.Meetings {
			e.follow(i, m)
		}
	}
	for _, group := range w.Groups {
		for _, track := range group {
			for _, r := range track.Rules {
				for _, m := range r.Meetings {
					if r.Guard.Holds(w.State.State, nil) {
						e.follow(i, m)
					}
				}
			}
		}
	}
}

// arrive adds a node to a mover's tour.
func (e *Estimator) arrive(v *timeline.Mover, i int, n node) {
	t := &e.tours[v.ID]
	n.mover, n.first, n.last, n.previous, n.next = v, i, i, t.last, none
	n.by, n.ground, n.idle, n.edge = t.by, t.ground, t.idle, len(e.edges)
	e.edges = append(e.edges, edge{from: e.nodes[t.last].last})
	e.nodes[t.last].next = len(e.nodes)
	*t = tour{first: t.first, last: len(e.nodes), now: i}
	e.nodes = append(e.nodes, n)
}

// follow puts one mover of a pair near the other, if only that has a place at a happening.
func (e *Estimator) follow(i int, m timeline.Meeting) {
	lead, follower := m.A, m.B
	if e.tours[lead.ID].now != i {
		lead, follower = follower, lead
	}
	if at := &e.tours[lead.ID]; at.now == i && e.tours[follower.ID].now != i && len(lead.Ops) > 0 && len(follower.Ops) > 0 {
		e.arrive(follower, i, node{kind: nearby, near: at.last, radius: m.Radius})
	}
}

func (e *Estimator) meet(i int, m timeline.Meeting) {
	h, a, b := &e.list[i], &e.tours[m.A.ID], &e.tours[m.B.ID]
	if len(m.A.Ops) == 0 || len(m.B.Ops) == 0 {
		return
	}
	if a.now != i && (b.now != i || m.Jump) {
		lead, other := m.A, m.B
		if !m.Jump && e.homeOf(h) == m.B.Track {
			lead, other = other, lead
		}
		n := node{kind: meeting, other: other}
		if last := &e.nodes[e.tours[lead.ID].last]; h.IsEnd() && !m.Jump && last.last == e.walker.Started[h.Op.ID] {
			n.kind = drifting
		} else {
			h.Meets = true
		}
		e.arrive(lead, i, n)
	}
	if m.Jump {
		b.by = nil
		e.arrive(m.B, i, node{kind: nearby, near: a.last})
		return
	}
	e.follow(i, m)
}

// homeOf returns the track that a happening works on, whose mover leads in a meeting.
func (e *Estimator) homeOf(h *timeline.Happening) *timeline.Track {
	if hinders := h.Op.Start.Hinders; h.Op.Track == nil && len(hinders) > 0 {
		return hinders[0]
	}
	return h.Op.Track
}
