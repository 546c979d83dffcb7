package mxplan

import (
	"strings"
	"testing"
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
	for _, pump := range []string{
		`(:action pump :effect (increase (charge a) 1))`,
		`(:action pump :parameters (?n - number) :precondition (and (>= ?n 0) (<= ?n 2)) :effect (increase (charge a) ?n))`,
		`(:durative-action pump :duration (= ?duration 3) :condition (at end (live a)) :effect (increase (charge a) #t))`,
	} {
		for goal, solvable := range map[string]bool{"(and (live d) (not (live e)))": true, "(and (live d) (>= (charge b) 1))": false} {
			p, err := Parse(strings.Replace(domain, "PUMP", pump, 1), strings.Replace(problem, "GOAL", goal, 1))
			if err != nil {
				t.Fatal(err)
			}
			result, err := p.Solve(t.Context(), Options{Effort: FirstPlan, Threads: 1})
			if err != nil || (result.Status == Solved) != solvable {
				t.Errorf("%s for %s: %v %v %v", pump, goal, result.Status, result.Reasons, err)
			}
		}
	}
}
