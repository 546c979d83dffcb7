package concurrent

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/timeline/apart"
	"github.com/mxplan/mxplan/internal/timeline/edit"
	"github.com/mxplan/mxplan/internal/timeline/estimate"
	"github.com/mxplan/mxplan/internal/timeline/solve"
	"github.com/mxplan/mxplan/internal/work"
)

// worker is the search of one thread.
type worker struct {
	ctx    context.Context
	model  *timeline.Model
	random *rand.Rand
	meter  *work.Meter

	editor    *edit.Editor
	estimator *estimate.Estimator
	solver    *solve.Solver
	traffic   *apart.Planner

	// current is the list that the search goes on from.
	current, best candidate
	// plan is the best exact solution, and from the rough one behind it. Until it is offered, it is fresh.
	plan, from solve.Result
	fresh      bool
	// timePrice is the cost of a unit of time, by which a miss is priced.
	timePrice, missPrice float64
	// makespan is that of the best solution, which may be far above its estimate.
	makespan float64
	// trust is the least by which the optimiser's cost has been above the estimate, as a share of the scale.
	trust float64
	// tried holds the costs of the lists that the optimiser has seen, by their signatures.
	tried  map[uint64]candidate
	bursts work.Roulette
	epoch  epoch
	// stale counts the tries since the search for a list that can be solved last came notably nearer.
	stale int
	// relieved is the violation at the last notable relief.
	relieved float64
	moves    []engine.Move
	spare    [4][]timeline.Happening
}

// candidate is a list with its estimate, and what the optimiser made of it.
type candidate struct {
	list  []timeline.Happening
	price estimate.Price
	// cost is that of a rough solve. If that is infinite, violation says how near it came.
	cost, violation float64
	wants           []timeline.Want
}

func (c candidate) isFeasible() bool { return !math.IsInf(c.cost, 1) }

func (c candidate) compare(d candidate) int {
	return cmp.Or(cmp.Compare(c.cost, d.cost), cmp.Compare(c.price.Miss, d.price.Miss), cmp.Compare(c.violation, d.violation))
}

func noCandidate() candidate {
	return candidate{cost: math.Inf(1), violation: math.Inf(1), price: estimate.Price{Miss: math.Inf(1)}}
}

func newWorker(ctx context.Context, m *timeline.Model, seed uint64, number int) *worker {
	w := &worker{ctx: ctx, model: m, random: rand.New(rand.NewPCG(seed, uint64(number))), meter: &work.Meter{}}
	atlas := m.NewAtlas(ctx)
	w.editor, w.estimator, w.solver = edit.New(m, w.random, w.meter), estimate.New(m, atlas, w.meter), solve.New(ctx, m, w.meter)
	if len(m.Separations) > 0 {
		w.traffic = apart.New(ctx, m, atlas, w.random, w.meter)
	}
	w.current, w.best, w.plan.Cost, w.trust, w.relieved = noCandidate(), noCandidate(), math.Inf(1), math.Inf(1), math.Inf(1)
	w.epoch.least = math.Inf(1)
	w.missPrice = 2 * leastMissPrice
	w.tried, w.bursts, w.moves = map[uint64]candidate{}, make(work.Roulette, len(bursts)), make([]engine.Move, len(edit.MoveNames()))
	return w
}

func (w *worker) learnFrom(other *worker) {
	if other.best.compare(w.best) < 0 {
		w.best, w.timePrice, w.makespan = other.best, other.timePrice, other.makespan
	}
	// One that has begun afresh gets a while to find its feet.
	isLost := w.epoch.began == 0 || w.meter.Spent()-w.epoch.began > leastEpoch*work.Amount(len(w.best.list))
	if w.trust = min(w.trust, other.trust); !w.current.isFeasible() && w.best.isFeasible() && isLost {
		w.current = w.best
	}
	if other.plan.Cost < w.plan.Cost {
		w.plan, w.from, w.fresh = other.plan, other.from, false
	}
}

// run searches with so much work, or until there is a plan to offer.
func (w *worker) run(length work.Amount, untilFound bool) {
	w.solver.IsHasty = untilFound
	for budget := w.meter.Allow(length); budget.Lasts() && w.ctx.Err() == nil && (!untilFound || !w.fresh); {
		switch {
		case w.current.isFeasible():
			w.improve()
		case w.current.list != nil && w.stale > 0 && w.estimator.IsBlind() && w.current.violation < noWay:
			w.relieve()
		default:
			w.seek()
		}
	}
}

const (
	// The first burst has firstEdits for each happening. Each that fails is followed by one that is longer by seekGrowth.
	firstEdits = 15
	seekGrowth = 1.3
	mostSeek   = 150
	// After each restartAfter failures, the search builds a list afresh.
	restartAfter = 6
	seekHeat     = 0.03
)

// seek takes a turn at finding a list that can be solved.
func (w *worker) seek() {
	if w.current.list == nil || w.stale%restartAfter == restartAfter-1 {
		if w.begin(w.editor.Build()); w.current.list == nil && w.best.list != nil {
			w.current = w.best
			return
		} else if w.current.list == nil {
			w.meter.Charge(len(w.model.Ops))
			return
		}
	}
	edits := int(float64(len(w.current.list)) * min(firstEdits*math.Pow(seekGrowth, float64(w.stale)), mostSeek))
	if w.stale++; w.current.price.Miss == 0 && !math.IsInf(w.current.violation, 1) && w.random.IntN(2) == 0 {
		edits = 1 // the estimate has missed what is wrong
	}
	c := w.anneal(w.current, edits, seekHeat)
	if c.price.Miss <= forgivenMiss*c.price.Makespan {
		c = w.judge(c, math.Inf(1))
	}
	if c.compare(w.current) <= 0 || w.random.IntN(4) == 0 {
		w.current = c
	}
	if c.compare(w.best) < 0 {
		w.best = c
	}
	if c.isFeasible() {
		w.stale = 0
	}
}

const (
	// A list is taken on if its violation is at most about reliefHeat more, counting reliefPerHappening for each.
	reliefHeat, reliefPerHappening = 0.03, 0.01
	// The search starts afresh after reliefPatience edits for each happening with no notable relief.
	reliefPatience = 40
)

// relieve takes a step toward a list that can be solved, by what the optimiser cannot meet. It serves where the
// estimate is blind to that.
func (w *worker) relieve() {
	c := w.remedied(w.current)
	if c.list == nil {
		c = w.anneal(w.current, 1, 0)
	}
	if c.price.Miss > max(w.current.price.Miss, forgivenMiss*c.price.Makespan) {
		w.meter.Charge(len(c.list))
		return
	}
	w.solver.Measures = true
	c = w.judge(c, math.Inf(1))
	w.solver.Measures = false
	gain := math.Log(w.current.violation/c.violation) - reliefPerHappening*float64(len(c.list)-len(w.current.list))
	if w.stale++; c.isFeasible() || gain > reliefHeat*math.Log(w.random.Float64()) {
		w.current = c
	}
	if c.compare(w.best) < 0 {
		w.best = c
	}
	switch {
	case c.isFeasible():
		w.stale = 0
	case c.violation < (1-reliefHeat)*w.relieved:
		w.stale, w.relieved = 1, c.violation
	case w.stale > reliefPatience*(len(c.list)+len(w.model.Tracks)):
		w.stale, w.current = 0, noCandidate()
	}
}

// remedied mostly returns a list with a remedy for one of its wants, drawn by size. Else it has no list.
func (w *worker) remedied(from candidate) (c candidate) {
	var want timeline.Want
	total := 0.0
	for _, own := range from.wants {
		if total += own.Size; w.random.Float64()*total <= own.Size {
			want = own
		}
	}
	if total > 0 && w.random.IntN(3) > 0 {
		w.editor.Focus(from.list)
		if c.list = w.editor.Remedy(want, nil); c.list != nil {
			c.price = w.estimator.Price(c.list)
		}
	}
	return c
}

// begin starts afresh from a list, unless that is nil.
func (w *worker) begin(list []timeline.Happening) {
	if list != nil {
		w.current, w.relieved = noCandidate(), math.Inf(1)
		w.current.list, w.current.price = list, w.estimator.Price(list)
		w.priceTime(w.current.price)
	}
}

// priceTime takes the cost of a unit of time to be that of the first list over its length, less any constant.
func (w *worker) priceTime(p estimate.Price) {
	if w.timePrice == 0 {
		w.timePrice = math.Abs(p.Cost-w.model.Task.Cost.Eval(w.model.Start().Values, nil)) / p.Makespan
	}
	if !(w.timePrice > 0 && w.timePrice < math.Inf(1)) {
		w.timePrice = 1
	}
}

// scale is the size of a list's cost, without any constant.
func (w *worker) scale(c candidate) float64 {
	return w.timePrice * max(c.price.Makespan, w.makespan, w.model.Separation)
}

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
const leastEpoch = 10 * work.Millisecond

// review ends the epoch once it has gone as long without a gain as it took to make the last. One that is far from the best
// list is followed by one from there, and otherwise the search mostly begins afresh.
func (w *worker) review(gains bool) {
	now, e := w.meter.Spent(), &w.epoch
	if gains {
		e.gained, e.least = now, w.current.cost
	}
	if now-e.gained < max(e.gained-e.began, leastEpoch*work.Amount(len(w.best.list))) || w.traffic != nil && len(w.best.list) <= len(w.model.Movers)+1 {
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
