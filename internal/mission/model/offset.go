package model

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// maxOffsetSides and maxOffsetPieces bound the work of growing a polygon, which is their product.
	maxOffsetSides  = 5_000
	maxOffsetPieces = 50_000
	// finestTurn and coarsestTurn bound the angle that one side of a rounded corner spans.
	finestTurn   = math.Pi / 128
	coarsestTurn = math.Pi / 8
	// straightTurn is the angle below which a corner is not rounded.
	straightTurn = 1e-6
	// probeGap is how far beside a piece, in metres, its outside is looked for.
	probeGap = 1e-7
)

// grown returns the points within a radius of a polygon, short by about the tolerance at its corners.
// It returns nil if the polygon is too intricate. The result is where the raw offset curve winds a
// positive number of times (Chen and McMains, 2005).
func grown(polygon *geom.Shape, radius, tolerance float64) *geom.Shape {
	turn := min(coarsestTurn, max(finestTurn, math.Sqrt(8*tolerance/radius)))
	var sides []geom.Segment
	for _, ring := range polygon.Rings {
		curve := rawOffset(ring, radius, turn)
		for i, p := range curve {
			sides = append(sides, geom.Segment{A: p, B: curve[(i+1)%len(curve)]})
		}
	}
	if len(sides) > maxOffsetSides {
		return nil
	}
	onward := map[geom.Point]geom.Point{}
	var starts []geom.Point
	for _, piece := range cutAtCrossings(sides) {
		beside := piece.A.Lerp(piece.B, 0.5).Sub(piece.B.Sub(piece.A).Unit().Left().Scale(probeGap))
		if winding(sides, beside) == 0 {
			onward[piece.A], starts = piece.B, append(starts, piece.A)
		}
	}
	rings := link(starts, onward)
	if len(rings) == 0 {
		return nil
	}
	slices.SortFunc(rings, func(a, b []geom.Point) int { // the outline first
		return cmp.Compare(geom.BoxOf(b...).Size().X, geom.BoxOf(a...).Size().X)
	})
	shape, err := geom.NewPolygon(rings[0], rings[1:]...)
	if err != nil {
		return nil
	}
	return shape
}

// rawOffset moves the edges of a ring to their right, which is the outside of its polygon.
func rawOffset(ring []geom.Point, radius, step float64) (curve []geom.Point) {
	for i, corner := range ring {
		in, out := corner.Sub(ring[(i+len(ring)-1)%len(ring)]), ring[(i+1)%len(ring)].Sub(corner)
		normal, turn := in.Unit().Left().Scale(-radius), math.Atan2(in.Cross(out), in.Dot(out))
		turned := func(angle float64) geom.Point {
			sin, cos := math.Sincos(angle)
			return normal.Scale(cos).Add(normal.Left().Scale(sin))
		}
		switch {
		case turn > straightTurn:
			steps := math.Ceil(turn / step)
			for j := 0.0; j <= steps; j++ {
				curve = append(curve, corner.Add(turned(turn*j/steps)))
			}
		case radius*math.Tan(-turn/2) < min(in.Length(), out.Length())/2: // the moved edges meet
			curve = append(curve, corner.Add(turned(turn/2).Scale(1/math.Cos(turn/2))))
		default:
			curve = append(curve, corner.Add(normal), corner, corner.Add(turned(turn)))
		}
	}
	return curve
}

// cutAtCrossings gives both sides of a crossing the very same point. Past its limit, it returns nothing.
func cutAtCrossings(sides []geom.Segment) (pieces []geom.Segment) {
	cuts := make([][]geom.Point, len(sides))
	for i, s := range sides {
		along := s.B.Sub(s.A)
		for j := i + 1; j < len(sides); j++ {
			t := sides[j]
			other, between := t.B.Sub(t.A), t.A.Sub(s.A)
			u, v := between.Cross(other)/along.Cross(other), between.Cross(along)/along.Cross(other)
			if u > 0 && u < 1 && v > 0 && v < 1 && s.B != t.A && s.A != t.B {
				at := s.A.Lerp(s.B, u)
				cuts[i], cuts[j] = append(cuts[i], at), append(cuts[j], at)
			}
		}
		slices.SortFunc(cuts[i], func(a, b geom.Point) int { return cmp.Compare(s.A.Distance(a), s.A.Distance(b)) })
		from := s.A
		for _, to := range append(cuts[i], s.B) {
			if to != from {
				pieces, from = append(pieces, geom.Segment{A: from, B: to}), to
			}
		}
		if len(pieces) > maxOffsetPieces {
			return nil
		}
	}
	return pieces
}

func winding(sides []geom.Segment, p geom.Point) (turns int) {
	for _, s := range sides {
		if (s.A.Y > p.Y) == (s.B.Y > p.Y) {
			continue
		}
		if isLeft := s.B.Sub(s.A).Cross(p.Sub(s.A)) > 0; isLeft && s.B.Y > p.Y {
			turns++
		} else if !isLeft && s.A.Y > p.Y {
			turns--
		}
	}
	return turns
}

// link joins pieces into rings. It returns none if one of them does not close.
func link(starts []geom.Point, onward map[geom.Point]geom.Point) (rings [][]geom.Point) {
	for _, start := range starts {
		var ring []geom.Point
		at := start
		for next, ok := onward[at]; ok; next, ok = onward[at] {
			delete(onward, at)
			ring, at = append(ring, at), next
		}
		if at != start {
			return nil
		}
		if len(ring) > 0 {
			rings = append(rings, ring)
		}
	}
	return rings
}
