package model

import (
	"context"
	"fmt"
	"iter"
	"math"
	"slices"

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
	return slices.Concat(m.cramped(routes), m.columns(routes), m.meetings(routes), m.stranded(routes), m.unlevelled(routes))
}

// meetings warns of each pair of vehicles that would meet or, if they are kept apart, tells what that rests on.
func (m *Mission) meetings(routes []Route) (notes []string) {
	if len(routes) == 1 {
		return nil
	}
	if m.KeepApart > 0 {
		distance := m.onPlane(m.KeepApart)
		t := m.newTraffic(routes, distance+m.allowance())
		return slices.Concat(t.leeway(routes, distance), t.layers(routes), t.takenBerths(routes))
	}
	reach := float64(meetingIndoors)
	if m.InDegrees() {
		reach = meetingOutdoors
	}
	for pair, meeting := range m.newTraffic(routes, reach).meetingsWithin(routes, reach) {
		when := fmt.Sprintf("for %s of the way, first after %s", Metres(meeting.length), Metres(meeting.first))
		if m.Speed > 0 {
			when = fmt.Sprintf("for %v, first after %v", clock(max(1, meeting.length)), clock(meeting.first))
		}
		notes = append(notes, fmt.Sprintf("vehicles %d and %d may collide: if they leave together, they are within %g m of each other %s; see --keep-apart",
			pair[0], pair[1], reach, when))
	}
	if more := len(notes) - mostMeetings; more > 1 {
		notes = append(notes[:mostMeetings], fmt.Sprintf("%d more pairs of vehicles may collide", more))
	}
	return notes
}

// meetingsWithin yields the numbers of each pair of vehicles that meet.
func (t traffic) meetingsWithin(routes []Route, distance float64) iter.Seq2[[2]int, meeting] {
	return func(yield func([2]int, meeting) bool) {
		tracks := make([]track, len(routes))
		for i, r := range routes {
			tracks[i] = t.trackOf(r)
		}
		for i := range tracks {
			for j := i + 1; j < len(tracks); j++ {
				if meeting, found := tracks[i].meets(tracks[j], distance); found && !yield([2]int{i + 1, j + 1}, meeting) {
					return
				}
			}
		}
	}
}

// leeway tells by how many seconds the two vehicles that pass the closest in time may be out of step.
func (t traffic) leeway(routes []Route, distance float64) []string {
	least, note := math.Inf(1), ""
	var others []settled
	for vehicle, r := range routes {
		pieces := t.trackOf(r)
		for earlier, other := range others {
			for _, p := range pieces {
				other.clashes(p, distance, func(_ piece, delays extent) {
					if seconds := max(delays.low, -delays.high) - t.Pace().Ramp(); seconds < least {
						least, note = seconds, fmt.Sprintf("vehicles %d and %d have the least leeway, %.0f s", earlier+1, vehicle+1, math.Floor(max(0, seconds)))
					}
				})
			}
		}
		others = append(others, settle(pieces))
	}
	if note == "" {
		return nil
	}
	return []string{fmt.Sprintf("the vehicles keep %g m apart only if all missions are started at one moment and keep their times; %s", t.KeepApart, note)}
}

// layers names the vehicles that fly above all the heights that the mission asks for.
func (t traffic) layers(routes []Route) (notes []string) {
	asked := t.bandAt(t.Altitude).high
	for _, site := range t.sites {
		asked = max(asked, t.bandAt(site.height).high)
	}
	for vehicle, r := range routes {
		top := 0.0
		for _, w := range r {
			top = max(top, aboveGround(w))
		}
		if top > asked+bandInset {
			notes = append(notes, fmt.Sprintf("vehicle %d flies at a height of up to %.0f m, to pass above the others", vehicle+1, top))
		}
	}
	return notes
}

// takenBerths tells of the first vehicle that arrives where another is resting.
func (t traffic) takenBerths(routes []Route) []string {
	type rest struct {
		vehicle  int
		at       Waypoint
		from, to float64
	}
	var rests []rest
	for vehicle, r := range routes {
		for i, w := range r {
			if to := w.Time + t.Pause(w); t.isAside(w) && len(r) > 1 {
				if i == len(r)-1 {
					to = math.Inf(1)
				}
				rests = append(rests, rest{vehicle, w, w.Time, to})
			}
		}
	}
	for _, comes := range rests {
		for _, stays := range rests {
			if comes.vehicle != stays.vehicle && stays.from < comes.from && comes.from < stays.to && t.plane.Distance(comes.at.At, stays.at.At) < t.KeepApart {
				return []string{fmt.Sprintf("vehicle %d arrives at %v after %v, while vehicle %d rests there; move each out of the way once it has stopped",
					comes.vehicle+1, comes.at.At, clock(comes.from), stays.vehicle+1)}
			}
		}
	}
	return nil
}

// stranded warns of each route that ends with too little charge to reach a pad or its own start, even with its reserve.
func (m *Mission) stranded(routes []Route) (notes []string) {
	if m.Range+m.Endurance == 0 || m.Return || m.End != nil {
		return nil
	}
	s := m.newSurveyor(context.Background())
	var pads []target
	for _, pad := range m.pads {
		pads = append(pads, s.target(pad))
	}
	for i, r := range routes {
		flights := r.Flights()
		if len(flights) == 0 || r[len(r)-1].Lands() {
			continue
		}
		end := target{ports: []*route.Port{s.router.Port(m.plane.Project(r[len(r)-1].At))}}
		need := slices.Min(s.distances([]target{end}, append(slices.Clip(pads), s.target(m.homes[i]))))
		last, charge := flights[len(flights)-1], 1.0
		if len(flights) == 1 {
			charge = m.Charge
		}
		const advice = "see --return and --end"
		if left := max(0, charge*m.Range-last.Length()); m.Range > 0 && need > left {
			notes = append(notes, fmt.Sprintf("vehicle %d ends with %s of its range left, but the way to its start or a recharge point is %s; %s",
				i+1, Metres(left), Metres(need), advice))
		} else if left := max(0, charge*m.Endurance-m.FlightTime(last)); m.Endurance > 0 && need/(m.Speed-m.WindSpeed)+m.LandingTime() > left {
			notes = append(notes, fmt.Sprintf("vehicle %d ends with %v of its endurance left, but the way to its start or a recharge point is %s, which may take %v; %s",
				i+1, clock(left), Metres(need), clock(need/(m.Speed-m.WindSpeed)+m.LandingTime()), advice))
		}
	}
	return notes
}

// unlevelled warns of the legs that a followed mission has gained, whose heights come from those beside them.
func (m *Mission) unlevelled(routes []Route) []string {
	isNew := func(w Waypoint) bool { return w.Kind == Turn || w.Kind == Recharge }
	if m.Follow == "" || m.Altitude == 0 || !slices.ContainsFunc(routes[0], isNew) {
		return nil
	}
	return []string{"the new legs are not tested against the ground; where that is not level, test what is written with --check and --terrain"}
}
