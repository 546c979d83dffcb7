package mixed

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/tour"
)

const (
	// longStretch is the length from which package tour beats the general search.
	longStretch = 9
	// shortStretch is the least that has more than one order, but for its reverse.
	shortStretch = 3

	// Each round has twice the sweeps of the last, from firstSweeps to mostSweeps. The search is
	// settled after staleRounds that each gain less than roundGain, once they have settledSweeps.
	firstSweeps   = 10
	mostSweeps    = 1 << 14
	settledSweeps = 300
	staleRounds   = 3
	roundGain     = 3e-4

	// printingTime is left before the deadline, besides half as long again as refining has taken.
	printingTime = 20 * time.Millisecond
)

// tourTemperatures holds the starting temperatures that the rounds take in turn. The first lets a
// tour's lanes through overlapping regions form anew; the second keeps its outline.
var tourTemperatures = []float64{1, 0.3}

// suitsTour reports whether a stretch is long, or else has a concave region and no estimate to choose
// among its parts, which the optimiser alone never leaves.
func (p *planner) suitsTour(s stretch) bool {
	if s.length() >= longStretch {
		return true
	}
	isConcave := func(stop skeleton.Stop) bool { return !stop.Op.Visits[0].Site.Shape.IsConvex() }
	return s.length() >= shortStretch && slices.ContainsFunc(p.best.Stops[s.from:s.to], isConcave) &&
		!p.team.leader().price(p.best.Draft).Priced
}

// improveTour reorders a free stretch, and reports whether that is all that there is to the
// skeleton. The orders that it finds are judged like any other skeleton.
func (p *planner) improveTour(s stretch) bool {
	defer p.phases.enter("tour")()
	p.recruit(p.options.Threads)
	d := p.best.Draft
	problem := s.asTour(d.Stops, p.catalog.Start)
	var best []tour.Visit
	for i, start := range d.Guess[s.from:s.to] {
		best = append(best, tour.Visit{Region: i, At: start.Place})
	}
	searches := make([]*tour.Search, len(p.team.workers))
	// A tour knows obstacles only by the detours between the middles of its regions.
	suffices := s.length() >= longStretch && p.team.leader().pricer.Detours(d.Stops, s.from) == nil
	shortest, stale, refining := math.Inf(1), 0, 2*p.polishing
	for round, sweeps := 0, firstSweeps; p.wantsMore(); round, sweeps = round+1, min(2*sweeps, mostSweeps) {
		ctx, cancel := leaving(p.ctx, refining+refining/2+printingTime)
		p.team.each(func(i int, w *worker) {
			if searches[i] == nil {
				searches[i] = tour.NewSearch(problem, w.pricer.Detours(d.Stops, s.from), w.random)
			}
			searches[i].Load(best)
			searches[i].Anneal(ctx, sweeps, p.temperature(tourTemperatures, round, i))
		})
		late := ctx.Err() != nil
		cancel()
		started, before := time.Now(), p.best.cost
		p.team.each(func(i int, w *worker) {
			visits, _ := searches[i].Best()
			w.judgeTour(s.reordered(d, visits))
		})
		p.publish(p.team.best())
		refining = max(refining, time.Since(started))
		for _, search := range searches {
			if visits, length := search.Best(); length < shortest {
				best, shortest = visits, length
			}
		}
		stale++
		if p.best.cost < before*(1-roundGain) {
			stale = 0
		}
		settled := stale >= staleRounds && sweeps >= settledSweeps
		if late || settled && (p.options.Effort == engine.UntilSettled || !suffices) {
			break
		}
	}
	return suffices && !p.index.HasAlternatives(d.Stops)
}

// leaving returns a context that ends in time to leave a margin before its parent.
func leaving(parent context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := parent.Deadline(); ok {
		return context.WithDeadline(parent, deadline.Add(-margin))
	}
	return context.WithCancel(parent)
}

// judgeTour refines every order, since samples of overlapping regions price it too coarsely.
func (w *worker) judgeTour(d skeleton.Draft) {
	// An order that was judged before may now pass through other parts of its regions.
	delete(w.verdicts, d.Stops.Hash())
	w.editor.Load(d)
	if score, flaw := w.judge(math.Inf(1)); flaw == nil && w.price(d).Sure {
		w.shortlist.insist(d, score)
		w.refineShortlist(0)
	}
}
