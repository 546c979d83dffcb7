package model

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// maxSimplified bounds the corners of a ring that is simplified, since the work is their square.
	maxSimplified = 20_000
	// One cut gives up from leastCut to greatestCut square metres of free space.
	leastCut    = 0.01
	greatestCut = 1e8
)

// CornersOf counts the points that an autopilot must store.
func CornersOf(shapes []Geofence) (corners int) {
	for _, shape := range shapes {
		corners += len(shape.Corners)
	}
	return corners
}

// Simplify cuts the corners of a geofence down toward a limit. It only gives up free space, and none near the flight.
// Cuts are made in order of their area, to a factor of two (Visvalingam and Whyatt, 1993).
func (m *Mission) Simplify(shapes []Geofence, flight Route, limit int) []Geofence {
	s := simplifier{excess: CornersOf(shapes) - limit, keep: max(m.Clearance, m.Margin, AutopilotMargin) + m.allowance()/2}
	if s.excess <= 0 {
		return shapes
	}
	frame := newFlatFrame(flight[0].At)
	for i := 1; i < len(flight); i++ {
		s.legs = append(s.legs, geom.Segment{A: frame.in(flight[i-1].At), B: frame.in(flight[i].At)})
	}
	rings := make([][]geom.Point, len(shapes))
	for i, shape := range shapes {
		for _, corner := range shape.Corners {
			rings[i] = append(rings[i], frame.in(corner))
		}
	}
	for area := leastCut; area <= greatestCut && s.excess > 0; area *= 2 {
		for i, ring := range rings {
			if len(ring) <= maxSimplified {
				rings[i] = s.cut(ring, shapes[i].Inclusion, area)
			}
		}
	}
	shapes = slices.Clone(shapes)
	for i, ring := range rings {
		if len(ring) < len(shapes[i].Corners) {
			shapes[i].Corners = nil
			for _, p := range ring {
				shapes[i].Corners = append(shapes[i].Corners, m.round(frame.out(p)))
			}
		}
	}
	return shapes
}

// flatFrame scales degrees to about metres. Unlike the plane, it keeps an edge that is straight in degrees straight.
type flatFrame struct{ origin, scale geom.Point }

func newFlatFrame(origin geom.Point) flatFrame {
	const step = 1e-4 // degrees
	along := func(move geom.Point) float64 { return geo.Distance(origin, origin.Add(move)) / step }
	return flatFrame{origin, geom.Point{X: along(geom.Point{X: step}), Y: along(geom.Point{Y: step})}}
}

func (f flatFrame) in(p geom.Point) geom.Point {
	return geom.Point{X: (geo.Wrap(p.X, f.origin.X) - f.origin.X) * f.scale.X, Y: (p.Y - f.origin.Y) * f.scale.Y}
}

func (f flatFrame) out(p geom.Point) geom.Point {
	return f.origin.Add(geom.Point{X: p.X / f.scale.X, Y: p.Y / f.scale.Y})
}

type simplifier struct {
	// excess is the number of corners that are still to go.
	excess int
	// New edges keep this far from the legs.
	keep float64
	legs []geom.Segment
}

// cut goes once round a clockwise ring, and makes the cuts of at most an area. One kind bridges a corner that has
// free space inside it. The other replaces two corners by the point where their outer edges meet.
func (s *simplifier) cut(ring []geom.Point, inclusion bool, area float64) []geom.Point {
	freeSide := 1.0 // the left
	if inclusion {
		freeSide = -1
	}
	for i := 0; i < len(ring) && len(ring) > 3 && s.excess > 0; i++ {
		n := len(ring)
		a, b, c, d := ring[(i+n-1)%n], ring[i], ring[(i+1)%n], ring[(i+2)%n]
		in, between, out := b.Sub(a), c.Sub(b), d.Sub(c)
		if turn := freeSide * in.Cross(between); turn >= 0 {
			if turn/2 <= area && s.mayTake(ring, [3]geom.Point{a, b, c}, geom.Segment{A: a, B: c}) {
				ring, s.excess = slices.Delete(ring, i, i+1), s.excess-1
			}
			continue
		}
		if freeSide*between.Cross(out) >= 0 || freeSide*in.Cross(out) >= 0 {
			continue
		}
		p := b.Add(in.Scale(between.Cross(out) / in.Cross(out)))
		if freeSide*between.Cross(p.Sub(b))/2 <= area && p.Distance(b) < geofenceReach &&
			s.mayTake(ring, [3]geom.Point{b, p, c}, geom.Segment{A: b, B: p}, geom.Segment{A: p, B: c}) {
			ring[(i+1)%n] = p
			ring, s.excess = slices.Delete(ring, i, i+1), s.excess-1
		}
	}
	return ring
}

// mayTake reports whether a triangle of free space, with the edges that it brings, is clear of the flight and of the
// rest of its ring.
func (s *simplifier) mayTake(ring []geom.Point, triangle [3]geom.Point, edges ...geom.Segment) bool {
	box := geom.BoxOf(triangle[:]...)
	holds := func(p geom.Point) bool {
		a, b, c := geom.Orientation(triangle[0], triangle[1], p), geom.Orientation(triangle[1], triangle[2], p), geom.Orientation(triangle[2], triangle[0], p)
		return box.Contains(p) && (min(a, b, c) >= 0 || max(a, b, c) <= 0)
	}
	near := box.Grow(s.keep)
	for _, leg := range s.legs {
		if leg.Box().Meets(near) && (holds(leg.A) || slices.ContainsFunc(edges, func(e geom.Segment) bool { return gapBetween(e, leg) < s.keep })) {
			return false
		}
	}
	for i, p := range ring {
		side := geom.Segment{A: p, B: ring[(i+1)%len(ring)]}
		if !side.Box().Meets(box) || slices.Contains(triangle[:], p) {
			continue
		}
		if holds(p) || !slices.Contains(triangle[:], side.B) && slices.ContainsFunc(edges, side.Crosses) {
			return false
		}
	}
	return true
}

func gapBetween(a, b geom.Segment) float64 {
	if a.Crosses(b) {
		return 0
	}
	return min(a.Nearest(b.A).Distance(b.A), a.Nearest(b.B).Distance(b.B), b.Nearest(a.A).Distance(a.A), b.Nearest(a.B).Distance(a.B))
}
