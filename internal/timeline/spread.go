package timeline

import (
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/task"
)

// spread restates a move that changes its fluents at its start or its end, by amounts that it chooses, as one whose
// fluents flow. Nothing can tell the two apart while the step holds its vehicle, and the validator sees to the rest. A
// parameter that names a destination becomes the way there. The result gives the parameters from the new ones, and is
// nil if the step is no such move.
func spread(parts []task.Happening, bounds []expr.Interval) (params []*expr.Expr, free []expr.Interval) {
	var moves []task.Update
	kept := slices.Clone(parts)
	for _, phase := range []int{task.AtStart, task.AtEnd} {
		kept[phase].Effects = task.Tidied(parts[phase].Effects)
		if len(kept[phase].Effects) == 0 || !kept[phase].Effects[0].When.IsEmpty() {
			continue
		}
		always := &kept[phase].Effects[0]
		always.Updates = slices.DeleteFunc(always.Updates, func(u task.Update) bool {
			chosen := u.Amount.Any(func(e *expr.Expr) bool { return e.Op == expr.Param && e.Index < len(bounds)-1 })
			if chosen {
				moves = append(moves, u)
			}
			return chosen
		})
	}
	isMoved := func(leaf *expr.Expr) bool {
		return leaf.Op == expr.Fluent && slices.ContainsFunc(moves, func(u task.Update) bool { return u.Fluent == leaf.Index })
	}
	watched := false
	for _, h := range kept[task.OverAll:] {
		rewritten(h, func(e *expr.Expr) *expr.Expr {
			watched = watched || e.Any(isMoved)
			return e
		})
	}
	if len(moves) < 2 || len(parts[task.OverAll].Effects) > 0 || watched {
		return nil, bounds
	}
	whole, pre := motion.Relative(&task.Action{Params: bounds, Pre: kept[task.AtStart].Pre, Effects: []task.Effect{{Updates: moves}}})
	simplified := func(e *expr.Expr) *expr.Expr { return expr.Bounds{Params: whole.Bounds}.Simplified(e) }
	kept[task.OverAll] = rewritten(task.Happening{Pre: kept[task.OverAll].Pre, Effects: whole.Flow}, simplified)
	steered := 0
	for _, u := range kept[task.OverAll].Effects[0].Updates {
		if u.Amount.Any(isMoved) {
			return nil, bounds
		}
		if _, _, terms := task.Terms(u.Amount); len(terms) == 1 && terms[0].Op == expr.Param || u.Amount.Has(expr.Mul) {
			steered++
		}
	}
	if steered < 2 {
		return nil, bounds
	}
	// What the start asks of the state after the move, as that a charge suffices, holds at the end of the flow.
	pre = pre.Mapped(simplified)
	pre.Comparisons = slices.DeleteFunc(pre.Comparisons, func(c task.Comparison) bool {
		if !c.Expr.Has(expr.Param) || !c.Expr.Any(isMoved) {
			return false
		}
		if c.Expr = motion.AfterStep(c.Expr, kept[task.OverAll].Effects, whole.Bounds); c.Expr != nil {
			kept[task.OverAll].Pre = kept[task.OverAll].Pre.And(task.Condition{Comparisons: []task.Comparison{c}})
		}
		return c.Expr != nil
	})
	kept[task.AtStart].Pre = pre
	copy(parts, kept)
	return whole.Params, whole.Bounds
}
