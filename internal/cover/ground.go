package cover

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// Circles are followed to roundness swaths.
const roundness = 0.01

func (s *Survey) findGround() {
	var parts []piece
	var owners []int
	for i, area := range s.Areas {
		for _, part := range partsOf(area, roundness*s.Swath) {
			parts, owners = append(parts, part), append(owners, i)
		}
	}
	for _, corridor := range s.Corridors {
		for i := 1; i < len(corridor); i++ {
			parts = append(parts, rectangle(geom.Segment{A: corridor[i-1], B: corridor[i]}, 0, s.CorridorWidth))
			owners = append(owners, len(s.Areas))
		}
	}
	var c cutter
	s.fields = make([][]piece, len(s.Areas)+1)
	box := geom.BoxOf()
	for i, rest := range c.disjoint(parts) {
		s.fields[owners[i]], s.whole, box = append(s.fields[owners[i]], rest...), s.whole+areaOf(rest), box.Union(parts[i].box())
	}
	barred := newStencilSet(s.barredParts(&c, box))
	var boxes []geom.Box
	for i, field := range s.fields {
		s.fields[i] = nil
		for _, p := range field {
			s.fields[i] = c.without(s.fields[i], p, barred.near(p, len(barred.list)))
		}
		for _, p := range s.fields[i] {
			s.ground, boxes = append(s.ground, p), append(boxes, p.box())
		}
	}
	s.fields, s.index = s.fields[:len(s.Areas)], geom.NewIndex(boxes)
}

// barredParts returns those of the zones and of the outsides of the fences, as far as they meet a box.
func (s *Survey) barredParts(c *cutter, box geom.Box) (barred []piece) {
	if s.whole == 0 {
		return nil
	}
	near := func(shapes []*geom.Shape) (parts []piece) {
		for _, shape := range shapes {
			if shape.Box().Meets(box) {
				parts = append(parts, partsOf(shape, roundness*s.Swath)...)
			}
		}
		return parts
	}
	frame := piece{box.Min, {X: box.Max.X, Y: box.Min.Y}, box.Max, {X: box.Min.X, Y: box.Max.Y}}
	for _, fence := range s.Fences {
		barred = append(barred, c.subtract([]piece{frame}, near(fence))...)
	}
	return append(barred, near(s.Zones)...)
}

// straighten drops the corners of a line that are within a tolerance of what is left (Douglas and Peucker, 1973).
func straighten(line []geom.Point, tolerance float64) []geom.Point {
	if len(line) < 3 {
		return line
	}
	chord, farthest, most := geom.Segment{A: line[0], B: line[len(line)-1]}, 0, tolerance*tolerance
	for i, p := range line {
		if square := chord.SquaredDistance(p); square > most {
			farthest, most = i, square
		}
	}
	if farthest == 0 {
		return slices.Compact([]geom.Point{chord.A, chord.B})
	}
	return slices.Concat(straighten(line[:farthest+1], tolerance), straighten(line[farthest:], tolerance)[1:])
}
