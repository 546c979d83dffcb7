package manoeuvre

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	// A step is written with at most fullness of its greatest length, which leaves the optimiser room.
	fullness = 0.8
	// One with less than idleShare is dropped.
	idleShare = 0.01
	// Lengths are tested on steps of trialShare of their ranges, and must add up to within trialError.
	trialShare = 0.05
	trialError = 0.1
)

// findLengths notes the parameters of a control that say how far a step goes: with those doubled, it does as much as
// two. That is one of them, as with a distance and a curvature, or all, as with a distance and a turn.
func (p *Planner) findLengths(c *control, from task.State) {
	var all []int
	params := slices.Clone(c.rest)
	for i, k := range c.knobs {
		params[i], all = k.Clamp(params[i]+trialShare*(k.High-k.Low)), append(all, i)
	}
	twice := from.Clone()
	task.Apply(c.op.Effects, params, twice)
	task.Apply(c.op.Effects, params, twice)
	for i := range len(all) + 1 {
		lengths, once := all, from.Clone()
		if i < len(all) {
			lengths = all[i : i+1]
		}
		task.Apply(c.op.Effects, scaled(params, lengths, 2), once)
		moved, missed := 0.0, 0.0
		for _, a := range p.axes {
			change, miss := math.Abs(twice.Values[a.fluent]-from.Values[a.fluent]), math.Abs(twice.Values[a.fluent]-once.Values[a.fluent])
			if a.stride > 0 {
				moved, missed = max(moved, change/a.stride), max(missed, miss/a.stride)
			}
		}
		if missed < trialError*trialShare*moved {
			c.lengths = lengths
			return
		}
	}
}

func scaled(params []float64, which []int, factor float64) []float64 {
	params = slices.Clone(params)
	for _, i := range which {
		params[i] *= factor
	}
	return params
}

// share returns how much of its greatest length a step has.
func (c *control) share(params []float64) (most float64) {
	for _, i := range c.lengths {
		if k := c.knobs[i]; params[i] > 0 {
			most = max(most, params[i]/k.High)
		} else if params[i] < 0 {
			most = max(most, params[i]/k.Low)
		}
	}
	return most
}

// respaced cuts each run of one control in one direction into equal steps that are not too full. The draft starts
// from some fluents.
func (p *Planner) respaced(before []float64, d skeleton.Draft) (even skeleton.Draft) {
	var run skeleton.Draft
	flush := func() {
		if run.Len() == 0 {
			return
		}
		steps := resampledFrom(before, run, 1/fullness, 0)
		for i, start := range steps.Guess {
			start.Params, start.Pace = scaled(start.Params, p.controlOf(steps.Stops[i].Op).lengths, start.Pace), 0
			even.Append(steps.Stops[i], start)
		}
		before, run = run.Guess[run.Len()-1].After, skeleton.Draft{}
	}
	for i, stop := range d.Stops {
		c, start := p.controlOf(stop.Op), d.Guess[i]
		if c == nil || c.lengths == nil {
			flush()
			even.Append(stop, start)
			if start.After != nil {
				before = start.After
			} else {
				before = p.passed(stop.Op, d.Params(i), before)
			}
			continue
		}
		if start.Pace = c.share(start.Params); start.Pace < idleShare {
			continue
		}
		start.Params = scaled(start.Params, c.lengths, 1/start.Pace)
		if last := run.Len() - 1; last >= 0 && (run.Stops[last].Op != stop.Op || c.reverses(run.Guess[last].Params, start.Params)) {
			flush()
		}
		run.Append(stop, start)
	}
	flush()
	return even
}

// passed returns the fluents after a landmark, as far as it changes them whatever the facts.
func (p *Planner) passed(op *skeleton.Operator, params, before []float64) []float64 {
	s := task.State{Values: before, Facts: p.catalog.Start.Facts}.Clone()
	task.Apply(op.Effects, params, s)
	return s.Values
}

// reverses reports whether one step goes back on another.
func (c *control) reverses(params, next []float64) bool {
	along := 0.0
	for _, i := range c.lengths {
		width := c.knobs[i].High - c.knobs[i].Low
		along += params[i] * next[i] / (width * width)
	}
	return along < 0
}
