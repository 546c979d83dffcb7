package route

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	fullTurn    = 2 * math.Pi
	quarterTurn = fullTurn / 4
	// sliver is the widest angle that is only the rounding left between two ranges that meet.
	sliver = 4e-15
)

type circle struct {
	centre geom.Point
	radius float64
}

func direction(angle float64) geom.Point {
	sin, cos := math.Sincos(angle)
	return geom.Point{X: cos, Y: sin}
}

func (c circle) at(angle float64) geom.Point { return c.centre.Add(direction(angle).Scale(c.radius)) }

// tangent returns the heading and length of the line that leaves one circle and touches another
// whose centre is `between` away. Radii are signed, positive for a circle on the line's left, and
// shift is the second minus the first. There is no such line if the length is not positive.
func tangent(between geom.Point, shift float64) (heading geom.Point, length float64) {
	squared := between.Dot(between)
	if squared <= shift*shift {
		return geom.Point{}, 0
	}
	v, length := tangentDirection(between, shift)
	return v.Scale(1 / squared), length
}

// tangentDirection is tangent for circles known to have one, and leaves the heading unscaled.
func tangentDirection(between geom.Point, shift float64) (v geom.Point, length float64) {
	// between = length·heading + shift·heading.Left(), solved for the heading.
	length = math.Sqrt(between.X*between.X + between.Y*between.Y - shift*shift)
	return geom.Point{X: between.X*length + between.Y*shift, Y: between.Y*length - between.X*shift}, length
}

// sector is the set of directions less than an angle θ from an axis of any length. It holds
// sin²(θ/2) rather than cos θ, which would round the sector of a small wall on a large disc to nothing.
type sector struct {
	axis      geom.Point
	haversine float64 // 0 or less for no direction, 1 or more for all
}

func (s sector) complement() sector { return sector{s.axis.Scale(-1), 1 - s.haversine} }

// beyond returns the directions in which c lies more than offset beyond p along a unit axis.
func (c circle) beyond(p, axis geom.Point, offset float64) sector {
	return sector{axis, (c.radius - offset - p.Sub(c.centre).Dot(axis)) / (2 * c.radius)}
}

// inside returns the directions in which c lies strictly inside the other circle.
func (c circle) inside(other circle) sector {
	between := other.centre.Sub(c.centre)
	d := between.Length()
	switch {
	case d == 0 && c.radius < other.radius:
		return sector{haversine: 1}
	case d == 0 || other.radius <= 0:
		return sector{}
	}
	// The half-angle form of the law of cosines, arranged to be exact for equal radii.
	return sector{between, (other.radius - c.radius + d) * (other.radius + c.radius - d) / (4 * c.radius * d)}
}

// arcCutter finds what is left of a circle once the neighbourhoods of walls are cut from it.
type arcCutter struct {
	circle
	cuts []geom.Span // angles in [0, 2π]
}

// cutWall removes the part of the circle nearer than gap to the wall. It works with angles found
// from differences of coordinates, so a wall that ends at the centre cuts off exactly half.
func (c *arcCutter) cutWall(w *wall, gap float64) {
	gap += w.radius
	c.cut(c.inside(circle{w.A, gap}))
	if w.A == w.B {
		return
	}
	c.cut(c.inside(circle{w.B, gap}))
	if w.rim != nil {
		centre, radius := w.rim.Centre, w.rim.Radius
		c.cut(c.inside(circle{centre, radius + gap}), c.inside(circle{centre, radius - gap}).complement(),
			c.beyond(w.A, w.A.Sub(centre).Unit().Left(), 0), c.beyond(w.B, centre.Sub(w.B).Unit().Left(), 0))
		return
	}
	along, near := w.B.Sub(w.A).Unit(), w.A
	if w.B.Distance(c.centre) < w.A.Distance(c.centre) {
		near = w.B
	}
	c.cut(c.beyond(w.A, along, 0), c.beyond(w.B, along.Scale(-1), 0),
		c.beyond(near, along.Left(), -gap), c.beyond(near, along.Left().Scale(-1), -gap))
}

// cut removes the directions that lie in all of the sectors.
func (c *arcCutter) cut(sectors ...sector) {
	for _, s := range sectors {
		if s.haversine <= 0 {
			return
		}
	}
	first := len(c.cuts)
	c.cuts = append(c.cuts, geom.Span{To: fullTurn})
	for _, s := range sectors {
		if s.haversine >= 1 {
			continue
		}
		middle, half := s.axis.Angle(), 2*math.Asin(math.Sqrt(s.haversine))
		old := len(c.cuts)
		for _, span := range c.cuts[first:old] {
			for _, at := range [...]float64{middle, middle + fullTurn} {
				if common := (geom.Span{From: max(span.From, at-half), To: min(span.To, at+half)}); common.From < common.To {
					c.cuts = append(c.cuts, common)
				}
			}
		}
		c.cuts = append(c.cuts[:first], c.cuts[old:]...)
	}
}

// arcs returns the ranges of angle that are left. The last may run on past 2π.
func (c *arcCutter) arcs() []geom.Span {
	c.cuts = geom.MergeSpans(c.cuts)
	cuts := c.cuts
	if len(cuts) == 0 {
		return []geom.Span{{To: fullTurn}}
	}
	var arcs []geom.Span
	for i, cut := range cuts {
		arc := geom.Span{From: cut.To, To: cuts[0].From + fullTurn}
		if i+1 < len(cuts) {
			arc.To = cuts[i+1].From
		}
		if arc.To-arc.From > sliver {
			arcs = append(arcs, arc)
		}
	}
	return arcs
}

// uncovered returns the parts of [0, 1] that lie in none of the spans, which it reorders.
func uncovered(spans []geom.Span) []geom.Span {
	var gaps []geom.Span
	from := 0.0
	for _, span := range geom.MergeSpans(spans) {
		if from < span.From {
			gaps = append(gaps, geom.Span{From: from, To: span.From})
		}
		from = span.To
	}
	if from < 1 {
		gaps = append(gaps, geom.Span{From: from, To: 1})
	}
	return gaps
}
