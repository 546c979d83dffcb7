package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Trace is the course of a plan, for pictures and charts.
type Trace struct {
	// Points lists each point that some `inside` reads and that depends on the state alone, and then
	// those of the regions of PDDL-S and the origins of the bodies that two fluents place.
	Points []Point
	Bodies []Body
	// Fluents lists the fluents that change, in the order in which they first do.
	Fluents []Fluent
	// Frames has the initial state, and then an entry for each set of effects applied, and for
	// each stretch of time in which a step or a process runs. A curve is cut into pieces that are nearly straight.
	Frames []Frame
	// Starts lists the steps of a timed task that were reached, in the order of their starts.
	Starts []Start
	// Spells lists the times in which a process is active, in the order of their beginnings.
	Spells []Spell
	// End is `total-time` where the replay stopped, which is a time if the task is Timed.
	End   float64
	Timed bool
}

// Spell is an unbroken time in which a process is active.
type Spell struct {
	Process     string
	From, Until float64
}

// Start is the start of a step of a timed task.
type Start struct {
	// Step counts from 1.
	Step int
	// Until is when it is to end.
	Time, Until float64
	// Point is an entry of Trace.Points that the step's continuous effects move, or -1.
	Point int
}

// Point is a pair of ground expressions.
type Point struct {
	Name string
	// Objects names the objects whose fluents the point reads, such as its vehicle.
	Objects []string
}

// Fluent is a ground fluent with its initial value, which is NaN if it has none.
type Fluent struct {
	Name    string
	Initial float64
}

// Frame is what one set of effects changed.
type Frame struct {
	// Step counts from 1, and is 0 for the initial state. In a stretch of time it is any that runs.
	Step int
	// Started counts the entries of Trace.Starts so far.
	Started int
	// Time is `total-time` afterwards.
	Time float64
	// Flows is set where the changes come steadily, from the time of the frame before.
	Flows bool
	// Event is nil unless the effects are an event's.
	Event *Firing
	// Literals has the text of the timed literals, if the effects are theirs.
	Literals string
	// Moves holds the points that moved or got their first place.
	Moves   []Move
	Posings []Posing
	Changes []Change
}

// Move gives the new place of an entry of Trace.Points.
type Move struct {
	Point int
	To    geom.Point
}

// Change gives the new value of an entry of Trace.Fluents.
type Change struct {
	Fluent int
	Value  float64
}

// trackedPoint is a ground point with its latest place.
type trackedPoint struct {
	name   string
	inside *pddl.Formula
	scope  *scope
	place  geom.Point
	placed bool
	// free says that its travel is no part of the default cost.
	free bool
}

// withPoints adds each distinct ground point that the model's `inside` conditions name or, with outlines, that the
// regions of PDDL-S do. It leaves out those that read a real parameter, which have no place between steps.
func (r *replay) withPoints(points []trackedPoint, outlines bool) []trackedPoint {
	seen := map[string]bool{}
	for _, point := range points {
		seen[point.scope.pointText(point.inside, r.model.ExpandedText)] = true
	}
	s := r.newScope()
	for f := range pddl.Within[*pddl.Formula](r.model) {
		if outlines {
			f = f.Outline
		}
		if f == nil || f.Kind != pddl.Inside || readsParameter(f) {
			continue
		}
		s.eachPoint(f, func() {
			if key := s.pointText(f, r.model.ExpandedText); !seen[key] { // a point under two names is one
				seen[key] = true
				points = append(points, trackedPoint{name: s.pointText(f, r.model.NumberText), inside: f, scope: s.at(1), free: outlines})
			}
		})
	}
	return points
}

func (s *scope) pointText(inside *pddl.Formula, write func(*pddl.Number, []pddl.ObjectID) string) string {
	return "(" + write(inside.Numbers[0], s.objects) + " " + write(inside.Numbers[1], s.objects) + ")"
}

func readsParameter(f *pddl.Formula) bool {
	for n := range pddl.Within[*pddl.Number](f) {
		if n.Kind == pddl.Parameter {
			return true
		}
	}
	return false
}

// observe follows the points to the current state, to which the event, unless nil, has led.
func (r *replay) observe(event *Firing) {
	for i := range r.points {
		point := &r.points[i]
		place := point.scope.point(point.inside)
		if isDefined(place) && (!point.placed || place != point.place) {
			if point.placed && event == nil && !point.free { // a jump by an event is no travel
				r.distance += place.Distance(point.place)
			}
			r.recorder.noteMove(i, place)
		}
		point.place, point.placed = place, isDefined(place)
	}
	r.recorder.endFrame(event)
}

// recorder fills in a trace. A nil recorder does nothing.
type recorder struct {
	replay *replay
	trace  *Trace
	// fluents and points index the trace's lists by the key of a fluent, and starts by a step's number.
	fluents, points map[string]int
	starts          map[int]int
	bodies          []trackedBody
	// frame is the one under way, and changed holds the keys of its fluents.
	frame   Frame
	changed []string
	noted   map[string]bool
	// inner is set if the stretch under way ends only because a step of the integrator does.
	inner bool
	// spells indexes the latest spell of each process.
	spells map[*process]int
	// ranges holds the values that each fluent has had on curves.
	ranges map[string]interval
}

func newRecorder(r *replay, trace *Trace) *recorder {
	points, bodies := map[string]int{}, r.findBodies()
	r.points = r.withOrigins(r.withPoints(r.points, true), bodies)
	for i, point := range r.points {
		var objects []string
		for input := range fluentsIn(point.inside) {
			points[string(point.scope.key(input.Atom))] = i
			for _, arg := range input.Atom.Args {
				if name := r.model.Objects[point.scope.objects.object(arg)].Name; !slices.Contains(objects, name) {
					objects = append(objects, name)
				}
			}
		}
		trace.Points = append(trace.Points, Point{point.name, objects})
	}
	made := &recorder{
		replay: r, trace: trace, fluents: map[string]int{}, points: points, starts: map[int]int{}, bodies: bodies,
		ranges: map[string]interval{}, noted: map[string]bool{}, spells: map[*process]int{},
	}
	made.listBodies()
	return made
}

func (r *recorder) noteStart(a *activity) {
	if r != nil {
		r.starts[a.number] = len(r.trace.Starts)
		start := Start{Step: a.number, Time: r.replay.clock, Until: r.replay.clock, Point: -1}
		if a.action != nil && a.action.Durative {
			start.Until += max(a.Duration, 0)
		}
		r.trace.Starts = append(r.trace.Starts, start)
	}
}

func (r *recorder) noteLiterals(h happening) {
	if r != nil {
		r.frame.Literals = r.replay.literalsText(h)
	}
}

// noteSpells extends the spells of the active processes from one time to another.
func (r *recorder) noteSpells(from, until float64) {
	if r == nil {
		return
	}
	for _, c := range r.replay.rates {
		if c.process == nil {
			continue
		}
		if i, seen := r.spells[c.process]; seen && r.trace.Spells[i].Until >= from {
			r.trace.Spells[i].Until = until
		} else if from < until {
			r.spells[c.process], r.trace.Spells = len(r.trace.Spells), append(r.trace.Spells, Spell{c.process.name, from, until})
		}
	}
}

// noteFlow says that the step runs in the stretch under way.
func (r *recorder) noteFlow(a *activity) {
	if r == nil {
		return
	}
	for _, key := range a.flowing {
		if point, moves := r.points[key]; moves {
			r.trace.Starts[r.starts[a.number]].Point = point
		}
	}
}

func (r *recorder) noteMove(point int, to geom.Point) {
	if r != nil {
		r.frame.Moves = append(slices.DeleteFunc(r.frame.Moves, func(m Move) bool { return m.Point == point }), Move{point, to})
	}
}

func (r *recorder) noteChange(key string) {
	if r != nil && !r.noted[key] {
		r.changed, r.noted[key] = append(r.changed, key), true
	}
}

func (r *recorder) endFrame(event *Firing) {
	if r == nil {
		return
	}
	if r.isTooBrief() {
		return
	}
	r.notePoses()
	for _, key := range r.changed {
		index, known := r.fluents[key]
		if !known {
			index = len(r.trace.Fluents)
			r.fluents[key] = index
			r.trace.Fluents = append(r.trace.Fluents, Fluent{fluentName(r.replay.model, key), r.replay.initial.value(key)})
		}
		r.frame.Changes = append(r.frame.Changes, Change{index, r.replay.state.value(key)})
	}
	r.frame.Step, r.frame.Started, r.frame.Time, r.frame.Event = r.replay.step, len(r.trace.Starts), r.replay.clock, event
	r.trace.Frames = append(r.trace.Frames, r.frame)
	r.frame, r.changed = Frame{}, r.changed[:0]
	clear(r.noted)
}
