package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Rule is a numeric condition that must hold at every moment at which its guard does.
type Rule struct {
	Guard, Keeps task.Condition
	Tracks       []*Track
	Levels       []Level
	Meetings     []Meeting
}

// Barrier holds what a mover must stay out of, or inside, under one guard or in the steps of one operator.
type Barrier struct {
	Mover *Mover
	Guard task.Condition
	// Op, unless nil, is the only one that the barrier binds.
	Op                *Op
	Obstacles, Fences []*geom.Shape
	// Pen, unless nil, is a fence for routes alone, since it is stated by comparisons.
	Pen *geom.Shape
	// Walls are the convex parts of the obstacles and the edges of the fences.
	Walls []geom.Piece
	Index *geom.Index
}

// Separation keeps two movers apart: the place of A, less that of B, must stay out of the pieces.
type Separation struct {
	Guard  task.Condition
	A, B   *Mover
	Pieces []geom.Piece
}

// readRules sorts the constraints and events, and takes the barriers and separations out of the invariants.
func (m *Model) readRules() {
	known := map[[2]*Mover][]*Separation{}
	for i, e := range slices.Concat(m.Task.Forbidden, m.Task.Events) {
		switch isEvent := i >= len(m.Task.Forbidden); {
		case m.readsOpen(&e.When):
			for _, way := range e.When.Ways(task.IsNumeric) {
				if guard, breach := m.split(way); !m.takeGeometry(guard, breach, nil, known) {
					m.Rules = append(m.Rules, &Rule{Guard: guard, Keeps: task.Not(breach)})
				}
			}
		case isEvent:
			m.events = append(m.events, e)
		default:
			m.forbidden = append(m.forbidden, &e.When)
		}
	}
	for _, o := range m.Ops {
		if o.Gait != nil {
			o.Keeps = task.All(slices.DeleteFunc(o.Keeps.Parts(), func(part task.Condition) bool {
				guard, breach := m.split(task.Not(part))
				return m.takeGeometry(guard, breach, o, known)
			}))
		}
	}
	for _, r := range m.Rules {
		r.Levels, r.Meetings = m.levelsIn(&r.Keeps), m.meetingsIn(&r.Keeps)
	}
	for _, v := range m.Movers {
		for _, b := range v.Barriers {
			b.buildWalls()
		}
	}
}

// takeGeometry files a breach as an obstacle, a fence or a separation, and reports whether it is one.
func (m *Model) takeGeometry(guard, breach task.Condition, o *Op, known map[[2]*Mover][]*Separation) bool {
	movers, others := m.moversIn(&breach)
	if len(movers) == 1 && len(others) == 2 { // something that no action steers, and that no `inside` names
		for _, pair := range [][2]int{{others[0], others[1]}, {others[1], others[0]}} {
			if m.offsetsIn(&breach, movers[0], &Mover{X: pair[0], Y: pair[1]}) != nil {
				movers, others = append(movers, m.addMover(pair[0], pair[1])), nil
				break
			}
		}
	}
	if len(movers) == 2 {
		return m.takeSeparation(guard, breach, movers[0], movers[1], known)
	}
	if len(movers) != 1 || len(others) > 0 || len(movers[0].Ops) == 0 || o != nil && o.Gait.Mover != movers[0] {
		return false
	}
	v := movers[0]
	if len(breach.Parts()) == 1 && len(breach.Memberships) == 1 && breach.Memberships[0].Outside {
		if in := breach.Memberships[0]; m.moverIn(in.X, in.Y) == v {
			b := v.barrier(guard, o)
			b.Fences = append(b.Fences, in.Shape)
			return true
		}
	}
	obstacles := m.obstaclesIn(&breach, v)
	if obstacles != nil {
		b := v.barrier(guard, o)
		b.Obstacles = append(b.Obstacles, obstacles...)
	}
	return obstacles != nil
}

// obstaclesIn returns the shapes in which a breach holds, as far as it reads one mover's place.
func (m *Model) obstaclesIn(breach *task.Condition, v *Mover) (shapes []*geom.Shape) {
	if shape := m.shapeIn(breach, v); shape != nil {
		return []*geom.Shape{shape}
	}
	for _, piece := range m.contactsIn(breach, v, nil) {
		parts, _ := piece.Shapes()
		shapes = append(shapes, parts...)
	}
	return slices.DeleteFunc(shapes, func(s *geom.Shape) bool { return s == nil })
}

func (v *Mover) barrier(guard task.Condition, o *Op) *Barrier {
	for _, b := range v.Barriers {
		if b.Op == o && isSameGuard(&b.Guard, &guard) {
			return b
		}
	}
	b := &Barrier{Mover: v, Guard: guard, Op: o}
	if v.Barriers = append(v.Barriers, b); o != nil {
		o.Barriers = append(o.Barriers, b)
	}
	return b
}

func isSameGuard(a, b *task.Condition) bool {
	literals := a.Literals()
	return slices.Equal(literals, b.Literals()) && len(a.Parts()) == len(literals) && len(b.Parts()) == len(literals)
}

func (b *Barrier) buildWalls() {
	b.Walls = nil
	for _, obstacle := range b.Obstacles {
		b.Walls = append(b.Walls, obstacle.Pieces()...)
	}
	for _, fence := range b.Fences {
		for _, edge := range fence.Edges() {
			if !fence.IsConvex() { // a convex one holds every straight move whose ends it holds
				b.Walls = append(b.Walls, geom.Piece{Corners: []geom.Point{edge.A, edge.B}})
			}
		}
	}
	boxes := make([]geom.Box, len(b.Walls))
	for i, wall := range b.Walls {
		boxes[i] = wall.Box()
	}
	b.Index = geom.NewIndex(boxes)
}

// takeSeparation files a breach that holds where two movers are near. One that is stated for each of the pair is kept once.
func (m *Model) takeSeparation(guard, breach task.Condition, a, b *Mover, known map[[2]*Mover][]*Separation) bool {
	pieces := m.offsetsIn(&breach, a, b)
	if pieces == nil || Depth(pieces) <= 0 {
		return false
	}
	pair := [2]*Mover{a, b}
	for _, s := range known[pair] {
		isLike := func(p, q geom.Piece) bool {
			return p.Box().Min.Distance(q.Box().Min)+p.Box().Max.Distance(q.Box().Max) <= slight*p.Box().Size().Length()
		}
		if slices.EqualFunc(s.Pieces, pieces, isLike) && (isSameGuard(&s.Guard, &guard) || m.alwaysHolds(&s.Guard)) {
			return true
		}
	}
	s := &Separation{Guard: guard, A: a, B: b, Pieces: pieces}
	m.Separations, known[pair] = append(m.Separations, s), append(known[pair], s)
	return true
}

// alwaysHolds reports whether a condition is made of literals that are true at first, and that no operator undoes.
func (m *Model) alwaysHolds(c *task.Condition) bool {
	literals := c.Literals()
	return len(c.Parts()) == len(literals) && c.FactsHold(m.Task.Init.Facts) && !slices.ContainsFunc(m.Ops, func(o *Op) bool {
		return slices.ContainsFunc(literals, func(l task.Literal) bool {
			return provides(o.Start.Logic, l.Negated()) || o.End != nil && provides(o.End.Logic, l.Negated())
		})
	})
}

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
