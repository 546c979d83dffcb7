// Package forward plans by searching forward through concrete states, sampling any real parameters.
package forward

import (
	"context"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
)

var firstStyles = []style{
	{guide: relaxedPlan, lookahead: true, novel: true, pursuing: 0.3},
	{guide: additive, novel: true},
	{guide: goalGap, novel: true, leaps: true, shallow: true},
}

// Plan is an engine.Engine.
func Plan(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	var start task.State
	if !t.NewSimulator().Start(&start) {
		return engine.Outcome{Unsolvable: true}
	}
	j := &judge{options: options}
	defer context.AfterFunc(ctx, func() { j.stopped.Store(true) })()
	s, r := newSpace(t, start), heuristic.New(t)
	var searches []*search
	for i, how := range firstStyles {
		searches = append(searches, newSearch(s, j, r.Clone(), how, options.Seed+uint64(i)))
	}
	for j.wantsMore() && !j.found.Load() {
		for _, search := range searches {
			if !search.advance(1_000_000) {
				return engine.Outcome{}
			}
		}
	}
	return engine.Outcome{}
}
