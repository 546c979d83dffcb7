package fleet

import (
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/vrp"
)

// sketch is what a fleet has in place of the true ways between all places, which are most of the work of Derive.
type sketch struct {
	// visited lists where a draft visits each site.
	visited map[*skeleton.Site][]geom.Point
	// surveyed holds the ways whose true lengths are in their networks.
	surveyed map[way]bool
}

type way struct {
	network  *vrp.Network
	from, to int
}

// Sketch is Derive for the repair of a draft that leaves its points at some ends. The draft's own places stand for the
// sites that it visits, and each way counts as straight until Survey has seen it, as in lazy search for shortest paths.
func Sketch(ctx context.Context, c *catalog.Catalog, atlas *terrain.Atlas, d skeleton.Draft, ends map[*structure.Point]geom.Point) *Fleet {
	s := &sketch{visited: map[*skeleton.Site][]geom.Point{}, surveyed: map[way]bool{}}
	for i, stop := range d.Stops {
		if stop.Op.IsGoal() {
			for _, visit := range stop.Op.Visits {
				if at, isKnown := ends[visit.Point]; isKnown {
					s.visit(visit.Site, at)
				}
			}
		} else if d.Guess[i].Placed && len(stop.Op.Visits) > 0 && len(s.visited[stop.Op.Visits[0].Site]) < mostSamples {
			s.visit(stop.Op.Visits[0].Site, d.Guess[i].Place)
		}
	}
	return derive(ctx, &Fleet{stretch: 1, catalog: c, sketch: s}, atlas)
}

// visit notes a place, if it is still in its site.
func (s *sketch) visit(site *skeleton.Site, at geom.Point) {
	if within := site.Nearest(at); within.Distance(at) <= pddl.Tolerance && !slices.Contains(s.visited[site], within) {
		s.visited[site] = append(s.visited[site], within)
	}
}

// placesVisited returns those of the draft in a site that no obstacle has covered since.
func (p *plane) placesVisited(s *site) (places []place) {
	if p.sketch == nil {
		return nil
	}
	for _, at := range p.sketch.visited[s.region] {
		if p.terrain.Space.Free(at) {
			places = append(places, place{at: at})
		}
	}
	return places
}

func (p *plane) isSketched() bool { return p.sketch != nil && p.move.Leg.Cost.Gauge == nil }

// straightRows returns the distances between some places.
func (p *plane) straightRows(places []place) [][]float64 {
	rows := p.newRows(len(places))
	for i, from := range places {
		for j, to := range places {
			rows[i][j] = from.at.Distance(to.at)
		}
	}
	return rows
}

// Survey puts in a sketch the true lengths of the ways that a solution takes, and reports whether any was longer.
// Searches that were under way must then begin again.
func (f *Fleet) Survey(solution vrp.Solution) (changed bool) {
	for i, v := range f.vehicles {
		p, isPlane := v.carrier.(*plane)
		if !isPlane || !p.isSketched() || len(p.terrain.Barriers) == 0 {
			continue
		}
		network, last, isLonger := v.kind.Network, v.kind.From, false
		for _, h := range solution[i] {
			isLonger, last = p.survey(way{network, last, h.Place}) || isLonger, h.Place
		}
		if isLonger = p.survey(way{network, last, f.endAfter(v, last)}) || isLonger; isLonger {
			f.newNetwork(network.From, nil, true) // for the ways to the virtual places
			changed = true
		}
	}
	return changed
}

func (p *plane) survey(w way) (isLonger bool) {
	if p.sketch.surveyed[w] {
		return false
	}
	p.sketch.surveyed[w], p.sketch.surveyed[way{w.network, w.to, w.from}] = true, true
	path := p.terrain.PathBetween(p.places[w.from].at, p.places[w.to].at)
	w.network.From[w.from][w.to] = geom.PathLength(path)
	w.network.From[w.to][w.from] = w.network.From[w.from][w.to]
	return len(path) > 2
}
