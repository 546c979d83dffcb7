package forward

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
)

// maxPlanLength bounds the steps of a plan.
const maxPlanLength = 1_000_000

// judge keeps the best plan of all the searches, and tells them when to stop.
type judge struct {
	options engine.Options
	stopped atomic.Bool
	found   atomic.Bool
	cost    atomic.Uint64 // the bits of the best plan's cost

	mutex sync.Mutex
	plan  []task.Step
}

func (j *judge) wantsMore() bool { return !j.stopped.Load() }

// improves reports whether a plan of this cost would be better by more than rounding.
func (j *judge) improves(cost float64) bool {
	if !j.found.Load() {
		return true
	}
	best := math.Float64frombits(j.cost.Load())
	return cost < best-1e-9*(1+math.Abs(cost))
}

// offer hands on a plan if it is the best so far. It returns false if the plan is refused.
func (j *judge) offer(steps []task.Step, cost float64) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !j.improves(cost) || j.found.Load() && j.options.Effort == engine.FirstPlan {
		return true
	}
	if !j.options.Offer(steps) {
		return false
	}
	j.plan = steps
	j.cost.Store(math.Float64bits(cost))
	j.found.Store(true)
	if j.options.Effort == engine.FirstPlan {
		j.stopped.Store(true)
	}
	return true
}

// best returns the best plan, which must not be changed, and its cost.
func (j *judge) best() ([]task.Step, float64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.plan, math.Float64frombits(j.cost.Load())
}
