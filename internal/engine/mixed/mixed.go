// Package mixed is the default engine. It searches over skeletons, which say what happens in which
// order, and has package refine choose all the numbers of each promising one together.
package mixed

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/proof"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// Effort is counted in work, not in time, so that a run repeats exactly. These are rough equivalents.
const (
	millisecond = 100_000
	second      = 1000 * millisecond
)

// planner is the state of one run.
type planner struct {
	ctx     context.Context
	options engine.Options
	index   *skeleton.Index
	workers []*worker
	prover  *proof.Prover
	// best is the skeleton of the cheapest plan so far, and cost is that of the last one accepted.
	best    candidate
	cost    float64
	outcome engine.Outcome
	// builds counts the tries at a skeleton from nothing, and mended those that were logically valid.
	builds, mended int
	puzzling       bool
	// polishing is how long the last plan took to polish, which is time to leave before a deadline.
	polishing time.Duration
}

// Plan is an engine.Engine. It leaves a task with no real parameters to package forward.
func Plan(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	var start task.State
	if !slices.ContainsFunc(t.Actions, hasChoice) || t.Goal.IsNever() || !t.NewSimulator().Start(&start) {
		return forward.Plan(ctx, t, options)
	}
	a := analysis.New(t, start)
	if len(a.Goals) == 0 {
		return forward.Plan(ctx, t, options)
	}
	p := &planner{ctx: ctx, options: options, index: skeleton.NewIndex(a), cost: math.Inf(1), best: noCandidate()}
	p.addWorker()
	p.findFirst()
	if p.best.found() && options.Effort != engine.FirstPlan {
		p.raiseBound(p.proofs().QuickBound(50 * millisecond))
		p.improve()
	}
	return p.outcome
}

func hasChoice(action *task.Action) bool {
	return slices.ContainsFunc(action.Params, func(bounds expr.Interval) bool { return bounds.Low < bounds.High })
}

// publish polishes a candidate and offers its plan.
func (p *planner) publish(c candidate) {
	if !c.found() || c.merit() >= p.best.merit() {
		return
	}
	c = p.workers[0].strip(c)
	started := time.Now()
	polished := p.workers[0].refiner.Refine(slices.Clone(c.stops), refine.Polish, math.Inf(1))
	p.polishing = time.Since(started)
	if polished.Cost <= c.cost+1e-6*math.Abs(c.cost) && p.offer(polished.Steps, polished.Cost) || p.offer(c.steps, c.cost) ||
		c.cost >= p.cost {
		p.best = c
	}
}

func (p *planner) offer(steps []task.Step, cost float64) bool {
	if cost >= p.cost || !p.options.Offer(steps) {
		return false
	}
	p.cost = cost
	return true
}
