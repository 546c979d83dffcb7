// Package plan holds plans as users see them, and reads and writes their text.
package plan

// Step is one action with its arguments as they are printed.
type Step struct {
	Action string
	// Args holds object names and numbers in the declared order, without the duration.
	Args []string
	// Timed marks a step that has a start time, and Durative one that has a duration.
	Timed, Durative bool
	Start, Duration float64
	// PlanEnd is the time of a comment `; End: T`, which the last step carries for the whole plan.
	PlanEnd float64
}

// OnlyWaits reports whether the step is no action, and is there only to carry the end of a plan that has none.
func (s Step) OnlyWaits() bool { return s.Action == "" && s.PlanEnd > 0 }

// Separation is the time that the planner leaves by default between happenings that may interfere.
const Separation = 0.01

// LeastSeparation is the least such time that the language allows.
const LeastSeparation = 0.001

// DurationSlack is how far a duration may miss its `:duration`, since other planners print three decimals.
const DurationSlack = 0.001
