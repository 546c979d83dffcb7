package transit

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/dubins"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A tour is annealed in laps of lapEdits for each site, from lapTemperature. It ends after staleLaps that gain nothing.
	lapEdits, lapTemperature, staleLaps = 4, 0.3, 4
	// sameHeading is in radians.
	sameHeading = 1e-9
)

// Visit is where a tour meets the site with some index, and the way there.
type Visit struct {
	Site int
	Pose
	Way []geom.Point
}

// Tour returns a short curved tour through some sites, between two poses of which the second may be nil. Its last visit is
// then to that pose, as one more site. It returns nil if it finds none.
func (f *Finder) Tour(ctx context.Context, from Pose, sites []*geom.Shape, to *Pose, random *rand.Rand, effort work.Amount) (visits []Visit) {
	l := f.levels[0]
	problem := &dubins.Problem{Vehicle: f.vehicle, Head: 1, Stops: []dubins.Stop{stopAt(from)}, Obstacles: f.obstacles, Fences: f.fences, Clearance: l.clearance}
	for _, site := range sites {
		problem.Stops = append(problem.Stops, dubins.Stop{Shapes: []*geom.Shape{site}})
	}
	if to != nil {
		problem.Stops, problem.Tail = append(problem.Stops, stopAt(*to)), 1
	}
	var space dubins.Space
	if len(f.obstacles)+len(f.fences) > 0 {
		space = onward{l.space, func() bool { return ctx.Err() != nil }}
	}
	budget, search := f.meter.Allow(effort), dubins.NewSearch(problem, space, random, f.meter)
	best := search.Build(ctx)
	if math.IsInf(best.Cost, 1) {
		return nil
	}
	for stale := 0; stale < staleLaps && budget.Lasts() && ctx.Err() == nil; stale++ {
		if next := search.Anneal(ctx, best, lapEdits*len(sites), lapTemperature); next.Cost < best.Cost*(1-sameHeading) {
			best, stale = next, -1
		}
	}
	var before Pose
	for i, v := range search.Visits(best) {
		pose := Pose{v.Pose.At, v.Pose.Forward()}
		if i > 0 {
			visits = append(visits, Visit{v.Stop - 1, pose, f.chords(0, before, pose.At, v.Arcs)})
		}
		before = pose
	}
	return visits
}

func stopAt(p Pose) dubins.Stop {
	spot, _ := geom.NewDisc(p.At, 0) // a pose is finite
	stop := dubins.Stop{Shapes: []*geom.Shape{spot}}
	if p.Heading != (geom.Point{}) {
		stop.Headings = []float64{p.Heading.Angle()}
		stop.Allows = func(q dubins.Pose) bool { return q.Forward().Distance(p.Heading) < sameHeading }
	}
	return stop
}
