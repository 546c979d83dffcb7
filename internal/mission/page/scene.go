package page

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/internal/mission/model"
	"github.com/mxplan/mxplan/internal/report"
)

// groundReadings is how many even readings of the ground a profile has, besides those at waypoints: about one to a pixel.
const groundReadings = 1500

var markKinds = map[model.Kind]report.MarkKind{model.Visit: report.VisitMark, model.Recharge: report.RechargeMark, model.End: report.EndMark}

func (b briefer) scene() *report.Scene {
	m := b.Mission
	scene := &report.Scene{Unit: "m", OnEarth: m.InDegrees()}
	recharged := map[string]bool{}
	for _, w := range slices.Concat(b.Routes...) {
		recharged[w.Name] = recharged[w.Name] || w.Kind == model.Recharge
	}
	add := func(role report.Role, outlines []model.Outline) {
		for _, o := range outlines {
			// Its mark stands for a place that is a mere point.
			if isPoint := o.Shape.IsDisc() && o.Shape.Radius == 0; !isPoint || role != report.Site && (role != report.Pad || !recharged[o.Name]) {
				scene.Regions = append(scene.Regions, report.Region{Name: o.Name, Shape: o.Shape, Role: role})
			}
		}
	}
	view := m.View()
	if len(m.Coverage.Seen) > 0 {
		add(report.BareFence, view.Fences)
	} else {
		add(report.Fence, view.Fences)
	}
	add(report.Area, view.Areas)
	add(report.Site, view.Sites)
	add(report.Pad, view.Pads)
	add(report.KeepOut, view.Zones)
	scene.Shades = map[report.Role][][]geom.Point{report.Covered: m.Coverage.Seen, report.Missed: slices.DeleteFunc(slices.Clone(m.Coverage.Missed), isHairline)}
	isSurvey := b.total(export.Lanes) > 0
	if isSurvey {
		scene.Swath = m.Swath
	}
	for vehicle, route := range b.Routes {
		drawn := report.Route{Name: vehicleName(vehicle)}
		for _, fix := range b.fixes(route) {
			drawn.Stops = append(drawn.Stops, report.Stop{At: m.OnPlane(fix.At), ByTransit: isSurvey && !fix.byLane})
		}
		scene.Routes = append(scene.Routes, drawn)
		for _, call := range export.Calls(route) {
			if kind, marked := markKinds[call.Kind]; marked {
				scene.Marks = append(scene.Marks, report.Mark{
					Kind: kind, At: m.OnPlane(call.At), Step: call.Number, Text: nameOf(call), Route: vehicle, Clock: b.clock(call.Waypoint),
				})
			}
		}
	}
	return scene
}

// isHairline reports whether a convex piece is too thin to draw, since its outline would look like a missed strip.
// Twice its area over its perimeter is between half of its width and the whole.
func isHairline(piece []geom.Point) bool {
	const thinnest = 0.02 // metres, about what rounding a waypoint moves a lane by
	perimeter := geom.PathLength(piece) + piece[0].Distance(piece[len(piece)-1])
	return 2*math.Abs(geom.SignedArea(piece)) < thinnest*perimeter
}

// fix is where a vehicle is at some time, and whether a lane takes it there.
type fix struct {
	model.Waypoint
	byLane bool
}

// fixes repeats each waypoint at which the vehicle pauses, with the time at which it moves on.
func (b briefer) fixes(route model.Route) (list []fix) {
	onLane := false
	for _, w := range route {
		list = append(list, fix{w, onLane})
		if pause := b.Mission.Pause(w); pause > 0 {
			w.Time += pause
			list = append(list, fix{w, onLane})
		}
		onLane = w.Kind == model.LaneStart || onLane && w.Kind != model.LaneEnd
	}
	return list
}

// profile goes down to the ground at each take-off and landing, and leaves out the waypoints of level flight.
func (b briefer) profile(route model.Route) report.Profile {
	m := b.Mission
	if !b.flies() || route.Length() == 0 {
		return report.Profile{}
	}
	profile := report.Profile{Name: "Height above the take-off (m)"}
	if m.HasTerrain() {
		profile = report.Profile{Name: "Height above sea level (m)", Ground: m.GroundAlong(route, route.Length()/groundReadings)}
	}
	add := func(distance, height float64) {
		if n := len(profile.Heights); n >= 2 && profile.Heights[n-1].Y == height && profile.Heights[n-2].Y == height {
			profile.Heights = profile.Heights[:n-1]
		}
		profile.Heights = append(profile.Heights, geom.Point{X: distance, Y: height})
	}
	for _, w := range route {
		height := w.Height
		if m.HasTerrain() {
			height = w.AboveSea
		}
		if w.Kind != model.Start || m.Airborne {
			add(w.Travelled, height)
		}
		takesOff := w.Kind == model.Recharge || w.Kind == model.Start && !m.Airborne
		if takesOff || w.Lands() {
			add(w.Travelled, w.Ground)
		}
		if takesOff {
			add(w.Travelled, height)
		}
	}
	return profile
}
