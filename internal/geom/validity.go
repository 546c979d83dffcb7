package geom

import (
	"cmp"
	"fmt"
	"slices"
	"sort"
)

// maxMeeting limits the corners and edges at one point, since every pair of them is compared.
const maxMeeting = 100

func ringName(ring int) string {
	if ring == 0 {
		return "the outline"
	}
	return fmt.Sprintf("hole %d", ring)
}

// ringChecker looks for the faults of a polygon whose rings already wind the right way.
type ringChecker struct {
	*Shape
	ringOf   []int // by edge
	previous []int // by edge: the edge before it in its ring
	// slack is the rounding of a corner. One that is meant to lie on a slanting edge may be that
	// far on the wrong side.
	slack float64
	// above is, by edge, the winding number just above it at the sweep line.
	above []int
	// placed marks the rings seen to have the interior on their left alone.
	placed []bool
}

// checkRings reports rings that cross, and holes that lie outside the outline or in another hole.
func checkRings(s *Shape) error {
	c := ringChecker{
		Shape: s, ringOf: make([]int, 0, len(s.edges)), previous: make([]int, 0, len(s.edges)),
		slack: 8 * roundoff * s.box.Magnitude(), above: make([]int, len(s.edges)), placed: make([]bool, len(s.Rings)),
	}
	for r, ring := range s.Rings {
		first := len(c.ringOf)
		for i := range ring {
			c.ringOf = append(c.ringOf, r)
			c.previous = append(c.previous, first+(i+len(ring)-1)%len(ring))
		}
	}
	err := c.checkCrossings()
	for hole := 1; hole < len(s.Rings) && err == nil; hole++ {
		if !c.placed[hole] {
			err = c.checkHole(hole)
		}
	}
	return err
}

// sweepOrder orders points from left to right, and upward among equals.
func sweepOrder(p, q Point) int {
	if p.X != q.X {
		return cmp.Compare(p.X, q.X)
	}
	return cmp.Compare(p.Y, q.Y)
}

// forward returns an edge with its ends in the order of the sweep.
func (c ringChecker) forward(edge int) Segment {
	e := c.edges[edge]
	if sweepOrder(e.A, e.B) > 0 {
		return Segment{e.B, e.A}
	}
	return e
}

// checkCrossings sweeps a line over the corners and keeps the edges that it meets in order. Two
// edges are neighbours in that order before they cross (Shamos and Hoey, 1976).
func (c ringChecker) checkCrossings() (err error) {
	corners := make([]int, len(c.edges)) // each is named by the edge that starts there
	for i := range corners {
		corners[i] = i
	}
	slices.SortFunc(corners, func(i, j int) int { return sweepOrder(c.edges[i].A, c.edges[j].A) })
	var active []int32
	for len(corners) > 0 && err == nil {
		same := 1
		for same < len(corners) && c.edges[corners[same]].A == c.edges[corners[0]].A {
			same++
		}
		active, err = c.passPoint(active, corners[:same])
		corners = corners[same:]
	}
	return err
}

// passPoint moves the sweep past the corners at one point, and returns the edges it then meets.
func (c ringChecker) passPoint(active []int32, corners []int) ([]int32, error) {
	p := c.edges[corners[0]].A
	touches := func(at int) bool { return c.edges[active[at]].within(p, c.slack) }
	low := sort.Search(len(active), func(at int) bool {
		e := c.forward(int(active[at]))
		return touches(at) || Orientation(e.A, e.B, p) < 0
	})
	high := low
	var onward []int32 // the edges that go on from p
	for ; high < len(active) && touches(high); high++ {
		if sweepOrder(c.forward(int(active[high])).B, p) > 0 {
			onward = append(onward, active[high])
		}
	}
	if len(corners)+len(onward) > maxMeeting {
		return nil, fmt.Errorf("more corners and edges than the limit of %d meet at %v", maxMeeting, p)
	}
	if err := c.checkTouches(corners, onward); err != nil {
		return nil, err
	}
	for _, corner := range corners {
		for _, edge := range [...]int{corner, c.previous[corner]} {
			if c.forward(edge).A == p {
				onward = append(onward, int32(edge))
			}
		}
	}
	slices.SortFunc(onward, func(i, j int32) int { return Orientation(p, c.forward(int(j)).B, c.forward(int(i)).B) })
	active = slices.Replace(active, low, high, onward...)
	c.placeRings(active, low, low+len(onward))
	for at := max(low, 1); at <= low+len(onward) && at < len(active); at++ {
		i, j := int(active[at-1]), int(active[at])
		if e, f := c.edges[i], c.edges[j]; e.Crosses(f) && !c.graze(e, f) {
			return nil, c.crossingError(i, j, e.A.Lerp(e.B, e.crossing(f)))
		}
	}
	return active, nil
}

// placeRings counts the winding numbers between the edges active[low:high], which fan out from one
// point. An edge that runs along no other shows where its ring lies, which saves a ray for each hole.
func (c ringChecker) placeRings(active []int32, low, high int) {
	along := func(i, j int) bool {
		e, f := c.forward(int(active[i])), c.forward(int(active[j]))
		return e.within(f.B, c.slack) || f.within(e.B, c.slack)
	}
	for at := low; at < high; at++ {
		edge, below := int(active[at]), 0
		if at > 0 {
			below = c.above[active[at-1]]
		}
		c.above[edge] = below - sweepOrder(c.edges[edge].A, c.edges[edge].B)
		if below+c.above[edge] == 1 && (at == low || !along(at-1, at)) && (at+1 == high || !along(at, at+1)) {
			c.placed[c.ringOf[edge]] = true
		}
	}
}

// checkTouches reports whether a ring, at one of the corners that share a point, passes through
// another of them or through an edge that runs by.
func (c ringChecker) checkTouches(corners []int, passing []int32) error {
	p := c.edges[corners[0]].A
	for k, i := range corners {
		passesThrough := func(from, to Point) bool {
			return sideOfBend(from, p, to, c.edges[c.previous[i]].A)*sideOfBend(from, p, to, c.edges[i].B) < 0
		}
		for _, j := range corners[:k] {
			if passesThrough(c.edges[c.previous[j]].A, c.edges[j].B) {
				return c.crossingError(i, j, p)
			}
		}
		for _, j := range passing {
			if e := c.edges[j]; e.holds(p) && passesThrough(e.A, e.B) {
				return c.crossingError(i, int(j), p)
			}
		}
	}
	return nil
}

// graze reports whether two edges cross by no more than the slack.
func (c ringChecker) graze(e, f Segment) bool {
	return e.within(f.A, c.slack) || e.within(f.B, c.slack) || f.within(e.A, c.slack) || f.within(e.B, c.slack)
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
	c.edgesAlong(c.rayFrom(p), c.slack, func(i int) bool {
		switch c.ringOf[i] {
		case except:
			return true
		case 0:
			outline += c.edges[i].winding(p)
		default:
			holes += c.edges[i].winding(p)
		}
		touches = c.edges[i].within(p, c.slack)
		return !touches
	})
	return outline != 0, holes != 0, touches
}
