package fleet

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/skeleton"
)

// arc is the travel of an operator that both moves a point and does a job, as in arc routing: the point goes on by an
// offset, or to it if the arc isAbsolute. The zero value goes nowhere.
type arc struct {
	offset     geom.Point
	isAbsolute bool
}

// exit returns where a vehicle is after its stop at a place.
func (p place) exit() geom.Point {
	if p.arc.isAbsolute {
		return p.arc.offset
	}
	return p.at.Add(p.arc.offset)
}

// arcOf returns that of an operator which needs its point to be in one site, and moves it by constants alone.
func (d *deriver) arcOf(op *skeleton.Operator) (a arc, ok bool) {
	if op.Leg != nil || op.Action == nil || len(op.Action.Params) > 0 || len(op.Visits) != 1 {
		return a, false
	}
	point, assigned, increased := op.Visits[0].Point, 0, 0
	for _, e := range op.Effects {
		for _, u := range e.Updates {
			if !d.catalog.Points.AnyCoordinate([]int{u.Fluent}) {
				continue
			}
			if !e.When.IsEmpty() || u.Amount.Op != expr.Const || u.Fluent != point.X && u.Fluent != point.Y {
				return a, false
			}
			if amount := u.Amount.Eval(nil, nil); u.Fluent == point.X {
				a.offset.X += amount
			} else {
				a.offset.Y += amount
			}
			if u.Assign {
				assigned++
			} else {
				increased++
			}
		}
	}
	a.isAbsolute = assigned > 0
	return a, !a.isAbsolute || assigned == 2 && increased == 0
}

// indexArcs gives a site to each operator that has an arc. Like vehicles share it.
func (d *deriver) indexArcs() {
	sites := map[site]*site{}
	for _, op := range d.catalog.Operators {
		if !d.catalog.Points.AnyCoordinate(op.Writes) {
			continue
		}
		if a, ok := d.arcOf(op); ok {
			key := site{region: op.Visits[0].Site, arc: a}
			if sites[key] == nil {
				sites[key] = new(key)
			}
			d.index(op, op.Visits[0].Point.ID, sites[key])
		}
	}
}

// hasArcs reports whether some job of the vehicle moves it.
func (v *vehicle) hasArcs() bool {
	return slices.ContainsFunc(slices.Concat(slices.Concat(v.jobs...)...), func(c *call) bool { return c.site.arc != arc{} })
}

func anyArc(places []place) bool {
	return slices.ContainsFunc(places, func(p place) bool { return p.arc != arc{} })
}
