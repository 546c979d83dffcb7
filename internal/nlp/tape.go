package nlp

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// tape is the part of a problem's graph that a solve needs, in flat lists. Each node has a slot for its
// value. The variables come first, in the order of the Newton matrix's rows, and arguments precede their nodes.
type tape struct {
	slot   []int32 // of each term, or unplaced
	values []float64
	// spans locates each slot's gradient in rows and gradients. Its rows rise.
	spans     []extent
	rows      []int32
	gradients []float64
	// steady holds the part of each gradient that is the same at all points, and feeds make the rest.
	steady   []float64
	isSteady []bool
	feeds    []feed

	operations []operation
	edges      []edge
	// functions and norms list the operations that are not linear.
	functions []function
	norms     []operation
	// sines gives, for the slot of an angle, that of its sine. Its cosine is in the next.
	sines []int32
}

const unplaced = -1

// operation computes a slot from others. A Sin fills the next with the cosine too, as
// each is the other's slope.
type operation struct {
	op    expr.Op
	slot  int32
	edges extent // of a sum or a norm
	a, b  int32  // the arguments of any other
	// constant is a sum's offset, or a norm's size.
	constant float64
}

// edge holds the slope of a node by one argument. The Hessian uses the dual in its place, which differs
// only for a norm.
type edge struct {
	node, arg   int32
	slope, dual float64
}

// feed adds an edge's slope, times one entry of its argument's gradient, to an entry of its node's.
type feed struct{ to, from, edge int32 }

// function is a smooth one of the slots a and b, with its second derivatives.
type function struct {
	op               expr.Op
	slot, a, b, edge int32
	aa, ab, bb       float64
}

// record fills the tape, once the rows are numbered.
func (c *calculus) record() {
	t := &c.tape
	*t = tape{
		slot: resize(t.slot, len(c.nodes)), values: t.values[:0], spans: t.spans[:0], rows: t.rows[:0], gradients: t.gradients,
		steady: t.steady[:0], isSteady: t.isSteady[:0], feeds: t.feeds[:0], operations: t.operations[:0], edges: t.edges[:0],
		functions: t.functions[:0], norms: t.norms[:0], sines: t.sines[:0],
	}
	for i := range t.slot {
		t.slot[i] = unplaced
	}
	for i, v := range c.variables {
		t.slot[v.node] = c.row[i]
		t.rows, t.steady = append(t.rows, int32(i)), append(t.steady, 1)
		t.newSlot(0, extent{int32(i), int32(i + 1)})
	}
	for _, term := range c.live {
		n := &c.nodes[term]
		args := c.argsOf(n)
		for _, arg := range args {
			c.placeConstant(arg.term)
		}
		switch n.op {
		case expr.Linear, expr.Norm:
			t.slot[term] = c.recordSum(n)
		case expr.Sin:
			t.slot[term] = c.recordAngle(n, t.slot[args[0].term])
		case expr.Cos:
			t.slot[term] = c.recordAngle(n, t.slot[args[0].term]) + 1
		default:
			t.slot[term] = c.recordFunction(n, n.op, t.slot[args[0].term], t.slot[args[1].term])
		}
	}
	for _, k := range c.constraints {
		c.placeConstant(k.term)
	}
	t.gradients = resize(t.gradients, len(t.steady))
}

// placeConstant gives a slot to a term that has none, which can only be a constant.
func (c *calculus) placeConstant(term Term) {
	if c.slot[term] == unplaced {
		c.slot[term] = c.newSlot(c.nodes[term].value, extent{})
	}
}

func (t *tape) newSlot(value float64, span extent) int32 {
	t.values, t.spans = append(t.values, value), append(t.spans, span)
	t.isSteady, t.sines = append(t.isSteady, true), append(t.sines, unplaced)
	return int32(len(t.values) - 1)
}

// place gives a node a slot, and room for a gradient over its support.
func (c *calculus) place(n *node) int32 {
	from := len(c.rows)
	for _, v := range c.supportOf(n) {
		c.rows, c.steady = append(c.rows, c.row[v]), append(c.steady, 0)
	}
	slices.Sort(c.rows[from:])
	return c.newSlot(0, extent{int32(from), int32(len(c.rows))})
}

// connect adds the edge from a node to an argument. Only a sum's slope is known in advance.
func (t *tape) connect(node, arg int32, slope float64, isSum bool) {
	t.edges = append(t.edges, edge{node, arg, slope, slope})
	isSteady, to := isSum && t.isSteady[arg], t.spans[node].from
	t.isSteady[node] = t.isSteady[node] && isSteady
	if t.spans[node].count() == 0 {
		return
	}
	for from := t.spans[arg].from; from < t.spans[arg].to; from++ {
		for t.rows[to] != t.rows[from] {
			to++
		}
		if isSteady {
			t.steady[to] += slope * t.steady[from]
		} else {
			t.feeds = append(t.feeds, feed{to, from, int32(len(t.edges) - 1)})
		}
	}
}

// recordSum records a weighted sum, or the sum of squares under a norm.
func (c *calculus) recordSum(n *node) int32 {
	o := operation{op: n.op, slot: c.place(n), constant: n.offset}
	o.edges.from = int32(len(c.edges))
	for _, arg := range c.argsOf(n) {
		c.connect(o.slot, c.slot[arg.term], arg.weight, n.op == expr.Linear)
	}
	o.edges.to = int32(len(c.edges))
	if n.op == expr.Norm {
		o.constant = n.size
		c.norms = append(c.norms, o)
	}
	c.operations = append(c.operations, o)
	return o.slot
}

// recordAngle returns the slot of an angle's sine.
func (c *calculus) recordAngle(n *node, angle int32) int32 {
	if c.sines[angle] == unplaced {
		sine := c.recordFunction(n, expr.Sin, angle, angle)
		c.recordFunction(n, expr.Cos, angle, angle)
		c.sines[angle] = sine
	}
	return c.sines[angle]
}

// recordFunction gives a function one edge if its second argument is a constant, or the same as its first.
func (c *calculus) recordFunction(n *node, op expr.Op, a, b int32) int32 {
	f := function{op: op, slot: c.place(n), a: a, b: b, edge: int32(len(c.edges))}
	if c.connect(f.slot, a, 0, false); c.varies(&f) {
		c.connect(f.slot, b, 0, false)
	}
	if op != expr.Cos {
		c.operations = append(c.operations, operation{op: op, slot: f.slot, a: a, b: b})
	}
	c.functions = append(c.functions, f)
	return f.slot
}

// varies reports whether a function's second argument is a variable of its own.
func (t *tape) varies(f *function) bool { return f.b != f.a && t.spans[f.b].count() > 0 }

// gradientOf returns a slot's gradient, and the rows of its entries.
func (t *tape) gradientOf(slot int32) sparse {
	span := t.spans[slot]
	return sparse{t.rows[span.from:span.to], t.gradients[span.from:span.to]}
}

// evaluate computes every slot at x.
func (c *calculus) evaluate(x []float64) {
	values, edges := c.values, c.edges
	copy(values, x)
	for i := range c.operations {
		switch o := &c.operations[i]; o.op {
		case expr.Linear:
			sum := 0.0
			for _, e := range edges[o.edges.from:o.edges.to] {
				sum += e.slope * values[e.arg]
			}
			values[o.slot] = o.constant + sum
		case expr.Mul:
			values[o.slot] = values[o.a] * values[o.b]
		case expr.Sin:
			values[o.slot], values[o.slot+1] = math.Sincos(values[o.a])
		case expr.Norm:
			sum := c.smoothing * o.constant * c.smoothing * o.constant
			for _, e := range edges[o.edges.from:o.edges.to] {
				sum += values[e.arg] * values[e.arg]
			}
			values[o.slot] = math.Sqrt(sum)
		default:
			values[o.slot] = o.op.Apply(values[o.a], values[o.b])
		}
	}
}
