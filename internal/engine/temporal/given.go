package temporal

import (
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// A search for what a given step lacks may make bridgeEstimates, and one for the rest of the plan endingEstimates.
	bridgeEstimates, endingEstimates = 100, 2000
	// After mostFailedBridges, the steps that do not apply are only left out.
	mostFailedBridges = 5
	// The part of the plan that is kept is halved up to mostRetreats times, where the goal is out of reach after it.
	mostRetreats = 2
)

// resume offers a given plan at its earliest times, with short searches for whatever is missing.
func (p *planner) resume(s *space, given *engine.Given) {
	w := newWalker(s, p.options.Seed)
	if w == nil {
		return
	}
	defer given.Use()()
	defer func(began time.Time) { p.book("repair", w.meter.Spent(), began) }(time.Now())
	r := &seeker{search: newSearch(w)}
	r.launch(restartAttacks[0], 0)
	r.takeOrBridge(s.movesOf(given))
	for range 1 + mostRetreats {
		kept := w.depth()
		if kept == 0 {
			return
		}
		if r.reach(nil, endingEstimates) {
			if !given.Valid {
				newAnnealer(r.search) // which prunes the walker's plan
			}
			p.offer(w)
			return
		}
		w.rewind(kept / 2)
	}
}

// movesOf lists a plan's steps in order of time, with the ends of those that are split and the timed literals.
func (s *space) movesOf(given *engine.Given) (moves []move) {
	operators, literals := s.byDefinition(), s.literals
	passUntil := func(time float64) {
		for ; len(literals) > 0 && s.operators[literals[0]].at <= time; literals = literals[1:] {
			moves = append(moves, move{operator: literals[0]})
		}
	}
	for _, h := range given.Happenings() {
		passUntil(h.Time)
		switch id, known := operators[h.Action.Definition]; {
		case !known:
		case !h.IsEnd:
			moves = append(moves, s.moveOf(id, h.Step))
		case s.operators[id].kind == stepStart:
			moves = append(moves, move{operator: id + 1})
		}
	}
	passUntil(given.End)
	return moves
}

// byDefinition gives the whole step or the start of each action.
func (s *space) byDefinition() map[*task.Definition]int32 {
	operators := map[*task.Definition]int32{}
	for i, op := range slices.Backward(s.operators) {
		operators[op.Definition] = int32(i)
	}
	return operators
}

func (s *space) moveOf(id int32, step task.Step) move {
	if s.operators[id].timing == chosen {
		return move{id, step.Params[0]}
	}
	return move{operator: id}
}

// takeOrBridge makes each move that is allowed, or that a short search can make way for.
func (s *search) takeOrBridge(moves []move) {
	failures := 0
	for _, m := range moves {
		if s.take(m) || failures == mostFailedBridges || s.stopped() {
			continue
		}
		needs, isRelevant := s.estimator.Needs(int(m.operator))
		if kind := s.operators[m.operator].kind; !isRelevant || len(needs) == 0 || kind == stepEnd || kind == timedLiteral {
			continue
		}
		if depth := s.depth(); !s.reach(needs, bridgeEstimates) || !s.take(m) {
			s.rewind(depth)
			failures++
		}
	}
}

// reach brings the walker to a target, or with nil to the end of a plan, within so many estimates.
func (s *search) reach(target heuristic.Target, estimates int) bool {
	depth := s.depth()
	s.begin(target, math.Inf(1), style{lookahead: true, novel: true})
	if s.estimates = estimates; s.advance(s.meter.Allow(optimiserWork)) == found {
		return true
	}
	s.rewind(depth)
	return false
}
