package mxplan

import (
	"context"
	"fmt"
	"strings"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/concurrent"
	"github.com/mxplan/mxplan/internal/engine/hybrid"
	"github.com/mxplan/mxplan/internal/engine/mixed"
	"github.com/mxplan/mxplan/internal/engine/temporal"
	"github.com/mxplan/mxplan/internal/task"
)

const (
	defaultEngine   = "default"
	publishedEngine = "mxplanner"
)

// Engines lists the names that Options.Engine accepts.
func Engines() []string { return []string{defaultEngine, publishedEngine} }

// engine returns the engine that the options name, and what to call once the run is over.
func (o Options) engine() (chosen engine.Engine, release func(), err error) {
	switch o.Engine {
	case "", defaultEngine:
		return planByKind, func() {}, nil
	case publishedEngine:
		descent := DefaultDescent()
		if o.Descent != nil {
			descent = *o.Descent
		}
		chosen, release = descent.engine()
		return chosen, release, descent.check()
	default:
		return nil, nil, fmt.Errorf("there is no engine %q; the engines are: %s", o.Engine, strings.Join(Engines(), ", "))
	}
}

// planByKind is the default engine, which hands a task to the search that suits it.
func planByKind(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	overlaps := t.MayOverlap && !options.Sequential
	switch {
	case (overlaps || t.NeedsTimeline) && temporal.IsDiscrete(t):
		return temporal.Plan(ctx, t, options, mixed.Plan)
	case (overlaps || t.NeedsTimeline) && hybrid.Takes(t):
		return hybrid.Plan(ctx, t, options, planConcurrent)
	case overlaps || t.NeedsTimeline:
		return planConcurrent(ctx, t, options)
	default:
		return mixed.Plan(ctx, t, options)
	}
}

func planConcurrent(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
	return concurrent.Plan(ctx, t, options, temporal.Lifted(mixed.Plan))
}
