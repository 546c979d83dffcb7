package fleet

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/tour"
	"github.com/mxplan/mxplan/internal/vrp"
)

const (
	// From longRoute stops on, ruin and recreate is slow to change a route's outline.
	longRoute = 200
	// Such a route is annealed as a tour for so many sweeps, from a temperature that lets its outline form anew.
	untanglingSweeps      = 12
	untanglingTemperature = 0.6
)

// Untangled returns a solution whose long routes follow a short tour of their jobs and have no services, or nil if
// it has no such route. That is the first half of "route first, cluster second" (Beasley 1983). It ignores the resources.
func (f *Fleet) Untangled(ctx context.Context, solution vrp.Solution, random *rand.Rand) (untangled vrp.Solution) {
	if anyArc(f.places) || slices.ContainsFunc(f.Problem.Jobs, func(job vrp.Job) bool { return len(job.Stages) > 1 }) {
		return nil
	}
	for v, route := range solution {
		if len(route) < longRoute || f.vehicles[v].point == nil {
			continue
		}
		halts := slices.DeleteFunc(slices.Clone(route), func(h vrp.Halt) bool { return slices.Contains(f.Problem.Services, h.Node) })
		kind := f.Problem.Vehicles[v]
		problem, visits := tour.Problem{Start: f.spot(kind.From), End: f.spot(kind.To)}, make([]tour.Visit, len(halts))
		for i, h := range halts {
			problem.Regions, visits[i] = append(problem.Regions, f.spot(h.Place)), tour.Visit{Region: i, At: f.places[h.Place].at}
		}
		search := tour.NewSearch(problem, nil, random)
		search.Load(visits)
		search.Anneal(ctx, untanglingSweeps, untanglingTemperature)
		if untangled == nil {
			untangled = slices.Clone(solution)
		}
		untangled[v] = nil
		visits, _ = search.Best()
		for _, visit := range visits {
			untangled[v] = append(untangled[v], halts[visit.Region])
		}
	}
	return untangled
}

// spot returns a place as a shape, or nil if it is virtual.
func (f *Fleet) spot(place int) *geom.Shape {
	if place >= len(f.places) {
		return nil
	}
	shape, _ := geom.NewDisc(f.places[place].at, 0) // a place is finite
	return shape
}
