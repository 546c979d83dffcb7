package model

import (
	"math"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// stationSpacing is the most metres between two readings of the ground.
	stationSpacing = 1
	// bandInset is the metres of the band that are kept in hand, for rounding and for the ground between two readings.
	bandInset = 0.25
)

// station is a point of a route, with the least and greatest height above sea level at which it may be passed.
type station struct {
	Waypoint
	low, high float64
	// given is set at a waypoint of the flat route. The stretch counts the stops before it, the start among them.
	given   bool
	stretch int
}

// failure is where a route cannot follow the ground.
type failure struct {
	at      geom.Point
	stretch int
}

// band returns the least and the greatest height above the ground.
func (m *Mission) band() (low, high float64) {
	high = m.Altitude + m.Band
	if m.Ceiling > 0 {
		high = min(high, m.Ceiling)
	}
	return m.Altitude - min(m.Band, m.Altitude/2), high
}

func (m *Mission) gradient() float64 { return math.Tan(m.Climb * math.Pi / 180) }

// stations reads the ground along a route.
func (m *Mission) stations(r Route) []station {
	list, stretch := []station{{Waypoint: r[0], given: true}}, 1
	for i, to := range r[1:] {
		from, end := r[i], geom.Point{X: geo.Wrap(to.At.X, r[i].At.X), Y: to.At.Y}
		steps := math.Ceil((to.Travelled - from.Travelled) / stationSpacing)
		for step := 1.0; step < steps; step++ {
			between := func(a, b float64) float64 { return a + (b-a)*step/steps }
			list = append(list, station{stretch: stretch, Waypoint: Waypoint{
				At: m.round(from.At.Lerp(end, step/steps)), Kind: Turn, Travelled: between(from.Travelled, to.Travelled), Time: between(from.Time, to.Time),
			}})
		}
		if list = append(list, station{Waypoint: to, given: true, stretch: stretch}); to.Kind != Turn {
			stretch++
		}
	}
	for i := range list {
		list[i].Ground = m.ground(list[i].At)
	}
	low, high := m.band()
	for i := range list {
		before, here, after := list[max(i-1, 0)].Ground, list[i].Ground, list[min(i+1, len(list)-1)].Ground
		list[i].low, list[i].high = max(before, here, after)+low+bandInset, min(before, here, after)+high-bandInset
	}
	return list
}

// profile gives a route heights within the band and the climb, and few more waypoints. A pass each way narrows the band
// to the heights from which the rest can be flown. Each leg then runs as far as some slope stays within it.
func (m *Mission) profile(flat Route) (_ Route, _ failure, ok bool) {
	list, gradient := m.stations(flat), m.gradient()
	narrow := func(s *station, by station) {
		reach := gradient * math.Abs(s.Travelled-by.Travelled)
		s.low, s.high = max(s.low, by.low-reach), min(s.high, by.high+reach)
	}
	for i := range list {
		if narrow(&list[i], list[max(i-1, 0)]); !(list[i].low <= list[i].high) {
			return nil, failure{list[i].At, list[i].stretch}, false
		}
	}
	for i := len(list) - 2; i >= 0; i-- {
		narrow(&list[i], list[i+1])
	}
	var r Route
	takeOff := list[0].Ground
	add := func(s station, low, high float64) (height float64) {
		height = min(max(s.Ground+m.Altitude, low), high)
		s.AboveSea = math.Round(100*height) / 100
		s.Height = s.AboveSea - takeOff
		if r = append(r, s.Waypoint); s.Kind == Recharge {
			takeOff = s.Ground
		}
		return height
	}
	height := add(list[0], list[0].low, list[0].high)
	for from := 0; from+1 < len(list); {
		least, most, to := -gradient, gradient, from
		for to == from || !list[to].given && to+1 < len(list) {
			next := list[to+1]
			if run := next.Travelled - list[from].Travelled; run > 0 {
				low, high := max(least, (next.low-height)/run), min(most, (next.high-height)/run)
				if low > high && to > from {
					break
				}
				least, most = low, high
			}
			to++
		}
		run := list[to].Travelled - list[from].Travelled
		from, height = to, add(list[to], height+least*run, height+most*run)
	}
	return r, failure{}, true
}
