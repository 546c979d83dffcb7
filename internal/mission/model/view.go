package model

import (
	"math"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// Outline is a shape on the plane, under the name that its file gives it.
type Outline struct {
	Name  string
	Shape *geom.Shape
}

// View holds what a map of the mission shows.
type View struct{ Zones, Fences, Areas, Sites, Pads []Outline }

// View returns the mission's shapes.
func (m *Mission) View() View {
	ofRegions := func(regions []mapfile.Region) (list []Outline) {
		for _, region := range regions {
			list = append(list, Outline{region.Name, region.Shape})
		}
		return list
	}
	ofPlaces := func(places []place) (list []Outline) {
		for _, p := range places {
			if p.exit == nil {
				list = append(list, Outline{p.name, p.shape})
			}
		}
		return list
	}
	view := View{Zones: ofRegions(m.zones), Sites: ofPlaces(m.sites), Pads: ofPlaces(m.pads)}
	for _, fence := range m.fences {
		view.Fences = append(view.Fences, ofRegions(fence)...)
	}
	for _, area := range m.areas {
		view.Areas = append(view.Areas, Outline{Shape: area})
	}
	return view
}

// OnPlane returns a position in the metres of the [View].
func (m *Mission) OnPlane(at geom.Point) geom.Point { return m.plane.Project(at) }

// Landed returns the seconds from the start at which a vehicle that lands at a waypoint is on the ground.
func (m *Mission) Landed(w Waypoint) float64 { return w.Time + m.landingFrom(aboveGround(w)) }

// GroundAlong returns the ground under a route, as the metres travelled and the metres above sea level. It reads
// the ground at each waypoint, and between them at most a spacing apart.
func (m *Mission) GroundAlong(r Route, spacing float64) []geom.Point {
	line := []geom.Point{{X: r[0].Travelled, Y: r[0].Ground}}
	for i, to := range r[1:] {
		from, end := r[i], geom.Point{X: geo.Wrap(to.At.X, r[i].At.X), Y: to.At.Y}
		steps := math.Ceil((to.Travelled - from.Travelled) / spacing)
		for step := 1.0; step < steps; step++ {
			if height := m.ground(m.round(from.At.Lerp(end, step/steps))); !math.IsNaN(height) {
				line = append(line, geom.Point{X: from.Travelled + (to.Travelled-from.Travelled)*step/steps, Y: height})
			}
		}
		line = append(line, geom.Point{X: to.Travelled, Y: to.Ground})
	}
	return line
}
