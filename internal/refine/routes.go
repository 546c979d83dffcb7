package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
)

func newKnot(leg *analysis.Leg) knot {
	return knot{levels: slices.Repeat([]float64{math.NaN()}, len(leg.Aims))}
}

func knotAt(leg *analysis.Leg, at geom.Point) knot {
	k := newKnot(leg)
	k.levels[0], k.levels[1] = at.X, at.Y
	return k
}

// seed gives each run its first knots. A run that the sketch placed starts on its route; the rest
// start straight, which relaxes the problem, and are routed once their ends are known.
func (r *Refiner) seed() *Flaw {
	for i := range r.runs {
		run := &r.runs[i]
		run.knots = []knot{newKnot(run.leg)}
		if run.placed {
			run.knots[0] = knotAt(run.leg, run.to)
			// The optimiser would not notice carrying the end through an obstacle within its site.
			run.keepOut = slices.Clone(run.terrain.intruding(run.site))
			for _, shape := range r.nextTerrain(i).intruding(run.site) {
				if !slices.Contains(run.keepOut, shape) && r.nextTerrain(i).space.Free(run.to) {
					run.keepOut = append(run.keepOut, shape)
				}
			}
			if _, flaw := r.route(run); flaw != nil {
				return flaw
			}
		}
	}
	return nil
}

// route replaces a run's corners by those of the shortest route between its ends, if that differs.
func (r *Refiner) route(run *run) (changed bool, flaw *Flaw) {
	corners, _, ok := run.terrain.router.Shortest(run.from, run.to)
	r.Work += 50 + 30*min(len(run.terrain.obstacles), 40)
	if !ok {
		blocker := r.atlas.blocker(run.leg, run.terrain, run.from, []geom.Point{run.to})
		return false, r.cutOffAt(run.stop, blocker)
	}
	corners = r.withCrossings(run, corners)
	end := run.knots[len(run.knots)-1]
	if slices.EqualFunc(corners, run.knots[:len(run.knots)-1], func(p geom.Point, k knot) bool {
		return p.Distance(k.place()) < 1e-3*r.clearance
	}) {
		return false, nil
	}
	run.loose = run.loose || run.leg.Counted
	run.knots = make([]knot, 0, len(corners)+1)
	for _, corner := range corners {
		k := knotAt(run.leg, corner)
		k.pinned = !run.loose
		run.knots = append(run.knots, k)
	}
	end.unknowns, end.count, end.idle = nil, 0, false
	run.knots = append(run.knots, end)
	return true, nil
}

// withCrossings adds a corner just before and just after each conditional barrier that the route
// crosses, so that the optimiser can lift the piece between them over it.
func (r *Refiner) withCrossings(run *run, corners []geom.Point) []geom.Point {
	var lifted []geom.Point
	from := run.from
	for i, to := range append(slices.Clone(corners), run.to) {
		var moments []float64
		for _, b := range r.skeleton[run.stop].Through {
			if b.Conditional && b.Point == run.leg.Point {
				run.loose = true
				for _, span := range crossings(b, from, to, 3*r.clearance) {
					moments = append(moments, span.From, span.To)
				}
			}
		}
		slices.Sort(moments)
		for _, t := range moments {
			if t > 0 && t < 1 {
				lifted = append(lifted, from.Lerp(to, t))
			}
		}
		if from = to; i < len(corners) {
			lifted = append(lifted, to)
		}
	}
	return lifted
}

// routesClear reports whether every piece that the router answers for keeps the clearance.
func (r *Refiner) routesClear() bool {
	for i := range r.runs {
		if run := &r.runs[i]; run.terrain != nil && !run.loose && !r.isClear(run) {
			return false
		}
	}
	return true
}

func (r *Refiner) isClear(run *run) bool {
	from := run.from
	for j := range run.knots {
		to := run.knots[j].place()
		if from != to && !run.terrain.space.Clear(from, to) {
			return false
		}
		from = to
	}
	return true
}

// reroute routes each run again between the ends that the optimiser chose. An end that has left
// free space is put back, and kept from leaving again.
func (r *Refiner) reroute() (changed bool, flaw *Flaw) {
	moved := map[geom.Point]geom.Point{}
	for i := range r.runs {
		run := &r.runs[i]
		if run.terrain == nil || run.loose ||
			len(run.terrain.barriers)+len(r.nextTerrain(i).barriers)+len(r.skeleton[run.stop].Through) == 0 {
			continue
		}
		for strayed, mended := range moved {
			if strayed.Distance(run.from) < 1e-6 {
				run.from = mended
			}
		}
		end := &run.knots[len(run.knots)-1]
		at, hindrance := end.place(), run.terrain
		if next := r.nextTerrain(i); next != hindrance && hindrance.space.Free(at) {
			hindrance = next // the stop may put up an obstacle where the point stands
		}
		if at != run.from && !hindrance.space.Free(at) {
			r.fenceIn(run, hindrance, at)
			end.levels[0], end.levels[1], moved[at], changed = run.to.X, run.to.Y, run.to, true
		} else {
			run.to = at
		}
		if run.leg.Counted && end.count > 0 && r.isClear(run) {
			continue
		}
		rerouted, flaw := r.route(run)
		if flaw != nil {
			return false, flaw
		}
		changed = changed || rerouted
	}
	return changed, nil
}

// nextTerrain returns the terrain in which a run's point next moves, or the run's own.
func (r *Refiner) nextTerrain(at int) *terrain {
	for _, next := range r.runs[at+1:] {
		if next.leg.Point == r.runs[at].leg.Point {
			return next.terrain
		}
	}
	return r.runs[at].terrain
}

// fenceIn notes what the end of a run has strayed into, and picks a free end to start again from.
func (r *Refiner) fenceIn(run *run, t *terrain, strayed geom.Point) {
	run.keepIn = len(run.terrain.fences) > 0
	for _, shape := range t.obstacles {
		if shape.Contains(strayed, 2*r.clearance) && !slices.Contains(run.keepOut, shape) {
			run.keepOut = append(run.keepOut, shape)
		}
	}
	if !run.placed {
		run.to, _ = t.space.NearestFree(strayed)
	}
}

func (r *Refiner) eachLooseCount(visit func(leg *analysis.Leg, k *knot)) {
	for i := range r.runs {
		for j := range r.runs[i].knots {
			if leg, k := r.runs[i].leg, &r.runs[i].knots[j]; leg.Counted && k.count == 0 && !k.idle {
				visit(leg, k)
			}
		}
	}
}

func (r *Refiner) hasLooseCounts() bool {
	loose := false
	r.eachLooseCount(func(*analysis.Leg, *knot) { loose = true })
	return loose
}

// roundCounts fixes some relaxed step counts, and reports whether there were any. Those that lose
// least by rounding up go first, since the slack that they gain may let others round down.
func (r *Refiner) roundCounts() bool {
	var losses []float64
	rounded := func(leg *analysis.Leg, k *knot) (count, loss float64) {
		if r.isCreeping(leg, k) {
			return 0, 0
		}
		count = max(1, math.Ceil(k.unknowns[leg.Count]-1e-4))
		return count, count - k.unknowns[leg.Count]
	}
	r.eachLooseCount(func(leg *analysis.Leg, k *knot) {
		if _, loss := rounded(leg, k); loss > 1e-4 {
			losses = append(losses, loss)
		}
	})
	slices.Sort(losses)
	fixed, limit := false, 1e-4
	if len(losses) > 0 {
		limit = losses[(len(losses)-1)/3]
	}
	r.eachLooseCount(func(leg *analysis.Leg, k *knot) {
		if count, loss := rounded(leg, k); loss <= limit {
			k.count, k.idle, fixed = count, count == 0, true
		}
	})
	return fixed
}

// isCreeping reports whether a piece changes nothing to speak of.
func (r *Refiner) isCreeping(leg *analysis.Leg, k *knot) bool {
	if k.unknowns == nil {
		return false
	}
	for _, e := range leg.Effects {
		for _, u := range e.Updates {
			guarded := len(leg.Aims) == 0 || leg.Aimed(u.Fluent) || leg.Timed && !leg.Direct && r.IsGuarded(u.Fluent)
			if guarded && math.Abs(u.Amount.Eval(r.Start.Values, k.unknowns)) > 2e-5*r.Scales[u.Fluent] {
				return false
			}
		}
	}
	return true
}
