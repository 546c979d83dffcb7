package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/timeline"
)

// begin makes the unknowns of a step.
func (t *transcript) begin(o *timeline.Op, i int) {
	from, to := t.guessAt(i), t.guessAt(i)
	if o.End != nil {
		to = t.guessAt(i + slices.IndexFunc(t.draft.List[i:], func(h timeline.Happening) bool { return h.Snap == o.End }))
	}
	guess, nearest := o.Typical(to-from, nil), math.Inf(1)
	for _, p := range t.draft.Pieces {
		if p.Op == o && p.IsStep && math.Abs(p.Start-from) < nearest {
			nearest = math.Abs(p.Start - from)
			copy(guess, p.Unknowns)
		}
	}
	duration := noTerm
	if o.End != nil {
		bounds := o.Bounds[o.Duration]
		if !o.Steady {
			bounds.Low = min(max(bounds.Low, t.Separation), bounds.High)
		}
		guess[o.Duration] = bounds.Clamp(to - from)
		duration = t.Variable(guess[o.Duration], bounds.Low, bounds.High, t.period)
	}
	if o.Gait != nil && o.Gait.Helm == nil {
		path := t.draft.Paths[o.Gait.Mover.ID]
		o.Aim(path.Until(to).Sub(path.Until(from)), t.Values, guess)
	}
	if spent := t.spent(o, from, to); spent != nil && o.Scaled && len(o.Controls) == 0 && o.Gait == nil {
		copy(guess[:o.Duration], spent)
	}
	unknowns := make([]nlp.Term, len(guess))
	for k := range unknowns {
		switch {
		case o.End != nil && k == o.Duration:
			unknowns[k] = duration
		case t.isSteerable(o, k) || t.isRelaxed(o):
			unknowns[k] = t.Constant(0)
		default:
			unknowns[k] = t.unknown(o, k, guess[k])
		}
	}
	t.limit(o, unknowns, true, func(e *expr.Expr) bool { return !t.readsSteerable(o, e) && !t.isRelaxed(o) })
	t.unknowns[o.ID] = unknowns
	t.notePiece(piece{op: o, start: t.times[i], unknowns: unknowns, isStep: true})
}

func isControl(o *timeline.Op, unknown int) bool {
	return unknown > o.Duration && unknown <= o.Duration+len(o.Controls)
}

// isSteerable reports whether one of a step's unknowns takes a value of its own in each spell. A control does. In a rough
// solve so does a rate that only the flow reads, which keeps the problem convex.
func (t *transcript) isSteerable(o *timeline.Op, unknown int) bool {
	return isControl(o, unknown) || !t.exact && o.OnlyFlows && unknown != o.Duration
}

func (t *transcript) readsSteerable(o *timeline.Op, e *expr.Expr) bool {
	return e.Any(func(leaf *expr.Expr) bool { return leaf.Op == expr.Param && t.isSteerable(o, leaf.Index) })
}

// unknown adds a variable for one of an operator's unknowns.
func (t *transcript) unknown(o *timeline.Op, k int, guess float64) nlp.Term {
	bounds := o.Bounds[k]
	if bounds.Low == bounds.High && o.Scaled {
		return t.Constant(0) // it has been replaced by its value
	}
	scale := t.scaleOf(o, k, guess)
	if o.Scaled {
		bounds = expr.Everywhere()
	}
	return t.Variable(guess, bounds.Low, bounds.High, scale)
}

func (t *transcript) scaleOf(o *timeline.Op, k int, guess float64) float64 {
	for _, aim := range t.aimsOf(o) {
		if aim.Unknown == k && t.MoverOf(aim.Fluent) != nil {
			return t.length / math.Abs(aim.Weight)
		}
	}
	if o.Gait != nil && o.Gait.Helm != nil && o.Scaled {
		unknowns := make([]float64, len(o.Bounds))
		unknowns[o.Duration], unknowns[k] = math.SmallestNonzeroFloat32, 1
		if move := o.Move(t.Values, unknowns); move.Length() > 0 { // a large turn is a radian
			return 1 / max(math.Abs(move.X)/t.length, math.Abs(move.Y))
		}
	}
	scale := o.Bounds[k].High - o.Bounds[k].Low
	if math.IsInf(scale, 1) || scale == 0 {
		return max(math.Abs(guess), t.length)
	}
	if o.Scaled {
		return scale * t.period
	}
	return scale
}

func (t *transcript) aimsOf(o *timeline.Op) []timeline.Aim {
	aims, known := t.aims[o]
	if !known {
		aims = o.Aims()
		t.aims[o] = aims
	}
	return aims
}

// limitMargin is by how much an exact solve meets a limit on totals, which is divided by a short duration when it is judged.
const limitMargin = 1e-7

// limit states those of an operator's limits that pass a test. Unless it is strict, it states the ceilings alone.
func (t *transcript) limit(o *timeline.Op, unknowns []nlp.Term, strict bool, wanted func(*expr.Expr) bool) {
	limits, rigid := o.Limits, o.Rigid
	if !strict && o.Gait != nil {
		limits, rigid = o.Gait.Ceilings, nil
	}
	for _, e := range limits {
		if wanted(e) {
			limit := t.term(e, unknowns)
			if t.exact && o.Scaled && !t.IsConstant(limit) {
				limit = t.Affine(-limitMargin, 1, limit)
			}
			t.AtLeastZero(limit)
		}
	}
	for _, e := range rigid {
		if wanted(e) {
			t.Zero(t.term(e, unknowns))
		}
	}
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
