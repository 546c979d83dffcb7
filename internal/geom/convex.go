package geom

import (
	"cmp"
	"slices"
)

// IsConvex reports whether the shape is a disc, or a polygon that is convex or flat.
func (s *Shape) IsConvex() bool {
	s.convexOnce.Do(func() { s.convex = s.IsDisc() || len(s.Rings) == 1 && isConvex(s.Rings[0]) })
	return s.convex
}

// ConvexParts returns a few anticlockwise convex polygons whose union is the polygon: just the
// outline if that is convex or flat, and nil for a disc. The caller must not change them.
func (s *Shape) ConvexParts() [][]Point {
	s.partsOnce.Do(func() {
		if s.IsConvex() {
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
	// edges number the floor and the ceiling.
	edges [2]int32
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
	if ring := withoutRepeats(slices.Concat(p.lower, side, p.upper)); SignedArea(ring) > 0 {
		return append(parts, ring)
	}
	return parts
}

// sweepParts turns the polygon, cuts it into trapezoids by a vertical line through every corner,
// and joins each to its left neighbour where the two make a convex polygon.
func sweepParts(boundary []Segment, turn func(Point) Point) [][]Point {
	edges, stops := sweepEvents(boundary, turn)
	s := &partSweep{edges: edges, partOf: make([]*openPart, len(edges))}
	ending := make([]int32, len(edges))
	for i := range ending {
		ending[i] = int32(i)
	}
	slices.SortFunc(ending, func(e, f int32) int { return cmp.Compare(edges[e].B.X, edges[f].B.X) })
	next := int32(0)
	for _, s.x = range stops {
		for ; len(ending) > 0 && edges[ending[0]].B.X == s.x; ending = ending[1:] {
			at := s.find(ending[0])
			s.reopen(ending[0])
			s.active = slices.Delete(s.active, at, at+1)
		}
		for ; int(next) < len(edges) && edges[next].A.X == s.x; next++ {
			s.insert(next)
		}
		s.rejoin()
	}
	return s.parts
}

// partSweep is the state of a vertical line that moves right. At each stop it looks only at the parts
// beside the edges that begin or end there, so that a comb of n teeth takes about n log n comparisons.
type partSweep struct {
	edges []Segment
	x     float64
	// active numbers the edges that the line crosses, from the lowest. Each pair bounds a part.
	active []int32
	partOf []*openPart
	parts  [][]Point
	// old holds the parts that this stop may end, and loose the edges that it has left without one.
	old   []*openPart
	loose []int32
}

// find returns the position of an active edge. It looks round where its height puts it, since edges
// that meet at the line tie.
func (s *partSweep) find(edge int32) int {
	at, _ := slices.BinarySearchFunc(s.active, s.edges[edge].heightAt(s.x), func(e int32, y float64) int {
		return cmp.Compare(s.edges[e].heightAt(s.x), y)
	})
	for reach := 2; ; reach *= 2 {
		from := max(at-reach, 0)
		if i := slices.Index(s.active[from:min(at+reach, len(s.active))], edge); i >= 0 {
			return from + i
		}
	}
}

// reopen takes an edge's part off both its edges.
func (s *partSweep) reopen(edge int32) {
	if part := s.partOf[edge]; part != nil {
		s.partOf[part.edges[0]], s.partOf[part.edges[1]] = nil, nil
		s.old, s.loose = append(s.old, part), append(s.loose, part.edges[:]...)
	}
}

func (s *partSweep) insert(edge int32) {
	at, _ := slices.BinarySearchFunc(s.active, edge, func(e, f int32) int { return compareFrom(s.x, s.edges[e], s.edges[f]) })
	for _, neighbour := range s.active[max(at-1, 0):min(at+1, len(s.active))] {
		s.reopen(neighbour)
	}
	s.active, s.loose = slices.Insert(s.active, at, edge), append(s.loose, edge)
}

// rejoin gives a part to each pair with a loose edge: an old one if that stays convex, or a new one.
func (s *partSweep) rejoin() {
	var pairs []int
	for i := 0; i < len(s.loose); i++ {
		if s.edges[s.loose[i]].B.X > s.x {
			at := s.find(s.loose[i])
			s.reopen(s.active[at^1])
			pairs = append(pairs, at&^1)
		}
	}
	slices.Sort(pairs)
	old := s.old
	slices.SortStableFunc(old, func(p, q *openPart) int {
		return cmp.Or(cmp.Compare(p.floor.heightAt(s.x), q.floor.heightAt(s.x)), cmp.Compare(p.ceiling.heightAt(s.x), q.ceiling.heightAt(s.x)))
	})
	for _, at := range slices.Compact(pairs) {
		floor, ceiling := s.edges[s.active[at]], s.edges[s.active[at+1]]
		bottom := floor.heightAt(s.x)
		for len(old) > 0 && old[0].floor.heightAt(s.x) < bottom {
			s.parts, old = old[0].finish(s.x, s.parts), old[1:]
		}
		var part *openPart
		if len(old) > 0 && old[0].extend(floor, ceiling) {
			part, old = old[0], old[1:]
		} else {
			part = &openPart{floor: floor, ceiling: ceiling, lower: []Point{{s.x, bottom}}, upper: []Point{{s.x, ceiling.heightAt(s.x)}}}
		}
		part.edges = [2]int32(s.active[at:])
		s.partOf[part.edges[0]], s.partOf[part.edges[1]] = part, part
	}
	for _, part := range old {
		s.parts = part.finish(s.x, s.parts)
	}
	s.old, s.loose = s.old[:0], s.loose[:0]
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
