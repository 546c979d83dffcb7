package validate

const invariantFails = "an `over all` condition fails"

// endMargin is the share of a stretch, at an end of a step, that counts as that end itself. It
// covers the moments at which bisection finds a value undefined that is so only at the end.
const endMargin = 1e-12

// invariantWatch follows an `over all` condition through its step.
//
// The condition covers the open interval, but under the tolerance a strict comparison that comes to
// equality at an end fails a little before it too. So a failure is forgiven if it lasts to an end
// of the step, and is only that of strict comparisons which move within the tolerance of their
// limits. The condition must still hold at some moment.
type invariantWatch struct {
	hasHeld bool
	// pending is a failure that stands unless it lasts to the end of the step.
	pending *Failure
}

// checkInvariant judges the step's `over all` condition up to the last moment of a stretch. With a
// failure it gives the moment to stop at.
func (a *activity) checkInvariant(s stretch, last float64) (*Failure, float64) {
	invariant, w := a.action.Phases[overAll].Condition, &a.watch
	// An event at the instant of the end, but for rounding, leaves a stretch that is not within the step.
	if len(invariant.Parts) == 0 || s.ends(a) && w.hasHeld && isSameInstant(s.from, s.until) {
		return nil, 0
	}
	failAt := func(during moments) (*Failure, float64) {
		at := a.scope.firstMoment(invariant, false, during)
		culprits := a.scope.at(at).blame(invariant, false)
		failure := newFailure(invariantFails, culprits, placeOf(culprits, at))
		failure.Time = new(s.timeAt(at))
		return failure, at
	}
	broken := a.scope.sweep(invariant, false, asWritten).intersection(between(0, last))
	if w.pending != nil && (len(broken) == 0 || broken[0].t > 0) {
		return w.pending, 0
	}
	if len(broken) == 0 {
		w.hasHeld = true
		return nil, 0
	}
	first, final := 0.0, last
	if a.elapsed == 0 {
		first = endMargin
	}
	if s.ends(a) {
		final = min(last, 1-endMargin)
	}
	unforgivable := a.scope.sweep(invariant, false, pastTheLimit).intersection(between(first, final))
	for ; len(broken) > 0; broken = broken[2:] {
		span := broken[:2]
		w.hasHeld = w.hasHeld || span[0].t > 0
		lasts := span[1].t >= final
		neverHolds := !w.hasHeld && lasts && s.ends(a) && last == 1
		if len(span.intersection(unforgivable)) > 0 || w.hasHeld && !lasts || neverHolds {
			if w.pending != nil {
				return w.pending, 0
			}
			return failAt(span)
		}
		if w.hasHeld && w.pending == nil {
			w.pending, _ = failAt(span)
		}
		w.hasHeld = w.hasHeld || !lasts
	}
	return nil, 0
}
