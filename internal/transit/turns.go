package transit

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/dubins"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

const (
	// An end with no heading is tried at compassPoints of them. The mostTried best pairs get a direct path,
	// and the mostSearched best a search.
	compassPoints           = 12
	mostTried, mostSearched = 6, 2
	// Corners are at least leastChord turning radii apart, so that rounding them does not bend the way.
	leastChord = stride / 2

	workPerTurn = 25
)

// onward is a map for paths that begin in free space, and so can leave it only through a wall. It shuts when it is late.
type onward struct {
	*route.Map
	isLate func() bool
}

func (o onward) Clear(from, to geom.Point) bool { return !o.isLate() && o.Onward(from, to) }

func (f *Finder) turner(level int) *dubins.Search {
	if f.turners[level] == nil {
		l := f.levels[level]
		problem := &dubins.Problem{Vehicle: f.vehicle, Obstacles: f.obstacles, Fences: f.fences, Clearance: l.clearance}
		f.turners[level] = dubins.NewSearch(problem, onward{l.space, f.IsLate}, nil, f.meter)
	}
	return f.turners[level]
}

func (p Pose) turning() dubins.Pose { return dubins.NewPose(p.At, p.Heading.Angle()) }

func (f *Finder) freeLength(from, to Pose) float64 {
	f.meter.Charge(workPerTurn)
	arcs := f.vehicle.Shortest(from.turning(), to.turning())
	return arcs[0].Length + arcs[1].Length + arcs[2].Length
}

// Compass returns so many headings, evenly spread.
func Compass(count int) (headings []geom.Point) {
	for i := range count {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(count))
		headings = append(headings, geom.Point{X: cos, Y: sin})
	}
	return headings
}

// departures lists the poses in which to leave one pose for another, which may have no heading. The best of them runs
// straight at the other, or along a tangent to one of its turning circles.
func (f *Finder) departures(from, to Pose) []Pose {
	if from.Heading != (geom.Point{}) {
		return []Pose{from}
	}
	var poses []Pose
	for _, side := range [...]float64{1, -1} {
		toCentre := to.At.Add(to.Heading.Left().Scale(side * f.TurnRadius)).Sub(from.At)
		if sin := side * to.Heading.Length() * f.TurnRadius / toCentre.Length(); math.Abs(sin) <= 1 {
			ahead := toCentre.Unit()
			poses = append(poses, Pose{from.At, ahead.Scale(math.Sqrt(1 - sin*sin)).Sub(ahead.Left().Scale(sin))})
		}
	}
	for _, heading := range Compass(compassPoints) {
		poses = append(poses, Pose{from.At, heading})
	}
	return poses
}

// pairs gives headings to the ends that lack one, from the pair with the least length on.
func (f *Finder) pairs(from, to, ahead, behind Pose, length func(a, b Pose) float64) (pairs [][2]Pose) {
	lengths := map[[2]Pose]float64{}
	for _, a := range f.departures(from, ahead) {
		for _, b := range f.departures(to.Reversed(), behind.Reversed()) {
			pair := [2]Pose{a, b.Reversed()}
			pairs, lengths[pair] = append(pairs, pair), length(pair[0], pair[1])
		}
	}
	slices.SortStableFunc(pairs, func(a, b [2]Pose) int { return cmp.Compare(lengths[a], lengths[b]) })
	return pairs
}

// swung returns a way of at most three arcs that is clear, or nil.
func (f *Finder) swung(level int, from, to Pose) []geom.Point {
	isFree := from.Heading == (geom.Point{}) || to.Heading == (geom.Point{})
	if from.At == to.At && (isFree || from.Heading == to.Heading) {
		return []geom.Point{from.At, to.At}
	}
	pairs := [][2]Pose{{from, to}}
	if isFree {
		pairs = f.pairs(from, to, to, from, f.freeLength)
	}
	for _, pair := range pairs[:min(len(pairs), mostTried)] {
		if arcs := f.turner(level).Direct(pair[0].turning(), pair[1].turning()); arcs != nil {
			return f.chords(level, pair[0], to.At, arcs)
		}
	}
	return nil
}

// escapes reports whether a vehicle can go on from a pose, until it has room to turn right round.
func (f *Finder) escapes(level int, from Pose) bool {
	key := levelled{level, from}
	if _, isKnown := f.escaping[key]; !isKnown {
		f.escaping[key] = f.turner(level).Escape(from.turning(), 1) != nil
	}
	return f.escaping[key]
}

type levelled struct {
	level int
	pose  Pose
}

// CanPass reports whether a vehicle could both come to a pose and go on from it.
func (f *Finder) CanPass(p Pose) bool {
	last := len(f.levels) - 1
	return f.TurnRadius == 0 || f.escapes(last, p) && f.escapes(last, p.Reversed())
}

// Bearings returns the headings on which the shortest route leaves one point and reaches another, corners and all.
func (f *Finder) Bearings(from, to geom.Point) (first, last geom.Point) {
	way := f.taut(len(f.levels)-1, from, to)
	if way == nil {
		way = []geom.Point{from, to}
	}
	return way[1].Sub(from).Unit(), to.Sub(way[len(way)-2]).Unit()
}

// curved returns a way near a guide that has corners, or nil.
func (f *Finder) curved(level int, from, to Pose, guide []geom.Point) []geom.Point {
	last := len(guide) - 1
	ahead, behind := Pose{guide[1], guide[1].Sub(guide[0]).Unit()}, Pose{guide[last-1], guide[last].Sub(guide[last-1]).Unit()}
	pairs := f.pairs(from, to, ahead, behind, func(a, b Pose) float64 { return -a.Heading.Dot(ahead.Heading) - b.Heading.Dot(behind.Heading) })
	// A pose with no room to turn round within reach is mostly in a dead end, but a route may begin or end in one.
	isTrapped := func(pair [2]Pose) bool { return !f.escapes(level, pair[0]) || !f.escapes(level, pair[1].Reversed()) }
	if open := slices.DeleteFunc(slices.Clone(pairs), isTrapped); len(open) > 0 {
		pairs = open
	} else {
		pairs = pairs[:1]
	}
	pairs = slices.CompactFunc(pairs, func(a, b [2]Pose) bool {
		return a[0].Heading.Dot(b[0].Heading)+a[1].Heading.Dot(b[1].Heading) > 1+math.Cos(leastChord)
	})
	for _, pair := range pairs[:min(len(pairs), mostSearched)] {
		if arcs := f.turner(level).Between(pair[0].turning(), pair[1].turning(), guide); arcs != nil {
			return f.chords(level, pair[0], to.At, arcs)
		}
	}
	return nil
}

// chords returns points along some arcs. Any points of a curve bend no more sharply than the curve does, so those that
// crowd the one before are dropped, where that leaves the way clear.
func (f *Finder) chords(level int, from Pose, to geom.Point, arcs []dubins.Arc) []geom.Point {
	way, pose := []geom.Point{from.At}, from.turning()
	for _, arc := range arcs {
		for steps, i := f.vehicle.Steps(arc), 0; i < steps && arc.Length > 0; i++ {
			pose = pose.After(arc.Part(1 / float64(steps)))
			way = append(way, pose.At)
		}
	}
	way = append(way[:max(1, len(way)-1)], to)
	space := f.levels[level].bare
	for i := 1; i+1 < len(way); i++ {
		if min(way[i].Distance(way[i-1]), way[i].Distance(to)) < leastChord*f.TurnRadius && space.Clear(way[i-1], way[i+1]) {
			way = slices.Delete(way, i, i+1)
			i--
		}
	}
	return way
}
