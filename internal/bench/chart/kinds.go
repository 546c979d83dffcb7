package chart

import (
	"fmt"
	"math"
	"strings"
)

// Lines joins the points of each series.
type Lines struct {
	Labels
	LogX, LogY bool
	Series     []Series
}

// SVG draws the chart.
func (l Lines) SVG() []byte {
	const mostMarks = 60
	var xs, ys []float64
	for _, series := range l.Series {
		xs, ys = append(xs, series.X...), append(ys, series.Y...)
	}
	across, up := newAxis(l.LogX, xs), newAxis(l.LogY, ys)
	var c canvas
	c.rule(up)
	for _, v := range across.ticks() {
		c.rect(across.x(v)-0.5, top+height, 1, 4, "#888")
		c.text(across.x(v), top+height+18, "middle", Number(v))
	}
	for i, series := range l.Series {
		var path strings.Builder
		command := 'M'
		for j, x := range series.X {
			y := series.Y[j]
			if !across.shows(x) || !up.shows(y) {
				command = 'M'
				continue
			}
			fmt.Fprintf(&path, "%c%.1f %.1f", command, across.x(x), up.y(y))
			command = 'L'
			if len(series.X) <= mostMarks {
				c.addf(`<circle cx="%.1f" cy="%.1f" r="2.5" fill="%s"/>`, across.x(x), up.y(y), colour(i))
			}
		}
		c.addf(`<path d="%s" fill="none" stroke="%s" stroke-width="1.5" stroke-linejoin="round"/>`, path.String(), colour(i))
	}
	return c.finish(l.Labels, l.Series)
}

// Bars has, for each group, one bar of each series.
type Bars struct {
	Labels
	Groups []string
	Series []Series
}

// SVG draws the chart.
func (b Bars) SVG() []byte {
	var values []float64
	for _, series := range b.Series {
		values = append(values, series.Y...)
	}
	up := newAxis(false, values)
	var c canvas
	c.rule(up)
	groupWidth := width / float64(len(b.Groups))
	barWidth := groupWidth / float64(len(b.Series)+1)
	for g, group := range b.Groups {
		start := left + float64(g)*groupWidth
		c.text(start+groupWidth/2, top+height+18, "middle", group)
		for i, series := range b.Series {
			if v := series.Y[g]; up.shows(v) {
				c.rect(start+(float64(i)+0.55)*barWidth, min(up.y(v), up.y(0)), 0.9*barWidth, math.Abs(up.y(v)-up.y(0)), colour(i))
			}
		}
	}
	return c.finish(b.Labels, b.Series)
}

// HeatMap shades each cell by its value, the least lightest, and writes the value in it.
type HeatMap struct {
	Labels
	Columns []string
	// Rows run from the bottom up.
	Rows []Series
}

// SVG draws the chart.
func (h HeatMap) SVG() []byte {
	least, most := math.Inf(1), math.Inf(-1)
	for _, row := range h.Rows {
		for _, v := range row.Y {
			if !math.IsNaN(v) {
				least, most = min(least, v), max(most, v)
			}
		}
	}
	var c canvas
	cellWidth, cellHeight := width/float64(len(h.Columns)), height/float64(len(h.Rows))
	for j, column := range h.Columns {
		c.text(left+(float64(j)+0.5)*cellWidth, top+height+18, "middle", column)
	}
	for i, row := range h.Rows {
		y := top + height - float64(i+1)*cellHeight
		c.text(left-6, y+cellHeight/2+4, "end", row.Name)
		for j, v := range row.Y {
			fill, text := "#eee", "none"
			if !math.IsNaN(v) {
				depth := (v - least) / max(most-least, math.SmallestNonzeroFloat64)
				fill, text = fmt.Sprintf("#%02x%02xff", int(235-165*depth), int(245-95*depth)), Number(v)
			}
			x := left + float64(j)*cellWidth
			c.rect(x+1, y+1, cellWidth-2, cellHeight-2, fill)
			c.text(x+cellWidth/2, y+cellHeight/2+4, "middle", text)
		}
	}
	return c.finish(h.Labels, nil)
}
