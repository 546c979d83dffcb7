package mapfile

import (
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/mxplan/mxplan/internal/source"
	"github.com/mxplan/mxplan/internal/units"
)

// The greatest values of a call. That of seconds also keeps a date such as 20270501 from passing for some.
const (
	maxHeight  = 1e5
	maxSeconds = 1e7
	maxDemand  = 1e9
)

// Call is what a site asks of the vehicle that visits it. A zero value asks nothing.
type Call struct {
	// Height is in metres, in place of the mission's altitude, and Dwell in seconds.
	Height, Dwell, Demand float64
	// The visit starts from Open to Close.
	Open, Close Moment
	// AtGround marks a height that is given as 0, as many programs write for none.
	AtGround bool

	slip *slip
}

// Moment is a time as it was written: some Seconds after the departure, or else At a time, which has the year 0 if it
// has no date. Unless it HasOffset from UTC, that is on the clock of the departure.
type Moment struct {
	Given, HasOffset bool
	Seconds          float64
	At               time.Time
}

// Fault tells of a bad value, which is no fault of a feature that is not taken for a site.
func (c Call) Fault() error {
	if c.slip == nil {
		return nil
	}
	return source.Diagnostics{c.slip.file.at(c.slip.offset, source.Error, "%s", c.slip.message)}
}

// take reads one term. Its error follows the value in a sentence.
func (c *Call) take(h Heading, text string) error {
	var ok bool
	switch h.Term {
	case Height:
		c.Height, ok = units.Lengths.Parse(strings.TrimSuffix(withPoint(text), "agl"), h.unit)
		if c.AtGround = c.Height == 0; !ok || c.Height < 0 || c.Height > maxHeight {
			return fmt.Errorf("which is no height such as 30, 30m or 100ft, from 0 to %.0f m", maxHeight)
		}
	case Dwell:
		if c.Dwell, ok = parseSpan(onStopwatch().ReplaceAllString(text, "${1}h${2}m${3}s"), h.unit); !ok {
			return fmt.Errorf("which is no time such as 90 (seconds), 5min or 0:05:00, from 0 to %.0f s", maxSeconds)
		}
	case Demand:
		if c.Demand, ok = (units.Table{"": 1}).Parse(withPoint(text), ""); !ok || c.Demand < 0 || c.Demand > maxDemand {
			return fmt.Errorf("which is no plain number from 0 to %.0f", maxDemand)
		}
	default:
		moment := map[Term]*Moment{Open: &c.Open, Close: &c.Close}[h.Term]
		if *moment, ok = parseMoment(text, h); !ok {
			return errors.New("which is no time such as 08:30, 2027-05-01T08:30+02:00, or 600 (seconds) or 10min after the departure")
		}
		if c.Close.isBefore(c.Open) {
			return errors.New("so it closes before it opens")
		}
	}
	return nil
}

// isBefore is false unless it holds for any departure. Times of day may span midnight.
func (m Moment) isBefore(other Moment) bool {
	if m.At.IsZero() && other.At.IsZero() {
		return m.Given && m.Seconds < other.Seconds
	}
	return m.At.Year() > 1 && other.At.Year() > 1 && m.HasOffset == other.HasOffset && m.At.Before(other.At)
}

var (
	// groupedDigits could be a thousand or one, by the writer's country.
	groupedDigits = pattern(`^[1-9]\d{0,2}([.,])\d{3}(\D|$)`)
	onStopwatch   = pattern(`^(\d+):([0-5]\d):([0-5]\d)$`)
	// bareClock is a time of day with no colon, such as 0830.
	bareClock = pattern(`^0\d+$`)
)

// withPoint returns a measure in lower case, with a point for its decimal comma.
func withPoint(text string) string { return strings.ToLower(strings.Replace(text, ",", ".", 1)) }

// mayGroupDigits reports whether a number has a mark that could part thousands. A point could only beside decimal commas.
func (m *Map) mayGroupDigits(text string) bool {
	parts := groupedDigits().FindStringSubmatch(text)
	return parts != nil && (parts[1] == "," || m.hasDecimalCommas)
}

func parseSpan(text, unit string) (float64, bool) {
	seconds, ok := units.ParseSpan(withPoint(text), unit)
	return seconds, ok && seconds >= 0 && seconds <= maxSeconds
}

func parseMoment(text string, h Heading) (Moment, bool) {
	if seconds, ok := parseSpan(text, h.unit); ok {
		return Moment{Given: true, Seconds: seconds}, !bareClock().MatchString(text)
	}
	at, hasOffset, ok := parseTime(text)
	if day, err := time.Parse(time.DateOnly, text); err == nil {
		if at, ok = day, true; h.Term == Close {
			at = day.AddDate(0, 0, 1)
		}
	}
	return Moment{Given: true, HasOffset: hasOffset, At: at}, ok && !at.IsZero()
}

var (
	datePart = pattern(`^(\d{4})[-/](\d\d)[-/](\d\d)[T ] *`)
	endOfDay = pattern(`^24:00(:00)?`)
)

// parseTime reads a time of day, perhaps after a date and before an offset from UTC, without which it is given as UTC.
func parseTime(text string) (at time.Time, hasOffset, ok bool) {
	text = strings.ToUpper(text)
	date := "0000-01-01"
	if parts := datePart().FindStringSubmatch(text); parts != nil {
		date, text = strings.Join(parts[1:], "-"), text[len(parts[0]):]
	}
	text = strings.Replace(strings.Join(strings.Fields(text), ""), "UTC", "Z", 1)
	days := 0
	if endOfDay().MatchString(text) {
		days, text = 1, endOfDay().ReplaceAllString(text, "00:00")
	}
	for _, clock := range [...]string{"15:04", time.TimeOnly, time.Kitchen, "3:04:05PM", "3PM"} {
		for _, offset := range [...]string{"", "Z07:00", "Z0700", "Z07"} {
			if at, err := time.ParseInLocation(time.DateOnly+" "+clock+offset, date+" "+text, time.UTC); err == nil {
				return at.AddDate(0, 0, days), offset != "", true
			}
		}
	}
	return time.Time{}, false, false
}
