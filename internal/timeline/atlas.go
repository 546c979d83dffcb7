package timeline

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

// Margin is the distance that is kept from a wall or another mover, beyond any clearance. It is far above the
// language's tolerance, since times that nearly coincide are replayed as one.
const Margin = 1e-4

// Atlas finds routes among the barriers that are in force. Only one goroutine may use it.
type Atlas struct {
	ctx   context.Context
	model *Model
	// Movers whose barriers have the same shapes share their ground.
	byShapes map[string]*Ground
	byMover  map[atlasKey]*Ground
}

type atlasKey struct {
	mover    *Mover
	barriers uint64
}

// Ground is the space in which a mover may be.
type Ground struct {
	*route.Map
	Obstacles, Fences []*geom.Shape
	router            *route.Router
	detours           map[[2]geom.Point]float64
}

// NewAtlas returns an empty atlas.
func (m *Model) NewAtlas(ctx context.Context) *Atlas {
	return &Atlas{ctx: ctx, model: m, byShapes: map[string]*Ground{}, byMover: map[atlasKey]*Ground{}}
}

// Binds reports whether the barrier is in the way of an operator's steps.
func (b *Barrier) Binds(o *Op, s *State) bool {
	return (b.Op == nil || b.Op == o) && b.Guard.Holds(s.State, nil)
}

// Ground returns that of the steps of an operator that steers, or nil if nothing is in their way.
func (a *Atlas) Ground(o *Op, s *State) *Ground {
	v := o.Gait.Mover
	key := atlasKey{mover: v}
	for i, b := range v.Barriers {
		if b.Binds(o, s) {
			key.barriers |= 1 << (i % 64)
		}
	}
	if key.barriers == 0 {
		return nil
	}
	if g := a.byMover[key]; g != nil {
		return g
	}
	g, shapes := &Ground{detours: map[[2]geom.Point]float64{}}, ""
	var fences [][]*geom.Shape
	for _, b := range v.Barriers {
		if b.Binds(o, s) {
			g.Obstacles, g.Fences = append(g.Obstacles, b.Obstacles...), append(g.Fences, b.Fences...)
			if b.Pen != nil {
				g.Fences = append(g.Fences, b.Pen)
			}
		}
	}
	for i, shape := range slices.Concat(g.Fences, g.Obstacles) {
		if shapes += fmt.Sprint(i < len(g.Fences), shape.Box(), len(shape.Edges())); i < len(g.Fences) {
			fences = append(fences, []*geom.Shape{shape})
		}
	}
	if a.byShapes[shapes] == nil {
		g.Map = route.NewMap(g.Obstacles, fences, a.model.Clearance+Margin)
		g.router, a.byShapes[shapes] = g.NewRouter(a.ctx, nil), g
	}
	a.byMover[key] = a.byShapes[shapes]
	return a.byMover[key]
}

// IsFree reports whether a mover may be at p.
func (g *Ground) IsFree(p geom.Point) bool { return g == nil || g.Free(p) }

// IsClear reports whether a mover may go straight from a to b.
func (g *Ground) IsClear(a, b geom.Point) bool { return g == nil || g.Clear(a, b) }

// Freed returns the nearest point to p at which a mover may be.
func (g *Ground) Freed(p geom.Point) geom.Point {
	if g != nil {
		if q, found := g.NearestFree(p); found {
			return q
		}
	}
	return p
}

// mostDetours caps the cache of detours, which is emptied when full.
const mostDetours = 1 << 17

// Detour returns how much longer than a straight move the route between two places is. It is infinite if there is none.
func (g *Ground) Detour(a, b geom.Point) float64 {
	if g == nil || a == b || len(g.Obstacles) == 0 && len(g.Fences) == 1 && g.Fences[0].IsConvex() {
		return 0
	}
	detour, known := g.detours[[2]geom.Point{a, b}]
	if !known {
		if len(g.detours) >= mostDetours {
			clear(g.detours)
		}
		from, to := g.Freed(a), g.Freed(b)
		detour = max(g.router.Between(g.router.Port(from), g.router.Port(to))-from.Distance(to), 0)
		g.detours[[2]geom.Point{a, b}], g.detours[[2]geom.Point{b, a}] = detour, detour
	}
	return detour
}

const (
	// Corners that each turn by less than arcTurn are taken for an arc, which gets one corner for each widestTurn.
	// That is 4% longer than the arc, while each corner of a timed plan costs a separation.
	arcTurn    = 0.12
	widestTurn = 0.7
)

// Corners returns a few by which to get from one place to another.
func (g *Ground) Corners(a, b geom.Point) (few []geom.Point) {
	if g == nil || a == b {
		return nil
	}
	corners, _, _ := g.router.Shortest(g.Freed(a), g.Freed(b))
	path := slices.Concat([]geom.Point{a}, corners, []geom.Point{b})
	into := func(i int) geom.Point { return path[i].Sub(path[i-1]) }
	turn := func(i, j int) float64 { return math.Atan2(into(i).Cross(into(j+1)), into(i).Dot(into(j+1))) }
	for i := 1; i < len(path)-1; i++ {
		j := i
		for j+2 < len(path) && math.Abs(turn(j+1, j+1)) < arcTurn && turn(j, j)*turn(j+1, j+1) > 0 &&
			math.Abs(turn(i, j+1)) < widestTurn && (j == i || into(j+1).Length() < 2*into(j).Length()) {
			j++
		}
		corner := path[i]
		if j > i { // where the first and the last tangent cross
			corner = corner.Add(into(i).Scale(path[j].Sub(path[i]).Cross(into(j+1)) / into(i).Cross(into(j+1))))
		}
		few, i = append(few, corner), j
	}
	return few
}
