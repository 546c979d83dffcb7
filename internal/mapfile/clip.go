package mapfile

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mxplan/mxplan/internal/geom"
)

// clipSegment returns the part of a segment that is in the window, if that has any length.
func clipSegment(s geom.Segment, window geom.Box) (geom.Segment, bool) {
	from, to := 0.0, 1.0
	move := s.B.Sub(s.A)
	for _, side := range [...]struct{ room, rate float64 }{
		{s.A.X - window.Min.X, -move.X}, {window.Max.X - s.A.X, move.X},
		{s.A.Y - window.Min.Y, -move.Y}, {window.Max.Y - s.A.Y, move.Y},
	} {
		switch {
		case side.rate > 0:
			to = min(to, side.room/side.rate)
		case side.rate < 0:
			from = max(from, side.room/side.rate)
		case side.room < 0:
			return s, false
		}
	}
	part := s
	if from > 0 {
		part.A = s.A.Lerp(s.B, from)
	}
	if to < 1 {
		part.B = s.A.Lerp(s.B, to)
	}
	return part, from < to
}

// clipper cuts a polygon down to a window (Weiler and Atherton, 1977).
type clipper struct {
	window geom.Box
	// chains are the runs of the rings from the window's edge to its edge.
	chains [][]geom.Point
}

// clip returns the parts of a polygon within a window, each as an outline and its holes.
func clip(shape *geom.Shape, window geom.Box) (parts [][][]geom.Point) {
	if box := shape.Box(); window.Contains(box.Min) && window.Contains(box.Max) {
		return [][][]geom.Point{shape.Rings}
	}
	c := clipper{window: offCorners(window, shape)}
	var holes [][]geom.Point
	for _, ring := range shape.Rings {
		if outside := slices.IndexFunc(ring, func(p geom.Point) bool { return !c.window.Contains(p) }); outside >= 0 {
			c.cut(ring, outside)
		} else {
			holes = append(holes, ring)
		}
	}
	outlines := c.join()
	if len(c.chains) == 0 && shape.Contains(c.window.Min, 0) {
		outlines = [][]geom.Point{{c.corner(0), c.corner(1), c.corner(2), c.corner(3)}}
	}
	for _, outline := range outlines {
		filled, err := geom.NewPolygon(outline)
		if err != nil && len(outline) < 3 {
			continue // it only touches the window
		}
		part := [][]geom.Point{outline}
		for _, hole := range holes {
			if err == nil && filled.Contains(hole[0].Lerp(hole[1], 0.5), 0) {
				part = append(part, hole)
			}
		}
		parts = append(parts, part)
	}
	return parts
}

// offCorners widens a window a hair at a time, until no corner of the shape is in line with a side.
func offCorners(window geom.Box, shape *geom.Shape) geom.Box {
	const hair = 1e-9
	for slices.ContainsFunc(shape.Edges(), func(e geom.Segment) bool {
		return e.A.X == window.Min.X || e.A.X == window.Max.X || e.A.Y == window.Min.Y || e.A.Y == window.Max.Y
	}) {
		window = window.Grow(hair)
	}
	return window
}

// cut adds the chains of a ring, starting from a corner outside the window.
func (c *clipper) cut(ring []geom.Point, outside int) {
	for i := range ring {
		edge := geom.Segment{A: ring[(outside+i)%len(ring)], B: ring[(outside+i+1)%len(ring)]}
		part, meets := clipSegment(edge, c.window)
		if !meets && !c.window.Contains(edge.B) {
			continue
		}
		if !c.window.Contains(edge.A) {
			c.chains = append(c.chains, []geom.Point{part.A})
		}
		last := &c.chains[len(c.chains)-1]
		*last = append(*last, part.B)
	}
}

// join leads each chain anticlockwise along the window's edge to the next, which keeps the polygon
// on the left.
func (c *clipper) join() (outlines [][]geom.Point) {
	slices.SortFunc(c.chains, func(a, b []geom.Point) int { return cmp.Compare(c.along(a[0]), c.along(b[0])) })
	used := make([]bool, len(c.chains))
	for first := range c.chains {
		var outline []geom.Point
		for i := first; !used[i]; {
			used[i] = true
			outline = append(outline, c.chains[i]...)
			exit := c.along(outline[len(outline)-1])
			i = sort.Search(len(c.chains), func(j int) bool { return c.along(c.chains[j][0]) >= exit })
			entry := float64(4*(i/len(c.chains))) + c.along(c.chains[i%len(c.chains)][0])
			for corner := int(exit) + 1; float64(corner) < entry; corner++ {
				outline = append(outline, c.corner(corner))
			}
			i %= len(c.chains)
		}
		if outline != nil {
			outlines = append(outlines, outline)
		}
	}
	return outlines
}

// along returns how far round the window a point of its edge is, from 0 to 4, a side counting 1.
func (c *clipper) along(p geom.Point) float64 {
	size := c.window.Size()
	u, v := (p.X-c.window.Min.X)/size.X, (p.Y-c.window.Min.Y)/size.Y
	switch min(v, 1-u, 1-v, u) {
	case v:
		return u
	case 1 - u:
		return 1 + v
	case 1 - v:
		return 3 - u
	default:
		return 4 - v
	}
}

func (c *clipper) corner(i int) geom.Point {
	low, high := c.window.Min, c.window.Max
	return [...]geom.Point{low, {X: high.X, Y: low.Y}, high, {X: low.X, Y: high.Y}}[i%4]
}
