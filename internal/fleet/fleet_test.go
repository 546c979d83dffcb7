package fleet_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/catalog/catalogtest"
	"github.com/mxplan/mxplan/internal/fleet"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
	"github.com/mxplan/mxplan/internal/work"
)

// model is a task on a line: the site w is at -10, home at 0, and the sites a and b at 10 and 20.
type model struct {
	name string
	// actions follow the declarations. Without one of its own called move, the model gets the usual one.
	actions string
	// init, goal and metric have defaults. Each fluent of a van starts at 0 unless init says otherwise.
	init, goal, metric, constraints string
	vans                            int
	optimum                         float64
	isApproximate                   bool
}

const declarations = `(:types van site yard) (:constants home - yard w a b - site)
	(:predicates (done ?s - site) (has ?v - van ?s - site) (up ?v - van) (used ?v - van) (parked ?v - van) (wide ?v - van) (big ?s - site))
	(:functions (x ?v - van) (y ?v - van) (clock ?v - van) (load ?v - van) (charge ?v - van) (opens ?s - site) (due ?s - site)
		(need ?s - site) (at ?s - site) (total-cost))`

// move returns an action that takes a unit of time and of cost for each length, and does some more.
func move(pre, effects string) string {
	return `(:action move :parameters (?v - van ?dx ?dy - number) :precondition (and ` + pre + `)
		:effect (and (increase (x ?v) ?dx) (increase (y ?v) ?dy) (increase (clock ?v) (norm ?dx ?dy))
			(increase (total-cost) (norm ?dx ?dy)) ` + effects + `))`
}

// at returns an action at a site or a yard ?s, with any further parameters.
func at(name, kind, params, pre, effects string) string {
	return `(:action ` + name + ` :parameters (?v - van ?s - ` + kind + ` ` + params + `)
		:precondition (and (inside ((x ?v) (y ?v)) ?s) ` + pre + `) :effect (and ` + effects + `))`
}

func serve(params, pre, effects string) string {
	return at("serve", "site", params, "(not (done ?s)) "+pre, "(done ?s) "+effects)
}

func anywhere(name, params, pre, effects string) string {
	return `(:action ` + name + ` :parameters (?v - van ` + params + `) :precondition (and ` + pre + `) :effect (and ` + effects + `))`
}

const (
	allDone = "(forall (?s - site) (done ?s))"
	allHome = "(forall (?v - van) (inside ((x ?v) (y ?v)) home))"
	window  = "(>= (clock ?v) (opens ?s)) (<= (clock ?v) (due ?s))"
	// These hours force the order a, w, b, which is 60 long, with a wait of 5 at a and at w.
	hours = "(= (opens a) 15) (= (due a) 16) (= (opens w) 40) (= (due w) 41) (= (opens b) 60) (= (due b) 99)"
	// With these the order a, b, w is on time but for 10 at w, and w, a, b but for 20 at a and at b.
	deadlines = "(= (due a) 10) (= (due b) 20) (= (due w) 40)"
)

var (
	wait  = anywhere("wait", "?t - number", "(>= ?t 0)", "(increase (clock ?v) ?t)")
	drain = move("(<= (norm ?dx ?dy) (charge ?v))", "(decrease (charge ?v) (norm ?dx ?dy))")
)

var models = []model{
	// The job at a leads to w, and that at w to 5 short of b.
	{name: "jobs that travel on", actions: serve("", "", "(increase (x ?v) (need ?s))"), init: "(= (need a) -20) (= (need w) 25) (= (need b) 7)", optimum: 15},
	{
		name: "jobs that travel to a place, and then home", goal: allDone + allHome, optimum: 15 + 7,
		actions: serve("", "", "(assign (x ?v) (need ?s)) (assign (y ?v) 0)"), init: "(= (need a) -10) (= (need w) 15) (= (need b) 7)",
	},
	{name: "windows", actions: wait + serve("", window, ""), init: hours, optimum: 60},
	{name: "windows with the clock as the cost", actions: wait + serve("", window, ""), init: hours, metric: "(clock v1)", optimum: 70},
	{
		name: "a wait that costs and is short", init: hours, optimum: 65,
		actions: anywhere("wait", "?t - number", "(>= ?t 0) (<= ?t 2)", "(increase (clock ?v) ?t) (increase (total-cost) (/ ?t 2))") + serve("", window, ""),
	},
	{
		name: "a wait within the service", init: hours, metric: "(clock v1)", optimum: 70,
		actions: serve("", "(<= (clock ?v) (due ?s))", "(assign (clock ?v) (max (clock ?v) (opens ?s)))"),
	},
	{
		name: "a start time as a parameter", init: hours, metric: "(clock v1)", optimum: 70,
		actions: serve("?t - number", "(>= ?t (clock ?v)) (>= ?t (opens ?s)) (<= ?t (due ?s))", "(assign (clock ?v) ?t)"),
	},
	{
		name: "a wait by moving slowly", init: hours, optimum: 60,
		actions: serve("", window, "") + `(:action move :parameters (?v - van ?dx ?dy ?t - number) :precondition (<= (norm ?dx ?dy) ?t)
			:effect (and (increase (x ?v) ?dx) (increase (y ?v) ?dy) (increase (clock ?v) ?t) (increase (total-cost) (norm ?dx ?dy))))`,
	},
	{
		name: "a price on lateness", init: deadlines, optimum: 50 + 10*0.5,
		actions: serve("", "", "(increase (total-cost) (* 0.5 (max 0 (- (clock ?v) (due ?s)))))"),
	},
	{
		name: "a fee for lateness", init: deadlines, optimum: 50 + 11,
		actions: serve("", "", "(when (> (clock ?v) (due ?s)) (increase (total-cost) 11))"),
	},
	{
		name: "lateness in the metric", init: deadlines + "(= (at a) 0) (= (at b) 0) (= (at w) 0)", optimum: 10,
		actions: serve("", "", "(assign (at ?s) (clock ?v))"),
		metric:  "(+ (max 0 (- (at a) (due a))) (max 0 (- (at b) (due b))) (max 0 (- (at w) (due w))))",
	},
	{
		name: "the sum of the times of service", actions: serve("", "", "(increase (total-cost) (clock ?v))"),
		optimum: 40 + 10 + 30 + 40, // w, a, b; the other way is 50 + 10 + 20 + 50
	},
	{name: "a makespan", vans: 2, actions: serve("", "", ""), goal: allDone + allHome, metric: "(max (clock v1) (clock v2))", optimum: 40},
	{
		name: "overtime", vans: 2, actions: serve("", "", ""), optimum: 30 + 2*5,
		metric: "(+ (total-cost) (* 2 (max 0 (- (clock v1) 15))) (* 2 (max 0 (- (clock v2) 15))))",
	},
	{
		name: "a charge for each van that moves", vans: 2, optimum: 40 + 11,
		actions: serve("", "", "") + move("", "(when (not (used ?v)) (and (used ?v) (increase (total-cost) 11)))"),
	},
	{
		name: "shifts", vans: 3, init: "(parked v1) (parked v2) (parked v3)", goal: allDone + "(forall (?v - van) (parked ?v))", optimum: 60 + 7,
		actions: serve("", "", "") + move("(not (parked ?v))", "") + at("park", "yard", "", "(not (parked ?v))", "(parked ?v)") +
			anywhere("leave", "", "(parked ?v)", "(not (parked ?v)) (increase (total-cost) 7)"),
	},
	{
		name: "loads and a reload", goal: allDone + allHome, init: "(= (load v1) 3)", optimum: 20 + 20 + 40,
		actions: serve("", "(>= (load ?v) 2)", "(decrease (load ?v) 2)") + at("reload", "yard", "", "", "(assign (load ?v) 3)"),
	},
	{
		name: "pickups, one at a time", optimum: 20 + 20 + 40,
		actions: at("pick", "site", "", "(not (has ?v ?s)) (not (wide ?v))", "(has ?v ?s) (wide ?v)") +
			at("drop", "yard", "?o - site", "(has ?v ?o)", "(not (has ?v ?o)) (not (wide ?v)) (done ?o)"),
	},
	{
		name: "a load that is dear to carry", init: "(= (load v1) 3)", optimum: 40 + 3*10 + 2*20 + 1*10,
		actions: serve("", "(>= (load ?v) 1)", "(decrease (load ?v) 1)") + move("", "(increase (total-cost) (* (load ?v) (norm ?dx ?dy)))"),
	},
	{
		name: "a battery swap between a landing and a take-off", init: "(= (charge v1) 45)", goal: allDone + "(not (up v1))", optimum: 60 + 2*3,
		actions: strings.Replace(drain, "(and (<=", "(and (up ?v) (<=", 1) + serve("", "(up ?v)", "") +
			at("land", "yard", "", "(up ?v)", "(not (up ?v))") + anywhere("take-off", "", "(not (up ?v))", "(up ?v) (increase (total-cost) 3)") +
			at("swap", "yard", "", "(not (up ?v))", "(assign (charge ?v) 45)"),
	},
	{
		name: "a partial charge that takes time", init: "(= (charge v1) 45)", goal: allDone + allHome, metric: "(clock v1)", optimum: 60 + 15*2,
		actions: drain + serve("", "", "") + at("plug", "yard", "?e - number", "(>= ?e 0) (<= ?e 4) (<= (+ (charge ?v) ?e) 45)",
			"(increase (charge ?v) ?e) (increase (clock ?v) (* 2 ?e))"),
	},
	{
		name: "a charge up to a level, at a price and a fee", init: "(= (charge v1) 45)", goal: allDone + allHome, optimum: 60 + 15*2 + 1,
		actions: drain + serve("", "", "") + at("plug", "yard", "?e - number", "(>= ?e (charge ?v)) (<= ?e 45)",
			"(assign (charge ?v) ?e) (increase (total-cost) (+ 1 (* 2 (- ?e (charge ?v)))))"),
	},
	{
		name: "a full charge that takes time", init: "(= (charge v1) 45)", goal: allDone + allHome, metric: "(clock v1)", optimum: 60 + 20*2,
		actions: drain + serve("", "", "") + at("plug", "yard", "", "", "(assign (charge ?v) 45) (increase (clock ?v) (* 2 (- 45 (charge ?v))))"),
	},
	{
		name: "a tank within constraints", init: "(= (charge v1) 45)", goal: allDone + allHome, optimum: 60 + 15*2,
		constraints: "(forall (?v - van) (always (and (>= (charge ?v) 0) (<= (charge ?v) 45))))",
		actions: move("", "(decrease (charge ?v) (norm ?dx ?dy))") + serve("", "", "") +
			at("fill", "yard", "?e - number", "(>= ?e 0)", "(increase (charge ?v) ?e) (increase (total-cost) (* 2 ?e))"),
	},
	{
		name: "rests", init: "(= (charge v1) 25)", metric: "(clock v1)", optimum: 40 + 2*9, isApproximate: true,
		actions: drain + serve("", "", "") + anywhere("rest", "", "", "(assign (charge ?v) 25) (increase (clock ?v) 9)"),
	},
	{
		name: "a change of tools", init: "(big b) (big w)", optimum: 20 + 40, // a, home, w, b
		actions: serve("", "(imply (big ?s) (wide ?v)) (imply (wide ?v) (big ?s))", "") +
			at("fit", "yard", "", "(not (wide ?v))", "(wide ?v)") + at("strip", "yard", "", "(wide ?v)", "(not (wide ?v))"),
	},
	{
		name: "rewards within a shift", goal: allHome + "(<= (clock v1) 45)", init: "(= (need a) 5) (= (need b) 45) (= (need w) 29)", optimum: 40 - 50,
		actions: serve("", "", "(decrease (total-cost) (need ?s))"),
	},
	{
		name: "a quota", goal: "(>= (load v1) 7)", init: "(= (need a) 2) (= (need b) 5) (= (need w) 6)", optimum: 20,
		actions: serve("", "", "(increase (load ?v) (need ?s))"),
	},
	{
		// The van must do its waiting before it picks anything up, and w cannot share a ride.
		name: "a limit on each ride", goal: "(done a) (done w) (done b)", init: "(= (due a) 10) (= (due b) 30) (= (due w) 10)", optimum: 60,
		actions: wait + at("pick", "site", "", "(not (has ?v ?s))", "(has ?v ?s) (assign (at ?s) (clock ?v))") +
			at("drop", "yard", "?o - site", "(has ?v ?o) (>= (clock ?v) 50) (<= (- (clock ?v) (at ?o)) (due ?o))", "(not (has ?v ?o)) (done ?o)"),
	},
	{
		name: "amounts to deliver in small steps", goal: "(forall (?s - site) (<= (need ?s) 0))", optimum: 40,
		init: "(= (need a) 5) (= (need b) 5) (= (need w) 7) (= (load v1) 10)",
		actions: at("pour", "site", "?q - number", "(>= ?q 0) (<= ?q 2) (<= ?q (load ?v))", "(decrease (need ?s) ?q) (decrease (load ?v) ?q)") +
			at("reload", "yard", "", "", "(assign (load ?v) 10)"),
	},
}

func (m model) catalog(t *testing.T) *catalog.Catalog {
	t.Helper()
	actions, vans, init := m.actions, "", m.init+"(= (total-cost) 0)"
	if !strings.Contains(actions, ":action move") {
		actions += move("", "")
	}
	if m.constraints != "" {
		actions = "(:constraints " + m.constraints + ")" + actions
	}
	for _, van := range []string{"v1", "v2", "v3"}[:max(m.vans, 1)] {
		vans += van + " "
		for _, fluent := range []string{"x", "y", "clock", "load", "charge"} {
			if term := "(= (" + fluent + " " + van + ")"; !strings.Contains(init, term) {
				init += term + " 0)"
			}
		}
	}
	return catalogtest.New(t, declarations+actions, "(:objects "+vans+`- van)
		(:regions (w (circle -10 0 0)) (home (circle 0 0 0)) (a (circle 10 0 0)) (b (circle 20 0 0)))
		(:init `+init+") (:goal (and "+cmp.Or(m.goal, allDone)+")) (:metric minimize "+cmp.Or(m.metric, "(total-cost)")+")")
}

func derive(t *testing.T, c *catalog.Catalog) (*fleet.Fleet, *refine.Replayer) {
	t.Helper()
	meter := &work.Meter{}
	atlas := terrain.NewAtlas(t.Context(), c, 0, meter)
	return fleet.Derive(t.Context(), c, atlas, 1), refine.NewReplayer(c, atlas, meter)
}

func costOfRoutes(t *testing.T, f *fleet.Fleet, replayer *refine.Replayer) float64 {
	t.Helper()
	if f == nil {
		t.Fatal("not read as a routing problem")
	}
	search := vrp.NewSearches(f.Problem)(rand.New(rand.NewPCG(1, 0)), &work.Meter{})
	search.Complete(t.Context())
	search.Anneal(t.Context(), 1000, 1, false)
	routes, _ := search.Best()
	if routes == nil {
		t.Fatal("no feasible routes")
	}
	return f.Write(routes, replayer).Cost
}

// The routing search alone, with no optimiser, is to reach each optimum.
func TestRoutesOfModels(t *testing.T) {
	for _, m := range models {
		t.Run(m.name, func(t *testing.T) {
			f, replayer := derive(t, m.catalog(t))
			if cost := costOfRoutes(t, f, replayer); math.Abs(cost-m.optimum) > 1e-5 {
				t.Errorf("cost %v, want %v", cost, m.optimum)
			}
			if f.Exact == m.isApproximate {
				t.Errorf("Exact is %v", f.Exact)
			}
		})
	}
}

func TestLikeVansShareAKind(t *testing.T) {
	f, _ := derive(t, model{vans: 3, actions: wait + serve("", window, ""), init: hours + "(= (clock v3) 1)"}.catalog(t))
	if v := f.Problem.Vehicles; len(v) != 3 || v[0] != v[1] || v[0] == v[2] {
		t.Errorf("the kinds are %v, want the first two alone to be the same", v)
	}
}

func TestOtherTasksAreLeftAlone(t *testing.T) {
	for _, m := range []model{
		{name: "a plain tour", actions: serve("", "", "")},
		{name: "a limit that cannot bind", actions: serve("", "(<= (load ?v) 5)", "(decrease (load ?v) 1)")},
		{name: "a job for two", vans: 2, actions: serve("", "(inside ((x v1) (y v1)) ?s) (inside ((x v2) (y v2)) ?s)", "")},
	} {
		if f, _ := derive(t, m.catalog(t)); f != nil {
			t.Errorf("%s is read as a routing problem", m.name)
		}
	}
}
