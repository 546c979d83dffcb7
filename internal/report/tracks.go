package report

import (
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/validate"
)

// A track gives values at positions in the plan, to be joined by straight lines. Step n runs from
// position n-1 to position n.
type (
	routeData struct {
		Name string  `json:"name"`
		At   numbers `json:"at"`
		X    numbers `json:"x"`
		Y    numbers `json:"y"`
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

// justAfter keeps what a step does at its start out of the state that the step before leaves.
const justAfter = 1e-4

// data shares each step evenly among the moves that it makes.
func (r Route) data() routeData {
	data := routeData{Name: r.Name}
	add := func(position float64, stop Stop) {
		data.At, data.X, data.Y = append(data.At, position), append(data.X, stop.At.X), append(data.Y, stop.At.Y)
	}
	for first := 0; first < len(r.Stops); {
		step, end := r.Stops[first].Step, first
		for end < len(r.Stops) && r.Stops[end].Step == step {
			end++
		}
		if first > 0 && r.Stops[first-1].Step < step-1 {
			add(float64(step-1), r.Stops[first-1])
		}
		for i, stop := range r.Stops[first:end] {
			add(max(float64(step-1)+float64(i+1)/float64(end-first), 0), stop)
		}
		first = end
	}
	return data
}

// endTimes returns `total-time` at the start and after each step that was replayed.
func endTimes(trace *validate.Trace, replayed int) numbers {
	times := make(numbers, replayed+1)
	for _, frame := range trace.Frames {
		times[frame.Step] = min(frame.Time, math.MaxFloat64/2)
	}
	for i := 1; i < len(times); i++ { // a step that fails may have no frame
		times[i] = max(times[i], times[i-1])
	}
	return times
}

// charts has an entry for each function that changes, with a line for each of its fluents.
func charts(steps []plan.Step, trace *validate.Trace) []chartData {
	routes := map[string]int{}
	for i, point := range slices.Backward(trace.Points) {
		routes[strings.Join(point.Objects, " ")] = i
	}
	all, byFunction := []chartData{}, map[string]int{}
	for i, line := range fluentLines(steps, trace) {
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

// fluentLines follows each fluent of a trace. A change is gradual if it takes time or comes with a
// move, and else a jump.
func fluentLines(steps []plan.Step, trace *validate.Trace) []*lineData {
	lines := make([]*lineData, len(trace.Fluents))
	for i, fluent := range trace.Fluents {
		lines[i] = &lineData{At: numbers{0}, Values: numbers{fluent.Initial}}
	}
	var previous validate.Frame
	var reached float64
	for _, frame := range trace.Frames {
		from, end := reached, float64(frame.Step)
		if frame.Step > previous.Step {
			from = end - 1
		}
		switch {
		case frame.Step == 0:
		case frame.Time > previous.Time && (steps[frame.Step-1].Durative || len(frame.Moves) > 0):
			reached = end
		case steps[frame.Step-1].Durative && from < end:
			from, reached = end-1+justAfter, end-1+justAfter
		default:
			from, reached = end, end
		}
		for _, change := range frame.Changes {
			lines[change.Fluent].extend(from, reached, change.Value)
		}
		previous = frame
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
