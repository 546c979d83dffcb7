package concurrent

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/timeline/edit"
	"github.com/mxplan/mxplan/internal/work"
)

// search is one run on a task. It can be put down and taken up again.
type search struct {
	ctx       context.Context
	model     *timeline.Model
	options   engine.Options
	incumbent *engine.Incumbent
	workers   []*worker
	// gained is the leader's work when the best plan last became notably better.
	gained work.Amount
	// isHopeless says that no list meets the goal, even with the open fluents left aside. That is no proof, since lists
	// have no event on those, and no step that overlaps itself.
	isHopeless bool
	stats      engine.Stats
}

// newSearch prepares a search. It is nil if the initial state breaks a constraint.
func newSearch(ctx context.Context, t *task.Task, options engine.Options) *search {
	m, ok := timeline.New(t, timeline.Settings{Separation: options.Separation, Clearance: options.Clearance, Sequential: options.Sequential})
	if !ok {
		return nil
	}
	s := &search{ctx: ctx, model: m, options: options, incumbent: engine.NewIncumbent(options)}
	s.workers = []*worker{newWorker(ctx, m, options.Seed, 0)}
	return s
}

const (
	// The threads meet after each round, which begins short and grows to longestRound.
	shortestRound, longestRound = 10 * work.Millisecond, 150 * work.Millisecond
	// The first plan is sought on one thread for aloneRounds.
	aloneRounds = 3
	// The search is settled once it has gone patience times as long without gaining notableGain of the cost as it took
	// to make the last gain, and at least as long as patiencePerPair times the square of the list's length.
	patience        = 3
	notableGain     = 1e-3
	patiencePerPair = 2 * work.Millisecond
	leastPatience   = 100 * work.Millisecond
	mostPatience    = 8 * work.Second
)

func (s *search) spent() work.Amount { return s.workers[0].meter.Spent() }

func (s *search) goesOn() bool { return s.ctx.Err() == nil && s.options.Left(s.spent()) > 0 }

// findFirst seeks a plan with up to so much work, and reports whether there is one.
func (s *search) findFirst(allowance work.Amount) bool {
	defer s.book("first plan", time.Now(), s.spent())
	until := s.spent() + allowance
	for round := 0; !s.incumbent.Found() && !s.isHopeless && s.goesOn() && s.spent() < until; round++ {
		if round == aloneRounds { // most tasks have a plan by now, which is then the same on any number of threads
			s.recruit()
		}
		s.round(min(shortestRound<<min(round, 4), allowance), true)
		if w := s.workers[0]; w.best.list == nil && w.current.list == nil {
			s.searchLogic()
		}
	}
	return s.incumbent.Found()
}

// searchLogic has forward search find a list, with as much work as has been spent so far.
func (s *search) searchLogic() {
	abstraction, snaps := s.model.Abstraction()
	w := s.workers[0]
	outcome := forward.Plan(s.ctx, abstraction, engine.Options{
		Effort: engine.FirstPlan, Seed: w.random.Uint64(), Threads: 1, MemoryLimit: s.options.MemoryLimit, Budget: s.spent(),
		Offer: func(steps []task.Step) bool {
			var list []timeline.Happening
			for _, step := range steps {
				list = append(list, timeline.Happening{Snap: snaps[step.Action.ID]})
			}
			w.begin(w.editor.Adopt(list))
			return true
		},
	})
	w.meter.Charge(int(outcome.Stats.Work()))
	s.isHopeless = outcome.NoSequence
}

// improve seeks better plans, with some effort.
func (s *search) improve(effort engine.Effort) {
	defer s.book("improve", time.Now(), s.spent())
	s.recruit()
	for length := shortestRound; s.goesOn() && !s.incumbent.IsWithin(s.options.Gap) && (effort == engine.WholeLimit || !s.isSettled()); length = min(2*length, longestRound) {
		s.round(length, false)
	}
}

func (s *search) isSettled() bool {
	size := work.Amount(len(s.workers[0].best.list) + len(s.model.Separations)*4)
	return s.spent()-s.gained > min(max(patience*s.gained, leastPatience+patiencePerPair*size*size), mostPatience)
}

func (s *search) recruit() {
	for len(s.workers) < s.options.Threads {
		w := newWorker(s.ctx, s.model, s.options.Seed, len(s.workers))
		w.learnFrom(s.workers[0])
		s.workers = append(s.workers, w)
	}
}

// round has each worker do so much work, offers what they found, and lets each learn of the best.
func (s *search) round(length work.Amount, untilFound bool) {
	work.Together(len(s.workers), func(i int) { s.workers[i].run(length, untilFound) })
	for _, w := range s.workers {
		before := s.incumbent.Cost()
		if w.offer(s.incumbent) && !(before-s.incumbent.Cost() < notableGain*math.Abs(before)) {
			s.gained = s.spent()
		}
	}
	leader := slices.MinFunc(s.workers, func(a, b *worker) int { return a.best.compare(b.best) })
	for _, w := range s.workers {
		w.learnFrom(leader)
	}
}

func (s *search) book(phase string, began time.Time, spent work.Amount) {
	s.stats.Phases = append(s.stats.Phases, engine.Phase{Name: phase, Work: (s.spent() - spent) * work.Amount(len(s.workers)), Time: time.Since(began)})
}

// tally says where the effort went.
func (s *search) tally() engine.Stats {
	stats := s.stats
	for i, name := range edit.MoveNames() {
		total := engine.Move{Name: name}
		for _, w := range s.workers {
			total.Tried, total.Better, total.Best = total.Tried+w.moves[i].Tried, total.Better+w.moves[i].Better, total.Best+w.moves[i].Best
		}
		stats.Moves = append(stats.Moves, total)
	}
	return stats
}

// decidedOps returns the operators of the actions that the search decides on.
func (s *search) decidedOps() map[*task.Definition]*timeline.Op {
	ops := map[*task.Definition]*timeline.Op{}
	for _, o := range s.model.Ops {
		if o.Action != nil && !o.IsDriver {
			ops[o.Action.Definition] = o
		}
	}
	return ops
}

// adopt has the search start from the steps of a plan, as far as they are steps that it decides on.
func (s *search) adopt(steps []task.Step) {
	ops := s.decidedOps()
	var list []timeline.Happening
	for _, step := range steps {
		if o := ops[step.Action.Definition]; o != nil {
			for _, snap := range o.Snaps() {
				list = append(list, timeline.Happening{Snap: snap})
			}
		}
	}
	w := s.workers[0]
	w.stale = 0
	w.begin(w.editor.Adopt(list))
}

// explain says how near the search came to a plan.
func (s *search) explain() []string {
	w := s.workers[0]
	switch best := w.best; {
	case best.list == nil:
		return []string{"no order of overlapping steps was found that meets " + s.model.Task.ListText(w.editor.Hardest())}
	case best.price.Miss > 0:
		w.estimator.Price(best.list)
		return []string{"the nearest order of overlapping steps seems to fail: " + w.estimator.Worst()}
	case w.traffic != nil && best.violation == noWay:
		return []string{"no ways were found on which the vehicles keep apart"}
	default:
		return []string{"orders of overlapping steps were found, but no numbers for them that meet every condition"}
	}
}
