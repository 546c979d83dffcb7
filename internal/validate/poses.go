package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// Body is a shape that some `placed` poses by the state alone.
type Body struct {
	Name  string
	Shape *geom.Shape
	// Point is an entry of Trace.Points that reads a fluent of its pose, or -1.
	Point int
}

// Posing gives the poses of an entry of Trace.Bodies at equal intervals of a frame, the last at its end.
type Posing struct {
	Body  int
	Poses []geom.Pose
}

// trackedBody is a ground `placed` with its latest pose.
type trackedBody struct {
	// placed is a `touches` of which only the side matters.
	placed *pddl.Formula
	side   int
	scope  *scope
	pose   geom.Pose
	posed  bool
}

func (b trackedBody) isCurved() bool {
	return slices.ContainsFunc(b.placed.Pose(b.side), func(n *pddl.Number) bool { return b.scope.motionOf(n) == curved })
}

// findBodies returns each distinct ground `placed` that has a shape and reads no real parameter.
func (r *replay) findBodies() (bodies []trackedBody) {
	seen := map[string]bool{}
	s := r.newScope()
	for f := range pddl.Within[*pddl.Formula](r.model) {
		for side := 0; f.Kind == pddl.Touches && side < len(f.Terms); side++ {
			pose, object := &pddl.Formula{Numbers: f.Pose(side)}, f.Terms[side]
			if len(pose.Numbers) == 0 || readsParameter(pose) {
				continue
			}
			note := func() {
				shaped := r.model.Objects[s.objects.object(object)]
				key := shaped.Name
				for _, n := range pose.Numbers {
					key += " " + r.model.ExpandedText(n, s.objects)
				}
				if shaped.Shape != nil && !seen[key] {
					seen[key], bodies = true, append(bodies, trackedBody{placed: f, side: side, scope: s.at(1)})
				}
			}
			var variables []*pddl.Variable
			if object.Variable != nil {
				variables = append(variables, object.Variable)
			}
			s.search(variables, nil, true, func() bool {
				s.eachPoint(pose, note)
				return false
			})
		}
	}
	return bodies
}

// withOrigins adds to the points the origins of the bodies that two fluents place, so that their routes show.
func (r *replay) withOrigins(points []trackedPoint, bodies []trackedBody) []trackedPoint {
	for _, b := range bodies {
		origin := &pddl.Formula{Numbers: b.placed.Pose(b.side)[:2]}
		name := b.scope.pointText(origin, r.model.NumberText)
		isPlain := origin.Numbers[0].Kind == pddl.Fluent && origin.Numbers[1].Kind == pddl.Fluent &&
			r.everChanges(origin.Numbers[0].Atom.Symbol, origin.Numbers[1].Atom.Symbol)
		if isPlain && !slices.ContainsFunc(points, func(p trackedPoint) bool { return p.name == name }) {
			points = append(points, trackedPoint{name: name, inside: origin, scope: b.scope, free: true})
		}
	}
	return points
}

// everChanges reports whether some effect changes one of the functions.
func (r *replay) everChanges(functions ...int) bool {
	for e := range pddl.Within[*pddl.Effect](r.model) {
		if e.Amount != nil && slices.Contains(functions, e.Atom.Symbol) {
			return true
		}
	}
	return false
}

func (r *recorder) listBodies() {
	for _, b := range r.bodies {
		object := r.replay.model.Objects[b.scope.objects.object(b.placed.Terms[b.side])]
		body := Body{Name: object.Name, Shape: object.Shape, Point: -1}
		for input := range fluentsIn(b.placed.Pose(b.side)...) {
			if point, reads := r.points[string(b.scope.key(input.Atom))]; reads {
				body.Point = point
			}
		}
		r.trace.Bodies = append(r.trace.Bodies, body)
	}
}

// curveSamples is the number of poses kept of a move that is not steady, such as that of an arm's outer link.
const curveSamples = 8

// notePoses follows the bodies to the current state.
func (r *recorder) notePoses() {
	for i := range r.bodies {
		b := &r.bodies[i]
		now, posed := b.scope.body(b.placed, b.side)
		if posed && (!b.posed || now.Pose != b.pose) {
			var poses []geom.Pose
			isCurved := b.isCurved()
			for sample := 1; b.posed && isCurved && sample < curveSamples; sample++ {
				if between, ok := b.scope.at(float64(sample)/curveSamples).body(b.placed, b.side); ok {
					poses = append(poses, between.Pose)
				}
			}
			r.frame.Posings = append(r.frame.Posings, Posing{i, append(poses, now.Pose)})
		}
		b.pose, b.posed = now.Pose, posed
	}
}
