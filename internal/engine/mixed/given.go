package mixed

import (
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

// The flaws of a given plan are answered for repairWork and repairWorkPerStop, and at most half of the time that is left.
// The ordinary search then has its turn.
const (
	repairWork        = 500 * work.Millisecond
	repairWorkPerStop = 5 * work.Millisecond
)

// improver goes on from a first plan.
type improver func(effort engine.Effort)

// resume makes a first plan of the given one, by the cheapest means that will do. It returns nil if that leaves
// nothing to improve on.
func (p *planner) resume() improver {
	if p.given == nil {
		return nil
	}
	defer p.phases.enter("repair")()
	defer p.given.Use()()
	w, steps := p.team.leader(), p.given.Sequence()
	if p.given.Valid {
		p.offer(steps, refine.NewReplayer(p.catalog, w.atlas, w.meter).Replay(steps))
	} else if p.patch(steps); p.incumbent.Found() {
		steps, _ = p.incumbent.Plan()
	}
	if len(steps) == 0 || p.incumbent.Found() && p.options.Effort == engine.FirstPlan {
		return nil
	}
	salvaged := w.editor.Salvage(steps).Draft
	if d := p.startDispatch(false, &salvaged); d != nil {
		return d.improve
	}
	if !w.editor.Restock(salvaged) {
		return nil
	}
	return p.resumeDraft(w.editor.Draft().Clone())
}

// resumeDraft gives numbers to a draft. Where a vehicle is steered, the optimiser seldom finds the way round a new
// obstacle, so for a broken plan a tour in the same order goes first.
func (p *planner) resumeDraft(d skeleton.Draft) improver {
	isSound := p.given.Valid || p.incumbent.Found()
	if isSound {
		p.solveGiven(d, false)
	}
	if c := p.startCircuit(func() skeleton.Skeleton { return d.Stops }); c != nil {
		return c.improve
	}
	if w := p.team.leader(); !isSound {
		p.solveGiven(d, w.index.HasDoses() || w.isDosed(d.Stops))
	}
	if !p.best.found() {
		return nil
	}
	return p.improve
}

// solveGiven answers the flaws of a draft in turn or, where amounts fall short, all at once.
func (p *planner) solveGiven(d skeleton.Draft, relieves bool) {
	w := p.team.leader()
	budget, began := w.meter.Allow(min(repairWork+repairWorkPerStop*work.Amount(d.Len()), p.left())), time.Now()
	deadline, isLimited := p.ctx.Deadline()
	w.yield = func() bool { return budget.Lasts() && (!isLimited || time.Since(began) < time.Until(deadline)) }
	defer func() { w.yield = nil }()
	if w.editor.Load(d); relieves {
		w.relieve(givenPatience, false)
	} else {
		w.resolve(givenPatience)
	}
	if p.publish(w.best); !p.best.found() {
		w.best = noCandidate()
	}
}

// The first coolRounds from a given plan start at coolTemperature, which keeps what was good in it.
const coolRounds, coolTemperature = 2, 0.1

// temperature returns that at which a worker starts a round, of some that are taken in turn.
func (p *planner) temperature(usual []float64, round, worker int) float64 {
	if p.given != nil && round < coolRounds && worker == 0 {
		return coolTemperature
	}
	return usual[(round+worker)%len(usual)]
}
