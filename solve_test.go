package mxplan

import (
	"context"
	"errors"
	"io"
	"math"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
)

// tank is a problem whose plans pour at least 1, and whose metric is the amount poured.
func tank(t *testing.T, direction string) *Problem {
	t.Helper()
	problem, err := Parse(`(define (domain d) (:types tank) (:functions (level ?t - tank))
		(:action pour :parameters (?amount - number ?t - tank) :effect (increase (level ?t) ?amount)))`,
		`(define (problem p) (:domain d) (:objects t - tank) (:parameters-bound (<= 0 ?amount 9))
		(:init (= (level t) 0)) (:goal (>= (level t) 1)) (:metric `+direction+` (level t)))`)
	if err != nil {
		t.Fatal(err)
	}
	return problem
}

// scripted makes an engine from a function that offers plans of the task's first action.
func scripted(script func(offer func(amounts ...float64) bool, prove func(float64)) engine.Outcome) engine.Engine {
	return func(_ context.Context, ground *task.Task, options engine.Options) engine.Outcome {
		return script(func(amounts ...float64) bool {
			var steps []task.Step
			for _, amount := range amounts {
				steps = append(steps, task.Step{Action: ground.Actions[0], Params: []float64{amount}})
			}
			return options.Offer(steps)
		}, options.Prove)
	}
}

func TestSolveKeepsOnlyValidAndBetterPlans(t *testing.T) {
	for direction, want := range map[string]struct {
		better []float64
		bound  float64
		text   string
	}{
		"minimize": {[]float64{5, 2}, 2.0 / 3, "; Cost: 2\n; Bound: 0.6666666666\n(pour 2 t)\n"},
		"maximize": {[]float64{5, 7}, -28.0 / 3, "; Cost: 7\n; Bound: 9.333333334\n(pour 7 t)\n"},
	} {
		var accepted, announced []float64
		bounds := 0
		result, err := tank(t, direction).solveWith(t.Context(), scripted(func(offer func(...float64) bool, prove func(float64)) engine.Outcome {
			for _, amount := range []float64{0.5, 5, 5, 10, math.NaN(), 7, 2} {
				if offer(amount) {
					accepted = append(accepted, amount)
				}
			}
			for _, bound := range []float64{math.Inf(-1), -50, want.bound, -40, math.NaN()} {
				prove(bound)
			}
			return engine.Outcome{}
		}), Options{OnPlan: func(r Result) { announced = append(announced, r.Cost) }, OnBound: func(Result) { bounds++ }})
		if err != nil || result.String() != want.text || bounds != 2 || !slices.Equal(accepted, []float64{5, 5, 7, 2}) || !slices.Equal(announced, want.better) {
			t.Errorf("%s: accepted %v, announced %v and %d bounds, and gave %v\n%v", direction, accepted, announced, bounds, err, result)
		}
	}
}

func TestSolveReportsOutcomes(t *testing.T) {
	solved := Result{Status: Solved, Cost: 2, Plan: Plan{{Action: "pour", Args: []string{"2", "t"}}}}
	proved := solved
	proved.Bound, proved.HasBound = 2, true
	for name, test := range map[string]struct {
		amount  float64
		outcome engine.Outcome
		want    Result
	}{
		"proof": {0, engine.Outcome{Unsolvable: true, Reasons: []string{"why"}}, Result{Status: Unsolvable, Reasons: []string{"why"}}},
		"memory": {0, engine.Outcome{OutOfMemory: true}, Result{Status: NoPlan, Limit: LimitMemory, Reasons: []string{
			"the last plan tried is invalid: at the end: the goal is not met: (>= (level t) 1) is false, with (level t) = 0"}}},
		"a bound off by rounding": {2, engine.Outcome{Bound: 2 + 1e-9, HasBound: true}, proved},
	} {
		got, err := tank(t, "minimize").solveWith(t.Context(), scripted(func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
			offer(test.amount)
			return test.outcome
		}), Options{})
		if diff := cmp.Diff(test.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestARefutedProofIsAnInternalError(t *testing.T) {
	type script = func(offer func(...float64) bool, prove func(float64)) engine.Outcome
	for name, test := range map[string]struct {
		direction string
		script    script
	}{
		"unsolvable": {"minimize", func(offer func(...float64) bool, prove func(float64)) engine.Outcome {
			prove(1)
			offer(2)
			return engine.Outcome{Unsolvable: true, Reasons: []string{"why"}}
		}},
		"a bound in the outcome": {"minimize", func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
			offer(2)
			return engine.Outcome{Bound: 3, HasBound: true}
		}},
		"a bound before the plan, and a lower one after": {"minimize", func(offer func(...float64) bool, prove func(float64)) engine.Outcome {
			offer(4)
			prove(3)
			offer(2)
			prove(1)
			return engine.Outcome{}
		}},
		"an upper bound": {"maximize", func(offer func(...float64) bool, prove func(float64)) engine.Outcome {
			offer(2)
			prove(-1.5)
			return engine.Outcome{}
		}},
		"an engine that is left behind": {"minimize", func(offer func(...float64) bool, prove func(float64)) engine.Outcome {
			offer(2)
			prove(3)
			time.Sleep(time.Hour)
			return engine.Outcome{}
		}},
	} {
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithTimeout(t.Context(), time.Second)
			defer cancel()
			result, err := tank(t, test.direction).solveWith(ctx, scripted(test.script), Options{})
			if !errors.Is(err, ErrInternal) || result.String() != "; Cost: 2\n(pour 2 t)\n" {
				t.Errorf("%s: got %v\n%v", name, err, result)
			}
			time.Sleep(time.Hour) // lets the engine end
		})
	}
}

func TestSolveLeavesASlowEngineBehind(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		began, announced := time.Now(), 0
		result, err := tank(t, "minimize").solveWith(ctx, scripted(func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
			offer(9)
			time.Sleep(time.Second + grace/2)
			offer(8)
			time.Sleep(time.Hour)
			for amount := 7.0; amount > 1; amount -= 0.25 {
				offer(amount)
			}
			return engine.Outcome{}
		}), Options{OnPlan: func(Result) { announced++ }})
		if took := time.Since(began); err != nil || result.Cost != 8 || result.Limit != LimitTime || took != time.Second+grace {
			t.Errorf("after %v: %+v, %v", took, result, err)
		}
		time.Sleep(2 * time.Hour) // the test fails if the engine stays blocked
		if announced != 2 {
			t.Errorf("%d plans were announced", announced)
		}
	})
}

func TestAnEngineLeftBehindStillGivesAReason(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		result, err := tank(t, "minimize").solveWith(ctx, scripted(func(func(...float64) bool, func(float64)) engine.Outcome {
			time.Sleep(time.Hour)
			return engine.Outcome{}
		}), Options{})
		if err != nil || len(result.Reasons) != 1 || !strings.Contains(result.Reasons[0], "stopped before") {
			t.Errorf("got %+v, %v", result, err)
		}
		time.Sleep(time.Hour) // lets the engine end
	})
}

func TestSolveTurnsAPanicIntoAnError(t *testing.T) {
	result, err := tank(t, "minimize").solveWith(t.Context(), scripted(func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
		offer(3)
		panic("a bug")
	}), Options{})
	if !errors.Is(err, ErrInternal) || !strings.Contains(err.Error(), "a bug") || result.Cost != 3 {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestSolveSchedulesDurativeSteps(t *testing.T) {
	problem, err := Parse(`(define (domain d) (:functions (x))
		(:durative-action wait :duration (<= ?duration 5) :effect (increase (x) (* #t 1))))`,
		`(define (problem p) (:domain d) (:init (= (x) 0)) (:goal (>= (x) 6)))`)
	if err != nil {
		t.Fatal(err)
	}
	result, err := problem.solveWith(t.Context(), scripted(func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
		offer(4.5, 1.5)
		return engine.Outcome{}
	}), Options{})
	if want := "; Cost: 6\n0.000: (wait) [4.500]\n4.500: (wait) [1.500]\n"; err != nil || result.String() != want {
		t.Errorf("got %q, %v", result, err)
	}
}

func TestMisuseGivesErrors(t *testing.T) {
	problem := tank(t, "minimize")
	for _, options := range []Options{
		{Engine: "none"}, {Effort: 9}, {Threads: -1}, {Gap: -1}, {Clearance: math.NaN()}, {Clearance: math.Inf(1)}, {MemoryLimit: -1},
	} {
		if result, err := problem.Solve(t.Context(), options); err == nil || errors.Is(err, ErrInternal) || result.Status != NoPlan {
			t.Errorf("%+v gives %+v, %v", options, result, err)
		}
	}
	var empty Problem
	_, solveErr := empty.Solve(t.Context(), Options{})
	_, validateErr := empty.Validate(nil)
	if drawErr := empty.WriteSVG(io.Discard, nil); solveErr == nil || validateErr == nil || drawErr == nil {
		t.Errorf("a zero Problem gives %v, %v and %v", solveErr, validateErr, drawErr)
	}
}

func TestValidateIgnoresLetterCase(t *testing.T) {
	verdict, err := tank(t, "minimize").Validate(Plan{{Action: "Pour", Args: []string{"1E0", "T"}}})
	if err != nil || verdict.Failure != nil || verdict.Cost != 1 {
		t.Errorf("got %+v, %v", verdict, err)
	}
}
