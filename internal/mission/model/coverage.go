package model

import (
	"math"

	"github.com/mxplan/mxplan/internal/geom"
)

// Coverage tells how much of the areas the lanes see. Ground in zones or outside fences does not count.
type Coverage struct {
	// Area is in square metres, and Share is the part of it that is seen. Barred is the square metres that do not count.
	Area, Share, Barred float64
	// Seen holds the strip of each lane, and Missed the rest, as convex polygons on the plane.
	Seen, Missed [][]geom.Point
}

// Photographs counts those that a flight takes: one at the start of each lane, and one after each PhotoSpacing.
func (m *Mission) Photographs(flight Route) (count int) {
	began := 0.0
	for _, w := range flight {
		if w.Kind == LaneStart {
			began = w.Travelled
		} else if w.Kind == LaneEnd && m.PhotoSpacing > 0 {
			count += 1 + int(math.Floor((w.Travelled-began)/m.PhotoSpacing))
		}
	}
	return count
}
