package mixed

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// quickConstruction is enough for a task that construction suits. After it, a disproof is tried and
	// the fallbacks begin.
	quickConstruction = 30 * work.Millisecond
	// For each unit of construction's work, the sampling search gets sampleShare and, where most builds
	// fail, the search of the logic gets logicShare.
	sampleShare = 0.5
	logicShare  = 2
	// With more than mostLinks in its relaxation, a forward search takes seconds and a gigabyte to begin.
	mostLinks = 10_000_000
	// A sampled plan is mostly a poor one to improve on, so construction goes on until it has done
	// afterSample times the work that it had done by then.
	afterSample = 4

	// With amounts, one build in resolveOneIn has its flaws resolved in turn, and the others all at once.
	// The one numbered byDemandTurn of each three takes on the demands of the goal one at a time.
	resolveOneIn = 3
	byDemandTurn = 2

	// Each build is bolder than the last, by boldnessStep up to 1, and has its flaws resolved with
	// more patience: from firstPatience, by one for every two builds, up to mostPatience.
	boldnessStep  = 0.05
	firstPatience = 6
	mostPatience  = 50
	// givenPatience is that for a skeleton which forward search has found.
	givenPatience = 10

	workPerBuild = 1000
)

// builds counts the tries at a skeleton from nothing, and those of them that were logically valid.
type builds struct{ tried, valid int }

// opening is the state of the search for a first plan.
type opening struct {
	*planner
	sampler, logic *fallback
	// sampled is the sampler's plan, which may be read once that is over.
	sampled []task.Step
	// built and steered are the work of the builds and of the manoeuvres, which take turns.
	built, steered work.Amount
	// until is the leader's work at which construction ends, and turnEnds that at which one build is given up.
	until, turnEnds work.Amount
	// isVast reports whether the task is too large for the fallbacks.
	isVast func() bool
}

// findFirst looks for any plan. It builds skeletons and resolves their flaws, which is quick where
// it works. Two fallbacks take turns with that: forward search that samples the numbers and, if the
// logic defeats the builds, forward search of the task without its numbers.
func (p *planner) findFirst() {
	defer p.phases.enter("construct")()
	o, w := &opening{planner: p, until: work.Unlimited, turnEnds: work.Unlimited}, p.team.leader()
	o.isVast = sync.OnceValue(func() bool { return heuristic.Links(p.catalog.Restated.Original) > mostLinks })
	if p.incumbent.Found() { // it was given
		o.until = w.meter.Spent() + fruitlessWork
	}
	w.yield = o.yield
	defer o.end()
	for !p.best.found() && w.meter.Spent() < o.until && (p.builds.tried == 0 || w.goesOn()) {
		isTurn := o.steered <= manoeuvreShare*o.built+openingManoeuvres && o.options.Left(o.spent()) > 0
		if m := w.steering(); m != nil && (p.builds.tried > 0 || m.HasPlace()) && isTurn {
			before := w.meter.Spent()
			p.manoeuvre()
			o.steered += w.meter.Spent() - before
			continue
		}
		before := w.meter.Spent()
		if o.steered > 0 {
			o.turnEnds = before + o.steered/manoeuvreShare
		}
		p.construct()
		o.turnEnds = work.Unlimited
		o.built += w.meter.Spent() - before
		if !p.best.found() && o.sampler != nil && 2*p.builds.valid < p.builds.tried && !o.isVast() {
			o.searchLogic()
		}
	}
}

// construct makes one try, bolder than the last.
func (p *planner) construct() {
	w, tried := p.team.leader(), p.builds.tried
	p.builds.tried++
	w.meter.Charge(workPerBuild)
	if !w.editor.Build(min(boldnessStep*float64(tried), 1) * w.random.Float64()) {
		return
	}
	p.builds.valid++
	patience := min(firstPatience+tried/2, mostPatience)
	if p.builds.valid%resolveOneIn != 0 && (w.index.HasDoses() || w.isDosed(w.editor.Draft().Stops)) {
		w.relieve(patience, p.builds.valid%resolveOneIn == byDemandTurn)
	} else {
		w.resolve(patience)
	}
	p.publish(w.best)
	if !p.best.found() {
		w.best = noCandidate()
	}
}

// yield gives the sampler its turn, and reports whether construction is still wanted.
func (o *opening) yield() bool {
	spent := o.team.leader().meter.Spent()
	if spent < min(quickConstruction, o.options.Left(0)/2) {
		return true
	}
	if o.explainer != nil {
		o.explainer.explainIfDue()
	}
	if o.outcome.Unsolvable || o.sampler == nil && o.disprove() {
		return false
	}
	if o.sampler == nil {
		start, budget := inTurns, o.left()
		if o.options.Threads > 1 {
			start = alongside
		}
		o.sampler = start(o.ctx, func(ctx context.Context, pause func(work.Amount)) engine.Outcome { return o.sample(ctx, budget, pause) })
	}
	if !o.sampler.over {
		o.give(o.sampler, "sample", work.Amount(sampleShare*float64(spent)))
		if o.sampler.over && o.sampled != nil {
			w := o.team.leader()
			o.offer(o.sampled, refine.NewReplayer(o.catalog, w.atlas, w.meter).Replay(o.sampled))
			o.until = afterSample * spent
		}
	}
	isSettled := o.sampler.outcome.NoSequence || o.incumbent.Found() && o.options.Effort == engine.FirstPlan
	return !isSettled && spent < o.turnEnds && o.options.Left(o.spent()) > 0
}

// searchLogic gives the search of the abstraction its turn. That needs the leader's editor, so it
// comes between builds.
func (o *opening) searchLogic() {
	if o.logic == nil {
		o.logic = inTurns(o.ctx, func(ctx context.Context, pause func(work.Amount)) engine.Outcome {
			return o.searchAbstraction(ctx, engine.Options{Effort: engine.FirstPlan, Pause: pause})
		})
	}
	o.give(o.logic, logicPhase, logicShare*o.team.leader().meter.Spent())
}

// give lets a fallback come up to so much work, and books that.
func (o *opening) give(f *fallback, phase string, until work.Amount) {
	if before := f.spent; !f.over && before < until {
		defer o.phases.enter(phase)()
		f.advance(until)
		o.searched += f.spent - before
	}
}

// end stops the fallbacks, and takes the sampler's plan or its account of why there is none.
func (o *opening) end() {
	o.team.leader().yield = nil
	if o.logic != nil {
		o.logic.stop()
	}
	if o.sampler == nil {
		return
	}
	leave, before := o.phases.enter("sample"), o.sampler.spent
	o.sampler.stop()
	o.searched += o.sampler.spent - before
	leave()
	if o.sampled != nil && !o.best.found() {
		o.adopt(o.sampled)
	}
	if !o.incumbent.Found() {
		o.outcome = o.sampler.outcome
		if o.logic != nil && o.logic.outcome.NoSequence && !o.outcome.NoSequence {
			o.outcome.Reasons = slices.Clone(o.logic.outcome.Reasons)
			o.outcome.Reasons[0] = "with the real parameters and the regions left out, " + o.outcome.Reasons[0]
			o.outcome.Attempt, o.attempts.illogical = nil, true
		}
	}
}

// sample keeps the first plan that forward search finds over sampled parameters.
func (o *opening) sample(ctx context.Context, budget work.Amount, pause func(work.Amount)) engine.Outcome {
	if o.isVast() {
		return engine.Outcome{}
	}
	var meter work.Meter
	replayer := refine.NewReplayer(o.catalog, terrain.NewAtlas(ctx, o.catalog, o.options.Clearance, &meter), &meter)
	options := o.options
	options.Effort, options.Threads, options.Budget, options.Prove = engine.FirstPlan, max(1, options.Threads-1), budget, nil
	options.Pause = pause
	options.Offer = func(steps []task.Step) bool {
		if !math.IsInf(replayer.Replay(steps), 1) && replayer.KeepsClearance(steps) && ctx.Err() == nil {
			o.sampled = slices.Clone(steps)
			for i := range o.sampled {
				o.sampled[i].Params = slices.Clone(o.sampled[i].Params)
			}
		}
		return o.sampled != nil
	}
	return forward.Plan(ctx, o.catalog.Restated.Original, options)
}

// adopt offers a plan that was found without a skeleton, and recovers one to improve on.
func (p *planner) adopt(steps []task.Step) {
	w := p.team.leader()
	p.offer(steps, refine.NewReplayer(p.catalog, w.atlas, w.meter).Replay(steps))
	if p.options.Effort != engine.FirstPlan && w.editor.Recover(steps) {
		w.resolve(givenPatience)
		p.publish(w.best)
	}
}
