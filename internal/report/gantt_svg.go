package report

import (
	"fmt"
	"math"
	"strconv"

	"github.com/mxplan/mxplan/internal/geom"
)

// The measures of the Gantt chart in a picture.
const (
	laneNameWidth, ganttRowHeight, ganttTextSize = 120, 18, 11
	// mostGanttRows keeps the picture to about two pages.
	mostGanttRows = 80
)

// drawSchedule draws the Gantt chart from a height on, and returns the height of the page.
func (p *picture) drawSchedule(top float64) float64 {
	schedule := p.scene.Schedule
	const left, right = pageMargin + laneNameWidth, pageWidth - pageMargin
	pageX := func(time float64) float64 { return left + time/schedule.End*(right-left) }
	y, rows := top, 0
	for i, lane := range schedule.Lanes {
		if rows += lane.Rows; rows > mostGanttRows {
			p.text(geom.Point{X: pageMargin, Y: y + ganttRowHeight/2}, ganttTextSize, faintColour, fmt.Sprintf("and %d more", len(schedule.Lanes)-i))
			y += ganttRowHeight
			break
		}
		p.line(gridColour, 1, geom.Point{X: pageMargin, Y: y}, geom.Point{X: right, Y: y})
		p.text(geom.Point{X: pageMargin, Y: y + ganttRowHeight/2 + 1}, ganttTextSize, inkColour, shorten(lane.Name, 18))
		for _, bar := range lane.Bars {
			p.drawBar(bar, lane.Colour, pageX(bar.From), pageX(bar.To), y+1+float64(bar.Row*ganttRowHeight))
		}
		y += float64(lane.Rows*ganttRowHeight) + 2
	}
	p.line(faintColour, 1, geom.Point{X: left, Y: y}, geom.Point{X: right, Y: y})
	p.text(geom.Point{X: pageMargin, Y: y + 13}, ganttTextSize, faintColour, "time")
	const mostTicks = 10
	step := math.Pow(10, math.Ceil(math.Log10(schedule.End/mostTicks)))
	if schedule.End/step < mostTicks/2 {
		step /= 2
	}
	for tick := 0.0; tick <= mostTicks && tick*step <= schedule.End; tick++ {
		x := pageX(tick * step)
		p.line(faintColour, 1, geom.Point{X: x, Y: y}, geom.Point{X: x, Y: y + 4})
		p.text(geom.Point{X: x, Y: y + 13}, ganttTextSize, faintColour, strconv.FormatFloat(tick*step, 'g', 8, 64), `text-anchor="middle"`)
	}
	return y + 2*ganttRowHeight
}

func (p *picture) drawBar(bar Bar, colour string, from, to, top float64) {
	const leastWidth, padding, leastLetters = 1.5, 4, 4
	opacity := 0.22
	if to-from < leastWidth {
		opacity = 1
	}
	p.element(`<rect x="%.1f" y="%.1f" width="%.1f" height="%d" rx="2" fill="%s" fill-opacity="%g" stroke="%[5]s" stroke-width="0.7"><title>%[7]s</title></rect>`,
		from, top+1, max(to-from, leastWidth), ganttRowHeight-2, colour, opacity, escaped(bar.Text))
	if letters := int((to - from - 2*padding) / textWidth("n", ganttTextSize)); letters >= leastLetters {
		p.text(geom.Point{X: from + padding, Y: top + ganttRowHeight/2}, ganttTextSize, inkColour, shorten(bar.Text, letters))
	}
}
