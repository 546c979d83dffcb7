package mapfile

import (
	"cmp"
	"fmt"

	"github.com/mxplan/mxplan/internal/geom"
)

// The positions of a QGroundControl plan have the latitude first.
func swapped(p geom.Point) geom.Point { return geom.Point{X: p.Y, Y: p.X} }

func (r jsonReader) planPosition(v value) geom.Point {
	p, _ := r.position(v)
	return swapped(p)
}

func (r jsonReader) planRings(v value) [][]geom.Point {
	ring, _ := r.positions(v)
	if len(ring) == 0 {
		return nil
	}
	for i, p := range ring {
		ring[i] = swapped(p)
	}
	return [][]geom.Point{ring}
}

// readPlan reads a QGroundControl plan.
func (r jsonReader) readPlan(file object) {
	if kind := file.get("fileType").text(); kind != "Plan" {
		r.refusef(-1, "the file type %q is not supported; save the mission as a plan", printable(kind))
		return
	}
	mission, _ := r.object(file.get("mission"), "a mission")
	var home *Stop
	if v := mission.get("plannedHomePosition"); v.isGiven() {
		if at := r.planPosition(v); at != (geom.Point{}) {
			home = &Stop{Name: "home", At: at}
		}
	}
	fences, _ := r.object(file.get("geoFence"), "a geofence")
	if rings := r.planRings(fences.get("polygon")); rings != nil { // the one inclusion fence of version 1
		r.add(Feature{Name: "fence polygon", Kind: Polygon, Role: KeepIn, Rings: rings, offset: -1})
	}
	for _, kind := range [...]string{"polygon", "circle"} {
		for i, v := range r.list(fences.get(kind+"s"), "a list of fences") {
			r.readFence(v, fmt.Sprintf("fence %s %d", kind, i+1), home)
		}
	}
	f := Flight{home: home, vehicleType: int(r.number(mission.get("vehicleType"))), items: r.readItems(nil, mission.get("items"), true)}
	for i, v := range r.list(file.get("rallyPoints").get("points"), "a list of positions") {
		f.rally = append(f.rally, rallyPoint(i, r.planPosition(v)))
	}
	r.follow(f)
}

func (r jsonReader) readFence(v value, name string, home *Stop) {
	fence, ok := r.object(v, "a fence")
	if r.full() || !ok {
		return
	}
	faults := len(r.faults)
	rings, isRoundHome := r.planRings(fence.get("polygon")), r.truth(fence.get("homeCentered"))
	centre, radius := fence.get("circle").get("center"), r.number(fence.get("circle").get("radius"))
	var f Feature
	switch {
	case len(r.faults) > faults:
		return
	case !fence.get("inclusion").isGiven():
		r.faultf(v.offset, `%s has no "inclusion"`, name)
		return
	case rings != nil:
		f = Feature{Name: name, Kind: Polygon, Rings: rings, offset: v.offset}
	case isRoundHome && home != nil:
		f = spot(name, home.At, radius, v.offset)
	case centre.isGiven() && !isRoundHome:
		f = spot(name, r.planPosition(centre), radius, v.offset)
	default:
		r.faultf(v.offset, "%s has no position", name)
		return
	}
	f.Role = KeepOut
	if r.truth(fence.get("inclusion")) {
		f.Role = KeepIn
	}
	r.add(f)
}

// readItems appends the simple items, those within surveys included.
func (r jsonReader) readItems(items []item, list value, outermost bool) []item {
	for _, v := range r.list(list, "a list of mission items") {
		if len(items) >= maxFeatures {
			r.faultf(v.offset, "the file has more items than the limit of %d", maxFeatures)
			break
		}
		if r.full() {
			break
		}
		if given, ok := r.object(v, "a mission item"); ok {
			items = r.readItem(items, given, outermost)
		}
	}
	return items
}

func (r jsonReader) readItem(items []item, given object, outermost bool) []item {
	whole := func(key string) int { return int(r.number(given.get(key))) }
	it := item{number: 1, command: whole("command"), frame: whole("frame"), offset: given.offset}
	if len(items) > 0 {
		it.number = items[len(items)-1].number + 1
	}
	it.number = cmp.Or(whole("doJumpId"), it.number)
	var params []float64
	for _, v := range r.list(given.get("params"), "a list of numbers") {
		params = append(params, r.number(v))
	}
	// These are of landing patterns.
	approach, landing := given.get("landingApproachCoordinate"), given.get("landCoordinate")
	if !approach.isGiven() {
		approach = given.get("loiterCoordinate")
	}
	if inner := given.get("TransectStyleComplexItem").get("Items"); outermost {
		if more := r.readItems(items, inner, false); len(more) > len(items) {
			return more
		}
	}
	switch coordinate := given.get("coordinate"); {
	case approach.isGiven() && landing.isGiven():
		it.command, it.frame, it.at = cmdWaypoint, 0, r.planPosition(approach)
		// Plans from before this choice was offered always circle down.
		if circles := given.get("useLoiterToAlt"); given.get("loiterRadius").isGiven() && (!circles.isGiven() || r.truth(circles)) {
			it.command, it.params[1] = cmdLoiterToHeight, r.number(given.get("loiterRadius"))
		}
		return append(items, it, item{number: it.number + 1, command: cmdLand, at: r.planPosition(landing), offset: it.offset})
	case given.get("type").text() == "ComplexItem":
		r.unread(it.offset, "the file does not hold the waypoints of this %q item", printable(given.get("complexItemType").text()))
		return items
	case len(params) == 7:
		it.at = geom.Point{X: params[5], Y: params[4]}
	case len(params) == 4 && coordinate.isGiven(): // as in older plans
		it.at = r.planPosition(coordinate)
	default:
		r.faultf(it.offset, `expected a mission item with seven "params"`)
		return items
	}
	it.params = [3]float64(params)
	return append(items, it)
}
