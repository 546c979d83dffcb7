package task_test

import (
	"testing"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

func TestProcessesAndTimedLiteralsAreGround(t *testing.T) {
	ground := tasktest.Ground(t, `(:types tank) (:predicates (open ?t - tank) (leaky ?t - tank) (day)) (:functions (level ?t - tank) (price))
		(:process drain :parameters (?t - tank) :precondition (and (leaky ?t) (open ?t)) :effect (decrease (level ?t) (* #t (price) (level ?t))))
		(:action wake :precondition (day) :effect (assign (price) 1))`,
		`(:objects a b c - tank) (:init (leaky a) (leaky b) (open c) (= (level a) 4) (= (level b) 4) (= (price) 2)
			(at 9 (day)) (at 5 (open a)) (at 5 (= (price) 3)) (at 7 (open c))) (:goal (< (level a) 1))`)
	expect(t, "actions", actionNames(ground), []string{"(wake)"})
	expect(t, "the need of a timeline, and no proofs", ground.NeedsTimeline && ground.Exact() == nil, true)
	if len(ground.Processes) != 1 || len(ground.Timetable) != 2 {
		t.Fatalf("%d processes and %d times", len(ground.Processes), len(ground.Timetable))
	}
	drain, first, state := ground.Processes[0], ground.Timetable[0], ground.Init
	expect(t, "process", drain.Name+ground.ConditionText(&drain.When), "(drain a)(open a)")
	expect(t, "times", []float64{first.Time, ground.Timetable[1].Time}, []float64{5, 9})
	task.Apply([]task.Effect{first.Effect}, nil, state)
	expect(t, "active", drain.When.Holds(state, nil), true)
	expect(t, "change in half a unit of time", drain.Flow[0].Updates[0].Amount.Eval(state.Values, []float64{0.5}), -6.0)
}

func TestEachControlHasOneSetting(t *testing.T) {
	ground := tasktest.Ground(t, `(:functions (x)) (:control-variable u :bounds (<= ?value 2)) (:control-variable v)
		(:durative-action go :duration (= ?duration 1) :effect (increase (x) (* (u) #t)))`, `(:init (= (x) 0)) (:goal (> (x) 1))`)
	var set []string
	for _, d := range ground.Definitions {
		if !d.Schema.Setting {
			expect(t, "invariant", ground.ConditionText(&d.Durative.Invariant), "(<= (u) 2)")
			continue
		}
		effects := d.Start.Effects
		if len(effects) != 1 || !effects[0].When.IsEmpty() || len(effects[0].Updates) != 1 || !d.Start.Pre.IsEmpty() {
			t.Fatalf("the setting is %+v", d.Start)
		}
		u := effects[0].Updates[0]
		expect(t, "an assignment of the parameter, from 0", u.Assign && u.Amount.Equal(expr.ParamAt(0)) && ground.Init.Values[u.Fluent] == 0, true)
		set = append(set, ground.Fluents[u.Fluent].Name+ground.Model.Objects[d.Objects[0]].Name)
	}
	expect(t, "controls", set, []string{"(u)u", "(v)v"})
}
