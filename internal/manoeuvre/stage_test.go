package manoeuvre

import (
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/catalog/catalogtest"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

var stageManner = Manner{1, 2, math.Inf(1)}

func staged(t *testing.T, c *catalog.Catalog) (*Planner, Rough) {
	t.Helper()
	p := newPlanner(t, c)
	if !p.IsStaged() {
		t.Fatal("the task is not taken in stages")
	}
	rough, found := p.SearchStages(c.Goals, stageManner, 12*work.Millisecond)
	if !found {
		t.Fatal("the search found nothing")
	}
	return p, rough
}

func landmarksOf(p *Planner, rough Rough) string {
	return catalogtest.Names(p.catalog, skeleton.NewDraft(p.Landmarks(rough.Stops)...).Stops)
}

// roll returns the effects of an arc of some length, which costs ?d.
func roll(length string) string {
	return strings.ReplaceAll(`(increase (x) (* L (cos (+ (h) (* 0.5 L ?bend))))) (increase (y) (* L (sin (+ (h) (* 0.5 L ?bend)))))
		(increase (h) (* L ?bend)) (increase (total-cost) (abs ?d))`, "L", length)
}

// The tail is 1 behind the axle, and is to go 3 straight back for a fee of 1. A turn about would cost over 12.
func TestAGearIsChangedHoweverItIsSpelt(t *testing.T) {
	const step, fee = `:parameters (?d ?bend - number)`, `(increase (total-cost) 1)`
	for name, actions := range map[string]string{
		"two actions": `(:action on ` + step + ` :precondition (not (astern)) :effect (and ` + roll("?d") + `))
			(:action back ` + step + ` :precondition (astern) :effect (and ` + roll("(- ?d)") + `))
			(:action pull :parameters () :precondition (not (astern)) :effect (and (astern) ` + fee + `))
			(:action push :parameters () :precondition (astern) :effect (and (not (astern)) ` + fee + `))`,
		"a sign": `(:action go ` + step + ` :effect (and ` + roll("(* (sense) ?d)") + `))
			(:action flip :parameters () :effect (and (assign (sense) (- (sense))) ` + fee + `))`,
	} {
		t.Run(name, func(t *testing.T) {
			c := catalogtest.New(t, `(:predicates (astern)) (:functions (x) (y) (h) (sense) (total-cost)) (:constants yard)
				(:parameters-bound (<= 0 ?d 1) (<= -0.25 ?bend 0.25)) (:constraints (always (inside ((x) (y)) yard)))`+actions,
				`(:objects bay) (:regions (bay (circle -4.1 0 0.1)) (yard (rect -9 -3 9 3))) (:init (= (x) 0) (= (y) 0) (= (h) 0) (= (sense) 1))
				(:goal (inside ((- (x) (cos (h))) (- (y) (sin (h)))) bay)) (:metric minimize (total-cost))`)
			if c.Scales.Extent < 4 {
				t.Errorf("the extent is %v, which leaves out the bay", c.Scales.Extent)
			}
			if cost := fitted(staged(t, c)).Cost; cost < 3.99 || cost > 4.1 {
				t.Errorf("the cost is %v, want 4", cost)
			}
		})
	}
}

const (
	aisle = `(hull (rect -0.5 -0.3 0.2 0.3)) (north (rect 0 0.5 4 3)) (south (rect 0 -3 4 -0.5)) (end (rect 3 -0.5 4 0.5))`
	walls = `(forall (?w - wall) (always (not (touches (placed hull (x) (y) (h)) ?w))))`
)

// porter carries boxes on a fork, and is to fetch one from behind another in an aisle. The place of a box follows
// the fork either with every step, or once it is put down.
func porter(t *testing.T, isTracked bool, alsoWanted string) *catalog.Catalog {
	t.Helper()
	tracked, dropped := "", `(assign (u ?b) (+ (x) (* 0.6 (cos (h))))) (assign (v ?b) (+ (y) (* 0.6 (sin (h)))))`
	if isTracked {
		tracked, dropped = `(forall (?b - box) (when (held ?b) (and
			(assign (u ?b) (+ (x) (* ?d (cos (+ (h) (* 0.5 ?d ?bend)))) (* 0.6 (cos (+ (h) (* ?d ?bend))))))
			(assign (v ?b) (+ (y) (* ?d (sin (+ (h) (* 0.5 ?d ?bend)))) (* 0.6 (sin (+ (h) (* ?d ?bend)))))))))`, ""
	}
	return catalogtest.New(t, `(:types box wall) (:constants hull) (:predicates (held ?b - box) (busy))
		(:functions (x) (y) (h) (u ?b - box) (v ?b - box) (total-cost)) (:parameters-bound (<= -1 ?d 1) (<= -1 ?bend 1))
		(:constraints (and `+walls+`
		  (forall (?b - box) (always (or (held ?b) (not (touches (placed hull (x) (y) (h)) (placed ?b (u ?b) (v ?b)))))))))
		(:action go :parameters (?d ?bend - number) :effect (and `+roll("?d")+tracked+`))
		(:action take :parameters (?b - box)
		 :precondition (and (not (busy)) (<= (norm (- (+ (x) (* 0.6 (cos (h)))) (u ?b)) (- (+ (y) (* 0.6 (sin (h)))) (v ?b))) 0.05))
		 :effect (and (busy) (held ?b)))
		(:action leave :parameters (?b - box) :precondition (held ?b) :effect (and (not (busy)) (not (held ?b)) `+dropped+`))`,
		`(:objects front rear idle - box north south end - wall depot)
		(:regions `+aisle+` (front (circle 0 0 0.25)) (rear (circle 0 0 0.25)) (idle (circle 0 0 0.25)) (depot (rect -4 -1 -3 1)))
		(:init (= (x) -2) (= (y) 0) (= (h) 0) (= (u front) 0.5) (= (v front) 0) (= (u rear) 2) (= (v rear) 0) (= (u idle) -5) (= (v idle) 5))
		(:goal (and (not (busy)) (inside ((u rear) (v rear)) depot) `+alsoWanted+`)) (:metric minimize (total-cost))`)
}

func TestACargoInTheWayOfABodyIsPutAside(t *testing.T) {
	for _, isTracked := range []bool{true, false} {
		p, rough := staged(t, porter(t, isTracked, ""))
		if got, want := landmarksOf(p, rough), "take front, leave front, take rear, leave rear"; got != want {
			t.Errorf("tracked is %v: the landmarks are %q, want %q", isTracked, got, want)
		}
		if !isTracked {
			continue
		}
		// The way in is over 3.3 long, and that to the depot over 3.8.
		if cost := fitted(p, rough).Cost; cost < 7.1 || cost > 14 {
			t.Errorf("the cost is %v, want from 7.1 to 14", cost)
		}
	}
}

func TestACargoThatIsWantedWhereItWasIsPutBack(t *testing.T) {
	p, rough := staged(t, porter(t, true, `(<= (norm (- (u front) 0.5) (v front)) 0.1)`))
	if got, want := landmarksOf(p, rough), "take front, leave front, take rear, leave rear, take front, leave front"; got != want {
		t.Errorf("the landmarks are %q, want %q", got, want)
	}
}

func TestAReworkKeepsTheLandmarks(t *testing.T) {
	p, rough := staged(t, porter(t, true, ""))
	old := &round{Planner: p}
	old.split(rough.Draft)
	r := old.reopened(1, 3, stageManner, 12*work.Millisecond)
	if !r.run(1, 3) {
		t.Fatal("the stages have no other way")
	}
	if got, want := landmarksOf(p, r.rough()), landmarksOf(p, rough); got != want {
		t.Errorf("the landmarks are %q, want %q", got, want)
	}
	if slices.Equal(r.errands[1].end.Values, old.errands[1].end.Values) {
		t.Error("the box is put where it was")
	}
	for _, a := range p.axes {
		if gap := a.gap(r.errands[2].end.Values[a.fluent], old.errands[2].end.Values[a.fluent]); math.Abs(gap) > 1e-9 {
			t.Errorf("the new stages end %v from the old", gap)
		}
	}
}

// The bar leaves room for the hull's origin, but not for the hull. The other bar is in no one's way.
func TestAGateThatOnlyABodyTouchesIsOpened(t *testing.T) {
	c := catalogtest.New(t, `(:types bar wall) (:constants hull desk) (:predicates (down ?b - bar))
		(:functions (x) (y) (h) (total-cost)) (:parameters-bound (<= -1 ?d 1) (<= -1 ?bend 1))
		(:constraints (and `+walls+` (forall (?b - bar) (always (imply (down ?b) (not (touches (placed hull (x) (y) (h)) ?b)))))))
		(:action go :parameters (?d ?bend - number) :effect (and `+roll("?d")+`))
		(:action raise :parameters (?b - bar) :precondition (inside ((x) (y)) desk) :effect (and (not (down ?b)) (increase (total-cost) 1)))`,
		`(:objects near far - bar north south end - wall stall)
		(:regions `+aisle+` (near (rect 0.5 0 0.7 0.5)) (far (rect -6 4 -5 5)) (desk (circle -1.5 0 0.3)) (stall (circle 2.5 0 0.1)))
		(:init (= (x) -3) (= (y) 0) (= (h) 0) (down near) (down far)) (:goal (inside ((x) (y)) stall)) (:metric minimize (total-cost))`)
	p, rough := staged(t, c)
	if got := landmarksOf(p, rough); got != "raise near" {
		t.Errorf("the landmarks are %q, want the near bar raised", got)
	}
	if cost := fitted(p, rough).Cost; cost < 6.39 || cost > 6.5 {
		t.Errorf("the cost is %v, want 6.4", cost)
	}
}
