package mapfile

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// sameCorner is 0.1 mm in degrees. Programs that compute a ring leave corners nearer than that.
const sameCorner = 1e-9

// welded drops the corners that repeat their neighbours, on which a ring could cross itself.
func welded(ring []geom.Point) []geom.Point {
	isSame := func(a, b geom.Point) bool { return a.Distance(b) < sameCorner }
	ring = slices.CompactFunc(ring, isSame)
	for len(ring) > 1 && isSame(ring[0], ring[len(ring)-1]) {
		ring = ring[:len(ring)-1]
	}
	return ring
}

// encloses counts crossings, so the ring need not be simple.
func encloses(ring []geom.Point, p geom.Point) (inside bool) {
	for i, a := range ring {
		b := ring[(i+1)%len(ring)]
		if (a.Y > p.Y) != (b.Y > p.Y) && p.X < a.X+(p.Y-a.Y)/(b.Y-a.Y)*(b.X-a.X) {
			inside = !inside
		}
	}
	return inside
}

// Encircles reports whether the feature is a line that closes round a point.
func (f Feature) Encircles(p geom.Point) bool {
	chain := f.Rings[0]
	return f.Kind == Line && chain[0] == chain[len(chain)-1] && encloses(chain, p)
}
