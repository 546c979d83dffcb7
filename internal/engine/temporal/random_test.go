package temporal_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/work"
)

// randomTask returns a small timed task in which anything may be read or changed at either end of a step.
func randomTask(random *rand.Rand) (domain, problem string) {
	const facts, actions = 6, 6
	fact := func() string { return fmt.Sprintf("(f%d)", random.IntN(facts)) }
	literal := func() string {
		if random.IntN(3) == 0 {
			return "(not " + fact() + ")"
		}
		return fact()
	}
	some := func(most int, one func() string) string {
		parts := make([]string, random.IntN(most+1))
		for i := range parts {
			parts[i] = one()
		}
		return strings.Join(parts, " ")
	}
	oneOf := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	domain = "(:predicates (f0) (f1) (f2) (f3) (f4) (f5) (g0) (g1) (g2) (window)) (:functions (n))"
	for i := range actions {
		conditions := some(3, func() string {
			test := oneOf(literal(), literal(), literal(), "(window)", "(>= (n) 1)", "(<= (n) 1)", "(or "+literal()+" "+literal()+")")
			return "(" + oneOf("at start", "over all", "at end") + " " + test + ")"
		})
		effects := some(4, func() string { return "(" + oneOf("at start", "at end") + " " + literal() + ")" })
		count := oneOf("", "", "(at start (increase (n) 1))", "(at end (decrease (n) 1))", "(at start (increase (n) 1)) (at end (decrease (n) 1))")
		duration := oneOf("(= ?duration 1)", "(= ?duration 2)", "(= ?duration 5)", "(and (>= ?duration 1) (<= ?duration 4))")
		domain += fmt.Sprintf("\n(:durative-action a%d :parameters () :duration %s :condition (and %s) :effect (and %s %s (at end (g%d))))",
			i, duration, conditions, effects, count, i%3)
	}
	time := 0
	timed := some(4, func() string {
		time += 1 + random.IntN(3)
		return fmt.Sprintf("(at %d %s)", time, oneOf("(window)", "(window)", "(not (window))", literal()))
	})
	return domain, fmt.Sprintf("(:init (= (n) 0) %s %s) (:goal (and (g0) (g1) (g2) %s)) (:metric minimize (total-time))", some(4, fact), timed, some(1, literal))
}

func TestEveryPlanOfferedIsValid(t *testing.T) {
	const tasks = 24
	solved := 0
	for seed := range uint64(tasks) {
		domain, problem := randomTask(rand.New(rand.NewPCG(seed, 0)))
		r := solve(t, planTimed, domain, problem, engine.Options{Budget: work.Millisecond, Sequential: seed%5 == 0})
		if r.refused != nil {
			t.Errorf("seed %d: %s\nfor %s\n%s", seed, r.refused[0], domain, problem)
		}
		if !math.IsNaN(r.cost) {
			solved++
		}
	}
	if solved < tasks/4 {
		t.Errorf("only %d of %d tasks were solved", solved, tasks)
	}
}
