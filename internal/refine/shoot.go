package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// shootingRounds bounds those in which a shot takes in the obstacles that it has come near.
	shootingRounds = 12
	// A shot that cannot meet its conditions gets twice the reach, up to mostWidenings times.
	mostWidenings = 2
	stuckShare    = 0.9
	// A pinned state may be off by pinShare of a stride, which leaves the barrier some room.
	pinShare = 0.05
)

// Shoot optimises a draft whose steps may have a Pace, and so make no plan. It returns the guess reached,
// with the state after each steering step, and its cost, which is infinite unless it meets all conditions.
// The violation then says how far it is from that.
func (r *Refiner) Shoot(d skeleton.Draft, pacing Pacing, care Care) (_ skeleton.Guess, cost, violation float64) {
	l, t := &layout{Draft: skeleton.Draft{Stops: d.Stops, Guess: slices.Clone(d.Guess)}}, r.transcriber
	if _, flaw := r.seed(l); flaw != nil {
		return l.Guess, math.Inf(1), math.Inf(1)
	}
	t.begin(l, Rough, nil)
	t.pacing, t.isTrusting = pacing, false
	settings := nlp.Settings{
		Accuracy: accuracy[care], Feasibility: shotFeasibility, Relative: true,
		Patient: true, Chained: true, Weight: shotWeight, Warm: pacing.IsNear, Iterations: shotIterations,
	}
	cost, violation = math.Inf(1), math.Inf(1)
	for round, widenings := 0, 0; round < shootingRounds; round++ {
		summary, provisional := t.solve(r.ctx, settings)
		r.meter.Charge(summary.Work + workPerTranscription)
		if !(summary.Judged <= shotFeasibility) || r.ctx.Err() != nil {
			// More reach is no help if it has not been.
			isStuck := summary.Violation > stuckShare*violation
			violation = summary.Violation
			if widenings++; !provisional || !t.isTrusting || isStuck || widenings > mostWidenings || r.ctx.Err() != nil {
				return l.Guess, math.Inf(1), violation
			}
			t.avoider.tighten(true)
			settings.Warm, cost = false, math.Inf(1)
			continue
		}
		before := cost
		cost = t.program.Value(t.cost)
		if !provisional || math.Abs(before-cost) < shotGain*math.Abs(cost) {
			break
		}
		settings.Warm = true
	}
	return l.Guess, cost, violation
}

const (
	// A shot is only a start for a refinement, so it may be off by shotFeasibility of a stride, and ends once
	// a round changes its cost by less than shotGain.
	shotFeasibility = 1e-3
	// A solve that needs more than shotIterations is dearer than a fresh start.
	shotIterations = 150
	// With the cost at its full weight, every step would first cut its corner and only then be called back.
	shotWeight = 0.03
	shotGain   = 1e-2
)

// Pacing says how free the paces of a shot are: within a Range, and equal over so many Steps of one operator.
type Pacing struct {
	Range expr.Interval
	Steps int
	// IsNear says that the draft is all but optimal already.
	IsNear bool
	// IsPinned keeps the state after the last anchored step as it is guessed, as for a part of a longer plan.
	IsPinned bool
}

// paceOf returns the factor on a step's change: a variable if it has a Pace, and else none.
func (t *transcriber) paceOf(start *skeleton.Start) nlp.Term {
	p, stops := t.program, t.layout.Stops
	switch {
	case start.Pace == 0:
		return noTerm
	case p.stop > 0 && stops[p.stop-1].Op == stops[p.stop].Op && t.paced < t.pacing.Steps:
		// A variable for each step, and not one for all, keeps the Newton matrix a band.
		t.pace, t.paced = p.Anchor(t.pace, start.Pace, t.pacing.Range, 0), t.paced+1
	default:
		t.pace, t.paced = p.Variable(start.Pace, t.pacing.Range.Low, t.pacing.Range.High, start.Pace), 1
	}
	p.report(t.pace, &start.Pace)
	return t.pace
}

// stridesOf returns the most that each fluent changes between two anchored steps.
func stridesOf(guess skeleton.Guess) (strides []float64) {
	var before []float64
	for _, start := range guess {
		if start.After == nil {
			continue
		}
		if before == nil {
			before, strides = start.After, make([]float64, len(start.After))
		}
		for f, value := range start.After {
			if change := math.Abs(value - before[f]); change > strides[f] {
				strides[f] = change
			}
		}
		before = start.After
	}
	return strides
}

// paced returns what a fluent becomes if the step's clock runs at some pace. A value that owes nothing
// to the last one stays as it is.
func (s *symbolic) paced(u task.Update, amount, pace nlp.Term) nlp.Term {
	p := s.program
	switch {
	case !u.Assign:
		return p.Apply(expr.Mul, pace, amount)
	case u.Amount.Reads(expr.Fluent, u.Fluent):
		before := p.Shorten(s.fluent(u.Fluent, &s.before))
		return p.Add(before, p.Apply(expr.Mul, pace, p.Sub(amount, before)))
	default:
		return amount
	}
}

// isHindered reports whether a point has anything to keep out of.
func (t *transcriber) isHindered(point *structure.Point) bool {
	return slices.ContainsFunc(point.Barriers, func(b *structure.Barrier) bool { return len(b.Obstacles) > 0 }) ||
		slices.ContainsFunc(t.catalog.Unrouted, func(h *structure.Hazard) bool { return h.Swept && point.IsAmong(h.Reads) })
}

// anchor starts each fluent that a step has changed at its guess, as a variable of its own that an equation
// ties to the step. That is multiple shooting: the guess need not be where the steps lead. A point
// stays within the reach in which obstacles are heeded, which is a trust region.
func (t *transcriber) anchor(op *skeleton.Operator, start *skeleton.Start) {
	p, s := t.program, t.state
	start.After = slices.Clone(start.After)
	isLast := t.pacing.IsPinned && !slices.ContainsFunc(t.layout.Guess[p.stop+1:], func(s skeleton.Start) bool { return s.After != nil })
	for _, f := range op.Writes {
		if !s.task.IsGuarded(f) {
			continue
		}
		if !s.changed(f) {
			// A conditional effect has left it where it was, whatever the guess says.
			if start.After[f] = s.now.Values[f]; p.IsConstant(s.fluent(f, &s.now)) {
				continue
			}
		}
		radius := math.Inf(1)
		if point := t.catalog.Points.Of(f); point != nil && t.isHindered(point) {
			radius, t.avoider.provisional, t.isTrusting = t.avoider.reach*reachOfLeg*t.catalog.Scales.Length, true, true
		}
		if isLast && t.strides[f] > 0 {
			radius = pinShare * t.strides[f]
		}
		s.set(f, p.Anchor(s.fluent(f, &s.now), start.After[f], expr.Interval{Low: start.After[f] - radius, High: start.After[f] + radius}, t.strides[f]))
		p.report(s.fluent(f, &s.now), &start.After[f])
	}
}
