package validate

import (
	"fmt"
	"strings"
	"testing"
)

// A zone is lit if the point is in it, or if a lit zone feeds it.
const lighting = `(:predicates (feeds ?a ?b - zone)) (:action join :parameters (?a ?b - zone) :effect (feeds ?a ?b))
	(:action part :parameters (?a ?b - zone) :effect (not (feeds ?a ?b)))
	(:derived (lit ?z - zone) (inside ((x) (y)) ?z))
	(:derived (lit ?z - zone) (exists (?w - zone) (and (feeds ?w ?z) (lit ?w))))
	(:derived (dark ?z - zone) (or (not (lit ?z)) (exists (?w - zone) (and (hot ?w) (dark ?w)))))`

// doubling defines each of many predicates by two uses of the last.
func doubling() string {
	var rules strings.Builder
	rules.WriteString("(:derived (d0) (p))")
	for i := range 60 {
		fmt.Fprintf(&rules, "(:derived (d%d) (and (d%d) (or (q) (d%[2]d))))", i+1, i)
	}
	return rules.String()
}

var derivedReplays = []replayCase{
	{"written out", world{domain: `(:derived (safe ?z - zone) (not (exists (?w - zone) (and (hot ?w) (not (= ?w ?z))))))
		(:derived (calm ?w - zone) (and (safe ?w) (< (x) 1)))
		(:action rest :parameters (?z - zone) :precondition (calm ?z))`, init: "(hot left)"}, map[string]string{
		"(rest left)":            "cost 1.",
		"(rest ball)":            "(calm ball) is false, since (hot left) is true; (= left ball) is false",
		"(move 2 0) (rest left)": "(calm left) is false, since (< (x) 1) is false, with (x) = 2",
	}},
	{"a rule for one type", world{domain: `(:predicates (good ?o)) (:derived (good ?z - zone) (hot ?z)) (:derived (good ?t - thing) (p))
		(:action use :parameters (?o) :precondition (good ?o))` + raise, init: "(hot left)", goal: "(good left)"}, map[string]string{
		"(use left)": "cost 1.", "(use it)": "(good it) is false", "(raise) (use it)": "cost 2.", "(raise) (use ball)": "(good ball) is false",
	}},
	{"a named region is swept", world{domain: `(:derived (aground) (inside ((x) (y)) left))`, problem: "(:constraints (always (not (aground))))"},
		map[string]string{"(move 9 0)": "a constraint is broken: (aground) is true, since (inside ((x) (y)) left) is true"}},
	{"a chain that would double", world{domain: doubling() + raise, goal: "(d60)"}, map[string]string{"(raise)": "cost 1.", "": "(d60) is false"}},
	{"recursion", world{domain: lighting, goal: "(lit bare) (dark right)", problem: costIs}, map[string]string{
		"(move 3 0) (join left ball) (join ball bare)":                  "cost 1.",
		"(join ball bare) (join bare ball)":                             "(lit bare) is false",
		"(move 3 0) (join left ball) (join ball bare) (part left ball)": "(lit bare) is false",
		"(move 3 0) (join left bare) (join bare right)":                 "(dark right) is false",
	}},
	{"recursion at every moment", world{domain: lighting + watching("(lit bare)").domain, init: "(feeds left ball) (feeds ball bare)", problem: makespan},
		map[string]string{
			"0: (move 3 0) 1: (watch) [2] 1: (push 1) [2]":                      "step 2 at 2.000001: an `over all` condition fails: (lit bare) is false",
			"0: (move 3 0) 0: (join right ball) 1: (watch) [2] 1: (push 1) [2]": "cost 3.",
		}},
}

func TestDerivedPredicates(t *testing.T) { checkReplays(t, derivedReplays) }

func TestADerivedFactReadsItsGrounds(t *testing.T) {
	validator := world{domain: lighting + wait + "(:action need :precondition (dark bare))"}.validator(t)
	warnings := validator.Warnings(steps(t, "0: (join left ball) 0: (need)"))
	if len(warnings) != 1 || !strings.Contains(warnings[0].Reason, "reads (feeds left ball)") {
		t.Errorf("got %v", warnings)
	}
}
