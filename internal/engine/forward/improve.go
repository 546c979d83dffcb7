package forward

import "github.com/mxplan/mxplan/internal/engine"

// improve lowers the cost of the best plan until it is proved the least or, unless the whole time
// is to be used, has not fallen for a while.
func (p *planner) improve() {
	p.judge.improving.Store(true)
	prices := p.costPricing()
	team := p.newTeam()
	team.add(newPolisher(p.space, p.judge, p.options.Seed))
	team.add(&restarts{planner: p, pricing: func() *pricing { return prices }, styles: weightedStyles})
	team.add(newReplanner(p, prices))
	team.runAlone()
	patience := min(max(50_000*p.relaxation.Size(), leastPatience), mostPatience)
	_, cost := p.judge.best()
	improvedAt := 0
	team.run(func() bool {
		if _, latest := p.judge.best(); latest < cost {
			cost, improvedAt = latest, team.work()
		}
		return p.options.Effort == engine.WholeLimit || team.work() < improvedAt+improvedAt/2+patience
	})
	p.outcome.OutOfMemory = team.outOfMemory
	if team.concluded && p.separable && !p.task.MayOverlap {
		_, p.outcome.Bound = p.judge.best()
		p.outcome.HasBound = true
	}
}

// The bounds on the work that may pass with no better plan.
const leastPatience, mostPatience = 80_000_000, 500_000_000

// weightedStyles are tried in turn, each until it finds a better plan or uses up its work.
var weightedStyles = []style{
	{guide: relaxedPlan, weight: 2, lookahead: true},
	{guide: relaxedPlan, weight: 1},
	{guide: relaxedPlan, weight: 4, novel: true},
	{guide: additive, weight: 1},
	{guide: goalGap, weight: 1, novel: true},
	{guide: relaxedPlan, weight: 1.4, deep: true},
}
