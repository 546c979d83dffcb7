package temporal_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/engine/temporal"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
	"github.com/mxplan/mxplan/internal/work"
)

type run struct {
	engine.Outcome
	plan []plan.Step
	// cost is NaN if there is no plan.
	cost float64
	// refused holds why each invalid plan was so.
	refused []string
}

func planTimed(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	return temporal.Plan(ctx, t, options, forward.Plan)
}

// solve fails the test if happenings that interfere come too close in a plan that is otherwise valid.
func solve(t *testing.T, chosen engine.Engine, domain, problem string, options engine.Options) run {
	t.Helper()
	model := tasktest.Model(t, domain, problem)
	if options.Separation == 0 {
		options.Separation = plan.Separation
	}
	ground, err := task.GroundApart(t.Context(), model, options.Separation)
	if err != nil {
		t.Fatal(err)
	}
	r, validator := run{cost: math.NaN()}, validate.New(model)
	options.Threads = max(options.Threads, 1)
	if options.Budget == 0 {
		options.Budget = 10 * work.Millisecond
	}
	options.Offer = func(steps []task.Step) bool {
		printed := task.PrintedApart(model, steps, options.Separation)
		verdict := validator.Check(printed)
		if verdict.Failure != nil {
			r.refused = append(r.refused, verdict.Failure.Reason+"\n"+plan.Text(printed))
			return false
		}
		if warnings := validator.Warnings(printed); len(warnings) > 0 {
			t.Errorf("%s in\n%s\nfor %s\n%s", warnings[0].Reason, plan.Text(printed), domain, problem)
		}
		r.plan, r.cost = printed, verdict.Cost
		return true
	}
	r.Outcome = chosen(t.Context(), ground, options)
	return r
}

const (
	workshop = `(:types bot job) (:predicates (idle ?b - bot) (done ?j - job)) (:functions (size ?j - job))
		(:durative-action work :parameters (?b - bot ?j - job) :duration (= ?duration (size ?j))
			:condition (at start (idle ?b)) :effect (and (at start (not (idle ?b))) (at end (idle ?b)) (at end (done ?j))))`
	fiveJobs = `(:objects r s - bot a b c d e - job)
		(:init (idle r) (idle s) (= (size a) 3) (= (size b) 3) (= (size c) 2) (= (size d) 2) (= (size e) 2))
		(:goal (forall (?j - job) (done ?j)))`

	darkroom = `(:types lamp print) (:predicates (fresh ?l - lamp) (lit ?l - lamp) (free) (made ?p - print))
		(:durative-action burn :parameters (?l - lamp) :duration (= ?duration 5) :condition (at start (fresh ?l))
			:effect (and (at start (not (fresh ?l))) (at start (lit ?l)) (at end (not (lit ?l)))))
		(:durative-action make :parameters (?p - print ?l - lamp) :duration (= ?duration 2)
			:condition (and (at start (free)) (over all (lit ?l))) :effect (and (at start (not (free))) (at end (free)) (at end (made ?p))))`

	ferry = `(:predicates (open) (ready) (across)) (:functions (depth))
		(:durative-action load :duration (= ?duration 4) :effect (at end (ready)))
		(:durative-action cross :duration (= ?duration 3)
			:condition (and (at start (ready)) (over all (open)) (over all (>= (depth) 2))) :effect (at end (across)))`
)

func TestPlansAreAsShortAsCanBe(t *testing.T) {
	for name, c := range map[string]struct {
		domain, problem string
		options         engine.Options
		want            float64
	}{
		"jobs are shared out": {workshop, fiveJobs, engine.Options{}, 6.02},
		"with a wider gap":    {workshop, fiveJobs, engine.Options{Separation: 0.25}, 6.5},
		"one at a time":       {workshop, fiveJobs, engine.Options{Sequential: true}, 12},
		"steps within an envelope": {darkroom, `(:objects k l - lamp p q r s - print) (:init (free) (fresh k) (fresh l))
			(:goal (forall (?p - print) (made ?p)))`, engine.Options{}, 8.03},
		"a window that is too short is passed over": {ferry, `(:init (= (depth) 2) (at 1 (open)) (at 6 (not (open))) (at 10 (open)))
			(:goal (across))`, engine.Options{}, 13},
		"so it is in sequence": {ferry, `(:init (= (depth) 2) (at 1 (open)) (at 6 (not (open))) (at 10 (open)))
			(:goal (across))`, engine.Options{Sequential: true}, 13},
		"a timed value":                {ferry, `(:init (open) (= (depth) 2) (at 5 (= (depth) 1)) (at 20 (= (depth) 3))) (:goal (across))`, engine.Options{}, 23},
		"the goal waits for a literal": {ferry, `(:init (= (depth) 2) (at 9 (open))) (:goal (and (ready) (open)))`, engine.Options{}, 9},
		"with no step at all":          {ferry, `(:init (= (depth) 2) (at 9 (open))) (:goal (open))`, engine.Options{}, 9},
		"a literal undoes the goal":    {ferry, `(:init (= (depth) 2) (at 9 (not (ready)))) (:goal (ready))`, engine.Options{}, 9.01},
		"an envelope stretches to fit": {`(:predicates (held) (a) (b))
			(:durative-action hold :duration (and (>= ?duration 1) (<= ?duration 20)) :effect (and (at start (held)) (at end (not (held)))))
			(:durative-action first :duration (= ?duration 3) :condition (over all (held)) :effect (at end (a)))
			(:durative-action second :duration (= ?duration 4) :condition (and (at start (a)) (over all (held))) :effect (at end (b)))`,
			`(:init) (:goal (b))`, engine.Options{}, 7.01},
		"an end waits for an answer to its start": {`(:predicates (asked) (answered) (done))
			(:durative-action call :duration (= ?duration 5) :condition (at end (answered)) :effect (and (at start (asked)) (at end (done))))
			(:durative-action answer :duration (= ?duration 2) :condition (at start (asked)) :effect (at end (answered)))`,
			`(:init) (:goal (done))`, engine.Options{}, 5},
		"a number is lent": {`(:predicates (done)) (:functions (power))
			(:durative-action generate :duration (= ?duration 6) :effect (and (at start (increase (power) 5)) (at end (decrease (power) 5))))
			(:durative-action weld :duration (= ?duration 4) :condition (over all (>= (power) 5)) :effect (at end (done)))`,
			`(:init (= (power) 0)) (:goal (done))`, engine.Options{}, 6},
		"a duration is chosen for its effect": {`(:predicates (open) (sent)) (:functions (charge))
			(:durative-action recharge :duration (<= ?duration 100) :effect (at end (increase (charge) (* 2 ?duration))))
			(:durative-action send :duration (= ?duration 1) :condition (and (at start (open)) (at start (>= (charge) 10))) :effect (at end (sent)))`,
			`(:init (= (charge) 0) (open) (at 50 (not (open)))) (:goal (sent))`, engine.Options{Sequential: true}, 6.01},
		"a constraint keeps steps apart": {`(:types bot) (:predicates (busy ?b - bot) (done ?b - bot))
			(:durative-action work :parameters (?b - bot) :duration (= ?duration 5)
				:effect (and (at start (busy ?b)) (at end (not (busy ?b))) (at end (done ?b))))`,
			`(:objects r s u - bot) (:init) (:goal (forall (?b - bot) (done ?b))) (:constraints (always (not (and (busy r) (busy s)))))`,
			engine.Options{}, 10.01},
		"a fact that never changes still interferes": {`(:types bot) (:predicates (line) (done ?b - bot))
			(:durative-action send :parameters (?b - bot) :duration (= ?duration 5) :condition (at start (line))
				:effect (and (at start (not (line))) (at start (line)) (at end (done ?b))))`,
			`(:objects r s - bot) (:init (line)) (:goal (forall (?b - bot) (done ?b)))`, engine.Options{}, 5.01},
		"a step that no goal needs speeds another up": {`(:predicates (open) (blunt) (cut)) (:functions (pace))
			(:durative-action sharpen :duration (= ?duration 2) :condition (at start (blunt))
				:effect (and (at start (not (blunt))) (at end (assign (pace) 3))))
			(:durative-action saw :duration (= ?duration (pace)) :condition (at start (open)) :effect (at end (cut)))`,
			`(:init (blunt) (= (pace) 20) (at 1 (open))) (:goal (cut))`, engine.Options{}, 5.01},
		"a reward is taken": {`(:predicates (open) (fresh)) (:functions (earned))
			(:durative-action sell :duration (= ?duration 2) :condition (and (at start (fresh)) (over all (open)))
				:effect (and (at start (not (fresh))) (at end (increase (earned) 10))))`,
			`(:init (fresh) (= (earned) 0) (at 1 (open))) (:goal (and)) (:metric minimize (- (total-time) (earned)))`, engine.Options{}, -7},
		"a derived fact must hold throughout": {`(:types node) (:predicates (closed ?a ?b - node) (wire ?a ?b - node) (source ?a - node) (live ?a - node) (used ?a - node))
			(:derived (live ?b - node) (or (source ?b) (exists (?a - node) (and (live ?a) (closed ?a ?b)))))
			(:durative-action press :parameters (?a ?b - node) :duration (= ?duration 5) :condition (at start (wire ?a ?b))
				:effect (and (at start (closed ?a ?b)) (at end (not (closed ?a ?b)))))
			(:durative-action use :parameters (?a - node) :duration (= ?duration 3) :condition (over all (live ?a)) :effect (at end (used ?a)))`,
			`(:objects x y z - node) (:init (source x) (wire x y) (wire y z)) (:goal (used z))`, engine.Options{}, 5},
		"an event follows a start": {`(:predicates (pressed) (open) (through))
			(:event opens :precondition (and (pressed) (not (open))) :effect (open))
			(:event shuts :precondition (and (not (pressed)) (open)) :effect (not (open)))
			(:durative-action press :duration (= ?duration 5) :effect (and (at start (pressed)) (at end (not (pressed)))))
			(:durative-action pass :duration (= ?duration 3) :condition (over all (open)) :effect (at end (through)))`,
			`(:init) (:goal (through))`, engine.Options{}, 5},
		"time is traded against money": {`(:predicates (there)) (:functions (paid))
			(:durative-action walk :duration (= ?duration 30) :effect (at end (there)))
			(:durative-action bus :duration (= ?duration 12) :effect (and (at end (there)) (at end (increase (paid) 3))))
			(:durative-action taxi :duration (= ?duration 5) :effect (and (at end (there)) (at end (increase (paid) 20))))`,
			`(:init (= (paid) 0)) (:goal (there)) (:metric minimize (+ (total-time) (paid)))`, engine.Options{}, 15},
	} {
		r := solve(t, planTimed, c.domain, c.problem, c.options)
		if !(math.Abs(r.cost-c.want) < 1e-6) || r.refused != nil {
			t.Errorf("%s: the cost is %v, not %v\n%s%v\n%v", name, r.cost, c.want, plan.Text(r.plan), r.Reasons, r.refused)
		}
	}
}

func TestOnlyWhatIsOutOfReachIsProved(t *testing.T) {
	for name, c := range map[string]struct {
		domain, problem string
		options         engine.Options
		proved          bool
		reason          string
	}{
		"never open": {ferry, `(:init (= (depth) 0) (at 5 (= (depth) 3))) (:goal (across))`, engine.Options{}, true, "(open)"},
		"no lamp":    {darkroom, `(:objects l - lamp p - print) (:init (free)) (:goal (made p))`, engine.Options{}, true, "(made p)"},
		"a deadline is missed": {ferry, `(:init (open) (= (depth) 2) (at 6 (not (open)))) (:goal (across))`, engine.Options{}, false,
			"(cross) comes 1.01 after its last window has closed"},
		"too few lamps": {darkroom, `(:objects l - lamp p q r - print) (:init (free) (fresh l)) (:goal (forall (?p - print) (made ?p)))`,
			engine.Options{}, false, "did not fit"},
		"overlap is needed": {darkroom, `(:objects l - lamp p - print) (:init (free) (at 1 (fresh l))) (:goal (made p))`,
			engine.Options{Sequential: true}, false, "sequential"},
	} {
		r := solve(t, planTimed, c.domain, c.problem, c.options)
		if reasons := strings.Join(r.Reasons, "\n"); r.plan != nil || r.Unsolvable != c.proved || !strings.Contains(reasons, c.reason) {
			t.Errorf("%s: proved is %v, with\n%s%s", name, r.Unsolvable, plan.Text(r.plan), reasons)
		}
	}
}

func TestARunRepeats(t *testing.T) {
	first := solve(t, planTimed, workshop, fiveJobs, engine.Options{Seed: 3})
	again := solve(t, planTimed, workshop, fiveJobs, engine.Options{Seed: 3})
	if plan.Text(first.plan) != plan.Text(again.plan) || !slices.Equal(first.Stats.Moves, again.Stats.Moves) {
		t.Errorf("got\n%sand then\n%s", plan.Text(first.plan), plan.Text(again.plan))
	}
}

func TestFlowsOverlapUnlessTheyMeet(t *testing.T) {
	const domain = `(:types car) (:predicates (gone ?c - car)) (:functions (x ?c - car) (speed ?c - car))
		(:durative-action drive :parameters (?c - car) :duration (= ?duration 10) :condition (at start (not (gone ?c)))
			:effect (and (at start (gone ?c)) (increase (x ?c) (* #t (speed ?c)))))`
	for speed, want := range map[string]float64{"1": 10, "-1": 20} {
		// Driving the same way they keep their distance. Head on, the one must be out of the lane before the other enters it.
		constraint := "(>= (x b) (+ (x a) 2))"
		if want > 10 {
			constraint = "(or (<= (x a) 0) (>= (x a) 10) (>= (x b) 5) (<= (x b) -5))"
		}
		r := solve(t, temporal.Lifted(forward.Plan), domain, `(:objects a b - car)
			(:init (= (x a) 0) (= (x b) 5) (= (speed a) 1) (= (speed b) `+speed+`)) (:goal (and (gone a) (gone b)))
			(:constraints (always `+constraint+`))`, engine.Options{Effort: engine.FirstPlan})
		if !(math.Abs(r.cost-want) <= plan.Separation+1e-9) {
			t.Errorf("at speed %s the cost is %v, not %v\n%s", speed, r.cost, want, plan.Text(r.plan))
		}
	}
}
