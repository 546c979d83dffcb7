package refine

import (
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog/catalogtest"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// flight is a problem of optimal control, with a guess that ignores its dynamics.
type flight struct {
	name, domain string
	// problem has a verb for the size of a step, which is the span over their number.
	problem string
	span    float64
	// The guess moves some fluents evenly through the waypoints. Its parameters are constant.
	fluents   []string
	waypoints [][]float64
	params    []float64
	// cost is the least that IPOPT finds from that guess with 100 steps. It heeds obstacles only at the ends of steps.
	cost float64
}

var flights = []flight{
	{
		name: "quadrotor",
		domain: `(:types tree) (:functions (x) (y) (vx) (vy) (dt) (total-cost)) (:parameters-bound (<= -3 ?ax 3) (<= -3 ?ay 3))
		(:constraints (and (always (<= (norm (vx) (vy)) 2)) (forall (?t - tree) (always (not (inside ((x) (y)) ?t))))))
		(:action step :parameters (?ax ?ay - number) :precondition (<= (norm ?ax ?ay) 3)
		 :effect (and (increase (x) (* (dt) (+ (vx) (* 0.5 ?ax (dt))))) (increase (y) (* (dt) (+ (vy) (* 0.5 ?ay (dt)))))
		   (increase (vx) (* ?ax (dt))) (increase (vy) (* ?ay (dt))) (increase (total-cost) (* (dt) (+ (* ?ax ?ax) (* ?ay ?ay))))))`,
		problem: `(:objects a b c - tree) (:regions (a (circle 2.5 -0.4 0.8)) (b (circle 5 0.4 0.8)) (c (circle 7.5 -0.4 0.8)))
		(:init (= (x) 0) (= (y) 0) (= (vx) 0) (= (vy) 0) (= (dt) %v))
		(:goal (and (<= (norm (- (x) 10) (y)) 0.1) (<= (norm (vx) (vy)) 0.1)))`,
		cost: 5.4548, span: 8, fluents: []string{"(x)", "(y)"}, params: []float64{0, 0},
		waypoints: [][]float64{{0, 0}, {2.5, 1}, {5, -1}, {7.5, 1}, {10, 0}},
	},
	{
		name: "lander",
		domain: `(:functions (x) (y) (z) (vx) (vy) (vz) (mass) (dt) (total-cost))
		(:parameters-bound (<= -13.26 ?tx 13.26) (<= -13.26 ?ty 13.26) (<= 0 ?tz 13.26))
		(:constraints (and (always (>= (mass) 1.405)) (always (>= (z) (* 0.07 (- (norm (x) (y)) 5)))) (always (>= (z) 0))))
		(:action step :parameters (?tx ?ty ?tz - number) :precondition (and (>= (norm ?tx ?ty ?tz) 4.97) (<= (norm ?tx ?ty ?tz) 13.26))
		 :effect (and (increase (x) (* (dt) (+ (vx) (* 0.5 (dt) (/ ?tx (mass)))))) (increase (y) (* (dt) (+ (vy) (* 0.5 (dt) (/ ?ty (mass))))))
		   (increase (z) (* (dt) (+ (vz) (* 0.5 (dt) (- (/ ?tz (mass)) 3.71)))))
		   (increase (vx) (* (dt) (/ ?tx (mass)))) (increase (vy) (* (dt) (/ ?ty (mass)))) (increase (vz) (* (dt) (- (/ ?tz (mass)) 3.71)))
		   (decrease (mass) (* 0.000509 (dt) (norm ?tx ?ty ?tz))) (increase (total-cost) (* 0.509 (dt) (norm ?tx ?ty ?tz)))))`,
		problem: `(:init (= (x) 2000) (= (y) 200) (= (z) 1500) (= (vx) 100) (= (vy) 0) (= (vz) -75) (= (mass) 1.905) (= (dt) %v))
		(:goal (and (<= (z) 0.5) (<= (norm (x) (y)) 5) (<= (norm (vx) (vy) (vz)) 1)))`,
		cost: 403.33, span: 85, fluents: []string{"(x)", "(y)", "(z)", "(vx)", "(vz)", "(mass)"}, params: []float64{0, 0, 7},
		waypoints: [][]float64{{2000, 200, 1500, 100, -75, 1.905}, {1, 1, 0.25, 0, 0, 1.6}},
	},
	{
		name: "unicycle",
		domain: `(:types post) (:functions (x) (y) (heading) (speed) (dt) (total-cost)) (:parameters-bound (<= -1 ?push 1) (<= -1 ?turn 1))
		(:constraints (and (always (<= (abs (speed)) 1.5)) (forall (?p - post) (always (not (inside ((x) (y)) ?p))))))
		(:action step :parameters (?push ?turn - number)
		 :effect (and (increase (x) (* (dt) (speed) (cos (heading)))) (increase (y) (* (dt) (speed) (sin (heading))))
		   (increase (heading) (* (dt) ?turn)) (increase (speed) (* (dt) ?push)) (increase (total-cost) (* (dt) (+ (* ?push ?push) (* ?turn ?turn))))))`,
		problem: `(:objects a b - post) (:regions (a (circle 3 -0.3 1)) (b (circle 7 0.3 1)))
		(:init (= (x) 0) (= (y) 0) (= (heading) 0) (= (speed) 1) (= (dt) %v))
		(:goal (and (<= (norm (- (x) 10) (y)) 0.1) (<= (abs (heading)) 0.03) (<= (abs (speed)) 0.03)))`,
		cost: 0.8181, span: 12, fluents: []string{"(x)", "(y)"}, params: []float64{0, 0},
		waypoints: [][]float64{{0, 0}, {3, 1.2}, {7, -1.2}, {10, 0}},
	},
	{
		name: "car",
		domain: `(:types obstacle outline) (:constants hull - outline) (:functions (x) (y) (heading) (dt) (total-cost))
		(:parameters-bound (<= -1 ?speed 1) (<= -0.25 ?bend 0.25))
		(:constraints (forall (?o - obstacle) (always (not (touches (placed hull (x) (y) (heading)) ?o)))))
		(:action step :parameters (?speed ?bend - number)
		 :effect (and (increase (x) (* (dt) ?speed (cos (heading)))) (increase (y) (* (dt) ?speed (sin (heading))))
		   (increase (heading) (* (dt) ?speed ?bend)) (increase (total-cost) (* (dt) (+ (* ?speed ?speed) (* ?bend ?bend))))))`,
		problem: `(:objects kerb van saloon - obstacle)
		(:regions (hull (rect -1 -0.9 3 0.9)) (kerb (rect -8 -2 13 -1.2)) (van (rect -6.5 -1 -1.5 1)) (saloon (rect 5 -0.9 9 0.9)))
		(:init (= (x) 7) (= (y) 2.5) (= (heading) 0) (= (dt) %v))
		(:goal (and (<= (abs (x)) 0.3) (<= (abs (y)) 0.1) (<= (abs (heading)) 0.02)))`,
		cost: 4.6287, span: 12, fluents: []string{"(x)", "(y)", "(heading)"}, params: []float64{-0.6, 0},
		waypoints: [][]float64{{7, 2.5, 0}, {3.5, 1.4, 0.6}, {0, 0, 0}},
	},
}

func (f *flight) draft(tb testing.TB, steps int) (*Refiner, skeleton.Draft) {
	tb.Helper()
	c := catalogtest.New(tb, f.domain, fmt.Sprintf(f.problem, f.span/float64(steps))+"(:metric minimize (total-cost))")
	d := catalogtest.Draft(tb, c, "")
	d.Insert(0, skeleton.NewDraft(catalogtest.Operator(tb, c, "step")).Repeat(steps))
	for i := range steps {
		after, along := slices.Clone(c.Start.Values), float64((i+1)*(len(f.waypoints)-1))/float64(steps)
		leg := min(int(along), len(f.waypoints)-2)
		for k, name := range f.fluents {
			from, to := f.waypoints[leg][k], f.waypoints[leg+1][k]
			after[slices.IndexFunc(c.Task.Fluents, func(f task.Fluent) bool { return f.Name == name })] = from + (along-float64(leg))*(to-from)
		}
		d.Guess[i] = skeleton.Start{Params: f.params, After: after, Solved: true}
	}
	return newRefiner(tb, c, 0), d
}

func TestAGuessWithJumpsIsFlownAtTheKnownCost(t *testing.T) {
	for _, f := range flights {
		r, d := f.draft(t, 100)
		if result := r.Refine(d, Rough, math.Inf(1)); !(math.Abs(result.Cost-f.cost) < 0.01*f.cost) {
			t.Errorf("%s: cost %v, flaw %+v, want %v", f.name, result.Cost, result.Flaw, f.cost)
		}
	}
}

// BenchmarkFlight goes from a guess to a plan that the simulator has replayed.
func BenchmarkFlight(b *testing.B) {
	for _, f := range flights {
		for _, steps := range []int{100, 200, 500} {
			b.Run(fmt.Sprintf("%s/%d", f.name, steps), func(b *testing.B) {
				r, d := f.draft(b, steps)
				var result Result
				for b.Loop() {
					result = r.Refine(d, Rough, math.Inf(1))
				}
				if !result.Found() {
					b.Fatalf("no plan: %+v", result.Flaw)
				}
				b.ReportMetric(result.Cost, "cost")
			})
		}
	}
}
