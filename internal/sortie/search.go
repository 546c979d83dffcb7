package sortie

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/vrp"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The first round makes firstEdits for each task, and each later one roundGrowth times more, up to mostRoundWork.
	firstEdits, roundGrowth = 10, 2
	mostRoundWork           = work.Second / 10
	// The search ends after patience rounds that gain under leastGain, or after mostWork. While limits leave it no routes, it goes
	// on for so many times longer.
	patience, leastGain = 4, 1e-3
	mostWork            = work.Second / 2
	withoutRoutes       = 8
	// A round cools from temperature times the cost of a typical way.
	temperature = 2
)

// search improves the routes, or finds some, from an order for each vehicle.
func (s *planner) search(ctx, hurry context.Context, orders [][]stop, options Options) {
	if s.best != nil && hurry.Err() != nil {
		return
	}
	if s.best != nil {
		for v := range orders {
			orders[v] = s.best[v].stops
		}
	}
	r := s.newRouting(orders)
	if r == nil || len(s.tasks) == 0 {
		return
	}
	randoms, meters := make([]*rand.Rand, options.Threads), make([]work.Meter, options.Threads)
	for i := range randoms {
		randoms[i] = rand.New(rand.NewPCG(options.Seed, uint64(i)))
	}
	if s.best == nil && slices.ContainsFunc(s.Jobs, func(j Job) bool { return !j.isPlain() }) {
		orders = make([][]stop, len(orders))
	}
	begun := s.meter.Spent()
	for idle, edits := 0, firstEdits*len(s.tasks); ; {
		effort, lasting := options.Effort, hurry
		if s.best == nil {
			if effort, lasting = max(effort, 1), ctx; s.hasLimits() {
				effort = max(effort, withoutRoutes)
			}
		} else {
			for v := range orders {
				orders[v] = s.best[v].stops
			}
		}
		before, spent := costOf(s.best), meters[0].Spent()
		if lasting.Err() != nil || float64(idle) >= patience*effort || float64(spent+s.meter.Spent()-begun) >= effort*float64(mostWork) {
			return
		}
		orders = r.round(lasting, orders, edits, randoms, meters)
		if idle++; costOf(s.best) < before*(1-leastGain) {
			idle = 0
		}
		if roundGrowth*(meters[0].Spent()-spent) < mostRoundWork {
			edits *= roundGrowth
		}
	}
}

// round anneals some orders on each thread, and offers the results. It returns the orders to go on from if none was feasible.
func (r *routing) round(ctx context.Context, orders [][]stop, edits int, randoms []*rand.Rand, meters []work.Meter) [][]stop {
	start := r.solutionOf(orders)
	r.ordersOf(start)
	newSearch, results := vrp.NewSearches(r.problem), make([]vrp.Solution, len(randoms))
	work.Together(len(randoms), func(i int) {
		search := newSearch(randoms[i], &meters[i])
		search.Adopt(start)
		search.Complete(ctx)
		search.Anneal(ctx, edits, temperature, false)
		if results[i], _ = search.Best(); results[i] == nil {
			results[i] = search.Current()
		}
	})
	for _, result := range results {
		var isWhole bool
		if orders, isWhole = r.ordersOf(result); isWhole {
			r.offer(orders)
		}
	}
	return orders
}
