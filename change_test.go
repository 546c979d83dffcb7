package mxplan

import (
	"errors"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

const errandDomain = `(define (domain errands) (:types site rock) (:constants home - site)
	(:predicates (seen ?s - site) (wanted ?s - site) (lit) (done))
	(:functions (x) (y) (toll ?s - site) (total-cost))
	(:derived (done) (forall (?s - site) (imply (wanted ?s) (seen ?s))))
	(:constraints (forall (?r - rock) (always (not (inside ((x) (y)) ?r)))))
	(:action go :parameters (?dx ?dy - number)
		:effect (and (increase (x) ?dx) (increase (y) ?dy) (increase (total-cost) (norm ?dx ?dy))))
	(:action look :parameters (?s - site) :precondition (inside ((x) (y)) ?s)
		:effect (and (seen ?s) (increase (total-cost) (toll ?s)))))`

// errands has the points a and b at 10 and 20 on the x axis.
func errands(t *testing.T, goal string) *Problem {
	t.Helper()
	return mustParse(t, errandDomain, `(define (problem p) (:domain errands) (:objects a b - site)
		(:regions (home (circle 0 0 0)) (a (circle 10 0 0)) (b (circle 20 0 0)))
		(:init (wanted a) (wanted b) (= (x) 0) (= (y) 0) (= (toll home) 0) (= (toll a) 0) (= (toll b) 0))
		(:goal `+goal+`) (:metric minimize (total-cost)))`)
}

func mustSolve(t testing.TB, p *Problem, options Options) Result {
	t.Helper()
	options.Threads = 1
	result, err := p.Solve(t.Context(), options)
	if err != nil || result.Status != Solved {
		t.Fatalf("%s: %v %v", result.Status, result.Reasons, err)
	}
	return result
}

func mustRead(t testing.TB, text string) Plan {
	t.Helper()
	steps, err := ParsePlan(text)
	if err != nil {
		t.Fatal(err)
	}
	return steps
}

func isNear(got, want float64) bool { return math.Abs(got-want) < 1e-3 }

func TestChangesMakeTheProblemThatTheySay(t *testing.T) {
	const listed, quantified = "(and (seen a) (seen b))", "(forall (?s - site) (imply (wanted ?s) (seen ?s)))"
	siteC := []Change{AddObject("C", "site"), SetRegion("c", Circle(Point{30, 0}, 1)), SetValue(0, "toll", "c")}
	wall := []Change{AddObject("wall", "rock"), SetRegion("wall", Polygon([]Point{{5, -12}, {5.000001, 0}, {5, 12}}))}
	for name, test := range map[string]struct {
		goal string
		// rounds are made one after another.
		rounds [][]Change
		cost   float64
	}{
		"none":                         {listed, [][]Change{nil}, 20},
		"a value":                      {listed, [][]Change{{SetValue(3, "toll", "a"), SetValue(-1, "x")}}, 24},
		"the last value":               {listed, [][]Change{{SetValue(3, "toll", "a"), SetValue(4, "toll", "a")}}, 24},
		"a region moved":               {listed, [][]Change{{SetRegion("b", Rect(Point{15, -1}, Point{16, 1}))}}, 15},
		"an obstacle":                  {listed, [][]Change{wall}, 36},
		"an obstacle come and gone":    {listed, [][]Change{wall, {RemoveObject("wall")}}, 20},
		"a goal":                       {listed, [][]Change{siteC, {AddGoal("seen", "c")}, nil}, 29},
		"a goal by a fact":             {quantified, [][]Change{siteC, {AddFact("wanted", "c")}}, 29},
		"a goal by a derived fact":     {"(done)", [][]Change{siteC, {AddFact("wanted", "c")}}, 29},
		"a fact removed":               {quantified, [][]Change{{RemoveFact("wanted", "b")}}, 10},
		"a listed goal removed":        {listed, [][]Change{{RemoveGoal("seen", "b")}, nil}, 10},
		"a derived goal removed":       {"(and (done) (seen a))", [][]Change{{RemoveGoal("done")}}, 10},
		"a quantified goal removed":    {quantified, [][]Change{{RemoveGoal("seen", "b")}, nil}, 10},
		"two such":                     {quantified, [][]Change{{RemoveGoal("seen", "b")}, {RemoveGoal("seen", "a")}}, 0},
		"one removed and added":        {quantified, [][]Change{{RemoveGoal("seen", "b")}, {AddGoal("seen", "b")}, nil}, 20},
		"an object, with its goal":     {listed, [][]Change{{RemoveObject("b")}}, 10},
		"an object before another":     {listed, [][]Change{{SetValue(2, "toll", "b"), RemoveObject("a")}}, 22},
		"an object that was let off":   {quantified, [][]Change{{RemoveGoal("seen", "b")}, {RemoveObject("b")}}, 10},
		"an object that is made again": {quantified, [][]Change{{AddObject("b", "site"), RemoveObject("b")}}, 10},
	} {
		t.Run(name, func(t *testing.T) {
			first := errands(t, test.goal)
			p := first
			for _, changes := range test.rounds {
				p = mustChange(t, p, changes...)
			}
			if got := mustSolve(t, p, Options{}).Cost; !isNear(got, test.cost) {
				t.Errorf("the cost is %v, want %v", got, test.cost)
			}
			if got := mustSolve(t, first, Options{}).Cost; !isNear(got, 20) {
				t.Errorf("the first problem now costs %v", got)
			}
		})
	}
}

func TestFaultyChangesAreRefusedWithTheirPlaces(t *testing.T) {
	p := errands(t, "(and (forall (?s - site) (seen ?s)) (or (seen a) (lit)))")
	for want, change := range map[string]Change{
		"changes:2:16: error: unknown object bb":                    AddFact("seen", "bb"),
		"changes:2:11: error: unknown predicate sen":                AddGoal("sen", "a"),
		"changes:2:10: error: the predicate seen takes 1 argument":  AddGoal("seen"),
		"changes:2:12: error: seen is a predicate":                  SetValue(1, "seen", "a"),
		"changes:2:11: error: the value must be finite":             SetValue(math.NaN(), "x"),
		"changes:2:13: error: there is already an object a":         AddObject("a", "site"),
		"changes:2:15: error: unknown type sight":                   AddObject("c", "sight"),
		`changes:2:13: error: "c d" is not a name`:                  AddObject("c d", "site"),
		`changes:2:13: error: "" is not a name`:                     AddObject("", "site"),
		"changes:2:13: error: expected the name of an object":       AddObject("7", "site"),
		"changes:2:16: error: unknown object c":                     RemoveObject("c"),
		"changes:2:13: error: the shape of a is faulty":             SetRegion("a", Circle(Point{}, -1)),
		"changes:2:13: error: no shape is given for a":              SetRegion("a", Shape{}),
		"changes:2:13: error: the goal does not ask for (lit)":      RemoveGoal("lit"),
		"changes:2:13: error: the goal does not ask for (seen b)":   RemoveGoal("seen", "b"),
		"changes:2:1: error: the change is empty":                   {},
		"changes:2:11: error: done is a derived predicate":          AddFact("done"),
		"problem:4:56: error: a is removed by a change":             RemoveObject("a"),
		"changes:2:16: error: expected the name of an object, a ty": AddFact("seen", "?s"),
	} {
		_, err := p.With(RemoveGoal("seen", "b"), change)
		if _, isFault := errors.AsType[*FileError](err); !isFault || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v\nwant %s", err, want)
		}
	}
}

func TestChangesNeedNoMapFile(t *testing.T) {
	folder := t.TempDir()
	for name, text := range map[string]string{
		"domain.pddl": errandDomain,
		"rocks.geojson": `{"type":"Feature","properties":{"name":"reef"},"geometry":{"type":"Polygon",
			"coordinates":[[[0.001,-0.001],[0.002,-0.001],[0.002,0.001],[0.001,0.001],[0.001,-0.001]]]}}`,
		"problem.pddl": `(define (problem p) (:domain errands) (:regions (home (circle 400 0 0)) (rock (file "rocks.geojson" (origin 0 0))))
			(:init (= (x) 0) (= (y) 0) (= (toll home) 0)) (:goal (seen home)))`,
	} {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	p, err := Load(filepath.Join(folder, "domain.pddl"), filepath.Join(folder, "problem.pddl"))
	if err = errors.Join(err, os.RemoveAll(folder)); err != nil {
		t.Fatal(err)
	}
	straight := mustRead(t, "(go 400 0) (look home)")
	if verdict, _ := mustChange(t, p, AddFact("lit")).Validate(straight); verdict.Failure == nil {
		t.Error("the reef is gone")
	}
	if verdict, _ := mustChange(t, p, RemoveObject("reef")).Validate(straight); verdict.Failure != nil {
		t.Error(verdict.Failure)
	}
}

func TestAfterLeavesTheRestOfAPlan(t *testing.T) {
	p, steps := errands(t, "(and (seen a) (seen b))"), mustRead(t, "(go 10 0) (look a) (go 10 0) (look b)")
	for done := range len(steps) + 1 {
		next, rest, err := p.After(steps, done)
		if err != nil {
			t.Fatal(err)
		}
		result := mustSolve(t, mustChange(t, next), Options{From: rest})
		if result.From.Fate != Kept || len(result.Plan) != len(steps)-done || result.Cost != 20 {
			t.Errorf("after %d steps: %s, %v", done, result.From.Fate, result)
		}
	}
	if _, _, err := p.After(steps, 5); err == nil {
		t.Error("five of four steps were done")
	}
	if _, _, err := p.After(steps[1:], 1); err == nil || !strings.Contains(err.Error(), "step 1, (look a)") {
		t.Errorf("an invalid step gave %v", err)
	}
}

func TestAfterMovesTheClockOn(t *testing.T) {
	p := mustParse(t, `(define (domain d) (:predicates (open) (packed) (sent)) (:functions (heat))
		(:process cool :precondition (and) :effect (decrease (heat) (* #t 1)))
		(:durative-action pack :duration (= ?duration 3) :effect (at end (packed)))
		(:action send :precondition (and (open) (packed) (<= (heat) 4)) :effect (sent)))`,
		`(define (problem p) (:domain d) (:init (= (heat) 10) (at 1 (not (packed))) (at 5 (open))) (:goal (sent)))`)
	next, rest, err := p.After(mustRead(t, "0.3: (pack) [3]\n6: (send)"), 1)
	if err != nil || rest.String() != "2.700: (send)\n" {
		t.Fatalf("%q, %v", rest, err)
	}
	for text, isValid := range map[string]bool{"2.7: (send)": true, "2.6: (send)": false} {
		if verdict, _ := next.Validate(mustRead(t, text)); (verdict.Failure == nil) != isValid {
			t.Errorf("%s: %v", text, verdict.Failure)
		}
	}
	cold := mustChange(t, next, SetValue(0, "heat"))
	for text, isValid := range map[string]bool{"1.71: (send)": true, "1.69: (send)": false} {
		if verdict, _ := cold.Validate(mustRead(t, text)); (verdict.Failure == nil) != isValid {
			t.Errorf("when cold, %s: %v", text, verdict.Failure)
		}
	}
}

func TestAfterWarnsOfAStepUnderWay(t *testing.T) {
	p := kindsOfTask["durative"].parse(t)
	next, rest, err := p.After(mustRead(t, "0: (work ann b) [1]\n0: (work slow a) [9]"), 1)
	if err != nil || len(next.Warnings()) != 1 || !strings.HasPrefix(next.Warnings()[0].Message, "(work slow a) was to begin 1 before") {
		t.Fatalf("%v, %v", next.Warnings(), err)
	}
	if next, _, err = next.After(rest, 1); err != nil || len(next.Warnings()) > 0 {
		t.Errorf("then %v, %v", next.Warnings(), err)
	}
}

func TestAfterRefusesAStateInWhichAnEventWouldFireTwice(t *testing.T) {
	p := mustParse(t, `(define (domain d) (:predicates (on)) (:functions (n))
		(:action start :effect (on)) (:event tick :precondition (on) :effect (increase (n) 1)))`,
		`(define (problem p) (:domain d) (:init (= (n) 0)) (:goal (on)))`)
	if _, _, err := p.After(mustRead(t, "(start)"), 1); !errors.Is(err, ErrUnsupported) {
		t.Errorf("got %v", err)
	}
}
