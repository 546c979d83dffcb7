package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/elevation"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

const (
	// stationSpacing is the most metres between two readings of the ground under a mission that is checked.
	stationSpacing = 1
	// Steep ground is barred within firstLook metres of where a flight fails, and lookGrowth times further
	// at each failure in a row on one stretch.
	firstLook, lookGrowth = 80, 1.4
	// cellsPerLook bounds the cells, from the middle of a look to its edge.
	cellsPerLook = 40
)

// ErrTerrain says that no way was found over the ground. It is no proof that there is none.
var ErrTerrain = errors.New("no way over the terrain was found")

// HasTerrain reports whether heights follow the ground.
func (m *Mission) HasTerrain() bool { return len(m.rasters) > 0 }

func (m *Mission) openTerrain() error {
	for _, path := range m.Terrain[len(m.rasters):] {
		if !m.InDegrees() {
			return fmt.Errorf("the terrain of %s is in degrees, but a ROS map is in metres", path)
		}
		raster, err := elevation.Read(path)
		if errors.Is(err, errors.ErrUnsupported) {
			return fmt.Errorf("%w: %w", mxplan.ErrUnsupported, err)
		} else if err != nil {
			return err
		}
		m.rasters, m.Inputs = append(m.rasters, raster), append(m.Inputs, path)
	}
	return nil
}

// readTerrain makes sure that the terrain has a height for each place.
func (m *Mission) readTerrain() error {
	if err := m.openTerrain(); err != nil {
		return err
	}
	for _, p := range slices.Concat(m.homes, m.sites, m.pads) {
		if m.HasTerrain() && isPoint(p.shape) && math.IsNaN(m.groundAt(p.shape.Centre)) {
			return fmt.Errorf("the terrain has no height for %q, at %v", p.name, m.round(m.plane.Place(p.shape.Centre)))
		}
	}
	return nil
}

// ground returns the metres above sea level of a position, by the first raster that knows, or else NaN. With
// no terrain it is 0.
func (m *Mission) ground(at geom.Point) float64 {
	if !m.HasTerrain() {
		return 0
	}
	for _, raster := range m.rasters {
		if height := raster.At(at); !math.IsNaN(height) {
			return height
		}
	}
	return math.NaN()
}

func (m *Mission) groundAt(p geom.Point) float64 { return m.ground(m.plane.Place(p)) }

// groundIn bounds the ground in a box of the plane. If none is known there, it may be any.
func (m *Mission) groundIn(box geom.Box) extent {
	if !m.HasTerrain() {
		return anyGround
	}
	degrees, centre := geom.BoxOf(), m.plane.Place(box.Centre())
	for _, x := range [...]float64{box.Min.X, box.Centre().X, box.Max.X} {
		for _, y := range [...]float64{box.Min.Y, box.Centre().Y, box.Max.Y} {
			at := m.plane.Place(geom.Point{X: x, Y: y})
			degrees = degrees.Union(geom.BoxOf(geom.Point{X: geo.Wrap(at.X, centre.X), Y: at.Y}))
		}
	}
	ground := extent{math.Inf(1), math.Inf(-1)}
	for _, raster := range m.rasters {
		low, high := raster.Extremes(degrees)
		ground = ground.hull(extent{low, high})
	}
	if ground.isEmpty() {
		return anyGround
	}
	return ground
}

// overGround returns a course that goes round the ground that it cannot follow, and its route with heights.
// Only the ground near a failure is barred, since a slope that is too steep to climb may well be crossed aslant.
func (m *Mission) overGround(course []knot) ([]knot, Route, error) {
	flat, err := m.route(course)
	if err == nil && m.Follow != "" {
		return course, m.followedHeights(flat), nil
	}
	hasOwnHeight := func(w Waypoint) bool { return m.stopHeight(w, m.Altitude).height != m.Altitude }
	if err != nil || m.Altitude == 0 || !m.HasTerrain() && !slices.ContainsFunc(flat, hasOwnHeight) {
		return course, flat, err
	}
	stretches := cutAfter(course, func(k knot) bool { return k.kind != Turn && k.kind != Start })
	look, lastStretch := 0.0, -1
	var barred []mapfile.Region
	lifted, err := m.lift(stretchesOf(flat), m.Altitude, func(i int, way Route, failure geom.Point) Route {
		if look *= lookGrowth; i != lastStretch {
			look, lastStretch, barred = firstLook, i, nil
		}
		if !m.HasTerrain() || !m.mayBend(way) || i == len(stretches) || look > maxWidth {
			return nil
		}
		barred = append(barred, m.steepCells(m.plane.Project(failure), look, stretches[i])...)
		if stretches[i] = m.detour(stretches[i], barred); stretches[i] == nil {
			return nil
		}
		return m.rerouted(way, stretches[i])
	})
	if err != nil {
		return nil, nil, err
	}
	course = course[:1:1]
	for _, stretch := range stretches {
		course = append(course, stretch[1:]...)
	}
	return course, lifted, m.checkLimits(flat, lifted)
}

// mayBend reports whether a stretch may be given corners.
func (m *Mission) mayBend(way Route) bool { return way[0].Kind != LaneStart && m.TurnRadius == 0 }

// rerouted returns a stretch with the turns of some knots between its ends, or nil if rounding leaves them too little room.
func (m *Mission) rerouted(way Route, knots []knot) Route {
	r := Route{way[0]}
	for i, k := range knots[1:] {
		next := way[len(way)-1]
		if i+2 < len(knots) {
			next = Waypoint{At: m.position(k), Kind: Turn, Height: m.Altitude}
		}
		var err error
		if r, err = m.extend(r, knots[i].at, k.at, next); err != nil {
			return nil
		}
	}
	return r
}

// checkLimits tells of a limit that a route kept on the flat, but breaks with its heights.
func (m *Mission) checkLimits(flat, lifted Route) error {
	for _, flight := range lifted.Flights() {
		if m.Range > 0 && flight.Length() > m.Range {
			return fmt.Errorf("%w: the way round steep ground makes a flight of %s, which is beyond the range", ErrTerrain, Metres(flight.Length()))
		}
	}
	if m.keepsLimits(flat) && !m.keepsLimits(lifted) {
		return fmt.Errorf("%w: with its climbs and its ways round steep ground, a flight uses its reserve or comes after a site closes", ErrTerrain)
	}
	return nil
}

// halfSample returns about half the metres between two samples of the terrain.
func (m *Mission) halfSample() float64 {
	const metresPerDegree = 111_000
	return m.rasters[0].Step.Y * metresPerDegree / 2
}

// steepCells returns the ground near a point that is steeper than the climb or unknown, as runs of square cells.
// It leaves room round the ends of a stretch.
func (m *Mission) steepCells(centre geom.Point, look float64, stretch []knot) (runs []mapfile.Region) {
	side := max(m.halfSample(), look/cellsPerLook)
	count := int(look/side) + 1
	corner := func(x, y int) geom.Point { return centre.Add(geom.Point{X: float64(x), Y: float64(y)}.Scale(side)) }
	isSteep := func(x, y int) bool {
		box := geom.BoxOf(corner(x, y), corner(x+1, y+1))
		if min(box.Distance(stretch[0].at), box.Distance(stretch[len(stretch)-1].at)) < m.Clearance+side {
			return false
		}
		sw, se, nw, ne := m.groundAt(corner(x, y)), m.groundAt(corner(x+1, y)), m.groundAt(corner(x, y+1)), m.groundAt(corner(x+1, y+1))
		rise := math.Hypot(max(math.Abs(se-sw), math.Abs(ne-nw)), max(math.Abs(nw-sw), math.Abs(ne-se)))
		return !(rise <= m.gradient()*side)
	}
	for y := -count; y < count; y++ {
		for x := -count; x < count; x++ {
			first := x
			for x < count && isSteep(x, y) {
				x++
			}
			if x > first {
				run, _ := geom.NewRect(corner(first, y), corner(x, y+1)) // which has an area, and is in range
				runs = append(runs, mapfile.Region{Shape: run})
			}
		}
	}
	return runs
}

// detour routes a stretch again with more zones, or returns nil.
func (m *Mission) detour(stretch []knot, barred []mapfile.Region) []knot {
	walled := m.keeping(m.Clearance)
	walled.zones = slices.Concat(m.zones, barred)
	walled.indexZones()
	w := walled.newWidener()
	way := w.wayAt(m.Clearance, stretch)
	if way == nil {
		return nil
	}
	return w.widen(way, math.Inf(1))
}
