package automaton

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/validate"
	"github.com/mxplan/mxplan/internal/work"
)

func simulator(t *testing.T, domain, problem string) *Simulator {
	t.Helper()
	return New(tasktest.Ground(t, domain, problem), plan.Separation, false).NewSimulator(&work.Meter{})
}

// after returns the happening of the named operator after a wait.
func (m *Model) after(t *testing.T, wait float64, name string, params ...float64) Happening {
	t.Helper()
	for i := range m.Operators {
		if m.Name(i) == name {
			return Happening{i, wait, params}
		}
	}
	t.Fatalf("there is no operator %s", name)
	return Happening{}
}

// A ball with drag bounces, and loses speed by an event. The wind is a process that only acts above a height, and a timed
// literal strengthens it. A jet has a real parameter, and a ceiling is nearest at the top of each arc.
const ball = `(:predicates (held) (caught)) (:functions (x) (h) (v) (wind) (toll))
	(:action throw :parameters (?speed - number) :precondition (held) :effect (and (not (held)) (assign (v) (+ ?speed (x)))))
	(:durative-action jet :parameters (?thrust - number) :duration (<= ?duration 9) :condition (over all (< (v) 30))
		:effect (and (increase (v) (* #t ?thrust)) (at end (increase (toll) (* ?duration ?thrust (h))))))
	(:action catch :precondition (>= (h) 0.1) :effect (caught))
	(:process fly :precondition (not (held))
		:effect (and (increase (h) (* #t (v))) (decrease (v) (* #t (+ 9.8 (* 0.02 (v) (abs (v))))))))
	(:process blow :precondition (> (h) 0.5) :effect (increase (x) (* #t (wind) (sqrt (h)))))
	(:event bounce :precondition (and (<= (h) 0) (< (v) 0)) :effect (and (assign (v) (* -0.8 (v))) (increase (toll) (* (v) (x)))))`

const ballProblem = `(:init (held) (= (x) 0) (= (h) 1) (= (v) 0) (= (wind) 1) (= (toll) 0) (at 3 (= (wind) 4)))
	(:goal (and (caught) (>= (x) 2))) (:constraints (always (<= (h) 40)))
	(:metric minimize (+ (x) (toll) (* (h) (total-time))))`

func ballPlan(t *testing.T, m *Model) []Happening {
	return []Happening{
		m.after(t, 0.3, "(throw)", 9), m.after(t, 1.1, "(jet)", 2), m.after(t, 2.3, "the end of (jet)"),
		m.after(t, 1.2, "(catch)"), m.after(t, 1.5, "the goal"),
	}
}

func TestDerivativesThroughEventsMatchDifferences(t *testing.T) {
	sim := simulator(t, ball, ballProblem)
	happenings := ballPlan(t, sim.Model)
	quantities := func() []Limit {
		trace, ok := sim.Trace(happenings)
		if !ok {
			t.Fatal("the plan cannot be traced")
		}
		binding := slices.DeleteFunc(slices.Clone(trace.Limits), func(l Limit) bool { return l.Advisory })
		return append(binding, Limit{Value: trace.Cost, Slopes: trace.Slopes})
	}
	exact := quantities()
	bounces := 0
	for _, w := range sim.tracer.switches {
		bounces += len(slices.DeleteFunc(w.events, func(e int) bool { return sim.Events[e].isLiteral }))
	}
	if switches := len(sim.tracer.switches); bounces < 2 || switches < bounces+4 {
		t.Fatalf("the plan has only %d bounces among %d switches", bounces, switches)
	}
	var variables []*float64
	for i := range happenings {
		variables = append(variables, &happenings[i].Wait)
		for j := range happenings[i].Params {
			variables = append(variables, &happenings[i].Params[j])
		}
	}
	const h = 1e-5
	for j, value := range variables {
		*value += h
		above := quantities()
		*value -= 2 * h
		below := quantities()
		if *value += h; len(above) != len(exact) || len(below) != len(exact) {
			t.Fatalf("variable %d changes the list of limits", j)
		}
		for i, l := range exact {
			got, want := 0.0, (above[i].Value-below[i].Value)/(2*h)
			if l.Slopes != nil {
				got = l.Slopes[j]
			}
			if !(math.Abs(got-want) <= 1e-5*max(1, math.Abs(want))) {
				t.Errorf("quantity %d of %d by variable %d: got %v, want %v", i, len(exact), j, got, want)
			}
		}
	}
}

func TestTheValidatorAgreesOnTheCost(t *testing.T) {
	sim := simulator(t, ball, ballProblem)
	happenings, model := ballPlan(t, sim.Model), sim.Task.Model
	trace, _ := sim.Trace(happenings)
	verdict := validate.New(model).Check(tasktest.Printed(model, sim.Steps(happenings)))
	// The two may take an event anywhere within the tolerance of its condition.
	if verdict.Failure != nil || math.Abs(verdict.Cost-trace.Cost) > 1e-5*math.Abs(trace.Cost) {
		t.Errorf("the trace costs %v, and the verdict is %+v", trace.Cost, verdict)
	}
}

func TestAHazardIsMeasuredWhereItIsNearest(t *testing.T) {
	sim := simulator(t, `(:functions (h) (v)) (:process fly :effect (and (increase (h) (* #t (v))) (decrease (v) #t)))`,
		`(:init (= (h) 0) (= (v) 4)) (:goal (and)) (:constraints (always (<= (h) 7)))`)
	trace, ok := sim.Trace([]Happening{sim.after(t, 8, "the goal")})
	if !ok || !slices.ContainsFunc(trace.Limits, func(l Limit) bool { return math.Abs(l.Value+1) < 1e-9 }) {
		t.Errorf("the top of the arc is 1 too high, but the limits are %+v", trace.Limits)
	}
}

func TestASurveyMarksWhatChanges(t *testing.T) {
	sim := simulator(t, `(:predicates (p) (q)) (:functions (x)) (:process rise :effect (increase (x) (* #t 2)))
		(:action pick :precondition (and (> (x) 2) (< (x) 4)) :effect (p)) (:action hit :precondition (= (x) 6) :effect (p))
		(:event ring :precondition (and (>= (x) 8) (not (q))) :effect (q))`,
		`(:init (= (x) 0)) (:goal (and (p) (q))) (:constraints (always (< (x) 10)))`)
	s, _ := sim.Start()
	survey := sim.Survey(s, 100, 100, 100)
	marks, fault := survey.Marks, survey.Fault
	want := []Mark{{1, Opens}, {2, Closes}, {3, Equals}, {3, Equals}, {4, Switch}, {5, Closes}}
	isNear := func(a, b Mark) bool { return a.Kind == b.Kind && math.Abs(a.Time-b.Time) < 1e-6 }
	if !slices.EqualFunc(marks, want, isNear) || fault.Kind != Breach || !strings.Contains(sim.Hazards[fault.Index].Text, "constraint") {
		t.Errorf("got %v and %v", marks, fault)
	}
}

func TestAnOperatorAwaitsItsEvent(t *testing.T) {
	sim := simulator(t, `(:predicates (ripe) (picked)) (:functions (x)) (:process grow :effect (increase (x) #t))
		(:event ripen :precondition (>= (x) 5) :effect (ripe)) (:action pick :precondition (ripe) :effect (picked))`,
		`(:init (= (x) 0)) (:goal (picked))`)
	happenings := []Happening{sim.after(t, 1, "(pick)"), sim.after(t, 0, "the goal")}
	if sim.Await(happenings, 3) {
		t.Error("the event is beyond the patience")
	}
	if !sim.Await(happenings, 9) || math.Abs(happenings[0].Wait-5-eventMargin) > 1e-5 {
		t.Errorf("got %v", happenings)
	}
}

func TestAWaitThatCannotEndIsAFault(t *testing.T) {
	for want, processes := range map[FaultKind]string{
		Chatter: `(:process fill :effect (increase (x) #t)) (:process spill :precondition (> (x) 2) :effect (decrease (x) (* #t 2)))`,
		Runaway: `(:process grow :effect (increase (x) (* #t (x) (x))))`,
		Undefined: `(:process grow :effect (increase (x) (* #t (y))))
			(:action set :effect (assign (y) 1))`,
	} {
		sim := simulator(t, "(:functions (x) (y))"+processes, "(:init (= (x) 1)) (:goal (< (x) 0))")
		s, _ := sim.Start()
		if fault := sim.Advance(s, 10); fault.Kind != want {
			t.Errorf("%s: got %v, want the kind %v", processes, fault, want)
		}
	}
}
