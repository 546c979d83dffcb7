package nlp

import (
	"context"
	"math"
)

// Settings steer one solve. The zero value asks for full accuracy from a rough start.
type Settings struct {
	// Warm says that the start is nearly feasible and nearly optimal, so should not be left far.
	Warm bool
	// Patient is for a point that has far to go. Each round gets longer to settle, since a barrier that falls
	// sooner jams it, and the first steps are those of Gauss and Newton.
	Patient bool
	// Chained says that the problem is a trajectory whose states are anchored. They may then move many times their
	// scale, which is only that of one step, and the rounds end sooner.
	Chained bool
	// Weight, unless 0, is that of the objective beside the barriers and penalties of the first round.
	Weight float64
	// Accuracy is the error allowed in the objective, relative to its change when one variable
	// moves by its scale. The default is 1e-8.
	Accuracy float64
	// Feasibility is the violation allowed in each constraint's own units. The default is 1e-8.
	Feasibility float64
	// Relative measures each violation against its constraint's change when one variable moves by its scale.
	Relative bool
	// With HasCutoff, the solve is abandoned once the objective seems unable to get below Cutoff.
	HasCutoff bool
	Cutoff    float64
	// Convex says that the problem may be taken as convex, so that what is violated early on counts
	// toward the cutoff.
	Convex bool
	// Persist has the solve go on although a constraint that no variable affects is violated, to
	// find out how near the others can come.
	Persist bool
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
	Strained // the constraints can be met only above the cutoff, if at all
	Stopped  // by the iteration cap or the context
)

// Summary describes the point that a solve reached.
type Summary struct {
	Status     Status
	Iterations int
	// Violation is the worst violation of a constraint, in its own units, and Judged the worst as Feasibility
	// measures it.
	Violation, Judged float64
	// Coarse says that the objective was far steeper at the start than it is large at the end, so
	// that a new solve from here would be more accurate.
	Coarse bool
	// Work is roughly proportional to the time spent, and is the same on every machine.
	Work int
}

const (
	// constantRounding is the further violation forgiven in a constraint that no variable affects,
	// since the solver can do nothing about the rounding in it.
	constantRounding = 1e-7
	// An objective is Coarse if its size is coarseRatio times its value: Accuracy is relative to the
	// size, so two digits of the value are then lost.
	coarseRatio = 100
	// setupIterations is the work of preparing and finishing a solve, counted in Newton steps.
	setupIterations = 2
	// workPerNode is that of making a term, whether or not the solve comes to need it.
	workPerNode = 4
)

// Solve moves the variables to a local minimum, by a primal-dual interior-point method inside an
// augmented Lagrangian. Each round minimises the merit function roughly, then moves the multiplier
// estimates and shrinks the barrier parameter, the penalty parameter and the smoothing of norms.
func (p *Problem) Solve(ctx context.Context, settings Settings) Summary {
	settings.fillDefaults()
	hopeless := p.shortfall > settings.Feasibility+constantRounding
	if hopeless && !settings.Persist {
		return Summary{Status: Infeasible, Violation: p.shortfall, Judged: p.shortfall, Work: workPerNode * len(p.nodes)}
	}
	p.dropDominated()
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
	if (summary.Status == Infeasible || summary.Status == Stopped) && !settings.Persist {
		summary.Iterations += s.restore(ctx, settings.Feasibility)
	}
	summary.Judged = s.worstViolation()
	summary.Violation = summary.Judged
	if settings.Relative {
		for i := range s.states {
			s.states[i].unit = 1
		}
		summary.Violation = s.worstViolation()
	}
	s.readBack(s.x)
	summary.Coarse = p.minimising && p.Size(p.objective) > coarseRatio*max(math.Abs(p.Value(p.objective)), 1)
	summary.Work = (summary.Iterations + setupIterations) * s.iterationWork()
	summary.Work += workPerNode * len(p.nodes)
	if hopeless {
		summary.Status, summary.Violation, summary.Judged = Infeasible, max(summary.Violation, p.shortfall), max(summary.Judged, p.shortfall)
	}
	return summary
}

// iterationWork sizes one Newton step by the terms and the matrix that it goes through.
func (s *solver) iterationWork() int {
	const perTerm = 2 // each is evaluated, differentiated and passed over in both directions
	work := len(s.matrix.entries) + len(s.variables)
	for _, t := range s.live {
		work += perTerm * (s.nodes[t].args.count() + s.nodes[t].support.count())
	}
	return work
}

const (
	// The default tolerances are about the square root of a float64's precision.
	defaultAccuracy    = 1e-8
	defaultFeasibility = 1e-8
	// defaultIterations allows ten rounds of full length.
	defaultIterations = 10 * roundLength
)

func (s *Settings) fillDefaults() {
	if s.Accuracy == 0 {
		s.Accuracy = defaultAccuracy
	}
	if s.Feasibility == 0 {
		s.Feasibility = defaultFeasibility
	}
	if s.Iterations == 0 {
		s.Iterations = defaultIterations
	}
}

const (
	// roundLength caps the Newton steps of a round, lest a curved valley use them all.
	roundLength = 30

	// A Patient round has up to patientRounds times that. At the last μ, the solve ends at a feasible point once
	// crawlSteps gain less than crawlGain of the objective.
	patientRounds = 3
	crawlSteps    = 6
	crawlGain     = 3e-3

	// A round stalls if it ends infeasible with stallRatio or more of the last one's violation.
	stallRatio = 0.6
	// The problem is taken as infeasible after mostStalls in a row, once δ is at its floor or below
	// hopelessPenalty times the violation, which drives the multipliers up by its inverse a round.
	// Giving up sooner saves steps, but loses problems that are only hard.
	mostStalls      = 3
	hopelessPenalty = 1e-4
	// Where the violation is only to be measured, one stall will do once δ is below plainPenalty times that.
	plainPenalty = 0.2

	// Where only the smoothed problem is feasible, the smoothing is divided by sharpening each round,
	// down to leastSmoothing, where it is near rounding.
	sharpening     = 50
	leastSmoothing = 1e-12
	// boundaryBarrier is the floor of μ while the point stays infeasible at the accuracy asked for.
	boundaryBarrier = 1e-12
)

func (s *solver) run(ctx context.Context, settings Settings) Summary {
	var summary Summary
	previous, stalls, waited := math.Inf(1), 0, 0
	for {
		settled, before := false, math.NaN()
		for steps := 0; !settled && steps < roundLength; steps++ {
			if steps%crawlSteps == 0 && s.crawls(settings, &before) {
				return summary
			}
			if summary.Iterations >= settings.Iterations || ctx.Err() != nil {
				summary.Status = Stopped
				return summary
			}
			summary.Iterations++
			decrement, moved := s.step()
			settled = !moved || decrement < s.barrier*max(1, s.tuning.decrementPerConstraint*float64(len(s.states)))
		}
		if !settled && settings.Warm && summary.Iterations == roundLength {
			summary.Status = Stopped
			return summary
		}
		if waited++; !settled && settings.Patient && waited < patientRounds {
			continue
		}
		waited = 0
		violation, scaled := s.violation()
		feasible := violation <= settings.Feasibility
		stalls++
		if feasible || scaled < stallRatio*previous {
			stalls = 0
		}
		previous = scaled
		switch {
		case math.IsNaN(violation) || stalls >= mostStalls && (s.penalty < hopelessPenalty*scaled || s.penalty <= leastPenalty) ||
			settings.Persist && settled && stalls > 0 && s.penalty < plainPenalty*scaled:
			summary.Status = Infeasible
			return summary
		case feasible && s.barrier <= settings.Accuracy:
			if s.smoothing < leastSmoothing || s.exactViolation() <= settings.Feasibility {
				return summary
			}
			s.smoothing /= sharpening
		case settled && settings.HasCutoff && s.leastObjective() > settings.Cutoff:
			summary.Status = CutOff
			return summary
		case settled && settings.HasCutoff && settings.Convex && s.leastObjective()+s.violationPrice() > settings.Cutoff:
			summary.Status = Strained
			return summary
		}
		// Where the only feasible points lie on the bounds, the barrier itself keeps them out of reach. Elsewhere it
		// stays, since its slack is what lets the drift of a long replay pass.
		least := settings.Accuracy
		if stalls > 0 && s.barrier <= least {
			least = boundaryBarrier
		}
		s.tighten(min(least, s.barrier), stalls > 0)
	}
}

// crawls reports whether a Patient solve has all but stopped since its objective had some value, which it updates.
func (s *solver) crawls(settings Settings, before *float64) bool {
	if !settings.Patient || !s.minimising || s.barrier > settings.Accuracy {
		return false
	}
	now := s.values[s.goal]
	gain := *before - now
	*before = now
	violation, _ := s.violation()
	return violation <= settings.Feasibility && gain < crawlGain*math.Abs(now)
}

// spareGapTerms widens the estimate of the duality gap, since too small a one cuts off a good solve
// and too large a one only costs steps.
const spareGapTerms = 4

// leastObjective estimates from below where the objective will end, by the duality gap: each
// barrier term and each smoothed norm keeps it up by about μ.
func (s *solver) leastObjective() float64 {
	if !s.minimising {
		return math.Inf(-1)
	}
	gap := s.barrier * float64(len(s.states)+2*len(s.x)+spareGapTerms)
	return s.values[s.goal] - gap/s.objectiveScale
}

// violationPrice returns what the constraints add to the augmented Lagrangian, in the objective's units.
// In a convex problem, the least value of that function is a lower limit on the objective.
func (s *solver) violationPrice() (price float64) {
	for i, k := range s.constraints {
		l := &s.states[i]
		gap := l.scale * s.values[l.slot]
		if !k.equality {
			gap -= s.slackFor(l, gap)
		}
		price += gap * (gap/(2*s.penalty) - l.estimate)
	}
	return price / s.objectiveScale
}

const (
	// A round multiplies μ by superlinearFall·√μ, kept between fastestFall and slowestFall. A faster
	// fall needs fewer rounds, but starts each further from the central path.
	superlinearFall = 3
	fastestFall     = 0.02
	slowestFall     = 0.1
	// stallTightening divides δ after a stalled round, since the multipliers alone did not mend it.
	stallTightening = 10
	// leastPenalty is the floor of δ. The Newton matrix has entries of 1/δ, so a smaller one costs digits.
	leastPenalty = 1e-9
)

// tighten updates the multiplier estimates, and shrinks μ, δ and the smoothing for the next round.
func (s *solver) tighten(leastBarrier float64, stalled bool) {
	s.current = math.NaN()
	for i := range s.states {
		s.states[i].estimate = s.states[i].dual
	}
	if s.penalty > penaltyFall*s.barrier {
		s.penalty /= penaltyFall
		return
	}
	fall := min(slowestFall, max(superlinearFall*math.Sqrt(s.barrier), fastestFall))
	s.barrier = max(s.barrier*fall, leastBarrier)
	s.penalty = min(s.penalty/2, s.barrier)
	if stalled {
		s.penalty /= stallTightening
	}
	s.penalty = max(s.penalty, leastPenalty)
	s.smoothing = min(s.smoothing/2, s.barrier)
	s.current = s.merit(s.x)
}

// violation returns the worst violation in the units in which it is judged, and after scaling.
func (s *solver) violation() (own, scaled float64) {
	for i, k := range s.constraints {
		v := k.violation(s.values[s.states[i].slot])
		own, scaled = max(own, v/s.states[i].unit), max(scaled, v*s.states[i].scale)
	}
	return own, scaled
}

// worstViolation returns the greater of those with the norms smoothed and exact.
func (s *solver) worstViolation() float64 {
	s.evaluate(s.x)
	smoothed, _ := s.violation()
	return max(smoothed, s.exactViolation())
}

// exactViolation returns the worst violation of a stated constraint when no norm is smoothed.
func (s *solver) exactViolation() (worst float64) {
	smoothing := s.smoothing
	s.smoothing, s.current = 0, math.NaN()
	s.evaluate(s.x)
	for i, k := range s.constraints {
		if !k.defining {
			worst = max(worst, k.violation(s.values[s.states[i].slot])/s.states[i].unit)
		}
	}
	s.smoothing = smoothing
	return worst
}
