package mapfile

import (
	"cmp"
	"fmt"

	"github.com/mxplan/mxplan/internal/geom"
)

// readGPX reads GPX 1.0 and 1.1. The points of a route are waypoints, and a track is a line.
func (m *Map) readGPX(root *element) {
	for point := range root.all("wpt") {
		if at, ok := m.gpxPosition(point); ok {
			m.add(spot(cmp.Or(point.title(), fmt.Sprintf("point %d", len(m.Features)+1)), at, 0, point.offset))
		}
	}
	routes, tracks := 0, 0
	for route := range root.all("rte") {
		routes++
		m.readRoute(route, cmp.Or(route.title(), fmt.Sprintf("route %d", routes)))
	}
	for track := range root.all("trk") {
		tracks++
		first, name := len(m.Features), cmp.Or(track.title(), fmt.Sprintf("track %d", tracks))
		for segment := range track.all("trkseg") {
			var chain []geom.Point
			for point := range segment.all("trkpt") {
				if at, ok := m.gpxPosition(point); ok {
					chain = append(chain, at)
				}
			}
			m.addLine(Feature{Name: name, offset: segment.offset}, chain)
		}
		if len(m.Features) == first {
			m.warnf(track.offset, "%q has no points, and is left out", name)
		}
		m.nameParts(first, name)
	}
}

func (m *Map) readRoute(route *element, name string) {
	var last Stop
	count := 0
	for point := range route.all("rtept") {
		at, ok := m.gpxPosition(point)
		if !ok {
			continue
		}
		count++
		stop := Stop{Name: cmp.Or(point.title(), fmt.Sprintf("point %d of %s", count, name)), At: at}
		if count > 1 {
			m.Legs = append(m.Legs, Leg{last, stop})
		}
		f := spot(stop.Name, at, 0, point.offset)
		f.Role, last = Waypoint, stop
		m.add(f)
	}
	if count == 0 {
		m.warnf(route.offset, "%q has no points, and is left out", name)
	}
}

func (m *Map) gpxPosition(point *element) (at geom.Point, ok bool) {
	x, hasX := parseCoordinate(point.attribute("lon"), "EW")
	y, hasY := parseCoordinate(point.attribute("lat"), "NS")
	if !hasX || !hasY {
		m.faultf(point.offset, `expected a point with numbers such as lat="47.39" lon="8.54"`)
	}
	return geom.Point{X: x, Y: y}, hasX && hasY && !m.full()
}
