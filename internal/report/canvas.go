package report

import (
	"bytes"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
)

const (
	inkColour     = "#1f2937"
	faintColour   = "#6b7785"
	gridColour    = "#dfe7f0"
	eventColour   = "#b45309"
	failureColour = "#dc2626"
)

// routeColours stand out from the regions' fills and from each other.
var routeColours = [...]string{
	"#1d5fd6", "#e8590c", "#9333ea", "#0891b2", "#d6247f", "#7c5a10", "#4d7c0f", "#111827", "#6366f1", "#c99700",
}

func routeColour(route int) string { return routeColours[route%len(routeColours)] }

// roleStyle is the look of a region, in a picture and in a page alike.
type roleStyle struct {
	Name       string  `json:"name"`
	Fill       string  `json:"fill"`
	Opacity    float64 `json:"opacity"`
	Stroke     string  `json:"stroke"`
	Width      float64 `json:"width"`
	Dash       [2]int  `json:"dash"`       // zero for a solid line
	TextColour string  `json:"textColour"` // empty if the regions are not named
}

var roleStyles = [...]roleStyle{
	Zone:      {"zone", "#5ec48c", 0.3, "#2f9563", 1, [2]int{}, "#1d6b45"},
	Trigger:   {"event region", "#f6bd4b", 0.35, "#c98a12", 1, [2]int{}, "#86590a"},
	Fence:     {"fence", "#ffffff", 0.55, "#7c3aed", 1.6, [2]int{7, 4}, ""},
	Obstacle:  {"obstacle", "#aab4c2", 1, "#7a8799", 1, [2]int{}, "#46515f"},
	Passed:    {"obstacle crossed safely", "#aab4c2", 0.3, "#7a8799", 1, [2]int{3, 3}, "#46515f"},
	Site:      {"site", "#5ec48c", 0.3, "#2f9563", 1, [2]int{}, ""},
	Pad:       {"place to recharge", "#f6bd4b", 0.35, "#c98a12", 3, [2]int{}, ""},
	KeepOut:   {"zone to avoid", "#aab4c2", 0.85, "#7a8799", 1, [2]int{}, "#46515f"},
	Area:      {"area to survey", "#ffffff", 0, "#1d6b45", 1.2, [2]int{}, ""},
	BareFence: {"fence", "#ffffff", 0, "#7c3aed", 1.6, [2]int{7, 4}, ""},
	Covered:   {"covered", "#c4e8d1", 1, "#c4e8d1", 0.6, [2]int{}, ""},
	Missed:    {"missed", failureColour, 1, failureColour, 1.5, [2]int{}, ""},
}

// paintOrder lists the roles from the bottom up.
var paintOrder = [...]Role{Fence, Covered, Area, BareFence, Missed, Trigger, Zone, Passed, Obstacle, Site, Pad, KeepOut}

// paint gives the style as SVG attributes.
func (s roleStyle) paint() string {
	return fmt.Sprintf(`fill="%s" fill-opacity="%g" stroke="%s" stroke-width="%g" stroke-dasharray="%d %d"`,
		s.Fill, s.Opacity, s.Stroke, s.Width, s.Dash[0], s.Dash[1])
}

// canvas gathers SVG elements. Its points are on the page.
type canvas struct{ bytes.Buffer }

func (c *canvas) element(format string, args ...any) {
	fmt.Fprintf(&c.Buffer, format, args...)
	c.WriteByte('\n')
}

// escaped makes any text safe between tags and within quotes.
func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder never fails
	return out.String()
}

func pixels(v float64) string { return strconv.FormatFloat(v, 'f', 1, 64) }

func pathData(points []geom.Point) string {
	var data strings.Builder
	data.WriteByte('M')
	for i, p := range points {
		if i > 0 {
			data.WriteByte(' ')
		}
		data.WriteString(pixels(p.X) + "," + pixels(p.Y))
	}
	return data.String()
}

// text writes a line that starts at p and is centred on it in height. More attributes may follow.
func (c *canvas) text(p geom.Point, size float64, colour, text string, attributes ...string) {
	c.element(`<text x="%.1f" y="%.1f" font-size="%g" fill="%s" %s>%s</text>`,
		p.X, p.Y+0.35*size, size, colour, strings.Join(attributes, " "), escaped(text))
}

// paragraph writes lines one below the other.
func (c *canvas) paragraph(p geom.Point, size, lineHeight float64, colour string, lines []string, attributes ...string) {
	for i, line := range lines {
		c.text(p.Add(geom.Point{Y: float64(i) * lineHeight}), size, colour, line, attributes...)
	}
}

func (c *canvas) rectangle(box geom.Box, paint string) {
	c.element(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" %s/>`, box.Min.X, box.Min.Y, box.Size().X, box.Size().Y, paint)
}

func (c *canvas) line(colour string, width float64, points ...geom.Point) {
	c.element(`<path d="%s" fill="none" stroke="%s" stroke-width="%g"/>`, pathData(points), colour, width)
}

func (c *canvas) start(p geom.Point, colour string) {
	c.element(`<circle cx="%.1f" cy="%.1f" r="6" fill="#fff" stroke="%s" stroke-width="2.5"/>`, p.X, p.Y, colour)
}

// mark draws the sign for a kind of mark. The colour is that of an action's route.
func (c *canvas) mark(kind MarkKind, p geom.Point, colour string) {
	switch kind {
	case EndMark:
		c.rectangle(boxRound(p, geom.Point{X: 10, Y: 10}), fmt.Sprintf(`fill="%s" stroke="#fff" stroke-width="1.5"`, colour))
	case RechargeMark:
		c.element(`<circle cx="%.1f" cy="%.1f" r="8" fill="%s" stroke="#fff" stroke-width="1.5"/>`, p.X, p.Y, eventColour)
		c.element(`<path d="M%.1f,%.1f m1.5,-6 l-5,7 h3 l-1,5 5,-7 h-3z" fill="#fff"/>`, p.X, p.Y)
	case VisitMark, ActionMark:
		c.element(`<circle cx="%.1f" cy="%.1f" r="4.5" fill="%s" stroke="#fff" stroke-width="1.5"/>`, p.X, p.Y, colour)
	case EventMark:
		c.element(`<path d="M%.1f,%.1f m0,-6.5 l6.5,6.5 -6.5,6.5 -6.5,-6.5z" fill="%s" stroke="#fff" stroke-width="1.2"/>`,
			p.X, p.Y, eventColour)
	case FailureMark:
		c.element(`<circle cx="%.1f" cy="%.1f" r="8" fill="%s" stroke="#fff" stroke-width="1.5"/>`, p.X, p.Y, failureColour)
		c.element(`<path d="M%.1f,%.1f m-3.2,-3.2 l6.4,6.4 m0,-6.4 l-6.4,6.4" stroke="#fff" stroke-width="2"/>`, p.X, p.Y)
	}
}

func (c *canvas) arrowhead(p, direction geom.Point, colour string) {
	back, side := p.Sub(direction.Scale(5)), direction.Left().Scale(4.2)
	corners := []geom.Point{p.Add(direction.Scale(5.5)), back.Add(side), p.Sub(direction.Scale(2.5)), back.Sub(side)}
	c.element(`<path d="%sz" fill="%s"/>`, pathData(corners), colour)
}
