package validate

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// arcError is the share of a curve's length by which two estimates of it may differ. The better one is kept.
	arcError = 1e-7
	// A curve is halved at least and at most this many times.
	leastHalvings, mostHalvings = 2, 20
	// drawingError is the share of a fluent's range by which its picture may miss a curve.
	drawingError = 1e-3
	mostPieces   = 32
	// mostInnerFrames bounds the frames that end where only a step of the integrator does.
	mostInnerFrames = 4000
)

// detours returns by how much the curves of the points, up to a moment of the stretch, are longer than their chords.
func (r *replay) detours(moment float64) (sum float64) {
	if len(r.bends) == 0 || r.model.Metric != nil {
		return 0
	}
	for _, point := range r.points {
		if point.free || !point.placed || !point.scope.isCurved(point.inside) {
			continue
		}
		s := point.scope.at(1)
		placeAt := func(moment float64) geom.Point {
			s.moment = moment
			return s.point(point.inside)
		}
		from, to := placeAt(0), placeAt(moment)
		if extra := arcLength(placeAt, interval{0, moment}, from, to, 0) - from.Distance(to); extra > 0 {
			sum += extra
		}
	}
	return sum
}

// arcLength halves a curve until its chords agree. Their error falls fourfold at each halving, which Richardson's
// extrapolation takes away.
func arcLength(placeAt func(float64) geom.Point, span interval, from, to geom.Point, depth int) float64 {
	half := span.low + span.width()/2
	middle := placeAt(half)
	coarse, fine := from.Distance(to), from.Distance(middle)+middle.Distance(to)
	noise := rounding * math.Hypot(middle.X, middle.Y)
	if depth == mostHalvings || depth >= leastHalvings && !(fine-coarse > arcError*fine+noise) {
		return fine + (fine-coarse)/3
	}
	return arcLength(placeAt, interval{span.low, half}, from, middle, depth+1) + arcLength(placeAt, interval{half, span.high}, middle, to, depth+1)
}

func (r *recorder) noteInner(inner bool) {
	if r != nil {
		r.inner = inner
	}
}

// isTooBrief reports whether the frame under way is better joined with the next.
func (r *recorder) isTooBrief() bool {
	inner, frames := r.inner, r.trace.Frames
	r.inner = false
	return inner && r.replay.clock-frames[len(frames)-1].Time < r.replay.horizon/mostInnerFrames
}

// noteStretch records all of a stretch up to a moment but its last piece, which is the frame then under way.
func (r *recorder) noteStretch(s stretch, moment float64) {
	if r == nil {
		return
	}
	replay, inner := r.replay, r.inner
	r.noteSpells(s.from, s.timeAt(moment))
	keys := make([]string, 0, len(replay.before))
	for _, c := range replay.rates { // for an order that repeats
		if _, moved := replay.before[c.key]; moved {
			keys = append(keys, c.key)
		}
	}
	begin := func() {
		r.frame.Flows = true
		for _, key := range keys {
			r.noteChange(key)
		}
	}
	if last := r.trace.Frames[len(r.trace.Frames)-1]; !r.frame.Flows && last.Time < s.from {
		r.frame = Frame{Step: last.Step, Started: last.Started, Time: s.from, Flows: true} // nothing has moved since
		r.trace.Frames, r.frame = append(r.trace.Frames, r.frame), Frame{}
	}
	if pieces := r.piecesFor(moment); pieces > 1 {
		paths := make([]path, len(keys))
		for i, key := range keys {
			paths[i] = replay.pathOf(key)
		}
		for piece := 1; piece < pieces; piece++ {
			at := moment * float64(piece) / float64(pieces)
			replay.rest()
			for i, key := range keys {
				replay.state.values[key] = paths[i].at(at)
			}
			begin()
			r.notePlaces()
			replay.clock, r.inner = s.timeAt(at), true
			r.endFrame(nil)
		}
		for i, key := range keys {
			replay.follow(key, paths[i])
		}
	}
	begin()
	r.inner = inner
}

// notePlaces records where the points are, without counting that as travel.
func (r *recorder) notePlaces() {
	for i, point := range r.replay.points {
		if place := point.scope.point(point.inside); isDefined(place) && place != point.place {
			r.noteMove(i, place)
		}
	}
}

// piecesFor returns how many chords show the curves up to a moment. A chord's error goes with the square of its length.
func (r *recorder) piecesFor(moment float64) int {
	pieces := 1.0
	if len(r.replay.bends) == 0 && r.showsCurve() {
		return mostPieces
	}
	for key, b := range r.replay.bends {
		values := r.replay.pathOf(key).enclose(interval{0, moment}).value
		if earlier, seen := r.ranges[key]; seen {
			values = values.hull(earlier)
		}
		if r.ranges[key] = values; values.width() > 0 {
			pieces = max(pieces, moment*math.Sqrt(b.size()/(drawingError*values.width())))
		}
	}
	return int(math.Ceil(min(pieces, mostPieces)))
}

// showsCurve reports whether the place of a point, or the pose of a body, is an expression that does not move steadily.
func (r *recorder) showsCurve() bool {
	return slices.ContainsFunc(r.replay.points, func(p trackedPoint) bool { return p.scope.isCurved(p.inside) }) ||
		slices.ContainsFunc(r.bodies, trackedBody.isCurved)
}
