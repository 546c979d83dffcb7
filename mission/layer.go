package mission

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mission/model"
)

// Layer is a set of shapes: those in a file, or those given here.
type Layer struct {
	// Path names a map file in any format that the command reads.
	Path string
	// Shapes stands in place of a file, and Name for its path in messages.
	Shapes []Shape
	Name   string
}

// Shape is a point, a circle, a line or a polygon.
type Shape struct {
	Name string
	// Points holds one point, or the corners of a line or of a polygon's outline.
	Points []Point
	// Radius makes a circle of a single point.
	Radius float64
	// Closed makes a polygon of three corners or more. Only a polygon may have Holes.
	Closed bool
	Holes  [][]Point

	// A site may have its own Height and a Demand. A vehicle stays there for the Dwell, which begins from Open to Close
	// after the departure.
	Height, Demand     float64
	Dwell, Open, Close time.Duration
}

func (l Layer) source(place string) (model.Source, error) {
	if (l.Path == "") == (len(l.Shapes) == 0) {
		return model.Source{}, errors.New("a layer needs either a path or shapes")
	}
	if l.Path != "" {
		return model.Source{Path: l.Path}, nil
	}
	features := make([]mapfile.Feature, len(l.Shapes))
	for i, shape := range l.Shapes {
		var err error
		if features[i], err = shape.feature(); err != nil {
			return model.Source{}, fmt.Errorf("shape %d %w", i+1, err)
		}
	}
	given, err := mapfile.Of(cmp.Or(l.Name, place), features)
	return model.Source{Given: given}, err
}

func (s Shape) feature() (mapfile.Feature, error) {
	f := mapfile.Feature{Name: s.Name, Radius: s.Radius, Call: mapfile.Call{
		Height: s.Height, Demand: s.Demand, Dwell: s.Dwell.Seconds(),
		Open: mapfile.Moment{Given: s.Open != 0, Seconds: s.Open.Seconds()}, Close: mapfile.Moment{Given: s.Close != 0, Seconds: s.Close.Seconds()},
	}}
	switch {
	case errors.Join(checkMeasure("", s.Height, 0, maxAltitude), checkMeasure("", s.Demand, 0, maxLoad)) != nil || s.Dwell < 0:
		return f, errors.New("has a height, a demand or a dwell that is negative or too large")
	case len(s.Holes) > 0 && !s.Closed:
		return f, errors.New("has holes, but is not closed")
	case s.Radius != 0 && len(s.Points) != 1:
		return f, errors.New("has a radius, but is no single point")
	case s.Closed:
		f.Kind = mapfile.Polygon
	case len(s.Points) > 1:
		f.Kind = mapfile.Line
	}
	for _, points := range append([][]Point{s.Points}, s.Holes...) {
		if len(points) == 0 || s.Closed && len(points) < 3 {
			return f, errors.New("has too few points")
		}
		ring := make([]geom.Point, len(points))
		for i, p := range points {
			if !p.isFinite() {
				return f, errors.New("has a point that is not finite")
			}
			ring[i] = geom.Point(p)
		}
		f.Rings = append(f.Rings, ring)
	}
	return f, nil
}
