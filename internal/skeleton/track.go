package skeleton

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/refine"
)

// track gives, for each place, where a point was last visited and where it is visited next.
type track struct {
	current    bool
	last, next []geom.Point
	// ends is the first place after which the point is visited no more.
	ends int
	// slack is how much can be added to the length at no cost.
	length, slack float64
}

// placeOf returns where a stop visits a point that comes from the given place.
func placeOf(stop *refine.Stop, p *analysis.Point, from geom.Point) (geom.Point, bool) {
	if leg := stop.Op.Leg; leg != nil && leg.Point == p && stop.Placed {
		return stop.Place, true
	}
	for i, visit := range stop.Op.Visits {
		switch {
		case visit.Point != p:
		case visit.Site.Shape == nil:
			return visit.Site.Nearest(from), true
		case i == 0 && stop.Placed:
			return stop.Place, true
		default:
			return visit.Site.Centre, true
		}
	}
	return geom.Point{}, false
}

func (e *Editor) trackOf(p *analysis.Point) *track {
	t, n := &e.tracks[p.ID], len(e.Stops)
	if t.current {
		return t
	}
	t.current, t.ends, t.length = true, 0, 0
	t.last, t.next = slices.Grow(t.last[:0], n)[:n], slices.Grow(t.next[:0], n)[:n]
	at := p.In(e.Start.Values)
	for i := range e.Stops {
		t.last[i] = at
		if place, ok := placeOf(&e.Stops[i], p, at); ok {
			for ; t.ends <= i; t.ends++ {
				t.next[t.ends] = place
			}
			t.length, at = t.length+at.Distance(place), place
		}
	}
	e.Work += n
	return t
}

// detour estimates the route that a visit at a place would add, and where it would be made.
func (t *track) detour(site *analysis.Site, at int) (float64, geom.Point) {
	if site.Shape == nil {
		least, best := math.Inf(1), site.Centre
		for _, part := range site.Parts {
			if detour, place := t.detour(part, at); detour < least {
				least, best = detour, place
			}
		}
		return least, best
	}
	way := geom.Segment{A: t.last[at], B: t.last[at]}
	if at < t.ends {
		way.B = t.next[at]
	}
	nearest := way.Nearest(site.Centre)
	gap := nearest.Distance(site.Centre)
	if !(gap > site.Radius) {
		return 0, nearest
	}
	place := site.Centre.Lerp(nearest, site.Radius/gap)
	if at >= t.ends {
		return gap - site.Radius, place
	}
	return way.A.Distance(place) + place.Distance(way.B) - way.A.Distance(way.B), place
}

// anywhereAlong returns a random place near the way that a track takes at some place.
func (e *Editor) anywhereAlong(t *track, at int) geom.Point {
	from, to := t.last[at], t.last[at]
	if at < t.ends {
		to = t.next[at]
	}
	return from.Lerp(to, e.random.Float64()).Add(to.Sub(from).Left().Scale(0.3 * e.random.NormFloat64()))
}

// weigh finds how much each track can grow before the cost does. Under a metric such as the longest
// of several routes, a detour by a vehicle with little to do is all but free.
func (e *Editor) weigh() {
	e.scratch.CopyFrom(e.Start)
	travel := func(leg *analysis.Leg, length float64) float64 {
		unknowns := make([]float64, leg.Unknowns())
		leg.Straight(e.scratch.Values, geom.Point{X: length}, unknowns)
		analysis.Apply(leg.Effects, unknowns, e.scratch)
		return e.Task.Cost.Eval(e.scratch.Values, nil)
	}
	var cost float64
	for _, leg := range e.sharers {
		cost = travel(leg, e.trackOf(leg.Point).length)
	}
	loaded := slices.Clone(e.scratch.Values)
	for _, leg := range e.sharers {
		// Far enough out, the cost grows at the leg's own rate.
		far := 10*e.Extent + 2*e.longest()
		first := travel(leg, far)
		rate := (travel(leg, far) - first) / far
		if copy(e.scratch.Values, loaded); rate > 0 {
			e.trackOf(leg.Point).slack = far - (first-cost)/rate
		}
	}
	e.Work += 30 * len(e.sharers)
}

func (e *Editor) longest() (length float64) {
	for i := range e.tracks {
		length = max(length, e.tracks[i].length)
	}
	return length
}

// burden prices a detour, most of which is forgiven within the track's slack.
func (t *track) burden(detour float64) float64 { return detour - 0.75*min(detour, max(t.slack, 0)) }
