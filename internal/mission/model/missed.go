package model

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// mostMissed bounds the parts that a file shows, and mostMerged those that are tried for merging, two at a time.
	mostMissed, mostMerged = 200, 1000
	// crumb is the least area of a part that is shown, in squares of the swath.
	crumb = 0.01
	// mergeSlack is the share by which a merged part may exceed its pieces.
	mergeSlack = 0.01
)

// patch is a convex polygon, with the area of the pieces that it stands for.
type patch struct {
	corners []geom.Point
	box     geom.Box
	area    float64
}

func newPatch(points []geom.Point) patch {
	corners := geom.ConvexHull(slices.Clone(points))
	return patch{corners, geom.BoxOf(points...), geom.SignedArea(corners)}
}

// MissedParts returns the larger parts of the ground that a survey misses, as positions that run anticlockwise.
// Pieces that together are convex make one part.
func (m *Mission) MissedParts() (parts [][]geom.Point) {
	var patches []patch
	for _, piece := range m.Coverage.Missed {
		patches = append(patches, newPatch(piece))
	}
	keepLargest := func(most int) {
		slices.SortStableFunc(patches, func(a, b patch) int { return cmp.Compare(b.area, a.area) })
		patches = patches[:min(len(patches), most)]
	}
	keepLargest(mostMerged)
	for i := 0; i < len(patches); i++ {
		for k := i + 1; k < len(patches); k++ {
			a, b := patches[i], patches[k]
			if !a.box.Grow(m.allowance()).Meets(b.box) {
				continue
			}
			if both := newPatch(slices.Concat(a.corners, b.corners)); both.area <= (1+mergeSlack)*(a.area+b.area) {
				both.area = a.area + b.area
				patches[i], patches, k = both, slices.Delete(patches, k, k+1), i
			}
		}
	}
	keepLargest(mostMissed)
	for _, p := range patches {
		var ring []geom.Point
		for _, corner := range p.corners {
			at := m.round(m.plane.Place(corner))
			if m.InDegrees() && len(ring) > 0 { // a part on the antimeridian stays whole
				at.X = geo.Wrap(at.X, ring[0].X)
			}
			ring = append(ring, at)
		}
		if ring = geom.ConvexHull(ring); len(ring) > 2 && p.area >= crumb*m.Swath*m.Swath {
			parts = append(parts, ring)
		}
	}
	return parts
}
