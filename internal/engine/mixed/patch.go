package mixed

import (
	"context"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/fleet"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/repair"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/vrp"
)

// Patch offers a repair of Options.From if a local one will do, and otherwise nothing. It proves nothing, so its task
// may lack actions that the user's has.
func Patch(ctx context.Context, t *task.Task, options engine.Options) {
	var start task.State
	if t.Goal.IsNever() || !t.NewSimulator().Start(&start) {
		return
	}
	p := newPlanner(ctx, options)
	if p.analyse(t, start); len(p.catalog.Goals) > 0 {
		defer p.given.Use()()
		p.recruit(1)
		p.patch(p.given.Sequence())
		p.remember()
	}
}

// patch repairs a plan without the optimiser, and with no routes but those that it takes.
func (p *planner) patch(steps []task.Step) {
	if len(steps) == 0 {
		return
	}
	w := p.team.leader()
	salvage := w.editor.Salvage(steps)
	if canStitch(salvage.Stops, w.pricer.LayOut(salvage.Stops)) && w.editor.Restock(salvage.Draft) {
		if plan := w.stitch(p.catalog, w.editor.Draft(), salvage); plan.Found() {
			p.incumbent.Offer(plan.Steps, plan.Cost)
		}
	}
	// The editor places a new stop by its detour alone, which is not what a fleet's cost need go by.
	if !p.incumbent.Found() || w.editor.Draft().Len() > salvage.Len() {
		p.patchRoutes(salvage)
	}
}

// A sketch of a fleet is mended up to mostSurveys times, each time with the true lengths of the last one's ways.
const mostSurveys = 6

func (p *planner) patchRoutes(given repair.Salvage) {
	w := p.team.leader()
	f := fleet.Sketch(p.ctx, p.catalog, w.atlas, given.Draft, given.Ends)
	if f == nil {
		return
	}
	routes := f.Read(given.Draft)
	f.Survey(routes)
	newSearch := vrp.NewSearches(f.Problem)
	for range mostSurveys {
		search := newSearch(w.random, w.meter)
		search.Mend(p.ctx, routes)
		if routes, _ = search.Best(); routes == nil {
			return
		}
		if !f.Survey(routes) {
			break
		}
	}
	if plan := f.Write(routes, refine.NewReplayer(p.catalog, w.atlas, w.meter)); plan.Found() {
		p.incumbent.Offer(plan.Steps, plan.Cost)
	}
}
