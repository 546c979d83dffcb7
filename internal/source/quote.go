package source

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"
)

// reach is how many characters a diagnostic quotes on each side of its column.
const reach = 500

// unquoted returns how many characters of its line a diagnostic at this column leaves out in front.
func unquoted(column int) int { return max(column-1-reach, 0) }

// milestone is a place in the text: its line, the characters before it in that line, and its offset.
type milestone struct{ line, skipped, offset int }

// survey sets milestones a block apart, so that a quote takes no longer in a large file or line.
func (f *File) survey() {
	const block = 4096
	at := milestone{line: 1}
	f.milestones = append(f.milestones, at)
	for at.offset+block+utf8.UTFMax < len(f.Text) {
		end := at.offset + block
		for i := 1; i < utf8.UTFMax && !utf8.RuneStart(f.Text[end]); i++ {
			end++
		}
		text := f.Text[at.offset:end]
		if ends := strings.Count(text, "\n"); ends > 0 {
			at.line, at.skipped, text = at.line+ends, 0, text[strings.LastIndexByte(text, '\n')+1:]
		}
		at.skipped, at.offset = at.skipped+utf8.RuneCountInString(text), end
		f.milestones = append(f.milestones, at)
	}
}

// quote returns the part of a line within reach of a column, or "" if there is no such line.
func (f *File) quote(line, column int) string {
	if line < 1 {
		return ""
	}
	f.surveyed.Do(f.survey)
	skip := unquoted(column)
	i, exact := slices.BinarySearchFunc(f.milestones, skip, func(m milestone, skip int) int {
		return cmp.Or(m.line-line, m.skipped-skip)
	})
	if !exact {
		i--
	}
	at := f.milestones[i]
	rest := f.Text[at.offset:]
	for ; at.line < line && rest != ""; at.line, at.skipped = at.line+1, 0 {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	rest = rest[lengthInLine(rest, skip-at.skipped):]
	return rest[:lengthInLine(rest, 2*reach+1)]
}

// lengthInLine returns the bytes in the first characters of a text, short of any line end.
func lengthInLine(text string, characters int) int {
	for i, r := range text {
		if characters--; characters < 0 || r == '\n' {
			return i
		}
	}
	return len(text)
}
