package temporal

import (
	"testing"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/work"
)

func TestOneRunOfAnAgendaSuffices(t *testing.T) {
	for name, c := range map[string]struct {
		domain, problem string
		steps           int
	}{
		"a tower is built from the bottom": {`(:predicates (clear ?x) (loose ?x) (on ?x ?y))
			(:durative-action stack :parameters (?x ?y) :duration (= ?duration 1)
				:condition (and (at start (clear ?x)) (at start (loose ?x)) (at start (clear ?y)) (at start (not (= ?x ?y))))
				:effect (and (at start (not (loose ?x))) (at start (not (clear ?y))) (at end (on ?x ?y))))`,
			`(:objects a b c d e) (:init (clear a) (clear b) (clear c) (clear d) (clear e) (loose a) (loose b) (loose c) (loose d))
			(:goal (and (on a b) (on b c) (on c d) (on d e)))`, 4},
		"a tank is filled between trips": {`(:constants hub) (:predicates (at ?x) (seen ?x)) (:functions (fuel))
			(:durative-action go :parameters (?x ?y) :duration (= ?duration 1)
				:condition (and (at start (at ?x)) (at start (>= (fuel) 1)) (at start (or (= ?x hub) (= ?y hub))))
				:effect (and (at start (not (at ?x))) (at start (decrease (fuel) 1)) (at end (at ?y)) (at end (seen ?y))))
			(:durative-action fill :duration (= ?duration 1) :condition (over all (at hub)) :effect (at end (assign (fuel) 3)))`,
			`(:objects a b c) (:init (at hub) (= (fuel) 3)) (:goal (and (seen a) (seen b) (seen c)))`, 7},
	} {
		whole := func(*task.Definition, *task.Action) bool { return false }
		s := newSpace(t.Context(), tasktest.Ground(t, c.domain, c.problem), schedule.Rules{Separation: plan.Separation}, whole)
		for seed := range uint64(4) {
			a := newAgenda(newSearch(newWalker(s, seed)))
			a.start(style{lookahead: true}, work.Millisecond)
			if outcome := a.advance(a.meter.Allow(work.Millisecond)); outcome != found || a.depth() != c.steps {
				t.Errorf("%s: with seed %d the outcome is %d, after %d steps", name, seed, outcome, a.depth())
			}
		}
	}
}
