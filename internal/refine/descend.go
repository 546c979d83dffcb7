package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/nlp"
)

// maxRounds caps the alternations between optimising and routing.
const maxRounds = 12

// descend alternates between optimising with the routes' corners held, and routing again between
// the points found, until neither changes the other.
func (r *Refiner) descend(settings nlp.Settings) Result {
	best, m := Result{Cost: math.Inf(1)}, &r.model
	m.reach, m.heedless, m.failedAt, m.guides = 1, true, len(r.skeleton)-1, r.findGuides(m.guides[:0])
	// Only a problem that is not convex has a reason to stay near its start.
	settings.Warm = !settings.HasCutoff && slices.ContainsFunc(r.skeleton, func(s Stop) bool { return s.Op.Steers }) &&
		!slices.ContainsFunc(r.skeleton, func(s Stop) bool { return !s.Solved })
	for round := 0; round < maxRounds && r.ctx.Err() == nil; round++ {
		summary := r.optimise(settings)
		switch {
		case summary.Status == nlp.CutOff || !(summary.Violation <= feasible) && best.Found():
			return best
		case !(summary.Violation <= feasible):
			return Result{Cost: best.Cost, Flaw: m.flaw()}
		}
		settings.Warm, settings.HasCutoff = m.unsettled, settings.HasCutoff && !best.Found()
		previous, unhindered := best.Cost, r.routesClear()
		if unhindered && r.roundCounts() {
			round--
			continue
		}
		if unhindered {
			r.keepBetter(&best)
		}
		rerouted, flaw := r.reroute()
		if flaw != nil && !best.Found() {
			best.Flaw = flaw
		}
		if flaw != nil {
			return best
		}
		if !unhindered && !r.hasLooseCounts() {
			r.keepBetter(&best)
		}
		stalled := previous-best.Cost <= 10*settings.Accuracy*max(math.Abs(best.Cost), 1e-3) && (unhindered || round > 4)
		if best.Found() && (stalled || m.care == Feasible) || !rerouted && !m.unsettled && !r.hasLooseCounts() {
			break
		}
		// A step may have jumped into an obstacle that was too far away to be heeded.
		if m.heedless = false; round > 0 && !best.Found() {
			m.reach *= 2
		}
	}
	if !best.Found() {
		best.Flaw = &Flaw{Stop: m.failedAt, Wants: []Want{{Stop: m.failedAt, Fluents: r.skeleton[m.failedAt].Op.Reads}}, Size: 1}
	}
	return best
}

// optimise solves the skeleton from its current numbers, and replaces them.
func (r *Refiner) optimise(settings nlp.Settings) nlp.Summary {
	m := &r.model
	m.transcribe()
	if len(m.guides) > 0 {
		settings.HasCutoff, m.unsettled, m.guides = false, true, m.guides[:0]
	}
	summary := m.Solve(r.ctx, settings)
	r.Work += summary.Work + 300
	m.readBack()
	m.unsettled = m.unsettled || summary.Coarse
	return summary
}

// keepBetter writes out the current numbers, and remembers them if they make the best plan yet.
func (r *Refiner) keepBetter(best *Result) {
	if steps, cost := r.realise(); cost < best.Cost && r.KeepsClearance(steps) {
		*best = Result{Steps: steps, Cost: cost}
	}
}

// withoutCreeping solves again without the moves that came out all but zero, since an interior
// point never quite reaches the kink at zero length.
func (r *Refiner) withoutCreeping(best Result, settings nlp.Settings) Result {
	creeping := false
	for i := range r.runs {
		for j := range r.runs[i].knots {
			if k := &r.runs[i].knots[j]; !k.idle && !k.pinned && r.isCreeping(r.runs[i].leg, k) {
				k.idle, creeping = true, true
			}
		}
	}
	if !creeping {
		return best
	}
	remembered := slices.Clone(r.skeleton)
	settings.HasCutoff = false
	if again := r.descend(settings); again.Cost <= best.Cost+1e-6*math.Abs(best.Cost) && len(again.Steps) <= len(best.Steps) {
		return again
	}
	copy(r.skeleton, remembered)
	return best
}
