package analysis

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/task"
)

// sureEffects keeps of an operator's effects the changes to facts and to discrete fluents.
func (a *Analysis) sureEffects(op *Operator) []task.Effect {
	var sure []task.Effect
	simple := true
	for _, e := range op.Effects {
		e.Updates = slices.DeleteFunc(slices.Clone(e.Updates), func(u task.Update) bool {
			return a.Continuous[u.Fluent] || a.Task.Fluents[u.Fluent].Role != task.Guarded
		})
		if len(e.Add)+len(e.Delete)+len(e.Updates) > 0 && a.isLogical(&e.When, op.Action) {
			sure, simple = append(sure, e), simple && e.When.IsEmpty() && len(e.Updates) == 0
		}
	}
	if simple {
		return nil
	}
	return sure
}

// SureEffects returns the operator's effects as far as a skeleton alone decides them.
func (op *Operator) SureEffects() []task.Effect {
	if op.sure == nil {
		return []task.Effect{{Add: op.Add, Delete: op.Delete}}
	}
	return op.sure
}

// Advance changes a state as far as a skeleton alone decides: its facts and discrete fluents.
func (op *Operator) Advance(s task.State) {
	if op.sure != nil {
		Apply(op.sure, op.Params, s)
		return
	}
	for _, f := range op.Delete {
		s.Facts.Remove(f)
	}
	for _, f := range op.Add {
		s.Facts.Add(f)
	}
}

// Apply carries out effects in place, each reading the state as it was before them all.
func Apply(effects []task.Effect, params []float64, s task.State) {
	var effectRoom [8]*task.Effect
	var amountRoom [16]float64
	active, amounts := effectRoom[:0], amountRoom[:0]
	for i := range effects {
		if e := &effects[i]; e.When.IsEmpty() || e.When.Holds(s, params) {
			active = append(active, e)
			for _, u := range e.Updates {
				amounts = append(amounts, u.Amount.Eval(s.Values, params))
			}
		}
	}
	for _, e := range active {
		for _, f := range e.Delete {
			s.Facts.Remove(f)
		}
	}
	for _, e := range active {
		for _, f := range e.Add {
			s.Facts.Add(f)
		}
		for _, u := range e.Updates {
			if u.Assign {
				s.Values[u.Fluent] = 0
			}
			s.Values[u.Fluent] += amounts[0]
			amounts = amounts[1:]
		}
	}
}

// Shifts returns the range of the change that an operator can make in a fluent.
func (a *Analysis) Shifts(op *Operator, fluent int) expr.Interval {
	effects, params := op.Effects, []expr.Interval(nil)
	if op.Action != nil {
		effects, params = op.Action.Effects, op.Action.Params
	}
	shift := expr.Exactly(0)
	for _, e := range effects {
		for _, u := range e.Updates {
			if u.Fluent == fluent && u.Assign {
				return expr.Everywhere()
			} else if u.Fluent == fluent {
				shift = shift.Hull(u.Amount.Range(a.anything, params))
			}
		}
	}
	return shift
}

// Permits reports whether the facts let a condition hold, given suitable numbers.
func Permits(c *task.Condition, facts task.FactSet) bool {
	if !c.FactsHold(facts) {
		return false
	}
	for _, choice := range c.Choices {
		permitted := false
		for i := 0; i < len(choice) && !permitted; i++ {
			permitted = Permits(&choice[i], facts)
		}
		if !permitted {
			return false
		}
	}
	return true
}
