package apart

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

// stay is when an agent is at a stop, in ticks.
type stay struct{ from, to int }

// stays reads those of an agent from its way.
func (a *agent) stays() []stay {
	stays, end := make([]stay, len(a.stops)), max(len(a.way)-2, int(a.lastOpening()))
	for i := range stays {
		from := slices.IndexFunc(a.way, func(f fix) bool { return int(f.pose.stage) > i })
		if from < 0 {
			stays[i] = stay{end, end + int(a.stops[i].dwell)}
			continue
		}
		to := from + int(a.stops[i].dwell)
		for a.stops[i].isGhost && to+1 < len(a.way) && a.way[to+1].pose == a.way[to].pose {
			to++
		}
		stays[i] = stay{from, to}
	}
	return stays
}

// warp returns the time on an agent's way at which it does what it did at a time of the draft.
func (p *Planner) warp(a *agent, stays []stay, time float64) float64 {
	left, leftNow := 0.0, 0.0
	for i, s := range a.stops {
		begins := float64(stays[i].from) * p.tick
		if s.isGhost && i+1 < len(a.stops) { // it waits before it shows itself
			begins = max(begins, float64(stays[i].to)*p.tick-(s.to-s.from))
		}
		if time < s.from {
			return leftNow + (begins-leftNow)*(time-left)/(s.from-left)
		}
		if time <= s.to || i == len(a.stops)-1 {
			return begins + time - s.from
		}
		left, leftNow = s.to, begins+s.to-s.from
	}
	return time
}

// draftOf returns a draft with the agents' ways, and as few bends as they allow.
func (p *Planner) draftOf(old timeline.Draft) timeline.Draft {
	d := timeline.Draft{List: slices.Clone(old.List), Paths: slices.Clone(old.Paths), Apart: true}
	routed := slices.DeleteFunc(slices.Clone(p.agents), func(a *agent) bool { return a.stops == nil })
	stays, last := map[*agent][]stay{}, 0
	for _, a := range routed {
		stays[a] = a.stays()
		last = max(last, stays[a][len(a.stops)-1].to)
	}
	w := p.walker
	w.Reset(false, true)
	for i := range d.List {
		h, time := &d.List[i], math.Inf(-1)
		for _, a := range routed {
			if slices.Contains(h.Tracks, a.mover.Track) && !h.Op.IsTimed {
				time = max(time, p.warp(a, stays[a], h.Time))
			}
		}
		if h.Snap == p.model.Goal {
			time = float64(last) * p.tick
		}
		if time >= 0 {
			h.Time = time
		}
		w.Reach(h.Snap)
		for _, l := range w.Links {
			h.Time = max(h.Time, d.List[l.From].Time+l.Gap)
		}
		if h.IsEnd() {
			h.Time = max(h.Time, d.List[w.Started[h.Op.ID]].Time)
		}
		w.Pass(h.Snap)
	}
	goal := &d.List[len(d.List)-1]
	for _, h := range d.List {
		goal.Time = max(goal.Time, h.Time)
	}
	crowd := slices.DeleteFunc(slices.Clone(routed), func(a *agent) bool { return !p.model.IsInCrowd(a.mover.Track) })
	shared := p.knots(crowd, stays, last)
	for _, a := range routed {
		knots, isCoupled := shared, slices.Contains(crowd, a)
		if !isCoupled {
			knots = p.knots([]*agent{a}, stays, last)
		}
		path := timeline.Path{{At: a.stops[0].at}}
		for _, tick := range knots {
			at := timeline.Waypoint{Time: float64(tick) * p.tick, At: a.at(tick).Point}
			stage := a.at(tick - 1).pose.stage
			at.Jump = a.stops[stage].isJump && a.at(tick).pose.stage > stage
			isKnot := func(track *timeline.Track) bool {
				return track == a.mover.Track || isCoupled && p.model.IsInCrowd(track)
			}
			at.Turn = (!isCoupled || a == crowd[0]) && !slices.ContainsFunc(d.List, func(h timeline.Happening) bool {
				return slices.ContainsFunc(h.Tracks, isKnot) && math.Abs(h.Time-at.Time) < p.tick/4
			})
			path = append(path, at)
		}
		d.Paths[a.mover.ID] = path
	}
	return d
}

// knots picks ticks between which all agents can go straight: those of their stops, and as few others as it finds.
func (p *Planner) knots(routed []*agent, stays map[*agent][]stay, last int) (knots []int) {
	pinned := map[int]bool{}
	for _, a := range routed {
		for k, s := range stays[a] {
			if a.stops[k].hasHappening || k == 0 {
				pinned[s.from], pinned[s.to] = true, true
			}
		}
	}
	isStraight := func(from, to int) bool {
		for _, a := range routed {
			a0, a1 := a.at(from).Point, a.at(to).Point
			if a0 != a1 && !a.ground.IsClear(a.ground.Freed(a0), a.ground.Freed(a1)) {
				return false
			}
			for _, b := range p.agents {
				stride := to - from
				if b.stops == nil { // a timetable is not straightened
					stride = 1
				}
				for tick := from; tick < to && a.at(to).solid && b.at(to).solid; tick += stride {
					at := func(tick int) geom.Point {
						return a0.Lerp(a1, float64(tick-from)/float64(to-from)).Sub(b.at(tick).Point)
					}
					if a.zones[b.mover.ID].meets(at(tick), at(tick+stride)) {
						return false
					}
				}
			}
		}
		return true
	}
	for from := 0; from < last; {
		to := from + 1
		for to < last && !pinned[to] && isStraight(from, to+1) {
			to++
		}
		knots, from = append(knots, to), to
	}
	return knots
}
