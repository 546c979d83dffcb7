package plan

import (
	"fmt"
	"regexp"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/mxplan/mxplan/internal/source"
)

const (
	// maxWords limits the names and numbers in a plan, and so its memory.
	maxWords    = 5_000_000
	maxSteps    = 1_000_000
	maxFaults   = 20
	endOfFile   = -1
	exampleStep = "a step such as (move a b)"
)

// Read parses a plan. Its error is a source.Diagnostics.
func Read(file *source.File) ([]Step, error) {
	r := &reader{file: file, rest: file.Text, at: position{1, 1}}
	if r.skipBlank() == '{' {
		r.fault(r.at, "this looks like JSON; give the plan's text, as solve prints it or writes it with -o")
		return nil, r.faults
	}
	var steps []Step
	for r.skipBlank() != endOfFile && len(r.faults) < maxFaults {
		start := r.at
		step, ok := r.step()
		if len(steps) == maxSteps || r.words > maxWords {
			r.fault(start, fmt.Sprintf("the plan is past the limit of %d steps and %d words", maxSteps, maxWords))
			break
		}
		if ok {
			steps = append(steps, step)
		} else if r.at.line == start.line {
			r.skipLine()
		}
	}
	if len(r.faults) > 0 {
		return nil, r.faults
	}
	if len(steps) == 0 && r.end > 0 {
		steps = make([]Step, 1)
	}
	if len(steps) > 0 {
		steps[len(steps)-1].PlanEnd = r.end
	}
	return steps, nil
}

type position struct{ line, column int }

type reader struct {
	file   *source.File
	rest   string
	at     position
	words  int
	faults source.Diagnostics
	// end is the latest time that a comment `; End: T` gives.
	end float64
}

// step reads `[step] [TIME:] (name args) [[DURATION]]`, and reports whether it is well formed.
func (r *reader) step() (step Step, ok bool) {
	ok = r.label(&step) && r.call(&step) && r.duration(&step)
	return step, ok
}

// label reads a start time such as "3:" or "3.5", or a step number such as "3", "3.", "3)" or "step 3".
func (r *reader) label(step *Step) bool {
	if r.peek() == '(' {
		return true
	}
	start := r.at
	word := r.word("():")
	if word == "step" {
		r.skipBlank()
		word = r.word("():")
	}
	value, ok := ParseNumber(word)
	if !ok {
		return r.fault(start, "expected "+exampleStep)
	}
	_, decimals, _ := strings.Cut(word, ".")
	mark := r.skipBlank()
	if mark == ':' || decimals != "" {
		step.Timed, step.Start = true, value
	}
	if mark == ':' || mark == ')' {
		r.advance()
	}
	if r.skipBlank() != '(' {
		return r.fault(start, "expected "+exampleStep+" after this number")
	}
	return true
}

func (r *reader) call(step *Step) bool {
	open := r.at
	r.advance()
	for r.words <= maxWords {
		switch next := r.skipBlank(); {
		case next == ')' && step.Action == "":
			return r.fault(open, "this step names no action")
		case next == ')':
			r.advance()
			return true
		case next == '(' || next == endOfFile:
			return r.fault(open, "this step lacks its closing parenthesis, or holds a list")
		case !unicode.IsGraphic(next):
			return r.fault(r.at, fmt.Sprintf("unexpected character %U", next))
		case step.Action == "":
			step.Action = r.word("()")
		default:
			step.Args = append(step.Args, r.word("()"))
		}
	}
	return false
}

// lpgDuration is how LPG shows a step's duration and cost, in which the semicolon starts no comment.
var lpgDuration = regexp.MustCompile(`^(?i)\[D:([0-9.]+); *C:[-0-9.]+\]`)

func (r *reader) duration(step *Step) bool {
	if r.skipBlank() != '[' {
		return true
	}
	if found := lpgDuration.FindStringSubmatch(r.rest); found != nil {
		if step.Duration, step.Durative = ParseNumber(found[1]); step.Durative {
			r.rest, r.at.column = r.rest[len(found[0]):], r.at.column+len(found[0])
			return true
		}
	}
	open := r.at
	r.advance()
	r.skipBlank()
	if step.Duration, step.Durative = ParseNumber(r.word("()]")); !step.Durative || r.skipBlank() != ']' {
		return r.fault(open, "expected a duration such as [2.5]")
	}
	r.advance()
	return true
}

// fault records an error, and returns false for the caller to pass on.
func (r *reader) fault(at position, message string) bool {
	r.faults = append(r.faults, r.file.At(at.line, at.column, source.Error, message))
	return false
}

// word reads, in lower case, up to a blank, a comment or one of the stops.
func (r *reader) word(stops string) string {
	all := r.rest
	for c := r.peek(); unicode.IsGraphic(c) && !isBlank(c) && c != ';' && !strings.ContainsRune(stops, c); c = r.peek() {
		r.advance()
	}
	r.words++
	return strings.ToLower(all[:len(all)-len(r.rest)])
}

// skipBlank passes blanks and comments, and returns the next character.
func (r *reader) skipBlank() rune {
	for {
		switch c := r.peek(); {
		case c == ';':
			r.comment()
		case isBlank(c):
			r.advance()
		default:
			return c
		}
	}
}

// comment passes a comment, and takes the time from one that reads `; End: T`.
func (r *reader) comment() {
	line, _, _ := strings.Cut(r.rest, "\n")
	label, value, _ := strings.Cut(strings.TrimLeft(line, ";"), ":")
	if strings.EqualFold(strings.TrimSpace(label), "end") {
		value, _, _ = strings.Cut(value, ";")
		value, _, _ = strings.Cut(strings.TrimSpace(value), " ") // a unit or a remark may follow
		if end, ok := ParseNumber(value); ok && end > r.end {
			r.end = end
		}
	}
	r.skipLine()
}

// isBlank includes the zero-width characters that pasting and joining files leave behind.
func isBlank(c rune) bool { return unicode.IsSpace(c) || c == '\u200b' || c == '\ufeff' }

func (r *reader) skipLine() {
	_, r.rest, _ = strings.Cut(r.rest, "\n")
	r.at = position{r.at.line + 1, 1}
}

func (r *reader) peek() rune {
	if r.rest == "" {
		return endOfFile
	}
	c, _ := utf8.DecodeRuneInString(r.rest)
	return c
}

func (r *reader) advance() {
	c, size := utf8.DecodeRuneInString(r.rest)
	r.rest = r.rest[size:]
	r.at.column++
	if c == '\n' {
		r.at = position{r.at.line + 1, 1}
	}
}
