package repair

import (
	"slices"

	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// Salvage returns the stops of a plan of the original task, which need not be valid. Each step is taken to do what
// it was meant to, even if its conditions fail or it runs into a hazard. The draft is yet to be mended.
func (e *Editor) Salvage(steps []task.Step) skeleton.Draft {
	c, original := e.catalog, e.catalog.Restated.Original
	byAction, byEvent := e.variants()
	var d skeleton.Draft
	state, next, sim := c.Start.Clone(), task.State{}, original.NewSimulator()
	isFatal := func(event *task.Event) bool { return byEvent(event) == nil }
	for _, step := range steps {
		e.appendNearest(&d, byAction[step.Action], state, step)
		if !sim.Apply(state, step, &next) || slices.ContainsFunc(sim.Fired(), isFatal) {
			task.Apply(step.Action.Effects, step.Params, state)
			continue
		}
		for _, event := range sim.Fired() {
			d.Append(skeleton.Stop{Op: byEvent(event)}, skeleton.Start{})
		}
		state, next = next, state
	}
	e.appendNearest(&d, c.Goals, state, task.Step{})
	markLaid(d)
	return d
}

// appendNearest is appendVariant, which falls back on the widest operator if none applies.
func (e *Editor) appendNearest(d *skeleton.Draft, variants []*skeleton.Operator, state task.State, step task.Step) {
	if len(variants) == 0 || e.appendVariant(d, variants, state, step) {
		return
	}
	op := variants[max(0, slices.IndexFunc(variants, func(op *skeleton.Operator) bool { return op.Pre.Permits(state.Facts) }))]
	var params []float64
	if op.Action != nil {
		params, _ = e.catalog.Restated.Params(op.Action, step)
	}
	appendStop(d, op, params)
}
