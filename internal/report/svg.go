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
	p.text(geom.Point{X: pageMargin, Y: 28}, 19, inkColour, shorten(scene.Title, 70), `font-weight="bold"`)
	p.text(geom.Point{X: pageMargin, Y: 53}, 13, faintColour, shorten(scene.Caption, 130))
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
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img"`+
		` font-family="Helvetica, Arial, sans-serif" stroke-linejoin="round" stroke-linecap="round">
<title>%[3]s</title>
<rect width="100%%" height="100%%" fill="#fff"/>
%[4]s</svg>
`, pageWidth, height, escaped(scene.Title+": "+scene.Caption), p.Bytes())
	return err
}

func (p *picture) drawMap() {
	p.rectangle(p.view.frame, `rx="6" fill="#f1f6fb" stroke="#d3dce6"`)
	gridLabels := p.drawGrid()
	p.drawRegions(Fence)
	p.drawRegions(Trigger)
	p.drawRegions(Zone)
	p.drawRegions(Passed)
	p.drawRegions(Obstacle)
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
	const gridColour, size, corner = "#dfe7f0", 10, 30
	frame := p.view.frame
	number := func(at geom.Point, value float64) {
		text := p.coordinate(value)
		box := geom.BoxOf(at.Add(geom.Point{Y: -size / 2}), at.Add(geom.Point{X: textWidth(text, size), Y: size / 2}))
		if frame.Contains(box.Min) && frame.Contains(box.Max) && !slices.ContainsFunc(taken, box.Meets) {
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
	p.element(`<g %s fill-rule="evenodd">`, roleStyles[role].paint())
	for _, region := range p.scene.Regions {
		if region.Role == role {
			p.drawShape(region.Name, region.Shape, geom.Pose{}.Frame(), "")
		}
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
	corners := make([]geom.Point, 0, len(route.Stops))
	for _, stop := range route.Stops {
		corners = extend(corners, p.view.onPage(stop.At))
	}
	p.element(`<path d="%s" fill="none" stroke="%s" stroke-width="2.2"><title>%s</title></path>`,
		pathData(corners), colour, escaped(route.Name))

	const arrowSpacing, shortestWithArrow = 110, 28
	sinceArrow := arrowSpacing / 2.0
	for i := 1; i < len(corners); i++ {
		from, to := corners[i-1], corners[i]
		p.lines = append(p.lines, geom.Segment{A: from, B: to})
		length := from.Distance(to)
		if sinceArrow += length / 2; sinceArrow >= arrowSpacing && length >= shortestWithArrow || sinceArrow >= 3*arrowSpacing && length > 0 {
			// Off the middle, so that the arrows of a way out and back do not meet.
			p.arrowhead(from.Lerp(to, 0.6), to.Sub(from).Unit(), colour)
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
	const size, mostNamed = 11, 80
	if len(p.scene.Regions) > mostNamed {
		return
	}
	for _, region := range p.scene.Regions {
		name := shorten(region.Name, 24)
		extent := geom.Point{X: textWidth(name, size), Y: size}
		if region.Role == Fence {
			continue
		}
		at, found := p.roomInside(region.Shape, extent, labels)
		box := region.Shape.Box()
		if radius := max(box.Size().X, box.Size().Y) * p.view.scale / 2; found {
			labels.reserve(boxRound(at, extent))
		} else if region.Role == Zone && radius < 2*size+extent.X/2 {
			box, found = labels.beside(p.view.onPage(box.Centre()), extent, radius+3)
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
