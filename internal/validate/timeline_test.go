package validate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

const (
	// push moves x at a chosen rate, and wait only lets time pass.
	push = `(:durative-action push :parameters (?v - number) :duration (<= ?duration 100) :effect (increase (x) (* #t ?v)))`
	wait = `(:durative-action wait :duration (<= ?duration 100) :effect (and))`
	// raise and lower change (p) at an instant.
	raise    = `(:action raise :effect (p)) (:action lower :effect (not (p)))`
	makespan = `(:metric minimize (total-time))`
)

// watching is a world with the action `watch`, which needs a condition over all.
func watching(invariant string) world {
	return world{domain: push + raise + `(:durative-action watch :duration (<= ?duration 100) :condition (over all ` + invariant + `) :effect (and))`, problem: makespan}
}

func costOf(fluent string) string { return "(:metric minimize " + fluent + ")" }

var timedReplays = []replayCase{
	{"makespan", world{domain: push, problem: makespan}, map[string]string{
		"0: (push 1) [4] 1: (push 1) [2]":              "cost 4.",
		"7: (push 1) [4] 0: (push 1) [2]":              "cost 11.",
		"0: (push 1) [4] 4: (move 0 0) [1]":            "cost 4.",
		"(push 1) [4] (move 0 0) (push 1) [2]":         "cost 6.02.",
		"; End: 9.5\n0: (push 1) [4]":                  "cost 9.5.",
		"; End: 3\n0: (push 1) [4]":                    "cost 4.",
		"-1: (push 1) [4]":                             "step 1 at 0: the start is not a time from 0 on",
		"0: (push 1) [4] 2: (psuh 1) [1]":              "step 2 at 2: the domain has no action psuh",
		"1e9: (push 1) [0.1] 1000000000.1: (move 0 0)": "cost 1e+09.",
	}},
	{"rates add up", world{domain: push, problem: costOf("(x)")}, map[string]string{
		"0: (push 1) [4] 1: (push 10) [2] 2: (move 100 0)": "cost 124.",
		"1e9: (push 1e3) [0.1]":                            "cost 100.",
		"0: (push 1e7) [1e-7] 0: (push 1) [3]":             "cost 4.",
	}},
	{"distance is that of the summed motion", world{domain: push, goal: `(not (inside ((x) (y)) ball))`}, map[string]string{
		"0: (push 1) [4] 1: (push -1) [2]": "cost 2.",
	}},
	{"one instant: ends, then starts as written", world{domain: `(:action need :precondition (p))
		(:durative-action give :duration (<= ?duration 9) :effect (at end (p)))` + raise, problem: makespan}, map[string]string{
		"2: (need) 0: (give) [2]":         "cost 2.",
		"0: (give) [2.0000005] 2: (need)": "cost 2.0000005.",
		"0: (give) [2.001] 2: (need)":     "step 2 at 2: the precondition fails",
		"1: (raise) 1: (need)":            "cost 1.",
		"1: (need) 1: (raise)":            "step 1 at 1",
		"1: (give) [0] 1: (need)":         "cost 1.",
		"1: (need) 1: (give) [0]":         "step 1 at 1",
	}},
	{"durations", world{domain: `(:durative-action go :duration (= ?duration (/ 10 3)) :effect (and))
		(:durative-action brief :duration (and (> ?duration 0) (at end (<= ?duration 2))) :condition (at start (<= ?duration (* 3 (a)))) :effect (and))
		(:durative-action exact :duration (<= ?duration 9) :condition (at start (<= ?duration 1)) :effect (and))`}, map[string]string{
		"(go) [3.333]": "cost 3.333.", "(go) [3.3343]": "cost 3.3343.", "(go) [3.332]": "the duration is not allowed",
		"(brief) [2.001]": "cost 2.001.", "(brief) [2.0011]": "step 1 at 2.0011: the duration", "(brief) [0]": "the duration is not allowed",
		"(exact) [1.0005]": "an `at start` condition fails",
	}},
	{"over all of a fact", watching("(p)"), map[string]string{
		"0: (watch) [2] 0: (raise) 2: (lower)":              "cost 2.",
		"0: (watch) [2] 0.001: (raise)":                     "step 1 at 0: an `over all` condition fails: (p) is false",
		"0: (raise) 1: (watch) [2] 2: (lower) 2.1: (raise)": "step 2 at 2: an `over all`",
		"0: (raise) 1: (watch) [2] 2: (lower) 2: (raise)":   "cost 3.",
		"0: (watch) [0]": "an `over all` condition fails",
	}},
	{"over all with a hole", watching("(or (<= (x) 2) (>= (x) 8))"), map[string]string{
		"0: (watch) [10] 0: (push 1) [10]": "step 1 at 2.000001: an `over all` condition fails: (<= (x) 2) is false, with (x) = 2.000001",
		"0: (watch) [10] 5: (move 9 0)":    "cost 10.",
	}},
	{"a strict comparison at the ends", watching("(> (x) 0)"), map[string]string{
		"0: (move 10 0) 1: (watch) [10] 1: (push -1) [10]":                    "cost 11.",
		"0: (move 10 0) 1: (watch) [10] 1: (push -1.000001) [10]":             "at 10.999989: an `over all`",
		"0: (watch) [10] 0: (push 1) [5] 5: (push -1) [5]":                    "cost 10.",
		"0: (watch) [10] 0: (push 1e-5) [10] 0.01: (raise)":                   "cost 10.",
		"0: (move 1e-4 0) 0: (watch) [10] 0: (push -1e-5) [10] 9.99: (raise)": "cost 10.",
		"0: (watch) [10]":                                                  "step 1 at 0:",
		"0: (watch) [10] 0: (push 1e-8) [10]":                              "step 1 at 0:",
		"0: (watch) [10] 1: (push 1) [9]":                                  "step 1 at 0:",
		"0: (watch) [10] 0: (push 1) [4] 4: (push -1) [4]":                 "step 1 at 7.999999:",
		"0: (watch) [10] 0: (push 1) [4] 4: (push -1) [4] 8: (push 1) [2]": "step 1 at 7.999999:",
	}},
	{"a failure of one instant", watching("(not (= (x) 5))"), map[string]string{
		"0: (watch) [10] 0: (push 1e8) [10]": "an `over all` condition fails", "0: (watch) [5] 0: (push 1) [10]": "cost 10.",
	}},
	{"a curve that touches", watching("(> (* (- (x) 3.3) (- (x) 3.3)) 0)"), map[string]string{
		"0: (watch) [10] 0: (push 1e3) [10]": "step 1 at 0.003299:", "0: (watch) [3.3] 0: (push 1) [10]": "cost 10.",
	}},
	{"a pole", watching("(> (/ 1 (abs (- (x) 3.3))) 0)"), map[string]string{
		"0: (watch) [10] 0: (push 1) [10]": "step 1 at 3.3:", "0: (watch) [3.3] 0: (push 1) [3.3]": "cost 3.3.",
	}},
	{"a narrow peak", watching("(<= (exp (* -1e8 (^ (- (x) 7.123) 2))) 0.5)"), map[string]string{
		"0: (watch) [10] 0: (push 1) [10]": "step 1 at 7.1229167:", "0: (watch) [7.1] 0: (push 1) [10]": "cost 10.",
	}},
	{"a curve that keeps to its limit", watching("(= (norm (sin (x)) (cos (x))) 1)"), map[string]string{
		"0: (watch) [2] 0: (push 1) [2]": "cost 2.",
	}},
	{"constraints at every moment", world{domain: push + wait, problem: `(:constraints (always (> (abs (- (x) 4)) 1)))`}, map[string]string{
		"0: (push 1) [9] 1: (wait) [9]":    "step 1 at 2.999999: a constraint is broken",
		"0: (push 1) [9] 0: (push -1) [9]": "cost 9.",
	}},
	{"an event changes the rate", world{domain: `(:durative-action run :duration (<= ?duration 99) :effect (increase (x) (* #t (a))))
		(:event bounce :precondition (and (>= (x) 4) (> (a) 0)) :effect (assign (a) -2))`, problem: costOf("(x)")}, map[string]string{
		"(run) [3]": "cost 3.", "(run) [7]": "cost -2.",
	}},
	{"a faster rate does not magnify an event's tolerance", world{domain: `(:durative-action run :duration (<= ?duration 9999)
		:effect (increase (x) (* #t (/ (a) 1000)))) (:event boost :precondition (and (>= (x) 2) (< (a) 2)) :effect (assign (a) 1e6))`,
		problem: costOf("(x)"), goal: "(> (a) 2)"}, map[string]string{
		"(run) [2000]": "cost 2.000000", "(run) [2001]": "cost 1002.", "0.1: (run) [700.7] 800: (run) [1299.3]": "cost 2.000000",
	}},
	{"an event at a step's very end", world{domain: push + `(:durative-action await :duration (<= ?duration 9) :condition (at end (p)) :effect (and))
		(:event reach :precondition (and (not (p)) (>= (x) 0.3)) :effect (p))
		(:event pass :precondition (and (not (q)) (> (x) 0.3)) :effect (q))`, goal: "(not (q))"}, map[string]string{
		"0: (push 0.1) [3] 0: (await) [3]":     "cost 3.",
		"0: (push 0.1) [3] 0: (await) [2.999]": "step 2 at 2.999: an `at end` condition fails",
		"0: (push 0.1) [3.001]":                "(q) is true",
	}},
	{"rounded starts and durations", world{domain: `(:durative-action go :duration (and (>= ?duration (/ 10 3)) (<= ?duration (/ 20 3)))
		:condition (at start (intact)) :effect (and (at start (not (intact))) (at end (intact))))`}, map[string]string{
		"3.334: (GO ) [6.667] 0.000:(go)[3.333]":              "cost 10.001.",
		"0: (go) [3.333] 3.333: (go) [3.334] 6.667: (go) [4]": "cost 10.667.",
		"0: (go) [3.334] 3.333: (go) [4]":                     "step 2 at 3.333: an `at start` condition fails",
		"0: (go) [6.668]":                                     "the duration is not allowed",
	}},
	{"a constraint holds after each happening of an instant", world{domain: push, problem: `(:constraints (always (< (x) 5)))`}, map[string]string{
		"1: (move 9 0) 1: (move -9 0)":     "step 1 at 1: a constraint is broken",
		"1: (move -9 0) 1: (move 9 0)":     "cost 1.",
		"0: (push 1) [5] 5: (push -1) [5]": "a constraint is broken",
	}},
	{"an event fires again only after its condition was false", world{domain: push + raise +
		`(:event count :precondition (>= (sin (x)) 0.5) :effect (increase (z) 1))`, problem: costOf("(z)")}, map[string]string{
		"(push 1) [3]": "cost 1.", "(push 1) [16]": "cost 3.", "(push 1) [1]": "cost 2.", "0: (push 1) [3] 1: (raise)": "cost 2.",
	}},
	{"the tolerance does not add up", world{domain: push + `(:event reset :precondition (>= (x) 1) :effect (assign (x) 0))`,
		goal: `(= (x) 0.5)`}, map[string]string{"(push 1) [99.5]": "cost 99.5."}},
	{"events fire in the order of time", world{domain: push + `(:event late :precondition (and (intact) (>= (x) 5)) :effect (and (not (intact)) (p)))
		(:event early :precondition (and (intact) (inside ((x) (y)) left)) :effect (not (intact)))`, goal: `(p)`}, map[string]string{
		"(push 1) [9]": "(p) is false",
	}},
	{"an event ends an invariant", world{domain: `(:durative-action fill :duration (<= ?duration 99) :condition (over all (intact))
		:effect (increase (x) (* #t 1))) (:event full :precondition (>= (x) 10) :effect (not (intact)))`}, map[string]string{
		"(fill) [10]": "cost 10.", "(fill) [11]": "step 1 at 10: an `over all` condition fails: (intact) is false <- (full) in step 1",
	}},
	{"events without end", world{domain: push + `(:event back :precondition (> (x) 1) :effect (assign (x) 1))`}, map[string]string{
		"(push 1) [9]": "unsupported step 1 at 1.004: the model switches without end, through the event (back)",
	}},
	{"each step remembers its own test", world{domain: raise + `(:durative-action note :parameters (?n - number) :duration (<= ?duration 9)
		:effect (and (at start (not (p))) (when (at start (p)) (at end (increase (z) ?n)))
			(when (and (at start (p)) (at end (not (p)))) (at end (increase (z) 100)))))`, problem: costOf("(z)")}, map[string]string{
		"0: (raise) 1: (note 1) [2]":                            "cost 101.",
		"0: (raise) 1: (note 1) [0]":                            "cost 101.",
		"0: (raise) 1: (note 1) [2] 2: (raise)":                 "cost 1.",
		"1: (note 1) [2] 2: (raise)":                            "cost 0.",
		"0: (raise) 1: (note 1) [5] 2: (note 1) [1] 4: (raise)": "cost 1.",
		"0: (note 1) [5] 1: (raise) 2: (note 10) [5]":           "cost 110.",
	}},
	{"a test for each object", world{domain: `(:action heat :parameters (?z - zone) :effect (hot ?z))
		(:durative-action cool :duration (<= ?duration 9) :effect (forall (?z - zone) (when (at start (hot ?z))
			(and (at end (not (hot ?z))) (forall (?w - zone) (when (at start (not (hot ?w))) (at end (increase (z) 1))))))))`,
		init: "(hot left)", goal: "(not (hot left)) (hot ball)", problem: costOf("(z)")}, map[string]string{
		"0: (cool) [2] 1: (heat ball)":                 "cost 3.",
		"0: (heat right) 1: (cool) [2] 2: (heat ball)": "cost 4.",
		"0: (heat ball) 1: (cool) [2]":                 "(hot ball) is false",
	}},
	{"a rate that a test at the start allows", world{domain: raise + push + `(:durative-action follow :duration (<= ?duration 9)
		:effect (when (at start (p)) (increase (y) (* #t (+ 1 (x))))))`, problem: costOf("(y)")}, map[string]string{
		"0: (raise) 1: (follow) [4] 2: (lower)":      "cost 4.",
		"0: (follow) [4] 1: (raise) 2: (push 1) [1]": "cost 0.",
		"0: (raise) 1: (follow) [4] 2: (push 1) [1]": "cost 6.5.",
	}},
	{"a rate that reads what changes", world{domain: push + `(:durative-action follow :duration (<= ?duration 9) :effect (increase (y) (* #t (x))))`,
		problem: costOf("(y)")}, map[string]string{
		"0: (push 1) [2] 2: (follow) [3]": "cost 6.",
		"0: (follow) [3] 1: (move 5 0)":   "cost 10.",
		"0: (follow) [3] 1: (push 0) [2]": "cost 0.",
		"0: (follow) [3] 1: (push 1) [2]": "cost 2.",
	}},
}

func TestTimedReplay(t *testing.T) { checkReplays(t, timedReplays) }

func TestWarnings(t *testing.T) {
	validator := world{domain: push + raise + `(:action need :precondition (forall (?z - zone) (or (p) (hot ?z) (>= (x) 0))))
		(:action zero :effect (assign (y) 0))
		(:durative-action note :duration (<= ?duration 9) :effect (when (at start (p)) (at end (q))))
		(:durative-action hold :duration (<= ?duration 9) :condition (over all (p)) :effect (and (at start (q)) (at end (not (q)))))`}.validator(t)
	for text, want := range map[string][]string{
		"0: (raise) 0: (raise) 1: (move 1 1) 1: (move 1 1)":   nil,
		"0: (raise) 0.001: (lower) 0.002: (need)":             nil,
		"0: (raise) 0: (hold) [1] 1: (lower) 1: (push 1) [1]": nil,
		"(raise) (lower) (need)":                              nil,
		"0: (raise) 0: (zero) 0.0005: (lower)":                {"0.0005: step 3 (lower) deletes (p), which step 1 (raise) adds"},
		"0: (need) 0: (move 1 1) 0: (zero)": {
			"0: step 2 (move 1 1) changes (x), which step 1 (need) reads", "0: step 3 (zero) sets (y), which step 2 (move 1 1) changes",
		},
		"0: (note) [1] 1: (raise)": nil,
		"0: (raise) 0: (note) [1]": {"0: the start of step 2 (note) reads (p), which step 1 (raise) adds"},
		"0: (raise) 1: (hold) [0]": {"1: the end of step 2 (hold) deletes (q), which the start of step 2 (hold) adds"},
	} {
		var got []string
		for _, warning := range validator.Warnings(steps(t, text)) {
			got = append(got, TimeText(warning.Time)+": "+warning.Reason)
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s", text, diff)
		}
	}
}

// BenchmarkTimeline has ten vehicles shuttle at once between rows of obstacles.
func BenchmarkTimeline(b *testing.B) {
	const vehicles, side, length = 10, 70, 10_000
	var objects, regions, start, moves strings.Builder
	for i := range side * side {
		fmt.Fprintf(&objects, " o%d - zone", i)
		fmt.Fprintf(&regions, " (o%d (circle %d %d 3))", i, i%side*10, i/side*10)
	}
	for v := range vehicles {
		fmt.Fprintf(&objects, " v%d - vehicle", v)
		fmt.Fprintf(&start, " (= (x v%d) 0) (= (y v%[1]d) %d) (intact v%[1]d)", v, 10*v+5)
	}
	for i := range length {
		fmt.Fprintf(&moves, "%v: (move v%d %d) [9]", i, i%vehicles, 1-2*(i/vehicles/side%2))
	}
	validator := load(b, `(define (domain d) (:types vehicle zone) (:predicates (intact ?v - vehicle))
		(:functions (x ?v - vehicle) (y ?v - vehicle))
		(:durative-action move :parameters (?v - vehicle ?dx - number) :duration (<= ?duration 9)
			:condition (over all (and (intact ?v) (<= (norm (x ?v) (y ?v)) 1000))) :effect (increase (x ?v) (* #t ?dx)))
		(:event crash :parameters (?v - vehicle ?z - zone) :precondition (inside ((x ?v) (y ?v)) ?z) :effect (not (intact ?v))))`,
		fmt.Sprintf(`(define (problem p) (:domain d) (:objects %s) (:regions %s) (:init %s) (:goal (and)))`, &objects, &regions, &start))
	shuttles := steps(b, moves.String())
	for b.Loop() {
		if verdict := validator.Check(shuttles); verdict.Failure != nil {
			b.Fatal(outcome(verdict))
		}
	}
}
