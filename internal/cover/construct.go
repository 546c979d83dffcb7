package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// mostPatched is the number of pieces that are patched together, since the work is its square.
	mostPatched = 200
	// firstFullness is the style of the first patches.
	firstFullness = 0.5
	// An area is worth at least tiniest lanes.
	tiniest = 20
	// A corridor's lanes leave out the corners that are within straightened swaths of a straight line.
	straightened = 0.05
)

// construct lays the first lanes and their tour, and reports whether it had the time.
func (s *search) construct() bool {
	s.bridge = s.overhead * s.World.Speed
	var lanes []*lane
	for area := range s.Areas {
		lanes = append(lanes, s.lanesOf(area)...)
	}
	for _, corridor := range s.Corridors {
		lanes = append(lanes, s.sideBySide(corridor)...)
	}
	if len(s.Corridors) > 0 {
		var strips []piece
		for _, l := range lanes {
			strips = append(strips, s.strip(l.Segment))
		}
		s.style = style{along: geom.Point{X: 1}, fullness: 1}
		lanes = s.patch(lanes, s.subtract(s.corridorGround(), strips))
	}
	lanes = s.reachable(lanes)
	for i, at := range s.Spots {
		lanes = append(lanes, &lane{Lane: Lane{geom.Segment{A: at, B: at}, i}})
	}
	if s.ctx.Err() != nil {
		return false
	}
	s.tour.build(lanes)
	s.charge()
	return true
}

// lanesOf returns the first lanes of an area. One that is too small to be worth any gets them all the same, for good.
func (s *search) lanesOf(area int) (lanes []*lane) {
	usual, size := s.Survey, areaOf(s.fields[area])
	isTiny := size*s.price < tiniest*s.overhead
	if isTiny {
		eager := *usual
		eager.price, s.Survey = tiniest*s.overhead/size, &eager
		defer func() { s.Survey = usual }()
	}
	for _, cell := range s.cellsOf(&s.cutter, area) {
		s.isRoomy = true
		swept, rest := s.sweep(cell)
		s.isRoomy, s.style = false, style{along: cell.along, fullness: firstFullness}
		lanes = s.patch(append(lanes, swept...), rest)
	}
	for i := 0; isTiny && i < len(lanes); i++ {
		lanes[i].strip = nil
	}
	return lanes
}

func (s *Survey) corridorGround() []piece {
	rest := s.ground
	for _, field := range s.fields {
		rest = rest[len(field):]
	}
	return rest
}

// sweep lays evenly spaced lanes over a cell, and returns the ground that they leave.
func (s *search) sweep(c cell) (lanes []*lane, rest []piece) {
	across, low, high := c.along.Left(), math.Inf(1), math.Inf(-1)
	for _, p := range c.ground {
		from, to := p.extent(across)
		low, high = min(low, from), max(high, to)
	}
	// The outer lanes just see the edges, and the rest share out the overlap. Each has the ground that is nearest to it.
	count := math.Ceil((high - low) / s.Swath)
	spacing, first := s.Swath, (low+high)/2
	if count > 1 {
		spacing, first = (high-low-s.Swath)/(count-1), low+s.Swath/2
	}
	strips := make([][]piece, int(count))
	nearest := func(level float64) int { return min(max(int(math.Round((level-first)/spacing)), 0), len(strips)-1) }
	for _, p := range c.ground {
		from, to := p.extent(across)
		for i := nearest(from); i < nearest(to); i++ {
			cut := side{across, first + (float64(i)+0.5)*spacing}
			if part := s.clip(p, cut); part != nil {
				strips[i] = append(strips[i], part)
			}
			p = s.clip(p, cut.other())
		}
		if p != nil {
			strips[nearest(to)] = append(strips[nearest(to)], p)
		}
	}
	for i := 0; i < len(strips) && s.ctx.Err() == nil; i++ {
		var laid []*stencil
		for _, o := range s.lanesOn(line{c.along, first + float64(i)*spacing}, strips[i], -1) {
			l := s.newLane(o.from(o.low, o.high))
			lanes, laid = append(lanes, l), append(laid, l.strip)
		}
		for _, p := range strips[i] {
			rest = s.without(rest, p, laid)
		}
	}
	return lanes, rest
}

// patch appends lanes for scattered ground, one neighbourhood at a time.
func (s *search) patch(lanes []*lane, ground []piece) []*lane {
	if len(ground) > mostPatched {
		box := geom.BoxOf()
		for _, p := range ground {
			box = box.Union(geom.BoxOf(p[0]))
		}
		axis := geom.Point{X: 1}
		if box.Size().Y > box.Size().X {
			axis = geom.Point{Y: 1}
		}
		slices.SortFunc(ground, func(a, b piece) int { return cmp.Compare(a[0].Dot(axis), b[0].Dot(axis)) })
		return s.patch(s.patch(lanes, ground[:len(ground)/2]), ground[len(ground)/2:])
	}
	if s.ctx.Err() != nil {
		return lanes
	}
	s.open, s.lanes, s.crumbs = append(s.open[:0], ground...), s.lanes[:0], s.crumbs[:0]
	s.fill(math.Inf(1))
	for _, p := range s.crumbs {
		if p.area()*s.price < s.overhead { // the rest cannot be seen
			s.missed = append(s.missed, crumbOf(p))
		}
	}
	return append(lanes, s.lanes...)
}

// sideBySide returns lanes that follow a corridor, where they are free. Those of one side meet at its bends.
func (s *search) sideBySide(corridor []geom.Point) (lanes []*lane) {
	count := math.Ceil(s.CorridorWidth/s.Swath - hugging)
	for k := range int(count) {
		aside := (float64(k) - (count-1)/2) * s.CorridorWidth / count
		for i := 1; i < len(corridor); i++ {
			along := corridor[i].Sub(corridor[i-1]).Unit()
			o := offer{line: line{along, along.Cross(corridor[i]) + aside}}
			low, high := corridor[i-1].Dot(along)+s.setBack(corridor, i-1, aside), corridor[i].Dot(along)-s.setBack(corridor, i, aside)
			if high-low < s.shortest {
				continue
			}
			for _, run := range s.runs(o.line, low, high) {
				if o.low, o.high = run.From, run.To; run.To-run.From >= s.shortest && s.makeRoom(&o, run) {
					lanes = append(lanes, s.newLane(o.from(o.low, o.high)))
				}
			}
		}
	}
	return lanes
}

// setBack returns how far short of a corridor's corner a lane stops, if it runs some way to the left of the middle. That
// is where it meets the next, or else where the arc to the next begins, unless the corner is too sharp for either.
func (s *search) setBack(corridor []geom.Point, corner int, aside float64) float64 {
	if corner == 0 || corner == len(corridor)-1 {
		return 0
	}
	in, out := corridor[corner].Sub(corridor[corner-1]), corridor[corner+1].Sub(corridor[corner])
	tangent := math.Tan(math.Atan2(in.Cross(out), in.Dot(out)) / 2)
	back := aside*tangent + (1+hugging)*s.World.TurnRadius*math.Abs(tangent)
	if math.Abs(back) > s.CorridorWidth+s.World.TurnRadius {
		return 0
	}
	return back
}

// reachable drops the lanes to which no start leads. Lanes that are in sight of each other share one search for a route.
func (s *search) reachable(lanes []*lane) (kept []*lane) {
	if len(lanes) == 0 {
		return nil
	}
	leaders, marks := make([]int, len(lanes)), make([]mark, 0, 2*len(lanes))
	for i, l := range lanes {
		leaders[i], marks = i, append(marks, mark{l.A, end(2 * i)}, mark{l.B, end(2*i + 1)})
	}
	leaderOf := func(i int) int {
		for ; leaders[i] != i; i = leaders[i] {
			leaders[i] = leaders[leaders[i]]
		}
		return i
	}
	g, near := newGrid(marks), make([]neighbour, 0, joinBreadth)
	for _, m := range marks {
		for _, n := range g.nearest(near, m, m.end.twin()) {
			if a, b := leaderOf(int(m.end/2)), leaderOf(int(n.end/2)); a != b && s.World.Sees(m.at, marks[n.end].at) {
				leaders[a] = b
			}
		}
	}
	var points []geom.Point
	columns := map[int]int{}
	for i, l := range lanes {
		if leaders[i] == i {
			columns[i], points = len(points), append(points, l.A)
		}
	}
	detours := s.tour.finder.Detours(s.Starts, points)
	for i, l := range lanes {
		for row := range slices.Chunk(detours, len(points)) {
			if !math.IsInf(row[columns[leaderOf(i)]], 1) {
				kept = append(kept, l)
				break
			}
		}
	}
	return kept
}
