package mxplan

import (
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// patchGiven tries a local repair of a fleet's plan before the whole task is ground, which would take much longer.
func (s *search) patchGiven(ctx context.Context, options engine.Options) {
	model, failure := s.problem.model, s.result.From.Failure
	if model.IsTimed() {
		return
	}
	focus := task.NewFocus(model, s.given, failure.Step, (*geom.Point)(failure.Place))
	if focus == nil {
		return
	}
	var done []plan.Step
	rest := s.given
	if options.Clearance == 0 { // or else every step has to be checked for it
		done, rest = s.setAside(focus)
	}
	// The whole task has any fault that this part has, and reports it.
	part, err := focus.Ground(ctx, options.Separation)
	if err != nil || options.Clearance > 0 && !canKeepClearance(part) {
		return
	}
	s.from = engine.NewGiven(part, rest)
	options.From = s.from
	options.Offer = func(steps []task.Step) bool { return s.offerPrinted(slices.Concat(done, task.Printed(model, steps))) }
	mixed.Patch(ctx, part, options)
}

// A new obstacle may cross the ways of several vehicles, of which the validator names one at a time.
const mostBrokenRoutes = 4

// setAside takes first the steps that have no part in the trouble, if they are valid by themselves.
func (s *search) setAside(focus *task.Focus) (done, rest []plan.Step) {
	for range mostBrokenRoutes {
		var numbers []int
		done, rest = nil, nil
		for i, isAside := range focus.Aside() {
			if isAside {
				done, numbers = append(done, s.given[i]), append(numbers, i+1)
			} else {
				rest = append(rest, s.given[i])
			}
		}
		if len(done) == 0 {
			break
		}
		after, _, failure := s.problem.validator.Advance(done)
		if failure == nil {
			focus.Skip(after)
			return done, rest
		}
		if failure.Step < 1 || failure.Step > len(done) {
			break
		}
		focus.Involve(numbers[failure.Step-1])
	}
	return nil, s.given
}
