package geom

import (
	"cmp"
	"slices"
)

// IsConvex reports whether the shape is a disc or has one convex part.
func (s *Shape) IsConvex() bool { return len(s.ConvexParts()) <= 1 }

// ConvexParts returns a few anticlockwise convex polygons whose union is the polygon: just the
// outline if that is convex or flat, and nil for a disc. The caller must not change them.
func (s *Shape) ConvexParts() [][]Point {
	s.partsOnce.Do(func() {
		if s.IsDisc() || len(s.Rings) == 1 && isConvex(s.Rings[0]) {
			s.parts = s.Rings
			return
		}
		// A comb needs far fewer cuts one way than the other, so try both.
		s.parts = sweepParts(s.edges, func(p Point) Point { return p })
		turned := sweepParts(s.edges, Point.Left)
		if len(turned) < len(s.parts) {
			for _, part := range turned {
				for i, p := range part {
					part[i] = Point{p.Y, -p.X}
				}
			}
			s.parts = turned
		}
		if len(s.parts) == 0 {
			s.parts = s.Rings[:1]
		}
	})
	return s.parts
}

func isConvex(ring []Point) bool {
	for i, p := range ring {
		if Orientation(p, ring[(i+1)%len(ring)], ring[(i+2)%len(ring)]) < 0 {
			return false
		}
	}
	return true
}

// heightAt returns the y of an edge that runs from left to right. It is exact at both ends.
func (s Segment) heightAt(x float64) float64 {
	if x == s.B.X {
		return s.B.Y
	}
	return s.A.Y + (s.B.Y-s.A.Y)*((x-s.A.X)/(s.B.X-s.A.X))
}

// openPart is a convex part that grows to the right, between a floor and a ceiling.
type openPart struct {
	floor, ceiling Segment
	lower, upper   []Point // the corners so far, from left to right
}

// extend carries the part on between two new edges, if that keeps it convex.
func (p *openPart) extend(floor, ceiling Segment) bool {
	follows := func(old, next Segment, wrongTurn int) bool {
		return old == next || old.B == next.A && Orientation(old.A, old.B, next.B) != wrongTurn
	}
	if !follows(p.floor, floor, -1) || !follows(p.ceiling, ceiling, 1) {
		return false
	}
	if floor != p.floor {
		p.floor, p.lower = floor, append(p.lower, floor.A)
	}
	if ceiling != p.ceiling {
		p.ceiling, p.upper = ceiling, append(p.upper, ceiling.A)
	}
	return true
}

// finish ends the part at x and appends it to parts, unless it has no area.
func (p *openPart) finish(x float64, parts [][]Point) [][]Point {
	slices.Reverse(p.upper)
	side := []Point{{x, p.floor.heightAt(x)}, {x, p.ceiling.heightAt(x)}}
	if ring := withoutRepeats(slices.Concat(p.lower, side, p.upper)); signedArea(ring) > 0 {
		return append(parts, ring)
	}
	return parts
}

// sweepParts turns the polygon, cuts it into trapezoids by a vertical line through every corner,
// and joins each to its left neighbour where the two make a convex polygon.
func sweepParts(boundary []Segment, turn func(Point) Point) [][]Point {
	waiting, stops := sweepEvents(boundary, turn)
	var (
		parts      [][]Point
		active     []Segment
		open, next []*openPart
	)
	for _, x := range stops {
		active = slices.DeleteFunc(active, func(e Segment) bool { return e.B.X <= x })
		for len(waiting) > 0 && waiting[0].A.X == x {
			e := waiting[0]
			at, _ := slices.BinarySearchFunc(active, e, func(e, f Segment) int { return compareFrom(x, e, f) })
			active, waiting = slices.Insert(active, at, e), waiting[1:]
		}
		old := open
		for k := 0; k+1 < len(active); k += 2 {
			floor, ceiling := active[k], active[k+1]
			bottom := floor.heightAt(x)
			for len(old) > 0 && old[0].floor.heightAt(x) < bottom {
				parts, old = old[0].finish(x, parts), old[1:]
			}
			if len(old) > 0 && old[0].extend(floor, ceiling) {
				next, old = append(next, old[0]), old[1:]
			} else {
				next = append(next, &openPart{floor, ceiling, []Point{{x, bottom}}, []Point{{x, ceiling.heightAt(x)}}})
			}
		}
		for _, part := range old {
			parts = part.finish(x, parts)
		}
		open, next = next, open[:0]
	}
	return parts
}

// sweepEvents returns the turned edges that are not vertical, each running from left to right and
// sorted by its left end, and the distinct x of all corners in order.
func sweepEvents(boundary []Segment, turn func(Point) Point) (edges []Segment, stops []float64) {
	for _, e := range boundary {
		a, b := turn(e.A), turn(e.B)
		stops = append(stops, a.X)
		if a.X < b.X {
			edges = append(edges, Segment{a, b})
		} else if b.X < a.X {
			edges = append(edges, Segment{b, a})
		}
	}
	slices.SortFunc(edges, func(e, f Segment) int { return cmp.Compare(e.A.X, f.A.X) })
	slices.Sort(stops)
	return edges, slices.Compact(stops)
}

// compareFrom orders two edges that both run on to the right of x, lowest first. Edges do not cross,
// so their mean heights over all of the stretch they share give the order, however near the next
// corner is.
func compareFrom(x float64, e, f Segment) int {
	right := min(e.B.X, f.B.X)
	return cmp.Compare(e.heightAt(x)-f.heightAt(x), f.heightAt(right)-e.heightAt(right))
}
