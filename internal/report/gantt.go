package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/validate"
)

// Schedule is the Gantt chart of a timed plan. It has no lanes if no time passes.
type Schedule struct {
	End   float64
	Lanes []Lane
}

// Lane holds the steps of one vehicle or object, or else the processes, the events or the timed literals.
type Lane struct {
	Name string
	// Colour is that of the vehicle's route, if it has one.
	Colour string
	// Rows is how many it takes to keep its bars apart.
	Rows int
	Bars []Bar
}

// Bar is something that lasts, or happens at an instant.
type Bar struct {
	From, To float64
	Row      int
	// Step counts from 1, and is 0 for what is no step.
	Step int
	Text string
}

const otherLaneColour = "#475569"

// newSchedule gives the lanes of the routes first, and the others in the order in which they begin.
func newSchedule(steps []plan.Step, trace *validate.Trace, routes []Route) Schedule {
	if !trace.Timed || !(trace.End > 0) {
		return Schedule{}
	}
	lanes, routeOf, laneOf := make([]Lane, len(routes)), map[string]int{}, map[string]int{}
	for i, route := range slices.Backward(routes) {
		lanes[i] = Lane{Name: route.Name, Colour: routeColour(i)}
		routeOf[strings.Join(trace.Points[i].Objects, " ")] = i
	}
	for _, start := range trace.Starts {
		step := steps[start.Step-1]
		if step.OnlyWaits() {
			continue
		}
		lane := start.Point
		for i := 0; lane < 0 && i < len(step.Args); i++ {
			if route, known := routeOf[step.Args[i]]; known {
				lane = route
			}
		}
		if name := subjectOf(step); lane < 0 {
			if _, known := laneOf[name]; !known {
				laneOf[name], lanes = len(lanes), append(lanes, Lane{Name: name, Colour: otherLaneColour})
			}
			lane = laneOf[name]
		}
		bar := Bar{From: start.Time, To: min(start.Until, trace.End), Step: start.Step, Text: briefCall(step, []string{lanes[lane].Name})}
		lanes[lane].Bars = append(lanes[lane].Bars, bar)
	}
	lanes = slices.DeleteFunc(append(lanes, worldLanes(trace)...), func(l Lane) bool { return len(l.Bars) == 0 })
	for i := range lanes {
		lanes[i].pack()
	}
	return Schedule{trace.End, lanes}
}

// subjectOf returns a step's first object, or else its action.
func subjectOf(step plan.Step) string {
	for _, arg := range step.Args {
		if _, isNumber := plan.ParseNumber(arg); !isNumber {
			return arg
		}
	}
	return step.Action
}

// worldLanes returns the lanes of what happens without a step.
func worldLanes(trace *validate.Trace) []Lane {
	processes := Lane{Name: "processes", Colour: "#0f766e"}
	events, literals := Lane{Name: "events", Colour: eventColour}, Lane{Name: "timed literals", Colour: faintColour}
	for _, spell := range trace.Spells {
		processes.Bars = append(processes.Bars, Bar{From: spell.From, To: spell.Until, Text: strings.Trim(spell.Process, "()")})
	}
	for _, frame := range trace.Frames {
		if frame.Event != nil {
			events.Bars = append(events.Bars, Bar{From: frame.Time, To: frame.Time, Text: strings.Trim(frame.Event.Event, "()")})
		} else if frame.Literals != "" {
			literals.Bars = append(literals.Bars, Bar{From: frame.Time, To: frame.Time, Text: frame.Literals})
		}
	}
	return []Lane{processes, events, literals}
}

// pack puts each bar in the first row that is free at its start. An instant takes no room, and so needs no row of its own.
func (l *Lane) pack() {
	slices.SortStableFunc(l.Bars, func(a, b Bar) int { return cmp.Compare(a.From, b.From) })
	var ends []float64
	for i := range l.Bars {
		bar := &l.Bars[i]
		if bar.To == bar.From {
			continue
		}
		if bar.Row = slices.IndexFunc(ends, func(end float64) bool { return end <= bar.From+pddl.Tolerance }); bar.Row < 0 {
			bar.Row, ends = len(ends), append(ends, 0)
		}
		ends[bar.Row] = bar.To
	}
	l.Rows = max(len(ends), 1)
}

type (
	laneData struct {
		Name   string    `json:"name"`
		Colour string    `json:"colour"`
		Rows   int       `json:"rows"`
		Bars   []barData `json:"bars"`
	}
	barData struct {
		From number `json:"from"`
		To   number `json:"to"`
		Row  int    `json:"row"`
		Step int    `json:"step"`
		Text string `json:"text"`
	}
)

func (s Schedule) data(line *timeline) []laneData {
	lanes := make([]laneData, len(s.Lanes))
	for i, lane := range s.Lanes {
		lanes[i] = laneData{Name: lane.Name, Colour: lane.Colour, Rows: lane.Rows}
		for _, bar := range lane.Bars {
			lanes[i].Bars = append(lanes[i].Bars, barData{number(bar.From), number(bar.To), bar.Row, line.rank[bar.Step], bar.Text})
		}
	}
	return lanes
}
