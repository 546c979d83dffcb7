package nlp

// tuning holds the numbers that differ between a Chained problem and any other.
type tuning struct {
	// A round ends when the squared Newton decrement is below μ, or below μ times
	// decrementPerConstraint for each constraint if that is more, since each adds to the decrement.
	decrementPerConstraint float64
	// A step moves a variable by at most stepRadius scales more than it has moved already, since the
	// quadratic model holds only nearby.
	stepRadius float64
	// liftedWeight is that of a lifted variable in the damping and the inertia correction. A state that is
	// held to its guess as firmly as a control moves only once μ is small, when each step jams at a bound.
	liftedWeight float64
	// keptDual is the least share of a dual that one step leaves: the fraction-to-the-boundary rule. Where
	// contacts pass from step to step, a dual that has fallen far hides its constraint from the next direction.
	keptDual float64
}

var (
	usual   = tuning{decrementPerConstraint: 0.02, stepRadius: 2, liftedWeight: 1, keptDual: 0.01}
	chained = tuning{decrementPerConstraint: 0.2, stepRadius: 30, liftedWeight: 0.003, keptDual: 0.1}
)
