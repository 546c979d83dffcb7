package mission

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/mission/model"
)

// wholeLimit multiplies the usual work so far that only the deadline ends it.
const wholeLimit = 1e6

// dispatch solves a mission whose ways are priced outside its problem, and has the validator replay the plan.
func (m *Mission) dispatch(ctx context.Context, options mxplan.Options, likely []string) (mxplan.Result, error) {
	result := mxplan.Result{Status: mxplan.NoPlan}
	if options.Threads < 0 {
		return result, errors.New("the number of threads must not be negative")
	}
	cores := runtime.GOMAXPROCS(0)
	effort := model.Effort{Seed: options.Seed, Threads: min(cmp.Or(options.Threads, cores), cores), Work: 1}
	if _, isLimited := ctx.Deadline(); options.Effort == mxplan.WholeLimit && isLimited {
		effort.Work = wholeLimit
	} else if options.Effort == mxplan.FirstPlan {
		effort.Work = 0
	}
	steps, found, reasons := m.model.Dispatch(ctx, effort)
	if errors.Is(ctx.Err(), context.DeadlineExceeded) {
		result.Limit = mxplan.LimitTime
	} else if ctx.Err() != nil {
		result.Limit = mxplan.LimitInterrupt
	}
	if m.state(); !found {
		result.Reasons = slices.Concat(likely, reasons)
		return result, nil
	}
	problem, err := m.problem()
	if err != nil {
		return result, err
	}
	verdict, err := problem.Validate(steps)
	if err != nil {
		return result, err
	}
	if verdict.Failure != nil {
		return result, fmt.Errorf("%w: the routes are invalid: %s", mxplan.ErrInternal, verdict.Failure)
	}
	result.Status, result.Plan, result.Cost = mxplan.Solved, steps, verdict.Cost
	if options.OnPlan != nil {
		options.OnPlan(result)
	}
	return result, nil
}
