// Package hybrid plans PDDL+ tasks whose controls are switches and durations, in continuous time.
//
// A best-first search simulates each wait, and tries operators at the moments where a condition changes and at some
// sampled ones. Where only numbers are amiss, it shoots: an optimiser moves all the earlier times, by their derivatives
// through the integration. The same optimiser then lowers the cost, between edits of the plan and new searches.
package hybrid

import (
	"context"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// In the first round the likelier engine has leaderWork, and the other has followerWork if the task has real parameters
// and tokenWork if not. All double with each round.
const leaderWork, followerWork, tokenWork = 800 * work.Millisecond, 200 * work.Millisecond, 50 * work.Millisecond

// contest is a run in which two engines take turns until one has a plan.
type contest struct {
	ctx     context.Context
	task    *task.Task
	options engine.Options
	rival   engine.Engine
	// leads is set if this engine is the likelier.
	leads bool
	// planner is made at its first turn.
	planner *planner
	// outcome is the rival's latest.
	outcome engine.Outcome
	// rivalHasGivenUp is set if it left much of its latest turn unused.
	rivalHasGivenUp bool
	phases          []engine.Phase
	spent           work.Amount
}

// Plan is an engine for the tasks that Takes accepts. It takes turns with a rival, which also has the proofs, and
// whichever finds a plan first goes on to improve it.
func Plan(ctx context.Context, t *task.Task, options engine.Options, rival engine.Engine) engine.Outcome {
	c := &contest{ctx: ctx, task: t, options: options, rival: rival, leads: leads(t)}
	if decided := c.alternate(); !decided && c.planner != nil {
		c.explain()
	}
	c.outcome.Stats.Phases = c.phases
	return c.outcome
}

// alternate reports whether it ends with a plan or a proof. Once this engine has given up a task that is made for
// it, the rival has only one more turn.
func (c *contest) alternate() bool {
	first, second := c.ownTurn, c.rivalTurn
	if !c.leads {
		first, second = second, first
	}
	following := tokenWork
	if isSteered(c.task) {
		following = followerWork
	}
	for scale := work.Amount(1); !c.isOver(); scale = min(2*scale, work.Unlimited/leaderWork) {
		if first(scale*leaderWork) || !c.isOver() && second(scale*following) {
			return true
		}
		if c.planner != nil && c.planner.hasGivenUp() && (c.leads && following == tokenWork || c.rivalHasGivenUp) {
			break
		}
	}
	return false
}

func (c *contest) isOver() bool { return c.ctx.Err() != nil || c.options.Left(c.spent) <= 0 }

// ownTurn reports whether it finds a plan.
func (c *contest) ownTurn(allowance work.Amount) bool {
	if c.planner == nil {
		c.planner = newPlanner(c.ctx, c.task, c.options)
		if given := c.options.From; given != nil {
			c.phase("repair", func() { c.planner.resume(given) })
		}
	}
	p := c.planner
	if c.phase("hybrid search", func() { p.findFirst(allowance) }); !p.incumbent.Found() {
		if c.options.Explain != nil && c.leads {
			c.options.Explain(p.explain(), &engine.Attempt{})
		}
		return false
	}
	if c.options.Effort != engine.FirstPlan {
		c.phase("hybrid improvement", p.improve)
	}
	c.outcome = engine.Outcome{Stats: engine.Stats{Moves: p.moves}}
	return true
}

func (c *contest) phase(name string, run func()) {
	p, began := c.planner, time.Now()
	before := p.meter.Spent()
	p.budget = p.meter.Allow(c.options.Left(c.spent))
	run()
	c.note(engine.Phase{Name: name, Work: p.meter.Spent() - before, Time: time.Since(began)})
}

// note adds to the phase of the same name, if there is one.
func (c *contest) note(phase engine.Phase) {
	c.spent += phase.Work
	if i := slices.IndexFunc(c.phases, func(p engine.Phase) bool { return p.Name == phase.Name }); i >= 0 {
		c.phases[i].Work, c.phases[i].Time = c.phases[i].Work+phase.Work, c.phases[i].Time+phase.Time
	} else {
		c.phases = append(c.phases, phase)
	}
}

// rivalTurn reports whether it finds a plan or a proof. The rival keeps nothing between its turns, so once it has found a plan
// it is started again with no limit of ours.
func (c *contest) rivalTurn(allowance work.Amount) bool {
	found := c.ask(engine.FirstPlan, min(allowance, c.options.Left(c.spent)))
	c.rivalHasGivenUp = c.outcome.Stats.Work() < allowance/2
	if found && c.options.Effort != engine.FirstPlan && !c.isOver() {
		c.ask(c.options.Effort, c.options.Budget)
	}
	return found || c.outcome.Unsolvable
}

func (c *contest) ask(effort engine.Effort, budget work.Amount) (found bool) {
	options := c.options
	options.Effort, options.Budget = effort, budget
	options.Offer = func(steps []task.Step) bool {
		valid := c.options.Offer(steps)
		found = found || valid
		return valid
	}
	c.outcome = c.rival(c.ctx, c.task, options)
	for _, phase := range c.outcome.Stats.Phases {
		c.note(phase)
	}
	return found
}

// explain gives the reasons of this engine, after the rival's if that is the likelier.
func (c *contest) explain() {
	if c.leads {
		c.outcome.Reasons, c.outcome.Attempt = nil, nil
	}
	c.outcome.Reasons = append(c.outcome.Reasons, c.planner.explain()...)
}
