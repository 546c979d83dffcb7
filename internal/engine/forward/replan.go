package forward

import (
	"math/rand/v2"
	"slices"
)

// replanner keeps a random part of the best plan and finishes it with a short greedy search under
// shaken prices, then drops what steps it can.
type replanner struct {
	*course
	planner *planner
	pricing *pricing
	random  *rand.Rand
	// search finishes the plan whose first steps are in course, and judge keeps what it finds.
	search *search
	judge  *judge
	budget int
	// earlier is the work of the searches before the current one.
	earlier, failures int
}

// replanStyles are drawn from at random.
var replanStyles = []style{
	{guide: relaxedPlan, pursuing: 0.9},
	{guide: relaxedPlan, lookahead: true},
	{guide: relaxedPlan, novel: true},
	{guide: additive, novel: true},
}

func newReplanner(p *planner, prices *pricing) *replanner {
	return &replanner{course: newCourse(p.space), planner: p, pricing: prices, random: rand.New(rand.NewPCG(p.options.Seed, 3))}
}

func (r *replanner) spent() int {
	if r.search == nil {
		return r.work + r.earlier
	}
	return r.work + r.earlier + r.search.spent()
}

func (r *replanner) size() int {
	if r.search == nil {
		return 0
	}
	return r.search.size()
}

func (r *replanner) isConclusive() bool { return false }

func (r *replanner) advance(work int) bool {
	if r.search == nil {
		r.begin()
	}
	more := r.search.advance(work)
	if r.judge.found.Load() {
		r.finish()
	} else if more && r.search.spent() < r.budget {
		return true
	} else {
		r.failures++
	}
	r.earlier, r.search = r.earlier+r.search.spent(), nil
	return true
}

// begin keeps either the first steps of the best plan, or all that still apply once a few are cut out.
func (r *replanner) begin() {
	best, cost := r.planner.judge.best()
	r.load(nil, cost)
	cut := r.random.IntN(len(best) + 1)
	kept := best[:cut*r.random.IntN(4)/3]
	if r.random.IntN(2) == 0 {
		kept = slices.Concat(best[:cut], best[min(cut+1+r.random.IntN(8), len(best)):])
	}
	for _, step := range kept {
		if r.apply(&r.at, step) {
			r.steps = append(r.steps, step)
		}
	}
	rest := *r.space
	rest.start = r.at.Clone()
	r.judge = r.planner.judge.deputy()
	r.search = newSearch(&rest, r.judge, r.planner.relaxation, replanStyles[r.random.IntN(len(replanStyles))], r.random.Uint64())
	r.search.price(r.pricing, r.random.Float32())
	r.budget = (10 + r.failures/4) * (len(best) + 10) * r.planner.relaxation.Size() / 4
}

func (r *replanner) finish() {
	ending, cost := r.judge.best()
	r.load(slices.Concat(r.steps, ending), cost)
	judge := r.planner.judge
	// Dropping steps takes time that grows with the square of their number, so it gets a budget too.
	for until := r.work + r.search.spent() + turnWork; r.cursor < len(r.steps) && r.work < until && judge.wantsMore(); {
		if !r.drop() {
			r.forward()
		}
	}
	if judge.improves(r.total) {
		judge.offer(slices.Clone(r.steps), r.total)
	}
}
