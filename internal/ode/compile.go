// Package ode follows differential equations by Taylor series, whose coefficients come from automatic differentiation.
//
// One expansion gives each variable, and each watched expression, as a polynomial in time, together with how far those
// may be trusted. So the moments at which a condition changes are roots of polynomials, and a system whose solution is
// a polynomial takes a single exact step. The package knows nothing of planning.
package ode

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
)

// order is the degree at which a series is cut off.
const order = 16

// endless is the degree of a series that is cut off.
const endless = order + 1

// series holds the coefficients of a power series, the constant first.
type series [order + 1]float64

// Rate says that a variable changes by so much in a unit of time. The rates of one variable add up.
type Rate struct {
	Variable int
	Amount   *expr.Expr
}

type kind uint8

const (
	leaf kind = iota
	sum
	product
	magnitude // an absolute value
	function
)

// term is an argument of a cell.
type term struct {
	cell int
	// weight is its factor in a sum, and partial is the cell that holds a function's derivative by it.
	weight  float64
	partial int
}

// cell is one operation. Its arguments come before it, but the partial derivatives of a function may come after, since
// a coefficient needs only their lower ones.
type cell struct {
	kind kind
	op   expr.Op
	args []term
	// constant is a sum's first term, or the sign of a magnitude's argument.
	constant float64
	// variable is the one that a leaf reads, and rate is the cell of its rate, or -1.
	variable, rate int
	degree         int
}

// System is a compiled set of equations. It holds its latest expansion, so each goroutine needs its own.
type System struct {
	cells  []cell
	values []series
	// The cells before firstOutput are all that the rates need.
	firstOutput int
	// moving holds the leaves that have rates, and inputs those that a rate reads.
	moving, inputs []int
	outputs        []int
	degree         int
	linearisation
}

type compiler struct {
	*System
	known  map[*expr.Expr]int
	leaves map[int]int
}

// Compile prepares the equations, and some outputs that are to be followed with them. None may hold a parameter or a Gap.
func Compile(rates []Rate, outputs []*expr.Expr) *System {
	c := compiler{&System{}, map[*expr.Expr]int{}, map[int]int{}}
	amounts := map[int][]term{}
	for _, r := range rates {
		amounts[r.Variable] = append(amounts[r.Variable], term{cell: c.record(r.Amount), weight: 1})
	}
	for i := range c.cells {
		if c.cells[i].kind == leaf {
			c.inputs = append(c.inputs, i)
		}
	}
	for _, r := range rates {
		if at := c.leaf(r.Variable); c.cells[at].rate < 0 {
			total := c.sum(0, amounts[r.Variable]...)
			c.cells[at].rate, c.moving = total, append(c.moving, at)
		}
	}
	c.firstOutput = len(c.cells)
	for _, e := range outputs {
		c.outputs = append(c.outputs, c.record(e))
	}
	c.findDegrees()
	c.values = make([]series, len(c.cells))
	return c.System
}

func (c compiler) push(x cell) int {
	c.cells = append(c.cells, x)
	return len(c.cells) - 1
}

func (c compiler) leaf(variable int) int {
	at, known := c.leaves[variable]
	if !known {
		at = c.push(cell{kind: leaf, variable: variable, rate: -1})
		c.leaves[variable] = at
	}
	return at
}

func (c compiler) sum(constant float64, terms ...term) int {
	if constant == 0 && len(terms) == 1 && terms[0].weight == 1 {
		return terms[0].cell
	}
	return c.push(cell{kind: sum, constant: constant, args: terms})
}

func (c compiler) affine(constant, weight float64, a int) int {
	return c.sum(constant, term{cell: a, weight: weight})
}

func (c compiler) times(a, b int) int {
	return c.push(cell{kind: product, args: []term{{cell: a, partial: b}, {cell: b, partial: a}}})
}

func (c compiler) squares(cells ...int) int {
	terms := make([]term, len(cells))
	for i, a := range cells {
		terms[i] = term{cell: c.times(a, a), weight: 1}
	}
	return c.sum(0, terms...)
}

func (c compiler) record(e *expr.Expr) int {
	at, known := c.known[e]
	if !known {
		at = c.translate(e)
		c.known[e] = at
	}
	return at
}

func (c compiler) translate(e *expr.Expr) int {
	args := make([]int, len(e.Args))
	for i, arg := range e.Args {
		args[i] = c.record(arg)
	}
	switch e.Op {
	case expr.Const:
		return c.sum(e.Value)
	case expr.Fluent:
		return c.leaf(e.Index)
	case expr.Linear:
		terms := make([]term, len(args))
		for i, a := range args {
			terms[i] = term{cell: a, weight: e.Weights[i]}
		}
		return c.sum(e.Value, terms...)
	case expr.Mul, expr.Min, expr.Max:
		for _, b := range args[1:] {
			args[0] = c.fold(e.Op, args[0], b)
		}
		return args[0]
	case expr.Div:
		return c.times(args[0], c.call(expr.Div, args[1]))
	case expr.Abs:
		return c.push(cell{kind: magnitude, args: []term{{cell: args[0]}}})
	case expr.Norm:
		return c.call(expr.Sqrt, c.squares(args...))
	case expr.Pow:
		return c.power(args[0], args[1], e.Args[1])
	case expr.Atan2:
		inverse := c.call(expr.Div, c.squares(args...))
		byY, byX := c.times(args[1], inverse), c.affine(0, -1, c.times(args[0], inverse))
		return c.push(cell{kind: function, op: e.Op, args: []term{{cell: args[0], partial: byY}, {cell: args[1], partial: byX}}})
	default:
		return c.call(e.Op, args[0])
	}
}

// fold writes the greater of two as (a + b + |a - b|)/2, and the lesser likewise.
func (c compiler) fold(op expr.Op, a, b int) int {
	if op == expr.Mul {
		return c.times(a, b)
	}
	apart := term{weight: 0.5}
	apart.cell = c.push(cell{kind: magnitude, args: []term{{cell: c.sum(0, term{cell: a, weight: 1}, term{cell: b, weight: -1})}}})
	if op == expr.Min {
		apart.weight = -0.5
	}
	return c.sum(0, term{cell: a, weight: 0.5}, term{cell: b, weight: 0.5}, apart)
}

// power multiplies out a small whole exponent, which keeps a polynomial one and lets the base pass through zero.
func (c compiler) power(base, exponent int, written *expr.Expr) int {
	n := written.Value
	switch {
	case written.Op != expr.Const:
		at := c.push(cell{kind: function, op: expr.Pow})
		byBase := c.times(exponent, c.times(at, c.call(expr.Div, base)))
		byExponent := c.times(at, c.call(expr.Log, base))
		c.cells[at].args = []term{{cell: base, partial: byBase}, {cell: exponent, partial: byExponent}}
		return at
	case n == math.Trunc(n) && n >= 1 && n <= order:
		at := base
		for range int(n) - 1 {
			at = c.times(at, base)
		}
		return at
	default:
		at := c.push(cell{kind: function, op: expr.Pow})
		byBase := c.affine(0, n, c.times(at, c.call(expr.Div, base)))
		c.cells[at].args = []term{{cell: base, partial: byBase}, {cell: exponent, partial: c.sum(0)}}
		return at
	}
}

// call records a function of one argument with its derivative. Div stands for the reciprocal.
func (c compiler) call(op expr.Op, a int) int {
	at := c.push(cell{kind: function, op: op})
	partial := at
	switch op {
	case expr.Div:
		partial = c.affine(0, -1, c.times(at, at))
	case expr.Sqrt:
		partial = c.affine(0, 0.5, c.call(expr.Div, at))
	case expr.Log:
		partial = c.call(expr.Div, a)
	case expr.Sin:
		partial = c.push(cell{kind: function, op: expr.Cos, args: []term{{cell: a, partial: c.affine(0, -1, at)}}})
	case expr.Cos:
		partial = c.affine(0, -1, c.push(cell{kind: function, op: expr.Sin, args: []term{{cell: a, partial: at}}}))
	case expr.Tan:
		partial = c.affine(1, 1, c.times(at, at))
	case expr.Tanh:
		partial = c.affine(1, -1, c.times(at, at))
	case expr.Atan:
		partial = c.call(expr.Div, c.affine(1, 1, c.times(a, a)))
	case expr.Asin, expr.Acos:
		if partial = c.call(expr.Div, c.call(expr.Sqrt, c.affine(1, -1, c.times(a, a)))); op == expr.Acos {
			partial = c.affine(0, -1, partial)
		}
	}
	c.cells[at].args = []term{{cell: a, partial: partial}}
	return at
}

// findDegrees bounds the degree in time of each cell, as the least fixed point.
func (s *System) findDegrees() {
	for grew := true; grew; {
		grew = false
		for i := range s.cells {
			c, degree := &s.cells[i], 0
			for _, arg := range c.args {
				if own := s.cells[arg.cell].degree; c.kind == product {
					degree += own
				} else {
					degree = max(degree, own)
				}
			}
			if c.kind == leaf && c.rate >= 0 {
				degree = s.cells[c.rate].degree + 1
			}
			if degree > order || c.kind == function && degree > 0 {
				degree = endless
			}
			grew = grew || degree > c.degree
			c.degree, s.degree = degree, max(s.degree, min(degree, order))
		}
	}
}
