package mission

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/mission/export"
	"github.com/mxplan/mxplan/internal/mission/model"
)

// Kind is what a vehicle does at a waypoint. Later versions may add more.
type Kind string

// The kinds.
const (
	Start    Kind = "start"
	Turn     Kind = "turn"
	Visit    Kind = "visit"
	Recharge Kind = "recharge" // which ends one flight and starts the next
	Return   Kind = "return"
	End      Kind = "end"
	// Only turns lie between the two ends of a lane.
	LaneStart Kind = "lane-start"
	LaneEnd   Kind = "lane-end"
)

// Waypoint is a point of a route. Its neighbour may be at the same position.
type Waypoint struct {
	At   Point
	Kind Kind
	// Name is that of the site or the place to recharge.
	Name string
	// Distance is the metres over the ground from the start.
	Distance float64
	// Time is the seconds from the departure to the arrival here, or zero if the spec has no Speed.
	Time float64
	// Hold is the seconds that the vehicle then stays. At a start or a recharge they pass on the ground.
	Hold float64
	// Height is in metres above the take-off of the flight that arrives. A take-off or a landing is straight below its waypoint.
	Height float64
	// AboveSea and Ground are the metres of the vehicle and of the ground above sea level, or zero without Terrain.
	AboveSea, Ground float64
}

// Route is the way of one vehicle. One with nothing to do has its start alone.
type Route struct {
	Waypoints []Waypoint
	Flights   []Flight
}

// Flight is the part of a route on one battery.
type Flight struct {
	// Distance is in metres, and Time is the seconds from its take-off to its landing.
	Distance, Time float64
	Photographs    int
	// ChargeLeft is a share of a full battery, or 1 if the spec has neither a Range nor an Endurance.
	ChargeLeft float64
}

// Coverage tells what a survey sees. Ground in zones or outside fences does not count.
type Coverage struct {
	// Area is in square metres, and Share is the part of it that the lanes see.
	Area, Share float64
	// Missed holds the larger parts of the rest, as convex polygons.
	Missed [][]Point
}

// File is the content for a path, with what its user should know about it.
type File struct {
	Path     string
	Data     []byte
	Warnings []string
}

// Solution is a decoded plan.
type Solution struct {
	job      export.Job
	plan     mxplan.Plan
	warnings []string
}

// These come from [Mission.Decode] if it finds no way over the ground, none that keeps the vehicles apart, or none
// that keeps clear of a zone's floor, ceiling or hours. There may yet be one.
var (
	ErrTerrain  = model.ErrTerrain
	ErrApart    = model.ErrApart
	ErrAirspace = model.ErrAirspace
)

// Decode turns a plan from [Mission.Solve] into routes with few waypoints. The validator replays the
// routes, and each leg is measured against the shapes once more, between its rounded positions.
func (m *Mission) Decode(plan mxplan.Plan) (*Solution, error) {
	problem, err := m.problem()
	if err != nil {
		return nil, err
	}
	if verdict, err := problem.Validate(plan); err != nil {
		return nil, err
	} else if verdict.Failure != nil {
		return nil, fmt.Errorf("the plan is not one for this mission: %s", verdict.Failure)
	}
	routes, tidied, err := m.model.Routes(problem, plan)
	if err != nil {
		return nil, err
	}
	decoded := *m.model // a later Solve changes the lanes
	return &Solution{export.Job{Mission: &decoded, Routes: routes}, tidied, slices.Concat(m.model.Unsurveyed(), m.model.Dangers(routes))}, nil
}

// Routes returns a route for each vehicle, in the order of the spec.
func (s *Solution) Routes() []Route {
	routes := make([]Route, len(s.job.Routes))
	for i, route := range s.job.Routes {
		for _, w := range route {
			routes[i].Waypoints = append(routes[i].Waypoints, publicWaypoint(w))
		}
		for _, flight := range route.Flights() {
			m, left := s.job.Mission, 1.0
			if m.Range+m.Endurance > 0 {
				left = m.ChargeLeft(flight)
			}
			routes[i].Flights = append(routes[i].Flights, Flight{flight.Length(), m.FlightTime(flight), m.Photographs(flight), left})
		}
	}
	return routes
}

// Coverage returns that of a survey, which is zero for any other mission.
func (s *Solution) Coverage() Coverage {
	c := Coverage{Area: s.job.Mission.Coverage.Area, Share: s.job.Mission.Coverage.Share}
	for _, part := range s.job.Mission.MissedParts() {
		ring := make([]Point, len(part))
		for i, p := range part {
			ring[i] = Point(p)
		}
		c.Missed = append(c.Missed, ring)
	}
	return c
}

func publicWaypoint(w model.Waypoint) Waypoint {
	return Waypoint{
		At: Point(w.At), Kind: Kind(w.Kind), Name: w.Name, Distance: w.Travelled, Time: w.Time, Hold: w.Hold,
		Height: w.Height, AboveSea: w.AboveSea, Ground: w.Ground,
	}
}

// Warnings tells of dangers in the routes, such as vehicles that meet, or an end out of reach of any place to recharge.
func (s *Solution) Warnings() []string { return slices.Clone(s.warnings) }

// Plan returns the plan that the routes follow, which may have fewer steps than the one decoded.
func (s *Solution) Plan() mxplan.Plan { return slices.Clone(s.plan) }

// String lists for people what each vehicle does, without the turns.
func (s *Solution) String() string { return export.Itinerary(s.job) }

// Files encodes the routes in the format that a path's extension names, and writes nothing. Where
// the format holds one flight and there are several, each has a file with its numbers in the name.
func (s *Solution) Files(path string) ([]File, error) {
	switch {
	case !export.Knows(path):
		return nil, fmt.Errorf("the extension of %s names no format for routes", path)
	case export.NeedsDegrees(path) && !s.job.Mission.InDegrees():
		return nil, fmt.Errorf("%s needs longitudes and latitudes, but a ROS map is in metres", path)
	}
	encoded, err := export.Files(path, s.job)
	if err != nil {
		return nil, err
	}
	files := make([]File, len(encoded))
	for i, file := range encoded {
		files[i] = File{Path: file.Path, Data: file.Data, Warnings: file.Notes}
	}
	return files, nil
}
