package apart

import (
	"container/heap"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/timeline"
)

// roadmap is a graph of free places about one spacing apart.
type roadmap struct {
	ground          *timeline.Ground
	spacing, stride float64
	places          []geom.Point
	cells           map[[2]int][]int32
	// steps holds for each place those within a stride that it sees, itself first and then the nearest.
	steps [][]step
	// distances caches the length of the way from each place to a target.
	distances map[target][]float32
}

type step struct {
	to     int32
	length float32
}

// target is a site or, without one, a place of the roadmap.
type target struct {
	shape *geom.Shape
	place int32
}

const (
	// A place is left out if it sees another within crowding spacings. A corner gives way only within cornerCrowding.
	crowding, cornerCrowding = 0.7, 0.3
	// inset is the share of the spacing by which a place keeps off a wall.
	inset = 0.01
)

// newRoadmap covers a box. It has the given places, the walls' corners, places along the walls, which reach into
// passages narrower than the spacing, and a triangular lattice.
func newRoadmap(ground *timeline.Ground, box geom.Box, given []geom.Point, spacing, stride, clearance float64, random *rand.Rand) *roadmap {
	r := &roadmap{ground: ground, spacing: spacing, stride: stride, cells: map[[2]int][]int32{}, distances: map[target][]float32{}}
	for _, p := range given {
		r.add(p, 1e-9)
	}
	var shapes []*geom.Shape
	if ground != nil {
		shapes = slices.Concat(ground.Fences, ground.Obstacles)
	}
	offer := func(p geom.Point, within float64) {
		if box.Contains(p) && ground.IsFree(p) {
			r.add(p, within*spacing)
		}
	}
	off := clearance + 2*timeline.Margin + inset*spacing
	for _, every := range []float64{0, spacing / 2} {
		for _, shape := range shapes {
			within := crowding
			if every == 0 && !shape.IsDisc() {
				within = cornerCrowding
			}
			for _, p := range shape.Outline(every) {
				for k := 0.5; k < 4; k++ {
					sin, cos := math.Sincos(k * math.Pi / 2)
					offer(p.Add(geom.Point{X: cos, Y: sin}.Scale(math.Sqrt2*off)), within)
				}
			}
		}
	}
	rise := spacing * math.Sqrt(3) / 2
	origin := box.Min.Add(geom.Point{X: spacing * random.Float64(), Y: rise * random.Float64()})
	for row := 0; origin.Y+float64(row)*rise <= box.Max.Y; row++ {
		for x := origin.X - float64(row%2)*spacing/2; x <= box.Max.X; x += spacing {
			offer(geom.Point{X: x, Y: origin.Y + float64(row)*rise}, crowding)
		}
	}
	r.connect()
	return r
}

func (r *roadmap) cellOf(p geom.Point) [2]int {
	return [2]int{int(math.Floor(p.X / r.stride)), int(math.Floor(p.Y / r.stride))}
}

// around visits the places in the cells round a point, which include all within a stride.
func (r *roadmap) around(p geom.Point, visit func(place int32, distance float64)) {
	cell := r.cellOf(p)
	for i := range 9 {
		for _, other := range r.cells[[2]int{cell[0] + i%3 - 1, cell[1] + i/3 - 1}] {
			way := r.places[other].Sub(p)
			visit(other, math.Sqrt(way.Dot(way)))
		}
	}
}

func (r *roadmap) add(p geom.Point, within float64) {
	crowded := false
	r.around(p, func(other int32, distance float64) {
		crowded = crowded || distance == 0 || distance < within && r.ground.IsClear(p, r.places[other])
	})
	if !crowded {
		r.cells[r.cellOf(p)] = append(r.cells[r.cellOf(p)], int32(len(r.places)))
		r.places = append(r.places, p)
	}
}

func (r *roadmap) connect() {
	r.steps = make([][]step, len(r.places))
	for i, p := range r.places {
		r.steps[i] = append(r.steps[i], step{to: int32(i)})
		r.around(p, func(other int32, distance float64) {
			// A start may be on a wall, and leaves it by a step that is clear once it is under way.
			if q := r.places[other]; int(other) > i && distance <= r.stride && r.ground.IsClear(r.ground.Freed(p), r.ground.Freed(q)) {
				r.steps[i] = append(r.steps[i], step{other, float32(distance)})
				r.steps[other] = append(r.steps[other], step{int32(i), float32(distance)})
			}
		})
		slices.SortFunc(r.steps[i], func(a, b step) int { return int(math.Copysign(1, float64(a.length-b.length))) })
	}
}

func (r *roadmap) nearest(p geom.Point) (best int32) {
	for i, q := range r.places {
		if p.Sub(q).Dot(p.Sub(q)) < p.Sub(r.places[best]).Dot(p.Sub(r.places[best])) {
			best = int32(i)
		}
	}
	return best
}

// distancesTo runs Dijkstra's search from a target.
func (r *roadmap) distancesTo(t target) []float32 {
	if known := r.distances[t]; known != nil {
		return known
	}
	distances := slices.Repeat([]float32{float32(math.Inf(1))}, len(r.places))
	var open queue
	for i, p := range r.places {
		if int32(i) == t.place || t.shape != nil && t.shape.Contains(p, 0) {
			distances[i], open = 0, append(open, ticket{0, int32(i)})
		}
	}
	for len(open) > 0 {
		at := open.pop()
		for _, s := range r.steps[at.item] {
			if d := at.key + s.length; at.key == distances[at.item] && d < distances[s.to] {
				distances[s.to] = d
				open.push(ticket{d, s.to})
			}
		}
	}
	r.distances[t] = distances
	return distances
}

// queue is a heap with the least key first.
type queue []ticket

type ticket struct {
	key  float32
	item int32
}

func (q queue) Len() int           { return len(q) }
func (q queue) Less(i, j int) bool { return q[i].key < q[j].key }
func (q queue) Swap(i, j int)      { q[i], q[j] = q[j], q[i] }

// Push and Pop are never called: push and pop use heap.Fix, which boxes nothing.
func (q *queue) Push(any) {}
func (q *queue) Pop() any { return nil }

func (q *queue) push(t ticket) {
	*q = append(*q, t)
	heap.Fix(q, len(*q)-1)
}

func (q *queue) pop() ticket {
	first, last := (*q)[0], len(*q)-1
	(*q)[0], *q = (*q)[last], (*q)[:last]
	if last > 0 {
		heap.Fix(q, 0)
	}
	return first
}
