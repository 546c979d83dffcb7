package analysis

import (
	"slices"

	"github.com/mxplan/mxplan/internal/task"
)

// findApproaches lays an implicit leg before each operator that reads what the leg controls, and
// before each that alters the leg, since that is the last chance to run it as it was.
func (a *Analysis) findApproaches() {
	controlling, heeding := make([][]*Leg, len(a.Task.Fluents)), make([][]*Leg, len(a.Task.Fluents))
	// needing lists, by truth value, the legs that a fact's taking that value could hinder.
	needing, guarding := [2]map[task.Fact][]*Leg{{}, {}}, map[task.Fact]bool{}
	for _, leg := range a.Legs {
		hinders := func(truth int, f task.Fact) {
			if legs := needing[truth][f]; len(legs) == 0 || legs[len(legs)-1] != leg {
				needing[truth][f] = append(legs, leg)
			}
		}
		note := func(c *task.Condition) {
			eachLiteral(c.False, c.True, func(_ int, f task.Fact) {
				hinders(0, f)
				hinders(1, f)
			})
		}
		// Taking a barrier down is no reason to move first.
		noteGuard := func(c *task.Condition) {
			eachLiteral(c.False, c.True, func(truth int, f task.Fact) {
				hinders(truth, f)
				guarding[f] = true
			})
		}
		leg.Needs.Walk(note)
		for i := range leg.Effects {
			leg.Effects[i].When.Walk(note)
		}
		for _, f := range leg.Writes {
			if leg.Point == nil || leg.Aimed(f) || a.pointOf[f] != nil {
				controlling[f] = append(controlling[f], leg)
			}
			if p := a.pointOf[f]; p != nil && p.X == f {
				for _, b := range p.Barriers {
					b.Guard.Walk(noteGuard)
				}
			}
		}
		for _, f := range leg.Operator.Reads {
			heeding[f] = append(heeding[f], leg)
		}
	}
	helpers := func(op *Operator) (legs []*Leg) {
		for _, f := range op.Reads {
			legs = append(legs, controlling[f]...)
		}
		return legs
	}
	feeders := make([][]*Leg, len(a.Legs))
	for _, leg := range a.Legs {
		feeders[leg.ID] = distinctImplicit(helpers(leg.Operator), leg)
	}
	for _, op := range a.Operators {
		var altered []*Leg
		for _, e := range op.Effects {
			eachLiteral(e.Delete, e.Add, func(truth int, f task.Fact) {
				if restored := slices.Contains(op.Add, f) && slices.Contains(op.Pre.True, f); !restored {
					altered, op.Alters = append(altered, needing[truth][f]...), op.Alters || guarding[f]
				}
			})
		}
		for _, f := range op.Writes {
			altered = append(altered, heeding[f]...)
		}
		op.Alters = op.Alters || len(altered) > 0
		legs := append(helpers(op), altered...)
		if op.IsGoal() {
			legs = append(legs, slices.DeleteFunc(slices.Clone(a.Legs), func(l *Leg) bool { return !l.Gainful })...)
		}
		op.Approach = withFeeders(distinctImplicit(legs, op.Leg), feeders)
	}
}

func distinctImplicit(legs []*Leg, except *Leg) []*Leg {
	legs = slices.DeleteFunc(legs, func(l *Leg) bool { return !l.Implicit || l == except })
	slices.SortFunc(legs, func(k, l *Leg) int { return k.ID - l.ID })
	return slices.Compact(legs)
}

// withFeeders puts before each leg those that control what it reads, as a climb before a cruise.
// Legs that need no such help come last, where they can undo it.
func withFeeders(legs []*Leg, feeders [][]*Leg) []*Leg {
	if !slices.ContainsFunc(legs, func(l *Leg) bool { return len(feeders[l.ID]) > 0 }) {
		return legs
	}
	var ordered, last, seen []*Leg
	var add func(leg *Leg)
	add = func(leg *Leg) {
		if len(seen) < maxApproach && !slices.Contains(seen, leg) {
			seen = append(seen, leg)
			for _, feeder := range feeders[leg.ID] {
				add(feeder)
			}
			ordered = append(ordered, leg)
		}
	}
	for _, leg := range legs {
		if len(feeders[leg.ID]) == 0 {
			last = append(last, leg)
		} else {
			add(leg)
		}
	}
	last = slices.DeleteFunc(last, func(l *Leg) bool {
		return slices.Contains(ordered, l) && !slices.ContainsFunc(ordered, func(user *Leg) bool { return user.Point != nil })
	})
	return append(ordered, last...)
}

// maxApproach caps the legs that are drawn into one approach for the sake of others.
const maxApproach = 24
