package mixed

import (
	"context"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/engine/forward"
	"github.com/mxplan/mxplan/internal/refine"
	"github.com/mxplan/mxplan/internal/task"
)

// findFirst looks for any plan. It builds skeletons and cures their flaws, which is quick where it
// works. Failing that, forward search over sampled parameters takes over, or runs beside it.
func (p *planner) findFirst() {
	w := p.workers[0]
	if p.construct(w.ctx, 30*millisecond) {
		return
	}
	var sampled []task.Step
	search := func(ctx context.Context) {
		options := p.options
		options.Effort, options.Threads, options.Prove = engine.FirstPlan, max(1, options.Threads-1), nil
		options.Offer = func(steps []task.Step) bool {
			sampled = cloneSteps(steps)
			return true
		}
		p.outcome = forward.Plan(ctx, p.index.Task, options)
	}
	if p.options.Threads > 1 {
		race, stop := context.WithCancel(p.ctx)
		done := make(chan struct{})
		go func() {
			defer close(done)
			if search(race); sampled != nil || p.outcome.Unsolvable {
				stop()
			}
		}()
		p.construct(race, math.MaxInt/2)
		stop()
		<-done
	} else if !p.construct(p.ctx, 2*second) {
		search(p.ctx)
	}
	if sampled != nil && !p.best.found() {
		p.adopt(sampled)
	}
	if !math.IsInf(p.cost, 1) {
		p.outcome = engine.Outcome{}
	}
}

func cloneSteps(steps []task.Step) []task.Step {
	clone := make([]task.Step, len(steps))
	for i, step := range steps {
		clone[i] = task.Step{Action: step.Action, Params: slices.Clone(step.Params)}
	}
	return clone
}

// adopt offers a plan that was found without a skeleton, and recovers one to improve on.
func (p *planner) adopt(steps []task.Step) {
	w := p.workers[0]
	p.offer(steps, w.refiner.Replay(steps))
	if p.options.Effort != engine.FirstPlan && w.editor.Recover(steps) {
		w.cure(p.ctx, math.MaxInt)
		p.publish(w.best)
	}
}

// construct tries ever bolder skeletons until one yields a plan or the work is spent. A try is
// only cut short by the context, so that a large task gets at least one.
func (p *planner) construct(ctx context.Context, allowance int) bool {
	w := p.workers[0]
	for until := w.work() + allowance; w.work() < until && ctx.Err() == nil && !p.best.found(); w.annealer.tries++ {
		boldness := min(0.05*float64(w.annealer.tries), 1) * w.random.Float64()
		w.editor.Work += 1000
		if w.editor.Build(boldness) {
			w.cure(ctx, 6+w.annealer.tries/2)
			if p.publish(w.best); !p.best.found() {
				w.best = noCandidate()
			}
		}
	}
	return p.best.found()
}

// cure applies remedies to the editor's skeleton until it has a plan, or until a number of them
// in a row bring that no nearer.
func (w *worker) cure(ctx context.Context, patience int) {
	_, flaw := w.judge(math.Inf(1))
	stops := slices.Clone(w.editor.Stops)
	for failures := 0; flaw != nil && failures < min(patience, 50) && ctx.Err() == nil; {
		failures++
		w.editor.Load(stops)
		if !w.editor.Remedy(flaw) {
			continue
		}
		_, next := w.judge(math.Inf(1))
		if next == nil || isNearer(next, len(w.editor.Stops), flaw, len(stops)) {
			failures = 0
		} else if next.Size > 1.01*flaw.Size || next.Blocker == nil && w.random.IntN(3) > 0 {
			continue
		}
		stops, flaw = append(stops[:0], w.editor.Stops...), next
	}
	w.refineShortlist(0)
}

// isNearer reports whether one flaw leaves less to do than another: fewer stops after it, if the
// stops before it are sound, or else a smaller violation.
func isNearer(flaw *refine.Flaw, stops int, other *refine.Flaw, otherStops int) bool {
	after, otherAfter := stops-flaw.Stop, otherStops-other.Stop
	if flaw.First && other.First && after != otherAfter {
		return after < otherAfter
	}
	return flaw.Size < 0.98*other.Size || other.First && !flaw.First
}
