package schedule

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/task"
)

// Written gives usages that include the atoms which grounding folds away, as other validators count them.
type Written struct{ footprints *footprints }

// NewWritten prepares that for a task.
func NewWritten(t *task.Task) Written { return Written{newFootprints(t, Rules{Unwatched: true})} }

// Of returns the usage of an action's start or end.
func (w Written) Of(d *task.Definition, phase int) Usage {
	own := &d.Start
	if phase == task.AtEnd {
		own = &d.Durative.End
	}
	var usage Usage
	for _, t := range merged(w.footprints.written(w.footprints.happening(&own.Pre, own.Effects), d, phase)) {
		for access := range Accesses {
			if t.ways&(1<<access) != 0 {
				usage = append(usage, Use{t.atom, access})
			}
		}
	}
	return slices.Clip(usage)
}

// OfLiteral returns the usage of a timed literal's effect.
func (w Written) OfLiteral(e *pddl.Effect) Usage {
	access := Assign
	switch e.Kind {
	case pddl.Add:
		access = Add
	case pddl.Delete:
		access = Delete
	default:
	}
	return Usage{{w.footprints.atom(e.Amount != nil, e.Atom, nil), access}}
}
