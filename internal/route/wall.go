package route

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// wall is a piece of the boundary of free space: an edge, a whole disc (a point with a radius), or
// an arc of a circular fence.
type wall struct {
	geom.Segment
	radius float64
	// rim is the fence whose circle the wall follows, anticlockwise from A to B and for at most a
	// quarter turn. It is nil for other walls.
	rim   *geom.Shape
	fence bool // a route may start on a fence's edge, but not on an obstacle's
}

// leg is a segment prepared for tests against many walls.
type leg struct {
	geom.Segment
	heading geom.Point // of unit length
	length  float64
}

// set makes l the leg from a to b. Returning a leg by value would be a copy in the hottest loops.
func (l *leg) set(a, b geom.Point) {
	move := b.Sub(a)
	l.A, l.B, l.heading, l.length = a, b, geom.Point{X: 1}, move.Length()
	if l.length > 0 {
		l.heading = move.Scale(1 / l.length)
	}
}

func (w *wall) box() geom.Box {
	if w.rim == nil {
		return w.Box().Grow(w.radius)
	}
	sagitta := w.rim.Radius - w.A.Lerp(w.B, 0.5).Distance(w.rim.Centre)
	return w.Box().Grow(math.Abs(sagitta))
}

// distance returns how far p is from the wall; it is negative inside a disc.
func (w *wall) distance(p geom.Point) float64 {
	switch {
	case w.rim == nil:
		return math.Sqrt(w.SquaredDistance(p)) - w.radius
	case w.faces(p):
		return math.Abs(p.Distance(w.rim.Centre) - w.rim.Radius)
	}
	return min(p.Distance(w.A), p.Distance(w.B))
}

// faces reports whether p lies in the sector of a rim.
func (w *wall) faces(p geom.Point) bool {
	centre := w.rim.Centre
	return w.A.Sub(centre).Cross(p.Sub(centre)) >= 0 && w.B.Sub(centre).Cross(p.Sub(centre)) <= 0
}

// blocks reports whether the leg comes nearer to the wall than gap, which must be well above the
// rounding error of the coordinates.
func (w *wall) blocks(l *leg, gap float64) bool {
	if w.rim != nil {
		return w.rimBlocks(l, gap)
	}
	gap += w.radius
	a, b := w.A.Sub(l.A), w.B.Sub(l.A)
	acrossA, acrossB := l.heading.Cross(a), l.heading.Cross(b)
	if acrossA >= gap && acrossB >= gap || acrossA <= -gap && acrossB <= -gap {
		return false
	}
	alongA, alongB := l.heading.Dot(a), l.heading.Dot(b)
	if end := l.length + gap; alongA <= -gap && alongB <= -gap || alongA >= end && alongB >= end {
		return false
	}
	if (acrossA < 0) != (acrossB < 0) {
		if at := alongA + (alongB-alongA)*acrossA/(acrossA-acrossB); 0 <= at && at <= l.length {
			return true
		}
	}
	limit := gap * gap
	return l.SquaredDistance(w.A) < limit || l.SquaredDistance(w.B) < limit ||
		w.SquaredDistance(l.A) < limit || w.SquaredDistance(l.B) < limit
}

// rimBlocks tries every place where a segment can be nearest to an arc: an end of either, the foot
// of the perpendicular from the centre, and a crossing.
func (w *wall) rimBlocks(l *leg, gap float64) bool {
	if l.SquaredDistance(w.A) < gap*gap || l.SquaredDistance(w.B) < gap*gap {
		return true
	}
	toCentre := w.rim.Centre.Sub(l.A)
	foot, across := l.heading.Dot(toCentre), l.heading.Cross(toCentre)
	halfChord := math.Sqrt(max(0, (w.rim.Radius-across)*(w.rim.Radius+across)))
	for _, at := range [...]float64{0, l.length, foot, foot - halfChord, foot + halfChord} {
		if 0 <= at && at <= l.length && w.distance(l.A.Add(l.heading.Scale(at))) < gap {
			return true
		}
	}
	return false
}
