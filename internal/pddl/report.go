package pddl

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/source"
)

// Limits on what is shown: errors, unsupported constructs and warnings each have maxMessages, and one
// message may take only maxRepeats of them, so that a name misspelt throughout hides no other fault.
const (
	maxMessages = 100
	maxRepeats  = 10
)

// reporter collects diagnostics.
type reporter struct {
	file        *source.File // the file that places refer to
	diagnostics source.Diagnostics
	failures    int // shown or not
	shown       [source.Warning + 1]int
	repeats     map[string]int
	omitted     bool
}

// origin is a place that remembers its file.
type origin struct {
	file *source.File
	place
}

func (r *reporter) origin(n *node) origin { return origin{r.file, n.place} }

// enter makes the origin's file the current one and returns its place.
func (r *reporter) enter(o origin) place {
	r.file = o.file
	return o.place
}

func (r *reporter) position(n *node) Position {
	return Position{File: r.file.Name, Line: int(n.line), Column: int(n.column)}
}

func (p Position) place() place { return place{int32(p.Line), int32(p.Column)} }

// full reports whether there are so many errors that reading on is pointless.
func (r *reporter) full() bool { return r.shown[source.Error] >= maxMessages }

// report returns the diagnostic that it adds, or nil past a limit.
func (r *reporter) report(severity source.Severity, at place, format string, args ...any) *source.Diagnostic {
	if severity != source.Warning {
		r.failures++
	}
	message := fmt.Sprintf(format, args...)
	if r.shown[severity] >= maxMessages || r.repeats[message] >= maxRepeats {
		r.omitted = true
		return nil
	}
	r.shown[severity]++
	r.repeats[message]++
	r.diagnostics = append(r.diagnostics, r.file.At(int(at.line), int(at.column), severity, message))
	return &r.diagnostics[len(r.diagnostics)-1]
}

func (r *reporter) errorf(at place, format string, args ...any) {
	r.report(source.Error, at, format, args...)
}

func (r *reporter) warnf(at place, format string, args ...any) {
	r.report(source.Warning, at, format, args...)
}

// refuse reports a construct that is not supported, named in the plural.
func (r *reporter) refuse(at place, constructs string) {
	r.report(source.Unsupported, at, "%s are not supported", constructs)
}

// misspelt reports an error and suggests the candidate nearest to word.
func (r *reporter) misspelt(at place, word string, candidates []string, format string, args ...any) {
	if d := r.report(source.Error, at, format, args...); d != nil {
		d.Suggestion = source.Suggest(word, candidates)
	}
}

// unknown reports a name that is not declared. It lists the candidates only if it will use them.
func (r *reporter) unknown(n *node, what string, candidates func() []string) {
	if d := r.report(source.Error, n.place, "unknown %s %s", what, *n); d != nil {
		d.Suggestion = source.Suggest(n.text, candidates())
	}
}

// expected reports a node of the wrong form.
func (r *reporter) expected(n *node, what string) {
	r.errorf(n.place, "expected %s, found %s", what, *n)
}

// hasArgs reports whether a list has this many arguments, and complains if not.
func (r *reporter) hasArgs(n *node, count int) bool {
	if got := len(n.args()); got != count {
		r.errorf(n.place, "%s takes %s, not %d", n.items[0], arguments(count), got)
		return false
	}
	return true
}

func arguments(count int) string {
	if count == 1 {
		return "1 argument"
	}
	return fmt.Sprintf("%d arguments", count)
}

// sorted returns the diagnostics in the order of the text, those of the first file first.
func (r *reporter) sorted(first string) source.Diagnostics {
	rank := func(d source.Diagnostic) int {
		if d.File == first {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(r.diagnostics, func(a, b source.Diagnostic) int {
		return cmp.Or(rank(a)-rank(b), a.Line-b.Line, a.Column-b.Column)
	})
	if r.full() || r.omitted {
		r.diagnostics = append(r.diagnostics, source.Diagnostic{
			Severity: source.Warning, File: r.diagnostics[len(r.diagnostics)-1].File,
			Message: fmt.Sprintf("the list is cut short, at %d messages of one severity or %d with the same text", maxMessages, maxRepeats),
		})
	}
	return r.diagnostics
}
