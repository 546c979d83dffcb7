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
		"; Cost: 2\n( go ; why\n\ta\u00a0-1.5 ) ; so\n\n(stop)": plain,
		"1. (go a -1.5)\n2. (stop)":                             plain,
		"1) (go a -1.5)\n2 (stop)":                              plain,
		"Step 1 (go a -1.5)\n\ufeffstep 2 (stop)":               plain,
		"0: (stop)\n1 : (stop)":                                 "0.000: (stop)\n1.000: (stop)\n",
		"1e1:(go a)[ 2.5E-4 ]":                                  "10.000: (go a) [0.00025]\n",
		"(go a) [2]":                                            "(go a) [2.000]\n",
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

func TestScheduleAndPOPFText(t *testing.T) {
	steps := []Step{
		{Action: "move", Args: []string{"r", "a"}, Durative: true, Duration: 0.1},
		{Action: "look"},
		{Action: "move", Args: []string{"r", "b"}, Durative: true, Duration: 1.0 / 3},
	}
	want := `;;;; Solution Found
; Cost: 2.5
; Time 0.25
0.000: (move r a) [0.100]
0.110: (look) [1.000]
1.120: (move r b) [0.3333333333333333]
`
	if diff := cmp.Diff(want, POPFText(steps, 2.5, time.Second/4)); diff != "" {
		t.Error(diff)
	}
	Schedule(steps)
	want = "0.000: (move r a) [0.100]\n0.110: (look)\n0.120: (move r b) [0.3333333333333333]\n"
	if diff := cmp.Diff(want, Text(steps)); diff != "" {
		t.Error(diff)
	}
}

func FuzzRead(f *testing.F) {
	f.Add("; Cost: 1\n0.0: (go a 1e3) [2]\nstep 2) (stop)")
	f.Add("(go (a\n[)")
	f.Fuzz(func(t *testing.T, text string) {
		file, err := source.Decode("p", []byte(text))
		if err != nil {
			return
		}
		steps, err := Read(file)
		if err != nil {
			return
		}
		again, err := read(Text(steps))
		if diff := cmp.Diff(steps, again); err != nil || diff != "" {
			t.Errorf("the written plan reads back otherwise: %v\n%s", err, diff)
		}
	})
}
