package mxplan

import (
	"math"

	"github.com/mxplan/mxplan/internal/plan"
)

// Status tells whether a run has a plan.
type Status string

// The statuses.
const (
	Solved     Status = "solved"     // a valid plan was found
	Unsolvable Status = "unsolvable" // it is proved that no plan exists
	NoPlan     Status = "no-plan"    // none was found, and nothing is proved
)

// Limit names what cut a run short.
type Limit string

// The limits. A run that stopped by itself has none.
const (
	LimitTime      Limit = "time"      // the context's deadline passed
	LimitInterrupt Limit = "interrupt" // the context was cancelled
	LimitMemory    Limit = "memory"    // the search reached Options.MemoryLimit
	LimitSize      Limit = "size"      // the ground task is too large
)

// Result is the outcome of a run, or its state so far.
type Result struct {
	Status Status
	// Plan and Cost are set if Status is Solved. The validator has replayed the plan, and the cost
	// is the value that it found for the metric.
	Plan Plan
	Cost float64
	// Bound, if HasBound is set, is a proved limit on the cost of every plan: a lower one, or an
	// upper one under `maximize`.
	Bound    float64
	HasBound bool
	Maximize bool
	// Limit is "" if the run stopped by itself.
	Limit Limit
	// Reasons says why there is no plan: the links of the proof, or how near the search came.
	Reasons []string
	// From is nil unless Options.From gave a plan, and there was time to replay it.
	From *Reuse
	// Stats is nil unless Options.Stats asks for it and the engine ran to its end.
	Stats *Stats
}

// Gap returns the distance from the cost to the bound, as a fraction of the larger in size. It is
// infinite unless there are both a plan and a bound.
func (r Result) Gap() float64 {
	switch {
	case r.Status != Solved || !r.HasBound:
		return math.Inf(1)
	case r.Cost == r.Bound:
		return 0
	default:
		return math.Abs(r.Cost-r.Bound) / max(math.Abs(r.Cost), math.Abs(r.Bound))
	}
}

// String writes the plan under comments that give its cost and bound, or "" if there is no plan.
// The bound is rounded away from the cost, so that it still holds.
func (r Result) String() string {
	if r.Status != Solved {
		return ""
	}
	comments := "; Cost: " + plan.Number(plan.RoundCost(r.Cost)) + "\n"
	if r.HasBound {
		sign := costSign(r.Maximize)
		comments += "; Bound: " + plan.Number(sign*plan.RoundLowerBound(sign*r.Bound)) + "\n"
	}
	return comments + r.Plan.String()
}

// costSign turns a value of the metric into one that is to be minimised, and back.
func costSign(maximize bool) float64 {
	if maximize {
		return -1
	}
	return 1
}
