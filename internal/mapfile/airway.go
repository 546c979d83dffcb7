package mapfile

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

// airwayStep is the metres between the corners of an airway's side, which then strays by about arcTolerance.
const airwayStep = 5000

// extendAirway adds a disc round a point of an airway, and a strip from the point before.
func (r *openAirReader) extendAirway(data string, offset int) error {
	a := r.current
	at, err := parseAirPosition(data)
	if err != nil {
		return err
	}
	if a.width == 0 {
		return errors.New(`an airway needs a width, from "V W=" above it`)
	}
	if a.airway != nil && at != a.airway.Origin() {
		if geo.Distance(a.airway.Origin(), at) > maxArcRadius {
			return fmt.Errorf("the airway's segment is above the limit of %.0f km", maxArcRadius/1e3)
		}
		end := a.airway.Project(at)
		_, scale := a.airway.Scales(end, a.width)
		aside, steps := end.Unit().Left().Scale(scale*a.width/2+arcTolerance), math.Ceil(end.Length()/airwayStep)
		var left, right []geom.Point
		for step := 0.0; step <= steps; step++ {
			middle := end.Scale(step / max(steps, 1))
			left, right = append(left, a.airway.Place(middle.Add(aside))), append(right, a.airway.Place(middle.Sub(aside)))
		}
		slices.Reverse(left)
		if r.corners += 2 * len(left); r.corners > maxAirspaceCorners {
			return fmt.Errorf("the file has more corners than the limit of %d", maxAirspaceCorners)
		}
		a.shapes = append(a.shapes, Feature{Kind: Polygon, Rings: [][]geom.Point{append(right, left...)}, offset: offset})
	}
	a.shapes = append(a.shapes, spot("", at, a.width/2, offset))
	a.airway, err = geo.NewPlane(at)
	return err
}
