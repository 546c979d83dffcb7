package mapfile

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

const (
	nauticalMile = 1852
	// arcTolerance is how far, in metres, corners stray from an arc. OpenAir's seconds are 30 m.
	arcTolerance = 1
	// maxArcRadius is in metres. It keeps an arc to some 1,600 corners.
	maxArcRadius = 500e3
	// maxAirspaceCorners limits a file, since one line can stand for many.
	maxAirspaceCorners = 4_000_000
)

var (
	classRecord = pattern(`(?im)^[ \t]*AC[ \t]+\S`)
	drawRecord  = pattern(`(?im)^[ \t]*D[PABCY][ \t]+\d`)
	airPosition = pattern(`(?i)^([\d:. ]+[NS])[\s,]*([\d:. ]+[EW])$`)
)

var (
	// describingRecords give an airspace's radio and look.
	describingRecords = []string{"AF", "AG", "AI", "AX", "AT", "AM", "SP", "SB"}
	// advisoryTypes forbid nothing. Class G is not among them, since files use it for any sector.
	advisoryTypes = []string{"FIR", "UIR", "FIS", "ACCSEC"}
)

func isOpenAir(text string) bool {
	return classRecord().MatchString(text) && drawRecord().MatchString(text)
}

// stretch is a corner of an outline, or an arc.
type stretch struct {
	from, to geom.Point
	// plane touches the centre of an arc, and is nil for a corner. Sweep is anticlockwise, in radians.
	plane *geo.Plane
	sweep float64
}

// airspace is the one that is being read.
type airspace struct {
	name          string
	offset        int
	centre        *geo.Plane
	anticlockwise bool
	outline       []stretch
	// shapes holds the circles, and the pieces of an airway.
	shapes []Feature
	// airway touches the last point of one, whose width is in metres.
	airway      *geo.Plane
	width       float64
	class, kind string
	limitsReader
}

type openAirReader struct {
	*Map
	// current is nil before the first class record.
	current *airspace
	corners int
}

func (m *Map) readOpenAir() {
	r := openAirReader{Map: m}
	end := 0
	for line := range strings.Lines(m.file.Text) {
		offset := end
		end += len(line)
		line = strings.TrimSpace(line)
		if line == "" || line[0] == '*' {
			continue
		}
		key := line[:len(line)-len(strings.TrimLeftFunc(line, unicode.IsLetter))]
		if err := r.record(strings.ToUpper(key), strings.TrimSpace(line[len(key):]), offset); err != nil {
			m.faultf(offset, "%v", err)
		}
		if m.full() {
			return
		}
	}
	r.close()
}

func (r *openAirReader) record(key, rest string, offset int) error {
	a := r.current
	data, _, _ := strings.Cut(rest, "*")
	switch {
	case key == "AC":
		r.close()
		r.current = &airspace{offset: offset, class: strings.ToUpper(strings.TrimSpace(data))}
	case key == "TO" || key == "TC":
		return errors.New("terrain records are not read; remove them")
	case a == nil:
		return errors.New(`expected a class such as "AC R", which starts an airspace, or a comment after "*"`)
	case key == "AN":
		a.name = printable(rest)
	case key == "AY":
		a.kind = strings.ToUpper(strings.TrimSpace(data))
	case key == "AL":
		a.takeLevel(Floor, data, "ft", "")
	case key == "AH":
		a.takeLevel(Ceiling, data, "ft", "")
	case key == "AA":
		data, _, _ = strings.Cut(data, ";")
		if from, to, isSpan := strings.Cut(data, "/"); isSpan {
			a.takePeriod(from, to, nil)
		} else { // as for NONE, which leaves the times to a NOTAM
			a.takePeriod("", "", nil)
		}
	case key == "V":
		return a.assign(data)
	case key == "DP":
		at, err := parseAirPosition(data)
		a.outline = append(a.outline, stretch{from: at, to: at})
		return err
	case key == "DA" || key == "DB" || key == "DC":
		return a.draw(key, data, offset)
	case key == "DY":
		return r.extendAirway(data, offset)
	case !slices.Contains(describingRecords, key):
		return fmt.Errorf("there is no OpenAir record %q", printable(cmp.Or(key, rest)))
	}
	return nil
}

func (a *airspace) assign(data string) error {
	name, value, _ := strings.Cut(data, "=")
	switch name, value = strings.ToUpper(strings.TrimSpace(name)), strings.TrimSpace(value); {
	case name == "X":
		at, err := parseAirPosition(value)
		if err == nil {
			a.centre, err = geo.NewPlane(at)
		}
		return err
	case name == "D" && (value == "+" || value == "-"):
		a.anticlockwise = value == "-"
	case name == "W":
		miles, _ := plan.ParseNumber(value)
		if a.width = miles * nauticalMile; !(a.width > 0 && a.width <= maxArcRadius) {
			return fmt.Errorf("expected a width in nautical miles, above 0 and within the limit of %.0f km", maxArcRadius/1e3)
		}
	case name != "Z": // the zoom of a display
		return errors.New(`expected "V X=" and a position, "V W=" and a width, "V D=+" or "V D=-"`)
	}
	return nil
}

func (a *airspace) draw(key, data string, offset int) (err error) {
	if a.centre == nil {
		return errors.New(`an arc or a circle needs a centre, from "V X=" above it`)
	}
	s := stretch{plane: a.centre}
	if key == "DB" {
		split := strings.IndexAny(data, "EWew") + 1
		var fromErr, toErr error
		s.from, fromErr = parseAirPosition(data[:split])
		s.to, toErr = parseAirPosition(strings.TrimLeft(data[split:], " \t,"))
		if err := cmp.Or(fromErr, toErr); err != nil {
			return err
		}
	} else {
		v, ok := parseNumbers(data)
		if want := map[string]int{"DC": 1, "DA": 3}[key]; !ok || len(v) != want || v[0] <= 0 || v[0]*nauticalMile > maxArcRadius {
			return fmt.Errorf(`expected "DC 2.5" or "DA 2.5,90,180", with nautical miles above 0 and within the limit of %.0f km`, maxArcRadius/1e3)
		}
		if key == "DC" {
			a.shapes = append(a.shapes, spot("", a.centre.Origin(), v[0]*nauticalMile, offset))
			return nil
		}
		s.from, s.to = a.onBearing(v[0]*nauticalMile, v[1]), a.onBearing(v[0]*nauticalMile, v[2])
	}
	from, to := a.centre.Project(s.from), a.centre.Project(s.to)
	if !(max(from.Length(), to.Length()) <= 2*maxArcRadius) {
		return fmt.Errorf("the arc's radius is above the limit of %.0f km", maxArcRadius/1e3)
	}
	// An arc that ends where it starts is a whole turn.
	const noTurn = 1e-9
	if s.sweep = math.Atan2(from.Cross(to), from.Dot(to)); a.anticlockwise && s.sweep < noTurn {
		s.sweep += 2 * math.Pi
	} else if !a.anticlockwise && s.sweep > -noTurn {
		s.sweep -= 2 * math.Pi
	}
	a.outline = append(a.outline, s)
	return nil
}

// onBearing returns the place at some metres from the centre, in degrees clockwise from north.
func (a *airspace) onBearing(metres, bearing float64) geom.Point {
	sin, cos := math.Sincos(math.Mod(bearing, 360) * math.Pi / 180)
	guess := geom.Point{X: sin, Y: cos}.Scale(metres)
	// The plane stretches long distances, which one correction mends.
	return a.centre.Place(guess.Scale(metres / max(geo.Tolerance, geo.Distance(a.centre.Origin(), a.centre.Place(guess)))))
}

func parseNumbers(data string) (numbers []float64, ok bool) {
	for field := range strings.SplitSeq(data, ",") {
		v, ok := plan.ParseNumber(strings.TrimSpace(field))
		if !ok {
			return nil, false
		}
		numbers = append(numbers, v)
	}
	return numbers, true
}

// parseAirPosition reads degrees with minutes, and perhaps seconds. The last may have decimals or be 60.
func parseAirPosition(text string) (geom.Point, error) {
	fault := errors.New("expected a position such as 52:22:40 N 013:08:15 E")
	halves := airPosition().FindStringSubmatch(strings.Join(strings.Fields(text), " "))
	if halves == nil {
		return geom.Point{}, fault
	}
	var degrees [2]float64
	for i, half := range halves[1:] {
		unit := 1.0
		if strings.ContainsAny(half, "SsWw") {
			unit = -1
		}
		parts, ok := parseNumbers(strings.ReplaceAll(half[:len(half)-1], ":", ","))
		if !ok || len(parts) > 3 || slices.ContainsFunc(parts[1:], func(v float64) bool { return v > 60 }) {
			return geom.Point{}, fault
		}
		for _, part := range parts {
			degrees[i], unit = degrees[i]+part*unit, unit/60
		}
	}
	at := geom.Point{X: degrees[1], Y: degrees[0]}
	return at, CheckPosition(at, true)
}

// close adds the shapes of the current airspace.
func (r *openAirReader) close() {
	a := r.current
	if a == nil || len(r.faults) > 0 {
		return
	}
	first, name := len(r.Features), cmp.Or(a.name, fmt.Sprintf("airspace %d", len(r.Features)+1))
	for _, shape := range a.shapes {
		shape.Name = name
		r.add(shape)
	}
	if len(a.outline) > 0 {
		ring := r.ring(geom.SignedArea(r.ring(0)))
		if r.corners += len(ring); r.corners > maxAirspaceCorners {
			r.faultf(a.offset, "the file has more corners than the limit of %d", maxAirspaceCorners)
		}
		r.addPolygon(Feature{Name: name, offset: a.offset}, [][]geom.Point{ring})
	}
	if len(r.Features) == first {
		r.warnf(a.offset, "%q has no outline, and is left out", name)
	}
	r.nameParts(first, name)
	// A class of controlled airspace holds whatever the type.
	a.IsAdvisory = slices.Contains(advisoryTypes, a.class) && a.kind == "" ||
		slices.Contains(advisoryTypes, a.kind) && (a.class == "G" || a.class == "UNC" || a.class == a.kind)
	r.limit(first, a.limits())
}

// ring returns the corners of the outline. Those of an arc that turns as the sign of winding does
// lie just outside it, so that the polygon holds the airspace.
func (r *openAirReader) ring(winding float64) (ring []geom.Point) {
	for _, s := range r.current.outline {
		switch {
		case r.corners+len(ring) > maxAirspaceCorners:
			return ring
		case s.plane == nil:
			ring = append(ring, s.from)
		default:
			ring = s.appendArc(ring, s.sweep*winding > 0)
		}
	}
	return slices.Compact(ring)
}

// appendArc changes the radius evenly, since the ends of an arc are seldom equally far from its centre.
func (s stretch) appendArc(ring []geom.Point, outside bool) []geom.Point {
	from, to := s.plane.Project(s.from), s.plane.Project(s.to)
	// A chord over the angle a lies r·a²/8 within its arc.
	const widestStep = math.Pi / 8
	steps := math.Ceil(math.Abs(s.sweep) / min(widestStep, math.Sqrt(8*arcTolerance/max(from.Length(), to.Length()))))
	scale := 1.0
	if outside {
		scale = 1 / math.Cos(s.sweep/steps/2)
	}
	ring = append(ring, s.from)
	for i := 0.5; i < steps; i++ {
		sin, cos := math.Sincos(math.Atan2(from.Y, from.X) + s.sweep*i/steps)
		radius := from.Length() + (to.Length()-from.Length())*i/steps
		ring = append(ring, s.plane.Place(geom.Point{X: cos, Y: sin}.Scale(scale*radius)))
	}
	return append(ring, s.to)
}
