package mission

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mission/model"
)

// The greatest values in a [Spec], and the least but for zero.
const (
	maxClearance       = 1e4
	maxRadius          = 1e5
	maxAltitude        = 1e5
	maxRange           = 1e8
	maxSpeed           = 1000
	minRange           = 0.01
	minSpeed           = 0.01
	minBand            = 2
	minClimb           = 1
	maxClimb           = 85
	minField, maxField = 0.1, 170
	minAcceleration    = 0.001
	maxShare           = 0.99
	maxSeconds         = 365 * 24 * 3600
	maxLoad            = 1e12
)

// The values for a [Spec] that gives none.
const (
	defaultBand  = 10
	defaultClimb = 45
	// apartSpeed gives vehicles the times by which they keep apart.
	apartSpeed = 5
)

// AutopilotMargin is the metres that leave an autopilot room to cut corners.
const AutopilotMargin = model.AutopilotMargin

// Spec says what a mission is to do. Lengths are in metres, and a zero value leaves its feature off.
// Name the fields in a literal of any struct here but Point, since later versions add more.
type Spec struct {
	// Vehicles share the sites. With several, the longest route is minimised.
	Vehicles []Vehicle
	// Visit holds the points and areas to visit. Any point of an area counts.
	Visit []Layer
	// Avoid holds the shapes to keep out of.
	Avoid []Layer
	// Within holds the areas to stay inside. Those of one layer add up, and every layer must hold.
	Within []Layer
	// Recharge holds the points and areas where a vehicle recharges. It needs a Range, an Endurance or a Capacity.
	Recharge []Layer

	// Clearance is the distance to keep from zones and from the edges of fences.
	Clearance float64
	// Margin is a wider distance to keep wherever there is room, with a warning where there is not.
	// [AutopilotMargin] suits routes that an autopilot will fly.
	Margin float64
	// Radius is how near counts as a visit to a site that has no radius of its own.
	Radius float64
	// Range is the longest way on one charge.
	Range float64
	// Speed is in metres a second. Without it, routes have no times.
	Speed float64
	// Altitude is the height above the take-off. At zero, vehicles neither take off nor land.
	Altitude float64
	// Return ends each route at its start.
	Return bool

	// Terrain holds the paths of SRTM tiles and GeoTIFF rasters. With any, Altitude is above the ground.
	Terrain []string
	// Band is how far the height above the ground may differ from Altitude; 10 if zero.
	Band float64
	// Ceiling is the greatest height above the ground or, without Terrain, above the take-off.
	Ceiling float64
	// Climb is the steepest leg, up or down, in degrees; 45 if zero.
	Climb float64

	// Cover holds the areas to survey, and lines as corridors. It needs a Swath or a Camera.
	Cover []Layer
	// Swath is the width that one lane sees, and so the spacing of the lanes.
	Swath float64
	// Camera gives the Swath if that is zero, and says how often to take a photograph.
	Camera Camera
	// CorridorWidth is that of the ground along each line of Cover; one Swath if zero.
	CorridorWidth float64

	// Acceleration, in metres a second squared, makes a vehicle stop at each corner, unless it has a TurnRadius.
	// It needs a Speed. If zero, a flight with lanes or an Endurance takes that of a multicopter.
	Acceleration float64
	// TurnRadius is that of the tightest turn. A route then has no corners.
	TurnRadius float64
	// Wind is a current for a boat. It needs a greater Speed, which is then through the air or the water.
	Wind Wind

	// Endurance is how long a full battery lasts, and SwapTime how long a recharge takes. They need a Speed.
	Endurance, SwapTime time.Duration
	// Reserve is the share of the Endurance and of the Range that is never used.
	Reserve float64
	// Depart is when the vehicles may leave. It has the year 0 if only the time of day is known. In [time.Local], it is
	// taken to have any offset from UTC when the hours of zones are judged.
	Depart time.Time
	// Capacity is the most Demand that a vehicle serves before it reloads, which it does wherever it recharges.
	Capacity float64
	// KeepApart is the least distance between vehicles that are under way. With no Speed, they go at 5 m/s.
	KeepApart float64

	// Follow is the path of a mission whose order, heights and commands are kept. It stands in place of Visit and Cover.
	Follow string
	// Done is the number of the last item of Follow that is behind the vehicle.
	Done int
	// Airborne says that the vehicles are under way. They do not take off, and first leave any zone that they are in.
	Airborne bool
	// Charge is the share of a full battery that the vehicles start with; all of it if zero.
	Charge float64
	// End is where every route ends, in place of Return.
	End *Point
}

// Camera looks straight down from the Altitude.
type Camera struct {
	// Across and Along are its fields of view in degrees, across a lane and along it.
	Across, Along float64
	// FrontOverlap is the share of a photograph that the next one has too, and SideOverlap the share that the next lane has.
	FrontOverlap, SideOverlap float64
}

// Wind blows at a Speed in metres a second, From a bearing in degrees clockwise from north.
type Wind struct{ Speed, From float64 }

// Vehicle is one member of the fleet.
type Vehicle struct {
	Start Point
}

// Point is a longitude X and a latitude Y on WGS 84 or, beside a ROS map, a place in its metres.
type Point struct{ X, Y float64 }

// request checks a spec, and copies it so that the caller may go on to change it.
func (s Spec) request() (model.Request, error) {
	r := model.Request{
		Clearance: s.Clearance, Margin: s.Margin, Radius: s.Radius, Range: s.Range, Speed: s.Speed, Altitude: s.Altitude, Return: s.Return,
		Terrain: slices.Clone(s.Terrain), Band: cmp.Or(s.Band, defaultBand), Ceiling: s.Ceiling, Climb: cmp.Or(s.Climb, defaultClimb),
		Swath: s.Swath, Acceleration: s.Acceleration, TurnRadius: s.TurnRadius, WindSpeed: s.Wind.Speed, WindFrom: s.Wind.From,
		Endurance: s.Endurance.Seconds(), SwapTime: s.SwapTime.Seconds(), Reserve: s.Reserve, Charge: s.Charge,
		Depart: s.Depart, Capacity: s.Capacity, KeepApart: s.KeepApart, Follow: s.Follow, Done: s.Done, Airborne: s.Airborne || s.Done > 0,
	}
	if s.End != nil {
		r.End = new(geom.Point(*s.End))
	}
	r.Swath = cmp.Or(s.Swath, s.footprint(s.Camera.Across)*(1-s.Camera.SideOverlap))
	r.PhotoSpacing = s.footprint(s.Camera.Along) * (1 - s.Camera.FrontOverlap)
	r.CorridorWidth, r.Reach = cmp.Or(s.CorridorWidth, r.Swath), r.Swath/2
	if r.PhotoSpacing > 0 { // the last photograph may be a whole spacing before the end of its lane
		r.Reach = min(r.Reach, s.footprint(s.Camera.Along)/2-r.PhotoSpacing)
	}
	if s.KeepApart > 0 && s.Follow == "" {
		r.Speed = cmp.Or(s.Speed, apartSpeed)
	}
	faults := []error{
		checkMeasure("Clearance", s.Clearance, 0, maxClearance), checkMeasure("Radius", s.Radius, 0, maxRadius),
		checkMeasure("Range", s.Range, minRange, maxRange), checkMeasure("Speed", s.Speed, minSpeed, maxSpeed),
		checkMeasure("Altitude", s.Altitude, 0, maxAltitude), checkMeasure("Margin", s.Margin, 0, maxClearance),
		checkMeasure("Band", s.Band, minBand, maxAltitude), checkMeasure("Ceiling", s.Ceiling, 0, maxAltitude),
		checkMeasure("Climb", s.Climb, minClimb, maxClimb),
		checkMeasure("Swath", r.Swath, minRange, maxRadius), checkMeasure("CorridorWidth", s.CorridorWidth, minRange, maxRadius),
		checkMeasure("Camera.Across", s.Camera.Across, minField, maxField), checkMeasure("Camera.Along", s.Camera.Along, minField, maxField),
		checkMeasure("Camera.FrontOverlap", s.Camera.FrontOverlap, 0, maxShare), checkMeasure("Camera.SideOverlap", s.Camera.SideOverlap, 0, maxShare),
		checkMeasure("Acceleration", s.Acceleration, minAcceleration, maxSpeed), checkMeasure("TurnRadius", s.TurnRadius, minRange, maxClearance),
		checkMeasure("Wind.Speed", s.Wind.Speed, 0, maxSpeed), checkMeasure("Wind.From", s.Wind.From, 0, 360),
		checkMeasure("Endurance", r.Endurance, 0, maxSeconds), checkMeasure("SwapTime", r.SwapTime, 0, maxSeconds),
		checkMeasure("Reserve", s.Reserve, 0, maxShare), checkMeasure("Charge", s.Charge, 0, 1),
		checkMeasure("Capacity", s.Capacity, 0, maxLoad), checkMeasure("KeepApart", s.KeepApart, minRange, maxClearance),
	}
	if s.End != nil && !s.End.isFinite() {
		faults = append(faults, errors.New("the End is not finite"))
	}
	for i, vehicle := range s.Vehicles {
		if !vehicle.Start.isFinite() {
			faults = append(faults, fmt.Errorf("Vehicles[%d].Start is not finite", i))
		}
		r.Starts = append(r.Starts, geom.Point(vehicle.Start))
	}
	sources := func(field string, layers []Layer) (list []model.Source) {
		for i, layer := range layers {
			place := fmt.Sprintf("%s[%d]", field, i)
			source, err := layer.source(place)
			if err != nil {
				faults = append(faults, fmt.Errorf("in %s, %w", place, err))
			}
			list = append(list, source)
		}
		return list
	}
	r.Visit, r.Recharge = sources("Visit", s.Visit), sources("Recharge", s.Recharge)
	r.Avoid, r.Within = sources("Avoid", s.Avoid), sources("Within", s.Within)
	r.Cover = sources("Cover", s.Cover)
	return r, errors.Join(faults...)
}

// footprint returns the metres of ground in a field of view.
func (s Spec) footprint(degrees float64) float64 {
	return 2 * s.Altitude * math.Tan(degrees*math.Pi/360)
}

func checkMeasure(field string, value, least, most float64) error {
	if value == 0 || least <= value && value <= most {
		return nil
	}
	return fmt.Errorf("%s is %g, but must be from %g to %g", field, value, least, most)
}

func (p Point) isFinite() bool { return !math.IsNaN(p.X+p.Y) && !math.IsInf(p.X+p.Y, 0) }
