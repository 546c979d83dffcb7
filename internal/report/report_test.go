package report

import (
	"bytes"
	"encoding/xml"
	"errors"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/validate"
)

// The regions' names say nothing, or the wrong thing, about their roles.
const (
	domainText = `(define (domain d) (:types craft area)
	(:predicates (ok ?v - craft) (k1 ?a - area) (k2 ?a - area) (k3 ?a - area) (k4 ?a - area) (done ?a - area))
	(:functions (x ?v - craft) (y ?v - craft) (fees))
	(:constraints (forall (?v - craft ?a - area) (and
		(always (imply (k3 ?a) (inside ((x ?v) (y ?v)) ?a)))
		(always (or (not (k4 ?a)) (not (inside ((x ?v) (y ?v)) ?a)))))))
	(:action go :parameters (?v - craft ?dx ?dy - number) :precondition (ok ?v) :effect (and (increase (x ?v) ?dx) (increase (y ?v) ?dy)))
	(:action open :parameters (?a - area) :effect (not (k1 ?a)))
	(:action look :parameters (?v - craft ?a - area) :precondition (inside ((x ?v) (y ?v)) ?a) :effect (done ?a))
	(:event e1 :parameters (?v - craft ?a - area) :precondition (and (k1 ?a) (inside ((x ?v) (y ?v)) ?a)) :effect (not (ok ?v)))
	(:event e2 :parameters (?v - craft ?a - area) :precondition (and (k2 ?a) (inside ((x ?v) (y ?v)) ?a)) :effect (increase (fees) 1)))`
	problemText = `(define (problem p) (:domain d) (:objects u v - craft obstacle a1 gate a2 a3 a4 - area)
	(:regions (obstacle (rect 8 -1 10 1)) (a1 (circle 5 5 1)) (gate (rect 3 -1 4 1)) (a2 (circle 0 5 1)) (a3 (rect -20 -20 20 20)) (a4 (circle 9 9 1)))
	(:init (k1 a1) (k1 gate) (k2 a2) (k3 a3) (k4 a4) (ok u) (ok v) (= (x u) 0) (= (y u) 0) (= (x v) 0) (= (y v) 2) (= (fees) 0))
	(:goal (done obstacle)))`
)

func sceneOf(t *testing.T, planText string) *Scene {
	t.Helper()
	return pageOf(t, domainText, problemText, planText).Scene
}

func pageOf(t testing.TB, domainText, problemText, planText string) *Page {
	t.Helper()
	model, diagnostics := pddl.Load(&source.File{Text: domainText}, &source.File{Text: problemText})
	steps, err := plan.Read(&source.File{Text: planText})
	if diagnostics.Failed() || err != nil {
		t.Fatal(diagnostics, err)
	}
	verdict, trace := validate.New(model).Trace(steps)
	return &Page{Scene: NewScene(model, steps, verdict, trace), Steps: steps, Verdict: verdict, Trace: trace}
}

func TestSceneOfAValidPlan(t *testing.T) {
	want := &Scene{
		Title: "p", Caption: "4 steps, cost 15",
		Regions: []Region{
			{"obstacle", nil, Zone}, {"a1", nil, Obstacle}, {"gate", nil, Passed}, {"a2", nil, Trigger}, {"a3", nil, Fence}, {"a4", nil, Obstacle},
		},
		Routes: []Route{
			{"u", []Stop{{}, {At: geom.Point{X: 9}, Step: 2, Frame: 2}}},
			{"v", []Stop{{At: geom.Point{Y: 2}}, {At: geom.Point{Y: 8}, Step: 3, Frame: 3}}},
		},
		Marks: []Mark{
			{Kind: ActionMark, At: geom.Point{}, Step: 1, Text: "open gate"},
			{Kind: EventMark, At: geom.Point{Y: 4}, Step: 3, Text: "e2 v a2"},
			{Kind: ActionMark, At: geom.Point{X: 9}, Step: 4, Text: "look obstacle"},
		},
	}
	got := sceneOf(t, "(open gate) (go u 9 0) (go v 0 6) (look u obstacle)")
	if diff := cmp.Diff(want, got, cmpopts.IgnoreFields(Region{}, "Shape"), cmpopts.EquateApprox(0, 2e-6)); diff != "" {
		t.Error(diff)
	}
}

func TestSceneMarksWhereAPlanWentWrong(t *testing.T) {
	for text, want := range map[string]geom.Point{
		"(go u 9 0) (go u 1 0)":    {X: 3},
		"(go u 1 0) (look v gate)": {Y: 2},
		"(go v 1 0) (fly)":         {X: 1, Y: 2},
	} {
		scene := sceneOf(t, text)
		mark := scene.Marks[len(scene.Marks)-1]
		if mark.Kind != FailureMark || mark.At.Distance(want) > 2e-6 || !strings.HasPrefix(scene.Caption, "Invalid at step 2") {
			t.Errorf("%s gives %+v under %q", text, mark, scene.Caption)
		}
	}
}

func drawn(t *testing.T, scene *Scene) []string {
	t.Helper()
	return textsOf(t, func(w io.Writer) error { return WriteSVG(w, scene) })
}

// textsOf returns the texts of an SVG, which must be well formed and hold only finite numbers.
func textsOf(t *testing.T, write func(io.Writer) error) (texts []string) {
	t.Helper()
	var svg bytes.Buffer
	if err := write(&svg); err != nil {
		t.Fatal(err)
	}
	if text := svg.String(); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") || strings.Contains(text, "<script") {
		t.Fatalf("bad picture:\n%s", text)
	}
	for decoder := xml.NewDecoder(&svg); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		} else if err != nil {
			t.Fatal(err)
		}
		if text, isText := token.(xml.CharData); isText {
			texts = append(texts, string(text))
		}
	}
}

func TestSVGShowsLabelsAndLegend(t *testing.T) {
	texts := drawn(t, sceneOf(t, "(open gate) (go u 9 0) (go v 0 6) (look u obstacle)"))
	for _, want := range []string{"open gate", "look obstacle", "e2 v a2", "u", "v", "start", "zone", "fence", "event region"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the picture lacks %q", want)
		}
	}
}

func TestNamesStayText(t *testing.T) {
	const name = `<script>&"'`
	scene := sceneOf(t, "(go u 9 0)")
	scene.Title, scene.Caption, scene.Routes[0].Name, scene.Regions[0].Name, scene.Marks[0].Text = name, name+"\x00", name, name, name
	if texts := drawn(t, scene); !slices.Contains(texts, name) {
		t.Errorf("the picture lacks the name: %q", texts)
	}
}

func TestSVGOfDegenerateScenes(t *testing.T) {
	for _, ends := range [][]geom.Point{
		nil, {{}}, {{X: 1e9, Y: 1e9}}, {{}, {X: 5}}, {{}, {Y: 5}}, {{}, {X: 1e-300}}, {{X: -1e308}, {X: 1e308, Y: 1e308}}, {{X: 1e300}},
	} {
		route := Route{Name: "r"}
		for _, end := range ends {
			route.Stops = append(route.Stops, Stop{At: end})
		}
		if texts := drawn(t, &Scene{Title: "t", Routes: []Route{route}}); slices.Contains(texts, "start") != (len(ends) > 0) {
			t.Errorf("%v gives %q", ends, texts)
		}
	}
}

func TestLabelsNeverOverlap(t *testing.T) {
	v := newView(geom.BoxOf(geom.Point{}, geom.Point{X: 10, Y: 10}))
	labels := newLabeller(&Scene{}, v, nil)
	var placed []geom.Box
	for i := range 40 {
		anchor := v.onPage(geom.Point{X: float64(i%3) / 4, Y: float64(i) / 10})
		if box, found := labels.beside(anchor, geom.Point{X: 90, Y: 20}, false, 12, 40, 80); found {
			if slices.ContainsFunc(placed, box.Meets) || !v.frame.Contains(box.Min) || !v.frame.Contains(box.Max) {
				t.Errorf("label %d at %v has no room", i, box)
			}
			placed = append(placed, box)
		}
	}
	if len(placed) < 15 {
		t.Errorf("only %d labels were placed", len(placed))
	}
}
