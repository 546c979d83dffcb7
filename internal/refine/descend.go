package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/skeleton"
)

const (
	// maxRounds caps the alternations between optimising and routing, most of which take two or three.
	maxRounds = 12
	// settlingRounds is how many a route may take to come clear before a lack of gain ends them.
	settlingRounds = 4
	// A round has stalled if it gains less than so many times the optimiser's accuracy, as a share of
	// the cost or, near zero, of leastCost.
	stallFactor = 10
	leastCost   = 1e-3

	// chainWeight is the cost's in an anchored trajectory, for the reason of shotWeight.
	chainWeight = 0.15
	// Its rounds are dear, and end at a gain of chainGain. The best is refined again without its anchors.
	chainGain = 1e-3

	workPerTranscription = 300
)

// descend alternates between optimising with the routes' corners held, and routing again between
// the points found, until neither changes the other.
func (r *Refiner) descend(l *layout, care Care, settings nlp.Settings) Result {
	best, t := noPlan(nil), r.transcriber
	t.begin(l, care, findGuides(l, r.catalog, r.atlas))
	// Only a problem that is not convex has a reason to stay near its start.
	unsolved := slices.ContainsFunc(l.Guess, func(s skeleton.Start) bool { return !s.Solved })
	settings.Warm = !settings.HasCutoff && l.Stops.Steers() && !unsolved
	leastGain := stallFactor * settings.Accuracy
	if t.strides != nil {
		settings.Chained, settings.Weight, leastGain = true, chainWeight, chainGain
	}
	failedAt, drift := l.Len()-1, backOff{program: t.program, refused: math.NaN()}
	defer drift.end()
	for round := 0; round < maxRounds && r.ctx.Err() == nil; {
		summary, provisional := t.solve(r.ctx, settings)
		r.meter.Charge(summary.Work + workPerTranscription)
		violated := !(summary.Violation <= feasible)
		if summary.Status == nlp.CutOff || (violated || summary.Status == nlp.Strained) && best.Found() {
			return best
		}
		if summary.Status == nlp.Strained && !violated {
			return best
		}
		if violated && (drift.end() || l.reviveVanished()) {
			continue
		}
		if violated && t.avoider.mayRedraw(summary.Violation) {
			settings.Warm = false
			continue
		}
		if violated {
			return noPlan(t.flaw())
		}
		settings.Warm, settings.HasCutoff = provisional, settings.HasCutoff && !best.Found()
		previous, unhindered := best.Cost, l.isClear()
		if unhindered && r.bend(l) {
			settings.Warm = true
			continue
		}
		if unhindered && l.roundCounts(r.catalog) {
			continue
		}
		if unhindered {
			failedAt = r.keepBetter(l, &best)
		}
		backsOff := unhindered && !best.Found() && l.Stops.Steers() && drift.widen(provisional)
		if best.Cost < previous && care >= Rough && r.dropSteps(l) {
			continue
		}
		rerouted, flaw := routing{l, r.atlas}.reroute()
		if flaw != nil && best.Found() {
			return best
		}
		if flaw != nil {
			return noPlan(flaw)
		}
		if !unhindered && !l.hasRelaxedCounts() {
			failedAt = r.keepBetter(l, &best)
		}
		gained := !(previous-best.Cost <= leastGain*max(math.Abs(best.Cost), leastCost))
		stalled := !gained && (unhindered || round > settlingRounds)
		if best.Found() && (stalled || care < Rough) || !rerouted && !provisional && !backsOff && !l.hasRelaxedCounts() {
			break
		}
		t.avoider.tighten(round > 0 && !best.Found())
		round++
	}
	if !best.Found() {
		best.Flaw = &skeleton.Flaw{Stop: failedAt, Wants: []skeleton.Want{{Stop: failedAt, Fluents: l.Stops[failedAt].Op.Reads}}, Size: 1}
	}
	return best
}

// keepBetter writes out the current numbers, and keeps them if they make the best plan yet. It
// returns the last stop that the simulator came to.
func (r *Refiner) keepBetter(l *layout, best *Result) (reached int) {
	result, reached := r.replayer.emit(l)
	if result.Cost < best.Cost && r.replayer.KeepsClearance(result.Steps) {
		*best = result
		l.record()
	}
	return reached
}

// withoutCreeping solves again without the moves that came out all but zero, since an interior
// point never quite reaches the kink at zero length.
func (r *Refiner) withoutCreeping(l *layout, best Result, settings nlp.Settings) Result {
	found := false
	l.eachKnot(func(leg *motion.Leg, k *knot) {
		if !k.pinned && isCreeping(r.catalog, leg, k) {
			k.idle, found = true, true
		}
	})
	if !found {
		return best
	}
	remembered := slices.Clone(l.Guess)
	settings.HasCutoff = false
	again := r.descend(l, Polish, settings)
	if again.Cost <= best.Cost+accuracy[Rough]*math.Abs(best.Cost) && len(again.Steps) <= len(best.Steps) {
		return again
	}
	l.Guess = remembered
	return best
}
