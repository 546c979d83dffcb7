package route

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// FreeSpans returns, in order, the parts of the segment from a to b that are free with room for a port. The
// segment must have some length.
func (m *Map) FreeSpans(a, b geom.Point) []geom.Span {
	s := m.space()
	var path leg
	path.set(a, b)
	var blocked []geom.Span
	s.wallsAlong(&path, s.shore, func(w *wall) bool {
		switch {
		case !w.blocks(&path, s.shore):
		case w.rim != nil:
			blocked = w.rimSpans(&path, s.shore, blocked)
		default:
			if span := path.Near(w.Segment, s.shore+w.radius); !span.Empty() {
				blocked = append(blocked, span)
			}
		}
		return true
	})
	return slices.DeleteFunc(uncovered(blocked), func(span geom.Span) bool { return !s.allows(a.Lerp(b, (span.From+span.To)/2)) })
}

// rimSpans appends the parts of a leg that are within gap of an arc. They begin and end on the two circles beside
// the arc, or on those round its ends.
func (w *wall) rimSpans(l *leg, gap float64, into []geom.Span) []geom.Span {
	cuts := []float64{0, 1}
	for _, c := range [...]circle{
		{centre: w.rim.Centre, radius: w.rim.Radius - gap}, {centre: w.rim.Centre, radius: w.rim.Radius + gap},
		{centre: w.A, radius: gap}, {centre: w.B, radius: gap},
	} {
		toCentre := c.centre.Sub(l.A)
		foot, across := l.heading.Dot(toCentre), l.heading.Cross(toCentre)
		if square := (c.radius - across) * (c.radius + across); square > 0 {
			for _, at := range [...]float64{foot - math.Sqrt(square), foot + math.Sqrt(square)} {
				cuts = append(cuts, min(max(at/l.length, 0), 1))
			}
		}
	}
	slices.Sort(cuts)
	for i, to := range cuts[1:] {
		if from := cuts[i]; w.distance(l.A.Lerp(l.B, (from+to)/2)) < gap {
			into = append(into, geom.Span{From: from, To: to})
		}
	}
	return into
}

// Normal returns a unit vector across the wall that is nearest to p, or zero if there is none.
func (m *Map) Normal(p geom.Point) (normal geom.Point) {
	s, least := m.space(), math.Inf(1)
	s.index.Nearest(p, least, func(chain int) float64 {
		for _, w := range s.wallsOf(chain) {
			if d := math.Abs(w.distance(p)); d < least {
				if least, normal = d, p.Sub(w.Nearest(p)).Unit(); w.rim != nil {
					normal = p.Sub(w.rim.Centre).Unit()
				}
			}
		}
		return least
	})
	return normal
}
