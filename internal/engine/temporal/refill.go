package temporal

import (
	"cmp"
	"math"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/heuristic"
	"github.com/mxplan/mxplan/internal/task"
)

// stock is a fluent that conditions need enough of, with the steps that do nothing but top it up.
type stock struct {
	fluent  int
	refills []int32
}

func (s *search) findStocks() (stocks []stock) {
	places := map[int]int{}
	for _, id := range s.relevant {
		op := &s.operators[id]
		if op.kind != wholeStep || !s.estimator.Raises(int(id)) || task.ChangesFacts(&op.Pre, op.Effects) || len(op.Effects) != 1 {
			continue
		}
		var guarded []int
		for _, u := range op.Effects[0].Updates {
			if s.task.Fluents[u.Fluent].Role == task.Guarded {
				guarded = append(guarded, u.Fluent)
			}
		}
		if len(guarded) != 1 {
			continue
		}
		if _, known := places[guarded[0]]; !known {
			places[guarded[0]], stocks = len(stocks), append(stocks, stock{fluent: guarded[0]})
		}
		own := &stocks[places[guarded[0]]]
		own.refills = append(own.refills, id)
	}
	return stocks
}

// thriftPrices prices each operator by what it draws on the stocks, beside the mean of that.
func (s *search) thriftPrices(stocks []stock) []float32 {
	const least = 0.1
	isStock := make([]bool, len(s.task.Fluents))
	for _, k := range stocks {
		isStock[k.fluent] = true
	}
	prices := make([]float32, len(s.operators))
	for i := range s.operators {
		for _, e := range s.operators[i].Effects {
			for _, u := range e.Updates {
				if isStock[u.Fluent] && !u.Assign && u.Amount.Op == expr.Const {
					prices[i] += float32(max(-u.Amount.Value, 0))
				}
			}
		}
	}
	s.meter.Charge(2 * len(prices))
	usual := float32(cmp.Or(mean(prices), 1))
	for i := range prices {
		prices[i] = least + prices[i]/usual
	}
	return prices
}

// refillEstimates bounds the search for the way to a refill, and refillChoices how many refills of a stock are compared.
const refillEstimates, refillChoices = 40, 8

// refill tops up each stock that has fallen since the walker had made so many moves, and reports whether it could. The
// relaxation does not see a stock run out, so this is what keeps a vehicle from being stranded.
func (s *search) refill(stocks []stock, since int) bool {
	for _, k := range stocks {
		if !(s.State().Values[k.fluent] < s.frames[since].state.Values[k.fluent]) {
			continue
		}
		nearest, least := int32(noMove), math.Inf(1)
		for i, first := 0, s.random.IntN(len(k.refills)); i < min(len(k.refills), refillChoices); i++ {
			id := k.refills[(first+i)%len(k.refills)]
			needs, _ := s.estimator.Needs(int(id))
			if price, _, ok := s.estimator.Reach(s.State(), needs); ok && price < least {
				nearest, least = id, price
			}
		}
		if nearest == noMove {
			return false
		}
		if needs, _ := s.estimator.Needs(int(nearest)); len(needs) > 0 {
			s.begin(needs, math.Inf(1), s.style)
			if s.estimates = refillEstimates; s.advance(s.meter.Allow(longestSearch)) != found {
				return false
			}
		}
		if !s.Step(s.operators[nearest].Action, heuristic.Aim{}) {
			return false
		}
	}
	return true
}
