package mixed

import (
	"cmp"
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/tour"
)

// stretch is a run of stops that one point may make in any order.
type stretch struct {
	from, to int
	point    *analysis.Point
}

// minStretch is the length from which package tour beats the general search.
const minStretch = 9

// suitsTour reports whether a stretch is long, or else has a concave region and no sketch to choose
// among its parts, which the optimiser alone never leaves.
func (p *planner) suitsTour(s stretch) bool {
	isConcave := func(stop refine.Stop) bool { return !stop.Op.Visits[0].Site.Shape.IsConvex() }
	return s.to-s.from >= minStretch ||
		s.to-s.from >= 3 && slices.ContainsFunc(p.best.stops[s.from:s.to], isConcave) && !p.workers[0].refiner.Sketch(p.best.stops).Priced
}

// freeStretch finds the longest run of stops that only visit a region and provide facts which none
// of them reads.
func freeStretch(stops refine.Skeleton) stretch {
	var best, run stretch
	read, written := map[task.Fact]bool{}, map[task.Fact]bool{}
	for at, stop := range stops {
		op := stop.Op
		free := op.Plain && !op.Alters && !op.IsGoal() && len(op.Effects) <= 1 && op.Rest.IsEmpty() &&
			len(op.Visits) == 1 && op.Visits[0].Site.Shape != nil &&
			len(op.Approach) == 1 && op.Approach[0].Direct && op.Approach[0].Gauge == nil && len(op.Delete) == 0
		if !free {
			run = stretch{}
			continue
		}
		// A fact that a stop needs and adds again, as a durative action does, orders nothing.
		adds := slices.DeleteFunc(slices.Clone(op.Add), func(f task.Fact) bool { return slices.Contains(op.Pre.True, f) })
		needs := slices.Concat(op.Pre.True, op.Pre.False)
		if run.point != op.Visits[0].Point || slices.ContainsFunc(needs, func(f task.Fact) bool { return written[f] }) ||
			slices.ContainsFunc(adds, func(f task.Fact) bool { return read[f] }) {
			run = stretch{from: at, point: op.Visits[0].Point}
			clear(read)
			clear(written)
		}
		for _, f := range needs {
			read[f] = true
		}
		for _, f := range adds {
			written[f] = true
		}
		if run.to = at + 1; run.to-run.from > best.to-best.from {
			best = run
		}
	}
	return best
}

// tourProblem states a stretch as a tour between what comes before it and what comes after.
func (p *planner) tourProblem(stops refine.Skeleton, s stretch) tour.Problem {
	var problem tour.Problem
	siteOf := func(stop refine.Stop) *geom.Shape {
		for _, visit := range stop.Op.Visits {
			if visit.Point == s.point {
				return visit.Site.Shape
			}
		}
		return nil
	}
	for _, stop := range stops[s.from:s.to] {
		problem.Regions = append(problem.Regions, siteOf(stop))
	}
	problem.Start, _ = geom.NewDisc(s.point.In(p.index.Start.Values), 0)
	for _, stop := range stops[:s.from] {
		if site := siteOf(stop); site != nil || slices.Contains(stop.Op.Writes, s.point.X) {
			problem.Start = site
		}
	}
	for _, stop := range slices.Backward(stops[s.to:]) {
		// A free start with a condition on the end, but no region for it, is taken for a return.
		if site := siteOf(stop); site != nil || slices.Contains(stop.Op.Reads, s.point.X) {
			problem.End, problem.Closed = site, len(stop.Op.Visits) == 0 && problem.Start == nil
		}
	}
	return problem
}

// improveTour reorders a free stretch, and reports whether that is all that there is to the
// skeleton. The orders that it finds are judged like any other skeleton.
func (p *planner) improveTour(s stretch) bool {
	stops := p.best.stops
	for len(p.workers) < p.teamSize() {
		p.addWorker()
	}
	problem := p.tourProblem(stops, s)
	var best []tour.Visit
	for i, stop := range stops[s.from:s.to] {
		best = append(best, tour.Visit{Region: i, At: stop.Place})
	}
	searches := make([]*tour.Search, len(p.workers))
	shortest, stale, suffices, refining := math.Inf(1), 0, true, 2*p.polishing
	for round, sweeps := 0, 10; p.ctx.Err() == nil && !p.isProved(); round, sweeps = round+1, min(sweeps*2, 1<<14) {
		ctx, cancel := leaving(p.ctx, 3*refining/2)
		together(len(p.workers), func(i int) {
			if w := p.workers[i]; searches[i] == nil {
				searches[i] = tour.NewSearch(problem, w.refiner.Detours(stops, s.from), w.random)
			}
			searches[i].Load(best)
			searches[i].Anneal(ctx, sweeps, tourHeat[(round+i)%len(tourHeat)])
		})
		late := ctx.Err() != nil
		cancel()
		started, before := time.Now(), p.best.cost
		together(len(p.workers), func(i int) { p.workers[i].judgeTour(stops, s, searches[i]) })
		p.publishBest()
		refining = max(refining, time.Since(started))
		for _, search := range searches {
			if visits, length := search.Best(); length < shortest {
				best, shortest = visits, length
			}
		}
		if stale++; p.best.cost < before*(1-3e-4) {
			stale = 0
		}
		suffices = len(best) >= minStretch && p.workers[0].refiner.Detours(stops, s.from) == nil
		if late || stale >= 3 && sweeps >= 300 && (p.options.Effort == engine.UntilSettled || !suffices) {
			break
		}
	}
	return suffices && !p.index.HasAlternatives(stops)
}

// tourHeat holds the starting temperatures that the rounds take in turn. The first melts the tour,
// so that its lanes through overlapping regions can form anew; the second keeps its outline.
var tourHeat = []float64{1, 0.3}

// leaving returns a context that ends in time to leave a margin, and a little more, before its parent.
func leaving(parent context.Context, margin time.Duration) (context.Context, context.CancelFunc) {
	if deadline, ok := parent.Deadline(); ok {
		return context.WithDeadline(parent, deadline.Add(-margin-20*time.Millisecond))
	}
	return context.WithCancel(parent)
}

func (w *worker) judgeTour(stops refine.Skeleton, s stretch, search *tour.Search) {
	visits, _ := search.Best()
	ordered := slices.Clone(stops)
	for i, visit := range visits {
		ordered[s.from+i] = stops[s.from+visit.Region]
		ordered[s.from+i].Place = visit.At
	}
	// An order that was judged before may now pass through other parts of its regions.
	hash, _ := fingerprint(ordered)
	delete(w.verdicts, hash)
	w.editor.Load(ordered)
	// Every order is refined, since samples of overlapping regions price it too coarsely.
	if score, flaw := w.judge(math.Inf(1)); flaw == nil && w.refiner.Sketch(ordered).Sure {
		w.shortlist, w.leastScore = append(w.shortlist[:0], candidate{stops: ordered, score: score}), score
		w.refineShortlist(0)
	}
}

func (p *planner) publishBest() {
	p.publish(slices.MinFunc(p.workers, func(a, b *worker) int { return cmp.Compare(a.best.merit(), b.best.merit()) }).best)
}
