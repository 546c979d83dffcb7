package nlp

import (
	"context"
	"math"
)

// Settings steer one solve. The zero value asks for full accuracy from a rough start.
type Settings struct {
	// Warm says that the start is nearly feasible and nearly optimal, so should not be left far.
	Warm bool
	// Accuracy is the error allowed in the objective, relative to its change when one variable
	// moves by its scale. The default is 1e-8.
	Accuracy float64
	// Feasibility is the violation allowed in each constraint's own units. The default is 1e-8.
	Feasibility float64
	// With HasCutoff, the solve is abandoned once the objective seems unable to get below Cutoff.
	HasCutoff bool
	Cutoff    float64
	// Iterations caps the Newton steps. The default is 300.
	Iterations int
}

// Status says why a solve stopped.
type Status uint8

// The reasons to stop.
const (
	Converged  Status = iota
	Infeasible        // at a point of locally least violation, which proves nothing
	CutOff
	Stopped // by the iteration cap or the context
)

// Summary describes the point that a solve reached.
type Summary struct {
	Status     Status
	Iterations int
	// Violation is the worst violation of a constraint, in its own units.
	Violation float64
	// Coarse says that the objective was far steeper at the start than it is large at the end, so
	// that a new solve from here would be more accurate.
	Coarse bool
	// Work is roughly proportional to the time spent, and is the same on every machine.
	Work int
}

// Solve moves the variables to a local minimum, by a primal-dual interior-point method inside an
// augmented Lagrangian. Each round minimises the merit function roughly, then moves the multiplier
// estimates and shrinks the barrier, the softness of the constraints and the smoothing of norms.
func (p *Problem) Solve(ctx context.Context, settings Settings) Summary {
	settings.fillDefaults()
	if p.shortfall > settings.Feasibility+1e-7 {
		return Summary{Status: Infeasible, Violation: p.shortfall}
	}
	s := &p.solver
	s.start(p, settings)
	summary := s.run(ctx, settings)
	if settings.Warm && (summary.Status == Infeasible || summary.Status == Stopped) && ctx.Err() == nil {
		// A small barrier is a trap when the solution turns out to be far away.
		for _, v := range p.variables {
			p.nodes[v.node].value = 0
		}
		spent := summary.Iterations
		settings.Warm = false
		s.start(p, settings)
		summary = s.run(ctx, settings)
		summary.Iterations += spent
	}
	s.evaluate(s.x)
	smoothed, _ := s.violation()
	summary.Violation = max(smoothed, s.exactViolation())
	s.smoothing = 0
	for t := range p.nodes {
		s.compute(&p.nodes[t])
	}
	summary.Coarse = p.minimising && p.Size(p.objective) > 100*max(math.Abs(p.Value(p.objective)), 1)
	summary.Work = (summary.Iterations + 2) * (len(p.links) + len(p.supports) + len(s.matrix.entries))
	return summary
}

func (s *Settings) fillDefaults() {
	if s.Accuracy == 0 {
		s.Accuracy = 1e-8
	}
	if s.Feasibility == 0 {
		s.Feasibility = 1e-8
	}
	if s.Iterations == 0 {
		s.Iterations = 300
	}
}

const (
	leastSoftness = 1e-9
	// roundLength caps the Newton steps of a round, lest a curved valley use them all.
	roundLength = 30
)

func (s *solver) run(ctx context.Context, settings Settings) Summary {
	var summary Summary
	previous, stalls := math.Inf(1), 0
	for {
		settled := false
		for steps := 0; !settled && steps < roundLength; steps++ {
			if summary.Iterations >= settings.Iterations || ctx.Err() != nil {
				summary.Status = Stopped
				return summary
			}
			summary.Iterations++
			decrement, moved := s.step()
			settled = !moved || decrement < s.barrier*max(1, 0.02*float64(len(s.limits)))
		}
		if !settled && settings.Warm && summary.Iterations == roundLength {
			summary.Status = Stopped
			return summary
		}
		violation, scaled := s.violation()
		feasible := violation <= settings.Feasibility
		if stalls++; feasible || scaled < 0.6*previous {
			stalls = 0
		}
		previous = scaled
		switch {
		case math.IsNaN(violation) || stalls >= 3 && (s.softness < 1e-4*scaled || s.softness <= leastSoftness):
			summary.Status = Infeasible
			return summary
		case feasible && s.barrier <= settings.Accuracy:
			if s.smoothing < 1e-12 || s.exactViolation() <= settings.Feasibility {
				return summary
			}
			s.smoothing /= 50
		case settled && settings.HasCutoff && s.leastObjective() > settings.Cutoff:
			summary.Status = CutOff
			return summary
		}
		// Where the only feasible points lie on the bounds, the barrier itself keeps them out of reach.
		least := settings.Accuracy
		if !feasible && s.barrier <= least {
			least = 1e-12
		}
		s.tighten(min(least, s.barrier), stalls > 0)
	}
}

// leastObjective estimates from below where the objective will end: each barrier term and each
// smoothed norm keeps it up by about the barrier weight.
func (s *solver) leastObjective() float64 {
	if !s.minimising {
		return math.Inf(-1)
	}
	slack := s.barrier * float64(len(s.limits)+2*len(s.x)+4)
	return s.Value(s.objective) - slack/s.objectiveScale
}

func (s *solver) tighten(leastBarrier float64, stalled bool) {
	for i := range s.limits {
		s.limits[i].estimate = s.limits[i].dual
	}
	s.barrier = max(s.barrier*min(0.1, max(3*math.Sqrt(s.barrier), 0.02)), leastBarrier)
	s.softness = min(s.softness/2, s.barrier)
	if stalled {
		s.softness /= 10
	}
	s.softness = max(s.softness, leastSoftness)
	s.smoothing = min(s.smoothing/2, s.barrier)
	s.evaluate(s.x)
}

// violation returns the worst violation in the constraints' own units, and after scaling.
func (s *solver) violation() (own, scaled float64) {
	for i, k := range s.constraints {
		v := k.violation(s.Value(k.term))
		own, scaled = max(own, v), max(scaled, v*s.limits[i].scale)
	}
	return own, scaled
}

// exactViolation returns the worst violation of a stated constraint when no norm is smoothed.
func (s *solver) exactViolation() (worst float64) {
	smoothing := s.smoothing
	s.smoothing = 0
	s.evaluate(s.x)
	for _, k := range s.constraints {
		if !k.defining {
			worst = max(worst, k.violation(s.Value(k.term)))
		}
	}
	s.smoothing = smoothing
	return worst
}
