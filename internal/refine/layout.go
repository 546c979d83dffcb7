package refine

import (
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/task"
)

// run is a leg laid out before a stop, or as a stop.
type run struct {
	leg  *analysis.Leg
	stop int
	// terrain is nil for a leg that moves no point.
	terrain *terrain
	// carries says that the leg moves other points with its own.
	carries bool
	// site is where the point must be when the stop numbered visitor comes, if anywhere.
	site    *analysis.Site
	visitor int
	// also holds the other sites that later stops need the point in, before it moves again.
	also []*analysis.Site

	// placed says that the sketch chose the ends, and so found the route's cost.
	placed   bool
	from, to geom.Point
	cost     float64

	// knots are the route's corners and then its end. Unless they are loose, the corners are held
	// where the router put them.
	knots []knot
	loose bool
	// The end has strayed into these obstacles, or out of the fences, and is now kept from it.
	keepOut []*geom.Shape
	keepIn  bool
}

// knot is the end of one straight piece of a run.
type knot struct {
	// levels holds the value of each aimed fluent, or NaN if it is yet to be guessed.
	levels []float64
	// unknowns are the leg's, as last solved.
	unknowns []float64
	// count is the whole number of steps, or 0 while that is still relaxed.
	count        float64
	pinned, idle bool
}

func (k *knot) place() geom.Point { return geom.Point{X: k.levels[0], Y: k.levels[1]} }

// layOut lists the runs of a skeleton, and gives each the site that it has to reach.
func (r *Refiner) layOut(s Skeleton) {
	r.skeleton, r.runs = s, r.runs[:0]
	r.state.CopyFrom(r.Start)
	for i := range s {
		stop := &s[i]
		for bit, leg := range stop.Op.Approach {
			if stop.Idle>>bit&1 == 0 && r.serves(leg, stop.Op) && !r.alreadyThere(leg, i) {
				r.addRun(leg, i)
			}
		}
		if stop.Op.Leg != nil {
			r.addRun(stop.Op.Leg, i)
		}
		for _, visit := range stop.Op.Visits {
			if last := r.lastRun(visit.Point); last != nil && last.site == nil {
				last.site, last.visitor = visit.Site, i
			} else if last != nil && last.site != visit.Site && !slices.Contains(last.also, visit.Site) && !last.carries {
				last.also = append(last.also, visit.Site)
			}
		}
		stop.Op.Advance(r.state)
	}
	r.Work += 8 * len(s)
}

func (r *Refiner) lastRun(p *analysis.Point) *run {
	for i := len(r.runs) - 1; i >= 0; i-- {
		if r.runs[i].leg.Point == p {
			return &r.runs[i]
		}
	}
	return nil
}

// serves reports whether a leg can run now, and would change anything that matters to the operator.
func (r *Refiner) serves(leg *analysis.Leg, op *analysis.Operator) bool {
	if !analysis.Permits(&leg.Needs, r.state.Facts) {
		return false
	}
	if len(leg.Effects) == 1 || op.Alters || op.IsGoal() {
		return true
	}
	return slices.ContainsFunc(leg.Effects, func(e task.Effect) bool {
		return e.When.Holds(r.state, nil) && slices.ContainsFunc(e.Updates, func(u task.Update) bool {
			return slices.Contains(op.Reads, u.Fluent)
		})
	})
}

// alreadyThere reports whether a stop can share the previous one's place at no loss: both need
// just the same site, and the earlier leaves moving as it was.
func (r *Refiner) alreadyThere(leg *analysis.Leg, at int) bool {
	if at == 0 || !leg.Direct {
		return false
	}
	op, previous := r.skeleton[at].Op, r.skeleton[at-1].Op
	for back := at - 2; back >= 0 && len(previous.Visits) == 0 && previous.Plain && !previous.Alters; back-- {
		previous = r.skeleton[back].Op
	}
	return op.Plain && previous.Plain && !previous.Alters && !op.Alters && len(op.Visits) == 1 &&
		op.Visits[0].Point == leg.Point && slices.Contains(previous.Visits, op.Visits[0])
}

func (r *Refiner) addRun(leg *analysis.Leg, stop int) {
	added := run{leg: leg, stop: stop}
	if leg.Point != nil {
		var room [4]*analysis.Point
		points := r.movedBy(leg, append(room[:0], leg.Point))
		added.carries = len(points) > 1
		added.terrain = r.atlas.terrainFor(leg, points, r.state.Facts, r.skeleton[stop].Through)
	}
	r.runs = append(r.runs, added)
}

// movedBy appends the other points that a leg moves under the current facts.
func (r *Refiner) movedBy(leg *analysis.Leg, points []*analysis.Point) []*analysis.Point {
	for i := range leg.Effects {
		if e := &leg.Effects[i]; e.When.IsEmpty() || e.When.Holds(r.state, nil) {
			for _, u := range e.Updates {
				if p := r.PointOf(u.Fluent); p != nil && !slices.Contains(points, p) {
					points = append(points, p)
				}
			}
		}
	}
	return points
}

// InTheWay lists the barriers that could be crossed or removed, and that lengthened a stop's
// approach when the skeleton was last sketched: those on the route that ignores them all, and
// those that the route taken touches.
func (r *Refiner) InTheWay(stop int) (found []*analysis.Barrier) {
	for i := range r.runs {
		run := &r.runs[i]
		if run.stop != stop || !run.placed {
			continue
		}
		open := r.atlas.terrainOf(run.leg, slices.DeleteFunc(slices.Clone(run.terrain.barriers), yields))
		path := slices.Concat([]geom.Point{run.from}, open.cornersBetween(run.from, run.to), []geom.Point{run.to})
		corners := run.terrain.cornersBetween(run.from, run.to)
		for _, b := range run.terrain.barriers {
			hinders := slices.ContainsFunc(corners, func(at geom.Point) bool { return meets(b, at, at, 3*r.clearance+1e-3*r.Length) })
			for j := 1; j < len(path) && !hinders; j++ {
				hinders = meets(b, path[j-1], path[j], r.clearance)
			}
			if hinders && yields(b) {
				found = append(found, b)
			}
		}
	}
	return found
}

// Detours returns a function that says by how much the route between two shapes exceeds a straight
// line, in the terrain of a stop's approach. It returns nil if nothing is in the way there.
func (r *Refiner) Detours(s Skeleton, stop int) func(a, b *geom.Shape) float64 {
	r.layOut(s)
	at := slices.IndexFunc(r.runs, func(run run) bool { return run.stop >= stop && run.terrain != nil })
	if at < 0 || len(r.runs[at].terrain.barriers) == 0 {
		return nil
	}
	t, ports := r.runs[at].terrain, map[*geom.Shape]*route.Port{}
	portOf := func(shape *geom.Shape) *route.Port {
		if ports[shape] == nil {
			middle, _ := t.space.NearestFree(shape.Nearest(shape.Box().Centre()))
			ports[shape] = t.router.Port(middle)
		}
		return ports[shape]
	}
	return func(a, b *geom.Shape) float64 {
		from, to := portOf(a), portOf(b)
		if t.space.Clear(from.At, to.At) {
			return 0
		}
		return max(0, t.router.Between(from, to)-from.At.Distance(to.At))
	}
}
