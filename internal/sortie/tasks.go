package sortie

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

const (
	// Lanes may be cut into pieces that take 1/piecesPerFlight of a flight, or of a vehicle's share.
	piecesPerFlight = 16
	// Taking a lane up again costs at least resumeShare of a piece, so that none is cut for next to nothing.
	resumeShare = 0.02
	// Plain jobs are grouped into about usualTasks runs, but sites only if there are more than mostLoose.
	usualTasks, mostLoose = 120, 400
	// A site is tried at up to mostPoints, or with a turning radius at turningPoints with siteHeadings each.
	mostPoints, turningPoints, siteHeadings = 8, 2, 8
	// The first heading is the best of fineHeadings, since few may fit a narrow place.
	fineHeadings = 36
)

// gate is a pose at which a step begins or ends, with the job if that is a lane.
type gate struct {
	transit.Pose
	lane int
}

func gateAt(p geom.Point) gate { return gate{transit.Pose{At: p}, None} }

// continues reports whether the next step goes on along the same lane.
func (g gate) continues(next gate) bool { return g == next && g.lane != None }

// step is one way to do a site or a piece of a lane. It takes the opening too, unless it continues the step before.
type step struct {
	job         int
	entry, exit gate
	opening     float64
}

// pass is one way to do a task: some steps in a row.
type pass struct {
	steps       []step
	entry, exit gate
	// use lacks the first step's opening.
	use         Stock
	open, close float64
	// place is its index in the routing problem.
	place int
}

// task is what the search moves as a whole.
type task struct{ passes []pass }

// hop is the way between two poses, which is nil at an infinite use if there is none.
type hop struct {
	way []geom.Point
	use Stock
}

func (s *planner) hopKey(from, to transit.Pose) [2]transit.Pose {
	if s.World.TurnRadius == 0 {
		from.Heading, to.Heading = geom.Point{}, geom.Point{}
	}
	return [2]transit.Pose{from, to}
}

func (s *planner) hop(from, to transit.Pose) hop {
	key := s.hopKey(from, to)
	h, isKnown := s.hops[key]
	if !isKnown {
		h = hop{s.finder.Way(from, to), Stock{math.Inf(1), math.Inf(1), 0}}
		if h.way != nil {
			h = s.hopAlong(h.way)
		}
		s.hops[key] = h
	}
	return h
}

func (s *planner) hopAlong(way []geom.Point) hop {
	h := hop{way, Stock{Seconds: s.World.Time(way), Metres: geom.PathLength(way)}}
	for i := 1; i < len(way); i++ {
		climbing, _ := s.World.Climbing(geom.Segment{A: way[i-1], B: way[i]})
		h.use.Seconds += climbing
	}
	return h
}

// reach returns what it takes to begin a pass.
func (s *planner) reach(from gate, p *pass) Stock {
	if from.continues(p.entry) {
		return Stock{}
	}
	return s.hop(from.Pose, p.entry.Pose).use.plus(Stock{Seconds: p.steps[0].opening})
}

// flightSeconds returns about how long a flight lasts.
func (s *planner) flightSeconds() float64 { return min(s.Full.Seconds, s.Full.Metres/s.World.Speed) }

// steps lists one for each site and each piece of a lane, in the order of the jobs.
func (s *planner) steps() (steps []step) {
	longest, total := s.flightSeconds(), 0.0
	for _, job := range s.Jobs {
		total += s.World.Leg(job.Lane.B.Sub(job.Lane.A))
	}
	if len(s.Vehicles) > 1 {
		longest = min(longest, total/float64(len(s.Vehicles)))
	}
	// A piece must leave room to turn into it.
	longest = max(longest/piecesPerFlight, 2*s.World.TurnRadius/s.World.Speed)
	for j, job := range s.Jobs {
		move := job.Lane.B.Sub(job.Lane.A)
		if !job.isLane() {
			at := gateAt(job.Lane.A)
			if s.World.TurnRadius > 0 {
				at.Heading = s.passingHeading(j)
			}
			steps = append(steps, step{job: j, entry: at, exit: at})
			continue
		}
		pieces := max(1, math.Round(s.World.Cruise(move)/longest))
		if s.IsOrdered {
			pieces = 1
		}
		at := gate{transit.Pose{At: job.Lane.A, Heading: move.Unit()}, j}
		for i := 1.0; i <= pieces; i++ {
			next := at
			if next.At = job.Lane.A.Lerp(job.Lane.B, i/pieces); i == pieces {
				next.At = job.Lane.B
			} else if !s.mayTurnAt(next.Pose) {
				continue
			}
			steps, at = append(steps, s.laneStep(at, next)), next
		}
	}
	return steps
}

func (s *planner) mayTurnAt(p transit.Pose) bool { return s.World.TurningRoom(p, 0, false) == 0 }

func (s *planner) laneStep(from, to gate) step {
	move, lane := to.At.Sub(from.At), s.Jobs[from.lane].Lane
	opening := s.World.Leg(move) - s.World.Cruise(move)
	if whole := lane.B.Sub(lane.A); move.Length() < whole.Length() {
		opening = max(s.World.Ramp(), resumeShare*s.World.Cruise(move))
	}
	return step{from.lane, from, to, opening}
}

// passingHeading returns the mean of the headings to a site and from it, or else the nearest to that which has room.
func (s *planner) passingHeading(j int) geom.Point {
	at, before := s.Jobs[j].Lane.A, s.Vehicles[0].Start
	if j > 0 {
		before = s.Jobs[j-1].Lane.B
	}
	after := s.Vehicles[0].End
	if j+1 < len(s.Jobs) {
		after = &s.Jobs[j+1].Lane.A
	}
	_, in := s.finder.Bearings(before, at)
	heading := in
	if after != nil {
		out, _ := s.finder.Bearings(at, *after)
		heading = in.Add(out).Unit()
	}
	heading = cmp.Or(heading, in.Left(), geom.Point{X: 1})
	pose := transit.Pose{At: at, Heading: heading}
	leads := func(from, to transit.Pose) bool { return s.hop(from, to).way != nil }
	if s.finder.CanPass(pose) || leads(transit.Pose{At: before}, pose) && (after == nil || leads(pose, transit.Pose{At: *after})) {
		return heading
	}
	headings := transit.Compass(fineHeadings)
	slices.SortStableFunc(headings, func(a, b geom.Point) int { return cmp.Compare(b.Dot(heading), a.Dot(heading)) })
	for _, h := range headings {
		if s.finder.CanPass(transit.Pose{At: at, Heading: h}) {
			return h
		}
	}
	return heading
}

func (s *planner) passOf(steps ...step) pass {
	first := &s.Jobs[steps[0].job]
	p := pass{steps: steps, entry: steps[0].entry, exit: steps[0].entry, open: first.Open, close: first.Close}
	for i, step := range steps {
		if move, job := step.exit.At.Sub(step.entry.At), &s.Jobs[step.job]; i == 0 {
			climbing, _ := s.World.Climbing(geom.Segment{A: step.entry.At, B: step.exit.At})
			p.use = Stock{s.World.Cruise(move) + climbing + job.Dwell, move.Length(), job.Demand}
		} else {
			alone := s.passOf(step)
			p.use = p.use.plus(s.reach(p.exit, &alone)).plus(alone.use)
		}
		p.exit = step.exit
	}
	return p
}

func (s *planner) reversed(steps []step) (back []step) {
	for _, st := range slices.Backward(steps) {
		st.entry, st.exit = gate{st.exit.Reversed(), st.exit.lane}, gate{st.entry.Reversed(), st.entry.lane}
		if st.entry.lane != None {
			st = s.laneStep(st.entry, st.exit)
		}
		back = append(back, st)
	}
	return back
}

// group joins runs of plain steps into tasks, and ends each run early where the next step is far away.
func (s *planner) group(steps []step) (tasks []task) {
	seconds, total, sites := make([]float64, len(steps)), 0.0, 0
	gaps := make([]float64, len(steps))
	for i, st := range steps {
		if i > 0 {
			gaps[i] = s.finder.Least(steps[i-1].exit.Pose, st.entry.Pose)
		}
		seconds[i] = s.passOf(st).use.Seconds + st.opening + gaps[i]
		if total += seconds[i]; !s.Jobs[st.job].isLane() {
			sites++
		}
	}
	longest := min(total/usualTasks, 2*s.flightSeconds()/piecesPerFlight)
	mayJoin := func(i int) bool {
		job := &s.Jobs[steps[i].job]
		return !s.isSettled && len(steps) > usualTasks && job.isPlain() && (job.isLane() || sites > mostLoose)
	}
	for first := 0; first < len(steps); {
		end, sum := first+1, seconds[first]-gaps[first]
		for ; end < len(steps) && mayJoin(first) && mayJoin(end) && sum < longest && gaps[end] < longest/2; end++ {
			if math.IsInf(s.hop(steps[end-1].exit.Pose, steps[end].entry.Pose).use.Seconds, 1) {
				break
			}
			sum += seconds[end]
		}
		tasks, first = append(tasks, s.taskOf(steps[first:end])), end
	}
	return tasks
}

// taskOf lists the passes of some steps, with the one given first.
func (s *planner) taskOf(steps []step) task {
	t, job := task{[]pass{s.passOf(steps...)}}, &s.Jobs[steps[0].job]
	switch {
	case s.isSettled:
	case len(steps) > 1 || job.isLane():
		if back := s.passOf(s.reversed(steps)...); !math.IsInf(back.use.Seconds, 1) {
			t.passes = append(t.passes, back)
		}
	default:
		count, headings := min(len(job.Points), mostPoints), []geom.Point{{}}
		if s.World.TurnRadius > 0 {
			count, headings = min(count, turningPoints), append(transit.Compass(siteHeadings), steps[0].entry.Reversed().Heading)
		}
		for i := range count {
			for _, heading := range headings {
				if at := (gate{transit.Pose{At: job.Points[i*len(job.Points)/count], Heading: heading}, None}); at != steps[0].entry && s.finder.CanPass(at.Pose) {
					t.passes = append(t.passes, s.passOf(step{job: steps[0].job, entry: at, exit: at}))
				}
			}
		}
	}
	return t
}
