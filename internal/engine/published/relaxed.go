package published

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// literal is twice a fact's number, plus one if it says that the fact is false.
type literal int32

func literalsOf(holding, failing []task.Fact) []literal {
	literals := make([]literal, 0, len(holding)+len(failing))
	for _, f := range holding {
		literals = append(literals, literal(2*f))
	}
	for _, f := range failing {
		literals = append(literals, literal(2*f+1))
	}
	return literals
}

// variable is what a numeric precondition bounds: a fluent, as in the paper, or an expression of several.
type variable struct {
	*expr.Expr
	tape *expr.Tape
	// movers are the relaxed actions with an effect on it, the paper's A⁺(v).
	movers []*relaxedAction
}

// bound is a numeric precondition [l, u] on a variable.
type bound struct {
	variable int
	expr.Interval
}

// change is a numeric effect. Its range is known beforehand if it reads no fluent.
type change struct {
	task.Update
	isFixed bool
	fixed   expr.Interval
}

// relaxedAction is an action that deletes nothing, under one alternative of its precondition.
type relaxedAction struct {
	id           int
	needs, gives []literal
	bounds       []bound
	changes      []change
	params       []expr.Interval
}

// relaxation is the paper's A⁺.
type relaxation struct {
	literals int
	actions  []*relaxedAction
	// ends are the alternatives of the goal, as the preconditions of the terminator `end`.
	ends      []*relaxedAction
	variables []variable
	byText    map[string]int
}

func relax(t *task.Task) *relaxation {
	r := &relaxation{literals: 2 * len(t.Facts), byText: map[string]int{}}
	r.ends = r.alternatives(&t.Goal)
	changing := make([][]*relaxedAction, len(t.Fluents))
	for _, action := range t.Actions {
		gives, changes := givenBy(action.Effects), changesOf(t, action)
		for _, a := range r.alternatives(&action.Pre) {
			a.id, a.gives, a.changes, a.params = len(r.actions), gives, changes, action.Params
			r.actions = append(r.actions, a)
			for _, c := range changes {
				changing[c.Fluent] = append(changing[c.Fluent], a)
			}
		}
	}
	for i := range r.variables {
		v := &r.variables[i]
		v.Leaves(func(leaf *expr.Expr) { v.movers = append(v.movers, changing[leaf.Index]...) })
		slices.SortFunc(v.movers, func(a, b *relaxedAction) int { return a.id - b.id })
		v.movers = slices.Compact(v.movers)
	}
	return r
}

func givenBy(effects []task.Effect) (gives []literal) {
	for _, e := range effects {
		gives = append(gives, literalsOf(e.Add, e.Delete)...)
	}
	return gives
}

// changesOf lists the action's effects on fluents that some condition depends on.
func changesOf(t *task.Task, action *task.Action) (changes []change) {
	for _, e := range action.Effects {
		for _, u := range e.Updates {
			if t.Fluents[u.Fluent].Role != task.Guarded {
				continue
			}
			c := change{Update: u, isFixed: !u.Amount.Has(expr.Fluent)}
			if c.isFixed {
				c.fixed = u.Amount.Range(nil, action.Params)
			}
			changes = append(changes, c)
		}
	}
	return changes
}

// alternatives multiplies out the disjunctions of a condition, and ignores those that would make too many.
func (r *relaxation) alternatives(c *task.Condition) []*relaxedAction {
	const most = 64
	all := []*relaxedAction{{needs: literalsOf(c.True, c.False), bounds: r.boundsOf(c)}}
	for _, choice := range c.Choices {
		var options []*relaxedAction
		for i := range choice {
			options = append(options, r.alternatives(&choice[i])...)
		}
		if len(all)*len(options) > most {
			continue
		}
		var product []*relaxedAction
		for _, a := range all {
			for _, b := range options {
				product = append(product, &relaxedAction{needs: slices.Concat(a.needs, b.needs), bounds: joined(a.bounds, b.bounds...)})
			}
		}
		all = product
	}
	return all
}

// joined returns the conjunction of the bounds, with one entry for each variable.
func joined(bounds []bound, more ...bound) []bound {
	bounds = slices.Clone(bounds)
	for _, b := range more {
		if i := slices.IndexFunc(bounds, func(other bound) bool { return other.variable == b.variable }); i >= 0 {
			bounds[i].Interval = bounds[i].Intersect(b.Interval)
		} else {
			bounds = append(bounds, b)
		}
	}
	return bounds
}

// boundsOf states as intervals the numeric conditions that depend on the state alone.
func (r *relaxation) boundsOf(c *task.Condition) (bounds []bound) {
	add := func(e *expr.Expr, low, high float64) {
		if !e.Has(expr.Param) {
			bounds = append(bounds, r.boundOn(e, expr.Interval{Low: low, High: high}))
		}
	}
	for _, comparison := range c.Comparisons {
		switch comparison.Relation {
		case task.AtLeast:
			add(comparison.Expr, 0, math.Inf(1))
		case task.Above:
			add(comparison.Expr, 2*pddl.Tolerance, math.Inf(1))
		case task.Zero:
			add(comparison.Expr, 0, 0)
		}
	}
	for _, m := range c.Memberships {
		if !m.Outside {
			box := innerBox(m.Shape)
			add(m.X, box.Min.X, box.Max.X)
			add(m.Y, box.Min.Y, box.Max.Y)
		}
	}
	return joined(nil, bounds...)
}

// boundOn turns a bound on k·v + c into one on v.
func (r *relaxation) boundOn(e *expr.Expr, allowed expr.Interval) bound {
	if constant, weights, terms := task.Terms(e); len(terms) == 1 {
		e, allowed = terms[0], allowed.Plus(expr.Exactly(-constant)).Times(expr.Exactly(1/weights[0]))
	}
	text := e.String()
	if _, known := r.byText[text]; !known {
		r.byText[text] = len(r.variables)
		r.variables = append(r.variables, variable{Expr: e, tape: expr.Compile(e)})
	}
	return bound{r.byText[text], allowed}
}

// innerBox returns a rectangle itself, and a square within any other shape.
func innerBox(shape *geom.Shape) geom.Box {
	box := shape.Box()
	isSkew := func(edge geom.Segment) bool { return edge.A.X != edge.B.X && edge.A.Y != edge.B.Y }
	if edges := shape.Edges(); len(edges) == 4 && !slices.ContainsFunc(edges, isSkew) {
		return box
	}
	centre, room := shape.Centre, shape.Radius
	for i, part := range shape.ConvexParts() {
		var middle geom.Point
		for _, corner := range part {
			middle = middle.Add(corner.Scale(1 / float64(len(part))))
		}
		if distance := middle.Distance(shape.NearestEdge(middle)); i == 0 || distance > room {
			centre, room = middle, distance
		}
	}
	return geom.BoxOf(centre).Grow(room / math.Sqrt2)
}
