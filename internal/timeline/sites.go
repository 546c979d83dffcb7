package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// Site says that a mover must be in one of some shapes.
type Site struct {
	Mover  *Mover
	Shapes []*geom.Shape
	Box    geom.Box
}

// Nearest returns the point of the site that is nearest to p.
func (s *Site) Nearest(p geom.Point) geom.Point {
	best := s.Shapes[0].Nearest(p)
	for _, shape := range s.Shapes[1:] {
		if q := shape.Nearest(p); p.Distance(q) < p.Distance(best) {
			best = q
		}
	}
	return best
}

// Meeting says that two movers must be within a radius of each other or, with Jump, that B is put where A is.
type Meeting struct {
	A, B   *Mover
	Radius float64
	Jump   bool
}

// shapeIn returns a region to which a conjunction confines a mover, however that is written, or nil.
func (m *Model) shapeIn(c *task.Condition, v *Mover) (smallest *geom.Shape) {
	offer := func(shape *geom.Shape, err error) {
		if err == nil && (smallest == nil || shape.Box().Size().Length() < smallest.Box().Size().Length()) {
			smallest = shape
		}
	}
	for _, in := range c.Memberships {
		if !in.Outside && m.moverIn(in.X, in.Y) == v {
			offer(in.Shape, nil)
		}
	}
	if box, found := structure.BoxIn(c, v.X, v.Y); found {
		offer(geom.NewRect(box.Min, box.Max))
	}
	points := structure.NoPoints(len(m.fluents))
	points.Add(v.X, v.Y)
	for _, comparison := range c.Comparisons {
		if p, centre, radius := points.DiscIn(comparison); p != nil {
			offer(geom.NewDisc(centre, radius))
		}
	}
	return smallest
}

// boxIn returns the places nearest to a box that comparisons allow a mover, and reports whether any bounds it.
func (m *Model) boxIn(c *task.Condition, v *Mover, far geom.Box) (box geom.Box, found bool) {
	ranges := map[int]expr.Interval{v.X: expr.Everywhere(), v.Y: expr.Everywhere()}
	for _, comparison := range c.Comparisons {
		if f, values, isBound := structure.BoundIn(comparison); isBound && m.MoverOf(f) == v {
			ranges[f], found = ranges[f].Intersect(values), true
		}
	}
	x, y := ranges[v.X], ranges[v.Y]
	box = geom.BoxOf(geom.Point{X: x.Clamp(far.Min.X), Y: y.Clamp(far.Min.Y)}, geom.Point{X: x.Clamp(far.Max.X), Y: y.Clamp(far.Max.Y)})
	return box, found && !x.IsEmpty() && !y.IsEmpty()
}

// sitesIn returns where a condition needs its movers. One that it bounds only on some sides is kept within a box.
func (m *Model) sitesIn(c *task.Condition, far geom.Box) (sites []Site) {
	movers, _ := m.moversIn(c)
	for _, v := range movers {
		site := Site{Mover: v, Box: geom.BoxOf()}
		if shape := m.shapeIn(c, v); shape != nil {
			site.Shapes = []*geom.Shape{shape}
		}
		for _, choice := range c.Choices {
			var shapes []*geom.Shape
			for i := range choice {
				shapes = append(shapes, m.shapeIn(&choice[i], v))
			}
			if site.Shapes == nil && !slices.Contains(shapes, nil) {
				site.Shapes = shapes
			}
		}
		if box, found := m.boxIn(c, v, far); found && site.Shapes == nil && far.Size().X >= 0 {
			if shape, err := geom.NewRect(box.Min, box.Max); err == nil {
				site.Shapes = []*geom.Shape{shape}
			}
		}
		for _, shape := range site.Shapes {
			site.Box = site.Box.Union(shape.Box())
		}
		if site.Shapes != nil {
			sites = append(sites, site)
		}
	}
	return sites
}

// meetingsIn finds the pairs of movers that a condition holds near each other.
func (m *Model) meetingsIn(c *task.Condition) (meetings []Meeting) {
	byPair := map[[2]*Mover][]task.Condition{}
	var pairs [][2]*Mover
	for _, part := range c.Parts() {
		if movers, _ := m.moversIn(&part); len(movers) == 2 {
			pair := [2]*Mover(movers)
			if byPair[pair] == nil {
				pairs = append(pairs, pair)
			}
			byPair[pair] = append(byPair[pair], part)
		}
	}
	for _, pair := range pairs {
		together := task.All(byPair[pair])
		if pieces := m.offsetsIn(&together, pair[0], pair[1]); len(pieces) > 0 {
			meetings = append(meetings, Meeting{A: pair[0], B: pair[1], Radius: max(Depth(pieces), 0)})
		}
	}
	return meetings
}

func (m *Model) jumpsIn(changes []task.Effect) (jumps []Meeting) {
	for _, e := range changes {
		for _, x := range e.Updates {
			for _, y := range e.Updates {
				from, to := m.moverIn(x.Amount, y.Amount), m.moverIn(expr.FluentAt(x.Fluent), expr.FluentAt(y.Fluent))
				if x.Assign && y.Assign && from != nil && to != nil {
					jumps = append(jumps, Meeting{A: from, B: to, Jump: true})
				}
			}
		}
	}
	return jumps
}

func (m *Model) levelsIn(c *task.Condition) (levels []Level) {
	for _, comparison := range c.Comparisons {
		if f, values, found := structure.BoundIn(comparison); found && m.MoverOf(f) == nil {
			levels = append(levels, Level{f, values})
		}
		if offsets, radius := structure.BallIn(comparison); len(offsets) == 1 { // |e| ≤ r is e ≥ -r and e ≤ r
			for _, sign := range []float64{1, -1} {
				side := task.Comparison{Expr: expr.Weighted(radius, []float64{sign}, offsets)}
				levels = append(levels, m.levelsIn(&task.Condition{Comparisons: []task.Comparison{side}})...)
			}
		}
	}
	return levels
}

// findPlaces notes where each happening needs its movers, and measures the map.
func (m *Model) findPlaces() {
	box := geom.BoxOf()
	for _, v := range m.Movers {
		if at := v.In(m.Task.Init.Values); len(v.Ops) > 0 && !math.IsNaN(at.X+at.Y) {
			box = box.Union(geom.BoxOf(at))
		}
	}
	for _, o := range m.Ops {
		for _, s := range o.Snaps() {
			needs := s.Numeric.And(o.Keeps)
			for _, site := range m.sitesIn(&needs, geom.BoxOf()) {
				box = box.Union(geom.BoxOf(site.Box.Centre()))
			}
		}
	}
	far := box
	for _, o := range m.Ops {
		o.Levels, o.Meetings = m.levelsIn(&o.Keeps), m.meetingsIn(&o.Keeps)
		for _, s := range o.Snaps() {
			needs := s.Numeric.And(o.Keeps)
			s.Sites, s.Levels = m.sitesIn(&needs, far.Grow(far.Size().Length()/2)), m.levelsIn(&s.Numeric)
			s.Meetings = append(m.meetingsIn(&needs), m.jumpsIn(s.Changes)...)
			for _, site := range s.Sites {
				box = box.Union(geom.BoxOf(site.Nearest(far.Centre())))
			}
		}
	}
	if m.Extent = box.Size().Length(); !(m.Extent > 0 && m.Extent < math.Inf(1)) {
		m.Extent = 1
	}
	for _, v := range m.Movers {
		for _, o := range v.Ops {
			m.findPen(o, box.Grow(2*m.Extent))
		}
	}
}

// findPen gives the routes of an operator the box that comparisons confine it to, with open sides at those of another.
func (m *Model) findPen(o *Op, far geom.Box) {
	v, limits := o.Gait.Mover, o.Keeps
	for _, r := range m.Rules {
		if m.alwaysHolds(&r.Guard) {
			limits = limits.And(r.Keeps)
		}
	}
	box, isPenned := m.boxIn(&limits, v, far)
	pen, err := geom.NewRect(box.Min, box.Max)
	if isPenned && err == nil && box.Size().X > 0 && box.Size().Y > 0 && len(v.Barriers)+len(m.Separations) > 0 {
		b := v.barrier(task.Condition{}, o)
		b.Pen = pen
		b.buildWalls()
	}
}
