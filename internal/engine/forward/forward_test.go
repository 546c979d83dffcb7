package forward_test

import (
	"context"
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
)

type result struct {
	engine.Outcome
	solved bool
	cost   float64
	text   string
}

// solve runs the engine, checks every plan offered, and stops once one costs at most enough.
func solve(tb testing.TB, ground *task.Task, options engine.Options, enough float64) (r result) {
	tb.Helper()
	ctx, cancel := context.WithCancel(tb.Context())
	defer cancel()
	validator := validate.New(ground.Model)
	options.Threads = max(options.Threads, 1)
	options.Offer = func(steps []task.Step) bool {
		printed := tasktest.Printed(ground.Model, steps)
		verdict := validator.Check(printed)
		if verdict.Failure != nil {
			tb.Errorf("invalid plan: %+v\n%s", verdict.Failure, plan.Text(printed))
			cancel()
			return false
		}
		if r.solved, r.cost, r.text = true, verdict.Cost, plan.Text(printed); r.cost <= enough {
			cancel()
		}
		return true
	}
	r.Outcome = forward.Plan(ctx, ground, options)
	return r
}

var (
	first     = engine.Options{Effort: engine.FirstPlan}
	neverDone = math.Inf(-1)
)

func numbered(n int, format string) string {
	var text strings.Builder
	for i := range n {
		fmt.Fprintf(&text, format+" ", i, i+1)
	}
	return text.String()
}

// A rover on a line with a charger at 0 must read every mast.
const masts = `(:predicates (read ?m)) (:functions (x) (charge) (place ?m))
	(:action east :precondition (>= (charge) 1) :effect (and (increase (x) 1) (decrease (charge) 1)))
	(:action west :precondition (>= (charge) 1) :effect (and (decrease (x) 1) (decrease (charge) 1)))
	(:action recharge :precondition (= (x) 0) :effect (assign (charge) 45))
	(:action read :parameters (?m) :precondition (and (= (x) (place ?m)) (>= (charge) 5))
	 :effect (and (read ?m) (decrease (charge) 5)))`

func mastsProblem(n int) string {
	return "(:objects " + numbered(n, "m%[1]d") + ") (:init (= (x) 0) (= (charge) 0) " + numbered(n, "(= (place m%d) %d)") +
		") (:goal (and (= (x) 0) " + numbered(n, "(read m%[1]d)") + "))"
}

// Each part is made of two of the part before.
const assembly = `(:predicates (raw ?p) (feeds ?p ?q)) (:functions (stock ?p))
	(:action buy :parameters (?p) :precondition (raw ?p) :effect (increase (stock ?p) 1))
	(:action join :parameters (?p ?q) :precondition (and (feeds ?p ?q) (>= (stock ?p) 2))
	 :effect (and (decrease (stock ?p) 2) (increase (stock ?q) 1)))`

const jugs = `(:functions (level ?j) (size ?j))
	(:action fill :parameters (?j) :effect (assign (level ?j) (size ?j)))
	(:action empty :parameters (?j) :effect (assign (level ?j) 0))
	(:action pour :parameters (?a ?b) :precondition (not (= ?a ?b))
	 :effect (and (decrease (level ?a) (min (level ?a) (- (size ?b) (level ?b))))
	              (increase (level ?b) (min (level ?a) (- (size ?b) (level ?b))))))`

func jugsProblem(small, large, wanted int) string {
	return fmt.Sprintf(`(:objects s l) (:init (= (size s) %d) (= (size l) %d) (= (level s) 0) (= (level l) 0))
		(:goal (= (level l) %d))`, small, large, wanted)
}

func TestFirstPlans(t *testing.T) {
	for name, texts := range map[string][2]string{
		"a resource to refill": {masts, mastsProblem(20)},
		"a deep bill of materials": {assembly, "(:objects p0 " + numbered(9, "p%[2]d") + ") (:init (raw p0) (= (stock p0) 0) " +
			numbered(9, "(feeds p%d p%d) (= (stock p%[2]d) 0)") + ") (:goal (>= (stock p9) 3))"},
		"amounts to choose": {
			`(:predicates (served)) (:functions (flour) (bread) (cash))
			(:action buy :parameters (?kg - number) :precondition (and (> ?kg 0) (<= (* 3 ?kg) (cash)))
			 :effect (and (increase (flour) ?kg) (decrease (cash) (* 3 ?kg))))
			(:durative-action bake :parameters () :control (?loaves - number) :duration (>= ?duration (/ ?loaves 2))
			 :condition (at start (and (>= ?loaves 1) (<= ?loaves 4) (>= (flour) (* 0.7 ?loaves))))
			 :effect (and (at start (decrease (flour) (* 0.7 ?loaves))) (at end (increase (bread) ?loaves))))
			(:action serve :precondition (= (bread) 10.5) :effect (served))`,
			"(:init (= (flour) 0) (= (bread) 0) (= (cash) 22.1)) (:goal (served))",
		},
		"a way round an obstacle": {
			`(:functions (x) (y))
			(:action glide :parameters (?vx ?vy ?d - number) :effect (and (increase (x) (* ?vx ?d)) (increase (y) (* ?vy ?d))))`,
			`(:objects wall dock) (:regions (wall (rect 4 -3 5 3)) (dock (circle 12 0 1)))
			(:parameters-bound (<= -5 ?vx 5) (<= -5 ?vy 5) (<= 0 ?d 1)) (:init (= (x) 0) (= (y) 0))
			(:constraints (always (not (inside ((x) (y)) wall)))) (:goal (inside ((x) (y)) dock))`,
		},
		"nothing to do": {"(:predicates (fine))", "(:init (fine)) (:goal (fine))"},
	} {
		options := first
		options.MemoryLimit = 50 << 20
		if r := solve(t, tasktest.Ground(t, texts[0], texts[1]), options, neverDone); !r.solved {
			t.Errorf("%s: no plan: %+v", name, r.Outcome)
		}
	}
}

func TestSmallTasksAreSettledWithProof(t *testing.T) {
	r := solve(t, tasktest.Ground(t, jugs, jugsProblem(3, 5, 4)), engine.Options{Effort: engine.WholeLimit, Threads: 2}, neverDone)
	if r.cost != 6 || !r.HasBound || r.Bound != 6 {
		t.Errorf("got %+v, want a proved cost of 6", r)
	}
	if r = solve(t, tasktest.Ground(t, jugs, jugsProblem(2, 6, 3)), first, neverDone); !r.Unsolvable || len(r.Reasons) == 0 {
		t.Errorf("got %+v, want a proof that there is no plan", r)
	}
}

func TestMaximising(t *testing.T) {
	ground := tasktest.Ground(t, `(:predicates (packed ?i)) (:functions (room) (size ?i) (worth ?i) (value))
		(:action pack :parameters (?i) :precondition (and (not (packed ?i)) (>= (room) (size ?i)))
		 :effect (and (packed ?i) (decrease (room) (size ?i)) (increase (value) (worth ?i))))`,
		`(:objects a b c) (:init (= (room) 10) (= (value) 0) (= (size a) 6) (= (worth a) 7) (= (size b) 5) (= (worth b) 5)
		 (= (size c) 5) (= (worth c) 5)) (:goal (and)) (:metric maximize (value))`)
	if r := solve(t, ground, engine.Options{}, neverDone); r.cost != 10 || r.Bound != -10 {
		t.Errorf("got %+v, want a proved value of 10", r)
	}
}

func TestImprovementOnTwoThreads(t *testing.T) {
	// One charge reads at most five masts on the way to the eighth, so a second trip goes to the
	// third: 16 + 6 moves, 8 readings and 2 recharges.
	if r := solve(t, tasktest.Ground(t, masts, mastsProblem(8)), engine.Options{Threads: 2}, 32); r.cost != 32 {
		t.Errorf("got a cost of %v, want 32", r.cost)
	}
}

func TestOneThreadRepeatsItself(t *testing.T) {
	ground := tasktest.Ground(t, masts, mastsProblem(8))
	options := engine.Options{Seed: 7}
	if a, b := solve(t, ground, options, 32), solve(t, ground, options, 32); a.text != b.text {
		t.Errorf("got two plans:\n%s\n%s", a.text, b.text)
	}
}

// An odd number is never reached in steps of two, but nothing short of endless search shows it.
const endless, odd = `(:functions (x) (y)) (:action up :effect (increase (x) 2)) (:action down :effect (decrease (x) 2))
	(:action aside :effect (increase (y) 1))`, "(:init (= (x) 0) (= (y) 0)) (:goal (and (= (x) 7) (= (y) 2)))"

func TestMemoryLimitEndsWithTheNearestMiss(t *testing.T) {
	r := solve(t, tasktest.Ground(t, endless, odd), engine.Options{Threads: 2, MemoryLimit: 1 << 20}, neverDone)
	if r.solved || r.Unsolvable || !r.OutOfMemory || !strings.Contains(strings.Join(r.Reasons, "\n"), "(x) 7), by 1") {
		t.Errorf("got %+v", r)
	}
}

func TestEndedContextProvesNothing(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if outcome := forward.Plan(ctx, tasktest.Ground(t, endless, odd), engine.Options{Threads: 1}); outcome.Unsolvable {
		t.Errorf("got %+v", outcome)
	}
}

func TestRefusedPlansProveNothing(t *testing.T) {
	options := engine.Options{Threads: 1, Offer: func([]task.Step) bool { return false }}
	if outcome := forward.Plan(t.Context(), tasktest.Ground(t, jugs, jugsProblem(3, 5, 4)), options); outcome.Unsolvable {
		t.Errorf("got %+v", outcome)
	}
}

func BenchmarkFirstPlan(b *testing.B) {
	ground := tasktest.Ground(b, masts, mastsProblem(20))
	for b.Loop() {
		solve(b, ground, first, neverDone)
	}
}
