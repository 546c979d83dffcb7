package route

import (
	"cmp"
	"iter"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// shores yields batches of roomy points on the edge of free space, in order of distance from p. For
// each straight or circular piece of that edge, it gives the point nearest to p. No batch is empty.
func (s *space) shores(p geom.Point) iter.Seq[[]geom.Point] {
	return func(yield func([]geom.Point) bool) {
		if len(s.walls) == 0 {
			return
		}
		farthest := s.box.Distance(p) + s.box.Size().Length() + 2*s.shore
		for inner, outer := -1.0, s.room(p)+2*s.shore; inner < farthest; inner, outer = outer, 2*outer {
			batch := slices.DeleteFunc(s.shorePoints(p, outer), func(q geom.Point) bool {
				d := q.Distance(p)
				return d <= inner || d > outer || !s.keeps(q, q, s.roomy) || !s.allows(q)
			})
			slices.SortFunc(batch, func(a, b geom.Point) int { return cmp.Compare(a.Distance(p), b.Distance(p)) })
			if len(batch) > 0 && !yield(batch) {
				return
			}
		}
	}
}

// room returns the distance from p to the nearest wall.
func (l *layout) room(p geom.Point) float64 {
	_, least := l.index.Nearest(p, math.Inf(1), func(chain int) float64 {
		d := math.Inf(1)
		for _, w := range l.wallsOf(chain) {
			d = min(d, math.Abs(w.distance(p)))
		}
		return d
	})
	return least
}

// shorePoints returns the candidates that come from the walls and pivots within reach of p.
func (s *space) shorePoints(p geom.Point, reach float64) []geom.Point {
	var points []geom.Point
	// Pieces are cut a little nearer to other walls than they lie to their own, which so cuts nothing.
	gap := (s.roomy + s.shore) / 2
	onCircle := func(c circle) {
		for _, arc := range s.freeArcs(c, gap) {
			middle, half := (arc.From+arc.To)/2, (arc.To-arc.From)/2
			offset := math.Remainder(p.Sub(c.centre).Angle()-middle, fullTurn)
			points = append(points, c.at(middle+min(half, max(-half, offset))))
		}
	}
	s.index.InBox(geom.BoxOf(p).Grow(reach+s.shore), func(chain int) bool {
		for _, pivot := range s.pivotsOf(chain) {
			onCircle(circle{pivot.centre, pivot.radius + s.shore})
		}
		for _, w := range s.wallsOf(chain) {
			if w.rim != nil && w.rim.Radius > s.shore {
				onCircle(circle{w.rim.Centre, w.rim.Radius - s.shore})
			} else if w.rim == nil && w.A != w.B {
				for _, piece := range s.freeParts(s.beside(&w), gap) {
					points = append(points, piece.Nearest(p))
				}
			}
		}
		return true
	})
	return points
}

// beside returns an edge moved to the shore on its free side.
func (s *space) beside(w *wall) geom.Segment {
	shift := w.A.Sub(w.B).Unit().Left().Scale(s.shore)
	if w.fence {
		shift = shift.Scale(-1)
	}
	return geom.Segment{A: w.A.Add(shift), B: w.B.Add(shift)}
}

// freeParts returns the parts of a segment that are gap away from all walls but rims. Where it meets
// a rim, that rim's own arc ends at the same point.
func (l *layout) freeParts(line geom.Segment, gap float64) []geom.Segment {
	if line.A == line.B {
		return nil
	}
	var covered []geom.Span
	var path leg
	path.set(line.A, line.B)
	l.wallsAlong(&path, gap, func(w *wall) bool {
		if near := line.Near(w.Segment, gap+w.radius); w.rim == nil && !near.Empty() {
			covered = append(covered, near)
		}
		return true
	})
	var parts []geom.Segment
	for _, span := range uncovered(covered) {
		parts = append(parts, geom.Segment{A: line.A.Lerp(line.B, span.From), B: line.A.Lerp(line.B, span.To)})
	}
	return parts
}
