package cover

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// hairline is the metres within which a corner is on a line, so that rounding leaves no sliver between two strips.
const hairline = 1e-7

// piece is a convex polygon, anticlockwise. Ground is a list of pieces that do not overlap. Cutting them by lines
// needs no topology, so it cannot fail as a union of polygons can.
type piece []geom.Point

func (p piece) area() float64 { return geom.SignedArea(p) }

func areaOf(ground []piece) (sum float64) {
	for _, p := range ground {
		sum += p.area()
	}
	return sum
}

func (p piece) middle() (mean geom.Point) {
	for _, corner := range p {
		mean = mean.Add(corner.Scale(1 / float64(len(p))))
	}
	return mean
}

func (p piece) edge(i int) geom.Segment { return geom.Segment{A: p[i], B: p[(i+1)%len(p)]} }

// extent returns the least and the greatest product of a corner with a direction.
func (p piece) extent(direction geom.Point) (low, high float64) {
	low = p[0].Dot(direction)
	high = low
	for _, corner := range p[1:] {
		if v := corner.Dot(direction); v < low {
			low = v
		} else if v > high {
			high = v
		}
	}
	return low, high
}

func (p piece) box() geom.Box {
	left, right := p.extent(geom.Point{X: 1})
	bottom, top := p.extent(geom.Point{Y: 1})
	return geom.Box{Min: geom.Point{X: left, Y: bottom}, Max: geom.Point{X: right, Y: top}}
}

func (p piece) diagonal() float64 { return p.box().Size().Length() }

// side is the half of the plane in which the product with a normal of unit length is at most a level.
type side struct {
	normal geom.Point
	level  float64
}

func (s side) other() side { return side{s.normal.Scale(-1), -s.level} }

// leftOf returns the side to the left of a segment's line.
func leftOf(s geom.Segment) side {
	normal := s.A.Sub(s.B).Unit().Left()
	return side{normal, normal.Dot(s.A)}
}

// stencil is a convex polygon that is ready to cut others.
type stencil struct {
	sides []side
	box   geom.Box
}

func stencilOf(p piece) *stencil {
	s := &stencil{box: p.box()}
	for i := range p {
		if edge := p.edge(i); edge.A.Distance(edge.B) > hairline {
			s.sides = append(s.sides, leftOf(edge))
		}
	}
	return s
}

// misses reports whether one of the stencil's sides has all of a piece beyond it.
func (s *stencil) misses(p piece) bool {
	for _, side := range s.sides {
		if low, _ := p.extent(side.normal); low >= side.level-hairline {
			return true
		}
	}
	return false
}

// cutter cuts pieces. Those that it makes last until it is reset.
type cutter struct {
	corners []geom.Point
	stack   []*stencil
	// cuts counts the work.
	cuts int
}

func (c *cutter) reset() { c.corners = c.corners[:0] }

// clip returns the part of a piece on a side, or nil (Sutherland and Hodgman, 1974).
func (c *cutter) clip(p piece, s side) piece {
	if p == nil {
		return nil
	}
	c.cuts++
	if low, high := p.extent(s.normal); low >= s.level-hairline {
		return nil
	} else if high <= s.level+hairline {
		return p
	}
	const block = 1 << 14
	if cap(c.corners)-len(c.corners) < 2*len(p) {
		c.corners = make([]geom.Point, 0, max(block, 2*len(p)))
	}
	first, a := len(c.corners), p[len(p)-1]
	before := a.Dot(s.normal) - s.level
	for _, b := range p {
		after := b.Dot(s.normal) - s.level
		if before < -hairline && after > hairline || before > hairline && after < -hairline {
			c.corners = append(c.corners, a.Lerp(b, before/(before-after)))
		}
		if after <= hairline {
			c.corners = append(c.corners, b)
		}
		a, before = b, after
	}
	return c.corners[first:len(c.corners):len(c.corners)]
}

// between returns the part of a piece whose products with a direction are from low to high, or nil.
func (c *cutter) between(p piece, direction geom.Point, low, high float64) piece {
	return c.clip(c.clip(p, side{direction, high}), side{direction, low}.other())
}

// within returns the part of a piece in a stencil, or nil.
func (c *cutter) within(p piece, s *stencil) piece {
	for _, side := range s.sides {
		p = c.clip(p, side)
	}
	return p
}

// without appends the parts of a piece that are outside all stencils. One of them splits both the piece and the rest of
// them, as in a binary space partition, so the work is about n log n.
func (c *cutter) without(into []piece, p piece, stencils []*stencil) []piece {
	base, box := len(c.stack), p.box()
	for _, s := range stencils {
		if s.box.Meets(box) && !s.misses(p) {
			c.stack = append(c.stack, s)
		}
	}
	c.cuts += 1 + len(stencils)/4
	for len(c.stack) > base {
		middle, last := (base+len(c.stack))/2, len(c.stack)-1
		s := c.stack[middle]
		c.stack[middle], c.stack = c.stack[last], c.stack[:last]
		if c.within(p, s) == nil {
			continue
		}
		for _, side := range s.sides {
			if part := c.clip(p, side.other()); part != nil {
				into = c.without(into, part, c.stack[base:])
			}
			p = c.clip(p, side)
		}
		c.stack = c.stack[:base]
		return into
	}
	return append(into, p)
}

// A disc becomes a polygon of leastCorners to mostCorners.
const leastCorners, mostCorners = 16, 512

// partsOf returns convex polygons whose union is a shape, or none if it has no area. That of a disc lies within a tolerance
// of it, and has the same area.
func partsOf(shape *geom.Shape, tolerance float64) (parts []piece) {
	if shape.IsDisc() && shape.Radius > 0 {
		ring := make(piece, int(min(max(math.Pi*math.Sqrt(shape.Radius/(2*tolerance)), leastCorners), mostCorners)))
		turn := 2 * math.Pi / float64(len(ring))
		for i := range ring {
			sin, cos := math.Sincos(turn * float64(i))
			ring[i] = shape.Centre.Add(geom.Point{X: cos, Y: sin}.Scale(shape.Radius * math.Sqrt(turn/math.Sin(turn))))
		}
		return []piece{ring}
	}
	for _, part := range shape.ConvexParts() {
		if piece(part).area() > 0 {
			parts = append(parts, part)
		}
	}
	return parts
}

// stencilSet finds the stencils near a piece.
type stencilSet struct {
	list  []*stencil
	index *geom.Index
}

func newStencilSet(parts []piece) stencilSet {
	var set stencilSet
	var boxes []geom.Box
	for _, part := range parts {
		set.list, boxes = append(set.list, stencilOf(part)), append(boxes, part.box())
	}
	set.index = geom.NewIndex(boxes)
	return set
}

// near lists those of the first so many whose boxes meet a piece's.
func (s stencilSet) near(p piece, first int) (found []*stencil) {
	s.index.InBox(p.box(), func(i int) bool {
		if i < first {
			found = append(found, s.list[i])
		}
		return true
	})
	return found
}

// subtract returns the ground that is outside some parts.
func (c *cutter) subtract(ground, parts []piece) (rest []piece) {
	set := newStencilSet(parts)
	for _, p := range ground {
		rest = c.without(rest, p, set.near(p, len(parts)))
	}
	return rest
}

// disjoint returns for each of some parts what the earlier ones leave of it.
func (c *cutter) disjoint(parts []piece) [][]piece {
	set, rest := newStencilSet(parts), make([][]piece, len(parts))
	for i, p := range parts {
		rest[i] = c.without(nil, p, set.near(p, i))
	}
	return rest
}
