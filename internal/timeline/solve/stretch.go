package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// A stretch is cut into spells: a separation, then a round of pieces, and so on, and last the idle time. The pieces of
// a round share their duration, so that all movers of a group keep steady velocities through each spell.

// stretch describes one as it is transcribed.
type stretch struct {
	group    []*timeline.Track
	from, to int
	// steady holds the running steps and the processes, which flow all through it.
	steady []*timeline.Op
	// now is the time up to which it has been transcribed.
	now nlp.Term
	// isWhole says that it has just one spell.
	isWhole bool
}

// plan is a driver's piece with a guess at its unknowns.
type plan struct {
	op    *timeline.Op
	guess []float64
}

// briefest is the least duration of a rough piece, and of any time through which a control keeps a value, in separations.
const briefest = 0.01

// stretch transcribes the time of a group of tracks since their last knot.
func (t *transcript) stretch(group []*timeline.Track, to int) {
	s := &stretch{group: group, from: t.Last[group[0].ID], to: to}
	s.now = t.termAt(s.from)
	for _, o := range t.Running {
		switch {
		case !slices.Contains(group, o.Track):
		case !t.isRelaxed(o):
			s.steady = append(s.steady, o)
		case !t.isEscort(o): // it is to start just before it is needed, and to end just after
			t.AtLeastZero(t.Affine(tightness*t.Separation, 1, t.Sub(s.now, t.times[to])))
		}
	}
	for _, track := range group {
		for _, p := range track.Processes {
			if p.Invariant.Holds(t.State.State, nil) && (p.Keeps.IsEmpty() || t.decide(&p.Keeps, nil)) {
				s.steady = append(s.steady, p)
			}
		}
	}
	rounds := t.layOut(s)
	s.isWhole = len(rounds) == 0
	for r, round := range rounds {
		if t.exact && (r > 0 || t.mustWait(s, round)) {
			t.spell(s, t.Constant(t.Separation+gapMargin), nil)
		}
		t.round(s, round)
	}
	idle := t.Sub(t.times[to], s.now)
	switch {
	case len(rounds) > 0 && t.exact && t.draft.List[to].Snap != t.Goal:
		t.follows(t.times[to], s.now, t.Separation)
	case len(rounds) > 0:
		t.AtLeastZero(idle)
	case t.exact && slices.ContainsFunc(s.steady, func(o *timeline.Op) bool { return len(o.Controls) > 0 }):
		t.follows(t.times[to], s.now, briefest*t.Separation)
	}
	t.spell(s, idle, nil)
}

// tightness is how many separations a driver's step may run for before and after the steps that need it.
const tightness = 3

// isRelaxed reports whether a step of a driver is taken as pieces, as it is in a rough solve. That is convex, while one
// velocity over several stretches of unknown length is not.
func (t *transcript) isRelaxed(o *timeline.Op) bool {
	return !t.exact && o.IsDriver && o.Scaled && len(o.Controls) == 0
}

// isEscort reports whether a running step needs a driver's step to be under way.
func (t *transcript) isEscort(driver *timeline.Op) bool {
	return t.Runs(driver) && slices.ContainsFunc(t.Running, func(o *timeline.Op) bool {
		return o != driver && slices.ContainsFunc(o.Invariant.True, func(f task.Fact) bool { return slices.Contains(driver.Start.Logic[0].Add, f) })
	})
}

// mustWait reports whether the first round starts a separation after its knot. If not, it keeps that from earlier knots.
func (t *transcript) mustWait(s *stretch, round []plan) bool {
	waits := func(p plan) bool { return s.from != timeline.Origin && t.quiet[p.op.Track.ID] == s.from }
	if slices.ContainsFunc(round, waits) {
		return true
	}
	for _, p := range round {
		if quiet := t.quiet[p.op.Track.ID]; quiet != timeline.Origin && t.guessAt(s.from)-t.guessAt(quiet) < t.period {
			t.follows(s.now, t.times[quiet], t.Separation)
		}
	}
	return false
}

// round transcribes pieces that run together. One that cannot go slower has a duration of its own, unless it has to
// keep near another.
func (t *transcript) round(s *stretch, plans []plan) {
	bounds, guess := expr.Interval{Low: briefest * t.Separation, High: math.Inf(1)}, 0.0
	if t.exact {
		bounds.Low = t.Separation + gapMargin
	}
	// A rough piece may last as long as it likes, and is cut up afterward.
	own := func(o *timeline.Op, within expr.Interval) expr.Interval {
		if t.exact {
			return within.Intersect(o.Bounds[o.Duration])
		}
		return within
	}
	isLoose := func(o *timeline.Op) bool {
		return len(plans) > 1 && o.Gait != nil && o.Gait.Strict && !t.isTied(o.Track)
	}
	shared := bounds
	for _, p := range plans {
		if guess = max(guess, p.guess[p.op.Duration]); !isLoose(p.op) {
			shared = own(p.op, shared)
		}
	}
	if room := t.guessAt(s.to) - t.Value(s.now); t.exact {
		guess = min(guess, max(room-t.Separation, guess-2*t.Separation))
	}
	duration := t.Variable(guess, shared.Low, shared.High, t.period)
	controls := map[int]nlp.Term{}
	var pieces []piece
	for _, p := range plans {
		lasts := duration
		if isLoose(p.op) {
			lasts = t.Variable(p.guess[p.op.Duration], own(p.op, bounds).Low, own(p.op, bounds).High, t.period)
			t.AtLeastZero(t.Sub(duration, lasts))
		}
		laid := piece{op: p.op, start: s.now, isStep: true, isLaid: true, sets: true}
		laid.unknowns = t.steer(p, lasts, controls, func(int) nlp.Term { return noTerm })
		t.limit(p.op, laid.unknowns, t.exact, func(*expr.Expr) bool { return true })
		t.require(&p.op.Start.Numeric, laid.unknowns)
		t.change(p.op.Start, laid.unknowns)
		t.notePiece(laid)
		pieces = append(pieces, laid)
	}
	t.spellWith(s, duration, pieces, controls)
	for _, p := range pieces {
		t.require(&p.op.End.Numeric, p.unknowns)
		t.change(p.op.End, p.unknowns)
	}
}

// isTied reports whether a rule or a running step holds a track near another.
func (t *transcript) isTied(track *timeline.Track) bool {
	return slices.ContainsFunc(track.Rules, func(r *timeline.Rule) bool { return len(r.Tracks) > 1 && r.Guard.Holds(t.State.State, nil) }) ||
		slices.ContainsFunc(t.Running, func(o *timeline.Op) bool { return len(o.Watched) > 1 && slices.Contains(o.Watched, track) })
}
