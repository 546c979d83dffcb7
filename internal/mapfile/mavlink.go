package mapfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mavlink"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

const waypointsHeader = "QGC WPL"

// Flight is a MAVLink mission.
type Flight struct {
	// Home is nil if the file gives none. HomeAltitude is above the sea, and 0 where a planner did not know it.
	Home         *Stop
	HomeAltitude float64
	// VehicleType and Firmware are values of MAV_TYPE and MAV_AUTOPILOT. A .plan gives them, with the two Speeds
	// that its estimates assume, and the Rally points that are no items.
	VehicleType, Firmware   int
	HoverSpeed, CruiseSpeed float64
	Rally                   []mavlink.Item
	// IsPlan is set for a .plan, and Patterns names those of its surveys and landing patterns that were read as items.
	IsPlan   bool
	Patterns []string
	// Slopes holds the legs with their heights. UntestedHeights tells of the heights that the file leaves open.
	Slopes          []Slope
	UntestedHeights source.Diagnostics

	// Names holds those of the waypoints, by their numbers, where a flight stands for a route on a map.
	Names map[int]string

	items []item
}

// FlightAlong returns the one route of a map as a mission that takes off at its first point, unless the altitude is 0.
// It lands only if it comes back there. A point may have its own height and dwell, whose headings are then taken from
// the map, so that nothing calls them unused.
func (m *Map) FlightAlong(altitude float64) (*Flight, error) {
	if len(m.Legs) == 0 {
		return nil, fmt.Errorf("%s holds no mission or route to follow", m.Path)
	}
	calls := map[geom.Point]Call{}
	for _, feature := range m.Features {
		if err := feature.Call.Fault(); err != nil {
			return nil, err
		}
		if feature.Kind == Spot {
			calls[feature.Rings[0][0]] = feature.Call
		}
	}
	f := &Flight{Home: &m.Legs[0].From, Names: map[int]string{}}
	add := func(command int, stop Stop) {
		it := mavlink.Go(command, stop.At, mavlink.Height{Frame: mavlink.AboveHome})
		if command != mavlink.Land && altitude > 0 {
			it.Params[6] = cmp.Or(calls[stop.At].Height, altitude)
		}
		if command == mavlink.Waypoint {
			it.Params[0] = calls[stop.At].Dwell
		}
		it.Number = len(f.Names) + 1
		f.items, f.Names[it.Number] = append(f.items, newItem(it, -1)), stop.Name
	}
	if altitude > 0 {
		add(mavlink.TakeOff, *f.Home)
	}
	for i, leg := range m.Legs {
		if i > 0 && leg.From.At != m.Legs[i-1].To.At {
			return nil, fmt.Errorf("%s holds more than one route to follow: another starts at %s", m.Path, leg.From.Name)
		}
		add(mavlink.Waypoint, leg.To)
	}
	if altitude > 0 && m.Legs[len(m.Legs)-1].To.At == f.Home.At {
		add(mavlink.Land, *f.Home)
	}
	m.Headings = slices.DeleteFunc(m.Headings, func(h Heading) bool { return h.IsRead && (h.Term == Dwell || h.Term == Height && altitude > 0) })
	return f, nil
}

// Items returns the items, but for home.
func (f *Flight) Items() []mavlink.Item {
	list := make([]mavlink.Item, len(f.items))
	for i, it := range f.items {
		list[i] = it.given
	}
	return list
}

// item is a mission item as the reader uses it, with 0 for each number that is not set.
type item struct {
	given                  mavlink.Item
	number, command, frame int
	params                 [3]float64
	at                     geom.Point
	offset                 int
}

func newItem(given mavlink.Item, offset int) item {
	return item{given, given.Number, given.Command, given.Frame, [3]float64{given.Param(1), given.Param(2), given.Param(3)}, given.At(), offset}
}

// Refusal returns the error that an item of the mission is not supported.
func (m *Map) Refusal(index int, format string, args ...any) error {
	return source.Diagnostics{m.at(m.Flight.items[index].offset, source.Unsupported, format, args...)}
}

// target is the number of the item that a jump leads to.
func (it item) target() int { return int(it.params[0]) }

func (m *Map) unread(offset int, format string, args ...any) {
	if len(m.Unread) < maxFaults {
		m.Unread = append(m.Unread, m.at(offset, source.Unsupported, format, args...))
	}
}

// follow takes the features and the legs of a mission.
func (m *Map) follow(f *Flight) {
	m.Flight = f
	m.takeFences(f.items)
	numbers, returns := map[int]bool{}, false
	for _, it := range f.items {
		numbers[it.number], returns = true, returns || it.command == mavlink.Return
	}
	if m.Items = len(f.Rally); len(f.Rally) > 0 && !returns {
		m.warnf(-1, "the rally points are left out")
	}
	for _, it := range f.items {
		if isFence(it) || m.full() {
			continue
		}
		m.Items++
		switch {
		case it.command == mavlink.Jump && !numbers[it.target()]:
			m.warnf(it.offset, "item %d is left out, since it jumps to item %d and there is none", it.number, it.target())
		case it.command == mavlink.Rally && returns:
			m.checkFrame(it)
		case it.command != mavlink.Jump && it.command != mavlink.Return:
			m.takeWaypoint(it)
		}
	}
	m.trace(f)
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
	case it.command == mavlink.JumpToTag || it.command == mavlink.Arc:
		m.unread(it.offset, "the course of item %d, command %d, is not supported", it.number, it.command)
	case !it.given.Goes():
		if slices.Contains(globalFrames, it.frame) && it.at.X != 0 && it.at.Y != 0 {
			m.warnf(it.offset, "item %d is left out, with its position, since command %d is no waypoint", it.number, it.command)
		}
	case m.checkFrame(it) && it.at != (geom.Point{}) && !it.given.TakesOff() && !it.given.Lands():
		f := spot(fmt.Sprintf("item %d", it.number), it.at, 0, it.offset)
		f.Role = Waypoint
		m.add(f)
	}
}

// readWaypoints reads the plain-text mission format, whose row 0 is home.
func (m *Map) readWaypoints() {
	const columns = 12
	f := &Flight{}
	end := 0
	for line := range strings.Lines(m.file.Text) {
		offset := end
		end += len(line)
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '#' || strings.HasPrefix(line, waypointsHeader) {
			continue
		}
		if len(f.items) == maxFeatures {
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
				number = math.NaN()
			}
			v = append(v, number)
		}
		if len(v) != columns || math.IsNaN(v[0]+v[2]+v[3]) {
			m.faultf(offset, "expected a mission item of %d numbers", columns)
			continue
		}
		it := newItem(mavlink.Item{Number: int(v[0]), Frame: int(v[2]), Command: int(v[3]), Params: [7]float64(v[4:]), Pauses: v[11] == 0}, offset)
		if it.number != 0 || it.command != mavlink.Waypoint && it.command != 0 {
			f.items = append(f.items, it)
		} else if f.Home != nil || len(f.items) > 0 {
			m.faultf(offset, "only the first row may have the number 0, which stands for home")
		} else if it.at != (geom.Point{}) {
			f.Home, f.HomeAltitude = &Stop{Name: "home", At: it.at}, it.given.Param(7)
		}
	}
	m.follow(f)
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
