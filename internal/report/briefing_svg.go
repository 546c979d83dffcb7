package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
)

// The measures of the itineraries in a picture.
const (
	tableTextSize, tableRowHeight, columnGap = 12, 18, 14
	profileHeight                            = 110
	// mostTableRows, shared among the vehicles, keeps the picture to about three pages.
	mostTableRows, leastTableRows = 120, 6
	groundColour                  = "#8a6d3b"
)

// WriteSVG draws a briefing as one SVG file: the map, and under it each vehicle's tables and heights.
func (b *Briefing) WriteSVG(w io.Writer) error {
	p := &picture{scene: b.Scene, view: newView(b.Scene.sight())}
	p.drawMap()
	y := p.drawLegend()
	for i, itinerary := range b.Itineraries {
		y += 14
		name := b.Scene.Routes[i].Name
		p.text(geom.Point{X: pageMargin, Y: y}, 14, routeColour(i), name, `font-weight="bold"`)
		p.text(geom.Point{X: pageMargin + textWidth(name, 14) + 12, Y: y}, tableTextSize, faintColour, itinerary.Summary)
		y += 12
		for _, table := range [...]Table{itinerary.Flights, itinerary.Calls} {
			if len(table.Rows) > 0 {
				y = p.drawTable(table, y, max(mostTableRows/len(b.Itineraries), leastTableRows))
			}
		}
		if len(itinerary.Profile.Heights) > 0 {
			y = p.drawProfile(itinerary.Profile, routeColour(i), y)
		}
	}
	return p.write(w, y+pageMargin/2)
}

// sight returns all that the scene shows or, where the routes would be lost in that, the routes.
func (s *Scene) sight() geom.Box {
	const mostWaste = 3
	whole, _ := s.box()
	routes, _ := (&Scene{Routes: s.Routes, Shades: s.Shades}).box()
	if routes.Size() != (geom.Point{}) && newView(routes).scale > mostWaste*newView(whole).scale {
		return routes
	}
	return whole
}

// drawTable draws the first rows of a table from a height on, and returns the height after it.
func (p *picture) drawTable(table Table, y float64, mostRows int) float64 {
	heading := Row{}
	for _, column := range table.Columns {
		heading.Cells = append(heading.Cells, column.Name)
	}
	rows := append([]Row{heading}, table.Rows[:min(len(table.Rows), mostRows)]...)
	// The names have what the figures leave.
	widths, spare := make([]float64, len(table.Columns)), float64(pageWidth-2*pageMargin+columnGap)
	for i, column := range table.Columns {
		for _, row := range rows {
			if column.Kind != NameColumn {
				widths[i] = max(widths[i], textWidth(row.Cells[i], tableTextSize))
			}
		}
		spare -= widths[i] + columnGap
	}
	for n, row := range rows {
		x, lines, colour := float64(pageMargin), 1, inkColour
		if n == 0 {
			colour = faintColour
		}
		for i, cell := range row.Cells {
			at := geom.Point{X: x + widths[i], Y: y + tableRowHeight/2}
			if table.Columns[i].Kind == NameColumn {
				name := wrap(cell, tableTextSize, spare)
				p.paragraph(at, tableTextSize, tableRowHeight, colour, name)
				x, lines = x+spare, len(name)
			} else if cell != "" {
				p.text(at, tableTextSize, colour, cell, `text-anchor="end"`)
			}
			x += widths[i] + columnGap
		}
		y += float64(lines * tableRowHeight)
		p.line(gridColour, 1, geom.Point{X: pageMargin, Y: y}, geom.Point{X: pageWidth - pageMargin, Y: y})
	}
	if left := len(table.Rows) - mostRows; left > 0 {
		p.text(geom.Point{X: pageMargin, Y: y + tableRowHeight/2}, tableTextSize, faintColour, fmt.Sprintf("and %d more, which -o FILE.html lists", left))
		y += tableRowHeight
	}
	return y + 10
}

// drawProfile draws a profile from a height on, and returns the height after it.
func (p *picture) drawProfile(profile Profile, colour string, y float64) float64 {
	const size, left, right = 11, pageMargin + 44, pageWidth - pageMargin - 24
	p.text(geom.Point{X: pageMargin, Y: y + 8}, tableTextSize, faintColour, profile.Name)
	box := geom.BoxOf(slices.Concat(profile.Heights, profile.Ground)...)
	rise, run := roundStep(max(box.Size().Y, 4)/4), roundStep(max(box.Max.X, 8)/8)
	low := math.Floor(box.Min.Y/rise) * rise
	high, floor := max(math.Ceil(box.Max.Y/rise)*rise, low+rise), y+26+profileHeight
	onPage := func(points ...geom.Point) (line []geom.Point) {
		for _, q := range points {
			line = extend(line, geom.Point{X: left + q.X/box.Max.X*(right-left), Y: floor - (q.Y-low)/(high-low)*profileHeight})
		}
		return line
	}
	for height := low; height <= high; height += rise {
		level := onPage(geom.Point{Y: height}, geom.Point{X: box.Max.X, Y: height})
		p.line(gridColour, 1, level...)
		p.text(level[0].Add(geom.Point{X: -8}), size, faintColour, strconv.FormatFloat(height+0, 'f', 0, 64), `text-anchor="end"`)
	}
	for distance := 0.0; distance <= box.Max.X; distance += run {
		p.text(geom.Point{X: onPage(geom.Point{X: distance})[0].X, Y: floor + 12}, size, faintColour, metresText(distance), `text-anchor="middle"`)
	}
	if len(profile.Ground) > 0 {
		ground := onPage(slices.Concat([]geom.Point{{Y: low}}, profile.Ground, []geom.Point{{X: box.Max.X, Y: low}})...)
		p.element(`<path d="%sz" fill="%s" fill-opacity="0.35"><title>ground</title></path>`, pathData(ground), groundColour)
	}
	p.line(colour, 1.8, onPage(profile.Heights...)...)
	return floor + 30
}

// metresText writes a round length.
func metresText(metres float64) string {
	if metres >= 1000 {
		return fmt.Sprintf("%.6g km", metres/1000)
	}
	return fmt.Sprintf("%.6g m", metres)
}
