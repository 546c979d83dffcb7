package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

// mender returns another way for the stretch of some number that fails at a position, or nil.
type mender func(stretch int, way Route, failure geom.Point) Route

// stretchesOf cuts a route at its stops.
func stretchesOf(r Route) []Route {
	return cutAfter(r, func(w Waypoint) bool { return w.Kind != Turn && w.Kind != Start })
}

// lift joins stretches into a route with heights: those of its sites and lanes, and elsewhere a level, all within the band and the climb.
// A pass each way narrows the corridors to the heights from which the rest can be flown.
func (m *Mission) lift(ways []Route, level float64, mend mender) (Route, error) {
	corridors, entry := make([]corridor, len(ways)), unbounded
	for i, way := range ways {
		for {
			c := m.corridor(way, level, false)
			failure := c.narrowOnward(entry)
			if failure != nil && m.TurnRadius == 0 {
				c = m.corridor(way, level, true)
				failure = c.narrowOnward(entry)
			}
			if failure == nil {
				corridors[i], entry = c, c.stations[len(c.stations)-1].room
				break
			}
			at := m.waypointAt(way, *failure).At
			if way = mend(i, way, at); way == nil {
				return nil, m.tooSteep(ways[i], level, at)
			}
		}
	}
	exit := unbounded
	for _, c := range slices.Backward(corridors) {
		exit = c.narrowBack(exit)
	}
	r := m.thread(corridors)
	m.dropWaits(r)
	m.schedule(r)
	return r, nil
}

// noRoomToClimb is an ErrTerrain that does not speak of terrain, since there is none.
type noRoomToClimb string

func (e noRoomToClimb) Error() string        { return string(e) }
func (e noRoomToClimb) Is(target error) bool { return target == ErrTerrain }

func (m *Mission) tooSteep(way Route, level float64, at geom.Point) error {
	from, to := way[0], way[len(way)-1]
	a, b := m.stopHeight(from, level).height, m.stopHeight(to, level).height
	band := m.bandAt(level)
	switch {
	case from.Kind == LaneStart:
		band = m.bandAt(a)
		return fmt.Errorf("%w: a lane cannot go round the ground near %v, which is unknown, or too steep to stay %g to %g m above it at a climb of %g°; see --band and --climb",
			ErrTerrain, at, band.low, band.high, m.Climb)
	case !m.HasTerrain():
		return noRoomToClimb(fmt.Sprintf("the %s from %s, at a height of %g m, to %s, at %g m, are too short for a climb of %g°; see --climb",
			Metres(way.Length()), stopName(from), a, stopName(to), b, m.Climb))
	default:
		return fmt.Errorf("%w: near %v, the ground is unknown, or too steep to stay %g to %g m above it at a climb of %g°", ErrTerrain, at, band.low, band.high, m.Climb)
	}
}

func stopName(w Waypoint) string {
	if w.Name == "" {
		return fmt.Sprintf("the %s at %v", w.Kind, w.At)
	}
	return fmt.Sprintf("%q", w.Name)
}

// reach returns how far the height may change from the station before to this one.
func (c corridor) reach(i int) float64 {
	if c.stations[i].isColumn {
		return math.Inf(1)
	}
	return c.gradient * (c.stations[i].along - c.stations[i-1].along)
}

// narrowOnward returns the first station that cannot be reached from the heights of the entry, or nil.
func (c corridor) narrowOnward(entry extent) *station {
	for i := range c.stations {
		if i > 0 {
			entry = entry.grown(c.reach(i))
		}
		s := &c.stations[i]
		if s.room = s.room.meet(entry); s.room.isEmpty() {
			return s
		}
		entry = s.room
	}
	return nil
}

// narrowBack returns the heights of the first station from which those of the exit can be reached.
func (c corridor) narrowBack(exit extent) extent {
	for i := len(c.stations) - 1; ; i-- {
		if c.stations[i].room = c.stations[i].room.meet(exit); i == 0 {
			return c.stations[0].room
		}
		exit = c.stations[i].room.grown(c.reach(i))
	}
}

// waypointAt returns a station as a waypoint with no height, whose distance is from the start of the stretch.
func (m *Mission) waypointAt(way Route, s station) Waypoint {
	w := way[s.next]
	if !s.given {
		from, share := way[s.next-1], 0.0
		if length := w.Travelled - from.Travelled; length > 0 {
			share = (way[0].Travelled + s.along - from.Travelled) / length
		}
		if m.InDegrees() {
			w.At.X = geo.Wrap(w.At.X, from.At.X)
		}
		w = Waypoint{At: m.round(from.At.Lerp(w.At, share)), Kind: Turn}
	}
	w.Travelled = s.along
	return w
}

// thread lays few legs through narrowed corridors. Each runs as far as some slope stays within them.
func (m *Mission) thread(corridors []corridor) (r Route) {
	var height, travelled, takeOff float64
	add := func(c corridor, s station, room extent) {
		height = min(max(s.aim, room.low), room.high)
		w := m.waypointAt(c.way, s)
		w.Travelled, w.Height = travelled+w.Travelled, math.Round(100*height)/100
		if m.HasTerrain() {
			if w.Ground = m.ground(w.At); len(r) == 0 {
				takeOff = w.Ground
			}
			if w.AboveSea, w.Height = w.Height, w.Height-takeOff; w.Kind == Recharge {
				takeOff = w.Ground
			}
		}
		r = append(r, w)
	}
	add(corridors[0], corridors[0].stations[0], corridors[0].stations[0].room)
	for _, c := range corridors {
		for from := 0; from+1 < len(c.stations); {
			to, room := c.longestLeg(from, height)
			add(c, c.stations[to], room)
			from = to
		}
		travelled = r[len(r)-1].Travelled
	}
	return r
}

// longestLeg returns the furthest station that one leg reaches from a height, and the heights at which it can.
func (c corridor) longestLeg(from int, height float64) (to int, room extent) {
	list, slopes := c.stations, extent{-c.gradient, c.gradient}
	if list[from+1].isColumn {
		return from + 1, list[from+1].room
	}
	for to = from; to == from || !list[to].given && !list[to+1].isColumn; to++ {
		if run := list[to+1].along - list[from].along; run > 0 {
			next := list[to+1].room.grown(hair)
			narrower := slopes.meet(extent{(next.low - height) / run, (next.high - height) / run})
			if narrower.low > narrower.high && to > from {
				break
			}
			slopes = narrower
		}
	}
	run := list[to].along - list[from].along
	return to, extent{height + slopes.low*run, height + slopes.high*run}
}

// columns warns of the stops that are reached or left straight up or down, for want of room to climb.
func (m *Mission) columns(routes []Route) []string {
	var names []string
	for _, r := range routes {
		for i := 1; i < len(r) && m.Follow == ""; i++ {
			if a, b := r[i-1], r[i]; a.At == b.At && (a.Kind == Turn) != (b.Kind == Turn) && m.elevation(a) != m.elevation(b) {
				names = append(names, stopName(map[bool]Waypoint{true: b, false: a}[a.Kind == Turn]))
			}
		}
	}
	if len(names) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("there is no room for a climb of %g° between the heights of some stops, so the route goes straight up or down at %s",
		m.Climb, firstOf(slices.Compact(names), mostNamed))}
}

// elevation returns a waypoint's height above sea level, or with no terrain that above its take-off.
func (m *Mission) elevation(w Waypoint) float64 {
	if m.HasTerrain() {
		return w.AboveSea
	}
	return w.Height
}
