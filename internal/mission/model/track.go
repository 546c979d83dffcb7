package model

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// sameGround is the metres within which two take-offs are taken to be equally high, with no terrain to tell.
const sameGround = 50

// vector is a place on the plane with a height, or a move.
type vector struct {
	flat geom.Point
	up   float64
}

func (v vector) sub(w vector) vector  { return vector{v.flat.Sub(w.flat), v.up - w.up} }
func (v vector) dot(w vector) float64 { return v.flat.Dot(w.flat) + v.up*w.up }

func (v vector) lerp(w vector, share float64) vector {
	return vector{v.flat.Lerp(w.flat, share), v.up + share*(w.up-v.up)}
}

// within returns the shares of the way from v to w that are within a distance of the origin.
func (v vector) within(w vector, distance float64) (shares extent, ok bool) {
	move := w.sub(v)
	a, b, c := move.dot(move), v.dot(move), v.dot(v)-distance*distance
	if a == 0 {
		return extent{0, 1}, c <= 0
	}
	shares = extent{-b / a, -b / a}.grown(math.Sqrt(b*b-a*c) / a).meet(extent{0, 1})
	return shares, shares.low <= shares.high
}

// piece is a steady move, or a stay, whose end may be infinite.
type piece struct {
	from, to   vector
	start, end float64
	// isColumn marks a move straight up or down. Its pace is not known, so it is taken to be at every height at once.
	isColumn bool
	// waypoint is the one that the piece arrives at or stays at. It leaves that if it is a take-off.
	waypoint int
	leaves   bool
}

// facing returns two pieces as their distance is measured.
func facing(p, q piece) (_, _ piece) {
	if p.isColumn || q.isColumn {
		p.from.up, p.to.up, q.from.up, q.to.up = 0, 0, 0, 0
	}
	return p, q
}

func (p piece) at(time float64) vector {
	if p.end == p.start || p.from == p.to {
		return p.from
	}
	return p.from.lerp(p.to, (time-p.start)/(p.end-p.start))
}

// track holds where a vehicle is, in the order of time. It has gaps while the vehicle is out of the way.
type track []piece

// traffic lays tracks for the routes of one fleet, which may since have gained waits, heights and turns.
type traffic struct {
	*Mission
	// hasLevels says that the heights of different vehicles can be compared.
	hasLevels bool
	// sharedBerths holds where a boat or a rover rests too near another's berth, and so must be hauled out.
	sharedBerths map[geom.Point]bool
}

// isBerth reports whether a vehicle is on the ground at a waypoint, or is moored.
func (m *Mission) isBerth(w Waypoint) bool { return w.Kind == Start && !m.Airborne || w.Lands() }

func (m *Mission) newTraffic(routes []Route, distance float64) traffic {
	type berth struct {
		vehicle int
		at      geom.Point
	}
	var berths []berth
	for vehicle, r := range routes {
		for _, w := range r {
			if b := (berth{vehicle, w.At}); m.isBerth(w) && !slices.Contains(berths, b) {
				berths = append(berths, b)
			}
		}
	}
	// A fixed wing climbs out along its route, at heights that the route does not give.
	t := traffic{Mission: m, hasLevels: m.Altitude > 0 && m.TurnRadius == 0 && (m.HasTerrain() || !m.Airborne), sharedBerths: map[geom.Point]bool{}}
	for i, a := range berths {
		for _, b := range berths[:i] {
			gap := m.plane.Distance(a.at, b.at)
			if t.hasLevels = t.hasLevels && (m.HasTerrain() || gap <= sameGround); a.vehicle != b.vehicle && gap <= distance {
				t.sharedBerths[a.at], t.sharedBerths[b.at] = true, true
			}
		}
	}
	return t
}

// isAside reports whether a vehicle that rests at a waypoint is out of the others' way.
func (t traffic) isAside(w Waypoint) bool {
	return t.isBerth(w) && (t.Altitude > 0 || t.sharedBerths[w.At])
}

func (t traffic) vectorOf(w Waypoint) vector {
	v := vector{flat: t.plane.Project(w.At)}
	if t.hasLevels {
		v.up = t.elevation(w)
	}
	return v
}

// trackOf follows a scheduled route. With no speed, a metre stands for a second.
func (t traffic) trackOf(r Route) (pieces track) {
	var now float64
	var last vector
	for i, w := range r {
		here := t.vectorOf(w)
		add := func(p piece, until float64) {
			if p.to, p.start, p.end, p.waypoint = here, now, until, i; until > now || p.from != here {
				pieces = append(pieces, p)
			}
			now = until
		}
		if t.Speed == 0 {
			w.Time, w.Hold = w.Travelled, 0
		}
		if i > 0 {
			add(piece{from: last, isColumn: last.flat == here.flat && last != here}, max(now, w.Time))
		}
		if w.Lands() {
			add(piece{from: here, isColumn: true}, now+t.landingFrom(aboveGround(w)))
		}
		rest := now + w.Hold
		if i == len(r)-1 {
			rest = math.Inf(1)
		}
		if t.isAside(w) {
			now = rest
		}
		if add(piece{from: here}, rest); t.isBerth(w) {
			add(piece{from: here, isColumn: true, leaves: true}, max(now, w.Time+t.Pause(w)))
		}
		last = here
	}
	return pieces
}

// meeting is where and when two vehicles first come within a distance, and for how long they do in all.
type meeting struct {
	at            geom.Point
	first, length float64
}

// meets tests two tracks at every moment. While both keep to one piece, the one moves in a straight line as the other sees it.
func (t track) meets(u track, distance float64) (m meeting, found bool) {
	for len(t) > 0 && len(u) > 0 {
		p, q := facing(t[0], u[0])
		if start, end := max(p.start, q.start), min(p.end, q.end); start <= end {
			if math.IsInf(end, 1) {
				end = start
			}
			if shares, ok := p.at(start).sub(q.at(start)).within(p.at(end).sub(q.at(end)), distance); ok {
				if !found {
					m.first = start + shares.low*(end-start)
					m.at, found = p.at(m.first).flat, true
				}
				m.length += (shares.high - shares.low) * (end - start)
			}
		}
		if p.end <= q.end {
			t = t[1:]
		} else {
			u = u[1:]
		}
	}
	return m, found
}
