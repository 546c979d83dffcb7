// Package model lays the maps of a mission on a plane, states them as a planning problem, and turns
// its plan into routes. It also tests the legs of existing missions. Package mission is its public face.
package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/elevation"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/route"
)

// Limits on a mission.
const (
	maxVehicles = 100
	maxPlaces   = 10_000
	maxCorners  = 1_000_000
	maxFaults   = 20
)

// Request is what the user asks for. Lengths are in metres.
type Request struct {
	Starts                         []geom.Point
	Visit, Recharge, Avoid, Within []Source
	// Range is the longest way on one charge, or 0 for no limit.
	Range, Radius, Clearance float64
	// Margin is a wider clearance, which is kept wherever there is room.
	Margin float64
	// Speed is in metres a second, or 0 to leave it to the vehicle. Altitude is above the take-off; at
	// 0 the vehicle neither takes off nor lands.
	Speed, Altitude float64
	Return          bool
	// Terrain holds the paths of rasters. With any, Altitude is above the ground, give or take Band, and never above
	// a Ceiling that is not 0. Climb is the steepest leg in degrees.
	Terrain              []string
	Band, Ceiling, Climb float64

	// Cover holds the areas and corridors to survey, with lanes that are Swath apart. A camera fires after each
	// PhotoSpacing along them, unless that is 0.
	Cover               []Source
	Swath, PhotoSpacing float64
	// A lane sees Reach beyond its ends.
	Reach, CorridorWidth float64
	// With a WindSpeed, Speed is through the air. WindFrom is in degrees clockwise from north.
	Acceleration, TurnRadius, WindSpeed, WindFrom float64
	// Endurance and SwapTime are in seconds. Reserve and Charge, which is that at the start or else 0, are shares of a full battery.
	Endurance, SwapTime, Reserve, Charge float64
	// Depart is zero if it is not known, and has the year 0 if only the time of day is.
	Depart              time.Time
	Capacity, KeepApart float64
	// Follow is the path of a mission to keep to, of which the items up to Done are left out.
	Follow string
	Done   int
	// Airborne vehicles are under way at their starts.
	Airborne bool
	// End, unless nil, is where every route ends.
	End *geom.Point
}

// Source is the path of a map, or else the map itself.
type Source struct {
	Path  string
	Given *mapfile.Map
}

// Mission is a request laid on a plane.
type Mission struct {
	Request
	// Notes tells of likely slips in the files.
	Notes []string
	// Inputs holds the path of every file that was read.
	Inputs []string
	// Coverage is that of the lanes, and zero without any.
	Coverage Coverage

	// plane is nil if the maps are in metres.
	plane *geo.Plane
	zones []mapfile.Region
	// The route stays in every fence, which is the union of its regions.
	fences             [][]mapfile.Region
	zoneIndex          *geom.Index
	homes, sites, pads []place
	rasters            []*elevation.Raster
	// end is nil unless the request has one.
	end *place
	// hasTimedSites says that some site has a dwell or a window.
	hasTimedSites bool
	// climbing is the share of each battery that the planner sets aside for heights.
	climbing float64
	airspace
	surveyed
	// names holds the objects of the vehicles and places.
	names   pddl.Namer
	corners int
	unions  map[unionKey]*route.Map
}

// Load reads the files of a request. Faults in them come as source.Diagnostics.
func Load(request Request) (*Mission, error) {
	if len(request.Starts) > maxVehicles {
		return nil, fmt.Errorf("there are more starts than the limit of %d", maxVehicles)
	}
	m := &Mission{Request: request}
	if m.Charge = cmp.Or(m.Charge, 1); m.Ceiling > 0 && len(m.Terrain) == 0 {
		m.notef("with no --terrain, --ceiling is a height above the take-off, not above the ground")
	}
	files, err := m.read(nil)
	if err != nil {
		return nil, err
	}
	groups := []group{{name: "--start"}}
	for _, file := range files.follow {
		stops, err := m.adopt(file)
		if err != nil {
			return nil, err
		}
		groups = append(groups, group{file.Path, stops})
	}
	for i, start := range m.Starts {
		if err := mapfile.CheckPosition(start, files.inDegrees); err != nil {
			return nil, fmt.Errorf("in --start, %w", err)
		}
		groups[0].stops = append(groups[0].stops, mapfile.Stop{Name: m.startName(i), At: start})
	}
	if m.End != nil {
		if err := mapfile.CheckPosition(*m.End, files.inDegrees); err != nil {
			return nil, fmt.Errorf("in --end, %w", err)
		}
		groups = append(groups, group{"--end", []mapfile.Stop{{Name: "the end", At: *m.End}}})
	}
	for i, file := range slices.Concat(files.visit, files.cover) {
		takes, what := isPlace, "point or area to visit"
		if i >= len(files.visit) {
			takes, what = isSurveyed, "area or line to survey"
		}
		g, err := groupOf(file, takes, what)
		if err != nil {
			return nil, err
		}
		groups = append(groups, g)
	}
	if err := m.lay(files, groups); err != nil {
		return nil, err
	}
	if err := m.addPlaces(files); err != nil {
		return nil, err
	}
	return m, m.readTerrain()
}

func (m *Mission) notef(format string, args ...any) {
	m.Notes = append(m.Notes, fmt.Sprintf(format, args...))
}

// InDegrees reports whether positions are longitude and latitude, rather than metres.
func (m *Mission) InDegrees() bool { return m.plane != nil }

// cell is the step of written coordinates: that of MAVLink in degrees, which is at most 1.1 cm.
func (m *Mission) cell() float64 {
	if m.InDegrees() {
		return 1e-7
	}
	return 1e-4
}

// round returns a position as it is written.
func (m *Mission) round(p geom.Point) geom.Point {
	perUnit := math.Round(1 / m.cell())
	if m.InDegrees() {
		p.X = geo.Wrap(p.X, 0)
	}
	return geom.Point{X: math.Round(p.X*perUnit)/perUnit + 0, Y: math.Round(p.Y*perUnit)/perUnit + 0}
}

// allowance is the metres that the planner leaves for rounding, and for the tracing of curves.
func (m *Mission) allowance() float64 {
	if m.InDegrees() {
		return 0.05
	}
	return 0.0005
}

// PlannerClearance is the clearance to plan with, so that the one asked for holds in the files.
func (m *Mission) PlannerClearance() float64 {
	_, most := m.plane.Scales(geom.Point{}, geo.Reach)
	return math.Ceil((most*m.Clearance+m.allowance())*1e4) / 1e4
}

// plannerRange is the range on the plane, less what rounding could add to a flight on the Earth.
func (m *Mission) plannerRange() float64 {
	if !m.InDegrees() {
		return m.Range
	}
	least, _ := m.plane.Scales(geom.Point{}, geo.Reach)
	return max(0, least*m.Range-2*m.allowance())
}
