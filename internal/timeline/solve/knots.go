package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/timeline"
)

// outrunsAmbient reports whether a rough plan has come to end after an ambient literal that its list left out.
func (s *Solver) outrunsAmbient(end float64) bool {
	return slices.ContainsFunc(s.model.Ambient, func(a *timeline.Snap) bool {
		return a.Op.Time < end-s.model.Separation && !slices.ContainsFunc(s.draft.List, func(h timeline.Happening) bool { return h.Snap == a })
	})
}

// knotted returns a draft in order of time, with a bend at each turn of a path, and the ambient literals up to its end.
// If it crosses, the happenings that have come up against such a literal are put on its other side, where they may gain.
func (s *Solver) knotted(d timeline.Draft, crosses bool) timeline.Draft {
	goal := d.List[len(d.List)-1]
	goal.Time = max(goal.Time, s.model.Separation) // so that there is some time to scale
	list := slices.Clone(d.List[:len(d.List)-1])
	for _, a := range s.model.Ambient {
		at := slices.IndexFunc(list, func(h timeline.Happening) bool { return h.Snap == a })
		if at >= 0 && a.Op.Time < goal.Time-s.model.Separation {
			list[at].Time = a.Op.Time
			if crosses {
				list[at].Time += s.crossing(list, at)
			}
		} else if at >= 0 { // the plan may gain by ending sooner
			list = slices.Delete(list, at, at+1)
		} else if a.Op.Time < goal.Time {
			list = append(list, timeline.Happening{Snap: a, Time: a.Op.Time})
		}
	}
	d.Paths = slices.Clone(d.Paths)
	for i, v := range s.model.Movers {
		d.Paths[i] = withinReach(d.Paths[i], v)
		for k := range d.Paths[i] {
			if w := &d.Paths[i][k]; w.Turn {
				list, w.Turn = append(list, timeline.Happening{Snap: v.Track.Bend, Time: min(w.Time, goal.Time)}), false
			}
		}
	}
	timeline.SortByTime(list)
	for i := range list {
		if h := &list[i]; h.Op != nil && h.Op.IsAmbient {
			h.Time = h.Op.Time
		}
	}
	d.List = append(list, goal)
	return d
}

// cut returns a draft with bends that part each piece that is too long for one step.
func cut(d timeline.Draft) timeline.Draft {
	const share = 0.98 // of the longest duration, which leaves the solve some room
	d.List = slices.Clone(d.List)
	for _, p := range d.Pieces {
		if p.IsStep || !p.Op.IsDriver {
			continue
		}
		for k, count := 1.0, min(math.Ceil(p.Slot/(share*p.Op.Bounds[p.Op.Duration].High)), mostCuts); k < count; k++ {
			d.List = slices.Insert(d.List, len(d.List)-1, timeline.Happening{Snap: p.Op.Track.Bend, Time: p.Start + p.Slot*k/count})
		}
	}
	return d
}

// crossing returns by how much to shift a literal of a list to get it past the steps that are pressed against it.
func (s *Solver) crossing(list []timeline.Happening, at int) float64 {
	const reach = 5 // in separations, which covers some steps that follow closely on each other
	for i, h := range list {
		if h.Op != nil && !h.Op.IsTimed && math.Abs(h.Time-list[at].Time) < reach*s.model.Separation {
			return math.Copysign(reach*s.model.Separation, float64(i-at))
		}
	}
	return 0
}

// withinReach returns a copy of a path with turns added, so that no move is nearly as long as one step can make.
func withinReach(path timeline.Path, v *timeline.Mover) (cut timeline.Path) {
	const share = 0.9
	reach := 0.0
	for _, o := range v.Ops {
		if o.IsDriver {
			reach = max(reach, share*o.Gait.Reach)
		}
	}
	for i, to := range path {
		if i > 0 && !to.Jump && reach > 0 {
			from := path[i-1]
			for k, count := 1.0, min(math.Ceil(from.At.Distance(to.At)/reach), mostCuts); k < count; k++ {
				cut = append(cut, timeline.Waypoint{Time: from.Time + (to.Time-from.Time)*k/count, At: from.At.Lerp(to.At, k/count), Turn: true})
			}
		}
		cut = append(cut, to)
	}
	return cut
}

// mostCuts caps the pieces into which one straight move is cut.
const mostCuts = 500
