// Package sortie shares lanes and sites among vehicles and their batteries, at the true time of each way. It knows
// nothing of planning.
//
// Route first, cluster second (Beasley, 1983) gives the first flights. Package vrp then moves runs of jobs between
// them, on estimates that give way to true times as they are used. Dynamic programming puts the landings into each order
// that it finds, so every result keeps its limits exactly.
package sortie

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
	"github.com/mxplan/mxplan/internal/work"
)

// Problem is the work of a fleet. Times are in seconds.
type Problem struct {
	World    *transit.World
	Vehicles []Vehicle
	// Jobs are in the order of a good tour. If IsOrdered, the one vehicle does them just as they are given.
	Jobs      []Job
	IsOrdered bool
	// With Territories, each vehicle keeps the lanes of its own stretch of the tour, so that vehicles seldom meet.
	Territories bool
	// Straight lists ways that are to be taken as they are.
	Straight []geom.Segment
	// At any of the Pads, a vehicle regains the Full stock in the Turnaround.
	Pads       []geom.Point
	Full       Stock
	Turnaround float64
}

// Stock is what a flight uses up. A limit that does not apply is infinite.
type Stock struct{ Seconds, Metres, Load float64 }

func (s Stock) plus(t Stock) Stock {
	return Stock{s.Seconds + t.Seconds, s.Metres + t.Metres, s.Load + t.Load}
}

func (s Stock) isWithin(limit Stock) bool {
	return s.Seconds <= limit.Seconds && s.Metres <= limit.Metres && s.Load <= limit.Load
}

// Vehicle can be under way at its Start when it is Ready, with some Stock. Unless it IsAloft, it may leave later at no cost.
type Vehicle struct {
	Start geom.Point
	// End is nil if it may stop anywhere.
	End     *geom.Point
	Ready   float64
	Stock   Stock
	IsAloft bool
}

// Job is a lane, or else a site.
type Job struct {
	// Lane has no length at a site, and is then the first of its Points.
	Lane geom.Segment
	// Points are free ones of the site's Shape.
	Points []geom.Point
	Shape  *geom.Shape
	// The job begins from Open to Close, and a vehicle then stays for the Dwell.
	Open, Close, Dwell, Demand float64
}

func (j *Job) isLane() bool { return j.Lane.A != j.Lane.B }

// isPlain reports whether a job may be done at any time, by any flight.
func (j *Job) isPlain() bool { return j.Open <= 0 && math.IsInf(j.Close, 1) && j.Demand == 0 }

// None is no job, or no pad.
const None = -1

// Call is a job, a part of a lane, a landing at a pad, or else the end of a route.
type Call struct {
	Job, Pad int
	// Way leads to it from where the last one ended. If it begins a flight, the vehicle Leaves at some time.
	Way    []geom.Point
	Leaves float64
	// Exit is where it ends.
	Exit geom.Point
}

// Options steer the search.
type Options struct {
	Seed    uint64
	Threads int
	// Effort multiplies the usual work of improvement, which is none if it is 0.
	Effort float64
}

// Result holds the calls of each vehicle, or else nil and why.
type Result struct {
	Routes [][]Call
	// No way was found to the Stranded jobs, or on from them. No vehicle could do the Hopeless ones, even alone.
	Stranded, Hopeless []int
	// Need is what one flight through all jobs would use.
	Need Stock
}

// IsTour reports whether the order of the jobs is all that there is to choose.
func (p *Problem) IsTour() bool {
	return len(p.Vehicles) == 1 && !p.hasLimits() && (p.World.TurnRadius == 0 || !slices.ContainsFunc(p.Jobs, func(j Job) bool { return !j.isLane() }))
}

func (p *Problem) hasLimits() bool {
	return !math.IsInf(min(p.Full.Seconds, p.Full.Metres, p.Full.Load), 1) || slices.ContainsFunc(p.Jobs, func(j Job) bool { return !j.isPlain() })
}

// planner holds the best routes so far.
type planner struct {
	*Problem
	finder *transit.Finder
	meter  *work.Meter
	hops   map[[2]transit.Pose]hop
	tasks  []task
	// isSettled says that the jobs are to be done in the order and the directions that they have.
	isSettled bool
	best      []route
}

// Plan finds routes while ctx lasts, and improves them while hurry does.
func Plan(ctx, hurry context.Context, p *Problem, options Options) Result {
	s := &planner{Problem: p, meter: &work.Meter{}, hops: map[[2]transit.Pose]hop{}, isSettled: p.IsOrdered || p.IsTour()}
	s.finder = p.World.NewFinder(ctx, s.meter)
	for _, leg := range p.Straight {
		s.hops[[2]transit.Pose{{At: leg.A}, {At: leg.B}}] = s.hopAlong([]geom.Point{leg.A, leg.B})
	}
	s.tasks = s.group(s.steps())
	shares := s.balance()
	if s.best == nil {
		if hopeless := s.hopeless(); len(hopeless) > 0 {
			return Result{Hopeless: hopeless}
		}
		if s.isShort() {
			return s.explain()
		}
		// The search may find a site another heading, but a lane is better left out.
		if result := s.explain(); len(p.Vehicles) == 1 && slices.ContainsFunc(result.Stranded, func(job int) bool { return p.Jobs[job].isLane() }) {
			return result
		}
	}
	if !p.IsOrdered && (s.best == nil || options.Effort > 0 && !s.isSettled) {
		s.search(ctx, hurry, shares, options)
	}
	if s.best == nil {
		return s.explain()
	}
	s.polish(hurry, options)
	var result Result
	for v, r := range s.best {
		result.Routes = append(result.Routes, s.calls(v, r))
	}
	return result
}

// busyShare is the weight of every vehicle's time under way, beside the time at which the last finishes.
const busyShare = 0.1

func costOf(routes []route) float64 {
	if routes == nil {
		return math.Inf(1)
	}
	last, busy := 0.0, 0.0
	for _, r := range routes {
		last, busy = max(last, r.finish), busy+r.busy
	}
	return last + busyShare*busy
}

// offer puts the landings into an order for each vehicle, and keeps the routes if they are the best. It returns them,
// or nil if they break a limit.
func (s *planner) offer(orders [][]stop) []route {
	routes := make([]route, len(orders))
	for v, order := range orders {
		var ok bool
		if routes[v], ok = s.split(v, order, true); !ok {
			return nil
		}
	}
	if costOf(routes) < costOf(s.best) {
		s.best = routes
	}
	return routes
}

// isShort reports whether the jobs themselves take more than the vehicles have, with no pad to get more at.
func (s *planner) isShort() bool {
	var need, have Stock
	for _, job := range s.Jobs {
		move := job.Lane.B.Sub(job.Lane.A)
		need = need.plus(Stock{min(s.World.Cruise(move), s.World.Cruise(move.Scale(-1))) + job.Dwell, move.Length(), job.Demand})
	}
	for _, v := range s.Vehicles {
		have = have.plus(v.Stock)
	}
	return len(s.Pads) == 0 && !need.isWithin(have)
}

// hopeless lists the first few jobs that a way leads to, but that no vehicle can do even alone.
func (s *planner) hopeless() (jobs []int) {
	const mostListed = 10
	if !s.hasLimits() {
		return nil
	}
	for i := 0; i < len(s.tasks) && len(jobs) < mostListed; i++ {
		passes, isDone, isReached := s.tasks[i].passes, false, false
		for v := range s.Vehicles {
			for k := 0; k < len(passes) && !isDone; k++ {
				_, isDone = s.split(v, []stop{{pass: &passes[k]}}, true)
				isReached = isReached || !math.IsInf(s.reach(gateAt(s.Vehicles[v].Start), &passes[k]).Seconds, 1)
			}
		}
		if job := passes[0].steps[0].job; isReached && !isDone && !s.finder.IsLate() && !slices.Contains(jobs, job) {
			jobs = append(jobs, job)
		}
	}
	return jobs
}

// explain follows the tour, and passes over the jobs to which it finds no way.
func (s *planner) explain() (result Result) {
	at := gateAt(s.Vehicles[0].Start)
	for i, t := range s.tasks {
		first := &t.passes[0]
		reach := s.reach(at, first)
		if i == len(s.tasks)-1 && s.Vehicles[0].End != nil {
			reach = reach.plus(s.hop(first.exit.Pose, gateAt(*s.Vehicles[0].End).Pose).use)
		}
		if math.IsInf(reach.Seconds, 1) {
			result.Stranded = append(result.Stranded, first.steps[0].job)
			continue
		}
		result.Need, at = result.Need.plus(reach).plus(first.use), first.exit
	}
	if s.finder.IsLate() {
		return Result{}
	}
	result.Stranded = slices.Compact(result.Stranded)
	return result
}

// calls writes a route out, with the pieces of a lane that follow each other as one.
func (s *planner) calls(v int, r route) (calls []Call) {
	at, departures := gateAt(s.Vehicles[v].Start), r.departures
	add := func(job, pad int, entry, exit gate) {
		if at.continues(entry) {
			calls[len(calls)-1].Exit, at = exit.At, exit
			return
		}
		c := Call{Job: job, Pad: pad, Way: s.hop(at.Pose, entry.Pose).way, Exit: exit.At}
		if len(calls) == 0 || calls[len(calls)-1].Pad != None {
			c.Leaves, departures = departures[0], departures[1:]
		}
		calls, at = append(calls, c), exit
	}
	for _, stop := range r.stops {
		if stop.pass == nil {
			add(None, stop.pad, gateAt(s.Pads[stop.pad]), gateAt(s.Pads[stop.pad]))
			continue
		}
		for _, step := range stop.pass.steps {
			add(step.job, None, step.entry, step.exit)
		}
	}
	if end := s.Vehicles[v].End; end != nil && (len(calls) > 0 || *end != at.At) {
		add(None, None, gateAt(*end), gateAt(*end))
	}
	return calls
}
