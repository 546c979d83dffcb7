package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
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

// layOut returns the rounds of a stretch. Each has the next driver of every lane.
func (t *transcript) layOut(s *stretch) (rounds [][]plan) {
	from, to := t.guessAt(s.from), t.guessAt(s.to)
	for _, track := range s.group {
		var plans []plan
		for _, o := range track.Drivers {
			if (t.Allows(o) || t.isRelaxed(o) && t.isEscort(o)) && (o.Gait == nil || !t.isSteered(s, o.Gait.Mover)) {
				plans = append(plans, plan{o, t.spent(o, from, to)})
			}
		}
		for _, v := range track.Movers {
			t.aim(plans, v, t.draft.Paths[v.ID].Until(to).Sub(t.valueOf(t.placeOf(v))), to-from)
		}
		turns := map[int]int{}
		for _, p := range plans {
			if p.guess == nil {
				p.guess = p.op.Typical((to-from)/float64(len(plans)), nil)
				if p.op.Gait != nil {
					p.op.Aim(geom.Point{}, t.Values, p.guess)
				}
			}
			if t.exact && t.isIdle(p, to-from) {
				continue
			}
			turn := turns[p.op.Lane]
			if turns[p.op.Lane]++; turn == len(rounds) {
				rounds = append(rounds, nil)
			}
			rounds[turn] = append(rounds[turn], p)
		}
	}
	return rounds
}

func (t *transcript) isSteered(s *stretch, v *timeline.Mover) bool {
	return slices.ContainsFunc(s.steady, func(o *timeline.Op) bool { return o.Gait != nil && o.Gait.Mover == v })
}

// spent returns the unknowns of an operator's pieces between two times, added up, or nil if the draft knows of none.
func (t *transcript) spent(o *timeline.Op, from, to float64) (unknowns []float64) {
	most := 0.0
	for _, p := range t.draft.Pieces {
		if p.Op != o || p.IsStep {
			continue
		}
		if unknowns == nil {
			unknowns = make([]float64, len(p.Unknowns))
		}
		share := (min(p.Start+p.Slot, to) - max(p.Start, from)) / p.Slot
		for k := 0; share > 0 && k < len(unknowns); k++ {
			if o.Scaled || k == o.Duration || slices.ContainsFunc(t.aimsOf(o), func(a timeline.Aim) bool { return a.Unknown == k }) {
				unknowns[k] += share * p.Unknowns[k]
			} else if share > most {
				unknowns[k] = p.Unknowns[k]
			}
		}
		most = max(most, share)
	}
	return unknowns
}

// aim gives what is left of a move to the driver that has the most time for it.
func (t *transcript) aim(plans []plan, v *timeline.Mover, move geom.Point, time float64) {
	var lead *plan
	for i := range plans {
		if p := &plans[i]; p.op.Gait != nil && p.op.Gait.Mover == v {
			if lead == nil || p.guess != nil && lead.guess != nil && p.guess[p.op.Duration] > lead.guess[lead.op.Duration] {
				lead = p
			}
		}
	}
	if lead == nil || lead.op.Gait.Helm != nil {
		return
	}
	for i := range plans {
		if p := &plans[i]; p != lead && p.guess != nil && p.op.Gait != nil && p.op.Gait.Mover == v {
			move = move.Sub(p.op.Move(t.Values, p.guess))
		}
	}
	o, least := lead.op, lead.op.Gait.Time(move)
	if lead.guess == nil {
		lead.guess = o.Typical(time, nil)
	}
	duration := max(lead.guess[o.Duration], min(least, time))
	if o.Gait.Strict {
		duration = min(duration, least*timeline.Slowings[o.Gait.Slowest])
	}
	lead.guess[o.Duration] = max(duration, briefest*t.Separation)
	o.Aim(move, t.Values, lead.guess)
}

const (
	// A piece is idle if it changes nothing by idleShare of a large change, or if its stretch has less than
	// crampedTime separations to spare.
	idleShare   = 5e-4
	crampedTime = 1.5
	// A thorough solve keeps pieces that do thoroughness times less.
	thoroughness = 100
)

func (t *transcript) isIdle(p plan, time float64) bool {
	o, least := p.op, idleShare
	shortest := max(o.Bounds[o.Duration].Low, t.Separation)
	if t.thorough {
		least /= thoroughness
	}
	if !t.thorough && (time < shortest+crampedTime*t.Separation || p.guess[o.Duration] < t.Separation/2) ||
		time < shortest && shortest > t.Separation {
		return true
	}
	if o.Gait != nil && o.Gait.Helm != nil {
		move := o.Move(t.Values, p.guess)
		return math.Abs(move.X) < least*t.length && math.Abs(move.Y) < least
	}
	for k, u := range p.guess {
		if k != o.Duration && math.Abs(u) > least*t.scaleOf(o, k, 0) {
			return false
		}
	}
	return o.Gait != nil || o.Scaled
}

// hasIdlePiece reports whether the solution has a piece that another solve would leave out.
func (t *transcript) hasIdlePiece() bool {
	return slices.ContainsFunc(t.pieces, func(p piece) bool {
		return p.isLaid && t.isIdle(plan{p.op, t.valuesOf(p.unknowns)}, t.Value(p.unknowns[p.op.Duration])+2*t.Separation)
	})
}

// round transcribes pieces that run together. One that cannot go slower has a duration of its own, unless it has to
// keep near another.
func (t *transcript) round(s *stretch, plans []plan) {
	bounds, guess := expr.Interval{Low: briefest * t.Separation, High: math.Inf(1)}, 0.0
	if t.exact {
		bounds.Low = t.Separation + gapMargin
	}
	own := func(o *timeline.Op, within expr.Interval) expr.Interval {
		if t.exact {
			within.Low = max(within.Low, o.Bounds[o.Duration].Low)
		}
		within.High = min(within.High, o.Bounds[o.Duration].High)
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
		t.change(p.op.Start.Changes, laid.unknowns)
		t.notePiece(laid)
		pieces = append(pieces, laid)
	}
	t.spellWith(s, duration, pieces, controls)
	for _, p := range pieces {
		t.require(&p.op.End.Numeric, p.unknowns)
		t.change(p.op.End.Changes, p.unknowns)
	}
}

// isTied reports whether a rule or a running step holds a track near another.
func (t *transcript) isTied(track *timeline.Track) bool {
	return slices.ContainsFunc(track.Rules, func(r *timeline.Rule) bool { return len(r.Tracks) > 1 && r.Guard.Holds(t.State.State, nil) }) ||
		slices.ContainsFunc(t.Running, func(o *timeline.Op) bool { return len(o.Watched) > 1 && slices.Contains(o.Watched, track) })
}

// steer makes the unknowns of a piece, but those that are given. Where one is the change in a place, the variable is
// the new place, so that each term reads few variables.
func (t *transcript) steer(p plan, duration nlp.Term, controls map[int]nlp.Term, given func(k int) nlp.Term) []nlp.Term {
	o := p.op
	unknowns := make([]nlp.Term, len(p.guess))
	for k, guess := range p.guess {
		control, known := -1, false
		if isControl(o, k) {
			control = o.Controls[k-o.Duration-1]
			if unknowns[k], known = controls[control]; known {
				continue
			}
		}
		at := slices.IndexFunc(t.aimsOf(o), func(a timeline.Aim) bool { return a.Unknown == k && t.MoverOf(a.Fluent) != nil })
		switch {
		case k == o.Duration:
			unknowns[k] = duration
		case given(k) != noTerm:
			unknowns[k] = given(k)
		case at >= 0:
			aim := t.aimsOf(o)[at]
			old := t.fluent(aim.Fluent)
			place := t.Variable(t.Value(old)+aim.Weight*guess, math.Inf(-1), math.Inf(1), t.length)
			unknowns[k] = t.Affine(0, 1/aim.Weight, t.Sub(place, old))
			// A rough solve is spared the bounds that no move across the map comes near.
			if bounds := o.Bounds[k]; !o.Scaled && (t.exact || min(-bounds.Low, bounds.High)*math.Abs(aim.Weight) < t.Extent) {
				t.within(unknowns[k], o.Bounds[k])
			}
		default:
			unknowns[k] = t.unknown(o, k, guess)
		}
		if control >= 0 {
			controls[control] = unknowns[k]
		}
	}
	return unknowns
}

func (t *transcript) within(term nlp.Term, bounds expr.Interval) {
	if !math.IsInf(bounds.Low, 0) {
		t.AtLeastZero(t.Affine(-bounds.Low, 1, term))
	}
	if !math.IsInf(bounds.High, 0) {
		t.AtLeastZero(t.Affine(bounds.High, -1, term))
	}
}
