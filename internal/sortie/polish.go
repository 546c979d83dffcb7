package sortie

import (
	"context"
	"math"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

const (
	// Each site slides in polishPasses, by strides that start at a share of its size and of a turn, and are halved so often.
	polishPasses, halvings = 4, 9
	firstStride            = 0.25
	// A stride is taken mostStrides times at one size.
	mostStrides = 4
	// inset is the metres that a visit keeps inside its site, for rounding.
	inset = 1e-5
)

// polish slides each visit to the best point of its site and the best heading there, given its neighbours.
func (s *planner) polish(hurry context.Context, options Options) {
	for v := range s.best {
		var stops []stop
		for _, st := range s.best[v].stops {
			if st.pass == nil {
				stops = append(stops, st)
				continue
			}
			for _, step := range st.pass.steps {
				stops = append(stops, stop{pass: new(s.passOf(step))})
			}
		}
		keep := func() {
			if r, ok := s.split(v, stops, false); ok && r.finish+busyShare*r.busy < s.best[v].finish+busyShare*s.best[v].busy {
				s.best[v] = r
			}
		}
		for pass := 0; pass < polishPasses && s.slideAll(hurry, v, stops); pass++ {
			keep()
		}
		if s.World.TurnRadius > 0 && !s.IsOrdered && options.Effort > 0 {
			s.curve(hurry, v, stops, options)
			keep()
		}
	}
}

// entryOf returns the pose at which a vehicle begins the stop with an index, or else ends. That is nil if it may end anywhere.
func (s *planner) entryOf(v int, stops []stop, i int) *transit.Pose {
	switch {
	case i < len(stops) && stops[i].pass != nil:
		return &stops[i].pass.entry.Pose
	case i < len(stops):
		return &transit.Pose{At: s.Pads[stops[i].pad]}
	case s.Vehicles[v].End != nil:
		return &transit.Pose{At: *s.Vehicles[v].End}
	}
	return nil
}

// exitOf returns the pose at which a vehicle leaves the stop with an index, or with -1 its start.
func (s *planner) exitOf(v int, stops []stop, i int) transit.Pose {
	switch {
	case i < 0:
		return transit.Pose{At: s.Vehicles[v].Start}
	case stops[i].pass != nil:
		return stops[i].pass.exit.Pose
	}
	return *s.entryOf(v, stops, i)
}

// slideAll reports whether any visit moved.
func (s *planner) slideAll(hurry context.Context, v int, stops []stop) (moved bool) {
	for i, st := range stops {
		if st.pass == nil || st.pass.entry.lane != None || hurry.Err() != nil {
			continue
		}
		step := st.pass.steps[0]
		if pose := s.slide(s.Jobs[step.job].Shape, s.exitOf(v, stops, i-1), step.entry.Pose, s.entryOf(v, stops, i+1)); pose != step.entry.Pose {
			step.entry.Pose, step.exit.Pose, moved = pose, pose, true
			stops[i].pass = new(s.passOf(step))
		}
	}
	return moved
}

// slide is a pattern search for the pose between two others, of which the second may be nil.
func (s *planner) slide(shape *geom.Shape, before, pose transit.Pose, after *transit.Pose) transit.Pose {
	size := shape.Box().Size().Length()
	if size == 0 && s.World.TurnRadius == 0 {
		return pose
	}
	costAt := func(p transit.Pose, way func(from, to transit.Pose) float64) float64 {
		if after == nil {
			return way(before, p)
		}
		return way(before, p) + way(p, *after)
	}
	truly := func(from, to transit.Pose) float64 { return s.hop(from, to).use.Seconds }
	best, least := pose, costAt(pose, s.finder.Estimate)
	try := func(p transit.Pose) {
		if costAt(p, s.finder.Least) < least && (p.At == best.At || s.World.IsFree(p.At)) {
			if cost := costAt(p, s.finder.Estimate); cost < least {
				best, least = p, cost
			}
		}
	}
	for stride := firstStride; stride > firstStride/(1<<halvings); stride /= 2 {
		for taken, was := 0, (transit.Pose{}); taken < mostStrides && was != best; taken++ {
			was = best
			for _, direction := range transit.Compass(4) {
				if at, ok := inside(shape, best.At.Add(direction.Scale(stride*size))); ok && size > 0 {
					try(transit.Pose{At: at, Heading: best.Heading})
				}
			}
			for _, sign := range [...]float64{1, -1} {
				if sin, cos := math.Sincos(sign * stride * 2 * math.Pi); s.World.TurnRadius > 0 {
					try(transit.Pose{At: best.At, Heading: best.Heading.Scale(cos).Add(best.Heading.Left().Scale(sin))})
				}
			}
		}
	}
	if costAt(best, truly) < costAt(pose, truly) {
		return best
	}
	return pose
}

// inside returns the nearest point that is just inside a shape.
func inside(shape *geom.Shape, p geom.Point) (geom.Point, bool) {
	nearest := shape.Nearest(p)
	nearest = nearest.Add(nearest.Sub(p).Unit().Scale(inset))
	return nearest, shape.Contains(nearest, 0)
}
