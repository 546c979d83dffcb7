package model

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

const (
	// Vehicles meet when they come within these metres: on the Earth, and on a ROS map.
	meetingOutdoors = 10
	meetingIndoors  = 1
	// mostMeetings is how many meetings are named.
	mostMeetings = 10
)

// Dangers warns of what may go wrong on routes that keep every rule.
func (m *Mission) Dangers(routes []Route) []string {
	return slices.Concat(m.cramped(routes), m.meetings(routes), m.stranded(routes))
}

// meetings warns of each pair of vehicles that would meet if all left together, at one speed, and never paused.
func (m *Mission) meetings(routes []Route) (notes []string) {
	reach := float64(meetingIndoors)
	if m.InDegrees() {
		reach = meetingOutdoors
	}
	tracks := make([]track, len(routes))
	for i, r := range routes {
		for _, w := range r {
			tracks[i] = append(tracks[i], mark{m.plane.Project(w.At), w.Travelled})
		}
	}
	for i, a := range tracks {
		for j := i + 1; j < len(tracks); j++ {
			if len(a) == 1 || len(tracks[j]) == 1 { // one of them stays behind
				continue
			}
			if first, length := a.near(tracks[j], reach); length > 0 {
				notes = append(notes, fmt.Sprintf("vehicles %d and %d may collide: if they leave together, they are within %g m of each other for %s of the way, first after %s",
					i+1, j+1, reach, Metres(length), Metres(first)))
			}
		}
	}
	if more := len(notes) - mostMeetings; more > 1 {
		notes = append(notes[:mostMeetings], fmt.Sprintf("%d more pairs of vehicles may collide", more))
	}
	return notes
}

// mark is a point of the plane, and the distance travelled to it.
type mark struct {
	at        geom.Point
	travelled float64
}

// track is a route on the plane. Its vehicle stays at the last mark.
type track []mark

// from drops the marks that are behind at a distance. It also returns the position there, and the distance at the next mark.
func (t track) from(travelled float64) (rest track, at geom.Point, next float64) {
	for len(t) > 1 && t[1].travelled <= travelled {
		t = t[1:]
	}
	if len(t) == 1 {
		return t, t[0].at, math.Inf(1)
	}
	return t, t[0].at.Lerp(t[1].at, (travelled-t[0].travelled)/(t[1].travelled-t[0].travelled)), t[1].travelled
}

// near returns the distance travelled at which two vehicles are first within reach, and for how long they are in all.
// Between two marks of either, the offset from one to the other moves along a straight line.
func (t track) near(u track, reach float64) (first, length float64) {
	first = math.Inf(1)
	disc, _ := geom.NewDisc(geom.Point{}, reach) // which is in range
	offset := func(travelled float64) (_ geom.Point, next float64) {
		var p, q geom.Point
		var tNext, uNext float64
		t, p, tNext = t.from(travelled)
		u, q, uNext = u.from(travelled)
		return p.Sub(q), min(tNext, uNext)
	}
	now := 0.0
	before, next := offset(now)
	for !math.IsInf(next, 1) {
		after, later := offset(next)
		for _, span := range disc.Spans(before, after, 0, nil) {
			first, length = min(first, now+span.From*(next-now)), length+(span.To-span.From)*(next-now)
		}
		now, next, before = next, later, after
	}
	return first, length
}

// stranded warns of each route that ends with too little charge to reach a pad or its own start.
func (m *Mission) stranded(routes []Route) (notes []string) {
	if m.Range == 0 || m.Return {
		return nil
	}
	s := m.newSurveyor(context.Background())
	var pads []target
	for _, pad := range m.pads {
		pads = append(pads, s.target(pad))
	}
	for i, r := range routes {
		flights := r.Flights()
		if len(flights) == 0 {
			continue
		}
		end := target{ports: []*route.Port{s.router.Port(m.plane.Project(r[len(r)-1].At))}}
		need := slices.Min(s.distances([]target{end}, append(slices.Clip(pads), s.target(m.homes[i]))))
		if left := max(0, m.Range-flights[len(flights)-1].Length()); need > left {
			notes = append(notes, fmt.Sprintf("vehicle %d ends with %s of its range left, but the way to its start or a recharge point is %s; see --return",
				i+1, Metres(left), Metres(need)))
		}
	}
	return notes
}
