package mapfile

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

const (
	// maxCorners limits one feature on the plane, as the planning language limits a polygon.
	maxCorners = 100_000
	// halfWidth turns a line into a strip, in metres.
	halfWidth = 0.001
)

// Region is a feature, or a part of one, laid on a plane.
type Region struct {
	// Feature has just the rings of this part.
	Feature
	// File is the path of its map.
	File  string
	Shape *geom.Shape
}

// Regions lays a feature on a plane, and leaves out what is beyond the plane's reach. Edges are
// straight in degrees, as in GeoJSON. A circle errs on the large side if it is to be kept out of,
// and otherwise on the small. Each piece of a line becomes a thin strip.
func (m *Map) Regions(f Feature, plane *geo.Plane, keepOut bool) ([]Region, error) {
	l := layer{Region: Region{Feature: f, File: m.Path}, plane: plane}
	var err error
	switch f.Kind {
	case Spot:
		err = l.circle(keepOut)
	case Line:
		err = l.line(f.Rings[0])
	case Polygon:
		err = l.polygon()
	}
	if l.corners > maxCorners {
		return nil, source.Diagnostics{m.at(f.offset, source.Error, "%q has more corners within reach than the limit of %d", f.Name, maxCorners)}
	}
	if err != nil {
		return nil, source.Diagnostics{m.at(f.offset, source.Error, "the shape of %q is faulty: %v", f.Name, err)}
	}
	return l.regions, nil
}

// layer collects the regions of one feature.
type layer struct {
	Region
	plane   *geo.Plane
	regions []Region
	// corners counts those on the plane. Past maxCorners, the work stops.
	corners int
}

// trace appends the corners that stand for an edge, without its end.
func (l *layer) trace(corners []geom.Point, a, b geom.Point) []geom.Point {
	traced := l.plane.Trace(corners, a, b, geo.Average)
	l.corners += len(traced) - len(corners)
	return traced
}

func (l *layer) keep(rings [][]geom.Point, shape *geom.Shape) {
	region := l.Region
	region.Rings, region.Shape = rings, shape
	l.regions = append(l.regions, region)
}

func (l *layer) circle(keepOut bool) error {
	place := l.Rings[0][0]
	if l.plane != nil && geo.Distance(place, l.plane.Origin()) > geo.Reach+l.Radius {
		return nil
	}
	centre := l.plane.Project(place)
	scale, most := l.plane.Scales(centre, 1.01*l.Radius)
	if keepOut {
		scale = most
	}
	disc, err := geom.NewDisc(centre, scale*l.Radius)
	l.keep(l.Rings, disc)
	return err
}

func (l *layer) line(chain []geom.Point) error {
	for i := 0; i < max(1, len(chain)-1) && l.corners <= maxCorners; i++ {
		a, b := chain[i], chain[min(i+1, len(chain)-1)]
		if l.plane != nil {
			a.X = geo.Wrap(a.X, l.plane.Origin().X)
			b.X = geo.Wrap(b.X, a.X)
			part, meets := clipSegment(geom.Segment{A: a, B: b}, geo.Around(l.plane.Origin(), geo.Reach))
			if !meets {
				continue
			}
			a, b = part.A, part.B
		}
		course := append(l.trace(nil, a, b), l.plane.Project(b))
		aside := course[len(course)-1].Sub(course[0]).Unit().Left().Scale(halfWidth)
		strip, err := geom.NewDisc(course[0], halfWidth)
		if course[0].Distance(course[len(course)-1]) > halfWidth {
			outline := make([]geom.Point, 2*len(course))
			for j, p := range course {
				outline[j], outline[len(outline)-1-j] = p.Sub(aside), p.Add(aside)
			}
			strip, err = geom.NewPolygon(outline)
		}
		if err != nil {
			return err
		}
		l.keep([][]geom.Point{{a, b}}, strip)
	}
	return nil
}

func (l *layer) polygon() error {
	if l.plane == nil {
		shape, err := geom.NewPolygon(l.Rings[0], l.Rings[1:]...)
		if err == nil {
			l.corners = len(shape.Edges())
			l.keep(l.Rings, shape)
		}
		return err
	}
	rings := unwrapped(l.Rings)
	box := geom.BoxOf(rings[0]...)
	var inDegrees *geom.Shape
	for _, turn := range [...]float64{0, -360, 360} {
		window := geo.Around(l.plane.Origin().Add(geom.Point{X: turn}), geo.Reach)
		if !window.Meets(box) {
			continue
		}
		var err error
		if inDegrees == nil { // a fault is then named in the file's own coordinates
			if inDegrees, err = geom.NewPolygon(rings[0], rings[1:]...); err != nil {
				return err
			}
		}
		for _, part := range clip(inDegrees, window) {
			if err := l.project(part); err != nil {
				return err
			}
		}
	}
	return nil
}

func (l *layer) project(part [][]geom.Point) error {
	if len(part[0]) < 3 { // a flat polygon
		l.Kind = Line
		return l.line(part[0])
	}
	var rings [][]geom.Point
	for _, ring := range part {
		var traced []geom.Point
		for i, p := range ring {
			if traced = l.trace(traced, p, ring[(i+1)%len(ring)]); l.corners > maxCorners {
				return nil
			}
		}
		rings = append(rings, traced)
	}
	shape, err := geom.NewPolygon(rings[0], rings[1:]...)
	l.keep(part, shape)
	return err
}

// unwrapped returns rings whose longitudes run on over the antimeridian. An edge goes the short way
// round the Earth, unless it spans all 360° or its ring would then not close.
func unwrapped(rings [][]geom.Point) [][]geom.Point {
	result := make([][]geom.Point, len(rings))
	for r, given := range rings {
		ring := slices.Clone(given)
		turns := 0.0
		for i := 1; i <= len(ring); i++ {
			if step := math.Abs(given[i%len(ring)].X - given[i-1].X); step > 180 && step < 360 {
				turns -= math.Copysign(360, given[i%len(ring)].X-given[i-1].X)
			}
			if i < len(ring) {
				ring[i].X += turns
			}
		}
		if turns != 0 {
			copy(ring, given)
		}
		result[r] = ring
	}
	middle := geom.BoxOf(result[0]...).Centre().X
	for _, hole := range result[1:] {
		centre := geom.BoxOf(hole...).Centre().X
		turn := 360 * math.Round((middle-centre)/360)
		for i := range hole {
			hole[i].X += turn
		}
	}
	return result
}
