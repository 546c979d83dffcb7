package geom

import "fmt"

func ringName(ring int) string {
	if ring == 0 {
		return "the outline"
	}
	return fmt.Sprintf("hole %d", ring)
}

// ringChecker looks for the faults of a polygon whose rings already wind the right way.
type ringChecker struct {
	*Shape
	ringOf []int   // by edge
	before []Point // by edge: the corner before its first
}

// checkRings reports rings that cross, and holes that lie outside the outline or in another hole.
func checkRings(s *Shape) error {
	c := ringChecker{s, make([]int, 0, len(s.edges)), make([]Point, 0, len(s.edges))}
	for r, ring := range s.Rings {
		for i := range ring {
			c.ringOf = append(c.ringOf, r)
			c.before = append(c.before, ring[(i+len(ring)-1)%len(ring)])
		}
	}
	var err error
	for i := 0; i < len(s.edges) && err == nil; i++ {
		s.edgesAlong(s.edges[i], 0, func(j int) bool {
			if i != j {
				err = c.checkPair(i, j)
			}
			return err == nil
		})
	}
	for hole := 1; hole < len(s.Rings) && err == nil; hole++ {
		err = c.checkHole(hole)
	}
	return err
}

// checkPair reports whether the ring of edge i passes through edge j, along i or at its first corner.
func (c ringChecker) checkPair(i, j int) error {
	e, f := c.edges[i], c.edges[j]
	if e.A != f.B && f.holds(e.A) {
		from := f.A
		if e.A == f.A {
			from = c.before[j]
		}
		if sideOfBend(from, e.A, f.B, c.before[i])*sideOfBend(from, e.A, f.B, e.B) < 0 {
			return c.crossingError(i, j, e.A)
		}
	}
	if i < j && e.Crosses(f) && !graze(e, f) {
		return c.crossingError(i, j, e.A.Lerp(e.B, e.crossing(f)))
	}
	return nil
}

// graze reports whether two edges cross by no more than the rounding of their corners, as when a
// corner is meant to lie on a slanting edge.
func graze(e, f Segment) bool {
	slack := 8 * roundoff * e.Box().Union(f.Box()).Magnitude()
	return e.within(f.A, slack) || e.within(f.B, slack) || f.within(e.A, slack) || f.within(e.B, slack)
}

func (c ringChecker) crossingError(i, j int, at Point) error {
	first, second := min(c.ringOf[i], c.ringOf[j]), max(c.ringOf[i], c.ringOf[j])
	if first == second {
		return fmt.Errorf("%s crosses itself at %v", ringName(first), at)
	}
	return fmt.Errorf("%s crosses %s at %v", ringName(second), ringName(first), at)
}

// sideOfBend returns +1 if p lies left of the path from a through the bend to b, -1 if it lies to
// the right, and 0 if it is on the path or the path turns straight back.
func sideOfBend(a, bend, b, p Point) int {
	first, second := Orientation(a, bend, p), Orientation(bend, b, p)
	switch turn := Orientation(a, bend, b); {
	case turn > 0:
		return min(first, second)
	case turn < 0:
		return max(first, second)
	case first == second:
		return first
	}
	return 0
}

// checkHole locates a hole that crosses nothing, by a point of it that no other ring touches.
func (c ringChecker) checkHole(hole int) error {
	ring := c.Rings[hole]
	for _, t := range [...]float64{0, 0.5} {
		for i, corner := range ring {
			p := corner.Lerp(ring[(i+1)%len(ring)], t)
			inOutline, inHoles, touches := c.locate(p, hole)
			switch {
			case touches:
				continue
			case !inOutline:
				return fmt.Errorf("%s lies outside the outline at %v", ringName(hole), p)
			case inHoles:
				return fmt.Errorf("%s lies in another hole at %v", ringName(hole), p)
			}
			return nil
		}
	}
	return fmt.Errorf("%s lies wholly along other rings at %v", ringName(hole), ring[0])
}

// locate places p among all rings but one.
func (c ringChecker) locate(p Point, except int) (inOutline, inHoles, touches bool) {
	var outline, holes int
	slack := 8 * roundoff * c.box.Magnitude()
	c.edgesAlong(c.rayFrom(p), slack, func(i int) bool {
		switch c.ringOf[i] {
		case except:
			return true
		case 0:
			outline += c.edges[i].winding(p)
		default:
			holes += c.edges[i].winding(p)
		}
		touches = c.edges[i].within(p, slack)
		return !touches
	})
	return outline != 0, holes != 0, touches
}
