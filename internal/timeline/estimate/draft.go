package estimate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/timeline"
)

// Draft returns the last list with its guesses, for the optimiser.
func (e *Estimator) Draft() timeline.Draft {
	d := timeline.Draft{List: append([]timeline.Happening(nil), e.list...)}
	d.List = slices.Insert(d.List, len(d.List)-1, e.dialBends()...)
	for i, v := range e.model.Movers {
		if len(v.Ops) == 0 {
			d.Paths = append(d.Paths, e.model.Timetabled(v, e.times[len(e.times)-1]))
			continue
		}
		path := timeline.Path{{At: e.nodes[i].at}}
		for at := e.nodes[i].next; at != none; at = e.nodes[at].next {
			n := &e.nodes[at]
			from := timeline.Waypoint{Time: e.timeOf(e.nodes[n.previous].last), At: path[len(path)-1].At}
			to := timeline.Waypoint{Time: e.times[n.first], At: n.at, Jump: n.by == nil}
			if !n.ground.IsFree(to.At) && n.kind == atSite {
				to.At = n.site.Nearest(n.ground.Freed(n.site.Box.Centre()))
			}
			to.At = n.ground.Freed(to.At)
			path = append(append(append(path, from), turns(from, to, n.ground)...), to)
		}
		d.Paths = append(d.Paths, path)
	}
	return d
}

// turns returns the corners of the route between two waypoints, at the times at which a steady speed passes them.
func turns(from, to timeline.Waypoint, ground *timeline.Ground) (corners timeline.Path) {
	if to.Jump {
		return nil
	}
	length, last := 0.0, from.At
	for _, at := range ground.Corners(from.At, to.At) {
		length, last = length+last.Distance(at), at
		corners = append(corners, timeline.Waypoint{Time: length, At: at, Turn: true})
	}
	length += last.Distance(to.At)
	for i := range corners {
		corners[i].Time = from.Time + (to.Time-from.Time)*corners[i].Time/length
	}
	return corners
}
