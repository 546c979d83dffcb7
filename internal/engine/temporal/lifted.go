package temporal

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/schedule"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Lifted returns an engine that lets the steps of another's plans overlap, each starting as early as it can.
func Lifted(sequencer engine.Engine) engine.Engine {
	return func(ctx context.Context, t *task.Task, options engine.Options) engine.Outcome {
		l := &lifter{task: t, offer: options.Offer, cost: math.Inf(1)}
		rules := schedule.Rules{Separation: options.Separation, Sequential: options.Sequential}
		l.careful = schedule.NewNetwork(t, rules, new(work.Meter))
		if rules.Unwatched = true; len(t.Events)+len(t.Forbidden) > 0 {
			l.bold = schedule.NewNetwork(t, rules, new(work.Meter))
		}
		options.Offer = l.take
		return sequencer(ctx, t, options)
	}
}

type lifter struct {
	task  *task.Task
	offer func(steps []task.Step) bool
	// careful keeps in order the steps that a constraint or an event couples. bold, unless nil, leaves it to the
	// validator to tell whether they are in each other's way.
	careful, bold *schedule.Network
	// cost is that of the best plan accepted.
	cost float64
}

// take offers the cheapest form of a sequence that is valid. One that is better only as a sequence counts as accepted
// too, so that the search goes on from it.
func (l *lifter) take(steps []task.Step) bool {
	scheduled, cost, ok := l.careful.Lift(steps)
	if !ok {
		return l.offer(steps)
	}
	if l.bold != nil {
		if bolder, lower, ok := l.bold.Lift(steps); ok && !slices.EqualFunc(bolder, scheduled, startsAlike) && l.try(bolder, lower) {
			return true
		}
	}
	return cost >= l.cost || l.try(scheduled, cost) || l.offer(steps)
}

func startsAlike(a, b task.Step) bool { return a.Action == b.Action && a.Start == b.Start }

func (l *lifter) try(steps []task.Step, cost float64) bool {
	if cost >= l.cost || !l.offer(steps) {
		return false
	}
	l.cost = cost
	return true
}
