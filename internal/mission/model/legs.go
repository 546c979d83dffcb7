package model

import (
	"math"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

// Distance returns the metres between two positions.
func (m *Mission) Distance(a, b geom.Point) float64 { return m.plane.Distance(a, b) }

// Between returns the position at a share of the way along a leg, as it is written.
func (m *Mission) Between(a, b geom.Point, share float64) geom.Point {
	return m.round(m.plane.Place(m.plane.Project(a).Lerp(m.plane.Project(b), share)))
}

// Bearing returns the direction of a leg, in degrees clockwise from north.
func (m *Mission) Bearing(a, b geom.Point) float64 {
	east := (geo.Wrap(b.X, a.X) - a.X) * math.Cos(a.Y*math.Pi/180)
	return math.Mod(math.Atan2(east, b.Y-a.Y)*180/math.Pi+360, 360)
}

// HasRoom reports whether a leg keeps the clearance with some metres to spare.
func (m *Mission) HasRoom(a, b geom.Point, spare float64) bool {
	return len(m.breachesWithin(m.Clearance+spare, a, b)) == 0
}
