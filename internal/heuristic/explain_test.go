package heuristic_test

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

func TestDisprove(t *testing.T) {
	const symbols = "(:predicates (done ?x) (open) (key) (intact)) (:functions (x) (weight ?x))"
	const move = "(:action move :parameters (?d - number) :precondition (<= (+ (x) ?d) 10) :effect (increase (x) ?d))"
	for _, c := range []struct {
		name, domain, problem string
		want                  []string
		unproved              bool
	}{
		{
			name: "a fact that nothing provides",
			domain: `(:action finish :parameters (?x) :precondition (open) :effect (done ?x))
				(:action unlock :precondition (key) :effect (open))`,
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs (open)",
				"(unlock) would achieve (open), but needs (key)", "no action achieves (key)",
			},
		},
		{
			name: "a circle",
			domain: `(:action finish :parameters (?x) :precondition (open) :effect (done ?x))
				(:action unlock :parameters (?x) :precondition (done ?x) :effect (open))`,
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs (open)",
				"(unlock a) would achieve (open), but needs (done a)",
				"whatever would achieve (done a) needs that, or one of the above, first",
			},
		},
		{
			name:   "a fluent with no value",
			domain: "(:action finish :parameters (?x) :precondition (< (weight ?x) 3) :effect (done ?x))",
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs (< (weight a) 3)",
				"(weight a) has no value, and no action that can apply assigns it one",
			},
		},
		{
			name:   "an increase of a fluent with no value",
			domain: "(:action finish :parameters (?x) :effect (and (done ?x) (increase (weight ?x) 1)))",
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs a value for (weight a)",
				"(weight a) has no value, and no action assigns it one",
			},
		},
		{
			name:   "a condition out of range",
			domain: move + "(:action finish :parameters (?x) :precondition (>= (x) 12) :effect (done ?x))",
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs (>= (x) 12)",
				"(>= (x) 12) is out of reach: at best it misses by 2",
			},
		},
		{
			name:   "a condition just in range",
			domain: move + "(:action finish :parameters (?x) :precondition (>= (x) 10) :effect (done ?x))", unproved: true,
		},
		{
			name:    "a parameter out of bounds",
			domain:  "(:action finish :parameters (?x - object ?d - number) :precondition (>= ?d 7) :effect (done ?x))",
			problem: "(:parameters-bound (<= 0 ?d 5))",
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but can never apply",
				"(>= ?d 7) is out of reach under the bounds on its real parameters",
			},
		},
		{
			name: "a start inside an obstacle",
			domain: move + `(:action finish :parameters (?x) :precondition (intact) :effect (done ?x))
				(:event crash :parameters (?x) :precondition (inside ((x) 0) ?x) :effect (not (intact)))`,
			problem: "(:regions (a (circle 0 0 1)))",
			want: []string{
				"the event (crash a) fires in the initial state", "the goal needs (done a)",
				"(finish a) would achieve (done a), but needs (intact)", "no action achieves (intact)",
			},
		},
		{
			name:    "a start that breaks a constraint",
			domain:  move + "(:action finish :parameters (?x) :effect (done ?x))",
			problem: "(:regions (a (circle 0 0 1))) (:constraints (always (not (inside ((x) 0) a))))",
			want:    []string{"the initial state breaks constraint 1: the point ((x) 0) is inside a"},
		},
		{
			name: "steps that must overlap",
			domain: `(:durative-action hold :duration (= ?duration 2) :effect (and (at start (open)) (at end (not (open)))))
				(:action finish :parameters (?x) :precondition (open) :effect (done ?x))`,
			want: []string{
				"the goal needs (done a)", "(finish a) would achieve (done a), but needs (open)",
				"(hold) would achieve (open), but only while it lasts", "steps that overlap are not searched",
			},
			unproved: true,
		},
	} {
		ground := tasktest.Ground(t, symbols+c.domain, "(:objects a) (:init (intact) (= (x) 0)) (:goal (done a))"+c.problem)
		reasons, proved := heuristic.New(ground).Disprove(t.Context())
		if diff := cmp.Diff(c.want, reasons); diff != "" || proved == c.unproved {
			t.Errorf("%s: proved %v (-want +got):\n%s", c.name, proved, diff)
		}
	}
}

func TestDescribeMiss(t *testing.T) {
	ground := tasktest.Ground(t, workshop, workshopProblem("(and (sealed) (key) (>= (n) 3) (<= (x) -8))"))
	want := []string{
		"the nearest state meets 1 of the goal's 4 conditions: (sealed)",
		"it does not meet (key), (>= (n) 3), (<= (x) -8)",
		"the nearest miss is (>= (n) 3), by 3",
	}
	if diff := cmp.Diff(want, heuristic.New(ground).DescribeMiss(ground.Init)); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
