package cover

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
	"github.com/mxplan/mxplan/internal/work"
)

const (
	// The temperature falls from hottest to coldest times a lane's overhead.
	hottest, coldest = 0.2, 0.02
	// A ruin takes from 1 to mostRuined lanes, evenly on a logarithmic scale.
	mostRuined = 16
	// These shares of the moves only link lanes afresh; ruin a run of the tour; ruin only lanes of one direction; and
	// keep a ruined lane's direction.
	relinkShare = 0.15
	runShare    = 0.3
	likeShare   = 0.3
	keepShare   = 0.5
	// A filling may go on while it is within trimmable overheads of what would be accepted.
	trimmable = 1
	// fillNoise varies the choice of patches.
	fillNoise = 0.3
	// The fullness of a style is drawn between these.
	leastFullness, mostFullness = 0.1, 0.7
	// joinNoise varies the order in which loose ends are linked, and relinkNoise does so where no lane has changed.
	joinNoise, relinkNoise = 0.1, 1.5

	workPerCut  = 3
	workPerMove = 300
)

// crumb is ground that could be seen, but was not worth it.
type crumb struct {
	piece
	box geom.Box
}

func crumbOf(p piece) crumb { return crumb{slices.Clone(p), p.box()} }

// search holds one set of lanes with its tour, and improves both. Each goroutine needs its own.
type search struct {
	filler
	ctx    context.Context //nolint:containedctx // a search lasts for one call
	meter  *work.Meter
	tour   tour
	missed []crumb

	saved chain
	// nearby gives the slot of each lane that the move in hand may change.
	nearby map[*lane]int
}

func (s *Survey) newSearch(ctx context.Context, random *rand.Rand) *search {
	meter := &work.Meter{}
	return &search{
		filler: filler{liner: liner{Survey: s}, random: random, isLate: func() bool { return ctx.Err() != nil }}, ctx: ctx, meter: meter, nearby: map[*lane]int{},
		tour: tour{Survey: s, finder: s.World.NewFinder(ctx, meter), meter: meter, random: random, known: map[[2]transit.Pose]float64{}},
	}
}

// fork returns a search that goes on from the same lanes.
func (s *search) fork(ctx context.Context, random *rand.Rand) *search {
	other := s.newSearch(ctx, random)
	t := &other.tour
	t.copyFrom(&s.tour.chain)
	t.slots, t.known, other.missed = slices.Clone(s.tour.slots), maps.Clone(s.tour.known), slices.Clone(s.missed)
	t.near, t.stamps, t.stamp = make([][]neighbour, len(t.mate)), make([]int, len(t.mate)), 1
	t.index()
	return other
}

func (s *search) lanesInOrder() []Lane { return s.tour.lanesInOrder() }

func (s *search) cost() float64 {
	seconds := s.tour.links
	for _, l := range s.tour.slots {
		if l != nil {
			seconds += l.seconds
		}
	}
	for _, c := range s.missed {
		seconds += s.price * c.area()
	}
	return seconds
}

// anneal cools once, over some work or until a deadline.
func (s *search) anneal(hurry context.Context, effort float64) {
	// A cooling goes by its work alone for the first countedShare of the time, so that a run which ends well within its
	// limit does not depend on the clock.
	const countedShare = 0.2
	began, before := time.Now(), s.meter.Spent()
	deadline, isLimited := hurry.Deadline()
	unit := s.overhead
	if len(s.ground) == 0 {
		unit = s.tour.links / float64(len(s.tour.slots))
	}
	for progress := 0.0; progress < 1 && hurry.Err() == nil; {
		s.move(unit * hottest * math.Pow(coldest/hottest, progress) * s.random.ExpFloat64())
		s.charge()
		progress = float64(s.meter.Spent()-before) / effort
		if spent := float64(time.Since(began)) / float64(deadline.Sub(began)); isLimited {
			progress = max(progress, (spent-countedShare)/(1-countedShare))
		}
	}
}

// charge puts the filler's work on the meter.
func (s *search) charge() {
	s.meter.Charge(workPerMove + workPerCut*s.cuts + s.spent + len(s.tour.slots)/2)
	s.cuts, s.spent = 0, 0
}

// move tries one change, and keeps it if it adds less than some seconds.
func (s *search) move(allowed float64) {
	slot := 1 + s.random.IntN(len(s.tour.slots)-1)
	switch l := s.tour.slots[slot]; {
	case l == nil:
	case l.strip == nil || s.random.Float64() < relinkShare:
		s.relink(slot, allowed)
	default:
		s.relay(slot, allowed)
	}
}

// relink takes out the links of some ends near a lane's, and joins them afresh.
func (s *search) relink(slot int, allowed float64) {
	t := &s.tour
	var ends []end
	for e := end(2 * slot); e < end(2*slot+2); e++ {
		for _, n := range t.neighbours(e) {
			if s.random.IntN(2) == 0 {
				ends = append(ends, n.end)
			}
		}
		ends = append(ends, e)
	}
	s.revise(ends, nil, nil, allowed, relinkNoise)
}

// relay ruins the lanes round one, and covers their ground afresh.
func (s *search) relay(slot int, allowed float64) {
	s.reset()
	ruined := s.pickRuined(slot)
	taken := s.clear(ruined)
	saved := s.price * areaOf(s.open[:len(taken)])
	for _, l := range ruined {
		at := end(2 * s.nearby[l])
		saved += l.seconds + (s.tour.linkCost[at]+s.tour.linkCost[at+1])/2
	}
	s.pickStyle(ruined)
	if !s.fill(saved + allowed + trimmable*s.overhead*math.Sqrt(float64(len(ruined)))) {
		return
	}
	s.trimAll()
	missed := s.price * (areaOf(s.crumbs) - s.areaOfMissed(taken))
	var added []*lane
	for _, l := range s.lanes {
		if _, isOld := s.nearby[l]; isOld {
			delete(s.nearby, l)
		} else {
			added = append(added, l)
		}
	}
	if !s.revise(nil, slices.Sorted(maps.Values(s.nearby)), added, allowed-missed, joinNoise) {
		return
	}
	for _, i := range slices.Backward(taken) {
		s.missed[i], s.missed = s.missed[len(s.missed)-1], s.missed[:len(s.missed)-1]
	}
	for _, p := range s.crumbs {
		if p.area()*s.price > leastGain*s.overhead*1e3 {
			s.missed = append(s.missed, crumbOf(p))
		}
	}
}

func (s *search) areaOfMissed(taken []int) (sum float64) {
	for _, i := range taken {
		sum += s.missed[i].area()
	}
	return sum
}

// revise takes out the links of some ends and the lanes of some slots, adds other lanes, and mends the tour. It keeps
// the result, and reports so, if that adds less than some seconds.
func (s *search) revise(ends []end, removed []int, added []*lane, allowed, noise float64) bool {
	t := &s.tour
	for _, slot := range removed {
		ends, allowed = append(ends, end(2*slot), end(2*slot+1)), allowed+t.slots[slot].seconds
	}
	for _, l := range added {
		allowed -= l.seconds
	}
	for _, e := range ends {
		ends = append(ends, t.mate[e])
	}
	slices.SortFunc(ends, func(a, b end) int { return cmp.Compare(t.rank[a], t.rank[b]) })
	ends = slices.Compact(ends)
	freed := 0.0
	for _, e := range ends {
		freed += t.linkCost[e] / 2
	}
	if links := len(ends)/2 + len(added) - len(removed); len(ends) == 0 || len(added) > 0 && float64(links)*s.link-freed > allowed {
		return false
	}
	s.saved.copyFrom(&t.chain)
	far, was := map[end]end{}, make([]*lane, len(removed))
	for i, e := range ends {
		if t.unlink(e); i%2 == 1 {
			far[e], far[ends[(i+1)%len(ends)]] = ends[(i+1)%len(ends)], e
		}
	}
	for i, slot := range removed {
		was[i] = t.slots[slot]
		t.occupy(slot, nil)
	}
	ends = slices.DeleteFunc(ends, func(e end) bool { return t.slots[e/2] == nil })
	var placed []int
	for _, l := range added {
		placed = append(placed, t.place(l))
		a := end(2 * placed[len(placed)-1])
		ends, far[a], far[a+1] = append(ends, a, a+1), a+1, a
	}
	t.join(ends, far, noise)
	t.improve(s.ctx)
	if t.links-s.saved.links < allowed && s.ctx.Err() == nil {
		t.vacant = append(t.vacant, removed...)
		return true
	}
	for _, slot := range placed {
		t.occupy(slot, nil)
	}
	for i, slot := range removed {
		t.occupy(slot, was[i])
	}
	t.vacant = append(t.vacant, placed...)
	t.copyFrom(&s.saved)
	return false
}
