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

// end is one of a lane's two: twice its slot for A, and one more for B.
type end int32

// The lane in slot 0 closes the tour. It leads from the finish to the start.
const (
	finish end = iota
	start
	loose end = -1
)

func (e end) twin() end { return e ^ 1 }

const (
	// noWay is the seconds that are charged where there is none, which may yet join two vehicles' shares.
	noWay = 1e8
	// mostKnown bounds the links whose cost is remembered.
	mostKnown = 1 << 18
	// A loose end is offered to joinBreadth others at a time.
	joinBreadth = 5

	workPerNeighbours = 80
)

// chain is the state of a tour.
type chain struct {
	// mate gives the end to which each is linked, and linkCost the seconds between the two.
	mate     []end
	linkCost []float64
	// rank counts the ends along the tour from the start.
	rank []int32
	// links is the seconds of all links.
	links float64
}

func (c *chain) copyFrom(other *chain) {
	c.mate, c.linkCost = append(c.mate[:0], other.mate...), append(c.linkCost[:0], other.linkCost...)
	c.rank, c.links = append(c.rank[:0], other.rank...), other.links
}

// tour links the ends of lanes into one cycle. A link costs the same either way.
type tour struct {
	chain
	*Survey
	finder *transit.Finder
	meter  *work.Meter
	random *rand.Rand
	// slots holds the lanes, or nil, and vacant lists those that are free.
	slots  []*lane
	vacant []int
	grid   *grid
	known  map[[2]transit.Pose]float64
	// near holds the neighbours of each end, which are up to date if their stamp is the tour's.
	near   [][]neighbour
	stamps []int
	stamp  int
	// queue lists the ends from which an exchange may gain.
	queue []end
	// isThrifty rules out exchanges that need a new way round an obstacle, which is slow to find.
	isThrifty bool
}

// leaving returns the pose in which a vehicle leaves a lane by an end.
func (t *tour) leaving(e end) transit.Pose {
	l := t.slots[e/2]
	pose := transit.Pose{At: l.B, Heading: l.along}
	if e%2 == 0 {
		pose = transit.Pose{At: l.A, Heading: l.along.Scale(-1)}
	}
	if t.World.TurnRadius == 0 {
		pose.Heading = geom.Point{}
	}
	return pose
}

func (t *tour) mark(e end) mark { return mark{t.leaving(e).At, e} }

func (t *tour) isFree(a, b end) bool { return t.End == nil && min(a, b) == finish }

// least returns the cost of a link if nothing were in the way.
func (t *tour) least(a, b end) float64 {
	if t.isFree(a, b) {
		return 0
	}
	return t.finder.Least(t.leaving(a), t.leaving(b).Reversed())
}

func (t *tour) key(a, b end) [2]transit.Pose {
	from, to := t.leaving(a), t.leaving(b)
	if cmp.Or(cmp.Compare(from.At.X, to.At.X), cmp.Compare(from.At.Y, to.At.Y)) > 0 {
		from, to = to, from
	}
	return [2]transit.Pose{from, to}
}

// cost returns the seconds of a link.
func (t *tour) cost(a, b end) float64 {
	if t.isFree(a, b) {
		return 0
	}
	const workPerLookUp = 8
	t.meter.Charge(workPerLookUp)
	key := t.key(a, b)
	seconds, isKnown := t.known[key]
	if !isKnown {
		if len(t.known) >= mostKnown {
			clear(t.known)
		}
		seconds = min(t.finder.Estimate(key[0], key[1].Reversed()), noWay)
		t.known[key] = seconds
	}
	return seconds
}

func (t *tour) link(a, b end, seconds float64) {
	t.mate[a], t.mate[b], t.linkCost[a], t.linkCost[b] = b, a, seconds, seconds
	t.links += seconds
	t.queue = append(t.queue, a, b)
}

func (t *tour) unlink(a end) {
	if b := t.mate[a]; b != loose {
		t.mate[a], t.mate[b], t.links = loose, loose, t.links-t.linkCost[a]
	}
}

func (t *tour) renumber() {
	count := int32(0)
	for e := start; ; e = t.mate[e].twin() {
		t.rank[e], t.rank[t.mate[e]], count = count, count+1, count+2
		if t.mate[e] == finish {
			break
		}
	}
	t.meter.Charge(int(count) / 4)
}

// place puts a lane in a free slot, with its ends loose.
func (t *tour) place(l *lane) (slot int) {
	if len(t.vacant) == 0 {
		t.vacant, t.slots = append(t.vacant, len(t.slots)), append(t.slots, nil)
		t.near, t.stamps = append(t.near, nil, nil), append(t.stamps, 0, 0)
	}
	for len(t.mate) < 2*len(t.slots) {
		t.mate, t.linkCost, t.rank = append(t.mate, loose), append(t.linkCost, 0), append(t.rank, 0)
	}
	slot, t.vacant = t.vacant[len(t.vacant)-1], t.vacant[:len(t.vacant)-1]
	t.mate[2*slot], t.mate[2*slot+1] = loose, loose
	t.occupy(slot, l)
	return slot
}

// occupy sets the lane of a slot, which may be nil, and leaves the links as they are.
func (t *tour) occupy(slot int, l *lane) {
	a := end(2 * slot)
	if t.stamp++; t.slots[slot] != nil {
		t.grid.remove(t.mark(a))
		t.grid.remove(t.mark(a + 1))
	}
	if t.slots[slot] = l; l != nil && t.grid != nil {
		t.grid.add(t.mark(a))
		t.grid.add(t.mark(a + 1))
	}
}

// build makes the first tour.
func (t *tour) build(lanes []*lane) {
	closing := &lane{Lane: Lane{geom.Segment{A: t.Starts[0], B: t.Starts[0]}, NoSpot}}
	if t.End != nil {
		closing.A = *t.End
	}
	far := map[end]end{}
	var ends []end
	for _, l := range slices.Concat([]*lane{closing}, lanes) {
		a := end(2 * t.place(l))
		ends, far[a], far[a+1] = append(ends, a, a+1), a+1, a
	}
	t.index()
	t.join(ends, far, 0)
	t.isThrifty = true
	t.improve(context.Background())
	t.isThrifty = false
}

func (t *tour) index() {
	var marks []mark
	for slot, l := range t.slots {
		if l != nil {
			marks = append(marks, t.mark(end(2*slot)), t.mark(end(2*slot+1)))
		}
	}
	t.grid = newGrid(marks)
}

// join links loose ends, the nearest first, into one cycle. Each is paired in far with the other end of its fragment.
// Gaps are stretched at random by up to a share of noise.
func (t *tour) join(ends []end, far map[end]end, noise float64) {
	type pair struct {
		a, b    end
		gap     float64
		isExact bool
	}
	var pairs []pair
	byGap := func(a, b pair) int { return cmp.Or(cmp.Compare(a.gap, b.gap), int(a.a-b.a), int(a.b-b.b)) }
	list := make([]neighbour, 0, t.candidates(joinBreadth))
	for len(ends) > 2 {
		// A finish that may be anywhere is joined last.
		var marks []mark
		for _, e := range ends {
			if !t.isFree(e, e) {
				marks = append(marks, t.mark(e))
			}
		}
		g := newGrid(marks)
		pairs = pairs[:0]
		for _, m := range marks {
			t.meter.Charge(workPerNeighbours)
			for _, n := range g.nearest(list, m, far[m.end]) {
				pairs = append(pairs, pair{a: m.end, b: n.end, gap: t.least(m.end, n.end) * (1 + noise*t.random.Float64())})
			}
		}
		slices.SortFunc(pairs, byGap)
		var blocked []pair // which are dearer than they looked, in order
		for len(pairs)+len(blocked) > 0 {
			from := &pairs
			if len(pairs) == 0 || len(blocked) > 0 && blocked[0].gap < pairs[0].gap {
				from = &blocked
			}
			p := (*from)[0]
			if *from = (*from)[1:]; t.mate[p.a] != loose || t.mate[p.b] != loose || far[p.a] == p.b {
				continue
			}
			seconds := t.cost(p.a, p.b)
			if !p.isExact && seconds > p.gap+hairline {
				p.gap, p.isExact = seconds, true
				at, _ := slices.BinarySearchFunc(blocked, p, byGap)
				blocked = slices.Insert(blocked, at, p)
				continue
			}
			t.link(p.a, p.b, seconds)
			far[far[p.a]], far[far[p.b]] = far[p.b], far[p.a]
		}
		ends = slices.DeleteFunc(ends, func(e end) bool { return t.mate[e] != loose })
	}
	t.link(ends[0], ends[1], t.cost(ends[0], ends[1]))
	t.renumber()
}

// candidates returns how many of the nearest ends hold so many that are cheap to reach. A wide turn skips lanes.
func (t *tour) candidates(count int) int {
	const most = 48
	if t.World.TurnRadius == 0 || t.Swath == 0 {
		return count
	}
	return count + int(min(most, 2*math.Ceil(2*t.World.TurnRadius/t.Swath)))
}

// lanesInOrder returns the lanes as they are flown.
func (t *tour) lanesInOrder() (lanes []Lane) {
	for e := t.mate[start]; e != finish; e = t.mate[e.twin()] {
		l := t.slots[e/2].Lane
		if e%2 == 1 {
			l.A, l.B = l.B, l.A
		}
		lanes = append(lanes, l)
	}
	return lanes
}
