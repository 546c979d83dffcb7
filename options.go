package mxplan

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"runtime"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/plan"
)

// maxThreads keeps a slip of the finger from starting millions of searches.
const maxThreads = 1024

// Effort says when a run stops, if its context has not ended first.
type Effort uint8

// The levels of effort.
const (
	UntilSettled Effort = iota // once the plan is proved good or has stopped improving
	FirstPlan                  // at the first valid plan
	WholeLimit                 // only once the plan is proved optimal
)

var engineEfforts = [...]engine.Effort{
	UntilSettled: engine.UntilSettled, FirstPlan: engine.FirstPlan, WholeLimit: engine.WholeLimit,
}

// Options steer a run. The zero value is a good default. The time limit is the context's deadline.
type Options struct {
	// Engine is one of [Engines]; "" is the default one.
	Engine string
	Effort Effort
	// Gap, if positive, ends the run once the cost is proved within that fraction of the optimum.
	Gap float64
	// Seed fixes every random choice. With one thread, the same seed gives the same result unless
	// the context cuts the run short, or it plans again with the routes that other runs have found.
	Seed uint64
	// Threads is the number of cores to use; 0 uses all.
	Threads int
	// Clearance is the distance to keep from obstacles and fences; 0 keeps just enough to be valid.
	Clearance float64
	// Separation is the time that a timed plan leaves between happenings that interfere: at least 0.001, or 0 for
	// the default of 0.01.
	Separation float64
	// Sequential keeps the steps of a timed plan from overlapping, for executors that run one at a time.
	Sequential bool
	// MemoryLimit caps, in bytes, what the search may store; 0 sets no cap.
	MemoryLimit int64
	// From, unless nil, is a plan to start from. If it is valid, and keeps to Clearance, Separation and Sequential, the
	// result is no worse. Otherwise it is repaired or, failing that, the ordinary search runs. Result.From tells which.
	From Plan
	// Stats asks for Result.Stats.
	Stats bool
	// Descent holds the settings of the engine "mxplanner"; nil stands for [DefaultDescent].
	Descent *Descent
	// OnPlan and OnBound, unless nil, receive the result so far after each better plan and each
	// better bound. They run on the goroutine that called Solve, which waits for them.
	OnPlan, OnBound func(Result)
}

// forEngine checks the options, and returns those that an engine reads.
func (o Options) forEngine() (engine.Options, error) {
	switch {
	case int(o.Effort) >= len(engineEfforts):
		return engine.Options{}, fmt.Errorf("there is no effort %d", o.Effort)
	case o.Threads < 0 || o.Threads > maxThreads:
		return engine.Options{}, fmt.Errorf("the number of threads must be from 0 to %d", maxThreads)
	case !isSize(o.Gap):
		return engine.Options{}, errors.New("the gap must be finite and not negative")
	case !isSize(o.Clearance):
		return engine.Options{}, errors.New("the clearance must be finite and not negative")
	case !isSize(o.Separation) || o.Separation != 0 && o.Separation < plan.LeastSeparation:
		return engine.Options{}, fmt.Errorf("the separation must be finite and at least %v", plan.LeastSeparation)
	case o.MemoryLimit < 0:
		return engine.Options{}, errors.New("the memory limit must not be negative")
	}
	return engine.Options{
		Effort: engineEfforts[o.Effort], Gap: o.Gap, Seed: o.Seed, Clearance: o.Clearance,
		Separation: cmp.Or(o.Separation, plan.Separation), Sequential: o.Sequential,
		Threads: cmp.Or(o.Threads, runtime.GOMAXPROCS(0)), MemoryLimit: o.MemoryLimit,
	}, nil
}

func isSize(v float64) bool { return v >= 0 && !math.IsInf(v, 1) }
