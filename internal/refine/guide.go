package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

// guide is a place that a point should be near after a steering step. The first solve follows the
// guides in place of the cost, which settles on which side each obstacle is passed.
type guide struct {
	stop  int
	point *analysis.Point
	at    geom.Point
}

// MaxBerth is the widest Stop.Berth.
const MaxBerth = 3

// findGuides routes each stretch of unsolved steering steps that ends in a visit.
func (r *Refiner) findGuides(guides []guide) []guide {
	if !slices.ContainsFunc(r.skeleton, func(s Stop) bool { return s.Berth > 0 && !s.Solved }) {
		return guides
	}
	for _, p := range r.Points {
		var steps []int
		from, berth := p.In(r.Start.Values), uint8(0)
		r.state.CopyFrom(r.Start)
		for i := range r.skeleton {
			stop := &r.skeleton[i]
			if at := slices.IndexFunc(stop.Op.Visits, func(v analysis.Visit) bool { return v.Point == p }); at >= 0 {
				to := stop.Op.Visits[at].Site.Nearest(from)
				if berth > 0 && len(p.Barriers) > 0 {
					guides = spread(guides, p, steps, r.wideRoute(p, from, to, berth))
				} else if at == 0 && stop.Placed && stop.Op.Visits[0].Site.Contains(stop.Place, 1e-6) {
					to = stop.Place
				}
				from, steps, berth = to, nil, 0
			}
			if stop.Op.Leg == nil && writes(stop.Op.Writes, p) {
				if steps = append(steps, i); !stop.Solved {
					berth = stop.Berth
				}
			}
			stop.Op.Advance(r.state)
		}
	}
	slices.SortStableFunc(guides, func(a, b guide) int { return a.stop - b.stop })
	return guides
}

type berthKey struct {
	terrain *terrain
	berth   uint8
}

// wideRoute returns a route with its ends, at the widest berth up to the given one that has any.
func (r *Refiner) wideRoute(p *analysis.Point, from, to geom.Point, berth uint8) []geom.Point {
	t := r.atlas.terrainFor(&analysis.Leg{ID: len(r.Legs)}, []*analysis.Point{p}, r.state.Facts, nil)
	for ; berth > 0; berth-- {
		key := berthKey{t, berth}
		if r.wide[key] == nil {
			width := max(r.clearance, 1e-3*r.Length*math.Pow(5, float64(berth)))
			r.wide[key] = route.NewMap(t.obstacles, t.fences, width).NewRouter(r.ctx, nil)
		}
		r.Work += 2000
		if corners, _, ok := r.wide[key].Shortest(from, to); ok {
			return slices.Concat([]geom.Point{from}, corners, []geom.Point{to})
		}
	}
	return nil
}

// spread shares a path among steps. A step's guide is drawn to any corner within its share, so
// that the steps cut no corners.
func spread(guides []guide, p *analysis.Point, steps []int, path []geom.Point) []guide {
	along := []float64{0}
	for i := 1; i < len(path); i++ {
		along = append(along, along[i-1]+path[i].Distance(path[i-1]))
	}
	stride := along[len(along)-1] / float64(len(steps))
	for i := 0; i < len(steps) && stride > 0; i++ {
		reached := stride * float64(i+1)
		next, _ := slices.BinarySearch(along, reached)
		next = min(max(next, 1), len(path)-1)
		at := path[next-1].Lerp(path[next], (reached-along[next-1])/(along[next]-along[next-1]))
		if behind, ahead := reached-along[next-1], along[next]-reached; min(behind, ahead) < stride/2 && i+1 < len(steps) {
			if at = path[next]; behind < ahead {
				at = path[next-1]
			}
		}
		guides = append(guides, guide{steps[i], p, at})
	}
	return guides
}

// followGuides adds the distance from each guide of the stop just made.
func (m *model) followGuides() {
	first, _ := slices.BinarySearchFunc(m.guides, m.stop, func(g guide, stop int) int { return g.stop - stop })
	for _, g := range m.guides[first:] {
		if g.stop > m.stop {
			return
		}
		x, y := m.Shorten(m.fluent(g.point.X, &m.now)), m.Shorten(m.fluent(g.point.Y, &m.now))
		// Lifting the distance off its kink makes it quadratic near the guide.
		lifted := m.Apply(expr.Norm, m.Affine(-g.at.X, 1, x), m.Affine(-g.at.Y, 1, y), m.Constant(0.05*m.Length))
		m.straying = m.Add(m.straying, lifted)
	}
}
