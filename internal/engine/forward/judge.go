package forward

import (
	"math"
	"sync"
	"sync/atomic"

	"github.com/mxplan/mxplan/internal/task"
)

// maxPlanLength bounds the steps of a plan.
const maxPlanLength = 1_000_000

// judge keeps the best plan of all the searches, and tells them when to stop.
type judge struct {
	accept func(steps []task.Step) bool
	// stopped is shared with the deputies. Until improving is set, one plan is enough.
	stopped   *atomic.Bool
	improving atomic.Bool
	found     atomic.Bool
	cost      atomic.Uint64 // the bits of the best plan's cost

	mutex sync.Mutex
	plan  []task.Step
}

// deputy returns a judge for a search that is to find any one plan and keep it.
func (j *judge) deputy() *judge {
	return &judge{accept: func([]task.Step) bool { return true }, stopped: j.stopped}
}

func (j *judge) wantsMore() bool { return !j.stopped.Load() && (j.improving.Load() || !j.found.Load()) }

// isLower reports whether a cost is below another by more than rounding.
func isLower(cost, other float64) bool { return cost < other-1e-9*(1+math.Abs(cost)) }

// improves reports whether a plan of this cost would be the best so far.
func (j *judge) improves(cost float64) bool {
	return !j.found.Load() || isLower(cost, math.Float64frombits(j.cost.Load()))
}

// offer hands on a plan if it is the best so far. It returns false if the plan is refused.
func (j *judge) offer(steps []task.Step, cost float64) bool {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	if !j.improves(cost) || j.found.Load() && !j.improving.Load() {
		return true
	}
	if !j.accept(steps) {
		return false
	}
	j.plan = steps
	j.cost.Store(math.Float64bits(cost))
	j.found.Store(true)
	return true
}

// best returns the best plan, which must not be changed, and its cost.
func (j *judge) best() ([]task.Step, float64) {
	j.mutex.Lock()
	defer j.mutex.Unlock()
	return j.plan, math.Float64frombits(j.cost.Load())
}
