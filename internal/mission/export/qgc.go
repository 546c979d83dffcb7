package export

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/plan"
)

// What small autopilots store: the points of PX4's fence, and about the items of ArduPilot's mission.
const (
	mostCorners = 64
	mostItems   = 700
)

// waypoints writes the plain-text mission format, whose row 0 is home.
func waypoints(job Job, f flight) (File, error) {
	s := scriptOf(job, f)
	list := slices.Concat([]mavlink.Item{s.Home}, s.Items, s.Stored)
	for i := range list {
		for n := 0; n < len(list[i].Params) && !s.KeepsUnset; n++ {
			list[i].Params[n] = list[i].Param(n + 1)
		}
	}
	return File{Data: rows(list), Notes: append(s.Notes, overflow(s.Items)...)}, nil
}

func overflow(list []mavlink.Item) []string {
	if len(list) <= mostItems {
		return nil
	}
	return []string{fmt.Sprintf("it has %d items, and many autopilots hold about %d; split it with --range or more vehicles", len(list), mostItems)}
}

// fenceRows writes a flight's geofence as the items of MAVLink's fence protocol, which has no home.
func fenceRows(job Job, f flight) (File, error) {
	shapes, notes := geofences(job, f.Route)
	var list []mavlink.Item
	for _, shape := range shapes {
		in, out, size := mavlink.VertexIn, mavlink.VertexOut, float64(len(shape.Corners))
		if len(shape.Corners) == 1 {
			in, out, size = mavlink.CircleIn, mavlink.CircleOut, shape.Radius
		}
		it := mavlink.Item{Command: out, Frame: mavlink.AboveSea}
		if shape.Inclusion {
			it.Command = in
		}
		for _, at := range shape.Corners {
			it.Params = [7]float64{0: size, 4: fixed(at.Y), 5: fixed(at.X)}
			list = append(list, it)
		}
	}
	if len(list) == 0 {
		notes = append(notes, "its geofence is empty")
	}
	return File{Data: rows(list), Notes: notes}, nil
}

// fixed rounds degrees to MAVLink's seven decimals.
func fixed(degrees float64) float64 { return math.Round(degrees*1e7) / 1e7 }

func rows(list []mavlink.Item) []byte {
	var text bytes.Buffer
	text.WriteString("QGC WPL 110\n")
	for i, it := range list {
		fmt.Fprintf(&text, "%d\t%d\t%d\t%d", i, bit(i == 0), it.Frame, it.Command)
		for n, v := range it.Params {
			if isDegrees := n == 4 || n == 5; isDegrees && v == fixed(v) {
				text.WriteString("\t" + strconv.FormatFloat(v, 'f', 7, 64))
			} else {
				text.WriteString("\t" + plan.Number(v))
			}
		}
		fmt.Fprintf(&text, "\t%d\n", bit(!it.Pauses))
	}
	return text.Bytes()
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// members is a JSON object. Its keys are written in alphabetical order, much as QGroundControl's are.
type members = map[string]any

func latitudeFirst(p geom.Point) [2]float64 { return [2]float64{p.Y, p.X} }

func planPosition(it mavlink.Item) [3]float64 { return [3]float64{it.At().Y, it.At().X, it.Param(7)} }

// altitudeModes holds QGroundControl's number for each frame of heights. Its 0 is for a mission that mixes them.
var altitudeModes = map[int]int{mavlink.AboveHome: 1, mavlink.AboveSea: 2, mavlink.AboveTerrain: 4}

// qgcPlan writes a QGroundControl plan.
func qgcPlan(job Job, f flight) (file File, err error) {
	const defaultHover, defaultCruise = 5, 15
	s, commonMode := scriptOf(job, f), 1
	list, rally := []members{}, [][3]float64{}
	for i, it := range s.Items {
		params := make([]any, len(it.Params))
		for n, v := range it.Params {
			if !math.IsNaN(v) {
				params[n] = v
			}
		}
		written := members{"type": "SimpleItem", "autoContinue": !it.Pauses, "command": it.Command, "doJumpId": i + 1, "frame": it.Frame, "params": params}
		if height := it.Height(); it.Goes() {
			written["Altitude"], written["AltitudeMode"], written["AMSLAltAboveTerrain"] = height.Metres, altitudeModes[height.Frame], nil
			commonMode *= bit(height.Frame == mavlink.AboveHome)
		}
		list = append(list, written)
	}
	for _, it := range s.Stored {
		if it.Command == mavlink.Rally {
			rally = append(rally, planPosition(it))
		}
	}
	fence, notes := geofence(job, f.Route)
	// Mission Planner reads these speeds as integers. They only feed estimates; the speed flown is an item.
	whole := func(speed, usual float64) float64 { return max(1, math.Round(cmp.Or(speed, job.Mission.Speed, usual))) }
	data, err := encode(members{
		"fileType": "Plan", "version": 1, "groundStation": "mxplan",
		"geoFence": fence, "rallyPoints": members{"version": 2, "points": rally},
		"mission": members{
			"version": 2, "firmwareType": s.Firmware, "vehicleType": cmp.Or(s.VehicleType, vehicleType(job.Mission)), "globalPlanAltitudeMode": commonMode,
			"hoverSpeed": whole(s.HoverSpeed, defaultHover), "cruiseSpeed": whole(s.CruiseSpeed, defaultCruise),
			"plannedHomePosition": planPosition(s.Home), "items": list,
		},
	}, "    ")
	return File{Data: data, Notes: slices.Concat(s.Notes, notes, overflow(s.Items))}, err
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
