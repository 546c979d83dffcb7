package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// point is a pair of expressions that some `inside` names.
type point struct{ x, y *expr.Expr }

func (p point) key() string { return p.x.String() + "," + p.y.String() }

// odometerName names the built-in fluent of the default distance.
const odometerName = "(distance travelled)"

// odometer adds up the distance that points travel, for a problem with no metric.
type odometer struct {
	fluent   int
	points   []point
	byFluent map[int][]int // the points that read each fluent
	// approximate is set once some action's distance may be wrong, so that no bound rests on it.
	approximate bool
}

// groundCost sets the task's cost, adding the clock or the odometer if it needs one.
func (g *grounder) groundCost(t *Task) *odometer {
	g.begin("the metric")
	metric := g.model.Metric
	if metric == nil {
		if points, named := g.points(); named {
			t.Cost = g.addFluent(t, odometerName, 0)
			return newOdometer(t.Cost.Index, points)
		}
		metric = &pddl.Number{Kind: pddl.TotalTime}
	}
	for n := range pddl.Within[*pddl.Number](metric) {
		if n.Kind == pddl.TotalTime && g.clock == nil {
			g.clock = g.addFluent(t, "(total-time)", 0)
		}
	}
	if t.Cost = g.number(metric); g.model.Maximize {
		t.Cost = expr.Scale(-1, t.Cost)
	}
	return nil
}

// points returns the moving points that `inside` names anywhere in the model, and whether it names
// any point of the state at all.
func (g *grounder) points() (points []point, named bool) {
	seen := map[string]bool{}
	for f := range pddl.Within[*pddl.Formula](g.model) {
		if f.Kind != pddl.Inside {
			continue
		}
		var variables []*pddl.Variable
		chosen := false
		for n := range pddl.Within[*pddl.Number](f) {
			chosen = chosen || n.Kind == pddl.Parameter
			for _, term := range n.Atom.Args {
				if term.Variable != nil && !slices.Contains(variables, term.Variable) {
					variables = append(variables, term.Variable)
				}
			}
		}
		if chosen {
			continue // a real parameter has no value from one step to the next
		}
		named = true
		g.forEach(variables, func() bool {
			p := point{g.number(f.Numbers[0]), g.number(f.Numbers[1])}
			if !p.x.Has(expr.Fluent) && !p.y.Has(expr.Fluent) {
				return true
			}
			if key := p.key(); !seen[key] {
				g.grow()
				seen[key], points = true, append(points, p)
			}
			return true
		})
	}
	return points, named
}

func newOdometer(fluent int, points []point) *odometer {
	o := &odometer{fluent: fluent, points: points, byFluent: map[int][]int{}}
	for i, p := range points {
		note := func(leaf *expr.Expr) { o.byFluent[leaf.Index] = append(o.byFluent[leaf.Index], i) }
		p.x.Leaves(note)
		p.y.Leaves(note)
	}
	return o
}

// metered returns the effects together with the distance by which they move the points.
func (o *odometer) metered(effects []Effect, start State) []Effect {
	if o == nil {
		return effects
	}
	var moved []int
	for _, e := range effects {
		for _, u := range e.Updates {
			moved = append(moved, o.byFluent[u.Fluent]...)
		}
	}
	if len(moved) == 0 {
		return effects
	}
	slices.Sort(moved)
	all := slices.Clone(effects)
	for _, i := range slices.Compact(moved) {
		all = append(all, o.travel(o.points[i], effects, start)...)
	}
	return tidyEffects(all)
}

// travel returns the effects that add one point's move to the odometer.
func (o *odometer) travel(p point, effects []Effect, start State) []Effect {
	read := footprint{}
	p.x.Leaves(read.addLeaf)
	p.y.Leaves(read.addLeaf)
	moving := slices.DeleteFunc(slices.Clone(effects), func(e Effect) bool { return !read.isChangedBy(e) })
	// With this many conditional moves of one point, they are taken to exclude each other, since
	// their combinations double with each.
	const tooManyToCombine = 7
	var meters []Effect
	if len(moving) < tooManyToCombine {
		meters = o.cases(p, moving, read)
	} else {
		o.approximate = true
		for _, e := range moving {
			meters = append(meters, o.meter(p, e))
		}
	}
	if !isFinite(p.x.Eval(start.Values, nil) + p.y.Eval(start.Values, nil)) {
		// A point that gets its first place has travelled nowhere.
		defined := Comparison{Expr: expr.Call(expr.Norm, p.x, p.y)}
		return guarded(Condition{Comparisons: []Comparison{defined}}, meters)
	}
	return meters
}

func (o *odometer) cases(p point, moving []Effect, read footprint) []Effect {
	if i := firstConditional(moving, read); i >= 0 {
		with, without := decided(moving, i)
		return either(moving[i].When, Phase{Effects: o.cases(p, with, read)}, Phase{Effects: o.cases(p, without, read)}).Effects
	}
	if len(moving) == 0 {
		return nil
	}
	return []Effect{o.meter(p, moving[0])}
}

func (o *odometer) meter(p point, e Effect) Effect {
	length := expr.Call(expr.Norm, expr.Sub(e.ValueAfter(p.x), p.x), expr.Sub(e.ValueAfter(p.y), p.y))
	when := e.When
	if p.x.Any(isPartial) || p.y.Any(isPartial) {
		// A point that loses its place travels nowhere, and the step is allowed all the same.
		when = allOf(when, Condition{Comparisons: []Comparison{{Expr: length}}})
	}
	return Effect{When: when, Updates: []Update{{Fluent: o.fluent, Amount: length}}}
}

// assignRoles finds what depends on each fluent.
func (t *Task) assignRoles() {
	feeds := make([][]*expr.Expr, len(t.Fluents)) // the amounts that flow into each fluent
	conditions := make([]*Condition, 0, 1+len(t.Actions)+len(t.Events)+len(t.Forbidden))
	note := func(pre *Condition, effects []Effect) {
		conditions = append(conditions, pre)
		for i, e := range effects {
			if !e.When.IsEmpty() {
				conditions = append(conditions, &effects[i].When)
			}
			for _, u := range e.Updates {
				if u.Amount.Op != expr.Const {
					feeds[u.Fluent] = append(feeds[u.Fluent], u.Amount)
				}
			}
		}
	}
	note(&t.Goal, nil)
	for _, a := range t.Actions {
		for i := range a.Phases {
			note(&a.Phases[i].Pre, a.Phases[i].Effects)
			for j := range a.Phases[i].Breach {
				note(&a.Phases[i].Breach[j], nil)
			}
		}
	}
	for _, e := range slices.Concat(t.Events, t.Forbidden) {
		note(&e.When, e.Effects)
	}
	for _, p := range t.Processes {
		note(&p.When, p.Flow)
	}
	for i := range t.Axioms {
		note(&t.Axioms[i].When, nil)
	}
	if t.MayOverlap || t.NeedsTimeline { // a step may then read what the whole of another hides
		for _, d := range t.Definitions {
			for _, h := range d.Happenings() {
				note(&h.Pre, h.Effects)
			}
		}
	}
	role := Guarded
	var promote func(leaf *expr.Expr)
	promote = func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent && t.Fluents[leaf.Index].Role < role {
			t.Fluents[leaf.Index].Role = role
			for _, amount := range feeds[leaf.Index] {
				amount.Leaves(promote)
			}
		}
	}
	for _, c := range conditions {
		c.Leaves(promote)
	}
	role = Costing
	t.Cost.Leaves(promote)
}
