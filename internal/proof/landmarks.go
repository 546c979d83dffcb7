package proof

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/task"
)

// QuickBound returns a lower bound from the regions that every plan must visit, joined by straight
// lines, or false if it has none. It spends about the given work.
func (p *Prover) QuickBound(work int) (float64, bool) {
	best, found := 0.0, false
	for _, point := range p.Points {
		if way := p.itineraryOf(point); len(way.shapes) > 1 {
			if rate := p.costRate(point); rate > 0 {
				best, found = max(best, rate*p.pathBound(way, straightGap, work)), true
			}
		}
	}
	return p.fromStart(best), found && best > 0
}

// itinerary lists shapes that a point must visit. The first one or two are the ends of its path.
type itinerary struct {
	shapes []*geom.Shape
	ends   int
}

func (p *Prover) itineraryOf(point *analysis.Point) itinerary {
	start, err := geom.NewDisc(point.In(p.Start.Values), 0)
	if err != nil {
		return itinerary{}
	}
	way := itinerary{[]*geom.Shape{start}, 1}
	if end := visitOf(p.Goals[0], point); len(p.Goals) == 1 && end != nil && end.Shape != nil {
		way.shapes, way.ends = append(way.shapes, end.Shape), 2
	}
	way.shapes = append(way.shapes, p.landmarks(point)...)
	return way
}

// fromStart turns a cost that is sure to be added into a bound, with room for rounding.
func (p *Prover) fromStart(added float64) float64 {
	return p.Task.Cost.Eval(p.Start.Values, nil) + added*(1-1e-9)
}

func (p *Prover) regionsIn(c *task.Condition, point *analysis.Point) []*geom.Shape {
	var shapes []*geom.Shape
	for _, m := range c.Memberships {
		if !m.Outside && p.PointIn(m) == point {
			shapes = append(shapes, m.Shape)
		}
	}
	return shapes
}

// landmarks lists the regions that the goal names, and those that every change which provides some
// needed fact does. A fact is needed if the goal lacks it, or every provider of a needed fact does.
func (p *Prover) landmarks(point *analysis.Point) []*geom.Shape {
	providers := make([][]*task.Condition, len(p.Task.Facts))
	for _, c := range p.changes {
		for _, e := range c.effects {
			for _, f := range e.Add {
				providers[f] = append(providers[f], c.pre)
			}
		}
	}
	shapes, needed := p.regionsIn(&p.Task.Goal, point), slices.Clone(p.Task.Goal.True)
	listed, done := map[*geom.Shape]bool{}, p.Start.Clone().Facts
	for i := 0; i < len(needed); i++ {
		f := needed[i]
		if done.Has(f) || len(providers[f]) == 0 {
			continue
		}
		done.Add(f)
		common, facts := p.regionsIn(providers[f][0], point), slices.Clone(providers[f][0].True)
		for _, pre := range providers[f][1:] {
			own := p.regionsIn(pre, point)
			common = slices.DeleteFunc(common, func(s *geom.Shape) bool { return !slices.Contains(own, s) })
			facts = slices.DeleteFunc(facts, func(g task.Fact) bool { return !slices.Contains(pre.True, g) })
		}
		shapes, needed = append(shapes, common...), append(needed, facts...)
	}
	return slices.DeleteFunc(shapes, func(s *geom.Shape) bool {
		repeated := listed[s]
		listed[s] = true
		return repeated
	})
}

// maxLandmarks caps the table of gaps. Any subset of the landmarks gives a sound bound.
const maxLandmarks = 1000

// pathBound is Held and Karp's bound on a path through an itinerary.
//
// Such a path is a spanning tree in which a known end has degree 1 and no shape has more than 2.
// So for prices π, which are not negative unless the degree is exact, the least tree under gaps
// d(i,j) + π(i) + π(j), less the sum of π times those degrees, is a lower bound. Subgradient steps
// raise it.
func (p *Prover) pathBound(way itinerary, gap func(a, b *geom.Shape) float64, work int) float64 {
	shapes, n := way.shapes, min(len(way.shapes), maxLandmarks)
	gaps, best := make([]float64, n*n), 0.0
	for i := range n {
		for j := range i {
			gaps[i*n+j] = min(gap(shapes[i], shapes[j]), math.MaxFloat32)
			gaps[j*n+i] = gaps[i*n+j]
			// Any two shapes are reached one after the other. With overlap that beats the tree.
			best = max(best, min(gaps[i*n], gaps[j*n])+gaps[i*n+j])
		}
	}
	prices, degrees := make([]float64, n), make([]float64, n)
	rounds, step := min(max(4*work/(n*n), 1), 30+10*n, 300), 0.0
	for round := 0; round < rounds && p.ctx.Err() == nil; round++ {
		length := leastTree(gaps, prices, degrees)
		if round == 0 {
			step = 0.3 * length / float64(n)
		}
		for i, price := range prices {
			degree := 2.0
			if i < way.ends {
				degree = 1
			}
			length -= degree * price
			if prices[i] += step * (degrees[i] - degree); way.ends == 1 && i > 0 {
				prices[i] = max(0, prices[i])
			}
		}
		best = max(best, length)
		step *= math.Pow(0.01, 1/float64(rounds))
	}
	return best
}

// leastTree is Prim's algorithm under priced gaps. It returns the tree's length and its degrees.
func leastTree(gaps, prices, degrees []float64) (length float64) {
	n := len(prices)
	type candidate struct {
		node, via int
		gap       float64
	}
	outside := make([]candidate, n-1)
	for i := range outside {
		outside[i] = candidate{node: i + 1, gap: math.Inf(1)}
	}
	clear(degrees)
	for last := 0; len(outside) > 0; {
		nearest := 0
		for i := range outside {
			c := &outside[i]
			if gap := gaps[last*n+c.node] + prices[last] + prices[c.node]; gap < c.gap {
				c.via, c.gap = last, gap
			}
			if c.gap < outside[nearest].gap {
				nearest = i
			}
		}
		joined := outside[nearest]
		degrees[joined.node]++
		degrees[joined.via]++
		length, last = length+joined.gap, joined.node
		outside[nearest], outside = outside[len(outside)-1], outside[:len(outside)-1]
	}
	return length
}
