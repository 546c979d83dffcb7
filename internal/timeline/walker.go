package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// Origin stands for time 0 in place of a happening's index.
const Origin = -1

// Link says that a happening comes at least Gap after an earlier one of the list.
type Link struct {
	From int
	Gap  float64
}

// Walker goes through a list of happenings, and lifts it to the partial order that their times must keep.
type Walker struct {
	*Model
	State
	// The rest describes the happening last reached. It must follow the Links and precede the Deadline, which is
	// that of Due, a timed literal yet to come.
	Links    []Link
	Deadline float64
	Due      *Op
	// Groups holds the tracks that have a knot there. Those of one group are coupled, and so share all their knots.
	Groups [][]*Track
	// Last holds each track's knot before, and Started each running operator's start.
	Last, Started []int

	// apart couples all tracks that have a separation. ambient says that the list holds the ambient literals.
	apart, ambient bool
	index          int
	atoms          []history
	touched        []schedule.Atom
	knotted        []*Track
}

// history holds the latest run of uses of an atom that do not interfere, and the run before.
type history struct {
	access          schedule.Access
	latest, earlier []user
}

type user struct {
	index int
	soft  bool
}

// NewWalker returns a walker for one goroutine.
func (m *Model) NewWalker() *Walker {
	return &Walker{Model: m, atoms: make([]history, len(m.timetable)), Last: make([]int, len(m.Tracks)), Started: make([]int, len(m.Ops))}
}

// Reset goes back to the initial state.
func (w *Walker) Reset(apart, ambient bool) {
	w.CopyFrom(&w.start)
	w.apart, w.ambient, w.index = apart, ambient, 0
	for _, atom := range w.touched {
		h := &w.atoms[atom]
		h.latest, h.earlier = h.latest[:0], h.earlier[:0]
	}
	w.touched = w.touched[:0]
	for i := range w.Last {
		w.Last[i] = Origin
	}
}

// Reach looks at the next happening. The state is still that of the stretches before it.
func (w *Walker) Reach(s *Snap) {
	w.Links, w.Deadline, w.Groups, w.knotted = w.Links[:0], math.Inf(1), w.Groups[:0], w.knotted[:0]
	for _, u := range s.uses {
		w.order(s, u)
	}
	w.knotted = slices.Grow(w.knotted, len(w.Tracks))
	for i := 0; w.apart && s.Op != nil && i < len(w.Separations); i++ {
		if apart := w.Separations[i]; changesGuard(s, &apart.Guard) {
			w.gather(apart.A.Track)
		}
	}
	for _, track := range s.Tracks {
		w.gather(track)
	}
	for _, track := range w.knotted {
		w.link(w.Last[track.ID], 0)
		for _, o := range track.timed {
			if w.Runs(o) && o.Start != s && (w.ambient || !o.IsAmbient) {
				w.precede(o, 0)
			}
		}
	}
}

func changesGuard(s *Snap, guard *task.Condition) bool {
	return slices.ContainsFunc(s.uses, func(u use) bool {
		return u.Access != schedule.Read && (slices.Contains(guard.True, task.Fact(u.Atom)) || slices.Contains(guard.False, task.Fact(u.Atom)))
	})
}

func (w *Walker) order(s *Snap, u use) {
	h := &w.atoms[u.Atom]
	if len(h.latest) == 0 {
		w.touched = append(w.touched, u.Atom)
	} else if h.access.Clashes(u.Access) {
		h.latest, h.earlier = h.earlier[:0], h.latest
	}
	for _, before := range h.earlier {
		gap := w.Separation
		// A step that is bound to be shorter than the separation is excused from it.
		isBrief := s.IsEnd() && before.index == w.Started[s.Op.ID] && s.Op.Bounds[s.Op.Duration].High < gap
		if u.soft || before.soft || isBrief {
			gap = 0
		}
		w.link(before.index, gap)
	}
	h.access, h.latest = u.Access, append(h.latest, user{w.index, u.soft})
	for _, o := range w.timetable[u.Atom] {
		switch {
		case !w.Runs(o) || s.Op.IsTimed || s == w.Goal:
		case u.soft:
			w.precede(o, 0)
		case u.Access.Clashes(o.Start.usage[0].Access):
			w.precede(o, w.Separation)
		}
	}
}

func (w *Walker) precede(literal *Op, gap float64) {
	if literal.Time-gap < w.Deadline {
		w.Deadline, w.Due = literal.Time-gap, literal
	}
}

func (w *Walker) link(from int, gap float64) {
	for i := range w.Links {
		if l := &w.Links[i]; l.From == from {
			l.Gap = max(l.Gap, gap)
			return
		}
	}
	if from != Origin {
		w.Links = append(w.Links, Link{from, gap})
	}
}

// gather adds the group of a track, unless it is there already.
func (w *Walker) gather(track *Track) {
	if slices.Contains(w.knotted, track) {
		return
	}
	first := len(w.knotted)
	w.knotted = append(w.knotted, track)
	isMember := func(t *Track) bool { return slices.Contains(w.knotted[first:], t) }
	couple := func(tracks []*Track) {
		if len(tracks) > 1 && slices.ContainsFunc(tracks, isMember) {
			w.knotted = including(w.knotted, tracks...)
		}
	}
	for size := first; size < len(w.knotted); {
		size = len(w.knotted)
		for _, r := range w.couplings {
			if r.Guard.Holds(w.State.State, nil) {
				couple(r.Tracks)
			}
		}
		for _, o := range w.Running {
			couple(o.Watched)
		}
		if w.apart {
			couple(w.crowd)
		}
	}
	w.Groups = append(w.Groups, w.knotted[first:])
}

// Pass carries out the happening that was reached, and reports whether logic allows it.
func (w *Walker) Pass(s *Snap) bool {
	for _, track := range w.knotted {
		w.Last[track.ID] = w.index
	}
	if s.Op != nil && s == s.Op.Start {
		w.Started[s.Op.ID] = w.index
	}
	w.index++
	return s.Pre.Holds(w.State.State, nil) && w.Apply(&w.State, s)
}
