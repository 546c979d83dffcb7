package report

import (
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/validate"
)

// A track gives values at positions in the plan, to be joined by straight lines. Step n runs from
// position n-1 to position n.
type (
	routeData struct {
		Name     string  `json:"name"`
		At       numbers `json:"at"`
		X        numbers `json:"x"`
		Y        numbers `json:"y"`
		Transits []int   `json:"transits,omitempty"`
	}
	lineData struct {
		Name   string  `json:"name"`
		Route  int     `json:"route"`
		At     numbers `json:"at"`
		Values numbers `json:"values"`
	}
	chartData struct {
		Name       string      `json:"name"`
		Coordinate bool        `json:"coordinate"`
		Lines      []*lineData `json:"lines"`
	}
)

func (d *routeData) add(position float64, stop Stop) {
	d.At, d.X, d.Y = append(d.At, position), append(d.X, stop.At.X), append(d.Y, stop.At.Y)
}

// data shares each step of a plan that is not timed evenly among the moves that it makes.
func (r Route) data() routeData {
	data := routeData{Name: r.Name}
	for first := 0; first < len(r.Stops); {
		step, end := r.Stops[first].Step, first
		for end < len(r.Stops) && r.Stops[end].Step == step {
			end++
		}
		if first > 0 && r.Stops[first-1].Step < step-1 {
			data.add(float64(step-1), r.Stops[first-1])
		}
		for i, stop := range r.Stops[first:end] {
			data.add(max(float64(step-1)+float64(i+1)/float64(end-first), 0), stop)
		}
		first = end
	}
	return data
}

// charts has an entry for each function that changes, with a line for each of its fluents.
func charts(t *timeline, trace *validate.Trace) []chartData {
	routes := map[string]int{}
	for i, point := range slices.Backward(trace.Points) {
		routes[strings.Join(point.Objects, " ")] = i
	}
	all, byFunction := []chartData{}, map[string]int{}
	for i, line := range fluentLines(t, trace) {
		if !slices.ContainsFunc(line.Values, func(value float64) bool { return value != line.Values[0] }) {
			continue
		}
		function, objects, _ := strings.Cut(strings.Trim(trace.Fluents[i].Name, "()"), " ")
		if _, known := byFunction[function]; !known {
			byFunction[function] = len(all)
			all = append(all, chartData{Name: function, Coordinate: isCoordinate(function, trace.Points)})
		}
		line.Name, line.Route = objects, -1
		if route, known := routes[objects]; known {
			line.Route = route
		}
		chart := &all[byFunction[function]]
		chart.Lines = append(chart.Lines, line)
	}
	return all
}

// isCoordinate reports whether a function is the x or the y of some point.
func isCoordinate(function string, points []validate.Point) bool {
	return slices.ContainsFunc(points, func(point validate.Point) bool {
		return strings.Contains(point.Name, "("+function+" ") || strings.Contains(point.Name, "("+function+")")
	})
}

// fluentLines follows each fluent of a trace.
func fluentLines(t *timeline, trace *validate.Trace) []*lineData {
	lines := make([]*lineData, len(trace.Fluents))
	for i, fluent := range trace.Fluents {
		lines[i] = &lineData{At: numbers{0}, Values: numbers{fluent.Initial}}
	}
	for i, frame := range trace.Frames {
		for _, change := range frame.Changes {
			lines[change.Fluent].extend(t.frames[i].from, t.frames[i].to, change.Value)
		}
	}
	return lines
}

// extend holds the latest value up to one position, and reaches a new value at another.
func (l *lineData) extend(from, to, value float64) {
	last := len(l.At) - 1
	if value == l.Values[last] {
		return
	}
	if l.At[last] < from {
		l.At, l.Values = append(l.At, from), append(l.Values, l.Values[last])
	}
	l.At, l.Values = append(l.At, to), append(l.Values, value)
}
