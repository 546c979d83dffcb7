package mapfile

import (
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	// maxTitleRows is how many rows may stand above the header.
	maxTitleRows = 50
	// maxHeader is how many bytes are searched for the header.
	maxHeader = 64 << 10
	maxLine   = 1 << 20
	maxLines  = 2 * maxFeatures
)

// The headings of each column, the likeliest first.
var (
	longitudeHeadings = []string{"longitude", "lon", "lng", "long", "decimallongitude"}
	latitudeHeadings  = []string{"latitude", "lat", "decimallatitude"}
	nameHeadings      = []string{"name", "site", "label", "title", "station", "nom", "id"}
)

// sheet is a CSV file that has been read as far as its header.
type sheet struct {
	*Map
	header []string
	// The columns are -1 where there is none.
	x, y, name, radius, vehicle int
}

func rowsOf(text string, separator rune) *csv.Reader {
	rows := csv.NewReader(strings.NewReader(text))
	// A quote within a cell may be the seconds of an angle.
	rows.Comma, rows.FieldsPerRecord, rows.LazyQuotes, rows.TrimLeadingSpace = separator, -1, true, separator != '\t'
	return rows
}

func (m *Map) readCSV() {
	if strings.Count(m.file.Text, "\n") > maxLines {
		m.faultf(-1, "the file has more lines than the limit of %d", maxLines)
		return
	}
	for line := range strings.Lines(m.file.Text) {
		if len(line) > maxLine {
			m.faultf(-1, "a line is longer than the limit of %d bytes", maxLine)
			return
		}
	}
	projected := false
	for _, separator := range ",;\t|" {
		top := rowsOf(m.file.Text[:min(len(m.file.Text), maxHeader)], separator)
		for range maxTitleRows {
			row, err := top.Read()
			if err != nil {
				break
			}
			if s := (sheet{Map: m}); s.takeHeader(row) {
				s.readRows(int(top.InputOffset()), separator)
				return
			}
			projected = projected || column(row, "easting", "northing") >= 0
		}
	}
	if projected {
		m.refusef(-1, "eastings and northings are not supported; convert them to longitude and latitude in WGS 84")
	} else {
		m.faultf(0, "no row names the columns; add one such as name,longitude,latitude (or name,x,y beside a ROS map)")
	}
}

// column finds the cell that is one of the headings or, failing that, has one as a word, as
// "Latitude (°N)" and "site_name" do.
func column(row []string, headings ...string) int {
	for _, whole := range [...]bool{true, false} {
		for _, heading := range headings {
			for i, cell := range row {
				words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) })
				if slices.Contains(words, heading) && (len(words) == 1 || !whole && len(words) <= 3) {
					return i
				}
			}
		}
	}
	return -1
}

func (s *sheet) takeHeader(row []string) bool {
	s.Units, s.x, s.y = Degrees, column(row, longitudeHeadings...), column(row, latitudeHeadings...)
	if s.x < 0 || s.y < 0 {
		s.Units, s.x, s.y = Unstated, column(row, "x"), column(row, "y")
	}
	if s.x < 0 || s.y < 0 || s.x == s.y {
		return false
	}
	s.header, s.radius, s.vehicle = row, column(row, "radius"), column(row, "vehicle")
	others := slices.Clone(row)
	others[s.x], others[s.y] = "", ""
	if s.name = column(others, nameHeadings...); s.name < 0 && min(s.x, s.y) > 0 && s.radius != 0 {
		s.name = 0
	}
	return true
}

// readRows starts at an offset in the text.
func (s *sheet) readRows(start int, separator rune) {
	rows := rowsOf(s.file.Text[start:], separator)
	var previous Stop
	var sum geom.Point
	previousVehicle := ""
	for !s.full() {
		offset := start + int(rows.InputOffset())
		row, err := rows.Read()
		if errors.Is(err, io.EOF) {
			return
		}
		for offset < len(s.file.Text) && s.file.Text[offset] == '\n' {
			offset++
		}
		written := strings.TrimSpace(s.file.Text[offset : start+int(rows.InputOffset())])
		if err != nil || len(written) > maxLine || strings.Contains(written, "\n") && strings.Count(written, `"`)%2 == 1 {
			s.faultf(offset, "a quote in this row is not closed")
			return
		}
		cell := func(i int) string {
			if i < 0 || i >= len(row) {
				return ""
			}
			return strings.TrimSpace(row[i])
		}
		isComment := strings.HasPrefix(cell(0), "#") && cell(s.y) == ""
		isUnits := len(s.Features) == 0 && isUnit(cell(s.x)) && isUnit(cell(s.y))
		if isBlank(row) || isComment || isUnits || slices.Equal(row, s.header) {
			continue
		}
		if len(row) > len(s.header) && !isBlank(row[len(s.header):]) {
			s.faultf(offset, "the row has %d cells, but the header has %d; a cell that holds %q needs quotes", len(row), len(s.header), separator)
			continue
		}
		stop := Stop{Name: cmp.Or(printable(cell(s.name)), fmt.Sprintf("point %d", len(s.Features)+1))}
		var radius float64
		if stop.At, radius, err = s.position(cell); err != nil {
			s.faultf(offset, "%v", err)
			continue
		}
		if strings.HasPrefix(strings.ToLower(stop.Name), "total") && stop.At.Distance(sum) < 0.01 {
			continue // the sums of the columns
		}
		sum = sum.Add(stop.At)
		if len(s.Features) > 0 && cell(s.vehicle) == previousVehicle {
			s.Legs = append(s.Legs, Leg{previous, stop})
		}
		previous, previousVehicle = stop, cell(s.vehicle)
		s.add(spot(stop.Name, stop.At, radius, offset))
	}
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
