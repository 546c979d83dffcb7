package mapfile

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// leastCorners is the fewest that a polygon has.
const leastCorners = 3

func isFence(it item) bool { return cmdVertexIn <= it.command && it.command <= cmdCircleOut }

// takeFences turns MAVLink's fence items into features. Each corner of a polygon gives their count.
func (m *Map) takeFences(items []item) {
	for i := 0; i < len(items) && !m.full(); i++ {
		first := items[i]
		if !isFence(first) {
			continue
		}
		f := spot(fmt.Sprintf("fence circle at item %d", first.number), first.at, first.params[0], first.offset)
		size := 1
		if first.command == cmdVertexIn || first.command == cmdVertexOut {
			f = Feature{Name: fmt.Sprintf("fence polygon at item %d", first.number), Kind: Polygon, Rings: [][]geom.Point{nil}, offset: first.offset}
			for _, it := range items[i:] {
				if it.command != first.command || it.params[0] != first.params[0] || float64(len(f.Rings[0])) == first.params[0] {
					break
				}
				f.Rings[0] = append(f.Rings[0], it.at)
			}
			if size = len(f.Rings[0]); size < leastCorners || float64(size) != first.params[0] {
				m.faultf(first.offset, "this fence polygon gives its corners as %g and has %d; it needs %d or more", first.params[0], size, leastCorners)
				return
			}
		} else if f.Radius <= 0 {
			m.faultf(first.offset, "this fence circle has no radius")
		}
		if slices.ContainsFunc(items[i:i+size], func(it item) bool { return !slices.Contains(globalFrames, it.frame) }) {
			m.refusef(first.offset, "this fence has a frame that is not supported")
		}
		if f.Role = KeepOut; first.command == cmdVertexIn || first.command == cmdCircleIn {
			f.Role = KeepIn
		}
		m.add(f)
		i += size - 1
	}
}
