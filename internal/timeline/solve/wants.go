package solve

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/nlp"
	"github.com/mxplan/mxplan/internal/task"
	"github.com/mxplan/mxplan/internal/timeline"
)

// demand is a constraint, with what would help to meet it.
type demand struct {
	timeline.Want
	term nlp.Term
}

// demand notes that a comparison wants more or less of each amount that it reads, before the happening in hand.
func (t *transcript) demand(c task.Comparison, term nlp.Term) {
	_, weights, terms := task.Terms(c.Expr)
	for i, part := range terms {
		if part.Op == expr.Fluent && t.IsOpen(part.Index) && t.MoverOf(part.Index) == nil && c.Relation <= task.Above && !t.exact {
			t.demands = append(t.demands, demand{timeline.Want{Before: t.decided, Fluent: part.Index, Sign: math.Copysign(1, weights[i])}, term})
		}
	}
}

// wants returns the demands that the solution leaves unmet.
func (t *transcript) wants() (wants []timeline.Want) {
	for _, d := range t.demands {
		if d.Size = -t.Value(d.term) / max(t.Size(d.term), -t.Value(d.term), math.SmallestNonzeroFloat64); d.Size > roughFeasibility*forgiveness {
			wants = append(wants, d.Want)
		}
	}
	return wants
}

// deed is a change that the step which starts at some happening makes to an open fluent.
type deed struct {
	step, fluent int
	change       nlp.Term
}

func (t *transcript) noteDeed(o *timeline.Op, fluent int, change nlp.Term) {
	if o.Action != nil && !o.IsDriver && !t.exact && !t.IsTally(fluent) {
		t.deeds = append(t.deeds, deed{t.stepOf[o.ID], fluent, change})
	}
}

// idleSteps lists those that change no open fluent by more than a small share of what another step does.
func (t *transcript) idleSteps() (idle []int) {
	const share = 0.04
	done, most := map[[2]int]float64{}, map[int]float64{}
	for _, d := range t.deeds {
		done[[2]int{d.step, d.fluent}] += math.Abs(t.Value(d.change))
		most[d.fluent] = max(most[d.fluent], done[[2]int{d.step, d.fluent}])
	}
	for _, d := range t.deeds {
		isBusy := func(other deed) bool {
			return other.step == d.step && done[[2]int{d.step, other.fluent}] > share*most[other.fluent]+roughFeasibility
		}
		if !slices.Contains(idle, d.step) && !slices.ContainsFunc(t.deeds, isBusy) {
			idle = append(idle, d.step)
		}
	}
	return idle
}
