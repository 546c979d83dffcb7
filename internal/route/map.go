package route

import (
	"math"
	"slices"
	"sync"

	"github.com/mxplan/mxplan/internal/geom"
)

// Map is the space in which a point may move. Goroutines may share it.
type Map struct {
	space func() *space
}

// NewMap returns the space of the points that keep the clearance from every obstacle and lie, for
// each fence, in the union of its shapes, the clearance from that union's edge. Shapes may abut and
// overlap. Touching is never free, even at clearance 0. The work is put off until the first query.
func NewMap(obstacles []*geom.Shape, fences [][]*geom.Shape, clearance float64) *Map {
	obstacles, fences = slices.Clone(obstacles), slices.Clone(fences)
	for i := range fences {
		fences[i] = slices.Clone(fences[i])
	}
	return &Map{sync.OnceValue(func() *space {
		return newSpace(newLayout(obstacles, fences, clearance), clearance)
	})}
}

// Free reports whether p keeps the clearance.
func (m *Map) Free(p geom.Point) bool { return m.Clear(p, p) }

// Clear reports whether the whole segment from a to b is free.
func (m *Map) Clear(a, b geom.Point) bool {
	s := m.space()
	return finite(a) && finite(b) && s.keeps(a, b, s.clearance) && s.allows(a)
}

// Onward is Clear for a segment that starts at a free point, which spares it the test of that.
func (m *Map) Onward(a, b geom.Point) bool {
	s := m.space()
	return finite(b) && s.keeps(a, b, s.clearance)
}

// NearestFree returns p if it is free, and otherwise the nearest point that is free with a hair to
// spare. It fails only if there is no such point.
func (m *Map) NearestFree(p geom.Point) (geom.Point, bool) {
	if m.Free(p) {
		return p, true
	}
	if finite(p) {
		for nearest := range m.space().shores(p) {
			return nearest[0], true
		}
	}
	return p, false
}

func finite(p geom.Point) bool { return p.Dot(p) <= math.MaxFloat64 }

// space is a layout with a clearance. Its distances from the walls rise by fractions of a hair, so
// that rounding never makes what was built at one fail the test at the one before.
type space struct {
	*layout
	hair      float64
	clearance float64 // kept by every route
	traced    float64 // kept by the pieces that replace arcs
	passing   float64 // kept by a tangent of the graph
	turning   float64 // the radius of the arc round a corner
	roomy     float64 // kept by a point where tangents start
	shore     float64 // where a point that has too little room is moved to
}

// hairFraction is the part of the hair that grows with the clearance.
const hairFraction = 1e-5

func newSpace(l *layout, clearance float64) *space {
	c := max(clearance, 2*l.seam)
	hair := hairFraction*c + l.leastHair
	return &space{
		layout:    l,
		hair:      hair,
		clearance: c,
		traced:    c + hair/hairSteps,
		passing:   c + hair/2,
		turning:   c + hair,
		roomy:     c + 1.5*hair,
		shore:     c + 2*hair,
	}
}

// allows reports whether p is outside the obstacles and inside the fences, whatever its clearance.
func (l *layout) allows(p geom.Point) bool {
	for _, fence := range l.fences {
		if !fence.contains(p, l.seam) {
			return false
		}
	}
	return !l.obstacles.contains(p, l.noise)
}

// wallsAlong visits at least the walls within gap of the leg, until visit returns false.
func (l *layout) wallsAlong(path *leg, gap float64, visit func(w *wall) bool) {
	l.index.AlongSegment(path.A, path.B, gap, func(chain int) bool {
		walls := l.wallsOf(chain)
		for i := range walls {
			if !visit(&walls[i]) {
				return false
			}
		}
		return true
	})
}

// blocker returns a wall that is nearer than gap to the leg, or nil.
func (l *layout) blocker(path *leg, gap float64) (found *wall) {
	l.index.AlongSegment(path.A, path.B, gap, func(chain int) bool {
		walls := l.wallsOf(chain)
		for i := range walls {
			if walls[i].blocks(path, gap) {
				found = &walls[i]
				return false
			}
		}
		return true
	})
	return found
}

// keeps reports whether the segment from a to b stays gap away from every wall.
func (l *layout) keeps(a, b geom.Point, gap float64) bool {
	var path leg
	path.set(a, b)
	return l.blocker(&path, gap) == nil
}

// usualCuts is room for the cuts that a few walls make in a circle, so that the list seldom grows.
const usualCuts = 16

// freeArcs returns the ranges of angle in which the circle is allowed and gap away from every wall.
func (l *layout) freeArcs(c circle, gap float64) []geom.Span {
	cutter := arcCutter{circle: c, cuts: make([]geom.Span, 0, usualCuts)}
	var centre leg
	centre.set(c.centre, c.centre)
	// On a grid of cells most corners lose their whole circle to the few walls that end there, so
	// try those before the hundreds within a wide clearance.
	var arcs []geom.Span
	done := math.Inf(-1)
	for _, reach := range [...]float64{l.noise, c.radius + gap} {
		l.wallsAlong(&centre, reach, func(w *wall) bool {
			if d := w.distance(c.centre); done <= d && d < reach {
				cutter.cutWall(w, gap)
			}
			return true
		})
		arcs, done = cutter.arcs(), reach
		if len(arcs) == 0 {
			break
		}
	}
	return slices.DeleteFunc(arcs, func(arc geom.Span) bool { return !l.allows(c.at((arc.From + arc.To) / 2)) })
}

// eases reports whether the segment between two allowed points keeps the clearance from every wall,
// or else comes no nearer to it than one of its ends is.
func (s *space) eases(a, b geom.Point) bool {
	var path leg
	path.set(a, b)
	ok, touches := true, false
	s.wallsAlong(&path, s.clearance, func(w *wall) bool {
		if !w.blocks(&path, s.clearance) {
			return true
		}
		switch room := min(w.distance(a), w.distance(b)); {
		case room >= s.clearance:
			ok = false
		case w.fence && room <= s.seam:
			touches = true
		default:
			ok = !w.blocks(&path, room-s.noise/2)
		}
		return ok
	})
	return ok && (!touches || s.fenced(a, b))
}

// fenced reports whether every point from a to b is inside the fences. It judges a segment that
// starts on a fence's edge, whose distance from that edge says nothing about the side.
func (l *layout) fenced(a, b geom.Point) bool {
	for _, fence := range l.fences {
		if len(uncovered(fence.spans(a, b, l.seam))) > 0 {
			return false
		}
	}
	return true
}
