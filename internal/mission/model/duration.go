package model

import (
	"math"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

const (
	// A vehicle may take lateShare longer than planned, and lateSeconds more.
	lateShare, lateSeconds = 0.25, 600
	// roundabout is how many times longer zones, turns and recharges are taken to make a mission at most.
	roundabout = 2
	// farFuture is the years that stand for a mission of any length.
	farFuture = 200
)

func (m *Mission) hasDate() bool { return m.Depart.Year() > 1 }

// mayHold reports whether a zone may be in force between the departure and some time. A departure in this computer's own
// zone is taken for one with no known offset, since the mission may be anywhere.
func (m *Mission) mayHold(limits *mapfile.Limits, until time.Time) bool {
	const widestOffset = 14 * time.Hour
	if m.Depart.Location() != time.Local {
		return limits.InForce(m.Depart, until)
	}
	_, seconds := m.Depart.Zone()
	own := time.Duration(seconds) * time.Second
	return limits.InForce(m.Depart.Add(own-widestOffset), until.Add(own+widestOffset))
}

// latest returns the time by which a vehicle is taken to have done what is planned for some seconds.
func (m *Mission) latest(seconds float64) time.Time {
	const year = 365 * 24 * 3600
	return m.Depart.Add(time.Duration(min((1+lateShare)*seconds+lateSeconds, farFuture*year)) * time.Second)
}

// longestTime returns more seconds than one vehicle is likely to need for the whole of a mission within a box.
func (m *Mission) longestTime(files *inputs, box geom.Box) float64 {
	stops, lanes, waits, opens, loads := 1.0, 0.0, 0.0, 0.0, 0.0
	for _, file := range files.visit {
		for _, f := range file.Features {
			c, _ := m.callOf(file, f) // whose fault is told when the sites are laid
			stops, waits, opens, loads = stops+1, waits+c.dwell, max(opens, c.open), loads+c.demand
		}
	}
	for _, file := range files.cover {
		for _, f := range file.Features {
			size := m.boxOf(f).Size()
			box = box.Union(m.boxOf(f))
			if f.Kind == mapfile.Line {
				lanes, stops = lanes+(size.X+size.Y), stops+float64(len(f.Rings[0]))
			} else if m.Swath > 0 {
				lanes, stops = lanes+size.X*size.Y/m.Swath, stops+2*size.Length()/m.Swath
			}
		}
	}
	// Strips across the box give a tour of n points that is about √(2·n·area) long, and the way round.
	size := box.Size()
	metres := lanes + math.Sqrt(2*stops*size.X*size.Y) + 2*(size.X+size.Y) + stops*2*math.Pi*m.TurnRadius
	speed := max(m.Speed-m.WindSpeed, m.Speed/100)
	seconds := metres/speed + stops*m.Pace().Ramp() + waits
	flights := 1.0
	for _, need := range [...][2]float64{{metres, m.Range * (1 - m.Reserve)}, {seconds, m.Endurance * (1 - m.Reserve)}, {loads, m.Capacity}} {
		if need[1] > 0 {
			flights = max(flights, 1+math.Ceil(need[0]/need[1]))
		}
	}
	const columnPace = 2 // seconds to take off and land, for each metre of height
	turnaround := m.SwapTime + columnPace*m.flown.high + 2*size.Length()/speed
	return opens + roundabout*(seconds+(flights-1)*turnaround+columnPace*m.flown.high)
}
