package mixed

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/dubins"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/pose"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
)

// circuit is the state of a search for a tour by a vehicle that cannot turn on the spot.
type circuit struct {
	*planner
	course *pose.Course
	// searches has one for each worker and gear, and tours the best in each gear.
	searches [][]*dubins.Search
	tours    []dubins.Tour
	// refined lists the costs of the tours that the optimiser has had, and refining is the longest that it took.
	refined  []float64
	refining time.Duration
}

const (
	// The first round has firstLapEdits for each stop, and each has twice the last one's up to mostLapEdits.
	firstLapEdits = 4
	mostLapEdits  = 64
	// A tour of few stops counts as one of fewestStops, for its ways round obstacles.
	fewestStops = 4
	// The search is settled after staleLaps, and one more for every stopsPerLap, that each gain less than roundGain.
	staleLaps   = 4
	stopsPerLap = 3
	// Up to shortTour stops, the search for manoeuvres has a turn too. A turn that the arcs miss by a hair costs
	// them a whole loop, which is much of such a tour.
	shortTour = 6
	// The optimiser gains up to about promisingTour on a tour, and takes two within sameTour for the same.
	promisingTour = 1.015
	sameTour      = 1e-4
)

// lapTemperatures holds the starting temperatures that the rounds take in turn.
var lapTemperatures = []float64{0.3, 1, 0.1}

// startCircuit returns a search that has found a plan, or nil if the task is no such tour or the search
// has failed. The first tour has the order of a skeleton.
func (p *planner) startCircuit(order func() skeleton.Skeleton) *circuit {
	w := p.team.leader()
	defer p.phases.enter("circuit")()
	course := pose.Derive(p.catalog, w.atlas, w.meter, order)
	if course == nil {
		return nil
	}
	c := &circuit{planner: p, course: course}
	for gear, s := range c.searchesOf(0) {
		tour := s.Build(p.ctx)
		if c.tours = append(c.tours, tour); !p.best.found() && !math.IsInf(tour.Cost, 1) {
			c.tours[gear] = s.Anneal(p.ctx, tour, len(course.Problems[gear].Stops), lapTemperatures[0])
			c.refine(gear, c.tours[gear])
		}
	}
	if !p.best.found() {
		return nil
	}
	return c
}

// buildSkeleton returns one that is logically valid, or nil.
func (p *planner) buildSkeleton() skeleton.Skeleton {
	if e := p.team.leader().editor; e.Build(0) {
		return e.Draft().Stops
	}
	return nil
}

func (c *circuit) searchesOf(worker int) []*dubins.Search {
	for _, w := range c.team.workers[min(len(c.searches), worker+1) : worker+1] {
		var own []*dubins.Search
		for _, problem := range c.course.Problems {
			own = append(own, dubins.NewSearch(problem, c.course.Space(w.atlas), w.random, w.meter))
		}
		c.searches = append(c.searches, own)
	}
	return c.searches[worker]
}

// refine writes a tour as steps, as few as the optimiser can make a plan of, and publishes that.
func (c *circuit) refine(gear int, tour dubins.Tour) {
	if slices.ContainsFunc(c.refined, func(cost float64) bool { return math.Abs(cost-tour.Cost) < sameTour*cost }) {
		return
	}
	c.refined = append(c.refined, tour.Cost)
	w, started := c.team.leader(), time.Now()
	visits := c.searches[0][gear].Visits(tour)
	for slack := 0; slack < pose.Slacks && c.ctx.Err() == nil; slack++ {
		d := c.course.Draft(gear, visits, slack)
		if !c.incumbent.Found() {
			c.offerAsItIs(d)
		}
		result := w.refine(d, refine.Rough, math.Inf(1))
		if result.Found() {
			w.keep(d, withTieBreak(result.Cost, d.Len()), result)
			c.publish(w.best)
			break
		}
	}
	c.refining = max(c.refining, time.Since(started))
}

// offerAsItIs offers a draft's own numbers, which make a plan where the steps are exact arcs.
func (c *circuit) offerAsItIs(d skeleton.Draft) {
	w := c.team.leader()
	replayer := refine.NewReplayer(c.catalog, w.atlas, w.meter)
	script := replayer.NewScript()
	for i, stop := range d.Stops {
		if op := stop.Op; op.Action != nil && (op.Leg != nil || !script.Take(op.Action, d.Params(i))) {
			return
		}
	}
	if plan := script.Finish(); plan.Found() && replayer.KeepsClearance(plan.Steps) {
		c.offer(plan.Steps, plan.Cost)
	}
}

// improve anneals the tours in rounds. Where the task has more to it than they show, the general search
// then has its turn.
func (c *circuit) improve(effort engine.Effort) {
	c.anneal(engine.UntilSettled)
	if !c.course.Exact {
		c.planner.improve(effort)
		return
	}
	if len(c.course.Problems[0].Stops) <= shortTour && c.best.found() && c.team.leader().steering() != nil {
		c.improveManoeuvres()
	}
	if c.searchBound(); effort == engine.WholeLimit {
		c.anneal(effort)
	}
}

func (c *circuit) anneal(effort engine.Effort) {
	defer c.phases.enter("circuit")()
	stops, stale := len(c.course.Problems[0].Stops), 0
	for round, edits := 0, firstLapEdits; c.wantsMore(); round, edits = round+1, min(2*edits, mostLapEdits) {
		if c.team.leader().meter.Spent() > soloWork {
			c.recruit(c.options.Threads)
		}
		gear, before := round%len(c.tours), c.incumbent.Cost()
		isLate := c.runRound(gear, round/len(c.tours), edits*max(stops, fewestStops))
		if stale++; before-c.incumbent.Cost() > roundGain*math.Abs(before) {
			stale = 0
		}
		if isLate || effort == engine.UntilSettled && stale >= staleLaps+stops/stopsPerLap {
			return
		}
	}
}

// runRound has each worker anneal the best tour in a gear, and reports whether the time ran out.
func (c *circuit) runRound(gear, round, edits int) (isLate bool) {
	if math.IsInf(c.tours[gear].Cost, 1) {
		return false
	}
	ctx, cancel := leaving(c.ctx, c.refining+printingTime)
	defer cancel()
	found := make([]dubins.Tour, len(c.team.workers))
	c.searchesOf(len(found) - 1)
	c.team.each(func(i int, _ *worker) {
		found[i] = c.searches[i][gear].Anneal(ctx, c.tours[gear], edits, lapTemperatures[(round+i)%len(lapTemperatures)])
	})
	slices.SortFunc(found, func(a, b dubins.Tour) int { return cmp.Compare(a.Cost, b.Cost) })
	if found[0].Cost < c.tours[gear].Cost {
		c.tours[gear] = found[0]
	}
	for _, tour := range found {
		if tour.Cost < promisingTour*c.tours[gear].Cost {
			c.refine(gear, tour)
		}
	}
	return ctx.Err() != nil
}
