package timeline

import (
	"cmp"
	"slices"
	"sort"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Happening is an entry of a plan's list, with guesses at its numbers.
type Happening struct {
	*Snap
	Time float64
	// With Meets, its movers come together at a place that no site decides. That is Along their way to the next site,
	// from 0 to 1, and then moved by Offset. If IsPinned is set, Place gives it instead.
	Meets, IsPinned bool
	Along           float64
	Offset, Place   geom.Point
	// Release is the earliest that it is to happen, as a step waits for a cheaper tariff.
	Release float64
	// On the start of a step of free duration, Linger is the least that it is to last, and Span what it last did.
	Linger, Span float64
}

// SortByTime puts a list in order of time. If the times keep the partial order, the list means what it did.
func SortByTime(list []Happening) {
	slices.SortStableFunc(list, func(a, b Happening) int { return cmp.Compare(a.Time, b.Time) })
}

// Draft is a list of happenings that ends with the goal, with a guess at all that flows between them. The guess does
// not depend on the knots, so it still serves when they change.
type Draft struct {
	List []Happening
	// Paths holds that of each mover.
	Paths []Path
	// Pieces holds the unknowns of steps and of drivers' pieces, as far as they are known.
	Pieces []Piece
	// Apart says that the paths heed the separations.
	Apart bool
}

// Piece holds the unknowns of an operator over some time.
type Piece struct {
	Op *Op
	// It takes up the time from Start on for Slot, which in a guess may differ from its duration.
	Start, Slot float64
	Unknowns    []float64
	// IsStep tells a step of the list from a driver's piece, and from a part of a step that has control variables.
	IsStep bool
}

// Waypoint is a place at a time. With Jump, the mover is put there in no time. A Turn needs a knot of its own.
type Waypoint struct {
	Time       float64
	At         geom.Point
	Jump, Turn bool
}

// Path joins waypoints, in order of time, by steady moves. It stays at its ends before and after them.
type Path []Waypoint

// At returns the place at a time: before any jump that happens then.
func (p Path) At(time float64) geom.Point {
	next := sort.Search(len(p), func(i int) bool { return p[i].Time >= time })
	if next == 0 || next == len(p) {
		return p[min(next, len(p)-1)].At
	}
	a, b := p[next-1], p[next]
	if b.Jump {
		return a.At
	}
	return a.At.Lerp(b.At, (time-a.Time)/(b.Time-a.Time))
}

// Until returns the place that is reached by a time, with all moves of no length in time but no jump.
func (p Path) Until(time float64) geom.Point {
	at := p.At(time)
	for i := sort.Search(len(p), func(i int) bool { return p[i].Time >= time }); i < len(p) && p[i].Time == time && !p[i].Jump; i++ {
		at = p[i].At
	}
	return at
}

// Timetabled returns the path up to some time of a mover that only processes and timed literals move.
func (m *Model) Timetabled(v *Mover, until float64) Path {
	const stepsEach = 64 // Euler steps in each period, which is exact for steady rates and near enough for a guess
	var s State
	s.CopyFrom(&m.start)
	path, now := Path{{At: v.In(s.Values)}}, 0.0
	advance := func(to float64) {
		var last geom.Point
		for step := 1; step <= stepsEach && to > now; step++ {
			from := v.In(s.Values)
			for _, p := range v.Track.Processes {
				if p.Invariant.Holds(s.State, nil) && p.Keeps.Holds(s.State, nil) {
					task.Apply(p.Flow, []float64{(to - now) / stepsEach}, s.State)
				}
			}
			move := v.In(s.Values).Sub(from)
			if step > 1 && move.Distance(last) <= slight*move.Length() {
				path = path[:len(path)-1]
			}
			path, last = append(path, Waypoint{Time: now + (to-now)*float64(step)/stepsEach, At: v.In(s.Values)}), move
		}
		now = max(now, to)
	}
	for _, o := range v.Track.timed {
		if o.Time < until {
			advance(o.Time)
			task.Apply(slices.Concat(o.Start.Logic, o.Start.Changes), nil, s.State)
			if at := v.In(s.Values); at != path[len(path)-1].At {
				path = append(path, Waypoint{Time: now, At: at, Jump: true})
			}
		}
	}
	advance(until)
	return path
}

// Velocity returns that just after a time, or at the path's end that with which it ends.
func (p Path) Velocity(time float64) geom.Point {
	next := min(sort.Search(len(p), func(i int) bool { return p[i].Time > time }), len(p)-1)
	if next == 0 || p[next].Jump || p[next].Time == p[next-1].Time {
		return geom.Point{}
	}
	return p[next].At.Sub(p[next-1].At).Scale(1 / (p[next].Time - p[next-1].Time))
}

// Want says what would help a list that fails: before some happening, a change to a fluent with some sign or, if Literal
// is set, that timed literal. Size is by how much it fails.
type Want struct {
	Before, Fluent int
	Sign, Size     float64
	Literal        *Op
}
