package pddl

import (
	"errors"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/expr"
)

const (
	totalCost = "total-cost"
	totalTime = "total-time"
	unlimited = math.MaxInt
)

type builtIn struct {
	kind        NumberKind
	op          expr.Op
	least, most int // arguments
}

var builtIns = map[string]builtIn{
	"+": {kind: Sum, least: 1, most: unlimited}, "-": {kind: Minus, least: 1, most: 2},
	"*": {Call, expr.Mul, 2, unlimited}, "/": {Call, expr.Div, 2, 2}, "^": {Call, expr.Pow, 2, 2},
	"sqrt": {Call, expr.Sqrt, 1, 1}, "abs": {Call, expr.Abs, 1, 1},
	"exp": {Call, expr.Exp, 1, 1}, "log": {Call, expr.Log, 1, 1},
	"sin": {Call, expr.Sin, 1, 1}, "cos": {Call, expr.Cos, 1, 1}, "tan": {Call, expr.Tan, 1, 1},
	"asin": {Call, expr.Asin, 1, 1}, "acos": {Call, expr.Acos, 1, 1}, "atan": {Call, expr.Atan, 1, 1},
	"tanh": {Call, expr.Tanh, 1, 1}, "atan2": {Call, expr.Atan2, 2, 2}, "norm": {Call, expr.Norm, 1, unlimited},
	"min": {Call, expr.Min, 2, unlimited}, "max": {Call, expr.Max, 2, unlimited},
}

// template reads a numeric expression as it is written. A faulty one gives the literal NaN.
func (l *loader) template(n *node) *Number {
	if !l.hasRoom(n) {
		return &l.noNumber
	}
	if norm, isNorm := l.vectorNorm(n); isNorm {
		return l.template(&norm)
	}
	e := &Number{Kind: Literal, At: l.position(n)}
	name, args := split(n)
	faults := l.failures
	operation, isBuiltIn := builtIns[name.text]
	switch {
	case n.isVariable():
		if b := l.lookUp(n); b != nil && b.Real {
			e.Kind, e.Variable = Parameter, b.Variable
		} else if b != nil {
			l.errorf(n.place, "%s is of type %s, but a number is expected here", *n, b.Type)
		}
	case looksNumeric(n.text) && !l.functions.has(n.text):
		e.Value = l.literal(n)
	case l.definitions[name.text] != nil:
		l.application(e, l.definitions[name.text], n)
	case l.isFunction(name.text):
		l.checkControlRead(name)
		e.Kind = Fluent
		e.Atom, _ = l.atom(&l.functions, n)
	case n.text == elapsedName && l.timeAllowed:
		e.Kind, e.Variable, e.elapsed = Parameter, l.elapsed, true
	case name.text == "pi" && len(args) == 0:
		e.Value = math.Pi
	case name.text == totalTime && len(args) == 0 && l.clockAllowed:
		e.Kind = TotalTime
	case n.head() == "sum":
		l.summation(e, n)
	case isBuiltIn && n.isList():
		if l.checkArity(n, operation) {
			e.Kind, e.Op, e.Args = operation.kind, operation.op, readEach(args, l.template)
		}
		return e.orFaulty(e.Args == nil)
	default:
		l.explainBadNumber(n)
	}
	return e.orFaulty(l.failures > faults)
}

func (n *Number) orFaulty(faulty bool) *Number {
	if faulty {
		return &Number{Kind: Literal, At: n.At, Value: math.NaN()}
	}
	return n
}

func (l *loader) numbers(nodes []node) []*Number { return readEach(nodes, l.number) }

func readEach[T any](nodes []node, read func(*node) T) []T {
	args := make([]T, len(nodes))
	for i := range nodes {
		args[i] = read(&nodes[i])
	}
	return args
}

// isFunction reports whether a function is declared. Naming `total-cost` declares it.
func (l *loader) isFunction(name string) bool {
	if name == totalCost && !l.functions.has(name) {
		l.functions.add(name, nil)
	}
	return l.functions.has(name)
}

func (l *loader) checkArity(n *node, b builtIn) bool {
	switch got := len(n.args()); {
	case b.least == b.most:
		return l.hasArgs(n, b.least)
	case got < b.least:
		l.errorf(n.place, "%s takes at least %s, not %d", n.head(), arguments(b.least), got)
	case got > b.most:
		l.errorf(n.place, "%s takes at most %s, not %d", n.head(), arguments(b.most), got)
	default:
		return true
	}
	return false
}

func (l *loader) explainBadNumber(n *node) {
	name, args := split(n)
	_, isObject := l.objects[n.text]
	switch {
	case name.text == "is-violated":
		l.refuse(n.place, refusedForms[name.text])
	case name.text == elapsedName:
		l.errorf(n.place, "#t belongs in a continuous effect of a process or a durative action, outside `at start` and `at end`")
	case l.vectors[name.text] != nil:
		l.errorf(n.place, "%s is a vector, which can be read only as (norm (%[1]s)) or (norm-sq (%[1]s))", *name)
	case name.text == totalTime && len(args) == 0:
		l.errorf(n.place, "total-time can be read only in the metric, unless the domain declares it as a function")
	case len(args) > 1 && builtIns[args[0].text].least > 0 && !l.predicates.has(name.text):
		l.errorf(args[0].place, "the operator comes first, as in (%s A B)", args[0])
	case name.isList() || name.isVariable() || looksNumeric(name.text) || isObject:
		l.expected(n, "a number")
	case l.predicates.has(name.text):
		l.errorf(name.place, "%s is a predicate, but a number is expected here", *name)
	case !n.isList() && n.text[0] == '-':
		l.errorf(n.place, "to negate an expression, write (- EXPRESSION)")
	default:
		l.unknown(name, "function", func() []string {
			return slices.Concat(l.functions.names(), slices.Collect(maps.Keys(builtIns)), l.variableNames(),
				[]string{"pi", "sum", totalCost, totalTime})
		})
	}
}

// looksNumeric reports whether a word starts as a number does.
func looksNumeric(word string) bool {
	if word != "" && (word[0] == '-' || word[0] == '+') {
		word = word[1:]
	}
	word = strings.TrimPrefix(word, ".")
	return word != "" && '0' <= word[0] && word[0] <= '9'
}

// literal reads a decimal number, or complains and returns NaN.
func (r *reporter) literal(n *node) float64 {
	v, err := strconv.ParseFloat(n.text, 64)
	switch {
	case strings.Contains(n.text, ","):
		r.errorf(n.place, "%s is not a number: decimals take a point, and only spaces separate numbers", *n)
	case errors.Is(err, strconv.ErrRange):
		r.errorf(n.place, "the number %s is too large", *n)
	case err != nil || strings.ContainsAny(n.text, "x_"): // ParseFloat also knows Go's own spellings
		r.errorf(n.place, "%s is not a number", *n)
	default:
		return v
	}
	return math.NaN()
}

// constant reads a number, or an expression of numbers alone such as `(/ pi 2)`.
func (l *loader) constant(n *node) (float64, bool) {
	if looksNumeric(n.text) {
		v := l.literal(n)
		return v, !math.IsNaN(v)
	}
	faults := l.failures
	v := l.number(n).fold()
	if l.failures == faults && (math.IsNaN(v) || math.IsInf(v, 0)) {
		l.expected(n, "a number, or an expression of numbers that has a value")
	}
	return v, l.failures == faults
}

// fold computes an expression, giving NaN if it is undefined or reads anything.
func (n *Number) fold() float64 {
	if n.Kind == Literal || n.Kind == Sum && len(n.Args) == 0 {
		return n.Value
	}
	if len(n.Args) == 0 {
		return math.NaN()
	}
	v := n.Args[0].fold()
	switch {
	case len(n.Args) > 1 || n.Kind == Sum:
	case n.Kind == Minus:
		return -v
	case n.Op == expr.Norm:
		return math.Abs(v)
	default:
		return n.Op.Apply(v, 0)
	}
	for _, arg := range n.Args[1:] {
		switch w := arg.fold(); {
		case n.Kind == Sum:
			v += w
		case n.Kind == Minus:
			v -= w
		case n.Op == expr.Norm:
			v = math.Hypot(v, w)
		default:
			v = n.Op.Apply(v, w)
		}
	}
	return v
}
