package mxplan

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/mxplan/mxplan/internal/bench/instance"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// kindOfTask has a roundabout plan that is valid and dear, and a change that breaks it. Its repair keeps the text of a
// step which a fresh plan would not have.
type kindOfTask struct {
	domain, problem, roundabout string
	change                      []Change
	keeps                       string
}

func (k kindOfTask) parse(t *testing.T) *Problem {
	t.Helper()
	return mustParse(t, "(define (domain d) "+k.domain+")", "(define (problem p) (:domain d) "+k.problem+")")
}

// kindsOfTask has one for each search.
var kindsOfTask = map[string]kindOfTask{
	"numeric": {
		`(:predicates (at ?p) (road ?a ?b) (seen ?p)) (:functions (fuel))
		(:action drive :parameters (?a ?b) :precondition (and (at ?a) (road ?a ?b) (>= (fuel) 1))
			:effect (and (not (at ?a)) (at ?b) (seen ?b) (decrease (fuel) 1)))`,
		`(:objects a b c d e f) (:init (at a) (= (fuel) 9) (road a f) (road a b) (road b c) (road c d) (road b e) (road e c) (road d f)) (:goal (seen f))`,
		"(drive a b) (drive b c) (drive c d) (drive d f)", []Change{RemoveFact("road", "b", "c")}, "(drive c d)",
	},
	"durative": {
		`(:predicates (fit ?w) (free ?w) (job ?j) (done ?j)) (:functions (time ?w))
		(:durative-action work :parameters (?w ?j) :duration (= ?duration (time ?w))
			:condition (and (at start (free ?w)) (at start (job ?j))) :effect (and (at start (not (free ?w))) (at end (free ?w)) (at end (done ?j))))`,
		`(:objects ann bob slow a b c) (:init (free ann) (free bob) (free slow) (job a) (job b) (job c) (= (time ann) 1) (= (time bob) 1) (= (time slow) 9))
		(:goal (and (done a) (done b))) (:metric minimize (total-time))`,
		"0: (work slow a) [9]\n0: (work ann b) [1]", []Change{AddGoal("done", "c")}, "(work slow a)",
	},
	"processes": {
		`(:predicates (on) (boosted) (served)) (:functions (heat) (wanted))
		(:process warm :precondition (on) :effect (increase (heat) (* #t 1)))
		(:event boil :precondition (and (on) (>= (heat) 100)) :effect (not (on)))
		(:action switch :precondition (not (on)) :effect (on))
		(:action serve :precondition (and (on) (>= (heat) (wanted))) :effect (served))`,
		`(:init (= (heat) 0) (= (wanted) 20)) (:goal (served)) (:metric minimize (total-time))`,
		"7: (switch)\n30: (serve)", []Change{SetValue(40, "wanted")}, "(switch)",
	},
	"flows that overlap": {
		`(:types tank) (:predicates (free ?t - tank) (sealed ?t - tank)) (:functions (level ?t - tank) (need ?t - tank))
		(:durative-action fill :parameters (?t - tank) :control (?rate - number) :duration (<= ?duration 99)
			:condition (and (at start (free ?t)) (at start (<= ?rate 2)) (at start (>= ?rate 0)))
			:effect (and (at start (not (free ?t))) (at end (free ?t)) (increase (level ?t) (* #t ?rate))))
		(:action seal :parameters (?t - tank) :precondition (and (free ?t) (>= (level ?t) (need ?t))) :effect (sealed ?t))`,
		`(:objects a b - tank) (:init (free a) (free b) (= (level a) 0) (= (level b) 0) (= (need a) 10) (= (need b) 10))
		(:goal (and (sealed a) (sealed b))) (:metric minimize (total-time))`,
		"0: (fill a 1) [10]\n0: (fill b 1) [10]\n11: (seal a)\n11: (seal b)", []Change{SetValue(30, "need", "b")}, "(seal b)",
	},
	"routes": {
		patrol, `(:objects v - vehicle a b c - site) (:regions (a (circle 10 0 1)) (b (circle 20 0 1)) (c (circle 30 0 1)))
		(:init (= (x v) 0) (= (y v) 0))` + patrolGoal,
		"(go v 30 0.5) (look v c) (go v -10 -0.25) (look v b) (go v -10 0) (look v a)",
		[]Change{AddObject("r", "rock"), SetRegion("r", Circle(Point{5, 0}, 2))}, "(look v c)\n(go v -10 -0.25)\n(look v b)\n(go v -10 0)",
	},
	"steered": {
		`(:types site rock) (:predicates (seen ?s - site)) (:functions (x) (y) (h) (total-cost))
		(:constraints (forall (?r - rock) (always (not (inside ((x) (y)) ?r)))))
		(:action drive :parameters (?d ?turn - number) :precondition (<= (abs ?turn) (* 0.2 ?d))
			:effect (and (increase (x) (* ?d (cos (+ (h) (/ ?turn 2))))) (increase (y) (* ?d (sin (+ (h) (/ ?turn 2)))))
				(increase (h) ?turn) (increase (total-cost) ?d)))
		(:action look :parameters (?s - site) :precondition (inside ((x) (y)) ?s) :effect (seen ?s))`,
		`(:objects a b - site) (:regions (a (circle 20 0 2)) (b (circle 40 0 2))) (:parameters-bound (<= 0 ?d 10) (<= -1 ?turn 1))
		(:init (= (x) 0) (= (y) 0) (= (h) 0))` + patrolGoal,
		"(drive 10 0) (drive 10 0) (look a) (drive 10 0) (drive 10 0) (look b) (drive 10 0)",
		[]Change{AddObject("r", "rock"), SetRegion("r", Circle(Point{30, 0}, 1))}, "(look b)",
	},
}

func TestEveryKindOfTaskStartsFromAPlan(t *testing.T) {
	for name, kind := range kindsOfTask {
		t.Run(name, func(t *testing.T) {
			p := kind.parse(t)
			given := mustRead(t, kind.roundabout)
			if kept := mustSolve(t, p, Options{From: given, Effort: FirstPlan}); kept.From.Fate != Kept || kept.Plan.String() != given.String() {
				t.Errorf("a valid plan was %s as\n%s", kept.From.Fate, kept)
			}
			fresh, better := mustSolve(t, p, Options{}), mustSolve(t, p, Options{From: given})
			if better.From.Fate != Improved || better.Cost >= better.From.Cost || better.Cost > 1.001*fresh.Cost {
				t.Errorf("%+v at a cost of %v, where a fresh plan costs %v", better.From, better.Cost, fresh.Cost)
			}
			repaired := mustSolve(t, mustChange(t, p, kind.change...), Options{From: given, Effort: FirstPlan})
			if repaired.From.Fate != Repaired || repaired.From.Failure == nil || !strings.Contains(repaired.String(), kind.keeps) {
				t.Errorf("a broken plan was %s as\n%s", repaired.From.Fate, repaired)
			}
		})
	}
}

func TestAValidPlanOutlastsAnyEngine(t *testing.T) {
	worse := scripted(func(offer func(...float64) bool, _ func(float64)) engine.Outcome {
		offer(5)
		offer(0.5)
		return engine.Outcome{Reasons: []string{"it gave up"}}
	})
	endless := func(ctx context.Context, _ *task.Task, _ engine.Options) engine.Outcome {
		<-ctx.Done()
		return engine.Outcome{}
	}
	for _, chosen := range []engine.Engine{worse, endless} {
		synctest.Test(t, func(t *testing.T) {
			result, err := tank(t, "minimize").solveWith(t.Context(), chosen, Options{From: mustRead(t, "(pour 2 t)")})
			if err != nil || result.Cost != 2 || result.From.Fate != Kept || result.Reasons != nil || result.Limit != "" {
				t.Errorf("%+v, %v", result, err)
			}
		})
	}
	if result := mustSolve(t, tank(t, "maximize"), Options{From: mustRead(t, "(pour 9 t) (pour 9 t)"), Engine: publishedEngine}); result.Cost < 18 {
		t.Errorf("the published method left a gain of %v", result.Cost)
	}
}

func TestAPlanOfNoUseIsReplaced(t *testing.T) {
	for _, text := range []string{"(fly a)", "(look z) (go 1)", ""} {
		result := mustSolve(t, errands(t, "(seen b)"), Options{From: mustRead(t, text)})
		if result.From.Fate != Replaced || !isNear(result.Cost, 20) {
			t.Errorf("%q was %s at a cost of %v", text, result.From.Fate, result.Cost)
		}
	}
}

func TestARepairShortensTheWayPastWhatIsGone(t *testing.T) {
	p := mustChange(t, errands(t, "(and (seen a) (seen b))"), SetRegion("a", Circle(Point{10, 10}, 0)))
	given := mustRead(t, "(go 10 10) (look a) (go 10 -10) (look b)")
	if result := mustSolve(t, mustChange(t, p, RemoveObject("a")), Options{From: given, Effort: FirstPlan}); !isNear(result.Cost, 20) {
		t.Errorf("got\n%s", result)
	}
}

func TestAValidPlanMustAlsoKeepToTheOptions(t *testing.T) {
	p := kindsOfTask["durative"].parse(t)
	result := mustSolve(t, p, Options{From: mustRead(t, "0: (work bob a) [1]\n0.5: (work ann b) [1]"), Sequential: true})
	if failure := result.From.Failure; failure == nil || failure.Step != 2 || result.Cost < 2 {
		t.Errorf("%+v at a cost of %v", result.From, result.Cost)
	}
	tight := mustRead(t, "0: (work bob a) [1]\n1.01: (work bob b) [1]")
	if result = mustSolve(t, p, Options{From: tight, Separation: 0.5, Effort: FirstPlan}); result.From.Fate != Repaired || !isNear(result.Cost, 2.5) {
		t.Errorf("%+v at a cost of %v", result.From, result.Cost)
	}
}

// The first is large enough to be ground only in part, and the second is not.
func TestAFleetIsRepairedInFewOfItsRoutes(t *testing.T) {
	for _, size := range []struct{ customers, vans int }{{80, 12}, {30, 6}} {
		p := mustParse(t, deliveryDomain, deliveries(size.customers, size.vans, 30))
		earlier, random := mustSolve(t, p, Options{Effort: FirstPlan}), rand.New(rand.NewPCG(2, 0))
		for _, change := range slices.Repeat([]changer{deliveryObstacle, deliveryGoal}, 2) {
			changed := mustChange(t, p, breaking(t, p, earlier.Plan, change, random)...)
			result := mustSolve(t, changed, Options{From: earlier.Plan, Effort: FirstPlan})
			if from := result.From; from.Fate != Repaired || 2*from.Unchanged < from.Steps || result.Cost > 1.1*earlier.Cost {
				t.Errorf("%d customers: %+v, from a cost of %v to %v", size.customers, from, earlier.Cost, result.Cost)
			}
		}
	}
}

// Each drone ends on a pad of its own, and every visit after a moved start or a lost step is off by the same offset.
func TestAFleetThatHasDriftedKeepsItsRoutes(t *testing.T) {
	spec := instance.PaperSpec("drone")
	spec.Drones, spec.Zones, spec.Obstacles = instance.Range{Least: 4, Most: 4}, instance.Range{Least: 30, Most: 30}, instance.Range{Least: 20, Most: 20}
	texts, err := instance.Suite(spec, 1)
	if err != nil {
		t.Fatal(err)
	}
	p := mustParse(t, texts["domain.pddl"], texts[instance.FileName(1)])
	earlier := mustSolve(t, p, Options{Threads: 1})
	isMove := func(step Step) bool { return step.Action == "fly" }
	for at := 0; at < len(earlier.Plan)-5; at += 9 {
		lost := at + max(0, slices.IndexFunc(earlier.Plan[at:], isMove))
		result := mustSolve(t, p, Options{From: slices.Delete(slices.Clone(earlier.Plan), lost, lost+1), Effort: FirstPlan})
		if from := result.From; result.Cost > 1.02*earlier.Cost || 4*from.Unchanged < 3*from.Steps {
			t.Errorf("without step %d: %+v, from a cost of %v to %v", lost+1, from, earlier.Cost, result.Cost)
		}
	}
}

func TestADurationCountsOnlyForADurativeStep(t *testing.T) {
	kind := kindsOfTask["numeric"]
	given := mustRead(t, "0: (drive a b) [1]\n1.01: (drive b c) [1]\n2.02: (drive c d) [1]\n3.03: (drive d f) [1]")
	if from := mustSolve(t, mustChange(t, kind.parse(t), kind.change...), Options{From: given, Effort: FirstPlan}).From; from.Unchanged != 3 {
		t.Errorf("%+v", from)
	}
}

func TestAClearanceIsKeptByStepsThatOverlapToo(t *testing.T) {
	p := mustParse(t, `(define (domain d) (:types boat rock) (:predicates (idle ?b - boat)) (:functions (x ?b - boat) (y ?b - boat))
		(:durative-action sail :parameters (?b - boat) :control (?u ?w - number) :duration (<= ?duration 99)
			:condition (and (at start (idle ?b)) (at start (<= (norm ?u ?w) 1)) (over all (forall (?r - rock) (not (inside ((x ?b) (y ?b)) ?r)))))
			:effect (and (at start (not (idle ?b))) (at end (idle ?b)) (increase (x ?b) (* #t ?u)) (increase (y ?b) (* #t ?w)))))`,
		`(define (problem p) (:domain d) (:objects a b - boat r - rock) (:regions (r (rect 4 1 6 3)))
		(:init (idle a) (idle b) (= (x a) 0) (= (y a) 0) (= (x b) 0) (= (y b) 9)) (:goal (and (>= (x a) 10) (>= (x b) 10))) (:metric minimize (total-time)))`)
	given := mustRead(t, "0: (sail a 1 0) [10]\n0: (sail b 1 0) [10]")
	for clearance, fits := range map[float64]bool{0.9: true, 1.1: false} {
		if result := mustSolve(t, p, Options{From: given, Clearance: clearance, Effort: FirstPlan}); (result.From.Fate == Kept) != fits {
			t.Errorf("with a clearance of %v the plan was %s", clearance, result.From.Fate)
		}
	}
}

// Each round takes some steps, and finds the obstacle somewhere else. Two runs at once share what the others found.
func TestARobotPlansAgainAndAgain(t *testing.T) {
	p, random := mustParse(t, deliveryDomain, deliveries(20, 4, 20)), rand.New(rand.NewPCG(3, 0))
	steps := mustSolve(t, p, Options{Effort: FirstPlan}).Plan
	for round := range 5 {
		next, rest, err := p.After(steps, 4)
		if err != nil {
			t.Fatal(err)
		}
		if round > 0 {
			next = mustChange(t, next, RemoveObject("new"))
		}
		p = mustChange(t, next, breaking(t, next, rest, deliveryObstacle, random)...)
		var results [2]Result
		var errs [2]error
		work.Together(len(results), func(i int) { results[i], errs[i] = p.Solve(t.Context(), Options{From: rest, Effort: FirstPlan}) })
		for i, result := range results {
			if errs[i] != nil || result.From.Fate != Repaired {
				t.Fatalf("round %d: %+v, %v", round, result.From, errs[i])
			}
		}
		steps = results[0].Plan
	}
	if len(p.memory.Charts()) < 2 {
		t.Error("no routes were kept")
	}
}
