package geom

import "math"

// Box is a closed rectangle with sides parallel to the axes.
type Box struct{ Min, Max Point }

// BoxOf returns the smallest box that holds the points. With none it is empty: it contains and
// meets nothing, and a union with it changes nothing.
func BoxOf(points ...Point) Box {
	inf := math.Inf(1)
	box := Box{Point{inf, inf}, Point{-inf, -inf}}
	for _, p := range points {
		box = box.Union(Box{p, p})
	}
	return box
}

// Union returns the smallest box that holds b and c.
func (b Box) Union(c Box) Box {
	return Box{
		Point{min(b.Min.X, c.Min.X), min(b.Min.Y, c.Min.Y)},
		Point{max(b.Max.X, c.Max.X), max(b.Max.Y, c.Max.Y)},
	}
}

// Grow returns b with every side moved outward by margin.
func (b Box) Grow(margin float64) Box {
	return Box{Point{b.Min.X - margin, b.Min.Y - margin}, Point{b.Max.X + margin, b.Max.Y + margin}}
}

// Contains reports whether p lies in b or on its edge.
func (b Box) Contains(p Point) bool {
	return b.Min.X <= p.X && p.X <= b.Max.X && b.Min.Y <= p.Y && p.Y <= b.Max.Y
}

// Meets reports whether b and c share a point.
func (b Box) Meets(c Box) bool {
	return b.Min.X <= c.Max.X && c.Min.X <= b.Max.X && b.Min.Y <= c.Max.Y && c.Min.Y <= b.Max.Y
}

// Centre returns the middle of b.
func (b Box) Centre() Point { return b.Min.Lerp(b.Max, 0.5) }

// Size returns the width and height of b.
func (b Box) Size() Point { return b.Max.Sub(b.Min) }

// Distance returns the distance from p to the nearest point of b.
func (b Box) Distance(p Point) float64 {
	// v + |v| is twice the positive part of v, without a branch to mispredict.
	left, right, below, above := b.Min.X-p.X, p.X-b.Max.X, b.Min.Y-p.Y, p.Y-b.Max.Y
	x := (left + math.Abs(left)) + (right + math.Abs(right))
	y := (below + math.Abs(below)) + (above + math.Abs(above))
	return math.Sqrt(x*x+y*y) / 2
}

// Magnitude returns the largest absolute value of a coordinate in b, which sets the size of
// rounding errors there.
func (b Box) Magnitude() float64 { return max(-b.Min.X, -b.Min.Y, b.Max.X, b.Max.Y) }
