package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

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
