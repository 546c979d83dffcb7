package temporal

import (
	"cmp"
	"context"
	"math"
	"math/bits"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// attack is a way to a first plan, with how much the time of a subgoal counts in its estimates, in steps for each mean duration.
type attack struct {
	style
	haste, urgency float64
}

// restartAttacks take turns, for a short while each.
var restartAttacks = []attack{
	{style: style{lookahead: true}, haste: 0.2},
	{style: style{lookahead: true, soonest: true, novel: true}, haste: 1},
	{style: style{novel: true}, haste: 1},
	{style: style{lookahead: true, novel: true}},
	{style: style{lookahead: true, soonest: true}, haste: 4, urgency: 0.5},
	{style: style{}, haste: 4, urgency: 1},
}

// deadlineAttacks are slower, but keep more time in hand.
var deadlineAttacks = []attack{
	{style: style{novel: true, spread: 0.7}, haste: 50, urgency: 3},
	{style: style{novel: true, spread: 1}, haste: 4, urgency: 4},
	{style: style{novel: true}, haste: 4, urgency: 1},
}

const (
	// turnWork is what a seeker does before another gets a turn.
	turnWork = work.Millisecond
	// restartEstimates is the length of the shortest restart, and restartNoise shakes the prices of all but the first.
	restartEstimates, restartNoise = 60, 0.6
	// deadlineEstimates is the same length for the attacks on deadlines.
	deadlineEstimates = 2000
	// headStart is the number of estimates that the restarts have to themselves, which solves most tasks.
	headStart = 150
	// The shares of the work that seekers get, beside the 1 of the restarts.
	majorShare, minorShare, leastShare = 3, 1, 0.4
	// splitAllEstimates pass before all durative actions are split, which is seldom needed.
	splitAllEstimates = 3000
)

// seeker is a line of attack that can be run a little at a time.
type seeker struct {
	*search
	// attacks take turns, each for a multiple of so many estimates. With none, one search goes on to its end.
	attacks          []attack
	length, restarts int
	attempt          work.Budget
	// agenda, unless nil, has the restarts meet the goals one at a time.
	agenda *agenda
	// annealer, once a lenient seeker has a plan that is late, works to bring that on time.
	annealer *annealer
	// late is the least late of those plans.
	late solution
	// share scales the work that it gets, from the time that it joins.
	share             float64
	joined            work.Amount
	launched, retired bool
}

func (s *seeker) standing() float64 { return float64(s.joined) + float64(s.meter.Spent())/s.share }

func (s *seeker) noteLate(plan solution) {
	if s.late.moves == nil || plan.beats(&s.late) {
		s.late = plan
	}
}

// race holds the seekers of a first plan.
type race struct {
	*planner
	seekers []*seeker
	// split is set once the seekers that split all durative actions have joined, or need not.
	split bool
}

func (p *planner) findFirst(s *space) {
	r := &race{planner: p, split: p.options.Sequential}
	defer func(began time.Time) { p.book("search", r.spent(), began) }(time.Now())
	if r.join(s, restartAttacks, 1) == nil {
		p.disprove(s)
		return
	}
	if r.runTo(headStart * s.relaxation.Size()); p.incumbent.Found() || p.disprove(s) {
		return
	}
	r.join(s, nil, minorShare)
	if len(r.task.Goal.Parts()) > 1 {
		serial := r.join(s, restartAttacks, majorShare)
		serial.agenda = newAgenda(serial.search)
	}
	if p.rules.Windows != nil {
		lenient := r.join(s, restartAttacks, majorShare)
		lenient.network.Lenient, lenient.agenda = true, newAgenda(lenient.search)
		r.join(s, deadlineAttacks, majorShare).length = deadlineEstimates
	}
	if !p.task.NeedsTimeline {
		r.runWithForward(s)
	}
	if r.runTo(work.Unlimited); !p.incumbent.Found() && !p.outcome.Unsolvable {
		r.explain()
	}
}

func (r *race) join(s *space, attacks []attack, share float64) *seeker {
	w := newWalker(s, r.options.Seed+uint64(len(r.seekers))<<32)
	if w == nil {
		return nil
	}
	joining := &seeker{search: newSearch(w), attacks: attacks, length: restartEstimates, share: share}
	if next := r.next(); next != nil {
		joining.joined = work.Amount(next.standing())
	}
	r.seekers = append(r.seekers, joining)
	return joining
}

func (r *race) spent() (sum work.Amount) {
	for _, s := range r.seekers {
		sum += s.meter.Spent()
	}
	return sum
}

func (r *race) next() (next *seeker) {
	for _, s := range r.seekers {
		if !s.retired && (next == nil || s.standing() < next.standing()) {
			next = s
		}
	}
	return next
}

func (r *race) isOver() bool {
	return r.incumbent.Found() || r.outcome.Unsolvable || r.outcome.OutOfMemory || r.ctx.Err() != nil || r.left(r.spent()) <= 0
}

// runTo gives the seekers turns until they have done so much work in all.
func (r *race) runTo(total work.Amount) {
	for r.spent() < total && !r.isOver() {
		if !r.split && len(r.seekers) > 1 && (r.spent() > splitAllEstimates*r.seekers[0].relaxation.Size() || r.next() == nil) {
			r.splitAll()
		}
		s := r.next()
		if s == nil {
			return
		}
		r.turn(s)
		size := 0
		for _, s := range r.seekers {
			size += s.size()
		}
		r.outcome.OutOfMemory = r.options.MemoryLimit > 0 && int64(size) > r.options.MemoryLimit
	}
}

func (r *race) splitAll() {
	r.split = true
	s := newSpace(r.ctx, r.task, r.rules, func(*task.Definition, *task.Action) bool { return true })
	if s != nil && s.splits > r.seekers[0].splits {
		r.join(s, nil, leastShare)
	}
}

// runWithForward takes turns with the search for sequences of whole steps, which gets as much work as the seekers together.
func (r *race) runWithForward(s *space) {
	ctx, cancel := context.WithCancel(r.ctx)
	defer cancel()
	w, before := newWalker(s, r.options.Seed), r.spent()
	outcome := forward.Plan(ctx, r.task, engine.Options{
		Effort: engine.FirstPlan, Seed: r.options.Seed, Threads: 1, MemoryLimit: r.options.MemoryLimit / 2, Budget: r.options.Budget,
		Offer: func(steps []task.Step) bool { return r.isOver() || w.follow(steps) && r.offer(w) },
		Pause: func(spent work.Amount) {
			if r.runTo(before + spent); r.isOver() {
				cancel()
			}
		},
	})
	if outcome.Unsolvable {
		r.outcome.Unsolvable, r.outcome.Reasons = true, outcome.Reasons
	}
}

func (r *race) turn(s *seeker) {
	budget := s.meter.Allow(turnWork)
	if s.annealer != nil {
		if s.annealer.advance(budget); s.annealer.best.lateness > 0 {
			s.noteLate(s.annealer.best)
		}
		if s.annealer.best.lateness == 0 && s.replay(s.annealer.best.moves) && r.offer(s.walker) {
			return
		}
		if s.annealer.best.lateness == 0 || s.annealer.isStale() {
			s.annealer, s.attempt = nil, s.meter.Allow(0)
		}
		return
	}
	if !s.launched || s.attacks != nil && !s.attempt.Lasts() {
		s.restart()
	}
	advance := s.advance
	if s.agenda != nil {
		advance = s.agenda.advance
	}
	switch advance(budget) {
	case found:
		if s.network.Lateness() > 0 {
			s.annealer = newAnnealer(s.search)
			s.noteLate(s.annealer.best)
		} else if !r.offer(s.walker) {
			s.attempt = s.meter.Allow(0)
		}
	case exhausted:
		r.exhaust(s)
	case unfinished:
	}
}

// exhaust deals with a search that has run out of states. Once the thorough one has, restarts would find no more.
func (r *race) exhaust(s *seeker) {
	s.attempt = s.meter.Allow(0)
	if s.attacks != nil {
		return
	}
	if !s.thorough {
		s.launch(attack{style: style{thorough: true, lookahead: true, novel: true}, haste: 100}, 0)
		return
	}
	// Another draw of a chosen duration may still do.
	redraws := s.chooses && len(s.nodes) > 1
	for _, other := range r.seekers {
		other.retired = other.retired || other == s || other.space == s.space && !redraws
	}
}

func (s *seeker) restart() {
	if s.attacks == nil {
		s.launch(attack{style: style{lookahead: true, novel: true}, haste: 1}, 0)
		return
	}
	s.launch(s.attacks[s.restarts%len(s.attacks)], restartNoise*float32(min(s.restarts, 1)))
	allowance := s.relaxation.Size() * work.Amount(s.length*luby(1+s.restarts/len(s.attacks)))
	if s.attempt = s.meter.Allow(allowance); s.agenda != nil {
		s.attempt = s.meter.Allow(work.Unlimited / 2)
		s.agenda.start(s.style, allowance)
	}
	s.restarts++
}

func (s *seeker) launch(a attack, noise float32) {
	s.rewind(0)
	s.launched = true
	e, mean := s.estimator, cmp.Or(mean(s.durations), 1)
	e.Prices = slices.Repeat([]float32{1}, len(s.operators))
	s.meter.Charge(200 + len(s.operators)/4)
	e.Haste, e.Noise, e.Salt = float32(a.haste/mean), noise, s.random.Uint32()
	a.style.urgency = a.urgency / mean
	s.begin(nil, math.Inf(1), a.style)
}

// luby returns the sequence 1, 1, 2, 1, 1, 2, 4, … (Luby, Sinclair and Zuckerman, "Optimal Speedup of Las Vegas Algorithms", 1993).
func luby(i int) int {
	half := 1 << (bits.Len(uint(i)) - 1)
	if i == 2*half-1 {
		return half
	}
	return luby(i - half + 1)
}

// mean returns that of the positive values, or 0.
func mean(values []float32) float64 {
	sum, count := 0.0, 0
	for _, v := range values {
		if v > 0 {
			sum, count = sum+float64(v), count+1
		}
	}
	return sum / float64(max(count, 1))
}
