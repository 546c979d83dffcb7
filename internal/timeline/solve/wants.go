package solve

import (
	"math"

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
