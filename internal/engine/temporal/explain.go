package temporal

import (
	"fmt"
	"math"

	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/task"
)

// disprove reports whether the task has no plan even if deletes and time are ignored. That is the only proof here:
// a search that runs out of states has merged some whose schedules differ, and has let no step overlap itself.
func (p *planner) disprove(s *space) bool {
	var reasons task.Chain
	if exact := p.task.Exact(); exact == nil {
		reasons = heuristic.Unreachable(p.ctx, p.task)
	} else if s.relaxation.DeadEnd(p.ctx) != nil && heuristic.Unsolvable(p.ctx, exact) {
		reasons = task.Chain{task.Because("the goal is out of reach even if nothing is ever undone")}
		if whole, err := heuristic.New(p.ctx, p.task); err == nil {
			if chain := whole.DeadEnd(p.ctx); chain != nil {
				reasons = chain
			}
		}
	}
	p.outcome.Unsolvable, p.outcome.Reasons = reasons != nil, reasons.Lines()
	return p.outcome.Unsolvable
}

// explain says how near the seekers came.
func (r *race) explain() {
	var nearest *seeker
	tooLate := false
	for _, s := range r.seekers {
		if s.late.lateness > 0 && s.replay(s.late.moves) {
			r.outcome.Reasons = s.describeLateness()
			return
		}
		if tooLate = tooLate || s.tooLate > 0; s.attacks == nil && len(s.nodes) > 0 && nearest == nil {
			nearest = s
		}
	}
	if nearest == nil {
		nearest = r.seekers[0]
	}
	if nearest.rewind(0); len(nearest.nodes) > 0 && nearest.annealer == nil {
		nearest.path = nearest.path[:1]
		nearest.moveTo(nearest.nearest)
	}
	var unmet []task.Condition
	for _, part := range r.task.Goal.Parts() {
		if !part.Holds(nearest.State(), nil) {
			unmet = append(unmet, part)
		}
	}
	say := func(line string) { r.outcome.Reasons = append(r.outcome.Reasons, line) }
	if len(unmet) > 0 {
		say("the best state found does not meet " + r.task.ListText(unmet))
	} else if len(nearest.top().running) > 0 {
		say("the best state found meets the goal, but has a step that cannot end")
	} else if len(nearest.literals) > 0 {
		say("the best state found meets the goal, but a later timed literal undoes it")
	}
	if tooLate {
		say("some steps did not fit in the time that a window or another step leaves them, with " + plan.Number(r.options.Separation) +
			" between happenings that interfere")
	}
	if r.options.Sequential && r.task.MayOverlap {
		say("steps that overlap were not searched, as the plan is to be sequential")
	}
}

// describeLateness names the step that misses its window by most.
func (w *walker) describeLateness() []string {
	worst, most := &w.frames[0], 0.0
	for i := range w.frames[1:] {
		f := &w.frames[i+1]
		if op := &w.operators[f.operator]; op.kind != timedLiteral {
			late := w.network.LatenessOf(f.start)
			if op.Schema.Durative {
				late = max(late, w.network.LatenessOf(f.start+1))
			}
			if late > most {
				worst, most = f, late
			}
		}
	}
	a := w.operators[worst.operator].source
	name := task.Printed(w.ground.Model, []task.Step{{Action: a, Params: make([]float64, len(a.Params))}})[0].Call()
	const scale = 1e3
	return []string{
		"the goal can be met if the windows that timed literals give stay open, but no plan was found that keeps to them",
		fmt.Sprintf("in the nearest, %s comes %s after its last window has closed", name, plan.Number(math.Ceil(most*scale)/scale)),
	}
}
