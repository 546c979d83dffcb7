package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
)

// Past these numbers of places, labels shrink to step numbers, and then are left out.
const mostFullLabels, mostLabels = 40, 400

// cluster holds the marks that fall on one place of the page, and so share a label.
type cluster struct {
	at    geom.Point
	marks []Mark
}

func (p *picture) clusters() (clusters []cluster) {
	const cell = 4 // pixels
	byCell := map[geom.Point]int{}
	for _, mark := range p.scene.Marks {
		at := p.view.onPage(mark.At)
		key := geom.Point{X: math.Round(at.X / cell), Y: math.Round(at.Y / cell)}
		if _, known := byCell[key]; !known {
			byCell[key] = len(clusters)
			clusters = append(clusters, cluster{at: at})
		}
		clusters[byCell[key]].marks = append(clusters[byCell[key]].marks, mark)
	}
	// A failure gets the first choice of room.
	slices.SortStableFunc(clusters, func(a, b cluster) int { return int(b.kind()) - int(a.kind()) })
	return clusters
}

// kind returns the weightiest kind of mark in the cluster.
func (c cluster) kind() (kind MarkKind) {
	for _, mark := range c.marks {
		kind = max(kind, mark.Kind)
	}
	return kind
}

func (p *picture) drawMarks(labels *labeller) {
	sign := geom.Point{X: 10, Y: 10}
	clusters := p.clusters()
	for _, c := range clusters {
		labels.reserve(boxRound(c.at, sign))
	}
	for _, route := range p.scene.Routes {
		if len(route.Stops) > 0 {
			labels.reserve(boxRound(p.view.onPage(route.Stops[0].At), sign.Scale(1.4)))
		}
	}
	for _, c := range clusters {
		labelled := (len(clusters) <= mostFullLabels || c.kind() == FailureMark) && p.drawLabel(c, labels)
		if !labelled && len(clusters) <= mostLabels {
			p.drawNumber(c, labels)
		}
	}
	for i, route := range p.scene.Routes {
		if len(route.Stops) > 0 {
			p.start(p.view.onPage(route.Stops[0].At), routeColour(i))
		}
	}
	for _, c := range slices.Backward(clusters) {
		var tip []byte
		for _, mark := range c.marks {
			tip = fmt.Appendf(tip, "step %d: %s\n", mark.Step, mark.Text)
		}
		p.element("<g><title>%s</title>", escaped(string(tip[:len(tip)-1])))
		p.mark(c.kind(), c.at, routeColour(c.marks[0].Route))
		p.element("</g>")
	}
}

// drawLabel writes a line for each mark of a cluster, and reports whether it found room.
func (p *picture) drawLabel(c cluster, labels *labeller) bool {
	const size, lineHeight, padding, mostLines = 12, 15, 6, 4
	type line struct{ number, text, colour string }
	var lines []line
	var numberWidth, width float64
	for i, mark := range c.marks {
		next := line{strconv.Itoa(mark.Step), shorten(mark.Text, 36), markColour(mark)}
		switch hidden := len(c.marks) - mostLines + 1; {
		case mark.Kind == FailureMark:
			next.number = "×"
		case hidden > 1 && i == mostLines-1:
			next = line{"+", fmt.Sprintf("%d more", hidden), faintColour}
		case hidden > 1 && i >= mostLines:
			continue
		}
		lines = append(lines, next)
		numberWidth, width = max(numberWidth, textWidth(next.number, size)+6), max(width, textWidth(next.text, size))
	}
	extent := geom.Point{X: numberWidth + width + 2*padding, Y: float64(len(lines))*lineHeight + padding}
	box, found := labels.beside(c.at, extent, 12, 22, 36, 54, 80)
	if !found {
		return false
	}
	edge := geom.Point{X: min(max(c.at.X, box.Min.X+2), box.Max.X-2), Y: min(max(c.at.Y, box.Min.Y+2), box.Max.Y-2)}
	p.line(faintColour, 0.8, c.at, edge)
	p.rectangle(box, `rx="4" fill="#fff" fill-opacity="0.94" stroke="#c3ccd8" stroke-width="0.8"`)
	for i, l := range lines {
		at := box.Min.Add(geom.Point{X: padding, Y: padding/2 + (float64(i)+0.5)*lineHeight})
		p.text(at, size, l.colour, l.number, `font-weight="bold"`)
		p.text(at.Add(geom.Point{X: numberWidth}), size, inkColour, l.text)
	}
	return true
}

func (p *picture) drawNumber(c cluster, labels *labeller) {
	const size = 9
	number := strconv.Itoa(c.marks[0].Step)
	if box, found := labels.beside(c.at, geom.Point{X: textWidth(number, size), Y: size}, 8, 11); found {
		p.text(box.Centre(), size, inkColour, number, `text-anchor="middle"`)
	}
}

func markColour(mark Mark) string {
	return [...]string{ActionMark: routeColour(mark.Route), EventMark: eventColour, FailureMark: failureColour}[mark.Kind]
}
