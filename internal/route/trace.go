package route

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// arcExcess is the fraction that a polyline may add to the length of its arc, and lineExcess
	// the fraction of the straight parts that it may add besides. The second lets a route that is
	// long beside its clearance pass each corner in one turn.
	arcExcess, lineExcess = 2e-4, 5e-5
	// fuseExcess is the fraction of two pieces that saving a corner between them may add.
	fuseExcess = 1e-5
	// widestCorner keeps the apex of a single corner within 15 radii of its pivot.
	widestCorner = 3
)

// turn is the part of a route on one bend.
type turn struct {
	bend        *bend
	from, angle float64
}

// trace appends to points, which end where the taut route starts, the corners of a polyline round
// its turns on the way to end.
func (s *space) trace(points []geom.Point, turns []turn, end geom.Point) []geom.Point {
	var arcs, lines float64
	last := points[len(points)-1]
	for _, t := range turns {
		arcs += t.bend.radius * math.Abs(t.angle)
		lines += last.Distance(t.bend.pointAt(t.from, 1))
		last = t.bend.pointAt(t.from+t.angle, 1)
	}
	excess := arcExcess + lineExcess*(lines+last.Distance(end))/max(arcs, s.noise)
	for _, t := range turns {
		// Two tangents that span an angle 2x are tan(x)/x times as long as their arc.
		corners := math.Max(1, math.Ceil(t.angle/widestCorner))
		for x := t.angle / 2; x > 0 && math.Tan(x/corners) > (1+excess)*x/corners; {
			corners++
		}
		step := t.angle / corners
		for i := 0.0; i < corners; i++ {
			points = s.appendCorners(points, turn{t.bend, t.from + i*step, step})
		}
	}
	return points
}

// appendCorners appends the point where the tangents at the ends of a turn meet. If that juts out
// too near another wall, it splits the turn. The arc itself is free, so small enough parts are too.
func (s *space) appendCorners(points []geom.Point, t turn) []geom.Point {
	half := t.angle / 2
	stretch := 1 / math.Cos(half)
	apex := t.bend.pointAt(t.from+half, stretch)
	if t.bend.radius*(stretch-1) <= s.hair/2 ||
		s.keeps(t.bend.pointAt(t.from, 1), apex, s.traced) && s.keeps(apex, t.bend.pointAt(t.from+t.angle, 1), s.traced) {
		return append(points, apex)
	}
	points = s.appendCorners(points, turn{t.bend, t.from, half})
	return s.appendCorners(points, turn{t.bend, t.from + half, half})
}

// straighten drops the corners that a route does not need: those where it hardly turns, and those
// that only lead a tight start or end to its anchor.
func (s *space) straighten(points []geom.Point, tightStart, tightEnd bool) []geom.Point {
	for tightStart && len(points) > 2 && s.eases(points[0], points[2]) {
		points = slices.Delete(points, 1, 2)
	}
	for n := len(points); tightEnd && n > 2 && s.eases(points[n-3], points[n-1]); n-- {
		points = slices.Delete(points, n-2, n-1)
	}
	kept := points[:1]
	for i := 1; i+1 < len(points); i++ {
		shortcut := geom.Segment{A: kept[len(kept)-1], B: points[i+1]}
		near := shortcut.SquaredDistance(points[i]) <= s.clearance*s.clearance
		if !near || !s.keeps(shortcut.A, shortcut.B, s.traced) {
			kept = append(kept, points[i])
		}
	}
	return s.fuse(append(kept, points[len(points)-1]))
}

// fuse replaces two corners that are no further apart than the clearance, as nearly coincident
// pivots give, by the point where the pieces before and after them meet, if that costs next to nothing.
func (s *space) fuse(points []geom.Point) []geom.Point {
	for i := 1; i+2 < len(points); i++ {
		before, p, q, after := points[i-1], points[i], points[i+1], points[i+2]
		if p.Distance(q) > s.turning {
			continue
		}
		in, out := p.Sub(before), after.Sub(q)
		apex := p.Add(in.Scale(q.Sub(p).Cross(out) / in.Cross(out)))
		added := p.Distance(apex) + apex.Distance(q) - p.Distance(q)
		if added <= fuseExcess*(in.Length()+out.Length()) && s.keeps(apex, apex, s.traced) && s.eases(before, apex) && s.eases(apex, after) {
			points = slices.Replace(points, i, i+2, apex)
			i--
		}
	}
	return points
}
