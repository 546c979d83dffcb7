package geom

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// maxCoordinate keeps the fourth powers that distances are built from finite.
const maxCoordinate = 1e60

// NewDisc returns the disc with that centre and radius, which may be 0.
func NewDisc(centre Point, radius float64) (*Shape, error) {
	if err := checkRange(centre); err != nil {
		return nil, err
	}
	if radius < 0 {
		return nil, fmt.Errorf("the radius %g is negative", radius)
	}
	if !inRange(radius) {
		return nil, fmt.Errorf("the radius %g is out of range", radius)
	}
	return &Shape{Centre: centre, Radius: radius, box: BoxOf(centre).Grow(radius)}, nil
}

// NewRect returns the rectangle with opposite corners a and b. It may be flat, or a single point.
func NewRect(a, b Point) (*Shape, error) {
	if err := checkRange(a, b); err != nil {
		return nil, err
	}
	box := BoxOf(a, b)
	ring := withoutRepeats([]Point{box.Min, {box.Max.X, box.Min.Y}, box.Max, {box.Min.X, box.Max.Y}})
	return fromRings([][]Point{ring}), nil
}

// NewPolygon returns the polygon with that outline and those holes. Rings may wind either way,
// repeat corners, and touch themselves or each other, but they may not cross, and at most 100 corners
// and edges may meet at a point. Corners in the middle of a straight run are dropped.
func NewPolygon(outline []Point, holes ...[]Point) (*Shape, error) {
	rings := make([][]Point, 0, 1+len(holes))
	for i, given := range append([][]Point{outline}, holes...) {
		if err := checkRange(given...); err != nil {
			return nil, err
		}
		ring := withoutRepeats(given)
		if len(ring) == 0 {
			return nil, errors.New(ringName(i) + " has no corners")
		}
		if len(ring) < 3 {
			return nil, fmt.Errorf("%s, at %v, needs at least three distinct corners", ringName(i), ring[0])
		}
		ring = withoutStraightCorners(ring)
		if area := SignedArea(ring); area != 0 && (area > 0) != (i == 0) {
			slices.Reverse(ring)
		}
		rings = append(rings, ring)
	}
	s := fromRings(rings)
	if err := checkRings(s); err != nil {
		return nil, err
	}
	return s, nil
}

func fromRings(rings [][]Point) *Shape {
	corners := 0
	for _, ring := range rings {
		corners += len(ring)
	}
	s := &Shape{Rings: rings, box: BoxOf(rings[0]...), edges: make([]Segment, 0, corners)}
	for _, ring := range rings {
		for i, p := range ring {
			s.edges = append(s.edges, Segment{p, ring[(i+1)%len(ring)]})
		}
	}
	return s
}

func inRange(v float64) bool { return math.Abs(v) <= maxCoordinate }

func checkRange(points ...Point) error {
	for _, p := range points {
		if !inRange(p.X) || !inRange(p.Y) {
			return fmt.Errorf("the point %v is out of range", p)
		}
	}
	return nil
}

// withoutRepeats returns a copy of the ring in which no corner equals the next.
func withoutRepeats(ring []Point) []Point {
	ring = slices.Compact(slices.Clone(ring))
	if last := len(ring) - 1; last > 0 && ring[last] == ring[0] {
		return ring[:last]
	}
	return ring
}

// withoutStraightCorners drops the corners that lie between their neighbours. Spikes stay.
func withoutStraightCorners(ring []Point) []Point {
	kept := make([]Point, 0, len(ring))
	before := ring[len(ring)-1]
	for i, p := range ring {
		if !(Segment{before, ring[(i+1)%len(ring)]}).holds(p) {
			kept = append(kept, p)
		}
		before = p
	}
	return kept
}

// SignedArea is positive for an anticlockwise ring.
func SignedArea(ring []Point) float64 {
	twice := 0.0
	for i := 2; i < len(ring); i++ {
		twice += ring[i-1].Sub(ring[0]).Cross(ring[i].Sub(ring[0]))
	}
	return twice / 2
}
