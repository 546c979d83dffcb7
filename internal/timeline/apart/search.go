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
	// walked is the price of the moves so far, beside their time.
	walked float32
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
	// shuffles moves one agent in each tick.
	shuffles bool
	// swirl is the price in ticks of a stride anticlockwise round the hub or, if negative, of one clockwise. When
	// all keep to one side, as at a roundabout, they need not wait for each other.
	swirl float32
	hub   geom.Point
	// island is the distance from the hub within which a stride is dearer too.
	island float64
	// leeway is added to the usual.
	leeway float64
}

const (
	// walkingPrice is the price in ticks of a stride, so that an agent with time to spare waits and does not wander.
	walkingPrice = 0.05
	// workPerState is that of trying one move, and workPerEntry that of keeping it.
	workPerState, workPerEntry = 12, 40
)

func (how style) toll(from, to geom.Point, stride float64) float32 {
	if from == to {
		return 0
	}
	move, arm := to.Sub(from), from.Lerp(to, 0.5).Sub(how.hub)
	round := float32(arm.Cross(move) / math.Sqrt(arm.Dot(arm)+stride*stride))
	price := walkingPrice
	if how.swirl != 0 {
		price += math.Abs(float64(how.swirl)) * max(1-math.Sqrt(arm.Dot(arm))/how.island, 0)
	}
	return (float32(price*math.Sqrt(move.Dot(move))) + max(how.swirl*round, 0)) / float32(stride)
}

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
	for len(p.open) > 0 && len(p.states) < limit && p.ctx.Err() == nil {
		index := p.open.pop().item
		switch s := &p.states[index]; {
		case s.moved == 0 && p.isDone(group, s):
			p.record(group, index)
			return true
		case how.shuffles:
			p.shuffle(group, index, how, horizon)
		default:
			p.advance(group, index, how, horizon)
		}
	}
	return false
}

// advance tries each move of the next agent in a tick.
func (p *Planner) advance(group []*agent, index int32, how style, horizon int32) {
	s := p.states[index]
	if s.moved == 0 {
		s.base = index
	}
	k, a := int(s.moved), group[s.moved]
	from, at := s.poses[k], a.roads.places[s.poses[k].place]
	p.lookRound(a, at, s.tick)
	for _, to := range a.moves(from) {
		next := s
		next.poses[k], next.walked = a.after(from, to.to, s.tick+1), s.walked+how.toll(at, a.roads.places[to.to], a.stride)
		if next.moved++; int(next.moved) == len(group) {
			next.moved, next.tick = 0, s.tick+1
		}
		if p.isNew(&next, horizon) && (!a.isSolid(from, to.to) || !p.collides(group, k, k, &p.states[s.base].poses, &next.poses)) {
			p.enter(&next, float32(next.tick)+p.timeLeft(group, &next, how), how, horizon)
		}
	}
}

// shuffle tries each move of any one agent while the others stand, as in a sliding puzzle. That has far fewer
// successors, and the optimiser lets the moves overlap afterward. No other agent may have its way yet.
func (p *Planner) shuffle(group []*agent, index int32, how style, horizon int32) {
	s := p.states[index]
	still := s
	still.base, still.tick, p.near = index, s.tick+1, p.near[:0]
	for k, a := range group {
		still.poses[k] = a.after(s.poses[k], s.poses[k].place, still.tick)
	}
	for k, a := range group {
		for _, to := range a.moves(s.poses[k]) {
			next := still
			next.poses[k] = a.after(s.poses[k], to.to, next.tick)
			if p.isNew(&next, horizon) && (!a.isSolid(s.poses[k], to.to) || !p.collides(group, k, len(group), &s.poses, &next.poses)) {
				p.enter(&next, float32(next.tick)/float32(len(group))+p.timeLeft(group, &next, how), how, horizon)
			}
		}
	}
}

func (p *Planner) isNew(s *state, horizon int32) bool {
	p.meter.Charge(workPerState)
	if s.moved > 0 {
		return true
	}
	_, seen := p.seen[key{s.poses, min(s.tick, horizon)}]
	return !seen
}

// enter adds a state that is expected to take so many ticks in all.
func (p *Planner) enter(s *state, ticks float32, how style, horizon int32) {
	if math.IsInf(float64(ticks), 1) {
		return
	}
	if s.moved == 0 {
		p.seen[key{s.poses, min(s.tick, horizon)}] = struct{}{}
	}
	p.meter.Charge(workPerEntry)
	p.open.push(ticket{ticks + s.walked + how.noise*p.random.Float32(), int32(len(p.states))})
	p.states = append(p.states, *s)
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

// collides reports whether the move of a group's k-th agent meets that of a neighbour, or of another of the group's first so many.
func (p *Planner) collides(group []*agent, k, decided int, before, after *poses) bool {
	a := group[k]
	from, to := a.roads.places[before[k].place], a.roads.places[after[k].place]
	for _, n := range p.near {
		if a.zones[n.mover.ID].meets(from.Sub(n.from), to.Sub(n.to)) {
			n.blame++
			return true
		}
	}
	for i, other := range group[:decided] {
		places := other.roads.places
		if i != k && other.isSolid(before[i], after[i].place) && a.zones[other.mover.ID].meets(from.Sub(places[before[i].place]), to.Sub(places[after[i].place])) {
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
	// leeway is the share by which offsets are taken to be longer than they are.
	leeway float64
}

// usualLeeway is the share by which the search may cut into a zone, since a roadmap's places do not lie just where they
// would have to. The optimiser makes that good.
// With up to mostLeeway, it finds ways that only fit if all give way together.
const usualLeeway, mostLeeway = 0.02, 0.8

// meets reports whether a steady change of offset enters the zone.
func (z *zone) meets(from, to geom.Point) bool {
	way := geom.Segment{A: from.Scale(1 + z.leeway), B: to.Scale(1 + z.leeway)}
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
