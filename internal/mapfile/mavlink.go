package mapfile

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

const waypointsHeader = "QGC WPL"

// item is one MAVLink mission item, with its first three parameters.
type item struct {
	number, command, frame int
	params                 [3]float64
	at                     geom.Point
	offset                 int
}

// target is the number of the item that a jump leads to.
func (it item) target() int { return int(it.params[0]) }

func (m *Map) unread(offset int, format string, args ...any) {
	if len(m.Unread) < maxFaults {
		m.Unread = append(m.Unread, m.at(offset, source.Unsupported, format, args...))
	}
}

// follow takes the features and the legs of a mission.
func (m *Map) follow(f Flight) {
	m.takeFences(f.items)
	numbers, returns := map[int]bool{}, false
	for _, it := range f.items {
		numbers[it.number], returns = true, returns || it.command == cmdReturn
	}
	if m.Items = len(f.rally); len(f.rally) > 0 && !returns {
		m.warnf(-1, "the rally points are left out")
	}
	for _, it := range f.items {
		if isFence(it) || m.full() {
			continue
		}
		m.Items++
		switch {
		case it.command == cmdJump && !numbers[it.target()]:
			m.warnf(it.offset, "item %d is left out, since it jumps to item %d and there is none", it.number, it.target())
		case it.command == cmdRally && returns:
			m.checkFrame(it)
			f.rally = append(f.rally, rallyPoint(len(f.rally), it.at))
		case it.command != cmdJump && it.command != cmdReturn:
			m.takeWaypoint(it)
		}
	}
	m.trace(f)
}

func rallyPoint(index int, at geom.Point) Stop {
	return Stop{Name: fmt.Sprintf("rally point %d", index+1), At: at}
}

func (m *Map) checkFrame(it item) bool {
	isGlobal := slices.Contains(globalFrames, it.frame)
	if !isGlobal {
		m.unread(it.offset, "the frame %d of item %d is not supported", it.frame, it.number)
	}
	return isGlobal
}

// takeWaypoint makes a feature of an item that goes to a place, unless to take off or to land.
func (m *Map) takeWaypoint(it item) {
	switch {
	case it.command == cmdJumpToTag || it.command == cmdArc:
		m.unread(it.offset, "the course of item %d, command %d, is not supported", it.number, it.command)
	case !slices.Contains(placeCommands, it.command):
		if slices.Contains(globalFrames, it.frame) && it.at.X != 0 && it.at.Y != 0 {
			m.warnf(it.offset, "item %d is left out, with its position, since command %d is no waypoint", it.number, it.command)
		}
	case m.checkFrame(it) && it.at != (geom.Point{}) && !slices.Contains([]int{cmdLand, cmdTakeOff, cmdVTOLTakeOff, cmdVTOLLand}, it.command):
		f := spot(fmt.Sprintf("item %d", it.number), it.at, 0, it.offset)
		f.Role = Waypoint
		m.add(f)
	}
}

// readWaypoints reads the plain-text mission format, whose row 0 is home.
func (m *Map) readWaypoints() {
	const columns = 12
	var home *Stop
	var items []item
	end := 0
	for line := range strings.Lines(m.file.Text) {
		offset := end
		end += len(line)
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, waypointsHeader) {
			continue
		}
		if len(items) == maxFeatures {
			m.faultf(offset, "the file has more items than the limit of %d", maxFeatures)
			return
		}
		var v []float64
		for field := range strings.FieldsSeq(line) {
			number, ok := plan.ParseNumber(strings.Replace(field, ",", ".", 1))
			if !ok && !strings.EqualFold(field, "nan") || len(v) > columns {
				v = nil
				break
			}
			if !ok {
				number = 0
			}
			v = append(v, number)
		}
		if len(v) != columns {
			m.faultf(offset, "expected a mission item of %d numbers", columns)
			continue
		}
		it := item{number: int(v[0]), frame: int(v[2]), command: int(v[3]), params: [3]float64(v[4:]), at: geom.Point{X: v[9], Y: v[8]}, offset: offset}
		if it.number != 0 || it.command != cmdWaypoint && it.command != 0 {
			items = append(items, it)
		} else if home != nil || len(items) > 0 {
			m.faultf(offset, "only the first row may have the number 0, which stands for home")
		} else if it.at != (geom.Point{}) {
			home = &Stop{Name: "home", At: it.at}
		}
	}
	m.follow(Flight{home: home, items: items})
}

// UnreadAsWarnings is Unread for a use of the file that can do without those items.
func (m *Map) UnreadAsWarnings() source.Diagnostics {
	warnings := slices.Clone(m.Unread)
	for i := range warnings {
		warnings[i].Severity = source.Warning
		warnings[i].Message += ", so it is left out"
	}
	return warnings
}
