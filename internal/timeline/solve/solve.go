// Package solve chooses all the numbers of a list of happenings together: their times, the steps' parameters and
// durations, and the drivers' pieces.
//
// A rough solve lets a driver run in every stretch for as short a time as it likes, with no separation between its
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
		return Result{Cost: math.Inf(1), Violation: shortfall, Wants: s.wants()}
	case summary.Judged > forgiveness*settings.Feasibility:
		return Result{Draft: s.solved(d), Cost: math.Inf(1), Violation: shortfall}
	}
	r := Result{Draft: s.solved(d), Cost: cost, Until: rounded(s.Value(s.times[len(s.times)-1]))}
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

// outrunsAmbient reports whether a rough plan has come to end after an ambient literal that its list left out.
func (s *Solver) outrunsAmbient(end float64) bool {
	return slices.ContainsFunc(s.model.Ambient, func(a *timeline.Snap) bool {
		return a.Op.Time < end-s.model.Separation && !slices.ContainsFunc(s.draft.List, func(h timeline.Happening) bool { return h.Snap == a })
	})
}

// knotted returns a draft in order of time, with a bend at each turn of a path, and the ambient literals up to its end.
// If it crosses, the happenings that have come up against such a literal are put on its other side, where they may gain.
func (s *Solver) knotted(d timeline.Draft, crosses bool) timeline.Draft {
	goal := d.List[len(d.List)-1]
	goal.Time = max(goal.Time, s.model.Separation) // so that there is some time to scale
	list := slices.Clone(d.List[:len(d.List)-1])
	for _, a := range s.model.Ambient {
		at := slices.IndexFunc(list, func(h timeline.Happening) bool { return h.Snap == a })
		if at >= 0 && a.Op.Time < goal.Time-s.model.Separation {
			list[at].Time = a.Op.Time
			if crosses {
				list[at].Time += s.crossing(list, at)
			}
		} else if at >= 0 { // the plan may gain by ending sooner
			list = slices.Delete(list, at, at+1)
		} else if a.Op.Time < goal.Time {
			list = append(list, timeline.Happening{Snap: a, Time: a.Op.Time})
		}
	}
	d.Paths = slices.Clone(d.Paths)
	for i, v := range s.model.Movers {
		d.Paths[i] = withinReach(d.Paths[i], v)
		for k := range d.Paths[i] {
			if w := &d.Paths[i][k]; w.Turn {
				list, w.Turn = append(list, timeline.Happening{Snap: v.Track.Bend, Time: min(w.Time, goal.Time)}), false
			}
		}
	}
	timeline.SortByTime(list)
	for i := range list {
		if h := &list[i]; h.Op != nil && h.Op.IsAmbient {
			h.Time = h.Op.Time
		}
	}
	d.List = append(list, goal)
	return d
}

// crossing returns by how much to shift a literal of a list to get it past the steps that are pressed against it.
func (s *Solver) crossing(list []timeline.Happening, at int) float64 {
	const reach = 5 // in separations, which covers some steps that follow closely on each other
	for i, h := range list {
		if h.Op != nil && !h.Op.IsTimed && math.Abs(h.Time-list[at].Time) < reach*s.model.Separation {
			return math.Copysign(reach*s.model.Separation, float64(i-at))
		}
	}
	return 0
}

// withinReach returns a copy of a path with turns added, so that no move is nearly as long as one step can make.
func withinReach(path timeline.Path, v *timeline.Mover) (cut timeline.Path) {
	const share = 0.9
	reach := 0.0
	for _, o := range v.Ops {
		if o.IsDriver {
			reach = max(reach, share*o.Gait.Reach)
		}
	}
	for i, to := range path {
		if i > 0 && !to.Jump && reach > 0 {
			from := path[i-1]
			for k, count := 1.0, min(math.Ceil(from.At.Distance(to.At)/reach), mostCuts); k < count; k++ {
				cut = append(cut, timeline.Waypoint{Time: from.Time + (to.Time-from.Time)*k/count, At: from.At.Lerp(to.At, k/count), Turn: true})
			}
		}
		cut = append(cut, to)
	}
	return cut
}

// mostCuts caps the pieces into which one straight move is cut.
const mostCuts = 500
