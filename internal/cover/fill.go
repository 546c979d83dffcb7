package cover

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// A piece is a seed for a lane if it is worth leastSeed of a lane's overhead.
	leastSeed = 0.25
	// A piece that no lane can see is halved while it is wider than leastHalved swaths.
	leastHalved = 0.5
	// A lane that hugs a wall keeps hugging swaths more than the clearance, since a wall may bow.
	hugging = 0.003
	// A pass gives up after mostFailures seeds in a row that get no lane.
	mostFailures = 400
)

// style is the manner of one filling.
type style struct {
	// along is the direction of the lanes, which advance to their left.
	along geom.Point
	// The next lane of the sweep is taken at once if new ground is at least this share of its strip.
	fullness float64
	// noise is the most by which the merit of any other lane is raised at random, as a share.
	noise float64
}

// filler covers some ground with lanes, greedily.
type filler struct {
	liner
	random *rand.Rand
	isLate func() bool
	style
	// open is the ground that is still to be seen, and crumbs that which was given up.
	open, crumbs, spare []piece
	// lanes holds those nearby, old and new, and seconds what the filling has added.
	lanes   []*lane
	seconds float64
}

// fill first sweeps, and then patches what that leaves. It gives up once it has added more than some seconds.
func (f *filler) fill(most float64) bool {
	for _, isPatching := range [...]bool{false, true} {
		f.isRoomy = f.isRoomy && !isPatching
		// The pieces before waiting are no seeds in this pass.
		for waiting, failures := 0, 0; f.seconds < most && failures < mostFailures && !f.isLate(); failures++ {
			seed, lowest := f.lowest(waiting)
			if seed < 0 && isPatching {
				seed, lowest = f.crowded(waiting)
			}
			if seed < 0 {
				break
			}
			switch o, ok := f.choose(seed, lowest, isPatching); {
			case ok:
				waiting, failures = f.take(o, waiting), 0
			case isPatching && f.halve(seed):
			case isPatching && len(f.open) > mostPatched: // so that much hopeless ground does not slow the rest
				f.crumbs, f.open = append(f.crumbs, f.open[seed]), slices.Delete(f.open, seed, seed+1)
			default:
				f.open[waiting], f.open[seed] = f.open[seed], f.open[waiting]
				waiting++
			}
		}
	}
	f.crumbs, f.open = append(f.crumbs, f.open...), f.open[:0]
	return f.seconds < most
}

// lowest returns the seed that the sweep comes to first, or -1, and its level.
func (f *filler) lowest(from int) (seed int, level float64) {
	seed, level = -1, math.Inf(1)
	for i := from; i < len(f.open); i++ {
		if low, _ := f.open[i].extent(f.along.Left()); low < level && f.open[i].area()*f.price >= leastSeed*f.overhead {
			seed, level = i, low
		}
	}
	f.cuts += len(f.open) - from
	return seed, level
}

// crowded returns a piece that is worth a lane together with those round it, or -1, and its level. A round zone leaves
// ground in many thin pieces.
func (f *filler) crowded(from int) (seed int, level float64) {
	rest := f.open[from:]
	if areaOf(rest)*f.price < f.overhead {
		return -1, 0
	}
	middles, areas := make([]geom.Point, len(rest)), make([]float64, len(rest))
	for i, p := range rest {
		middles[i], areas[i] = p.middle(), p.area()
	}
	for i, p := range rest {
		sum := 0.0
		for k, other := range middles {
			if middles[i].Distance(other) < f.Swath/2 {
				sum += areas[k]
			}
		}
		if f.cuts += len(rest) / 4; sum*f.price >= f.overhead {
			level, _ = p.extent(f.along.Left())
			return from + i, level
		}
	}
	return -1, 0
}

// choose returns the next lane of the sweep if that is full enough. Otherwise, when patching, it returns the lane that
// gains most for its time, of those that see part of the seed.
func (f *filler) choose(seed int, lowest float64, isPatching bool) (best offer, ok bool) {
	var hugs []line
	if isPatching {
		var isInSight bool
		if hugs, isInSight = f.hugs(f.open[seed]); !isInSight {
			return best, false
		}
	}
	most := 0.0
	weigh := func(o offer) {
		if merit := o.gain / f.secondsOf(&o) * (1 + f.noise*f.random.Float64()); merit > most {
			best, most, ok = o, merit, true
		}
	}
	try := func(l line) {
		for _, o := range f.lanesOn(l, f.open, seed) {
			weigh(o)
		}
	}
	try(line{f.along, lowest + f.Swath/2})
	isFull := ok && best.gain >= f.fullness*f.Swath*max(best.high-best.low+2*f.Reach, 2*f.Swath)
	if !isFull && !isPatching {
		return best, false
	}
	for _, old := range f.lanes {
		if old.strip != nil && old.strip.box.Grow(f.bridge).Meets(f.open[seed].box()) {
			if o, found := f.extension(old, f.open, seed); found {
				weigh(o)
			}
		}
	}
	if !isFull {
		f.patches(f.open[seed], try)
	}
	for i := 0; !isFull && i < len(hugs); i++ {
		try(hugs[i])
	}
	return best, ok
}

// patches tries the lines from which a piece might be seen: inside each of its edges, and over its middle.
func (f *filler) patches(p piece, try func(line)) {
	const mostEdges = 6
	var longest geom.Point
	for i := range p {
		edge := p.edge(i)
		move := edge.B.Sub(edge.A)
		if move.Length() > longest.Length() {
			longest = move
		}
		if along := move.Unit(); move.Length() > f.shortest && i%(1+len(p)/(mostEdges+1)) == 0 {
			try(line{along, along.Cross(edge.A) + f.Swath/2})
		}
	}
	for _, along := range [...]geom.Point{longest.Unit(), f.along} {
		try(line{along, along.Cross(p.middle())})
	}
}

// hugs returns the lines along the nearest wall that are just free, unless the middle of a piece is. It also reports whether
// a lane along that wall could see any of it. What lies deeper could only be nibbled at by the corners of strips.
func (f *filler) hugs(p piece) (lines []line, isInSight bool) {
	middle := p.middle()
	across := f.World.Normal(middle)
	if across == (geom.Point{}) || f.World.IsFree(middle) {
		return nil, true
	}
	low, high := p.extent(across)
	probe, at, reach := line{across, across.Cross(middle)}, across.Dot(middle), f.Swath*(0.5-2*hugging)
	for _, run := range f.runs(probe, low-reach, high+reach) {
		inset, along := min(hugging*f.Swath, (run.To-run.From)/2), across.Left()
		lines = append(lines, line{along, along.Cross(probe.at(min(max(at, run.From+inset), run.To-inset)))})
	}
	return lines, len(lines) > 0
}

// take adds a lane, and takes what it sees from the open ground. The pieces before some index stay in front, and it
// returns how many they then are.
func (f *filler) take(o offer, front int) int {
	l := f.newLane(o.from(o.low, o.high))
	if f.seconds += l.seconds; o.extends != nil {
		f.lanes[slices.Index(f.lanes, o.extends)], f.seconds = l, f.seconds-o.extends.seconds
	} else {
		f.lanes, f.seconds = append(f.lanes, l), f.seconds+f.link
	}
	rest, strip, newFront := f.spare[:0], []*stencil{l.strip}, 0
	for i, p := range f.open {
		if rest = f.without(rest, p, strip); i < front {
			newFront = len(rest)
		}
	}
	f.open, f.spare = rest, f.open
	return newFront
}

// halve splits a wide piece, of which some part may yet be seen, and reports whether it did.
func (f *filler) halve(seed int) bool {
	p := f.open[seed]
	box := p.box()
	cut := side{geom.Point{X: 1}, box.Centre().X}
	if box.Size().Y > box.Size().X {
		cut = side{geom.Point{Y: 1}, box.Centre().Y}
	}
	if p.diagonal() <= leastHalved*f.Swath {
		return false
	}
	// A piece with no free point on a cross through it is given up.
	isFree := func(along geom.Point) bool {
		at, reach := along.Dot(box.Centre()), (p.diagonal()+f.Swath)/2
		return len(f.runs(line{along, along.Cross(box.Centre())}, at-reach, at+reach)) > 0
	}
	if !isFree(geom.Point{X: 1}) && !isFree(geom.Point{Y: 1}) {
		return false
	}
	f.open[seed], f.open = f.clip(p, cut), append(f.open, f.clip(p, cut.other()))
	return true
}

// seenBy appends the ground that a lane sees, and that none of some strips does.
func (f *filler) seenBy(into []piece, l *lane, others []*stencil) []piece {
	f.index.AlongSegment(l.A, l.B, f.Swath, func(i int) bool {
		if p := f.within(f.ground[i], l.strip); p != nil {
			into = f.without(into, p, others)
		}
		return true
	})
	return into
}

// stripsNear lists those of the nearby lanes that may overlap another's.
func (f *filler) stripsNear(l *lane) (strips []*stencil) {
	own := f.strip(l.Segment)
	for _, other := range f.lanes {
		if other != l && other.strip != nil && other.strip.box.Meets(l.strip.box) && !other.strip.misses(own) {
			strips = append(strips, other.strip)
		}
	}
	f.cuts += len(f.lanes) / 2
	return strips
}

// trim shortens the nearby lane with some index to what it alone sees, or drops it if that is nothing.
func (f *filler) trim(i int) {
	old := f.lanes[i]
	o := offer{line: lineOf(old), low: math.Inf(1), high: math.Inf(-1)}
	f.spare = f.seenBy(f.spare[:0], old, f.stripsNear(old))
	if areaOf(f.spare)*f.price < old.seconds+f.link {
		f.crumbs, f.seconds, f.lanes = append(f.crumbs, f.spare...), f.seconds-old.seconds-f.link, slices.Delete(f.lanes, i, i+1)
		return
	}
	for _, p := range f.spare {
		low, high := p.extent(o.along)
		o.low, o.high = min(o.low, low), max(o.high, high)
	}
	run := geom.Span{From: old.A.Dot(o.along), To: old.B.Dot(o.along)}
	first, last := o.low+f.Reach+hairline, o.high-f.Reach-hairline
	if f.fit(&o, run) && o.low <= first && o.high >= last && run.To-run.From > o.high-o.low+f.shortest {
		f.lanes[i] = f.newLane(o.from(o.low, o.high))
		f.seconds += f.lanes[i].seconds - old.seconds
	}
}
