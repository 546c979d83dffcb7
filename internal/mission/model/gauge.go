package model

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/route"
)

// breach is a zone or fence that a leg breaks.
type breach struct {
	// what names the zone or fence.
	what    string
	isFence bool
	// gap is the least distance to its edge, or 0 if the leg is on the wrong side somewhere.
	gap float64
}

// ofPlace words the breach for a point.
func (b breach) ofPlace(clearance float64) string {
	switch {
	case b.gap > 0:
		return "is " + b.shortfall(clearance)
	case b.isFence:
		return "is outside " + b.what
	default:
		return "is inside " + b.what
	}
}

// ofLeg words the breach for a leg.
func (b breach) ofLeg(clearance float64) string {
	switch {
	case b.gap > 0:
		return "passes " + b.shortfall(clearance)
	case b.isFence:
		return "leaves " + b.what
	default:
		return "enters " + b.what
	}
}

// edge names what the gap is measured to.
func (b breach) edge() string {
	if b.isFence {
		return "the edge of " + b.what
	}
	return b.what
}

func (b breach) shortfall(clearance float64) string {
	if clearance == 0 {
		return "on the very edge of " + b.what
	}
	gap := math.Floor(min(b.gap, clearance)*100) / 100
	return fmt.Sprintf("%.2f m from %s, within the clearance of %g m", gap, b.edge(), clearance)
}

// legBreaches tests a leg between two written positions. On the Earth it tests both courses that a
// vehicle or a program may take the leg for: the shortest, and the one that is straight in degrees.
func (m *Mission) legBreaches(a, b geom.Point) []breach {
	return m.breachesWithin(m.Clearance, a, b)
}

func (m *Mission) breachesWithin(clearance float64, a, b geom.Point) []breach {
	from, to := m.plane.Project(a), m.plane.Project(b)
	if !m.InDegrees() {
		return m.breaches(clearance, []geom.Point{from, to})
	}
	_, scale := m.plane.Scales(from, from.Distance(to)+clearance)
	return m.breaches(scale*clearance+2*geo.Tolerance,
		append(m.plane.Trace(nil, a, b, geo.Midway), to), append(m.plane.Trace(nil, a, b, geo.Average), to))
}

// breaches measures chains of points on the plane against each shape near them. It does not rely on
// the planner's router, but for a leg that passes from one shape of a fence to another.
func (m *Mission) breaches(clearance float64, chains ...[]geom.Point) (found []breach) {
	var pieces []geom.Segment
	var near []int
	for _, chain := range chains {
		for i := 1; i < len(chain); i++ {
			pieces = append(pieces, geom.Segment{A: chain[i-1], B: chain[i]})
			m.zoneIndex.AlongSegment(chain[i-1], chain[i], clearance, func(zone int) bool {
				near = append(near, zone)
				return true
			})
		}
	}
	slices.Sort(near)
	for _, i := range slices.Compact(near) {
		zone, gap := m.zones[i], math.Inf(1)
		for _, piece := range pieces {
			if len(zone.Shape.Spans(piece.A, piece.B, clearance, nil)) > 0 {
				gap = min(gap, gapOutside(zone.Shape, piece))
			}
		}
		if gap == 0 || gap < clearance {
			found = addBreach(found, breach{what: fmt.Sprintf("the zone %q of %s", zone.Name, zone.File), gap: gap})
		}
	}
	for i, fence := range m.fences {
		gap := math.Inf(1)
		for _, piece := range pieces {
			gap = min(gap, m.gapInFence(i, piece, clearance))
		}
		if gap == 0 || gap < clearance {
			found = addBreach(found, breach{what: fenceName(fence), isFence: true, gap: gap})
		}
	}
	return found
}

// addBreach keeps the worst of the breaches of one feature, which may have many parts.
func addBreach(found []breach, b breach) []breach {
	if last := len(found) - 1; last >= 0 && found[last].what == b.what {
		found[last].gap = min(found[last].gap, b.gap)
		return found
	}
	return append(found, b)
}

func fenceName(fence []mapfile.Region) string {
	if len(fence) > 1 || fence[0].Name == "" {
		return "the fence of " + fence[0].File
	}
	return fmt.Sprintf("the fence %q of %s", fence[0].Name, fence[0].File)
}

// gapInFence returns how far a piece keeps inside a fence, which is exact if below the clearance.
func (m *Mission) gapInFence(fence int, piece geom.Segment, clearance float64) float64 {
	best := 0.0
	for _, area := range m.fences[fence] {
		best = max(best, gapInside(area.Shape, piece))
	}
	if len(m.fences[fence]) == 1 || best > clearance {
		return best
	}
	if m.union(fence, clearance).Clear(piece.A, piece.B) {
		return math.Inf(1)
	}
	if !m.union(fence, 0).Clear(piece.A, piece.B) {
		return 0
	}
	// The fractions of the clearance that bisection tries recur, and so do their maps.
	low, high := 0.0, clearance
	for range 8 {
		if middle := (low + high) / 2; m.union(fence, middle).Clear(piece.A, piece.B) {
			low = middle
		} else {
			high = middle
		}
	}
	return max(best, low, math.SmallestNonzeroFloat64)
}

type unionKey struct {
	fence       int
	millimetres float64
}

// union returns the inside of a fence, with the clearance rounded up to a tenth of a millimetre.
func (m *Mission) union(fence int, clearance float64) *route.Map {
	key := unionKey{fence, math.Ceil(clearance*1e4) / 10}
	if m.unions[key] == nil {
		m.unions[key] = route.NewMap(nil, [][]*geom.Shape{shapesOf(m.fences[fence])}, key.millimetres/1e3)
	}
	return m.unions[key]
}

func shapesOf(regions []mapfile.Region) []*geom.Shape {
	shapes := make([]*geom.Shape, len(regions))
	for i, region := range regions {
		shapes[i] = region.Shape
	}
	return shapes
}

// gapOutside returns the distance from a piece to a shape.
func gapOutside(shape *geom.Shape, piece geom.Segment) float64 {
	switch {
	case shape.IsDisc():
		return max(0, math.Sqrt(piece.SquaredDistance(shape.Centre))-shape.Radius)
	case shape.Contains(piece.A, 0):
		return 0
	default:
		return gapToEdges(shape, piece)
	}
}

// gapInside returns the distance from a piece to the outside of a shape.
func gapInside(shape *geom.Shape, piece geom.Segment) float64 {
	switch {
	case shape.IsDisc():
		return max(0, shape.Radius-max(shape.Centre.Distance(piece.A), shape.Centre.Distance(piece.B)))
	case shape.Contains(piece.A, 0):
		return gapToEdges(shape, piece)
	default:
		return 0
	}
}

func gapToEdges(shape *geom.Shape, piece geom.Segment) float64 {
	least := math.Inf(1)
	for _, edge := range shape.Edges() {
		if edge.Crosses(piece) {
			return 0
		}
		// The far end of this edge is the near end of the next.
		least = min(least, piece.SquaredDistance(edge.A), edge.SquaredDistance(piece.A), edge.SquaredDistance(piece.B))
	}
	return math.Sqrt(least)
}
