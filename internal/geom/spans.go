package geom

import (
	"cmp"
	"math"
	"slices"
)

// Span is the closed range of fractions of the way along a segment from From to To.
type Span struct{ From, To float64 }

// noSpan is empty, and the identity of hull.
var noSpan = Span{math.Inf(1), math.Inf(-1)}

// Empty reports whether s holds nothing.
func (s Span) Empty() bool { return !(s.From <= s.To) }

func (s Span) hull(t Span) Span {
	if t.Empty() {
		return s
	}
	return Span{min(s.From, t.From), max(s.To, t.To)}
}

func (s Span) overlap(t Span) Span { return Span{max(s.From, t.From), min(s.To, t.To)} }

// Spans appends to into the sorted, disjoint ranges of t in [0, 1] for which a + (b-a)t is within
// tolerance of the shape. They hold 0 if the shape contains a, and 1 if it contains b.
func (s *Shape) Spans(a, b Point, tolerance float64, into []Span) []Span {
	path := Segment{a, b}
	if d := b.Sub(a); d.Dot(d) == 0 {
		if s.Contains(a, tolerance) {
			into = append(into, Span{0, 1})
		}
		return into
	}
	if s.IsDisc() {
		if span := path.Near(Segment{s.Centre, s.Centre}, s.Radius+tolerance); !span.Empty() {
			into = append(into, span)
		}
		return into
	}
	if !s.box.Grow(tolerance).Meets(path.Box()) {
		return into
	}
	first := len(into)
	s.edgesAlong(path, tolerance, func(i int) bool {
		if span := path.Near(s.edges[i], tolerance); !span.Empty() {
			into = append(into, span)
		}
		return true
	})
	// Between the stretches near an edge, the path is wholly inside or wholly outside.
	near := MergeSpans(into[first:])
	into = into[:first+len(near)]
	from := 0.0
	for i := 0; i <= len(near); i++ {
		gap := Span{from, 1}
		if i < len(near) {
			gap.To, from = near[i].From, near[i].To
		}
		if gap.From < gap.To && s.encloses(a.Lerp(b, (gap.From+gap.To)/2)) {
			into = append(into, gap)
		}
	}
	return into[:first+len(MergeSpans(into[first:]))]
}

// MergeSpans sorts the spans and joins those that meet, in place.
func MergeSpans(spans []Span) []Span {
	slices.SortFunc(spans, func(s, t Span) int { return cmp.Compare(s.From, t.From) })
	merged := spans[:0]
	for _, span := range spans {
		if last := len(merged) - 1; last >= 0 && span.From <= merged[last].To {
			merged[last].To = max(merged[last].To, span.To)
		} else {
			merged = append(merged, span)
		}
	}
	return merged
}

// Near returns the part of s, which must have some length, within radius of the edge; it may be
// empty. That neighbourhood is convex, and the union of two discs and a rectangle.
func (s Segment) Near(edge Segment, radius float64) Span {
	if !edge.Box().Grow(radius).Meets(s.Box()) {
		return noSpan
	}
	span := s.lineNearPoint(edge.A, radius)
	if edge.A != edge.B {
		along, start, d := edge.B.Sub(edge.A), s.A.Sub(edge.A), s.B.Sub(s.A)
		width := radius * along.Length()
		rectangle := between(along.Dot(start), along.Dot(d), 0, along.Dot(along)).
			overlap(between(along.Cross(start), along.Cross(d), -width, width))
		span = span.hull(s.lineNearPoint(edge.B, radius)).hull(rectangle)
	}
	if span = span.overlap(Span{0, 1}); span.Empty() {
		span = noSpan
		if s.Crosses(edge) { // rounding must not lose a crossing at radius 0
			t := s.crossing(edge)
			span = Span{t, t}
		}
	}
	if edge.within(s.A, radius) {
		span = span.hull(Span{0, 0})
	}
	if edge.within(s.B, radius) {
		span = span.hull(Span{1, 1})
	}
	return span
}

// lineNearPoint returns the part of the whole line through s within radius of p. It starts from the
// foot of the perpendicular, since the quadratic formula would lose a small radius to cancellation.
func (s Segment) lineNearPoint(p Point, radius float64) Span {
	d, v := s.B.Sub(s.A), p.Sub(s.A)
	squared := d.Dot(d)
	across, width := math.Abs(d.Cross(v)), radius*math.Sqrt(squared)
	if across > width {
		return noSpan
	}
	foot, half := d.Dot(v), math.Sqrt((width-across)*(width+across))
	return Span{(foot - half) / squared, (foot + half) / squared}
}

// between returns the t for which low ≤ start + rate·t ≤ high.
func between(start, rate, low, high float64) Span {
	switch {
	case rate > 0:
		return Span{(low - start) / rate, (high - start) / rate}
	case rate < 0:
		return Span{(high - start) / rate, (low - start) / rate}
	case low <= start && start <= high:
		return Span{math.Inf(-1), math.Inf(1)}
	}
	return noSpan
}
