package model

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/sortie"
)

// The planner keeps spareShare of a time in hand for the rounding of positions, and spareSeconds of each flight.
const spareShare, spareSeconds = 2e-4, 0.5

// limit returns a value, or infinity in place of one that is not given.
func limit(given, value float64) float64 {
	if given == 0 {
		return math.Inf(1)
	}
	return value
}

// stock returns what a flight may use of a share of a battery, if a full one lasts for some metres on the plane. The
// take-off and the landing are set aside.
func (m *Mission) stock(share, metres float64) sortie.Stock {
	share = (share - m.Reserve) * (1 - m.climbing)
	return sortie.Stock{
		Seconds: limit(m.Endurance, m.Endurance*share*(1-spareShare)-spareSeconds-m.TakeOffTime()-m.LandingTime()),
		Metres:  limit(m.Range, metres*share), Load: limit(m.Capacity, m.Capacity),
	}
}

// turnaround returns the seconds from arriving over a pad to being under way again.
func (m *Mission) turnaround() float64 { return m.LandingTime() + m.SwapTime + m.TakeOffTime() }

// vehicle returns one as it is when first under way, and out of any zone.
func (m *Mission) vehicle(i int, metres float64) sortie.Vehicle {
	home := &m.homes[i]
	v := sortie.Vehicle{Start: home.shape.Centre, Ready: m.TakeOffTime(), Stock: m.stock(m.Charge, metres), IsAloft: m.Airborne}
	if m.Airborne {
		v.Ready, v.Stock.Seconds = 0, v.Stock.Seconds+v.Ready
	}
	if home.escapes != nil {
		way := v.Start.Sub(*home.escapes)
		v.Ready = m.Pace().Leg(way)
		v.Stock.Seconds, v.Stock.Metres = v.Stock.Seconds-v.Ready, v.Stock.Metres-way.Length()
	}
	if end := m.endOf(i); end != nil {
		v.End = new(end.shape.Centre)
	}
	return v
}

// endOf returns where a vehicle must end, or nil.
func (m *Mission) endOf(vehicle int) *place {
	if m.Return {
		return &m.homes[vehicle]
	}
	return m.end
}

// closing returns the latest that the planner lets a visit begin.
func (p *place) closing() float64 { return max(p.open, p.close*(1-spareShare)-spareSeconds/10) }

// escape moves each start that is under way in a zone to the nearest point with room, which it first goes straight to.
func (m *Mission) escape() {
	w := m.newWidener()
	for i := range m.homes {
		home := &m.homes[i]
		at := home.shape.Centre
		why := m.barred(at)
		if why == "" {
			continue
		}
		out, found := w.at(max(m.Clearance, m.Margin) + m.allowance()).space.NearestFree(at)
		if !found || at.Distance(out) > maxWidth {
			continue
		}
		out = m.plane.Project(m.round(m.plane.Place(out)))
		home.escapes = &at
		home.shape, _ = geom.NewDisc(out, 0) // which is on the plane
		m.notef("%s %s, so the route begins with the shortest way out, of %s; a geofence that is switched on would stop the vehicle",
			home.name, why, Metres(at.Distance(out)))
	}
}
