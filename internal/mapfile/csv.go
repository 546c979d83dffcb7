package mapfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/source"
)

const (
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 50
	// maxHeader is how many bytes are searched for the header.
	maxHeader = 64 << 10
	maxLine   = 1 << 20
	maxLines  = 2 * maxFeatures
	// leastCurve is the metres that Litchi writes for a corner with no curve.
	leastCurve = 0.2
)

// sumNames are what spreadsheets call a row of totals.
var sumNames = []string{"total", "totals", "grand total", "sum"}

// sheet is a CSV file that has been read as far as its header.
type sheet struct {
	*Map
	separator rune
	header    []string
	// The columns are -1 where there is none.
	x, y, name, radius, vehicle, curve int
	terms                              []termField

	// sum adds up the positions so far, and lastStops holds the latest of each vehicle.
	sum       geom.Point
	lastStops map[string]Stop
	// filled tells for each column whether a site has something in it.
	filled []bool
}

func rowsOf(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	// A quote within a cell may be the seconds of an angle.
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return rows
}

// readCSV returns false, and reports nothing, if the text has no header.
func (m *Map) readCSV() bool {
	if strings.Count(m.file.Text, "\n") > maxLines {
		m.faultf(-1, "the file has more lines than the limit of %d", maxLines)
		return true
	}
	for line := range strings.Lines(m.file.Text) {
		if len(line) > maxLine {
			m.faultf(-1, "a line is longer than the limit of %d bytes", maxLine)
			return true
		}
	}
	projected := false
	for _, separator := range ",;\t|" {
		top := rowsOf(m.file.Text[:min(len(m.file.Text), maxHeader)], separator)
		for range maxTitleRows {
			cells, err := top.Read()
			if err != nil {
				break
			}
			if s := (sheet{Map: m, separator: separator, lastStops: map[string]Stop{}, filled: make([]bool, len(cells))}); s.takeHeader(cells) {
				s.readRows(int(top.InputOffset()))
				s.warnUnused()
				return true
			}
			projected = projected || column(cells, "easting", "northing") >= 0
		}
	}
	if projected {
		m.refusef(-1, "eastings and northings are not supported; convert them to longitude and latitude in WGS 84")
	}
	return projected
}

// row is a record of the file.
type row struct {
	cells []string
	// written is the row as it stands at the offset in the text.
	written string
	offset  int
}

// cell is "" for a column that the row or the sheet lacks.
func (r row) cell(column int) string {
	if column < 0 || column >= len(r.cells) {
		return ""
	}
	return strings.TrimSpace(r.cells[column])
}

// readRows reads the whole text, in which the header ends at an offset.
func (s *sheet) readRows(headerEnd int) {
	text := s.file.Text
	rows := rowsOf(text, s.separator)
	for !s.full() {
		start := int(rows.InputOffset())
		cells, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		end := int(rows.InputOffset())
		written := strings.TrimLeft(text[start:end], "\n")
		r := row{cells: cells, written: strings.TrimSpace(written), offset: end - len(written)}
		if err != nil || s.hasOpenQuote(r) {
			s.faultf(r.offset, "a quote in this row is not closed")
			return
		}
		if end < headerEnd {
			s.skipTitle(r)
		} else if end > headerEnd && !isBlank(cells) {
			s.readRow(r)
		}
	}
}

// hasOpenQuote tells a cell of several lines from a stray quote, which would swallow the rows below.
func (s *sheet) hasOpenQuote(r row) bool {
	if !strings.Contains(r.written, "\n") {
		return false
	}
	if len(r.written) > maxLine || strings.Count(r.written, `"`)%2 == 1 {
		return true
	}
	sites := 0
	for line := range strings.Lines(strings.ReplaceAll(r.written, `"`, "")) {
		if s.hasPosition(row{cells: strings.Split(line, string(s.separator))}) {
			sites++
		}
	}
	return sites > 1
}

func (s *sheet) hasPosition(r row) bool {
	_, hasX := parseCoordinate(r.cell(s.x), "EW")
	_, hasY := parseCoordinate(r.cell(s.y), "NS")
	return hasX && hasY
}

// skipTitle deals with a row above the header.
func (s *sheet) skipTitle(r row) {
	if !isBlank(r.cells) && r.written != "sep="+string(s.separator) { // which is Excel's note of the separator
		s.warnf(r.offset, "this row is left out, since it stands above the header")
	}
}

func (s *sheet) isUnits(r row) bool {
	return len(s.Features) == 0 && isUnit(r.cell(s.x)) && isUnit(r.cell(s.y))
}

// takeUnits adds a row of units to the headings of the terms. One that is not understood, such as "hh:mm", is passed
// over, unless a height would then be taken for metres.
func (s *sheet) takeUnits(r row) {
	for i, field := range s.terms {
		joined := strings.TrimSpace(s.header[field.index] + " " + r.cell(field.index))
		if h := headingOf(joined); h.IsRead || h.Term == Height || h.Term.OfZone() {
			s.terms[i].heading = joined
		}
	}
}

// whyNoSite says what a row is if it gives no position, or else returns "".
func (s *sheet) whyNoSite(r row) string {
	switch {
	case strings.HasPrefix(r.cell(0), "#") && r.cell(s.y) == "":
		return "a comment"
	case s.isUnits(r):
		return "a row of units"
	case slices.Equal(r.cells, s.header):
		return "a repeat of the header"
	default:
		return ""
	}
}

func (s *sheet) readRow(r row) {
	if s.isUnits(r) {
		s.takeUnits(r)
	}
	if what := s.whyNoSite(r); what != "" {
		s.warnf(r.offset, "this row is left out, as %s", what)
		return
	}
	if len(r.cells) > len(s.header) && !isBlank(r.cells[len(s.header):]) {
		s.faultf(r.offset, "the row has %d cells, but the header has %d; a cell that holds %q needs quotes", len(r.cells), len(s.header), s.separator)
		return
	}
	at, radius, err := s.position(r.cell)
	if err != nil {
		s.faultf(r.offset, "%v", err)
		return
	}
	stop := Stop{Name: cmp.Or(printable(r.cell(s.name)), fmt.Sprintf("point %d", len(s.Features)+1)), At: at}
	if s.isSums(stop) {
		s.warnf(r.offset, "this row is left out, as the sums of the columns; if it is a site, give it another name")
		return
	}
	s.sum = s.sum.Add(at)
	for i := range min(len(r.cells), len(s.filled)) {
		s.filled[i] = s.filled[i] || r.cell(i) != ""
	}
	if previous, isUnderWay := s.lastStops[r.cell(s.vehicle)]; isUnderWay {
		s.Legs = append(s.Legs, Leg{previous, stop})
	}
	s.lastStops[r.cell(s.vehicle)] = stop
	if size, ok := parseCoordinate(r.cell(s.curve), ""); ok && size > leastCurve && len(s.Untested) < maxFaults {
		s.Untested = append(s.Untested, s.at(r.offset, source.Unsupported, "%s cannot be tested, since the vehicle cuts its corner by a curve", stop.Name))
	}
	s.add(spot(stop.Name, at, radius, r.offset))
	s.hasDecimalCommas = s.hasDecimalCommas || strings.Contains(r.cell(s.x)+r.cell(s.y), ",")
	var attributes []attribute
	for _, field := range s.terms {
		attributes = append(attributes, attribute{field.heading, r.cell(field.index), r.offset})
	}
	s.attach(len(s.Features)-1, attributes)
}

// isSums reports whether a row has both the whole name and the numbers of a spreadsheet's totals.
func (s *sheet) isSums(stop Stop) bool {
	const rounding = 0.01 // a sheet may show its sums with two decimals
	name := strings.ToLower(strings.TrimRight(stop.Name, ": "))
	return slices.Contains(sumNames, name) && len(s.Features) > 1 && stop.At.Distance(s.sum) < rounding
}

func (s *sheet) position(cell func(int) string) (at geom.Point, radius float64, err error) {
	read := func(column int, hemispheres string) float64 {
		v, ok := parseCoordinate(cell(column), hemispheres)
		if !ok && err == nil {
			err = fmt.Errorf("expected a number under %q, found %q", printable(s.header[column]), printable(cell(column)))
		}
		return v
	}
	at = geom.Point{X: read(s.x, "EW"), Y: read(s.y, "NS")}
	if cell(s.radius) != "" {
		radius = read(s.radius, "")
	}
	return at, radius, err
}

// isUnit reports whether a cell could be from a row of units under the header. It knows only those
// that the numbers are read in.
func isUnit(cell string) bool {
	return column([]string{strings.ReplaceAll(cell, "°", "deg ")}, "deg", "degree", "degrees", "m", "metres", "meters") == 0 &&
		!strings.ContainsAny(cell, "0123456789")
}

func isBlank(cells []string) bool {
	return !slices.ContainsFunc(cells, func(cell string) bool { return strings.TrimSpace(cell) != "" })
}
