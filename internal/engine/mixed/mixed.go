// Package mixed is the default engine. It searches over skeletons, which say what happens in which
// order, and has package refine choose all the numbers of each promising one together.
//
// A first plan comes from cheapest insertion and the resolution of flaws, or else from forward
// search. Large-neighbourhood search under simulated annealing then improves it. Effort is counted
// in work and not in time, and threads meet after fixed amounts of it, so a run repeats exactly
// unless the clock cuts it short or the fallbacks race.
package mixed

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/proof"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/repair"
	"github.com/mxplan/mxplan/internal/rewrite"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// planner is the state of one run.
type planner struct {
	ctx     context.Context
	options engine.Options
	catalog *catalog.Catalog
	index   *repair.Index
	team    *team
	phases  *phases
	prover  *proof.Prover

	// given is Options.From, which options lacks, so that no part of the run takes it for its own.
	given     *engine.Given
	incumbent *engine.Incumbent
	// best is the skeleton that the search goes on from. It is the incumbent's, unless that was found
	// with none.
	best     candidate
	outcome  engine.Outcome
	builds   builds
	attempts attempts
	// explainer is nil in a trial.
	explainer *explainer
	// searched is the work of the forward searches that have ended.
	searched work.Amount
	// polishing is how long the last plan took to polish, which is time to leave before a deadline.
	polishing time.Duration
}

// Plan is an engine.Engine. It leaves a task with no real parameters to package forward, unless that is
// a problem of routing and nothing else.
func Plan(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	var start task.State
	isDiscrete := !slices.ContainsFunc(t.Actions, motion.HasChoice)
	if isDiscrete && !mayRoute(t) || t.Goal.IsNever() || !t.NewSimulator().Start(&start) {
		return forward.Plan(ctx, t, options)
	}
	p := newPlanner(ctx, options)
	p.analyse(t, start)
	if len(p.catalog.Goals) == 0 {
		return forward.Plan(ctx, t, options)
	}
	p.recruit(1)
	defer p.remember()
	if !isDiscrete {
		p.search()
	} else if !p.route() {
		return forward.Plan(ctx, t, options)
	}
	if bound, proved := p.incumbent.Bound(); proved {
		p.outcome.Bound, p.outcome.HasBound = bound, true
	}
	p.outcome.Stats = engine.Stats{Phases: p.phases.all, Passes: p.catalog.Restated.Applied, Moves: p.team.moves()}
	return p.outcome
}

func newPlanner(ctx context.Context, options engine.Options) *planner {
	p := &planner{ctx: ctx, options: options, incumbent: engine.NewIncumbent(options), best: noCandidate(), team: &team{}}
	p.given, p.options.From = options.From, nil
	p.phases = &phases{spent: p.spent}
	return p
}

func (p *planner) search() {
	explainer := p.newExplainer()
	improve := p.resume()
	if improve == nil {
		improve = p.begin()
	}
	explainer.conclude()
	if improve != nil && p.options.Effort != engine.FirstPlan {
		p.boundQuickly()
		improve(p.options.Effort)
	}
}

// begin finds a first plan from nothing. It returns nil if there is none to improve on.
func (p *planner) begin() improver {
	if p.incumbent.Found() && p.options.Effort == engine.FirstPlan {
		return nil
	}
	if d := p.startDispatch(false, nil); d != nil {
		return d.improve
	}
	if c := p.startCircuit(p.buildSkeleton); c != nil {
		return c.improve
	}
	if p.findFirst(); !p.best.found() {
		return nil
	}
	return p.improve
}

// remember hands on the leader's routes, once the run is over.
func (p *planner) remember() {
	if p.options.Memory != nil {
		p.options.Memory.Keep(p.team.leader().atlas)
	}
}

// spent returns the work of the whole run so far.
func (p *planner) spent() work.Amount {
	spent := p.team.spent() + p.searched
	if p.prover != nil {
		spent += p.prover.Spent()
	}
	return spent
}

// left returns what remains of the run's budget, but at least one unit, so that it can be handed on
// as the budget of a part.
func (p *planner) left() work.Amount { return max(p.options.Left(p.spent()), 1) }

// wantsMore reports whether a better plan is still to be sought.
func (p *planner) wantsMore() bool {
	return p.ctx.Err() == nil && p.options.Left(p.spent()) > 0 && !p.isProved()
}

func (p *planner) analyse(t *task.Task, start task.State) {
	defer p.phases.enter("analyse")()
	p.catalog = catalog.New(rewrite.Apply(t), start)
	p.index = repair.NewIndex(p.catalog)
}

// polishLoss is the share by which a polished plan may cost more than the rough one, which spends
// the optimiser's tolerance.
const polishLoss = 1e-6

// publish polishes a candidate that is the best so far, and offers its plan.
func (p *planner) publish(c candidate) {
	if !c.found() || c.merit() >= p.best.merit() {
		return
	}
	defer p.phases.enter("polish")()
	accepted := false
	if w := p.team.leader(); !c.isFitted {
		c = w.strip(c)
		started := time.Now()
		polished := w.polish(c)
		p.polishing = time.Since(started)
		accepted = polished.Cost <= c.cost+polishLoss*math.Abs(c.cost) && p.offer(polished.Steps, polished.Cost)
	}
	if accepted || p.offer(c.steps, c.cost) || c.cost >= p.incumbent.Cost() {
		p.best = c
	}
}

// Tidying a plan may take one part in tidyingShare of the work so far, and leastTidying besides.
const (
	tidyingShare = 20
	leastTidying = 5 * work.Millisecond
)

// offer gives the incumbent a valid plan, less the steps that can be dropped or merged at no cost, and
// reports whether it was taken.
func (p *planner) offer(steps []task.Step, cost float64) bool {
	if !(cost < p.incumbent.Cost()) {
		return false
	}
	w := p.team.leader()
	tidied, tidiedCost := refine.NewReplayer(p.catalog, w.atlas, w.meter).Tidy(steps, cost, leastTidying+w.meter.Spent()/tidyingShare)
	return p.incumbent.Offer(tidied, tidiedCost) || len(tidied) < len(steps) && p.incumbent.Offer(steps, cost)
}
