package model

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/proof"
	"github.com/mxplan/mxplan/internal/route"
	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/task"
)

// Causes tells why there is no mission, as far as the map shows it without a search. Unlike package
// proof it knows of the clearance and the fences, and it names every site at fault.
type Causes struct {
	// Each of Proved rules a mission out. Those of Likely rest on samples of an area, or on no more
	// than a guess, and serve to explain a search that fails.
	Proved, Likely []string
}

func (c *Causes) addf(proved bool, format string, args ...any) {
	if cause := fmt.Sprintf(format, args...); proved {
		c.Proved = append(c.Proved, cause)
	} else {
		c.Likely = append(c.Likely, cause)
	}
}

// target is a place as the router sees it.
type target struct {
	place
	// ports are free points of the place. If exact, a route to the place is at most slack shorter than
	// one to its only port.
	ports []*route.Port
	slack float64
	exact bool
}

// surveyor finds the causes.
type surveyor struct {
	*Mission
	Causes
	space  *route.Map
	router *route.Router
}

func (m *Mission) newSurveyor(ctx context.Context) *surveyor {
	s := &surveyor{Mission: m, space: route.NewMap(shapesOf(m.zones), m.fenceShapes(), m.Clearance)}
	s.router = s.space.NewRouter(ctx, nil)
	return s
}

func (m *Mission) breachesAt(p geom.Point, clearance float64) []breach {
	return m.breaches(clearance, []geom.Point{p, p})
}

func isPoint(shape *geom.Shape) bool { return shape.IsDisc() && shape.Radius == 0 }

// barred tells why no vehicle can be at a point, or returns "".
func (m *Mission) barred(p geom.Point) string {
	at := m.round(m.plane.Place(p))
	breaches := m.legBreaches(at, at)
	if len(breaches) == 0 {
		return ""
	}
	return slices.MinFunc(breaches, func(a, b breach) int { return cmp.Compare(a.gap, b.gap) }).ofPlace(m.Clearance)
}

func (m *Mission) dropBarredPads() {
	m.pads = slices.DeleteFunc(m.pads, func(pad place) bool {
		if !isPoint(pad.shape) {
			return false
		}
		why := m.barred(pad.shape.Centre)
		if why != "" {
			m.notef("the recharge point %q is left out, since it %s", pad.name, why)
		}
		return why != ""
	})
}

// Causes looks for starts and sites where no vehicle may be, and for sites that are walled in or
// beyond the range. It finds nothing more once ctx has ended.
func (m *Mission) Causes(ctx context.Context) Causes {
	s := m.newSurveyor(ctx)
	var homes, sites, pads []target
	for _, home := range m.homes {
		if why := m.barred(home.shape.Centre); why != "" {
			s.addf(true, "%s %s", home.name, why)
		}
		homes = append(homes, s.target(home))
	}
	if len(s.Proved) > 0 && !m.Airborne {
		s.addf(true, "with --airborne, a vehicle that is there already takes the shortest way out")
	}
	if m.end != nil && m.barred(m.end.shape.Centre) != "" {
		s.addf(true, "the end %s", m.barred(m.end.shape.Centre))
	}
	startsAreFree := len(s.Proved) == 0
	for _, site := range m.sites {
		if t := s.target(site); ctx.Err() == nil && s.isOpen(t) {
			sites = append(sites, t)
		}
	}
	if !startsAreFree {
		return s.Causes
	}
	for _, pad := range m.pads {
		pads = append(pads, s.target(pad))
	}
	direct := s.Causes
	s.checkReach(homes, sites, pads)
	if ctx.Err() != nil { // the router then finds no routes
		return direct
	}
	return s.Causes
}

func (s *surveyor) target(p place) target {
	t, shape := target{place: p}, p.shape
	if isPoint(shape) || shape.IsDisc() && len(s.breachesAt(shape.Centre, s.Clearance+shape.Radius)) == 0 {
		t.ports, t.slack, t.exact = []*route.Port{s.router.Port(shape.Centre)}, shape.Radius, true
		return t
	}
	for _, candidate := range samplesOf(shape) {
		if free, ok := s.space.NearestFree(candidate); ok && shape.Contains(free, 1e-6) {
			t.ports = append(t.ports, s.router.Port(free))
		}
	}
	return t
}

// samplesOf returns the middle of a shape's box, and some points of its edge.
func samplesOf(shape *geom.Shape) []geom.Point {
	const most = 16
	outline, samples := shape.Outline(shape.Box().Size().Length()/4), []geom.Point{shape.Box().Centre()}
	for i := range min(most, len(outline)) {
		samples = append(samples, outline[i*len(outline)/min(most, len(outline))])
	}
	return samples
}

// isOpen reports whether a vehicle may be somewhere in a site, and otherwise adds the cause.
func (s *surveyor) isOpen(site target) bool {
	shape := site.shape
	switch {
	case isPoint(shape):
		why := s.barred(shape.Centre)
		if why != "" {
			s.addf(true, "the site %q %s%s", site.name, why, s.wayOut(shape.Centre))
		}
		return why == ""
	case len(site.ports) > 0:
		return true
	case shape.IsDisc(): // the free point nearest to its centre is outside it
		s.addf(true, "the site %q %s%s", site.name, cmp.Or(s.barred(shape.Centre), "has no free point"), s.wayOut(shape.Centre))
	default:
		if zone := slices.IndexFunc(s.zones, func(zone mapfile.Region) bool { return covers(zone.Shape, shape) }); zone >= 0 {
			s.addf(true, "the site %q is inside the zone %q of %s", site.name, s.zones[zone].Name, s.zones[zone].File)
		} else {
			s.addf(false, "no free point was found in the site %q, whose first corner %s", site.name, cmp.Or(s.barred(shape.Rings[0][0]), "is barely free"))
		}
	}
	return false
}

func (s *surveyor) wayOut(p geom.Point) string {
	if free, ok := s.space.NearestFree(p); ok && p.Distance(free) < maxWidth {
		return fmt.Sprintf("; the nearest free point is %s away", Metres(p.Distance(free)))
	}
	return ""
}

// covers reports whether a zone holds the whole of a polygon, clear of its own edges.
func covers(zone, polygon *geom.Shape) bool {
	return !slices.ContainsFunc(polygon.Edges(), func(e geom.Segment) bool { return gapInside(zone, e) == 0 }) &&
		!slices.ContainsFunc(zone.Rings, func(ring []geom.Point) bool { return polygon.Contains(ring[0], 0) })
}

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

// Reworded tells of the sites that the planner's reasons name, which are in the words of the problem.
func (m *Mission) Reworded(reasons []string) []string {
	words := strings.FieldsFunc(strings.Join(reasons, " "), func(r rune) bool { return strings.ContainsRune(" \n(),:;", r) })
	var names []string
	for _, site := range m.sites {
		if slices.Contains(words, "visited") && slices.Contains(words, site.object) {
			names = append(names, site.name)
		}
	}
	if len(names) == 0 {
		return nil
	}
	if m.Range > 0 {
		return []string{fmt.Sprintf("no flights within the range were found that take in %s; see --range, --reserve and --recharge", someOf(names))}
	}
	return []string{"no route was found that takes in " + someOf(names)}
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

func (m *Mission) anyStart() string {
	if len(m.homes) == 1 {
		return "the start"
	}
	return "a start"
}

// Metres writes a length for people.
func Metres(length float64) string {
	if length < 100 {
		return fmt.Sprintf("%.2f m", length)
	}
	return fmt.Sprintf("%.0f m", length)
}
