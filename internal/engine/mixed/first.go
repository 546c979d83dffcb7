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
	if p.construct(w.ctx, 30*millisecond) || p.disprove() {
		return
	}
	// Skeletons that mostly cannot even be mended show that the logic is the hard part.
	if p.puzzling = 2*p.mended < p.builds; p.puzzling {
		if p.searchAbstraction(p.ctx, engine.FirstPlan); p.best.found() {
			return
		}
	}
	var sampled []task.Step
	search := func(ctx context.Context) {
		options := p.options
		options.Effort, options.Threads, options.Prove = engine.FirstPlan, max(1, options.Threads-1), nil
		surveyor := refine.New(ctx, p.index.Analysis, p.options.Clearance)
		options.Offer = func(steps []task.Step) bool {
			if surveyor.KeepsClearance(steps) && ctx.Err() == nil {
				sampled = cloneSteps(steps)
			}
			return sampled != nil
		}
		p.outcome = forward.Plan(ctx, p.index.Original, options)
	}
	if p.options.Threads > 1 {
		race, stop := context.WithCancel(p.ctx)
		defer stop()
		together(2, func(i int) {
			if i == 0 {
				p.construct(race, math.MaxInt/2)
				stop()
			} else if search(race); sampled != nil || p.outcome.NoSequence {
				stop()
			}
		})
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
		w.cure(p.ctx, 10)
		p.publish(w.best)
	}
}

// construct tries ever bolder skeletons until one yields a plan or the work is spent. A try is
// only cut short by the context, so that a large task gets at least one.
func (p *planner) construct(ctx context.Context, allowance int) bool {
	w := p.workers[0]
	for until := w.work() + allowance; w.work() < until && ctx.Err() == nil && !p.best.found(); p.builds++ {
		boldness := min(0.05*float64(p.builds), 1) * w.random.Float64()
		w.editor.Work += 1000
		if w.editor.Build(boldness) {
			p.mended++
			w.cure(ctx, min(6+p.builds/2, 50))
			if p.publish(w.best); !p.best.found() {
				w.best = noCandidate()
			}
		}
	}
	return p.best.found()
}

// cure changes the editor's skeleton until it has a plan, or until a number of changes in a row
// bring that no nearer. Where sketches are cheap it also reorders stops, and can afford more tries.
func (w *worker) cure(ctx context.Context, patience int) {
	e := w.editor
	flaw := w.diagnose(0)
	stops := slices.Clone(e.Stops)
	for failures := 0; flaw != nil && failures < 30*patience && ctx.Err() == nil; {
		if failures++; !flaw.Priced {
			failures += 29
		}
		e.Load(stops)
		reorder := flaw.Priced && w.random.IntN(40) < failures-3 || !flaw.Priced && failures > 30 && w.random.IntN(3) == 0
		if reorder && !e.PerturbNear(flaw.Stop) || !reorder && !e.Remedy(flaw) {
			continue
		}
		next := w.diagnose(len(e.Stops) - flaw.Unreached)
		switch {
		case next == nil && !w.hasProspect():
			continue
		case next != nil && next.Priced && !flaw.Priced && flaw.Size < math.MaxFloat32:
			continue // back to a skeleton with nothing to optimise
		case next == nil || next.Unreached < flaw.Unreached:
			failures = 0
		case flaw.Priced && !next.Priced && next.Size < math.MaxFloat32:
		case next.Unreached > flaw.Unreached:
			// What was just inserted may have needs of its own, which are worth meeting.
			if len(e.Stops)-next.Unreached < len(stops)-flaw.Unreached-3 || w.random.IntN(2) == 0 {
				continue
			}
		case next.Size < flaw.Size-min(0.02*flaw.Size, 0.1):
			failures = 0
		case next.Size > 1.01*flaw.Size || next.Priced && next.Size > flaw.Size:
			continue
		case next.Size >= flaw.Size && next.Blocker == nil && len(e.Stops) > len(stops) && (next.Priced || w.random.IntN(3) > 0):
			continue
		}
		stops, flaw = append(stops[:0], e.Stops...), next
	}
	w.refineShortlist(0)
}

// diagnose finds the flaw of the editor's skeleton, probably at or after the given stop. A sketch
// weighs all flaws at once; without one, the first must be sought prefix by prefix.
func (w *worker) diagnose(from int) *refine.Flaw {
	stops := w.editor.Stops
	if from > 0 && from < len(stops) {
		if sketch := w.refiner.Sketch(stops); sketch.Flaw == nil && !sketch.Priced {
			if flaw := w.refiner.Diagnose(stops, from); flaw != nil {
				return flaw
			}
		}
	}
	_, flaw := w.judge(math.Inf(1))
	if flaw == nil || flaw.Priced || flaw.Unreached > 0 {
		return flaw
	}
	if first := w.refiner.Diagnose(stops, 0); first != nil {
		return first
	}
	// The skeleton has numbers. If they cannot be optimised, as when the cost has no floor, any will do.
	unoptimised := slices.Clone(stops)
	if _, flaw = w.judge(math.Inf(1)); flaw != nil {
		result := w.refiner.Refine(unoptimised, refine.Feasible, math.Inf(1))
		w.keep(unoptimised, result.Cost, result)
		return result.Flaw
	}
	return nil
}

func (w *worker) hasProspect() bool { return w.best.found() || len(w.shortlist) > 0 }
