// Package report shows a replayed plan, or the briefing for a mission, as a picture or as a page.
package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/validate"
)

// Scene is what a picture of a plan shows, in the map's own coordinates.
type Scene struct {
	Title, Caption string
	Regions        []Region
	Routes         []Route
	Bodies         []Body
	Marks          []Mark
	Schedule       Schedule
	// Shades holds polygons without names, which may overlap.
	Shades map[Role][][]geom.Point
	// Swath is the spacing of the lanes, where it is known.
	Swath float64
	// Unit names the unit of length, if it is known.
	Unit string
	// OnEarth says that north is up, and that the coordinates mean nothing to the reader.
	OnEarth bool
}

// Region is an object with a shape.
type Region struct {
	Name  string
	Shape *geom.Shape
	Role  Role
}

// Route is the way that one point goes. It has no stops if the point never has a place.
type Route struct {
	Name  string
	Stops []Stop
}

// Stop is a place that a point reaches, with the number of the step and the index of the frame
// that take it there.
type Stop struct {
	At          geom.Point
	Step, Frame int
	// ByTransit is set in a survey where the way here is no lane.
	ByTransit bool
}

// MarkKind tells what happens at a mark.
type MarkKind uint8

// The kinds of mark, of a mission and then of a plan. Where several fall on one place, the last is shown.
const (
	EndMark      MarkKind = iota // a route ends away from its start
	RechargeMark                 // a vehicle recharges
	VisitMark                    // a vehicle visits a site
	ActionMark                   // a step that moves no point or body
	EventMark                    // an event fires
	FailureMark                  // the plan fails
)

var markNames = [...]string{
	EndMark: "end", RechargeMark: "recharge", VisitMark: "visit", ActionMark: "action", EventMark: "event", FailureMark: "failure",
}

// Mark is something that happens at a place.
type Mark struct {
	Kind MarkKind
	At   geom.Point
	// Step counts from 1, and is 0 for the initial state. In a mission it counts the visits of a vehicle.
	Step int
	Text string
	// Route indexes Scene.Routes unless the mark is of an event or a failure.
	Route int
	// Clock is that of the [Briefing], in a mission.
	Clock float64
}

// NewScene describes the map of a model and the course of a plan, as far as it was replayed.
func NewScene(model *pddl.Model, steps []plan.Step, verdict validate.Verdict, trace *validate.Trace) *Scene {
	scene := &Scene{Title: model.Problem, Caption: caption(len(steps), verdict)}
	roles, err := regionRoles(model, steps)
	if err != nil {
		scene.Caption += "; the task is too large to tell its obstacles from its zones"
	}
	for _, object := range model.Objects {
		if object.Shape != nil {
			scene.Regions = append(scene.Regions, Region{object.Name, object.Shape, roles[object.Shape]})
		}
	}
	for _, name := range routeNames(trace.Points) {
		scene.Routes = append(scene.Routes, Route{Name: name})
	}
	scene.follow(model, steps, trace)
	scene.followBodies(trace)
	scene.Schedule = newSchedule(steps, trace, scene.Routes)
	if failure := verdict.Failure; failure != nil {
		scene.markFailure(failure)
	} else {
		scene.markPassed()
	}
	return scene
}

func caption(steps int, verdict validate.Verdict) string {
	switch failure := verdict.Failure; {
	case failure == nil && steps == 1:
		return fmt.Sprintf("1 step, cost %.7g", verdict.Cost)
	case failure == nil:
		return fmt.Sprintf("%d steps, cost %.7g", steps, verdict.Cost)
	case failure.Step == 0 && failure.Time != nil && *failure.Time > 0:
		return "Invalid " + reasonWithTime(failure)
	case failure.Step == 0:
		return "Invalid from the start: " + failure.Reason
	case failure.Step > steps:
		return "Invalid: " + failure.Reason
	default:
		return fmt.Sprintf("Invalid at step %d: %s", failure.Step, reasonWithTime(failure))
	}
}

func reasonWithTime(failure *validate.Failure) string {
	if failure.Time == nil {
		return failure.Reason
	}
	return "at time " + validate.TimeText(*failure.Time) + ", " + failure.Reason
}

// routeNames calls each point after its objects, where that tells it from the others.
func routeNames(points []validate.Point) []string {
	names, uses := make([]string, len(points)), map[string]int{}
	for i, point := range points {
		names[i] = strings.Join(point.Objects, " ")
		uses[names[i]]++
	}
	for i, name := range names {
		switch {
		case name == "" && len(points) == 1:
			names[i] = "route"
		case name == "" || uses[name] > 1:
			names[i] = points[i].Name
		}
	}
	return names
}

func (s *Scene) follow(model *pddl.Model, steps []plan.Step, trace *validate.Trace) {
	// A durative step is marked where it ends, unless it needs a place only at its start.
	marksStart := map[string]bool{}
	for _, a := range model.Actions {
		marksStart[a.Name] = a.Durative && a.Phases[task.AtStart].Condition.IsSwept() && !a.Phases[task.AtEnd].Condition.IsSwept()
	}
	// moves tells which steps move a point, and marked at which frame each is marked.
	moves, marked := make([]bool, len(steps)+1), make([]int, len(steps)+1)
	for _, start := range trace.Starts {
		moves[start.Step] = start.Point >= 0
	}
	for i, frame := range trace.Frames {
		if !frame.Flows && frame.Literals == "" && (frame.Event == nil || !trace.Timed) {
			moves[frame.Step] = moves[frame.Step] || len(frame.Moves)+len(frame.Posings) > 0
			if frame.Step > 0 && (marked[frame.Step] == 0 || !marksStart[steps[frame.Step-1].Action]) {
				marked[frame.Step] = i
			}
		}
	}
	latest := 0 // the route that moved last
	for i, frame := range trace.Frames {
		for _, move := range slices.Backward(frame.Moves) {
			s.Routes[move.Point].Stops = append(s.Routes[move.Point].Stops, Stop{At: move.To, Step: frame.Step, Frame: i})
			latest = move.Point
		}
		if event := frame.Event; event != nil && event.Place != nil {
			s.Marks = append(s.Marks, Mark{Kind: EventMark, At: *event.Place, Step: frame.Step, Text: strings.Trim(event.Event, "()")})
		}
		if frame.Step > 0 && i == marked[frame.Step] && !moves[frame.Step] {
			s.markAction(frame.Step, steps[frame.Step-1], trace.Points, latest)
		}
	}
}

// markAction puts a step at the point that has most to do with its arguments, or else at the one
// that moved last.
func (s *Scene) markAction(number int, step plan.Step, points []validate.Point, latest int) {
	route, bestScore := -1, -1
	for i, point := range points {
		score := 0
		for _, object := range point.Objects {
			if slices.Contains(step.Args, object) {
				score += 2
			}
		}
		if i == latest {
			score++
		}
		if len(s.Routes[i].Stops) > 0 && score > bestScore {
			route, bestScore = i, score
		}
	}
	if route < 0 || step.Action == pddl.SettingName {
		return
	}
	stops := s.Routes[route].Stops
	s.Marks = append(s.Marks, Mark{Kind: ActionMark, At: stops[len(stops)-1].At, Step: number, Text: briefCall(step, points[route].Objects), Route: route})
}

// briefCall writes a step with short numbers, and without the objects that its colour or its place already tells.
func briefCall(step plan.Step, known []string) string {
	words := []string{step.Action}
	for _, arg := range step.Args {
		if value, isNumber := plan.ParseNumber(arg); isNumber && len(arg) > 6 {
			words = append(words, fmt.Sprintf("%.4g", value))
		} else if !slices.Contains(known, arg) {
			words = append(words, arg)
		}
	}
	return strings.Join(words, " ")
}

// markFailure marks the event to blame, or else the point that the failing condition names, or
// else the place last reached.
func (s *Scene) markFailure(failure *validate.Failure) {
	var last *Stop
	for _, route := range s.Routes {
		if n := len(route.Stops); n > 0 && (last == nil || route.Stops[n-1].Frame > last.Frame) {
			last = &route.Stops[n-1]
		}
	}
	place := failure.Place
	if failure.Cause != nil && failure.Cause.Place != nil {
		place = failure.Cause.Place
	} else if place == nil && last != nil {
		place = &last.At
	}
	if place != nil {
		s.Marks = append(s.Marks, Mark{Kind: FailureMark, At: *place, Step: failure.Step, Text: "the plan fails here"})
	}
}

// markPassed finds the obstacles that a valid plan's routes cross, and at which no event fires.
func (s *Scene) markPassed() {
	index := s.regionIndex()
	for _, route := range s.Routes {
		for i := 1; i < len(route.Stops); i++ {
			from, to := route.Stops[i-1].At, route.Stops[i].At
			index.AlongSegment(from, to, 0, func(item int) bool {
				if region := &s.Regions[item]; region.Role == Obstacle && len(region.Shape.Spans(from, to, 0, nil)) > 0 {
					region.Role = Passed
				}
				return true
			})
		}
	}
	const reach = 2 * pddl.Tolerance
	for _, mark := range s.Marks {
		index.InBox(geom.BoxOf(mark.At).Grow(reach), func(item int) bool {
			if region := &s.Regions[item]; mark.Kind == EventMark && region.Role == Passed && region.Shape.Contains(mark.At, reach) {
				region.Role = Obstacle
			}
			return true
		})
	}
}

// isSurvey reports whether lanes are to be told from transits.
func (s *Scene) isSurvey() bool {
	return slices.ContainsFunc(s.Routes, func(route Route) bool {
		return slices.ContainsFunc(route.Stops, func(stop Stop) bool { return stop.ByTransit })
	})
}

func (s *Scene) regionIndex() *geom.Index {
	boxes := make([]geom.Box, len(s.Regions))
	for i, region := range s.Regions {
		boxes[i] = region.Shape.Box()
	}
	return geom.NewIndex(boxes)
}

// box returns the least box round all that the scene shows, or false if that is nothing.
func (s *Scene) box() (geom.Box, bool) {
	var points []geom.Point
	for _, region := range s.Regions {
		points = append(points, region.Shape.Box().Min, region.Shape.Box().Max)
	}
	for _, route := range s.Routes {
		for _, stop := range route.Stops {
			points = append(points, stop.At)
		}
	}
	for _, body := range s.Bodies {
		box := body.box()
		points = append(points, box.Min, box.Max)
	}
	for _, mark := range s.Marks {
		points = append(points, mark.At)
	}
	for _, shade := range s.Shades {
		points = append(points, slices.Concat(shade...)...)
	}
	return geom.BoxOf(points...), len(points) > 0
}
