package model

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/elevation"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

const (
	// mostDetours bounds the searches for a way round steep ground, for one vehicle.
	mostDetours = 60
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

func (m *Mission) readTerrain() error {
	for _, path := range m.Terrain {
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
	for _, p := range slices.Concat(m.homes, m.sites, m.pads) {
		if m.HasTerrain() && isPoint(p.shape) && math.IsNaN(m.groundAt(p.shape.Centre)) {
			return fmt.Errorf("the terrain has no height for %q, at %v", p.name, m.round(m.plane.Place(p.shape.Centre)))
		}
	}
	return nil
}

// ground returns the metres above sea level of a position, by the first raster that knows, or else NaN.
func (m *Mission) ground(at geom.Point) float64 {
	for _, raster := range m.rasters {
		if height := raster.At(at); !math.IsNaN(height) {
			return height
		}
	}
	return math.NaN()
}

func (m *Mission) groundAt(p geom.Point) float64 { return m.ground(m.plane.Place(p)) }

// overGround returns a course that goes round the ground that it cannot follow, and its route with heights.
// Only the ground near a failure is barred, since a slope that is too steep to climb may well be crossed aslant.
func (m *Mission) overGround(course []knot) ([]knot, Route, error) {
	look, lastStretch := 0.0, -1
	var barred []mapfile.Region
	for attempt := 0; ; attempt++ {
		flat, err := m.route(course)
		if err != nil || !m.HasTerrain() {
			return course, flat, err
		}
		lifted, failure, ok := m.profile(flat)
		if ok {
			return course, lifted, m.checkRange(lifted)
		}
		stretches := cutAfter(course, func(k knot) bool { return k.kind != Turn })
		i := min(len(stretches)-1, failure.stretch)
		if look *= lookGrowth; i != lastStretch {
			look, lastStretch, barred = firstLook, i, nil
		}
		barred = append(barred, m.steepCells(m.plane.Project(failure.at), look, stretches[i])...)
		if stretches[i] = m.detour(stretches[i], barred); stretches[i] == nil || attempt == mostDetours || look > maxWidth {
			low, high := m.band()
			return nil, nil, fmt.Errorf("%w: near %v, the ground is unknown, or too steep to stay %g to %g m above it at a climb of %g°",
				ErrTerrain, m.round(failure.at), low, high, m.Climb)
		}
		course = course[:1:1]
		for _, stretch := range stretches {
			course = append(course, stretch[1:]...)
		}
	}
}

func (m *Mission) checkRange(r Route) error {
	for _, flight := range r.Flights() {
		if m.Range > 0 && flight.Length() > m.Range {
			return fmt.Errorf("%w: the way round steep ground makes a flight of %s, which is beyond the range", ErrTerrain, Metres(flight.Length()))
		}
	}
	return nil
}

// steepCells returns the ground near a point that is steeper than the climb or unknown, as runs of square cells.
// It leaves room round the ends of a stretch.
func (m *Mission) steepCells(centre geom.Point, look float64, stretch []knot) (runs []mapfile.Region) {
	const metresPerDegree = 111_000
	side := max(m.rasters[0].Step.Y*metresPerDegree/2, look/cellsPerLook)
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
