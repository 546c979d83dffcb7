// Package temporal plans timed tasks in which nothing changes continuously and only durations are real.
//
// A plan is a sequence of whole steps, of starts and ends where others must come between them, and of timed literals.
// A temporal network keeps only the orders that matter, and gives each happening its earliest time. Greedy best-first
// searches find a first sequence, and simulated annealing edits it. Effort is counted in work and not in time, and
// threads meet after fixed amounts of it, so a run repeats exactly unless the clock cuts it short.
package temporal

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// IsDiscrete reports whether Plan takes a task.
func IsDiscrete(t *task.Task) bool {
	return len(t.Processes) == 0 && !slices.ContainsFunc(t.Definitions, func(d *task.Definition) bool {
		if d.Durative == nil {
			return len(d.Params) > 0
		}
		return len(d.Params) > 1 || len(d.Durative.Flow) > 0
	})
}

// planner is the state of one run.
type planner struct {
	ctx       context.Context
	task      *task.Task
	options   engine.Options
	rules     schedule.Rules
	incumbent *engine.Incumbent
	// best holds the incumbent's moves in space, unless that is nil.
	best    []move
	space   *space
	outcome engine.Outcome
}

// optimiserWork is what the optimiser may spend.
const optimiserWork = work.Second

// Plan is an engine for the tasks that IsDiscrete accepts. The optimiser is one that plans steps one at a time and
// chooses their numbers. It goes first where a duration decides how much a step does, where time costs nothing, or
// where a step may lower the cost.
func Plan(ctx context.Context, t *task.Task, options engine.Options, optimiser engine.Engine) engine.Outcome {
	p := &planner{ctx: ctx, task: t, options: options, incumbent: engine.NewIncumbent(options)}
	p.rules = schedule.Rules{Separation: options.Separation, Sequential: options.Sequential, Windows: schedule.NewWindows(t, options.Separation)}
	began := time.Now()
	split := func(*task.Definition, *task.Action) bool { return false }
	if !options.Sequential {
		split = newEnvelopes(t, p.rules.Windows).has
	}
	s := newSpace(ctx, t, p.rules, split)
	if s == nil {
		return engine.Outcome{Reasons: []string{"the search was still being prepared"}}
	}
	p.book("analyse", 0, began)
	if options.From != nil {
		p.resume(s, options.From)
	}
	isDone := p.incumbent.Found() && options.Effort == engine.FirstPlan
	if !isDone && !t.NeedsTimeline && (s.chooses || s.timeCost == 0 || !s.rising) {
		p.optimise(s, optimiser)
	}
	if !p.incumbent.Found() && !p.outcome.Unsolvable {
		p.findFirst(s)
	}
	if p.space != nil && options.Effort != engine.FirstPlan {
		p.improve()
	}
	p.outcome.Bound, p.outcome.HasBound = p.incumbent.Bound()
	return p.outcome
}

func (p *planner) book(phase string, spent work.Amount, began time.Time) {
	p.outcome.Stats.Phases = append(p.outcome.Stats.Phases, engine.Phase{Name: phase, Work: spent, Time: time.Since(began)})
}

// left returns what remains of the run's budget after the phases that are booked, and some more work.
func (p *planner) left(spent work.Amount) work.Amount {
	return p.options.Left(p.outcome.Stats.Work() + spent)
}

func (p *planner) optimise(s *space, optimiser engine.Engine) {
	w := newWalker(s, p.options.Seed)
	if w == nil {
		return
	}
	options := p.options
	options.Budget, options.Prove, options.Explain = min(p.left(0), optimiserWork), p.incumbent.Raise, nil
	options.Offer = func(steps []task.Step) bool {
		if !w.follow(steps) {
			return false
		}
		cost, ok := w.conclude()
		return ok && (cost >= p.incumbent.Cost() || p.offer(w))
	}
	outcome := optimiser(p.ctx, p.task, options)
	if outcome.HasBound {
		p.incumbent.Raise(outcome.Bound)
	}
	if outcome.Unsolvable {
		p.outcome.Unsolvable, p.outcome.Reasons = true, outcome.Reasons
	}
	p.outcome.Stats.Phases = append(p.outcome.Stats.Phases, outcome.Stats.Phases...)
}

// offer hands on a walker's plan, and reports whether it was accepted.
func (p *planner) offer(w *walker) bool {
	cost, ok := w.conclude()
	if math.IsNaN(cost) {
		cost = math.MaxFloat64 // the validator says what is wrong with it
	}
	if !ok || !p.incumbent.Offer(w.steps(), cost) {
		return false
	}
	p.space, p.best = w.space, w.moves()
	return true
}

// follow makes a walker's moves those of a sequence of whole steps, and reports whether they could be taken.
func (w *walker) follow(steps []task.Step) bool {
	operators := w.byDefinition()
	var moves []move
	for _, step := range steps {
		id, known := operators[step.Action.Definition]
		if !known {
			return false
		}
		if moves = append(moves, w.moveOf(id, step)); w.operators[id].kind == stepStart {
			moves = append(moves, move{operator: id + 1})
		}
	}
	return w.replay(moves)
}
