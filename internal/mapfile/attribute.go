package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/units"
)

// attribute is a cell of a table, a GeoJSON property or a KML data field.
type attribute struct {
	heading, text string
	offset        int
}

// termField is a column of a table whose heading is a term.
type termField struct {
	index   int
	heading string
}

// Term is the meaning of an attribute, beyond a name and a radius.
type Term string

// The terms.
const (
	Height  Term = "height"
	Dwell   Term = "dwell"
	Open    Term = "open"
	Close   Term = "close"
	Demand  Term = "demand"
	Floor   Term = "floor"
	Ceiling Term = "ceiling"
)

// OfZone tells the terms of a zone from those of a site.
func (t Term) OfZone() bool { return t == Floor || t == Ceiling }

var terms = map[string]Term{
	"height": Height, "altitude": Height, "dwell": Dwell, "open": Open, "opens": Open, "close": Close, "closes": Close,
	"demand": Demand, "floor": Floor, "ceiling": Ceiling,
}

var termWords = slices.Sorted(maps.Keys(terms))

// kindred are the words that people write for a term, but also for other things.
var kindred = map[string]Term{
	"alt": Height, "agl": Height, "wait": Dwell, "hold": Dwell, "hover": Dwell, "duration": Dwell,
	"opening": Open, "earliest": Open, "closing": Close, "latest": Close, "deadline": Close, "load": Demand, "payload": Demand,
}

// Heading is the name of an attribute that has a value somewhere in a file, and that is a term or resembles one.
type Heading struct {
	Text string
	Term Term
	// IsRead is false for a mere resemblance.
	IsRead bool
	// unit is that of a bare number, and datum what a height is measured from.
	unit, datum string
}

var wordInCamelCase = pattern(`(\p{Ll})(\p{Lu})`)

// headingOf knows a term with its unit, as "Height (ft)" and "dwell_time_min". Any other word could
// change the meaning, as in "tree_height" or "altitude_amsl".
func headingOf(text string) Heading {
	h := Heading{Text: printable(text)}
	words := strings.FieldsFunc(strings.ToLower(wordInCamelCase().ReplaceAllString(h.Text, "$1 $2")), func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r)
	})
	if len(words) > 0 && terms[words[0]] != "" {
		h.Term = terms[words[0]]
		if h.IsRead = !slices.ContainsFunc(words[1:], func(word string) bool { return !h.qualify(word) }); h.IsRead {
			return h
		}
	}
	for _, word := range words {
		if terms[word] == "" {
			if meant := source.Suggest(word, termWords); meant != "" && meant[0] == word[0] { // since a weight is no height
				word = meant
			}
		}
		h.Term = cmp.Or(h.Term, terms[word])
	}
	if h.Term == "" && len(words) > 0 {
		h.Term = kindred[words[0]]
	}
	return h
}

// qualify takes in a word after the term, and reports whether it knows it.
func (h *Heading) qualify(word string) bool {
	isLength := h.Term == Height || h.Term.OfZone()
	switch {
	case h.Term == Demand:
		return slices.Contains([]string{"kg", "g", "lb", "l", "units"}, word) // which --capacity is in too
	case isLength && units.Lengths[word] > 0, !isLength && units.Spans[word] > 0:
		h.unit = word
	case isLength && word == "agl", h.Term.OfZone() && (word == "amsl" || word == "msl"):
		h.datum = word
	default:
		return word == "in" || !isLength && (word == "time" || word == "at")
	}
	return true
}

// heading looks at each text once, and lists it in Headings.
func (m *Map) heading(text string) Heading {
	h, seen := m.headings[text]
	if !seen {
		if m.headings == nil {
			m.headings = map[string]Heading{}
		}
		h = headingOf(text)
		m.headings[text] = h
		m.listHeading(h)
	}
	return h
}

func (m *Map) listHeading(h Heading) {
	if h.Term != "" && len(m.Headings) < maxFaults && !slices.Contains(m.Headings, h) {
		m.Headings = append(m.Headings, h)
	}
}

// slip is a fault that counts only under some flags. Its line is found on demand, which takes a pass over the text.
type slip struct {
	file    *Map
	offset  int
	message string
}

// attach gives the features from an index on what their attributes say.
func (m *Map) attach(first int, attributes []attribute) {
	if first == len(m.Features) {
		return
	}
	var call Call
	var zone limitsReader
	given := map[Term]attribute{}
	for _, a := range attributes {
		if a.text = strings.TrimSpace(a.text); a.text == "" {
			continue
		}
		switch h := m.heading(a.heading); {
		case !h.IsRead:
		case h.Term.OfZone() && m.mayGroupDigits(a.text):
			zone.doubt(string(h.Term) + " " + a.text)
		case h.Term.OfZone():
			zone.takeLevel(h.Term, a.text, h.unit, h.datum)
		case call.slip == nil:
			if err := m.takeTerm(&call, h, a, given); err != nil {
				call.slip = &slip{m, a.offset, fmt.Sprintf("%q has %q under %q, %v", m.Features[first].Name, printable(a.text), h.Text, err)}
			}
		}
	}
	for i := first; i < len(m.Features); i++ {
		m.Features[i].Call = call
	}
	m.limit(first, zone.limits())
}

// takeTerm adds an attribute to a call, and to those that are given.
func (m *Map) takeTerm(call *Call, h Heading, a attribute, given map[Term]attribute) error {
	if m.mayGroupDigits(a.text) {
		return errors.New("whose mark could be a decimal one or part thousands; write it with no mark, or with more or fewer decimals")
	}
	before := *call
	if err := call.take(h, a.text); err != nil {
		return err
	}
	if earlier, twice := given[h.Term]; twice && *call != before {
		return fmt.Errorf("but %q under %q; remove one of them", printable(earlier.text), printable(earlier.heading))
	}
	given[h.Term] = a
	return nil
}
