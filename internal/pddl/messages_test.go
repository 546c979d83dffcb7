package pddl

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/mxplan/mxplan/internal/source"
)

// expectation matches a comment that gives a severity, the text at the caret, and the message.
// A message that ends in "..." is the start of one.
var expectation = regexp.MustCompile(`(?m); (error|unsupported|warning) @(\S+) (.*)$`)

// messageCases returns the domain and the problem, which may be nil, of each archive.
func messageCases(t testing.TB) map[string][2]*source.File {
	t.Helper()
	paths, err := filepath.Glob("testdata/messages/*.txtar")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no cases: %v", err)
	}
	cases := map[string][2]*source.File{}
	for _, path := range paths {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var files [2]*source.File
		for i, f := range archive.Files {
			if files[i], err = source.Decode(f.Name, f.Data); err != nil {
				t.Fatal(err)
			}
		}
		cases[filepath.Base(path)] = files
	}
	return cases
}

func TestMessages(t *testing.T) {
	for name, files := range messageCases(t) {
		t.Run(name, func(t *testing.T) {
			model, got := Load(files[0], files[1])
			if (model == nil) != got.Failed() {
				t.Errorf("model is nil: %t, but failed: %t", model == nil, got.Failed())
			}
			for _, f := range files {
				if f != nil {
					got = takeExpected(t, f, got)
				}
			}
			for _, d := range got {
				t.Errorf("unexpected %v", d)
			}
		})
	}
}

// takeExpected removes the diagnostics that the file's comments expect.
func takeExpected(t *testing.T, f *source.File, got source.Diagnostics) source.Diagnostics {
	t.Helper()
	for i, line := range strings.Split(f.Text, "\n") {
		want := expectation.FindStringSubmatch(line)
		if want == nil {
			continue
		}
		at := slices.IndexFunc(got, func(d source.Diagnostic) bool {
			first, _, _ := strings.Cut(d.String(), "\n")
			full := fmt.Sprintf("%s:%d:%d: %s: %s", f.Name, i+1, d.Column, want[1], want[3])
			start, cut := strings.CutSuffix(full, "...")
			return (first == full || cut && strings.HasPrefix(first, start)) &&
				d.SourceLine == line && strings.HasPrefix(line[d.Column-1:], want[2])
		})
		if at < 0 {
			t.Errorf("%s:%d: missing %s", f.Name, i+1, want[0])
			continue
		}
		got = slices.Delete(got, at, at+1)
	}
	return got
}

func TestFaultsOfWholeFiles(t *testing.T) {
	const domain, problem = "(define (domain d))", "(define (problem p) (:goal (and)))"
	for _, c := range []struct{ domain, problem, want string }{
		{"", problem, "domain:1:1: error: the file is empty"},
		{domain, "; nothing yet\n", "problem:1:1: error: the file is empty"},
		{problem, domain, "domain:1:9: error: the domain and the problem are swapped: give problem first"},
		{problem, problem, "domain:1:9: error: this file is a problem"},
		{domain, domain, "problem:1:9: error: this file is a domain"},
		{domain + "\n" + problem, problem, "domain:2:1: error: a second (define ...) starts here"},
		{domain + " oops", problem, "domain:1:21: error: unexpected oops after the end"},
		{"{\"type\": 1}", problem, "domain:1:1: error: expected (define ...), found {"},
		{"(defin (domain d))", problem, `found (defin ...); did you mean "define"?`},
		{"(define)", problem, "expected (domain NAME) or (problem NAME) after define"},
		{"(define (domian d))", problem, `did you mean "domain"?`},
		{"(define (domain d (:types t))", problem, `domain:1:9: error: a ")" is missing`},
		{"(define (domain d\x1b[2J))", problem, "a name may not hold the invisible character U+001B"},
		{domain, "(define (problem p))", "problem:1:9: error: the problem has no :goal"},
		{domain, "(define (problem p) (:goal))", "the :goal is empty"},
		{domain, "(define (problem p) (:objects a\x1b[2J) (:goal ()))", "a name may not hold the invisible character U+001B"},
		{domain, "(define (problem p) (:objects\u00a0é ?x) (:goal ()))", "problem:1:33: error: expected the name"},
	} {
		wantOneError(t, c.domain, c.problem, c.want)
	}
}

func wantOneError(t *testing.T, domain, problem, want string) {
	t.Helper()
	model, got := loadText(domain, problem)
	if model != nil || len(got) != 1 || got[0].Severity != source.Error || !strings.Contains(got.Error(), want) {
		t.Errorf("want one error with %q, got:\n%v", want, got)
	}
}

func TestRepeatedFaultHidesNoOther(t *testing.T) {
	_, got := loadText("(define (domain d))", "(define (problem p) (:init "+strings.Repeat("(p)", 500)+"(q)) (:goal ()))")
	if len(got) != maxRepeats+2 || got[maxRepeats].Message != "unknown predicate q" || !strings.Contains(got[maxRepeats+1].Message, "cut short") {
		t.Errorf("got:\n%v", got)
	}
	_, got = loadText("(define (domain d))", "(define (problem p) (:init "+numbered("(p%d)", 500)+") (:goal ()))")
	if len(got) != maxMessages+1 || !strings.Contains(got[maxMessages].Message, "cut short") {
		t.Errorf("got %d messages, ending with %v", len(got), got[len(got)-1])
	}
}

func TestLimits(t *testing.T) {
	const domain = "(define (domain d))"
	problem := func(sections string) string { return "(define (problem p) (:goal ()) " + sections + ")" }
	nested := func(depth int) string {
		return "(define (problem p) (:goal " + strings.Repeat("(and ", depth-2) + strings.Repeat(")", depth)
	}
	mustLoad(t, domain, nested(maxNesting))
	wantOneError(t, domain, nested(maxNesting+1), "deeper than the limit of 2000")
	wantOneError(t, domain, "(define "+strings.Repeat("(", maxNodes), "limit of 5000000 words and lists")
	wantOneError(t, domain, problem("(:objects a) (:regions (a (polygon "+numbered("(%d 0)", maxCorners+1)+")))"),
		"more corners than the limit of 100000")
	mustLoad(t, "(define (domain d) (:types "+numbered("t%d ", maxTypes)+"))", problem(""))
	wantOneError(t, "(define (domain d) (:types "+numbered("t%d ", maxTypes+1)+"))", problem(""), "more types than the limit of 10000")
	wantOneError(t, domain, problem("(:objects a - (either "+strings.Repeat("object ", maxAlternatives+1)+"))"), "more types than the limit of 100")
}

// TestEveryParenthesisIsMissed takes each closing parenthesis out of the samples in turn, then doubles it.
func TestEveryParenthesisIsMissed(t *testing.T) {
	texts := samples(t)
	for which, text := range texts {
		for at := range text {
			if text[at] != ')' {
				continue
			}
			line := 1 + strings.Count(text[:at], "\n")
			load := func(replacement string) source.Diagnostics {
				broken := texts
				broken[which] = text[:at] + replacement + text[at+1:]
				_, got := loadText(broken[0], broken[1])
				return got
			}
			// The last parenthesis on a line may close a list that began well above it.
			lastOnLine := strings.HasPrefix(strings.TrimLeft(text[at:], ")"), "\n")
			got := load("")
			if len(got) != 1 || !strings.Contains(got[0].Message, `")" is missing`) || got[0].Line > line || !lastOnLine && got[0].Line != line {
				t.Errorf("with a parenthesis missing on line %d of sample %d, got:\n%v", line, which, got)
			}
			// A list that ends early may be faulty too, which shows where the extra parenthesis is.
			if got = load("))"); !got.Failed() || strings.Count(got.Error(), "too many") != 1 {
				t.Errorf("with a parenthesis doubled on line %d of sample %d, got:\n%v", line, which, got)
			}
		}
	}
}

func TestLimitsOnTheModel(t *testing.T) {
	defer func(parts, objects int) { maxParts, maxObjects = parts, objects }(maxParts, maxObjects)
	maxParts, maxObjects = 50, 60
	const domain = "(define (domain d) (:predicates (p)) (:functions (x)))"
	const tooMany = "more parts than the limit of 50"
	wantOneError(t, domain, "(define (problem p) (:goal (and "+strings.Repeat("(p)", 99)+")))", tooMany)
	wantOneError(t, domain, "(define (problem p) (:goal (> (x) (+ "+strings.Repeat("1 ", 99)+"))))", tooMany)
	wantOneError(t, "(define (domain d) (:predicates (p)) (:action a :effect (and "+strings.Repeat("(p)", 99)+")))",
		"(define (problem p) (:goal (p)))", tooMany)
	wantOneError(t, domain, "(define (problem p) (:objects "+numbered("o%d ", 99)+") (:goal (p)))", "more objects than the limit of 60")
}
