package mxplan

import (
	"errors"
	"fmt"
	"sync"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/published"
)

// Descent holds the settings of the engine "mxplanner", the published gradient method. Start from
// [DefaultDescent].
type Descent struct {
	// BoundWeight, ObstacleWeight and CostWeight are the weights w1, w2 and w3 of the three losses.
	BoundWeight, ObstacleWeight, CostWeight float64
	// Rate is the learning rate, and Epsilon the distance by which a detour aims past a corner.
	Rate, Epsilon float64
	// Horizon is the number of unrolled steps; 0 estimates it from the problem.
	Horizon int
	// Amend turns on the changes without which the method solves few problems of several zones.
	Amend bool
	// OnIteration, unless nil, receives each iteration. It runs on the engine's goroutine, and never
	// after Solve has returned.
	OnIteration func(Iteration)
}

// Iteration describes one candidate plan of the engine "mxplanner".
type Iteration struct {
	// Number counts from 1, and Steps is the length of the candidate.
	Number, Steps int
	// Loss is the weighted sum of the three losses. BoundLoss and ObstacleLoss are not weighted.
	Loss, BoundLoss, ObstacleLoss float64
	// Cost is the candidate's, which need not be valid. It is negated under `maximize`.
	Cost float64
}

// DefaultDescent returns the settings that a nil Options.Descent stands for.
func DefaultDescent() Descent {
	return Descent{BoundWeight: 1, ObstacleWeight: 30, CostWeight: 1, Rate: 0.001, Epsilon: 1, Amend: true}
}

func (d Descent) check() error {
	const mostSteps = 100_000
	switch {
	case !isSize(d.BoundWeight) || !isSize(d.ObstacleWeight) || !isSize(d.CostWeight):
		return errors.New("the weights must be finite and not negative")
	case !isSize(d.Rate) || d.Rate == 0 || !isSize(d.Epsilon) || d.Epsilon == 0:
		return errors.New("the rate and epsilon must be finite and positive")
	case d.Horizon < 0 || d.Horizon > mostSteps:
		return fmt.Errorf("the horizon must be from 0 to %d", mostSteps)
	}
	return nil
}

// engine returns the engine with these settings, and a function that ends the calls of OnIteration.
func (d Descent) engine() (_ engine.Engine, mute func()) {
	settings := published.Settings{
		BoundWeight: d.BoundWeight, ObstacleWeight: d.ObstacleWeight, CostWeight: d.CostWeight,
		Rate: d.Rate, Epsilon: d.Epsilon, Horizon: d.Horizon, Amended: d.Amend,
	}
	var lock sync.Mutex
	isMuted := d.OnIteration == nil
	settings.Trace = func(iteration published.Iteration) {
		lock.Lock()
		defer lock.Unlock()
		if !isMuted {
			d.OnIteration(Iteration(iteration))
		}
	}
	return settings.Plan, func() {
		lock.Lock()
		defer lock.Unlock()
		isMuted = true
	}
}
