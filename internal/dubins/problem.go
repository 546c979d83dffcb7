// Package dubins finds cheap tours for a vehicle with a least turning radius. It chooses the order of
// the stops, the place of each in its region and the heading there together: the Dubins travelling
// salesman problem with neighbourhoods.
//
// Only the stops at which a tour bends are its nodes. Any other is made where a path happens to pass
// through its region. Simulated annealing ruins and recreates the tour, and after each edit the poses
// nearby slide to their best by pattern search. A path that meets an obstacle is replaced by a search of
// a roadmap of poses, which become nodes too.
package dubins

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Problem is a set of stops to make. Searches may share it.
type Problem struct {
	Vehicle Vehicle
	// Stops are in an order that is allowed. The first Head and the last Tail keep their positions.
	Stops      []Stop
	Head, Tail int
	// A Closed tour returns to the pose at which it began.
	Closed bool
	// Obstacles and Fences say where a tour might bend. A Space says where it may go.
	Obstacles, Fences []*geom.Shape
	// Clearance is how far the space keeps from those shapes.
	Clearance float64
}

// Stop is somewhere that a tour must pass.
type Stop struct {
	// The place must be in one of the Shapes.
	Shapes []*geom.Shape
	// Allows, unless nil, says which poses there will do, and Headings lists some to try.
	Allows   func(Pose) bool
	Headings []float64
	// Loops, unless nil, says how many whole turns to the left must be added to reach the stop at a pose
	// whose heading has been counted on from the start.
	Loops func(Pose) int
	// After lists the stops that must come earlier, apart from the head.
	After []int
}

// Space is the free space of a map.
type Space interface {
	Clear(from, to geom.Point) bool
}

// Visit is a stop of a tour, with the arcs that lead to it from the one before. A closed tour ends
// with a visit to NoStop.
type Visit struct {
	Stop int
	Pose Pose
	Arcs []Arc
}

// NoStop marks a pose at which a tour makes no stop.
const NoStop = -1

// site is a stop with what a search works out once.
type site struct {
	Stop
	// The disc of this centre and radius holds the shapes.
	centre geom.Point
	radius float64
	poses  []Pose
	before []int
	// isLoose says that the stop can be made at any moment and heading.
	isLoose bool
}

const (
	// A region is sampled at about edgeSamples places, and a point at pointHeadings.
	edgeSamples   = 12
	pointHeadings = 16
)

func newSites(p *Problem) []site {
	sites := make([]site, len(p.Stops))
	for i, stop := range p.Stops {
		s, box := &sites[i], geom.BoxOf()
		for _, shape := range stop.Shapes {
			box = box.Union(shape.Box())
		}
		s.Stop, s.centre, s.radius = stop, box.Centre(), box.Size().Length()/2
		if s.isDisc() {
			s.radius = stop.Shapes[0].Radius
		}
		s.sample()
		for _, earlier := range stop.After {
			sites[earlier].before = append(sites[earlier].before, i)
		}
	}
	for i := p.Head; i < len(sites)-p.Tail; i++ {
		sites[i].isLoose = sites[i].Allows == nil && len(sites[i].After)+len(sites[i].before) == 0
	}
	return sites
}

func (s *site) isDisc() bool { return len(s.Shapes) == 1 && s.Shapes[0].IsDisc() }

// sample lists poses on the edge. A tour that bends for a region only grazes it, and one that starts
// or ends there meets it squarely.
func (s *site) sample() {
	for _, shape := range s.Shapes {
		size, middle := shape.Box().Size(), shape.Box().Centre()
		places := shape.Outline(math.Pi * max(size.X, size.Y) / edgeSamples)
		if s.radius == 0 {
			places = []geom.Point{middle}
		} else if s.Allows != nil {
			places = append(places, shape.Nearest(middle))
		}
		for i := 0; i < len(places); i += 1 + len(places)/(2*edgeSamples) {
			headings, count := s.Headings, 4
			if s.radius == 0 {
				count = pointHeadings
			}
			for k := 0; k < count && s.Headings == nil; k++ {
				headings = append(headings, places[i].Sub(middle).Angle()+2*math.Pi*float64(k)/float64(count))
			}
			for _, heading := range headings {
				if pose := NewPose(places[i], heading); s.allows(pose) {
					s.poses = append(s.poses, pose)
				}
			}
		}
	}
}

func (s *site) allows(p Pose) bool { return s.Allows == nil || s.Allows(p) }

func (s *site) nearest(p geom.Point) geom.Point {
	best := s.Shapes[0].Nearest(p)
	for _, shape := range s.Shapes[1:] {
		if at := shape.Nearest(p); distance(at, p) < distance(best, p) {
			best = at
		}
	}
	return best
}

func (s *site) contains(p geom.Point) bool {
	return slices.ContainsFunc(s.Shapes, func(shape *geom.Shape) bool { return shape.Contains(p, 0) })
}

// passed returns a share of an arc at which that is in the site. It may miss a graze of a polygon.
func (s *site) passed(from Pose, a Arc) (share float64, ok bool) {
	if a.Radius == 0 {
		return s.crossed(from.At, from.After(a).At)
	}
	centre, size := from.centre(a.Radius), math.Abs(a.Radius)
	if math.Abs(distance(centre, s.centre)-size) > s.radius || a.Length == 0 {
		return 0, false
	}
	target := s.centre
	if !s.isDisc() {
		target = s.nearest(from.After(a.Part(0.5)).At)
	}
	u, w := from.At.Sub(centre), target.Sub(centre)
	angle := math.Atan2(math.Copysign(1, a.Turn())*u.Cross(w), u.Dot(w))
	if angle < 0 {
		angle += 2 * math.Pi
	}
	if share = angle / math.Abs(a.Turn()); share > 1 {
		return 0, s.contains(from.At)
	}
	return share, s.contains(centre.Add(w.Unit().Scale(size)))
}

func (s *site) crossed(from, to geom.Point) (share float64, ok bool) {
	if from == to {
		return 0, s.contains(from)
	}
	nearest := geom.Segment{A: from, B: to}.Nearest(s.centre)
	if near := distance(nearest, s.centre) <= s.radius; !near || s.isDisc() {
		return distance(from, nearest) / distance(from, to), near
	}
	for _, shape := range s.Shapes {
		if spans := shape.Spans(from, to, 0, nil); len(spans) > 0 {
			return (spans[0].From + spans[0].To) / 2, true
		}
	}
	return 0, false
}
