package refine

import (
	"math"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
)

// require constrains a condition to hold now. Of each choice it takes the alternative that the
// witness is nearest to.
func (m *model) require(c *task.Condition, params []nlp.Term) {
	for _, comparison := range c.Comparisons {
		m.compare(comparison, params)
	}
	for _, membership := range c.Memberships {
		m.locate(membership, params)
	}
	for _, choice := range c.Choices {
		if best, _ := m.likeliest(choice, m.valuesOf(params)); best != nil {
			m.require(best, params)
		}
	}
}

// forbid constrains a condition not to hold now, through its falsest part.
func (m *model) forbid(c *task.Condition, params []nlp.Term) {
	if !analysis.Permits(c, m.now.Facts) {
		return
	}
	values := m.valuesOf(params)
	least, negate := math.Inf(1), func() {}
	consider := func(margin float64, negation func()) {
		if margin < least {
			least, negate = margin, negation
		}
	}
	for _, comparison := range c.Comparisons {
		if margin := m.comparisonMargin(comparison, values); margin > 0 && m.IsConstant(m.term(comparison.Expr, &m.now, params)) {
			consider(math.MaxFloat64, func() { m.compare(comparison.Negated(), params) })
		} else {
			consider(margin, func() { m.compare(comparison.Negated(), params) })
		}
	}
	for _, membership := range c.Memberships {
		consider(m.membershipMargin(membership, values), func() {
			membership.Outside = !membership.Outside
			m.locate(membership, params)
		})
	}
	for _, choice := range c.Choices {
		_, margin := m.likeliest(choice, values)
		consider(margin, func() {
			for i := range choice {
				m.forbid(&choice[i], params)
			}
		})
	}
	if !math.IsInf(least, -1) {
		negate()
	}
}

// decide returns the truth of a condition at the witness, and constrains it to stay so.
func (m *model) decide(c *task.Condition, params []nlp.Term) bool {
	if len(m.guides) > 0 { // the steps have yet to find out where they go
		return c.Holds(m.now.State, m.valuesOf(params))
	}
	if c.Holds(m.now.State, m.valuesOf(params)) {
		m.require(c, params)
		return true
	}
	m.forbid(c, params)
	return false
}

func (m *model) valuesOf(terms []nlp.Term) []float64 {
	values := make([]float64, len(terms))
	for i, t := range terms {
		values[i] = m.Value(t)
	}
	return values
}

// margin says how amply a condition holds at the witness: it is negative where that fails.
func (m *model) margin(c *task.Condition, params []float64) float64 {
	if !analysis.Permits(c, m.now.Facts) {
		return math.Inf(-1)
	}
	margin := math.Inf(1)
	for _, comparison := range c.Comparisons {
		margin = min(margin, m.comparisonMargin(comparison, params))
	}
	for _, membership := range c.Memberships {
		margin = min(margin, m.membershipMargin(membership, params))
	}
	for _, choice := range c.Choices {
		_, best := m.likeliest(choice, params)
		margin = min(margin, best)
	}
	return margin
}

func (m *model) likeliest(choice []task.Condition, params []float64) (*task.Condition, float64) {
	var best *task.Condition
	most := math.Inf(-1)
	for i := range choice {
		if margin := m.margin(&choice[i], params); margin > most {
			best, most = &choice[i], margin
		}
	}
	return best, most
}

func (m *model) comparisonMargin(c task.Comparison, params []float64) float64 {
	v := c.Expr.Eval(m.now.Values, params)
	switch {
	case math.IsNaN(v) && c.IfUndefined:
		return math.Inf(1)
	case math.IsNaN(v):
		return math.Inf(-1)
	case c.Accepts(v) && c.Relation == task.Zero:
		return 1e-9
	case c.Accepts(v):
		return math.Abs(v) + 1e-9
	default:
		return -math.Abs(v) - 1e-9
	}
}

func (m *model) membershipMargin(c task.Membership, params []float64) float64 {
	at := geom.Point{X: c.X.Eval(m.now.Values, params), Y: c.Y.Eval(m.now.Values, params)}
	depth := at.Distance(c.Shape.NearestEdge(at)) + 1e-9
	if c.Holds(m.now.Values, params) {
		return depth
	}
	return -depth
}

func (m *model) compare(c task.Comparison, params []nlp.Term) {
	t, first := m.term(c.Expr, &m.now, params), len(m.checks)
	switch {
	case m.IsConstant(t) && c.Accepts(m.Value(t)):
	case c.Relation == task.AtLeast:
		m.atLeastZero(t)
	case c.Relation == task.Zero:
		m.zero(t)
	case c.Relation == task.NonZero && m.Value(t) < 0:
		m.atLeastZero(m.Affine(-analysis.StrictMargin, -1, t))
	default:
		m.atLeastZero(m.Affine(-analysis.StrictMargin, 1, t))
	}
	m.blame(first, c.Expr)
}

func (m *model) locate(c task.Membership, params []nlp.Term) {
	x, y, first := m.term(c.X, &m.now, params), m.term(c.Y, &m.now, params), len(m.checks)
	switch {
	case m.IsConstant(x) && m.IsConstant(y) && c.Holds(m.now.Values, m.valuesOf(params)):
	case c.Outside:
		m.outside(x, y, c.Shape, c.Shape.Box(), 2*analysis.StrictMargin)
	default:
		// The margin covers the optimiser's own tolerance, so that the language's goes unspent.
		m.inside(x, y, c.Shape, m.placeOf(x, y), 2e-8+2e-15*m.Magnitude)
	}
	m.blame(first, c.X, c.Y)
}

// side returns the distance of a point to the right of the line from a to b, less a margin.
func (m *model) side(x, y nlp.Term, a, b geom.Point, margin float64) nlp.Term {
	normal := a.Sub(b).Left().Unit()
	return m.Linear(-margin, []float64{normal.X, normal.Y}, []nlp.Term{m.Affine(-a.X, 1, x), m.Affine(-a.Y, 1, y)})
}

func rightOf(p, a, b geom.Point) float64 { return a.Sub(b).Left().Unit().Dot(p.Sub(a)) }

// separation returns the edge of a convex polygon that a point is furthest outside, and how far.
func separation(p geom.Point, polygon []geom.Point) (edge int, distance float64) {
	distance = math.Inf(-1)
	for i, a := range polygon {
		if d := rightOf(p, a, polygon[(i+1)%len(polygon)]); d > distance {
			edge, distance = i, d
		}
	}
	return edge, distance
}

// inside keeps a point within a shape: in a concave one, within the convex part nearest to near.
func (m *model) inside(x, y nlp.Term, shape *geom.Shape, near geom.Point, margin float64) {
	if box := shape.Box(); box.Size().Length() <= 4*margin {
		m.zero(m.Affine(-box.Centre().X, 1, x))
		m.zero(m.Affine(-box.Centre().Y, 1, y))
		return
	}
	if shape.IsDisc() {
		m.atLeastZero(m.Affine(shape.Radius-margin, -1, m.distance(x, y, shape.Centre)))
		return
	}
	part := nearestPart(shape.ConvexParts(), near)
	if len(part) == 2 {
		a, b := part[0], part[1]
		m.zero(m.side(x, y, a, b, 0))
		m.atLeastZero(m.side(x, y, a, a.Add(b.Sub(a).Left()), 0))
		m.atLeastZero(m.side(x, y, b, b.Add(a.Sub(b).Left()), 0))
		return
	}
	for i, a := range part {
		m.atLeastZero(m.side(x, y, part[(i+1)%len(part)], a, margin))
	}
}

func nearestPart(parts [][]geom.Point, p geom.Point) []geom.Point {
	best, least := parts[0], math.Inf(1)
	for _, part := range parts {
		_, distance := separation(p, part)
		if distance > 0 {
			distance = math.Inf(1)
			for i, a := range part {
				distance = min(distance, math.Sqrt(geom.Segment{A: a, B: part[(i+1)%len(part)]}.SquaredDistance(p)))
			}
		}
		if distance < least {
			best, least = part, distance
		}
	}
	return best
}

func nearestShape(shapes []*geom.Shape, p geom.Point) *geom.Shape {
	best := shapes[0]
	for _, shape := range shapes[1:] {
		if p.Distance(shape.Nearest(p)) < p.Distance(best.Nearest(p)) {
			best = shape
		}
	}
	return best
}

func (m *model) insideAny(x, y nlp.Term, shapes []*geom.Shape, margin float64) {
	at := m.placeOf(x, y)
	m.inside(x, y, nearestShape(shapes, at), at, margin)
}

func (m *model) distance(x, y nlp.Term, to geom.Point) nlp.Term {
	return m.Apply(expr.Norm, m.Affine(-to.X, 1, x), m.Affine(-to.Y, 1, y))
}

// outside keeps a point off the parts of a shape that meet a box, on the side where the witness is.
func (m *model) outside(x, y nlp.Term, shape *geom.Shape, near geom.Box, margin float64) {
	if shape.IsDisc() {
		m.atLeastZero(m.Affine(-shape.Radius-margin, 1, m.distance(x, y, shape.Centre)))
		return
	}
	at := m.placeOf(x, y)
	if shape.Contains(at, 0) {
		edge := shape.NearestEdge(at)
		at = edge.Add(edge.Sub(at).Unit().Scale(margin))
	}
	for _, part := range shape.ConvexParts() {
		edge, _ := separation(at, part)
		if a, b := part[edge], part[(edge+1)%len(part)]; a != b && near.Meets(geom.BoxOf(part...)) {
			m.atLeastZero(m.side(x, y, a, b, margin))
		}
	}
}
