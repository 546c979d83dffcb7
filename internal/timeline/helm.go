package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/dubins"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
)

// Helm is what a gait has if its mover goes where a heading points, and the same flow turns that. The two parts of its
// moves are then the length of an arc and the angle that it turns by.
type Helm struct {
	Heading int
	// Radius is the least at top speed.
	Radius float64
	// IsPure says that a steady turn makes an arc: the velocity only rotates with the heading, and no rate reads anything else that is open.
	IsPure bool
	// The direction of travel is offset + slope·heading.
	offset, slope float64
}

// findHelm restates a gait for an operator that steers by a heading, and reports whether it does.
func (m *Model) findHelm(o *Op, g *Gait) bool {
	written := m.Task.Written(o.Flow)
	at := slices.IndexFunc(written, func(f int) bool {
		return m.MoverOf(f) == nil && g.x.Reads(expr.Fluent, f) && g.y.Reads(expr.Fluent, f)
	})
	if at < 0 {
		return false
	}
	helm, values := &Helm{Heading: written[at]}, slices.Clone(m.Task.Init.Values)
	values[helm.Heading] = 0
	full := o.Utmost(expr.Call(expr.Norm, g.x, g.y), 1, values)
	velocity := func(heading float64) geom.Point {
		values[helm.Heading] = heading
		return geom.Point{X: g.x.Eval(values, full), Y: g.y.Eval(values, full)}
	}
	const nudge = 1e-3
	ahead, turned := velocity(0), velocity(nudge)
	helm.offset, helm.slope = math.Atan2(ahead.Y, ahead.X), math.Atan2(ahead.Cross(turned), ahead.Dot(turned))/nudge
	if !(math.Abs(helm.slope) > slight) {
		return false
	}
	helm.IsPure = true
	for _, angle := range []float64{1, 2.5, -2} {
		rotated := geom.Pose{Heading: angle}.Frame().Out(ahead)
		helm.IsPure = helm.IsPure && velocity(angle/helm.slope).Distance(rotated) <= slight*ahead.Length()
	}
	for _, f := range written {
		readsOpen := func(e *expr.Expr) bool {
			return e.Op == expr.Fluent && m.IsOpen(e.Index) && (e.Index != helm.Heading || m.MoverOf(f) == nil)
		}
		helm.IsPure = helm.IsPure && !o.Amount(f).Any(readsOpen) && len(o.Flow) == 1
	}
	level := func(e *expr.Expr) *expr.Expr {
		return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
			if leaf.Op == expr.Fluent && leaf.Index == helm.Heading {
				return expr.Constant(0)
			}
			return nil
		})
	}
	g.x = expr.Weighted(0, []float64{ahead.Unit().X, ahead.Unit().Y}, []*expr.Expr{level(g.x), level(g.y)})
	g.y = expr.Scale(helm.slope, o.Amount(helm.Heading))
	g.Pace, g.Helm, g.Ceilings, g.limits, o.Gait = 1/ahead.Length(), helm, o.Limits, o.Limits, g
	g.Reach = math.Inf(1)
	s, low, high := &sampler{Op: o, values: m.Task.Init.Values}, shortestTime, longestTime
	for range timeBisections { // the fastest turn at top speed
		middle := math.Sqrt(low * high)
		isAllowed := s.worst(o.Limits, geom.Point{X: ahead.Length(), Y: middle}, 1) >= -slight
		for k, bounds := range o.Bounds {
			isAllowed = isAllowed && (k == o.Duration || math.Abs(bounds.Clamp(s.unknowns[k])-s.unknowns[k]) <= slight)
		}
		if isAllowed {
			low = middle
		} else {
			high = middle
		}
	}
	helm.Radius = ahead.Length() / low
	return low > shortestTime
}

// Turn returns the angle by which a step with a helm turns.
func (g *Gait) Turn() *expr.Expr { return g.y }

// Amount returns the change in a fluent over a step, with all conditional effects.
func (o *Op) Amount(fluent int) *expr.Expr {
	var amounts []*expr.Expr
	for _, effect := range o.Flow {
		for _, u := range effect.Updates {
			if u.Fluent == fluent {
				amounts = append(amounts, u.Amount)
			}
		}
	}
	return expr.Sum(amounts...)
}

// Steered returns a draft in which each mover with a helm follows arcs. It passes the corners of its path on the
// bisector of their sides, and joins them by the paths of Dubins.
func (m *Model) Steered(d Draft) Draft {
	d.Paths = slices.Clone(d.Paths)
	for _, v := range m.Movers {
		at := slices.IndexFunc(v.Ops, func(o *Op) bool { return o.IsDriver && o.Gait.Helm != nil })
		if at >= 0 {
			d.Paths[v.ID] = m.steer(v.Ops[at], withoutCloseTurns(d.Paths[v.ID], v.Ops[at].Gait.Helm.Radius), &d.Pieces)
		}
	}
	return d
}

// withoutCloseTurns drops each turn that is too near a waypoint beside it to be reached without a loop.
func withoutCloseTurns(path Path, radius float64) (kept Path) {
	const room = 2.5 // in radii
	for i, w := range path {
		if !w.Turn || i == 0 || i+1 == len(path) || w.At == path[i-1].At || w.At == path[i+1].At ||
			w.At.Distance(kept[len(kept)-1].At) > room*radius && (path[i+1].Turn || w.At.Distance(path[i+1].At) > room*radius) {
			kept = append(kept, w)
		}
	}
	return kept
}

func (m *Model) steer(o *Op, path Path, pieces *[]Piece) Path {
	const (
		// The arcs are a little wider than they need be, and none is shorter than leastArc radii.
		easing, leastArc = 1.02, 1e-3
	)
	helm, values, unit := o.Gait.Helm, m.start.Values, dubins.Rates{Straight: 1, Left: 1, Right: 1}
	vehicle := dubins.Vehicle{Left: easing * helm.Radius, Right: easing * helm.Radius, Ahead: unit}
	pose, steered := dubins.NewPose(path[0].At, helm.offset+helm.slope*values[helm.Heading]), path[:1:1]
	for i := 1; i < len(path); i++ {
		from, to := path[i-1], path[i]
		if to.Jump || to.At == from.At {
			pose, steered = dubins.NewPose(to.At, pose.Heading), append(steered, to)
			continue
		}
		direction := to.At.Sub(from.At).Unit()
		if next := slices.IndexFunc(path[i:], func(w Waypoint) bool { return w.At != to.At }); next >= 0 {
			if direction = direction.Add(path[i+next].At.Sub(to.At).Unit()); direction.Length() < leastArc {
				direction = to.At.Sub(from.At).Left()
			}
		}
		arcs := vehicle.Shortest(pose, dubins.NewPose(to.At, math.Atan2(direction.Y, direction.X)))
		length, time := 0.0, from.Time
		for k := range arcs {
			arcs[k].Length = max(arcs[k].Length, leastArc*helm.Radius)
			length += arcs[k].Length
		}
		for k, arc := range arcs {
			p := Piece{Op: o, Start: time, Slot: (to.Time - from.Time) * arc.Length / length, Unknowns: o.Typical(arc.Length*o.Gait.Pace, nil)}
			o.Aim(geom.Point{X: arc.Length, Y: arc.Turn()}, values, p.Unknowns)
			pose, time, *pieces = pose.After(arc), time+p.Slot, append(*pieces, p)
			if k+1 < len(arcs) {
				steered = append(steered, Waypoint{Time: time, At: pose.At, Turn: true})
			}
		}
		steered = append(steered, to)
	}
	return steered
}
