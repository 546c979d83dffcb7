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
		{"u", numbers{0, 1, 2}, numbers{0, 0, 9}, numbers{0, 0, 0}},
		{"v", numbers{0, 2, 3}, numbers{0, 0, 0}, numbers{2, 2, 8}},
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
		{"level", false, []*lineData{{"", -1, numbers{0, 1, 1, start, 2}, numbers{0, 0, -1, -1, 7}}}},
		{"runs", false, []*lineData{{"", -1, numbers{0, start, start}, numbers{0, 0, 1}}}},
		{"mark", false, []*lineData{{"", -1, numbers{0, 2, 2}, numbers{math.NaN(), math.NaN(), 7}}}},
	}
	if diff := cmp.Diff(want, data.Charts, cmpopts.EquateNaNs()) + cmp.Diff(numbers{0, 1, 5}, data.Times); diff != "" {
		t.Error(diff)
	}
}
