package model

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Two vehicles may be out of step by driftSeconds and by driftShare of the time since the departure, up to mostDrift seconds.
const driftSeconds, driftShare, mostDrift = 10, 0.05, 60

// clash returns the delays of p at which it comes within a distance of q. The pairs of shares (s, u) along the two
// at which they are that near lie in an ellipse, cut by the unit square. The delay is linear in them, so its extremes
// are on the square's sides or at those of the ellipse.
func clash(p, q piece, distance float64) (delays extent, ok bool) {
	p, q = facing(p, q)
	lasts := func(p piece) float64 {
		if math.IsInf(p.end, 1) {
			return 0
		}
		return p.end - p.start
	}
	delays = extent{math.Inf(1), math.Inf(-1)}
	take := func(s, u float64) {
		if delay := q.start + u*lasts(q) - p.start - s*lasts(p); 0 <= s && s <= 1 && 0 <= u && u <= 1 {
			delays = delays.hull(extent{delay, delay})
		}
	}
	for side, ends := range [...][2]vector{{p.from, q.from}, {p.to, q.to}} {
		if u, ok := q.from.sub(ends[0]).within(q.to.sub(ends[0]), distance); ok {
			take(float64(side), u.low)
			take(float64(side), u.high)
		}
		if s, ok := p.from.sub(ends[1]).within(p.to.sub(ends[1]), distance); ok {
			take(s.low, float64(side))
			take(s.high, float64(side))
		}
	}
	const parallel = 1e-12 // the squared sine below which the ellipse is a strip
	a, b, r := p.to.sub(p.from), q.to.sub(q.from), p.from.sub(q.from)
	if det := a.dot(a)*b.dot(b) - a.dot(b)*a.dot(b); det > parallel*a.dot(a)*b.dot(b) {
		solve := func(v geom.Point) geom.Point { // by the matrix of the quadratic form |s·a - u·b|²
			return geom.Point{X: b.dot(b)*v.X + a.dot(b)*v.Y, Y: a.dot(b)*v.X + a.dot(a)*v.Y}.Scale(1 / det)
		}
		linear, rate := geom.Point{X: -r.dot(a), Y: r.dot(b)}, geom.Point{X: -lasts(p), Y: lasts(q)}
		centre, axis := solve(linear), solve(rate)
		if spare := distance*distance - r.dot(r) + linear.Dot(centre); spare >= 0 {
			axis = axis.Scale(math.Sqrt(spare / rate.Dot(axis)))
			take(centre.X, centre.Y)
			take(centre.X+axis.X, centre.Y+axis.Y)
			take(centre.X-axis.X, centre.Y-axis.Y)
		}
	}
	ok = delays.low <= delays.high
	if math.IsInf(p.end, 1) {
		delays.low = math.Inf(-1)
	}
	if math.IsInf(q.end, 1) {
		delays.high = math.Inf(1)
	}
	return delays, ok
}

// settled is the track of a vehicle that the later ones must keep clear of.
type settled struct {
	track
	index *geom.Index
}

func settle(t track) settled {
	boxes := make([]geom.Box, len(t))
	for i, p := range t {
		boxes[i] = geom.BoxOf(p.from.flat, p.to.flat)
	}
	return settled{t, geom.NewIndex(boxes)}
}

// clashes calls found with each piece of the track that p comes near at some delays.
func (s settled) clashes(p piece, distance float64, found func(q piece, delays extent)) {
	s.index.AlongSegment(p.from.flat, p.to.flat, distance, func(i int) bool {
		if delays, ok := clash(p, s.track[i], distance); ok {
			found(s.track[i], delays)
		}
		return true
	})
}

// delaySet holds whole seconds, as ranges in rising order.
type delaySet []extent

func (d delaySet) without(barred []extent) delaySet {
	for _, bar := range barred {
		first := slices.IndexFunc(d, func(e extent) bool { return e.high >= bar.low })
		if first < 0 || d[first].low > bar.high {
			continue
		}
		rest := slices.Clone(d[:first])
		for _, e := range d[first:] {
			if e.low < bar.low {
				rest = append(rest, extent{e.low, min(e.high, bar.low-1)})
			}
			if e.high > bar.high {
				rest = append(rest, extent{max(e.low, bar.high+1), e.high})
			}
		}
		d = rest
	}
	return d
}

// waiting returns the delays that a wait leads to, which must end before the place is barred.
func (d delaySet) waiting(barred []extent) (longer delaySet) {
	d = d.without(barred)
	for _, free := range (delaySet{{0, math.Inf(1)}}).without(barred) {
		if i := slices.IndexFunc(d, func(e extent) bool { return e.high >= free.low }); i >= 0 && d[i].low <= free.high {
			longer = append(longer, extent{d[i].low, free.high})
		}
	}
	return longer
}

// longerBy returns the delays that a wait of up to some seconds leads to.
func (d delaySet) longerBy(seconds float64) (longer delaySet) {
	for _, e := range d {
		if last := len(longer) - 1; last >= 0 && e.low <= longer[last].high {
			longer[last].high = e.high + seconds
		} else {
			longer = append(longer, extent{e.low, e.high + seconds})
		}
	}
	return longer
}

// upTo returns the greatest delay that is no more than a limit.
func (d delaySet) upTo(limit float64) (delay float64) {
	for _, e := range d {
		if e.low <= limit {
			delay = min(e.high, limit)
		}
	}
	return delay
}

// patience says where a vehicle may wait.
type patience struct {
	// aloft keeps waits on the ground to mostIdle, and lets a multicopter hover above its take-off instead.
	aloft bool
	// drained holds the flights, from 0, that have no battery to wait under way.
	drained []int
}

// mostIdle is the seconds that an armed multicopter may wait on the ground. After 10, autopilots disarm it by default.
const mostIdle = 8

// timer finds the waits that keep one vehicle clear of others.
type timer struct {
	traffic
	others   []settled
	distance float64
	// caution is the share of the drift that is allowed for.
	caution float64
}

// barred returns the whole delays at which a piece may come too near another vehicle.
func (t timer) barred(p piece) (list []extent) {
	for _, other := range t.others {
		other.clashes(p, t.distance, func(q piece, delays extent) {
			elapsed := min(q.end, p.end+delays.high) // by when they have met, if ever
			if math.IsInf(elapsed, 1) {
				elapsed = q.start
			}
			// Tracks are steady, but a vehicle that speeds up and slows down is up to half a ramp behind or ahead.
			delays = delays.grown(t.Pace().Ramp() + t.caution*min(driftSeconds+driftShare*elapsed, mostDrift))
			list = append(list, extent{math.Floor(delays.low), math.Ceil(delays.high)})
		})
	}
	return list
}

// mayWait reports whether a vehicle can wait at a waypoint of its way without changing the times of its legs.
func (t timer) mayWait(r Route, i int) bool {
	const clearBend = 0.1 // a sine
	if t.TurnRadius > 0 || i == 0 || r[i].At == r[i-1].At && t.isBerth(r[i-1]) {
		return t.TurnRadius == 0
	}
	in, out := t.Move(r, i).Unit(), t.Move(r, i+1).Unit()
	return t.Pace().Acceleration == 0 || r[i].Hold+r[i].leaves > 0 || in.Dot(out) < 0 || math.Abs(in.Cross(out)) > clearBend
}

// withWaits returns the route that ends first while it keeps clear, by safe-interval path planning over the delay that
// the vehicle has gathered. It waits as early as it can, and so on the ground. It returns nil if no waits will do.
func (t timer) withWaits(r Route, where patience) Route {
	if where.aloft {
		r = t.withHovers(r)
	}
	given := r
	r = t.hurried(r)
	pieces := t.trackOf(r)
	arrivals := make([]delaySet, len(r)) // at each waypoint where the vehicle may wait, before it does
	delays, inLane, flight := delaySet{{0, 0}}, false, 0
	for i, w := range r {
		for ; len(pieces) > 0 && (pieces[0].waypoint < i || pieces[0].waypoint == i && !pieces[0].leaves); pieces = pieces[1:] {
			delays = delays.without(t.barred(pieces[0]))
		}
		if w.Kind == Recharge {
			flight++
		}
		if w.Kind == Visit {
			delays = delays.without([]extent{{math.Floor(w.place.close-w.Time) + 1, math.Inf(1)}})
		}
		early := math.Ceil(given[i].leaves - w.Time - t.Pause(w))
		inLane = w.Kind == LaneStart || inLane && w.Kind != LaneEnd
		switch here, goesOn := t.vectorOf(w), i+1 < len(r); {
		case t.isAside(w) && goesOn && where.aloft:
			arrivals[i], delays = delays, delays.longerBy(mostIdle)
		case t.isAside(w) && goesOn:
			arrivals[i], delays = delays, delays.waiting(nil)
		case early > 0, goesOn && (t.isBerth(w) || !slices.Contains(where.drained, flight) && !inLane && t.mayWait(r, i)):
			arrivals[i], delays = delays, delays.waiting(t.barred(piece{from: here, to: here, start: w.Time + w.Hold, end: w.Time + w.Hold}))
		}
		if delays = delays.without([]extent{{math.Inf(-1), early - 1}}); len(delays) == 0 {
			return nil
		}
	}
	delay := delays[0].low
	for i, before := range slices.Backward(arrivals) {
		if r[i].leaves = given[i].leaves; before != nil {
			earlier := before.upTo(delay)
			r[i].Hold, delay = r[i].Hold+delay-earlier, earlier
		}
	}
	for i := len(r) - 2; i > 0 && where.aloft; i-- {
		if t.isBerth(r[i-1]) && r[i].Hold == 0 { // a hover that is not needed
			r = slices.Delete(r, i, i+1)
		}
	}
	t.schedule(r)
	return r
}

// withHovers returns a route with a turn at the top of each take-off.
func (t timer) withHovers(r Route) (longer Route) {
	for i, w := range r {
		if longer = append(longer, w); t.isBerth(w) && i+1 < len(r) {
			longer = append(longer, Waypoint{At: w.At, Kind: Turn, Travelled: w.Travelled, Height: aboveGround(w), AboveSea: w.AboveSea, Ground: w.Ground})
		}
	}
	return longer
}

// hurried returns a copy of a route that does not wait for sites to open, since a delay may take the place of that.
// It still stops where it did.
func (t timer) hurried(r Route) Route {
	r = slices.Clone(r)
	t.dropWaits(r)
	for i := range r {
		r[i].leaves = min(r[i].leaves, math.SmallestNonzeroFloat64)
	}
	t.schedule(r)
	return r
}

// dropWaits takes from a route the waits that schedule has added, and would add again as far as they are needed.
func (m *Mission) dropWaits(r Route) {
	for i, w := range r {
		switch {
		case w.leaves == 0:
		case w.Kind == Visit:
			r[i].Hold = w.place.dwell
		case w.Kind == Recharge:
			r[i].Hold = m.SwapTime
		default:
			r[i].Hold = 0
		}
	}
}
