package apart

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

// agent is a mover with its errand. One that follows a timetable has no stops.
type agent struct {
	mover *timeline.Mover
	// zones holds one for each mover.
	zones  []zone
	stops  []stop
	ground *timeline.Ground
	pace   float64

	// On the roadmap, it starts at a place and goes up to a stride in each tick.
	roads  *roadmap
	start  int32
	stride float64
	// way holds its place at each tick, and is nil while it has none. It stays at the last.
	way []fix
	// blame counts the moves of others that it was in the way of.
	blame int
}

// fix is a place at a tick. It is solid if the agent must keep its distance on the way there.
type fix struct {
	geom.Point
	pose  pose
	solid bool
}

func (a *agent) at(tick int) fix { return a.way[min(tick, len(a.way)-1)] }

// stop is a place at which an agent has to be, from one time of the draft to another. The first is its start.
type stop struct {
	at geom.Point
	// site is nil if the place is a matter of the draft alone, and isAnywhere is set if it does not matter.
	site         *timeline.Site
	isAnywhere   bool
	from, to     float64
	hasHappening bool
	// The agent need not keep its distance: with isGhost while it is there, and with flits on its way there.
	isGhost, flits, isJump bool

	// On the roadmap, opening and dwell are in ticks, and rest is the least from its start to the last stop.
	distances      []float32
	place          int32
	opening, dwell int32
	rest           float32
}

// errands reads the stops of each mover from a draft.
func (p *Planner) errands(d timeline.Draft) {
	w := p.walker
	w.Reset(false, true)
	for _, a := range p.agents {
		a.stops, a.way, a.pace = nil, nil, 0
		if len(a.mover.Ops) > 0 {
			a.stops = []stop{{at: d.Paths[a.mover.ID][0].At, isGhost: !a.mover.Solid.Holds(w.State.State, nil)}}
		}
	}
	staying := slices.Repeat([]bool{true}, len(p.model.Movers))
	for _, h := range d.List {
		w.Reach(h.Snap)
		for _, a := range p.agents {
			if a.stops != nil && slices.Contains(h.Tracks, a.mover.Track) {
				staying[a.mover.ID] = p.extend(a, d, h, staying[a.mover.ID])
			}
		}
		w.Pass(h.Snap)
	}
}

// extend takes an errand on to a happening, and reports whether the agent is then at its last stop.
func (p *Planner) extend(a *agent, d timeline.Draft, h timeline.Happening, staying bool) bool {
	w, v, path := p.walker, a.mover, d.Paths[a.mover.ID]
	steering, isGhost := w.Steering(v), !v.Solid.Holds(w.State.State, nil)
	next := stop{at: path.Until(h.Time), from: h.Time, to: h.Time, flits: isGhost, hasHappening: h.Snap != p.model.Goal}
	isPlaced := false
	for _, m := range h.Meetings {
		if isPlaced = isPlaced || m.A == v || m.B == v; m.Jump && m.B == v {
			next.at, next.isJump, next.flits = d.Paths[m.A.ID].Until(h.Time), true, true
		}
	}
	for i := range h.Sites {
		if h.Sites[i].Mover == v {
			next.site, isPlaced = &h.Sites[i], true
		}
	}
	switch {
	case steering == nil && !next.isJump:
		if !staying {
			next.from = d.List[w.Last[v.Track.ID]].Time
			a.stops = append(a.stops, next)
		}
		last := &a.stops[len(a.stops)-1]
		if last.isGhost = last.isGhost || isGhost; h.Snap != p.model.Goal {
			last.to = h.Time
		}
		return true
	case steering != nil && a.pace == 0:
		a.ground, a.pace = p.atlas.Ground(steering, &w.State), steering.Gait.Pace
	}
	if next.isAnywhere = !isPlaced; isPlaced || h.Snap == p.model.Goal {
		a.stops = append(a.stops, next)
	}
	return isPlaced
}

// settle puts an errand on a roadmap whose ticks last so long.
func (a *agent) settle(roads *roadmap, tick, haste float64) {
	const shortfall = 0.3 // a stop may lose so much of a tick, which the optimiser makes good
	a.roads, a.start, a.stride = roads, roads.nearest(a.stops[0].at), min(haste*tick/a.pace, roads.stride)
	if a.pace == 0 {
		a.stride = 0
	}
	for i := range a.stops {
		s := &a.stops[i]
		goal := target{place: roads.nearest(s.at)}
		if s.site != nil {
			goal = target{s.site.Shapes[0], roads.nearest(centreOf(s.site, a.ground))}
		}
		s.place, s.distances, s.opening = goal.place, roads.distancesTo(goal), 0
		if s.isAnywhere {
			s.distances = make([]float32, len(roads.places))
		}
		if s.dwell = int32(math.Ceil((s.to-s.from)/tick - shortfall)); s.hasHappening {
			s.opening = int32(s.from / tick)
		}
	}
	a.stops[len(a.stops)-1].rest = 0
	for i := len(a.stops) - 2; i >= 0; i-- {
		s, next := &a.stops[i], &a.stops[i+1]
		s.rest = next.rest + float32(s.dwell) + a.ticksTo(next, s.place)
	}
}

func centreOf(site *timeline.Site, ground *timeline.Ground) geom.Point {
	return ground.Freed(site.Shapes[0].Nearest(site.Shapes[0].Box().Centre()))
}

func (a *agent) ticksTo(s *stop, from int32) float32 {
	if s.distances[from] == 0 {
		return 0
	}
	if s.isJump {
		return 1
	}
	return s.distances[from] / float32(a.stride)
}

func (a *agent) lastOpening() int32 {
	if a.stops == nil {
		return 0
	}
	return a.stops[len(a.stops)-1].opening
}

func (a *agent) timeLeft(at pose, tick int32) float32 {
	s := &a.stops[at.stage]
	return max(float32(max(at.wait, 0))+a.ticksTo(s, at.place), float32(s.opening-tick)) + s.rest
}

// moves lists the steps that an agent may take, the shortest first.
func (a *agent) moves(from pose) []step {
	steps := a.roads.steps[from.place]
	if s := &a.stops[from.stage]; from.wait <= 0 && s.isJump {
		return []step{steps[0], {to: s.place}}
	}
	if from.wait > 0 {
		return steps[:1]
	}
	for float64(steps[len(steps)-1].length) > a.stride {
		steps = steps[:len(steps)-1]
	}
	return steps
}

func (a *agent) after(from pose, to, tick int32) pose {
	next := pose{to, from.stage, max(from.wait-1, min(from.wait, 0))}
	// Only a ghost gains by not having left.
	if to != from.place || next.wait == 0 && !a.stops[max(from.stage-1, 0)].isGhost {
		next.wait = -1
	}
	return a.arrive(next, tick)
}

// arrive begins each stop that is due at a pose, but the last, which is not begun until all is done.
func (a *agent) arrive(at pose, tick int32) pose {
	for s := &a.stops[at.stage]; int(at.stage) < len(a.stops)-1 && at.wait <= 0 && s.distances[at.place] == 0 && tick >= s.opening; s = &a.stops[at.stage] {
		at.stage, at.wait = at.stage+1, int16(s.dwell)
	}
	return at
}

// isSolid reports whether an agent must keep its distance in a move.
func (a *agent) isSolid(from pose, to int32) bool {
	if from.wait >= 0 && to == from.place {
		return !a.stops[max(from.stage-1, 0)].isGhost
	}
	return !a.stops[from.stage].flits
}
