// Package chart draws line charts, bar charts and heat maps as SVG.
package chart

import (
	"encoding/xml"
	"fmt"
	"math"
	"strconv"
	"strings"
)

// The plot area, in pixels. The legend stands to its right.
const (
	left, top     = 64.0, 40.0
	width, height = 440.0, 260.0
	margin        = 48.0
	letterWidth   = 7.0
)

// palette is Okabe and Ito's, whose colours stay apart under colour blindness.
var palette = [...]string{"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000"}

// Colours is the number of series that a chart can tell apart.
const Colours = len(palette)

func colour(series int) string { return palette[series%Colours] }

// Labels are the texts round a chart.
type Labels struct{ Title, X, Y string }

// Series is one named row of values. NaN marks a value that is missing.
type Series struct {
	Name string
	// X matters to a line chart alone.
	X, Y []float64
}

type canvas struct{ body strings.Builder }

func (c *canvas) addf(format string, args ...any) { fmt.Fprintf(&c.body, format+"\n", args...) }

func escaped(text string) string {
	var out strings.Builder
	_ = xml.EscapeText(&out, []byte(text)) // a Builder does not fail
	return out.String()
}

func (c *canvas) text(x, y float64, anchor, text string) {
	c.addf(`<text x="%.1f" y="%.1f" text-anchor="%s">%s</text>`, x, y, anchor, escaped(text))
}

func (c *canvas) rect(x, y, w, h float64, fill string) {
	c.addf(`<rect x="%.1f" y="%.1f" width="%.1f" height="%.1f" fill="%s"/>`, x, y, w, h, fill)
}

// finish adds the labels and the legend, and returns the document.
func (c *canvas) finish(labels Labels, legend []Series) []byte {
	right := max(left+width+margin/2, left+1.2*letterWidth*float64(len(labels.Title)))
	for i, series := range legend {
		y := top + 18*float64(i)
		c.rect(left+width+16, y, 12, 12, colour(i))
		c.text(left+width+34, y+10, "start", series.Name)
		right = max(right, left+width+44+letterWidth*float64(len(series.Name)))
	}
	c.addf(`<text x="%v" y="22" font-size="14" font-weight="bold">%s</text>`, left, escaped(labels.Title))
	c.text(left+width/2, top+height+38, "middle", labels.X)
	c.addf(`<text transform="translate(16 %v) rotate(-90)" text-anchor="middle">%s</text>`, top+height/2, escaped(labels.Y))
	bottom := max(top+height+margin, top+18*float64(len(legend)))
	return fmt.Appendf(nil, `<svg xmlns="http://www.w3.org/2000/svg" width="%.0[1]f" height="%.0[2]f" viewBox="0 0 %.0[1]f %.0[2]f" `+
		`font-family="sans-serif" font-size="12">`+"\n<title>%[3]s</title>\n"+`<rect width="100%%" height="100%%" fill="#fff"/>`+"\n%[4]s</svg>\n",
		right, bottom, escaped(labels.Title), c.body.String())
}

// Number writes a value with four significant digits, and no exponent unless it is extreme.
func Number(v float64) string {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(v, 'e', 3, 64), 64)
	if size := math.Abs(rounded); size >= 1e9 || size > 0 && size < 1e-5 {
		return strconv.FormatFloat(rounded, 'g', -1, 64)
	}
	return strconv.FormatFloat(rounded+0, 'f', -1, 64)
}
