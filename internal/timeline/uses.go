package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// findUses works out which tracks each kind of happening touches, and by which atoms it is ordered.
func (m *Model) findUses() {
	watchers := m.findWatchers()
	decides := make([]bool, len(watchers))
	for _, o := range m.Ops {
		for _, s := range o.Snaps() {
			m.findTouches(s, watchers)
			m.listUses(s)
			for _, u := range s.uses {
				decides[u.Atom] = decides[u.Atom] || !o.IsTimed
			}
		}
	}
	for _, e := range m.events {
		for _, u := range schedule.UsageOf(m.Task, &e.When, nil) {
			decides[u.Atom] = true
		}
	}
	m.Goal.Tracks = m.Tracks
	m.timetable = make([][]*Op, len(watchers))
	for _, o := range m.Ops {
		if !o.IsTimed {
			continue
		}
		atom := o.Start.usage[0].Atom
		m.timetable[atom], o.IsAmbient = append(m.timetable[atom], o), !decides[atom]
		if o.IsAmbient {
			m.Ambient = append(m.Ambient, o.Start)
		}
		for _, track := range o.Start.Tracks {
			track.timed = append(track.timed, o)
		}
	}
	m.findCrowd()
	m.findSolids()
	m.findReadFacts(watchers)
}

// IsRead reports whether any condition reads a fact of the user's.
func (m *Model) IsRead(f task.Fact) bool { return int(f) < len(m.isRead) && m.isRead[f] }

func (m *Model) findReadFacts(watchers [][]*Track) {
	m.isRead = make([]bool, len(m.Task.Facts))
	for f := range m.isRead {
		m.isRead[f] = watchers[f] != nil
	}
	note := func(usage schedule.Usage) {
		for _, u := range usage {
			if int(u.Atom) < len(m.isRead) && u.Access == schedule.Read {
				m.isRead[u.Atom] = true
			}
		}
	}
	for _, o := range m.Ops {
		note(schedule.UsageOf(m.Task, &o.Invariant, nil))
		for _, s := range o.Snaps() {
			note(s.usage)
		}
	}
	for _, e := range slices.Concat(m.Task.Events, m.Task.Forbidden) {
		note(schedule.UsageOf(m.Task, &e.When, nil))
	}
}

// findWatchers lists by atom the tracks whose flows, rules or barriers read it.
func (m *Model) findWatchers() [][]*Track {
	watchers := make([][]*Track, schedule.Atoms(m.Task))
	watch := func(c task.Condition, flow []task.Effect, tracks ...*Track) {
		for _, u := range schedule.UsageOf(m.Task, &c, flow) {
			if u.Access == schedule.Read {
				watchers[u.Atom] = including(watchers[u.Atom], tracks...)
			}
		}
	}
	for _, o := range m.Ops {
		watch(o.Keeps, o.Flow, including(slices.Clone(o.Watched), o.Track)...)
	}
	for _, track := range m.Tracks {
		for _, o := range slices.Concat(track.Drivers, track.Processes) {
			watch(o.Invariant.And(o.Keeps), o.Flow, track)
		}
	}
	for _, r := range m.Rules {
		watch(r.Guard.And(r.Keeps), nil, r.Tracks...)
	}
	for _, v := range m.Movers {
		for _, b := range v.Barriers {
			watch(b.Guard, nil, v.Track)
		}
	}
	return watchers
}

func (m *Model) findTouches(s *Snap, watchers [][]*Track) {
	s.Tracks = including(including(nil, s.Op.Track), s.Op.Watched...)
	for _, u := range s.usage {
		if f := int(u.Atom) - len(m.Task.Facts); f >= 0 {
			s.Tracks = including(s.Tracks, m.fluents[f].track)
		}
		if u.Access != schedule.Read {
			s.Tracks = including(s.Tracks, watchers[u.Atom]...)
		}
	}
	invariant := schedule.UsageOf(m.Task, &s.Op.Invariant, nil)
	for _, track := range m.Tracks {
		for _, d := range track.Drivers {
			if s.usage.Interferes(d.Start.usage) || s.usage.Interferes(d.End.usage) {
				s.Hinders = including(s.Hinders, track)
			} else if invariant.Interferes(d.Start.usage) {
				s.Tracks = including(s.Tracks, track)
			}
		}
	}
	s.Tracks = including(s.Tracks, s.Hinders...)
}

// listUses gives a happening one use of each atom. One that a constraint or an event watches takes on its reads and
// effects, since the order of their changes then matters.
func (m *Model) listUses(s *Snap) {
	all := slices.Clone(s.usage)
	watched := func(when *task.Condition, effects []task.Effect) {
		if s.usage.Interferes(schedule.UsageOf(m.Task, when, nil)) {
			all = append(all, schedule.UsageOf(m.Task, when, effects)...)
		}
	}
	for _, c := range m.forbidden {
		watched(c, nil)
	}
	for _, e := range m.events {
		watched(&e.When, e.Effects)
	}
	hard := len(all)
	all = append(all, schedule.UsageOf(m.Task, &s.Op.Invariant, nil)...)
	for i, u := range all {
		switch at := slices.IndexFunc(s.uses, func(v use) bool { return v.Atom == u.Atom }); {
		case at < 0:
			s.uses = append(s.uses, use{u, i >= hard})
		case s.uses[at].Access != u.Access:
			s.uses[at].Access = schedule.Assign
		}
	}
}

// findCrowd lists the tracks that a separation couples. One from a mover that keeps a timetable does not, and has that second.
func (m *Model) findCrowd() {
	for _, v := range m.Movers {
		v.KeepsTimetable = len(v.Track.Drivers) == 0 && !slices.ContainsFunc(v.Track.Processes, m.feedsBack) &&
			!slices.ContainsFunc(m.Ops, func(o *Op) bool {
				return o.Action != nil && slices.ContainsFunc(o.Snaps(), func(s *Snap) bool { return slices.Contains(s.Tracks, v.Track) })
			})
	}
	for _, s := range m.Separations {
		if s.A.KeepsTimetable {
			s.A, s.B = s.B, s.A
			for i, piece := range s.Pieces {
				s.Pieces[i] = geom.Piece{Corners: []geom.Point{{}}}.Minus(piece)
			}
		}
		if !s.B.KeepsTimetable {
			m.crowd = including(m.crowd, s.A.Track, s.B.Track)
		}
	}
}

// feedsBack reports whether a process or its rates read anything that flows.
func (m *Model) feedsBack(p *Op) bool {
	return slices.ContainsFunc(m.Task.Read(&p.Keeps, p.Flow), func(f int) bool { return m.fluents[f].track != nil })
}

// IsInCrowd reports whether a track shares its knots with others, where a draft heeds the separations.
func (m *Model) IsInCrowd(track *Track) bool { return slices.Contains(m.crowd, track) }

// findSolids gives each mover the literals that all its separations need, and that only its own happenings change.
func (m *Model) findSolids() {
	for _, v := range m.Movers {
		var common []task.Literal
		first := true
		for _, s := range m.Separations {
			if s.A != v && s.B != v {
				continue
			}
			if first {
				common, first = s.Guard.Literals(), false
			}
			common = slices.DeleteFunc(common, func(l task.Literal) bool { return !slices.Contains(s.Guard.Literals(), l) })
		}
		for _, l := range common {
			changes := func(s *Snap) bool {
				return slices.Contains(s.Tracks, v.Track) && (provides(s.Logic, l) || provides(s.Logic, l.Negated()))
			}
			if slices.ContainsFunc(m.Ops, func(o *Op) bool { return slices.ContainsFunc(o.Snaps(), changes) }) {
				v.Solid = v.Solid.And(Holding(l))
			}
		}
	}
}
