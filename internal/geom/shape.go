package geom

// Shape is a closed region: a polygon with holes, or a disc. It never changes once made.
type Shape struct {
	// Rings holds a polygon's outline, anticlockwise, then its holes, clockwise, so that the
	// interior lies to the left of every edge. No corner repeats. A disc has no rings.
	Rings [][]Point
	// Centre and Radius describe a disc.
	Centre Point
	Radius float64
}
