package mapfile

import (
	"cmp"
	"math"
	"strings"

	"github.com/mxplan/mxplan/internal/units"
)

// Limits say where and when a zone holds. Whatever is not given or not understood leaves it in force.
type Limits struct {
	Floor, Ceiling Level
	// Hours is nil for a zone that is always in force.
	Hours []Period
	// IsAdvisory marks an airspace that only says who gives flight information there.
	IsAdvisory bool
	// Unread is the first limit that is not understood, as it was written.
	Unread string
}

// Datum is what a level is measured from.
type Datum uint8

// The datums.
const (
	NoLimit Datum = iota
	Ground
	Sea
	GroundOrSea
	Ellipsoid
	// Pressure is that of the standard atmosphere, as for flight levels.
	Pressure
)

// Level is the floor or the ceiling of a zone.
type Level struct {
	Metres float64
	Datum  Datum
}

var (
	datums = map[string]Datum{
		"": GroundOrSea, "agl": Ground, "gnd": Ground, "sfc": Ground, "asfc": Ground, "amsl": Sea, "msl": Sea, "std": Pressure, "wgs84": Ellipsoid,
	}
	flightLevel = pattern(`^fl ?(\d+)$`)
	plainLevel  = pattern(`^(\d+(?:\.\d+)?) ?(m|ft|f|feet|metres|meters)?? ?(agl|gnd|sfc|asfc|amsl|msl|std|wgs84)?$`)
	openEnded   = pattern(`^(gnd|sfc|ground|surface|unl|unlim|unltd|unlimited)$`)
)

// parseLevel reads a level as charts give it. A number needs a unit, of its own or implied, since feet are as likely as metres.
func parseLevel(text, unit, datum string) (Level, bool) {
	text = strings.ToLower(strings.Join(strings.Fields(text), " "))
	if parts := flightLevel().FindStringSubmatch(text); parts != nil {
		hundreds, ok := units.Lengths.Parse(parts[1], "ft")
		return Level{100 * hundreds, Pressure}, ok
	}
	parts := plainLevel().FindStringSubmatch(text)
	if parts == nil {
		return Level{}, openEnded().MatchString(text)
	}
	if unit = strings.ToLower(cmp.Or(parts[2], unit)); unit == "f" {
		unit = "ft"
	}
	metres, ok := units.Lengths.Parse(parts[1], unit)
	from, known := datums[cmp.Or(parts[3], strings.ToLower(datum))]
	if metres == 0 { // as a floor it is the surface, and as a ceiling a blank
		return Level{}, ok
	}
	return Level{metres, from}, ok && known && unit != "" && !math.IsInf(metres, 0)
}

// limitsReader gathers the limits of one zone.
type limitsReader struct {
	Limits
	given map[Term]bool
}

// takeLevel reads a floor or a ceiling. One that is given twice is not known.
func (r *limitsReader) takeLevel(term Term, text, unit, datum string) {
	level, ok := parseLevel(text, unit, datum)
	into := map[Term]*Level{Floor: &r.Floor, Ceiling: &r.Ceiling}[term]
	if !ok || r.given[term] && level != *into {
		level = Level{}
		r.doubt(string(term) + " " + text)
	}
	if r.given == nil {
		r.given = map[Term]bool{}
	}
	*into, r.given[term] = level, true
}

// limits returns nil for a zone that has none.
func (r *limitsReader) limits() *Limits {
	l := r.Limits
	if l.Floor.Datum != NoLimit && l.Floor.Metres >= l.Ceiling.Metres && l.Floor.Datum == l.Ceiling.Datum {
		l.Floor, l.Ceiling, l.Unread = Level{}, Level{}, "a floor that is not below its ceiling"
	}
	if l.Floor.Datum == NoLimit && l.Ceiling.Datum == NoLimit && l.Hours == nil && !l.IsAdvisory && l.Unread == "" {
		return nil
	}
	return &l
}

// limit gives limits to the features from an index on that have none yet.
func (m *Map) limit(first int, limits *Limits) {
	for i := first; i < len(m.Features); i++ {
		m.Features[i].Limits = cmp.Or(m.Features[i].Limits, limits)
	}
}
