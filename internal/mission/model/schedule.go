package model

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

// How a multicopter takes off and lands, by ArduCopter's defaults, in metres and seconds.
const (
	climbRate, descentRate     = 2.5, 1.5
	flareHeight, touchdownRate = 10, 0.5
	spoolUp                    = 5
	// It gains 2.5 m/s², but never quite stops at a corner, so copterAcceleration gives about its time.
	copterAcceleration = 3
)

// straightOn is the sine of the least bend at which a vehicle stops. Rounding bends a line by less.
const straightOn = 0.005

// Pace returns how the vehicles move. With no speed, a second stands for a metre.
func (m *Mission) Pace() transit.Pace {
	sin, cos := math.Sincos(m.WindFrom * math.Pi / 180)
	pace := transit.Pace{Speed: m.Speed, Drift: geom.Point{X: -sin, Y: -cos}.Scale(m.WindSpeed), Acceleration: m.Acceleration, TurnRadius: m.TurnRadius}
	if m.Speed == 0 {
		pace.Speed = 1
	} else if m.Acceleration == 0 && m.Altitude > 0 && (len(m.Cover) > 0 || m.Endurance > 0) {
		pace.Acceleration = copterAcceleration
	}
	return pace
}

// IsTimed reports whether the mission minimises time rather than length. Only then do take-offs and landings take time.
func (m *Mission) IsTimed() bool {
	return m.Speed > 0 && (len(m.Cover) > 0 || m.Acceleration+m.WindSpeed+m.Endurance+m.SwapTime+m.KeepApart > 0 || m.hasTimedSites)
}

// hovers reports whether the vehicles spend time going straight up and down.
func (m *Mission) hovers() bool { return m.Altitude > 0 && m.TurnRadius == 0 && m.IsTimed() }

// TakeOffTime returns the seconds from the ground up to the altitude.
func (m *Mission) TakeOffTime() float64 { return m.takeOffTo(m.Altitude) }

// LandingTime returns the seconds from the altitude down to the ground.
func (m *Mission) LandingTime() float64 { return m.landingFrom(m.Altitude) }

func (m *Mission) takeOffTo(height float64) float64 {
	if !m.hovers() {
		return 0
	}
	return spoolUp + height/climbRate
}

func (m *Mission) landingFrom(height float64) float64 {
	if !m.hovers() {
		return 0
	}
	flare := min(height, flareHeight)
	return (height-flare)/descentRate + flare/touchdownRate
}

// aboveGround returns the height of a waypoint above the ground, as far as that is known.
func aboveGround(w Waypoint) float64 {
	if w.AboveSea == 0 && w.Ground == 0 {
		return w.Height
	}
	return w.AboveSea - w.Ground
}

// climbTime returns the least seconds between two waypoints that their heights allow.
func (m *Mission) climbTime(from, to Waypoint) float64 {
	rise := to.Height - from.Height
	if m.HasTerrain() {
		rise = to.AboveSea - from.AboveSea
	}
	if !m.hovers() {
		return 0
	}
	return max(rise/climbRate, -rise/descentRate)
}

// Move returns the leg that arrives at a waypoint, in true metres east and north.
func (m *Mission) Move(r Route, i int) geom.Point {
	return m.plane.Project(r[i].At).Sub(m.plane.Project(r[i-1].At)).Unit().Scale(r[i].Travelled - r[i-1].Travelled)
}

// Pause returns the seconds from the arrival at a waypoint until the vehicle moves on.
func (m *Mission) Pause(w Waypoint) float64 {
	switch {
	case w.Kind == Start && !m.Airborne:
		return w.Hold + m.takeOffTo(aboveGround(w))
	case w.Kind == Recharge:
		return m.landingFrom(aboveGround(w)) + w.Hold + m.takeOffTo(aboveGround(w))
	default:
		return w.Hold
	}
}

// schedule gives each waypoint its time, from the legs and the holds, and lengthens a hold that ends too soon. Legs in one
// line count as one.
func (m *Mission) schedule(r Route) {
	if m.Speed == 0 {
		return
	}
	pace := m.Pace()
	hold := func(w *Waypoint) {
		const least = 0.01 // seconds, below which a wait is rounding
		if wait := w.leaves - w.Time - m.Pause(*w); wait > least {
			w.Hold += wait
		}
	}
	for from := 0; from+1 < len(r); {
		hold(&r[from])
		to, move := from+1, m.Move(r, from+1)
		for to+1 < len(r) && m.Pause(r[to]) == 0 && r[to].leaves == 0 {
			next := m.Move(r, to+1)
			if move.Dot(next) < 0 || math.Abs(move.Unit().Cross(next.Unit())) > straightOn {
				break
			}
			to, move = to+1, move.Add(next)
		}
		now, seconds, length := r[from].Time+m.Pause(r[from]), pace.Leg(move), r[to].Travelled-r[from].Travelled
		for i := from + 1; i <= to; i++ {
			level := 0.0
			if length > 0 {
				level = seconds * (r[i].Travelled - r[i-1].Travelled) / length
			}
			now += max(level, m.climbTime(r[i-1], r[i]))
			r[i].Time = now
		}
		from = to
	}
	hold(&r[len(r)-1])
}

// FlightTime returns the seconds from a flight's take-off to its landing, or to its end in the air.
func (m *Mission) FlightTime(flight Route) float64 {
	first, last := flight[0], flight[len(flight)-1]
	takeOff := first.Time + first.Hold
	if first.Kind == Recharge {
		takeOff += m.landingFrom(aboveGround(first))
	}
	if last.Lands() {
		return last.Time + m.landingFrom(aboveGround(last)) - takeOff
	}
	return last.Time + last.Hold - takeOff
}

// ChargeLeft returns the share of a full battery that is left after a flight, or NaN if nothing limits flights.
func (m *Mission) ChargeLeft(flight Route) float64 {
	used := math.NaN()
	switch {
	case m.Endurance > 0 && m.Range > 0:
		used = max(m.FlightTime(flight)/m.Endurance, flight.Length()/m.Range)
	case m.Endurance > 0:
		used = m.FlightTime(flight) / m.Endurance
	case m.Range > 0:
		used = flight.Length() / m.Range
	}
	if flight[0].Kind == Start {
		return m.Charge - used
	}
	return 1 - used
}

// keepsLimits reports whether a scheduled route keeps its reserve, and starts each visit before its site closes.
func (m *Mission) keepsLimits(r Route) bool {
	return m.keepsReserve(r) && !slices.ContainsFunc(r, func(w Waypoint) bool { return w.Kind == Visit && w.Time > w.place.close })
}

func (m *Mission) keepsReserve(r Route) bool {
	return !slices.ContainsFunc(r.Flights(), func(flight Route) bool { return m.ChargeLeft(flight) < m.Reserve })
}
