package temporal

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/work"
)

// solution is a sequence that meets the goal, though with a lenient network it may be late.
type solution struct {
	moves []move
	// merit is what annealing lowers: the cost, or the lateness, with terms that break its ties.
	cost, lateness, merit float64
}

func (s *solution) beats(other *solution) bool {
	if s.lateness != other.lateness {
		return s.lateness < other.lateness
	}
	margin := costRounding * math.Abs(s.cost)
	return s.cost < other.cost-margin || s.cost <= other.cost+margin && s.merit < other.merit-margin
}

// annealer improves a plan by simulated annealing. Each edit changes the list of what the plan is to do, and the
// plan is then built again from that list, with short searches for whatever is missing.
type annealer struct {
	*search
	current, best solution
	// draft lists the current plan's moves with what each is for.
	draft []wish
	links links
	// extras lists the operators that may lower the cost, or that change what a duration or a cost depends on.
	extras []int32
	// twins finds a step by its action and objects.
	twins map[twinKey]int32

	// unit is a typical move's cost, timeWeight what a unit of time is worth, and breadth how many steps run at once.
	unit, timeWeight, breadth float64
	priceLists                [len(effortWeights)][]float32
	plainPrices               []float32
	records                   []record
	edits                     int
	// patientWork is that of the builds whose searches had longer.
	patientWork work.Amount
	// The temperature falls over a cycle of so many edits, or so much work if that ends first.
	cycles, cycleEdits, bestCycle int
	cycleWork                     work.Amount
}

type record struct {
	engine.Move
	spent work.Amount
	// gained holds what the edit has lately gained, and tried the work that it took.
	gained, tried float64
}

// effortWeights are what a step's own duration may count for beside the time at which it ends.
var effortWeights = [...]float64{0.05, 0.3, 1}

const (
	// A makespan is flat under most edits. So the merit also counts the root mean square of the times at which the
	// goals are met, and the steps' durations over the breadth.
	goalTimeWeight, busyWeight = 0.4, 0.3
	// lateMerit is what the rest of the merit counts for beside lateness.
	lateMerit = 0.1
	// The temperature falls from hottest to coldest times the merit of one deed.
	hottest, coldest = 0.18, 0.006
	// A cycle has editsPerPair for each pair of deeds, or longestCycle of work, both times a term of Luby's sequence.
	editsPerPair = 8
	longestCycle = 800 * work.Millisecond
	// smallGain is the least that a better plan counts for, in deeds, when the edits are weighed.
	smallGain = 0.1
	// stepPrice is the least that any move costs, in units, so that none is free.
	stepPrice = 0.02
)

// newAnnealer starts from the plan of a search's walker.
func newAnnealer(s *search) *annealer {
	a := &annealer{search: s, records: make([]record, len(edits))}
	var cost float64
	for _, f := range s.frames[1:] {
		cost += float64(s.costs[f.operator])
	}
	count, busy := float64(max(s.depth(), 1)), cmp.Or(s.top().busy, 1)
	a.timeWeight = s.timeCost
	switch {
	case s.network.Lenient:
		a.timeWeight, cost = 1, 0
	case s.timeCost == 0:
		const slight = 0.01 // time still breaks ties, and leaves room in windows
		a.timeWeight = slight * cmp.Or(cost, 1) / busy
	}
	a.unit = (cost + a.timeWeight*busy) / count
	for i, weight := range effortWeights {
		for id, duration := range s.durations {
			price := stepPrice*a.unit + weight*a.timeWeight*float64(duration)
			if !s.network.Lenient {
				price += float64(s.costs[id])
			}
			a.priceLists[i] = append(a.priceLists[i], float32(price))
		}
	}
	a.extras = s.findExtras()
	a.plainPrices = slices.Repeat([]float32{float32(a.unit)}, len(s.operators))
	a.reset()
	return a
}

// reset forgets all but the walker's plan.
func (a *annealer) reset() {
	a.breadth = a.measureBreadth()
	a.eliminate()
	a.beginCycle()
	a.best = a.current
}

func (a *annealer) beginCycle() {
	a.cycles, a.cycleEdits, a.cycleWork = a.cycles+1, a.edits, a.meter.Spent()
	a.breadth = a.measureBreadth()
	a.prune()
	a.adopt()
}

func (a *annealer) measureBreadth() float64 {
	return max(a.top().busy/max(a.network.Makespan(), a.rules.Separation), 1)
}

// learn takes note of the best plan of all, from which the next cycle then starts.
func (a *annealer) learn(moves []move, cost float64) {
	if cost < a.best.cost-costRounding*math.Abs(cost) {
		a.best = solution{moves: moves, cost: cost, merit: math.Inf(1)}
	}
}

// isStale reports whether some cycles have passed with no better plan.
func (a *annealer) isStale() bool {
	const patientCycles = 3
	return a.cycles > a.bestCycle+patientCycles
}

// appraise returns the walker's plan, without its moves.
func (a *annealer) appraise() (s solution, ok bool) {
	if s.cost, ok = a.conclude(); !ok || math.IsNaN(s.cost) {
		return s, false
	}
	var squares float64
	goals := a.ground.Goal.True
	for _, f := range goals {
		set, _ := a.FactSince(f)
		squares += set * set
	}
	a.meter.Charge(2*len(goals) + a.depth()/4)
	ties := a.timeWeight * (goalTimeWeight*math.Sqrt(squares/float64(max(len(goals), 1))) + busyWeight*a.top().busy/a.breadth)
	s.merit = s.cost + ties + stepPrice*a.unit*float64(a.depth())/a.breadth
	if a.network.Lenient {
		s.lateness = a.network.Lateness()
		s.merit = s.lateness + lateMerit*(a.end()+ties)
	}
	return s, true
}

// adopt makes the walker's plan the current one.
func (a *annealer) adopt() {
	a.arrange()
	a.current, _ = a.appraise()
	a.current.moves, a.draft = a.moves(), a.wishes()
}

func (a *annealer) advance(budget work.Budget) {
	for budget.Lasts() && !a.stopped() && (!a.network.Lenient || a.best.lateness > 0) {
		deeds := 1
		for i := range a.draft {
			if a.draft[i].role != means {
				deeds++
			}
		}
		length := float64(luby(a.cycles))
		progress := max(float64(a.edits-a.cycleEdits)/float64(editsPerPair*(deeds+fewMoves)*deeds),
			float64(a.meter.Spent()-a.cycleWork)/float64(longestCycle)) / length
		if progress >= 1 {
			a.replay(a.best.moves)
			a.beginCycle()
			continue
		}
		scale := a.unit * float64(len(a.draft)) / a.breadth / float64(deeds)
		if a.timeCost == 0 || a.network.Lenient {
			scale *= a.breadth
		}
		a.try(hottest*math.Pow(coldest/hottest, progress)*scale, scale)
	}
}

// try makes one edit, and keeps it by the rule of Metropolis. The scale is the merit of one deed.
func (a *annealer) try(temperature, scale float64) {
	which, before := a.pickEdit(), a.meter.Spent()
	r := &a.records[which]
	defer func() {
		const memory = 0.999
		spent := a.meter.Spent() - before
		r.spent, r.tried, r.gained = r.spent+work.Amount(float64(spent)/r.weight(a)), memory*r.tried+float64(spent), memory*r.gained
	}()
	a.edits++
	a.meter.Charge(100 + 2*len(a.draft))
	draft := edits[which].apply(a, slices.Clone(a.draft))
	if draft == nil {
		return
	}
	r.Tried++
	threshold := a.current.merit + temperature*a.random.ExpFloat64()
	// The terms that break ties seldom fall by more than this share of themselves.
	const tieSlack = 0.2
	if !a.build(draft, threshold-(1-tieSlack)*(a.current.merit-a.current.cost)) {
		return
	}
	a.prune()
	s, ok := a.appraise()
	if !ok || s.merit > threshold && !s.beats(&a.best) || a.isAt(a.current.moves) {
		return
	}
	if s.merit < a.current.merit-costRounding*math.Abs(s.merit) {
		r.Better, r.gained = r.Better+1, r.gained+max((a.current.merit-s.merit)/scale, smallGain)
	}
	if a.adopt(); a.current.beats(&a.best) {
		if a.current.cost < a.best.cost || a.current.lateness < a.best.lateness {
			r.Best, a.bestCycle = r.Best+1, a.cycles
		}
		a.best = a.current
	}
}

func (a *annealer) isAt(moves []move) bool {
	return slices.EqualFunc(a.frames[1:], moves, func(f frame, m move) bool { return f.move == m })
}

// weight scales the work that an edit gets by how often it has lately paid, beside the edit that has paid best.
func (r *record) weight(a *annealer) float64 {
	const least = 0.15
	rate := func(r *record) float64 { return (r.gained + smallGain) / (r.tried + float64(work.Millisecond)) }
	most := 0.0
	for i := range a.records {
		most = max(most, rate(&a.records[i]))
	}
	return max(rate(r)/most, least)
}

// pickEdit returns the edit that has had the least work, for its weight.
func (a *annealer) pickEdit() (which int) {
	for i := range a.records {
		if a.records[i].spent < a.records[which].spent {
			which = i
		}
	}
	return which
}
