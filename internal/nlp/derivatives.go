package nlp

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// calculus evaluates a problem's graph and its first and second derivatives. Vectors over the
// variables are in the order of the Newton matrix's rows.
//
// A norm is smoothed to sqrt(|v|² + ε²). Newton's method copes badly with so sharp a bend, so its
// curvature is taken as (I - w vᵀ/n)/n, where w estimates v/n and takes Newton steps of its own
// (Chan, Golub and Mulet, 1999).
type calculus struct {
	*Problem
	tape
	live   []Term // the nodes that the objective and constraints need, arguments first
	needed []bool
	ordering
	adjoints  []adjoint
	changes   []float64 // each slot's derivative along the last direction
	matrix    skyline
	smoothing float64 // ε, relative to a node's size
	w         []float64
}

// adjoint is the slope by some slot of the merit, and of the Lagrangian that has the duals for its multipliers.
type adjoint struct{ merit, dual float64 }

func (c *calculus) prepare(p *Problem) {
	c.Problem = p
	c.findLive()
	c.layOutMatrix()
	c.record()
	c.adjoints, c.changes = resize(c.adjoints, len(c.values)), resize(c.changes, len(c.values))
}

func (c *calculus) findLive() {
	c.needed = resize(c.needed, len(c.nodes))
	needed := c.needed
	if c.minimising {
		needed[c.objective] = true
	}
	for _, k := range c.constraints {
		needed[k.term] = true
	}
	c.live = c.live[:0]
	for t := len(c.nodes) - 1; t >= 0; t-- {
		if n := &c.nodes[t]; needed[t] && n.args.count() > 0 {
			c.live = append(c.live, Term(t))
			for _, arg := range c.argsOf(n) {
				needed[arg.term] = true
			}
		}
	}
	slices.Reverse(c.live)
}

// leastNorm keeps the slope of a norm of zeros from being 0/0.
const leastNorm = 1e-300

// differentiate sets the slopes of the edges, and computes the gradient of each slot that has a support.
func (c *calculus) differentiate() {
	values, edges, gradients := c.values, c.edges, c.gradients
	for i := range c.functions {
		f := &c.functions[i]
		var p expr.Partials
		switch f.op {
		case expr.Mul:
			p.A, p.B, p.AB = values[f.b], values[f.a], 1
		case expr.Sin:
			p.A, p.AA = values[f.slot+1], -values[f.slot]
		case expr.Cos:
			p.A, p.AA = -values[f.slot-1], -values[f.slot]
		default:
			p = f.op.Partials(values[f.a], values[f.b], values[f.slot])
		}
		if f.a == f.b {
			p.A, p.AA = p.A+p.B, p.AA+2*p.AB+p.BB
		} else if c.varies(f) {
			edges[f.edge+1].slope, edges[f.edge+1].dual, f.ab, f.bb = p.B, p.B, p.AB, p.BB
		}
		edges[f.edge].slope, edges[f.edge].dual, f.aa = p.A, p.A, p.AA
	}
	for _, o := range c.norms {
		inverse := 1 / max(values[o.slot], leastNorm)
		for i := o.edges.from; i < o.edges.to; i++ {
			edges[i].slope = values[edges[i].arg] * inverse
		}
	}
	copy(gradients, c.steady)
	for _, f := range c.feeds {
		gradients[f.to] += edges[f.edge].slope * gradients[f.from]
	}
}

// pullBack carries the adjoints that the caller has seeded down to the variables: reverse-mode
// automatic differentiation.
func (c *calculus) pullBack() {
	adjoints, edges := c.adjoints, c.edges
	for i := len(edges) - 1; i >= 0; i-- {
		e := &edges[i]
		from, to := &adjoints[e.node], &adjoints[e.arg]
		to.merit += from.merit * e.slope
		to.dual += from.dual * e.dual
	}
}

// addCurvature adds to the matrix the Hessian of the sum that the dual adjoints weigh. A norm
// that is being maximised adds nothing, which keeps the step a descent direction.
func (c *calculus) addCurvature() {
	for i := range c.functions {
		f := &c.functions[i]
		weight := c.adjoints[f.slot].dual
		square := weight * f.aa
		if f.op == expr.Sin { // the cosine bends along the same gradient
			square += c.adjoints[f.slot+1].dual * c.functions[i+1].aa
		}
		if square != 0 && f.op != expr.Cos {
			c.matrix.addSquare(square, c.gradientOf(f.a))
		}
		if weight*f.ab != 0 {
			c.matrix.addProduct(weight*f.ab, c.gradientOf(f.a), c.gradientOf(f.b))
		}
		if weight*f.bb != 0 {
			c.matrix.addSquare(weight*f.bb, c.gradientOf(f.b))
		}
	}
	for i := range c.norms {
		if o := &c.norms[i]; c.adjoints[o.slot].dual > 0 {
			c.addNormCurvature(o, c.adjoints[o.slot].dual/c.values[o.slot])
		}
	}
}

func (c *calculus) addNormCurvature(o *operation, weight float64) {
	own := c.gradientOf(o.slot)
	c.w = resize(c.w, len(own.rows))
	for _, e := range c.edges[o.edges.from:o.edges.to] {
		arg, k := c.gradientOf(e.arg), 0
		c.matrix.addSquare(weight, arg)
		for i, row := range arg.rows {
			for own.rows[k] != row {
				k++
			}
			c.w[k] += e.dual * arg.values[i]
		}
	}
	c.matrix.addOuter(-weight, own, c.w)
}

// pushForward computes each slot's derivative along a direction: forward mode.
func (c *calculus) pushForward(direction []float64) {
	changes := c.changes
	clear(changes[copy(changes, direction):])
	for i := range c.edges {
		e := &c.edges[i]
		changes[e.node] += e.slope * changes[e.arg]
	}
}

// stepNormDuals moves each w by its Newton step for the given fraction of the last direction, and
// keeps it in the unit ball. The slots must still hold their values from before the move.
func (c *calculus) stepNormDuals(fraction float64) {
	for _, o := range c.norms {
		edges, share, length := c.edges[o.edges.from:o.edges.to], fraction/c.values[o.slot], 0.0
		for i := range edges {
			e := &edges[i]
			e.dual = e.slope + share*(c.changes[e.arg]-e.dual*c.changes[o.slot])
			length += e.dual * e.dual
		}
		if length > 1 {
			for i := range edges {
				edges[i].dual /= math.Sqrt(length)
			}
		}
	}
}

// readBack gives the variables their values in x, and every node its own with no norm smoothed.
func (c *calculus) readBack(x []float64) {
	for i, v := range c.variables {
		c.nodes[v.node].value = x[c.row[i]]
	}
	for t := range c.nodes {
		n, sum := &c.nodes[t], 0.0
		switch args := c.argsOf(n); n.op {
		case expr.Const, expr.Param:
		case expr.Linear:
			for _, arg := range args {
				sum += arg.weight * c.nodes[arg.term].value
			}
			n.value = n.offset + sum
		case expr.Norm:
			for _, arg := range args {
				sum += c.nodes[arg.term].value * c.nodes[arg.term].value
			}
			n.value = math.Sqrt(sum)
		default:
			n.value = n.op.Apply(c.nodes[args[0].term].value, c.nodes[args[1].term].value)
		}
	}
}
