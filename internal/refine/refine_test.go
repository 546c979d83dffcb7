package refine

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/catalog/catalogtest"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

func newRefiner(tb testing.TB, c *catalog.Catalog, clearance float64) *Refiner {
	meter := &work.Meter{}
	atlas := terrain.NewAtlas(tb.Context(), c, clearance, meter)
	return New(tb.Context(), c, atlas, itinerary.NewPricer(c, atlas, meter), meter)
}

func TestCostsWorkedByHand(t *testing.T) {
	const avoid = "(:constraints (always (not (inside ((x) (y)) wall))))"
	const toA = "(a (circle 20 0 0)) "
	for _, c := range []struct {
		name, sections, regions, stops string
		clearance                      float64
		// crosses lets the first stop's approach cross the first barrier.
		crosses bool
		cost    float64
		steps   int
	}{
		{name: "to the nearest point of a disc", sections: catalogtest.Move, regions: "(a (circle 30 40 7))", stops: "look a", cost: 43, steps: 2},
		// By reflection in y = 9, the way is as long as the straight one to (24, 18).
		{name: "by way of an edge", sections: catalogtest.Move, regions: "(a (circle 24 0 0)) (b (rect -7 9 90 12))",
			stops: "look b, look a", cost: 30, steps: 4},
		{name: "round a wall", sections: catalogtest.Move + avoid, regions: toA + "(wall (rect 8 -50 12 6))", stops: "look a", cost: 24, steps: 4},
		// Two tangents to the circle of radius 6 round the wall's end, and the arc between them.
		{name: "with a clearance", sections: catalogtest.Move + avoid, regions: toA + "(wall (rect 10 -50 10 0))", clearance: 6,
			stops: "look a", cost: 16 + 12*math.Asin(0.6)},
		// Each step of at most 6 costs 1 besides its length.
		{name: "in whole steps", regions: toA, stops: "look a", cost: 24, steps: 5, sections: `(:action move :parameters (?dx ?dy - number)
			:precondition (<= (norm ?dx ?dy) 6) :effect (and (increase (x) ?dx) (increase (y) ?dy) (increase (total-cost) (+ 1 (norm ?dx ?dy)))))`},
		// t·(4 + v²) with t·v = 20 is least at v = 2.
		{name: "at the best speed", regions: toA, stops: "look a", cost: 80, steps: 2, sections: `(:action move :parameters (?u ?w ?t - number)
			:precondition (>= ?t 0) :effect (and (increase (x) (* ?u ?t)) (increase (y) (* ?w ?t)) (increase (total-cost) (* ?t (+ 4 (* ?u ?u) (* ?w ?w))))))`},
		// Up 6 over 8, along the roof for 4, and on at that height for 8.
		{name: "over a building", regions: toA + "(wall (rect 8 -50 12 50))", stops: "look a", crosses: true, cost: 22, sections: `
			(:constraints (always (and (>= (z) 0) (not (and (inside ((x) (y)) wall) (<= (z) 6))))))
			(:action move :parameters (?dx ?dy ?dz - number)
			  :effect (and (increase (x) ?dx) (increase (y) ?dy) (increase (z) ?dz) (increase (total-cost) (norm ?dx ?dy ?dz))))`},
	} {
		t.Run(c.name, func(t *testing.T) {
			cat := catalogtest.New(t, `(:constants a b wall) (:predicates (seen ?z)) (:functions (x) (y) (z) (total-cost))
				(:action look :parameters (?z) :precondition (inside ((x) (y)) ?z) :effect (seen ?z))`+c.sections,
				"(:regions "+c.regions+") (:init (= (x) 0) (= (y) 0) (= (z) 0)) (:goal (seen a)) (:metric minimize (total-cost))")
			r, d := newRefiner(t, cat, c.clearance), catalogtest.Draft(t, cat, c.stops)
			if c.crosses {
				d.Stops[0] = d.Stops[0].Crossing(cat.Points.All[0].Barriers[0])
			}
			result := r.Refine(d, Polish, math.Inf(1))
			if !(math.Abs(result.Cost-c.cost) <= 3e-4*c.cost) || r.replayer.Replay(result.Steps) != result.Cost {
				t.Errorf("cost %v, flaw %+v, want %v", result.Cost, result.Flaw, c.cost)
			}
			if c.steps > 0 && len(result.Steps) != c.steps {
				t.Errorf("%d steps, want %d", len(result.Steps), c.steps)
			}
		})
	}
}

// steered returns a draft of the given number of steps of a car, which has to get a distance ahead.
func steered(tb testing.TB, steps int, distance float64) (*Refiner, skeleton.Draft) {
	tb.Helper()
	c := catalogtest.New(tb, `(:functions (x) (y) (heading) (total-cost))
		(:action drive :parameters (?length ?turn - number)
		  :precondition (and (>= ?length 0) (<= ?length 2) (<= (* 4 (abs ?turn)) ?length))
		  :effect (and (increase (x) (* ?length (cos (heading)))) (increase (y) (* ?length (sin (heading))))
		               (increase (heading) ?turn) (increase (total-cost) ?length)))`,
		fmt.Sprintf(`(:init (= (x) 0) (= (y) 0) (= (heading) 0))
		  (:goal (and (>= (x) %v) (= (y) 0))) (:metric minimize (total-cost))`, distance))
	step := skeleton.NewDraft(catalogtest.Operator(tb, c, "drive"))
	step.Guess[0].Params = []float64{1, 0.01}
	d := catalogtest.Draft(tb, c, "")
	d.Insert(0, step.Repeat(steps))
	return newRefiner(tb, c, 0), d
}

func TestRefineStraightensACurveAndLeavesItsDraftAlone(t *testing.T) {
	r, d := steered(t, 60, 90)
	before := d.Clone()
	result := r.Refine(d, Polish, math.Inf(1))
	if math.Abs(result.Cost-90) > 1e-5 || r.replayer.Replay(result.Steps) != result.Cost {
		t.Errorf("cost %v, flaw %+v, want 90", result.Cost, result.Flaw)
	}
	if !reflect.DeepEqual(d, before) || d.Params(0)[1] != 0.01 {
		t.Errorf("the draft now starts with %+v", d.Guess[0])
	}
	length := 0.0
	for _, start := range result.Guess[:60] {
		length += start.Params[0]
		if !start.Solved {
			t.Fatalf("the guess %+v is not marked as solved", start)
		}
	}
	if math.Abs(length-90) > 1e-5 {
		t.Errorf("the guess drives %v, want 90", length)
	}
}

func TestTooFewStepsAreBlamedOnTheGoal(t *testing.T) {
	r, d := steered(t, 10, 90)
	flaw, _ := r.Diagnose(d, 0)
	isOnX := func(w skeleton.Want) bool { return r.catalog.Task.Fluents[w.Fluents[0]].Name == "(x)" }
	if flaw == nil || flaw.Stop != 10 || flaw.Unreached != 1 || !slices.ContainsFunc(flaw.Wants, isOnX) {
		t.Errorf("flaw %+v, want one on (x) at the goal", flaw)
	}
}

func TestCutoffSparesAHopelessSkeleton(t *testing.T) {
	r, d := steered(t, 60, 90)
	if result := r.Refine(d, Rough, 50); result.Found() || result.Flaw != nil {
		t.Errorf("got %+v, want neither a plan nor a flaw", result)
	}
	if result := r.Refine(d, Rough, 100); !result.Found() {
		t.Errorf("got %+v, want a plan below the cutoff", result)
	}
}

// BenchmarkRefinementStep builds the problem of a chain of steps from nothing, and takes one Newton
// step on it. Time and memory for each plan step should not grow with the chain.
func BenchmarkRefinementStep(b *testing.B) {
	for _, steps := range []int{100, 1000, 10000} {
		b.Run(fmt.Sprint(steps), func(b *testing.B) {
			r, d := steered(b, steps, float64(steps))
			l := &layout{Draft: d}
			if _, flaw := r.seed(l); flaw != nil {
				b.Fatalf("flaw %+v", flaw)
			}
			b.ReportAllocs()
			for b.Loop() {
				t := newTranscriber(r.catalog, r.atlas.Clearance)
				t.begin(l, Rough, nil)
				t.transcribe(d.Len())
				t.program.Solve(b.Context(), nlp.Settings{Iterations: 1})
			}
			b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(b.N*steps), "ns/plan-step")
		})
	}
}

// An edit may take away the last numbers of a stop that was to keep them.
func TestAHeldStopWithNoNumbersIsSolvedAfresh(t *testing.T) {
	c := catalogtest.New(t, "(:functions (x) (y) (total-cost))"+catalogtest.Move,
		"(:objects a) (:regions (a (circle 3 4 0))) (:init (= (x) 0) (= (y) 0)) (:goal (inside ((x) (y)) a)) (:metric minimize (total-cost))")
	d := catalogtest.Draft(t, c, "")
	d.Guess[0].Held = true
	if cost := newRefiner(t, c, 0).Refine(d, Rough, math.Inf(1)).Cost; math.Abs(cost-5) > 1e-4 {
		t.Errorf("cost %v, want 5", cost)
	}
}
