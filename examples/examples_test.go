package examples_test

import (
	"slices"
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/examples"
)

// tasks leaves out the mission, which the command's tests plan.
func tasks() []examples.Example {
	return slices.DeleteFunc(examples.All(), func(example examples.Example) bool { return example.Name == "mission" })
}

// Two runs share each problem, so that the race detector sees whether they may.
func TestExamplesLoadCleanlyAndHavePlans(t *testing.T) {
	for _, example := range tasks() {
		problem, err := mxplan.Parse(example.Files["domain.pddl"], example.Files["problem.pddl"])
		if err != nil || len(problem.Warnings()) > 0 || example.Summary == "" {
			t.Fatalf("%s (%q): %v %v", example.Name, example.Summary, err, problem.Warnings())
		}
		for seed := range uint64(2) {
			t.Run(example.Name, func(t *testing.T) {
				t.Parallel()
				result, err := problem.Solve(t.Context(), mxplan.Options{Effort: mxplan.FirstPlan, Seed: seed})
				if err != nil || result.Status != mxplan.Solved {
					t.Fatalf("got %+v, %v", result.Reasons, err)
				}
				printed, err := mxplan.ParsePlan(result.String())
				if err != nil {
					t.Fatal(err)
				}
				if verdict, err := problem.Validate(printed); err != nil || verdict.Failure != nil || verdict.Cost != result.Cost {
					t.Errorf("the printed plan of cost %v gives %+v, %v", result.Cost, verdict, err)
				}
			})
		}
	}
}

func BenchmarkLoadAndSolve(b *testing.B) {
	for _, example := range tasks() {
		b.Run(example.Name, func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				problem, err := mxplan.Parse(example.Files["domain.pddl"], example.Files["problem.pddl"])
				if err != nil {
					b.Fatal(err)
				}
				if result, err := problem.Solve(b.Context(), mxplan.Options{}); err != nil || result.Status != mxplan.Solved {
					b.Fatal(result.Reasons, err)
				}
			}
		})
	}
}
