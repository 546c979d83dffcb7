package report

import (
	"math"

	"github.com/mxplan/mxplan/internal/validate"
)

// justAfter keeps what a step does at its start out of the state that the step before leaves.
const justAfter = 1e-4

// timeline places a replay among the positions of a page. The steps of a timed plan are listed in
// the order of their starts, and the nth has the time from its start to the next, however long it runs.
// The first also has the time before its start, in which processes may run.
type timeline struct {
	// order lists the steps by their numbers in the plan, and rank is its inverse, with an entry
	// each for the initial state and the goal.
	order, rank []int
	// times holds the time at each whole position, and is nil unless the plan is timed.
	times numbers
	// frames holds the positions between which each frame's changes come about.
	frames []passage
}

type passage struct{ from, to float64 }

func newTimeline(steps int, trace *validate.Trace) *timeline {
	t := &timeline{rank: make([]int, steps+2)}
	list := func(step int) {
		if t.rank[step] == 0 {
			t.order = append(t.order, step)
			t.rank[step] = len(t.order)
		}
	}
	for _, start := range trace.Starts {
		list(start.Step)
		t.times = append(t.times, start.Time)
	}
	for step := 1; step <= steps; step++ {
		list(step)
	}
	t.rank[steps+1] = steps + 1
	if t.times == nil {
		t.placeInSequence(trace.Frames)
	} else {
		t.times[0] = 0
		t.times = append(t.times, min(trace.End, math.MaxFloat64/2))
		t.placeInTime(trace.Frames)
	}
	return t
}

// placeInSequence makes a step's changes gradual if they come with a move, and else a jump.
func (t *timeline) placeInSequence(frames []validate.Frame) {
	for _, frame := range frames {
		p := passage{float64(frame.Step), float64(frame.Step)}
		if frame.Step > 0 && frame.Event == nil && len(frame.Moves)+len(frame.Posings) > 0 {
			p.from--
		}
		t.frames = append(t.frames, p)
	}
}

func (t *timeline) placeInTime(frames []validate.Frame) {
	reached := 0.0
	for _, frame := range frames {
		to := 0.0
		if n := max(frame.Started, 1); frame.Started > 0 || frame.Time > 0 {
			share := justAfter
			if length := t.times[n] - t.times[n-1]; length > 0 {
				share = min(max(share, (frame.Time-t.times[n-1])/length), 1)
			}
			to = float64(n-1) + share
		}
		if !frame.Flows {
			reached = to
		}
		t.frames, reached = append(t.frames, passage{reached, to}), to
	}
}

// route returns the track of a route in a timed plan.
func (t *timeline) route(r Route) routeData {
	data := routeData{Name: r.Name}
	for i, stop := range r.Stops {
		p := t.frames[stop.Frame]
		if i > 0 && data.At[len(data.At)-1] < p.from {
			data.add(p.from, r.Stops[i-1])
		}
		data.add(p.to, stop)
	}
	return data
}
