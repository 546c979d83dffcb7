package transit

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

const (
	// stride is the most that a vehicle with a turning radius turns from one corner of a way to the next.
	stride = math.Pi / 6
	// A run's end is drawn back in steps of backStep turning radii, up to mostBack of them, until it has room to turn.
	backStep, mostBack = 0.125, 64
	// It gives up at most roomyRadii more for a second circle.
	roomyRadii = 2.5
	// From swervingRadii back, a circle that it must first swerve for will do.
	swervingRadii = 3
)

// World is a pace and a map. Goroutines may share it.
type World struct {
	Pace
	// Relief is nil where the ground is of no account.
	Relief            *Relief
	obstacles, fences []*geom.Shape
	// levels holds the map at each clearance, from the widest.
	levels []level
}

type level struct {
	clearance float64
	// With a turning radius, space adds to the clearance so that an arc is clear if its chord is. The bare map does not.
	space, bare *route.Map
}

// NewWorld takes a list of clearances that falls. Each way keeps the first that it can.
func NewWorld(pace Pace, obstacles []*geom.Shape, fences [][]*geom.Shape, clearances []float64) *World {
	w := &World{Pace: pace, obstacles: obstacles, fences: slices.Concat(fences...)}
	sag := pace.TurnRadius * (1 - math.Cos(stride/2))
	var bare *route.Map
	for _, clearance := range clearances {
		bare = route.NewMap(obstacles, fences, clearance)
		w.levels = append(w.levels, level{clearance + sag, route.NewMap(obstacles, fences, clearance+sag), bare})
	}
	if sag > 0 && len(obstacles)+len(fences) > 0 { // for a stop that has no room for more
		w.levels = append(w.levels, level{clearances[len(clearances)-1], bare, bare})
	}
	return w
}

// Normal returns a unit vector across the wall that is nearest to a point, or zero.
func (w *World) Normal(p geom.Point) geom.Point { return w.levels[0].space.Normal(p) }

// Runs returns the parts of a segment that keep the widest clearance, and whose ground can be followed.
func (w *World) Runs(s geom.Segment) []geom.Span {
	spans := w.levels[0].space.FreeSpans(s.A, s.B)
	if w.Relief != nil {
		return w.Relief.gentle(s, spans)
	}
	return spans
}

// Readings returns how often the ground is read along some length.
func (w *World) Readings(length float64) int {
	if w.Relief == nil {
		return 0
	}
	return 1 + int(length/w.Relief.Spacing)
}

// TurningRoom returns how far a vehicle that ends a run at a pose must stop short, so as to have a whole circle to
// turn on, or if it is to be roomy and can be, one to each side. That is infinite if no place within some distance will do.
func (w *World) TurningRoom(end Pose, most float64, isRoomy bool) float64 {
	if w.TurnRadius == 0 || len(w.obstacles)+len(w.fences) == 0 {
		return 0
	}
	aside, first := end.Heading.Left().Scale(w.TurnRadius), math.Inf(1)
	for step := range mostBack {
		back := float64(step) * backStep * w.TurnRadius
		if back > min(most, first+roomyRadii*w.TurnRadius) {
			break
		}
		at := end.At.Sub(end.Heading.Scale(back))
		left := w.isRoundClear(at, aside)
		if left && !isRoomy {
			return back
		}
		right := w.isRoundClear(at, aside.Scale(-1))
		if right && (left || !isRoomy) {
			return back
		}
		if left || right {
			first = min(first, back)
		} else if back >= swervingRadii*w.TurnRadius && math.IsInf(first, 1) && w.canSwerve(Pose{at, end.Heading}) {
			return back
		}
	}
	return first
}

// canSwerve reports whether a vehicle can move over to one side, and there turn round toward the other. It may have to, in
// the middle of narrow water.
func (w *World) canSwerve(from Pose) bool {
	for _, shift := range [...]float64{0.25, -0.25, 0.5, -0.5, 0.75, -0.75, 1, -1} { // in turning radii
		// Two arcs that shift it by d take √(4d - d²) ahead.
		d, aside := math.Abs(shift), from.Heading.Left().Scale(w.TurnRadius)
		at := from.At.Add(aside.Scale(shift)).Add(from.Heading.Scale(w.TurnRadius * math.Sqrt(4*d-d*d)))
		if w.isRoundClear(at, aside.Scale(-shift/d)) && w.levels[0].space.Onward(from.At, at) {
			return true
		}
	}
	return false
}

// isRoundClear tests the circle through a point, given the vector to its centre.
func (w *World) isRoundClear(at, toCentre geom.Point) bool {
	const chords = int(2 * math.Pi / stride)
	space, centre := w.levels[0].space, at.Add(toCentre)
	if !space.Free(centre.Add(toCentre)) { // which rules most circles out at once
		return false
	}
	for i := range chords {
		sin, cos := math.Sincos(float64(i+1) * stride)
		next := centre.Sub(toCentre.Scale(cos)).Add(toCentre.Left().Scale(sin))
		if !space.Onward(at, next) {
			return false
		}
		at = next
	}
	return true
}

// Sees reports whether the segment between two points keeps the widest clearance.
func (w *World) Sees(a, b geom.Point) bool { return w.levels[0].space.Clear(a, b) }

// IsFree reports whether a point keeps the widest clearance.
func (w *World) IsFree(p geom.Point) bool { return w.levels[0].space.Free(p) }
