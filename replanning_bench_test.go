//go:build unix

package mxplan

import (
	"context"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"syscall"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/bench/instance"
)

const (
	// A solve from nothing has solveLimit, and a plan is near its result within nearShare.
	solveLimit = 20 * time.Second
	nearShare  = 0.01
)

// BenchmarkReplanning makes one change in each iteration, and times two ways to a plan within 1% of what a fresh
// solve ends on: that solve, and one from the earlier plan. docs/benchmarks.md has the method.
func BenchmarkReplanning(b *testing.B) {
	spec := instance.PaperSpec("auv")
	spec.Zones, spec.Obstacles = instance.Range{Least: 200, Most: 200}, instance.Range{Least: 500, Most: 500}
	texts, err := instance.Suite(spec, 1)
	if err != nil {
		b.Fatal(err)
	}
	for _, s := range []scenario{
		{"tour", texts["domain.pddl"], texts[instance.FileName(1)], tourObstacle, tourGoal},
		{"fleet", deliveryDomain, deliveries(200, 25, 100), deliveryObstacle, deliveryGoal},
	} {
		b.Run(s.name, func(b *testing.B) {
			base := mustParse(b, s.domain, s.problem)
			earlier, _ := timedSolve(b, base, nil, math.Inf(-1))
			b.Run("obstacle", func(b *testing.B) { s.compare(b, base, earlier.Plan, s.obstacle) })
			b.Run("goal", func(b *testing.B) { s.compare(b, base, earlier.Plan, s.goal) })
		})
	}
}

type scenario struct {
	name, domain, problem string
	obstacle, goal        changer
}

func (s scenario) compare(b *testing.B, base *Problem, earlier Plan, change changer) {
	random := rand.New(rand.NewPCG(1, 0))
	var fresh, again, ratios, costs []float64
	for b.Loop() {
		changes := breaking(b, base, earlier, change, random)
		final, course := timedSolve(b, mustChange(b, mustParse(b, s.domain, s.problem), changes...), nil, math.Inf(-1))
		target := (1 + nearShare) * final.Cost
		slow := course[slices.IndexFunc(course, func(p timedCost) bool { return p.cost <= target })].ms

		runtime.GC()
		began := processorMilliseconds()
		changed := mustChange(b, base, changes...)
		changing := processorMilliseconds() - began
		_, course = timedSolve(b, changed, earlier, target)
		quick := math.Inf(1)
		if i := slices.IndexFunc(course, func(p timedCost) bool { return p.cost <= target }); i >= 0 {
			quick = changing + course[i].ms
		}
		b.Logf("fresh: %.1f, near after %.0f ms; again: first %.1f, near after %.1f ms", final.Cost, slow, course[0].cost, quick)
		fresh, again, ratios, costs = append(fresh, slow), append(again, quick), append(ratios, slow/quick), append(costs, course[0].cost/final.Cost)
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(fresh), "fresh-ms")
	b.ReportMetric(median(again), "again-ms")
	b.ReportMetric(median(ratios), "median-ratio")
	b.ReportMetric(slices.Min(ratios), "least-ratio")
	b.ReportMetric(slices.Max(costs), "worst-first-cost")
}

type timedCost struct{ ms, cost float64 }

// timedSolve runs on one thread until it is settled or reaches a cost, and notes each better plan.
func timedSolve(b *testing.B, p *Problem, from Plan, enough float64) (_ Result, course []timedCost) {
	ctx, cancel := context.WithTimeout(b.Context(), solveLimit)
	defer cancel()
	began := processorMilliseconds()
	result, err := p.Solve(ctx, Options{Threads: 1, From: from, OnPlan: func(r Result) {
		if course = append(course, timedCost{processorMilliseconds() - began, r.Cost}); r.Cost <= enough {
			cancel()
		}
	}})
	if err != nil || len(course) == 0 {
		b.Fatalf("%s: %v %v", result.Status, result.Reasons, err)
	}
	return result, course
}

// processorMilliseconds reads the time of all threads, the collector's too, which other processes do not stretch.
func processorMilliseconds() float64 {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on bad arguments
	return float64(usage.Utime.Nano()+usage.Stime.Nano()) / float64(time.Millisecond)
}

func median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}
