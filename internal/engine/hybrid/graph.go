package hybrid

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// What each part of a relaxed plan costs.
const (
	operatorPrice = 1
	eventPrice    = 0.25
	processPrice  = 0.05
	atomPrice     = 0.5
)

// graph is the subgoaling relaxation of an automaton, as an AND/OR graph.
//
// A false atom needs some fluent of it to move the right way. A fluent moves up by an update, discrete or continuous,
// whose own condition holds and whose amount is positive. That the amount is positive is again an atom, its trend. So
// a distance asks for a speed, and the speed for the operator that sets an acceleration.
type graph struct {
	model    *automaton.Model
	vertices []vertex
	// tests holds the model's atoms, and then the trends.
	tests []test
	goal  int32
	// moves is the first vertex of the fluents' moves, which come after the literals.
	moves  int
	trends map[string]int32
	// settings lists for each fluent the constants that it may be assigned, and strides its largest constant update.
	settings map[int][]setting
	strides  map[int]float64
}

type vertex struct {
	// isAll tells an AND from an OR.
	isAll            bool
	needs, consumers []int32
	price            float32
	// operator and test are those that it stands for, or -1.
	operator, test int32
	// isTimed marks an operator or an event with a continuous atom.
	isTimed bool
}

// test is an atom or a trend.
type test struct {
	task.Comparison
	vertex  int32
	isTrend bool
	// stride, unless 0, is the most that one operator changes an atom that nothing continuous does.
	stride float64
}

func (t *test) accepts(value float64) bool {
	if t.isTrend && !math.IsNaN(value) {
		return value > 0
	}
	return t.Accepts(value)
}

type setting struct {
	value  float64
	vertex int32
}

// The directions in which a fluent may move, as bits.
const (
	up = 1 << iota
	down
)

func newGraph(m *automaton.Model) *graph {
	g := &graph{model: m, moves: 2 * m.Facts, trends: map[string]int32{}, settings: map[int][]setting{}, strides: map[int]float64{}}
	for range g.moves + 2*len(m.Init.Values) {
		g.add(false, 0)
	}
	for _, a := range m.Atoms {
		g.addTest(test{Comparison: a.Comparison})
	}
	for i := range m.Finish + 1 {
		g.addOperator(i)
	}
	for i := range m.Events {
		fired := g.addHappening(eventPrice, g.needsOf(&m.Events[i].When, nil))
		if g.addEffects(fired, m.Events[i].Effects, nil); g.vertices[fired].isTimed {
			g.vertices[fired].operator = int32(m.Probe(i))
		}
	}
	for i := range m.Processes {
		active := g.add(true, processPrice, g.needsOf(&m.Processes[i].When, nil)...)
		for _, u := range m.Processes[i].Rates {
			g.addUpdate(active, u, nil)
		}
	}
	for i, a := range m.Task.Axioms {
		g.link(int32(a.Fact.Holds()), g.add(true, 0, g.needsOf(&m.Axioms[i], nil)...))
		g.link(int32(a.Fact.Fails()), g.add(true, operatorPrice))
	}
	for i := range g.tests {
		g.linkTest(i)
	}
	return g
}

func (g *graph) add(isAll bool, price float32, needs ...int32) int32 {
	v := int32(len(g.vertices))
	g.vertices = append(g.vertices, vertex{isAll: isAll, price: price, operator: -1, test: -1})
	for _, need := range needs {
		g.link(v, need)
	}
	return v
}

func (g *graph) link(v, need int32) {
	g.vertices[v].needs = append(g.vertices[v].needs, need)
	g.vertices[need].consumers = append(g.vertices[need].consumers, v)
}

func (g *graph) addTest(t test) int32 {
	t.vertex = g.add(false, atomPrice)
	g.vertices[t.vertex].test, g.tests = int32(len(g.tests)), append(g.tests, t)
	return t.vertex
}

func (g *graph) move(fluent, direction int) int32 { return int32(g.moves + 2*fluent + direction/down) }

func readsAny(e *expr.Expr, params []automaton.Param) bool {
	return slices.ContainsFunc(params, func(p automaton.Param) bool { return e.Reads(expr.Fluent, p.Fluent) })
}

// needsOf returns the vertices of a guard, but for the atoms that the choice of some parameters may meet.
func (g *graph) needsOf(guard *automaton.Guard, free []automaton.Param) (needs []int32) {
	for _, l := range task.Literals(guard.True, guard.False) {
		needs = append(needs, int32(l))
	}
	for _, atom := range guard.Atoms {
		if !readsAny(g.tests[atom].Expr, free) {
			needs = append(needs, g.tests[atom].vertex)
		}
	}
	for _, choice := range guard.Choices {
		either := g.add(false, 0)
		for i := range choice {
			g.link(either, g.add(true, 0, g.needsOf(&choice[i], free)...))
		}
		needs = append(needs, either)
	}
	return needs
}

func (g *graph) addHappening(price float32, needs []int32) int32 {
	v := g.add(true, price, needs...)
	g.vertices[v].isTimed = slices.ContainsFunc(needs, func(need int32) bool {
		test := g.vertices[need].test
		return test >= 0 && g.model.Atoms[test].Continuous
	})
	return v
}

func (g *graph) addOperator(i int) {
	op := &g.model.Operators[i]
	taken := g.addHappening(operatorPrice, append(g.needsOf(&op.Pre, op.Params), g.needsOf(&op.Invariant, nil)...))
	if g.vertices[taken].operator = int32(i); i == g.model.Finish {
		g.goal = taken
	}
	for _, p := range op.Params {
		g.link(g.move(p.Fluent, up), taken)
		g.link(g.move(p.Fluent, down), taken)
	}
	g.addEffects(taken, op.Effects, op.Params)
}

func (g *graph) addEffects(cause int32, effects []automaton.Effect, free []automaton.Param) {
	for i := range effects {
		e, happens := &effects[i], cause
		if needs := g.needsOf(&e.Guard, free); len(needs) > 0 {
			happens = g.add(true, 0, append(needs, cause)...)
		}
		for _, l := range e.Literals() {
			g.link(int32(l), happens)
		}
		for _, u := range e.Updates {
			g.addUpdate(happens, u, free)
		}
	}
}

func (g *graph) addUpdate(cause int32, u task.Update, free []automaton.Param) {
	change := u.Amount
	switch {
	case u.Assign && change.Op == expr.Const:
		g.settings[u.Fluent] = append(g.settings[u.Fluent], setting{change.Value, cause})
		return
	case u.Assign:
		change = expr.Sub(change, expr.FluentAt(u.Fluent))
	case change.Op == expr.Const:
		g.strides[u.Fluent] = max(g.strides[u.Fluent], math.Abs(change.Value))
	}
	for i, sign := range []float64{1, -1} {
		move := g.move(u.Fluent, up<<i)
		switch {
		case readsAny(change, free) || change.Op == expr.Const && sign*change.Value > 0:
			g.link(move, cause)
		case change.Op != expr.Const:
			g.link(move, g.add(true, 0, cause, g.trend(expr.Scale(sign, change), u.Assign)))
		}
	}
}

func (g *graph) trend(e *expr.Expr, ifUndefined bool) int32 {
	key := e.String()
	if ifUndefined {
		key += "?"
	}
	if _, known := g.trends[key]; !known {
		g.trends[key] = g.addTest(test{Comparison: task.Comparison{Expr: e, Relation: task.Above, IfUndefined: ifUndefined}, isTrend: true})
	}
	return g.trends[key]
}

// linkTest gives a test the moves that may make it true. The assignment of a constant counts if it might.
func (g *graph) linkTest(i int) {
	t := &g.tests[i]
	directions := map[int]int{}
	noteDirections(t.Expr, up, directions)
	reads := automaton.FluentsOf(t.Expr)
	for _, f := range reads {
		for _, direction := range []int{up, down} {
			if directions[f]&direction != 0 {
				g.link(t.vertex, g.move(f, direction))
			}
		}
		for _, set := range g.settings[f] {
			after := t.Expr.Rewrite(func(part *expr.Expr) *expr.Expr {
				if part.Op == expr.Fluent && part.Index == f {
					return expr.Constant(set.value)
				}
				return nil
			})
			if after.Op != expr.Const || t.accepts(after.Value) {
				g.link(t.vertex, set.vertex)
			}
		}
	}
	if !t.isTrend && !g.model.Atoms[i].Continuous {
		_, weights, terms := task.Terms(t.Expr)
		for j, term := range terms {
			if term.Op == expr.Fluent {
				t.stride = max(t.stride, math.Abs(weights[j])*g.strides[term.Index])
			}
		}
	}
}

// noteDirections adds the ways in which each fluent may move for an expression to move in some ways.
func noteDirections(e *expr.Expr, wanted int, directions map[int]int) {
	if e.Op == expr.Fluent {
		directions[e.Index] |= wanted
	}
	for i, arg := range e.Args {
		switch {
		case e.Op != expr.Linear || wanted == up|down:
			noteDirections(arg, up|down, directions)
		case e.Weights[i] < 0:
			noteDirections(arg, wanted^(up|down), directions)
		default:
			noteDirections(arg, wanted, directions)
		}
	}
}
