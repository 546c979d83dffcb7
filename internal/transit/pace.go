// Package transit finds the quick ways of one vehicle among obstacles, under its speed, its acceleration, its
// turning radius and the wind. It knows nothing of planning.
package transit

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// Pace says how a vehicle moves.
type Pace struct {
	// Speed is through the air or the water, which itself moves by Drift, and must be the greater.
	Speed float64
	Drift geom.Point
	// A vehicle with an Acceleration stops at each corner, unless it has a TurnRadius. Then it has no corners.
	Acceleration, TurnRadius float64
}

// Cruise returns the seconds that a straight move takes at full speed. That is the t at which |move - Drift·t| = Speed·t.
func (p Pace) Cruise(move geom.Point) float64 {
	along, spare := move.Dot(p.Drift), p.Speed*p.Speed-p.Drift.Dot(p.Drift)
	return (math.Sqrt(along*along+spare*move.Dot(move)) - along) / spare
}

// Ramp returns the seconds that one stop and start add to a long move.
func (p Pace) Ramp() float64 {
	if p.Acceleration == 0 || p.TurnRadius > 0 {
		return 0
	}
	return p.Speed / p.Acceleration
}

// Leg returns the seconds from one corner to the next. A move that cruises for less than the ramp never reaches full speed.
func (p Pace) Leg(move geom.Point) float64 { return p.withRamp(p.Cruise(move)) }

func (p Pace) withRamp(cruise float64) float64 {
	ramp := p.Ramp()
	if cruise < ramp {
		return 2 * math.Sqrt(cruise*ramp)
	}
	return cruise + ramp
}

// Time returns the seconds along a way.
func (p Pace) Time(way []geom.Point) (seconds float64) {
	for i := 1; i < len(way); i++ {
		seconds += p.Leg(way[i].Sub(way[i-1]))
	}
	return seconds
}

// EitherWay is Leg without the term that is linear in the move. Those terms sum to nothing round a closed tour, so
// this prices one that may yet be reversed in parts.
func (p Pace) EitherWay(move geom.Point) float64 {
	along, spare := move.Dot(p.Drift), p.Speed*p.Speed-p.Drift.Dot(p.Drift)
	return p.withRamp(math.Sqrt(along*along+spare*move.Dot(move)) / spare)
}
