package skeleton

import (
	"slices"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// Recover loads the skeleton of a valid plan, so that it can be improved, and reports whether that
// skeleton is valid as it stands or could be mended.
func (e *Editor) Recover(steps []task.Step) bool {
	byAction, byEvent := map[*task.Action][]*analysis.Operator{}, map[*task.Event][]*analysis.Operator{}
	for _, op := range e.Operators {
		byAction[op.Action], byEvent[op.Event] = append(byAction[op.Action], op), append(byEvent[op.Event], op)
	}
	var stops refine.Skeleton
	state, next, sim := e.Start.Clone(), task.State{}, e.Original.NewSimulator()
	add := func(variants []*analysis.Operator, params []float64) {
		// Later variants are the narrower ones, which promise more.
		for _, op := range slices.Backward(variants) {
			if op.Leg != nil && (op.Leg.Implicit || len(stops) > 0 && stops[len(stops)-1].Op == op) {
				return
			}
			if op.Pre.Holds(state, params) {
				stop := refine.Stop{Op: op, Solved: true}
				if op.Leg == nil && !op.Plain {
					stop.Params = params
				}
				stops = append(stops, stop)
				return
			}
		}
	}
	for _, step := range steps {
		add(byAction[e.Task.Actions[step.Action.ID]], step.Params)
		if !sim.Apply(state, step, &next) {
			return false
		}
		for _, event := range sim.Fired() {
			if variants := byEvent[e.Task.Events[slices.Index(e.Original.Events, event)]]; len(variants) > 0 {
				stops = append(stops, refine.Stop{Op: variants[0]})
			}
		}
		state, next = next, state
	}
	if add(e.Goals, nil); len(stops) == 0 || !stops[len(stops)-1].Op.IsGoal() {
		return false
	}
	origins := map[*analysis.Point]*analysis.Site{}
	for i := range stops {
		for _, visit := range stops[i].Op.Visits {
			stops[i].Steered, stops[i].Origin, origins[visit.Point] = true, origins[visit.Point], visit.Site
		}
	}
	e.Load(stops)
	e.noise, e.dropping = 0, 0
	return e.mend(e.allowance())
}
