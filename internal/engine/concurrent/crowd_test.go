package concurrent

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task/tasktest"
)

// yard returns a task in which vehicles that keep 4 apart cross a square with an obstacle for every third of them. The
// square has 150 square units for each. The bound is the longest straight trip's time.
func yard(tb testing.TB, vehicles int, seed uint64) (model *pddl.Model, bound float64) {
	tb.Helper()
	random, side := rand.New(rand.NewPCG(seed, 0)), math.Sqrt(150*float64(vehicles))
	scatter := func(count int, others []geom.Point) (places []geom.Point) {
		for len(places) < count {
			p := geom.Point{X: math.Round(side * random.Float64()), Y: math.Round(side * random.Float64())}
			if !slices.ContainsFunc(slices.Concat(places, others), func(q geom.Point) bool { return p.Distance(q) < 5 }) {
				places = append(places, p)
			}
		}
		return places
	}
	obstacles := scatter(vehicles/3, nil)
	starts, goals := scatter(vehicles, obstacles), scatter(vehicles, obstacles)
	var objects, regions, init, goal string
	for i, p := range obstacles {
		objects, regions = objects+fmt.Sprintf(" o%d - obstacle", i), regions+fmt.Sprintf(" (o%d (circle %v %v 2))", i, p.X, p.Y)
	}
	for i, p := range starts {
		objects += fmt.Sprintf(" v%d - vehicle s%d - spot", i, i)
		regions += fmt.Sprintf(" (s%d (circle %v %v 0.5))", i, goals[i].X, goals[i].Y)
		init += fmt.Sprintf(" (idle v%[1]d) (= (x v%[1]d) %[2]v) (= (y v%[1]d) %[3]v) (= (top-speed v%[1]d) 2)", i, p.X, p.Y)
		goal += fmt.Sprintf(" (inside ((x v%[1]d) (y v%[1]d)) s%[1]d)", i)
		bound = max(bound, (p.Distance(goals[i])-0.5)/2)
	}
	return tasktest.Parse(tb, text(tb, "crossing", "domain.pddl"), "(define (problem yard) (:domain crossing) (:objects"+objects+
		") (:regions"+regions+") (:init (= (separation) 4)"+init+") (:goal (and"+goal+")) (:metric minimize (total-time)))"), bound
}

func firstPlan() engine.Options {
	options := usualOptions()
	options.Effort, options.Budget = engine.FirstPlan, 0
	return options
}

func TestACrowdCrossesAYard(t *testing.T) {
	model, bound := yard(t, 8, 1)
	if got := solveWith(t, model, firstPlan(), 0); !(got.cost >= bound && got.cost < 1.5*bound) {
		t.Errorf("the makespan is %v, where the longest trip takes %v", got.cost, bound)
	}
}

// BenchmarkKeepApart times the first plan, with grounding and validation, on a new yard in each iteration.
func BenchmarkKeepApart(b *testing.B) {
	for _, vehicles := range []int{5, 15, 50} {
		b.Run(fmt.Sprint(vehicles), func(b *testing.B) {
			seed, excess := uint64(0), 0.0
			for b.Loop() {
				seed++
				model, bound := yard(b, vehicles, seed)
				excess += solveWith(b, model, firstPlan(), 0).cost / bound
			}
			b.ReportMetric(excess/float64(seed), "cost/bound")
		})
	}
}
