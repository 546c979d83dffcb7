// Package skeleton builds and changes skeletons while keeping them logically valid.
//
// One repair serves every purpose. It finds the first condition that fails and either drops the
// stop or inserts the cheapest operator that provides the condition, at the cheapest place. From
// the goal alone that builds a plan; after stops are removed or reordered it is the "recreate" of
// a large-neighbourhood search.
package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// literal is a fact with a truth value: twice the fact, plus one if it is true.
type literal int32

func holding(f task.Fact) literal { return literal(2*f + 1) }

func failing(f task.Fact) literal { return literal(2 * f) }

func (l literal) fact() task.Fact { return task.Fact(l >> 1) }

func (l literal) negated() literal { return l ^ 1 }

func (l literal) in(facts task.FactSet) bool { return facts.Has(l.fact()) == (l&1 == 1) }

func literals(holds, fails []task.Fact) []literal {
	all := make([]literal, 0, len(holds)+len(fails))
	for _, f := range holds {
		all = append(all, holding(f))
	}
	for _, f := range fails {
		all = append(all, failing(f))
	}
	return all
}

// Index says which operators provide what. It never changes once made, so goroutines may share it.
type Index struct {
	*analysis.Analysis
	needs, gives [][]literal            // by operator
	providers    [][]*analysis.Operator // by literal
	writers      [][]*analysis.Operator // by fluent
	isNeeded     []bool                 // by literal: whether any operator needs it
	// tempting holds the operators that may lower the cost although no condition calls for them.
	tempting []*analysis.Operator
	// price estimates each operator's own cost, and toll the cost of providing each literal anew.
	// Both are in lengths of route, as detours are.
	price, toll []float64
	// sharers holds a leg for each point, if the cost is no mere sum over them.
	sharers []*analysis.Leg
	// movers holds, by point, the steering steps that move it, unless a leg does.
	movers    [][]*analysis.Operator
	steers    bool
	shortCuts bool
	// bends says that a leg may need corners which no router finds.
	bends bool
	// optional says that some leg has a cost for being used at all.
	optional bool
}

// NewIndex indexes the operators of an analysis.
func NewIndex(a *analysis.Analysis) *Index {
	x := &Index{
		Analysis: a, providers: make([][]*analysis.Operator, 2*len(a.Task.Facts)),
		isNeeded: make([]bool, 2*len(a.Task.Facts)),
		writers:  make([][]*analysis.Operator, len(a.Task.Fluents)),
	}
	x.bends = slices.ContainsFunc(a.Unrouted, func(h *analysis.Hazard) bool {
		return !h.Welcome && slices.ContainsFunc(h.Reads, a.IsCoordinate)
	})
	for _, op := range a.Operators {
		needs, gives := literals(op.Pre.True, op.Pre.False), literals(op.Add, op.Delete)
		x.needs, x.gives = append(x.needs, needs), append(x.gives, gives)
		op.Pre.Walk(func(c *task.Condition) {
			for _, l := range literals(c.True, c.False) {
				x.isNeeded[l] = true
			}
		})
		for _, l := range gives {
			if !slices.Contains(needs, l) {
				x.providers[l] = append(x.providers[l], op)
			}
		}
		for _, f := range op.Writes {
			if op.Leg == nil || op.Leg.Point == nil || op.Leg.Aimed(f) || a.PointOf(f) != nil {
				x.writers[f] = append(x.writers[f], op)
			}
		}
		if op.Alters || op.Gainful || !op.Plain || slices.ContainsFunc(op.Writes, a.IsGuarded) {
			if !op.IsGoal() && (op.Leg == nil || !op.Leg.Implicit || x.bends || len(a.Legs) > len(a.Points)) {
				x.tempting = append(x.tempting, op)
			}
		}
		x.steers = x.steers || !op.Plain && len(op.Params) > 0
		x.optional = x.optional || op.Leg != nil && op.Leg.Counted
	}
	for _, p := range a.Points {
		x.shortCuts = x.shortCuts || slices.ContainsFunc(p.Barriers, func(b *analysis.Barrier) bool { return b.Passable || b.Removable })
	}
	for _, leg := range a.Legs {
		listed := slices.ContainsFunc(x.sharers, func(l *analysis.Leg) bool { return l.Point == leg.Point })
		if leg.Direct && !listed && !task.IsLinear(a.Task.Cost) {
			x.sharers = append(x.sharers, leg)
		}
	}
	for _, p := range a.Points {
		movers := slices.DeleteFunc(slices.Concat(x.writers[p.X], x.writers[p.Y]), func(op *analysis.Operator) bool { return !op.Steers })
		if slices.ContainsFunc(slices.Concat(x.writers[p.X], x.writers[p.Y]), func(op *analysis.Operator) bool { return op.Leg != nil }) {
			movers = nil
		}
		slices.SortFunc(movers, func(op, other *analysis.Operator) int { return op.ID - other.ID })
		x.movers = append(x.movers, slices.Compact(movers))
	}
	x.findPrices()
	x.findTolls()
	return x
}

// IsShared reports whether the cost depends on how the work is shared among several points.
func (x *Index) IsShared() bool { return len(x.sharers) > 1 }

// Temptations counts the operators that may lower the cost although no condition calls for them.
func (x *Index) Temptations() int { return len(x.tempting) }

// Price estimates an operator's own cost, as a length of route.
func (x *Index) Price(op *analysis.Operator) float64 { return x.price[op.ID] }

// findPrices converts each operator's cost to a length by the cost of a typical move, or of a
// typical operator where nothing moves.
func (x *Index) findPrices() {
	typical, priced := 0.0, 0.0
	for _, op := range x.Operators {
		if op.Cost > 0 {
			typical, priced = typical+op.Cost, priced+1
		}
	}
	perLength := typical / max(priced, 1) / x.Length
	for _, leg := range x.Legs {
		if leg.Point != nil && leg.CostPerLength > 0 {
			perLength = leg.CostPerLength
		}
	}
	for _, op := range x.Operators {
		price := 1e-3 * x.Length
		if op.Cost > 0 {
			price += op.Cost / perLength
		}
		x.price = append(x.price, price)
	}
}

// findTolls finds the dearest chain of operators that each literal needs, at the least. One that
// holds at the start still gets the cost of providing it again.
func (x *Index) findTolls() {
	x.toll = slices.Repeat([]float64{math.Inf(1)}, len(x.providers))
	for changed := true; changed; {
		changed = false
		for _, op := range x.Operators {
			cost := 0.0
			for _, l := range x.needs[op.ID] {
				if !l.in(x.Start.Facts) {
					cost = max(cost, x.toll[l])
				}
			}
			if cost += x.price[op.ID]; len(op.Visits) > 0 {
				cost += 0.15 * x.Extent
			}
			for _, l := range x.gives[op.ID] {
				if cost < x.toll[l] && !slices.Contains(x.needs[op.ID], l) {
					x.toll[l], changed = cost, true
				}
			}
		}
	}
}

// HasAlternatives reports whether some stop of a skeleton could be done by another operator, or an
// operator outside it could lower its cost.
func (x *Index) HasAlternatives(s refine.Skeleton) bool {
	used := map[*analysis.Operator]bool{}
	for _, stop := range s {
		used[stop.Op] = true
		if slices.ContainsFunc(x.gives[stop.Op.ID], func(l literal) bool {
			return len(x.providers[l]) > 1 && !slices.Contains(x.needs[stop.Op.ID], l)
		}) {
			return true
		}
	}
	return len(x.Goals) > 1 || slices.ContainsFunc(x.tempting, func(op *analysis.Operator) bool { return !used[op] })
}
