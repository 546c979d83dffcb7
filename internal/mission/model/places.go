package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// place is a start, a site or a pad.
type place struct {
	name  string
	shape *geom.Shape
	// object is its name in the problem.
	object string
	call
	// exit makes a lane of a site that is a point: the vehicle goes straight from there to the exit.
	exit *geom.Point
	followed
	// isKept says that the leg to a site from the one before stays straight.
	isKept bool
	// escapes is the true start of a vehicle that must first leave a zone.
	escapes *geom.Point
}

func (m *Mission) startName(vehicle int) string {
	if len(m.Starts) == 1 {
		return "the start"
	}
	return fmt.Sprintf("start %d", vehicle+1)
}

func isPlace(f mapfile.Feature) bool {
	return f.Role == mapfile.Waypoint || f.Role == mapfile.Plain && f.Kind != mapfile.Line
}

func isArea(f mapfile.Feature) bool {
	return f.Role == mapfile.Plain && (f.Kind == mapfile.Polygon || f.Radius > 0)
}

func groupOf(file *mapfile.Map, takes func(mapfile.Feature) bool, what string) (group, error) {
	g := group{name: file.Path}
	if len(file.Unread) > 0 {
		return g, file.Unread
	}
	for _, f := range file.Features {
		for i := 0; takes(f) && i < len(f.Rings[0]); i++ {
			g.stops = append(g.stops, mapfile.Stop{Name: fmt.Sprintf("%q", f.Name), At: f.Rings[0][i]})
		}
	}
	if len(g.stops) == 0 {
		return g, fmt.Errorf("%s holds no %s", file.Path, what)
	}
	return g, nil
}

func (m *Mission) addPlaces(files *inputs) (err error) {
	for i, start := range m.Starts {
		spot, err := geom.NewDisc(m.plane.Project(m.round(start)), 0)
		if err != nil {
			return err
		}
		m.homes = append(m.homes, place{name: m.startName(i), shape: spot, call: anyCall})
	}
	if m.End != nil {
		spot, err := geom.NewDisc(m.plane.Project(m.round(*m.End)), 0)
		if err != nil {
			return err
		}
		m.end = &place{name: "the end", shape: spot, call: anyCall}
	}
	if m.Airborne {
		m.escape()
	}
	var sitesErr, padsErr error
	m.sites, sitesErr = m.places(files.visit, m.Radius)
	for _, file := range files.follow {
		m.sites, sitesErr = m.followedSites(file)
	}
	m.pads, padsErr = m.places(files.recharge, 0)
	if err := joinFaults([]error{sitesErr, padsErr, m.addGround(files.cover)}); err != nil {
		return err
	}
	timed := slices.IndexFunc(m.sites, func(site place) bool { return site.dwell+site.open > 0 || !math.IsInf(site.close, 1) })
	if m.hasTimedSites = timed >= 0; m.hasTimedSites && m.Speed == 0 && m.Follow == "" {
		return fmt.Errorf("the site %q has a dwell or hours, so the mission needs --speed", m.sites[timed].name)
	}
	if len(files.recharge) > 0 && len(m.pads) == 0 {
		m.notef("--recharge gives no point or area near the mission")
	}
	m.noteDoubtfulCalls()
	m.dropBarredPads()
	m.namePlaces()
	return nil
}

// places gives the radius to the areas, and to the points that have none of their own.
func (m *Mission) places(files []*mapfile.Map, radius float64) (places []place, err error) {
	for _, file := range files {
		var distant []string
		for _, f := range file.Features {
			if !isPlace(f) {
				continue
			}
			if f.Kind == mapfile.Spot {
				if f.Radius == 0 {
					f.Radius = radius
				}
				f.Rings, f.Radius = [][]geom.Point{{m.round(f.Rings[0][0])}}, max(0, f.Radius-m.allowance())
			}
			regions, err := m.regions(file, f, false)
			if err != nil {
				return nil, err
			}
			asked, err := m.callOf(file, f)
			if err != nil {
				return nil, err
			}
			if len(regions) == 0 {
				distant = append(distant, f.Name)
			}
			for _, region := range regions {
				places = append(places, place{name: region.Name, shape: m.widened(region, radius), call: asked})
			}
			if len(places) > maxPlaces {
				return nil, fmt.Errorf("%s brings the places above the limit of %d", file.Path, maxPlaces)
			}
		}
		if len(distant) > 0 {
			m.noteLeftOut(file, distant, fmt.Sprintf("a place must be within %.0f km of the mission", maxWidth/1e3))
		}
	}
	return places, nil
}

// widened returns the shape of a place, grown by a radius if it is a polygon.
func (m *Mission) widened(region mapfile.Region, radius float64) *geom.Shape {
	least, _ := m.plane.Scales(geom.Point{}, geo.Reach)
	if radius = least*radius - m.allowance(); radius <= 0 || region.Shape.IsDisc() {
		return region.Shape
	}
	if shape := grown(region.Shape, radius, m.allowance()); shape != nil {
		return shape
	}
	m.notef("the outline of %q in %s is too intricate for --radius, so the route enters that area", region.Name, region.File)
	return region.Shape
}

// noteDoubtfulCalls tells of flags that the sites leave idle, and of heights that look like those of a satellite receiver.
func (m *Mission) noteDoubtfulCalls() {
	const loftiest = 500 // metres, which few drones may exceed
	var lofty []string
	for _, site := range m.sites {
		if site.height > max(loftiest, 2*m.Altitude) {
			lofty = append(lofty, site.name)
		}
	}
	if len(lofty) > 0 {
		m.notef("a site's height is not above the sea, so these are flown over %d m up: %s", loftiest, someOf(lofty))
	}
	if m.Capacity > 0 && !slices.ContainsFunc(m.sites, func(site place) bool { return site.demand > 0 }) {
		m.notef("--capacity is not used, since no site has a demand")
	}
	if !m.Depart.IsZero() && m.Speed == 0 && (!m.hasDate() || len(m.Avoid) == 0) {
		m.notef("--depart is not used, since routes have times only with --speed")
	}
}
