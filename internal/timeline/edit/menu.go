package edit

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// menu holds what edits choose from.
type menu struct {
	// By operator: home is the track that it works on, or nil. Its rivals serve the same end. harm counts the
	// operators that need what it undoes, and restored lists the literals that it takes away and brings back.
	home     []*timeline.Track
	rivals   [][]*timeline.Op
	harm     []int
	restored [][]task.Literal
	// A driver is on standby if it can be started again whenever it has ended. Such a step is never kept in a list, but
	// is put afresh round just the happenings that need it under way. escorts gives its start, by the fact that it holds.
	standby []bool
	escorts []*timeline.Snap
	// optional holds the operators that may pay although no goal calls for them, and supplies those of them that
	// change what flows.
	optional, supplies []*timeline.Op
	suppliers          map[change][]*timeline.Op
}

func newMenu(m *timeline.Model) *menu {
	n := len(m.Ops)
	u := &menu{home: make([]*timeline.Track, n), rivals: make([][]*timeline.Op, n), harm: make([]int, n), restored: make([][]task.Literal, n)}
	users := make([]int, len(m.Achievers))
	for _, o := range m.Ops {
		for _, l := range o.Start.Needs.Literals() {
			if users[l]++; o.Restores(l) {
				u.restored[o.ID] = append(u.restored[o.ID], l)
			}
		}
		u.home[o.ID] = homeOf(o)
	}
	u.findEscorts(m)
	wanted := m.Task.NewLiteralSet()
	m.Goal.Pre.Walk(func(c *task.Condition) { wanted.Add(c.Literals()...) })
	byPurpose := map[any][]*timeline.Op{}
	purposes := make([]any, n)
	for _, o := range m.Ops {
		if o.Action == nil {
			if o.IsTimed && !o.IsAmbient {
				u.optional = append(u.optional, o)
			}
			continue
		}
		purposes[o.ID] = o.Action.Schema
		for _, l := range u.leaves(o) {
			if u.harm[o.ID] += users[l.Negated()]; wanted.Has(l) && !l.In(m.Start().Facts) {
				purposes[o.ID] = l
			}
		}
		byPurpose[purposes[o.ID]] = append(byPurpose[purposes[o.ID]], o)
		if _, isGoal := purposes[o.ID].(task.Literal); !isGoal && !o.IsDriver && u.hasEffect(m, o) {
			if u.optional = append(u.optional, o); o.Gait == nil && changesAmounts(m, o) {
				u.supplies = append(u.supplies, o)
			}
		}
	}
	for _, o := range m.Ops {
		u.rivals[o.ID] = byPurpose[purposes[o.ID]]
	}
	u.findSuppliers(m)
	return u
}

func (u *menu) findEscorts(m *timeline.Model) {
	u.standby, u.escorts = make([]bool, len(m.Ops)), make([]*timeline.Snap, len(m.Task.Facts))
	isFleeting := func(f task.Fact) bool {
		return !m.Start().Facts.Has(f) && !slices.ContainsFunc(m.Achievers[f.Holds()], func(s *timeline.Snap) bool {
			return slices.Contains(u.leaves(s.Op), f.Holds())
		})
	}
	for _, o := range m.Ops {
		if u.standby[o.ID] = o.IsDriver && !slices.ContainsFunc(o.Start.Needs.True, isFleeting); u.standby[o.ID] {
			for _, f := range o.Start.Logic[0].Add {
				u.escorts[f] = o.Start
			}
		}
	}
}

func homeOf(o *timeline.Op) *timeline.Track {
	for _, s := range o.Snaps() {
		if len(s.Sites) > 0 {
			return s.Sites[0].Mover.Track
		}
	}
	for _, s := range o.Snaps() {
		if o.Track == nil && len(s.Hinders) > 0 {
			return s.Hinders[0]
		}
	}
	if o.Track == nil && len(o.Start.Tracks) > 0 {
		return o.Start.Tracks[0]
	}
	return o.Track
}

func changesAmounts(m *timeline.Model, o *timeline.Op) bool {
	effects := o.Flow
	for _, s := range o.Snaps() {
		effects = slices.Concat(effects, s.Changes)
	}
	return slices.ContainsFunc(m.Task.Written(effects), func(f int) bool { return m.MoverOf(f) == nil && !m.IsTally(f) })
}

// hasEffect reports whether a step changes anything that matters, or holds a fact for others while it runs.
func (u *menu) hasEffect(m *timeline.Model, o *timeline.Op) bool {
	return len(o.Flow) > 0 || slices.ContainsFunc(o.Snaps(), func(s *timeline.Snap) bool {
		return len(s.Changes) > 0 || slices.ContainsFunc(s.Logic, func(e task.Effect) bool {
			return len(e.Updates) > 0 || slices.ContainsFunc(e.Literals(), func(l task.Literal) bool {
				return m.IsRead(l.Fact()) && !o.Restores(l) && !o.Restores(l.Negated())
			})
		})
	})
}

// leaves lists the literals that a whole step makes true.
func (u *menu) leaves(o *timeline.Op) (literals []task.Literal) {
	for _, s := range o.Snaps() {
		for _, e := range s.Logic {
			for _, l := range e.Literals() {
				literals = slices.DeleteFunc(literals, func(earlier task.Literal) bool { return earlier.Fact() == l.Fact() })
				if !slices.Contains(u.restored[o.ID], l) {
					literals = append(literals, l)
				}
			}
		}
	}
	return literals
}

// gives reports whether an achiever of a literal does more than give back what its own step took.
func (u *menu) gives(s *timeline.Snap, l task.Literal) bool {
	return !s.IsEnd() || !slices.Contains(u.restored[s.Op.ID], l)
}
