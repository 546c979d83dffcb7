package mixed

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/manoeuvre"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A search gets searchWork, and as much again as those before it have had in vain, up to mostSearch.
	searchWork = 300 * work.Millisecond
	mostSearch = 800 * work.Millisecond
	// A short search gets the work of the first that gave a plan, but at least leastStint. An attempt makes up to mostStints.
	leastStint = 50 * work.Millisecond
	mostStints = 4
	// The first search is coarse and greedy. Later ones draw their fineness and greed from these ranges.
	firstFineness, firstGreed   = 0.8, 2.5
	leastFineness, mostFineness = 0.7, 1.4
	leastGreed, mostGreed       = 2, 7
	// They draw a ceiling too, as a multiple of the cheapest search that gave a plan. A low one keeps the easiest
	// way from being found again, and a high one allows for what the fit will gain.
	leastCeiling, mostCeiling = 0.75, 1.1

	// A later sketch has from one to mostLeisure times the steps that its distances call for. Once one has given
	// the best plan, other landmarks are tried at its leisure, and its own, but for one in freshLeisureOneIn, at more.
	mostLeisure                           = 4
	freshLeisureOneIn                     = 3
	leastLeisureChange, mostLeisureChange = 1.1, 2.5
	// The leisure is raised again at once while that gains risingGain of the cost.
	risingGain = 0.1

	// The way to a trajectory that has given plans may spend provenShare times as much in vain as one that has not.
	provenShare = 4
	// Where it applies, the search in stages may spend openingStages in vain, and then stageShare times as much as the others.
	openingStages = 800 * work.Millisecond
	stageShare    = 4
	// With a plan in hand, an attempt goes through other landmarks than its with the chance agendaChance.
	agendaChance = 0.6
	// The attempts are settled after staleAttempts that gain nothing.
	staleAttempts = 16
	// The workers meet after epochs that double from firstManoeuvres to longestManoeuvres.
	firstManoeuvres, longestManoeuvres = 100 * work.Millisecond, 800 * work.Millisecond
	// Where a point is steered, the attempts have openingManoeuvres before construction has its turn, and then
	// manoeuvreShare times as much as it.
	openingManoeuvres = 500 * work.Millisecond
	manoeuvreShare    = 3
)

// record is what a worker has learnt from its attempts at manoeuvres.
type record struct {
	searches, sketches, stages ledger
	// leastRough is the cost of the cheapest search that gave a plan, or 0, and leisure that of the agendas' attempts.
	leastRough, leisure float64
	stint               work.Amount
	// isRising says that the last attempt gained by more leisure, so that the next should have more still.
	isRising bool
	// agendas has the cheapest first, and clearings counts the searches for a clear way.
	agendas   []*agenda
	clearings int
}

// ledger is the account of one way to a rough trajectory.
type ledger struct {
	// vain is the work since it last gave the best plan.
	vain     work.Amount
	tries    int
	isProven bool
}

func (l *ledger) debt() work.Amount {
	if l.isProven {
		return l.vain / provenShare
	}
	return l.vain
}

// attempt makes one rough trajectory through some landmarks, and fits it. It calls onward with each plan, for
// whether to seek a better one.
func (w *worker) attempt(onward func() bool) {
	m, r := w.steering(), &w.record
	landmarks := m.Landmarks(w.best.Stops)
	if !w.best.found() || !r.isRising && w.random.Float64() < agendaChance {
		boldness := min(boldnessStep*float64(r.searches.tries+r.sketches.tries+r.stages.tries), 1)
		if landmarks = w.nextAgenda(boldness * w.random.Float64()); landmarks == nil {
			return
		}
	}
	began, before, leisure := w.meter.Spent(), w.best.cost, w.best.leisure
	rough, found, account := w.sketch(landmarks), true, &r.sketches
	// The first turn is a search's, unless the sketch is a true trajectory or, with no ticks, is judged by one shot.
	if debt := r.searches.debt(); m.IsStaged() && r.stages.debt() <= openingStages+stageShare*(debt+r.sketches.debt()) {
		account = &r.stages
		rough, found = w.searchStages(landmarks)
	} else if debt < r.sketches.debt() || debt == r.sketches.debt() && rough.IsSketched && m.HasTicks() {
		account = &r.searches
		rough, found = w.search(landmarks)
	}
	if found {
		m.Fit(rough, w.best.cost, func(d skeleton.Draft, result refine.Result) bool {
			if account == &r.searches && rough.Cost > 0 && (r.leastRough == 0 || rough.Cost < r.leastRough) {
				r.leastRough = rough.Cost
			}
			if w.keep(d, withTieBreak(result.Cost, d.Len()), result); w.best.cost == result.Cost {
				w.best.isFitted, w.best.leisure = true, rough.Leisure
			}
			return onward()
		})
	}
	account.tries++
	if account.vain += w.meter.Spent() - began; w.best.cost < before-roundGain*math.Abs(w.best.cost) {
		account.vain, account.isProven = 0, true
	}
	r.isRising = w.best.leisure > leisure && w.best.cost < before-risingGain*math.Abs(w.best.cost) && leisure > 0
}

// sketch has the quickest settings the first time, and then random ones. So has search.
func (w *worker) sketch(landmarks []*skeleton.Operator) manoeuvre.Rough {
	r, leisure, berth := &w.record, 1.0, skeleton.MaxBerth-1
	if r.sketches.tries > 0 || w.best.found() {
		leisure, berth = w.between(1, mostLeisure), 1+w.random.IntN(skeleton.MaxBerth)
	}
	switch {
	case w.best.leisure == 0:
	case !slices.Equal(landmarks, w.steering().Landmarks(w.best.Stops)):
		leisure = w.best.leisure
	case r.isRising || !w.oneIn(freshLeisureOneIn):
		leisure = w.best.leisure * w.between(leastLeisureChange, mostLeisureChange)
	}
	return w.steering().Sketch(landmarks, leisure, uint8(berth)) //nolint:gosec // at most MaxBerth
}

// search makes one long search until some has succeeded. It then makes many short ones, since a greedy search that
// has taken the dearer way is slow to leave it, and a fresh one may well take another.
func (w *worker) search(landmarks []*skeleton.Operator) (rough manoeuvre.Rough, found bool) {
	r, allowance := &w.record, min(searchWork+w.record.searches.vain, mostSearch)
	if r.leastRough > 0 {
		allowance = min(allowance, mostStints*r.stint)
	}
	for budget := w.meter.Allow(allowance); !found && budget.Lasts() && w.ctx.Err() == nil; {
		manner, stint := manoeuvre.Manner{Fineness: firstFineness, Greed: firstGreed, Ceiling: math.Inf(1)}, budget.Left()
		if r.searches.tries > 0 || w.best.found() {
			manner.Fineness, manner.Greed = w.between(leastFineness, mostFineness), w.between(leastGreed, mostGreed)
		}
		if r.leastRough > 0 {
			manner.Ceiling, stint = r.leastRough*w.between(leastCeiling, mostCeiling), r.stint
		}
		began := w.meter.Spent()
		if rough, found = w.steering().Search(landmarks, manner, stint); found && r.leastRough == 0 {
			r.stint = max(leastStint, w.meter.Spent()-began)
		}
	}
	return rough, found
}

// between draws evenly on a logarithmic scale.
func (w *worker) between(low, high float64) float64 {
	return low * math.Pow(high/low, w.random.Float64())
}

// manoeuvre makes the next attempt on the leader.
func (p *planner) manoeuvre() {
	defer p.phases.enter("manoeuvre")()
	w := p.team.leader()
	w.attempt(func() bool {
		p.incumbent.Offer(w.best.steps, w.best.cost)
		return p.options.Effort != engine.FirstPlan
	})
	p.publish(w.best)
}

// improveManoeuvres has the workers make attempts side by side, until those stop gaining.
func (p *planner) improveManoeuvres() {
	defer p.phases.enter("manoeuvre")()
	p.recruit(p.options.Threads)
	stale, team := 0, len(p.team.workers)
	for epoch := firstManoeuvres; stale < staleAttempts && p.wantsMore(); epoch = min(2*epoch, longestManoeuvres) {
		before, made := p.best.cost, make([]int, team)
		p.team.each(func(i int, w *worker) {
			w.best = p.best
			for budget := w.meter.Allow(epoch); budget.Lasts() && made[i]*team < staleAttempts && w.ctx.Err() == nil; made[i]++ {
				w.attempt(func() bool {
					p.incumbent.Offer(w.best.steps, w.best.cost)
					return true
				})
			}
		})
		p.publish(p.team.best())
		for _, count := range made {
			stale += count
		}
		if p.best.cost < before-roundGain*math.Abs(before) {
			stale = 0
		}
	}
}
