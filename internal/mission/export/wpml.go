package export

import (
	"cmp"
	"encoding/xml"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/mission/model"
)

// dji holds as many waypoints as DJI Fly does, which is far fewer than the format allows.
var dji = controller{name: "DJI Fly", mostWaypoints: 200, longestLeg: math.Inf(1), longestFlight: math.Inf(1)}

const (
	// The format needs an aircraft and a camera. These are the Mavic 3E's.
	droneModel, cameraModel = 77, 66
	// usualSpeed stands in for a speed that the mission does not give, in metres a second.
	usualSpeed = 5
	// The height that the aircraft first climbs to has these limits, in metres.
	lowestTakeOff, highestTakeOff = 1.2, 1500
	// stopAndTurn flies straight legs, and cuts no corner.
	stopAndTurn = "toPointAndStopWithDiscontinuityCurvature"
)

// element returns an XML element. Its content is a word, a number or other elements, and never a user's text.
func element(name string, content ...any) string {
	var text strings.Builder
	for _, part := range content {
		switch part := part.(type) {
		case int:
			text.WriteString(decimal(float64(part)))
		case float64:
			text.WriteString(decimal(part))
		case string:
			text.WriteString(part)
		}
	}
	if strings.HasPrefix(text.String(), "<") {
		return "<" + name + ">\n" + text.String() + "</" + name + ">\n"
	}
	return "<" + name + ">" + text.String() + "</" + name + ">\n"
}

// tag returns an element of DJI's namespace.
func tag(name string, content ...any) string { return element("wpml:"+name, content...) }

// wayline is a flight in DJI's Waypoint Markup Language, version 1.0.2.
type wayline struct {
	points       []point
	photoSpacing float64
	lands        bool
}

func newWayline(m *model.Mission, f flight) wayline {
	l := wayline{dji.points(m, f.Route), hundredths(m.PhotoSpacing), f.Route[len(f.Route)-1].Lands()}
	for i := range l.points {
		l.points[i].speed = cmp.Or(l.points[i].speed, usualSpeed)
	}
	return l
}

func wpmlWaylines(job Job, f flight) (File, error) {
	return File{Data: newWayline(job.Mission, f).executed()}, nil
}

func wpmlArchive(job Job, f flight) (File, error) {
	l := newWayline(job.Mission, f)
	data, err := zipped(File{Path: "wpmz/template.kml", Data: l.template()}, File{Path: "wpmz/waylines.wpml", Data: l.executed()})
	return File{Data: data}, err
}

// document never has the aircraft go home by itself, even with no signal, since that way may cross a zone.
func (l wayline) document(folder ...any) []byte {
	first, finish := l.points[0], "noAction"
	if l.lands {
		finish = "autoLand"
	}
	highest := slices.MaxFunc(l.points, func(a, b point) int { return cmp.Compare(a.Height, b.Height) })
	safe := func(height float64) float64 { return min(max(height, lowestTakeOff), highestTakeOff) }
	config := tag("missionConfig",
		tag("flyToWaylineMode", "safely"), tag("finishAction", finish), tag("exitOnRCLost", "goContinue"), tag("executeRCLostAction", "hover"),
		tag("takeOffSecurityHeight", safe(first.Height)), tag("globalTransitionalSpeed", first.speed), tag("globalRTHHeight", safe(highest.Height)),
		tag("droneInfo", tag("droneEnumValue", droneModel), tag("droneSubEnumValue", 0)),
		tag("payloadInfo", tag("payloadEnumValue", cameraModel), tag("payloadPositionIndex", 0)))
	return []byte(xml.Header + `<kml xmlns="http://www.opengis.net/kml/2.2" xmlns:wpml="http://www.dji.com/wpmz/1.0.2">` + "\n" +
		element("Document", config, element("Folder", folder...)) + "</kml>\n")
}

var alongTheLeg = tag("waypointHeadingMode", "followWayline") + tag("waypointHeadingPathMode", "followBadArc")

// template returns the file that an app edits.
func (l wayline) template() []byte {
	return l.document(
		tag("templateType", "waypoint"), tag("templateId", 0),
		tag("waylineCoordinateSysParam", tag("coordinateMode", "WGS84"), tag("heightMode", "relativeToStartPoint")),
		tag("autoFlightSpeed", l.points[0].speed), tag("globalHeight", l.points[0].Height), tag("gimbalPitchMode", "manual"),
		tag("globalWaypointHeadingParam", alongTheLeg), tag("globalWaypointTurnMode", stopAndTurn), tag("globalUseStraightLine", 1),
		l.placemarks(func(p point) string {
			return tag("ellipsoidHeight", p.Height) + tag("height", p.Height) + tag("useGlobalHeight", 0) +
				tag("useGlobalSpeed", 0) + tag("waypointSpeed", p.speed) + tag("useGlobalHeadingParam", 1) + tag("useGlobalTurnParam", 1)
		}))
}

// executed returns the file that the aircraft flies.
func (l wayline) executed() []byte {
	return l.document(
		tag("templateId", 0), tag("executeHeightMode", "relativeToStartPoint"), tag("waylineId", 0), tag("autoFlightSpeed", l.points[0].speed),
		l.placemarks(func(p point) string {
			return tag("executeHeight", p.Height) + tag("waypointSpeed", p.speed) + tag("waypointHeadingParam", alongTheLeg) +
				tag("waypointTurnParam", tag("waypointTurnMode", stopAndTurn), tag("waypointTurnDampingDist", 0))
		}))
}

// action is the name of one, and its parameters.
type action struct{ name, params string }

var (
	takePhoto = action{"takePhoto", tag("payloadPositionIndex", 0) + tag("fileSuffix", "lane") + tag("useGlobalPayloadLensIndex", 0) + tag("payloadLensIndex", "wide")}
	lookDown  = action{"gimbalRotate", tag("gimbalHeadingYawBase", "north") + tag("gimbalRotateMode", "absoluteAngle") +
		tag("gimbalPitchRotateEnable", 1) + tag("gimbalPitchRotateAngle", straightDown) + tag("gimbalRollRotateEnable", 0) + tag("gimbalRollRotateAngle", 0) +
		tag("gimbalYawRotateEnable", 0) + tag("gimbalYawRotateAngle", 0) + tag("gimbalRotateTimeEnable", 0) + tag("gimbalRotateTime", 0) + tag("payloadPositionIndex", 0)}
)

// placemarks returns the waypoints with their actions, and with what only one of the two files says of each.
func (l wayline) placemarks(own func(point) string) string {
	groups := 0
	group := func(first, last int, trigger string, actions ...action) string {
		content := []any{
			tag("actionGroupId", groups), tag("actionGroupStartIndex", first), tag("actionGroupEndIndex", last),
			tag("actionGroupMode", "sequence"), tag("actionTrigger", trigger),
		}
		for id, a := range actions {
			content = append(content, tag("action", tag("actionId", id), tag("actionActuatorFunc", a.name), tag("actionActuatorFuncParam", a.params)))
		}
		groups++
		return tag("actionGroup", content...)
	}
	var text strings.Builder
	for i, p := range l.points {
		content := []any{element("Point", element("coordinates", p.At.X, ",", p.At.Y)), tag("index", i), own(p), tag("useStraightLine", 1)}
		var here []action
		if hold := hundredths(p.Hold); hold > 0 {
			here = append(here, action{"hover", tag("hoverTime", hold)})
		}
		shoots := p.opensLane && l.photoSpacing > 0
		if shoots {
			here = append(here, lookDown, takePhoto)
		}
		if here != nil {
			content = append(content, group(i, i, tag("actionTriggerType", "reachPoint"), here...))
		}
		if shoots {
			end := i + 1 + slices.IndexFunc(l.points[i+1:], func(p point) bool { return !p.onLane || p.opensLane })
			content = append(content, group(i, end, tag("actionTriggerType", "multipleDistance")+tag("actionTriggerParam", l.photoSpacing), takePhoto))
		}
		text.WriteString(element("Placemark", content...))
	}
	return text.String()
}
