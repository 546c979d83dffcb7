package transit

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// Relief is ground that a vehicle follows.
type Relief struct {
	// Height returns that of the ground, or NaN. It is read a Spacing apart.
	Height  func(geom.Point) float64
	Spacing float64
	// The vehicle's height above the ground may vary by the Slack, either way. It climbs and descends at no more than the Gradient, and
	// at no more than some metres a second, Up and Down.
	Slack, Gradient, Up, Down float64
}

// profile calls a function with the share of the way and the height, at each reading along a segment.
func (r *Relief) profile(s geom.Segment, read func(share, height float64)) {
	count := max(1, math.Ceil(s.A.Distance(s.B)/r.Spacing))
	for i := 0.0; i <= count; i++ {
		read(i/count, r.Height(s.A.Lerp(s.B, i/count)))
	}
}

// Climbing returns about the seconds by which the ground slows a vehicle on a segment, forth and back. Its height changes
// only when its slack is used up.
func (w *World) Climbing(s geom.Segment) (forth, back float64) {
	r := w.Relief
	if r == nil || math.IsInf(r.Down, 1) {
		return 0, 0
	}
	level, done, ahead, astern := math.NaN(), 0.0, w.Cruise(s.B.Sub(s.A)), w.Cruise(s.A.Sub(s.B))
	r.profile(s, func(share, height float64) {
		next := min(max(level, height-r.Slack), height+r.Slack)
		if rise := next - level; math.IsNaN(rise) {
			next = height
		} else {
			forth += max(0, max(rise/r.Up, -rise/r.Down)-(share-done)*ahead)
			back += max(0, max(rise/r.Down, -rise/r.Up)-(share-done)*astern)
		}
		level, done = next, share
	})
	return forth, back
}

// gentle returns what some spans of a segment have of ground that is known, and not too steep to follow.
func (r *Relief) gentle(s geom.Segment, spans []geom.Span) (kept []geom.Span) {
	for _, span := range spans {
		part, run := geom.Segment{A: s.A.Lerp(s.B, span.From), B: s.A.Lerp(s.B, span.To)}, geom.Span{}
		flush := func() {
			if run.To > run.From {
				kept = append(kept, geom.Span{From: span.From + run.From*(span.To-span.From), To: span.From + run.To*(span.To-span.From)})
			}
		}
		// The vehicle can be from low to high, less its altitude.
		low, high, reach := math.Inf(-1), math.Inf(1), r.Gradient*part.A.Distance(part.B)
		r.profile(part, func(share, height float64) {
			low, high = max(low-reach*(share-run.To), height-r.Slack), min(high+reach*(share-run.To), height+r.Slack)
			if !(low <= high) {
				flush()
				run.From, low, high = share, height-r.Slack, height+r.Slack
			}
			run.To = share
		})
		flush()
	}
	return kept
}
