package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/cover"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/transit"
)

// maxSwaths bounds the width of what there is to survey.
const maxSwaths = 20_000

// surveyed holds what there is to survey.
type surveyed struct {
	areas     []*geom.Shape
	corridors [][]geom.Point
	// lanes are those of the last plan, as they are flown.
	lanes []place
}

func isSurveyed(f mapfile.Feature) bool {
	return isArea(f) || f.Role == mapfile.Plain && f.Kind == mapfile.Line
}

func (m *Mission) addGround(files []*mapfile.Map) error {
	var faults []error
	box := geom.BoxOf()
	for _, file := range files {
		for _, f := range file.Features {
			if !isSurveyed(f) || len(faults) == maxFaults {
				continue
			}
			if f.Kind == mapfile.Line {
				corridor := m.traced(f.Rings[0])
				m.corridors, box = append(m.corridors, corridor), box.Union(geom.BoxOf(corridor...).Grow(m.CorridorWidth/2))
				if len(corridor) > 3 && corridor[0] == corridor[len(corridor)-1] {
					m.notef("%q of %s is a closed line, so only a corridor along it is surveyed; make it a polygon if it is an area", f.Name, file.Path)
				}
				continue
			}
			regions, err := m.regions(file, f, false)
			if err != nil {
				faults = append(faults, err)
			}
			for _, region := range regions {
				m.areas, box = append(m.areas, region.Shape), box.Union(region.Shape.Box())
			}
		}
	}
	if width := box.Size().Length(); len(files) > 0 && len(faults) == 0 && width > maxSwaths*m.Swath {
		return fmt.Errorf("the survey is %s across, which is more than the limit of %d swaths of %g m", Metres(width), maxSwaths, m.Swath)
	}
	return joinFaults(faults)
}

// traced puts a line on the plane, with no corner twice in a row.
func (m *Mission) traced(line []geom.Point) (points []geom.Point) {
	for _, at := range line {
		points = append(points, m.plane.Project(at))
	}
	return slices.Compact(points)
}

// newSurvey states the choice of the lanes, and of their order together with some spots.
func (m *Mission) newSurvey(world *transit.World, spots []geom.Point) *cover.Survey {
	// Lanes overlap by what rounding may part them by.
	least, _ := m.plane.Scales(geom.Point{}, geo.Reach)
	overlap := min(m.allowance()/5, m.Swath/10)
	p := &cover.Problem{
		World: world, Areas: m.areas, Corridors: slices.Clone(m.corridors), Zones: shapesOf(m.zones), Fences: m.fenceShapes(),
		Swath: least*m.Swath - overlap, Reach: m.Reach - overlap/2, CorridorWidth: least*m.CorridorWidth - overlap*math.Ceil(m.CorridorWidth/m.Swath), Spots: spots,
	}
	if len(m.Cover) == 0 {
		p.Swath, p.Reach, p.CorridorWidth = 0, 0, 0
	}
	for _, home := range m.homes {
		p.Starts = append(p.Starts, home.shape.Centre)
	}
	// A fleet shares out a tour that runs on from one side to the other, where one that returns would interleave them.
	if end := m.endOf(0); end != nil && len(m.homes) == 1 {
		p.End = &end.shape.Centre
	}
	return cover.NewSurvey(p)
}

func (m *Mission) fenceShapes() (fences [][]*geom.Shape) {
	for _, fence := range m.fences {
		fences = append(fences, shapesOf(fence))
	}
	return fences
}

// Area writes square metres for people.
func Area(size float64) string {
	const hectare = 10_000
	if size < hectare {
		return fmt.Sprintf("%.0f m²", math.Ceil(size))
	}
	return fmt.Sprintf("%.2f ha", size/hectare)
}

// Unsurveyed tells where the ground is that the lanes do not see.
func (m *Mission) Unsurveyed() (notes []string) {
	const worthTelling = 0.005 // as a share
	c := m.Coverage
	if c.Barred > worthTelling*c.Area {
		notes = append(notes, fmt.Sprintf("%s of what there is to survey is in zones or outside the fences, and is not counted", Area(c.Barred)))
	}
	if len(c.Missed) == 0 || c.Share > 1-worthTelling {
		return notes
	}
	largest := slices.MaxFunc(c.Missed, func(a, b []geom.Point) int {
		return cmp.Compare(newPatch(a).area, newPatch(b).area)
	})
	why := "they cannot reach it, or keep their clearance there"
	if m.TurnRadius > 0 {
		why = "they cannot reach it, keep their clearance or turn there"
	}
	if m.HasTerrain() {
		why += ", or the ground is unknown or too steep for --climb"
	}
	if m.hasMargin() {
		why += fmt.Sprintf("; --clearance replaces the margin of %g m", m.Margin)
	}
	return append(notes, fmt.Sprintf("the lanes miss %s, or %.1f%% of the ground, such as that round %v, since %s; a .geojson or .html output shows all of it",
		Area(c.Area*(1-c.Share)), 100*(1-c.Share), m.round(m.plane.Place(largest[0].Lerp(largest[len(largest)/2], 0.5))), why))
}
