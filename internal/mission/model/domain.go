package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

// The actions of the domain.
const (
	moveAction      = "move"
	visitAction     = "visit"
	rechargeAction  = "recharge"
	sweepAction     = "sweep"
	sweepBackAction = "sweep-back"
	waitAction      = "wait"
	idleAction      = "idle"
)

// domainText has before each "|" the letters of the features that its line needs; see features.
const domainText = `|; Vehicles visit sites, keep out of zones and stay inside fences. Lengths are in metres.
T|; Times are in seconds, and a clock includes each take-off and each recharge.
|(define (domain mission)
|  (:requirements :adl :numeric-fluents :real-parameters :regions :constraints)
|  (:types vehicle site pad home zone fence area LANE)
|  (:predicates
L|    (swept ?l - lane)
W|    (landed ?v - vehicle)
|    (visited ?s - site) (part-of ?a - area ?f - fence))
|  (:functions
R|    (charge ?v - vehicle) (range ?v - vehicle)
T|    (clock ?v - vehicle) (dwell ?s - site) (cruise ?dx ?dy - number) (seconds ?dx ?dy - number)
E|    (battery ?v - vehicle) (endurance ?v - vehicle)
W|    (opens ?s - site) (closes ?s - site)
C|    (load ?v - vehicle) (capacity ?v - vehicle) (demand ?s - site)
L|    (run-x ?l - lane) (run-y ?l - lane)
O|    (done) (rank ?s - object)
|    (x ?v - vehicle) (y ?v - vehicle) (travelled ?v - vehicle))
T|
T|  (:derived (cruise ?dx ?dy - number) CRUISE)
T|  (:derived (seconds ?dx ?dy - number) SECONDS)
|
|  (:constraints (and
E|    (forall (?v - vehicle) (always (>= (battery ?v) 0)))
|    (forall (?v - vehicle ?z - zone)
|      (always (not (inside ((x ?v) (y ?v)) ?z))))
|    (forall (?v - vehicle ?f - fence)
|      (always (exists (?a - area) (and (part-of ?a ?f) (inside ((x ?v) (y ?v)) ?a)))))))
|
|  (:action move
|    :parameters (?v - vehicle ?dx ?dy - number)
R|    :precondition (<= (norm ?dx ?dy) (charge ?v))
|    :effect (and TRAVEL(?dx ?dy)))
|
L|  ; A lane's region is the point at which it begins.
L|  (:action sweep
L|    :parameters (?v - vehicle ?l - lane)
L|    :precondition (and (inside ((x ?v) (y ?v)) ?l)
LR|                       (<= (norm (run-x ?l) (run-y ?l)) (charge ?v))
LO|                       (= (done) (rank ?l))
L|                       (not (swept ?l)))
L|    :effect (and (swept ?l)
LO|                 (increase (done) 1)
L|                 TRAVEL(run)))
L|
B|  (:action sweep-back
B|    :parameters (?v - vehicle ?l - lane)
B|    :precondition (and (inside ((- (x ?v) (run-x ?l)) (- (y ?v) (run-y ?l))) ?l)
BR|                       (<= (norm (run-x ?l) (run-y ?l)) (charge ?v))
B|                       (not (swept ?l)))
B|    :effect (and (swept ?l)
B|                 TRAVEL(back)))
B|
W|  (:action wait
W|    :parameters (?v - vehicle ?t - number)
W|    :precondition (>= ?t 0)
W|    :effect (and
WE|                 (decrease (battery ?v) ?t)
W|                 (increase (clock ?v) ?t)))
W|
W|  (:action idle
W|    :parameters (?v - vehicle ?t - number)
W|    :precondition (and (landed ?v) (>= ?t 0))
W|    :effect (increase (clock ?v) ?t))
W|
P|  (:action recharge
P|    :parameters (?v - vehicle ?p - pad)
P|    :precondition (inside ((x ?v) (y ?v)) ?p)
P|    :effect (and
PR|                 (assign (charge ?v) (range ?v))
PE|                 (assign (battery ?v) (endurance ?v))
PC|                 (assign (load ?v) (capacity ?v))
PW|                 (landed ?v)
PT|                 (increase (clock ?v) TURNAROUND)
P|                 ))
P|
|  (:action visit
|    :parameters (?v - vehicle ?s - site)
|    :precondition (and
W|                       (>= (clock ?v) (opens ?s)) (<= (clock ?v) (closes ?s))
C|                       (>= (load ?v) (demand ?s))
O|                       (= (done) (rank ?s))
|                       (inside ((x ?v) (y ?v)) ?s))
|    :effect (and
T|                 (increase (clock ?v) (dwell ?s))
E|                 (decrease (battery ?v) (dwell ?s))
W|                 (not (landed ?v))
C|                 (decrease (load ?v) (demand ?s))
O|                 (increase (done) 1)
|                 (visited ?s))))
`

// travelText holds the effects of a move.
const travelText = `|(increase (x ?v) DX)
|                 (increase (y ?v) DY)
R|                 (decrease (charge ?v) (norm DX DY))
T|                 (increase (clock ?v) (seconds DX DY))
E|                 (decrease (battery ?v) (seconds DX DY))
W|                 (not (landed ?v))
|                 (increase (travelled ?v) (norm DX DY))`

func (m *Mission) hasWindows() bool {
	return slices.ContainsFunc(m.sites, func(site place) bool { return site.open > 0 || !math.IsInf(site.close, 1) })
}

func (m *Mission) hasLanes() bool {
	return len(m.Cover) > 0 || slices.ContainsFunc(m.sites, func(site place) bool { return site.exit != nil })
}

// features returns a letter for each that the mission has.
func (m *Mission) features() (letters string) {
	for letter, has := range map[string]bool{
		"R": m.Range > 0, "E": m.Endurance > 0, "C": m.Capacity > 0, "P": m.Range+m.Endurance+m.Capacity > 0,
		"T": m.IsTimed(), "W": m.hasWindows(), "O": m.Follow != "", "L": m.hasLanes(), "B": len(m.Cover) > 0,
	} {
		if has {
			letters += letter
		}
	}
	return letters
}

// Domain returns the mission's PDDL domain.
func (m *Mission) Domain() string {
	features := m.features()
	pick := func(marked string) string {
		var text strings.Builder
		for line := range strings.Lines(marked) {
			if needs, rest, _ := strings.Cut(line, "|"); strings.Trim(needs, features) == "" {
				text.WriteString(rest)
			}
		}
		return text.String()
	}
	travel := func(dx, dy string) string { return strings.NewReplacer("DX", dx, "DY", dy).Replace(pick(travelText)) }
	lane := ""
	if m.hasLanes() {
		lane = " lane"
	}
	text := strings.NewReplacer(
		" LANE", lane, "CRUISE", m.cruiseText(), "SECONDS", m.secondsText(), "TURNAROUND", plan.Number(m.turnaround()),
		"TRAVEL(?dx ?dy)", travel("?dx", "?dy"), "TRAVEL(run)", travel("(run-x ?l)", "(run-y ?l)"), "TRAVEL(back)", travel("(- (run-x ?l))", "(- (run-y ?l))"),
	).Replace(pick(domainText))
	return strings.NewReplacer("(and\n                       ", "(and ", "(and\n                 ", "(and ", "\n                 ))", "))").Replace(text)
}

// cruiseText is transit.Pace.Cruise, in the frame of the wind, where it is plainly convex.
func (m *Mission) cruiseText() string {
	pace := m.Pace()
	if pace.Drift == (geom.Point{}) {
		return fmt.Sprintf("(/ (norm ?dx ?dy) %s)", plan.Number(pace.Speed))
	}
	product := func(v geom.Point) string {
		return fmt.Sprintf("(+ (* %s ?dx) (* %s ?dy))", plan.Number(v.X), plan.Number(v.Y))
	}
	downwind, spare := pace.Drift.Unit(), pace.Speed*pace.Speed-pace.Drift.Dot(pace.Drift)
	return fmt.Sprintf("\n    (- (norm %s\n             %s)\n       %s)",
		product(downwind.Scale(pace.Speed/spare)), product(downwind.Left().Scale(1/math.Sqrt(spare))), product(pace.Drift.Scale(1/spare)))
}

// secondsText is transit.Pace.Leg.
func (m *Mission) secondsText() string {
	ramp := m.Pace().Ramp()
	if ramp == 0 {
		return "(cruise ?dx ?dy)"
	}
	return fmt.Sprintf("\n    (+ (max 0 (- (cruise ?dx ?dy) %[1]s)) (* 2 (sqrt (* %[1]s (min %[1]s (cruise ?dx ?dy))))))", plan.Number(ramp))
}
