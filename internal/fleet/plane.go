package fleet

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
)

// plane is a carrier whose point a simple leg moves.
type plane struct {
	*deriver
	point   *structure.Point
	move    *skeleton.Operator
	terrain *terrain.Terrain
}

// findPlanes makes a vehicle of each point that has simple legs, with the cheapest that it can get ready for.
func (d *deriver) findPlanes() {
	points := d.catalog.Points.All
	moves := make([][]*skeleton.Operator, len(points))
	for _, op := range d.catalog.Operators {
		if op.Leg != nil && op.Leg.IsSimple() && !op.Leg.Cost.Gainful {
			moves[op.Leg.Point.ID] = append(moves[op.Leg.Point.ID], op)
			d.noteMover(op, op.Leg.Point.ID)
		}
	}
	if len(d.mover) == 0 || len(d.catalog.Sites) < leastJobs {
		return
	}
	for _, region := range d.catalog.Sites {
		d.regions = append(d.regions, &site{region: region})
	}
	for _, op := range d.catalog.Operators {
		switch {
		case op.IsGoal() || len(op.Visits) > 1 || d.catalog.Points.AnyCoordinate(op.Writes):
		case len(op.Visits) == 1:
			d.index(op, op.Visits[0].Point.ID, d.regions[op.Visits[0].Site.ID])
		default:
			d.index(op, nobody, nil)
		}
	}
	d.indexArcs()
	for _, point := range points {
		slices.SortStableFunc(moves[point.ID], func(a, b *skeleton.Operator) int { return cmp.Compare(a.Leg.Cost.PerLength, b.Leg.Cost.PerLength) })
		for _, move := range moves[point.ID] {
			if d.enlist(point.ID, &plane{deriver: d, point: point, move: move}) {
				break
			}
		}
	}
}

func (p *plane) outline() *skeleton.Operator { return p.move }

func (p *plane) settle(v *vehicle) {
	v.point, p.placed[p.move.ID] = p.point, true
	p.terrain = p.atlas.For(p.move.Leg, []*structure.Point{p.point}, v.start.Facts, nil)
	p.approximateUnless(!slices.ContainsFunc(p.terrain.Barriers, (*structure.Barrier).Yields) && p.point.Patches == nil)
}

func (p *plane) placeIn(s task.State) place { return place{at: p.point.In(s.Values)} }

func (p *plane) homes() []*site {
	if home := p.goal.SiteOf(p.point); home != nil {
		return []*site{p.regions[home.ID]}
	}
	return nil
}

func (p *plane) limits(v *vehicle) []linear {
	return v.stockLimits(slices.Concat(p.move.Leg.Needs.Comparisons, p.move.Leg.Leaves.Comparisons))
}

const (
	// A leg is tried on so many headings.
	headings = 5
	// A trial move that is not allowed is cut by cutShare, up to mostCuts times.
	cutShare = 0.1
	mostCuts = 3
)

func (p *plane) trials(_ *vehicle, from task.State, stretch float64) (ends []task.State, lengths []float64) {
	leg := p.move.Leg
	for i := range headings {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / headings)
		move := geom.Point{X: cos, Y: sin}.Scale(p.catalog.Scales.Length)
		unknowns := leg.Cruising(from.Values, move, stretch)
		for cuts := 0; unknowns == nil && cuts < mostCuts; cuts++ {
			move = move.Scale(cutShare)
			unknowns = leg.Cruising(from.Values, move, stretch)
		}
		if unknowns == nil {
			return nil, nil
		}
		end, length := from.Clone(), move.Length()
		task.Apply(leg.Effects, unknowns, end)
		if leg.Cost.Gauge != nil {
			length = leg.Cost.Gauge(move)
		}
		ends, lengths = append(ends, end), append(lengths, length)
	}
	return ends, lengths
}

func (p *plane) standing(from task.State) task.State {
	unknowns := p.move.Leg.Standing(from.Values, 1)
	if unknowns == nil {
		return from
	}
	end := from.Clone()
	task.Apply(p.move.Leg.Effects, unknowns, end)
	return end
}

const (
	// The sites share placeBudget, which shrinks with the root of the obstacles beyond cheapObstacles.
	// One with a share below leastSamples has just its middle.
	placeBudget    = 1000
	cheapObstacles = 30
	leastSamples   = 4
	mostSamples    = 16
	// A site whose radius is below smallSite of the distance between neighbours has just its middle too.
	smallSite = 0.03
	// A way round an obstacle is taken to be longer by detourMargin, since the one that is written may be.
	detourMargin = 2e-4
)

// density is how many sites there are, and about how far each is from the next.
type density struct {
	sites   int
	spacing float64
}

func densityOf(sites []*skeleton.Site) density {
	if len(sites) == 0 {
		return density{}
	}
	box := sites[0].Box
	for _, site := range sites {
		box = box.Union(site.Box)
	}
	return density{len(sites), box.Size().Length() / math.Sqrt(2*float64(len(sites)))}
}

func (p *plane) placesIn(s *site, density density) (places []place) {
	if visited := p.placesVisited(s); visited != nil && s.arc == (arc{}) {
		return visited
	}
	budget := placeBudget / math.Sqrt(max(1, float64(len(p.terrain.Obstacles))/cheapObstacles))
	for _, part := range append(slices.Clone(s.region.Parts), s.region) {
		if part.Shape == nil {
			continue
		}
		count := min(int(budget)/density.sites, mostSamples)
		if count < leastSamples || part.Radius < smallSite*density.spacing {
			count = 1
		}
		for _, at := range p.pointsIn(part, count) {
			places = append(places, place{at: at, arc: s.arc})
		}
	}
	return places
}

// pointsIn spreads so many over the part of a region that can be reached.
func (p *plane) pointsIn(region *skeleton.Site, count int) []geom.Point {
	middle := region.Nearest(region.Centre)
	if count == 1 && len(p.terrain.Intruding(region)) == 0 {
		return []geom.Point{middle}
	}
	samples, start := p.atlas.SamplesOf(region, p.terrain), p.atlas.StartOf(p.point)
	var reached []geom.Point
	for i, length := range p.atlas.Table(p.terrain, start, samples) {
		if !math.IsInf(length, 1) {
			reached = append(reached, samples.Points[i])
		}
	}
	if len(reached) == 0 {
		return []geom.Point{middle}
	}
	nearestOf := func(points []geom.Point, to geom.Point) geom.Point {
		return slices.MinFunc(points, func(a, b geom.Point) int { return cmp.Compare(a.Distance(to), b.Distance(to)) })
	}
	// Each next point is the farthest from those so far, beginning with the start or that nearest the middle.
	points := []geom.Point{nearestOf(reached, middle)}
	if slices.Contains(reached, start.Points[0]) {
		points[0] = start.Points[0]
	}
	for len(points) < min(count, len(reached)) {
		points = append(points, slices.MaxFunc(reached, func(a, b geom.Point) int {
			return cmp.Compare(a.Distance(nearestOf(points, a)), b.Distance(nearestOf(points, b)))
		}))
	}
	return slices.Compact(points)
}

func (p *plane) network(_ *vehicle, places []place) *vrp.Network {
	if network := p.networks[p.terrain.Space]; network != nil {
		return network
	}
	hasArcs := anyArc(places)
	if hasArcs {
		p.sketch = nil
	}
	if p.isSketched() {
		p.networks[p.terrain.Space] = p.newNetwork(p.straightRows(places), nil, true)
		return p.networks[p.terrain.Space]
	}
	samples := &terrain.Samples{}
	for _, place := range places {
		samples.Points = append(samples.Points, place.at)
	}
	exits := samples
	if hasArcs {
		exits = &terrain.Samples{}
		for _, place := range places {
			exits.Points = append(exits.Points, place.exit())
		}
	}
	table, isSymmetric := p.atlas.Table(p.terrain, exits, samples), p.move.Leg.Cost.Gauge == nil
	rows := p.newRows(len(places))
	for i, from := range places {
		for j, length := range table[i*len(places):][:len(places)] {
			if !isSymmetric || len(p.terrain.Barriers) > 0 && length > from.exit().Distance(places[j].at)+allowance {
				length *= 1 + detourMargin
			}
			rows[i][j] = min(length, vrp.Unbounded)
		}
	}
	p.networks[p.terrain.Space] = p.newNetwork(rows, nil, isSymmetric && !hasArcs)
	return p.networks[p.terrain.Space]
}

func (p *plane) moves(_, _ place) []*skeleton.Operator { return []*skeleton.Operator{p.move} }

func (p *plane) travel(script *refine.Script, to place, stretch float64) bool {
	return script.Travel(p.move.Leg, p.terrain, to.at, stretch)
}

func (p *plane) stand(script *refine.Script, time float64) bool {
	leg, values := p.move.Leg, script.State().Values
	piece := leg.PieceTo(p.point.In(values))
	piece.Unknowns = leg.Standing(values, time)
	return piece.Unknowns != nil && script.Follow(leg, p.terrain, piece)
}
