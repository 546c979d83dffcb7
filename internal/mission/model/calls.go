package model

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mxplan/mxplan/internal/mapfile"
)

// A time of day is taken for the next day's once it is this many seconds before the departure. A site that has merely
// opened is likelier to be open still, so that takes longer.
const (
	staleClose = 12 * 3600
	staleOpen  = 18 * 3600
)

// call is what a site asks of its visit. The height is 0 for the mission's altitude, and times are seconds from the
// departure. The close is negative if the site has closed by then.
type call struct{ height, dwell, demand, open, close float64 }

// anyCall asks nothing.
var anyCall = call{close: math.Inf(1)}

// callOf returns what a feature asks, which is nothing unless its file is one of sites.
func (m *Mission) callOf(file *mapfile.Map, f mapfile.Feature) (call, error) {
	if !slices.ContainsFunc(m.Visit, func(s Source) bool { return s.Path == file.Path || s.Given == file }) {
		return anyCall, nil
	}
	if err := f.Call.Fault(); err != nil {
		return anyCall, err
	}
	fault := func(format string, args ...any) error {
		return fmt.Errorf("the site %q of %s %s", f.Name, file.Path, fmt.Sprintf(format, args...))
	}
	for _, moment := range [...]mapfile.Moment{f.Call.Open, f.Call.Close} {
		switch {
		case moment.At.IsZero():
		case m.Depart.IsZero():
			return anyCall, fault("has a time of day, so the mission needs --depart")
		case m.Depart.Year() == 0 && (moment.HasOffset || !isDaily(moment)):
			return anyCall, fault("has a date or an offset from UTC, so --depart needs a date, as in 2027-05-01T08:30")
		}
	}
	c := call{dwell: f.Call.Dwell, demand: f.Call.Demand}
	if m.Altitude > 0 {
		c.height = f.Call.Height
	}
	if m.Ceiling > 0 && c.height > m.Ceiling {
		return c, fault("has a height of %g m, which is above the --ceiling of %g m", c.height, m.Ceiling)
	}
	if c.open, c.close = m.window(f.Call.Open, f.Call.Close); c.close < c.open {
		return c, fault("closes %s before it opens", clock(c.open-c.close))
	}
	c.open = max(0, c.open)
	return c, nil
}

func clock(seconds float64) time.Duration { return time.Duration(seconds+0.5) * time.Second }

func isDaily(moment mapfile.Moment) bool { return moment.At.Year() == 0 }

// window returns the seconds from the departure to an opening and a closing. Times of day are those of the day of the
// departure, but for a window over midnight that is still open, and for one that is long past.
func (m *Mission) window(opening, closing mapfile.Moment) (opens, closes float64) {
	night := 0
	if isDaily(opening) && isDaily(closing) && m.sinceDeparture(closing, 0, 0) < m.sinceDeparture(opening, 0, 0) {
		night = 1
	}
	on := func(day int) (opens, closes float64) {
		return m.sinceDeparture(opening, day, math.Inf(-1)), m.sinceDeparture(closing, day+night, math.Inf(1))
	}
	switch opens, closes = on(0); {
	case night == 1 && m.sinceDeparture(closing, 0, 0) > 0:
		return on(-1)
	case isDaily(closing) && closes < -staleClose, !isDaily(closing) && opens < -staleOpen:
		return on(1)
	default:
		return opens, closes
	}
}

// sinceDeparture returns the seconds to a moment, or a default. A time of day is some days after the day of the departure.
func (m *Mission) sinceDeparture(moment mapfile.Moment, days int, otherwise float64) float64 {
	switch {
	case !moment.Given:
		return otherwise
	case moment.At.IsZero():
		return moment.Seconds
	}
	t, zone := moment.At, m.Depart.Location()
	if moment.HasOffset {
		zone = t.Location()
	}
	year, month, day := t.Date()
	if isDaily(moment) {
		year, month, day = m.Depart.In(zone).Date()
		day += days + t.Day() - 1 // since 24:00 is on the second day
	}
	return time.Date(year, month, day, t.Hour(), t.Minute(), t.Second(), 0, zone).Sub(m.Depart).Seconds()
}

// checkCalls reports the bad values of all sites at once, and tells of the attributes that have no effect.
func (m *Mission) checkCalls(files *inputs) error {
	var faults []error
	for _, file := range files.all {
		hasSites := slices.Contains(files.visit, file)
		m.noteHeadings(file, hasSites, slices.Contains(files.avoid, file))
		hasLimits := func(f mapfile.Feature) bool { return f.Limits != nil }
		if slices.Contains(files.within, file) && slices.ContainsFunc(file.Features, hasLimits) {
			m.notef("the floors, ceilings and hours in %s do not count under --within; see --ceiling", file.Path)
		}
		var grounded []string
		for i := 0; hasSites && i < len(file.Features) && len(faults) < maxFaults; i++ {
			if f := file.Features[i]; !isPlace(f) {
				continue
			} else if err := f.Call.Fault(); err != nil {
				faults = append(faults, err)
			} else if f.Call.AtGround && m.Altitude > 0 {
				grounded = append(grounded, f.Name)
			}
		}
		if len(grounded) > 0 {
			m.notef("in %s, a height of 0 is taken for --altitude: %s", file.Path, someOf(grounded))
		}
	}
	return joinFaults(faults)
}

func (m *Mission) noteHeadings(file *mapfile.Map, hasSites, hasZones bool) {
	var reasons []string
	idle := map[string][]string{}
	for _, h := range file.Headings {
		reason := ""
		switch isWanted := hasSites && !h.Term.OfZone() || hasZones && h.Term.OfZone(); {
		case !h.IsRead && isWanted:
			reason = fmt.Sprintf("it is not spelt %q", h.Term)
		case !h.IsRead:
		case !isWanted && h.Term.OfZone():
			reason = "only a zone under --avoid has that"
		case !isWanted:
			reason = "only a site under --visit has that"
		case h.Term == mapfile.Height && m.Altitude == 0:
			reason = "--altitude is 0"
		case h.Term == mapfile.Demand && m.Capacity == 0:
			reason = "there is no --capacity"
		}
		if reason != "" && idle[reason] == nil {
			reasons = append(reasons, reason)
		}
		idle[reason] = append(idle[reason], h.Text)
	}
	for _, reason := range reasons {
		m.notef("not used in %s, since %s: %s", file.Path, reason, someOf(idle[reason]))
	}
}

// mostNamed is how many names a warning lists.
const mostNamed = 3

// someOf quotes the first few names, and counts the rest.
func someOf(names []string) string {
	quoted := slices.Clone(names)
	for i := range min(len(names), mostNamed) {
		quoted[i] = strconv.Quote(names[i])
	}
	return firstOf(quoted, mostNamed)
}

func firstOf(names []string, most int) string {
	if len(names) > most {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
	}
	return strings.Join(names, ", ")
}
