package refine

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
)

// samplesOf returns points along a site's edge, since a route that enters a site crosses that.
// Starts and other sites' samples that lie within are added, so that a route may stay put.
func (a *atlas) samplesOf(site *analysis.Site, t *terrain) *samples {
	if s := a.sites[site.ID]; s != nil {
		return s
	}
	if site.Shape == nil {
		a.sites[site.ID] = &samples{}
		for _, part := range site.Parts {
			a.sites[site.ID].points = append(a.sites[site.ID].points, a.samplesOf(part, t).points...)
		}
		return a.sites[site.ID]
	}
	own := a.outline(site, 1)
	if !slices.ContainsFunc(own, t.space.Free) {
		own = thinned(slices.DeleteFunc(a.outline(site, 32), func(p geom.Point) bool { return !t.space.Free(p) }), len(own))
	}
	own = append(slices.Clip(own), thinned(t.betweenObstacles(site), 30)...)
	var shared []geom.Point
	for _, other := range a.refiner.Sites {
		if other != site && other.Shape != nil && other.Box.Meets(site.Box) {
			shared = append(shared, a.outline(other, 1)...)
		}
	}
	outside := func(p geom.Point) bool { return !site.Shape.Contains(p, 0) }
	s := &samples{slices.Concat(own, thinned(slices.DeleteFunc(shared, outside), len(own)))}
	for _, start := range a.starts {
		if site.Shape.Contains(start.points[0], 1e-9) {
			s.points = append(s.points, start.points[0])
		}
	}
	if len(s.points) == 0 {
		s.points = a.outline(site, 1)
	}
	a.sites[site.ID] = s
	return s
}

func (a *atlas) outline(site *analysis.Site, density int) []geom.Point {
	if density == 1 && a.outlines[site.ID] != nil {
		return a.outlines[site.ID]
	}
	count := density * max(8, min(20, 600/len(a.sites)))
	perimeter := 2 * math.Pi * site.Shape.Radius
	for _, edge := range site.Shape.Edges() {
		perimeter += edge.A.Distance(edge.B)
	}
	points := slices.Compact(thinned(site.Shape.Outline(perimeter/float64(count)), count*3/2))
	if density == 1 {
		a.outlines[site.ID] = points
	}
	return points
}

// thinned returns at most limit of the points, evenly spread through the list.
func thinned(points []geom.Point, limit int) []geom.Point {
	if len(points) <= limit {
		return points
	}
	kept := make([]geom.Point, limit)
	for i := range kept {
		kept[i] = points[i*len(points)/limit]
	}
	return kept
}

// intruding lists the obstacles that may reach into a site.
func (t *terrain) intruding(site *analysis.Site) []*geom.Shape {
	found, known := t.intruders[site]
	if known || site.Radius == 0 {
		return found
	}
	for _, shape := range t.obstacles {
		if shape.Box().Meets(site.Box) && shape.Contains(site.Centre, site.Box.Size().Length()/2) {
			found = append(found, shape)
		}
	}
	t.intruders[site] = found
	return found
}

// betweenObstacles returns the middle of each stretch of a site's edge that obstacles leave open,
// however narrow.
func (t *terrain) betweenObstacles(site *analysis.Site) (points []geom.Point) {
	for _, edge := range site.Shape.Edges() {
		var blocked []geom.Span
		for _, shape := range t.intruding(site) {
			blocked = shape.Spans(edge.A, edge.B, 0, blocked)
		}
		from := 0.0
		for _, span := range append(geom.MergeSpans(blocked), geom.Span{From: 1, To: 1}) {
			if span.From > from && len(blocked) > 0 {
				points = append(points, edge.A.Lerp(edge.B, (from+span.From)/2))
			}
			from = span.To
		}
	}
	return points
}
