package nlp

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

const (
	// A term with more than liftSupport variables is lifted before a function or constraint reads it.
	// Shorten lifts sooner, so that what is computed from its result needs no lifting of its own.
	liftSupport  = 28
	stateSupport = 8
	// A sum with more than maxSupport variables keeps no support, and one with more than maxFlat
	// terms stays nested in the next, so that a running total costs constant time a step.
	maxSupport = 64
	maxFlat    = 24
)

// Affine returns offset + weight·t.
func (p *Problem) Affine(offset, weight float64, t Term) Term {
	return p.Linear(offset, []float64{weight}, []Term{t})
}

// Add returns a + b.
func (p *Problem) Add(a, b Term) Term { return p.Linear(0, []float64{1, 1}, []Term{a, b}) }

// Sub returns a - b.
func (p *Problem) Sub(a, b Term) Term { return p.Linear(0, []float64{1, -1}, []Term{a, b}) }

// Linear returns offset + Σ weights[i]·terms[i]. Like terms cancel.
func (p *Problem) Linear(offset float64, weights []float64, terms []Term) Term {
	p.merged = p.merged[:0]
	for i, t := range terms {
		if short := p.nodes[t].short; short != 0 {
			t = short
		}
		offset += p.flatten(t, weights[i])
	}
	p.merged = slices.DeleteFunc(p.merged, func(l link) bool { return l.weight == 0 })
	switch {
	case len(p.merged) == 0 || math.IsNaN(offset):
		return p.Constant(offset)
	case len(p.merged) == 1 && offset == 0 && p.merged[0].weight == 1:
		return p.merged[0].term
	}
	sum := node{op: expr.Linear, offset: offset, value: offset}
	for _, arg := range p.merged {
		sum.value += arg.weight * p.nodes[arg.term].value
		sum.size = max(sum.size, math.Abs(arg.weight)*p.nodes[arg.term].size)
	}
	return p.attach(sum, p.merged)
}

// flatten merges the parts of a weighted term that vary, and returns the rest.
func (p *Problem) flatten(t Term, weight float64) (offset float64) {
	switch n := &p.nodes[t]; {
	case n.op == expr.Const:
		return weight * n.value
	case n.op == expr.Linear && n.args.count() <= maxFlat:
		for _, arg := range p.argsOf(n) {
			p.merge(arg.term, weight*arg.weight)
		}
		return weight * n.offset
	default:
		p.merge(t, weight)
		return 0
	}
}

// cancellation is the share of a weight that rounding may leave when like terms cancel.
const cancellation = 1e-14

func (p *Problem) merge(t Term, weight float64) {
	for i := range p.merged {
		if l := &p.merged[i]; l.term == t {
			l.weight += weight
			if math.Abs(l.weight) < cancellation*math.Abs(weight) {
				l.weight = 0
			}
			return
		}
	}
	p.merged = append(p.merged, link{t, weight})
}

// attach gives a node its arguments and the union of their supports, and adds it to the graph.
func (p *Problem) attach(n node, args []link) Term {
	n.args.from = int32(len(p.links))
	p.links = append(p.links, args...)
	n.args.to = int32(len(p.links))
	if first := &p.nodes[args[0].term]; len(args) == 1 || len(args) == 2 && args[0].term == args[1].term {
		if n.wide = first.wide || n.op == expr.Linear && first.support.count() > maxSupport; !n.wide {
			n.support = first.support
		}
		return p.push(n)
	}
	p.union = p.union[:0]
	for _, arg := range args {
		n.wide = n.wide || p.nodes[arg.term].wide
		p.union = append(p.union, p.supportOf(&p.nodes[arg.term])...)
	}
	slices.Sort(p.union)
	p.union = slices.Compact(p.union)
	n.wide = n.wide || n.op == expr.Linear && len(p.union) > maxSupport
	if !n.wide {
		n.support.from = int32(len(p.supports))
		p.supports = append(p.supports, p.union...)
		n.support.to = int32(len(p.supports))
	}
	return p.push(n)
}

// Apply returns one of expr's functions, Mul to Norm, of the arguments.
func (p *Problem) Apply(op expr.Op, args ...Term) Term {
	switch op {
	case expr.Norm, expr.Abs:
		return p.norm(args)
	case expr.Mul, expr.Min, expr.Max:
		result := args[0]
		for _, arg := range args[1:] {
			result = p.binary(op, result, arg)
		}
		return result
	default:
		return p.binary(op, args[0], args[len(args)-1])
	}
}

// binary applies a function to two arguments. A function of one is given the same term twice.
func (p *Problem) binary(op expr.Op, a, b Term) Term {
	u, v := p.Value(a), p.Value(b)
	switch {
	case p.IsConstant(a) && p.IsConstant(b):
		return p.Constant(op.Apply(u, v))
	case op == expr.Min || op == expr.Max:
		half := 0.5 // max(a, b) = (a + b + |a - b|) / 2
		if op == expr.Min {
			half = -half
		}
		a, b = p.narrow(a), p.narrow(b)
		gap := p.kink([]Term{p.Sub(a, b)})
		return p.Linear(0, []float64{0.5, 0.5, half}, []Term{a, b, gap})
	case op == expr.Mul && p.IsConstant(a):
		return p.Affine(0, u, b)
	case op == expr.Mul && p.IsConstant(b):
		return p.Affine(0, v, a)
	case op == expr.Div && p.IsConstant(b):
		return p.Affine(0, op.Apply(1, v), a)
	}
	a, b = p.narrow(a), p.narrow(b)
	n := node{op: op, value: op.Apply(u, v)}
	n.size = sizeOf(op, op.Partials(u, v, n.value), p.nodes[a].size, p.nodes[b].size, n.value)
	return p.attach(n, []link{{term: a}, {term: b}})
}

// Sizes only scale the problem, so they need be right only to an order of magnitude.
const (
	// secondOrderShare of the second-order term is the least size of a product or a power, whose
	// slope vanishes at zero.
	secondOrderShare = 0.1
	// leastQuotientShare of its value is the least size of a quotient.
	leastQuotientShare = 1e-3
	// mostGrowth times about its value is the greatest size of a function, whose slope may be
	// unbounded.
	mostGrowth = 10
)

// sizeOf estimates a function's typical change from its arguments'. It stays positive where the
// slope happens to vanish, and finite where the slope does not.
func sizeOf(op expr.Op, slopes expr.Partials, a, b, value float64) float64 {
	size := max(math.Abs(slopes.A)*a, math.Abs(slopes.B)*b)
	switch op {
	case expr.Mul:
		return max(size, secondOrderShare*a*b)
	case expr.Sin, expr.Cos, expr.Asin, expr.Acos, expr.Atan, expr.Tanh:
		return min(a, 2)
	case expr.Sqrt:
		return math.Sqrt(value*value+a) - value
	case expr.Pow:
		return max(min(size, mostGrowth*(math.Abs(value)+a*a+1)), secondOrderShare*min(a, a*a))
	case expr.Div:
		return max(min(size, mostGrowth*(math.Abs(value)+1)), leastQuotientShare*math.Abs(value))
	default:
		return min(size, mostGrowth*(math.Abs(value)+1))
	}
}

func (p *Problem) norm(args []Term) Term {
	narrowed := make([]Term, len(args))
	for i, arg := range args {
		narrowed[i] = p.narrow(arg)
	}
	return p.kink(narrowed)
}

func (p *Problem) kink(args []Term) Term {
	n := node{op: expr.Norm}
	p.merged = p.merged[:0]
	constant := true
	for _, arg := range args {
		n.value += p.Value(arg) * p.Value(arg)
		n.size = max(n.size, p.nodes[arg].size)
		constant = constant && p.IsConstant(arg)
		p.merged = append(p.merged, link{term: arg})
	}
	n.value = math.Sqrt(n.value)
	if constant {
		return p.Constant(n.value)
	}
	return p.attach(n, p.merged)
}

// Shorten returns a term equal to t, at every feasible point, that depends on few variables. It
// is meant for the state of a chain, from which several other terms are computed.
func (p *Problem) Shorten(t Term) Term { return p.liftAbove(t, stateSupport) }

// Anchor returns a variable that equals t at every feasible point. It starts at another value, and keeps
// within a range. Its scale is at least the given one.
func (p *Problem) Anchor(t Term, start float64, within expr.Interval, scale float64) Term {
	if p.nodes[t].wide {
		t = p.runningSum(t)
	}
	return p.liftAt(t, start, within, scale)
}

func (p *Problem) narrow(t Term) Term { return p.liftAbove(t, liftSupport) }

func (p *Problem) liftAbove(t Term, support int) Term {
	n := p.nodes[t]
	switch {
	case n.short != 0:
		return n.short
	case !n.wide && n.support.count() <= support:
		return t
	}
	whole := t
	if n.wide {
		whole = p.runningSum(t)
	}
	short := p.lift(whole)
	p.nodes[t].short = short
	return short
}

// runningSum adds up a wide sum in the order in which its terms were made, lifting as it goes.
func (p *Problem) runningSum(t Term) Term {
	var terms []link
	offset := 0.0
	for pending := []link{{t, 1}}; len(pending) > 0; {
		last := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		n := &p.nodes[last.term]
		if n.op != expr.Linear || n.short != 0 {
			terms = append(terms, last)
			continue
		}
		offset += last.weight * n.offset
		for _, arg := range p.argsOf(n) {
			pending = append(pending, link{arg.term, last.weight * arg.weight})
		}
	}
	slices.SortFunc(terms, func(a, b link) int { return int(a.term - b.term) })
	sum := p.Constant(offset)
	for _, term := range terms {
		if p.nodes[sum].support.count() > 2*stateSupport {
			sum = p.lift(sum)
		}
		sum = p.Linear(0, []float64{1, term.weight}, []Term{sum, term.term})
	}
	return sum
}

// leastLiftScale keeps the scale of a lifted term positive, since Variable divides by it.
const leastLiftScale = 1e-9

// lift returns a new variable that an equation ties to t.
func (p *Problem) lift(t Term) Term {
	return p.liftAt(t, p.nodes[t].value, expr.Everywhere(), leastLiftScale)
}

func (p *Problem) liftAt(t Term, start float64, within expr.Interval, scale float64) Term {
	n := p.nodes[t]
	if n.wide || n.op == expr.Const || math.IsNaN(n.value) {
		return t
	}
	after := int32(0)
	for _, v := range p.supportOf(&n) {
		after = max(after, p.variables[v].after)
	}
	scale = max(n.size, scale, leastLiftScale)
	stand := p.Variable(start, within.Low, within.High, scale)
	lifted := &p.variables[len(p.variables)-1]
	lifted.after, lifted.isLifted = after, true
	p.merged = p.merged[:0]
	gap := node{op: expr.Linear, size: scale, offset: p.flatten(stand, 1) + p.flatten(t, -1)}
	equation := p.attach(gap, p.merged)
	p.constraints = append(p.constraints, constraint{term: equation, equality: true, defining: true})
	return stand
}
