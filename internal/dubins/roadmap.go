package dubins

import (
	"container/heap"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// A disc has discGates places round it, so far out that the chords between them miss it.
	discGates = 12
	// A corner is passed closely and, to leave room for a turn, at wideBerth turning radii.
	closeBerth = 0.02
	wideBerth  = 0.6
	// Corners nearer to each other than gateSpacing turning radii share their poses.
	gateSpacing = 0.25

	workPerGate = 3
)

// layGates lists the poses that skirt each obstacle, in both senses.
func (s *Search) layGates() {
	sag := s.radius * (1 - math.Cos(s.vehicle.Stride/2) + closeBerth)
	for _, shape := range s.problem.Obstacles {
		for k := 0; k < discGates && shape.IsDisc(); k++ {
			out := NewPose(shape.Centre, 2*math.Pi*float64(k)/discGates)
			s.addGate(out.After(Arc{0, (shape.Radius+s.problem.Clearance)/math.Cos(math.Pi/discGates) + sag}).At, out.Heading+math.Pi/2)
		}
		s.skirtCorners(shape, 1, sag)
	}
	for _, shape := range s.problem.Fences {
		s.skirtCorners(shape, -1, sag)
	}
}

// skirtCorners adds poses by the corners that jut out of a polygon or, with a side of -1, into it.
func (s *Search) skirtCorners(shape *geom.Shape, side, sag float64) {
	for _, ring := range shape.Rings {
		last := geom.Point{X: math.Inf(1)}
		for i, corner := range ring {
			in, out := corner.Sub(ring[(i+len(ring)-1)%len(ring)]).Unit(), ring[(i+1)%len(ring)].Sub(corner).Unit()
			if side*in.Cross(out) < 0 || distance(corner, last) < gateSpacing*s.radius {
				continue
			}
			last = corner
			away := in.Sub(out).Unit()
			for _, berth := range [2]float64{sag, wideBerth * s.radius} {
				for _, along := range [3]geom.Point{in, away.Left(), out} {
					aside := along.Left().Scale(math.Copysign(s.problem.Clearance, along.Cross(away)))
					s.addGate(corner.Add(away.Scale(berth)).Add(aside), along.Angle())
				}
			}
		}
	}
}

func (s *Search) addGate(at geom.Point, heading float64) {
	if pose := NewPose(at, heading); s.hasRoom(pose, 1) && s.hasRoom(pose, -1) {
		s.gates = append(s.gates, pose, pose.reversed())
	}
}

// hasRoom reports whether a pose can be left or, with a sense of -1, reached, over a turning radius.
func (s *Search) hasRoom(p Pose, sense float64) bool {
	return slices.ContainsFunc([]float64{0, s.vehicle.Left, -s.vehicle.Right}, func(radius float64) bool {
		return s.isClear(p, []Arc{{radius, sense * s.radius}})
	})
}

// scatterGates adds poses at random round the stops, for the places where skirting is not enough.
func (s *Search) scatterGates(count int) {
	const turningRoom = 4 // radii
	for range count {
		site := &s.sites[s.random.IntN(len(s.sites))]
		other := s.sites[s.random.IntN(len(s.sites))].centre
		spread := geom.Point{X: s.random.NormFloat64(), Y: s.random.NormFloat64()}.Scale(site.radius + turningRoom*s.radius)
		s.addGate(site.centre.Lerp(other, math.Pow(s.random.Float64(), 2)).Add(spread), 2*math.Pi*s.random.Float64())
	}
}

// divert sends a way that has changed through a gate near it, since the side of an obstacle that is the
// cheaper through the gates may not be so once they have slid.
func (s *Search) divert() {
	const draws = 4
	bestAt, bestGate, least := -1, Pose{}, math.Inf(1)
	for i := range s.nodes {
		next := s.at(i + 1)
		for draw := 0; draw < draws && next != nil && s.nodes[i].isDirty && next.isDirty; draw++ {
			gate := s.gates[s.random.IntN(len(s.gates))]
			if extra := s.freeCost(&s.nodes[i].pose, &gate) + s.freeCost(&gate, &next.pose) - s.costFrom(i); extra < least {
				bestAt, bestGate, least = i+1, gate, extra
			}
		}
	}
	if bestAt >= 0 {
		s.add(bestAt, NoStop, bestGate)
	}
}

// mend replaces each blocked way by one through gates, and reports whether the tour then costs less
// than a limit.
func (s *Search) mend(limit float64) bool {
	for i := 0; i < len(s.nodes); i++ {
		if !s.nodes[i].way.isBlocked {
			continue
		}
		own, from, to := s.nodes[i].way.cost, s.nodes[i].pose, *s.poseAt(i + 1)
		most := limit - s.cost() + own
		var gates []Pose
		found := false
		// A narrow search is far quicker, and mostly enough.
		for extra, tried := s.radius*s.rate+own*firstDetour, 0.0; !found && tried < most && extra < mostDetour*(own+s.radius*s.rate); extra *= detourGrowth {
			tried = min(own+extra, most)
			gates, found = s.detour(from, to, tried)
		}
		if !found {
			return false
		}
		for j, gate := range gates {
			s.nodes = slices.Insert(s.nodes, i+1+j, node{stop: NoStop, pose: gate})
		}
		for j := i; j <= i+len(gates); j++ {
			s.nodes[j].way = s.connect(s.poseAt(j), s.poseAt(j+1), math.Inf(1), false)
			s.disturb(j, j+1)
		}
	}
	return s.cost() < limit
}

const (
	// The detours that are tried grow from firstDetour to mostDetour times the direct way.
	firstDetour  = 0.1
	detourGrowth = 4
	mostDetour   = 100
	// A detour gives up after testing mostHops ways.
	mostHops = 30_000
)

// hop is a way between two poses of a detour. Until it isTested, its cost is only a lower limit.
type hop struct {
	from, to    int32
	cost, total float64
	isTested    bool
}

type hops []hop

func (h hops) Len() int           { return len(h) }
func (h hops) Less(i, j int) bool { return h[i].total < h[j].total }
func (h hops) Swap(i, j int)      { h[i], h[j] = h[j], h[i] }
func (h *hops) Push(x any)        { *h = append(*h, x.(hop)) }
func (h *hops) Pop() any {
	*h = (*h)[:len(*h)-1]
	return nil
}

// detour returns the gates of the cheapest clear way below a limit, by A* that tests a hop only when it
// comes to the front.
func (s *Search) detour(from, to Pose, limit float64) (gates []Pose, found bool) {
	const start, goal = 0, 1
	poses, rest := []Pose{from, to}, []float64{0, 0}
	s.meter.Charge(len(s.gates))
	for _, gate := range s.gates {
		if before := s.rate * distance(from.At, gate.At); before+s.rate*distance(gate.At, to.At) < limit {
			if after := s.freeCost(&gate, &to); before+after < limit {
				poses, rest = append(poses, gate), append(rest, after)
			}
		}
	}
	parents, costs := slices.Repeat([]int32{-1}, len(poses)), make([]float64, len(poses))
	queue := hops{{isTested: true}}
	for tested := 0; len(queue) > 0 && parents[goal] < 0 && tested < mostHops; {
		h := queue[0]
		heap.Pop(&queue)
		switch {
		case parents[h.to] >= 0:
		case !h.isTested:
			tested++
			h.cost = costs[h.from] + s.connect(&poses[h.from], &poses[h.to], limit-costs[h.from]-rest[h.to], false).cost
			if h.total, h.isTested = h.cost+rest[h.to], true; h.total < limit {
				heap.Push(&queue, h)
			}
		default:
			parents[h.to], costs[h.to] = h.from, h.cost
			s.meter.Charge(workPerGate * len(poses))
			for next := range poses {
				if parents[next] >= 0 || h.cost+s.rate*distance(poses[h.to].At, poses[next].At)+rest[next] >= limit {
					continue
				}
				if total := h.cost + s.freeCost(&poses[h.to], &poses[next]) + rest[next]; total < limit {
					queue = append(queue, hop{from: h.to, to: int32(next), total: total})
					heap.Fix(&queue, len(queue)-1)
				}
			}
		}
	}
	for at := parents[goal]; at > start; at = parents[at] {
		gates = append(gates, poses[at])
	}
	slices.Reverse(gates)
	return gates, parents[goal] >= 0
}

// freeCost returns the cost between two poses if nothing were in the way.
func (s *Search) freeCost(from, to *Pose) float64 {
	s.meter.Charge(workPerWay)
	var room [mostPaths]path
	least := math.Inf(1)
	for _, p := range s.vehicle.paths(from, to, least, room[:0]) {
		least = min(least, p.cost)
	}
	return least
}
