package hybrid

import (
	"slices"

	"github.com/mxplan/mxplan/internal/automaton"
	"github.com/mxplan/mxplan/internal/engine"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/work"
)

// Where other times do not make a plan of the given one, the search goes on from these shares of it, for resumeRun each.
var keptShares = []float64{1, 0.75, 0.5, 0.25}

const resumeRun = 50 * work.Millisecond

// resume has the optimiser move the times of a given plan until it is valid, or else searches on from its beginning.
func (p *planner) resume(given *engine.Given) {
	defer given.Use()()
	plan := p.happeningsOf(given)
	if p.offerFirst(slices.Clone(plan)); p.incumbent.Found() {
		return
	}
	kept := len(plan)
	for _, share := range keptShares {
		shorter := int(share * float64(len(plan)-1))
		if shorter == 0 || shorter == kept || p.incumbent.Found() {
			continue
		}
		kept = shorter
		if whole, _ := p.run(plan[:kept], p.drawStyle(), resumeRun); whole != nil {
			p.offerFirst(whole)
		}
	}
	p.exhausted = 0
}

// happeningsOf is the inverse of Model.Steps.
func (p *planner) happeningsOf(given *engine.Given) (plan []automaton.Happening) {
	starts := map[*task.Definition]int{}
	for i, op := range p.model.Operators[:p.model.Finish] {
		if !op.IsEnd {
			starts[op.Definition] = i
		}
	}
	now := 0.0
	for _, h := range given.Happenings() {
		operator, known := starts[h.Action.Definition]
		if !known {
			continue
		}
		if h.IsEnd {
			operator = p.model.Operators[operator].Partner
		}
		params := slices.Clone(h.Params[:len(p.model.Operators[operator].Params)])
		plan, now = append(plan, automaton.Happening{Operator: operator, Wait: h.Time - now, Params: params}), h.Time
	}
	return append(plan, automaton.Happening{Operator: p.model.Finish, Wait: max(0, given.End-now)})
}
