// Package forward plans by searching forward through concrete states, sampling any real parameters.
package forward

import (
	"context"
	"iter"
	"sync"
	"sync/atomic"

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

// planner holds what the two stages of a run share.
type planner struct {
	*space
	judge      *judge
	relaxation *heuristic.Relaxation
	options    engine.Options
	outcome    engine.Outcome
}

// Plan is an engine.Engine for any task. It is complete where there are no real parameters.
func Plan(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	var start task.State
	relaxation, err := heuristic.New(ctx, t)
	if err != nil {
		return engine.Outcome{Reasons: []string{"the search was still being prepared"}}
	}
	if !t.NewSimulator().Start(&start) {
		return verdict(relaxation.Disprove(ctx))
	}
	p := &planner{space: newSpace(t, start), relaxation: relaxation, options: options}
	p.judge = &judge{accept: options.Offer, stopped: new(atomic.Bool)}
	p.judge.stopped.Store(ctx.Err() != nil)
	defer context.AfterFunc(ctx, func() { p.judge.stopped.Store(true) })()
	p.findFirst(ctx)
	if p.judge.found.Load() && options.Effort != engine.FirstPlan {
		p.improve()
	}
	return p.outcome
}

func verdict(reasons []string, proved bool) engine.Outcome {
	return engine.Outcome{NoSequence: true, Unsolvable: proved, Reasons: reasons}
}

func (p *planner) findFirst(ctx context.Context) {
	searches := make([]*search, len(firstStyles))
	team := p.newTeam()
	for i, how := range firstStyles {
		searches[i] = newSearch(p.space, p.judge, p.relaxation, how, p.options.Seed+uint64(i)<<32)
		team.add(searches[i])
	}
	team.add(&restarts{planner: p, pricing: sync.OnceValue(p.thriftPricing), styles: restartStyles, shake: 0.5})
	// Most tasks are solved at once, so the attempt at a disproof can wait until this one is not.
	team.runAlone()
	if p.judge.found.Load() {
		return
	}
	if reasons, proved := p.relaxation.Disprove(ctx); reasons != nil {
		p.outcome = verdict(reasons, proved)
		return
	}
	team.run(func() bool { return true })
	if p.judge.found.Load() {
		return
	}
	p.outcome.OutOfMemory = team.outOfMemory
	if team.concluded {
		reason := "no state that a sequence of steps can reach meets the goal"
		if p.outcome.NoSequence, p.outcome.Unsolvable = true, !p.task.MayOverlap; p.task.MayOverlap {
			reason += "; steps that overlap are not searched"
		}
		p.outcome.Reasons = []string{reason}
	}
	miss, advice := p.relaxation.DescribeMiss(p.nearestMiss(searches), p.someStates(searches))
	if p.outcome.Reasons = append(p.outcome.Reasons, miss...); advice != "" && !team.concluded {
		p.outcome.Reasons = append(p.outcome.Reasons, advice)
	}
}

// someStates yields an even sample of the stored states, small enough to read after the deadline.
func (p *planner) someStates(searches []*search) iter.Seq[task.State] {
	const most = 1000 // of each search
	return func(yield func(task.State) bool) {
		for _, s := range searches {
			for id := len(s.nodes) - 1; id >= 0; id -= 1 + len(s.nodes)/most {
				if !yield(s.state(int32(id))) {
					return
				}
			}
		}
	}
}

// nearestMiss returns the state, of each search's best, that is nearest to the goal.
func (p *planner) nearestMiss(searches []*search) task.State {
	nearest := p.start
	for _, s := range searches {
		if len(s.nodes) > 0 && p.relaxation.Gap(s.state(s.nearest)) < p.relaxation.Gap(nearest) {
			nearest = s.state(s.nearest)
		}
	}
	return nearest
}
