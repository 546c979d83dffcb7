package pddl

import (
	"maps"
	"math"
	"slices"
	"strings"
)

type bound struct{ low, high float64 }

// boundReader gathers the bounds of one file.
type boundReader struct {
	*loader
	// isRealParameter has the name of every parameter of every action.
	isRealParameter map[string]bool
	bounds          map[string]bound
}

// applyBounds reads `:parameters-bound`. The bounds on a name within one file all hold, and the
// problem's replace the domain's.
func (l *loader) applyBounds() {
	isReal := map[string]bool{}
	for _, a := range l.model.Actions {
		for _, v := range a.Parameters {
			isReal[v.Name] = isReal[v.Name] || v.Real
		}
	}
	bounds := map[string]bound{}
	for _, d := range []*document{l.domain, l.problem} {
		r := boundReader{l, isReal, map[string]bound{}}
		l.eachIn(d, r.readAll, ":parameters-bound")
		maps.Copy(bounds, r.bounds)
	}
	for _, a := range l.model.Actions {
		for _, v := range a.Parameters {
			b, given := bounds[v.Name]
			if !given || !v.Real {
				continue
			}
			if v.Low, v.High = max(v.Low, b.low), b.high; v.Low > v.High && b.low <= b.high {
				l.file = l.domain.header.file
				l.errorf(a.At.place(), "the bound on %s is below 0, but the duration of %s is never negative", v.Name, a.Name)
			}
		}
	}
}

func (r boundReader) readAll(n *node) {
	for i := range n.args() {
		if item := &n.args()[i]; item.head() == "and" {
			r.readAll(item)
		} else {
			r.read(item)
		}
	}
}

func (r boundReader) read(n *node) {
	operands, signs := chain(n)
	at := slices.IndexFunc(operands, func(operand node) bool { return operand.isVariable() })
	if at < 0 || len(operands) == 3 && (at != 1 || signs[0] != signs[1]) {
		r.expected(n, "a bound such as (<= 0 ?x 1) or (>= ?x 0)")
		return
	}
	name := &operands[at]
	if !r.checkName(name) {
		return
	}
	b, given := r.bounds[name.text]
	if !given {
		b = bound{math.Inf(-1), math.Inf(1)}
	}
	for i, sign := range signs {
		if sign == Less || sign == Greater {
			r.errorf(n.place, "a bound includes its ends, so it takes <= or >=; a strict comparison belongs in the precondition")
			return
		}
		limit := &operands[i]
		if i == at {
			limit = &operands[i+1]
		}
		value, sound := r.limit(limit)
		if !sound {
			return
		}
		isLower := (sign == LessOrEqual) == (i < at)
		if isLower || sign == Equal {
			b.low = max(b.low, value)
		}
		if !isLower || sign == Equal {
			b.high = min(b.high, value)
		}
	}
	switch {
	case b.low > b.high:
		r.errorf(n.place, "the lower bound of %s, %s, is above its upper bound, %s", *name, numberText(b.low), numberText(b.high))
	case math.IsInf(b.low, 1) || math.IsInf(b.high, -1):
		r.errorf(n.place, "no finite value of %s meets this bound", *name)
	default:
		r.bounds[name.text] = b
	}
}

// chain reads `(<= a b c)` or `(a <= b <= c)`, with two or three operands, and gives the sign between
// each two. It returns nothing for any other form.
func chain(n *node) (operands []node, signs []Relation) {
	if sign, prefix := relations[n.head()]; prefix {
		if count := len(n.args()); count == 2 || count == 3 {
			return n.args(), slices.Repeat([]Relation{sign}, count-1)
		}
		return nil, nil
	}
	if len(n.items) > 5 {
		return nil, nil
	}
	var items []node
	for _, item := range n.items {
		items = appendPieces(items, item)
	}
	if len(items) != 3 && len(items) != 5 {
		return nil, nil
	}
	for i, item := range items {
		if sign, compares := relations[item.text]; compares != (i%2 == 1) {
			return nil, nil
		} else if compares {
			signs = append(signs, sign)
		} else {
			operands = append(operands, item)
		}
	}
	return operands, signs
}

// appendPieces cuts a word such as `?x<=5` round its first sign.
func appendPieces(items []node, n node) []node {
	start := strings.IndexAny(n.text, "<=>")
	if start < 0 {
		return append(items, n)
	}
	rest := strings.TrimLeft(n.text[start:], "<=>")
	for _, piece := range []string{n.text[:start], n.text[start : len(n.text)-len(rest)], rest} {
		if piece != "" {
			items = append(items, node{text: piece, place: n.place})
		}
	}
	return items
}

func (r boundReader) limit(n *node) (float64, bool) {
	switch n.text {
	case "inf", "+inf", "infinity", "+infinity":
		return math.Inf(1), true
	case "-inf", "-infinity":
		return math.Inf(-1), true
	case "-pi":
		return -math.Pi, true
	}
	if n.isVariable() {
		r.errorf(n.place, "a bound is a number; a comparison of two parameters belongs in the precondition")
		return 0, false
	}
	return r.constant(n)
}

func (r boundReader) checkName(name *node) bool {
	switch isReal, exists := r.isRealParameter[name.text]; {
	case isReal:
		return true
	case r.actionLost || r.full() || r.domain.lostAny(":action", ":durative-action"):
		// The parameter may be one that could not be read.
	case exists:
		r.errorf(name.place, "%s stands for an object, and only a real parameter has bounds", *name)
	default:
		names := slices.DeleteFunc(slices.Collect(maps.Keys(r.isRealParameter)), func(s string) bool { return !r.isRealParameter[s] })
		r.misspelt(name.place, name.text, names, "no action has a real parameter %s", *name)
	}
	return false
}
