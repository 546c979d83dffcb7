package manoeuvre

import (
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// findStaging decides whether the landmarks need stages: where the map's route to a site says too little.
func (p *Planner) findStaging() {
	c := p.catalog
	hazards := slices.Clone(c.Unrouted)
	var places []*structure.Point
	for _, point := range c.Points.All {
		for _, b := range point.Barriers {
			hazards = append(hazards, b.Hazards...)
		}
		if slices.ContainsFunc(p.axes, func(a axis) bool { return a.isPlace && a.fluent == point.X }) {
			places = append(places, point)
		}
	}
	for _, h := range hazards {
		if h.IsFatal() && (h.Action == nil || slices.ContainsFunc(p.controls, func(k control) bool { return k.op.Action == h.Action })) {
			p.fatal = append(p.fatal, &h.When)
		}
	}
	if free := slices.DeleteFunc(slices.Clone(places), func(point *structure.Point) bool { return p.sourcesOf(point.X) != nil }); len(free) > 0 {
		places = free
	}
	if len(places) != 1 {
		p.shifts, p.movables = nil, nil
		return
	}
	isOffset := func(op *skeleton.Operator) bool {
		return p.controlOf(op) == nil && op.Leg == nil && len(op.Visits) == 0 && p.readsPlace(&op.Pre)
	}
	if len(p.shifts)+len(p.movables) > 0 || slices.ContainsFunc(c.Operators, isOffset) {
		p.hull = places[0]
	}
}

// IsStaged reports whether the search goes from each landmark to the next in turn.
func (p *Planner) IsStaged() bool { return p.hull != nil }

func (p *Planner) isAxis(fluent int) bool {
	return slices.ContainsFunc(p.axes, func(a axis) bool { return a.fluent == fluent })
}

func (p *Planner) readsPlace(c *task.Condition) bool {
	read := p.catalog.Task.Read(c, nil)
	for _, f := range slices.Clone(read) {
		if p.isAxis(f) {
			read = append(read, p.sourcesOf(f)...)
		}
	}
	return slices.ContainsFunc(p.axes, func(a axis) bool { return a.isPlace && slices.Contains(read, a.fluent) })
}

// sourcesOf lists the fluents from which the controls work out another afresh with each step.
func (p *Planner) sourcesOf(fluent int) (sources []int) {
	for _, c := range p.controls {
		for _, e := range c.op.Effects {
			for _, u := range e.Updates {
				if u.Fluent == fluent && isDerivation(u) {
					sources = skeleton.FluentsIn(u.Amount, sources)
				}
			}
		}
	}
	return sources
}
