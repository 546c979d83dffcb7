package apart

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// largestGroup caps the agents that are searched for together.
const largestGroup = 5

// pose is where an agent is in its errand.
type pose struct {
	place int32
	// stage indexes the stop that it is on its way to. It must stay for wait more ticks, and has left the last stop once that is -1.
	stage, wait int16
}

type poses [largestGroup]pose

// state is a node of the search. Within a tick the agents move one at a time, as in Standley's operator decomposition
// ("Finding optimal solutions to cooperative pathfinding problems", 2010).
type state struct {
	poses poses
	// The first moved agents have made their move from the state numbered base, which is the parent of a whole state.
	base, tick int32
	moved      int8
	walked     float32
}

type key struct {
	poses poses
	tick  int32
}

// style weighs the search.
type style struct {
	// greed multiplies the time that is left, which is a mix of the slowest agent's, by the share focus, and the mean.
	greed, focus float32
	// noise is the most that is added to a state's key at random.
	noise float32
}

const (
	// walkingPrice is the price in ticks of a stride, so that an agent with time to spare waits and does not wander.
	walkingPrice = 0.05
	// workPerState is that of trying one move.
	workPerState = 6
)

// route finds ways for a group of agents past those that have theirs, by weighted A* in space and time. It tries up to
// so many states.
func (p *Planner) route(group []*agent, how style, limit int) bool {
	horizon := int32(0) // after it, nothing changes but the group
	for _, a := range p.agents {
		horizon = max(horizon, int32(len(a.way)), a.lastOpening())
	}
	var first state
	for i, a := range group {
		first.poses[i] = a.arrive(pose{place: a.start}, 0)
	}
	first.base = -1
	p.states, p.open = append(p.states[:0], first), append(p.open[:0], ticket{})
	clear(p.seen)
	defer func() { p.meter.Charge(workPerState * len(p.states) * (2 + len(group))) }()
	for len(p.open) > 0 && len(p.states) < limit && p.ctx.Err() == nil {
		index := p.open.pop().item
		s := p.states[index]
		base := s.base
		if s.moved == 0 {
			if base = index; p.isDone(group, &s) {
				p.record(group, index)
				return true
			}
		}
		k, a := int(s.moved), group[s.moved]
		from, at := s.poses[k], a.roads.places[s.poses[k].place]
		p.lookRound(a, at, s.tick)
		for _, to := range a.moves(from) {
			if float64(to.length) > a.stride {
				break
			}
			next := s
			next.poses[k], next.base, next.walked = a.after(from, to.to, s.tick+1), base, s.walked+to.length/float32(a.stride)
			if next.moved++; int(next.moved) == len(group) {
				next.moved, next.tick = 0, s.tick+1
				if _, seen := p.seen[key{next.poses, min(next.tick, horizon)}]; seen {
					continue
				}
			}
			left := p.timeLeft(group, &next, how)
			if math.IsInf(float64(left), 1) || a.isSolid(from, to.to) && p.collides(group, k, &p.states[base].poses, &next.poses) {
				continue
			}
			if next.moved == 0 {
				p.seen[key{next.poses, min(next.tick, horizon)}] = struct{}{}
			}
			p.open.push(ticket{float32(next.tick) + left + walkingPrice*next.walked + how.noise*p.random.Float32(), int32(len(p.states))})
			p.states = append(p.states, next)
		}
	}
	return false
}

func (p *Planner) timeLeft(group []*agent, s *state, how style) float32 {
	var most, sum float32
	for i, a := range group {
		tick := s.tick
		if i < int(s.moved) {
			tick++
		}
		left := how.greed*a.timeLeft(s.poses[i], tick) + float32(tick-s.tick)
		most, sum = max(most, left), sum+left
	}
	return how.focus*most + (1-how.focus)*sum/float32(len(group))
}

// neighbour is an agent that has its way, in one tick.
type neighbour struct {
	*agent
	from, to geom.Point
}

// lookRound lists the agents that another could meet in a tick.
func (p *Planner) lookRound(a *agent, at geom.Point, tick int32) {
	p.near = p.near[:0]
	for _, other := range p.agents {
		zone := &a.zones[other.mover.ID]
		if zone.pieces == nil || other.way == nil {
			continue
		}
		from, to := other.at(int(tick)), other.at(int(tick)+1)
		if reach := zone.reach + a.stride; to.solid && (geom.Segment{A: from.Point, B: to.Point}).SquaredDistance(at) < reach*reach {
			p.near = append(p.near, neighbour{other, from.Point, to.Point})
		}
	}
	p.meter.Charge(len(p.agents))
}

// collides reports whether the move of a group's k-th agent meets that of a neighbour, or of one before it in the group.
func (p *Planner) collides(group []*agent, k int, before, after *poses) bool {
	a := group[k]
	from, to := a.roads.places[before[k].place], a.roads.places[after[k].place]
	for _, n := range p.near {
		if a.zones[n.mover.ID].meets(from.Sub(n.from), to.Sub(n.to)) {
			n.blame++
			return true
		}
	}
	for i, other := range group[:k] {
		places := other.roads.places
		if other.isSolid(before[i], after[i].place) && a.zones[other.mover.ID].meets(from.Sub(places[before[i].place]), to.Sub(places[after[i].place])) {
			return true
		}
	}
	return false
}

// isDone reports whether each of a group is at its last stop, and can stay there.
func (p *Planner) isDone(group []*agent, s *state) bool {
	for i, a := range group {
		if int(s.poses[i].stage) < len(a.stops)-1 || a.timeLeft(s.poses[i], s.tick) > 0 {
			return false
		}
	}
	for i, a := range group {
		at := a.roads.places[s.poses[i].place]
		for _, other := range p.agents {
			// The plan ends before long, so what passes by on a timetable need not be waited for.
			for tick := int(s.tick); !a.stops[len(a.stops)-1].isGhost && tick+1 < len(other.way) && (other.stops != nil || tick < p.expected); tick++ {
				if to := other.way[tick+1]; to.solid && a.zones[other.mover.ID].meets(at.Sub(other.way[tick].Point), at.Sub(to.Point)) {
					other.blame++
					return false
				}
			}
		}
	}
	return true
}

// record gives each agent of a group its way to a state.
func (p *Planner) record(group []*agent, last int32) {
	var states []*state
	for at := last; at >= 0; at = p.states[at].base {
		states = append(states, &p.states[at])
	}
	slices.Reverse(states)
	for i, a := range group {
		a.way = nil
		for tick, s := range states {
			now, before := s.poses[i], states[max(tick-1, 0)].poses[i]
			a.way = append(a.way, fix{Point: a.roads.places[now.place], pose: now, solid: a.isSolid(before, now.place)})
		}
		for n := len(a.way); n > 1 && a.way[n-1].pose == a.way[n-2].pose; n-- {
			a.way = a.way[:n-1]
		}
		end := a.way[len(a.way)-1]
		end.solid = !a.stops[len(a.stops)-1].isGhost
		a.way = append(a.way, end)
	}
}

// zone holds the offsets from another agent that one must keep out of.
type zone struct {
	pieces []geom.Piece
	reach  float64
}

// leeway is the share by which the search may cut into a zone, since a roadmap's places do not lie just where they
// would have to. The optimiser makes that good.
const leeway = 0.02

// meets reports whether a steady change of offset enters the zone.
func (z *zone) meets(from, to geom.Point) bool {
	way := geom.Segment{A: from.Scale(1 + leeway), B: to.Scale(1 + leeway)}
	if z.pieces == nil || way.SquaredDistance(geom.Point{}) >= z.reach*z.reach {
		return false
	}
	for _, piece := range z.pieces {
		last, isInside := piece.Corners[len(piece.Corners)-1], len(piece.Corners) > 2
		for _, corner := range piece.Corners {
			edge, squared := geom.Segment{A: last, B: corner}, piece.Radius*piece.Radius
			if squared > 0 && min(way.SquaredDistance(corner), edge.SquaredDistance(way.A), edge.SquaredDistance(way.B)) < squared {
				return true
			}
			along, across := corner.Sub(last), way.B.Sub(way.A)
			a, b := along.Cross(way.A.Sub(last)), along.Cross(way.B.Sub(last))
			if a*b < 0 && across.Cross(last.Sub(way.A))*across.Cross(corner.Sub(way.A)) <= 0 {
				return true
			}
			isInside, last = isInside && b > 0, corner
		}
		if isInside {
			return true
		}
	}
	return false
}
