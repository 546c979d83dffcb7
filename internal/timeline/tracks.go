package timeline

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// Track is a set of fluents that flow together, with all that makes them flow.
type Track struct {
	ID      int
	Fluents []int
	Movers  []*Mover
	Drivers []*Op
	// Processes flow while their invariants hold.
	Processes []*Op
	Rules     []*Rule
	// Bend is a knot at which nothing happens, but the drivers' pieces may change.
	Bend *Snap

	// timed holds the timed literals that touch the track.
	timed []*Op
}

// use is how a happening is ordered by one atom. A soft use is a read by an invariant, which needs no separation.
type use struct {
	schedule.Use
	soft bool
}

// isDriver reports whether an operator does nothing but make fluents flow as it chooses, wherever they are. One that
// needs to be at some place, as a charge does, is a step to decide on.
func (m *Model) isDriver(o *Op) bool {
	if o.End == nil || len(o.Flow) == 0 || !m.leavesNoTrace(o) {
		return false
	}
	written := m.Task.Written(o.Flow)
	for _, c := range []*task.Condition{&o.Start.Numeric, &o.Keeps, &o.End.Numeric} {
		if slices.ContainsFunc(m.Task.Read(c, nil), func(f int) bool { return m.IsOpen(f) && !slices.Contains(written, f) }) {
			return false
		}
	}
	isFree := o.Bounds[o.Duration].Low < o.Bounds[o.Duration].High
	return isFree && (o.Gait != nil || !o.Steady || len(o.Controls) > 0)
}

func (m *Model) usageOf(s *Snap) schedule.Usage {
	needs := s.Pre.And(s.Numeric)
	if s == s.Op.Start {
		for _, e := range slices.Concat(s.Op.Limits, s.Op.Rigid) {
			needs.Comparisons = append(needs.Comparisons, task.Comparison{Expr: e})
		}
	}
	return schedule.UsageOf(m.Task, &needs, slices.Concat(s.Logic, s.Changes))
}

// findTracks joins the fluents that flow by one operator, those that a rate reads, and those of drivers that take turns.
func (m *Model) findTracks() {
	flows := slices.DeleteFunc(slices.Clone(m.Ops), func(o *Op) bool { return len(o.Flow) == 0 })
	for _, p := range m.Task.Processes {
		o := &Op{Totals: motion.Totals{Flow: m.mattering(p.Flow), Bounds: make([]expr.Interval, 1)}, Steady: true}
		if o.Invariant, o.Keeps = m.split(p.When); len(o.Flow) > 0 {
			flows = append(flows, o)
		}
	}
	for _, o := range m.Ops {
		o.IsDriver = m.isDriver(o)
		for _, s := range o.Snaps() {
			s.usage = m.usageOf(s)
		}
	}
	joined, lanes := newPartition(len(m.fluents)+len(flows)), newPartition(len(flows))
	flowing := make([]bool, len(m.fluents))
	for _, o := range flows {
		for _, f := range m.Task.Written(o.Flow) {
			flowing[f] = !m.IsTally(f)
		}
	}
	for _, v := range m.Movers {
		flowing[v.X], flowing[v.Y] = true, true
		joined.join(v.X, v.Y)
	}
	for i, o := range flows {
		reads := &task.Condition{}
		if o.Start == nil {
			reads = &o.Keeps
		}
		for _, f := range slices.Concat(m.Task.Written(o.Flow), m.Task.Read(reads, o.Flow), o.Controls) {
			if flowing[f] || m.Setters[f] != nil {
				joined.join(len(m.fluents)+i, f)
			}
		}
		for j, other := range flows[:i] {
			if o.IsDriver && other.IsDriver && takeTurns(o, other) {
				joined.join(len(m.fluents)+i, len(m.fluents)+j)
				lanes.join(i, j)
			}
		}
	}
	tracks := map[int]*Track{}
	trackOf := func(member int) *Track {
		root := joined.find(member)
		if tracks[root] == nil {
			track := &Track{ID: len(m.Tracks)}
			track.Bend = &Snap{Tracks: []*Track{track}}
			tracks[root], m.Tracks = track, append(m.Tracks, track)
		}
		return tracks[root]
	}
	for f := range m.fluents {
		if flowing[f] {
			track := trackOf(f)
			m.fluents[f].track, track.Fluents = track, append(track.Fluents, f)
		}
	}
	for i, o := range flows {
		o.Track, o.Lane = trackOf(len(m.fluents)+i), lanes.find(i)
		if o.IsDriver {
			o.Track.Drivers = append(o.Track.Drivers, o)
		} else if o.Start == nil {
			o.Track.Processes = append(o.Track.Processes, o)
		}
	}
	m.fileByTrack()
}

func takeTurns(a, b *Op) bool {
	return a.Gait != nil && b.Gait != nil && a.Gait.Mover == b.Gait.Mover ||
		a.Start.usage.Interferes(b.Start.usage) || a.Start.usage.Interferes(b.End.usage) || a.End.usage.Interferes(b.Start.usage)
}

func (m *Model) fileByTrack() {
	for _, v := range m.Movers {
		v.Track = m.fluents[v.X].track
		v.Track.Movers = append(v.Track.Movers, v)
	}
	for _, track := range m.Tracks { // the fastest has the first turn
		slices.SortStableFunc(track.Drivers, func(a, b *Op) int {
			if a.Gait == nil || b.Gait == nil {
				return 0
			}
			return cmp.Compare(a.Gait.Pace, b.Gait.Pace)
		})
	}
	for _, o := range m.Ops {
		o.Watched = m.tracksIn(&o.Keeps)
	}
	for _, r := range m.Rules {
		if r.Tracks = m.tracksIn(&r.Keeps); len(r.Tracks) > 1 {
			m.couplings = append(m.couplings, r)
		}
		for _, track := range r.Tracks {
			track.Rules = append(track.Rules, r)
		}
	}
}

func (m *Model) tracksIn(c *task.Condition) (tracks []*Track) {
	for _, f := range m.Task.Read(c, nil) {
		tracks = including(tracks, m.fluents[f].track)
	}
	return tracks
}

func including(tracks []*Track, more ...*Track) []*Track {
	for _, track := range more {
		if track != nil && !slices.Contains(tracks, track) {
			tracks = append(tracks, track)
		}
	}
	return tracks
}

// partition is a union-find forest.
type partition []int

func newPartition(size int) partition {
	p := make(partition, size)
	for i := range p {
		p[i] = i
	}
	return p
}

func (p partition) find(i int) int {
	for p[i] != i {
		p[i], i = p[p[i]], p[i]
	}
	return i
}

func (p partition) join(a, b int) { p[p.find(a)] = p.find(b) }
