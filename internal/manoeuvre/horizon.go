package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// A coarse shot has about coarseSteps, but each stands for at most mostCoarseness ticks or, if that fails,
	// leastCoarseness.
	coarseSteps                     = 45
	leastCoarseness, mostCoarseness = 1.5, 6.0
	// A sketch is first shot at a fixed pace, since one that is free hides its jumps in short steps. If it
	// cannot be flown, it is given slowing times the time, up to mostSlowings times, while its violation falls
	// to slowingGain of the last.
	slowing      = 2.2
	mostSlowings = 3
	slowingGain  = 0.85
	// No more are begun once they have had firstShotsWork.
	firstShotsWork = 400 * work.Millisecond
	// Each coarseBlock steps may then take from leastPace to mostPace times their time. Up to mostShots go on
	// while they gain shotGain of the cost.
	leastPace, mostPace = 0.4, 1.4
	coarseBlock         = 5
	mostShots           = 4
	shotGain            = 0.15
	// A first plan is cut straight from a coarse shot, with draftSlack more time for the error of its long steps.
	draftSlack = 0.03
	// The last shot has whole ticks, at one pace that is off by at most finePace.
	finePace = 0.3
	// shotError is the share by which a plan may cost less than the shot that it came from.
	shotError = 0.03

	// A trajectory that has no plan is lengthened by a step and by lengthening, up to mostLengthenings times.
	lengthening      = 0.01
	mostLengthenings = 4
)

// Rough is a trajectory that may have jumps. One that IsSketched has them throughout.
type Rough struct {
	skeleton.Draft
	IsSketched, isStaged bool
	// Leisure is that of a sketch, and Cost that of a search. The other is 0.
	Leisure, Cost float64
}

// shot is an optimised draft that is no plan yet. Its cost is infinite unless it meets all conditions, and its
// violation then says how far it is from that.
type shot struct {
	skeleton.Draft
	cost, violation float64
}

func (s shot) isFlown() bool { return !math.IsInf(s.cost, 1) }

// Fit optimises a rough trajectory with the number of its steps free. It calls found with each
// plan, and gives up when that returns false, or once the cost seems unable to get below the cutoff.
func (p *Planner) Fit(rough Rough, cutoff float64, found func(skeleton.Draft, refine.Result) bool) {
	isHopeful := func(s shot) bool { return s.cost-shotError*math.Abs(s.cost) < cutoff }
	if rough.isStaged && !slices.ContainsFunc(rough.Stops, p.isTick) {
		p.fitLengths(rough.Draft, cutoff, found)
		return
	}
	if !slices.ContainsFunc(rough.Stops, p.isTick) {
		if s := p.shoot(rough.Draft, refine.Pacing{}, refine.Feasible); s.isFlown() {
			p.cut(s.Draft, false, found)
		}
		return
	}
	s, coarseness := p.firstShot(rough)
	if math.IsInf(cutoff, 1) && s.isFlown() {
		// With no plan in hand, one that is soon had comes before one that is good.
		d := p.paced(p.resampled(s.Draft, 1+draftSlack, 0), 0)
		if result := p.refiner.Refine(d, refine.Feasible, math.Inf(1)); result.Found() && !found(skeleton.Draft{Stops: d.Stops, Guess: result.Guess}, result) {
			return
		}
	}
	for before, shots := math.Inf(1), 0; shots < mostShots && s.cost < before-shotGain*math.Abs(s.cost); shots++ {
		before = s.cost
		s = p.shootCoarsely(s.Draft, coarseness, leastPace, mostPace)
	}
	// The barriers of hundreds of steps add up to whole steps, so a quick fine shot is followed by an accurate one.
	fine := refine.Pacing{Range: expr.Interval{Low: 1 - finePace, High: 1 + finePace}, Steps: math.MaxInt, IsNear: true}
	for _, care := range [...]refine.Care{refine.Feasible, refine.Rough} {
		if isHopeful(s) {
			s = p.shoot(p.resampled(s.Draft, 1, 0), fine, care)
		}
		if !isHopeful(s) || !p.cut(s.Draft, true, found) {
			return
		}
	}
}

// firstShot closes the jumps of a rough trajectory, and returns the coarseness at which it could. The error of long
// steps may close a tight passage, so the nearest miss is shot again with short ones.
func (p *Planner) firstShot(rough Rough) (_ shot, coarseness float64) {
	least, most, slowings := leastPace, mostPace, 0
	if rough.IsSketched {
		least, most, slowings = 1, 1, mostSlowings
	}
	nearest, budget := shot{cost: math.Inf(1), violation: math.Inf(1)}, p.meter.Allow(firstShotsWork)
	for pace := 1.0; slowings >= 0 && budget.Lasts(); pace, slowings = pace*slowing, slowings-1 {
		s := p.shootCoarsely(p.paced(rough.Draft, pace), mostCoarseness, least, most)
		if s.isFlown() {
			return s, mostCoarseness
		}
		if !(s.violation < slowingGain*nearest.violation) {
			break
		}
		nearest = s
	}
	if math.IsInf(nearest.violation, 1) || !budget.Lasts() {
		return nearest, mostCoarseness
	}
	return p.shootCoarsely(nearest.Draft, leastCoarseness, leastPace, mostPace), leastCoarseness
}

// paced returns a draft in which every tick has one pace.
func (p *Planner) paced(d skeleton.Draft, pace float64) skeleton.Draft {
	d = d.Clone()
	for i, stop := range d.Stops {
		if p.isTick(stop) {
			d.Guess[i].Pace = pace
		}
	}
	return d
}

// shootCoarsely shoots a draft in few long steps, whose paces may change by factors within a range.
func (p *Planner) shootCoarsely(d skeleton.Draft, coarsest, least, most float64) shot {
	ticks := 0.0
	for _, start := range d.Guess {
		ticks += start.Pace
	}
	coarseness := min(max(1, ticks/coarseSteps), coarsest)
	return p.shoot(p.resampled(d, 1/coarseness, 0), refine.Pacing{Range: expr.Interval{Low: least * coarseness, High: most * coarseness}, Steps: coarseBlock}, refine.Feasible)
}

func (p *Planner) shoot(d skeleton.Draft, pacing refine.Pacing, care refine.Care) shot {
	guess, cost, violation := p.refiner.Shoot(d, pacing, care)
	return shot{skeleton.Draft{Stops: d.Stops, Guess: guess}, cost, violation}
}

func (p *Planner) isTick(stop skeleton.Stop) bool {
	c := p.controlOf(stop.Op)
	return c != nil && c.ticks
}

// cut makes whole steps of a shot: as few as have a plan, and then more for as long as that pays. It reports
// whether better plans are still wanted.
func (p *Planner) cut(shot skeleton.Draft, hasTicks bool, found func(skeleton.Draft, refine.Result) bool) (goesOn bool) {
	best, care := math.Inf(1), refine.Rough
	if p.isCostByStep {
		care = refine.Feasible
	}
	for extra := 0; p.ctx.Err() == nil; extra++ {
		factor, hasPlan := 1.0, !math.IsInf(best, 1)
		if !hasPlan {
			factor += lengthening * float64(extra*(extra-1))
		}
		d := p.paced(p.resampled(shot, factor, extra), 0)
		result := p.refiner.Refine(d, care, math.Inf(1))
		if !result.Found() && !hasPlan && hasTicks && extra+1 < mostLengthenings {
			continue
		}
		if result.Cost >= best {
			return true
		}
		if goesOn = found(skeleton.Draft{Stops: d.Stops, Guess: result.Guess}, result); !goesOn || !hasTicks || p.isCostByStep {
			return goesOn
		}
		best = result.Cost
	}
	return false
}

// resampled spreads each run of one tick evenly over some steps: its duration times a factor, and some more.
func (p *Planner) resampled(shot skeleton.Draft, factor float64, extra int) skeleton.Draft {
	return resampledFrom(p.catalog.Start.Values, shot, factor, extra)
}

// resampledFrom is resampled for steps that start from any fluents.
func resampledFrom(before []float64, shot skeleton.Draft, factor float64, extra int) (d skeleton.Draft) {
	for from, to := 0, 0; from < shot.Len(); from = to {
		duration := 0.0
		for ; to < shot.Len() && shot.Stops[to].Op == shot.Stops[from].Op && shot.Guess[to].Pace > 0; to++ {
			duration += shot.Guess[to].Pace
		}
		if to == from {
			d.Append(shot.Stops[from], shot.Guess[from])
			to++
			continue
		}
		steps := max(1, math.Ceil(factor*duration-wholeStep)) + float64(extra)
		at, began := from, 0.0
		for taken := 1.0; taken <= steps; taken++ {
			start := skeleton.Start{Params: make([]float64, len(shot.Guess[from].Params)), Solved: true, Pace: duration / steps}
			// The parameters are the mean over the step, which keeps the effect of one that switches within it.
			for now, end := duration*(taken-1)/steps, duration*taken/steps; ; at++ {
				old := &shot.Guess[at]
				until := min(began+old.Pace, end)
				for i, value := range old.Params {
					start.Params[i] += value * (until - now) * steps / duration
				}
				if now = until; until >= end || at+1 == to {
					start.After = between(before, old.After, (end-began)/old.Pace)
					break
				}
				before, began = old.After, began+old.Pace
			}
			d.Append(shot.Stops[from], start)
		}
		before = shot.Guess[to-1].After
	}
	return d
}

// wholeStep is the part of a step that a shot's duration may be over by, through its inaccuracy.
const wholeStep = 0.05

func between(from, to []float64, share float64) []float64 {
	values := make([]float64, len(from))
	for i := range values {
		values[i] = from[i] + share*(to[i]-from[i])
	}
	return values
}
