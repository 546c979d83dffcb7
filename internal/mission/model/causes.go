package model

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/route"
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
	if slices.ContainsFunc(m.homes, func(home place) bool { return home.escapes != nil }) { // another way out might do
		return Causes{direct.Proved, slices.Concat(s.Proved[len(direct.Proved):], s.Likely)}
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
	const onEdge = 0.005 // metres, which would be written as none
	if free, ok := s.space.NearestFree(p); ok && p.Distance(free) < onEdge {
		return ", on its very edge"
	} else if ok && p.Distance(free) < maxWidth {
		return fmt.Sprintf("; the nearest free point is %s away", Metres(p.Distance(free)))
	}
	return ""
}

// covers reports whether a zone holds the whole of a polygon, clear of its own edges.
func covers(zone, polygon *geom.Shape) bool {
	return !slices.ContainsFunc(polygon.Edges(), func(e geom.Segment) bool { return gapInside(zone, e) == 0 }) &&
		!slices.ContainsFunc(zone.Rings, func(ring []geom.Point) bool { return polygon.Contains(ring[0], 0) })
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
