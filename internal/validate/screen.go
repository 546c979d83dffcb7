package validate

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// truth is what bounds tell of a condition. A conjunction is the least of its parts, and a disjunction the most.
type truth uint8

const (
	never truth = iota
	maybe
	always
)

func truthOf(value bool) truth {
	if value {
		return always
	}
	return never
}

// screenMargin covers the tolerance under every reading, and screenRounding the rounding of large values.
const screenMargin, screenRounding = 2 * pddl.Tolerance, 1e-12

// screen is a ground condition, with what never changes folded away. One of the kind SameObject has a fixed truth.
type screen struct {
	kind  pddl.FormulaKind
	fixed truth
	parts []*screen
	// input numbers the fact of Holds.
	input    int
	relation pddl.Relation
	// numbers holds the two sides of a comparison, or the X and Y of each shape that is placed.
	numbers []*term
	// shapes holds the two of a `touches`. The first is nil for the point of an `inside`.
	shapes [2]*geom.Shape
	// reaches tells how far a placed shape extends from its origin, and is negative for one that is not placed.
	reaches [2]float64
}

// term is a ground expression.
type term struct {
	kind  pddl.NumberKind
	op    expr.Op
	value float64
	input int
	args  []*term
}

var (
	fixedScreens = [...]screen{{kind: pddl.SameObject, fixed: never}, {kind: pddl.SameObject, fixed: maybe}, {kind: pddl.SameObject, fixed: always}}
	undecided    = &fixedScreens[maybe]
)

func certain(value bool) *screen { return &fixedScreens[truthOf(value)] }

// screenBuilder grounds conditions under its scope's binding, as long as it has room.
type screenBuilder struct {
	*scope
	list                              *watchlist
	room                              int
	predicatesChange, functionsChange []bool
}

func (b *screenBuilder) eachBinding(variables []*pddl.Variable, visit func()) {
	count := 1.0
	for _, v := range variables {
		count *= float64(len(v.Objects))
	}
	if count > float64(b.room) {
		b.room = 0
	}
	b.search(variables, nil, true, func() bool {
		if b.room--; b.room > 0 {
			visit()
		}
		return b.room <= 0
	})
}

func (b *screenBuilder) screen(f *pddl.Formula) *screen {
	b.room--
	switch f.Kind {
	case pddl.SameObject:
		return certain(b.holds(f))
	case pddl.Holds:
		if f.Derivation != nil {
			return undecided
		}
		if !b.predicatesChange[f.Atom.Symbol] {
			return certain(b.holds(f))
		}
		return &screen{kind: pddl.Holds, input: b.list.facts.add(b.key(f.Atom))}
	case pddl.Compare:
		return &screen{kind: pddl.Compare, relation: f.Relation, numbers: b.terms(f.Numbers)}
	case pddl.Inside:
		if b.shape(f) == nil {
			return certain(false)
		}
		return &screen{kind: pddl.Touches, numbers: b.terms(f.Numbers), shapes: [2]*geom.Shape{1: b.shape(f)}, reaches: [2]float64{1: -1}}
	case pddl.Touches:
		return b.touches(f)
	case pddl.Not:
		return negation(b.screen(f.Parts[0]))
	default:
		return b.connective(f)
	}
}

func negation(s *screen) *screen {
	if s.kind == pddl.SameObject {
		return &fixedScreens[always-s.fixed]
	}
	return &screen{kind: pddl.Not, parts: []*screen{s}}
}

func (b *screenBuilder) touches(f *pddl.Formula) *screen {
	s := &screen{kind: pddl.Touches, reaches: [2]float64{-1, -1}}
	for side, object := range f.Terms {
		if s.shapes[side] = b.model.Objects[b.objects.object(object)].Shape; s.shapes[side] == nil {
			return certain(false)
		}
		if pose := f.Pose(side); len(pose) > 0 {
			s.numbers, s.reaches[side] = append(s.numbers, b.terms(pose[:2])...), s.shapes[side].Reach()
		}
	}
	return s
}

func (b *screenBuilder) connective(f *pddl.Formula) *screen {
	decisive, decided := decisiveValue(f), false
	s := &screen{kind: pddl.And}
	if decisive {
		s.kind = pddl.Or
	}
	add := func(i int) {
		if decided {
			return
		}
		part := b.screen(f.Parts[i])
		if !partValue(f, i, true) {
			part = negation(part)
		}
		if decided = part == certain(decisive); part != certain(!decisive) {
			s.parts = append(s.parts, part)
		}
	}
	for i := range f.Parts {
		b.eachBinding(f.Variables, func() { add(i) })
	}
	switch {
	case decided || len(s.parts) == 0:
		return certain(decided == decisive)
	case len(s.parts) == 1:
		return s.parts[0]
	default:
		return s
	}
}

func (b *screenBuilder) terms(numbers []*pddl.Number) []*term {
	terms := make([]*term, len(numbers))
	for i, n := range numbers {
		b.room--
		switch {
		case n.Kind == pddl.Fluent && b.functionsChange[n.Atom.Symbol]:
			terms[i] = &term{kind: pddl.Fluent, input: b.list.fluents.add(b.key(n.Atom))}
		case len(n.Args) == 0:
			terms[i] = &term{kind: pddl.Literal, value: b.number(n)}
		default:
			terms[i] = &term{kind: n.Kind, op: n.Op, args: b.terms(n.Args)}
		}
	}
	return terms
}

// register notes that a watch reads all that the screen does.
func (s *screen) register(list *watchlist, watch int) {
	if s.kind == pddl.Holds {
		list.facts.addReader(s.input, watch)
	}
	for _, part := range s.parts {
		part.register(list, watch)
	}
	registerTerms(s.numbers, list, watch)
}

func registerTerms(terms []*term, list *watchlist, watch int) {
	for _, t := range terms {
		if t.kind == pddl.Fluent {
			list.fluents.addReader(t.input, watch)
		}
		registerTerms(t.args, list, watch)
	}
}

// judge tells what it can of the condition while each fluent stays within its bounds.
func (s *screen) judge(facts []bool, bounds []interval) truth {
	switch s.kind {
	case pddl.And:
		least := always
		for i := 0; i < len(s.parts) && least != never; i++ {
			least = min(least, s.parts[i].judge(facts, bounds))
		}
		return least
	case pddl.Or:
		most := never
		for i := 0; i < len(s.parts) && most != always; i++ {
			most = max(most, s.parts[i].judge(facts, bounds))
		}
		return most
	case pddl.Not:
		return always - s.parts[0].judge(facts, bounds)
	case pddl.Holds:
		return truthOf(facts[s.input])
	case pddl.Compare:
		return s.compare(s.numbers[0].bound(bounds), s.numbers[1].bound(bounds))
	case pddl.Touches:
		return s.touch(bounds)
	default:
		return s.fixed
	}
}

func (s *screen) compare(left, right interval) truth {
	margin := screenMargin + screenRounding*left.size()
	switch below, above := left.high < right.low-margin, left.low > right.high+margin; {
	case !below && !above:
		return maybe
	case below:
		return truthOf(s.relation == pddl.Less || s.relation == pddl.LessOrEqual)
	default:
		return truthOf(s.relation == pddl.Greater || s.relation == pddl.GreaterOrEqual)
	}
}

func (s *screen) touch(bounds []interval) truth {
	var boxes [2]geom.Box
	numbers := s.numbers
	for side, reach := range s.reaches {
		if reach < 0 {
			boxes[side] = s.shapes[side].Box()
			continue
		}
		x, y := numbers[0].bound(bounds), numbers[1].bound(bounds)
		if !x.isBounded() || !y.isBounded() {
			return maybe
		}
		numbers, boxes[side] = numbers[2:], boxOf(enclosure{value: x}, enclosure{value: y}).Grow(reach+screenMargin)
	}
	if boxes[0].Meets(boxes[1]) {
		return maybe
	}
	return never
}

// unsure is the bounds of a value that may be undefined. Being NaN, it spreads, and decides no comparison.
var unsure = only(math.NaN())

func (t *term) bound(bounds []interval) (value interval) {
	switch {
	case t.kind == pddl.Literal:
		return only(t.value)
	case t.kind == pddl.Fluent:
		return bounds[t.input]
	case t.kind != pddl.Call:
		for i, arg := range t.args {
			part := arg.bound(bounds)
			if t.kind == pddl.Minus && i == len(t.args)-1 {
				part = part.negated()
			}
			value = interval{value.low + part.low, value.high + part.high}
		}
	case t.op == expr.Norm:
		for _, arg := range t.args {
			part := arg.bound(bounds)
			least, most := max(part.low, -part.high, 0), part.size()
			value = interval{value.low + least*least, value.high + most*most}
		}
		value = interval{math.Sqrt(value.low), math.Sqrt(value.high)}
	default:
		value = t.boundCall(bounds)
	}
	if !value.isBounded() {
		return unsure
	}
	return value
}

func (t *term) boundCall(bounds []interval) interval {
	const usual = 3 // so few arguments stay on the stack
	args := make([]enclosure, 0, usual)
	for _, arg := range t.args {
		part := arg.bound(bounds)
		if !part.isBounded() {
			return unsure
		}
		e := enclosure{middle: part.low, value: part}
		if part.width() > 0 {
			e.slope = anyNumber
		}
		args = append(args, e)
	}
	if t.op == expr.Mul { // the commonest, and quicker without slopes
		product := args[0].value
		for _, factor := range args[1:] {
			product = product.times(factor.value)
		}
		return product
	}
	if e := encloseCall(t.op, args); e.defined == throughout {
		return e.value
	}
	return unsure
}
