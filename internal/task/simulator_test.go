package task_test

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

func firedNames(simulator *task.Simulator) (names []string) {
	for _, e := range simulator.Fired() {
		names = append(names, e.Name)
	}
	return names
}

func TestAMoveCollidesWithAllThatItCrosses(t *testing.T) {
	ground := tasktest.Ground(t, taxi, city(2, 0, 200, 200))
	simulator := ground.NewSimulator()
	var start, after task.State
	expect(t, "start", simulator.Start(&start), true)
	for _, c := range []struct {
		dx, dy float64
		want   []string
	}{
		{500, 0, nil},
		{20, 20, []string{"(collide v1 z0)", "(collide v1 z71)"}},
		{2, 2, []string{"(collide v1 z0)"}},
		{2 - 1e-5, 2, nil},
	} {
		expect(t, "allowed", simulator.Apply(start, task.Step{Action: ground.Actions[1], Params: []float64{c.dx, c.dy}}, &after), true)
		expect(t, "fired", firedNames(simulator), c.want)
		expect(t, "distance", ground.Cost.Eval(after.Values, nil), math.Sqrt(c.dx*c.dx+c.dy*c.dy))
	}
}

func TestOccursFindsTheFirstMoment(t *testing.T) {
	for condition, want := range map[string]float64{
		"(inside ((x) 1) a)":                                       0.2,
		"(and (inside ((x) 1) a) (> (x) 3))":                       0.3,
		"(and (inside ((x) 1) a) (> (x) 5))":                       -1,
		"(and (>= (x) 3) (not (inside ((x) 1) a)))":                0.4,
		"(or (inside ((x) 1) b) (and (= (x) 1) (not (= (x) 2))))":  0.1,
		"(and (>= (x) 3) (forall (?z) (not (inside ((x) 1) ?z))))": 0.7,
	} {
		ground := tasktest.Ground(t, "(:functions (x)) (:action go :effect (increase (x) 10))",
			"(:objects a b) (:regions (a (rect 2 0 4 2)) (b (rect 4 0 7 2))) (:init (= (x) 0)) (:goal "+condition+")")
		after := ground.Init.Clone()
		after.Values[0] = 10
		moment, ok := ground.NewSimulator().Occurs(&ground.Goal, ground.Init, after)
		if ok != (want >= 0) || ok && math.Abs(moment-want) > 1e-6 {
			t.Errorf("%s: got %v %v, want %v", condition, moment, ok, want)
		}
	}
}

func TestEventsChainAndFireOnce(t *testing.T) {
	ground := tasktest.Ground(t, `(:predicates (armed) (lit)) (:functions (n))
		(:action arm :effect (armed))
		(:event count :precondition (lit) :effect (increase (n) 1))
		(:event light :precondition (armed) :effect (lit))`, "(:init (= (n) 0)) (:goal (= (n) 1))")
	simulator := ground.NewSimulator()
	var after task.State
	expect(t, "allowed", simulator.Apply(ground.Init, task.Step{Action: ground.Actions[0]}, &after), true)
	expect(t, "fired", firedNames(simulator), []string{"(light)", "(count)"})
	expect(t, "goal", ground.Goal.Holds(after, nil), true)
}

func TestSimplifyingKeepsUndefinedValuesUndefined(t *testing.T) {
	for _, action := range []string{
		"(:action go :precondition (<= (n) (n)) :effect (done))",
		"(:action go :effect (and (done) (increase (m) (* 0 (n)))))",
		`(:durative-action go :duration (= ?duration 1)
		 :effect (and (at start (increase (n) 1)) (at end (assign (n) 0)) (at end (done))))`,
	} {
		ground := tasktest.Ground(t, "(:predicates (done)) (:functions (n) (m))"+action+"(:action set :effect (assign (n) 0))",
			"(:init (= (m) 0)) (:goal (done))")
		simulator, step := ground.NewSimulator(), task.Step{Action: ground.Actions[0]}
		for _, bounds := range step.Action.Params {
			step.Params = append(step.Params, bounds.Low)
		}
		var set, after task.State
		expect(t, action+" with no value", simulator.Apply(ground.Init, step, &after), false)
		simulator.Apply(ground.Init, task.Step{Action: ground.Actions[1]}, &set)
		expect(t, action+" with a value", simulator.Apply(set, step, &after), true)
	}
}

func TestStepsDoNotAllocate(t *testing.T) {
	ground := tasktest.Ground(t, taxi, city(1, 0, 200, 200))
	simulator, step := ground.NewSimulator(), task.Step{Action: ground.Actions[0], Params: []float64{20, 20}}
	var after task.State
	expect(t, "allocations", testing.AllocsPerRun(10, func() { simulator.Apply(ground.Init, step, &after) }), 0)
}

func BenchmarkStepAmongObstacles(b *testing.B) {
	ground := tasktest.Ground(b, taxi, city(10, 0, 5000, 5000))
	simulator, step := ground.NewSimulator(), task.Step{Action: ground.Actions[0], Params: []float64{30, 1}}
	var after task.State
	for b.Loop() {
		simulator.Apply(ground.Init, step, &after)
	}
}
