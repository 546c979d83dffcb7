package refine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

// steered returns a skeleton of the given number of steps of a car, which has to get a distance ahead.
func steered(t testing.TB, steps int, distance float64) (*Refiner, Skeleton) {
	t.Helper()
	model := tasktest.Model(t, `(:functions (x) (y) (heading) (total-cost))
		(:action drive :parameters (?length ?turn - number)
		  :precondition (and (>= ?length 0) (<= ?length 2) (<= (* 4 (abs ?turn)) ?length))
		  :effect (and (increase (x) (* ?length (cos (heading)))) (increase (y) (* ?length (sin (heading))))
		               (increase (heading) ?turn) (increase (total-cost) ?length)))`,
		fmt.Sprintf(`(:init (= (x) 0) (= (y) 0) (= (heading) 0))
		  (:goal (and (>= (x) %v) (= (y) 0))) (:metric minimize (total-cost))`, distance))
	ground, err := task.Ground(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	a := analysis.New(ground, ground.Init)
	stops := slices.Repeat(Skeleton{{Op: a.Operators[0], Params: []float64{1, 0.01}}}, steps)
	return New(t.Context(), a, 0), append(stops, Stop{Op: a.Goals[0]})
}

func TestRefineStraightensACurve(t *testing.T) {
	r, s := steered(t, 60, 90)
	if result := r.Refine(s, Polish, math.Inf(1)); math.Abs(result.Cost-90) > 1e-5 || r.Replay(result.Steps) != result.Cost {
		t.Errorf("cost %v, flaw %+v, want 90", result.Cost, result.Flaw)
	}
}

func TestTooFewStepsAreBlamedOnTheGoal(t *testing.T) {
	r, s := steered(t, 10, 90)
	flaw := r.Diagnose(s, 0)
	if flaw == nil || flaw.Stop != 10 || !slices.ContainsFunc(flaw.Wants, func(w Want) bool {
		return r.Task.Fluents[w.Fluents[0]].Name == "(x)"
	}) {
		t.Errorf("flaw %+v, want one on (x) at the goal", flaw)
	}
}

func TestCutoffSparesAHopelessSkeleton(t *testing.T) {
	r, s := steered(t, 60, 90)
	if result := r.Refine(s, Rough, 50); result.Found() || result.Flaw != nil {
		t.Errorf("got %+v, want neither a plan nor a flaw", result)
	}
}

// BenchmarkRefinementStep builds the problem of a chain of steps from nothing, and takes one Newton
// step on it. Time and memory for each plan step should not grow with the chain.
func BenchmarkRefinementStep(b *testing.B) {
	for _, steps := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			r, s := steered(b, steps, float64(steps))
			r.layOut(s)
			b.ReportAllocs()
			for b.Loop() {
				r.model = model{Refiner: r, care: Rough}
				r.model.transcribe()
				r.model.Solve(b.Context(), nlp.Settings{Iterations: 1})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/plan-step")
		})
	}
}
