package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// contactsIn returns the places of a, less that of b unless that is nil, at which two bodies of a condition touch. Each
// keeps the heading that it has at first.
func (m *Model) contactsIn(c *task.Condition, a, b *Mover) (pieces []geom.Piece) {
	if len(c.Comparisons) != 1 || len(c.Parts()) != 1 {
		return nil
	}
	gap, touching := c.Comparisons[0].Contact()
	if !touching {
		return nil
	}
	values, own := slices.Clone(m.Task.Init.Values), 0
	if a.put(values, geom.Point{}); b != nil {
		b.put(values, geom.Point{})
	}
	if !gap.Pose(0)[0].Reads(expr.Fluent, a.X) {
		own = 1
	}
	mine, isPosed := gap.Body(own, values, nil)
	theirs, isPosedToo := gap.Body(1-own, values, nil)
	if !isPosed || !isPosedToo {
		return nil
	}
	for _, p := range mine.Shape.Pieces() {
		for _, q := range theirs.Shape.Pieces() {
			pieces = append(pieces, q.Through(theirs.Frame()).Minus(p.Through(mine.Frame())))
		}
	}
	return pieces
}

const (
	// A set of offsets is sampled along so many rays, each by so many bisections, out to farthestOffset.
	rays           = 64
	rayBisections  = 40
	farthestOffset = 1e9
)

// offsetsIn returns the places of a, less that of b, at which a condition holds. It is nil unless they are a bounded set
// round the origin that is the same wherever b is. Any other open fluents, such as heights, are taken to be equal.
func (m *Model) offsetsIn(c *task.Condition, a, b *Mover) []geom.Piece {
	if pieces := m.contactsIn(c, a, b); pieces != nil {
		return pieces
	}
	hasParam := false
	c.Leaves(func(leaf *expr.Expr) { hasParam = hasParam || leaf.Op == expr.Param })
	state := m.Task.Init.Clone()
	for _, f := range m.Task.Read(c, nil) {
		if m.IsOpen(f) {
			state.Values[f] = 0
		}
	}
	holds := func(origin, offset geom.Point) bool {
		a.put(state.Values, origin.Add(offset))
		b.put(state.Values, origin)
		return c.Holds(state, nil)
	}
	if hasParam || !holds(geom.Point{}, geom.Point{}) || !holds(geom.Point{X: 1e3, Y: -3e3}, geom.Point{}) {
		return nil
	}
	edge := func(ray int) geom.Point {
		sin, cos := math.Sincos(2 * math.Pi * (float64(ray) + 0.5) / rays)
		direction, low, high := geom.Point{X: cos, Y: sin}, 0.0, 1.0
		for ; high < farthestOffset && holds(geom.Point{}, direction.Scale(high)); high *= 4 {
			low = high
		}
		for range rayBisections {
			if middle := (low + high) / 2; holds(geom.Point{}, direction.Scale(middle)) {
				low = middle
			} else {
				high = middle
			}
		}
		return direction.Scale(high)
	}
	radius, isDisc := edge(0).Length(), true
	for _, ray := range []int{5, 22, 43} { // no two are mirror images in a box
		isDisc = isDisc && math.Abs(edge(ray).Length()-radius) <= slight*radius
	}
	if isDisc && radius < farthestOffset {
		return []geom.Piece{{Corners: []geom.Point{{}}, Radius: radius}}
	}
	outline := make([]geom.Point, rays)
	for ray := range outline {
		if outline[ray] = edge(ray); outline[ray].Length() >= farthestOffset {
			return nil
		}
	}
	return []geom.Piece{{Corners: circumscribed(outline)}}
}

// circumscribed returns a polygon round any convex set that has some points on its edge, in order. Between two of them,
// the edge keeps within the chords beside them, extended. So a polygon comes back as itself.
func circumscribed(edge []geom.Point) []geom.Point {
	var corners []geom.Point
	at := func(i int) geom.Point { return edge[i%len(edge)] }
	for i := range edge {
		before, chord, after := at(i+1).Sub(at(i)), at(i+2).Sub(at(i+1)), at(i+3).Sub(at(i+2))
		isBent := func(u, v geom.Point) bool { return u.Unit().Cross(v.Unit()) > slight }
		switch {
		case isBent(before, chord) && isBent(chord, after) && isBent(before, after):
			corners = append(corners, at(i+1).Add(before.Scale(chord.Cross(after)/before.Cross(after))))
		case isBent(before, chord) && !isBent(at(i).Sub(at(i+len(edge)-1)), before):
			corners = append(corners, at(i+1))
		}
	}
	return geom.ConvexHull(corners)
}

// Depth returns how far the origin lies within the deepest of some pieces.
func Depth(pieces []geom.Piece) float64 {
	depth := math.Inf(-1)
	for _, p := range pieces {
		_, gap := geom.Piece{Corners: []geom.Point{{}}}.Separation(p)
		depth = max(depth, -gap)
	}
	return depth
}

// laneIn finds in a breach something that moves along one axis only, by a fluent, and that a mover must keep away from.
// It returns that as a mover whose other coordinate is a new fluent that never changes, with the breach restated to read it.
func (m *Model) laneIn(breach task.Condition, v *Mover, f int) (*Mover, task.Condition) {
	for _, axes := range [][2]int{{v.X, v.Y}, {v.Y, v.X}} {
		along, across := axes[0], axes[1]
		level, fixed := m.middleOf(&breach, along, f, across), m.lanes[f]
		if fixed == 0 {
			fixed = len(m.fluents)
			m.fluents, m.Task.Init.Values = append(m.fluents, fluent{open: true}), append(m.Task.Init.Values, level)
			m.Task.Fluents = append(slices.Clip(m.Task.Fluents), task.Fluent{Name: "(a lane)", Role: task.Guarded})
			m.lanes[f] = fixed
		} else if m.MoverOf(f) == nil {
			m.Task.Init.Values[fixed] = level
		}
		restated := breach.Mapped(func(e *expr.Expr) *expr.Expr {
			return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
				if leaf.Op != expr.Fluent || leaf.Index != across {
					return nil
				}
				return expr.Weighted(m.Task.Init.Values[fixed], []float64{1, -1}, []*expr.Expr{leaf, expr.FluentAt(fixed)})
			})
		})
		lane := &Mover{X: f, Y: fixed}
		if along == v.Y {
			lane = &Mover{X: fixed, Y: f}
		}
		if pieces := m.offsetsIn(&restated, v, lane); pieces != nil && Depth(pieces) > 0 && m.movesAlong(&restated, along, f) {
			if m.MoverOf(f) == nil {
				m.addMover(lane.X, lane.Y)
			}
			return m.MoverOf(f), restated
		}
	}
	return nil, breach
}

// roomAt returns the least value of a condition's comparisons.
func roomAt(c *task.Condition, values []float64) float64 {
	room := math.Inf(1)
	for _, comparison := range c.Comparisons {
		room = min(room, comparison.Expr.Eval(values, nil))
	}
	return room
}

// movesAlong reports whether a condition is the same when two fluents grow alike.
func (m *Model) movesAlong(c *task.Condition, own, other int) bool {
	values := slices.Clone(m.Task.Init.Values)
	values[own], values[other] = farthestOffset/1e3, 0
	before := roomAt(c, values)
	values[own], values[other] = farthestOffset/2e3, -farthestOffset/2e3
	return math.Abs(roomAt(c, values)-before) <= slight*math.Abs(before)
}

// middleOf returns the value of a fluent about which a concave condition is symmetric, where two others are equal.
func (m *Model) middleOf(c *task.Condition, own, other, across int) float64 {
	const far = farthestOffset / 1e3
	values := slices.Clone(m.Task.Init.Values)
	values[own], values[other] = 0, 0
	low, high := -far, far
	for range 2 * rayBisections {
		middle := (low + high) / 2
		values[across] = middle + far
		above := roomAt(c, values)
		if values[across] = middle - far; above > roomAt(c, values) {
			low = middle
		} else {
			high = middle
		}
	}
	return low
}
