package schedule

import (
	"math"

	"github.com/mxplan/mxplan/internal/work"
)

// Point numbers a happening of a network. The end of a durative step follows its start directly.
type Point int32

const noPoint Point = -1

type point struct {
	time float64
	// latest is when the next timed literal comes that the happening must precede.
	latest float64
	// allowed is nil if any time will do. An end also has the intervals that must hold its whole step.
	allowed, during *times
	// cause is the point whose constraint gave this one its time, and firstEdge indexes the last edge from this one.
	cause     Point
	firstEdge int32
	// brief marks a step of no length, which must keep its distance even from what only its invariant reads.
	brief, isLiteral bool
}

// edge says that one point comes at least gap after another.
type edge struct {
	from, to Point
	next     int32
	gap      float64
}

// delay records a point's former times, so that they can be restored.
type delay struct {
	point, cause Point
	time, latest float64
}

// stn is a simple temporal network (Dechter, Meiri and Pearl, "Temporal Constraint Networks", 1991) that keeps its
// earliest solution. A point may also be confined to windows. Since a later time never allows an earlier window,
// there is still one earliest solution, and raising times until all constraints hold finds it.
type stn struct {
	points   []point
	edges    []edge
	delays   []delay
	queue    []Point
	makespan float64
	// jumped is set when a point has skipped to a window.
	jumped bool
	meter  *work.Meter
	// Lenient lets a happening come after its last window has closed; see Lateness.
	Lenient bool
}

func (n *stn) newPoint(allowed, during *times) Point {
	n.points = append(n.points, point{latest: math.Inf(1), allowed: allowed, during: during, cause: noPoint, firstEdge: -1})
	return Point(len(n.points) - 1)
}

func (n *stn) remember(id Point) {
	p := &n.points[id]
	n.delays = append(n.delays, delay{id, p.cause, p.time, p.latest})
}

// raise moves a point to the first time from a given one that it may have, and queues it.
func (n *stn) raise(id Point, time float64, cause Point) bool {
	p := &n.points[id]
	if p.allowed != nil {
		window, open := p.allowed.from(time)
		if !open && (!n.Lenient || len(*p.allowed) == 0) {
			return false
		}
		if open && window.Low > time {
			time, n.jumped = window.Low, true
		}
	}
	if time > p.latest+rounding {
		return false
	}
	n.remember(id)
	p.time, p.cause = time, cause
	if !p.isLiteral {
		n.makespan = max(n.makespan, time)
	}
	n.queue = append(n.queue, id)
	if p.during != nil {
		if around, open := p.during.from(time); open && around.Low > n.points[id-1].time {
			n.jumped = true
			return n.raise(id-1, around.Low, id)
		}
	}
	return true
}

// constrain adds an edge and reports whether the network still has a solution.
func (n *stn) constrain(from, to Point, gap float64) bool {
	n.edges = append(n.edges, edge{from, to, n.points[from].firstEdge, gap})
	n.points[from].firstEdge = int32(len(n.edges) - 1)
	if time := n.points[from].time + gap; time > n.points[to].time+rounding {
		return n.propagate(to, time, from)
	}
	return true
}

// propagate raises a point and all that follows it. Only the newest edge can have closed a cycle, so if a delay
// comes back to its source with no skip to a window on the way, the cycle has a positive length.
func (n *stn) propagate(id Point, time float64, source Point) bool {
	for {
		n.queue, n.jumped = n.queue[:0], false
		if !n.raise(id, time, source) {
			return false
		}
		before, newest := time, int32(len(n.edges)-1)
		for next := 0; next < len(n.queue); next++ {
			from := n.queue[next]
			for i := n.points[from].firstEdge; i >= 0; i = n.edges[i].next {
				n.meter.Charge(1)
				e := &n.edges[i]
				switch later := n.points[from].time + e.gap; {
				case later <= n.points[e.to].time+rounding:
				case i == newest && from == source:
					time = later
				case !n.raise(e.to, later, from):
					return false
				}
			}
		}
		if time == before || !n.jumped {
			return time == before
		}
	}
}

// Time returns the earliest time of a happening.
func (n *stn) Time(id Point) float64 { return n.points[id].time }

// Makespan returns the time of the last start or end, those of running steps included.
func (n *stn) Makespan() float64 { return n.makespan }

// Lateness adds up the time by which happenings miss their last windows.
func (n *stn) Lateness() (sum float64) {
	for i := range n.points {
		sum += n.points[i].lateness()
	}
	return sum
}

// LatenessOf returns that of one happening.
func (n *stn) LatenessOf(id Point) float64 { return n.points[id].lateness() }

func (p *point) lateness() float64 {
	if p.allowed == nil {
		return 0
	}
	if late := p.time - (*p.allowed)[len(*p.allowed)-1].High; late > rounding {
		return late
	}
	return 0
}

// Critical tells for each point whether it is on a chain of tight constraints to a late happening or, if there is
// none, to the last.
func (n *stn) Critical() []bool {
	critical, isLate := make([]bool, len(n.points)), n.Lateness() > 0
	for i := range n.points {
		if p := &n.points[i]; isLate && p.lateness() > 0 || !isLate && p.time >= n.makespan-rounding {
			for id := Point(i); id != noPoint && !critical[id]; id = n.points[id].cause {
				critical[id] = true
			}
		}
	}
	return critical
}
