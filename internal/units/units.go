// Package units reads lengths and spans of time as operators write them, in flags and in files.
package units

import (
	"strings"
	"time"
	"unicode"

	"github.com/mxplan/mxplan/internal/plan"
)

// Foot is in metres.
const Foot = 0.3048

// Table holds the size of each unit of a quantity, in the one that goes without saying.
type Table map[string]float64

// Lengths are in metres and Spans in seconds. Nautical miles are "nmi" or "nm", as on charts.
var (
	Lengths = Table{
		"": 1, "m": 1, "metre": 1, "metres": 1, "meter": 1, "meters": 1, "cm": 0.01, "mm": 0.001, "km": 1000,
		"ft": Foot, "foot": Foot, "feet": Foot, "yd": 3 * Foot, "mi": 1609.344, "nmi": 1852, "nm": 1852,
	}
	Spans = Table{
		"": 1, "s": 1, "sec": 1, "secs": 1, "second": 1, "seconds": 1, "m": 60, "min": 60, "mins": 60, "minute": 60, "minutes": 60,
		"h": 3600, "hr": 3600, "hour": 3600, "hours": 3600,
	}
)

// Parse reads a number and its unit. A bare number is in the unit that is implied.
func (t Table) Parse(text, implied string) (float64, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	digits := strings.TrimRightFunc(text, func(r rune) bool { return unicode.IsLetter(r) || r == '/' })
	if digits != text {
		implied = text[len(digits):]
	}
	amount, ok := plan.ParseNumber(strings.TrimSpace(digits))
	size, known := t[implied]
	return plan.RoundCost(amount * size), ok && known // rounded so that 35cm is 0.35
}

// ParseSpan reads seconds as Spans does, or in several units such as 1h30m.
func ParseSpan(text, implied string) (float64, bool) {
	if seconds, ok := Spans.Parse(text, implied); ok {
		return seconds, true
	}
	span, err := time.ParseDuration(strings.NewReplacer(" ", "", "min", "m").Replace(strings.ToLower(text)))
	return span.Seconds(), err == nil
}
