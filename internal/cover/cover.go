// Package cover chooses the lanes of a survey. It knows nothing of planning.
//
// A lane is a straight run that sees a strip of ground. The ground is held exactly, as convex pieces. It is first cut into
// cells that each have their own direction (Huang, 2001), which are swept with parallel lanes and patched along their edges.
// Ruin and recreate under simulated annealing then lays a few lanes at a time afresh. It judges them by the time of a whole
// tour, so the lanes suit the ways between them.
package cover

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
	"github.com/mxplan/mxplan/internal/work"
)

// Problem is what there is to survey.
type Problem struct {
	World *transit.World
	// The ground to see is that of the Areas, and that within half of CorridorWidth of the Corridors. It lacks the
	// Zones, and what lies outside any of the Fences.
	Areas, Zones  []*geom.Shape
	Fences        [][]*geom.Shape
	Corridors     [][]geom.Point
	CorridorWidth float64
	// A lane sees a strip as wide as the Swath, which runs on by Reach past each of its ends.
	Swath, Reach float64
	// The tour begins at the first of the Starts, and takes in the Spots. It stops at the End, or anywhere if that is nil.
	// Lanes are laid wherever one of the starts leads.
	Starts, Spots []geom.Point
	End           *geom.Point
	// IsOneWay lets lanes end where there is no room to turn round.
	IsOneWay bool
}

// Lane is flown from A to B, unless it stands for the Spot with some index.
type Lane struct {
	geom.Segment
	Spot int
}

// NoSpot marks a true lane.
const NoSpot = -1

// Options steer the search.
type Options struct {
	Seed    uint64
	Threads int
	// Effort multiplies the usual work of improvement. The search cools by the clock if the deadline would come first.
	Effort float64
}

const (
	// Ground is worth up to dearest times what it takes to see it from a long lane.
	dearest = 100
	// With a turning radius it is only dearestTurning times, since each patch then takes a loop.
	dearestTurning = 15
	// A lane is at least leastLane swaths long, and with a turning radius leastLaneRadii of those.
	leastLane, leastLaneRadii = 0.05, 0.3
	// Each lane is charged leastTurn swaths of travel at the least, so that turns are spared even if they take no time.
	leastTurn = 1

	// The usual work of improvement is workPerLane for each lane. With that of the first lanes it is at most mostWork, but
	// that leaves it leastWork.
	workPerLane         = 15 * work.Millisecond
	mostWork, leastWork = 3 * work.Second, work.Second

	// A missed piece that is narrower than sliver swaths is not shown.
	sliver = 0.002
)

// Survey is a problem with its ground worked out. Goroutines may share it.
type Survey struct {
	*Problem
	// fields holds the ground of each area, and ground that of the corridors too.
	fields [][]piece
	ground []piece
	index  *geom.Index
	// whole is the area before zones and fences took their part.
	whole float64
	// shortest is the least length of a lane. The rest are in seconds: the price of a square metre that is missed, the
	// fee for a lane, the least link between two, and all that one more lane adds but for its length.
	shortest, price, fee, link, overhead float64
}

// NewSurvey works out the ground to see.
func NewSurvey(p *Problem) *Survey {
	for i, corridor := range p.Corridors {
		p.Corridors[i] = straighten(corridor, straightened*p.Swath)
	}
	s := &Survey{Problem: p, shortest: max(leastLane*p.Swath, leastLaneRadii*p.World.TurnRadius)}
	perSwath := p.Swath / p.World.Speed
	s.fee = max(0, leastTurn*perSwath-p.World.Ramp())
	s.link = max(p.World.EitherWay(geom.Point{X: p.Swath}), math.Pi*p.World.TurnRadius/p.World.Speed)
	s.overhead = s.fee + s.link + p.World.Ramp()
	s.price = dearest / (p.Swath * p.World.Speed)
	if p.World.TurnRadius > 0 {
		s.price *= dearestTurning / float64(dearest)
	}
	s.findGround()
	return s
}

// Area returns the square metres that are to be seen.
func (s *Survey) Area() float64 { return areaOf(s.ground) }

// Tour returns the lanes and the spots in a good order. It improves them while hurry lasts, and returns none if ctx
// ends before there are any.
func (s *Survey) Tour(ctx, hurry context.Context, options Options) []Lane {
	searches := make([]*search, options.Threads)
	searches[0] = s.newSearch(ctx, rand.New(rand.NewPCG(options.Seed, 0)))
	if !searches[0].construct() {
		return nil
	}
	lead := searches[0]
	count := len(lead.tour.slots) - 1
	if options.Effort == 0 || count == 0 {
		return lead.lanesInOrder()
	}
	lead.tour.improveAll(hurry, lead.meter.Allow(work.Amount(min(options.Effort*float64(mostWork), float64(work.Unlimited)))))
	first, firstCost := lead.lanesInOrder(), lead.cost()
	for i := 1; i < len(searches); i++ {
		searches[i] = lead.fork(ctx, rand.New(rand.NewPCG(options.Seed, uint64(i))))
	}
	effort := options.Effort * float64(min(workPerLane*work.Amount(count), max(mostWork-lead.meter.Spent(), leastWork)))
	work.Together(len(searches), func(i int) { searches[i].anneal(hurry, effort) })
	best := slices.MinFunc(searches, func(a, b *search) int { return cmp.Compare(a.cost(), b.cost()) })
	if best.cost() < firstCost {
		return best.lanesInOrder()
	}
	return first
}

// Coverage tells what some lanes see.
type Coverage struct {
	// Area is the square metres to be seen, of which Unseen are not. Barred are in zones or outside fences.
	Area, Unseen, Barred float64
	// Seen holds the strip of each lane, and Missed the rest of the ground but for slivers, as convex polygons.
	Seen, Missed [][]geom.Point
}

// Coverage measures what some lanes see.
func (s *Survey) Coverage(lanes []geom.Segment) Coverage {
	c := Coverage{Area: s.Area()}
	c.Barred = max(0, s.whole-c.Area)
	var strips []piece
	for _, l := range lanes {
		strip := s.strip(l)
		strips, c.Seen = append(strips, strip), append(c.Seen, strip)
	}
	for _, p := range new(cutter).subtract(s.ground, strips) {
		if c.Unseen += p.area(); p.area() > sliver*s.Swath*p.diagonal() {
			c.Missed = append(c.Missed, p)
		}
	}
	return c
}

func (s *Survey) strip(l geom.Segment) piece { return rectangle(l, s.Reach, s.Swath) }

// rectangle returns the one of some width round a segment, which runs on past each end.
func rectangle(s geom.Segment, past, width float64) piece {
	along := s.B.Sub(s.A).Unit()
	a, b, aside := s.A.Sub(along.Scale(past)), s.B.Add(along.Scale(past)), along.Left().Scale(width/2)
	return piece{a.Sub(aside), b.Sub(aside), b.Add(aside), a.Add(aside)}
}
