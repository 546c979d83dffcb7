package nlp

import "context"

const (
	// A solve that gives up within nearMiss of its scaled constraints is restored, in rounds of restoringSteps,
	// for as long as each leaves less than restoringFall of the violation.
	nearMiss       = 1e-3
	restoringSteps = 3
	restoringFall  = 0.5
	// restoringProximity outweighs the objective, whose slope is about 1, and is nothing beside 1/δ.
	restoringProximity = 1
)

// restore moves a point that is all but feasible to a feasible one nearby, and returns the steps taken. Along
// a flat and curved valley each Newton step is long, and so leaves the constraints as far as it came back to
// them. A short step does little but come back.
func (s *solver) restore(ctx context.Context, feasibility float64) (steps int) {
	s.proximity = restoringProximity
	for hopeful := nearMiss; ctx.Err() == nil; steps += restoringSteps {
		s.evaluate(s.x)
		violation, scaled := s.violation()
		switch {
		case violation <= feasibility && s.exactViolation() <= feasibility:
			return steps
		case violation <= feasibility && s.smoothing >= leastSmoothing:
			s.smoothing, hopeful = s.smoothing/sharpening, nearMiss
		case scaled < hopeful:
			hopeful = restoringFall * scaled
		default:
			return steps
		}
		s.tighten(s.barrier, true)
		for range restoringSteps {
			s.step()
		}
	}
	return steps
}
