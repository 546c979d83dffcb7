package cover

import (
	"cmp"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

const (
	// A cell tries the directions of its mostDirections longest edges, and cuts along the mostCuts longest.
	mostDirections, mostCuts = 16, 24
	// A cut must save leastSaving lanes, since each cell wastes part of its last one.
	leastSaving = 2
	// The slope of a cell is judged at groundSamples points, each by a line of climbingReadings.
	groundSamples, climbingReadings = 24, 8
)

// cell is some ground with its outline, and the best direction for lanes there.
type cell struct {
	ground  []piece
	outline []geom.Segment
	along   geom.Point
	seconds float64
}

// cellsOf cuts an area into cells.
func (s *Survey) cellsOf(c *cutter, area int) []cell {
	if len(s.fields[area]) == 0 {
		return nil
	}
	shape := s.Areas[area]
	var outline []geom.Segment
	for _, edged := range slices.Concat([]*geom.Shape{shape}, s.Zones) {
		if !edged.Box().Meets(shape.Box()) {
			continue
		}
		for _, edge := range edged.Edges() {
			for _, span := range shape.Spans(edge.A, edge.B, hairline, nil) {
				outline = append(outline, geom.Segment{A: edge.A.Lerp(edge.B, span.From), B: edge.A.Lerp(edge.B, span.To)})
			}
		}
	}
	return s.divide(c, s.newCell(s.fields[area], outline), nil)
}

func lengthOf(s geom.Segment) float64 { return s.A.Distance(s.B) }

// newCell chooses the direction. Each lane has two ends on the outline, so the number of lanes is half of the outline's
// summed width across them, in swaths.
func (s *Survey) newCell(ground []piece, outline []geom.Segment) cell {
	slices.SortFunc(outline, func(a, b geom.Segment) int { return cmp.Compare(lengthOf(b), lengthOf(a)) })
	directions := []geom.Point{{X: 1}, {Y: 1}, s.World.Drift.Unit()}
	for _, edge := range outline[:min(len(outline), mostDirections)] {
		directions = append(directions, edge.B.Sub(edge.A).Unit())
	}
	var samples []geom.Point
	if s.World.Relief != nil {
		samples, directions = samplesOf(ground), append(directions, transit.Compass(2 * mostDirections)[:mostDirections]...)
	}
	best, length, steady := cell{ground: ground, outline: outline, seconds: math.Inf(1)}, areaOf(ground)/s.Swath, s.World.Pace
	steady.Acceleration = 0
	for _, along := range directions {
		width := 0.0
		for _, edge := range outline {
			width += math.Abs(along.Cross(edge.B.Sub(edge.A)))
		}
		if seconds := length*(steady.EitherWay(along)+s.climbing(samples, along)) + width/(2*s.Swath)*s.overhead; seconds < best.seconds && along != (geom.Point{}) {
			best.along, best.seconds = along, seconds
		}
	}
	return best
}

// samplesOf returns about groundSamples points of some ground, spread by area.
func samplesOf(ground []piece) (samples []geom.Point) {
	// The fractions of multiples of these are spread evenly over a square.
	const first, second = 0.7548776662, 0.5698402910
	share, due := areaOf(ground)/groundSamples, 0.5
	for _, p := range ground {
		for i := 2; i < len(p); i++ {
			for due += (piece{p[0], p[i-1], p[i]}).area() / share; due >= 1; due-- {
				n := float64(len(samples) + 1)
				samples = append(samples, p[0].Lerp(p[i-1].Lerp(p[i], math.Mod(n*first, 1)), math.Sqrt(math.Mod(n*second, 1))))
			}
		}
	}
	return samples
}

// climbing returns the mean seconds that the ground adds to a metre of lane through some points.
func (s *Survey) climbing(samples []geom.Point, along geom.Point) (mean float64) {
	for _, at := range samples {
		half := climbingReadings * s.World.Relief.Spacing / 2
		forth, back := s.World.Climbing(geom.Segment{A: at.Sub(along.Scale(half)), B: at.Add(along.Scale(half))})
		mean += (forth + back) / (4 * half * float64(len(samples)))
	}
	return mean
}

// divide cuts a cell along the line of one of its edges, for as long as that saves lanes.
func (s *Survey) divide(c *cutter, whole cell, into []cell) []cell {
	var best [2]cell
	least := whole.seconds - leastSaving*s.overhead
	for _, edge := range whole.outline[:min(len(whole.outline), mostCuts)] {
		if lengthOf(edge) <= hairline {
			break
		}
		left, right := s.half(c, whole, leftOf(edge)), s.half(c, whole, leftOf(edge).other())
		if seconds := left.seconds + right.seconds; len(left.ground) > 0 && len(right.ground) > 0 && seconds < least {
			best, least = [2]cell{left, right}, seconds
		}
	}
	if best[0].ground == nil {
		return append(into, whole)
	}
	return s.divide(c, best[1], s.divide(c, best[0], into))
}

// half returns the part of a cell on one side of a line. Its edges on the line come from its pieces.
func (s *Survey) half(c *cutter, whole cell, keep side) cell {
	// The corners of an edge that is straight in degrees lie a little off one line.
	const bow = 0.01
	beyond := func(p geom.Point) float64 { return p.Dot(keep.normal) - keep.level }
	var ground []piece
	var outline []geom.Segment
	for _, p := range whole.ground {
		if p = c.clip(p, keep); p == nil {
			continue
		}
		if low, _ := p.extent(keep.normal); low > keep.level-bow {
			continue
		}
		ground = append(ground, p)
		for i := range p {
			if edge := p.edge(i); min(beyond(edge.A), beyond(edge.B)) > -bow {
				outline = append(outline, edge)
			}
		}
	}
	for _, edge := range whole.outline {
		a, b := beyond(edge.A), beyond(edge.B)
		switch {
		case min(a, b) > -bow:
			continue
		case a > 0:
			edge.A = edge.A.Lerp(edge.B, a/(a-b))
		case b > 0:
			edge.B = edge.A.Lerp(edge.B, a/(a-b))
		}
		outline = append(outline, edge)
	}
	return s.newCell(ground, outline)
}
