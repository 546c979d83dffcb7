// Package engine states what every planning engine is given and what it hands back.
package engine

import (
	"context"

	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// Effort says when an engine stops, if its context has not ended first.
type Effort uint8

// The levels of effort.
const (
	UntilSettled Effort = iota // once the plan is proved good or has stopped improving
	FirstPlan                  // at the first accepted plan
	WholeLimit                 // only once the plan is proved optimal
)

// Options steer a run.
type Options struct {
	Effort Effort
	Seed   uint64
	// Threads is at least 1.
	Threads int
	// Clearance is the distance to keep from obstacles and fences; 0 asks for just enough to be valid.
	Clearance float64
	// Separation is the time to leave between happenings that interfere.
	Separation float64
	// Sequential keeps the steps of a timed plan from overlapping.
	Sequential bool
	// MemoryLimit caps, in bytes, what a search may store; 0 sets no cap.
	MemoryLimit int64
	// Budget, if positive, ends the run after about that much work, at the same point on every
	// machine. The published method counts no work, and ignores it.
	Budget work.Amount
	// Gap, if positive, ends the run once the cost is proved within that fraction of the optimum.
	Gap float64
	// From, unless nil, is a plan to start from. An engine that has no use for it searches as ever.
	From *Given
	// Charts holds routes that earlier runs have found, and Memory, unless nil, receives those of this one.
	Charts terrain.Charts
	Memory *terrain.Memory
	// Prove, unless nil, receives each better lower limit on Task.Cost. Its calls overlap neither
	// each other nor those of Offer.
	Prove func(bound float64)
	// Explain, unless nil, receives what Outcome would say so far of why there is no plan, in case the
	// engine is late in returning. Its calls do not overlap those of Offer or Prove.
	Explain func(reasons []string, attempt *Attempt)
	// Offer receives each plan that the engine holds to be better than the last one accepted, and
	// reports whether the validator accepts it. Calls never overlap, and Offer keeps no reference
	// to the steps.
	Offer func(steps []task.Step) bool
	// Pause, unless nil, is called by a forward search on one thread between its turns, with the work
	// of the stage in hand. The search waits for it, and so can take turns with another.
	Pause func(spent work.Amount)
}

// Left returns what remains of the budget after some work.
func (o Options) Left(spent work.Amount) work.Amount {
	if o.Budget <= 0 {
		return work.Unlimited
	}
	return o.Budget - spent
}

// Outcome is what an engine has proved by the time it stops.
type Outcome struct {
	// Unsolvable is set only with a proof that no plan exists.
	Unsolvable bool
	// NoSequence is set by a search that has ruled out all plans but those whose steps overlap.
	NoSequence bool
	// Bound, when HasBound is set, is a proved lower limit on Task.Cost over all plans.
	Bound    float64
	HasBound bool
	// Reasons says in the user's names why there is no plan: the links of the proof or, without
	// one, how near the search came.
	Reasons []string
	// Attempt, unless nil, is the nearest that the search came to a plan.
	Attempt *Attempt
	// OutOfMemory is set when the search stopped at Options.MemoryLimit.
	OutOfMemory bool
	Stats       Stats
}

// Attempt holds steps that are no plan, so that the validator can say why in the user's own words.
type Attempt struct {
	// Steps, unless nil, fail at the last one or at the goal.
	Steps []task.Step
	// Forced, unless nil, has other numbers, which meet the condition that Steps fail. What they break
	// instead is in conflict with it.
	Forced []task.Step
	// Advice says what the engine found when it tried other goals.
	Advice []string
}

// Engine plans a task, offering plans as it finds them. It returns soon after ctx ends.
type Engine func(ctx context.Context, t *task.Task, options Options) Outcome
