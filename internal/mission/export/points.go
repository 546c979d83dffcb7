package export

import (
	"cmp"
	"math"

	"github.com/mxplan/mxplan/internal/mission/model"
)

// point is a waypoint as an autopilot is told it. Its Height is above the take-off of its flight.
type point struct {
	model.Waypoint
	// speed is over the ground on the leg that leaves, or 0 if the mission has none.
	speed float64
	// onLane is set if that leg is part of a lane, and opensLane if it is the first.
	onLane, opensLane bool
}

// pointsOf returns a point for each waypoint of a flight. The hold of the first is the wait after the vehicle is ready.
func pointsOf(m *model.Mission, flight model.Route) []point {
	points := make([]point, len(flight))
	onLane := false
	for i, w := range flight {
		if m.HasTerrain() {
			w.Height = w.AboveSea - flight[0].Ground
		}
		if m.Altitude > 0 {
			w.Height = cmp.Or(hundredths(w.Height), 0.01) // ArduCopter takes 0 for the height that it is at
		}
		if w.Kind == model.Recharge {
			if w.Hold = max(0, w.Hold-m.SwapTime); i > 0 {
				w.Hold = 0
			}
		}
		onLane = w.Kind == model.LaneStart || onLane && w.Kind != model.LaneEnd
		points[i] = point{Waypoint: w, speed: m.Speed, onLane: onLane, opensLane: w.Kind == model.LaneStart}
		if m.WindSpeed > 0 && i+1 < len(flight) && flight[i+1].Travelled > w.Travelled {
			move := m.Move(flight, i+1)
			points[i].speed = hundredths(move.Length() / m.Pace().Cruise(move))
		}
	}
	return points
}

// merged makes one point of each run that lies within some metres of its first. A run keeps that position, but for the
// last, so that a flight ends where it should.
func merged(m *model.Mission, points []point, within float64) (list []point) {
	for i, p := range points {
		if len(list) == 0 || math.Hypot(m.Distance(list[len(list)-1].At, p.At), list[len(list)-1].Height-p.Height) > within {
			list = append(list, p)
			continue
		}
		last := &list[len(list)-1]
		last.Hold += p.Hold
		last.speed, last.onLane, last.opensLane = p.speed, p.onLane, p.onLane && (p.opensLane || last.opensLane)
		if i == len(points)-1 {
			last.At = p.At
		}
	}
	return list
}

// wholeSeconds rounds a hold up, since ArduPilot drops any fraction.
func wholeSeconds(hold float64) float64 { return math.Ceil(hundredths(hold)) }
