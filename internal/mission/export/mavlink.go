package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/plan"
)

// Values of MAVLink's enumerations.
const (
	cmdWaypoint    = 16
	cmdLand        = 21
	cmdTakeOff     = 22
	cmdChangeSpeed = 178
	cmdVertexIn    = 5001
	cmdVertexOut   = 5002
	cmdCircleIn    = 5003
	cmdCircleOut   = 5004

	frameAboveSea  = 0
	frameNoPlace   = 2
	frameAboveHome = 3

	groundSpeed      = 1
	genericAutopilot = 0
	typeQuadrotor    = 2
	typeGroundRover  = 10
)

// What small autopilots store: the points of PX4's fence, and about the items of ArduPilot's mission.
const (
	mostCorners = 64
	mostItems   = 700
)

// holdSeconds is the shortest pause at a waypoint, which makes an autopilot stop there before it turns.
const holdSeconds = 1

// item is a MAVLink mission item.
type item struct {
	command, frame int
	params         [3]float64
	at             geom.Point
	altitude       float64
}

// items ends a flight with a landing where it has somewhere to land. It never uses the command to
// return to launch, whose course the autopilot chooses.
func items(job Job, flight model.Route) (list []item) {
	height := func(w model.Waypoint) float64 {
		if !job.Mission.HasTerrain() {
			return w.Height
		}
		return cmp.Or(hundredths(w.AboveSea-flight[0].Ground), 0.01) // ArduCopter takes 0 for the height that it is at
	}
	if job.Mission.Altitude > 0 {
		list = append(list, item{command: cmdTakeOff, frame: frameAboveHome, at: flight[0].At, altitude: height(flight[0])})
	}
	if job.Mission.Speed > 0 {
		const sameThrottle = -1
		list = append(list, item{command: cmdChangeSpeed, frame: frameNoPlace, params: [3]float64{groundSpeed, job.Mission.Speed, sameThrottle}})
	}
	places := slices.Concat(flight[:1], slices.CompactFunc(slices.Clone(flight[1:]), func(a, b model.Waypoint) bool { return a.At == b.At }))
	for i, w := range places[1:] {
		it := item{command: cmdWaypoint, frame: frameAboveHome, at: w.At, altitude: height(w)}
		if job.Mission.IsTight(places, i+1) {
			it.params[0] = holdSeconds
		}
		list = append(list, it)
	}
	if last := flight[len(flight)-1]; job.Mission.Altitude > 0 && last.Kind != model.Visit {
		list = append(list, item{command: cmdLand, frame: frameAboveHome, at: last.At, altitude: hundredths(last.Ground - flight[0].Ground)})
	}
	return list
}

// waypoints writes the plain-text mission format, whose row 0 is home.
func waypoints(job Job, flight model.Route) (File, error) {
	home := item{command: cmdWaypoint, frame: frameAboveSea, at: flight[0].At, altitude: hundredths(flight[0].Ground)}
	list := items(job, flight)
	return File{Data: rows(append([]item{home}, list...)), Notes: overflow(list)}, nil
}

func overflow(list []item) []string {
	if len(list) <= mostItems {
		return nil
	}
	return []string{fmt.Sprintf("it has %d items, and many autopilots hold about %d; split it with --range or more vehicles", len(list), mostItems)}
}

// fenceRows writes a flight's geofence as the items of MAVLink's fence protocol, which has no home.
func fenceRows(job Job, flight model.Route) (File, error) {
	shapes, notes := geofences(job, flight)
	var list []item
	for _, shape := range shapes {
		in, out, size := cmdVertexIn, cmdVertexOut, float64(len(shape.Corners))
		if len(shape.Corners) == 1 {
			in, out, size = cmdCircleIn, cmdCircleOut, shape.Radius
		}
		it := item{command: out, frame: frameAboveSea, params: [3]float64{size}}
		if shape.Inclusion {
			it.command = in
		}
		for _, it.at = range shape.Corners {
			list = append(list, it)
		}
	}
	if len(list) == 0 {
		notes = append(notes, "its geofence is empty")
	}
	return File{Data: rows(list), Notes: notes}, nil
}

func rows(list []item) []byte {
	var text bytes.Buffer
	text.WriteString("QGC WPL 110\n")
	for i, it := range list {
		current := 1 - min(i, 1)
		fmt.Fprintf(&text, "%d\t%d\t%d\t%d\t%s\t%s\t%s\t0\t%.7f\t%.7f\t%s\t1\n", i, current, it.frame, it.command,
			plan.Number(it.params[0]), plan.Number(it.params[1]), plan.Number(it.params[2]), it.at.Y, it.at.X, plan.Number(it.altitude))
	}
	return text.Bytes()
}

// members is a JSON object. Its keys are written in alphabetical order, much as QGroundControl's are.
type members = map[string]any

func latitudeFirst(p geom.Point) [2]float64 { return [2]float64{p.Y, p.X} }

// qgcPlan writes a QGroundControl plan.
func qgcPlan(job Job, flight model.Route) (file File, err error) {
	const aboveHome, defaultHover, defaultCruise = 1, 5, 15
	var list []members
	commands := items(job, flight)
	for i, it := range commands {
		params := []any{it.params[0], it.params[1], it.params[2], 0, it.at.Y, it.at.X, it.altitude}
		written := members{"type": "SimpleItem", "autoContinue": true, "command": it.command, "doJumpId": i + 1, "frame": it.frame, "params": params}
		if it.frame == frameAboveHome {
			params[3] = nil // which leaves the heading to the vehicle
			written["Altitude"], written["AltitudeMode"], written["AMSLAltAboveTerrain"] = it.altitude, aboveHome, nil
		}
		list = append(list, written)
	}
	vehicleType := typeQuadrotor
	if job.Mission.Altitude == 0 {
		vehicleType = typeGroundRover
	}
	fence, notes := geofence(job, flight)
	// Mission Planner reads these speeds as integers. They only feed estimates; the speed flown is an item.
	whole := func(usual float64) float64 { return max(1, math.Round(cmp.Or(job.Mission.Speed, usual))) }
	data, err := encode(members{
		"fileType": "Plan", "version": 1, "groundStation": "mxplan",
		"geoFence": fence, "rallyPoints": members{"version": 2, "points": []any{}},
		"mission": members{
			"version": 2, "firmwareType": genericAutopilot, "vehicleType": vehicleType, "globalPlanAltitudeMode": aboveHome,
			"hoverSpeed": whole(defaultHover), "cruiseSpeed": whole(defaultCruise),
			"plannedHomePosition": [3]float64{flight[0].At.Y, flight[0].At.X, hundredths(flight[0].Ground)}, "items": list,
		},
	}, "    ")
	return File{Data: data, Notes: append(notes, overflow(commands)...)}, err
}

func geofence(job Job, flight model.Route) (fence members, notes []string) {
	shapes, notes := geofences(job, flight)
	circles, polygons := []members{}, []members{}
	for _, shape := range shapes {
		written := members{"version": 1, "inclusion": shape.Inclusion}
		if len(shape.Corners) == 1 {
			written["circle"] = members{"center": latitudeFirst(shape.Corners[0]), "radius": shape.Radius}
			circles = append(circles, written)
			continue
		}
		ring := make([][2]float64, len(shape.Corners))
		for i, corner := range shape.Corners {
			ring[i] = latitudeFirst(corner)
		}
		written["polygon"] = ring
		polygons = append(polygons, written)
	}
	return members{"version": 2, "circles": circles, "polygons": polygons}, notes
}

// geofences returns the shapes for a flight, with what the user should know about them.
func geofences(job Job, flight model.Route) (shapes []model.Geofence, notes []string) {
	shapes, omitted := job.Mission.Geofences(flight)
	for _, what := range omitted {
		notes = append(notes, "its geofence leaves out "+what)
	}
	given := model.CornersOf(shapes)
	shapes = job.Mission.Simplify(shapes, flight, mostCorners)
	left := model.CornersOf(shapes)
	if left < given {
		notes = append(notes, fmt.Sprintf("its geofence is simplified from %d corners to %d, by growing zones and shrinking fences", given, left))
	}
	if left > mostCorners {
		notes = append(notes, fmt.Sprintf("its geofence has %d corners, which may be more than the autopilot can store: PX4 holds %d", left, mostCorners))
	}
	return shapes, notes
}
