package plan

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"github.com/mxplan/mxplan/internal/source"
)

func read(text string) ([]Step, error) { return Read(&source.File{Name: "p", Text: text}) }

func TestReadAcceptsEachSpelling(t *testing.T) {
	const plain = "(go a -1.5)\n(stop)\n"
	for text, want := range map[string]string{
		"": "", "; nothing to do": "",
		plain:               plain,
		"(GO A -1.5)(Stop)": plain,
		"; Cost: 2\n( go ; why\n\ta\u00a0-1.5 ) ; so\n\n(stop)":              plain,
		"1. (go a -1.5)\n2. (stop)":                                          plain,
		"1) (go a -1.5)\n2 (stop)":                                           plain,
		"Step 1 (go a -1.5)\n\ufeffstep 2 (stop)":                            plain,
		"0: (stop)\n1 : (stop)":                                              "0.000: (stop)\n1.000: (stop)\n",
		"1e1:(go a)[ 2.5E-4 ]":                                               "10.000: (go a) [0.00025]\n",
		"2.5 (go a) [1]\n4.000 (stop)":                                       "2.500: (go a) [1.000]\n4.000: (stop)\n",
		" 0.0003: (GO A) [D:2.00; C:0.10]\n 2.0005: (STOP) [D:1.00; C:0.10]": "0.0003: (go a) [2.000]\n2.0005: (stop) [1.000]\n",
		"(go a) [2]": "(go a) [2.000]\n",
	} {
		steps, err := read(text)
		if got := Text(steps); err != nil || got != want {
			t.Errorf("Read(%q) gives %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestReadReportsFaultsWithPositions(t *testing.T) {
	for text, want := range map[string][]string{
		"(go a\n(stop)":                   {"p:1:1: error: this step lacks its closing parenthesis"},
		"(go (a))":                        {"p:1:1: error: this step lacks its closing parenthesis, or holds a list"},
		"(stop)\n  ()":                    {"p:2:3: error: this step names no action"},
		`{"status":"solved"}`:             {"p:1:1: error: this looks like JSON"},
		"(stop))":                         {"p:1:7: error: expected a step"},
		"go a\n(stop)\n3:":                {"p:1:1: error: expected a step", "p:3:1: error: expected a step such as (move a b) after"},
		"(é) [soon]":                      {"p:1:5: error: expected a duration"},
		"(go) [NaN]\n(go) [1":             {"p:1:6: error: expected a duration", "p:2:6: error: expected a duration"},
		"(go \x1b[2J)":                    {"p:1:5: error: unexpected character U+001B"},
		strings.Repeat("(a)", maxSteps+1): {"past the limit of 1000000 steps"},
	} {
		_, err := read(text)
		for _, message := range want {
			if err == nil || !strings.Contains(err.Error(), message) {
				t.Errorf("Read(%.40q) gives %v; want %q", text, err, message)
			}
		}
	}
}

func TestNumbersReadBackWithNoExponent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		v := rapid.Float64().Draw(t, "v")
		text := Number(v)
		if back, ok := ParseNumber(text); !ok || back != v || strings.Contains(text, "e") {
			t.Fatalf("%v is written %s", v, text)
		}
	})
	if got := Number(math.Copysign(0, -1)); got != "0" {
		t.Errorf("negative zero is written %s", got)
	}
	if v, ok := ParseNumber("−2.5E1"); !ok || v != -25 {
		t.Errorf("a Unicode minus gives %v, %v", v, ok)
	}
	for _, text := range []string{"", "inf", "nan", "1e999", "0x10p0", "1_0", "1,5"} {
		if _, ok := ParseNumber(text); ok {
			t.Errorf("%q is read as a number", text)
		}
	}
}

func TestLowerBoundIsNeverRoundedUp(t *testing.T) {
	for bound, want := range map[float64]float64{2.0 / 3: 0.6666666666, -1.0 / 3: -0.3333333334, 10: 10, 9.99999999999: 9.999999999} {
		if got := RoundLowerBound(bound); got != want {
			t.Errorf("RoundLowerBound(%v) = %v, want %v", bound, got, want)
		}
	}
	rapid.Check(t, func(t *rapid.T) {
		bound := rapid.Float64Range(-1e300, 1e300).Draw(t, "bound")
		if got := RoundLowerBound(bound); got > bound || bound-got > 2e-9*math.Abs(bound)+1e-300 {
			t.Fatalf("RoundLowerBound(%v) = %v", bound, got)
		}
	})
}

func TestPOPFText(t *testing.T) {
	const heading = ";;;; Solution Found\n; Cost: 2.5\n; Time 0.25\n"
	for text, want := range map[string]string{
		"(a) (b) (c) (d)": "0.000: (a) [1.000]\n1.010: (b) [1.000]\n2.020: (c) [1.000]\n3.030: (d) [1.000]\n",
		"0: (move r a) [0.1] 0.11: (look) 0.12: (move r b) [0.3333333333333333]": "0.000: (move r a) [0.100]\n0.110: (look) [0.001]\n0.120: (move r b) [0.3333333333333333]\n",
	} {
		steps, err := Read(&source.File{Text: text})
		if diff := cmp.Diff(heading+want, POPFText(steps, 2.5, time.Second/4)); diff != "" || err != nil {
			t.Error(diff, err)
		}
	}
}

func TestTheEndOfAPlan(t *testing.T) {
	for text, want := range map[string]float64{
		"; End: 12.5\n(a) (b)":           12.5,
		"(a) (b) ;; end : 3 ; or so\r\n": 3,
		"; End: of the plan\n(a) (b)":    0,
		"; End: 9 s\n(a) (b)":            9,
		"; Weekend: 2\n(a) (b)":          0,
	} {
		steps, err := Read(&source.File{Text: text})
		if err != nil || len(steps) != 2 || steps[1].PlanEnd != want {
			t.Fatalf("%q gives %+v, %v", text, steps, err)
		}
		if again, err := Read(&source.File{Text: Text(steps)}); err != nil || !cmp.Equal(again, steps) {
			t.Errorf("%q is written as %q", text, Text(steps))
		}
	}
}
