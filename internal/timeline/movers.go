package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// Mover is a pair of open fluents that together are a place.
type Mover struct {
	ID    int
	X, Y  int
	Track *Track
	// Ops steer it through time, and Hops put it where they choose in no time. With neither, it follows processes alone.
	Ops, Hops []*Op
	Barriers  []*Barrier
	// KeepsTimetable says that no step has any bearing on where it is.
	KeepsTimetable bool
	// Solid holds while the mover has to keep its distance from others.
	Solid task.Condition
}

// In returns where the mover is.
func (v *Mover) In(values []float64) geom.Point { return geom.Point{X: values[v.X], Y: values[v.Y]} }

func (v *Mover) put(values []float64, at geom.Point) { values[v.X], values[v.Y] = at.X, at.Y }

func (m *Model) addMover(x, y int) *Mover {
	if x == y || !m.IsOpen(x) || !m.IsOpen(y) || m.MoverOf(x) != nil || m.MoverOf(y) != nil {
		return nil
	}
	v := &Mover{ID: len(m.Movers), X: x, Y: y}
	m.Movers, m.fluents[x].mover, m.fluents[y].mover = append(m.Movers, v), v, v
	return v
}

// conditions lists all that may speak of places.
func (m *Model) conditions() (all []*task.Condition) {
	for _, o := range m.Ops {
		all = append(all, &o.Keeps)
		for _, s := range o.Snaps() {
			all = append(all, &s.Numeric)
		}
	}
	for _, e := range slices.Concat(m.Task.Events, m.Task.Forbidden) {
		all = append(all, &e.When)
	}
	return all
}

// findMovers pairs the fluents that `inside` or `placed` reads together, and then any two that an action steers freely.
func (m *Model) findMovers() {
	pair := func(x, y *expr.Expr) {
		if x.Op == expr.Fluent && y.Op == expr.Fluent {
			m.addMover(x.Index, y.Index)
		}
	}
	for _, c := range m.conditions() {
		c.Walk(func(part *task.Condition) {
			for _, in := range part.Memberships {
				pair(in.X, in.Y)
			}
			for _, comparison := range part.Comparisons {
				if gap, _ := comparison.Contact(); gap != nil {
					pair(gap.Pose(0)[0], gap.Pose(0)[1])
					pair(gap.Pose(1)[0], gap.Pose(1)[1])
				}
			}
		})
	}
	for _, o := range m.Ops {
		movesAlready := slices.ContainsFunc(m.Task.Written(o.Flow), func(f int) bool { return m.MoverOf(f) != nil })
		if aims := o.Aims(); len(aims) >= 2 && !movesAlready {
			m.addMover(aims[0].Fluent, aims[1].Fluent)
		}
	}
	known := map[string]*Gait{}
	for _, o := range m.Ops {
		for _, f := range m.Task.Written(o.Flow) {
			if v := m.MoverOf(f); v != nil && o.Gait == nil {
				if o.Gait = m.gaitOf(o, v, known); o.Gait != nil {
					v.Ops = append(v.Ops, o)
				}
			}
		}
		for _, e := range o.Start.Changes {
			for _, u := range e.Updates {
				if v := m.MoverOf(u.Fluent); v != nil && o.End == nil && u.Amount.Has(expr.Param) && !slices.Contains(v.Hops, o) {
					v.Hops = append(v.Hops, o)
				}
			}
		}
	}
}

// Aim says that the change in a fluent is Weight times an unknown, plus what does not depend on that.
type Aim struct {
	Fluent, Unknown int
	Weight          float64
}

// Aims lists the fluents that the operator's unknowns set freely.
func (o *Op) Aims() (aims []Aim) {
	if len(o.Flow) == 0 || !o.Flow[0].When.IsEmpty() {
		return nil
	}
	for _, u := range o.Flow[0].Updates {
		_, weights, terms := task.Terms(u.Amount)
		for i, term := range terms {
			taken := func(a Aim) bool { return a.Unknown == term.Index || a.Fluent == u.Fluent }
			if term.Op == expr.Param && term.Index != o.Duration && !slices.ContainsFunc(aims, taken) {
				aims = append(aims, Aim{u.Fluent, term.Index, weights[i]})
			}
		}
	}
	return aims
}

// moverIn returns the mover whose place two expressions are, or nil.
func (m *Model) moverIn(x, y *expr.Expr) *Mover {
	if x.Op != expr.Fluent || y.Op != expr.Fluent {
		return nil
	}
	if v := m.MoverOf(x.Index); v != nil && v.X == x.Index && v.Y == y.Index {
		return v
	}
	return nil
}

// moversIn lists the movers that a condition reads, and the other open fluents.
func (m *Model) moversIn(c *task.Condition) (movers []*Mover, others []int) {
	for _, f := range m.Task.Read(c, nil) {
		if v := m.MoverOf(f); v != nil && !slices.Contains(movers, v) {
			movers = append(movers, v)
		} else if v == nil && m.IsOpen(f) {
			others = append(others, f)
		}
	}
	return movers, others
}
