package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// strictMargin is how far past its limit a strict comparison is put.
const strictMargin = 20 * pddl.Tolerance

// decide takes a condition to be as it is at the starting point, and holds it so.
func (t *transcript) decide(c *task.Condition, unknowns []nlp.Term) bool {
	if !c.Permits(t.Facts) {
		return false
	}
	if c.Holds(task.State{Facts: t.Facts, Values: t.valuesNow()}, t.valuesOf(unknowns)) {
		t.require(c, unknowns)
		return true
	}
	otherwise := task.Not(*c)
	t.require(&otherwise, unknowns)
	return false
}

// require states a condition. Of alternatives, it takes that which is nearest to holding.
func (t *transcript) require(c *task.Condition, unknowns []nlp.Term) {
	t.requireWith(c, unknowns, strictMargin)
}

// requireClosure states an invariant at the start of its open interval, where a strict comparison may be at its limit.
func (t *transcript) requireClosure(c *task.Condition, unknowns []nlp.Term) {
	t.requireWith(c, unknowns, 0)
}

func (t *transcript) requireWith(c *task.Condition, unknowns []nlp.Term, strict float64) {
	if !c.FactsHold(t.Facts) {
		t.AtLeastZero(t.Constant(-1))
	}
	for _, comparison := range c.Comparisons {
		t.compare(comparison, unknowns, strict)
	}
	for _, in := range c.Memberships {
		at := place{t.term(in.X, unknowns), t.term(in.Y, unknowns)}
		if !in.Outside {
			t.inside(at, in.Shape, 0)
			continue
		}
		for _, wall := range in.Shape.Pieces() {
			t.part([]place{at}, wall, t.Clearance, t.length)
		}
	}
	for _, choice := range c.Choices {
		if best := t.nearestOf(choice, unknowns); best != nil {
			t.requireWith(best, unknowns, strict)
		} else {
			t.AtLeastZero(t.Constant(-1))
		}
	}
}

func (t *transcript) normalOf(e *expr.Expr) *expr.Expr {
	if t.normal[e] == nil {
		t.normal[e] = structure.AsNorm(e)
	}
	return t.normal[e]
}

func (t *transcript) compare(c task.Comparison, unknowns []nlp.Term, strict float64) {
	e := c.Expr
	if c.Relation <= task.Above {
		e = t.normalOf(e)
	}
	term := t.term(e, unknowns)
	t.demand(c, term)
	switch value := t.Value(term); {
	case t.IsConstant(term):
		if !c.Accepts(value) && (strict > 0 || c.Relation != task.Above || value < -pddl.Tolerance) {
			t.AtLeastZero(t.Constant(-max(math.Abs(value), 1e3*pddl.Tolerance)))
		}
	case c.Relation == task.AtLeast:
		t.AtLeastZero(term)
	case c.Relation == task.Above:
		t.AtLeastZero(t.Affine(-strict, 1, term))
	case c.Relation == task.Zero:
		t.Zero(term)
	default:
		t.AtLeastZero(t.Affine(-strict, math.Copysign(1, value), term))
	}
}

func (t *transcript) nearestOf(choice []task.Condition, unknowns []nlp.Term) (best *task.Condition) {
	values, params, most := t.valuesNow(), t.valuesOf(unknowns), math.Inf(-1)
	for i := range choice {
		if room := roomIn(&choice[i], task.State{Facts: t.Facts, Values: values}, params); room > most {
			best, most = &choice[i], room
		}
	}
	return best
}

// roomIn returns by how much a condition holds, which is negative if it fails and minus infinity if its facts do.
func roomIn(c *task.Condition, s task.State, params []float64) float64 {
	if !c.FactsHold(s.Facts) {
		return math.Inf(-1)
	}
	room := math.MaxFloat64
	for _, comparison := range c.Comparisons {
		switch value := comparison.Expr.Eval(s.Values, params); {
		case math.IsNaN(value) && !comparison.IfUndefined:
			return math.Inf(-1)
		case math.IsNaN(value):
		case comparison.Relation == task.Zero:
			room = min(room, -math.Abs(value))
		case comparison.Relation == task.NonZero:
			room = min(room, math.Abs(value))
		default:
			room = min(room, value)
		}
	}
	for _, in := range c.Memberships {
		at := geom.Point{X: in.X.Eval(s.Values, params), Y: in.Y.Eval(s.Values, params)}
		depth := at.Distance(in.Shape.NearestEdge(at))
		if in.Shape.Contains(at, 0) == in.Outside {
			depth = -depth
		}
		room = min(room, depth)
	}
	for _, choice := range c.Choices {
		most := math.Inf(-1)
		for i := range choice {
			most = max(most, roomIn(&choice[i], s, params))
		}
		room = min(room, most)
	}
	return room
}

// curveSamples is the number of parts into which a steady change is cut for a comparison that may not be convex.
const curveSamples = 8

// keep states a condition over a steady change from an earlier state, at whose start it has been stated already.
func (t *transcript) keep(c *task.Condition, unknowns, before []nlp.Term) {
	changes := false
	c.Leaves(func(leaf *expr.Expr) {
		changes = changes || leaf.Op == expr.Fluent && t.fluentIn(leaf.Index, before) != t.fluent(leaf.Index) && t.IsOpen(leaf.Index)
	})
	if !changes {
		return
	}
	after := slices.Clone(t.terms)
	partWay := func(share float64, do func()) {
		for f, term := range after {
			if term != before[f] {
				t.terms[f] = t.Linear(0, []float64{1 - share, share}, []nlp.Term{t.fluentIn(f, before), term})
			}
		}
		do()
		copy(t.terms, after)
	}
	t.require(&task.Condition{Memberships: c.Memberships}, unknowns)
	for _, comparison := range c.Comparisons {
		if t.keepSide(comparison, unknowns, before) {
			continue
		}
		t.compare(comparison, unknowns, strictMargin)
		if task.IsLinear(comparison.Expr) || isBall(t.normalOf(comparison.Expr)) {
			continue
		}
		for k := 1.0; k < curveSamples; k++ {
			partWay(k/curveSamples, func() { t.compare(comparison, unknowns, strictMargin) })
		}
	}
	for _, choice := range c.Choices { // one alternative holds all the way
		var chosen *task.Condition
		if partWay(0.5, func() { chosen = t.nearestOf(choice, unknowns) }); chosen == nil {
			t.AtLeastZero(t.Constant(-1))
			continue
		}
		partWay(0, func() { t.require(chosen, unknowns) })
		t.keep(chosen, unknowns, before)
	}
}

// isBall reports whether e is linear but for lengths of linear terms that it subtracts, and so is concave.
func isBall(e *expr.Expr) bool {
	_, weights, terms := task.Terms(e)
	for i, term := range terms {
		isLength := (term.Op == expr.Norm || term.Op == expr.Abs) && !slices.ContainsFunc(term.Args, func(arg *expr.Expr) bool { return !task.IsLinear(arg) })
		if !task.IsLinear(term) && (!isLength || weights[i] > 0) {
			return false
		}
	}
	return true
}

// keepSide states a least distance along one line, which two things that move steadily can only keep on the side where
// they began. It reports false for any other comparison.
func (t *transcript) keepSide(c task.Comparison, unknowns, before []nlp.Term) bool {
	offset, weights, terms := task.Terms(c.Expr)
	if c.Relation > task.Above || len(terms) != 1 || terms[0].Op != expr.Abs || weights[0] < 0 || offset >= 0 {
		return false
	}
	apart := terms[0].Args[0]
	if t.sides[apart] == 0 {
		t.terms, before = before, t.terms
		t.sides[apart] = math.Copysign(1, t.Value(t.term(apart, unknowns)))
		t.terms = before
	}
	t.AtLeastZero(t.Affine(offset-strictMargin, weights[0]*t.sides[apart], t.term(apart, unknowns)))
	return true
}
