package export

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/mission/model"
)

const (
	// shortestLeg is the metres between waypoints below which DJI's aircraft refuse a mission.
	shortestLeg = 0.6
	// topSpeed is the most metres a second that they take.
	topSpeed = 15
	// straightDown is the pitch of a survey's camera, in degrees.
	straightDown = -90
)

// controller holds the limits of an app that flies DJI's aircraft. Lengths are in metres.
type controller struct {
	name                      string
	mostWaypoints             int
	longestLeg, longestFlight float64
}

// points returns the waypoints of a flight, of which the first is above its take-off.
func (c controller) points(m *model.Mission, flight model.Route) (list []point) {
	all := pointsOf(m, flight)
	if !m.Airborne || flight[0].Kind != model.Start {
		all[0].Hold = 0
	}
	for i, to := range merged(m, all, shortestLeg) {
		if to.speed = min(to.speed, topSpeed); i > 0 {
			from := list[len(list)-1]
			pieces := math.Ceil(math.Hypot(m.Distance(from.At, to.At), to.Height-from.Height) / c.longestLeg)
			for piece := 1.0; piece < pieces; piece++ {
				w := model.Waypoint{At: m.Between(from.At, to.At, piece/pieces), Height: hundredths(from.Height + (to.Height-from.Height)*piece/pieces)}
				list = append(list, point{Waypoint: w, speed: from.speed, onLane: from.onLane})
			}
		}
		list = append(list, to)
	}
	return list
}

// parts cuts a flight into ones that the controller holds.
func (c controller) parts(m *model.Mission, flight model.Route) ([]model.Route, error) {
	fits := func(r model.Route) bool {
		return r.Length() <= c.longestFlight && len(c.points(m, r)) <= c.mostWaypoints
	}
	underWay := m.Airborne && flight[0].Kind == model.Start
	switch {
	case m.Altitude == 0:
		return nil, fmt.Errorf("%s flies multicopters, so it needs an --altitude above 0", c.name)
	case m.FollowsOtherHeights():
		return nil, fmt.Errorf("its heights are above the take-off, and not all of those of %s are known to be; write a .plan or a .waypoints file", m.Follow)
	case underWay && (m.HasTerrain() || m.Follow != ""):
		return nil, errors.New("its heights are above the take-off, and that of a vehicle under way is not known")
	case len(c.points(m, flight)) < 2:
		return nil, fmt.Errorf("%s needs two waypoints that are %g m apart", c.name, shortestLeg)
	case fits(flight):
		return []model.Route{flight}, nil
	case underWay:
		return nil, fmt.Errorf("%s, and a vehicle under way has no take-off to come back to between parts", c.limits())
	}
	parts, err := m.Parts(flight, fits)
	if err != nil {
		return nil, fmt.Errorf("%s, and %w", c.limits(), err)
	}
	return parts, nil
}

func (c controller) limits() string {
	text := fmt.Sprintf("%s holds %d waypoints", c.name, c.mostWaypoints)
	if !math.IsInf(c.longestFlight, 1) {
		text += fmt.Sprintf(" over %g km", c.longestFlight/1e3)
	}
	return text
}

// notes tells what the file for one of a flight's parts cannot say.
func (c controller) notes(m *model.Mission, parts []model.Route, index int) (notes []string) {
	notef := func(format string, args ...any) { notes = append(notes, fmt.Sprintf(format, args...)) }
	part := parts[index]
	if len(parts) > 1 && index == 0 {
		notef("%s, so this flight has %d parts, each from the same take-off; the planned times hold only for the first", c.limits(), len(parts))
	}
	if m.ChargeLeft(part) < m.Reserve && len(parts) > 1 {
		notef("with its way back to the take-off, this part is beyond the battery's limit")
	}
	all, points := pointsOf(m, part), c.points(m, part)
	if wait := wholeSeconds(all[0].Hold); wait > 0 && (!m.Airborne || part[0].Kind != model.Start) {
		notef("it cannot wait on the ground, so start it %g s after the vehicle is ready", wait)
	}
	if slices.ContainsFunc(all, func(p point) bool { return p.speed > topSpeed }) {
		notef("%s flies at up to %d m/s, so it takes longer than planned", c.name, topSpeed)
	}
	for i := 1; i < len(points); i++ {
		if !m.HasRoom(points[i-1].At, points[i].At, 0) {
			notef("waypoints must be %g m apart, which brings the leg to waypoint %d within the clearance; plan with more of it", shortestLeg, i+1)
			break
		}
	}
	if m.Follow != "" {
		notef("it has the course, heights and holds of %s, and photographs by distance, but none of its other commands", m.Follow)
	}
	return notes
}
