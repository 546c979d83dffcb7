package dubins

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Pose is a place and a heading, in radians anticlockwise from the x axis. Make one with NewPose.
type Pose struct {
	At      geom.Point
	Heading float64
	forward geom.Point
}

// NewPose returns the pose at a place with a heading.
func NewPose(at geom.Point, heading float64) Pose {
	sin, cos := math.Sincos(heading)
	return Pose{at, heading, geom.Point{X: cos, Y: sin}}
}

// Forward returns the unit vector along the heading.
func (p Pose) Forward() geom.Point { return p.forward }

func (p Pose) centre(radius float64) geom.Point { return p.At.Add(p.forward.Left().Scale(radius)) }

func (p Pose) reversed() Pose { return Pose{p.At, p.Heading + math.Pi, p.forward.Scale(-1)} }

// After returns the pose at the end of an arc.
func (p Pose) After(a Arc) Pose {
	if a.Radius == 0 {
		p.At = p.At.Add(p.forward.Scale(a.Length))
		return p
	}
	end := NewPose(p.centre(a.Radius), p.Heading+a.Turn())
	end.At = end.centre(-a.Radius)
	return end
}

// Arc is a part of a path. Its Radius is positive if the centre lies to the left, and 0 if it is
// straight. Its Length is negative in reverse.
type Arc struct{ Radius, Length float64 }

// Turn returns the change of heading along the arc.
func (a Arc) Turn() float64 {
	if a.Radius == 0 {
		return 0
	}
	return a.Length / a.Radius
}

// Part returns a share of the arc.
func (a Arc) Part(share float64) Arc { return Arc{a.Radius, share * a.Length} }

// Vehicle says how tightly a vehicle turns, and what its moves cost.
type Vehicle struct {
	// Left and Right are the radii of its turns.
	Left, Right float64
	// Ahead and Astern are its costs. Those astern are 0 unless it can reverse.
	Ahead, Astern Rates
	// Stride is the most that it turns in one step. Obstacles meet the chords of the steps.
	Stride float64
}

// Rates are costs for each unit of length.
type Rates struct{ Straight, Left, Right float64 }

func (r *Rates) on(radius float64) float64 {
	if radius > 0 {
		return r.Left
	}
	return r.Right
}

func (v *Vehicle) reverses() bool { return v.Astern.Straight > 0 }

func (v *Vehicle) leastRate() float64 {
	least := min(v.Ahead.Straight, v.Ahead.Left, v.Ahead.Right)
	if v.reverses() {
		return min(least, v.Astern.Straight, v.Astern.Left, v.Astern.Right)
	}
	return least
}

// Steps returns the number of equal chords that stand for an arc.
func (v *Vehicle) Steps(a Arc) int { return max(1, int(math.Ceil(math.Abs(a.Turn())/v.Stride))) }

// path joins two poses by three arcs.
type path struct {
	arcs [3]Arc
	cost float64
}

// mostPaths counts four pairs of circles, each with two tangents, and two pairs with two circles between.
const mostPaths = 12

// wholeTurn is a little less than one, so that a turn which is rounding does not become a loop.
const wholeTurn = 2*math.Pi - 1e-9

// arc returns the cheaper way round a circle that changes the heading by an angle, and its cost.
func (v *Vehicle) arc(radius, angle float64) (Arc, float64) {
	size := math.Abs(radius)
	if radius < 0 {
		angle = -angle
	}
	if angle -= 2 * math.Pi * math.Floor(angle/(2*math.Pi)); angle > wholeTurn {
		angle = 0
	}
	cost := size * angle * v.Ahead.on(radius)
	if back := size * (2*math.Pi - angle); v.reverses() && back*v.Astern.on(radius) < cost {
		return Arc{radius, -back}, back * v.Astern.on(radius)
	}
	return Arc{radius, size * angle}, cost
}

// Shortest returns the arcs of the cheapest path between two poses.
func (v *Vehicle) Shortest(from, to Pose) [3]Arc {
	return slices.MinFunc(v.paths(&from, &to, math.Inf(1), nil), func(a, b path) int { return cmp.Compare(a.cost, b.cost) }).arcs
}

// paths appends the paths between two poses that cost less than a limit, and that turn, go straight or
// turn the other way, and turn again. The shortest path of a vehicle that cannot reverse is among them
// (Dubins, 1957). For one that can, they are the words of three arcs of Reeds and Shepp (1990).
func (v *Vehicle) paths(from, to *Pose, limit float64, into []path) []path {
	radii := [2]float64{v.Left, -v.Right}
	for side, first := range radii {
		start := from.centre(first)
		for _, last := range radii {
			between := to.centre(last).Sub(start)
			square, offset := between.Dot(between), last-first
			if tangent := square - offset*offset; tangent >= 0 {
				length := math.Sqrt(tangent)
				if cost := length * v.Ahead.Straight; cost < limit {
					into = v.join(from, to, path{[3]Arc{{first, 0}, {0, length}, {last, 0}}, cost}, between, limit, into)
				}
				if cost := length * v.Astern.Straight; v.reverses() && cost < limit {
					into = v.join(from, to, path{[3]Arc{{first, 0}, {0, -length}, {last, 0}}, cost}, between, limit, into)
				}
			}
			if apart := v.Left + v.Right; first == last && square < 4*apart*apart && square > 0 {
				into = v.weave(from, to, first, radii[1-side], between, limit, into)
			}
		}
	}
	return into
}

// join completes a path whose straight part is known. The vector between the centres of its circles is
// length·t + offset·n, where t is the heading on that part and n is to its left.
func (v *Vehicle) join(from, to *Pose, p path, between geom.Point, limit float64, into []path) []path {
	length, offset := p.arcs[1].Length, p.arcs[2].Radius-p.arcs[0].Radius
	heading := from.Heading
	if math.Abs(length)+math.Abs(offset) > sameCircle*v.Left {
		heading = between.Scale(length).Sub(between.Left().Scale(offset)).Angle()
	}
	var in, out float64
	p.arcs[0], in = v.arc(p.arcs[0].Radius, heading-from.Heading)
	p.arcs[2], out = v.arc(p.arcs[2].Radius, to.Heading-heading)
	if p.cost += in + out; p.cost < limit {
		return append(into, p)
	}
	return into
}

// sameCircle is the share of a radius within which two centres are one.
const sameCircle = 1e-9

// weave appends the paths whose middle circle touches the two outer ones.
func (v *Vehicle) weave(from, to *Pose, outer, inner float64, between geom.Point, limit float64, into []path) []path {
	bearing, spread := between.Angle(), math.Acos(between.Length()/(2*(v.Left+v.Right)))
	quarter := math.Copysign(math.Pi/2, outer)
	for _, side := range [2]float64{spread, -spread} {
		if !v.reverses() && side*outer < 0 {
			continue // a middle arc of less than half a turn is never the shortest
		}
		enter, leave := bearing+side+quarter, bearing-side-quarter
		a, in := v.arc(outer, enter-from.Heading)
		b, middle := v.arc(inner, leave-enter)
		c, out := v.arc(outer, to.Heading-leave)
		if cost := in + middle + out; cost < limit {
			into = append(into, path{[3]Arc{a, b, c}, cost})
		}
	}
	return into
}

// distance is quicker than geom's, which guards against overflow.
func distance(a, b geom.Point) float64 {
	d := a.Sub(b)
	return math.Sqrt(d.Dot(d))
}
