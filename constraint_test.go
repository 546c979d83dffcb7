package mxplan

import "testing"

// The validator checks again only those instances of a constraint that a step has touched.
func TestAConstraintIsCheckedForEachObjectThatAStepTouches(t *testing.T) {
	p := mustParse(t, `(define (domain d) (:predicates (armed ?a) (alarm)) (:functions (n ?a) (limit))
		(:constraints (and (forall (?a ?b) (always (<= (+ (n ?a) (n ?b)) 10))) (forall (?a) (always (imply (armed ?a) (<= (n ?a) 1))))
			(forall (?a) (always (or (not (alarm)) (<= (n ?a) (limit)))))))
		(:action add :parameters (?a) :effect (increase (n ?a) 2)) (:action arm :parameters (?a) :effect (armed ?a))
		(:action raise :effect (alarm)) (:action lower :effect (decrease (limit) 1)))`,
		`(define (problem p) (:domain d) (:objects a b) (:init (= (n a) 0) (= (n b) 0) (= (limit) 2)) (:goal (and)))`)
	for text, step := range map[string]int{
		"(add a) (arm b) (raise)": 0, "(add b) (add a) (add b) (add b)": 4, "(add b) (arm a) (arm b)": 3, "(arm b) (add a) (add b)": 3,
		"(add b) (raise) (lower)": 3, "(lower) (add b) (raise)": 3,
	} {
		if verdict, _ := p.Validate(mustRead(t, text)); (verdict.Failure == nil) != (step == 0) || step > 0 && verdict.Failure.Step != step {
			t.Errorf("%s: %v, want a failure at step %d", text, verdict.Failure, step)
		}
	}
}
