package model

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
)

// knot is a waypoint on the plane.
type knot struct {
	at   geom.Point
	kind Kind
	// place is nil at a turn.
	place *place
}

// courses follows each vehicle through a plan for the mission's problem.
func (m *Mission) courses(steps mxplan.Plan) ([][]knot, error) {
	places, vehicles := map[string]*place{}, map[string]int{}
	for _, list := range [...][]place{m.sites, m.pads} {
		for i := range list {
			places[list[i].object] = &list[i]
		}
	}
	courses := make([][]knot, len(m.homes))
	for i := range m.homes {
		vehicles[vehicleObject(i)] = i
		courses[i] = []knot{{m.homes[i].shape.Centre, Start, &m.homes[i]}}
	}
	for _, step := range steps {
		course := &courses[vehicles[strings.ToLower(step.Args[0])]]
		last := &(*course)[len(*course)-1]
		next := knot{at: last.at, kind: Turn, place: places[strings.ToLower(step.Args[1])]}
		switch strings.ToLower(step.Action) {
		case moveAction:
			dx, _ := plan.ParseNumber(step.Args[1]) // the validator has read them
			dy, _ := plan.ParseNumber(step.Args[2])
			next.at = last.at.Add(geom.Point{X: dx, Y: dy})
		case visitAction:
			next.kind = Visit
		case rechargeAction:
			next.kind = Recharge
		default:
			return nil, fmt.Errorf("%w: the plan has the step %s", mxplan.ErrInternal, step)
		}
		if next.kind != Turn && last.kind == Turn {
			*last = next
		} else if next.kind != Turn || next.at != last.at {
			*course = append(*course, next)
		}
	}
	return courses, nil
}

// planOf is the inverse of courses.
func planOf(courses [][]knot) (steps mxplan.Plan) {
	for vehicle, course := range courses {
		add := func(action string, args ...string) {
			steps = append(steps, mxplan.Step{Action: action, Args: append([]string{vehicleObject(vehicle)}, args...)})
		}
		for i, k := range course[1:] {
			if move := k.at.Sub(course[i].at); move != (geom.Point{}) {
				add(moveAction, plan.Number(move.X), plan.Number(move.Y))
			}
			switch k.kind {
			case Visit:
				add(visitAction, k.place.object)
			case Recharge:
				add(rechargeAction, k.place.object)
			default:
			}
		}
	}
	return steps
}

func lengthOf(course []knot) float64 { return geom.PathLength(pointsOf(course)) }

func pointsOf(course []knot) (points []geom.Point) {
	for _, k := range course {
		points = append(points, k.at)
	}
	return points
}

// isClear reports whether a chain of points keeps the planner's clearance.
func (m *Mission) isClear(chain ...geom.Point) bool {
	return len(m.breaches(m.PlannerClearance()-m.allowance()/10, chain)) == 0
}

// tidy spares a vehicle the landings and the turns that gain it next to nothing, and gives it the margin.
func (w widener) tidy(course []knot) []knot {
	limit := math.Inf(1)
	if w.Range > 0 {
		limit = w.plannerRange()
	}
	var joined [][]knot
	for _, flight := range cutAfter(course, func(k knot) bool { return k.kind == Recharge }) {
		if last := len(joined) - 1; last >= 0 && lengthOf(joined[last])+lengthOf(flight) <= limit {
			before := joined[last][:len(joined[last])-1]
			joined[last] = slices.Concat(before, []knot{{at: flight[0].at, kind: Turn}}, flight[1:])
		} else {
			joined = append(joined, flight)
		}
	}
	tidied := []knot{course[0]}
	for _, flight := range joined {
		tidied = append(tidied, w.widen(flight, limit-lengthOf(flight))[1:]...)
	}
	if last := &tidied[len(tidied)-1]; last.kind == Recharge {
		last.kind, last.place = Turn, nil
	}
	return tidied
}

// fewerTurns drops the turns that the clearance does not need. It also replaces two that bend the
// same way by one further out, where their outer legs meet, so that an arc keeps a waypoint about
// every 45°. That lengthens the flight, by no more than spare.
func (m *Mission) fewerTurns(flight []knot, spare float64) []knot {
	clearance := m.PlannerClearance()
	flight = slices.Clone(flight)
	for changed := true; changed; {
		changed = false
		for i := 1; i+1 < len(flight); i++ {
			if flight[i].kind != Turn {
				continue
			}
			a, b, c := flight[i-1].at, flight[i].at, flight[i+1].at
			if m.isClear(a, c) {
				flight, changed = slices.Delete(flight, i, i+1), true
				continue
			}
			if i+2 == len(flight) || flight[i+1].kind != Turn {
				continue
			}
			d := flight[i+2].at
			in, out, between := b.Sub(a).Unit(), d.Sub(c).Unit(), c.Sub(b)
			ahead, behind := between.Cross(out)/in.Cross(out), in.Cross(between)/in.Cross(out)
			extra := ahead + behind - between.Length()
			if corner := b.Add(in.Scale(ahead)); ahead > 0 && behind > 0 && extra <= min(spare, 0.04*clearance) && m.isClear(a, corner, d) {
				flight[i].at, spare = corner, spare-extra
				flight, changed = slices.Delete(flight, i+1, i+2), true
			}
		}
	}
	return flight
}
