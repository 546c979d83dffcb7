// Package automaton restates a timed task as a hybrid automaton, and simulates that in continuous time.
//
// Only instantaneous operators, processes, events and hazards are left. A durative action becomes two operators with a
// process between them, a timed literal becomes an event on the clock, and the goal becomes the operator that ends a
// plan. The time and the real parameters are fluents, so the system is autonomous.
package automaton

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
)

// Model is the automaton. Its states are those of the task, with more facts and fluents after them.
type Model struct {
	Task      *task.Task
	Operators []Operator
	// Finish indexes the operator whose precondition is the goal. Those before it are the actions'. Those after it are
	// probes, one for each event in order, which no plan holds: a trace that ends with one asks for that event's guard.
	Finish    int
	Processes []Process
	// Events are in the order in which they fire.
	Events  []Event
	Hazards []Hazard
	// Axioms holds the condition of each of the task's.
	Axioms []Guard
	Atoms  []Atom
	// Init is the state before any event fires.
	Init  task.State
	Facts int
	Cost  *expr.Expr
	// Continuous tells for each fluent whether the times or the real parameters of a plan can vary it smoothly.
	Continuous []bool
	Separation float64

	// now is the fluent that holds the time, and fired the one that holds the time of the latest event.
	now, fired int
	literals   []timedUsage
	// constraints counts the last hazards, which must be kept off even before events fire.
	constraints int
}

// Operator is an instantaneous action, the start or the end of a durative one, or the end of the plan.
type Operator struct {
	Definition *task.Definition
	IsEnd      bool
	// Partner is the other end of a durative action, or -1.
	Partner int
	Params  []Param
	Pre     Guard
	Effects []Effect
	// Invariant is that of the step which the operator ends.
	Invariant Guard

	// isPunctual is set if the precondition may hold for an instant only.
	isPunctual bool
	usage      schedule.Usage
}

// Param is a real parameter. Its value is put in a fluent before the operator reads anything.
type Param struct {
	Fluent int
	Bounds expr.Interval
}

// Effect is a task's effect with its condition as a guard.
type Effect struct {
	task.Effect
	Guard Guard
}

// Process adds to some fluents at the rates in its updates, while its guard holds.
type Process struct {
	Name  string
	When  Guard
	Rates []task.Update
}

// Event changes the state at the first moment that its guard holds.
type Event struct {
	Name    string
	When    Guard
	Effects []Effect

	// spent is true from a firing until the guard fails, or until the next happening.
	spent     task.Fact
	isLiteral bool
	usage     schedule.Usage
	// quiet is the negation of the guard.
	quiet Guard
}

// Hazard is a condition that no plan may meet: the breach of a constraint, of an invariant or of a duration, or the
// condition of an event that undoes the goal for good.
type Hazard struct {
	// Text says what happens if it is met.
	Text       string
	When, Safe Guard
	// End is the operator that ends the step which the hazard belongs to, or -1.
	End int

	isDeadline bool
}

// timedUsage is what a timed literal changes.
type timedUsage struct {
	time  float64
	usage schedule.Usage
}

// Happening is an operator in a plan, after a wait since the one before.
type Happening struct {
	Operator int
	Wait     float64
	Params   []float64
}

// Probe returns the operator that stands for an event.
func (m *Model) Probe(event int) int { return m.Finish + 1 + event }

// IsDial reports whether an operator only changes fluents by steps, so that to repeat it does more than to take it once.
func (m *Model) IsDial(operator int) bool {
	op := &m.Operators[operator]
	isOneOff := func(e Effect) bool {
		return len(e.Add)+len(e.Delete) > 0 || slices.ContainsFunc(e.Updates, func(u task.Update) bool { return u.Assign })
	}
	return operator < m.Finish && len(op.Params) == 0 && !slices.ContainsFunc(op.Effects, isOneOff)
}

// Now returns the time in a state.
func (m *Model) Now(s task.State) float64 { return s.Values[m.now] }

// Clock returns the fluent that holds the time.
func (m *Model) Clock() int { return m.now }

// IsClockwork reports whether a fluent only records the time, so that states which differ in it alone are alike.
func (m *Model) IsClockwork(fluent int) bool { return fluent == m.now || fluent == m.fired }
