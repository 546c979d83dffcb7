// Package forward plans by searching forward through concrete states, sampling any real parameters.
package forward

import (
	"context"
	"sync"
	"sync/atomic"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
)

// firstStyles are the searches that take turns to find a first plan. No one of them does well on
// every kind of task, and what one can solve it mostly solves soon.
var firstStyles = []style{
	{guide: relaxedPlan, lookahead: true, novel: true, pursuing: 0.7},
	{guide: relaxedPlan, lookahead: true, novel: true, varied: true, deep: true},
	{guide: goalGap, novel: true, varied: true, deep: true},
	{guide: additive, novel: true, varied: true, leaps: true},
}

// restartStyles run beside those, for a short while each.
var restartStyles = []style{
	{guide: relaxedPlan, lookahead: true, novel: true},
	{guide: relaxedPlan, pursuing: 0.9},
	{guide: relaxedPlan, novel: true, varied: true},
	{guide: relaxedPlan, lookahead: true, varied: true, leaps: true},
}

// restartShake is the most by which a restart raises a price at random, as a fraction of it: enough to
// reorder actions of like price, and too little to hide which are dear.
const restartShake = 0.5

// planner holds what the two stages of a run share.
type planner struct {
	*space
	judge      *judge
	relaxation *heuristic.Relaxation
	options    engine.Options
	// exact is nil unless the task is the one that was ground.
	exact   *task.Exact
	outcome engine.Outcome
	stats   engine.Stats
}

// Plan is an engine.Engine for any task. It is complete where there are no real parameters.
func Plan(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	var start task.State
	relaxation, err := heuristic.New(ctx, t)
	if err != nil {
		return engine.Outcome{Reasons: []string{"the search was still being prepared"}}
	}
	if !t.NewSimulator().Start(&start) {
		return deadEnd(ctx, t.Exact(), relaxation.DeadEnd(ctx))
	}
	p := &planner{space: newSpace(t, start), relaxation: relaxation, options: options, exact: t.Exact()}
	p.judge = &judge{Incumbent: engine.NewIncumbent(options), stopped: new(atomic.Bool), fussy: true}
	p.judge.stopped.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { p.judge.stopped.Store(true) })()
	if options.From != nil {
		p.resume(ctx, options.From)
	}
	if !p.judge.Found() {
		p.findFirst(ctx)
	}
	if p.judge.undefined.Swap(false) && !p.judge.Found() {
		// A step that only changes the cost may be what gives it a value.
		p.space, p.judge.fussy, p.outcome = p.withCostInState(), false, engine.Outcome{}
		p.findFirst(ctx)
	}
	if p.judge.Found() && options.Effort != engine.FirstPlan {
		p.improve()
	}
	p.outcome.Stats = p.stats
	return p.outcome
}

// book adds a team's effort since it began to the statistics.
func (p *planner) book(phase string, t *team, began time.Time) {
	p.stats.Phases = append(p.stats.Phases, engine.Phase{Name: phase, Work: t.work(), Time: time.Since(began)})
}

func (p *planner) findFirst(ctx context.Context) {
	searches := make([]*search, len(firstStyles))
	team := p.newTeam()
	defer p.book("search", team, time.Now())
	for i, how := range firstStyles {
		searches[i] = newSearch(p.space, p.judge, p.relaxation, how, p.options.Seed+uint64(i)<<32)
		team.add(searches[i])
	}
	team.add(&restarts{planner: p, pricing: sync.OnceValue(p.thriftPricing), styles: restartStyles, shake: restartShake})
	// Most tasks are solved at once, so the attempt at a disproof can wait until this one is not.
	team.runAlone()
	if p.judge.Found() {
		return
	}
	if reasons := p.relaxation.DeadEnd(ctx); reasons != nil {
		p.outcome = deadEnd(ctx, p.exact, reasons)
		return
	}
	team.run(func() bool { return true })
	if p.judge.Found() {
		return
	}
	if team.concluded {
		p.outcome = exhausted(p.exact)
	}
	p.outcome.OutOfMemory = team.outOfMemory
	p.explain(searches)
}
