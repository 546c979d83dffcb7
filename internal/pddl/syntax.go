package pddl

import (
	"cmp"
	"strings"
	"unicode/utf8"
)

// Limits on one file, which bound the reader's memory and the depth of every recursion.
const (
	maxNesting = 2000
	maxNodes   = 5_000_000
)

// node is a word, or a list if its text is empty.
type node struct {
	text  string
	items []node
	place
}

func (n *node) isList() bool     { return n.text == "" }
func (n *node) isEmpty() bool    { return n.isList() && len(n.items) == 0 }
func (n *node) isVariable() bool { return strings.HasPrefix(n.text, "?") }
func (n *node) isKeyword() bool  { return strings.HasPrefix(n.text, ":") }

func (n *node) isString() bool {
	return len(n.text) > 2 && n.text[0] == '"' && n.text[len(n.text)-1] == '"'
}

func (n *node) unquoted() string { return strings.Trim(n.text, `"`) }

// head returns the word that starts a list, or "".
func (n *node) head() string {
	if len(n.items) == 0 {
		return ""
	}
	return n.items[0].text
}

// args returns what follows the first item of a list.
func (n *node) args() []node {
	if len(n.items) == 0 {
		return nil
	}
	return n.items[1:]
}

// String names the node briefly, for messages.
func (n node) String() string {
	switch {
	case !n.isList():
		return shorten(n.text)
	case len(n.items) == 0:
		return "()"
	case n.head() == "":
		return "((...) ...)"
	case len(n.items) == 1:
		return "(" + shorten(n.head()) + ")"
	default:
		return "(" + shorten(n.head()) + " ...)"
	}
}

func shorten(word string) string {
	end := 80
	if len(word) <= end {
		return word
	}
	for end > 0 && !utf8.RuneStart(word[end]) {
		end--
	}
	return word[:end] + "..."
}

// treeReader builds the tree of one file. A section's keyword shows where the section starts whatever
// the parentheses say, so it sets aside a section that does not balance and carries on with the next.
type treeReader struct {
	*reporter
	scanner scanner
	open    []openList
	// pending holds the items of all open lists. Its capacity is the room not yet taken, from the far
	// end, by the items of closed ones, so the whole tree fits in one allocation.
	pending []node
	// sectionEnd is the parenthesis that closed the latest section, and afterSection is the length
	// of pending at that moment.
	sectionEnd   place
	afterSection int
	damaged      []node
	// closedEarly is set where the `define` form was closed before its :metric, as in PDDL-S.
	closedEarly bool
}

type openList struct {
	place
	first int // where its items start in pending
}

// readTree returns the `define` form of the reporter's file, or nil, and the sections left out of it.
func readTree(r *reporter) (define *node, damaged []node) {
	t := treeReader{reporter: r, scanner: newScanner(r.file.Text)}
	if !t.findDefine() || !t.makeRoom() || !t.readDefine() {
		return nil, nil
	}
	return &t.pending[0], t.damaged
}

// findDefine moves to the start of the `define` form.
func (t *treeReader) findDefine() bool {
	ahead := t.scanner
	first, second := ahead.next(), ahead.next()
	if first.text == "(" && second.text == "in-package" { // a relic of Lisp in early competition files
		ahead.next()
		ahead.next()
		t.scanner = ahead
		first, second = ahead.next(), ahead.next()
	}
	switch {
	case first.text == "":
		t.errorf(place{1, 1}, "the file is empty, or holds only comments")
	case first.text != "(":
		t.errorf(first.place, "expected (define ...), found %s", shorten(first.text))
	case second.text != "define":
		t.misspelt(first.place, second.text, []string{"define"}, "expected (define ...), found (%s ...)", shorten(second.text))
	default:
		return true
	}
	return false
}

func (t *treeReader) readDefine() bool {
	for previous, earlier := "", t.failures; t.failures-earlier < maxMessages; {
		next := t.scanner.next()
		switch next.text {
		case "":
			t.closeAtEnd()
			return true
		case "(":
			if t.open = append(t.open, openList{next.place, len(t.pending)}); len(t.open) > maxNesting {
				t.errorf(next.place, "parentheses nest deeper than the limit of %d", maxNesting)
				return false
			}
		case ")":
			if len(t.open) > 1 {
				t.closeAt(next.place)
			} else if t.onlyMetricFollows() {
				t.closedEarly = true
			} else if t.endsDefine(next.place) {
				t.close()
				return true
			}
		default:
			if previous == "(" && len(t.open) > 2 && next.text[0] == ':' && isSectionName(next.text) {
				t.closeBeforeSection()
			}
			t.pending = append(t.pending, node{text: next.text, place: next.place})
		}
		previous = next.text
	}
	return false
}

func (t *treeReader) closeAt(parenthesis place) {
	if t.close(); len(t.open) == 1 && t.pending[len(t.pending)-1].isSection() {
		t.sectionEnd, t.afterSection = parenthesis, len(t.pending)
	}
}

func (n *node) isSection() bool { return len(n.items) > 0 && n.items[0].isKeyword() }

// makeRoom counts the words and lists before any memory is spent on them.
func (t *treeReader) makeRoom() bool {
	ahead, count := t.scanner, 0
	for next := ahead.next(); next.text != ""; next = ahead.next() {
		if next.text == ")" {
			continue
		}
		if count++; count > maxNodes {
			t.errorf(next.place, "the file holds more than the limit of %d words and lists", maxNodes)
			return false
		}
	}
	t.pending = make([]node, 0, count)
	return true
}

// close turns the innermost open list into an item of the one round it.
func (t *treeReader) close() {
	list := t.open[len(t.open)-1]
	t.open = t.open[:len(t.open)-1]
	room := t.pending[:cap(t.pending)]
	free := len(room) - (len(t.pending) - list.first)
	items := room[free:]
	copy(items, t.pending[list.first:])
	t.pending = append(room[:list.first:free], node{items: items, place: list.place})
}

// onlyMetricFollows reports whether the rest of the file is one whole `(:metric ...)`.
func (t *treeReader) onlyMetricFollows() bool {
	ahead := t.scanner
	if ahead.next().text != "(" || ahead.next().text != ":metric" {
		return false
	}
	for depth := 1; depth > 0; {
		switch ahead.next().text {
		case "":
			return false
		case "(":
			depth++
		case ")":
			depth--
		}
	}
	return ahead.next().text == ""
}

// endsDefine judges a parenthesis that would close the `define` form, and reports it if it is one too many.
func (t *treeReader) endsDefine(at place) bool {
	ahead := t.scanner
	first, second := ahead.next(), ahead.next()
	switch {
	case first.text == "":
		return true
	case first.text == "(" && second.text == "define":
		t.errorf(first.place, "a second (define ...) starts here; a file holds one domain or one problem")
		return true
	case t.afterSection > 0 && len(t.pending) > t.afterSection:
		section, stray := t.pending[t.afterSection-1], t.pending[t.afterSection]
		t.errorf(t.sectionEnd, "%s ends here, before %s on line %d: there is one \")\" too many at or before this place",
			section, stray, stray.line)
		t.damaged = append(t.damaged, section)
		t.pending, t.afterSection = t.pending[:t.afterSection-1], 0
	case first.text == ")":
		t.errorf(at, "there is one \")\" too many, at or before this place")
	case first.text == "(":
		t.errorf(at, "this \")\" ends the (define ...) before line %d: there is one too many at or before this place", first.line)
	default:
		t.errorf(first.place, "unexpected %s after the end of the (define ...)", shorten(first.text))
		return true
	}
	return false
}

// closeBeforeSection is called when the innermost open list proves to be a new section.
func (t *treeReader) closeBeforeSection() {
	section := t.open[len(t.open)-1]
	t.open = t.open[:len(t.open)-1]
	t.dropUnclosed()
	t.open = append(t.open, openList{section.place, len(t.pending)})
}

func (t *treeReader) closeAtEnd() {
	last := len(t.pending) - 1
	switch {
	case len(t.open) > 1:
		t.dropUnclosed()
	case t.closedEarly:
	case t.pending[last].isSection() && swallower(&t.pending[last]) != nil:
		t.dropLast() // the last section took the parenthesis meant for `define`
	default:
		t.errorf(t.open[0].place, "(define ...) is never closed: a \")\" is missing, probably at the end of the file")
	}
	t.close()
}

// dropUnclosed closes every list but the `define` form, and sets the outermost of them aside.
func (t *treeReader) dropUnclosed() {
	for len(t.open) > 1 {
		t.close()
	}
	t.dropLast()
}

func (t *treeReader) dropLast() {
	section := t.pending[len(t.pending)-1]
	t.pending, t.afterSection = t.pending[:len(t.pending)-1], 0
	t.damaged = append(t.damaged, section)
	culprit := swallower(&section)
	if culprit == nil {
		culprit = &section
	}
	t.errorf(culprit.place, "a \")\" is missing, probably the one that closes %s", *culprit)
}

// form makes the list `(head args...)`.
func form(at place, head string, args ...node) node {
	return node{items: append([]node{{text: head, place: at}}, args...), place: at}
}

func numeral(at place, value float64) node { return node{text: numberText(value), place: at} }

// substituted copies a tree with some words replaced. Unless at is nil, the rest takes that place.
func substituted(n *node, given map[string]*node, at *place) node {
	if replacement := given[n.text]; replacement != nil {
		return *replacement
	}
	out := node{text: n.text, place: *cmp.Or(at, &n.place)}
	for i := range n.items {
		out.items = append(out.items, substituted(&n.items[i], given, at))
	}
	return out
}
