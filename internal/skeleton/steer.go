package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// Wayfinder returns a route for a point, with its ends, among the obstacles that some facts put up
// and, if it can, round those of one more barrier.
type Wayfinder func(p *analysis.Point, facts task.FactSet, shunned *analysis.Barrier, from, to geom.Point) []geom.Point

// resteer lays out afresh the steps before each visit that now comes from another site than they
// were made for. It leaves alone the points that legs move.
func (e *Editor) resteer() {
	for _, p := range e.Points {
		if len(e.movers[p.ID]) == 0 {
			continue
		}
		var origin *analysis.Site
		from, start := p.In(e.Start.Values), 0
		for at := 0; at < len(e.Stops); at++ {
			stop := &e.Stops[at]
			visit := slices.IndexFunc(stop.Op.Visits, func(v analysis.Visit) bool { return v.Point == p })
			if visit < 0 {
				continue
			}
			site := stop.Op.Visits[visit].Site
			to, _ := placeOf(stop, p, from)
			if !stop.Steered || stop.Origin != origin {
				stop.Steered, stop.Origin = true, origin
				at = e.clearSteps(p, start, at)
				if site != origin {
					shunned := pick(e, []*analysis.Barrier{nil, p.Patches})
					at += e.laySteps(p, at, e.wayfinder(p, e.stateAt(at).Facts, shunned, from, site.Nearest(to)))
				}
			}
			origin, from, start = site, site.Nearest(to), at+1
		}
		// Steps after the last visit are kept if the goal may want them, and else were left behind.
		if start > 0 && start <= e.movable() && !feeds(e.movers[p.ID][0], e.Stops[e.movable()].Op) {
			e.clearSteps(p, start, e.movable())
		}
	}
}

// unsteer has the steps to the next visit laid out afresh, and reports whether there is one.
func (e *Editor) unsteer(from int) bool {
	at := slices.IndexFunc(e.Stops[from:], func(s refine.Stop) bool { return s.Steered })
	if at >= 0 {
		e.Stops[from+at].Steered = false
	}
	return at >= 0
}

// clearSteps removes the steps that steer a point between two places, and returns the later anew.
func (e *Editor) clearSteps(p *analysis.Point, from, to int) int {
	for at := to - 1; at >= from; at-- {
		op := e.Stops[at].Op
		if op.Steers && slices.ContainsFunc(e.movers[p.ID], func(mover *analysis.Operator) bool {
			return mover == op || feeds(op, mover)
		}) {
			e.remove(at, at+1)
			to--
		}
	}
	return to
}

// laySteps inserts enough steps to follow a way, and returns how many.
func (e *Editor) laySteps(p *analysis.Point, at int, way []geom.Point) int {
	facts := e.stateAt(at).Facts
	movers := slices.DeleteFunc(slices.Clone(e.movers[p.ID]), func(op *analysis.Operator) bool {
		return !analysis.Permits(&op.Pre, facts)
	})
	if len(movers) == 0 {
		return 0
	}
	cycle := movers[:min(len(movers), 6)]
	if op := pick(e, movers); slices.Contains(op.Writes, p.X) && slices.Contains(op.Writes, p.Y) {
		cycle = e.withSetters(op)
	}
	if len(cycle) == 1 && p.Patches != nil {
		if stops := e.pursue(cycle[0], p, facts, way); stops != nil {
			e.insert(at, stops...)
			return len(stops)
		}
	}
	values := slices.Clone(e.Start.Values)
	p.Put(values, geom.Point{})
	away := expr.Call(expr.Max, expr.Call(expr.Abs, expr.FluentAt(p.X)), expr.Call(expr.Abs, expr.FluentAt(p.Y)))
	far := task.Comparison{Expr: expr.Sub(away, expr.Constant(lengthOf(way)))}
	for _, leg := range e.Legs { // what a leg sets, such as a heading, may be anything by then
		for _, aim := range leg.Aims {
			values[aim.Fluent] = math.Inf(1)
		}
	}
	rounds := e.roundsToReach(cycle, values, &task.Condition{Comparisons: []task.Comparison{far}})
	rounds = int(float64(rounds)*(1+0.5*e.random.Float64())) + (len(way)-1)*(1+e.random.IntN(min(len(cycle), 2))) + e.random.IntN(2)
	stops := repeated(cycle, rounds)
	e.insert(at, stops...)
	e.scramble(at, at+len(stops), 0.05)
	berth := uint8(1 + e.random.IntN(refine.MaxBerth))
	for i := range stops {
		e.Stops[at+i].Berth = berth
	}
	return len(stops)
}

func lengthOf(way []geom.Point) (length float64) {
	for i := 1; i < len(way); i++ {
		length += way[i].Distance(way[i-1])
	}
	return length
}

func repeated(cycle []*analysis.Operator, rounds int) (stops []refine.Stop) {
	for range min(rounds, maxRepeats) {
		for _, op := range cycle {
			stops = append(stops, refine.Stop{Op: op})
		}
	}
	return stops
}

// Journey estimates the length of the ways between the visits of the points that are steered. It is
// a cheap test of an order, before the dear one of solving for every step.
func (e *Editor) Journey() (length float64) {
	for _, p := range e.Points {
		from := p.In(e.Start.Values)
		for at := 0; at < len(e.Stops) && len(e.movers[p.ID]) > 0; at++ {
			for _, visit := range e.Stops[at].Op.Visits {
				if visit.Point != p {
					continue
				}
				way := e.wayfinder(p, e.stateAt(at).Facts, nil, from, visit.Site.Nearest(visit.Site.Centre))
				length, from = length+lengthOf(way), way[len(way)-1]
			}
		}
	}
	return length
}

// cycleFor returns a control alone or, at times, with others that set what it reads, as steering
// sets the heading that driving follows.
func (e *Editor) cycleFor(op *analysis.Operator, candidates []*analysis.Operator) []*analysis.Operator {
	if e.chance(0.3) {
		return []*analysis.Operator{op}
	}
	cycle := e.withSetters(op)
	for more := e.random.IntN(4); more > 0; more-- {
		if other := pick(e, candidates); other.Steers && !slices.Contains(cycle, other) {
			cycle = append(cycle, other)
		}
	}
	return cycle
}

func (e *Editor) withSetters(op *analysis.Operator) []*analysis.Operator {
	cycle := []*analysis.Operator{op}
	for _, f := range op.Reads {
		if writers := e.writers[f]; len(writers) > 0 && !slices.Contains(op.Writes, f) {
			other := pick(e, writers)
			sets := !other.ChangesFacts && len(other.Visits) == 0 && (other.Leg == nil || !other.Leg.Implicit)
			if sets && len(cycle) < 5 && !slices.Contains(cycle, other) {
				cycle = slices.Insert(cycle, 0, other)
			}
		}
	}
	return cycle
}

// steer inserts enough rounds of some controls before the flawed stop to bring it within reach.
func (e *Editor) steer(cycle []*analysis.Operator, at int, values []float64) {
	from := at
	for from > 0 && slices.Contains(cycle, e.Stops[from-1].Op) {
		from--
	}
	rounds := e.roundsToReach(cycle, values, &e.Stops[at].Op.Pre)
	if rounds > 1 {
		rounds += e.random.IntN(rounds/2 + 2)
	}
	rounds = max(rounds, 1+e.random.IntN((at-from)/len(cycle)/2+1))
	stops := repeated(cycle, rounds)
	e.insert(at, stops...)
	if e.chance(0.7) {
		e.scramble(from, at+len(stops), e.random.Float64())
	} else {
		e.scramble(at, at+len(stops), 0.1)
	}
}

// roundsToReach counts the rounds after which interval arithmetic first admits a condition. An
// infinite value stands for any.
func (e *Editor) roundsToReach(cycle []*analysis.Operator, values []float64, c *task.Condition) int {
	ranges := make([]expr.Interval, len(values))
	for f, v := range values {
		if ranges[f] = expr.Exactly(v); math.IsInf(v, 0) {
			ranges[f] = expr.Everywhere()
		}
	}
	before := slices.Clone(ranges)
	for rounds := 0; rounds < 2000 && values != nil; rounds++ {
		if admits(c, ranges) {
			return rounds
		}
		for _, op := range cycle {
			copy(before, ranges)
			for _, effect := range op.Effects {
				for _, u := range effect.Updates {
					amount := expr.Everywhere()
					if op.Bounds != nil {
						amount = u.Amount.Range(before, op.Bounds)
					} else if !u.Amount.Has(expr.Param) {
						amount = u.Amount.Range(before, nil)
					}
					if !u.Assign {
						amount = amount.Plus(ranges[u.Fluent])
					}
					ranges[u.Fluent] = amount.Hull(ranges[u.Fluent])
				}
			}
			e.Work += 30
		}
	}
	return 1
}

func admits(c *task.Condition, ranges []expr.Interval) bool {
	for _, comparison := range c.Comparisons {
		if !comparison.Expr.Has(expr.Param) {
			v := comparison.Expr.Range(ranges, nil)
			if !comparison.Accepts(v.High) && !comparison.Accepts(v.Clamp(0)) && !comparison.Accepts(v.Low) {
				return false
			}
		}
	}
	for _, m := range c.Memberships {
		if box := m.Shape.Box(); !m.Outside && !m.X.Has(expr.Param) && !m.Y.Has(expr.Param) {
			x, y := m.X.Range(ranges, nil), m.Y.Range(ranges, nil)
			if x.High < box.Min.X || x.Low > box.Max.X || y.High < box.Min.Y || y.Low > box.Max.Y {
				return false
			}
		}
	}
	return true
}

// scramble gives a stretch of stops new parameters to start from. They drift from one random
// value to another along the stretch, since smooth controls make plausible paths.
func (e *Editor) scramble(from, to int, strength float64) {
	ends, berth := map[*analysis.Operator][2][]float64{}, uint8(e.random.IntN(refine.MaxBerth+1))
	for at := from; at < to; at++ {
		stop := &e.Stops[at]
		op := stop.Op
		if op.Plain || len(op.Params) == 0 {
			continue
		}
		if _, drawn := ends[op]; !drawn {
			ends[op] = [2][]float64{e.randomParams(op, strength), e.randomParams(op, strength)}
		}
		along := float64(at-from) / float64(to-from)
		stop.Params, stop.Solved, stop.Berth = make([]float64, len(op.Params)), false, berth
		for i := range stop.Params {
			stop.Params[i] = (1-along)*ends[op][0][i] + along*ends[op][1][i]
		}
	}
}

func (e *Editor) randomParams(op *analysis.Operator, strength float64) []float64 {
	params := slices.Clone(op.Params)
	for i := range params {
		spread := strength * op.Scales[i]
		if bounds := op.Action.Params[i]; math.IsInf(bounds.High-bounds.Low, 0) {
			spread *= e.random.Float64()
		}
		params[i] = op.Action.Params[i].Clamp(params[i] + spread*(2*e.random.Float64()-1))
	}
	return params
}
