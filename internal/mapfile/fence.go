package mapfile

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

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

// hashWord is a latitude that was commented out, or a spreadsheet's error in its place.
var hashWord = pattern(`#\s*\S+`)

// cornerRow reads a row of a latitude and a longitude.
func cornerRow(line string) (at geom.Point, ok bool) {
	fields := strings.Fields(line)
	if len(fields) != 2 { // so the commas are not decimal ones
		fields = strings.FieldsFunc(line, func(r rune) bool { return r == ',' || r == ';' || unicode.IsSpace(r) })
	}
	if len(fields) != 2 {
		return at, false
	}
	y, hasY := parseCoordinate(fields[0], "")
	x, hasX := parseCoordinate(fields[1], "")
	return geom.Point{X: x, Y: y}, hasX && hasY
}

func isRemark(line string) bool {
	line = strings.TrimSpace(line)
	return line == "" || line[0] == '#'
}

// isCornerList judges by the first row.
func isCornerList(text string) bool {
	for line := range strings.Lines(text) {
		if !isRemark(line) {
			_, ok := cornerRow(line)
			return ok
		}
	}
	return false
}

// readCornerList reads ArduPilot's older fence file, which holds a return point and then a closed
// polygon to stay in, and Mission Planner's .poly file, which holds a polygon alone.
func (m *Map) readCornerList() {
	var rows []geom.Point
	end := 0
	for line := range strings.Lines(m.file.Text) {
		offset := end
		if end += len(line); isRemark(line) {
			if _, wasCorner := cornerRow(hashWord().ReplaceAllString(line, "0")); wasCorner {
				m.warnf(offset, "this row is left out, as a comment")
			}
			continue
		}
		at, ok := cornerRow(line)
		if !ok {
			m.faultf(offset, "expected a latitude and a longitude, such as -35.3637 149.1636")
		}
		if rows = append(rows, at); len(rows) > maxCorners {
			m.faultf(offset, "the file has more corners than the limit of %d", maxCorners)
			return
		}
	}
	switch {
	case len(m.faults) > 0:
	case extensionOf(m.Path) == ".poly" && len(rows) >= leastCorners:
		m.addPolygon(Feature{Name: "polygon", offset: -1}, [][]geom.Point{rows})
	case len(rows) > 1+leastCorners && rows[1] == rows[len(rows)-1]:
		m.addPolygon(Feature{Name: "fence polygon", Role: KeepIn, offset: -1}, [][]geom.Point{rows[1:]})
	default:
		m.faultf(-1, "an ArduPilot fence has a return point, then %d corners or more, then the first corner again; "+
			"name the file .poly if it holds corners alone, or add a header such as latitude,longitude to a table of sites", leastCorners)
	}
}
