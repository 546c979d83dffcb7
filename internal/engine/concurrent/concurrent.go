// Package concurrent plans timed tasks in which fluents flow while steps overlap.
//
// It anneals a list of happenings under a cheap estimate, in bursts. The optimiser then prices the list that a burst
// ends on, and decides whether the search goes on from there. How long the bursts are depends on what each length has
// gained, so the estimate does the work where it is good, and the optimiser where it is not.
package concurrent

import (
	"context"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/proof"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// Where several things flow, the search has headStart to itself. Then the sequencer has sequencerWork, which is
	// enough for its proofs.
	headStart     = 60 * work.Millisecond
	sequencerWork = 250 * work.Millisecond
	// Vehicles that must keep apart are beyond the sequencer, so the head start is then so many times longer.
	trafficHeadStart = 15
	boundWork        = 50 * work.Millisecond
	// A gap that the user asked for gets askedBoundWork.
	askedBoundWork = 2 * work.Second
)

// run is what two engines have found between them.
type run struct {
	ctx       context.Context
	task      *task.Task
	options   engine.Options
	sequencer engine.Engine
	outcome   engine.Outcome
	// sequence is the sequencer's last plan.
	sequence []task.Step
	found    bool
}

// Plan is an engine for timed tasks. The sequencer is one that takes a step at a time. It has the proofs, and goes first
// unless several things flow independently. A task that NeedsTimeline is beyond it.
func Plan(ctx context.Context, t *task.Task, options engine.Options, sequencer engine.Engine) engine.Outcome {
	r := &run{ctx: ctx, task: t, options: options, sequencer: sequencer}
	if t.Goal.IsNever() && t.NeedsTimeline {
		return engine.Outcome{Unsolvable: true, Reasons: task.Chain{task.Because("the goal needs something that no action, event, process or timed literal brings about")}.Lines()}
	}
	follows := !t.NeedsTimeline && !hasIndependentFlows(t)
	if follows {
		r.lead()
		if r.isOver() {
			return r.outcome
		}
	}
	s := newSearch(ctx, t, options)
	if s == nil && r.found {
		return r.outcome
	} else if s == nil {
		return engine.Outcome{Reasons: []string{"the initial state breaks a constraint"}}
	}
	if options.From != nil && !r.found {
		s.resume(options.From)
	}
	if !follows && !s.findFirst(headStart*work.Amount(1+min(len(s.model.Separations), 1)*trafficHeadStart)) {
		if !t.NeedsTimeline {
			r.ask(ctx, engine.FirstPlan, min(sequencerWork, options.Left(0)))
		} else if reasons := heuristic.Unreachable(ctx, t); reasons != nil {
			r.outcome = engine.Outcome{Unsolvable: true, Reasons: reasons.Lines()}
		}
		if r.isOver() {
			return r.conclude(s)
		}
	}
	// The two take turns until one has a plan. The sequencer starts afresh each time, so its turns grow.
	for turn := 4 * sequencerWork; !r.found && !follows && !t.NeedsTimeline && !r.outcome.NoSequence && s.goesOn() && !s.findFirst(2*turn); turn *= 4 {
		if r.ask(ctx, engine.FirstPlan, min(turn, options.Left(0))); r.isOver() {
			return r.conclude(s)
		}
	}
	allowance := work.Unlimited
	if r.found {
		s.adopt(r.sequence)
		allowance = sequencerWork
	}
	if s.findFirst(allowance) && options.Effort != engine.FirstPlan {
		r.bound(s)
		s.improve(options.Effort)
	} else if r.found && (!follows || options.Effort == engine.WholeLimit) {
		r.ask(ctx, options.Effort, options.Budget)
	}
	return r.conclude(s)
}

// hasIndependentFlows reports whether two actions make different fluents flow, as two vehicles' moves do.
func hasIndependentFlows(t *task.Task) bool {
	var flows [][]int
	for _, d := range t.Definitions {
		if d.Durative == nil {
			continue
		}
		own := slices.DeleteFunc(slices.Concat(t.Written(d.Durative.Flow), steered(d)), func(f int) bool { return !t.IsGuarded(f) })
		isApart := func(other []int) bool {
			lacks := func(list []int) func(int) bool { return func(f int) bool { return !slices.Contains(list, f) } }
			return slices.ContainsFunc(own, lacks(other)) && slices.ContainsFunc(other, lacks(own))
		}
		if slices.ContainsFunc(flows, isApart) {
			return true
		}
		if !slices.ContainsFunc(flows, func(other []int) bool { return slices.Equal(own, other) }) {
			flows = append(flows, own)
		}
	}
	return false
}

// steered lists the fluents of a move that changes two or more at its start or its end, by amounts that it chooses.
func steered(d *task.Definition) (fluents []int) {
	for _, e := range slices.Concat(d.Start.Effects, d.Durative.End.Effects) {
		for _, u := range e.Updates {
			if u.Amount.Any(func(part *expr.Expr) bool { return part.Op == expr.Param && part.Index < len(d.Params)-1 }) {
				fluents = append(fluents, u.Fluent)
			}
		}
	}
	if len(fluents) < 2 || len(d.Params) < 3 {
		return nil
	}
	return fluents
}

// lead runs the sequencer until it has settled, or has used most of the time that is left without a plan.
func (r *run) lead() {
	const share = 0.75
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	if deadline, limited := ctx.Deadline(); limited {
		timer := time.AfterFunc(time.Duration(share*float64(time.Until(deadline))), cancel)
		defer timer.Stop()
		offer := r.options.Offer
		r.options.Offer = func(steps []task.Step) bool {
			valid := offer(steps)
			if valid {
				timer.Stop()
			}
			return valid
		}
	}
	r.ask(ctx, min(r.options.Effort, engine.FirstPlan), r.options.Budget)
}

func (r *run) ask(ctx context.Context, effort engine.Effort, budget work.Amount) {
	options, phases := r.options, r.outcome.Stats.Phases
	options.Effort, options.Budget = effort, budget
	options.Offer = func(steps []task.Step) bool {
		valid := r.options.Offer(steps)
		if valid {
			r.sequence, r.found = slices.Clone(steps), true
		}
		return valid
	}
	r.outcome = r.sequencer(ctx, r.task, options)
	r.outcome.Stats.Phases = append(phases, r.outcome.Stats.Phases...)
}

func (r *run) isOver() bool {
	return r.outcome.Unsolvable || r.found && r.options.Effort == engine.FirstPlan || r.ctx.Err() != nil
}

func (r *run) bound(s *search) {
	if r.outcome.HasBound {
		s.incumbent.Raise(r.outcome.Bound)
		return
	}
	prover := proof.New(r.ctx, r.task.Exact())
	if bound, proved := prover.QuickBound(boundWork); proved {
		s.incumbent.Raise(bound)
	}
	if r.options.Gap > 0 && !s.incumbent.IsWithin(r.options.Gap) {
		if bound, proved := prover.SearchBound(s.incumbent.Cost(), r.options.Gap, askedBoundWork); proved {
			s.incumbent.Raise(bound)
		}
	}
}

func (r *run) conclude(s *search) engine.Outcome {
	outcome, stats := r.outcome, s.tally()
	outcome.Stats.Phases, outcome.Stats.Moves = append(outcome.Stats.Phases, stats.Phases...), append(outcome.Stats.Moves, stats.Moves...)
	if !r.found && !s.incumbent.Found() && !outcome.Unsolvable {
		outcome.Reasons = append(outcome.Reasons, s.explain()...)
	}
	return outcome
}
