package mixed_test

import (
	"context"
	"flag"
	"math"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
)

var randomTasks = flag.Uint64("tasks", 100, "how many random tasks to plan")

// The time given only limits how much is tried: whatever either engine says by then must hold.
func TestRandomTasksAgreeWithTheValidatorAndForwardSearch(t *testing.T) {
	solved := 0
	for seed := range *randomTasks {
		domain, problem := tasktest.Random(seed, tasktest.Features{Params: true, Regions: seed%4 != 0, Durative: seed%3 == 0})
		model := tasktest.Model(t, domain, problem)
		ground, err := task.Ground(t.Context(), model)
		if err != nil {
			t.Fatal(err)
		}
		validator, least := validate.New(model), math.Inf(1)
		run := func(plan engine.Engine) engine.Outcome {
			ctx, cancel := context.WithTimeout(t.Context(), 15*time.Millisecond)
			defer cancel()
			return plan(ctx, ground, engine.Options{Threads: 1, Offer: func(steps []task.Step) bool {
				verdict := validator.Check(tasktest.Printed(model, steps))
				if verdict.Failure != nil {
					t.Errorf("seed %d: offered an invalid plan: %+v", seed, *verdict.Failure)
					return false
				}
				if model.Maximize {
					verdict.Cost = -verdict.Cost
				}
				least = min(least, verdict.Cost)
				return true
			}})
		}
		outcome := run(mixed.Plan)
		if !math.IsInf(least, 1) {
			solved++
		}
		if outcome.Unsolvable || outcome.HasBound {
			run(forward.Plan)
		}
		if outcome.Unsolvable && !math.IsInf(least, 1) || outcome.HasBound && outcome.Bound > least+1e-5 {
			t.Errorf("seed %d: %+v, but a plan costs %v", seed, outcome, least)
		}
	}
	if solved == 0 {
		t.Error("no task was solved")
	}
	t.Log(solved, "solved")
}
