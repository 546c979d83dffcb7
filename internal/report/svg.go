package report

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
)

// picture is a scene on its way to a canvas.
type picture struct {
	canvas
	scene *Scene
	view  view
	// lines holds the straight stretches of all routes, on the page.
	lines []geom.Segment
}

// WriteSVG draws a scene as one SVG file that needs nothing else.
func WriteSVG(w io.Writer, scene *Scene) error {
	p := &picture{scene: scene}
	height := headerHeight + 2.0*pageMargin
	if content, shown := scene.box(); shown {
		p.view = newView(content)
		p.drawMap()
		height = p.drawLegend()
	} else if len(scene.Schedule.Lanes) > 0 {
		height = headerHeight
	} else {
		p.text(geom.Point{X: pageMargin, Y: headerHeight + 10}, 13, inkColour, "This task has no regions and no points to draw.")
	}
	if len(scene.Schedule.Lanes) > 0 {
		height = p.drawSchedule(height)
	}
	return p.write(w, height)
}

// write puts the heading above what is drawn, which moves down where the heading takes more lines.
func (p *picture) write(w io.Writer, height float64) error {
	const width, titleSize, titleHeight, captionSize, captionHeight = pageWidth - 2*pageMargin, 19, 23, 13, 17
	title, caption := wrap(p.scene.Title, titleSize, width), wrap(p.scene.Caption, captionSize, width)
	var heading canvas
	shift := float64(titleHeight * (len(title) - 1))
	heading.paragraph(geom.Point{X: pageMargin, Y: 28}, titleSize, titleHeight, inkColour, title, `font-weight="bold"`)
	heading.paragraph(geom.Point{X: pageMargin, Y: 53 + shift}, captionSize, captionHeight, faintColour, caption)
	shift += float64(captionHeight * (len(caption) - 1))
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>%[3]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%[4]s<g transform="translate(0 %[5]g)">
%[6]s</g>
</svg>
`, pageWidth, height+shift, escaped(p.scene.Title+": "+p.scene.Caption), heading.Bytes(), shift, p.Bytes())
	return err
}

func (p *picture) drawMap() {
	p.rectangle(p.view.frame, `rx="6" fill="#f1f6fb" stroke="#d3dce6"`)
	// A nested picture cuts off the regions that reach beyond the frame.
	corner, size := p.view.frame.Min, p.view.frame.Size()
	p.element(`<svg x="%[1]g" y="%[2]g" width="%[3]g" height="%[4]g" viewBox="%[1]g %[2]g %[3]g %[4]g">`, corner.X, corner.Y, size.X, size.Y)
	gridLabels := p.drawGrid()
	for _, role := range paintOrder {
		p.drawRegions(role)
	}
	p.element("</svg>")
	for _, body := range p.scene.Bodies {
		p.drawBody(body)
	}
	for i, route := range p.scene.Routes {
		p.drawRoute(route, routeColour(i))
	}
	labels := newLabeller(p.scene, p.view, p.lines)
	labels.taken = gridLabels
	p.drawMarks(labels)
	p.nameRegions(labels)
}

// drawGrid returns the boxes that its numbers take up.
func (p *picture) drawGrid() (taken []geom.Box) {
	const size, corner = 10, 30
	frame := p.view.frame
	number := func(at geom.Point, value float64) {
		text := p.coordinate(value)
		box := geom.BoxOf(at.Add(geom.Point{Y: -size / 2}), at.Add(geom.Point{X: textWidth(text, size), Y: size / 2}))
		if !p.scene.OnEarth && frame.Contains(box.Min) && frame.Contains(box.Max) && !slices.ContainsFunc(taken, box.Meets) {
			p.text(at, size, faintColour, text)
			taken = append(taken, box)
		}
	}
	for _, value := range p.view.gridValues(p.view.centre.X, frame.Size().X) {
		x := p.view.onPage(geom.Point{X: value}).X
		p.line(gridColour, 1, geom.Point{X: x, Y: frame.Min.Y + 1}, geom.Point{X: x, Y: frame.Max.Y - 1})
		number(geom.Point{X: x + 4, Y: frame.Max.Y - 9}, value)
	}
	for _, value := range p.view.gridValues(p.view.centre.Y, frame.Size().Y) {
		y := p.view.onPage(geom.Point{Y: value}).Y
		p.line(gridColour, 1, geom.Point{X: frame.Min.X + 1, Y: y}, geom.Point{X: frame.Max.X - 1, Y: y})
		if y < frame.Max.Y-corner/2 {
			number(geom.Point{X: frame.Min.X + 4, Y: y - 8}, value)
		}
	}
	if p.scene.OnEarth {
		at := frame.Min.Add(geom.Point{X: 18, Y: 30})
		p.arrowhead(at.Add(geom.Point{Y: -14}), geom.Point{Y: -1}, faintColour)
		p.text(at, 12, faintColour, "N", `text-anchor="middle"`)
		taken = append(taken, boxRound(at, geom.Point{X: 14, Y: 40}))
	}
	return taken
}

// coordinate writes a multiple of the grid's step with no more decimals than it needs.
func (p *picture) coordinate(value float64) string {
	if math.Abs(value) >= 1e12 {
		return strconv.FormatFloat(value, 'g', 12, 64)
	}
	decimals := max(0, -int(math.Floor(math.Log10(p.view.gridStep())+1e-9)))
	return strconv.FormatFloat(value+0, 'f', decimals, 64)
}

func (p *picture) drawRegions(role Role) {
	sight := geom.BoxOf(p.view.onMap(p.view.frame.Min), p.view.onMap(p.view.frame.Max))
	p.element(`<g %s fill-rule="evenodd">`, roleStyles[role].paint())
	for _, region := range p.scene.Regions {
		if region.Role == role && sight.Meets(region.Shape.Box()) {
			p.drawShape(region.Name, region.Shape, geom.Pose{}.Frame(), "")
		}
	}
	for _, polygon := range p.scene.Shades[role] {
		corners := make([]geom.Point, len(polygon))
		for i, corner := range polygon {
			corners[i] = p.view.onPage(corner)
		}
		p.element(`<path d="%sz"/>`, pathData(corners))
	}
	p.element("</g>")
}

func (p *picture) drawShape(name string, shape *geom.Shape, frame geom.Frame, attributes string) {
	if shape.IsDisc() {
		const leastRadius = 1.5 // a disc may be a mere point
		centre := p.view.onPage(frame.Out(shape.Centre))
		p.element(`<circle cx="%.1f" cy="%.1f" r="%.1f"%s><title>%s</title></circle>`,
			centre.X, centre.Y, max(shape.Radius*p.view.scale, leastRadius), attributes, escaped(name))
		return
	}
	var data []byte
	for _, ring := range shape.Rings {
		corners := make([]geom.Point, len(ring))
		for i, corner := range ring {
			corners[i] = p.view.onPage(frame.Out(corner))
		}
		data = append(data, pathData(corners)+"z"...)
	}
	p.element(`<path d="%s"%s><title>%s</title></path>`, data, attributes, escaped(name))
}

func (p *picture) drawRoute(route Route, colour string) {
	if len(route.Stops) < 2 {
		return
	}
	// paths holds the data of the solid lines, and of the transits.
	paths, first := map[bool][]byte{}, len(p.lines)
	corners := []geom.Point{p.view.onPage(route.Stops[0].At)}
	for i := 1; i < len(route.Stops); i++ {
		stop := route.Stops[i]
		if corners = extend(corners, p.view.onPage(stop.At)); i+1 < len(route.Stops) && route.Stops[i+1].ByTransit == stop.ByTransit {
			continue
		}
		paths[stop.ByTransit] = append(paths[stop.ByTransit], pathData(corners)...)
		for k := 1; k < len(corners); k++ {
			p.lines = append(p.lines, geom.Segment{A: corners[k-1], B: corners[k]})
		}
		corners = corners[len(corners)-1:]
	}
	width := p.routeWidth()
	for _, isTransit := range [...]bool{true, false} {
		if data := paths[isTransit]; data != nil {
			p.element(`<path d="%s" %s><title>%s</title></path>`, data, routePaint(colour, width, isTransit), escaped(route.Name))
		}
	}
	if width == fullRouteWidth {
		p.drawArrows(p.lines[first:], colour)
	}
}

const fullRouteWidth = 2.2

// routeWidth keeps the lanes of a survey to a quarter of their spacing, so that the shade shows between them.
func (p *picture) routeWidth() float64 {
	const thinnest = 0.3
	if p.scene.Swath == 0 {
		return fullRouteWidth
	}
	return min(max(p.scene.Swath*p.view.scale/4, thinnest), fullRouteWidth)
}

func routePaint(colour string, width float64, isTransit bool) string {
	if isTransit {
		return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="1.1" stroke-dasharray="3 4"`, colour)
	}
	return fmt.Sprintf(`fill="none" stroke="%s" stroke-width="%.2g"`, colour, width)
}

func (p *picture) drawArrows(lines []geom.Segment, colour string) {
	const arrowSpacing, shortestWithArrow = 110, 28
	sinceArrow := arrowSpacing / 2.0
	for _, line := range lines {
		length := line.A.Distance(line.B)
		if sinceArrow += length / 2; sinceArrow >= arrowSpacing && length >= shortestWithArrow || sinceArrow >= 3*arrowSpacing && length > 0 {
			// Off the middle, so that the arrows of a way out and back do not meet.
			p.arrowhead(line.A.Lerp(line.B, 0.6), line.B.Sub(line.A).Unit(), colour)
			sinceArrow = 0
		}
		sinceArrow += length / 2
	}
}

// extend adds a corner to a line, in place of the last one if that lies on the way.
func extend(corners []geom.Point, next geom.Point) []geom.Point {
	const unseen = 1e-3 // pixels
	if n := len(corners); n >= 2 && (geom.Segment{A: corners[n-2], B: next}).SquaredDistance(corners[n-1]) < unseen*unseen {
		corners = corners[:n-1]
	}
	return append(corners, next)
}

// nameRegions writes each name inside its region or, for a small zone, beside it, where there is room.
func (p *picture) nameRegions(labels *labeller) {
	const size, mostNamedBeside = 11, 80
	for _, region := range p.scene.Regions {
		name := region.Name
		extent := geom.Point{X: textWidth(name, size), Y: size}
		if roleStyles[region.Role].TextColour == "" {
			continue
		}
		at, found := p.roomInside(region.Shape, extent, labels)
		box := region.Shape.Box()
		if radius := max(box.Size().X, box.Size().Y) * p.view.scale / 2; found {
			labels.reserve(boxRound(at, extent))
		} else if region.Role == Zone && len(p.scene.Regions) <= mostNamedBeside && radius < 2*size+extent.X/2 {
			box, found = labels.beside(p.view.onPage(box.Centre()), extent, false, radius+3)
			at = box.Centre()
		}
		if found {
			p.text(at, size, roleStyles[region.Role].TextColour, name, `text-anchor="middle"`)
		}
	}
}

// roomInside tries places across a shape's box, and returns the deepest at which a label fits.
func (p *picture) roomInside(shape *geom.Shape, extent geom.Point, labels *labeller) (best geom.Point, found bool) {
	const tries = 9
	box, half := shape.Box(), extent.Scale(0.45/p.view.scale)
	if box.Size().X < 2*half.X {
		return best, false
	}
	deepest := math.Inf(-1)
	for i := range tries * tries {
		across, up := (float64(i%tries)+0.5)/tries, (float64(i/tries)+0.5)/tries
		place := box.Min.Add(geom.Point{X: across * box.Size().X, Y: up * box.Size().Y})
		depth := place.Distance(shape.NearestEdge(place)) - 0.01*place.Distance(box.Centre())
		fits := depth > deepest
		for _, corner := range [...]geom.Point{{}, half, half.Scale(-1), {X: half.X, Y: -half.Y}, {X: -half.X, Y: half.Y}} {
			fits = fits && shape.Contains(place.Add(corner), 0)
		}
		at := p.view.onPage(place)
		if label := boxRound(at, extent); fits && labels.isFree(label) && !labels.coversLine(label) {
			best, deepest, found = at, depth, true
		}
	}
	return best, found
}
