package task

import (
	"maps"
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// Involve gives the vehicle of the step with a number a part in the trouble. Any of its sites may then change hands,
// since a delay is felt all along a route.
func (f *Focus) Involve(step int) {
	users := f.users[step-1]
	f.engage(users)
	isOwn := func(objects []pddl.ObjectID) bool {
		return slices.ContainsFunc(objects, func(id pddl.ObjectID) bool { return slices.Contains(users, id) })
	}
	maps.DeleteFunc(f.settled, func(_ pairing, bindings [][]pddl.ObjectID) bool { return slices.ContainsFunc(bindings, isOwn) })
}

func (f *Focus) engage(objects []pddl.ObjectID) {
	for _, id := range objects {
		f.busy[id] = f.busy[id] || f.model.Objects[id].Shape == nil
	}
}

// Aside tells for each step of the plan whether it has no part in the trouble: it is by a vehicle that serves no site near
// that, and shares no step with one that does. It returns nil if the trouble has no place.
func (f *Focus) Aside() (aside []bool) {
	if f.busy == nil {
		return nil
	}
	isBusy := func(id pddl.ObjectID) bool { return f.busy[id] }
	isMixed := func(users []pddl.ObjectID) bool {
		return slices.ContainsFunc(users, isBusy) && slices.ContainsFunc(users, func(id pddl.ObjectID) bool { return !f.busy[id] })
	}
	for slices.ContainsFunc(f.users, isMixed) {
		for _, users := range f.users {
			if isMixed(users) {
				f.engage(users)
			}
		}
	}
	for _, users := range f.users {
		aside = append(aside, len(users) > 0 && !isBusy(users[0]))
	}
	return aside
}

// Skip has the focus start from a model in which the steps that are Aside are done, and leaves their vehicles out.
func (f *Focus) Skip(after *pddl.Model) {
	f.model = after
	for id, object := range after.Objects {
		f.idle[id] = f.idle[id] || f.named[id] && object.Shape == nil && !f.busy[id]
	}
}
