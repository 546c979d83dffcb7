package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// current is one operator's part in what flows through a spell: its amounts, times a share unless that is noTerm.
type current struct {
	op       *timeline.Op
	updates  []task.Update
	unknowns []nlp.Term
	share    nlp.Term
}

// moment is a state at a time. The hull of two or three of them holds the way from the first to the last.
type moment struct {
	time  nlp.Term
	terms []nlp.Term
}

func (t *transcript) spell(s *stretch, length nlp.Term, pieces []piece) {
	t.spellWith(s, length, pieces, map[int]nlp.Term{})
}

// spellWith lets some time pass in which the pieces run, and states all that must hold through it.
func (t *transcript) spellWith(s *stretch, length nlp.Term, pieces []piece, controls map[int]nlp.Term) {
	var currents []current
	for _, p := range pieces {
		facts := slices.Clone(t.Facts) // its flow may read what its start found
		task.Apply(p.op.Start.Logic, nil, task.State{Facts: t.Facts, Values: slices.Clone(t.Values)})
		currents = append(currents, t.currentOf(p.op, p.unknowns, noTerm))
		copy(t.Facts, facts)
	}
	for _, o := range s.steady {
		currents = append(currents, t.steadyCurrent(s, o, length, controls))
	}
	began, integrate := s.now, t.rungeKutta
	steps := t.stepsFor(currents, length)
	if steps == 0 && slices.ContainsFunc(currents, isArc) {
		steps, integrate = t.arcsFor(currents), t.followArcs
	}
	s.now = t.Add(s.now, length)
	for step := 1; step <= max(steps, 1) && (len(currents) > 0 || t.draft.Apart); step++ {
		before := slices.Clone(t.terms)
		timeAt := func(done float64) nlp.Term {
			return t.Linear(0, []float64{1, done / float64(max(steps, 1))}, []nlp.Term{began, length})
		}
		hull := []moment{{timeAt(float64(step - 1)), before}}
		if steps == 0 {
			slopes := t.slopes(currents)
			t.advance(before, slopes, 1)
			for _, s := range slopes {
				t.noteDeed(s.op, s.fluent, s.change)
			}
		} else {
			hull = append(hull, moment{timeAt(float64(step) - 0.5), integrate(before, currents, 1/float64(steps))})
		}
		hull = append(hull, moment{timeAt(float64(step)), t.terms})
		t.keepThrough(s, hull, pieces, length)
		for _, track := range s.group {
			for _, v := range track.Movers {
				if t.placeOf(v) == t.placeIn(v, before) {
					continue
				}
				if step == 1 {
					t.waypoints[v.ID] = append(t.waypoints[v.ID], waypoint{time: began, at: t.placeIn(v, before)})
				}
				t.noteWaypoint(v, hull[len(hull)-1].time, false)
			}
		}
	}
}

func (t *transcript) currentOf(o *timeline.Op, unknowns []nlp.Term, share nlp.Term) current {
	c := current{op: o, unknowns: unknowns, share: share}
	for i := range o.Flow {
		if e := &o.Flow[i]; e.When.IsEmpty() || t.decide(&e.When, unknowns) {
			c.updates = append(slices.Clip(c.updates), e.Updates...)
		}
	}
	return c
}

// steadyCurrent returns the part in a spell of a process or a running step.
func (t *transcript) steadyCurrent(s *stretch, o *timeline.Op, length nlp.Term, controls map[int]nlp.Term) current {
	if o.Start == nil {
		return t.currentOf(o, []nlp.Term{length}, noTerm)
	}
	own := t.unknowns[o.ID]
	share := func() nlp.Term { return t.Apply(expr.Div, length, own[o.Duration]) }
	switch {
	case len(o.Controls) > 0 || !t.exact && o.OnlyFlows:
	case !o.Steady && s.isWhole && s.from == t.Started[o.ID] && t.draft.List[s.to].Snap == o.End:
		return t.currentOf(o, own, noTerm)
	case !o.Steady:
		return t.currentOf(o, own, share())
	default:
		unknowns := slices.Clone(own)
		unknowns[o.Duration] = length
		return t.currentOf(o, unknowns, noTerm)
	}
	from := t.Value(s.now)
	p := plan{o, t.spent(o, from, from+t.Value(length))}
	if p.guess == nil {
		p.guess = o.Typical(t.Value(length), nil)
	}
	if o.Gait != nil {
		v := o.Gait.Mover
		p.guess[o.Duration] = t.Value(length)
		o.Aim(t.draft.Paths[v.ID].Until(from+t.Value(length)).Sub(t.valueOf(t.placeOf(v))), t.Values, p.guess)
	}
	unknowns := t.steer(p, length, controls, func(k int) nlp.Term {
		switch {
		case t.isSteerable(o, k):
			return noTerm
		case o.Scaled:
			return t.Apply(expr.Mul, own[k], share())
		default:
			return own[k]
		}
	})
	t.limit(o, unknowns, true, func(e *expr.Expr) bool { return t.readsSteerable(o, e) })
	t.notePiece(piece{op: o, start: s.now, unknowns: unknowns, sets: true})
	return t.currentOf(o, unknowns, noTerm)
}

// slope is the change in a fluent over a whole spell, if the rates stayed as they are.
type slope struct {
	op     *timeline.Op
	fluent int
	change nlp.Term
}

func (t *transcript) slopes(currents []current) (slopes []slope) {
	for _, c := range currents {
		for _, u := range c.updates {
			change := t.term(u.Amount, c.unknowns)
			if c.share != noTerm {
				change = t.Apply(expr.Mul, change, c.share)
			}
			slopes = append(slopes, slope{c.op, u.Fluent, change})
		}
	}
	return slopes
}

// advance sets the state to an earlier one plus a multiple of some slopes.
func (t *transcript) advance(from []nlp.Term, slopes []slope, by float64) {
	copy(t.terms, from)
	for _, s := range slopes {
		t.terms[s.fluent] = t.Linear(0, []float64{1, by}, []nlp.Term{t.fluent(s.fluent), s.change})
	}
}

// rungeKutta takes one step of the classical method of order four. It returns the state that half a step along the
// first tangent leads to, which is the middle control point of the curve, taken as a parabola.
func (t *transcript) rungeKutta(before []nlp.Term, currents []current, h float64) (control []nlp.Term) {
	var stages [4][]slope
	for i, reach := range [...]float64{h / 2, h / 2, h, 0} {
		stages[i] = t.slopes(currents)
		if t.advance(before, stages[i], reach); i == 0 {
			control = slices.Clone(t.terms)
		}
	}
	for k, s := range stages[0] {
		terms := []nlp.Term{t.fluent(s.fluent), s.change, stages[1][k].change, stages[2][k].change, stages[3][k].change}
		t.terms[s.fluent] = t.Linear(0, []float64{1, h / 6, h / 3, h / 3, h / 6}, terms)
	}
	return control
}

const (
	// A spell gets a step for each roughBend, or exactBend, by which its slopes change relative to their size. The
	// error of a step is then about a hundredth of its fifth power.
	roughBend, exactBend  = 0.7, 0.1
	leastSteps, mostSteps = 2, 64
	// A solve may make the steps mostStrain times as long as that. If it does, it is repeated with more.
	mostStrain = 2.5
)

// stepsFor returns the number of Runge-Kutta steps for a spell, which is 0 if no rate but an arc's reads what flows.
func (t *transcript) stepsFor(currents []current, length nlp.Term) int {
	flows := func(e *expr.Expr) bool {
		return e.Op == expr.Fluent && slices.ContainsFunc(currents, func(c current) bool {
			return slices.ContainsFunc(c.updates, func(u task.Update) bool { return u.Fluent == e.Index })
		})
	}
	feedsBack := func(c current) bool {
		turnsToo := func(other current) bool {
			return other.op != c.op && slices.Contains(t.Task.Written(other.op.Flow), c.op.Gait.Helm.Heading)
		}
		if isArc(c) && !slices.ContainsFunc(currents, turnsToo) {
			return false
		}
		return slices.ContainsFunc(c.updates, func(u task.Update) bool { return u.Amount.Any(flows) })
	}
	if !slices.ContainsFunc(currents, feedsBack) {
		return 0
	}
	const probe = 1e-3
	before, first := slices.Clone(t.terms), t.slopes(currents)
	for _, s := range first { // each fluent moves by its own part, lest parts that cancel hide how stiff they are
		t.terms[s.fluent] = t.Affine(probe*math.Abs(t.Value(s.change)), 1, t.fluent(s.fluent))
	}
	size, bend := 0.0, 0.0
	for k, s := range t.slopes(currents) {
		size, bend = size+math.Abs(t.Value(first[k].change)), bend+math.Abs(t.Value(s.change)-t.Value(first[k].change))/probe
	}
	copy(t.terms, before)
	each := roughBend
	if t.exact {
		each = exactBend
	}
	if !(size > 0 && bend > 0) {
		return leastSteps
	}
	steps := min(leastSteps+math.Floor(bend/size/each), mostSteps)
	if longest := t.Value(length) * steps * each * mostStrain * size / bend; steps < mostSteps && !t.IsConstant(length) {
		t.caps = append(t.caps, t.Affine(1, -1/longest, length))
		t.AtLeastZero(t.caps[len(t.caps)-1])
	}
	return int(steps)
}

// isCapped reports whether a spell has become as long as its steps allow.
func (t *transcript) isCapped() bool {
	const tight = 0.05
	return slices.ContainsFunc(t.caps, func(room nlp.Term) bool { return t.Value(room) < tight })
}

// keepThrough states the rules, the invariants, the barriers and the separations over a steady change from an earlier state.
func (t *transcript) keepThrough(s *stretch, hull []moment, pieces []piece, length nlp.Term) {
	before := hull[0].terms
	for _, r := range t.rulesInForce(s.group) {
		t.keep(&r.Keeps, nil, before)
	}
	for _, o := range t.Running {
		if len(o.Watched) > 0 && slices.Contains(s.group, o.Watched[0]) {
			t.keep(&o.Keeps, t.unknowns[o.ID], before)
		}
	}
	loose := make([]bool, len(t.Movers))
	for _, p := range pieces {
		t.keep(&p.op.Keeps, p.unknowns, before)
		if p.op.Gait != nil {
			loose[p.op.Gait.Mover.ID] = p.unknowns[p.op.Duration] != length
			t.avoidWalls(p.op, hull)
		}
	}
	for _, o := range s.steady {
		if o.Gait != nil {
			t.avoidWalls(o, hull)
		}
	}
	for i := 0; t.draft.Apart && i < len(t.Separations); i++ {
		if apart := t.Separations[i]; slices.Contains(s.group, apart.A.Track) && apart.Guard.Holds(t.State.State, nil) {
			t.keepApart(apart, hull, loose[apart.A.ID] || loose[apart.B.ID])
		}
	}
}
