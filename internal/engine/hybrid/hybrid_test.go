package hybrid

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
	"github.com/mxplan/mxplan/internal/work"
)

// idle is a rival that finds nothing.
func idle(context.Context, *task.Task, engine.Options) engine.Outcome { return engine.Outcome{} }

type result struct {
	engine.Outcome
	steps []plan.Step
	cost  float64
}

// solve requires of every plan that is offered that it be valid, with no happenings too close.
func solve(t *testing.T, domain, problem string, options engine.Options, rival engine.Engine) (r result) {
	t.Helper()
	ground := tasktest.Ground(t, domain, problem)
	if !Takes(ground) {
		t.Fatal("the task is not taken")
	}
	validator := validate.New(ground.Model)
	r.cost = math.NaN()
	options.Separation, options.Budget = cmp.Or(options.Separation, plan.Separation), cmp.Or(options.Budget, 20*work.Millisecond)
	options.Offer = func(steps []task.Step) bool {
		printed := tasktest.Printed(ground.Model, steps)
		verdict, warnings := validator.Check(printed), validator.Warnings(printed)
		if verdict.Failure != nil || len(warnings) > 0 {
			t.Errorf("%v %v in\n%s", verdict.Failure, warnings, plan.Text(printed))
			return false
		}
		r.steps, r.cost = printed, verdict.Cost
		return true
	}
	r.Outcome = Plan(t.Context(), ground, options, rival)
	return r
}

const lift = `(:predicates (docked)) (:functions (height) (speed) (push))
	(:action more :precondition (< (push) 1) :effect (increase (push) 1))
	(:action less :precondition (> (push) -1) :effect (decrease (push) 1))
	(:action dock :precondition (and (= (speed) 0) (= (height) 25)) :effect (docked))
	(:process ride :effect (and (increase (height) (* #t (speed))) (increase (speed) (* #t (push)))))`

const liftProblem = `(:init (= (height) 0) (= (speed) 0) (= (push) 0)) (:goal (docked))`

const pumps = `(:constants a b) (:predicates (done ?p)) (:functions (level))
	(:durative-action pump :parameters (?p) :duration (<= ?duration 5) :condition (at start (not (done ?p)))
		:effect (and (at start (done ?p)) (increase (level) (* #t (- 10 (level)) 0.1))))`

const pumpsProblem = `(:init (= (level) 0)) (:goal (>= (level) 5))`

func TestEachKindOfModelGetsItsBestPlan(t *testing.T) {
	for _, c := range []struct {
		name, domain, problem string
		// best is the least cost if margins and separations were nothing.
		best float64
	}{
		{"a goal that is waited for", `(:functions (heat)) (:process cool :effect (decrease (heat) (* #t 0.1 (heat))))`,
			`(:init (= (heat) 80)) (:goal (<= (heat) 40))`, 10 * math.Ln2},
		{"two equalities at one instant", lift, liftProblem, 10},
		{"overlapping steps whose rates read the state", pumps, pumpsProblem, 5 * math.Ln2},
		{"an event that is needed, and one to avoid", `(:predicates (on) (boiled) (burnt)) (:functions (heat))
			(:action light :precondition (not (on)) :effect (on)) (:action douse :precondition (on) :effect (not (on)))
			(:process warm :precondition (on) :effect (increase (heat) (* #t 15)))
			(:process cool :precondition (> (heat) 20) :effect (decrease (heat) (* #t 5)))
			(:event boil :precondition (and (>= (heat) 100) (not (boiled))) :effect (boiled))
			(:event burn :precondition (and (>= (heat) 101) (not (burnt))) :effect (burnt))`,
			`(:init (= (heat) 30)) (:goal (and (boiled) (not (burnt)) (<= (heat) 60)))`, 15},
		{"a window of timed literals", `(:predicates (open) (filling) (sold)) (:functions (stock) (rent))
			(:action begin :precondition (not (filling)) :effect (filling))
			(:action sell :precondition (and (open) (>= (stock) 6)) :effect (sold))
			(:process fill :precondition (filling) :effect (and (increase (stock) (* #t 2)) (increase (rent) (* #t (stock)))))`,
			`(:init (= (stock) 0) (= (rent) 0) (at 1 (open)) (at 2 (not (open))) (at 20 (open)) (at 21 (not (open))))
			(:goal (sold)) (:metric minimize (rent))`, 9},
		{"a real parameter that must set off an event", `(:predicates (loaded) (flying) (hit)) (:functions (x) (y) (climb) (powder))
			(:action fire :parameters (?speed - number) :precondition (and (loaded) (>= ?speed 0) (<= ?speed 100))
				:effect (and (not (loaded)) (flying) (assign (climb) ?speed) (assign (powder) ?speed)))
			(:process fly :precondition (flying) :effect (and (increase (x) (* #t 10)) (increase (y) (* #t (climb))) (decrease (climb) (* #t 10))))
			(:event land :precondition (and (flying) (< (y) 0)) :effect (not (flying)))
			(:event strike :precondition (and (flying) (>= (x) 50) (<= (x) 50.1) (>= (y) 10) (<= (y) 10.1)) :effect (and (hit) (not (flying))))`,
			`(:init (loaded) (= (x) 0) (= (y) 0) (= (climb) 0) (= (powder) 0)) (:goal (hit)) (:metric minimize (powder))`, 27},
		{"an event in a region, beyond an obstacle", `(:constants mine reef) (:predicates (cleared) (sunk)) (:functions (x) (y))
			(:durative-action east :duration (<= ?duration 20) :effect (increase (x) #t))
			(:durative-action north :duration (<= ?duration 20) :effect (increase (y) #t))
			(:event clear :precondition (inside ((x) (y)) mine) :effect (cleared))
			(:event sink :precondition (inside ((x) (y)) reef) :effect (sunk))`,
			`(:regions (mine (circle 10 10 0.1)) (reef (rect 4 3 7 6))) (:init (= (x) 0) (= (y) 0))
			(:goal (and (cleared) (not (sunk)))) (:metric minimize (total-time))`, 11.9},
		{"a duration that the state dictates", `(:predicates (baked)) (:functions (dough))
			(:process rise :precondition (< (dough) 8) :effect (increase (dough) #t))
			(:durative-action bake :duration (= ?duration (- 20 (* 2 (dough)))) :effect (at end (baked)))`,
			`(:init (= (dough) 0)) (:goal (baked))`, 12},
		{"a duration that a rate reads", `(:predicates (poured)) (:functions (level) (spilt))
			(:process idle :effect (increase (spilt) #t))
			(:durative-action pour :duration (>= ?duration 1) :effect (and (at end (poured)) (increase (spilt) (* #t (/ 16 (* ?duration ?duration))))))`,
			`(:init (= (spilt) 0)) (:goal (poured)) (:metric minimize (spilt))`, 8},
		{"a constraint between happenings", lift, liftProblem + `(:constraints (always (<= (speed) 2.5)))`, 12.5},
		{"a metric to maximise", `(:predicates (picked)) (:functions (size) (growth) (crop))
			(:process grow :effect (and (increase (size) (* #t (growth))) (decrease (growth) #t)))
			(:action pick :precondition (not (picked)) :effect (and (picked) (assign (crop) (size))))`,
			`(:init (= (size) 0) (= (growth) 6) (= (crop) 0)) (:goal (picked)) (:metric maximize (crop))`, 18},
	} {
		t.Run(c.name, func(t *testing.T) {
			if r := solve(t, c.domain, c.problem, engine.Options{}, idle); !(math.Abs(r.cost-c.best) <= 0.01*c.best) {
				t.Errorf("want a cost of %v, got %v %v\n%s", c.best, r.cost, r.Reasons, plan.Text(r.steps))
			}
		})
	}
}

func TestAConditionIsMetWithAMargin(t *testing.T) {
	r := solve(t, `(:functions (x)) (:process rise :effect (increase (x) #t))`, `(:init (= (x) 0)) (:goal (>= (x) 3))`,
		engine.Options{Budget: work.Millisecond}, idle)
	if margin := r.cost - 3; !(margin >= usualMargin/2 && margin <= 2*usualMargin) {
		t.Errorf("the plan ends at %v", r.cost)
	}
}

func TestSequentialStepsDoNotOverlap(t *testing.T) {
	r := solve(t, pumps, pumpsProblem, engine.Options{Sequential: true}, idle)
	if len(r.steps) != 2 || r.steps[1].Start < r.steps[0].Start+r.steps[0].Duration-1e-9 || r.cost > 1.01*10*math.Ln2 {
		t.Errorf("got\n%s", plan.Text(r.steps))
	}
}

func TestTheSeparationIsKept(t *testing.T) {
	r := solve(t, lift, liftProblem, engine.Options{Separation: 0.5}, idle)
	dials := slices.DeleteFunc(r.steps, func(s plan.Step) bool { return s.Action == "dock" })
	if len(dials) < 3 {
		t.Fatalf("got\n%s", plan.Text(dials))
	}
	for i, step := range dials[1:] {
		if step.Start-dials[i].Start < 0.5-1e-9 {
			t.Errorf("got\n%s", plan.Text(dials))
		}
	}
}

func TestARunRepeats(t *testing.T) {
	options := engine.Options{Seed: 7, Budget: 5 * work.Millisecond}
	one, other := solve(t, lift, liftProblem, options, idle), solve(t, lift, liftProblem, options, idle)
	if len(one.steps) == 0 || plan.Text(one.steps) != plan.Text(other.steps) || one.Stats.Work() != other.Stats.Work() {
		t.Errorf("got\n%s\nand\n%s", plan.Text(one.steps), plan.Text(other.steps))
	}
}

func TestImprovementStopsByItself(t *testing.T) {
	r := solve(t, `(:functions (x)) (:process rise :effect (increase (x) #t))`, `(:init (= (x) 0)) (:goal (>= (x) 3))`,
		engine.Options{Budget: work.Unlimited}, idle)
	if math.IsNaN(r.cost) || r.Stats.Work() > 2*leastPatience {
		t.Errorf("a cost of %v took %v units of work", r.cost, r.Stats.Work())
	}
}

func TestReasonsNameTheCause(t *testing.T) {
	for _, c := range []struct{ domain, problem, want string }{
		{`(:predicates (on)) (:functions (x) (rate)) (:action light :effect (on))
			(:process run :precondition (on) :effect (and (increase (x) #t) (increase (rate) #t)))`,
			`(:init (= (x) 0)) (:goal (>= (x) 1))`, "needs (rate), which the problem gives no value"},
		{`(:functions (x)) (:process rise :effect (increase (x) #t))`, `(:init (= (x) 0)) (:goal (< (x) -1))`, "leads toward (< (x) -1)"},
		{`(:predicates (burst)) (:functions (x)) (:process rise :effect (increase (x) #t)) (:event pop :precondition (> (x) 2) :effect (burst))`,
			`(:init (= (x) 0)) (:goal (and (>= (x) 3) (not (burst))))`, "the event (pop) fires, which undoes the goal for good"},
		{`(:functions (x)) (:process fill :effect (increase (x) #t)) (:process spill :precondition (> (x) 2) :effect (decrease (x) (* #t 2)))`,
			`(:init (= (x) 0)) (:goal (>= (x) 3))`, "switches without end at (> (x) 2)"},
	} {
		r := solve(t, c.domain, c.problem, engine.Options{Budget: 2 * work.Millisecond}, idle)
		if reasons := strings.Join(r.Reasons, "\n"); r.Unsolvable || r.steps != nil || !strings.Contains(reasons, c.want) {
			t.Errorf("want %q, got %q", c.want, reasons)
		}
	}
}

func TestTheRivalHasATurnAndItsProofStands(t *testing.T) {
	prove := func(context.Context, *task.Task, engine.Options) engine.Outcome {
		return engine.Outcome{Unsolvable: true, Reasons: []string{"a proof"}}
	}
	r := solve(t, `(:functions (x)) (:process rise :effect (increase (x) #t))`, `(:init (= (x) 0)) (:goal (< (x) -1))`, engine.Options{}, prove)
	if !r.Unsolvable || !slices.Equal(r.Reasons, []string{"a proof"}) {
		t.Errorf("got %+v", r.Outcome)
	}
}

func TestARivalThatFindsAPlanGoesOnToImproveIt(t *testing.T) {
	var efforts []engine.Effort
	wait := func(_ context.Context, _ *task.Task, options engine.Options) engine.Outcome {
		efforts = append(efforts, options.Effort)
		options.Offer([]task.Step{{PlanEnd: 9}})
		return engine.Outcome{}
	}
	r := solve(t, `(:functions (x)) (:process rise :effect (increase (x) #t)) (:action jump :parameters (?by - number) :effect (increase (x) ?by))`,
		`(:init (= (x) 0)) (:goal (>= (x) 3))`, engine.Options{}, wait)
	if r.cost != 9 || !slices.Equal(efforts, []engine.Effort{engine.FirstPlan, engine.UntilSettled}) {
		t.Errorf("got a cost of %v after %v", r.cost, efforts)
	}
}
