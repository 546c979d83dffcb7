package report

import (
	"math"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

const (
	validPlan = "(open gate) (go u 9 0) (go v 0 6) (look u obstacle)"

	tankDomain = `(define (domain tank) (:functions (level) (runs) (mark) (idle))
	(:durative-action fill :duration (<= ?duration 10) :condition (and)
		:effect (and (at start (increase (runs) 1)) (increase (level) (* #t 2)) (at end (assign (mark) 7))))
	(:action spill :effect (and (decrease (level) 1) (increase (idle) 0))))`
	tankProblem = `(define (problem p) (:domain tank) (:init (= (level) 0) (= (runs) 0) (= (idle) 0)) (:goal (> (level) 0)))`
	tankPlan    = "0: (spill) 1: (fill) [4]"
)

func TestTracksOfRoutesAndEvents(t *testing.T) {
	data := pageOf(t, domainText, problemText, validPlan).data()
	wantRoutes := []routeData{
		{"u", numbers{0, 1, 2}, numbers{0, 0, 9}, numbers{0, 0, 0}, nil},
		{"v", numbers{0, 2, 3}, numbers{0, 0, 0}, numbers{2, 2, 8}, nil},
	}
	wantCharts := []chartData{
		{"x", true, []*lineData{{"u", 0, numbers{0, 1, 2}, numbers{0, 0, 9}}}},
		{"y", true, []*lineData{{"v", 1, numbers{0, 2, 3}, numbers{2, 2, 8}}}},
		{"fees", false, []*lineData{{"", -1, numbers{0, 3, 3}, numbers{0, 0, 1}}}},
	}
	if diff := cmp.Diff(wantRoutes, data.Routes) + cmp.Diff(wantCharts, data.Charts); diff != "" || data.Times != nil {
		t.Error(diff, data.Times)
	}
}

func TestTracksFollowThePhasesOfADurativeStep(t *testing.T) {
	const start = 1 + justAfter
	data := pageOf(t, tankDomain, tankProblem, tankPlan).data()
	want := []chartData{
		{"level", false, []*lineData{{"", -1, numbers{0, justAfter, justAfter, start, 2}, numbers{0, 0, -1, -1, 7}}}},
		{"runs", false, []*lineData{{"", -1, numbers{0, start, start}, numbers{0, 0, 1}}}},
		{"mark", false, []*lineData{{"", -1, numbers{0, 2, 2}, numbers{math.NaN(), math.NaN(), 7}}}},
	}
	if diff := cmp.Diff(want, data.Charts, cmpopts.EquateNaNs()) + cmp.Diff(numbers{0, 1, 5}, data.Times); diff != "" {
		t.Error(diff)
	}
}

func TestTracksOfStepsThatOverlap(t *testing.T) {
	const domain = `(define (domain d) (:types boat) (:constants port) (:functions (x ?b - boat) (y ?b - boat))
		(:durative-action sail :parameters (?b - boat) :duration (<= ?duration 10)
			:condition (over all (not (inside ((x ?b) (y ?b)) port))) :effect (increase (x ?b) (* #t 1))))`
	const problem = `(define (problem p) (:domain d) (:objects u v - boat) (:regions (port (rect 7 0 9 1)))
		(:init (= (x u) 0) (= (y u) 0) (= (x v) 0) (= (y v) 5)) (:goal (and)))`
	data := pageOf(t, domain, problem, "2: (sail v) [1] 0: (sail u) [6]").data()
	wantRoutes := []routeData{
		{"u", numbers{0, justAfter, 1, 1 + justAfter, 1.25, 2}, numbers{0, 0, 2, 2, 3, 6}, numbers{0, 0, 0, 0, 0, 0}, nil},
		{"v", numbers{0, 1 + justAfter, 1.25}, numbers{0, 0, 1}, numbers{5, 5, 5}, nil},
	}
	if diff := cmp.Diff(wantRoutes, data.Routes) + cmp.Diff([]string{"sail u", "sail v"}, data.Steps) +
		cmp.Diff(numbers{0, 2, 6}, data.Times) + cmp.Diff([]int{0, 1}, data.Movers); diff != "" || len(data.Marks) > 0 {
		t.Error(diff, data.Marks)
	}

	data = pageOf(t, domain, problem, "9: (sail v) [1] 2: (sail v) [1] 0: (sail u) [10]").data()
	if data.Failure.Step != 1 || data.Replayed != 2 || math.Abs(data.Times[2]-7) > 1e-5 {
		t.Errorf("the failure is %+v after %d steps, at the times %v", data.Failure, data.Replayed, data.Times)
	}
}
