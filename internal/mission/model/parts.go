package model

import (
	"fmt"
	"math"
	"slices"
	"sort"
)

// cutter cuts a flight into parts that each take off where it does.
type cutter struct {
	*Mission
	flight Route
	// ferry routes the ways out and back, which are no part of the plan.
	ferry widener
}

// Parts cuts a flight into ones that pass a test, between its sites and lanes where it can. Each goes out from the
// flight's take-off by a clear way, and each but the last comes back there to land.
func (m *Mission) Parts(flight Route, fits func(Route) bool) (parts []Route, err error) {
	plain := *m
	plain.Return, plain.End, plain.Airborne, plain.Range, plain.Endurance, plain.TurnRadius = false, nil, false, 0, 0, 0
	plain.Follow = ""
	c, final := cutter{m, flight, plain.newWidener()}, len(flight)-1
	for first := 0; ; {
		out, err := c.way(flight[0], flight[first])
		if err != nil {
			return nil, err
		}
		if rest, _ := c.part(out, first, final); fits(rest) {
			return append(parts, rest), nil
		}
		last := first - 1 + sort.Search(final-first, func(ahead int) bool {
			part, err := c.part(out, first, first+ahead)
			return err != nil || !fits(part)
		})
		if last = c.cutAt(first, last); last < 0 {
			return nil, fmt.Errorf("no part fits that goes on from %s along the flight", Metres(flight[first].Travelled-flight[0].Travelled))
		}
		part, err := c.part(out, first, last)
		if err != nil {
			return nil, err
		}
		if parts, first = append(parts, part), last; !c.isInLane(last) {
			first += 1 + slices.IndexFunc(flight[last+1:], func(w Waypoint) bool { return w.Kind != Turn })
		}
		if first == final && flight[final].Lands() && flight[final].At == flight[0].At {
			return parts, nil
		}
	}
}

// cutAt returns where to end a part that has room up to an index: after its last site or lane, or else within a
// lane. It returns -1 if the part would do nothing.
func (c cutter) cutAt(first, last int) int {
	for i := last; i >= first; i-- {
		if kind := c.flight[i].Kind; kind == Visit || kind == LaneEnd {
			return i
		}
	}
	if last > first && c.flight[last].Kind == Turn && c.isInLane(last) {
		return last
	}
	return -1
}

// isInLane reports whether the leg from a waypoint is part of a lane.
func (c cutter) isInLane(i int) bool {
	for c.flight[i].Kind == Turn {
		i--
	}
	return c.flight[i].Kind == LaneStart
}

// part joins a way out, the waypoints from first to last, and the way back unless the flight ends there.
func (c cutter) part(out Route, first, last int) (Route, error) {
	work := slices.Clone(c.flight[first : last+1])
	if work[0].Kind == Turn {
		work[0].Kind = LaneStart
	}
	if end := &work[len(work)-1]; end.Kind == Turn && c.isInLane(last) {
		end.Kind = LaneEnd
	}
	part := work
	if first > 0 {
		start := c.flight[0]
		start.Hold = 0
		part = slices.Concat(Route{start}, out, work)
	}
	if last < len(c.flight)-1 {
		back, err := c.way(c.flight[last], c.flight[0])
		if err != nil {
			return nil, err
		}
		part = append(part, back...)
		part[len(part)-1].Kind = Home
	}
	for i := 1; i < len(part); i++ {
		part[i].Travelled = part[i-1].Travelled + c.Distance(part[i-1].At, part[i].At)
	}
	c.schedule(part)
	return part, nil
}

// way returns a clear way with its heights, all of whose waypoints are turns.
func (c cutter) way(from, to Waypoint) (Route, error) {
	if from.At == to.At {
		return Route{{At: to.At, Kind: Turn, Height: from.Height, AboveSea: from.AboveSea, Ground: from.Ground}}, nil
	}
	course := c.ferry.wayAt(c.Clearance, []knot{{at: c.plane.Project(from.At), kind: Start}, {at: c.plane.Project(to.At), kind: Turn}})
	if course == nil {
		return nil, fmt.Errorf("no way was found from %v to %v", from.At, to.At)
	}
	_, r, err := c.ferry.overGround(c.ferry.widen(course, math.Inf(1)))
	for i := range r {
		r[i].Kind, r[i].Hold = Turn, 0
	}
	return r, err
}
