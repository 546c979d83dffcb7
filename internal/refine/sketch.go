package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Sketch is a first look at a skeleton.
type Sketch struct {
	// Sure says that a plan of this Cost exists, and that refining will lower it only a little.
	// Otherwise only Refine can tell, unless there is a Flaw.
	Sure bool
	// Priced says that Cost is a fair estimate, as it is whenever the sketch is sure.
	Priced bool
	Cost   float64
	// Travel sums the costs of the routes, to tell apart skeletons that the metric does not.
	Travel float64
	Flaw   *Flaw
}

// stage is one run in the dynamic programme that chooses a sample of each site.
type stage struct {
	run     *run
	samples *samples
	cost    []float64 // of the cheapest way to each sample
	from    []int32   // the previous stage's sample on that way
}

// Sketch places each point that only its own legs move, at the samples that make its whole route
// cheapest. If nothing else is left to choose, it then works out the state after each stop.
func (r *Refiner) Sketch(s Skeleton) Sketch {
	r.layOut(s)
	for _, p := range r.Points {
		if r.movesAlone(p) {
			if flaw := r.place(p); flaw != nil {
				return Sketch{Flaw: flaw}
			}
		}
	}
	decided := r.allPlaced() && !slices.ContainsFunc(r.runs, func(run run) bool { return !run.leg.Direct })
	for i := range s {
		decided = decided && s[i].Op.Plain && len(s[i].Through) == 0
	}
	if !decided {
		return Sketch{}
	}
	return r.walk()
}

func (r *Refiner) allPlaced() bool {
	return !slices.ContainsFunc(r.runs, func(run run) bool { return !run.placed })
}

// movesAlone reports whether a point has runs, each to a site, and nothing else changes it.
func (r *Refiner) movesAlone(p *analysis.Point) bool {
	moves := false
	for i := range r.runs {
		switch run := &r.runs[i]; {
		case run.leg.Point == p && run.site == nil:
			return false
		case run.leg.Point == p:
			moves = true
		case (run.carries || run.leg.Point == nil) && writes(run.leg.Writes, p):
			return false
		}
	}
	for i := range r.skeleton {
		if op := r.skeleton[i].Op; !op.Plain && op.Leg == nil && writes(op.Writes, p) {
			return false
		}
	}
	at := p.In(r.Start.Values)
	return moves && !math.IsNaN(at.X+at.Y)
}

func writes(fluents []int, p *analysis.Point) bool {
	return slices.Contains(fluents, p.X) || slices.Contains(fluents, p.Y)
}

func (r *Refiner) pushStage(run *run, s *samples) *stage {
	if len(r.stages) < cap(r.stages) {
		r.stages = r.stages[:len(r.stages)+1]
	} else {
		r.stages = append(r.stages, stage{})
	}
	st, n := &r.stages[len(r.stages)-1], len(s.points)
	st.run, st.samples = run, s
	st.cost, st.from = slices.Grow(st.cost[:0], n)[:n], slices.Grow(st.from[:0], n)[:n]
	for j := range st.cost {
		st.cost[j] = math.Inf(1)
	}
	return st
}

func (r *Refiner) place(p *analysis.Point) *Flaw {
	r.stages = r.stages[:0]
	r.pushStage(nil, r.atlas.starts[p.ID]).cost[0] = 0
	for i := range r.runs {
		run := &r.runs[i]
		if run.leg.Point != p {
			continue
		}
		next := r.pushStage(run, r.atlas.samplesOf(run.site, run.terrain))
		last := &r.stages[len(r.stages)-2]
		table := r.atlas.table(run.terrain, last.samples, next.samples)
		relax(last.cost, table, next.cost, next.from)
		r.Work += len(table)/6 + 10
		if math.IsInf(next.cost[cheapest(next.cost)], 1) {
			from := last.samples.points[cheapest(last.cost)]
			blocker := r.atlas.blocker(run.leg, run.terrain, from, next.samples.points)
			return r.cutOffAt(run.stop, blocker)
		}
		for _, site := range run.also {
			for j, at := range next.samples.points {
				if !site.Contains(at, 1e-9) {
					next.cost[j] = math.Inf(1)
				}
			}
			if math.IsInf(next.cost[cheapest(next.cost)], 1) {
				return r.stranded(analysis.Visit{Point: p, Site: site}, run.visitor)
			}
		}
	}
	chosen := cheapest(r.stages[len(r.stages)-1].cost)
	for i := len(r.stages) - 1; i > 0; i-- {
		st, last := &r.stages[i], &r.stages[i-1]
		before := int(st.from[chosen])
		run := st.run
		run.placed, run.from, run.to = true, last.samples.points[before], st.samples.points[chosen]
		run.cost, chosen = st.cost[chosen]-last.cost[before], before
	}
	return nil
}

// relax lowers each cost to the cheapest way through the table from the earlier costs.
func relax(earlier, table, costs []float64, from []int32) {
	for i, base := range earlier {
		for j, step := range table[i*len(costs):][:len(costs)] {
			if total := base + step; total < costs[j] {
				costs[j], from[j] = total, int32(i)
			}
		}
	}
}

func cheapest(costs []float64) int {
	best := 0
	for i, cost := range costs {
		if cost < costs[best] {
			best = i
		}
	}
	return best
}

// nearMiss is the share of a fluent's scale by which better points than the samples may mend a
// condition.
const nearMiss = 0.005

// walk follows the placed routes and the stops, and checks each numeric condition.
func (r *Refiner) walk() Sketch {
	sketch := Sketch{Sure: true, Priced: true}
	r.state.CopyFrom(r.Start)
	r.history = r.history[:0]
	check := func(stop int, c task.Comparison, params []float64) {
		v := c.Expr.Eval(r.state.Values, params)
		if c.Accepts(v) {
			return
		}
		r.fluents = fluentsIn(c.Expr, r.fluents[:0])
		size := math.Abs(v) / r.scaleOf(r.fluents)
		slight := size < nearMiss && !r.IsDiscrete(c.Expr, r.skeleton[stop].Op.Action)
		if sketch.Flaw == nil {
			sketch.Flaw = &Flaw{Stop: stop, Wants: []Want{wantOf(stop, c, v)}, Values: slices.Clone(r.state.Values), Slight: true}
		}
		sketch.Flaw.Slight = sketch.Flaw.Slight && slight
		if math.IsNaN(size) {
			size = 1
		}
		sketch.Flaw.Size += nearMiss + size
	}
	next := 0
	for i := range r.skeleton {
		stop := &r.skeleton[i]
		if sketch.Flaw == nil && len(r.Task.Fluents) < maxRecorded {
			r.history = append(r.history, r.state.Values...)
		}
		for ; next < len(r.runs) && r.runs[next].stop == i; next++ {
			run, sound := &r.runs[next], sketch.Flaw == nil
			for _, c := range run.leg.Needs.Comparisons {
				check(i, c, nil)
			}
			r.follow(run)
			sketch.Travel += run.cost
			sketch.Sure = sketch.Sure && len(run.leg.Needs.Memberships)+len(run.leg.Leaves.Memberships) == 0
			for _, c := range slices.Concat(run.leg.Needs.Comparisons, run.leg.Leaves.Comparisons) {
				check(i, c, nil)
			}
			if r.heedPlainHazards(i, &sketch, check); sound && sketch.Flaw != nil && len(r.history) > 0 {
				r.findRanges(sketch.Flaw, run)
			}
		}
		for _, visit := range stop.Op.Visits {
			if at := visit.Point.In(r.state.Values); !r.arrived(visit, i) && !visit.Site.Contains(at, 1e-7) {
				return Sketch{Flaw: r.stranded(visit, i)}
			}
		}
		r.remember(stop)
		for _, c := range stop.Op.Rest.Comparisons {
			check(i, c, stop.Op.Params)
		}
		if rest := &stop.Op.Rest; len(rest.Choices)+len(rest.Memberships) > 0 && !rest.Holds(r.state, stop.Op.Params) {
			sketch.Sure = false
		}
		analysis.Apply(stop.Op.Effects, stop.Op.Params, r.state)
		r.heedPlainHazards(i, &sketch, check)
	}
	r.Work += 15 * len(r.skeleton)
	sketch.Cost = r.Task.Cost.Eval(r.state.Values, nil)
	if flaw := sketch.Flaw; flaw != nil {
		flaw.Priced, flaw.Cost = !math.IsNaN(sketch.Cost), sketch.Cost
	}
	if sketch.Flaw != nil || math.IsNaN(sketch.Cost) {
		return Sketch{Flaw: sketch.Flaw, Travel: sketch.Travel}
	}
	return sketch
}

// maxRecorded is the number of fluents from which a walk keeps no history of their values.
const maxRecorded = 500

// findRanges divides what was left of the flaw's want, before each stop, by the rate at which the
// failing run used it up.
func (r *Refiner) findRanges(flaw *Flaw, run *run) {
	left, width := flaw.Wants[0].Raise, len(r.state.Values)
	rate := (left.Eval(r.history[flaw.Stop*width:], nil) - left.Eval(r.state.Values, nil)) / run.cost
	if !(rate > 0) {
		return
	}
	flaw.Point, flaw.Ranges = run.leg.Point, make([]float64, flaw.Stop+1)
	for stop := range flaw.Ranges {
		flaw.Ranges[stop] = left.Eval(r.history[stop*width:], nil) / rate
	}
}

func (r *Refiner) arrived(visit analysis.Visit, stop int) bool {
	at, _ := slices.BinarySearchFunc(r.runs, stop+1, func(run run, stop int) int { return run.stop - stop })
	for _, run := range slices.Backward(r.runs[:at]) {
		if run.leg.Point == visit.Point {
			return run.site == visit.Site || slices.Contains(run.also, visit.Site)
		}
	}
	return false
}

// stranded is the flaw of the first such visit from some stop on, to which no run leads.
func (r *Refiner) stranded(visit analysis.Visit, from int) *Flaw {
	stop := from + slices.IndexFunc(r.skeleton[from:], func(s Stop) bool { return slices.Contains(s.Op.Visits, visit) })
	flaw := r.cutOffAt(stop, nil)
	flaw.Wants, flaw.Values = []Want{{Stop: stop, Fluents: []int{visit.Point.X, visit.Point.Y}}}, slices.Clone(r.state.Values)
	return flaw
}

// remember notes where a stop's first visit is being made.
func (r *Refiner) remember(stop *Stop) {
	if len(stop.Op.Visits) > 0 {
		stop.Place, stop.Placed = stop.Op.Visits[0].Point.In(r.state.Values), true
	}
}

// heedPlainHazards checks the hazards that routes do not keep clear of.
func (r *Refiner) heedPlainHazards(stop int, sketch *Sketch, check func(int, task.Comparison, []float64)) {
	for _, h := range r.Unrouted {
		switch {
		case !analysis.Permits(&h.When, r.state.Facts):
		case h.Swept || !h.Fatal:
			sketch.Sure = sketch.Sure && (h.Welcome && len(h.Writes) == 0 || !h.Swept && !h.When.Holds(r.state, nil))
		case len(h.When.Comparisons) == 1 && len(h.When.Choices) == 0:
			check(stop, h.When.Comparisons[0].Negated(), nil)
		case h.When.Holds(r.state, nil):
			sketch.Sure = false
		}
	}
}

// follow applies a direct leg's effects along its route.
func (r *Refiner) follow(run *run) {
	leg := run.leg
	r.unknowns = slices.Grow(r.unknowns[:0], leg.Unknowns())[:leg.Unknowns()]
	move := func(by geom.Point) {
		leg.Straight(r.state.Values, by, r.unknowns)
		analysis.Apply(leg.Effects, r.unknowns, r.state)
	}
	if leg.Isotropic {
		move(geom.Point{X: run.cost})
	} else {
		at := run.from
		for _, corner := range run.terrain.cornersBetween(run.from, run.to) {
			move(corner.Sub(at))
			at = corner
		}
		move(run.to.Sub(at))
		r.Work += 100
	}
	leg.Point.Put(r.state.Values, run.to)
}

// fluentsIn appends the fluents that e reads and that the list lacks.
func fluentsIn(e *expr.Expr, fluents []int) []int {
	e.Leaves(func(leaf *expr.Expr) {
		if leaf.Op == expr.Fluent && !slices.Contains(fluents, leaf.Index) {
			fluents = append(fluents, leaf.Index)
		}
	})
	return fluents
}

func (r *Refiner) scaleOf(fluents []int) float64 {
	if len(fluents) == 0 {
		return 1
	}
	scale := 0.0
	for _, f := range fluents {
		scale = max(scale, r.Scales[f])
	}
	return scale
}
