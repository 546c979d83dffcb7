package forward

import (
	"context"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A search for what a step lacks gets bridgeWork, and one for the rest of a plan endingWork. Each also gets
	// estimatesPerTurn for each turn in that, since a turn does not go far in a large task.
	bridgeWork, endingWork = 30 * work.Millisecond, 500 * work.Millisecond
	estimatesPerTurn       = 4
	// After mostBridges, or mostFailedBridges, the steps that do not apply are only left out.
	mostBridges, mostFailedBridges = 50, 3
)

// repairer makes a plan of the steps of a given one.
type repairer struct {
	*course
	ctx     context.Context
	planner *planner
}

// resume offers a given plan if it is valid, and otherwise a repair. That first keeps every step that a short search can
// make way for. If the goal is then out of reach, it keeps only those before the first that fails.
func (p *planner) resume(ctx context.Context, given *engine.Given) {
	defer given.Use()()
	r, steps := &repairer{course: newCourse(p.space), ctx: ctx, planner: p}, given.Sequence()
	defer func(began time.Time) {
		p.stats.Phases = append(p.stats.Phases, engine.Phase{Name: "repair", Work: r.meter.Spent(), Time: time.Since(began)})
	}(time.Now())
	sound := r.follow(steps)
	if len(r.steps) > 0 && r.finish(given.Valid) || sound == len(steps) || sound == 0 {
		return
	}
	r.follow(steps[:sound])
	r.finish(false)
}

// follow takes as many of some steps as it can, and returns how many applied before the first that did not.
func (r *repairer) follow(steps []task.Step) (sound int) {
	r.load(nil, 0)
	sound = len(steps)
	bridges, failures := 0, 0
	for i, step := range steps {
		if r.take(step) {
			continue
		}
		sound = min(sound, i)
		if len(step.Params) > 0 || bridges == mostBridges || failures == mostFailedBridges || r.isSpent(step.Action) {
			continue
		}
		if bridges++; !r.reach(step.Action.Pre, bridgeWork) || !r.take(step) {
			failures++
		}
	}
	return sound
}

func (r *repairer) take(step task.Step) bool {
	if !r.apply(&r.at, step) {
		return false
	}
	r.steps = append(r.steps, step)
	return true
}

// isSpent reports whether an action adds facts, and all of them hold already.
func (r *repairer) isSpent(a *task.Action) bool {
	var added []task.Fact
	for _, e := range a.Effects {
		added = append(added, e.Add...)
	}
	return len(added) > 0 && !slices.ContainsFunc(added, func(f task.Fact) bool { return !r.at.Facts.Has(f) })
}

// reach adds steps after which a condition holds, if a search finds some with so much work.
func (r *repairer) reach(goal task.Condition, allowance work.Amount) (found bool) {
	if goal.Holds(r.at, nil) {
		return true
	}
	rest, options := *r.task, r.planner.options
	rest.Init, rest.Goal = r.at.Clone(), goal
	allowance += allowance / turnWork * estimatesPerTurn * r.planner.relaxation.Size()
	outcome := Plan(r.ctx, &rest, engine.Options{
		Effort: engine.FirstPlan, Seed: options.Seed, Threads: 1, MemoryLimit: options.MemoryLimit,
		Budget: max(1, min(allowance, options.Left(r.meter.Spent()))),
		Offer: func(steps []task.Step) bool {
			found = !slices.ContainsFunc(steps, func(step task.Step) bool {
				step.Params = slices.Clone(step.Params)
				return !r.take(step)
			})
			return true
		},
	})
	r.meter.Charge(int(outcome.Stats.Work()))
	return found
}

// finish meets the goal and offers the plan, less the steps that the changes have left with no purpose.
func (r *repairer) finish(isValid bool) bool {
	if !r.reach(r.task.Goal, endingWork) {
		return false
	}
	r.load(r.steps, r.cost(r.at))
	for budget := r.meter.Allow(bridgeWork); !isValid && r.cursor < len(r.steps) && budget.Lasts(); {
		if !r.drop() {
			r.forward()
		}
	}
	return r.planner.judge.Offer(slices.Clone(r.steps), r.total)
}
