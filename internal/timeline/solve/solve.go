// Package solve chooses all the numbers of a list of happenings together: their times, the steps' parameters and
// durations, and the drivers' pieces.
//
// A rough solve lets a driver run in every stretch for as short or long a time as it likes, with no separation between its
// pieces, and drops its least speed. That is mostly a convex problem, and its optimum is what lists are compared by.
// An exact solve then keeps only the pieces that do something, and states all that the language asks.
package solve

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
	"github.com/mxplan/mxplan/internal/work"
)

// Result is where a solve ended.
type Result struct {
	timeline.Draft
	// Cost is infinite unless all conditions are met.
	Cost float64
	// Violation measures all that is left unmet, relative to its size. It is 0 if the solve was cut off.
	Violation float64
	Wants     []timeline.Want
	// Idle lists the starts of the steps that do next to nothing in a rough solve, not counting bends and ambient literals.
	Idle []int
	// Steps is the plan of an exact solve. Until is the time at which it reaches the goal, which may be after its last step.
	Steps []task.Step
	Until float64
}

// Found reports whether all conditions are met.
func (r *Result) Found() bool { return !math.IsInf(r.Cost, 1) }

// Solver holds the memory of one goroutine.
type Solver struct {
	ctx   context.Context
	model *timeline.Model
	meter *work.Meter
	// IsHasty takes the first solution, where drawing the lines again would gain a little.
	IsHasty bool
	// Measures expects a rough solve to fail, and has it find out soon by how much.
	Measures bool

	transcript
	usualSight float64
	hasHelm    bool
}

// New returns a solver that charges its work to a meter.
func New(ctx context.Context, m *timeline.Model, meter *work.Meter) *Solver {
	s := &Solver{ctx: ctx, model: m, meter: meter, usualSight: 1}
	s.transcript = transcript{Walker: m.NewWalker(), normal: map[*expr.Expr]*expr.Expr{}, aims: map[*timeline.Op][]timeline.Aim{}}
	for _, track := range m.Tracks {
		if m.IsInCrowd(track) {
			s.crowd++
		}
	}
	s.hasHelm = slices.ContainsFunc(m.Ops, func(o *timeline.Op) bool { return o.Gait != nil && o.Gait.Helm != nil })
	return s
}

const (
	roughAccuracy, roughFeasibility = 1e-5, 1e-5
	exactAccuracy, exactFeasibility = 1e-7, 2e-8
	// Lines round walls are drawn again up to mostRounds times, for as long as that gains roundGain of the cost.
	mostRounds = 6
	roundGain  = 1e-3
	// A spell that is integrated gets more steps up to mostGrowths times.
	mostGrowths = 8
	// A solve with such lines goes on if it is within hope of the cutoff.
	hope = 0.03
	// If a solve moves through a wall that had no line, it is repeated with lines for walls widening times as far.
	// The next solve starts with narrowing times the sight of the last.
	widening, narrowing, widestSight = 1.5, 0.9, 10
	// workPerNode turns the optimiser's count into work.
	workPerNode = 1
)

// Rough solves a draft without the separations between pieces. It may give up once the cost seems above the cutoff.
func (s *Solver) Rough(d timeline.Draft, cutoff float64) Result {
	return s.rounds(d, fidelity{}, cutoff)
}

// Exact solves a draft that a rough solve returned, and writes out its steps. Each inequality is met with a margin, as a
// share of its size.
func (s *Solver) Exact(d timeline.Draft, margin float64) Result {
	d = cut(d)
	best := s.rounds(d, fidelity{exact: true, margin: margin}, math.Inf(1))
	if !best.Found() {
		best = s.rounds(d, fidelity{exact: true, margin: margin, thorough: true}, math.Inf(1))
	}
	return best
}

// fidelity says how a draft is transcribed.
type fidelity struct {
	exact bool
	// thorough keeps pieces that do very little.
	thorough bool
	// again says that a solve has stalled very near its constraints, which now get some margin.
	again  bool
	margin float64
	// sight scales the distance within which a wall gets a line.
	sight float64
	// wary scales it further for the passes that have met one.
	wary map[int]float64
}

func (s *Solver) rounds(d timeline.Draft, how fidelity, cutoff float64) Result {
	best := Result{Cost: math.Inf(1)}
	how.sight, how.wary = s.usualSight, map[int]float64{}
	defer func() { s.usualSight = max(how.sight*narrowing, 1) }()
	for round, growths := 0, 0; round < mostRounds && s.ctx.Err() == nil; round++ {
		d = s.knotted(d, best.Found() && !how.exact)
		r := s.once(d, how, cutoff+hope*math.Abs(cutoff)*float64(min(len(s.model.Ambient)+s.walls(), 1)))
		switch {
		case r.List != nil && s.isCapped() && growths < mostGrowths:
			d, growths, round = r.Draft, growths+1, round-1
			continue
		case !r.Found() && r.List != nil && !how.again: // a fresh start from where it stalled often gets there
			d, how.again = r.Draft, true
			continue
		case !r.Found():
			if !best.Found() {
				return r
			}
			return best
		case s.passesThrough():
			how.sight = min(how.sight*widening, widestSight)
			continue
		case s.outrunsAmbient(r.Until) || s.missesTimetable():
			d = r.Draft
			continue
		}
		gain := best.Cost - r.Cost
		if gain > 0 {
			best = r
		}
		mayGain := s.lines > 0 || how.exact && s.hasIdlePiece() || len(s.model.Ambient) > 0 && !how.exact
		if !mayGain || s.IsHasty || gain < roundGain*math.Abs(r.Cost) || round > 0 && r.Cost-gain > cutoff {
			break
		}
		d = r.Draft
		clear(how.wary)
	}
	return best
}

func (s *Solver) walls() (count int) {
	for _, v := range s.model.Movers {
		for _, b := range v.Barriers {
			count += len(b.Walls)
		}
	}
	return count + len(s.model.Separations)
}

func (s *Solver) once(d timeline.Draft, how fidelity, cutoff float64) Result {
	if how.again && how.exact {
		how.margin = max(how.margin, stalledMargin)
	}
	if !s.transcribe(d, how) {
		return Result{Cost: math.Inf(1), Violation: math.MaxFloat64}
	}
	settings := nlp.Settings{Accuracy: roughAccuracy, Feasibility: roughFeasibility, Relative: true, Iterations: roughIterations}
	if how.exact {
		settings = nlp.Settings{Accuracy: exactAccuracy, Feasibility: exactFeasibility}
	}
	if how.again && how.exact {
		settings.Feasibility, settings.Relative = stalledMargin/(2*forgiveness), true
	}
	settings.Chained = s.hasHelm
	settings.Persist = s.Measures && !how.exact && !how.again
	settings.HasCutoff, settings.Cutoff = !math.IsInf(cutoff, 1), cutoff
	summary := s.Solve(s.ctx, settings)
	s.meter.Charge(workPerNode * summary.Work)
	cost := s.Value(s.cost)
	s.learnScales()
	switch shortfall := s.Shortfall(); {
	case summary.Status == nlp.CutOff || summary.Status == nlp.Strained:
		return Result{Cost: math.Inf(1)}
	case math.IsNaN(cost + summary.Judged + shortfall):
		return Result{Cost: math.Inf(1), Violation: math.MaxFloat64}
	case summary.Judged > nearMiss && !s.isCapped():
		return Result{Cost: math.Inf(1), Violation: shortfall, Wants: s.wants(), Idle: s.idleSteps()}
	case summary.Judged > forgiveness*settings.Feasibility:
		return Result{Draft: s.solved(d), Cost: math.Inf(1), Violation: shortfall}
	}
	r := Result{Draft: s.solved(d), Cost: cost, Idle: s.idleSteps(), Until: rounded(s.Value(s.times[len(s.times)-1]))}
	if how.exact {
		r.Steps = s.steps()
	}
	return r
}

const (
	roughIterations = 150
	// forgiveness is the multiple of the feasibility asked for that is still taken for a solution.
	forgiveness = 10
	// A solve that ends within nearMiss is tried again. An exact one then has a margin of stalledMargin.
	nearMiss, stalledMargin = 2e-3, 1e-6
)
