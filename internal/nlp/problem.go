// Package nlp finds local minima of smooth or kinked functions under constraints. It knows nothing
// of planning.
//
// A Problem is a graph of terms over bounded variables. Where a term comes to depend on many
// variables, as the state does late in a chain of steps, it is replaced by a new variable and an
// equation. Each term then touches few variables, the Newton matrix is a narrow band, and an
// iteration costs time and memory linear in the length of the chain. This lifting is what multiple
// shooting does in optimal control.
//
// The solver is a primal-dual interior-point method inside an augmented Lagrangian (Nocedal and
// Wright, "Numerical Optimization", 2006). Its Newton steps have the safeguards of Wächter and
// Biegler ("On the implementation of an interior-point filter line-search algorithm for large-scale
// nonlinear programming", 2006): inertia correction, the fraction-to-the-boundary rule and a
// second-order correction. In place of their filter it backtracks on a merit function.
package nlp

import (
	"math"

	"github.com/mxplan/mxplan/internal/expr"
)

// Term is a function of the variables of one Problem.
type Term int32

// Problem is an objective with constraints, and the current value of each of their terms. The zero
// value is empty and ready to use.
type Problem struct {
	// Margin is the share of its size by which each later inequality is to be met. Reset keeps it.
	Margin float64
	// Chain names the part of the problem that each later variable belongs to. Where few terms join the parts, the Newton
	// matrix keeps them apart.
	Chain int32

	nodes       []node
	links       []link  // the arguments of every node
	supports    []int32 // the support of every node that has one
	variables   []variable
	constraints []constraint
	objective   Term
	minimising  bool
	// shortfall is the worst violation among constraints that no variable affects.
	shortfall float64
	softened  bool
	merged    []link
	union     []int32
	tightest  map[uint64]int
	solver    solver
}

// The graph uses expr's operations, with Param for a variable and Norm as the only kink.
type node struct {
	op      expr.Op
	wide    bool // depends on more than maxSupport variables, so has no support
	args    extent
	support extent // the variables that it depends on, in rising order
	short   Term   // the variable that stands in for the node, or 0
	offset  float64
	value   float64
	// size is how much the value typically changes when one variable moves by its scale.
	size float64
}

type extent struct{ from, to int32 }

func (e extent) count() int { return int(e.to - e.from) }

type link struct {
	term   Term
	weight float64
}

// variable holds the distance from its start, in units of its scale, so that large coordinates
// lose no digits.
type variable struct {
	node      Term
	low, high float64
	// after places the variable in the Newton matrix: next to the variable of that number.
	after, chain int32
	// isLifted says that an equation ties it to a term of earlier variables.
	isLifted bool
}

type constraint struct {
	term     Term
	equality bool
	// defining marks the equation of a lifted term, which is no part of the problem as it was stated.
	defining bool
	// unit, unless 0, is that of a softened constraint.
	unit float64
}

// Reset empties the problem and keeps its memory.
func (p *Problem) Reset() {
	p.nodes, p.links, p.supports = p.nodes[:0], p.links[:0], p.supports[:0]
	p.variables, p.constraints = p.variables[:0], p.constraints[:0]
	p.minimising, p.shortfall, p.softened, p.Chain = false, 0, false, 0
}

// fixedRange is the width, relative to its scale, of a variable that is taken as a constant. A
// barrier needs room between the bounds.
const fixedRange = 1e-12

// Variable adds an unknown in [low, high]. The scale is the size of a large change in it.
func (p *Problem) Variable(start, low, high, scale float64) Term {
	start = min(max(start, low), high)
	if high-low <= fixedRange*scale {
		return p.Constant(start)
	}
	index := int32(len(p.variables))
	p.supports = append(p.supports, index)
	end := int32(len(p.supports))
	raw := p.push(node{op: expr.Param, support: extent{end - 1, end}, size: 1})
	p.variables = append(p.variables, variable{node: raw, low: (low - start) / scale, high: (high - start) / scale, after: index, chain: p.Chain})
	return p.Affine(start, scale, raw)
}

// Variables counts the unknowns.
func (p *Problem) Variables() int { return len(p.variables) }

// Constant returns the term whose value is v.
func (p *Problem) Constant(v float64) Term { return p.push(node{op: expr.Const, value: v}) }

// IsConstant reports whether no variable affects t.
func (p *Problem) IsConstant(t Term) bool { return p.nodes[t].op == expr.Const }

// Value returns the value of t: at the start, or after Solve at the point reached.
func (p *Problem) Value(t Term) float64 { return p.nodes[t].value }

// Size returns the typical change in t when one variable moves by its scale.
func (p *Problem) Size(t Term) float64 { return p.nodes[t].size }

// Minimise sets the objective. Without one, Solve looks for a feasible point near the start.
func (p *Problem) Minimise(t Term) { p.objective, p.minimising = t, !p.IsConstant(t) }

// Objective returns its value, or 0 if there is none.
func (p *Problem) Objective() float64 {
	if !p.minimising {
		return 0
	}
	return p.Value(p.objective)
}

// tieWeight is the size of a tie-breaker beside the objective: above defaultAccuracy, so that the
// solver feels it, and small, since the objective may lose about that share to it.
const tieWeight = 1e-5

// BreakTies adds to the objective a multiple of t too small to do more than choose among optima.
func (p *Problem) BreakTies(t Term) {
	if p.IsConstant(t) {
		return
	}
	if !p.minimising {
		p.Minimise(t)
		return
	}
	weight := tieWeight * p.nodes[p.objective].size / p.nodes[t].size
	p.Minimise(p.Linear(0, []float64{1, weight}, []Term{p.objective, t}))
}

// AtLeastZero requires t >= 0.
func (p *Problem) AtLeastZero(t Term) { p.constrain(t, false) }

// Zero requires t = 0.
func (p *Problem) Zero(t Term) { p.constrain(t, true) }

func (p *Problem) constrain(t Term, equality bool) {
	c := constraint{term: t, equality: equality}
	switch v := p.Value(t); {
	case math.IsNaN(v):
		p.shortfall = math.Inf(1)
	case p.IsConstant(t):
		p.shortfall = max(p.shortfall, c.violation(v))
	default:
		if !equality && p.Margin > 0 {
			t = p.Affine(-p.Margin*p.Size(t), 1, t)
		}
		c.term = p.narrow(t)
		p.constraints = append(p.constraints, c)
	}
}

// Constraints counts the constraints so far.
func (p *Problem) Constraints() int { return len(p.constraints) }

// Soften has the stated constraints from the given one on give way sooner than the others. Where not all
// can be met, a solve makes least the sum of their squared violations, each in its unit.
func (p *Problem) Soften(from int, unit float64) {
	for i := range p.constraints[from:] {
		if c := &p.constraints[from+i]; !c.defining {
			c.unit, p.softened = unit, true
		}
	}
}

func (c constraint) violation(value float64) float64 {
	if c.equality {
		return math.Abs(value)
	}
	return max(-value, 0)
}

func (p *Problem) push(n node) Term {
	p.nodes = append(p.nodes, n)
	return Term(len(p.nodes) - 1)
}

func (p *Problem) argsOf(n *node) []link { return p.links[n.args.from:n.args.to] }

func (p *Problem) supportOf(n *node) []int32 { return p.supports[n.support.from:n.support.to] }
