package validate

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// flowing is a process that is always active.
func flowing(effects string) string { return "(:process flow :effect (and " + effects + "))" }

const scotty = `(:control-variable u :bounds (and (>= ?value -3) (<= ?value 3))) (:control-variable v :bounds (>= ?value 1))
	(:control-variable w) (:control-variable-vector speed :control-variables ((u) (w)) :max-norm 5)
	(:region box :parameters (?x ?y) :condition (and (in-rect (?x ?y) :corner (-1 -1) :width 11 :height 9)))
	(:region disc :parameters (?x ?y) :condition (in-circle (?x ?y) :center (6 8) :r 1))
	(:region wedge :parameters (?x ?y) :condition (in-poly (?x ?y) :vertices ((0 0) (9 0) (0 9))))
	(:region near :parameters (?a ?b ?c ?d) :condition (and (>= ?a 0) (max-distance ((?a ?b) (?c ?d)) :d 2)))
	(:durative-action fly :duration (<= ?duration 9) :condition (over all (inside (box (x) (y))))
		:effect (and (increase (x) (* (u) #t)) (increase (y) (* (w) #t))
			(increase (z) (* (norm (speed)) #t)) (increase (z) (* 100 (norm-sq (speed)) #t))))
	(:action dip :precondition (inside (disc (x) (y)))) (:action cut :precondition (inside (wedge (x) (y))))
	(:action meet :precondition (inside (near (x) (y) (a) (b))))`

var hybridReplays = []replayCase{
	{"timed literals", world{domain: wait + raise + `(:action need :precondition (p))`,
		init: "(at 2 (p)) (at 4 (not (p))) (at 3 (= (x) 7))", problem: costOf("(x)")}, map[string]string{
		"1.99: (need)": "step 1 at 1.99: the precondition fails", "2: (need)": "cost 0.", "3: (need)": "cost 7.", "4: (need)": "the precondition fails",
		"4: (raise) 4: (need)": "cost 7.", "; End: 3": "cost 7.", "": "cost 0.",
	}},
	{"a timed literal ends an invariant", world{domain: watching("(p)").domain, init: "(p) (at 4 (not (p)))"}, map[string]string{
		"0: (watch) [4]": "cost 4.", "0: (watch) [4.01]": "step 1 at 4: an `over all`",
	}},
	{"a timed literal breaks a constraint", world{init: "(at 4 (= (x) 9))", problem: "(:constraints (always (< (x) 5)))"}, map[string]string{
		"3: (move 1 0)": "cost 3.", "; End: 5": "step 0 at 4: after (at 4 (= (x) 9)), a constraint is broken",
	}},
	{"a later literal undoes the goal", world{init: "(at 2 (p)) (at 4 (not (p))) (at 6 (p)) (at 8 (q))", goal: "(p)"}, map[string]string{
		"; End: 3": "the goal is undone later by (at 4 (not (p))): (p) is false", "; End: 6": "cost 6.", "; End: 5": "the goal is not met",
	}},
	{"a rate follows a timed value", world{domain: flowing("(increase (x) (* #t (a)))"), init: "(at 2 (= (a) 10))", problem: costOf("(x)")},
		map[string]string{"; End: 5": "cost 32.", "1: (move 100 0)": "cost 101."}},
	{"processes switch", world{domain: `(:process fill :precondition (< (x) 3) :effect (increase (x) (* #t 1)))
		(:process spill :precondition (>= (x) 2) :effect (increase (z) (* #t 1000)))`, problem: costOf("(+ (x) (z))")}, map[string]string{
		"; End: 2": "cost 2.", "; End: 9": "cost 7003", "5: (move -3 0)\n; End: 8": "cost 4003",
	}},
	{"a when within a process", world{domain: flowing(`(increase (x) #t) (forall (?z - zone) (when (inside ((x) (y)) ?z) (increase (z) #t)))`),
		problem: costOf("(z)")}, map[string]string{"; End: 3": "cost 1", "; End: 30": "cost 4.00000"}},
	{"a process stops at an event's limit", world{domain: `(:process fill :precondition (< (x) 3) :effect (increase (x) (* #t 0.7)))
		(:event full :precondition (>= (x) 3) :effect (p))`, goal: "(p)"}, map[string]string{"; End: 5": "cost 5.", "; End: 4": "the goal is not met"}},
	{"two bodies under one acceleration", world{domain: flowing("(increase (x) (* #t (b))) (increase (y) (* #t (b))) (increase (b) #t)"),
		problem: "(:constraints (always (and (<= (- (x) (x)) 0) (<= (x) (y)))))"}, map[string]string{
		"; End: 3000": "cost 3000.", "; End: 3000\n2000: (move 0.001 0)": "at 2000: a constraint is broken",
	}},
	{"a drained tank", world{domain: `(:process drain :precondition (> (a) 0) :effect (decrease (a) (* #t (sqrt (a)))))`, goal: "(<= (a) 0)"},
		map[string]string{"; End: 2.5": "cost 2.5.", "; End: 1.99": "the goal is not met"}},
	{"a rate that becomes undefined", world{domain: flowing("(decrease (a) #t) (increase (x) (* #t (sqrt (a))))")}, map[string]string{
		"; End: 0.9": "cost 0.9.", "; End: 2": "step 0 at 1: in the process (flow), the effect on (x) is undefined: (sqrt (a)) has no value",
	}},
	{"a fluent with no value", world{domain: flowing("(increase (unset) #t)")}, map[string]string{"; End: 1": "in the process (flow), an effect changes (unset)"}},
	{"the top of a parabola", world{domain: flowing("(increase (x) (* #t (b))) (decrease (b) #t)") + wait,
		problem: "(:constraints (always (<= (x) (+ (a) 0.999998))))"}, map[string]string{
		"; End: 4": "at 1.9985858: a constraint is broken", "0: (move -0.0000011 0) 0: (wait) [4]": "cost 4.",
	}},
	{"a curve grazes a region", world{domain: flowing("(increase (x) #t) (increase (y) (* #t (- (x) 3)))") + crash, init: "(hot left)", goal: "(intact)",
		problem: makespan}, map[string]string{
		"0: (move 0 5.5000009)\n; End: 9": "<- (crash left)", "0: (move 0 5.5000011)\n; End: 9": "cost 9.",
	}},
	{"a moving body", world{domain: flowing("(increase (z) (* #t (- 20 (z))))") +
		`(:event hit :precondition (and (intact) (touches (placed ball (- (z) 5) -10) (placed left (x) (y)))) :effect (not (intact)))`, goal: "(intact)"},
		map[string]string{"0: (move 5 2.9999)\n; End: 9": "<- (hit)", "0: (move 5 3.0001)\n; End: 9": "cost 9."}},
	{"a strict invariant on a curve", world{domain: `(:durative-action arc :duration (<= ?duration 9) :condition (over all (> (x) 0))
		:effect (and (increase (x) (* #t (cos (y)))) (increase (y) #t)))`}, map[string]string{
		"(arc) [3.141592653589793]": "cost 3.14159265.", "(arc) [3.1416]": "at 3.1415917: an `over all`",
	}},
	{"a ball bounces", world{domain: flowing("(increase (a) (* #t (z))) (decrease (z) (* #t 2))") +
		`(:event bounce :precondition (and (<= (a) 0) (< (z) 0)) :effect (assign (z) (* -0.5 (z))))`, problem: costOf("(a)")},
		map[string]string{"; End: 1.5": "cost 0.25", "; End: 2.25": "cost 0.0625"}},
	{"the length of a curve", world{domain: flowing("(increase (z) #t) (increase (x) (* #t (cos (z)))) (increase (y) (* #t (sin (z))))"),
		goal: "(not (inside ((x) (y)) ball))"}, map[string]string{"; End: 20": "cost 20."}},
	{"processes without end", world{domain: `(:process heat :precondition (< (x) 1) :effect (increase (x) #t))
		(:process cool :precondition (>= (x) 1) :effect (decrease (x) #t))`}, map[string]string{
		"; End: 9": "the model switches without end, through the process (",
	}},
	{"a thermostat with no gap", world{domain: flowing("(decrease (b) (* #t (b)))") +
		`(:process heat :precondition (< (b) 1) :effect (increase (b) (* #t 3)))`}, map[string]string{
		"; End: 99": "the model switches without end, through the process (heat)",
	}},
	{"a solution that blows up", world{domain: flowing("(increase (a) (* #t (a) (a)))")}, map[string]string{
		"; End: 0.99": "cost 0.99.", "; End: 2": "unsupported step 0 at 1: (a) grows without bound",
	}},
	{"a stiff equation", world{domain: flowing("(increase (z) #t) (increase (x) (* #t 1e9 (- (cos (z)) (x))))")}, map[string]string{
		"; End: 9": "the equation of (x) is too stiff",
	}},
	{"PDDL-S", world{domain: scotty, problem: costOf("(z)")}, map[string]string{
		"0: (fly) [2] 0: (:control u 3) 0: (:control w 4) 2: (dip)":          "cost 5010.",
		"0: (:control u 3) 0: (fly) [2] 1: (:control u 1) 2: (:control u 9)": "cost 1004.",
		"0: (fly) [2] 0: (cut) 0: (:control v -9)":                           "cost 0.",
		"0: (fly) [2] 1: (:control u 3.1)":                                   "step 1 at 1: an `over all` condition fails: (<= (u) 3) is false",
		"0: (fly) [1] 0: (:control u 3) 0: (:control w 4.1)":                 "(<= (norm (u) (w)) 5) is false",
		"0: (fly) [4] 0: (:control u 3)":                                     "at 3.3333337: an `over all` condition fails: (<= (x) 10) is false",
		"0: (:control left 3)":                                               "?control must be of type control-variable",
		"(move 5 5) (cut)":                                                   "(inside ((x) (y)) wedge) is false",
		"(move 1 0) (meet) (move 0 -0.1) (meet)":                             "step 4",
	}},
}

func TestHybridReplay(t *testing.T) { checkReplays(t, hybridReplays) }

func TestIntegratorMeetsClosedForms(t *testing.T) {
	for _, c := range []struct {
		rates, read string
		end, want   float64
	}{
		{"(decrease (a) (* #t (a)))", "(a)", 8, math.Exp(-8)},
		{"(increase (a) (* #t (a)))", "(a)", 30, math.Exp(30)},
		{"(increase (a) (* #t (a) (a)))", "(a)", 0.9, 10},
		{"(increase (x) (* #t (a))) (decrease (a) (* #t (x)))", "(x)", 20, math.Sin(20)},
		{"(increase (x) (* #t (- 1 (* (x) (x)))))", "(x)", 2, math.Tanh(2)},
		{"(increase (b) (* #t (b) (- 1 (/ (b) 50))))", "(b)", 4, 50 / (1 + 24*math.Exp(-4))},
		{"(increase (z) #t) (increase (x) (* #t (sqrt (z))))", "(x)", 9, 18},
		{"(increase (z) #t) (increase (x) (* #t (abs (- (z) 1.3))))", "(x)", 2, (1.3*1.3 + 0.7*0.7) / 2},
		{"(increase (z) #t) (increase (x) (* #t (max 0 (- 1 (* 100 (abs (- (z) 61)))))))", "(x)", 100, 0.01},
		{"(increase (z) #t) (increase (x) (* #t 200 (- (z) (x))))", "(x)", 3, 3 - 1.0/200},
	} {
		verdict := world{domain: flowing(c.rates), problem: costOf(c.read)}.validator(t).Check(steps(t, fmt.Sprint("; End: ", c.end)))
		if verdict.Failure != nil || math.Abs(verdict.Cost-c.want) > 1e-9*math.Abs(c.want) {
			t.Errorf("%s: got %v (%s), want %v", c.rates, verdict.Cost, outcome(verdict), c.want)
		}
	}
}

func TestATraceFollowsACurve(t *testing.T) {
	validator := world{domain: `(:process fall :precondition (p) :effect (and (increase (x) (* #t (b))) (decrease (b) #t)))`,
		init: "(at 1 (p))"}.validator(t)
	_, trace := validator.Trace(steps(t, "; End: 5"))
	time, height, pieces := 0.0, 0.0, 0
	for _, frame := range trace.Frames {
		for _, change := range frame.Changes {
			if trace.Fluents[change.Fluent].Name != "(x)" {
				continue
			}
			since := (time+frame.Time)/2 - 1
			if miss := (height+change.Value)/2 - since*(2-since/2); math.Abs(miss) > 0.01 || !frame.Flows {
				t.Errorf("the chord up to %v misses by %v", frame.Time, miss)
			}
			height, pieces = change.Value, pieces+1
		}
		time = frame.Time
	}
	if pieces == 0 || time != 5 {
		t.Errorf("%d pieces end at %v", pieces, time)
	}
}

func TestWarningsOfLiteralsAndControls(t *testing.T) {
	validator := world{domain: scotty + raise + `(:action need :precondition (p))`, init: "(at 1 (q)) (at 1.0001 (not (q))) (at 2 (not (p))) (at 5 (p))"}.validator(t)
	for text, want := range map[string][]string{
		"0: (:control u 1) 0: (:control u 2) 0: (fly) [1] 5: (raise)": nil,
		"5.001: (need)":             nil,
		"5: (need)":                 {"1 0: step 1 (need) reads (p), which a timed literal adds"},
		"1.9995: (raise)\n; End: 3": {"0 1: a timed literal deletes (p), which step 1 (raise) adds"},
	} {
		var got []string
		for _, warning := range validator.Warnings(steps(t, text)) {
			got = append(got, fmt.Sprintf("%d %d: %s", warning.Step, warning.Other, warning.Reason))
		}
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%s\n%s", text, diff)
		}
	}
}

// carousel has vehicles drive round a ring, each on a clock of its own, and keep a distance from each other.
func carousel(tb testing.TB, vehicles, legs int, distance float64) (*Validator, string) {
	tb.Helper()
	var objects, start, moves strings.Builder
	for v := range vehicles {
		corner := func(leg int) (x, y float64) {
			y, x = math.Sincos(2 * math.Pi * (float64(v)/float64(vehicles) + float64(leg)/40))
			return 100 * x, 100 * y
		}
		x, y := corner(0)
		fmt.Fprintf(&objects, " v%d", v)
		fmt.Fprintf(&start, " (= (x v%d) %v) (= (y v%[1]d) %[3]v) (idle v%[1]d)", v, x, y)
		for leg := range legs {
			nextX, nextY := corner(leg + 1)
			fmt.Fprintf(&moves, "%v: (move v%d %v %v) [10]\n", 10.01*float64(leg)+0.0137*float64(v), v, (nextX-x)/10, (nextY-y)/10)
			x, y = nextX, nextY
		}
	}
	return load(tb, fmt.Sprintf(`(define (domain d) (:types vehicle) (:predicates (idle ?v - vehicle)) (:functions (x ?v - vehicle) (y ?v - vehicle))
		(:constraints (forall (?a ?b - vehicle) (always (or (= ?a ?b) (>= (norm (- (x ?a) (x ?b)) (- (y ?a) (y ?b))) %v)))))
		(:durative-action move :parameters (?v - vehicle ?vx ?vy - number) :duration (<= ?duration 10) :condition (at start (idle ?v))
			:effect (and (at start (not (idle ?v))) (at end (idle ?v)) (increase (x ?v) (* #t ?vx)) (increase (y ?v) (* #t ?vy)))))`, distance),
		fmt.Sprintf(`(define (problem p) (:domain d) (:objects %s - vehicle) (:init %s) (:goal (and)))`, &objects, &start)), moves.String()
}

// The screens must change no verdict, whether the distance is kept easily, barely or not at all.
func TestScreensChangeNoVerdict(t *testing.T) {
	valid := 0
	for _, distance := range []float64{10, 99, 99.6, 99.7, 99.8, 99.99} {
		validator, text := carousel(t, 6, 5, distance)
		screened := outcome(validator.Check(steps(t, text)))
		whole := &watchlist{watches: []watch{{formula: validator.model.Always[0], screen: undecided}}, ends: [watchKinds]int{1, 1, 1}}
		validator.watchlist = func() *watchlist { return whole }
		if plain := outcome(validator.Check(steps(t, text))); screened != plain {
			t.Errorf("at %v: %s, but with no screens %s", distance, screened, plain)
		}
		if strings.HasPrefix(screened, "cost") {
			valid++
		}
	}
	if valid < 2 || valid > 4 {
		t.Errorf("%d of the plans are valid", valid)
	}
}

func BenchmarkFiftyVehicles(b *testing.B) {
	validator, text := carousel(b, 50, 40, 11.4)
	moves := steps(b, text)
	for b.Loop() {
		if verdict := validator.Check(moves); verdict.Failure != nil {
			b.Fatal(outcome(verdict))
		}
	}
}
