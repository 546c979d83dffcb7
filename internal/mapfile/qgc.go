package mapfile

import (
	"cmp"
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// The positions of a QGroundControl plan have the latitude first.
func swapped(p geom.Point) geom.Point { return geom.Point{X: p.Y, Y: p.X} }

func (r jsonReader) planPosition(v value) geom.Point {
	p, _ := r.position(v)
	return swapped(p)
}

// remark returns a number that has no bearing on the course, or 0.
func remark(v value) float64 {
	n, _ := v.number()
	return n
}

// planAltitude returns the third number of a position, or 0.
func planAltitude(position value) float64 {
	count := 0
	for _, v := range position.parts() {
		if count++; count == 3 {
			return remark(v)
		}
	}
	return 0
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
	f := &Flight{
		IsPlan: true, VehicleType: int(r.number(mission.get("vehicleType"))), Firmware: int(remark(mission.get("firmwareType"))),
		HoverSpeed: remark(mission.get("hoverSpeed")), CruiseSpeed: remark(mission.get("cruiseSpeed")),
	}
	if v := mission.get("plannedHomePosition"); v.isGiven() {
		if at := r.planPosition(v); at != (geom.Point{}) {
			f.Home, f.HomeAltitude = &Stop{Name: "home", At: at}, planAltitude(v)
		}
	}
	fences, _ := r.object(file.get("geoFence"), "a geofence")
	if rings := r.planRings(fences.get("polygon")); rings != nil { // the one inclusion fence of version 1
		r.add(Feature{Name: "fence polygon", Kind: Polygon, Role: KeepIn, Rings: rings, offset: -1})
	}
	for _, kind := range [...]string{"polygon", "circle"} {
		for i, v := range r.list(fences.get(kind+"s"), "a list of fences") {
			r.readFence(v, fmt.Sprintf("fence %s %d", kind, i+1), f.Home)
		}
	}
	r.readItems(f, mission.get("items"), true)
	for _, v := range r.list(file.get("rallyPoints").get("points"), "a list of positions") {
		f.Rally = append(f.Rally, mavlink.Go(mavlink.Rally, r.planPosition(v), mavlink.Height{Metres: planAltitude(v), Frame: mavlink.AboveHome}))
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
func (r jsonReader) readItems(f *Flight, list value, outermost bool) {
	for _, v := range r.list(list, "a list of mission items") {
		if len(f.items) >= maxFeatures {
			r.faultf(v.offset, "the file has more items than the limit of %d", maxFeatures)
			break
		}
		if r.full() {
			break
		}
		if given, ok := r.object(v, "a mission item"); ok {
			r.readItem(f, given, outermost)
		}
	}
}

func (r jsonReader) readItem(f *Flight, given object, outermost bool) {
	whole := func(key string) int { return int(r.number(given.get(key))) }
	it := mavlink.Item{Number: 1, Command: whole("command"), Frame: whole("frame"), Pauses: string(given.get("autoContinue").raw) == "false"}
	before := len(f.items)
	if before > 0 {
		it.Number = f.items[before-1].number + 1
	}
	it.Number = cmp.Or(whole("doJumpId"), it.Number)
	var params []float64
	for _, v := range r.list(given.get("params"), "a list of numbers") {
		if params = append(params, r.number(v)); !v.isGiven() {
			params[len(params)-1] = math.NaN()
		}
	}
	if outermost {
		r.readItems(f, given.get("TransectStyleComplexItem").get("Items"), false)
	}
	pattern := printable(given.get("complexItemType").text())
	switch coordinate := given.get("coordinate"); {
	case len(f.items) > before || r.readLanding(f, given, it.Number):
		f.Patterns = append(f.Patterns, cmp.Or(pattern, "survey"))
		return
	case given.get("type").text() == "ComplexItem":
		r.unread(given.offset, "the file does not hold the waypoints of this %q item", pattern)
		return
	case len(params) == 4 && coordinate.isGiven(): // as in older plans
		at := r.planPosition(coordinate)
		params = append(params, at.Y, at.X, planAltitude(coordinate))
	case len(params) != len(it.Params):
		r.faultf(given.offset, `expected a mission item with seven "params"`)
		return
	}
	it.Params = [7]float64(params)
	f.items = append(f.items, newItem(it, given.offset))
}

// readLanding appends the approach and the landing of a landing pattern, if that is what an item is.
func (r jsonReader) readLanding(f *Flight, given object, number int) bool {
	approach, landing := given.get("landingApproachCoordinate"), given.get("landCoordinate")
	if !approach.isGiven() {
		approach = given.get("loiterCoordinate")
	}
	if !approach.isGiven() || !landing.isGiven() {
		return false
	}
	isSet := func(key string) bool { return !given.get(key).isGiven() || r.truth(given.get(key)) }
	frame := mavlink.AboveSea
	if isSet("altitudesAreRelative") {
		frame = mavlink.AboveHome
	}
	to := func(command int, position value) mavlink.Item {
		return mavlink.Go(command, r.planPosition(position), mavlink.Height{Metres: planAltitude(position), Frame: frame})
	}
	first, second := to(mavlink.Waypoint, approach), to(mavlink.Land, landing)
	// Plans from before this choice was offered always circle down.
	if given.get("loiterRadius").isGiven() && isSet("useLoiterToAlt") {
		const leavesOnCourse = 1
		first.Command, first.Params[0], first.Params[1], first.Params[3] = mavlink.LoiterToHeight, leavesOnCourse, r.number(given.get("loiterRadius")), leavesOnCourse
		if !isSet("loiterClockwise") {
			first.Params[1] *= -1
		}
	}
	if given.get("complexItemType").text() == "vtolLandingPattern" {
		second.Command = mavlink.VTOLLand
	}
	first.Number, second.Number = number, number+1
	f.items = append(f.items, newItem(first, given.offset), newItem(second, given.offset))
	return true
}
