package timeline

import (
	"slices"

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
	if at := slices.IndexFunc(movers, func(v *Mover) bool { return m.lanes[v.X]+m.lanes[v.Y] > 0 }); at >= 0 {
		lane := movers[at]
		movers, others = slices.Delete(movers, at, at+1), append(others, min(lane.X, lane.Y))
	}
	if len(movers) == 1 && len(others) == 2 { // something that no action steers, and that no `inside` names
		for _, pair := range [][2]int{{others[0], others[1]}, {others[1], others[0]}} {
			if m.offsetsIn(&breach, movers[0], &Mover{X: pair[0], Y: pair[1]}) != nil {
				movers, others = append(movers, m.addMover(pair[0], pair[1])), nil
				break
			}
		}
	}
	if len(movers) == 1 && len(others) == 1 && len(movers[0].Ops) > 0 {
		if lane, restated := m.laneIn(breach, movers[0], others[0]); lane != nil {
			movers, breach = append(movers, lane), restated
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
