package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/task"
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
		var turn *analysis.Operator
		from, berth := p.In(r.Start.Values), uint8(0)
		r.state.CopyFrom(r.Start)
		for i := range r.skeleton {
			stop := &r.skeleton[i]
			if at := slices.IndexFunc(stop.Op.Visits, func(v analysis.Visit) bool { return v.Point == p }); at >= 0 {
				to := stop.Op.Visits[at].Site.Nearest(from)
				if at == 0 && stop.Placed && stop.Op.Visits[0].Site.Contains(stop.Place, 1e-6) {
					to = stop.Place
				}
				if berth > 0 {
					guides = spread(guides, p, steps, r.wideRoute(r.steeringTerrain(p, r.state.Facts), from, to, berth))
				} else if len(steps) > 0 {
					// A stretch that is solved keeps its course while its neighbours find theirs.
					for _, step := range steps {
						if s := &r.skeleton[step]; s.Solved && s.Placed {
							guides = append(guides, guide{step, p, s.Place})
						}
					}
				}
				from, steps, berth = to, nil, 0
			}
			if stop.Op.Leg == nil && writes(stop.Op.Writes, p) {
				// Where several actions take turns, as one for each axis, only a whole turn is guided.
				if len(steps) > 0 && turn != stop.Op {
					steps = steps[:len(steps)-1]
				} else {
					turn = stop.Op
				}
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

// Way returns a route for a point, with its ends, among the obstacles that some facts put up and
// some further shapes. It is straight if there is none.
func (r *Refiner) Way(p *analysis.Point, facts task.FactSet, shunned *analysis.Barrier, from, to geom.Point) []geom.Point {
	t := r.steeringTerrain(p, facts)
	if shunned != nil {
		if way := r.wideRoute(r.atlas.terrainOf(&r.steering, append(slices.Clip(t.barriers), shunned)), from, to, 1); way != nil {
			return way
		}
	}
	if way := r.wideRoute(t, from, to, 2); way != nil {
		return way
	}
	return []geom.Point{from, to}
}

func (r *Refiner) steeringTerrain(p *analysis.Point, facts task.FactSet) *terrain {
	return r.atlas.terrainFor(&r.steering, []*analysis.Point{p}, facts, nil)
}

// wideRoute returns a route with its ends, at the widest berth up to the given one that has any.
func (r *Refiner) wideRoute(t *terrain, from, to geom.Point, berth uint8) []geom.Point {
	for ; berth > 0; berth-- {
		key := berthKey{t, berth}
		width := max(r.clearance, 1e-3*r.Length*math.Pow(5, float64(berth)))
		if r.wide[key] == nil {
			r.wide[key] = route.NewMap(t.obstacles, t.fences, width).NewRouter(r.ctx, nil)
		}
		r.Work += 500
		if corners, _, ok := r.wide[key].Shortest(from, to); ok {
			return simplified(slices.Concat([]geom.Point{from}, corners, []geom.Point{to}), width/2)
		}
	}
	return nil
}

// simplified drops the corners that lie within a tolerance of the way between those kept.
func simplified(path []geom.Point, tolerance float64) []geom.Point {
	chord, worst, most := geom.Segment{A: path[0], B: path[len(path)-1]}, 0, tolerance*tolerance
	for i := 1; i < len(path)-1; i++ {
		if gap := chord.SquaredDistance(path[i]); gap > most {
			worst, most = i, gap
		}
	}
	if worst == 0 {
		return []geom.Point{chord.A, chord.B}
	}
	return append(simplified(path[:worst+1], tolerance), simplified(path[worst:], tolerance)[1:]...)
}

// spread shares a path among steps, so that each corner ends one if there are enough, and the
// longest stride is as short as can be.
func spread(guides []guide, p *analysis.Point, steps []int, path []geom.Point) []guide {
	if len(path) < 2 || len(steps) < len(path)-1 {
		return guides
	}
	shares := slices.Repeat([]float64{1}, len(path)-1)
	stride := func(piece int) float64 { return path[piece].Distance(path[piece+1]) / shares[piece] }
	for range len(steps) - len(shares) {
		longest := 0
		for piece := range shares {
			if stride(piece) > stride(longest) {
				longest = piece
			}
		}
		shares[longest]++
	}
	for piece, share := range shares {
		for taken := 1.0; taken <= share; taken++ {
			guides, steps = append(guides, guide{steps[0], p, path[piece].Lerp(path[piece+1], taken/share)}), steps[1:]
		}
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
