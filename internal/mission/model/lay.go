package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/route"
)

// maxWidth is the greatest distance between two points of a mission on the Earth, in metres.
const maxWidth = 100e3

// group holds the points of the mission that one flag or file gives.
type group struct {
	name  string
	stops []mapfile.Stop
}

func swap(p geom.Point) geom.Point { return geom.Point{X: p.Y, Y: p.X} }

// lay chooses the plane, and puts the zones and fences on it.
func (m *Mission) lay(files *inputs, groups []group) error {
	if files.inDegrees {
		if err := m.choosePlane(groups); err != nil {
			return err
		}
	}
	for _, file := range files.all {
		if err := m.addLimits(file, slices.Contains(files.avoid, file), slices.Contains(files.within, file)); err != nil {
			return err
		}
	}
	for _, file := range files.avoid {
		m.noteOpenZones(file, stopsOf(groups, -1))
	}
	if err := m.openTerrain(); err != nil {
		return err
	}
	m.passZones(files, stopsOf(groups, -1))
	m.unions = map[unionKey]*route.Map{}
	m.indexZones()
	return m.checkCalls(files)
}

func (m *Mission) indexZones() { m.zoneIndex = indexOf(m.zones) }

func indexOf(zones []mapfile.Region) *geom.Index {
	boxes := make([]geom.Box, len(zones))
	for i, zone := range zones {
		boxes[i] = zone.Shape.Box()
	}
	return geom.NewIndex(boxes)
}

func (m *Mission) choosePlane(groups []group) error {
	stops := stopsOf(groups, -1)
	centre, err := centreOf(stops)
	if err == nil {
		if m.plane, err = geo.NewPlane(centre); err != nil {
			return fmt.Errorf("%w: %w", mxplan.ErrUnsupported, err)
		}
		return nil
	}
	var suspects []string
	for i := 0; i < len(groups) && len(groups) > 1; i++ {
		if _, swappedErr := centreOf(stopsOf(groups, i)); swappedErr == nil {
			suspects = append(suspects, groups[i].name)
		}
	}
	switch len(suspects) {
	case 0:
		return fmt.Errorf("%w: %w", mxplan.ErrUnsupported, err)
	case 1:
		return fmt.Errorf("%w; longitude and latitude look swapped in %s (the longitude comes first)", err, suspects[0])
	default:
		return fmt.Errorf("%w; longitude and latitude look swapped in %s or in %s (the longitude comes first)", err, suspects[0], suspects[1])
	}
}

// stopsOf lists the stops of all groups, with those of one swapped.
func stopsOf(groups []group, swapped int) (stops []mapfile.Stop) {
	for i, g := range groups {
		for _, stop := range g.stops {
			if i == swapped {
				stop.At = swap(stop.At)
			}
			stops = append(stops, stop)
		}
	}
	return stops
}

// centreOf returns the middle of places that are within maxWidth of each other.
func centreOf(stops []mapfile.Stop) (geom.Point, error) {
	tooFar := func(a, b mapfile.Stop) error {
		if d := geo.Distance(a.At, b.At); d > maxWidth+100 {
			return fmt.Errorf("the mission is wider than the limit of %.0f km: %s and %s are %.1f km apart", maxWidth/1e3, a.Name, b.Name, d/1e3)
		}
		return nil
	}
	first := stops[0]
	box := geom.BoxOf()
	for _, stop := range stops {
		if err := tooFar(first, stop); err != nil {
			return geom.Point{}, err
		}
		box = box.Union(geom.BoxOf(geom.Point{X: geo.Wrap(stop.At.X, first.At.X), Y: stop.At.Y}))
	}
	// The widest pair is extreme in some direction; with these, the width errs by under 0.03%.
	const directions = 64
	narrowing := math.Cos(box.Centre().Y * math.Pi / 180)
	for i := range directions {
		sin, cos := math.Sincos(math.Pi * float64(i) / directions)
		along := func(s mapfile.Stop) float64 { return cos*narrowing*geo.Wrap(s.At.X, first.At.X) + sin*s.At.Y }
		order := func(a, b mapfile.Stop) int { return cmp.Compare(along(a), along(b)) }
		if err := tooFar(slices.MinFunc(stops, order), slices.MaxFunc(stops, order)); err != nil {
			return geom.Point{}, err
		}
	}
	centre := box.Centre()
	return geom.Point{X: math.Round(centre.X*1e4) / 1e4, Y: math.Round(centre.Y*1e4) / 1e4}, nil
}

// addLimits takes the zones and fences of a file. Those that the file itself declares hold under any
// flag. Each inclusion fence must hold by itself, while the shapes of a --within file add up.
func (m *Mission) addLimits(file *mapfile.Map, avoid, within bool) error {
	var union []mapfile.Region
	var faults []error
	hasLimit, hasArea, isNear := false, false, false
	for _, f := range file.Features {
		isZone := f.Role == mapfile.KeepOut || f.Role == mapfile.Plain && avoid && !f.Unrestricted
		isWithin := within && isArea(f)
		if !isZone && !isWithin && f.Role != mapfile.KeepIn {
			continue
		}
		regions, err := m.regions(file, f, isZone)
		if err != nil && isZone && !isWithin && f.LooseHoles && len(f.Rings) > 1 {
			regions, err = m.filledRegions(file, f)
		}
		if m.corners > maxCorners {
			return err
		}
		if err != nil {
			if faults = append(faults, err); len(faults) == maxFaults {
				break
			}
		}
		hasLimit, hasArea, isNear = true, hasArea || isWithin, isNear || len(regions) > 0
		if isZone {
			m.zones = append(m.zones, regions...)
		}
		if isWithin {
			union = append(union, regions...)
		} else if f.Role == mapfile.KeepIn {
			m.addFence(file, regions)
		}
	}
	if hasArea {
		m.addFence(file, union)
	}
	switch {
	case len(faults) > 0:
		return joinFaults(faults)
	case !hasLimit && within:
		return fmt.Errorf("%s holds no polygon or circle to stay within", file.Path)
	case !hasLimit && avoid:
		m.notef("%s holds nothing to avoid", file.Path)
	case hasLimit && !isNear:
		m.noteDistant(file)
	}
	return nil
}

// addFence stands a point far away in for a fence that is wholly out of reach.
func (m *Mission) addFence(file *mapfile.Map, regions []mapfile.Region) {
	if len(regions) == 0 {
		far, _ := geom.NewDisc(geom.Point{X: 10 * geo.Reach}, 0) // which is in range
		regions = []mapfile.Region{{File: file.Path, Shape: far}}
	}
	m.fences = append(m.fences, regions)
}

func (m *Mission) regions(file *mapfile.Map, f mapfile.Feature, keepOut bool) ([]mapfile.Region, error) {
	regions, err := file.Regions(f, m.plane, keepOut)
	for _, region := range regions {
		m.corners += max(2, len(region.Shape.Edges()))
	}
	if m.corners > maxCorners {
		return nil, fmt.Errorf("%s brings the corners near the mission above the limit of %d", file.Path, maxCorners)
	}
	return regions, err
}

// filledRegions takes each ring of a zone for an outline, which holds whatever the zone was meant to be.
func (m *Mission) filledRegions(file *mapfile.Map, f mapfile.Feature) (regions []mapfile.Region, err error) {
	for _, ring := range f.Rings {
		f.Rings = [][]geom.Point{ring}
		more, err := m.regions(file, f, true)
		if err != nil {
			return nil, err
		}
		regions = append(regions, more...)
	}
	m.notef("the holes of %q in %s do not fit its outline, so they are avoided too", f.Name, file.Path)
	return regions, nil
}

// noteDistant warns of a file that has no bearing on the mission.
func (m *Mission) noteDistant(file *mapfile.Map) {
	mirror := geo.Around(swap(m.plane.Origin()), maxWidth)
	if math.Abs(m.plane.Origin().X) <= 90 && slices.ContainsFunc(file.Features, func(f mapfile.Feature) bool { return f.Box().Meets(mirror) }) {
		m.notef("nothing in %s is near the mission; longitude and latitude look swapped in the one or the other", file.Path)
	} else {
		m.notef("nothing in %s is within %.0f km of the mission", file.Path, maxWidth/1e3)
	}
}
