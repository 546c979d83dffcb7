package report

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// legendEntry explains one sign, which draw puts round a point.
type legendEntry struct {
	name string
	draw func(at geom.Point)
}

// drawLegend puts the legend and the scale under the map, and returns the height of the page.
func (p *picture) drawLegend() float64 {
	const size, signWidth, spacing, rowHeight = 12, 26, 16, 22
	at := geom.Point{X: pageMargin, Y: p.view.frame.Max.Y + 22}
	right := p.drawScale(at.Y) - spacing
	for _, entry := range p.legend() {
		width := signWidth + textWidth(entry.name, size)
		if at.X+width > right {
			at = geom.Point{X: pageMargin, Y: at.Y + rowHeight}
		}
		entry.draw(at.Add(geom.Point{X: 10}))
		p.text(at.Add(geom.Point{X: signWidth}), size, inkColour, entry.name)
		at.X += width + spacing
	}
	return at.Y + 22
}

// drawScale draws a bar as long as a square of the grid, and returns where it and its number begin.
func (p *picture) drawScale(y float64) float64 {
	const size = 12
	right := p.view.frame.Max.X
	left := right - p.view.gridStep()*p.view.scale
	p.line(inkColour, 1.2, geom.Point{X: left, Y: y - 4}, geom.Point{X: left, Y: y + 2},
		geom.Point{X: right, Y: y + 2}, geom.Point{X: right, Y: y - 4})
	length := p.coordinate(p.view.gridStep())
	if p.scene.Unit == "m" {
		length = metresText(p.view.gridStep())
	}
	p.text(geom.Point{X: left - 7, Y: y}, size, inkColour, length, `text-anchor="end"`)
	return left - 7 - textWidth(length, size)
}

func (p *picture) legend() (entries []legendEntry) {
	add := func(name string, draw func(at geom.Point)) { entries = append(entries, legendEntry{name, draw}) }
	moving := 0
	for i, route := range p.scene.Routes {
		if len(route.Stops) < 2 {
			continue
		}
		if moving++; moving <= len(routeColours) {
			add(route.Name, func(at geom.Point) {
				p.line(routeColour(i), 2.5, at.Add(geom.Point{X: -9}), at.Add(geom.Point{X: 9}))
			})
		}
	}
	if moving > len(routeColours) {
		add(fmt.Sprintf("and %d more", moving-len(routeColours)), func(geom.Point) {})
	}
	signColour := faintColour
	if len(p.scene.Routes) == 1 {
		signColour = routeColour(0)
	}
	for i, name := range [...]string{"lane", "transit"} {
		if p.scene.isSurvey() {
			add(name, func(at geom.Point) {
				p.element(`<path d="M%.1f,%.1f h18" %s/>`, at.X-9, at.Y, routePaint(signColour, fullRouteWidth, i == 1))
			})
		}
	}
	if slices.ContainsFunc(p.scene.Routes, func(route Route) bool { return len(route.Stops) > 0 }) {
		add("start", func(at geom.Point) { p.start(at, signColour) })
	}
	for kind, name := range markNames {
		if slices.ContainsFunc(p.scene.Marks, func(mark Mark) bool { return mark.Kind == MarkKind(kind) }) {
			add(name, func(at geom.Point) { p.mark(MarkKind(kind), at, signColour) })
		}
	}
	for role, style := range roleStyles {
		if slices.ContainsFunc(p.scene.Regions, func(region Region) bool { return region.Role == Role(role) }) || len(p.scene.Shades[Role(role)]) > 0 {
			add(style.Name, func(at geom.Point) { p.rectangle(boxRound(at, geom.Point{X: 18, Y: 12}), style.paint()) })
		}
	}
	return entries
}
