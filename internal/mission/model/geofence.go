package model

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// geofenceReach is how far round a flight, in metres, zones go into its geofence.
const geofenceReach = 1000

// Geofence is a polygon or a circle as an autopilot keeps it: with no holes, and in force by itself.
type Geofence struct {
	Inclusion bool
	// Corners run clockwise, in degrees. A circle has its centre alone.
	Corners []geom.Point
	Radius  float64
}

// Geofences returns the fences and the zones near a flight, as they were given. It also names those
// that an autopilot's shapes cannot express.
func (m *Mission) Geofences(flight Route) (shapes []Geofence, omitted []string) {
	var course []geom.Point
	for _, w := range flight {
		course = append(course, m.plane.Project(w.At))
	}
	window := geom.BoxOf(course...).Grow(geofenceReach + m.Clearance)
	add := func(region mapfile.Region, ring int, inclusion bool) {
		corners := slices.Clone(region.Rings[ring])
		for i := range corners {
			corners[i].X = geo.Wrap(corners[i].X, 0)
		}
		if ring == 0 {
			slices.Reverse(corners)
		}
		shapes = append(shapes, Geofence{inclusion, corners, region.Radius})
	}
	for _, fence := range m.fences {
		holder := slices.IndexFunc(fence, func(area mapfile.Region) bool { return m.holds(area.Shape, course) })
		if holder < 0 {
			omitted = append(omitted, fenceName(fence)+", since no one of its shapes holds the whole flight")
			continue
		}
		add(fence[holder], 0, true)
		for hole := 1; hole < len(fence[holder].Rings); hole++ {
			if geom.BoxOf(fence[holder].Shape.Rings[hole]...).Meets(window) {
				add(fence[holder], hole, false)
			}
		}
	}
	var flat []string
	var near []mapfile.Region
	for _, zone := range m.zones {
		if zone.Shape.Box().Meets(window) {
			near = append(near, zone)
		}
	}
	for _, zone := range near {
		if zone.Kind != mapfile.Polygon && zone.Radius == 0 {
			flat = append(flat, "the points and lines of "+zone.File+", since they have no area")
		} else {
			hole := holeAround(zone.Shape, course[0])
			add(zone, hole, hole > 0)
		}
	}
	return shapes, append(omitted, slices.Compact(flat)...)
}

func (m *Mission) holds(shape *geom.Shape, course []geom.Point) bool {
	for i := 1; i < len(course); i++ {
		if gapInside(shape, geom.Segment{A: course[i-1], B: course[i]}) <= m.Clearance {
			return false
		}
	}
	return true
}

// holeAround returns the number of the ring that is a hole round p, or 0.
func holeAround(shape *geom.Shape, p geom.Point) int {
	for ring := 1; ring < len(shape.Rings); ring++ {
		if !geom.BoxOf(shape.Rings[ring]...).Contains(p) {
			continue
		}
		if hole, err := geom.NewPolygon(shape.Rings[ring]); err == nil && hole.Contains(p, 0) {
			return ring
		}
	}
	return 0
}
