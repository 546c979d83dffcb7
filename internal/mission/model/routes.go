package model

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// Kind is what a vehicle does at a waypoint.
type Kind string

// The kinds.
const (
	Start    Kind = "start"
	Turn     Kind = "turn"
	Visit    Kind = "visit"
	Recharge Kind = "recharge"
	Home     Kind = "return"
	End      Kind = "end"
	// Only turns lie between the two ends of a lane.
	LaneStart Kind = "lane-start"
	LaneEnd   Kind = "lane-end"
)

// Waypoint is a point of a route. Its neighbour may be at the same position.
type Waypoint struct {
	// At is rounded as it is written, in the units of the maps.
	At   geom.Point
	Kind Kind
	// Name is that of the site or the recharge point.
	Name string
	// Travelled is the metres from the start.
	Travelled float64
	// Time is the seconds from the start, or 0 with no speed. Height is the metres above the take-off of
	// the flight that arrives.
	Time, Height float64
	// AboveSea and Ground are the metres of the vehicle and of the ground above sea level, or 0 with no terrain.
	AboveSea, Ground float64
	// Hold is the seconds of waiting here, after Time. At a start or a recharge they pass on the ground, before the take-off.
	Hold float64

	// place is that of a visit, a recharge or an end of a lane.
	place *place
	// leaves is the earliest time at which the vehicle moves on.
	leaves float64
}

// Lands reports whether a flight that ends at the waypoint ends on the ground.
func (w Waypoint) Lands() bool { return w.Kind == Recharge || w.Kind == Home || w.Kind == End }

// Route is the way of one vehicle, from its start.
type Route []Waypoint

// Length is in metres.
func (r Route) Length() float64 { return r[len(r)-1].Travelled - r[0].Travelled }

// Flights cuts the route at its recharges, each of which ends one flight and starts the next. A
// vehicle with nothing to do has none.
func (r Route) Flights() []Route {
	if len(r) == 1 {
		return nil
	}
	return cutAfter(r, func(w Waypoint) bool { return w.Kind == Recharge })
}

// cutAfter cuts a list at the items that pass a test, and puts each of them on both sides of its cut.
func cutAfter[List ~[]Item, Item any](list List, ends func(Item) bool) (parts []List) {
	first := 0
	for i, item := range list[:len(list)-1] {
		if ends(item) {
			parts, first = append(parts, list[first:i+1]), i
		}
	}
	return append(parts, list[first:])
}

// Routes turns a plan for the mission's problem into a route for each vehicle, with few waypoints. It
// returns the plan of those routes too, which the validator has replayed. Every leg is then tested
// once more, between the rounded positions.
func (m *Mission) Routes(problem *mxplan.Problem, steps mxplan.Plan) ([]Route, mxplan.Plan, error) {
	courses, err := m.courses(steps)
	if err != nil {
		return nil, nil, err
	}
	widener := m.newWidener()
	routes := make([]Route, len(courses))
	for i := range courses {
		if courses[i], routes[i], err = m.overGround(widener.tidy(i, courses[i])); err != nil {
			return nil, nil, err
		}
	}
	if routes, err = m.keepApart(routes); err != nil {
		return nil, nil, err
	}
	steps = m.planOf(courses)
	if verdict, err := problem.Validate(steps); err != nil {
		return nil, nil, err
	} else if verdict.Failure != nil && m.HasTerrain() && m.IsTimed() {
		return nil, nil, fmt.Errorf("%w: the ways round steep ground take too long for a battery, or for a site's hours", ErrTerrain)
	} else if verdict.Failure != nil {
		return nil, nil, fmt.Errorf("%w: the route is invalid: %s", mxplan.ErrInternal, verdict.Failure)
	}
	var stops []mapfile.Stop
	for _, course := range courses {
		for _, k := range course {
			at := m.round(m.plane.Place(k.at))
			stops = append(stops, mapfile.Stop{Name: "the waypoint " + at.String(), At: at})
		}
	}
	if m.InDegrees() {
		if _, err := centreOf(stops); err != nil {
			return nil, nil, fmt.Errorf("%w: on the way round the zones, %w", mxplan.ErrUnsupported, err)
		}
	}
	return routes, steps, nil
}

func (m *Mission) route(course []knot) (r Route, err error) {
	r = Route{{At: m.position(course[0]), Kind: Start, leaves: course[0].leaves}}
	if home := course[0].place; home != nil && home.escapes != nil {
		out := r[0].At
		r[0].At = m.round(m.plane.Place(*home.escapes))
		r = append(r, Waypoint{At: out, Kind: Turn, Travelled: m.plane.Distance(r[0].At, out)})
	}
	for i, k := range course[1:] {
		next := Waypoint{At: m.position(k), Kind: k.kind, place: k.place, leaves: k.leaves}
		if k.place != nil {
			next.Name = k.place.name
		}
		switch k.kind {
		case Visit:
			next.Hold, next.leaves = k.place.dwell, k.place.open+k.place.dwell
		case Recharge:
			next.Hold = m.SwapTime
		default:
		}
		if r, err = m.extend(r, course[i].at, k.at, next); err != nil {
			return nil, err
		}
	}
	ending := End
	if m.Return {
		ending = Home
	}
	if last := &r[len(r)-1]; (m.Return || m.End != nil) && last.Kind == Turn {
		last.Kind = ending
	} else if (m.Return || m.End != nil) && last.Kind != Start {
		r = append(r, Waypoint{At: last.At, Kind: ending, Travelled: last.Travelled})
	}
	for i := range r {
		r[i].Height = m.Altitude
	}
	m.schedule(r)
	return slices.CompactFunc(r, func(a, b Waypoint) bool { return a.At == b.At && a.Kind == Turn && b.Kind == Turn }), nil
}

// position rounds a knot, toward the inside of its place if that is a polygon.
func (m *Mission) position(k knot) geom.Point {
	nearest := m.round(m.plane.Place(k.at))
	if k.place == nil || k.place.shape.IsDisc() {
		return nearest
	}
	best, deepest := nearest, 0.0
	for i := range 9 {
		at := m.round(nearest.Add(geom.Point{X: float64(i%3 - 1), Y: float64(i/3 - 1)}.Scale(m.cell())))
		p := m.plane.Project(at)
		if depth := p.Distance(k.place.shape.NearestEdge(p)); depth > deepest && k.place.shape.Contains(p, 0) {
			best, deepest = at, depth
		}
	}
	return best
}

// extend adds the leg that is straight on the plane between two points. On the Earth a long leg bows
// away from that line, so it is halved until it keeps the clearance.
func (m *Mission) extend(r Route, from, to geom.Point, next Waypoint) (Route, error) {
	const shortest = 50 // metres, at which the bow is under 2 mm
	last := r[len(r)-1]
	breaches := m.legBreaches(last.At, next.At)
	if len(breaches) == 0 {
		next.Travelled = last.Travelled + m.plane.Distance(last.At, next.At)
		return append(r, next), nil
	}
	if !m.InDegrees() || from.Distance(to) < shortest {
		return nil, fmt.Errorf("%w: the leg from %v to %v %s", mxplan.ErrInternal, last.At, next.At, breaches[0].ofLeg(m.Clearance))
	}
	middle := from.Lerp(to, 0.5)
	r, err := m.extend(r, from, middle, Waypoint{At: m.round(m.plane.Place(middle)), Kind: Turn})
	if err != nil {
		return nil, err
	}
	return m.extend(r, middle, to, next)
}
