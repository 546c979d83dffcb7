package analysis

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

func analyse(t *testing.T, sections string) *Analysis {
	t.Helper()
	model := tasktest.Model(t, `(:constants a b) (:predicates (seen) (whole) (paid) (open))
		(:functions (x) (y) (angle) (total-cost))
		(:action look :parameters () :precondition (and (whole) (inside ((x) (y)) a)) :effect (seen))`+sections,
		`(:regions (a (circle 30 0 1)) (b (rect 10 -1 12 1))) (:parameters-bound (<= 0 ?t 2))
		(:init (whole) (= (x) 0) (= (y) 0) (= (angle) 0)) (:goal (seen)) (:metric minimize (total-cost))`)
	ground, err := task.Ground(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	return New(ground, ground.Init)
}

func move(pre, x, y, cost string) string {
	return "(:action move :parameters (?u ?w ?t - number) :precondition (and " + pre + ") :effect (and " +
		x + y + "(increase (total-cost) " + cost + ")))"
}

const byVelocityX, byVelocityY = "(increase (x) (* ?u ?t))", "(increase (y) (* ?t ?w))"

// Each leg is asked for the move (30, 40), which is 50 long.
func TestLegsCarryOutAMove(t *testing.T) {
	for _, c := range []struct {
		name, action string
		steps, cost  float64
	}{
		{"velocity in a box", move("(<= (abs ?u) 5) (<= (abs ?w) 5)", byVelocityX, byVelocityY, "(* ?t (norm ?u ?w))"), 4, 50},
		{"velocity in a disc, by squares", move("(<= (+ (* ?u ?u) (^ ?w 2)) 25)", byVelocityX, byVelocityY, "?t"), 5, 10},
		{"a current", move("(<= (norm ?u ?w) 4)", "(increase (x) (* ?t (+ ?u 3)))", byVelocityY, "?t"), 5, 10},
		{"no limit on speed", move("", byVelocityX, byVelocityY, "(norm (* ?u ?t) (* ?w ?t))"), 1, 50},
		{"speed and heading", move("(>= ?u 0) (<= ?u 5)", "(increase (x) (* ?t ?u (cos ?w)))", "(increase (y) (* ?t ?u (sin ?w)))", "(* ?t ?u)"), 5, 50},
		{"a named place", move("(<= (norm (- ?u (x)) (- ?w (y))) 20)", "(assign (x) ?u)", "(assign (y) ?w)", "(norm (- ?u (x)) (- (y) ?w))"), 3, 50},
		{"a fee for each step", move("(<= (norm ?u ?w) 7)", "(decrease (x) ?u)", "(increase (y) ?w)", "1"), 8, 8},
	} {
		t.Run(c.name, func(t *testing.T) {
			a := analyse(t, c.action)
			if len(a.Legs) != 1 || a.Legs[0].Point == nil || !a.Legs[0].Implicit {
				t.Fatalf("legs %+v, want one implicit leg of a point", a.Legs)
			}
			leg, state := a.Legs[0], a.Start.Clone()
			unknowns := make([]float64, leg.Unknowns())
			leg.Straight(state.Values, geom.Point{X: 30, Y: 40}, unknowns)
			leg.FitSpan(state.Values, unknowns)
			leg.FitCount(unknowns)
			for range int(unknowns[leg.Count]) {
				params := leg.Params(state.Values, unknowns)
				if !leg.Action.Pre.Holds(state, params) {
					t.Fatalf("parameters %v are not allowed", params)
				}
				Apply(leg.Action.Effects, params, state)
			}
			at, cost := leg.Point.In(state.Values), a.Task.Cost.Eval(state.Values, nil)
			if unknowns[leg.Count] != c.steps || at.Distance(geom.Point{X: 30, Y: 40}) > 1e-6 || math.Abs(cost-c.cost) > 1e-6 {
				t.Errorf("%v steps to %v for %v, want %v steps for %v", unknowns[leg.Count], at, cost, c.steps, c.cost)
			}
		})
	}
}

func TestAMoveThatReadsWhatItChangesIsSteered(t *testing.T) {
	a := analyse(t, move("", "(increase (x) (* ?t (cos (angle)))) (increase (angle) ?u)", "(increase (y) (* ?t (sin (angle))))", "?t"))
	if len(a.Legs) != 0 || !a.Operators[1].Steers {
		t.Errorf("%d legs, and steering %v", len(a.Legs), a.Operators[1].Steers)
	}
}

func TestEventsAreSortedByWhatTheyDo(t *testing.T) {
	type kind struct{ fatal, welcome, passable, removable bool }
	const inB = "(:event e :parameters () :precondition (and (inside ((x) (y)) b) "
	for _, c := range []struct {
		name, sections string
		want           kind
	}{
		{"a crash", inB + "(whole)) :effect (not (whole)))", kind{fatal: true}},
		{"a toll, which paying removes", inB + "(not (paid))) :effect (and (paid) (increase (total-cost) 5)))", kind{passable: true, removable: true}},
		{"a sighting", inB + ") :effect (seen))", kind{welcome: true}},
		{"a gate", inB + "(not (open))) :effect (not (whole))) (:action unlock :parameters () :effect (open))", kind{fatal: true, removable: true}},
	} {
		h := analyse(t, move("", byVelocityX, byVelocityY, "?t")+c.sections).Hazards[0]
		got := kind{h.Fatal, h.Welcome, h.Barrier != nil && h.Barrier.Passable, h.Barrier != nil && h.Barrier.Removable}
		if got != c.want {
			t.Errorf("%s: %+v, want %+v", c.name, got, c.want)
		}
	}
}
