package mixed

import (
	"context"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// A run that still has no plan explains itself when one part in explainShare of its time is left,
	// but no sooner than longestExplanation before its deadline. It then searches on.
	explainShare       = 6
	longestExplanation = 3 * time.Second
	// lastWords is the time for an explanation once the run's context has ended.
	lastWords = 20 * time.Millisecond
	// A trial of another goal gets one part in trialShare of the work so far.
	trialShare = 16
	// mostOmissions is how often a trial may fail and have its own culprits left out too.
	mostOmissions = 3
)

// explainer says why a run has no plan. Its advice is only what it has tried.
type explainer struct {
	*planner
	// due is zero if there is no deadline, or once the explanation has been tried.
	due     time.Time
	account *account
}

// newExplainer has the leader report its flawed drafts.
func (p *planner) newExplainer() *explainer {
	x := &explainer{planner: p}
	if deadline, limited := p.ctx.Deadline(); limited {
		x.due = deadline.Add(-min(time.Until(deadline)/explainShare, longestExplanation))
	}
	p.attempts.watch(p.team.leader())
	p.explainer = x
	return x
}

// explainIfDue is called between the edits of a search that has no plan yet.
func (x *explainer) explainIfDue() {
	if !x.due.IsZero() && time.Now().After(x.due) && !x.incumbent.Found() {
		x.due = time.Time{}
		x.explain(x.ctx)
		x.handIn()
	}
}

// conclude puts the explanation in the outcome of a search that has neither a plan nor a proof.
func (x *explainer) conclude() {
	w := x.team.leader()
	w.onFlaw, w.editor.OnShortfall = nil, nil
	if x.incumbent.Found() || x.outcome.Unsolvable {
		return
	}
	if x.account == nil {
		ctx, cancel := context.WithCancel(context.WithoutCancel(x.ctx))
		defer cancel()
		defer context.AfterFunc(x.ctx, func() { time.AfterFunc(lastWords, cancel) })()
		x.explain(ctx)
	}
	if x.account == nil {
		return
	}
	if !x.outcome.NoSequence && (!x.attempts.illogical || x.account.Steps != nil) {
		x.outcome.Reasons = nil // the sampling search seldom comes as far
	}
	x.outcome.Reasons, x.outcome.Attempt = append(x.outcome.Reasons, x.account.reasons...), &x.account.Attempt
}

// explain gives an account of the best attempt, and tries the goal without the parts at fault and then
// with those alone.
func (x *explainer) explain(ctx context.Context) {
	t := x.catalog.Restated.Original
	if culprits, first := x.screen(); first != nil {
		blamed, rest := partition(t.Goal.Parts(), culprits)
		x.account = first.alone(t.ListText(blamed[:1]))
		if len(blamed) > 1 {
			x.account.Advice = []string{"nor was one found for any of " + t.ListText(blamed[1:]) + " alone"}
		}
		x.handIn()
		x.account.Advice = append(x.account.Advice, x.tryWithout(blamed, rest)...)
		return
	}
	if x.account = x.planner.account(ctx); x.account == nil {
		return
	}
	blamed, rest := partition(t.Goal.Parts(), x.account.culprits)
	if len(blamed) == 0 || len(rest) == 0 {
		return
	}
	x.handIn()
	advice := x.tryWithout(blamed, rest)
	switch found, trial := x.try(blamed); {
	case found:
		advice = append(advice, "with only "+t.ListText(blamed)+" as the goal there is a plan, so the goals compete or need higher limits")
	case trial != nil && trial.blocked != nil && trial.blocked == x.account.blocked && 2*trial.reached <= x.account.reached:
		// With far less to do, the attempt shows the cause more plainly.
		x.account = trial.alone(t.ListText(blamed))
	}
	x.account.Advice = advice
}

// handIn passes on the account so far, since a trial of a large task may outlast the deadline.
func (x *explainer) handIn() {
	if x.account != nil && x.options.Explain != nil {
		x.options.Explain(x.account.reasons, &x.account.Attempt)
	}
}

// alone marks the account as that of a trial with a smaller goal.
func (a *account) alone(goal string) *account {
	a.reasons = slices.Insert(a.reasons, 0, "no plan was found even with only "+goal+" as the goal")
	return a
}

// tryWithout returns the advice to leave out some parts of the goal, if the rest then has a plan.
func (x *explainer) tryWithout(omitted, rest []task.Condition) []string {
	for range 1 + mostOmissions {
		if goal := task.All(rest); goal.Holds(x.catalog.Start, nil) {
			return nil // the empty plan is no news
		}
		found, a := x.try(rest)
		if found {
			return []string{"without " + x.catalog.Restated.Original.ListText(omitted) + " in the goal there is a plan"}
		}
		if a == nil || len(a.culprits) == 0 {
			return nil
		}
		goal := task.All(rest)
		more, others := partition(goal.Parts(), a.culprits)
		if found, _ := x.try(more); found {
			return nil // the trial was too short to tell
		}
		omitted, rest = slices.Concat(omitted, more), others
	}
	return nil
}

// try looks briefly for a plan with another goal. Without one, it gives an account if it can.
func (x *explainer) try(goal []task.Condition) (found bool, _ *account) {
	if x.ctx.Err() != nil {
		return false, nil
	}
	t := *x.catalog.Restated.Original
	t.Goal = task.All(goal)
	p := newPlanner(x.ctx, x.trialOptions())
	if p.analyse(&t, x.catalog.Start); len(p.catalog.Goals) == 0 {
		return false, nil
	}
	p.recruit(1)
	p.attempts.watch(p.team.leader())
	if p.startDispatch(false, nil) == nil {
		p.findFirst()
	}
	if p.incumbent.Found() {
		return true, nil
	}
	return false, p.account(x.ctx)
}

func (x *explainer) trialOptions() engine.Options {
	return engine.Options{
		Effort: engine.FirstPlan, Seed: x.options.Seed, Threads: 1, Clearance: x.options.Clearance, MemoryLimit: x.options.MemoryLimit,
		Budget: 1 + x.team.spent()/trialShare, Offer: func([]task.Step) bool { return true },
	}
}

// partition returns the parts with the given indices, and the others.
func partition(parts []task.Condition, indices []int) (chosen, others []task.Condition) {
	for i, part := range parts {
		if slices.Contains(indices, i) {
			chosen = append(chosen, part)
		} else {
			others = append(others, part)
		}
	}
	return chosen, others
}
