package estimate

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// stocks follows the open fluents, other than places, that change only at steady rates, with the length of a move, or
// by fixed amounts: a charge, a clock, a fee.
type stocks struct {
	model *timeline.Model
	// on lists by track those that its operators make flow.
	on      [][]int
	rates   map[*timeline.Op][]rate
	refills map[refillKey]refill
	// isStock is false for a fluent that something changes in another way.
	isStock []bool

	entries []entry
	// latest holds by fluent its last entry, and levels its value at the end.
	latest    []int
	levels    []float64
	shortfall float64
	// worst is the entry that misses its bounds most, by worstBy.
	worst   int
	worstBy float64
}

// rate is how an operator changes a stock: by perTime while it runs, and by perLength of a move at each of the slowings.
type rate struct {
	fluent    int
	perTime   float64
	perLength [len(timeline.Slowings)]float64
}

// entry is a stretch of a stock, and the happening that ends it.
type entry struct {
	fluent, from, to int
	track            *timeline.Track
	// previous is the stock's entry before, and edge the one of the network that can make the stretch longer.
	previous, edge int
	rate           float64
	isThrottled    bool
	// room is how long the stretch may be made.
	room float64
	// node, unless none, is where the track's mover arrives, by a move that takes slowing times its least time.
	node    int
	slowing float64
	use     *rate
	// before bounds the level before the happening, which changes it to keep·level + add.
	before, after expr.Interval
	keep, add     float64
	refill        refill
	// As scheduled, the stretch lasts span and ends at a level, which both bounds allow so much.
	span, level float64
	allowed     expr.Interval
}

func (s *stocks) prepare(m *timeline.Model) {
	fluents := len(m.Task.Fluents)
	*s = stocks{model: m, on: make([][]int, len(m.Tracks)), rates: map[*timeline.Op][]rate{}, isStock: make([]bool, fluents), levels: make([]float64, fluents)}
	s.refills = map[refillKey]refill{}
	for f := range s.isStock {
		s.isStock[f] = m.IsOpen(f) && m.MoverOf(f) == nil && !math.IsNaN(m.Start().Values[f])
	}
	readsOpen := func(e *expr.Expr) bool { return e.Op == expr.Fluent && m.IsOpen(e.Index) }
	ops := slices.Clone(m.Ops)
	for _, track := range m.Tracks {
		ops = append(ops, track.Processes...)
	}
	for _, o := range ops {
		for _, e := range o.Flow {
			for _, u := range e.Updates {
				isPlain := !u.Amount.Any(readsOpen) && e.When.IsEmpty() && (o.Gait != nil || !o.IsDriver && (o.Steady && !o.Scaled || isThrottled(o)))
				s.isStock[u.Fluent] = s.isStock[u.Fluent] && (isPlain || m.IsTally(u.Fluent)) && (o.Start != nil || o.Keeps.IsEmpty())
				if isPlain && s.isStock[u.Fluent] {
					s.rates[o] = append(s.rates[o], rateOf(o, u, m.Start().Values))
					if !slices.Contains(s.on[o.Track.ID], u.Fluent) {
						s.on[o.Track.ID] = append(s.on[o.Track.ID], u.Fluent)
					}
				}
			}
		}
	}
	for _, o := range m.Ops {
		for _, snap := range o.Snaps() {
			for _, e := range snap.Changes {
				for _, u := range e.Updates {
					isPlain := !u.Amount.Any(readsOpen) && (!u.Amount.Has(expr.Param) || s.findRefill(snap, u)) && e.When.IsEmpty()
					s.isStock[u.Fluent] = s.isStock[u.Fluent] && (isPlain || m.IsTally(u.Fluent))
				}
			}
		}
	}
	for i := range s.on {
		s.on[i] = slices.DeleteFunc(s.on[i], func(f int) bool { return !s.isStock[f] })
	}
}

// isThrottled reports whether a step chooses one rate, between bounds. It is taken to run flat out.
func isThrottled(o *timeline.Op) bool {
	return o.Scaled && o.Gait == nil && len(o.Bounds) == 2 && o.Bounds[1-o.Duration].Low >= 0 && !math.IsInf(o.Bounds[1-o.Duration].High, 1)
}

func rateOf(o *timeline.Op, u task.Update, values []float64) rate {
	over := func(move geom.Point, time float64) float64 {
		unknowns := o.Typical(time, nil)
		if o.Gait != nil {
			o.Aim(move, values, unknowns)
		} else if isThrottled(o) {
			unknowns[1-o.Duration] = time * o.Bounds[1-o.Duration].High
		}
		return u.Amount.Eval(values, unknowns)
	}
	r := rate{fluent: u.Fluent}
	if o.Gait == nil || !o.IsDriver {
		r.perTime = over(geom.Point{}, 1)
	}
	for i := 0; o.Gait != nil && i < len(r.perLength); i++ {
		move := geom.Point{X: 1}
		time := o.Gait.Time(move) * timeline.Slowings[i]
		r.perLength[i] = over(move, time) - r.perTime*time
	}
	return r
}

// refill is a change by an amount that a step chooses: at most so much, and to at most some level.
type refill struct{ most, brim float64 }

type refillKey struct {
	snap   *timeline.Snap
	fluent int
}

// findRefill files an update that only adds, and reports whether it is one. It is taken to add all that it can.
func (s *stocks) findRefill(snap *timeline.Snap, u task.Update) bool {
	values, o := s.model.Start().Values, snap.Op
	if u.Assign || !(u.Amount.Eval(values, o.Utmost(u.Amount, -1, values)) >= 0) {
		return false
	}
	r := refill{u.Amount.Eval(values, o.Utmost(u.Amount, 1, values)), math.Inf(1)}
	if o.End != nil && u.Amount.Reads(expr.Param, o.Duration) {
		r.most *= min(o.Bounds[o.Duration].High, math.MaxFloat32)
	}
	for _, c := range o.Start.Numeric.And(snap.Numeric).Comparisons { // such as: level + amount ≤ capacity
		limit := expr.Normal(expr.Sum(c.Expr, expr.FluentAt(u.Fluent), u.Amount))
		if brim, alone := limit.Constant(); alone && c.Relation <= task.Above {
			r.brim = min(r.brim, brim)
		}
	}
	s.refills[refillKey{snap, u.Fluent}] = r
	return true
}

func (s *stocks) rateOf(o *timeline.Op, fluent int) *rate {
	rates := s.rates[o]
	for i := range rates {
		if rates[i].fluent == fluent {
			return &rates[i]
		}
	}
	return nil
}

// at returns the change for each unit of length at some slowing.
func (r *rate) at(slowing float64) float64 {
	i := 1
	for i < len(r.perLength)-1 && timeline.Slowings[i] < slowing {
		i++
	}
	share := (slowing - timeline.Slowings[i-1]) / (timeline.Slowings[i] - timeline.Slowings[i-1])
	return r.perLength[i-1] + share*(r.perLength[i]-r.perLength[i-1])
}

func (s *stocks) begin() {
	s.entries, s.latest = s.entries[:0], s.latest[:0]
	for range s.levels {
		s.latest = append(s.latest, none)
	}
}

func narrow(bounds *expr.Interval, levels []timeline.Level, fluent int) {
	for _, l := range levels {
		if l.Fluent == fluent {
			bounds.Low, bounds.High = max(bounds.Low, l.Low), min(bounds.High, l.High)
		}
	}
}

// bounds returns what the rules and the running steps ask of a stock.
func (e *Estimator) bounds(track *timeline.Track, fluent int) expr.Interval {
	bounds := expr.Everywhere()
	for _, r := range track.Rules {
		if len(r.Levels) > 0 && r.Guard.Holds(e.walker.State.State, nil) {
			narrow(&bounds, r.Levels, fluent)
		}
	}
	for _, o := range e.walker.Running {
		narrow(&bounds, o.Levels, fluent)
	}
	return bounds
}

// enterStocks adds the stretches that end at a happening.
func (e *Estimator) enterStocks(i int) {
	w, s := e.walker, &e.stocks
	for _, group := range w.Groups {
		for _, track := range group {
			for _, f := range s.on[track.ID] {
				n := entry{fluent: f, track: track, from: w.Last[track.ID], to: i, previous: s.latest[f], node: none, slowing: 1, keep: 1}
				n.before, n.room = e.bounds(track, f), math.Inf(1)
				narrow(&n.before, e.list[i].Levels, f)
				for _, o := range track.Processes {
					if r := s.rateOf(o, f); r != nil && o.Invariant.Holds(w.State.State, nil) {
						n.rate += r.perTime
					}
				}
				for _, o := range w.Running {
					if o.Track != track {
						continue
					}
					if r := s.rateOf(o, f); r != nil && r.perTime != 0 {
						n.isThrottled = n.isThrottled || isThrottled(o)
						n.rate, n.room = n.rate+r.perTime, min(n.room, e.lasts[w.Started[o.ID]].High)
					}
				}
				for _, v := range track.Movers {
					if at := e.tours[v.ID].last; e.nodes[at].first == i && e.nodes[at].by != nil && n.use == nil {
						n.node, n.use = at, s.rateOf(e.nodes[at].by, f)
						narrow(&n.before, e.nodes[at].by.Levels, f)
					}
				}
				if n.rate != 0 {
					n.edge, e.edges = len(e.edges), append(e.edges, edge{from: n.from})
				}
				s.latest[f], s.entries = len(s.entries), append(s.entries, n)
			}
		}
	}
}

// leaveStocks gives the entries from some index on the changes of their happening, and the bounds after it.
func (e *Estimator) leaveStocks(i, first int) {
	s := &e.stocks
	for k := first; k < len(s.entries); k++ {
		s.entries[k].after = e.bounds(s.entries[k].track, s.entries[k].fluent)
	}
	for _, effect := range e.list[i].Changes {
		for _, u := range effect.Updates {
			refill, isRefill := s.refills[refillKey{e.list[i].Snap, u.Fluent}]
			if !s.isStock[u.Fluent] || u.Amount.Has(expr.Param) && (!isRefill || e.model.IsTally(u.Fluent)) {
				continue
			}
			if s.latest[u.Fluent] < first {
				n := entry{fluent: u.Fluent, from: i, to: i, previous: s.latest[u.Fluent], node: none, keep: 1, before: expr.Everywhere(), after: expr.Everywhere()}
				s.latest[u.Fluent], s.entries = len(s.entries), append(s.entries, n)
			}
			n := &s.entries[s.latest[u.Fluent]]
			if isRefill {
				n.refill = refill
			} else if n.add += u.Amount.Eval(e.walker.Values, nil); u.Assign {
				n.keep = 0
			}
		}
	}
}

// IsBlind reports whether the estimate leaves out some fluent that matters.
func (e *Estimator) IsBlind() bool { return e.isBlind }

func (e *Estimator) findBlindness() bool {
	for f, isStock := range e.stocks.isStock {
		isHeading := func(o *timeline.Op) bool { return o.Gait != nil && o.Gait.Helm != nil && o.Gait.Helm.Heading == f }
		if !isStock && !slices.ContainsFunc(e.model.Ops, isHeading) && e.model.IsOpen(f) && e.model.MoverOf(f) == nil && e.model.Setters[f] == nil && e.model.Task.Matters(f) &&
			!slices.ContainsFunc(e.dials, func(d *dial) bool { return d.fluent == f }) {
			return true
		}
	}
	return slices.ContainsFunc(e.model.Movers, func(v *timeline.Mover) bool { return len(v.Hops) > 0 || slices.ContainsFunc(v.Ops, e.varies) })
}

// varies reports whether an operator may move otherwise than it was sampled to in the initial state.
func (e *Estimator) varies(o *timeline.Op) bool {
	isChanged := func(leaf *expr.Expr) bool { return leaf.Op == expr.Fluent && len(e.model.Writers[leaf.Index]) > 0 }
	amounts := slices.Concat(o.Limits, o.Rigid, []*expr.Expr{o.Amount(o.Gait.Mover.X), o.Amount(o.Gait.Mover.Y)})
	return len(o.Flow) > 1 || slices.ContainsFunc(amounts, func(amount *expr.Expr) bool { return amount.Any(isChanged) })
}

func (s *stocks) write(values []float64) {
	for f, isStock := range s.isStock {
		if isStock {
			values[f] = s.levels[f]
		}
	}
}
