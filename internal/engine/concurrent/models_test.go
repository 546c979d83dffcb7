package concurrent

import (
	"math"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task/tasktest"
	"github.com/mxplan/mxplan/internal/work"
)

// bots has robots that serve sites for 5, while those are open. A move and other sections are added to it.
const bots = `(:types bot site) (:predicates (free ?b - bot) (open ?s - site) (served ?s - site) (up ?b - bot))
(:functions (x ?b - bot) (y ?b - bot) (z ?b - bot) (charge ?b - bot))
(:durative-action serve :parameters (?b - bot ?s - site) :duration (= ?duration 5)
  :condition (and (at start (free ?b)) (over all (open ?s)) (over all (inside ((x ?b) (y ?b)) ?s)))
  :effect (and (at start (not (free ?b))) (at end (free ?b)) (at end (served ?s))))`

func move(params, duration, condition, effect string) string {
	return `(:durative-action move :parameters (?b - bot ` + params + ` - number) :duration ` + duration +
		` :condition (and (at start (free ?b)) ` + condition + `) :effect (and (at start (not (free ?b))) (at end (free ?b)) ` + effect + `))`
}

const (
	anyDuration = `(>= ?duration 0)`
	topSpeed    = `(at start (<= (norm ?u ?v) 2))`
	velocity    = `(increase (x ?b) (* #t ?u)) (increase (y ?b) (* #t ?v))`
	// Two robots start together, with a site 20 to each side. One is open from 30 on.
	twoSites = `(:objects a b - bot east west - site) (:regions (east (circle 21 0 1)) (west (circle -21 0 1)))
	(:init (free a) (free b) (open west) (at 30 (open east)) (= (x a) 0) (= (y a) 0) (= (x b) 0) (= (y b) 0) (= (charge a) 30) (= (charge b) 30)
	  (at 16 (not (open west))))
	(:goal (and (served east) (served west))) (:metric minimize (total-time))`
)

func TestEachSpellingOfAMovePlansAlike(t *testing.T) {
	for name, action := range map[string]string{
		"velocity": move("?u ?v", anyDuration, topSpeed, velocity),
		"squares":  move("?u ?v", anyDuration, `(over all (<= (+ (* ?u ?u) (^ ?v 2)) 4))`, velocity),
		"short":    move("?u ?v", `(<= ?duration 3)`, topSpeed, velocity),
		"heading":  move("?h", anyDuration, ``, `(increase (x ?b) (* #t 2 (cos ?h))) (increase (y ?b) (* #t 2 (sin ?h)))`),
		"bearing": move("?s ?h", anyDuration, `(at start (<= 0 ?s)) (at start (<= ?s 2))`,
			`(increase (x ?b) (* #t ?s (sin (* ?h (/ pi 180))))) (increase (y ?b) (* #t ?s (cos (* ?h (/ pi 180)))))`),
		"jump": move("?u ?v", `(= ?duration (/ (norm ?u ?v) 2))`, `(at start (>= (charge ?b) (norm ?u ?v)))`,
			`(at end (increase (x ?b) ?u)) (at end (increase (y ?b) ?v)) (at start (decrease (charge ?b) (norm ?u ?v)))`),
		"destination": move("?u ?v", `(>= ?duration (/ (norm (- ?u (x ?b)) (- ?v (y ?b))) 2))`, ``, `(at end (assign (x ?b) ?u)) (at end (assign (y ?b) ?v))`),
		"toward": move("?u ?v", anyDuration, `(at start (<= (norm ?u ?v) (* 2 ?duration)))`,
			`(increase (x ?b) (* #t (/ ?u ?duration))) (increase (y ?b) (* #t (/ ?v ?duration)))`),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			options := usualOptions()
			options.Budget = 100 * work.Millisecond
			expectCost(t, tasktest.Model(t, bots+action, twoSites), options, 35)
			// With no windows, the sequencer could plan it too, but would not share out the work.
			always := strings.NewReplacer("(at 30 (open east))", "(open east)", "(at 16 (not (open west)))", "").Replace(twoSites)
			expectCost(t, tasktest.Model(t, bots+action, always), options, 15)
		})
	}
}

func TestSequentialStepsTakeTurns(t *testing.T) {
	options := usualOptions()
	options.Sequential = true
	got := expectCost(t, tasktest.Model(t, bots+move("?u ?v", anyDuration, topSpeed, velocity), twoSites), options, 35)
	for i, step := range got.steps[1:] {
		if before := got.steps[i]; step.Start < before.Start+before.Duration {
			t.Errorf("%v overlaps %v", step, before)
		}
	}
}

func TestTheSeparationIsKept(t *testing.T) {
	options := usualOptions()
	options.Separation = 0.5
	problem := strings.Replace(twoSites, "(at 30 (open east))", "(open east)", 1)
	expectCost(t, tasktest.Model(t, bots+move("?u ?v", anyDuration, topSpeed, velocity), problem), options, 15.5)
}

// Two robots swap places 40 apart, and must keep 10 apart. Each gives way by 5.
func TestEachSpellingOfKeepingApartPlansAlike(t *testing.T) {
	const dx, dy = `(- (x ?a) (x ?b))`, `(- (y ?a) (y ?b))`
	always := func(condition string) string {
		return `(:constraints (forall (?a ?b - bot) (always (or (= ?a ?b) ` + condition + `))))`
	}
	round := math.Sqrt(400-25) + 5*math.Asin(0.25)
	for name, c := range map[string]struct {
		rule, invariant string
		want            float64
	}{
		"norm":      {rule: always(`(>= (norm ` + dx + dy + `) 10)`), want: round},
		"squares":   {rule: always(`(> (+ (^ ` + dx + ` 2) (^ ` + dy + ` 2)) 100)`), want: round},
		"bodies":    {rule: always(`(not (touches (placed ?a (x ?a) (y ?a)) (placed ?b (x ?b) (y ?b))))`), want: round},
		"box":       {rule: always(`(or (>= (abs ` + dx + `) 10) (>= (abs ` + dy + `) 10))`), want: math.Hypot(15, 5) + 5},
		"max":       {rule: always(`(>= (max (abs ` + dx + `) (abs ` + dy + `)) 10)`), want: math.Hypot(15, 5) + 5},
		"sides":     {rule: always(`(or (>= ` + dx + ` 10) (<= ` + dx + ` -10) (>= ` + dy + ` 10) (<= ` + dy + ` -10))`), want: math.Hypot(15, 5) + 5},
		"invariant": {invariant: `(over all (forall (?a - bot) (or (= ?a ?b) (>= (norm ` + dx + dy + `) 10))))`, want: round},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			expectCost(t, tasktest.Model(t, bots+c.rule+move("?u ?v", anyDuration, topSpeed+c.invariant, velocity),
				`(:objects a b - bot) (:regions (a (circle 0 0 5)) (b (circle 0 0 5)))
				(:init (free a) (free b) (= (x a) -20) (= (y a) 0) (= (x b) 20) (= (y b) 0))
				(:goal (and (= (x a) 20) (= (y a) 0) (= (x b) -20) (= (y b) 0))) (:metric minimize (total-time))`), usualOptions(), c.want)
		})
	}
}

// Drones share a pad, and keep apart only in the air. The second takes off once the first is 4 away.
func TestOnlyDronesInTheAirKeepApart(t *testing.T) {
	domain := bots + move("?u ?v", anyDuration, topSpeed+`(over all (up ?b))`, velocity) + `
	(:action take-off :parameters (?b - bot) :precondition (not (up ?b)) :effect (up ?b))
	(:constraints (forall (?a ?b - bot) (always (imply (and (not (= ?a ?b)) (up ?a) (up ?b)) (>= (norm (- (x ?a) (x ?b)) (- (y ?a) (y ?b))) 4)))))`
	problem := strings.NewReplacer("(at 30 (open east))", "(open east)", "(at 16 (not (open west)))", "").Replace(twoSites)
	expectCost(t, tasktest.Model(t, domain, problem), usualOptions(), 17)
}

func TestEachKindOfRefillIsFound(t *testing.T) {
	const there = `(inside ((x ?b) (y ?b)) pad)`
	hold := func(params, duration, condition, effect string) string {
		return strings.Replace(strings.Replace(move(params, duration, `(at start `+there+`)`+condition, effect), "move", "refill", 1), "bot  - number", "bot", 1)
	}
	for name, c := range map[string]struct {
		refill string
		want   float64
	}{
		"by time":   {hold("", anyDuration, `(over all (<= (charge ?b) 30))`, `(increase (charge ?b) (* #t 2))`), 40},
		"by power":  {hold("?p", anyDuration, `(at start (<= 0 ?p)) (at start (<= ?p 2)) (over all (<= (charge ?b) 30))`, `(increase (charge ?b) (* #t ?p))`), 40},
		"by amount": {hold("?q", `(= ?duration (/ ?q 2))`, `(at start (<= 0 ?q)) (at start (<= (+ (charge ?b) ?q) 30))`, `(at end (increase (charge ?b) ?q))`), 40},
		"by swap":   {hold("", `(= ?duration 3)`, ``, `(at end (assign (charge ?b) 30))`), 33},
		"tapering":  {hold("", anyDuration, ``, `(increase (charge ?b) (* #t 0.1 (- 40 (charge ?b))))`), 30 + 10*math.Log(2)},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			// The site is 50 away, with the pad at 20 or 30, and the charge lasts for 30: in all, 20 more are needed.
			domain := `(:constants pad - site)` + bots + c.refill +
				move("?u ?v", anyDuration, topSpeed+`(over all (>= (charge ?b) 0))`, velocity+`(decrease (charge ?b) (* #t (norm ?u ?v)))`)
			expectCost(t, tasktest.Model(t, domain, `(:objects a - bot far - site) (:regions (far (circle 51 0 1)) (pad (rect 20 -1 30 1)))
				(:init (free a) (at 1 (open far)) (= (x a) 0) (= (y a) 0) (= (charge a) 30)) (:goal (served far)) (:metric minimize (total-time))`),
				usualOptions(), c.want)
		})
	}
}

func TestControlsChangeWithinAStep(t *testing.T) {
	model := tasktest.Model(t, `(:predicates (fresh) (flying) (seen)) (:functions (x) (y))
	(:control-variable vx :bounds (and (>= ?value -5) (<= ?value 5))) (:control-variable vy :bounds (and (>= ?value -5) (<= ?value 5)))
	(:control-variable-vector velocity :control-variables ((vx) (vy)) :max-norm 2)
	(:region field :parameters (?x ?y) :condition (in-rect (?x ?y) :corner (30 40) :width 10 :height 10))
	(:region home :parameters (?x ?y) :condition (in-rect (?x ?y) :corner (-5 -5) :width 5 :height 5))
	(:durative-action fly :duration (<= ?duration 200) :condition (and (at start (fresh)) (at end (inside (home (x) (y)))))
	  :effect (and (at start (not (fresh))) (at start (flying)) (at end (not (flying))) (increase (x) (* (vx) #t)) (increase (y) (* (vy) #t))))
	(:durative-action look :duration (= ?duration 2) :condition (and (over all (flying)) (over all (inside (field (x) (y))))) :effect (at end (seen)))`,
		`(:init (fresh) (= (x) 0) (= (y) 0)) (:goal (seen)) (:metric minimize (total-time))`)
	got := expectCost(t, model, usualOptions(), 52)
	if text := plan.Text(got.steps); strings.Count(text, "(fly)") != 1 || strings.Count(text, "(:control vx") < 2 {
		t.Errorf("one flight should go out and back:\n%s", text)
	}
}

func TestAPlanWaitsForItsGoal(t *testing.T) {
	problem := strings.Replace(twoSites, "(and (served east)", "(and (open east)", 1)
	got := expectCost(t, tasktest.Model(t, bots+move("?u ?v", anyDuration, topSpeed, velocity), problem), usualOptions(), 30)
	if !strings.HasPrefix(plan.Text(got.steps), "; End: 30") {
		t.Errorf("the plan does not say when it ends:\n%s", plan.Text(got.steps))
	}
}

func TestAMissedWindowIsNamed(t *testing.T) {
	options := usualOptions()
	options.Budget = 80 * work.Millisecond
	got := solveWith(t, tasktest.Model(t, bots+move("?u ?v", anyDuration, topSpeed, velocity), strings.Replace(twoSites, "(at 16", "(at 12", 1)), options, 0)
	if reasons := strings.Join(got.Reasons, "\n"); got.steps != nil || got.Unsolvable || !strings.Contains(reasons, "west) comes about 3") {
		t.Errorf("got %v and %q", got.steps, reasons)
	}
}

// Means-ends analysis cannot solve the towers of Hanoi, which here opens the site.
func TestHardLogicGoesToForwardSearch(t *testing.T) {
	domain := strings.NewReplacer("bot site)", "bot site disc)", "(up ?b - bot)", "(on ?a ?b - disc) (clear ?a - disc) (fits ?a ?b - disc)").Replace(bots) +
		move("?u ?v", anyDuration, topSpeed, velocity) + `(:action shift :parameters (?d ?from ?to - disc)
		:precondition (and (on ?d ?from) (clear ?d) (clear ?to) (fits ?d ?to)) :effect (and (on ?d ?to) (clear ?from) (not (on ?d ?from)) (not (clear ?to))))`
	discs, fits := strings.Fields("d1 d2 d3 d4 d5 p q r"), ""
	for i, small := range discs[:5] {
		for _, large := range discs[i+1:] {
			fits += "(fits " + small + " " + large + ")"
		}
	}
	const tower = "(on d1 d2) (on d2 d3) (on d3 d4) (on d4 d5)"
	problem := strings.NewReplacer("- site)", "- site "+strings.Join(discs, " ")+" - disc)", "(:goal (and", "(:goal (and (on d5 r) "+tower,
		"(:init", "(:init (on d5 p) (clear d1) (clear q) (clear r)"+tower+fits).Replace(twoSites)
	expectCost(t, tasktest.Model(t, domain, problem), usualOptions(), 35)
}

func TestAGoalOutOfReachEndsTheSearch(t *testing.T) {
	options := usualOptions()
	options.Budget = 0
	domain := bots + move("?u ?v", anyDuration, topSpeed, velocity)
	if got := solveWith(t, tasktest.Model(t, domain, strings.Replace(twoSites, "(at 30 (open east))", "", 1)), options, 0); !got.Unsolvable {
		t.Errorf("a site that never opens gives %q", got.Reasons)
	}
	got := solveWith(t, tasktest.Model(t, domain, strings.Replace(twoSites, "(served west)", "(served west) (not (free a))", 1)), options, 0)
	if got.steps != nil || !strings.Contains(strings.Join(got.Reasons, "\n"), "(not (free a))") {
		t.Errorf("a robot that is to stay busy gives %v and %q", got.steps, got.Reasons)
	}
}

// The photograph needs light, which a flare gives only while it burns, and a lamp only from far away.
func TestMovesThatTakeNoTimeOverlapAStep(t *testing.T) {
	expectCost(t, tasktest.Model(t, `(:constants near far) (:predicates (lit) (done)) (:functions (x) (y))
	(:action hop :parameters (?u ?v - number) :effect (and (increase (x) ?u) (increase (y) ?v)))
	(:durative-action flare :duration (= ?duration 5) :effect (and (at start (lit)) (at end (not (lit)))))
	(:action lamp :precondition (inside ((x) (y)) far) :effect (lit))
	(:action photograph :precondition (and (lit) (inside ((x) (y)) near)) :effect (done))`,
		`(:regions (near (circle 10 0 1)) (far (circle 50 0 1))) (:init (= (x) 0) (= (y) 0)) (:goal (done))`), usualOptions(), 9)
}

// A boat heads north at a fixed speed, with a turning radius of 10. Its site lies half a circle away.
func TestABoatTurnsAsTightlyAsItMay(t *testing.T) {
	for name, velocity := range map[string]string{
		"radians": `(increase (x ?b) (* #t -2 (sin (z ?b)))) (increase (y ?b) (* #t 2 (cos (z ?b)))) (increase (z ?b) (* #t 0.2 ?helm))`,
		"bearing": `(increase (x ?b) (* #t 2 (sin (/ (z ?b) 57.29578)))) (increase (y ?b) (* #t 2 (cos (/ (z ?b) 57.29578))))
			(increase (z ?b) (* #t 11.459156 ?helm))`,
	} {
		t.Run(name, func(t *testing.T) {
			expectCost(t, tasktest.Model(t, bots+move("?helm", anyDuration, `(at start (<= (abs ?helm) 1))`, velocity),
				`(:objects a - bot west - site) (:regions (west (circle -20 0 0.01)))
				(:init (free a) (open west) (= (x a) 0) (= (y a) 0) (= (z a) 0)) (:goal (served west)) (:metric minimize (total-time))`),
				usualOptions(), 5*math.Pi+5)
		})
	}
}

// Two cranes on one rail cannot pass, so the one in the way must make room.
func TestCranesMakeRoomForEachOther(t *testing.T) {
	expectCost(t, tasktest.Model(t, `(:types crane) (:predicates (free ?c - crane) (lifted) (strong ?c - crane)) (:functions (at ?c - crane))
	(:durative-action travel :parameters (?c - crane ?v - number) :duration (>= ?duration 0)
	  :condition (and (at start (free ?c)) (at start (<= (abs ?v) 1)))
	  :effect (and (at start (not (free ?c))) (at end (free ?c)) (increase (at ?c) (* #t ?v))))
	(:durative-action lift :parameters (?c - crane) :duration (= ?duration 4)
	  :condition (at start (and (free ?c) (strong ?c) (<= (abs (- (at ?c) 30)) 0.5)))
	  :effect (and (at start (not (free ?c))) (at end (free ?c)) (at end (lifted))))`,
		`(:objects a b - crane) (:init (free a) (free b) (strong a) (= (at a) 0) (= (at b) 10)) (:goal (and (lifted) (<= (at b) 10)))
		(:constraints (always (>= (abs (- (at a) (at b))) 5))) (:metric minimize (total-time))`), usualOptions(), 29.5+4+24.5)
}

func TestRoutesKeepTheClearance(t *testing.T) {
	options := usualOptions()
	options.Clearance = 1
	domain := `(:constants rock - site) (:constraints (forall (?b - bot) (always (not (inside ((x ?b) (y ?b)) rock)))))` +
		bots + move("?u ?v", anyDuration, topSpeed, velocity)
	problem := strings.NewReplacer("(:regions", "(:regions (rock (circle 10.5 0 4))", "(at 30 (open east))", "(open east)").Replace(twoSites)
	round := 2*math.Sqrt(10.5*10.5-25) + 10*math.Asin(5/10.5) - 1
	expectCost(t, tasktest.Model(t, domain, problem), options, round/2+5)
}

// Two pumps in a row move 60 at the first one's rate of 2. The second has to be started again every 8.
func TestALongRunIsCutIntoSteps(t *testing.T) {
	pump := func(name, duration, limits, from, to string) string {
		return `(:durative-action ` + name + ` :parameters (?q - number) :duration ` + duration + ` :condition (and (at start (not (` + name + `-on))) ` + limits +
			`) :effect (and (at start (` + name + `-on)) (at end (not (` + name + `-on))) (decrease ` + from + ` (* #t ?q)) (increase ` + to + ` (* #t ?q))))`
	}
	expectCost(t, tasktest.Model(t, `(:predicates (feed-on) (drain-on)) (:functions (a) (b) (c)) (:parameters-bound (<= 0 ?q 5))`+
		pump("feed", anyDuration, `(at start (<= ?q 2)) (over all (<= (b) 10))`, "(a)", "(b)")+pump("drain", `(<= ?duration 8)`, `(over all (>= (b) 0))`, "(b)", "(c)"),
		`(:init (= (a) 100) (= (b) 0) (= (c) 0)) (:goal (>= (c) 60)) (:metric minimize (total-time))`), usualOptions(), 30)
}

// A sail takes 5 to hoist, and adds 6 to the speed eastward. The site is 200 away.
func TestAStepThatSpeedsUpAMoveIsTaken(t *testing.T) {
	domain := bots + move("?u ?v", anyDuration, topSpeed, velocity+`(when (at start (up ?b)) (increase (x ?b) (* #t 6)))`) +
		`(:durative-action hoist :parameters (?b - bot) :duration (= ?duration 5) :condition (at start (free ?b))
		:effect (and (at start (not (free ?b))) (at end (free ?b)) (at end (up ?b))))`
	expectCost(t, tasktest.Model(t, domain, `(:objects a - bot east - site) (:regions (east (circle 201 0 1)))
		(:init (free a) (at 1 (open east)) (= (x a) 0) (= (y a) 0)) (:goal (served east)) (:metric minimize (total-time))`), usualOptions(), 35)
}
