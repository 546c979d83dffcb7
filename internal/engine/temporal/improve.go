package temporal

import (
	"math"
	"sync"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// roundWork is what each thread does between two meetings, and soloWork is done on one thread, so that a small
	// task gives the same plan on any number.
	roundWork, soloWork = 10 * work.Millisecond, 100 * work.Millisecond
	// The search is settled once it has gone without a gain for as many edits as the last one took, and patientEdits
	// times the square of the plan's moves besides; or else for half as much work, and mostPatience besides.
	patientEdits = 12
	mostPatience = 2 * work.Second
	// leastGain is the fraction of the cost by which a plan must be better to renew that patience.
	leastGain = 1e-3
	// costRounding is the relative difference that the order of a sum can make.
	costRounding = 1e-9
)

// improve anneals the best plan on each thread, until it is settled or proved good.
func (p *planner) improve() {
	var team []*annealer
	recruit := func() {
		w := newWalker(p.space, p.options.Seed+uint64(len(team)+1)<<16)
		w.replay(p.best)
		team = append(team, newAnnealer(newSearch(w)))
	}
	var spent work.Amount
	defer func(began time.Time) {
		p.book("improve", spent, began)
		p.outcome.Stats.Moves = tally(team)
	}(time.Now())
	recruit()
	lead := team[0]
	gainWork, gainEdits, gainCost := work.Amount(0), 0, p.incumbent.Cost()
	for p.ctx.Err() == nil && p.left(spent) > 0 && !p.incumbent.IsWithin(p.options.Gap) && (len(p.best) > 0 || !p.space.rising) {
		for lead.meter.Spent() > soloWork && len(team) < min(p.options.Threads, mostThreads) {
			recruit()
		}
		runRound(team)
		spent = 0
		for _, a := range team {
			spent += a.meter.Spent()
			p.collect(a)
		}
		for _, a := range team {
			a.learn(p.best, p.incumbent.Cost())
		}
		if cost := p.incumbent.Cost(); cost < gainCost-leastGain*math.Abs(gainCost) {
			gainWork, gainEdits, gainCost = lead.meter.Spent(), lead.edits, cost
		}
		moves := max(len(p.best), fewMoves)
		isSettled := lead.edits > 2*gainEdits+patientEdits*moves*moves || lead.meter.Spent() > gainWork+gainWork/2+mostPatience
		if isSettled && p.options.Effort != engine.WholeLimit {
			return
		}
	}
}

// fewMoves is the least that a plan counts as having, and mostThreads bounds the memory of the annealers.
const fewMoves, mostThreads = 12, 16

// collect offers an annealer's best plan if it is the best of all, and sets the annealer back if that is refused.
func (p *planner) collect(a *annealer) {
	if a.best.cost >= p.incumbent.Cost()-costRounding*math.Abs(a.best.cost) {
		return
	}
	if !a.replay(a.best.moves) || !p.offer(a.walker) {
		a.replay(p.best)
		a.reset()
	}
}

// runRound advances all annealers at once. A panic is raised again in the caller's goroutine.
func runRound(team []*annealer) {
	var helpers sync.WaitGroup
	failures := make([]any, len(team))
	for i, a := range team[1:] {
		helpers.Go(func() {
			defer func() { failures[i] = recover() }()
			a.advance(a.meter.Allow(roundWork))
		})
	}
	team[0].advance(team[0].meter.Allow(roundWork))
	helpers.Wait()
	for _, failure := range failures {
		if failure != nil {
			panic(failure)
		}
	}
}

func tally(team []*annealer) []engine.Move {
	moves := make([]engine.Move, len(edits))
	for i := range moves {
		moves[i].Name = edits[i].name
		for _, a := range team {
			r := a.records[i]
			moves[i].Tried, moves[i].Better, moves[i].Best = moves[i].Tried+r.Tried, moves[i].Better+r.Better, moves[i].Best+r.Best
		}
	}
	return moves
}
