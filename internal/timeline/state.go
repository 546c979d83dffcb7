package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// State is what logic knows between two happenings. Its open fluents keep their first values.
type State struct {
	task.State
	Running []*Op
	// pins holds, for each mover that has had no way to move since it was at some site, a box round that site.
	pins []*geom.Box
}

// CopyFrom makes s equal to other, in the memory that it has.
func (s *State) CopyFrom(other *State) {
	s.State.CopyFrom(other.State)
	s.Running, s.pins = append(s.Running[:0], other.Running...), append(s.pins[:0], other.pins...)
}

// Start returns the initial state, which must not be changed.
func (m *Model) Start() *State { return &m.start }

func (m *Model) begin() bool {
	m.start = State{State: m.Task.Init.Clone()}
	for _, v := range m.Movers {
		box := geom.BoxOf(v.In(m.start.Values))
		m.start.pins = append(m.start.pins, &box)
	}
	ok := m.settle(&m.start)
	m.unpin(&m.start, m.Tracks)
	return ok
}

// Runs reports whether a step of a durative operator is under way.
func (s *State) Runs(o *Op) bool { return s.Facts.Has(o.running) }

// Allows reports whether a piece of a driver may be laid out.
func (s *State) Allows(driver *Op) bool {
	if !driver.Start.Needs.Holds(s.State, nil) {
		return false
	}
	for _, l := range driver.Start.Logic {
		for _, o := range s.Running {
			for _, f := range l.Delete {
				if slices.Contains(o.Invariant.True, f) {
					return false
				}
			}
			for _, f := range l.Add {
				if slices.Contains(o.Invariant.False, f) {
					return false
				}
			}
		}
	}
	// What its end needs must hold already, unless its start sees to that.
	for _, f := range driver.End.Pre.True {
		if !s.Facts.Has(f) && !slices.Contains(driver.Start.Logic[0].Add, f) {
			return false
		}
	}
	for _, f := range driver.End.Pre.False {
		if s.Facts.Has(f) && !slices.Contains(driver.Start.Logic[0].Delete, f) {
			return false
		}
	}
	return true
}

// Steering returns a running step or else a driver that moves a mover, or nil.
func (s *State) Steering(v *Mover) *Op {
	for _, o := range s.Running {
		if o.Gait != nil && o.Gait.Mover == v {
			return o
		}
	}
	for _, o := range v.Track.Drivers {
		if o.Gait != nil && o.Gait.Mover == v && s.Allows(o) {
			return o
		}
	}
	return nil
}

// Stranded returns a mover that a happening needs at a site which it has had no way to reach, or nil.
func (s *State) Stranded(snap *Snap) *Mover {
	for i := range snap.Sites {
		site := &snap.Sites[i]
		if pin := s.pins[site.Mover.ID]; pin != nil && !pin.Meets(site.Box) {
			return site.Mover
		}
	}
	return nil
}

// Apply carries out a happening whose condition holds. It reports false if that breaks a constraint or an invariant.
func (m *Model) Apply(s *State, snap *Snap) bool {
	o := snap.Op
	if o == nil {
		return true
	}
	task.Apply(snap.Logic, nil, s.State)
	if snap == o.End {
		at := slices.Index(s.Running, o)
		s.Running = slices.Delete(s.Running, at, at+1)
	} else if o.End != nil {
		s.Running = append(s.Running, o)
	}
	ok := m.settle(s)
	for i := range snap.Sites {
		if site := &snap.Sites[i]; s.pins[site.Mover.ID] == nil {
			s.pins[site.Mover.ID] = &site.Box
		}
	}
	for _, e := range snap.Changes {
		for _, u := range e.Updates {
			if v := m.MoverOf(u.Fluent); v != nil {
				s.pins[v.ID] = nil
			}
		}
	}
	m.unpin(s, snap.Tracks)
	for _, running := range s.Running {
		ok = ok && running.Invariant.Holds(s.State, nil)
	}
	return ok
}

func (m *Model) unpin(s *State, tracks []*Track) {
	for _, track := range tracks {
		for _, v := range track.Movers {
			if s.pins[v.ID] != nil && (len(v.Ops)+len(v.Hops) == 0 || s.Steering(v) != nil) {
				s.pins[v.ID] = nil
			}
		}
	}
}

// settle fires the events that logic decides, each once, and checks the constraints.
func (m *Model) settle(s *State) bool {
	m.Task.Derive(s.State)
	var fired []*task.Event
	for i := 0; i < len(m.events); i++ {
		if e := m.events[i]; e.When.Holds(s.State, nil) && !slices.Contains(fired, e) {
			task.Apply(e.Effects, nil, s.State)
			m.Task.Derive(s.State)
			fired, i = append(fired, e), -1
		}
	}
	return !slices.ContainsFunc(m.forbidden, func(c *task.Condition) bool { return c.Holds(s.State, nil) })
}
