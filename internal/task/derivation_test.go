package task_test

import (
	"math/rand/v2"
	"testing"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
)

const network = `(:types node) (:predicates (wire ?a ?b - node) (closed ?a ?b - node) (source ?a - node) (seen ?a - node)) (:functions (charge ?a - node))
	(:derived (wired ?a ?b - node) (or (wire ?a ?b) (exists (?c - node) (and (wire ?a ?c) (wired ?c ?b)))))
	(:derived (live ?a - node) (or (source ?a) (> (charge ?a) 1) (exists (?b - node) (and (closed ?b ?a) (live ?b)))))
	(:derived (cold ?a - node) (and (not (live ?a)) (forall (?b - node) (imply (closed ?a ?b) (cold ?b)))))
	(:action close :parameters (?a ?b - node) :precondition (and (wired ?a ?b) (not (live ?b))) :effect (closed ?a ?b))
	(:action open :parameters (?a ?b - node) :precondition (closed ?a ?b) :effect (not (closed ?a ?b)))
	(:action see :parameters (?a - node) :precondition (cold ?a) :effect (seen ?a))
	(:action pump :parameters (?a - node) :precondition (and (seen ?a) (wired ?a ?a)) :effect (increase (charge ?a) 1))`

const ring = `(:objects a b c d e - node) (:init (source a) (wire a b) (wire b c) (wire c d) (wire d b) (= (charge d) 0)) (:goal (and))`

func TestDerivedFactsThatNeverChangeAreFolded(t *testing.T) {
	ground := tasktest.Ground(t, network, ring)
	strata := map[string]int{}
	for i, a := range ground.Axioms {
		strata[ground.Facts[a.Fact]] = a.Stratum
		expect(t, "in order of stratum", a.Stratum >= ground.Axioms[max(i-1, 0)].Stratum, true)
	}
	expect(t, "strata", strata, map[string]int{"(live b)": 1, "(live c)": 1, "(live d)": 1, "(cold b)": 2, "(cold c)": 2, "(cold d)": 2})
	expect(t, "no proofs", ground.Exact() == nil, true)
}

// The simulator works up from the facts, and the validator down from the question.
func TestSimulatorDerivesAsTheValidatorDoes(t *testing.T) {
	ground := tasktest.Ground(t, network, ring)
	simulator, validator, random := ground.NewSimulator(), validate.New(ground.Model), rand.New(rand.NewPCG(1, 2))
	allowed := 0
	for range 10 {
		var state, next task.State
		var steps []task.Step
		simulator.Start(&state)
		for range 40 {
			step := task.Step{Action: ground.Actions[random.IntN(len(ground.Actions))]}
			printed, applies := task.Printed(ground.Model, append(steps, step)), simulator.Apply(state, step, &next)
			if failure := validator.Check(printed).Failure; applies != (failure == nil) {
				t.Fatalf("%v: the simulator says %t, the validator %+v", printed, applies, failure)
			}
			if applies {
				state, next, steps, allowed = next, state, append(steps, step), allowed+1
			}
		}
	}
	if allowed < 50 || allowed > 350 {
		t.Errorf("%d steps of 400 were allowed", allowed)
	}
}
