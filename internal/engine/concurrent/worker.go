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
	// judging is the work of the rough solves, and judged their number.
	judging work.Amount
	judged  int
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
	// idle lists the steps that did next to nothing.
	idle []int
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
