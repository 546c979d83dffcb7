package mxplan_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/mxplan/mxplan"
)

const domainText = `
(define (domain boat)
  (:types zone)
  (:predicates (afloat) (rock ?z - zone))
  (:functions (x) (y))
  (:action sail
    :parameters (?dx ?dy - number)
    :precondition (afloat)
    :effect (and (increase (x) ?dx) (increase (y) ?dy)))
  (:event sink
    :parameters (?z - zone)
    :precondition (and (afloat) (rock ?z) (inside ((x) (y)) ?z))
    :effect (not (afloat))))`

const problemText = `
(define (problem crossing) (:domain boat)
  (:objects skerry harbour - zone)
  (:regions (skerry (rect 3 -9 5 4)) (harbour (rect 8 -1 9 0)))
  (:init (afloat) (rock skerry) (= (x) 0) (= (y) 0))
  (:goal (and (afloat) (inside ((x) (y)) harbour))))`

func Example() {
	problem, err := mxplan.Parse(domainText, problemText)
	if err != nil {
		log.Fatal(err)
	}
	result, err := problem.Solve(context.Background(), mxplan.Options{})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s at a cost of %.2f\n", result.Status, result.Cost)
	// Output: solved at a cost of 12.00
}

func ExampleProblem_Solve() {
	problem, err := mxplan.Load("examples/blend/domain.pddl", "examples/blend/problem.pddl")
	if err != nil {
		log.Fatal(err)
	}
	var latest mxplan.Result
	result, err := problem.Solve(context.Background(), mxplan.Options{
		Threads: 1,
		OnPlan:  func(better mxplan.Result) { latest = better },
	})
	if err != nil {
		fmt.Println(err)
		return
	}
	fmt.Printf("last announced %.1f, returned %.1f\n", latest.Cost, result.Cost)
	// Output: last announced 245.0, returned 245.0
}

func ExampleProblem_Validate() {
	problem, err := mxplan.Parse(domainText, problemText)
	if err != nil {
		log.Fatal(err)
	}
	plan, err := mxplan.ParsePlan("(sail 6 0) (sail 2 0)")
	if err != nil {
		log.Fatal(err)
	}
	verdict, err := problem.Validate(plan)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(verdict.Failure)
	// Output:
	// step 2, (sail 2 0): the precondition fails: (afloat) is false
	// cause: the event (sink skerry) fired in step 1 at (2.999999, 0)
}

func ExampleParsePlan() {
	plan, err := mxplan.ParsePlan("; any comment\n1. (SAIL 3 4.5)\n2. (Sail 5 -4.5)")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Print(plan)
	// Output:
	// (sail 3 4.5)
	// (sail 5 -4.5)
}

func ExampleFileError() {
	_, err := mxplan.Parse(domainText, "(define (problem p) (:domain boat) (:init) (:goal (aflot)))")
	if faults, ok := errors.AsType[*mxplan.FileError](err); ok {
		for _, d := range faults.Diagnostics {
			if d.Severity == mxplan.SeverityError {
				fmt.Printf("line %d of the %s: try %s\n", d.Line, d.File, d.Suggestion)
			}
		}
	}
	// Output: line 1 of the problem: try afloat
}

func ExampleProblem_With() {
	ctx := context.Background()
	problem, err := mxplan.Load("examples/survey/domain.pddl", "examples/survey/problem.pddl")
	if err != nil {
		log.Fatal(err)
	}
	first, err := problem.Solve(ctx, mxplan.Options{Threads: 1})
	if err != nil {
		log.Fatal(err)
	}

	// Two steps on, the sonar shows a rock on the way, and another zone is asked for.
	problem, rest, err := problem.After(first.Plan, 2)
	if err != nil {
		log.Fatal(err)
	}
	problem, err = problem.With(
		mxplan.AddObject("rock", "island"), mxplan.SetRegion("rock", mxplan.Circle(mxplan.Point{X: 115, Y: 12}, 5)),
		mxplan.AddObject("seep", "zone"), mxplan.SetRegion("seep", mxplan.Rect(mxplan.Point{X: 172, Y: 25}, mxplan.Point{X: 178, Y: 31})),
	)
	if err != nil {
		log.Fatal(err)
	}
	second, err := problem.Solve(ctx, mxplan.Options{From: rest, Effort: mxplan.FirstPlan})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: the whole trip was to be %.0f long, and is now %.0f\n", second.From.Fate, first.Cost, second.Cost)
	// Output: repaired: the whole trip was to be 412 long, and is now 421
}
