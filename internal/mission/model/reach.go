package model

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/proof"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/task"
)

// distances returns the length of the shortest route from any of some places to each of others.
func (s *surveyor) distances(from, to []target) []float64 {
	var ends []*route.Port
	least := make([]float64, len(to))
	for i, t := range to {
		ends, least[i] = append(ends, t.ports...), math.Inf(1)
	}
	for _, source := range from {
		table := s.router.Table(source.ports, ends)
		for range source.ports {
			for i, t := range to {
				for _, length := range table[:len(t.ports)] {
					least[i] = min(least[i], max(0, length-source.slack-t.slack))
				}
				table = table[len(t.ports):]
			}
		}
	}
	return least
}

func (s *surveyor) checkReach(homes, sites, pads []target) {
	fromBase := s.distances(homes, sites)
	s.checkDemands(sites, fromBase)
	for _, home := range homes {
		if s.end != nil && math.IsInf(s.distances([]target{home}, []target{s.target(*s.end)})[0], 1) {
			s.addf(true, "the end is walled in: no route from %s keeps a clearance of %g m", home.name, s.Clearance)
		}
	}
	exact := !slices.ContainsFunc(pads, func(pad target) bool { return !pad.exact })
	base, walledIn := s.anyStart(), slices.Clone(fromBase)
	if len(pads) > 0 {
		base += " or a recharge point in range"
	}
	for reached := homes; len(reached) > 0 && len(pads) > 0; {
		hops := s.distances(reached, pads)
		var left []target
		reached = nil
		for i, pad := range pads {
			if hops[i] <= s.farthest(0) {
				reached = append(reached, pad)
			} else {
				left = append(left, pad)
			}
		}
		for i, length := range s.distances(reached, sites) {
			fromBase[i] = min(fromBase[i], length)
		}
		pads = left
	}
	for i, site := range sites {
		need, way := fromBase[i], "the way from "+base
		if s.Return {
			need, way = 2*need, way+" and back"
		}
		if math.IsInf(walledIn[i], 1) {
			s.addf(site.exact || s.hasFreeOutline(site.shape), "the site %q is walled in: no route from %s keeps a clearance of %g m", site.name, s.anyStart(), s.Clearance)
		} else if s.Range > 0 && need > s.Range {
			s.addf(site.exact && exact && need > s.farthest(1), "the site %q is %s beyond the range of %s: %s is %s", site.name, Metres(need-s.Range), Metres(s.Range), way, Metres(need))
		}
	}
	if s.Range == 0 || len(s.pads) > 0 || len(s.Proved) > 0 || s.Follow != "" {
		return
	}
	if need := s.leastTotal() / float64(len(homes)); need > s.Range {
		s.addf(need > s.farthest(len(s.sites)), "the sites together are at least %s beyond the range of %s; see --recharge", Metres(need-s.Range), Metres(s.Range))
	} else if len(sites) > len(homes) && len(s.Likely) == 0 {
		s.addf(false, "each site is within range, but all of them may need more than one charge; see --recharge")
	}
}

// checkDemands looks for sites that ask for too much, given the shortest way to each. No vehicle beats its speed with the wind.
func (s *surveyor) checkDemands(sites []target, lengths []float64) {
	_, most := s.plane.Scales(geom.Point{}, geo.Reach)
	for i, site := range sites {
		soonest := max(0, lengths[i]-2*s.allowance()) / most / (s.Speed + s.WindSpeed)
		switch {
		case s.Capacity > 0 && site.demand > s.Capacity:
			s.addf(true, "the site %q demands %g, which is more than the --capacity of %g", site.name, site.demand, s.Capacity)
		case site.close < 0:
			s.addf(true, "the site %q closes %v before --depart", site.name, clock(-site.close))
		case s.Speed == 0 || math.IsInf(soonest, 1):
		case soonest > site.close:
			s.addf(site.exact, "the site %q closes after %v, but the way there takes at least %v", site.name, clock(site.close), clock(soonest))
		case s.Endurance > 0 && len(s.pads) == 0:
			need, usable := soonest+site.dwell, s.Endurance*(s.Charge-s.Reserve)
			if s.Return {
				need += soonest
			}
			if need > usable {
				s.addf(site.exact, "the site %q takes at least %v from %s, and a battery has %v above its reserve; see --recharge", site.name, clock(need), s.anyStart(), clock(usable))
			}
		}
	}
}

// farthest is the longest that a flight within the range, by way of some sites, can be on the plane.
// The plane stretches the Earth a little, and each place that the flight enters or leaves was shrunk
// by the allowance.
func (m *Mission) farthest(sites int) float64 {
	_, most := m.plane.Scales(geom.Point{}, geo.Reach)
	return most*m.Range + 2*m.allowance()*float64(sites+1)
}

// Confirms reports whether there is no mission, given a proof that its problem has no plan. The
// problem keeps some of the range in hand, so the proof must also hold with all that a flight may use.
func (m *Mission) Confirms(ctx context.Context) bool {
	if m.Range == 0 {
		return true
	}
	domain, domainErr := source.Decode("domain", []byte(m.Domain()))
	problem, problemErr := source.Decode("problem", []byte(m.problemWith(m.farthest(len(m.sites)))))
	if domainErr != nil || problemErr != nil {
		return false
	}
	model, diagnostics := pddl.Load(domain, problem)
	if diagnostics.Failed() {
		return false
	}
	ground, err := task.Ground(ctx, model)
	return err == nil && (proof.New(ctx, ground.Exact()).Impossible() != nil || heuristic.Unsolvable(ctx, ground.Exact()))
}

// leastTotal bounds the summed length of the routes from below. They span the sites and the starts,
// taken as one node, so they are no shorter than the least such tree (Prim, 1957) and any way back.
func (m *Mission) leastTotal() (total float64) {
	type node struct {
		centre       geom.Point
		radius, link float64
	}
	nodeOf := func(shape *geom.Shape) node {
		if shape.IsDisc() {
			return node{shape.Centre, shape.Radius, math.Inf(1)}
		}
		return node{shape.Box().Centre(), shape.Box().Size().Length() / 2, math.Inf(1)}
	}
	var left []node
	for _, site := range m.sites {
		left = append(left, nodeOf(site.shape))
	}
	join := func(from node) (nearest int) {
		for i, n := range left {
			if left[i].link = min(n.link, max(0, n.centre.Distance(from.centre)-n.radius-from.radius)); left[i].link < left[nearest].link {
				nearest = i
			}
		}
		return nearest
	}
	next := 0
	for _, home := range m.homes {
		next = join(nodeOf(home.shape))
	}
	if m.Return && len(left) > 0 {
		total = left[next].link
	}
	for len(left) > 0 {
		joined := left[next]
		left = slices.Delete(left, next, next+1)
		total, next = total+joined.link, join(joined)
	}
	return total
}

// hasFreeOutline reports whether every route into a polygon could go on to any point of its outline.
func (m *Mission) hasFreeOutline(shape *geom.Shape) bool {
	if len(shape.Rings) != 1 || slices.ContainsFunc(m.homes, func(home place) bool { return shape.Contains(home.shape.Centre, 0) }) {
		return false
	}
	return len(m.breaches(m.Clearance, slices.Concat(shape.Rings[0], shape.Rings[0][:1]))) == 0
}
