package mixed

import (
	"context"
	"math"
	"slices"
	"time"

	"github.com/mxplan/mxplan/internal/analysis"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/skeleton"
	"github.com/mxplan/mxplan/internal/task"
)

// abstraction is a task without its real parameters and whatever depends on them. Its plans are
// skeletons, so where the logic is too hard to mend, a systematic search of it takes over.
type abstraction struct {
	*skeleton.Index
	task      task.Task
	operators []*analysis.Operator // by action
}

// abstract keeps the facts and the discrete fluents. A visit jumps its point to the middle of the
// site, and the cost is the length of the jumps plus the operators' prices.
func abstract(x *skeleton.Index) *abstraction {
	a := &abstraction{Index: x}
	cost := len(x.Task.Fluents)
	a.task = task.Task{
		Model: x.Task.Model, Facts: x.Task.Facts, Init: x.Start.Clone(), Cost: expr.FluentAt(cost),
		Fluents: append(slices.Clone(x.Task.Fluents), task.Fluent{Name: "(length)", Role: task.Costing}),
		Goal:    a.condition(&x.Task.Goal, &analysis.Operator{}),
	}
	a.task.Init.Values = append(a.task.Init.Values, 0)
	for f, continuous := range x.Continuous {
		if continuous {
			a.task.Fluents[f].Role = task.Costing
		}
		if x.PointOf(f) != nil && math.IsNaN(x.Start.Values[f]) {
			a.task.Init.Values[f] = 0
		}
	}
	for _, op := range x.Operators {
		if op.IsGoal() || op.Leg != nil && op.Leg.Implicit {
			continue
		}
		always := task.Effect{Updates: []task.Update{{Fluent: cost, Amount: expr.Constant(x.Price(op))}}}
		for _, visit := range op.Visits {
			if p, at := visit.Point, visit.Site.Centre; x.Continuous[p.X] && x.Continuous[p.Y] {
				toX, toY := expr.Constant(at.X), expr.Constant(at.Y)
				jump := expr.Call(expr.Norm, expr.Sub(toX, expr.FluentAt(p.X)), expr.Sub(toY, expr.FluentAt(p.Y)))
				always.Updates[0].Amount = expr.Sum(always.Updates[0].Amount, jump)
				always.Updates = append(always.Updates,
					task.Update{Fluent: p.X, Assign: true, Amount: toX}, task.Update{Fluent: p.Y, Assign: true, Amount: toY})
			}
		}
		phase := task.Phase{Pre: a.condition(&op.Pre, op), Effects: []task.Effect{always}}
		for _, e := range op.SureEffects() {
			kept := task.Effect{When: a.condition(&e.When, op), Add: e.Add, Delete: e.Delete}
			for _, u := range e.Updates {
				kept.Updates = append(kept.Updates, task.Update{Fluent: u.Fluent, Assign: u.Assign, Amount: settled(u.Amount, op)})
			}
			phase.Effects = append(phase.Effects, kept)
		}
		action := &task.Action{
			ID: len(a.operators), Schema: x.Task.Actions[0].Schema,
			Pre: phase.Pre, Effects: phase.Effects, Phases: []task.Phase{phase},
		}
		if op.Action != nil {
			action.Schema, action.Objects = op.Action.Schema, op.Action.Objects
		}
		a.task.Actions, a.operators = append(a.task.Actions, action), append(a.operators, op)
	}
	return a
}

// settled puts in the values of an operator's fixed parameters.
func settled(e *expr.Expr, op *analysis.Operator) *expr.Expr {
	return e.Rewrite(func(leaf *expr.Expr) *expr.Expr {
		if leaf.Op == expr.Param {
			return expr.Constant(op.Action.Params[leaf.Index].Low)
		}
		return nil
	})
}

func (a *abstraction) condition(c *task.Condition, op *analysis.Operator) task.Condition {
	kept := task.Condition{True: c.True, False: c.False}
	for _, comparison := range c.Comparisons {
		if a.IsDiscrete(comparison.Expr, op.Action) {
			comparison.Expr = settled(comparison.Expr, op)
			kept.Comparisons = append(kept.Comparisons, comparison)
		}
	}
	for _, choice := range c.Choices {
		alternatives := make([]task.Condition, len(choice))
		for i := range choice {
			alternatives[i] = a.condition(&choice[i], op)
		}
		kept.Choices = append(kept.Choices, alternatives)
	}
	return kept
}

// searchAbstraction cures and publishes each skeleton that forward search finds. It may use a part
// of the time that is left.
func (p *planner) searchAbstraction(ctx context.Context, effort engine.Effort) {
	if deadline, limited := ctx.Deadline(); limited {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, time.Until(deadline)/2)
		defer cancel()
	}
	a, w := abstract(p.index), p.workers[0]
	options := engine.Options{Effort: effort, Seed: p.options.Seed, Threads: 1, MemoryLimit: p.options.MemoryLimit / 2}
	options.Offer = func(steps []task.Step) bool {
		var stops refine.Skeleton
		for _, step := range steps {
			stops = append(stops, refine.Stop{Op: a.operators[step.Action.ID]})
		}
		if w.editor.Complete(stops) {
			w.cure(ctx, 10)
			p.publish(w.best)
		}
		return true
	}
	forward.Plan(ctx, &a.task, options)
}
