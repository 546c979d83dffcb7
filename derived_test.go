package mxplan

import (
	"context"
	"strings"
	"testing"
	"time"
)

func TestSolveWithRecursivePredicates(t *testing.T) {
	const domain = `(define (domain grid) (:types node) (:predicates (wire ?a ?b - node) (closed ?a ?b - node) (live ?a - node) (served ?a - node))
		(:functions (charge ?a - node))
		(:derived (live ?a) (or (>= (charge ?a) 3) (exists (?b - node) (and (closed ?b ?a) (live ?b)))))
		(:action close :parameters (?a ?b - node) :precondition (wire ?a ?b) :effect (closed ?a ?b))
		(:action open :parameters (?a ?b - node) :effect (not (closed ?a ?b)))
		PUMP)`
	const problem = `(define (problem p) (:objects a b c d e - node) (:goal GOAL)
		(:init (= (charge a) 0) (wire a b) (wire b c) (wire c b) (wire c d) (closed a e) (wire e d)))`
	const tick, goal = `(:action pump :precondition (< (charge a) 5) :effect (increase (charge a) 1))`, "(and (live d) (not (live e)))"
	for _, c := range []struct {
		pump, goal string
		want       Status
	}{
		{tick, goal, Solved},
		{`(:action pump :parameters (?n - number) :precondition (and (>= ?n 0) (<= ?n 2)) :effect (increase (charge a) ?n))`, goal, Solved},
		{`(:durative-action pump :duration (= ?duration 3) :condition (at end (live a)) :effect (increase (charge a) #t))`, goal, Solved},
		{tick, "(and (live b) (not (live a)))", NoPlan}, // b and c may not keep each other live
	} {
		p, err := Parse(strings.Replace(domain, "PUMP", c.pump, 1), strings.Replace(problem, "GOAL", c.goal, 1))
		if err != nil {
			t.Fatal(err)
		}
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		result, err := p.Solve(ctx, Options{Effort: FirstPlan, Threads: 1})
		cancel()
		if err != nil || result.Status != c.want {
			t.Errorf("%s for %s: %v %v %v", c.pump, c.goal, result.Status, result.Reasons, err)
		}
	}
}
