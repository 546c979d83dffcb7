// Package mapfile reads the files in which people keep maps, zones and missions. It also lays their
// shapes on a plane.
package mapfile

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

// Limits on one file.
const (
	maxFeatures = 500_000
	maxFaults   = 20
	maxName     = 100
	// maxMetres bounds radii, and the coordinates of a map in metres.
	maxMetres = 1e7
)

// Units tells what a file's coordinates are.
type Units uint8

// The units.
const (
	Degrees Units = iota // longitude and latitude on WGS 84
	Metres
	// Unstated is for columns named x and y, and Presumed for GeoJSON that names no system: that is
	// in degrees by its standard, but robots keep metres in it.
	Unstated
	Presumed
	// MapMetres is for a route graph, whose metres are those of a ROS map in another file.
	MapMetres
)

// Kind is the form of a feature.
type Kind uint8

// The kinds.
const (
	Spot    Kind = iota // a point, or a circle round it
	Line                // an open chain of points
	Polygon             // an outline and its holes
)

// Role is what a file itself says a feature is for.
type Role uint8

// The roles.
const (
	Plain    Role = iota // the user says what it is for
	KeepOut              // an exclusion fence, or blocked cells
	KeepIn               // an inclusion fence, or the edge of an occupancy map
	Waypoint             // a place that a mission goes to
)

// Feature is one shape, in the coordinates of its file with the longitude as X.
type Feature struct {
	// Name is printable, and never empty.
	Name string
	Kind Kind
	Role Role
	// Rings holds the point of a Spot, the chain of a Line, or a Polygon's outline and then its holes.
	Rings [][]geom.Point
	// Radius is in metres.
	Radius float64
	// Unrestricted marks a drone zone whose type says that it forbids nothing.
	Unrestricted bool
	// LooseHoles marks a polygon from KML, whose viewers draw a hole wherever it lies.
	LooseHoles bool
	// Call counts where the feature is a site.
	Call Call
	// Limits, unless nil, count where it is a zone.
	Limits *Limits
	// offset is where the feature starts in the file's text, or -1.
	offset int
}

// Stop is an end of a leg.
type Stop struct {
	Name string
	At   geom.Point
	// Radius is that of a circle flown round the point, in metres.
	Radius float64
}

// Leg is a straight piece of a mission.
type Leg struct{ From, To Stop }

// Map is the content of a file.
type Map struct {
	Path     string
	Units    Units
	Features []Feature
	// Legs holds the legs of the file, if it is taken as a mission.
	Legs []Leg
	// Items counts the items of a mission, waypoints or not.
	Items int
	// Flight holds the items of a MAVLink mission, and is nil for any other file.
	Flight *Flight
	// Unread tells of the mission items whose course the file does not give.
	Unread source.Diagnostics
	// Untested tells of the parts of the course that Legs does not stand for.
	Untested source.Diagnostics
	// Warnings tells of the rows, features and items that are left out.
	Warnings source.Diagnostics
	// Companions holds the paths of the other files that were read, such as an occupancy map's picture.
	Companions []string
	// Headings holds the first few that are terms, or resemble one.
	Headings []Heading

	file   *source.File
	faults source.Diagnostics
	// packedWith holds the names of the maps in the same archive.
	packedWith []string
	// unlisted counts the warnings that there was no room for.
	unlisted int
	headings map[string]Heading
	// hasDecimalCommas is set once a position has one.
	hasDecimalCommas bool
}

// at makes a diagnostic about an offset in the text, or about the whole file if that is negative.
func (m *Map) at(offset int, severity source.Severity, format string, args ...any) source.Diagnostic {
	message := fmt.Sprintf(format, args...)
	if offset < 0 {
		return source.Diagnostic{Severity: severity, File: m.Path, Message: message}
	}
	before := m.file.Text[:min(offset, len(m.file.Text))]
	column := 1
	for range before[strings.LastIndexByte(before, '\n')+1:] {
		column++
	}
	return m.file.At(1+strings.Count(before, "\n"), column, severity, message)
}

func (m *Map) faultf(offset int, format string, args ...any) {
	if !m.full() {
		m.faults = append(m.faults, m.at(offset, source.Error, format, args...))
	}
}

func (m *Map) refusef(offset int, format string, args ...any) {
	if !m.full() {
		m.faults = append(m.faults, m.at(offset, source.Unsupported, format, args...))
	}
}

// warnf tells of something that is left out. Past maxFaults, it only counts.
func (m *Map) warnf(offset int, format string, args ...any) {
	if len(m.Warnings) < maxFaults {
		m.Warnings = append(m.Warnings, m.at(offset, source.Warning, format, args...))
	} else {
		m.unlisted++
	}
}

// full reports whether reading on is pointless.
func (m *Map) full() bool { return len(m.faults) >= maxFaults || len(m.Features) > maxFeatures }

func (m *Map) add(f Feature) {
	if !(f.Radius >= 0 && f.Radius <= maxMetres) {
		m.faultf(f.offset, "the radius of %q must be from 0 to %.0f m", f.Name, maxMetres)
	}
	if len(m.Features) == maxFeatures {
		m.faultf(f.offset, "the file has more shapes than the limit of %d", maxFeatures)
	}
	m.Features = append(m.Features, f)
}

// addLine adds a chain with its legs, unless it is empty.
func (m *Map) addLine(f Feature, chain []geom.Point) {
	if len(chain) > 0 {
		f.Kind, f.Rings = Line, [][]geom.Point{chain}
		m.addLegs(f.Name, chain)
		m.add(f)
	}
}

// addPolygon adds an outline and its holes, but none that is empty.
func (m *Map) addPolygon(f Feature, rings [][]geom.Point) {
	if len(rings[0]) > 0 {
		for i := range rings {
			rings[i] = welded(rings[i])
		}
		f.Kind, f.Rings = Polygon, slices.DeleteFunc(rings, func(ring []geom.Point) bool { return len(ring) == 0 })
		m.add(f)
	}
}

// nameParts numbers the features from an index on, if there are several.
func (m *Map) nameParts(first int, name string) {
	if parts := m.Features[first:]; len(parts) > 1 {
		for i := range parts {
			parts[i].Name = fmt.Sprintf("%s, part %d", name, i+1)
		}
	}
}

func spot(name string, at geom.Point, radius float64, offset int) Feature {
	return Feature{Name: name, Rings: [][]geom.Point{{at}}, Radius: radius, offset: offset}
}

// printable returns a name on one line, with nothing that a terminal would obey.
func printable(name string) string {
	name = strings.Join(strings.FieldsFunc(name, func(r rune) bool {
		return unicode.IsSpace(r) || unicode.IsControl(r) || unicode.Is(unicode.Bidi_Control, r)
	}), " ")
	if runes := []rune(name); len(runes) > maxName {
		return string(runes[:maxName]) + "…"
	}
	return name
}

// Box returns the box round the feature's points.
func (f Feature) Box() geom.Box { return geom.BoxOf(f.Rings[0]...) }

// CheckPosition tells why a point is no longitude and latitude, or no point in metres.
func CheckPosition(p geom.Point, inDegrees bool) error {
	switch x, y := math.Abs(p.X), math.Abs(p.Y); {
	case !inDegrees && max(x, y) > maxMetres:
		return fmt.Errorf("%v lies beyond the limit of %.0f m", p, maxMetres)
	case !inDegrees || x <= 360 && y <= 90: // maps of the Pacific count longitude up to 360
		return nil
	case x <= 90 && y <= 180:
		return fmt.Errorf("the latitude %g is beyond 90°; longitude and latitude look swapped", p.Y)
	default:
		return fmt.Errorf("%.10g, %.10g is no longitude and latitude; another coordinate system must first be converted to WGS 84 (EPSG:4326)", p.X, p.Y)
	}
}

// CheckUnits tells why the file cannot be taken in degrees, or in metres.
func (m *Map) CheckUnits(inDegrees bool) error {
	switch {
	case inDegrees && m.Units == Metres:
		return source.Diagnostics{m.at(-1, source.Error, "the file is in metres, but the other maps are in degrees")}
	case inDegrees && m.Units == MapMetres:
		return source.Diagnostics{m.at(-1, source.Error, "a route graph is in the metres of its ROS map; name that map's YAML file with --avoid")}
	case !inDegrees && m.Units == Degrees:
		return source.Diagnostics{m.at(-1, source.Error, "the file is in degrees, but a ROS map is in metres with no place on the Earth")}
	}
	for _, f := range m.Features {
		for _, ring := range f.Rings {
			for _, p := range ring {
				if err := CheckPosition(p, inDegrees); err != nil {
					return source.Diagnostics{m.at(f.offset, source.Error, "in %q, %v", f.Name, err)}
				}
			}
		}
	}
	for _, leg := range m.Legs {
		for _, stop := range [...]Stop{leg.From, leg.To} {
			if err := CheckPosition(stop.At, inDegrees); err != nil {
				return source.Diagnostics{m.at(-1, source.Error, "at %s, %v", stop.Name, err)}
			}
		}
	}
	return nil
}

// Of returns a map of features that come from no file, each of which has a point at least.
func Of(name string, features []Feature) (*Map, error) {
	m := &Map{Path: printable(name), Units: Unstated}
	for i, f := range features {
		f.Name, f.offset = cmp.Or(printable(f.Name), fmt.Sprintf("shape %d", i+1)), -1
		m.add(f)
	}
	if len(m.faults) > 0 {
		return nil, m.faults
	}
	return m, nil
}
