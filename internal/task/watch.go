package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// watchlist finds the events that might hold during a change without trying them all.
type watchlist struct {
	// anywhere lists the events that need no point to be in a shape.
	anywhere []int32
	points   []watchedPoint
}

// watchedPoint indexes the events that need one point to be in a shape, by that shape's box.
type watchedPoint struct {
	place  Membership // only X and Y matter
	events []int32
	index  *geom.Index
}

func newWatchlist(events []*Event) watchlist {
	var w watchlist
	var boxes [][]geom.Box
	numbers := map[string]int{}
	at := -1
	for i, e := range events {
		triggers := triggers(&e.When)
		if triggers == nil {
			w.anywhere = append(w.anywhere, int32(i))
		}
		for _, m := range triggers {
			if at < 0 || !w.points[at].place.X.Equal(m.X) || !w.points[at].place.Y.Equal(m.Y) {
				key, known := point{m.X, m.Y}.key(), false
				if at, known = numbers[key]; !known {
					at, numbers[key] = len(w.points), len(w.points)
					w.points, boxes = append(w.points, watchedPoint{place: m}), append(boxes, nil)
				}
			}
			w.points[at].events = append(w.points[at].events, int32(i))
			boxes[at] = append(boxes[at], m.Shape.Box())
		}
	}
	for i := range w.points {
		w.points[i].index = geom.NewIndex(boxes[i])
	}
	return w
}

// triggers returns memberships of which one must hold for c to hold, or nil if it knows of none.
func triggers(c *Condition) []Membership {
	for i, m := range c.Memberships {
		if !m.Outside {
			return c.Memberships[i : i+1]
		}
	}
choices:
	for _, choice := range c.Choices {
		var all []Membership
		for i := range choice {
			some := triggers(&choice[i])
			if some == nil {
				continue choices
			}
			all = append(all, some...)
		}
		return all
	}
	return nil
}

// candidates returns, in order, the events that might hold between two states. The result may use
// the memory of *scratch, and must not be changed.
func (w *watchlist) candidates(before, after State, scratch *[]int32) []int32 {
	near := (*scratch)[:0]
	for i := range w.points {
		p := &w.points[i]
		from, to := p.place.point(before.Values, nil), p.place.point(after.Values, nil)
		if !isDefined(to) {
			continue
		}
		if !isDefined(from) {
			from = to
		}
		p.index.AlongSegment(from, to, 2*pddl.Tolerance, func(box int) bool {
			near = append(near, p.events[box])
			return true
		})
	}
	if len(near) == 0 {
		return w.anywhere
	}
	near = append(near, w.anywhere...)
	slices.Sort(near)
	*scratch = near
	return slices.Compact(near)
}
