package mxplan

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// search is the engine's side of a run. It lets through only what the validator accepts.
type search struct {
	problem *Problem
	send    func(bulletin)
	result  Result
	// given is Options.From, and from the same in the ground task. Both are nil without it.
	given []plan.Step
	from  *engine.Given
	// patches says that the engine is one that repairs.
	patches bool
	// separation is the time between happenings that interfere.
	separation float64
	// rejected tells why the latest invalid plan was so, and unjudged that it may not have been.
	rejected *Failure
	unjudged bool
	// fault is set once a valid plan has refuted a proof.
	fault error
}

// bulletin carries the result so far to the goroutine that called Solve.
type bulletin struct {
	kind   bulletinKind
	result Result
	err    error
}

type bulletinKind uint8

const (
	betterPlan bulletinKind = iota
	betterBound
	betterReasons
	finished
)

func (s *search) run(ctx context.Context, chosen engine.Engine, options engine.Options) {
	err := s.groundAndPlan(ctx, chosen, options)
	s.send(bulletin{finished, s.result, cmp.Or(err, s.fault)})
}

func (s *search) groundAndPlan(ctx context.Context, chosen engine.Engine, options engine.Options) (err error) {
	defer catchPanic(&err)
	if s.given != nil {
		if s.judgeGiven(options); s.patches && s.result.From.Failure != nil {
			s.patchGiven(ctx, options)
		}
		if s.hasEnough(options) {
			return nil
		}
	}
	ground, err := task.GroundApart(ctx, s.problem.model, options.Separation)
	if tooLarge, ok := errors.AsType[*task.LimitError](err); ok {
		s.giveUp(LimitSize, tooLarge.Error())
		return nil
	}
	if err != nil {
		if limit := limitOf(ctx); limit != "" {
			s.giveUp(limit, "the task was still being grounded")
			return nil
		}
		return publicError(err)
	}

	if options.Clearance > 0 && !canKeepClearance(ground) {
		return fmt.Errorf("%w: a clearance needs an action with a real parameter to steer by", ErrUnsupported)
	}

	if s.given != nil {
		if s.from = s.groundGiven(ctx, ground, options.Clearance); s.hasEnough(options) {
			return nil
		}
	}
	if s.result.Status == Solved && options.Effort == engine.UntilSettled {
		chosen = settling(chosen)
	}
	options.From, options.Offer, options.Prove, options.Explain = s.from, s.offer, s.prove, s.explain
	return s.conclude(ctx, chosen(ctx, ground, options))
}

func (s *search) hasEnough(options engine.Options) bool {
	return s.result.Status == Solved && options.Effort == engine.FirstPlan
}

// giveUp notes a limit that was met before any search.
func (s *search) giveUp(limit Limit, reason string) {
	if s.result.Limit = limit; s.result.Status != Solved {
		s.result.Reasons = []string{reason}
	}
}

// conclude takes what the engine has proved, and its reasons why there is no plan.
func (s *search) conclude(ctx context.Context, outcome engine.Outcome) error {
	if outcome.HasBound {
		s.prove(outcome.Bound)
	}
	if s.result.Limit = limitOf(ctx); outcome.OutOfMemory {
		s.result.Limit = LimitMemory
	}
	if s.result.Status == Solved {
		if outcome.Unsolvable {
			s.refute("the task was proved unsolvable, yet this plan is valid")
		}
		return nil
	}
	if outcome.Attempt == nil || outcome.Unsolvable {
		s.result.Reasons = slices.Clone(outcome.Reasons)
	} else {
		s.explain(outcome.Reasons, outcome.Attempt)
	}
	switch {
	case outcome.Unsolvable:
		s.result.Status, s.result.Limit, s.result.Bound, s.result.HasBound = Unsolvable, "", 0, false
	case s.unjudged:
		return fmt.Errorf("%w: %s", ErrUnsupported, s.rejected)
	case s.rejected != nil:
		s.result.Reasons = append(s.result.Reasons, "the last plan tried is invalid: "+s.rejected.String())
	}
	return nil
}

// explain words an engine's best attempt.
func (s *search) explain(reasons []string, attempt *engine.Attempt) {
	if s.result.Status == Solved { // by the given plan
		return
	}
	if len(s.result.Reasons) == 0 {
		s.result.Reasons = slices.Clone(reasons)
		s.send(bulletin{betterReasons, s.result, s.fault}) // in case the replay outlasts the grace
	}
	s.result.Reasons = slices.Concat(reasons, s.problem.describe(attempt))
	s.send(bulletin{betterReasons, s.result, s.fault})
}

// canKeepClearance is false where there are obstacles or fences but every move is fixed: the search
// for such tasks tests moves against the shapes as they are, and would ignore the clearance.
func canKeepClearance(t *task.Task) bool {
	isSwept := func(e *task.Event) bool { return e.Swept }
	steers := func(action *pddl.Action) bool {
		return slices.ContainsFunc(action.Parameters, func(p *pddl.Variable) bool { return p.Real })
	}
	return slices.ContainsFunc(t.Model.Actions, steers) || !slices.ContainsFunc(slices.Concat(t.Events, t.Forbidden), isSwept)
}

// offer replays a plan from its printed form, reports whether it is valid, and keeps it if it is the best so far.
func (s *search) offer(steps []task.Step) bool {
	return s.offerPrinted(task.PrintedApart(s.problem.model, steps, s.separation))
}

func (s *search) offerPrinted(printed []plan.Step) bool {
	verdict := s.problem.validator.Check(printed)
	if verdict.Failure != nil {
		s.rejected, s.unjudged = publicFailure(verdict.Failure, printed), verdict.Failure.Unsupported
		return false
	}
	sign := costSign(s.result.Maximize)
	if s.result.Status == Solved && sign*verdict.Cost >= sign*s.result.Cost-s.leastGain() {
		return true
	}
	s.result.Status, s.result.Plan, s.result.Cost, s.result.Reasons = Solved, publicPlan(printed), verdict.Cost, nil
	s.result.From = s.reuseIn(printed)
	s.reconcileBound()
	s.send(bulletin{betterPlan, s.result, s.fault})
	return true
}

// prove takes a lower limit on the task's cost, which is the metric with the sign to minimise.
func (s *search) prove(bound float64) {
	sign := costSign(s.result.Maximize)
	if s.fault != nil || math.IsNaN(bound) || math.IsInf(bound, 0) || s.result.HasBound && bound <= sign*s.result.Bound {
		return
	}
	s.result.Bound, s.result.HasBound = sign*bound+0, true
	s.reconcileBound()
	s.send(bulletin{betterBound, s.result, s.fault})
}

// boundSlack is the fraction of its cost, or of 1 if that is more, by which a plan may beat a bound
// through the rounding of its numbers, which the bound need not allow for.
const boundSlack = 1e-5

// reconcileBound deals with a plan that beats the bound. Within the slack, the cost is itself a
// bound. Anything more refutes the proof.
func (s *search) reconcileBound() {
	r := &s.result
	if r.Status != Solved || !r.HasBound {
		return
	}
	switch excess := costSign(r.Maximize) * (r.Bound - r.Cost); {
	case excess > boundSlack*max(1, math.Abs(r.Cost)):
		s.refute(fmt.Sprintf("a bound of %v was proved, yet a valid plan costs %v", r.Bound, r.Cost))
	case excess > 0:
		r.Bound = r.Cost
	}
}

// refute records that a valid plan contradicts a proof. The plan stands, but no bound does after that.
func (s *search) refute(contradiction string) {
	s.result.Bound, s.result.HasBound = 0, false
	if s.fault == nil {
		s.fault = fmt.Errorf("%w: %s", ErrInternal, contradiction)
	}
}
