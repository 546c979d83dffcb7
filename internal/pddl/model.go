// Package pddl reads a domain and a problem into a checked model.
package pddl

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
)

// Tolerance is the slack within which comparisons, `inside` and `touches` hold.
const Tolerance = 1e-6

// Position is a place in a source file. Lines and columns count from 1.
type Position struct {
	File         string
	Line, Column int
}

// Model is a domain joined with a problem, every name resolved and in lower case.
// It never changes once made, so goroutines may share it.
type Model struct {
	Domain, Problem string
	Objects         []Object
	Predicates      []Symbol
	Functions       []Symbol
	Actions         []*Action
	Events          []*Action
	// Processes each have one phase, whose effects are continuous. Their last parameter stands for `#t`.
	Processes []*Action
	// Derivations holds, in order of stratum, the derived predicates that are not written out where they are used.
	Derivations []*Derivation
	// Timetable holds the timed initial literals and values, in order of time and then as written.
	Timetable []TimedLiteral
	// Always holds the conditions of the `always` constraints of both files. A `forall` round
	// an `always` is moved inside it.
	Always []*Formula
	// Facts and Values are the initial state. Values includes the default of `total-cost`.
	Facts  []Atom
	Values []InitialValue
	Goal   *Formula
	// Metric is nil when the problem states none.
	Metric   *Number
	Maximize bool
	// Slots is the most object-variable slots that any action, event, goal or constraint needs.
	Slots int

	outline outline
}

// TimedLiteral is an Add, a Delete or an Assign of a number, with no variables, that happens at a fixed time.
type TimedLiteral struct {
	Time   float64
	Effect *Effect
}

// Derivation is a group of derived predicates that depend on each other, or one that is too large to write out. Its
// facts are the least fixed point of its axioms, which negate only those of lower strata.
type Derivation struct {
	Stratum int
	// Axioms each have one phase, whose one effect adds the head. The arguments of that are the parameters, in order.
	Axioms []*Action

	swept bool
}

// Grounds returns the conditions of the axioms of a derivation, and of all that it depends on.
func (d *Derivation) Grounds() (conditions []*Formula) {
	seen := map[*Derivation]bool{}
	add := func(d *Derivation) {
		if d != nil && !seen[d] {
			seen[d] = true
			for _, axiom := range d.Axioms {
				conditions = append(conditions, axiom.Phases[0].Condition)
			}
		}
	}
	add(d)
	for i := 0; i < len(conditions); i++ {
		for f := range Within[*Formula](conditions[i]) {
			add(f.Derivation)
		}
	}
	return conditions
}

// IsTimed reports whether the model's plans give each step a start.
func (m *Model) IsTimed() bool {
	return len(m.Processes)+len(m.Timetable) > 0 || slices.ContainsFunc(m.Actions, func(a *Action) bool { return a.Durative })
}

// ObjectID indexes Model.Objects.
type ObjectID int32

// Object is a constant of the domain or an object of the problem.
type Object struct {
	Name  string
	Shape *geom.Shape // nil unless `:regions` gives one
}

// Symbol is a declared predicate or function.
type Symbol struct {
	Name  string
	Arity int
}

// Variable is a parameter of an action or event, or is bound by a quantifier.
type Variable struct {
	Name string // with its question mark
	Type string // as written, for messages
	// Slot numbers the variable within its action, event, goal or constraint. Object variables
	// and real parameters are numbered apart, each from 0 in the order declared; quantified
	// variables follow the parameters.
	Slot int
	// Objects lists, in rising order, the objects of the variable's type.
	Objects []ObjectID
	// Real marks a real parameter, which lies in [Low, High].
	Real      bool
	Low, High float64
}

// Term is an argument: the variable if there is one, or else the object.
type Term struct {
	Variable *Variable
	Object   ObjectID
}

// Atom applies a predicate or a function to arguments.
type Atom struct {
	Symbol int // indexes Model.Predicates or Model.Functions
	Args   []Term
}

// InitialValue gives a fluent its first value.
type InitialValue struct {
	Fluent Atom
	Value  float64
}

// Action is an action, a durative action, an event, a process or an axiom.
type Action struct {
	Name string
	At   Position
	// Parameters are in the order of a plan's arguments: `:parameters`, `:control` and, last
	// in a durative action, `?duration`.
	Parameters []*Variable
	Durative   bool
	// Setting marks the built-in action `(:control NAME VALUE)` of PDDL-S, which assigns its real parameter to the
	// control variable that its object names. It interferes with nothing.
	Setting bool
	// Phases has one entry, or three in a durative action:
	//
	//	0: `:duration` and the `at start` conditions; the `at start` effects
	//	1: the `over all` conditions; the continuous effects, with `?duration` in place of `#t`
	//	2: the `at end` conditions; the `at end` effects
	//
	// The condition of phase 1 must hold after its effects as well as before.
	Phases []Phase
}

// Phase is a condition and the effects that follow it. The condition is never nil.
type Phase struct {
	Condition *Formula
	Effects   []*Effect
}

// FormulaKind tells which fields of a Formula are set.
type FormulaKind uint8

// The kinds of formula.
const (
	And        FormulaKind = iota // Parts; true when there are none
	Or                            // Parts
	Not                           // Parts[0]
	Imply                         // Parts[0], Parts[1]
	Forall                        // Variables, Parts[0]
	Exists                        // Variables, Parts[0]
	Holds                         // Atom
	SameObject                    // Terms[0], Terms[1]
	Compare                       // Numbers[0] Relation Numbers[1]
	Inside                        // the point (Numbers[0], Numbers[1]) in the shape of Terms[0]
	Touches                       // the shapes of Terms[0] and Terms[1], placed by Numbers; see Pose
)

// Relation is a numeric comparison.
type Relation uint8

// The relations.
const (
	Less Relation = iota
	LessOrEqual
	Equal
	GreaterOrEqual
	Greater
)

// Formula is a condition.
type Formula struct {
	Kind      FormulaKind
	At        Position
	Parts     []*Formula
	Variables []*Variable
	Atom      Atom
	Terms     []Term
	Relation  Relation
	Numbers   []*Number
	// Duration marks a part of a phase's condition that comes from `:duration`.
	Duration bool
	// Derivation is set in the Holds of a derived predicate. Written is set in the And that has one written out.
	Derivation *Derivation
	Written    *Atom
	// Outline, unless nil, is the `inside` that says the same as this conjunction of comparisons, which a
	// region of PDDL-S gave. It serves for pictures, and is no part of the tree.
	Outline *Formula

	firstPose uint8  // how many of Numbers place the first shape of a `touches`
	excepted  []Atom // the instances of Parts[0] that this Or lets off; see except
}

// NumberKind tells which fields of a Number are set.
type NumberKind uint8

// The kinds of numeric expression.
const (
	Literal   NumberKind = iota // Value
	Fluent                      // Atom
	Parameter                   // Variable
	TotalTime                   // the built-in clock, in a metric
	Sum                         // Args, which may be one or none
	Minus                       // Args[0] - Args[1], or -Args[0]
	Call                        // Op applied to Args
)

// Number is a numeric expression. Each `sum` and named expression in it is written out, as a Sum.
type Number struct {
	Kind     NumberKind
	At       Position
	Value    float64
	Atom     Atom
	Variable *Variable
	Op       expr.Op
	Args     []*Number

	elapsed   bool       // the parameter stands for `#t`
	shorthand *shorthand // only in a template
	spelling  *spelling  // of a Sum that was written as a `sum` or a named expression
}

// EffectKind tells which fields of an Effect are set.
type EffectKind uint8

// The kinds of effect.
const (
	Add       EffectKind = iota // Atom
	Delete                      // Atom
	Assign                      // Atom, Amount
	Increase                    // Atom, Amount
	Decrease                    // Atom, Amount
	ScaleUp                     // Atom, Amount
	ScaleDown                   // Atom, Amount
	When                        // Condition, Parts, Earlier, Remembered
	ForEach                     // Variables, Parts
)

// Effect is a change to the state.
type Effect struct {
	Kind      EffectKind
	At        Position
	Atom      Atom
	Amount    *Number
	Condition *Formula
	Variables []*Variable
	Parts     []*Effect
	// Earlier, unless nil, is a test that the step must also have passed at its start for a `when` of
	// its flow or its end to act. It is not within this effect, but within one of the start.
	Earlier *Formula
	// Remembered marks that effect of the start: a `when` with the test as its condition, and no parts.
	Remembered bool
}
