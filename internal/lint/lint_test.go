package lint

import (
	"fmt"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/task"
)

// findingsOf puts the actions at the start of the domain's line 2, and the metric in the problem's.
func findingsOf(t *testing.T, actions, metric string) string {
	t.Helper()
	model, diagnostics := pddl.Load(
		&source.File{Name: "d", Text: "(define (domain d) (:types tool) (:predicates (p) (q) (done)) (:functions (gain) (fuel) (x) (fixed))\n" +
			actions + " (:action finish :precondition (and (>= (fuel) 0) (<= (x) 9)) :effect (done)))"},
		&source.File{Name: "p", Text: "(define (problem p) (:domain d) (:init (= (gain) 0) (= (fuel) 5) (= (x) 0) (= (fixed) 1)) (:goal (done))\n" +
			metric + ")"})
	if diagnostics.Failed() {
		t.Fatal(diagnostics)
	}
	ground, err := task.Ground(t.Context(), model)
	if err != nil {
		t.Fatal(err)
	}
	var lines []string
	for _, finding := range Find(ground) {
		lines = append(lines, fmt.Sprintf("%s:%d:%d: %s", finding.At.File, finding.At.Line, finding.At.Column, finding.Message))
	}
	return strings.Join(lines, "\n")
}

func TestActionsThatNeverApply(t *testing.T) {
	const never = "d:2:1: the action a can never apply in this problem: "
	for actions, want := range map[string]string{
		"(:action a :parameters (?t - tool) :effect (p))":                                                       never + "there is no object of the type tool for ?t",
		"(:action a :precondition (and (done) (q)) :effect (p))":                                                never + "it needs a fact of q, and neither :init nor any effect gives one",
		"(:action a :precondition (p) :effect (p))":                                                             never + "no state that can be reached lets it",
		"(:action a :precondition (> (fixed) 2) :effect (p))":                                                   never + "no state that can be reached lets it",
		"(:action a :precondition (or (done) (q)) :effect (p))":                                                 "",
		"(:action a :precondition (q) :effect (p)) (:event e :precondition (and (done) (not (q))) :effect (q))": "",
	} {
		if got := findingsOf(t, actions, ""); got != want {
			t.Errorf("%s\n got %q\nwant %q", actions, got, want)
		}
	}
}

func TestMetricThatNothingChanges(t *testing.T) {
	const earn, same = "(:action a :effect (increase (gain) 1))", "p:2:19: nothing changes the metric, so every plan costs the same"
	for metric, want := range map[string]string{
		"(:metric minimize (fixed))": same, "(:metric minimize (* 0 (gain)))": same,
		"(:metric minimize (+ (fixed) (gain)))": "", "(:metric minimize (total-time))": "", "": "",
	} {
		if got := findingsOf(t, earn, metric); got != want {
			t.Errorf("%s\n got %q\nwant %q", metric, got, want)
		}
	}
}

func TestMetricWithoutEnd(t *testing.T) {
	const (
		endless   = "p:2:19: the metric can improve without end: "
		repeats   = endless + "(a) improves it, and nothing limits how often"
		boundless = endless + "nothing limits ?n in (a)"
		withN     = ":parameters (?n - number) "
		once      = ":precondition (not (p)) :effect (and (p) "
	)
	for action, want := range map[string]string{
		":effect (increase (gain) 1)":                                        repeats,
		":precondition (done) :effect (and (p) (increase (gain) 1))":         repeats,
		withN + ":effect (and (increase (x) ?n) (increase (gain) (abs ?n)))": repeats,
		withN + once + "(increase (gain) ?n))":                               boundless,
		withN + once + "(decrease (gain) ?n))":                               boundless,

		":effect (decrease (gain) 1)":                                                                   "",
		once + "(increase (gain) 1))":                                                                   "",
		":precondition (< (gain) 9) :effect (increase (gain) 1)":                                        "",
		":effect (and (decrease (fuel) 1) (increase (gain) 1))":                                         "",
		":effect (increase (gain) (/ (- 9 (gain)) 2))":                                                  "",
		":effect (when (not (p)) (and (p) (increase (gain) 1)))":                                        "",
		":effect (assign (gain) 1)":                                                                     "",
		withN + ":effect (and (increase (x) ?n) (increase (gain) ?n))":                                  "",
		withN + ":effect (and (decrease (fuel) (* ?n ?n)) (increase (gain) (abs ?n)))":                  "",
		withN + once + "(increase (gain) (- ?n (* ?n ?n))))":                                            "",
		withN + ":precondition (and (not (p)) (<= ?n 3)) :effect (and (p) (increase (gain) ?n))":        "",
		withN + ":precondition (= (x) 0) :effect (and (increase (x) ?n) (increase (gain) (abs ?n)))":    "",
		":effect (increase (gain) 1)) (:event cap :precondition (> (gain) 3) :effect (assign (gain) 0)": "",
	} {
		if got := findingsOf(t, "(:action a "+action+")", "(:metric maximize (gain))"); got != want {
			t.Errorf("%s\n got %q\nwant %q", action, got, want)
		}
	}
}

func TestTimedTasks(t *testing.T) {
	const grow = "(:process grow :precondition (done) :effect (increase (gain) #t))"
	const inner = `(:durative-action inner :duration (= ?duration 1) :condition (at end (p)) :effect (at start (not (p))))
		(:action help :effect (p))`
	for _, c := range []struct{ sections, metric, want string }{
		{grow, "(:metric minimize (gain))", ""},
		{grow, "(:metric minimize (total-time))", ""},
		{grow, "(:metric minimize (fuel))", "p:2:19: nothing changes the metric, so every plan costs the same"},
		{inner, "", ""},
		{"(:process grow :precondition (q) :effect (increase (gain) #t))", "",
			"d:2:1: the process grow can never be active in this problem: it needs a fact of q, and neither :init nor any effect gives one"},
	} {
		if got := findingsOf(t, c.sections, c.metric); got != c.want {
			t.Errorf("%s %s:\n got %s\nwant %s", c.sections, c.metric, got, c.want)
		}
	}
}
