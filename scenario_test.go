package mxplan

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

func mustParse(t testing.TB, domain, problem string) *Problem {
	t.Helper()
	p, err := Parse(domain, problem)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func mustChange(t testing.TB, p *Problem, changes ...Change) *Problem {
	t.Helper()
	changed, err := p.With(changes...)
	if err != nil {
		t.Fatal(err)
	}
	return changed
}

// changer adds something of a given size at a place.
type changer struct {
	radius  float64
	changes func(shape Shape, random *rand.Rand) []Change
}

// breaking draws places that are clear of every region, until the change there makes a plan invalid.
func breaking(t testing.TB, p *Problem, steps Plan, c changer, random *rand.Rand) []Change {
	t.Helper()
	box := geom.BoxOf()
	for _, o := range p.model.Objects {
		if o.Shape != nil {
			box = box.Union(o.Shape.Box())
		}
	}
	for {
		at := geom.Point{X: box.Min.X + box.Size().X*random.Float64(), Y: box.Min.Y + box.Size().Y*random.Float64()}
		if slices.ContainsFunc(p.model.Objects, func(o pddl.Object) bool { return o.Shape != nil && o.Shape.Contains(at, 1.5*c.radius) }) {
			continue
		}
		changes := c.changes(Rect(Point{at.X - c.radius, at.Y - c.radius}, Point{at.X + c.radius, at.Y + c.radius}), random)
		if verdict, err := mustChange(t, p, changes...).Validate(steps); err != nil {
			t.Fatal(err)
		} else if verdict.Failure != nil {
			return changes
		}
	}
}

// The changes of a generated AUV problem have about the size of its own regions.
var (
	tourObstacle = changer{7, func(shape Shape, _ *rand.Rand) []Change {
		return []Change{AddObject("new", "zone"), SetRegion("new", shape), AddFact("obstacle", "new")}
	}}
	tourGoal = changer{7, func(shape Shape, _ *rand.Rand) []Change {
		return []Change{AddObject("new", "zone"), SetRegion("new", shape), AddGoal("sampled", "new")}
	}}
)

const deliveryDomain = `(define (domain delivery) (:types van customer yard block) (:constants depot - yard)
	(:predicates (served ?c - customer))
	(:functions (x ?v - van) (y ?v - van) (clock ?v - van) (load ?v - van)
		(opens ?c - customer) (closes ?c - customer) (demand ?c - customer) (total-cost))
	(:constraints (forall (?v - van ?b - block) (always (not (inside ((x ?v) (y ?v)) ?b)))))
	(:action drive :parameters (?v - van ?dx ?dy - number)
		:effect (and (increase (x ?v) ?dx) (increase (y ?v) ?dy) (increase (clock ?v) (norm ?dx ?dy)) (increase (total-cost) (norm ?dx ?dy))))
	(:action wait :parameters (?v - van ?t - number) :precondition (>= ?t 0) :effect (increase (clock ?v) ?t))
	(:action serve :parameters (?v - van ?c - customer)
		:precondition (and (not (served ?c)) (inside ((x ?v) (y ?v)) ?c) (>= (load ?v) (demand ?c))
			(>= (clock ?v) (opens ?c)) (<= (clock ?v) (closes ?c)))
		:effect (and (served ?c) (decrease (load ?v) (demand ?c)) (increase (clock ?v) 10))))`

// The town is a square about the depot. A window opens late enough to be reached from there.
const (
	townSide, blockRadius             = 200.0, 3.0
	firstOpening, lastOpening, window = 160.0, 800.0, 60.0
	vanLoad, mostDemand               = 200, 25
)

// deliveries has customers at points, with windows, among square blocks.
func deliveries(customers, vans, blocks int) string {
	random, places := rand.New(rand.NewPCG(1, 0)), []geom.Point{{}}
	for len(places) <= blocks+customers {
		at := geom.Point{X: townSide * (random.Float64() - 0.5), Y: townSide * (random.Float64() - 0.5)}
		room := 3 * blockRadius
		if len(places) > blocks {
			room /= 2
		}
		if !slices.ContainsFunc(places[:min(len(places), 1+blocks)], func(other geom.Point) bool { return at.Distance(other) < room }) {
			places = append(places, at)
		}
	}
	return fmt.Sprintf(`(define (problem town) (:domain delivery) (:objects %s - van %s - customer %s - block)
		(:regions (depot (circle 0 0 0)) %s %s) (:init %s %s)
		(:goal (and (forall (?c - customer) (served ?c)) (forall (?v - van) (inside ((x ?v) (y ?v)) depot))))
		(:metric minimize (total-cost)))`,
		names("v", vans), names("c", customers), names("b", blocks),
		each(blocks, func(i int) string {
			at := places[1+i]
			return fmt.Sprintf("(b%d (rect %f %f %f %f))", i, at.X-blockRadius, at.Y-blockRadius, at.X+blockRadius, at.Y+blockRadius)
		}),
		each(customers, func(i int) string {
			return fmt.Sprintf("(c%d (circle %f %f 0))", i, places[1+blocks+i].X, places[1+blocks+i].Y)
		}),
		each(vans, func(i int) string {
			return fmt.Sprintf("(= (x v%[1]d) 0) (= (y v%[1]d) 0) (= (clock v%[1]d) 0) (= (load v%[1]d) %d)", i, vanLoad)
		}),
		each(customers, func(i int) string {
			opens, demand := drawOrder(random)
			return fmt.Sprintf("(= (opens c%[1]d) %v) (= (closes c%[1]d) %[3]v) (= (demand c%[1]d) %[4]v)", i, opens, opens+window, demand)
		}))
}

func drawOrder(random *rand.Rand) (opens, demand float64) {
	return math.Round(firstOpening + (lastOpening-firstOpening)*random.Float64()), float64(1 + random.IntN(mostDemand))
}

var (
	deliveryObstacle = changer{blockRadius, func(shape Shape, _ *rand.Rand) []Change {
		return []Change{AddObject("new", "block"), SetRegion("new", shape)}
	}}
	deliveryGoal = changer{0, func(shape Shape, random *rand.Rand) []Change {
		opens, demand := drawOrder(random)
		return []Change{
			AddObject("new", "customer"), SetRegion("new", shape),
			SetValue(opens, "opens", "new"), SetValue(opens+window, "closes", "new"), SetValue(demand, "demand", "new"),
		}
	}}
)
