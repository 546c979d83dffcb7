package pddl

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/source"
)

// FuzzLoad checks that any two files give either placed messages or a model that keeps its promises.
func FuzzLoad(f *testing.F) {
	texts := samples(f)
	f.Add([]byte(texts[0]), []byte(texts[1]))
	for _, files := range messageCases(f) {
		if files[1] == nil {
			files[1] = &source.File{Text: "(define (problem p) (:goal ()))"}
		}
		f.Add([]byte(expectation.ReplaceAllString(files[0].Text, "")), []byte(expectation.ReplaceAllString(files[1].Text, "")))
	}
	f.Fuzz(func(t *testing.T, domainBytes, problemBytes []byte) {
		domain, err := source.Decode("domain", domainBytes)
		if err != nil {
			return
		}
		problem, _ := source.Decode("problem", problemBytes) // nil checks the domain alone
		checkLoad(t, domain, problem)
	})
}

// FuzzEdits changes the samples a word or a list at a time. Unlike changes to bytes, that mostly keeps
// the parentheses balanced, and so reaches the later checks.
func FuzzEdits(f *testing.F) {
	texts := samples(f)
	f.Add([]byte{0, 0, 40, 90, 1, 1, 30, 7})
	f.Fuzz(func(t *testing.T, edits []byte) {
		var files [2]*source.File
		for which, text := range texts {
			for e := edits[:min(len(edits), 32)]; len(e) >= 4; e = e[4:] {
				if int(e[0]%2) == which {
					text = editForm(text, int(e[1]%3), int(e[0]/2%2)<<8|int(e[2]), int(e[0]/4%2)<<8|int(e[3]))
				}
			}
			files[which] = &source.File{Name: []string{"domain", "problem"}[which], Text: text}
		}
		checkLoad(t, files[0], files[1])
	})
}

// editForm deletes one word or list, puts another in its place, or puts another before it.
func editForm(text string, how, target, other int) string {
	var forms [][2]int
	var open []int
	for s := newScanner(text); ; {
		s.skipBlanks()
		start := len(text) - len(s.rest)
		switch s.next().text {
		case "":
			if len(forms) == 0 {
				return text
			}
			a, b := forms[target%len(forms)], forms[other%len(forms)]
			copied := " " + text[b[0]:b[1]] + " "
			return text[:a[0]] + []string{" ", copied, copied + text[a[0]:a[1]]}[how] + text[a[1]:]
		case "(":
			open = append(open, start)
			continue
		case ")":
			start, open = open[len(open)-1], open[:len(open)-1]
		}
		forms = append(forms, [2]int{start, len(text) - len(s.rest)})
	}
}

func checkLoad(t *testing.T, domain, problem *source.File) {
	t.Helper()
	m, diagnostics := Load(domain, problem)
	if (m == nil) != diagnostics.Failed() {
		t.Fatalf("model is nil: %t, with:\n%v", m == nil, diagnostics)
	}
	for _, d := range diagnostics {
		if d.String() == "" || d.Severity != source.Warning && (d.Line < 1 || d.Column < 1 || min(d.Column, 501) > len(d.SourceLine)+1) {
			t.Errorf("misplaced: %v", d)
		}
	}
	if m == nil {
		return
	}
	describe(m) // follows every index and pointer
	for _, v := range m.Values {
		if math.IsNaN(v.Value) || math.IsInf(v.Value, 0) {
			t.Errorf("initial value %g", v.Value)
		}
	}
	for _, a := range m.Actions {
		if len(a.Phases) != map[bool]int{false: 1, true: phaseCount}[a.Durative] {
			t.Errorf("%s has %d phases", a.Name, len(a.Phases))
		}
		for _, v := range a.Parameters {
			if v.Real && !(v.Low <= v.High) || !v.Real && v.Slot >= m.Slots {
				t.Errorf("parameter %+v, with %d slots", v, m.Slots)
			}
		}
	}
}
