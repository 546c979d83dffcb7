package mixed

import (
	"context"
	"math"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/fleet"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/vrp"
	"github.com/mxplan/mxplan/internal/work"
)

// dispatch is the state of a search for routes with resources.
type dispatch struct {
	*planner
	fleet     *fleet.Fleet
	newSearch func(w *worker) *vrp.Search
	searches  []*vrp.Search
	// routes is the best solution, and routesCost its cost as package vrp reckons it.
	routes     vrp.Solution
	routesCost float64
	// isExact says that the routing problem is the whole task, and that each plan has borne that out by
	// costing offset more than its routes.
	isExact bool
	offset  float64
	// isWritten says that some routes have made a plan, and isRefined that the optimiser has had the best.
	isWritten, isRefined bool
	// writing is how long a plan took to write and validate, and refining how long the optimiser took.
	writing, refining time.Duration
}

const (
	// A feasible solution gets firstEdits for each job, at a temperature that is low enough to keep most
	// of the construction.
	firstEdits       = 60
	firstTemperature = 0.1

	// The first round has roundEdits for each job, and each has roundGrowth times the last one's. The
	// search is settled after staleDispatches that each gain less than roundGain.
	roundEdits      = 4
	roundGrowth     = 3
	mostRoundEdits  = 3000
	staleDispatches = 2
	// It is not settled before a round has had settledEdits for each job.
	settledEdits = 100
	// It is also settled by one round that takes longRound and gains less than longRoundGain, since the next
	// would take three times as long.
	longRound     = work.Second
	longRoundGain = 3e-3

	// With fewer than fewJobs the general search soon finds the best plan by itself, so no round before it
	// has more than briefEdits. From manyJobs on, it no longer finds what the routing search has not.
	fewJobs    = 12
	briefEdits = 40
	manyJobs   = 60
	// routesError allows for the margin on ways round obstacles.
	routesError = 1e-3
	// The optimiser is not worth its time where the places in the sites decide less than leastLeeway of the length.
	// Below slightLeeway they are too little to change the best routes.
	leastLeeway  = 1e-4
	slightLeeway = 0.02
)

// dispatchTemperatures holds the starting temperatures that the rounds take in turn.
var dispatchTemperatures = []float64{1, 0.3}

// stretches are the multiples of their least times that the moves take, as one after another leaves no
// feasible routes.
var stretches = []float64{1, 1.25, 1.6, 2.2, 4}

// startDispatch returns a search that has found a plan, or nil if the task is not one of routing or the
// search has failed. With onlyExact, it must be nothing but routing. It starts from a draft, unless that is nil.
func (p *planner) startDispatch(onlyExact bool, from *skeleton.Draft) *dispatch {
	defer p.phases.enter("dispatch")()
	for _, stretch := range stretches {
		f := fleet.Derive(p.ctx, p.catalog, p.team.leader().atlas, stretch)
		if f == nil || onlyExact && !f.Exact {
			break
		}
		if d := p.newDispatch(f); d.findPlan(from) {
			return d
		}
		if !f.GainsBySlowing {
			break
		}
	}
	return nil
}

// mayRoute is a quick test of a task with no real parameters. Forward search solves one with few goals
// to a proved optimum.
func mayRoute(t *task.Task) bool {
	hops := 0
	for _, a := range t.Actions {
		if len(a.Effects) > 0 && len(a.Effects[0].Add) == 1 && len(a.Effects[0].Delete) == 1 && len(a.Effects[0].Updates) > 0 {
			hops++
		}
	}
	goals := len(t.Goal.True) + len(t.Goal.False) + len(t.Goal.Choices)
	return goals >= fewJobs && hops >= goals && !t.IsDurative()
}

// route plans a task that is one of routing and nothing else, and reports whether it was.
func (p *planner) route() bool {
	var d *dispatch
	if p.given != nil {
		done := p.given.Use()
		d = p.startDispatch(true, new(p.team.leader().editor.Salvage(p.given.Sequence()).Draft))
		done()
	}
	if d == nil {
		d = p.startDispatch(true, nil)
	}
	if d != nil && p.options.Effort != engine.FirstPlan {
		d.anneal(p.options.Effort, math.MaxInt)
	}
	return d != nil
}

func (p *planner) newDispatch(f *fleet.Fleet) *dispatch {
	newSearch := vrp.NewSearches(f.Problem)
	d := &dispatch{planner: p, fleet: f, routesCost: math.Inf(1), isExact: f.Exact}
	d.newSearch = func(w *worker) *vrp.Search { return newSearch(w.random, w.meter) }
	d.searches = append(d.searches, d.newSearch(p.team.leader()))
	return d
}

func (d *dispatch) findPlan(from *skeleton.Draft) bool {
	if from == nil {
		d.searches[0].Complete(d.ctx)
	} else {
		d.searches[0].Mend(d.ctx, d.fleet.Read(*from))
	}
	d.searches[0].Anneal(d.ctx, firstEdits*len(d.fleet.Problem.Jobs), firstTemperature, true)
	if d.collect(); d.routes != nil && !d.isWritten {
		d.refine()
	}
	return d.isWritten || d.routes != nil && d.best.found()
}

// collect takes the best routes of any search, and offers their plan.
func (d *dispatch) collect() {
	before := d.routesCost
	for _, s := range d.searches {
		if routes, cost := s.Best(); cost < d.routesCost {
			d.routes, d.routesCost, d.isRefined = routes, cost, false
		}
	}
	if d.routesCost < before {
		w, started := d.team.leader(), time.Now()
		plan := d.fleet.Write(d.routes, refine.NewReplayer(d.catalog, w.atlas, w.meter))
		if plan.Found() && (plan.Cost >= d.incumbent.Cost() || d.incumbent.Offer(plan.Steps, plan.Cost)) {
			d.isWritten = true
		}
		if math.IsInf(before, 1) {
			d.offset = plan.Cost - d.routesCost
		}
		d.isExact = d.isExact && math.Abs(plan.Cost-d.routesCost-d.offset) <= routesError*math.Abs(plan.Cost)
		d.writing = max(d.writing, time.Since(started))
	}
}

// refine hands the best routes to the optimiser, which chooses the places and the amounts, and to the
// resolution of flaws, which mends what the routing problem did not know of.
func (d *dispatch) refine() {
	if d.isRefined {
		return
	}
	w, started := d.team.leader(), time.Now()
	if w.editor.Mend(d.fleet.Draft(d.routes)) {
		w.resolve(givenPatience)
		d.publish(w.best)
	}
	d.isRefined, d.refining = true, max(d.refining, time.Since(started))
}

// needsOptimiser reports whether the plan of some routes can be bettered without changing them.
func (d *dispatch) needsOptimiser() bool {
	return !d.isExact || d.fleet.Leeway(d.routes) > leastLeeway
}

// improve anneals the routes in ever longer rounds. Where the task has more to it than they show, the
// general search has its turn too, and on a small task the larger share.
func (d *dispatch) improve(effort engine.Effort) {
	d.untangle()
	jobs := len(d.fleet.Problem.Jobs)
	suffices := func() bool { return jobs >= manyJobs || d.isExact && d.fleet.Leeway(d.routes) < slightLeeway }
	if jobs < fewJobs && !suffices() {
		if d.anneal(engine.UntilSettled, briefEdits); d.best.found() {
			d.planner.improve(effort)
			return
		}
	}
	if effort == engine.UntilSettled || !suffices() {
		d.anneal(engine.UntilSettled, math.MaxInt)
	}
	if !suffices() && d.best.found() && d.wantsMore() {
		d.planner.improve(engine.UntilSettled)
	} else if effort == engine.UntilSettled || d.options.Gap > 0 {
		d.searchBound()
	}
	if effort == engine.WholeLimit {
		d.anneal(effort, math.MaxInt)
	}
}

// untangle tries long routes in the order of a tour.
func (d *dispatch) untangle() {
	defer d.phases.enter("dispatch")()
	ctx, cancel := leaving(d.ctx, 2*d.writing+printingTime)
	defer cancel()
	if routes := d.fleet.Untangled(ctx, d.routes, d.team.leader().random); routes != nil {
		d.searches[0].Adopt(routes)
		d.collect()
	}
}

func (d *dispatch) anneal(effort engine.Effort, mostEdits int) {
	defer d.phases.enter("dispatch")()
	stale := 0
	for round, edits := 0, roundEdits; edits <= mostEdits && d.wantsMore(); round, edits = round+1, min(roundGrowth*edits, mostRoundEdits) {
		if d.team.leader().meter.Spent() > soloWork {
			d.recruit(d.options.Threads)
		}
		before, budget := d.incumbent.Cost(), d.team.leader().meter.Allow(longRound)
		ctx, cancel := leaving(d.ctx, 2*(d.writing+d.refining)+printingTime)
		d.runRound(ctx, round, edits*len(d.fleet.Problem.Jobs))
		isLate := ctx.Err() != nil
		cancel()
		if d.collect(); d.needsOptimiser() {
			d.refine()
		}
		if stale++; before-d.incumbent.Cost() > roundGain*math.Abs(before) {
			stale = 0
		}
		isSpent := !budget.Lasts() && before-d.incumbent.Cost() < longRoundGain*math.Abs(before)
		if isLate || effort == engine.UntilSettled && (isSpent || stale >= staleDispatches && edits >= settledEdits) {
			return
		}
	}
}

func (d *dispatch) runRound(ctx context.Context, round, edits int) {
	for _, w := range d.team.workers[len(d.searches):] {
		d.searches = append(d.searches, d.newSearch(w))
	}
	d.team.each(func(i int, _ *worker) {
		d.searches[i].Load(d.routes)
		d.searches[i].Anneal(ctx, edits, d.temperature(dispatchTemperatures, round, i), false)
	})
}
