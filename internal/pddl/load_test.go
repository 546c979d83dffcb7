package pddl

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan/internal/source"
)

func loadText(domain, problem string) (*Model, source.Diagnostics) {
	return Load(&source.File{Name: "domain", Text: domain}, &source.File{Name: "problem", Text: problem})
}

// mustLoad allows no warning either.
func mustLoad(t testing.TB, domain, problem string) *Model {
	t.Helper()
	m, diagnostics := loadText(domain, problem)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	return m
}

func samples(t testing.TB) (texts [2]string) {
	t.Helper()
	for i, path := range []string{"testdata/domain.pddl", "testdata/problem.pddl"} {
		f, err := source.Read(path)
		if err != nil {
			t.Fatal(err)
		}
		texts[i] = f.Text
	}
	return texts
}

// numbered repeats a format with each number below count.
func numbered(format string, count int) string {
	var text []byte
	for i := range count {
		text = fmt.Appendf(text, format, i)
	}
	return string(text)
}

// describe writes out all that a model means, a line to an item.
func describe(m *Model) (lines []string) {
	add := func(format string, args ...any) { lines = append(lines, fmt.Sprintf(format, args...)) }
	for _, o := range m.Objects {
		switch {
		case o.Shape == nil:
			add("object %s", o.Name)
		case o.Shape.Rings == nil:
			add("object %s: disc %g %g %g", o.Name, o.Shape.Centre.X, o.Shape.Centre.Y, o.Shape.Radius)
		default:
			add("object %s: %d corners, %d holes", o.Name, len(o.Shape.Rings[0]), len(o.Shape.Rings)-1)
		}
	}
	for i, actions := range [][]*Action{m.Actions, m.Events} {
		for _, a := range actions {
			add("%s %s%s", []string{"action", "event"}[i], a.Name, describeVariables(a.Parameters))
			for _, phase := range a.Phases {
				add("  if %s", m.FormulaText(phase.Condition, nil))
				add("  do%s", describeEffects(m, phase.Effects))
			}
		}
	}
	for _, f := range m.Always {
		add("always %s", m.FormulaText(f, nil))
	}
	for _, fact := range m.Facts {
		add("init %s", m.AtomText(m.Predicates, fact, nil))
	}
	for _, v := range m.Values {
		add("init %s = %g", m.AtomText(m.Functions, v.Fluent, nil), v.Value)
	}
	add("goal %s", m.FormulaText(m.Goal, nil))
	if m.Metric != nil {
		add("metric %s, maximize %t", m.NumberText(m.Metric, nil), m.Maximize)
	}
	return lines
}

func describeVariables(variables []*Variable) (text string) {
	for _, v := range variables {
		if v.Real {
			text += fmt.Sprintf(" %s/%d[%g,%g]", v.Name, v.Slot, v.Low, v.High)
		} else {
			text += fmt.Sprintf(" %s#%d%v", v.Name, v.Slot, v.Objects)
		}
	}
	return text
}

func describeEffects(m *Model, effects []*Effect) (text string) {
	signs := map[EffectKind]string{Add: "+", Delete: "-", Assign: "=", Increase: "+=", Decrease: "-=", ScaleUp: "*=", ScaleDown: "/="}
	for _, e := range effects {
		switch e.Kind {
		case Add, Delete:
			text += " " + signs[e.Kind] + m.AtomText(m.Predicates, e.Atom, nil)
		case When:
			text += " when " + m.FormulaText(e.Condition, nil) + " {" + describeEffects(m, e.Parts) + " }"
		case ForEach:
			text += " each" + describeVariables(e.Variables) + " {" + describeEffects(m, e.Parts) + " }"
		default:
			text += " " + m.AtomText(m.Functions, e.Atom, nil) + signs[e.Kind] + m.NumberText(e.Amount, nil)
		}
	}
	return text
}

const sampleMeaning = `object harbour: 4 corners, 0 holes
object skiff
object wreck: disc 30 0 1.5
object shoal: 4 corners, 1 holes
action sail ?vx/0[-10,10] ?v#0[1] ?vy/1[-2.5,2.5] ?d/2[0,+Inf]
  if (and (afloat ?v) (<= (norm ?vx ?vy) 2))
  do (x ?v)+=(* ?vx ?d) (y ?v)+=(* ?vy ?d) (fuel ?v)-=?d (total-cost)+=?d
action look ?v#0[1]
  if (exists (?z - zone) (and (not (= ?z harbour)) (inside ((x ?v) (y ?v)) ?z)))
  do each ?z#2[0 2 3] { when (inside ((x ?v) (y ?v)) ?z) { +(seen ?z) } }
action refuel ?v#0[1] ?rate/0[-Inf,+Inf] ?duration/1[0,+Inf]
  if (and (<= ?duration 8) (afloat ?v))
  do -(seen harbour)
  if (and (inside ((x ?v) (y ?v)) harbour))
  do (fuel ?v)+=(* ?duration ?rate)
  if (and (<= (fuel ?v) 100))
  do (total-cost)+=?duration
event ground ?v#0[1] ?z#1[0 2 3]
  if (and (afloat ?v) (reef ?z) (inside ((x ?v) (y ?v)) ?z))
  do -(afloat ?v)
always (forall (?v - vehicle) (>= (fuel ?v) 0))
init (afloat skiff)
init (reef shoal)
init (x skiff) = 0
init (y skiff) = -0.5
init (fuel skiff) = 20
init (total-cost) = 0
goal (and (seen wreck) (afloat skiff))
metric (+ (total-cost) (* 0.1 (total-time))), maximize false`

func TestEverySpellingMeansTheSame(t *testing.T) {
	texts := samples(t)
	swap := func(pairs ...string) func(string) string { return strings.NewReplacer(pairs...).Replace }
	for name, respell := range map[string]func(string) string{
		"as written":           func(s string) string { return s },
		"upper case":           strings.ToUpper,
		"tabs":                 swap(" ", "\t"),
		"non-breaking spaces":  swap(" ", "\u00a0"),
		"zero-width spaces":    swap("(", "\u200b("),
		"few spaces":           swap(" (", "(", " - ", " -", "afloat ?", "afloat?", "?vx ?", "?vx?"),
		"Unicode minus":        swap("-", "\u2212"),
		"en dash":              swap(" -", " \u2013"),
		"exponents":            swap("2.5", "25E-1", " 20)", " +2e+1)", "0.5", ".5", " 30 ", " 30. "),
		"computed numbers":     swap("-0.5", "(- (/ 1 2))", " 20)", " (* 2 (+ (norm 3 4) (- 7 2))))", "1.5)", "(sqrt 2.25))"),
		"real":                 swap("number", "real"),
		"double-struck R":      swap("number", "ℝ"),
		"signs":                swap("inside", "∈", "<=", "≤", ">=", "≥"),
		":parameters_bounds":   swap(":parameters-bound", ":parameters_bounds"),
		":parameter-bounds":    swap(":parameters-bound", ":parameter-bounds"),
		"infix bounds":         swap("(<= -10 ?vx 10)", "(-10 <= ?vx <= 10)", "(>= ?d 0)", "(?d >= 0)"),
		"tight infix bounds":   swap("(<= -10 ?vx 10)", "(-10≤?vx≤10)", "(>= ?d 0)", "(0<=?d)"),
		"falling bounds":       swap("(<= -10 ?vx 10)", "(>= 10 ?vx -10)", "(>= ?d 0)", "(∞ ≥ ?d ≥ 0)"),
		"one-sided bounds":     swap("(<= -10 ?vx 10)", "(and (<= ?vx 10) (<= -10 ?vx))", "(>= ?d 0)", "(<= 0 ?d inf) (>= ?rate -inf)"),
		"no parentheses":       swap("(total-cost)", "total-cost", "(total-time)", "total-time"),
		"untyped control":      swap("(?d - number)", "(?d)"),
		"implicit total-cost":  swap("(total-cost) - number", ""),
		"no requirements":      swap("(:requirements", ";"),
		"undeclared supertype": swap("vehicle zone)", "zone)"),
		"package line":         swap("(define", "(in-package \"PDDL\") (define"),
		"repeats in init":      swap("(reef shoal)", "(reef shoal) (and (reef shoal) (not (reef wreck)))"),
		"closed ring":          swap("(10 9) (hole", "(10 9) (10 -9) (hole"),
		"types last":           swap("(:types boat - vehicle\n          vehicle zone)", "", "(afloat ?v))))\n", "(afloat ?v))) (:types boat - vehicle zone))"),
	} {
		t.Run(name, func(t *testing.T) {
			domain, problem := respell(texts[0]), respell(texts[1])
			if name != "as written" && domain == texts[0] && problem == texts[1] {
				t.Fatal("nothing was respelt")
			}
			m := mustLoad(t, domain, problem)
			if diff := cmp.Diff(strings.Split(sampleMeaning, "\n"), describe(m)); diff != "" {
				t.Error(diff)
			}
			if m.Slots != 3 || m.Domain != "survey" || m.Problem != "bay" {
				t.Errorf("got %d slots, domain %q, problem %q", m.Slots, m.Domain, m.Problem)
			}
		})
	}
}

func TestMeanings(t *testing.T) {
	for _, c := range []struct{ name, domain, problem, want string }{
		{
			"either, and two supertypes", "(:types a b - top c - (either a b) e) (:action go :parameters (?x - (either a e) ?y - b ?z - top))",
			"(:objects e1 - e a1 - a b1 - b c1 - c) (:goal ())", "action go ?x#0[0 1 3] ?y#1[2 3] ?z#2[1 2 3]",
		},
		{"cyclic types", "(:types a - b b - a) (:action go :parameters (?x - a))", "(:objects o - b) (:goal ())", "action go ?x#0[0]"},
		{"number as a type", "(:types number) (:action go :parameters (?n - number))", "(:objects one - number) (:goal ())", "action go ?n#0[0]"},
		{
			"a variable of a supertype", "(:types a - top) (:predicates (p ?x - a))",
			"(:goal (exists (?x - top) (p ?x)))", "goal (exists (?x - top) (p ?x))",
		},
		{
			"keywords as predicates", "(:predicates (at ?x ?y) (name ?x) (inside ?x ?y) (assign ?x ?y) (over ?x ?y))" +
				"(:constants start all) (:action go :precondition (inside start all) :effect (and (assign start all) (at start all) (over all all)))",
			"(:init (at start all) (name all)) (:goal ())", "  do +(assign start all) +(at start all) +(over all all)",
		},
		{
			"inside in both senses", "(:predicates (inside ?x ?y)) (:functions x y)",
			"(:objects a) (:regions (a (rect 0 0 1 1))) (:goal (or (inside a a) (inside (x y) a)))", "goal (or (inside a a) (inside ((x) (y)) a))",
		},
		{
			"one name as predicate, function and object", "(:predicates (on)) (:functions (on)) (:constants on off)",
			"(:goal (and (on) (= (on) 1) (= on 2) (= on off)))", "goal (and (on) (= (on) 1) (= (on) 2) (= on off))",
		},
		{
			"names that start with a digit", "(:predicates (2d ?x)) (:functions (3d ?x))",
			"(:objects 1 2a) (:goal (and (2d 1) (= (3d 1) 1) (= 1 2a)))", "goal (and (2d 1) (= (3d 1) 1) (= 1 2a))",
		},
		{"a function hides a built-in", "(:functions (max ?x) (pi))", "(:objects a) (:goal (< (max a) pi))", "goal (< (max a) (pi))"},
		{"pi", "", "(:goal (< (min pi (pi) 1e20) 0))", "goal (< (min 3.141592653589793 3.141592653589793 1e+20) 0)"},
		{"a given total-cost", "", "(:init (= (total-cost) 4)) (:goal ())", "init (total-cost) = 4\ngoal"},
		{"maximize", "(:functions (f))", "(:goal ()) (:metric maximize (- f))", "metric (- (f)), maximize true"},
		{
			"scaling", "(:functions (f) (g)) (:action go :effect (and (scale-up f 2) (and (scale-down (g) f) ())))",
			"(:goal ())", "  do (f)*=2 (g)/=(f)",
		},
		{
			"a problem's bound replaces both ends",
			"(:functions f) (:parameters-bound (<= 1 ?a 2)) (:action go :control (?a ?b) :effect (assign f (+ ?a ?b)))",
			"(:parameters-bound (<= ?a 5) (= ?b 3)) (:goal ())", "action go ?a/0[-Inf,5] ?b/1[3,3]",
		},
		{
			"a duration is never negative", "(:durative-action go :duration ())",
			"(:parameters-bound (<= -5 ?duration 5)) (:goal ())", "action go ?duration/0[0,5]",
		},
		{
			"quantified constraints", "(:predicates (p ?x) (q ?x))",
			"(:constraints (forall (?x) (and (always (p ?x)) (always (q ?x))))) (:goal ())",
			"always (forall (?x - object) (p ?x))\nalways (forall (?x - object) (q ?x))",
		},
		{
			"quantifiers and when across phases", `(:predicates (p ?x)) (:functions (f ?x)) (:durative-action go
				:duration (and (at start (>= ?duration 1)) (at end (<= ?duration 2)))
				:condition (forall (?x) (and (at start (p ?x)) (over all (p ?x))))
				:effect (forall (?y) (and (over all (decrease (f ?y) #t)) (when (at end (p ?y)) (at end (not (p ?y)))))))`,
			"(:goal ())", `  if (and (>= ?duration 1) (forall (?x - object) (and (p ?x))))
  do
  if (and (forall (?x - object) (and (p ?x))))
  do each ?y#1[] { (f ?y)-=?duration }
  if (and (<= ?duration 2))
  do each ?y#1[] { when (and (p ?y)) { -(p ?y) } }`,
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			m := mustLoad(t, "(define (domain d) "+c.domain+")", "(define (problem p) "+c.problem+")")
			if got := strings.Join(describe(m), "\n"); !strings.Contains(got, c.want) {
				t.Errorf("want %q in:\n%s", c.want, got)
			}
		})
	}
}

func TestDomainAlone(t *testing.T) {
	m, diagnostics := Load(&source.File{Name: "domain", Text: samples(t)[0]}, nil)
	if len(diagnostics) > 0 {
		t.Fatal(diagnostics)
	}
	if vx, d := m.Actions[0].Parameters[0], m.Actions[0].Parameters[3]; vx.Low != -1 || vx.High != 1 || !math.IsInf(d.Low, -1) {
		t.Errorf("got bounds %v and %v", vx, d)
	}
	if goal := m.FormulaText(m.Goal, nil); goal != "(and)" {
		t.Errorf("got goal %s", goal)
	}
}

func TestManualExample(t *testing.T) {
	manual, err := source.Read("../../docs/language.md")
	if err != nil {
		t.Fatal(err)
	}
	parts := strings.Split(strings.ReplaceAll(manual.Text, "```lisp", "```"), "```")
	if m := mustLoad(t, parts[1], parts[3]); len(m.Actions) != 2 || len(m.Events) != 1 {
		t.Errorf("got %q", describe(m))
	}
}

func TestBindingInText(t *testing.T) {
	m := mustLoad(t, `(define (domain d) (:constants a b) (:predicates (p ?x ?y))
		(:action go :parameters (?x ?y) :precondition (and (forall (?x) (p ?x ?y)) (p ?x ?y))))`, "(define (problem p) (:goal ()))")
	condition := m.Actions[0].Phases[0].Condition
	for want, binding := range map[string][]ObjectID{
		"(and (forall (?x - object) (p ?x b)) (p a b))":   {0, 1, 0},
		"(and (forall (?x - object) (p ?x a)) (p ?x a))":  {-1, 0},
		"(and (forall (?x - object) (p ?x ?y)) (p b ?y))": {1},
	} {
		if got := m.FormulaText(condition, binding); got != want {
			t.Errorf("with %v got %s, want %s", binding, got, want)
		}
	}
}

// BenchmarkLoad reads the sample domain with problems of ten facts or values to each object.
func BenchmarkLoad(b *testing.B) {
	domain := strings.Replace(samples(b)[0], "(:predicates", "(:functions (gap ?a ?b - zone)) (:predicates (link ?a ?b - zone)", 1)
	for _, objects := range []int{10, 1000, 10_000} {
		var init []byte
		for i := range 5 * objects {
			init = fmt.Appendf(init, "(link z%d z%d) (= (gap z%[1]d z%d) %d.5)\n", i/5, (i/5+i%5)%objects, i)
		}
		problem := fmt.Sprintf("(define (problem p) (:objects %s - zone) (:regions (harbour (circle 0 0 1)) %s) (:init %s) (:goal (and %s)))",
			numbered("z%d ", objects), numbered("(z%d (rect %[1]d 0 -1 1))\n", objects), init, numbered("(seen z%d)", objects))
		b.Run(fmt.Sprintf("objects=%d", objects), func(b *testing.B) {
			b.ReportAllocs()
			b.SetBytes(int64(len(domain) + len(problem)))
			for b.Loop() {
				mustLoad(b, domain, problem)
			}
		})
	}
}
