// Package task holds the ground task that engines work on, its states, and the rules that take
// one state to the next.
package task

import (
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Task is a model with every object variable replaced by objects. Facts and fluents that never
// change are folded into the conditions and expressions that read them. A task never changes
// once made, so goroutines may share it.
type Task struct {
	Model *pddl.Model
	// Facts names each fact, for messages.
	Facts   []string
	Fluents []Fluent
	// Actions are what the engines search with, one whole step at a time.
	Actions []*Action
	// Definitions holds every ground action that a valid plan may have, with or without overlap.
	// Only Ground sets it, so a task that was restated from another gives no proofs.
	Definitions []*Definition
	// Events are in the order in which they fire.
	Events    []*Event
	Processes []*Process
	// Timetable holds the timed literals in order of time, those of one time together.
	Timetable []TimedEffect
	// Axioms give the facts of recursive derived predicates; see Derive.
	Axioms []Axiom
	// Forbidden holds the negations of the `always` constraints, split at their outermost
	// disjunctions: no entry may ever hold.
	Forbidden []*Event
	// Init is the state that the problem gives, before any event fires.
	Init State
	Goal Condition
	// Cost is to be minimised in the final state: the metric, negated under `maximize`. The
	// built-in clock and the default distance are fluents that the actions increase. In a timed task
	// the clock is the sum of the durations, a lower limit on the makespan if no steps overlap.
	Cost *expr.Expr
	// Clock, unless nil, is the built-in fluent by which the cost reads `total-time`.
	Clock *expr.Expr
	// NeedsTimeline is set where Actions do not tell what a sequence of steps does: a process, a timed literal or
	// a control variable acts beside them, or a rate reads what its own step changes.
	NeedsTimeline bool
	// MayOverlap is set where one step might start during another. A plan may then exist, or be
	// cheaper, where no sequence of steps does.
	MayOverlap bool
	// Narrowed is set where Actions rule out a step that the language allows even without overlap.
	// A search that exhausts them then proves nothing.
	Narrowed bool

	// exact points back at the task, which tells it from a copy.
	exact *Exact
	// eventIndex and forbiddenIndex are shared by the task's simulators.
	eventIndex, forbiddenIndex watchlist
}

// Fact indexes Task.Facts.
type Fact int32

// Role says what depends on a fluent's value.
type Role uint8

// The roles, from the least telling to the most.
const (
	Unread  Role = iota // nothing but other unread fluents
	Costing             // the cost, directly or through effects, and no condition
	Guarded             // some condition, directly or through effects
)

// Fluent is a numeric variable of the state.
type Fluent struct {
	Name string
	Role Role
}

// State gives each fact its truth and each fluent its value. NaN stands for undefined.
type State struct {
	Facts  FactSet
	Values []float64
}

// FactSet holds one bit for each fact.
type FactSet []uint64

// Relation is how an expression compares with zero.
type Relation uint8

// The relations, each with its meaning under the language's tolerance.
const (
	AtLeast Relation = iota // e >= -tolerance
	Above                   // e > tolerance
	Zero                    // |e| <= tolerance
	NonZero                 // |e| > tolerance
)

// Comparison relates an expression to zero. A `touches` is one too; see Contact.
type Comparison struct {
	Expr     *expr.Expr
	Relation Relation
	// IfUndefined is the truth value when Expr is undefined: true only under a negation.
	IfUndefined bool
}

// Membership says that the point (X, Y) is in a shape or, with Outside, that it is not.
type Membership struct {
	X, Y    *expr.Expr
	Shape   *geom.Shape
	Outside bool
}

// Condition is the conjunction of all its entries, with negations pushed to the leaves. The zero
// value always holds.
type Condition struct {
	True, False []Fact
	Comparisons []Comparison
	Memberships []Membership
	// Choices are disjunctions: one alternative of each must hold. An empty one never does.
	Choices [][]Condition
}

// Update changes one fluent: it sets it to Amount or, without Assign, adds Amount to it.
type Update struct {
	Fluent int
	Assign bool
	Amount *expr.Expr
}

// Effect is a set of changes that happen when a condition holds before the step.
type Effect struct {
	When        Condition
	Add, Delete []Fact
	Updates     []Update
}

// The indices of a durative action's three phases, in a schema and in an Action.
const (
	AtStart = iota
	OverAll
	AtEnd
)

// Phase is one change of state, after which constraints are checked and events fire.
type Phase struct {
	Pre     Condition
	Effects []Effect
	// Breach must hold at no moment within the phase. It is the negation, split like Task.Forbidden,
	// of the `over all` conditions that are swept or that a test at both ends does not decide.
	Breach []Condition
}

// Action is a ground action as the engines see it: a whole step, during which no other runs. Its
// real parameters are still to be chosen.
type Action struct {
	// ID indexes Task.Actions.
	ID      int
	Schema  *pddl.Action
	Objects []pddl.ObjectID
	// Params bounds each real parameter, as declared and as far as the precondition implies in
	// every state. A duration that `:duration` fixes stays a parameter, the last one. Where the
	// start and the end may interfere, the duration is at least the separation.
	Params []expr.Interval
	// Pre and Effects are the whole step as one change, all read in the state before it. For a
	// durative action they compose its phases, as if no event fired between them.
	Pre     Condition
	Effects []Effect
	// Phases is what the step really does. It is the single phase {Pre, Effects} unless events,
	// constraints or a breach can tell a durative action's three phases apart.
	Phases []Phase
	// Definition is the action in the task that Ground made.
	Definition *Definition
}

// Event is a ground event or, with no effects, a forbidden condition.
type Event struct {
	// Name is the event with its arguments, for messages.
	Name    string
	When    Condition
	Effects []Effect
	// Swept is set when the event, as written, mentions `inside` or `touches`.
	Swept bool
}

// Step is a ground action with a value for each real parameter.
type Step struct {
	Action *Action
	Params []float64
	// Scheduled says that the step has a Start of its own. The steps of a plan all have one, or else none has, and
	// each then follows the one before.
	Scheduled bool
	Start     float64
	// PlanEnd, unless 0, is a time before which the plan does not end. A plan that only waits has one step, with no Action.
	PlanEnd float64
}
