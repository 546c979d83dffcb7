package report

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
)

// The ferry goes round the unit circle from time 1 on.
const (
	ferryDomain = `(define (domain d) (:types boat site) (:constants ferry - boat) (:predicates (open) (rung))
		(:functions (x ?b - boat) (y ?b - boat))
		(:process circle :precondition (open) :effect (and (decrease (x ferry) (* #t (y ferry))) (increase (y ferry) (* #t (x ferry)))))
		(:event ring :precondition (and (not (rung)) (<= (x ferry) 0)) :effect (rung))
		(:durative-action sail :parameters (?b - boat ?s - site) :duration (<= ?duration 10)
			:condition (at start (not (inside ((x ?b) (y ?b)) ?s))) :effect (increase (x ?b) #t))
		(:action sweep :parameters (?s - site)))`
	ferryProblem = `(define (problem p) (:domain d) (:objects <b>u - boat dock - site) (:regions (dock (rect 7 7 9 9)))
		(:init (= (x ferry) 1) (= (y ferry) 0) (= (x <b>u) 0) (= (y <b>u) 3) (at 1 (open))) (:goal (and)))`
	ferryPlan = "; End: 10\n4: (sail <b>u dock) [2] 5: (sail <b>u dock) [3] 6: (sail <b>u dock) [1] 7: (sweep dock)"
)

func TestSchedule(t *testing.T) {
	scene := pageOf(t, ferryDomain, ferryProblem, ferryPlan).Scene
	const rung = 1 + math.Pi/2
	want := Schedule{10, []Lane{
		{"<b>u", routeColour(1), 2, []Bar{{4, 6, 0, 1, "sail dock"}, {5, 8, 1, 2, "sail dock"}, {6, 7, 0, 3, "sail dock"}}},
		{"dock", otherLaneColour, 1, []Bar{{7, 7, 0, 4, "sweep"}}},
		{"processes", "#0f766e", 1, []Bar{{1, 10, 0, 0, "circle"}}},
		{"events", eventColour, 1, []Bar{{rung, rung, 0, 0, "ring"}}},
		{"timed literals", faintColour, 1, []Bar{{1, 1, 0, 0, "(at 1 (open))"}}},
	}}
	if diff := cmp.Diff(want, scene.Schedule, cmpopts.EquateApprox(0, 1e-8)); diff != "" {
		t.Error(diff)
	}
	var svg bytes.Buffer
	if err := WriteSVG(&svg, scene); err != nil || strings.Contains(svg.String(), "<b>") || !strings.Contains(svg.String(), ">sail dock</text>") {
		t.Errorf("%v in %s", err, &svg)
	}
}

func TestATrackFollowsAProcessOnTheClock(t *testing.T) {
	data := pageOf(t, ferryDomain, ferryProblem, ferryPlan).data()
	ferry := data.Routes[0]
	for i := 1; i < len(ferry.At); i++ {
		position := (ferry.At[i-1] + ferry.At[i]) / 2
		step := int(position)
		time := data.Times[step] + (position-float64(step))*(data.Times[min(step+1, data.Replayed)]-data.Times[step])
		y, x := math.Sincos(max(time-1, 0))
		if miss := math.Hypot((ferry.X[i-1]+ferry.X[i])/2-x, (ferry.Y[i-1]+ferry.Y[i])/2-y); miss > 0.005 {
			t.Fatalf("at time %v the track is %v off", time, miss)
		}
	}
	if last := ferry.At[len(ferry.At)-1]; last != 4 {
		t.Errorf("the track ends at %v", last)
	}
}
