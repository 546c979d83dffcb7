package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

// The work of finding where a line is free, and of each reading of the ground under it.
const workPerRuns, workPerReading = 120, 40

// lane is a Lane with what the search needs of it. It never changes.
type lane struct {
	Lane
	along geom.Point
	// strip is nil for a spot, and for a lane that is never changed.
	strip   *stencil
	seconds float64
}

func (s *Survey) newLane(run geom.Segment) *lane {
	move := run.B.Sub(run.A)
	forth, back := s.World.Climbing(run)
	return &lane{Lane{run, NoSpot}, move.Unit(), stencilOf(s.strip(run)), s.World.EitherWay(move) + (forth+back)/2 + s.fee}
}

// line is where lanes may lie: along a direction, at some level to its left.
type line struct {
	along geom.Point
	level float64
}

func lineOf(l *lane) line { return line{l.along, l.along.Cross(l.A)} }

func (l line) at(u float64) geom.Point { return l.along.Scale(u).Add(l.along.Left().Scale(l.level)) }

func (l line) from(low, high float64) geom.Segment { return geom.Segment{A: l.at(low), B: l.at(high)} }

// bit is the part of a piece that a line's strip holds, with its extent along the line.
type bit struct {
	piece
	low, high float64
	// origin is the index of the piece.
	origin int
}

// offer is a lane from low to high on a line, with the ground that it would gain.
type offer struct {
	line
	low, high, gain float64
	// extends is the lane that it lengthens, if any.
	extends *lane
	hasSeed bool
}

// liner finds the lanes on one line.
type liner struct {
	*Survey
	cutter
	bits   []bit
	offers []offer
	// bridge is the longest gap in the ground that a lane runs on over.
	bridge float64
	// isRoomy asks for room to turn to both sides, which spares a lane that ends aslant a wall a loop.
	isRoomy bool
	// spent counts the work apart from cuts.
	spent int
}

func (f *liner) findBits(l line, ground []piece) (low, high float64) {
	f.bits, low, high = f.bits[:0], math.Inf(1), math.Inf(-1)
	for i, p := range ground {
		if p = f.between(p, l.along.Left(), l.level-f.Swath/2, l.level+f.Swath/2); p != nil {
			b := bit{piece: p, origin: i}
			b.low, b.high = p.extent(l.along)
			f.bits, low, high = append(f.bits, b), min(low, b.low), max(high, b.high)
		}
	}
	slices.SortFunc(f.bits, func(a, b bit) int { return cmp.Compare(a.low, b.low) })
	return low, high
}

// runs returns the free parts of a line from low to high.
func (f *liner) runs(l line, low, high float64) []geom.Span {
	f.spent += workPerRuns + workPerReading*f.World.Readings(high-low)
	runs := f.World.Runs(l.from(low, high))
	for i, run := range runs {
		runs[i] = geom.Span{From: low + run.From*(high-low), To: low + run.To*(high-low)}
	}
	return runs
}

// lanesOn returns the shortest lanes on a line that see all of some ground that can be seen from there, and that pay. With a
// seed that is not negative, they are only those that see part of the piece with that index. They last until the next call.
func (f *liner) lanesOn(l line, ground []piece, seed int) []offer {
	f.offers = f.offers[:0]
	low, high := f.findBits(l, ground)
	if len(f.bits) == 0 {
		return nil
	}
	for _, run := range f.runs(l, low-f.Swath-f.shortest, high+f.Swath+f.shortest) {
		if run.To-run.From >= f.shortest {
			f.lanesIn(l, run, seed)
		}
	}
	return f.offers
}

// lanesIn groups the bits that can be seen from a run.
func (f *liner) lanesIn(l line, run geom.Span, seed int) {
	// The tail holds bits that are not yet worth the length that they add, which is its high.
	var group, tail offer
	flush := func() {
		if group.gain > 0 && (group.hasSeed || seed < 0) && f.fit(&group, run) && group.gain*f.price > f.secondsOf(&group) {
			f.offers = append(f.offers, group)
		}
	}
	first, last := run.From-f.Reach, run.To+f.Reach
	for _, b := range f.bits {
		if b.low >= last {
			break
		}
		if b.high <= first {
			continue
		}
		if b.low < first || b.high > last {
			if b.piece = f.between(b.piece, l.along, first, last); b.piece == nil {
				continue
			}
			b.low, b.high = max(b.low, first), min(b.high, last)
		}
		worth := f.price * f.World.Speed // in metres of lane for each square metre
		if group.gain == 0 || b.low-group.high > min(f.bridge, worth*group.gain) {
			flush()
			group, tail = offer{line: l, low: b.low, high: b.low}, offer{}
		}
		tail.high, tail.gain, tail.hasSeed = max(tail.high, b.high-group.high), tail.gain+b.area(), tail.hasSeed || b.origin == seed
		if group.gain == 0 || tail.high <= worth*tail.gain {
			group.high, group.gain, group.hasSeed = group.high+tail.high, group.gain+tail.gain, group.hasSeed || tail.hasSeed
			tail = offer{}
		}
	}
	flush()
}

// fit turns an extent of ground into the lane that sees it from a run, and reports whether there is room for one.
func (f *liner) fit(o *offer, run geom.Span) bool {
	o.low, o.high = o.low+f.Reach, o.high-f.Reach
	if o.high-o.low < f.shortest {
		o.low = min(max((o.low+o.high-f.shortest)/2, run.From), run.To-f.shortest)
		o.high = o.low + f.shortest
	}
	return f.makeRoom(o, run)
}

// makeRoom draws the ends of a lane back to where it can turn, and reports whether any of it is left. One that would be too
// short slides along its run instead.
func (f *liner) makeRoom(o *offer, run geom.Span) bool {
	if f.World.TurnRadius == 0 || f.IsOneWay {
		return true
	}
	room := func(at, sense, most float64) float64 {
		const workPerCircle = 100
		most = min(most, o.high-o.low+f.Swath) - f.shortest + hairline
		back := f.World.TurningRoom(transit.Pose{At: o.at(at), Heading: o.along.Scale(sense)}, most, f.isRoomy)
		f.spent += workPerCircle * int(2+8*max(0, min(back, most))/f.World.TurnRadius)
		return back
	}
	high := o.high - room(o.high, 1, o.high-run.From)
	low := min(o.low, high-f.shortest)
	if math.IsInf(high, -1) {
		return false
	}
	if low += room(low, -1, run.To-low); low > high-f.shortest+hairline {
		if high = low + f.shortest; math.IsInf(low, 1) || room(high, 1, f.shortest) > 0 {
			return false
		}
	}
	if low != o.low || high != o.high {
		o.low, o.high = low, high
		o.gain = f.gainOf(o)
	}
	return true
}

func (f *liner) gainOf(o *offer) (gain float64) {
	for _, b := range f.bits {
		gain += f.between(b.piece, o.along, o.low-f.Reach, o.high+f.Reach).area()
	}
	return gain
}

// secondsOf returns about what an offer adds to the tour.
func (f *liner) secondsOf(o *offer) float64 {
	seconds := f.World.EitherWay(o.along.Scale(o.high-o.low)) + f.fee
	if o.extends != nil {
		return seconds - o.extends.seconds
	}
	return seconds + f.link
}

// extension returns an offer to lengthen a lane until it has seen its share of the piece with some index.
func (f *liner) extension(old *lane, ground []piece, seed int) (o offer, ok bool) {
	l := lineOf(old)
	part := f.between(ground[seed], l.along.Left(), l.level-f.Swath/2, l.level+f.Swath/2)
	if part == nil {
		return o, false
	}
	from, to := old.A.Dot(l.along), old.B.Dot(l.along)
	low, high := part.extent(l.along)
	if max(low-to, from-high) > f.Reach+f.bridge {
		return o, false
	}
	low, high = min(from, low+f.Reach), max(to, high-f.Reach)
	for _, run := range f.runs(l, low, high) {
		if middle := (from + to) / 2; run.From < middle && middle < run.To {
			o = offer{line: l, low: run.From, high: run.To, extends: old}
		}
	}
	if o.extends == nil || !f.makeRoom(&o, geom.Span{From: o.low, To: o.high}) || o.low > from+hairline || o.high < to-hairline {
		return o, false
	}
	f.findBits(l, ground)
	o.gain = f.gainOf(&o)
	return o, o.gain*f.price > f.secondsOf(&o)+f.overhead*leastSeed*leastSeed
}
