package concurrent

import (
	"context"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/engine/temporal"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
	"github.com/mxplan/mxplan/internal/work"
)

func text(tb testing.TB, path ...string) string {
	tb.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", filepath.Join(path...)))
	if err != nil {
		tb.Fatal(err)
	}
	return string(data)
}

func load(tb testing.TB, domain, problem string) *pddl.Model {
	tb.Helper()
	return tasktest.Parse(tb, text(tb, domain, "domain.pddl"), text(tb, domain, problem+".pddl"))
}

type solution struct {
	engine.Outcome
	steps []plan.Step
	cost  float64
}

func usualOptions() engine.Options {
	return engine.Options{Threads: 1, Separation: plan.Separation, Budget: 3 * work.Second}
}

// solveWith plans until the cost is at most enough. Every plan that is kept must be valid, with no happenings that interfere.
func solveWith(tb testing.TB, model *pddl.Model, options engine.Options, enough float64) solution {
	tb.Helper()
	ground, err := task.Ground(tb.Context(), model)
	if err != nil {
		tb.Fatal(err)
	}
	ctx, stop := context.WithCancel(tb.Context())
	defer stop()
	validator, best := validate.New(model), solution{cost: math.Inf(1)}
	options.Offer = func(steps []task.Step) bool {
		printed := task.PrintedApart(model, steps, options.Separation)
		verdict := validator.Check(printed)
		if verdict.Failure == nil && verdict.Cost < best.cost {
			if best.steps, best.cost = printed, verdict.Cost; best.cost <= enough {
				stop()
			}
		}
		return verdict.Failure == nil
	}
	best.Outcome = Plan(ctx, ground, options, temporal.Lifted(mixed.Plan))
	if warnings := validator.Warnings(best.steps); len(warnings) > 0 {
		tb.Errorf("%v in\n%s", warnings[0], plan.Text(best.steps))
	}
	return best
}

// expectCost checks that a task gets a plan within a hundredth of a cost.
func expectCost(t *testing.T, model *pddl.Model, options engine.Options, want float64) solution {
	t.Helper()
	slack := 0.01 * math.Abs(want)
	got := solveWith(t, model, options, want+slack)
	if !(math.Abs(got.cost-want) <= slack) {
		t.Errorf("the cost is %v, want %v; %v\n%s", got.cost, want, got.Reasons, plan.Text(got.steps))
	}
	return got
}
