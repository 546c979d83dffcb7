package repair

import (
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/task"
)

// Recover loads the skeleton of a valid plan of the original task, so that it can be improved, and
// reports whether that skeleton is valid as it stands or could be mended.
func (e *Editor) Recover(steps []task.Step) bool {
	c, original := e.catalog, e.catalog.Restated.Original
	byAction, byEvent := e.variants()
	var d skeleton.Draft
	state, next, sim := c.Start.Clone(), task.State{}, original.NewSimulator()
	for _, step := range steps {
		e.appendVariant(&d, byAction[step.Action], state, step)
		if !sim.Apply(state, step, &next) {
			return false
		}
		for _, event := range sim.Fired() {
			if op := byEvent(event); op != nil {
				d.Append(skeleton.Stop{Op: op}, skeleton.Start{})
			}
		}
		state, next = next, state
	}
	e.appendVariant(&d, c.Goals, state, task.Step{})
	if !d.Stops.IsComplete() {
		return false
	}
	markLaid(d)
	return e.Mend(d)
}

// variants returns the operators of each action of the original task, and a function that gives one of an event, or nil.
func (e *Editor) variants() (map[*task.Action][]*skeleton.Operator, func(*task.Event) *skeleton.Operator) {
	c := e.catalog
	byAction, byEvent := map[*task.Action][]*skeleton.Operator{}, map[*task.Event]*skeleton.Operator{}
	for _, op := range c.Operators {
		if op.Action != nil {
			for _, origin := range c.Restated.Origins[op.Action.ID] {
				byAction[origin] = append(byAction[origin], op)
			}
		} else if byEvent[op.Event] == nil {
			byEvent[op.Event] = op
		}
	}
	return byAction, func(event *task.Event) *skeleton.Operator {
		return byEvent[c.Task.Events[slices.Index(c.Restated.Original.Events, event)]]
	}
}

// markLaid has the steering steps of a draft stay as they are.
func markLaid(d skeleton.Draft) {
	origins := map[*structure.Point]*skeleton.Site{}
	for i, stop := range d.Stops {
		for _, visit := range stop.Op.Visits {
			d.Guess[i].Laid, d.Guess[i].Origin = true, origins[visit.Point]
			origins[visit.Point] = visit.Site
		}
	}
}

// appendVariant adds the last of some operators that applies, since later variants are the narrower
// ones, which promise more. It reports whether there is one.
func (e *Editor) appendVariant(d *skeleton.Draft, variants []*skeleton.Operator, state task.State, step task.Step) bool {
	for _, op := range slices.Backward(variants) {
		params, fits := step.Params, true
		if op.Action != nil {
			params, fits = e.catalog.Restated.Params(op.Action, step)
		}
		if fits && op.Pre.Holds(state, params) {
			appendStop(d, op, params)
			return true
		}
	}
	return false
}

// appendStop makes the steps of a leg one stop, or none if it is implicit.
func appendStop(d *skeleton.Draft, op *skeleton.Operator, params []float64) {
	if op.Leg != nil && (op.Leg.Implicit || !op.Leg.Lot && d.Len() > 0 && d.Stops[d.Len()-1].Op == op) {
		return
	}
	start := skeleton.Start{Solved: true}
	if op.Leg == nil && !op.Plain {
		start.Params = params
	}
	d.Append(skeleton.Stop{Op: op}, start)
}
