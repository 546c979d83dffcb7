package hybrid

import (
	"context"
	"math"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The first run has firstRun, and the next after one that comes no nearer has runGrowth times more.
	firstRun, runGrowth = 10 * work.Millisecond, 1.3
	// The planner gives up after so many runs in a row that ran out of nodes, or after so much work on such runs. One
	// proves nothing, since the next draws other samples.
	mostExhausted, mostExhaustedWork = 2000, 3 * work.Second
	// A survey looks ahead by leastMarks, or by up to markRange times more.
	leastMarks, markRange = 6, 8
	// A first plan of up to mostTrimmed happenings is rid of needless ones, which takes work with the square of that.
	mostTrimmed = 40
	// mostNoise is the most that a style adds to a key, and mostShotShare the most work that it gives to shooting.
	mostNoise, mostShotShare = 0.3, 0.4
	// usualMemory is what a run may store, in bytes, unless the user allows less. A node takes nodeBytes beside its state.
	usualMemory, nodeBytes = 512 << 20, 400
)

// planner holds what lasts from one run of the search to the next.
type planner struct {
	ctx       context.Context
	options   engine.Options
	model     *automaton.Model
	sim       *automaton.Simulator
	estimator *estimator
	optimiser optimiser
	incumbent *engine.Incumbent
	record    record
	meter     work.Meter
	random    *rand.Rand
	// budget ends the stage in hand, and nextRun is the allowance of the next run.
	budget  work.Budget
	nextRun work.Amount
	runs    int
	// exhausted counts the latest runs that ran out of nodes, which began at the reading exhaustedSince.
	exhausted      int
	exhaustedSince work.Amount
	mostNodes      int
	// best is the incumbent's plan, and leastCost is the cost of the initial state.
	best      point
	leastCost float64
	moves     []engine.Move
	// telling lists the fluents that tell states apart, and discrete those of them that are not continuous.
	telling, discrete []int

	scratch task.State
}

func newPlanner(ctx context.Context, t *task.Task, options engine.Options) *planner {
	m := automaton.New(t, options.Separation, options.Sequential)
	p := &planner{
		ctx: ctx, options: options, model: m, incumbent: engine.NewIncumbent(options), nextRun: firstRun,
		random: rand.New(rand.NewPCG(options.Seed, 0)),
	}
	p.sim, p.estimator = m.NewSimulator(&p.meter), newEstimator(newGraph(m), &p.meter)
	p.optimiser = optimiser{sim: p.sim, meter: &p.meter, lasts: p.lasts}
	if cost := m.Cost.Eval(m.Init.Values, nil); !math.IsNaN(cost) {
		p.leastCost = cost
	}
	for f := range m.Init.Values {
		if f < len(t.Fluents) && !t.IsGuarded(f) || m.IsClockwork(f) && (f != m.Clock() || len(t.Timetable) == 0) {
			continue
		}
		if p.telling = append(p.telling, f); !m.Continuous[f] {
			p.discrete = append(p.discrete, f)
		}
	}
	memory := int64(usualMemory)
	if options.MemoryLimit > 0 {
		memory = min(memory, options.MemoryLimit)
	}
	const wordBytes = 8
	p.mostNodes = int(memory) / (nodeBytes + wordBytes*(len(m.Init.Values)+len(m.Init.Facts)))
	return p
}

func (p *planner) lasts() bool { return p.budget.Lasts() && p.ctx.Err() == nil }

func (p *planner) hasGivenUp() bool {
	return p.exhausted >= mostExhausted || p.exhausted > 0 && p.meter.Spent()-p.exhaustedSince > mostExhaustedWork
}

// drawStyle returns the plain style for the first run, and a random one after that.
func (p *planner) drawStyle() style {
	how := style{mostMarks: leastMarks * markRange / 2, shotShare: mostShotShare, ceiling: math.Inf(1)}
	if p.runs++; p.runs > 1 {
		how.mostMarks = int(leastMarks * math.Pow(markRange, p.random.Float64()))
		how.shotShare *= p.random.Float64()
		how.noise = mostNoise * max(0, 2*p.random.Float64()-1)
	}
	return how
}

// drawPrefix has every second run keep some of the nearest attempt, mostly the greater part, so that progress adds up.
func (p *planner) drawPrefix() []automaton.Happening {
	if p.record.nearest == nil || p.runs%2 == 0 {
		return nil
	}
	plan, lot := p.record.nearest.history.plan(), p.random.Float64()
	return plan[:int(float64(len(plan))*(1-lot*lot))]
}

// findFirst restarts the search until there is a plan or the allowance is spent. Restarts draw new samples, and cut
// short a run whose early choices were bad.
func (p *planner) findFirst(allowance work.Amount) bool {
	for end := p.meter.Allow(allowance); !p.incumbent.Found() && end.Lasts() && p.lasts() && !p.hasGivenUp(); {
		if p.exhausted == 0 {
			p.exhaustedSince = p.meter.Spent()
		}
		nearest := p.record.nearest
		plan, exhausted := p.run(p.drawPrefix(), p.drawStyle(), p.nextRun)
		switch {
		case exhausted:
			p.exhausted++
		case plan == nil && nearest != nil && p.record.nearest.distance < nearest.distance-operatorPrice:
			p.exhausted = 0
		case plan == nil:
			p.exhausted, p.nextRun = 0, work.Amount(runGrowth*float64(p.nextRun))
		default:
			p.offerFirst(plan)
		}
	}
	return p.incumbent.Found()
}

// offerFirst gives a plan of the search the first margin with which the validator accepts it.
func (p *planner) offerFirst(plan []automaton.Happening) {
	for _, margin := range []float64{usualMargin, wideMargin, leastMargin} {
		restored, ok := p.optimiser.restore(plan, margin)
		if ok && len(plan) <= mostTrimmed {
			restored = p.trimmed(restored)
		}
		if ok && p.offer(restored) {
			return
		}
	}
	if trace, ok := p.sim.Trace(plan); !ok || !p.offer(point{plan: plan, Trace: automaton.Trace{Cost: trace.Cost}, margin: leastMargin}) {
		p.exhausted++
	}
}

func (p *planner) offer(candidate point) bool {
	const replayWork = 2000 // for each happening, by the validator
	p.meter.Charge(replayWork * len(candidate.plan))
	if !p.incumbent.Offer(p.model.Steps(candidate.plan), candidate.Cost) {
		return false
	}
	p.best = candidate
	return true
}
