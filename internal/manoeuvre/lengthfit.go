package manoeuvre

import (
	"math"

	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
)

const (
	// A trajectory is respaced and shot up to mostRespacings times. It is given up once, with hopeFactor times
	// its last gain, it would not get below the cutoff, and is finished once that gain is under spacingGain.
	mostRespacings = 8
	hopeFactor     = 2
	spacingGain    = 2e-3
)

// fitLengths is Fit for steps whose lengths are parameters. Those leave the cost flat in many directions, along
// which an accurate solve only creeps, so quick shots do all the gaining.
func (p *Planner) fitLengths(d skeleton.Draft, cutoff float64, found func(skeleton.Draft, refine.Result) bool) {
	best, isWanted := shot{Draft: d, cost: math.Inf(1)}, true
	finish := func(s shot, care refine.Care) bool {
		result := p.refiner.Refine(s.Draft, care, math.Inf(1))
		if result.Found() {
			cutoff, isWanted = min(cutoff, result.Cost), found(skeleton.Draft{Stops: s.Stops, Guess: result.Guess}, result)
		}
		return result.Found()
	}
	for shots, care := 0, refine.Feasible; shots < mostRespacings; shots, care = shots+1, refine.Brisk {
		s := p.shoot(p.respaced(p.catalog.Start.Values, best.Draft), refine.Pacing{IsNear: shots > 0}, care)
		gain := best.cost - s.cost
		if !(gain > 0) {
			break
		}
		if best = s; math.IsInf(cutoff, 1) && finish(s, refine.Brisk) && !isWanted {
			return
		}
		if gain < spacingGain*math.Abs(s.cost) || s.cost-hopeFactor*gain > cutoff {
			break
		}
	}
	if best.cost >= cutoff || finish(best, refine.Brisk) {
		return
	}
	if s := p.shoot(best.Draft, refine.Pacing{IsNear: true}, refine.Rough); (!s.isFlown() || !finish(s, refine.Brisk)) && math.IsInf(cutoff, 1) {
		finish(best, refine.Feasible)
	}
}
