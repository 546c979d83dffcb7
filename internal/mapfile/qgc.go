package mapfile

import (
	"cmp"
	"fmt"

	"github.com/mxplan/mxplan/internal/geom"
)

// planFile is a QGroundControl plan. Its positions have the latitude first.
type planFile struct {
	FileType string
	GeoFence struct {
		Circles, Polygons []value
		// Polygon is the one inclusion fence of version 1.
		Polygon []position
	}
	Mission struct {
		Items               []value
		PlannedHomePosition *position
	}
}

type planFence struct {
	Inclusion    *bool
	HomeCentered bool
	Polygon      []position
	Circle       struct {
		Center *position
		Radius numeral
	}
}

type planItem struct {
	Type, ComplexItemType    string
	Command, Frame, DoJumpID numeral
	Params                   []numeral
	// Coordinate holds the position in older plans, whose items have four parameters.
	Coordinate               *position
	TransectStyleComplexItem struct{ Items []value }
	// These are of landing patterns.
	LandingApproachCoordinate, LoiterCoordinate, LandCoordinate *position
}

func (p position) swapped() geom.Point { return geom.Point{X: p.Y, Y: p.X} }

func (r jsonReader) readPlan(root value) {
	var file planFile
	if !r.decode(root, &file, "a QGroundControl plan") {
		return
	}
	if file.FileType != "Plan" {
		r.refusef(-1, "the file type %q is not supported; save the mission as a plan", printable(file.FileType))
		return
	}
	var home *Stop
	if p := file.Mission.PlannedHomePosition; p != nil && *p != (position{}) {
		home = &Stop{"home", p.swapped()}
	}
	if len(file.GeoFence.Polygon) > 0 {
		r.add(Feature{Name: "fence polygon", Kind: Polygon, Role: KeepIn, Rings: swappedRing(file.GeoFence.Polygon), offset: -1})
	}
	for i, v := range file.GeoFence.Polygons {
		r.readFence(v, fmt.Sprintf("fence polygon %d", i+1), home)
	}
	for i, v := range file.GeoFence.Circles {
		r.readFence(v, fmt.Sprintf("fence circle %d", i+1), home)
	}
	r.follow(home, r.readItems(nil, file.Mission.Items, true))
}

func swappedRing(positions []position) [][]geom.Point {
	ring := make([]geom.Point, len(positions))
	for i, p := range positions {
		ring[i] = p.swapped()
	}
	return [][]geom.Point{ring}
}

func (r jsonReader) readFence(v value, name string, home *Stop) {
	var fence planFence
	if r.full() || !r.decode(v, &fence, "a fence") {
		return
	}
	var f Feature
	switch offset := r.offset(v); {
	case fence.Inclusion == nil:
		r.faultf(offset, `%s has no "inclusion"`, name)
		return
	case len(fence.Polygon) > 0:
		f = Feature{Name: name, Kind: Polygon, Rings: swappedRing(fence.Polygon), offset: offset}
	case fence.HomeCentered && home != nil:
		f = spot(name, home.At, float64(fence.Circle.Radius), offset)
	case fence.Circle.Center != nil && !fence.HomeCentered:
		f = spot(name, fence.Circle.Center.swapped(), float64(fence.Circle.Radius), offset)
	default:
		r.faultf(offset, "%s has no position", name)
		return
	}
	if f.Role = KeepOut; *fence.Inclusion {
		f.Role = KeepIn
	}
	r.add(f)
}

// readItems appends the simple items, those within surveys included.
func (r jsonReader) readItems(items []item, list []value, outermost bool) []item {
	for _, v := range list {
		var given planItem
		if r.full() || !r.decode(v, &given, "a mission item") {
			continue
		}
		if len(items) >= maxFeatures {
			r.faultf(r.offset(v), "the file has more items than the limit of %d", maxFeatures)
			break
		}
		it := item{number: 1, command: int(given.Command), frame: int(given.Frame), offset: r.offset(v)}
		if len(items) > 0 {
			it.number = items[len(items)-1].number + 1
		}
		it.number = cmp.Or(int(given.DoJumpID), it.number)
		approach := cmp.Or(given.LandingApproachCoordinate, given.LoiterCoordinate)
		switch inner := given.TransectStyleComplexItem.Items; {
		case len(inner) > 0 && outermost:
			items = r.readItems(items, inner, false)
		case approach != nil && given.LandCoordinate != nil:
			items = append(items,
				item{number: it.number, command: cmdWaypoint, at: approach.swapped(), offset: it.offset},
				item{number: it.number + 1, command: cmdLand, at: given.LandCoordinate.swapped(), offset: it.offset})
		case given.Type == "ComplexItem":
			r.unread(it.offset, "the file does not hold the waypoints of this %q item", printable(given.ComplexItemType))
		case len(given.Params) == 7:
			it.at, it.target = geom.Point{X: float64(given.Params[5]), Y: float64(given.Params[4])}, int(given.Params[0])
			items = append(items, it)
		case len(given.Params) == 4 && given.Coordinate != nil:
			it.at, it.target = given.Coordinate.swapped(), int(given.Params[0])
			items = append(items, it)
		default:
			r.faultf(it.offset, `expected a mission item with seven "params"`)
		}
	}
	return items
}
