package mixed

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/repair"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/terrain"
)

const (
	// With more than mostAdrift of its places lost, as when the start has moved, a plan's others are not to be trusted.
	mostAdrift = 0.1
	// A way is kept unless the shortest route saves more than slackWay of its length.
	slackWay = 1e-3
)

// seam is the state of a stitching.
type seam struct {
	*worker
	script *refine.Script
	given  repair.Salvage
	runs   []itinerary.Run
	// at holds where each point was last meant to arrive, which the rounding of its steps may miss.
	at map[*structure.Point]geom.Point
}

// stitch writes a plan of a mended draft without the optimiser. Each visit stays where it was, and each way that is
// still clear and short keeps its steps, so the work and the change are both local.
func (w *worker) stitch(c *catalog.Catalog, d skeleton.Draft, given repair.Salvage) refine.Result {
	s := &seam{
		worker: w, script: refine.NewReplayer(c, w.atlas, w.meter).NewScript(), given: given,
		runs: w.pricer.LayOut(d.Stops), at: map[*structure.Point]geom.Point{},
	}
	if !canStitch(d.Stops, s.runs) || !s.keepPlaces(d) {
		return s.script.Abandon()
	}
	for _, p := range c.Points.All {
		s.at[p] = p.In(c.Start.Values)
	}
	next := 0
	for i, stop := range d.Stops {
		for ; next < len(s.runs) && s.runs[next].Stop == i; next++ {
			if !s.travel(next) {
				return s.script.Abandon()
			}
		}
		if op := stop.Op; op.Action != nil && op.Leg == nil && !s.script.Take(op.Action, d.Params(i)) {
			return s.script.Abandon()
		}
	}
	return s.script.FinishAsItIs()
}

// canStitch reports whether there are runs, and each is that of a simple leg to a site, or else is not needed.
func canStitch(stops skeleton.Skeleton, runs []itinerary.Run) bool {
	return len(runs) > 0 && !stops.Steers() && !slices.ContainsFunc(runs, func(run itinerary.Run) bool {
		return !run.Leg.IsSimple() || run.Site == nil && !stops[run.Stop].Op.IsGoal()
	})
}

// keepPlaces ends each run where the given plan did, if that will still do. It reports whether most do.
func (s *seam) keepPlaces(d skeleton.Draft) bool {
	adrift := 0
	for i := range s.runs {
		run := &s.runs[i]
		if run.Site == nil {
			continue
		}
		switch op := d.Stops[run.Visitor].Op; {
		case op.IsGoal():
			run.To = s.given.Ends[run.Leg.Point]
		case op.Visits[0].Point == run.Leg.Point:
			run.To = d.Guess[run.Visitor].Place
		default:
			continue
		}
		if _, wasThere := s.given.Ways[repair.Arrival{Point: run.Leg.Point, At: run.To}]; wasThere {
			if run.Placed = run.Site.Contains(run.To, pddl.Tolerance); !run.Placed {
				adrift++
			}
		}
	}
	return float64(adrift) <= mostAdrift*float64(len(s.runs))
}

// travel writes out a run, and reports whether it could.
func (s *seam) travel(number int) bool {
	run := &s.runs[number]
	if run.Site == nil {
		return true
	}
	point := run.Leg.Point
	from := s.at[point]
	if way := s.given.Ways[repair.Arrival{Point: point, At: run.To}]; run.Placed && way.From == from && s.isTaut(run, way) && s.script.Repeat(way.Steps, point, run.Terrain) {
		s.at[point] = run.To
		return true
	}
	if !run.Placed || !run.Terrain.Space.Free(run.To) {
		run.To = s.choosePlace(number, from)
	}
	s.at[point] = run.To
	return s.script.Travel(run.Leg, run.Terrain, run.To, 1)
}

// isTaut is false for a way that passes by a visit or an obstacle which is gone.
func (s *seam) isTaut(run *itinerary.Run, way repair.Way) bool {
	least := way.Length * (1 - slackWay)
	return way.From.Distance(run.To) >= least || geom.PathLength(run.Terrain.PathBetween(way.From, run.To)) >= least
}

// choosePlace returns the sample of a run's site that is best between a place and the point's next visit.
func (s *seam) choosePlace(number int, from geom.Point) geom.Point {
	run := &s.runs[number]
	samples := s.atlas.SamplesOf(run.Site, run.Terrain)
	costs := slices.Clone(s.atlas.Table(run.Terrain, &terrain.Samples{Points: []geom.Point{from}}, samples))
	later := s.runs[number+1:]
	if i := slices.IndexFunc(later, func(r itinerary.Run) bool { return r.Leg.Point == run.Leg.Point }); i >= 0 && later[i].Site != nil {
		next := &later[i]
		targets := &terrain.Samples{Points: []geom.Point{next.To}}
		if !next.Placed || !next.Terrain.Space.Free(next.To) {
			targets = s.atlas.SamplesOf(next.Site, next.Terrain)
		}
		for j, row := range slices.Collect(slices.Chunk(s.atlas.Table(next.Terrain, samples, targets), len(targets.Points))) {
			costs[j] += min(slices.Min(row), math.MaxFloat32)
		}
	}
	return samples.Points[slices.Index(costs, slices.Min(costs))]
}
