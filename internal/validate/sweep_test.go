package validate

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

func (m moments) contains(t float64) bool {
	passed := 0
	for _, c := range m {
		if c.before(cut{t, true}) {
			passed++
		}
	}
	return passed%2 == 1
}

func TestMomentsTellOpenEndsFromClosed(t *testing.T) {
	first, second := between(0, 0.5), between(0.5, 1)
	for name, test := range map[string]struct{ got, want moments }{
		"closed ranges share an end": {first.intersection(second), between(0.5, 0.5)},
		"their complements do not":   {first.complement().intersection(second.complement()), nil},
		"a range and its complement": {first.union(first.complement()), wholeStep},
		"one moment is missing":      {first.complement().union(second.complement()).complement(), between(0.5, 0.5)},
		"zero is reached at the end": {atMostZero(1, 0), between(1, 1)},
		"zero is left at the start":  {atMostZero(0, 1), between(0, 0)},
	} {
		if !slices.Equal(test.got, test.want) {
			t.Errorf("%s: got %v, want %v", name, test.got, test.want)
		}
	}
}

// randomCondition may use the zones ?z0 up to ?z(zones-1) and the vehicle ?v.
func randomCondition(random *rand.Rand, depth, zones int) string {
	zone := fmt.Sprintf("?z%d", random.IntN(zones))
	if depth == 0 {
		inside := "(inside ((x ?v) (y ?v)) " + zone + ")"
		relation := []string{"<", "<=", ">=", ">"}[random.IntN(4)]
		return []string{inside, inside, "(fixed " + zone + ")", "(lit " + zone + ")",
			fmt.Sprintf("(%s (- (x ?v) (* 0.5 (y ?v))) %d)", relation, random.IntN(10))}[random.IntN(5)]
	}
	part := func(zones int) string { return randomCondition(random, random.IntN(depth), zones) }
	switch kind := []string{"and", "and", "or", "imply", "not", "forall", "exists"}[random.IntN(7)]; kind {
	case "not":
		return "(not " + part(zones) + ")"
	case "forall", "exists":
		return fmt.Sprintf("(%s (?z%d - zone) %s)", kind, zones, part(zones+1))
	default:
		return "(" + kind + " " + part(zones) + " " + part(zones) + ")"
	}
}

// plainHolds is holds with every binding of every quantifier tried.
func plainHolds(s *scope, f *pddl.Formula) bool {
	part := func(i int) bool { return plainHolds(s, f.Parts[i]) }
	switch f.Kind {
	case pddl.Not:
		return !part(0)
	case pddl.Imply:
		return !part(0) || part(1)
	case pddl.And:
		return !slices.ContainsFunc(f.Parts, func(part *pddl.Formula) bool { return !plainHolds(s, part) })
	case pddl.Or:
		return slices.ContainsFunc(f.Parts, func(part *pddl.Formula) bool { return plainHolds(s, part) })
	case pddl.Forall:
		return !s.search(f.Variables, nil, false, func() bool { return !part(0) })
	case pddl.Exists:
		return s.search(f.Variables, nil, true, func() bool { return part(0) })
	default:
		return s.holds(f)
	}
}

// The filtered, exact sweep must agree with a plain look at every binding and at sampled moments.
func TestSweepAgreesWithSampling(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	partial := 0
	for range 300 {
		condition := randomCondition(random, 4, 1)
		problem := `(define (problem p) (:domain d) (:objects v w - vehicle a b c d e f - zone) (:goal (and))
			(:init (fixed a) (fixed d) (lit b) (= (x v) 0) (= (y v) 0) (= (x w) 9) (= (y w) 1)) (:regions`
		for _, zone := range "abcde" {
			problem += fmt.Sprintf(" (%c (circle %f %f 2))", zone, 10*random.Float64(), 10*random.Float64())
		}
		validator := load(t, `(define (domain d) (:types zone vehicle) (:predicates (fixed ?z - zone) (lit ?z - zone))
			(:functions (x ?v - vehicle) (y ?v - vehicle))
			(:action move :parameters (?z - zone ?x ?y - number)
				:effect (and (lit ?z) (forall (?v - vehicle) (and (assign (x ?v) ?x) (assign (y ?v) ?y)))))
			(:event e :parameters (?z0 - zone ?v - vehicle) :precondition `+condition+` :effect (and)))`, problem+"))")
		replay := validator.newReplay(nil)
		mover := replay.newScope()
		action, failure := mover.bind(steps(t, fmt.Sprintf("(move c %f %f)", 10*random.Float64(), 10*random.Float64()))[0])
		if failure != nil || mover.apply(action.Phases[0].Effects, nil) != nil {
			t.Fatal("the move fails")
		}

		event := validator.model.Events[0]
		formula := event.Phases[0].Condition
		s, found := replay.newScope(), map[string]moments{}
		s.sweeping = true
		s.search(event.Parameters, formula, true, func() bool {
			found[s.groundName(event)] = s.when(formula, true, asWritten)
			return false
		})
		s.search(event.Parameters, nil, true, func() bool {
			during := found[s.groundName(event)]
			if len(during) > 0 && !during.isWhole() {
				partial++
			}
			for range 10 {
				now := s.at(random.Float64())
				if want := plainHolds(now, formula); during.contains(now.moment) != want || now.holds(formula) != want {
					t.Fatalf("%s %s is %t at %v, but the sweep gives %v", s.groundName(event), condition, want, now.moment, during)
				}
			}
			return false
		})
	}
	if partial < 200 {
		t.Errorf("only %d conditions changed during the step", partial)
	}
}

// slalom is a plan along the lanes between the obstacles of a square grid.
func slalom(b *testing.B, side, length int) (*Validator, []plan.Step) {
	var objects, regions, facts, moves strings.Builder
	for i := range side * side {
		fmt.Fprintf(&objects, " o%d", i)
		fmt.Fprintf(&facts, " (obstacle o%d)", i)
		x, y := i%side*10, i/side*10
		fmt.Fprintf(&regions, " (o%d (polygon (%d %d) (%d %d) (%d %d)))", i, x+1, y-2, x+9, y+1, x+4, y+7)
	}
	for i := range length {
		if lane := i / (side + 1); i%(side+1) == side {
			moves.WriteString("(move v 0 10)")
		} else {
			fmt.Fprintf(&moves, "(move v %d 0)", 10-20*(lane%2))
		}
	}
	validator := load(b, `(define (domain d) (:types vehicle zone) (:predicates (intact ?v - vehicle) (obstacle ?z - zone))
		(:functions (x ?v - vehicle) (y ?v - vehicle) (total-cost))
		(:action move :parameters (?v - vehicle ?dx ?dy - number) :precondition (intact ?v)
			:effect (and (increase (x ?v) ?dx) (increase (y ?v) ?dy) (increase (total-cost) (norm ?dx ?dy))))
		(:event crash :parameters (?v - vehicle ?z - zone)
			:precondition (and (intact ?v) (obstacle ?z) (inside ((x ?v) (y ?v)) ?z)) :effect (not (intact ?v))))`,
		fmt.Sprintf(`(define (problem p) (:domain d) (:objects v - vehicle %s - zone) (:regions %s)
		(:init (intact v) (= (x v) 0) (= (y v) 7.5) %s) (:goal (intact v)) (:metric minimize (total-cost)))`, &objects, &regions, &facts))
	return validator, steps(b, moves.String())
}

func BenchmarkCheck(b *testing.B) {
	for _, size := range []struct{ side, length int }{{3, 40}, {71, 5000}} {
		b.Run(fmt.Sprintf("steps=%d/obstacles=%d", size.length, size.side*size.side), func(b *testing.B) {
			validator, steps := slalom(b, size.side, size.length)
			b.ReportAllocs()
			for b.Loop() {
				if verdict := validator.Check(steps); verdict.Failure != nil {
					b.Fatal(outcome(verdict))
				}
			}
		})
	}
}
