package pddl

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// place is a line and a column, both counted from 1.
type place struct{ line, column int32 }

// token is a parenthesis or a word in its plain spelling. Its text is empty at the end of the file.
type token struct {
	text string
	place
}

// scanner cuts text into tokens. A copy of it looks ahead.
type scanner struct {
	rest string
	place
}

func newScanner(text string) scanner { return scanner{rest: text, place: place{1, 1}} }

func (s *scanner) next() token {
	s.skipBlanks()
	t := token{place: s.place}
	switch {
	case s.rest == "":
	case s.rest[0] == '(' || s.rest[0] == ')':
		t.text, s.rest = s.rest[:1], s.rest[1:]
		s.column++
	case s.rest[0] == '"':
		t.text = s.quoted()
	default:
		if t.text = s.word(); t.text == "?" {
			t.text += s.detachedName()
		}
	}
	return t
}

// detachedName reads the name in `? x`, which some public files write for `?x`.
func (s *scanner) detachedName() string {
	rest := strings.TrimLeft(s.rest, " \t")
	if first, _ := utf8.DecodeRuneInString(rest); !unicode.IsLetter(first) {
		return ""
	}
	s.skipBlanks()
	return s.word()
}

func (s *scanner) skipBlanks() {
	for s.rest != "" {
		switch c := s.rest[0]; {
		case c == '\n':
			s.rest, s.place = s.rest[1:], place{s.line + 1, 1}
		case c == ' ' || c == '\t':
			s.rest = s.rest[1:]
			s.column++
		case c == ';':
			end := strings.IndexByte(s.rest, '\n')
			if end < 0 {
				end = len(s.rest)
			}
			s.rest = s.rest[end:]
		case c > ' ' && c < utf8.RuneSelf:
			return
		default:
			r, size := utf8.DecodeRuneInString(s.rest)
			if !isBlank(r) {
				return
			}
			s.rest = s.rest[size:]
			s.column++
		}
	}
}

// isBlank includes the spaces of no width that come with text pasted from a web page.
func isBlank(r rune) bool {
	return unicode.IsSpace(r) || r == '\u200b' || r == '\u2060' || r == '\ufeff'
}

// quoted reads a string as written, with its quotes. One that its line does not close is a mere word.
func (s *scanner) quoted() string {
	length := strings.IndexAny(s.rest[1:], "\"\n") + 2
	if length < 2 || s.rest[length-1] != '"' {
		return s.word()
	}
	text := s.rest[:length]
	s.rest = s.rest[length:]
	s.column += int32(utf8.RuneCountInString(text))
	return text
}

// word reads up to a delimiter. A question mark starts a new word, so `(at?x?y)` has three.
func (s *scanner) word() string {
	end, ascii := len(s.rest), true
	for i, r := range s.rest {
		variable := r == '?' && i > 0 && s.rest[:i] != "-" // `-?x` stays whole, to get a message of its own
		if r == ' ' || r == '(' || r == ')' || r == ';' || variable || (r < ' ' || r > '~') && isBlank(r) {
			end = i
			break
		}
		ascii = ascii && r < utf8.RuneSelf
		s.column++
	}
	word := strings.ToLower(s.rest[:end])
	s.rest = s.rest[end:]
	if ascii {
		return word
	}
	return typography.Replace(word)
}

// typography gives the plain spelling of the signs that word processors and papers use.
var typography = strings.NewReplacer(
	"\u2212", "-", "\u2010", "-", "\u2011", "-", "\u2012", "-", "\u2013", "-", "\u2014", "-", "\u00ad", "-",
	"≤", "<=", "⩽", "<=", "≥", ">=", "⩾", ">=", "∞", "inf",
)
