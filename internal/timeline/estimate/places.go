package estimate

import (
	"math"
	"slices"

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

// sweeps is the number of times that each node is moved to the best place between its neighbours.
const sweeps = 2

// place chooses where each node is, and so how long each move takes.
func (e *Estimator) place() {
	own := e.nodes[len(e.tours):]
	for i := range own {
		switch n := &own[i]; n.kind {
		case nearby:
			n.at = e.nodes[n.near].at
		case drifting:
			n.at = e.nodes[n.previous].at
		case meeting:
			h, base := &e.list[n.first], fenced(n.other, fenced(n.mover, e.along(len(e.tours)+i)))
			if !h.IsPinned {
				h.Place = base.Add(h.Offset)
			}
			n.at = fenced(n.other, fenced(n.mover, h.Place))
			h.Offset, h.IsPinned = n.at.Sub(base), false
		default:
		}
	}
	for range sweeps {
		for i := range own {
			e.improve(&own[i])
		}
	}
	for i := range own {
		n := &own[i]
		if n.by == nil {
			continue
		}
		if n.kind == nearby && n.ground != nil && len(n.ground.Fences) > 0 {
			wanted := n.at
			n.at = fenced(n.mover, n.at)
			e.miss += max(wanted.Distance(n.at)-2*n.radius, 0) * n.by.Gait.Pace
		}
		from := &e.nodes[n.previous]
		move := n.at.Sub(from.at)
		n.length, n.time = math.Sqrt(move.Dot(move)), n.by.Gait.Time(move)
		if helm := n.by.Gait.Helm; helm != nil && from.by != nil {
			// An arc is longer than the way that it makes good by r·(α − sin α). It has half the turn on each side of the node.
			before := from.at.Sub(e.nodes[from.previous].at)
			half := math.Abs(math.Atan2(before.Cross(move), before.Dot(move))) / 2
			detour := helm.Radius * (2*(half-math.Sin(half)) + tightTurn*half*max(1-n.length/(4*helm.Radius), 0))
			n.length, n.time = n.length+detour, n.time+detour*n.by.Gait.Pace
		}
		if n.ground != nil {
			detour := min(n.ground.Detour(e.anchor(from), e.anchor(n)), walledIn*e.model.Extent)
			n.length, n.time = n.length+detour, n.time+detour*n.by.Gait.Pace
		}
		if n.kind == drifting || n.kind == nearby && e.nodes[n.near].kind == drifting {
			// The step lasts as long as it needs to, and the place follows from that.
			e.drifts = append(e.drifts, edge{len(e.tours) + i, n.time})
			n.time = 0
		}
		e.edges[n.edge].gap = n.time + n.idle
		if n.time > 0 && n.by.IsDriver {
			e.edges[n.edge].gap += 2 * e.model.Separation
		}
	}
}

// A turn toward a node nearer than two turning circles costs up to tightTurn radii more for each radian of its half.
const tightTurn = 3

// walledIn is the detour, in sizes of the map, that stands for there being no route.
const walledIn = 10

// anchor returns a place near a node that many lists share, so that its detours are worth keeping.
func (e *Estimator) anchor(n *node) geom.Point {
	const cells = 32
	switch {
	case n.kind == fixed:
		return n.at
	case n.kind == atSite && len(n.site.Shapes) == 1 && n.site.Box.Size().Length() < e.model.Extent/4:
		return n.site.Nearest(n.site.Box.Centre())
	default:
		cell := e.model.Extent / cells
		return geom.Point{X: cell * math.Round(n.at.X/cell), Y: cell * math.Round(n.at.Y/cell)}
	}
}

// along returns a first place for a meeting: between where its lead comes from and the next site that it goes to. If
// the other mover is put there, it is that one's next site.
func (e *Estimator) along(at int) geom.Point {
	n := &e.nodes[at]
	from, next := e.nodes[n.previous].at, n.next
	if at+1 < len(e.nodes) && e.nodes[at+1].by == nil {
		next = at + 1
	}
	for ; next != none; next = e.nodes[next].next {
		if to := &e.nodes[next]; to.kind == atSite {
			return from.Lerp(to.at, e.list[n.first].Along)
		}
	}
	return from
}

// fenced returns the nearest place that is within a mover's fences.
func fenced(v *timeline.Mover, at geom.Point) geom.Point {
	for _, b := range v.Barriers {
		for _, fence := range b.Fences {
			at = fence.Nearest(at)
		}
	}
	return at
}

func (e *Estimator) improve(n *node) {
	if n.by == nil && n.kind != atSite {
		n.at = e.nodes[n.near].at
		return
	}
	from := e.nodes[n.previous].at
	to := from
	if n.next != none && e.nodes[n.next].by != nil {
		to = e.nodes[n.next].at
	}
	switch n.kind {
	case atSite:
		if shape := n.site.Shapes[0]; len(n.site.Shapes) == 1 && shape.IsDisc() {
			n.at = between(from, to, shape.Centre, shape.Radius)
		} else if n.at = n.site.Nearest(from); n.at != from {
			// The place at which a ray of light would turn, found by looking from the sides' bisector.
			toward := from.Sub(n.at).Unit().Add(to.Sub(n.at).Unit())
			n.at = n.site.Nearest(n.at.Add(toward.Scale(n.site.Box.Size().X + n.site.Box.Size().Y)))
		}
	case nearby:
		n.at = between(from, to, e.nodes[n.near].at, n.radius)
	case drifting:
		pace := n.by.Gait.Pace
		for _, o := range n.other.Ops {
			pace = max(pace, o.Gait.Pace)
		}
		for next := n.next; next != none && to == e.nodes[next].at && e.nodes[next].kind == nearby; {
			if next = e.nodes[next].next; next != none {
				to = e.nodes[next].at
			}
		}
		reach := e.list[e.nodes[n.previous].last].Span / pace
		n.at = fenced(n.other, fenced(n.mover, from.Add(to.Sub(from).Unit().Scale(min(reach, from.Distance(to))))))
	default:
	}
}

// between returns about the place in a disc that makes the way from one point to another shortest: the first, if the
// straight way crosses it.
func between(from, to, centre geom.Point, radius float64) geom.Point {
	length := func(p geom.Point) float64 { return math.Sqrt(p.Dot(p)) }
	a, b := from.Sub(centre), to.Sub(centre)
	la, lb := length(a), length(b)
	if la <= radius {
		return from
	}
	if lb == 0 {
		return centre.Add(a.Scale(radius / la))
	}
	crossing := a.Lerp(b, la/(la+lb)) // where the bisector meets the straight way
	if l := length(crossing); l > radius {
		return centre.Add(crossing.Scale(radius / l))
	}
	way := b.Sub(a)
	half, square := a.Dot(way), way.Dot(way)
	return from.Add(way.Scale((-half - math.Sqrt(max(half*half-square*(la*la-radius*radius), 0))) / square))
}

// finish returns the time by which a mover has done its work, if it were not kept waiting at the end.
func (e *Estimator) finish(t *tour) float64 {
	n := &e.nodes[t.last]
	if n.previous == none {
		return 0
	}
	return e.timeOf(e.edges[n.edge].from) + e.edges[n.edge].gap
}

// Draft returns the last list with its guesses, for the optimiser.
func (e *Estimator) Draft() timeline.Draft {
	d := timeline.Draft{List: append([]timeline.Happening(nil), e.list...)}
	d.List = slices.Insert(d.List, len(d.List)-1, e.dialBends()...)
	for i, v := range e.model.Movers {
		if len(v.Ops) == 0 {
			d.Paths = append(d.Paths, e.model.Timetabled(v, e.times[len(e.times)-1]))
			continue
		}
		path := timeline.Path{{At: e.nodes[i].at}}
		for at := e.nodes[i].next; at != none; at = e.nodes[at].next {
			n := &e.nodes[at]
			from := timeline.Waypoint{Time: e.timeOf(e.nodes[n.previous].last), At: path[len(path)-1].At}
			to := timeline.Waypoint{Time: e.times[n.first], At: n.at, Jump: n.by == nil}
			if !n.ground.IsFree(to.At) && n.kind == atSite {
				to.At = n.site.Nearest(n.ground.Freed(n.site.Box.Centre()))
			}
			to.At = n.ground.Freed(to.At)
			path = append(append(append(path, from), turns(from, to, n.ground)...), to)
		}
		d.Paths = append(d.Paths, path)
	}
	return d
}

// turns returns the corners of the route between two waypoints, at the times at which a steady speed passes them.
func turns(from, to timeline.Waypoint, ground *timeline.Ground) (corners timeline.Path) {
	if to.Jump {
		return nil
	}
	length, last := 0.0, from.At
	for _, at := range ground.Corners(from.At, to.At) {
		length, last = length+last.Distance(at), at
		corners = append(corners, timeline.Waypoint{Time: length, At: at, Turn: true})
	}
	length += last.Distance(to.At)
	for i := range corners {
		corners[i].Time = from.Time + (to.Time-from.Time)*corners[i].Time/length
	}
	return corners
}
