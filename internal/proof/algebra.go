package proof

import (
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/expr"
)

// polynomial is a normal form in which different spellings of one formula compare equal. It maps
// a product of atoms, named in sorted order, to its coefficient.
type polynomial map[string]float64

const atomSeparator = "\x00"

func atom(e *expr.Expr) polynomial { return polynomial{e.String(): 1} }

func (p polynomial) plus(weight float64, q polynomial) polynomial {
	sum := maps.Clone(p)
	for term, c := range q {
		if sum[term] += weight * c; math.Abs(sum[term]) <= 1e-12*math.Abs(weight*c) {
			delete(sum, term)
		}
	}
	return sum
}

// maxTerms caps a product's size. Past it, the product is an unknown that equals nothing else.
const maxTerms = 400

func (p polynomial) times(q polynomial) polynomial {
	if len(p)*len(q) > maxTerms {
		return polynomial{"": math.NaN()}
	}
	product := polynomial{}
	for _, a := range slices.Sorted(maps.Keys(p)) {
		for _, b := range slices.Sorted(maps.Keys(q)) {
			atoms := strings.FieldsFunc(a+atomSeparator+b, func(r rune) bool { return r == 0 })
			slices.Sort(atoms)
			product = product.plus(p[a], polynomial{strings.Join(atoms, atomSeparator): q[b]})
		}
	}
	return product
}

func expanded(e *expr.Expr) polynomial {
	switch {
	case e.Op == expr.Const || e.Op == expr.Linear:
		sum := polynomial{}.plus(e.Value, polynomial{"": 1})
		for i, arg := range e.Args {
			sum = sum.plus(e.Weights[i], expanded(arg))
		}
		return sum
	case e.Op == expr.Mul:
		product := polynomial{"": 1}
		for _, arg := range e.Args {
			product = product.times(expanded(arg))
		}
		return product
	case e.Op == expr.Pow && e.Args[1].Op == expr.Const && e.Args[1].Value == 2:
		return squared(e.Args[0])
	default:
		return atom(e)
	}
}

// squared expands e², in which roots vanish and sin² becomes 1 - cos².
func squared(e *expr.Expr) polynomial {
	switch {
	case e.Op == expr.Norm || e.Op == expr.Abs:
		sum := polynomial{}
		for _, arg := range e.Args {
			sum = sum.plus(1, squared(arg))
		}
		return sum
	case e.Op == expr.Sqrt:
		return expanded(e.Args[0])
	case e.Op == expr.Sin:
		return polynomial{"": 1}.plus(-1, squared(expr.Call(expr.Cos, e.Args[0])))
	case e.Op == expr.Mul:
		product := polynomial{"": 1}
		for _, arg := range e.Args {
			product = product.times(squared(arg))
		}
		return product
	case e.Op == expr.Linear && e.Value == 0 && len(e.Args) == 1:
		return polynomial{}.plus(e.Weights[0]*e.Weights[0], squared(e.Args[0]))
	default:
		return expanded(e).times(expanded(e))
	}
}

// multipleOf returns the k for which p - k·q has only the terms that pass the test, or NaN.
func (p polynomial) multipleOf(q polynomial, spare func(term string, c float64) bool) float64 {
	terms := slices.Sorted(maps.Keys(q))
	if len(terms) == 0 {
		return math.NaN()
	}
	last := terms[len(terms)-1]
	k := p[last] / q[last]
	for term, c := range p.plus(-k, q) {
		if math.IsNaN(c) || !spare(term, c) {
			return math.NaN()
		}
	}
	return k
}

// isSquare reports whether a term is never negative, having each atom an even number of times.
func isSquare(term string, c float64) bool {
	atoms := strings.FieldsFunc(term, func(r rune) bool { return r == 0 })
	for i := 0; i < len(atoms); i += 2 {
		if i+1 == len(atoms) || atoms[i] != atoms[i+1] {
			return false
		}
	}
	return c > 0
}

// ratePerLength proves that an amount is at least k times the length of the move (dx, dy) for all
// parameters within their bounds, and returns k. It reports false if the amount may be negative.
func ratePerLength(amount, dx, dy *expr.Expr, fluents, params []expr.Interval) (k float64, ok bool) {
	terms := []*expr.Expr{amount}
	if amount.Op == expr.Linear {
		terms = []*expr.Expr{expr.Constant(amount.Value)}
		for i, arg := range amount.Args {
			terms = append(terms, expr.Scale(amount.Weights[i], arg))
		}
	}
	length := squared(dx).plus(1, squared(dy))
	for _, term := range terms {
		if !(term.Range(fluents, params).Low >= 0) {
			return 0, false
		}
		if square := squared(term).multipleOf(length, isSquare); square > 0 {
			k += math.Sqrt(square)
		}
	}
	return k, true
}
