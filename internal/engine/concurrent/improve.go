package concurrent

import (
	"math"

	"github.com/mxplan/mxplan/internal/work"
)

// bursts are the kinds of annealing under the estimate: so many edits for each happening, or just one, from a
// temperature that is a share of the scale. The optimiser sees the result unless it is above the threshold by more than
// doubt, as a share of the scale, even if the estimate errs as much as it ever has.
var bursts = []struct{ edits, heat, doubt float64 }{
	{0, 0, 0.3}, {0, 0, 0.03}, {0.2, 0.02, 0.01}, {3, 0.004, 0.003}, {20, 0.01, 0.003}, {150, 0.01, 0.01}, {400, 0.03, 0.01},
}

const (
	// forgivenMiss is the share of its makespan by which a list may seem to fail, and still be solved.
	forgivenMiss = 0.02
	// A miss of slightMiss is within the estimate's own error.
	slightMiss = 0.002
	// heat is the temperature, as a share of the scale, at which the optimiser's costs are compared.
	heat = 0.004
	// With separations, the same list is tried again with other ways in one turn of retryOdds.
	retryOdds = 2
)

// improve runs one burst, and has the optimiser judge its result.
func (w *worker) improve() {
	began, kind, scale := w.meter.Spent(), w.bursts.Draw(w.random), w.scale(w.current)
	c := w.current
	if w.traffic == nil || w.random.IntN(retryOdds) > 0 && len(c.list) > 1 {
		c = w.anneal(c, int(bursts[kind].edits*float64(len(c.list)))+1, bursts[kind].heat)
	}
	threshold := w.current.cost - heat*scale*math.Log(w.random.Float64())
	if c.price.Miss <= forgivenMiss*c.price.Makespan && c.price.Cost+(w.trust-bursts[kind].doubt)*scale < threshold {
		c = w.judgeAndRemedy(c, threshold)
	} else {
		c.cost = math.Inf(1)
	}
	gains := c.cost < w.best.cost-notableGain*scale/10
	w.bursts.Note(kind, gains || c.cost < w.current.cost-notableGain*scale && w.random.IntN(4) == 0, w.meter.Spent()-began)
	if c.cost < threshold {
		w.current = c
	}
	if c.cost < w.best.cost {
		w.best = c
	}
	w.review(c.cost < w.epoch.least-notableGain*scale)
}

// epoch is a stretch of the search that began afresh, or from the best list.
type epoch struct {
	began, gained work.Amount
	least         float64
}

// leastEpoch is the least work for which an epoch goes on without a gain, for each happening.
// Where the estimate is blind, it is at least that of blindEpoch solves.
const leastEpoch, blindEpoch = 10 * work.Millisecond, 6

// review ends the epoch once it has gone as long without a gain as it took to make the last. One that is far from the best
// list is followed by one from there, and otherwise the search mostly begins afresh.
func (w *worker) review(gains bool) {
	now, e := w.meter.Spent(), &w.epoch
	if gains {
		e.gained, e.least = now, w.current.cost
	}
	each := leastEpoch
	if w.estimator.IsBlind() {
		each = max(each, blindEpoch*w.judging/work.Amount(max(w.judged, 1)))
	}
	if now-e.gained < max(e.gained-e.began, each*work.Amount(len(w.best.list))) || w.traffic != nil && len(w.best.list) <= len(w.model.Movers)+1 {
		return
	}
	isNearBest := e.least < w.best.cost+notableGain*w.scale(w.best)
	*e = epoch{now, now, math.Inf(1)}
	if w.current, w.stale = w.best, 0; isNearBest || w.random.IntN(2) == 0 {
		w.current = noCandidate()
	}
}

// mostRemedies caps those that are tried on a list that the optimiser could not solve.
const mostRemedies = 2

// judgeAndRemedy is judge, which goes on to remedy what the estimate is blind to.
func (w *worker) judgeAndRemedy(c candidate, cutoff float64) candidate {
	c = w.judge(c, cutoff)
	for tries := 0; tries < mostRemedies && len(c.wants) > 0 && len(c.list) >= len(w.current.list)-2*mostRemedies && w.estimator.IsBlind(); tries++ {
		remedied := w.remedied(c)
		if remedied.list == nil {
			break
		}
		c = w.judge(remedied, cutoff)
	}
	return c
}
