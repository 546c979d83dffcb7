package report

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
)

// labelledShare is the most of the map that labels may hide.
const labelledShare = 0.2

const labelSize = 12

// cluster holds the marks that fall on one place of the page, and so share a label.
type cluster struct {
	at    geom.Point
	marks []Mark
	// badge is the box round the first mark's number, which stands in place of its sign. It is zero where there is no room.
	badge geom.Box
}

func (p *picture) clusters() (clusters []cluster) {
	byCell := map[geom.Point]int{}
	for _, mark := range p.scene.Marks {
		at := p.view.onPage(mark.At)
		key := geom.Point{X: math.Round(at.X / samePlace), Y: math.Round(at.Y / samePlace)}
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

// first returns the first mark of that kind.
func (c cluster) first() Mark {
	kind := c.kind()
	return c.marks[slices.IndexFunc(c.marks, func(mark Mark) bool { return mark.Kind == kind })]
}

// drawMarks gives numbers the first choice of room, so that a crowded map keeps those.
func (p *picture) drawMarks(labels *labeller) {
	const size, height = 10, 15
	clusters := p.clusters()
	for i, c := range clusters {
		if kind := c.kind(); kind == ActionMark || kind == VisitMark {
			box := boxRound(c.at, geom.Point{X: max(height, textWidth(strconv.Itoa(c.first().Step), size)+6), Y: height})
			if !labels.hasRival(box, c.at, 0) && !slices.ContainsFunc(labels.taken, box.Meets) {
				clusters[i].badge = box
				labels.reserve(box)
			}
		}
	}
	spare := labelledShare * p.view.frame.Size().X * p.view.frame.Size().Y
	for i := 0; i < len(clusters) && spare > 0; i++ {
		c := clusters[i]
		hidden := p.drawLabel(c, c.lines(), labels)
		if first := c.first(); hidden == 0 && c.badge == (geom.Box{}) && first.Step > 0 {
			hidden = p.drawLabel(c, []labelLine{{number: strconv.Itoa(first.Step), colour: markColour(first)}}, labels)
		}
		spare -= hidden
	}
	for i, route := range p.scene.Routes {
		if len(route.Stops) > 0 {
			p.start(p.view.onPage(route.Stops[0].At), routeColour(i))
		}
	}
	for _, c := range slices.Backward(clusters) {
		var tips []string
		for _, mark := range c.marks {
			tips = append(tips, mark.tip())
		}
		p.element("<g><title>%s</title>", escaped(strings.Join(slices.Compact(tips), "\n")))
		if first := c.first(); c.badge == (geom.Box{}) {
			p.mark(first.Kind, c.at, routeColour(first.Route))
		} else {
			p.rectangle(c.badge, fmt.Sprintf(`rx="%g" fill="%s" stroke="#fff"`, height/2.0, routeColour(first.Route)))
			p.text(c.at, size, "#fff", strconv.Itoa(first.Step), `text-anchor="middle" font-weight="bold"`)
		}
		p.element("</g>")
	}
}

func (m Mark) tip() string {
	switch m.Kind {
	case VisitMark:
		return fmt.Sprintf("visit %d: %s", m.Step, m.Text)
	case RechargeMark, EndMark:
		return strings.TrimSuffix(markNames[m.Kind]+": "+m.Text, ": ")
	default:
		return fmt.Sprintf("step %d: %s", m.Step, m.Text)
	}
}

type labelLine struct{ number, text, colour string }

// lines tells of the first marks of a cluster, and of any failure. A lone mark's badge has its number already.
func (c cluster) lines() (lines []labelLine) {
	const mostMarks, widest = 4, 230
	marks := slices.CompactFunc(slices.Clone(c.marks), func(a, b Mark) bool { return a.tip() == b.tip() && a.Step == 0 })
	for i, mark := range marks {
		next := labelLine{strconv.Itoa(mark.Step), mark.Text, markColour(mark)}
		switch hidden := len(marks) - mostMarks + 1; {
		case mark.Kind == FailureMark:
			next.number = "×"
		case hidden > 1 && i == mostMarks-1:
			next = labelLine{"+", fmt.Sprintf("%d more", hidden), faintColour}
		case hidden > 1 && i >= mostMarks || mark.Text == "":
			continue
		case mark.Kind == RechargeMark || len(marks) == 1 && c.badge != geom.Box{}:
			next.number = ""
		}
		for _, next.text = range wrap(next.text, labelSize, widest) {
			lines, next.number = append(lines, next), ""
		}
	}
	return lines
}

// drawLabel writes some lines beside a cluster if it finds room, and returns the area that they take.
func (p *picture) drawLabel(c cluster, lines []labelLine, labels *labeller) float64 {
	const size, lineHeight, padding = labelSize, 15, 6
	if len(lines) == 0 {
		return 0
	}
	var numberWidth, width float64
	for _, l := range lines {
		if width = max(width, textWidth(l.text, size)); l.number != "" {
			numberWidth = max(numberWidth, textWidth(l.number, size)+6)
		}
	}
	extent := geom.Point{X: numberWidth + width + 2*padding, Y: float64(len(lines))*lineHeight + padding}
	box, found := labels.beside(c.at, extent, c.kind() != FailureMark, 12, 16, 22, 36, 54)
	if !found {
		return 0
	}
	edge := geom.Point{X: min(max(c.at.X, box.Min.X+2), box.Max.X-2), Y: min(max(c.at.Y, box.Min.Y+2), box.Max.Y-2)}
	p.line(faintColour, 0.8, c.at, edge)
	p.rectangle(box, `rx="4" fill="#fff" fill-opacity="0.94" stroke="#c3ccd8" stroke-width="0.8"`)
	for i, l := range lines {
		at := box.Min.Add(geom.Point{X: padding, Y: padding/2 + (float64(i)+0.5)*lineHeight})
		if l.number != "" {
			p.text(at, size, l.colour, l.number, `font-weight="bold"`)
		}
		p.text(at.Add(geom.Point{X: numberWidth}), size, inkColour, l.text)
	}
	return extent.X * extent.Y
}

func markColour(mark Mark) string {
	switch mark.Kind {
	case EventMark:
		return eventColour
	case FailureMark:
		return failureColour
	default:
		return routeColour(mark.Route)
	}
}
