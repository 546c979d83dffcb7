package mapfile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
)

// The headings of each column, the likeliest first.
var (
	longitudeHeadings = []string{"longitude", "lon", "lng", "long", "decimallongitude"}
	latitudeHeadings  = []string{"latitude", "lat", "decimallatitude"}
	nameHeadings      = []string{"name", "site", "label", "title", "station", "nom", "id"}
)

// column finds the cell that is one of the headings or, failing that, has one as a word, as
// "Latitude (°N)" and "site_name" do.
func column(cells []string, headings ...string) int {
	for _, whole := range [...]bool{true, false} {
		for _, heading := range headings {
			for i, cell := range cells {
				words := strings.FieldsFunc(strings.ToLower(cell), func(r rune) bool { return !unicode.IsLetter(r) })
				if slices.Contains(words, heading) && (len(words) == 1 || !whole && len(words) <= 3) {
					return i
				}
			}
		}
	}
	return -1
}

func (s *sheet) takeHeader(cells []string) bool {
	s.Units, s.x, s.y = Degrees, column(cells, longitudeHeadings...), column(cells, latitudeHeadings...)
	if s.x < 0 || s.y < 0 {
		s.Units, s.x, s.y = Unstated, column(cells, "x"), column(cells, "y")
	}
	if s.x < 0 || s.y < 0 || s.x == s.y {
		return false
	}
	s.header, s.radius, s.vehicle = cells, column(cells, "radius"), column(cells, "vehicle")
	s.curve = column(cells, "curvesize")
	others := slices.Clone(cells)
	others[s.x], others[s.y] = "", ""
	for i, cell := range others {
		if headingOf(cell).IsRead {
			s.terms, others[i] = append(s.terms, termField{i, cell}), ""
		}
	}
	if s.name = column(others, nameHeadings...); s.name < 0 && min(s.x, s.y) > 0 && s.radius != 0 && !headingOf(cells[0]).IsRead {
		s.name = 0
	}
	return true
}

// warnUnused names the columns that hold something and are not read.
func (s *sheet) warnUnused() {
	var names []string
	for i, heading := range s.header {
		if !s.filled[i] || slices.Contains([]int{s.x, s.y, s.name, s.radius, s.vehicle}, i) || headingOf(heading).IsRead {
			continue
		}
		if heading = printable(heading); heading == "" {
			names = append(names, fmt.Sprintf("column %d", i+1))
		} else if term := headingOf(heading).Term; term != "" {
			names = append(names, fmt.Sprintf("%q (is it %q?)", heading, term))
		} else {
			names = append(names, strconv.Quote(heading))
		}
	}
	if len(names) > maxFaults {
		names = append(names[:maxFaults], fmt.Sprintf("and %d more", len(names)-maxFaults))
	}
	if len(names) > 0 {
		s.warnf(-1, "these columns are not used: %s", strings.Join(names, ", "))
	}
}
