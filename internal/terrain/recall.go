package terrain

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/route"
)

// recollection is a chart as it applies to a terrain with a few obstacles more or fewer.
type recollection struct {
	*chart
	added, removed []*geom.Shape
	matches        map[*Samples]match
}

// match gives for each point of some samples its position among those of a chart, or -1.
type match struct {
	samples *Samples
	at      []int
}

const (
	// With more than mostChanged obstacles added or removed, testing a route takes about as long as finding it.
	mostChanged = 32
	// Clearances that differ by sameClearance do so only by the room for rounding that a map's size calls for.
	sameClearance = 1e-9
)

// recollections returns those of the charts that apply to a terrain.
func (charts Charts) recollections(t *Terrain, clearance float64) (all []*recollection) {
	sameFence := func(a, b []*geom.Shape) bool { return slices.EqualFunc(a, b, isSameShape) }
	for _, c := range charts {
		if math.Abs(c.clearance-clearance) > sameClearance || !slices.EqualFunc(c.fences, t.Fences, sameFence) {
			continue
		}
		r, kept := &recollection{chart: c, matches: map[*Samples]match{}}, map[*geom.Shape]bool{}
		for _, shape := range t.Obstacles {
			alike := c.index().obstacles[shape.Box()]
			if i := slices.IndexFunc(alike, func(other *geom.Shape) bool { return isSameShape(shape, other) }); i >= 0 {
				kept[alike[i]] = true
			} else {
				r.added = append(r.added, shape)
			}
		}
		r.removed = slices.DeleteFunc(slices.Clone(c.obstacles), func(shape *geom.Shape) bool { return kept[shape] })
		if len(r.added)+len(r.removed) <= mostChanged {
			all = append(all, r)
		}
	}
	return all
}

func isSameShape(a, b *geom.Shape) bool {
	return a == b || a.Centre == b.Centre && a.Radius == b.Radius && slices.EqualFunc(a.Rings, b.Rings, slices.Equal)
}

// mayReach reports whether a route of some length between two places could come within the clearance of any of some
// shapes. Such a route stays in the ellipse that has the places as its foci, and so within its half width of the chord.
func (r *recollection) mayReach(shapes []*geom.Shape, from, to geom.Point, length float64) bool {
	if len(shapes) == 0 {
		return false
	}
	chord, margin := geom.Segment{A: from, B: to}, 2*r.clearance
	halfWidth := math.Sqrt(max(0, length*length-to.Sub(from).Dot(to.Sub(from)))) / 2
	return slices.ContainsFunc(shapes, func(shape *geom.Shape) bool {
		box := shape.Box().Grow(margin)
		reach := halfWidth + box.Size().Length()/2
		return chord.SquaredDistance(box.Centre()) <= reach*reach && box.Distance(from)+box.Distance(to) <= length
	})
}

// route returns the corners of the shortest one between two places, or nil if the chart does not tell them. A route stays
// the shortest if it is clear of what was added, and nothing shorter could pass where something was removed.
func (r *recollection) route(from, to geom.Point) []geom.Point {
	corners := r.index().corners[nearly(from, to)]
	if corners == nil {
		return nil
	}
	path := slices.Concat([]geom.Point{from}, corners, []geom.Point{to})
	for i, end := range path[1:] {
		if slices.ContainsFunc(r.added, func(shape *geom.Shape) bool { return len(shape.Spans(path[i], end, 2*r.clearance, nil)) > 0 }) {
			return nil
		}
	}
	if r.mayReach(r.removed, from, to, geom.PathLength(path)) {
		return nil
	}
	return corners
}

// matchOf finds the samples of the chart that share the most points with some others.
func (r *recollection) matchOf(s *Samples) match {
	if m, known := r.matches[s]; known {
		return m
	}
	holders, shared, m := r.index().holders, map[*Samples]int{}, match{at: slices.Repeat([]int{-1}, len(s.Points))}
	for _, p := range s.Points {
		for _, h := range holders[p] {
			if shared[h.samples]++; shared[h.samples] > shared[m.samples] {
				m.samples = h.samples
			}
		}
	}
	for i, p := range s.Points {
		if k := slices.IndexFunc(holders[p], func(h holder) bool { return h.samples == m.samples }); k >= 0 {
			m.at[i] = holders[p][k].at
		}
	}
	r.matches[s] = m
	return m
}

// fill puts in a table, whose unknown entries are infinite, those of the chart that no change can have touched. It
// returns how many.
func (r *recollection) fill(costs []float64, from, to *Samples, columns []int) (filled int) {
	sources, targets := r.matchOf(from), r.matchOf(to)
	known := r.tables[[2]*Samples{sources.samples, targets.samples}]
	for i := 0; i < len(from.Points) && known != nil; i++ {
		for _, j := range columns {
			cost, a, b := &costs[i*len(to.Points)+j], from.Points[i], to.Points[j]
			if sources.at[i] < 0 || targets.at[j] < 0 || !math.IsInf(*cost, 1) {
				continue
			}
			length := known[sources.at[i]*len(targets.samples.Points)+targets.at[j]]
			if !math.IsInf(length, 1) && !r.mayReach(r.added, a, b, length) && !r.mayReach(r.removed, a, b, length) {
				*cost = length
				filled++
			}
		}
	}
	return filled
}

// recallTable fills in a table from the charts and finds the rest, unless they have less than half. It reports whether it did.
func (n *network) recallTable(costs []float64, from, to *Samples, sources, targets *ports) bool {
	filled, wanted := 0, len(from.Points)*len(targets.free)
	for _, r := range n.recalled {
		if filled < wanted {
			filled += r.fill(costs, from, to, targets.free)
		}
	}
	if 2*filled <= wanted {
		return false
	}
	width := len(to.Points)
	for i, source := range sources.all {
		var columns []int
		var ends []*route.Port
		for k, j := range targets.free {
			if !math.IsInf(costs[i*width+j], 1) {
				continue
			}
			if from == to && !math.IsInf(costs[j*width+i], 1) {
				costs[i*width+j] = costs[j*width+i]
			} else {
				columns, ends = append(columns, j), append(ends, targets.ends[k])
			}
		}
		for k, cost := range n.router.Table([]*route.Port{source}, ends) {
			costs[i*width+columns[k]] = cost
		}
	}
	return true
}

// findCorners returns those of a route, from the charts if they have it.
func (n *network) findCorners(from, to geom.Point) []geom.Point {
	for _, r := range n.recalled {
		if corners := r.route(from, to); corners != nil {
			return corners
		}
	}
	corners, _, _ := n.router.Shortest(from, to)
	return corners
}
