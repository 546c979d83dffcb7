package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/transit"
)

// knot is a waypoint on the plane.
type knot struct {
	at   geom.Point
	kind Kind
	// place is nil at a turn.
	place *place
	// leaves is the earliest that a vehicle is under way from a start or a recharge, by the problem's clock.
	leaves float64
}

// courses follows each vehicle through a plan for the mission's problem.
func (m *Mission) courses(steps mxplan.Plan) ([][]knot, error) {
	places, vehicles := map[string]*place{}, map[string]int{}
	for _, list := range [...][]place{m.sites, m.pads, m.lanes} {
		for i := range list {
			places[list[i].object] = &list[i]
		}
	}
	courses, clocks, pace := make([][]knot, len(m.homes)), make([]float64, len(m.homes)), m.Pace()
	for i := range m.homes {
		vehicles[vehicleObject(i)], clocks[i] = i, m.vehicle(i, 0).Ready
		courses[i] = []knot{{at: m.homes[i].shape.Centre, kind: Start, place: &m.homes[i]}}
	}
	for _, step := range steps {
		v := vehicles[strings.ToLower(step.Args[0])]
		last := &courses[v][len(courses[v])-1]
		next := knot{at: last.at, kind: Turn, place: places[strings.ToLower(step.Args[1])]}
		number := func(i int) float64 {
			value, _ := plan.ParseNumber(step.Args[i]) // the validator has read it
			return value
		}
		var exit geom.Point
		switch strings.ToLower(step.Action) {
		case moveAction:
			next.at = last.at.Add(geom.Point{X: number(1), Y: number(2)})
			clocks[v] += pace.Leg(next.at.Sub(last.at))
		case visitAction:
			next.kind, clocks[v] = Visit, clocks[v]+next.place.dwell
		case rechargeAction:
			next.kind, clocks[v] = Recharge, clocks[v]+m.turnaround()
		case sweepAction:
			next.kind, exit = LaneStart, *next.place.exit
		case sweepBackAction:
			next.kind, exit = LaneStart, next.place.shape.Centre
		case waitAction:
			clocks[v] += number(1)
		case idleAction:
			clocks[v] += number(1)
			last.leaves = clocks[v]
		default:
			return nil, fmt.Errorf("%w: the plan has the step %s", mxplan.ErrInternal, step)
		}
		if next.kind != Turn && last.kind == Turn {
			*last = next
		} else if next.kind != Turn || next.at != last.at {
			courses[v] = append(courses[v], next)
		}
		if next.kind == LaneStart {
			courses[v], clocks[v] = append(courses[v], knot{at: exit, kind: LaneEnd, place: next.place}), clocks[v]+pace.Leg(exit.Sub(next.at))
		}
	}
	return courses, nil
}

// planOf is the inverse of courses.
func (m *Mission) planOf(courses [][]knot) (steps mxplan.Plan) {
	pace, hasWindows := m.Pace(), m.hasWindows()
	for vehicle, course := range courses {
		now := m.vehicle(vehicle, 0).Ready
		add := func(action string, args ...string) {
			steps = append(steps, mxplan.Step{Action: action, Args: append([]string{vehicleObject(vehicle)}, args...)})
		}
		pass := func(action string, until float64) {
			add(action, plan.Number(max(0, until-now)))
			now = max(now, until)
		}
		for i, k := range course[1:] {
			if from := course[i]; hasWindows && (from.kind == Recharge || from.kind == Start && !m.Airborne) {
				pass(idleAction, from.leaves)
			}
			move := k.at.Sub(course[i].at)
			if now += pace.Leg(move); k.kind != LaneEnd && move != (geom.Point{}) {
				add(moveAction, plan.Number(move.X), plan.Number(move.Y))
			}
			switch {
			case k.kind == Visit:
				if now < k.place.open {
					pass(waitAction, k.place.open)
				}
				add(visitAction, k.place.object)
				now += k.place.dwell
			case k.kind == Recharge:
				add(rechargeAction, k.place.object)
				now += m.turnaround()
			case k.kind == LaneEnd && k.at == *k.place.exit:
				add(sweepAction, k.place.object)
			case k.kind == LaneEnd:
				add(sweepBackAction, k.place.object)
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
func (w widener) tidy(vehicle int, course []knot) []knot {
	if w.IsDispatched() {
		return course
	}
	reach := func(flight int) float64 {
		if flight == 0 {
			return w.vehicle(vehicle, w.plannerRange()).Stock.Metres
		}
		return w.stock(1, w.plannerRange()).Metres
	}
	var joined [][]knot
	for _, flight := range cutAfter(course, func(k knot) bool { return k.kind == Recharge }) {
		if last := len(joined) - 1; last >= 0 && lengthOf(joined[last])+lengthOf(flight) <= reach(last) {
			before := joined[last][:len(joined[last])-1]
			joined[last] = slices.Concat(before, []knot{{at: flight[0].at, kind: Turn}}, flight[1:])
		} else {
			joined = append(joined, flight)
		}
	}
	tidied := []knot{course[0]}
	for i, flight := range joined {
		tidied = append(tidied, w.widen(flight, reach(i)-lengthOf(flight))[1:]...)
	}
	if last := &tidied[len(tidied)-1]; last.kind == Recharge {
		last.kind, last.place = Turn, nil
	}
	return tidied
}

// fewerTurns drops the turns that the clearance does not need, and merges those of its arcs. That lengthens the flight,
// by no more than spare.
func (m *Mission) fewerTurns(flight []knot, spare float64) []knot {
	pays := func(was, now []geom.Point) bool {
		extra := geom.PathLength(now) - geom.PathLength(was)
		if extra > min(spare, transit.CornerShare*m.PlannerClearance()) {
			return false
		}
		spare -= extra
		return true
	}
	fewer := []knot{flight[0]}
	for _, stretch := range cutAfter(flight, func(k knot) bool { return k.kind != Turn }) {
		if len(stretch) == 1 {
			continue
		}
		way := transit.FewerCorners(pointsOf(stretch), m.isClear, pays)
		for _, at := range way[1 : len(way)-1] {
			fewer = append(fewer, knot{at: at, kind: Turn})
		}
		fewer = append(fewer, stretch[len(stretch)-1])
	}
	return fewer
}
