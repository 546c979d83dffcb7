package report

import (
	"bytes"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"
)

// An arm of two links on a cart swings past a post.
const (
	armDomain = `(define (domain d) (:constants upper lower post) (:functions (x) (y) (a) (b))
	(:constraints (always (and (not (touches (placed upper (x) (y) (a)) post))
		(not (touches post (placed lower (+ (x) (* 2 (cos (a)))) (+ (y) (* 2 (sin (a)))) (+ (a) (b))))))))
	(:action roll :parameters (?by - number) :effect (and (increase (x) ?by) (increase (y) 0)))
	(:action swing :parameters (?a ?b - number) :effect (and (increase (a) ?a) (increase (b) ?b))))`
	armProblem = `(define (problem p) (:domain d) (:regions (upper (rect 0 -0.1 2 0.1)) (lower (rect 0 -0.1 1 0.1)) (post (circle 0 5 1)))
	(:init (= (x) 0) (= (y) 0) (= (a) 0) (= (b) 0)) (:goal (and)))`
	armPlan = "(roll 1) (swing 3 1)"
)

func TestBodiesAreDrawnAlongThePlan(t *testing.T) {
	page := pageOf(t, armDomain, armProblem, armPlan)
	scene := page.Scene
	if len(scene.Regions) != 1 || scene.Regions[0].Role != Obstacle || len(scene.Bodies) != 2 || len(scene.Routes) != 1 || len(scene.Marks) > 0 {
		t.Fatalf("got %+v", scene)
	}
	if page.Verdict.Cost != 2 {
		t.Errorf("the cost is %v, but with no `inside` it is the number of steps", page.Verdict.Cost)
	}
	// Half way through the swing, the elbow is on its circle.
	lower := page.data().Bodies[1]
	at := slices.Index(lower.At, 1.5)
	if at < 0 || math.Hypot(lower.X[at]-1-2*math.Cos(1.5), lower.Y[at]-2*math.Sin(1.5)) > 1e-9 || lower.Heading[at] != 2 {
		t.Errorf("the lower link goes %+v", lower)
	}
	var picture bytes.Buffer
	if err := WriteSVG(&picture, scene); err != nil || strings.Count(picture.String(), "<title>lower</title>") != len(lower.Outlines) || len(lower.Outlines) < 10 {
		t.Errorf("%v, with %d outlines:\n%s", err, len(lower.Outlines), &picture)
	}
}

func testBodies(b browser) {
	b.open(pageOf(b, armDomain, armProblem, armPlan))
	b.press("#steps", kb.Home)
	start := b.find(routeColours[0])
	b.press("#steps", kb.End)
	if end := b.find(routeColours[0]); end.X >= start.X {
		b.Errorf("the arm is at %v and then at %v, but it swings to the left", start, end)
	}
}
