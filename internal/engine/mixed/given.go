package mixed

import (
	"context"
	"math"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/rewrite"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/terrain"
	"github.com/mxplan/mxplan/internal/work"
)

// KeepsClearance reports whether the steps of a valid plan, taken one at a time, keep a clearance.
func KeepsClearance(ctx context.Context, t *task.Task, steps []task.Step, clearance float64) bool {
	var start task.State
	if !t.NewSimulator().Start(&start) {
		return false
	}
	c, meter := catalog.New(rewrite.Apply(t), start), new(work.Meter)
	return refine.NewReplayer(c, terrain.NewAtlas(ctx, c, clearance, meter), meter).KeepsClearance(steps)
}

// resume makes a first skeleton of the given plan, and reports whether that has numbers.
func (p *planner) resume() bool {
	if p.given == nil {
		return false
	}
	defer p.phases.enter("repair")()
	defer p.given.Use()()
	w, steps := p.team.leader(), p.given.Sequence()
	if p.given.Valid {
		if cost := refine.NewReplayer(p.catalog, w.atlas, w.meter).Replay(steps); !math.IsInf(cost, 1) {
			p.incumbent.Offer(steps, cost)
		}
	}
	if w.editor.Mend(w.editor.Salvage(steps)) {
		w.resolve(givenPatience)
		p.publish(w.best)
	}
	if !p.best.found() {
		w.best = noCandidate()
	}
	return p.best.found() || p.incumbent.Found() && p.options.Effort == engine.FirstPlan
}
