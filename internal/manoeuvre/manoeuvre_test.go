package manoeuvre

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/catalog/catalogtest"
	"github.com/mxplan/mxplan/internal/itinerary"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

func newPlanner(t *testing.T, c *catalog.Catalog) *Planner {
	t.Helper()
	meter := &work.Meter{}
	atlas := terrain.NewAtlas(t.Context(), c, 0, meter)
	refiner := refine.New(t.Context(), c, atlas, itinerary.NewPricer(c, atlas, meter), meter)
	p := New(t.Context(), c, atlas, refiner, rand.New(rand.NewPCG(1, 1)), meter)
	if p == nil {
		t.Fatal("nothing to steer")
	}
	return p
}

func fitted(p *Planner, rough Rough) refine.Result {
	best := refine.Result{Cost: math.Inf(1)}
	p.Fit(rough, best.Cost, func(_ skeleton.Draft, result refine.Result) bool {
		if result.Cost < best.Cost {
			best = result
		}
		return true
	})
	return best
}

func searched(t *testing.T, c *catalog.Catalog) refine.Result {
	t.Helper()
	p := newPlanner(t, c)
	rough, found := p.Search(c.Goals, Manner{1, 2.5, math.Inf(1)}, work.Second)
	if !found {
		t.Fatal("the search found nothing")
	}
	return fitted(p, rough)
}

// From rest to rest over 4 at an acceleration of 1 takes 4 s, whether the sketch has too few steps or too many.
func TestTheNumberOfStepsIsFree(t *testing.T) {
	c := catalogtest.New(t, `(:functions (x) (v) (total-cost)) (:parameters-bound (<= -1 ?a 1))
		(:action tick :parameters (?a - number)
		 :effect (and (increase (x) (* 0.25 (+ (v) (* 0.125 ?a)))) (increase (v) (* 0.25 ?a)) (increase (total-cost) 0.25)))`,
		`(:init (= (x) 0) (= (v) 0)) (:goal (and (<= (abs (- (x) 4)) 0.1) (<= (abs (v)) 0.01))) (:metric minimize (total-cost))`)
	for _, leisure := range []float64{1, 12} {
		p := newPlanner(t, c)
		if cost := fitted(p, p.Sketch(c.Goals, leisure, 0)).Cost; cost != 4 {
			t.Errorf("at a leisure of %v the cost is %v, want 4", leisure, cost)
		}
	}
}

// The way round an arm of the trap is 8.6 long, and turning about at the start takes some ticks more.
func TestABoatLeavesATrap(t *testing.T) {
	c := catalogtest.New(t, `(:constants trap) (:functions (x) (y) (h) (total-cost)) (:parameters-bound (<= -0.5 ?turn 0.5) (<= 0 ?way 0.25))
		(:constraints (always (not (inside ((x) (y)) trap))))
		(:action tick :parameters (?way ?turn - number)
		 :effect (and (increase (x) (* ?way (cos (h)))) (increase (y) (* ?way (sin (h)))) (increase (h) ?turn) (increase (total-cost) 0.25)))`,
		`(:objects port) (:regions (trap (polygon (-2 2) (1 2) (1 -2) (-2 -2) (-2 -1.9) (0.9 -1.9) (0.9 1.9) (-2 1.9))) (port (circle 3 0 0.1)))
		(:init (= (x) 0) (= (y) 0) (= (h) 0)) (:goal (inside ((x) (y)) port)) (:metric minimize (total-cost))`)
	if cost := searched(t, c).Cost; cost < 8.5 || cost > 10 {
		t.Errorf("the cost is %v, want from 8.5 to 10", cost)
	}
}

// The torque is under a third of what holds the arm level, so no plan goes straight up.
func TestAWeakPendulumSwingsUp(t *testing.T) {
	c := catalogtest.New(t, `(:functions (angle) (spin) (total-cost)) (:parameters-bound (<= -0.3 ?torque 0.3))
		(:action tick :parameters (?torque - number)
		 :effect (and (increase (angle) (* 0.1 (spin))) (increase (spin) (* 0.1 (- ?torque (sin (angle))))) (increase (total-cost) 0.1)))`,
		`(:init (= (angle) 0) (= (spin) 0)) (:goal (and (<= (cos (angle)) -0.99) (<= (abs (spin)) 0.1))) (:metric minimize (total-cost))`)
	result, pushes := searched(t, c), map[bool]bool{}
	for _, step := range result.Steps {
		pushes[step.Params[0] > 0] = true
	}
	if !result.Found() || len(pushes) != 2 {
		t.Errorf("the cost is %v, with pushes %v", result.Cost, pushes)
	}
}

// A crane with a jib reaches into a shed, whose door a crate may block.
func crane(t *testing.T) *catalog.Catalog {
	t.Helper()
	return catalogtest.New(t, `(:types bay) (:constants shed back) (:predicates (full ?b - bay) (laden) (done) (by ?b - bay ?spot))
		(:functions (reach) (slew) (x) (y) (total-cost)) (:parameters-bound (<= -1 ?out 1) (<= -0.2 ?round 0.2))
		(:constraints (and (always (not (inside ((x) (y)) shed))) (forall (?b - bay) (always (imply (full ?b) (not (inside ((x) (y)) ?b)))))))
		(:action move :parameters (?out ?round - number)
		 :effect (and (increase (reach) ?out) (increase (slew) ?round) (increase (total-cost) (norm ?out (* 5 ?round)))
		   (assign (x) (* (+ (reach) ?out) (cos (+ (slew) ?round)))) (assign (y) (* (+ (reach) ?out) (sin (+ (slew) ?round))))))
		(:action lift :parameters (?b - bay ?spot) :precondition (and (by ?b ?spot) (full ?b) (not (laden)) (inside ((x) (y)) ?spot))
		 :effect (and (laden) (not (full ?b))))
		(:action drop :parameters (?b - bay ?spot) :precondition (and (by ?b ?spot) (not (full ?b)) (laden) (inside ((x) (y)) ?spot))
		 :effect (and (not (laden)) (full ?b)))
		(:action work :parameters () :precondition (and (not (laden)) (inside ((x) (y)) back)) :effect (done))`,
		`(:objects door yard - bay at-door at-yard)
		(:regions (shed (polygon (6 1) (10 1) (10 -1) (6 -1) (6 -2) (11 -2) (11 2) (6 2))) (door (rect 6 -1.1 7 1.1)) (yard (circle 4 4 0.5))
		  (back (circle 9 0 0)) (at-door (circle 5 0 0)) (at-yard (circle 3 4 0)))
		(:init (= (reach) 2) (= (slew) 0) (= (x) 2) (= (y) 0) (full door) (by door at-door) (by yard at-yard))
		(:goal (done)) (:metric minimize (total-cost))`)
}

const cleared = "lift door at-door, drop yard at-yard, work"

func TestWhatIsInTheWayIsMoved(t *testing.T) {
	c := crane(t)
	p := newPlanner(t, c)
	for stops, want := range map[string]bool{"work": false, "lift door at-door, drop door at-door, work": false, cleared: true} {
		if _, isClear := p.Appraise(p.Landmarks(catalogtest.Draft(t, c, stops).Stops)); isClear != want {
			t.Errorf("%s: clear is %v", stops, isClear)
		}
	}
	var got string
	p.Clear(2, work.Second, func(ops []*skeleton.Operator) { got = catalogtest.Names(c, skeleton.NewDraft(ops...).Stops) })
	if got != cleared {
		t.Errorf("the landmarks are %q, want %q", got, cleared)
	}
}

// Out by 3 and round by atan(4/3) to the yard. The way on to the back is no shorter than the straight one in
// reach and slew, and no longer than that by way of the door.
func TestAJibTracksItsRoute(t *testing.T) {
	c := crane(t)
	p := newPlanner(t, c)
	rough := p.Sketch(p.Landmarks(catalogtest.Draft(t, c, cleared).Stops), 1, 1)
	arc := 5 * math.Atan2(4, 3)
	if cost := fitted(p, rough).Cost; rough.IsSketched || cost < 3+arc+math.Hypot(4, arc) || cost > 3+2*arc+4 {
		t.Errorf("the cost is %v, and jumps %v", cost, rough.IsSketched)
	}
}

// newLander has an engine that cannot idle or tilt far, so that few settings in the box of its bounds are allowed.
func newLander(t *testing.T) *catalog.Catalog {
	t.Helper()
	return catalogtest.New(t, `(:functions (x) (z) (vx) (vz) (total-cost)) (:parameters-bound (<= -4 ?ax 4) (<= -4 ?az 4) (<= 0 ?dt 1))
		(:constraints (always (>= (z) 0)))
		(:action burn :parameters (?ax ?az ?dt - number)
		 :precondition (and (>= (norm ?ax ?az) 1) (<= (norm ?ax ?az) 4) (>= ?az (* 0.95 (norm ?ax ?az))))
		 :effect (and (increase (x) (* ?dt (vx))) (increase (z) (* ?dt (vz))) (increase (vx) (* ?dt ?ax))
		   (increase (vz) (* ?dt (- ?az 1.6))) (increase (total-cost) (* ?dt (norm ?ax ?az)))))`,
		`(:init (= (x) -80) (= (z) 300) (= (vx) 0) (= (vz) -10))
		(:goal (and (<= (abs (x)) 1) (<= (z) 0.5) (<= (norm (vx) (vz)) 0.5))) (:metric minimize (total-cost))`)
}

func TestSettingsAreDrawnFromANarrowCone(t *testing.T) {
	c := newLander(t)
	p, drawn := newPlanner(t, c), 0
	for range 200 {
		if params := p.draw(&p.controls[0], c.Start); params != nil && p.controls[0].op.Action.Pre.Holds(c.Start, params) {
			drawn++
		}
	}
	if drawn < 120 {
		t.Errorf("%d of 200 draws are allowed, want most", drawn)
	}
}

// The engine must take away the 10 of the fall and 1.6 for each second of a descent that lasts at least 14.
func TestALanderIsFlownFromASketch(t *testing.T) {
	c := newLander(t)
	p := newPlanner(t, c)
	if cost := fitted(p, p.Sketch(c.Goals, 2, 0)).Cost; cost < 32 || cost > 50 {
		t.Errorf("the cost is %v, want from 32 to 50", cost)
	}
}

// No way over 4 at a speed of 1 costs less than 4, and a search needs only to come near.
func TestASearchKeepsUnderItsCeiling(t *testing.T) {
	c := catalogtest.New(t, `(:functions (x) (y) (h) (total-cost)) (:parameters-bound (<= -0.5 ?turn 0.5))
		(:action tick :parameters (?turn - number)
		 :effect (and (increase (x) (* 0.25 (cos (h)))) (increase (y) (* 0.25 (sin (h)))) (increase (h) ?turn) (increase (total-cost) 0.25)))`,
		`(:objects port) (:regions (port (circle 4 0 0.1))) (:init (= (x) 0) (= (y) 0) (= (h) 0))
		(:goal (inside ((x) (y)) port)) (:metric minimize (total-cost))`)
	for ceiling, want := range map[float64]bool{3: false, 6: true} {
		rough, found := newPlanner(t, c).Search(c.Goals, Manner{1, 2.5, ceiling}, 20*work.Millisecond)
		if found != want || rough.Cost >= ceiling {
			t.Errorf("under %v it finds a way: %v, at a cost of %v", ceiling, found, rough.Cost)
		}
	}
}

// No run of the survey is long enough to turn the sledge back.
func TestAPlaceThatMomentumCarriesOneWayIsStillSteered(t *testing.T) {
	c := catalogtest.New(t, `(:functions (x) (v) (clock) (total-cost)) (:parameters-bound (<= -0.001 ?a 0.001))
		(:action tick :parameters (?a - number)
		 :effect (and (increase (x) (v)) (increase (v) ?a) (increase (clock) 1) (increase (total-cost) 1)))`,
		`(:init (= (x) 0) (= (v) 2) (= (clock) 0)) (:goal (and (<= (abs (- (x) 50)) 1) (>= (clock) 5))) (:metric minimize (total-cost))`)
	p := newPlanner(t, c)
	p.survey(c.Start)
	var names []string
	for _, a := range p.axes {
		names = append(names, c.Task.Fluents[a.fluent].Name)
	}
	if slices.Sort(names); !slices.Equal(names, []string{"(v)", "(x)"}) {
		t.Errorf("the axes are %v, want the place and the speed but not the clock", names)
	}
}
