package estimate

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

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
