// Package timeline reads a timed task as the search over overlapping steps needs it.
//
// A plan is a list of happenings. Only those that interfere, or that touch the same track, keep their order in time. A
// track is a set of fluents that flow together, such as a vehicle's place and its battery. The happenings that touch it
// are its knots, and the time between two of them is a stretch. Drivers, the actions that only make a track flow, are no
// part of the list: a piece of each is laid out in every stretch in which the facts allow it.
//
// Some of what is derived here is sampled, so it only guides a search.
package timeline

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// Settings are the user's choices that shape a model.
type Settings struct {
	Separation, Clearance float64
	Sequential            bool
}

// Model never changes once made, so goroutines may share it.
type Model struct {
	Settings
	// Task has the model's own facts after the user's: which operators run, and which timed literals are due.
	Task *task.Task
	// Ops holds the actions, then the timed literals, and last the goal.
	Ops    []*Op
	Goal   *Snap
	Tracks []*Track
	Movers []*Mover
	// Rules are the numeric constraints, and the events on open fluents, which a plan keeps from firing.
	Rules       []*Rule
	Separations []*Separation
	// Ambient holds in order of time the timed literals that change only rates and rules, and so need no deciding.
	Ambient []*Snap
	// Achievers lists by literal the happenings that bring it about, and Writers by fluent those that change it.
	Achievers, Writers [][]*Snap
	// Setters holds, for each control variable, the step that sets it.
	Setters map[int]*task.Action
	// Extent is the size of the map.
	Extent float64

	fluents []fluent
	// lanes gives, for a fluent that is one coordinate of a mover, the fluent that was added as the other.
	lanes     map[int]int
	isRead    []bool
	start     State
	events    []*task.Event
	forbidden []*task.Condition
	// couplings are the rules that read several tracks, and crowd the tracks that have a separation.
	couplings []*Rule
	crowd     []*Track
	// timetable lists by atom its timed literals, in order of time.
	timetable [][]*Op
}

// fluent is what the model knows of one.
type fluent struct {
	// An open fluent has a value that only the optimiser knows. A tally is an open one that only the cost reads.
	open, tally bool
	track       *Track
	mover       *Mover
}

// Op is an action, a timed literal, the goal, or the flow of a process.
type Op struct {
	ID     int
	Action *task.Action
	// End is nil unless the operator is durative.
	Start, End *Snap
	motion.Totals
	// Duration indexes the unknowns. Those of the Controls follow it.
	Duration int
	Controls []int
	// Steady says that the flow has the same rates however long it lasts, so that it can be taken a stretch at a time.
	Steady bool
	// OnlyFlows says that the unknowns are totals of rates that nothing else reads, and that nothing divides by.
	OnlyFlows bool
	// Invariant is the part of the `over all` condition that logic decides, and Keeps is the rest.
	Invariant, Keeps task.Condition
	// Levels are the bounds that Keeps puts on single fluents, and Meetings the movers that it holds together.
	Levels   []Level
	Meetings []Meeting
	// Track is the one that flows, if any, and Watched holds those that Keeps reads.
	Track   *Track
	Watched []*Track
	// Gait is nil unless the operator steers a point.
	Gait     *Gait
	Barriers []*Barrier
	// A driver is laid out in stretches. Drivers of one Lane interfere, and so take turns.
	IsDriver bool
	Lane     int
	// Time is that of a timed literal, which may be the last on its atom.
	IsTimed, IsLast bool
	Time            float64

	// running is true between the start and the end or, of a timed literal, while it is the next on its atom.
	running task.Fact
	// IsAmbient marks a timed literal of Model.Ambient.
	IsAmbient bool
}

// Snap is a kind of happening: the start or the end of an operator, or a bend of a track, at which nothing happens.
type Snap struct {
	Op *Op
	// Pre is the part of the condition that logic decides, and Numeric is the rest. Needs adds to Pre what the
	// invariant asks of the state before a start.
	Pre, Numeric, Needs task.Condition
	// Logic holds the effects that logic can follow, and Changes those on open fluents.
	Logic, Changes []task.Effect
	Tracks         []*Track
	// Hinders lists the tracks whose drivers the happening interferes with.
	Hinders  []*Track
	Sites    []Site
	Meetings []Meeting
	Levels   []Level

	usage schedule.Usage
	uses  []use
}

// IsEnd reports whether the happening ends a durative step.
func (s *Snap) IsEnd() bool { return s.Op != nil && s.Op.End == s }

// Level bounds one fluent.
type Level struct {
	Fluent int
	expr.Interval
}

// New reads a ground task. It reports false if the initial state breaks a constraint.
func New(ground *task.Task, settings Settings) (*Model, bool) {
	own := *ground
	own.Facts, own.Init = slices.Clone(ground.Facts), ground.Init.Clone()
	m := &Model{Settings: settings, Task: &own, Setters: map[int]*task.Action{}, lanes: map[int]int{}}
	m.findOpenFluents()
	m.readActions()
	m.readTimetable()
	m.Goal = m.newOp(nil, task.Happening{Pre: task.AllOf(ground.Goal, m.outlastTimetable())}).Start
	m.findMovers()
	m.readRules()
	m.findTracks()
	m.findPlaces()
	m.findUses()
	m.addRunningFacts()
	m.indexEffects()
	return m, m.begin()
}

// IsOpen reports whether only the optimiser knows a fluent's value.
func (m *Model) IsOpen(f int) bool { return m.fluents[f].open }

// IsTally reports whether a fluent is open, and is only added to and read by the cost.
func (m *Model) IsTally(f int) bool { return m.fluents[f].tally }

// MoverOf returns the mover of which a fluent is a coordinate, or nil.
func (m *Model) MoverOf(f int) *Mover { return m.fluents[f].mover }

func (m *Model) isClock(f int) bool { return m.Task.Clock != nil && m.Task.Clock.Index == f }

func (m *Model) isOpenLeaf(e *expr.Expr) bool {
	return e.Op == expr.Param || e.Op == expr.Fluent && m.fluents[e.Index].open
}

func (m *Model) readsOpen(c *task.Condition) (reads bool) {
	c.Leaves(func(leaf *expr.Expr) { reads = reads || m.isOpenLeaf(leaf) })
	return reads
}

// findOpenFluents opens what flows, and then all that a parameter or an open fluent affects.
func (m *Model) findOpenFluents() {
	t := m.Task
	m.fluents = make([]fluent, len(t.Fluents))
	var effects []task.Effect
	flows := func(flow []task.Effect) {
		for _, f := range t.Written(flow) {
			m.fluents[f].open = true
		}
	}
	for _, d := range t.Definitions {
		for _, h := range d.Happenings() {
			effects = append(effects, h.Effects...)
		}
		if d.Durative != nil {
			flows(d.Durative.Flow)
		}
	}
	for _, p := range t.Processes {
		flows(p.Flow)
		effects = append(effects, p.Flow...)
	}
	for grew := true; grew; {
		grew = false
		for _, e := range effects {
			for _, u := range e.Updates {
				if !m.IsOpen(u.Fluent) && !m.isClock(u.Fluent) && (u.Amount.Any(m.isOpenLeaf) || m.readsOpen(&e.When)) {
					m.fluents[u.Fluent].open, grew = true, true
				}
			}
		}
	}
	for f := range m.fluents {
		m.fluents[f].tally = m.IsOpen(f) && t.Fluents[f].Role == task.Costing
	}
	for _, e := range effects {
		for _, u := range e.Updates {
			m.fluents[u.Fluent].tally = m.IsTally(u.Fluent) && !u.Assign
			u.Amount.Leaves(func(leaf *expr.Expr) {
				if leaf.Op == expr.Fluent {
					m.fluents[leaf.Index].tally = false
				}
			})
		}
	}
}

// split parts a condition into what logic decides and the rest.
func (m *Model) split(c task.Condition) (logic, numeric task.Condition) {
	var closed, open []task.Condition
	for _, part := range c.Parts() {
		if m.readsOpen(&part) {
			open = append(open, part)
		} else {
			closed = append(closed, part)
		}
	}
	return task.All(closed), task.All(open)
}

// addFact adds one of the model's own.
func (m *Model) addFact(name string, initially bool) task.Fact {
	t := m.Task
	f := task.Fact(len(t.Facts))
	t.Facts = append(t.Facts, name)
	for int(f)/64 >= len(t.Init.Facts) {
		t.Init.Facts = append(t.Init.Facts, 0)
	}
	if initially {
		t.Init.Facts.Add(f)
	}
	return f
}

// Snaps lists the operator's start, and its end if it has one.
func (o *Op) Snaps() []*Snap {
	if o.End == nil {
		return []*Snap{o.Start}
	}
	return []*Snap{o.Start, o.End}
}

// Lasts returns the durations that the bounds and the closed fluents allow.
func (m *Model) Lasts(o *Op, values, scratch []float64) expr.Interval {
	lasts := o.Bounds[o.Duration]
	undecided := func(e *expr.Expr) bool { return m.isOpenLeaf(e) && (e.Op != expr.Param || e.Index != o.Duration) }
	for i, list := range [...][]*expr.Expr{o.Limits, o.Rigid} {
		for _, e := range list {
			if e.Any(undecided) {
				continue
			}
			scratch[o.Duration] = 0
			offset := e.Eval(values, scratch)
			scratch[o.Duration] = 1
			slope := e.Eval(values, scratch) - offset
			root := -offset / slope
			if math.IsNaN(root) || slope == 0 {
				continue
			}
			if i == 1 || slope > 0 {
				lasts.Low = max(lasts.Low, root)
			}
			if i == 1 || slope < 0 {
				lasts.High = min(lasts.High, root)
			}
		}
	}
	return lasts
}
