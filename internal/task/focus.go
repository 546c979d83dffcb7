package task

import (
	"cmp"
	"context"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
	"github.com/mxplan/mxplan/internal/plan"
)

// Focus is the part of a model in which to seek a local repair of a plan. Most of the ground task of a fleet pairs
// each vehicle with the sites that others serve. A focus keeps a site with the objects that the plan pairs it with,
// unless it lies near the trouble.
type Focus struct {
	model *pddl.Model
	// settled lists the bindings under which the plan applies a schema to a site.
	settled map[pairing][][]pddl.ObjectID
	// named marks the objects of the plan, and idle those that are left out.
	named, idle []bool
	// users lists the objects with no shape in each step, and busy marks those that have a part in the trouble.
	users [][]pddl.ObjectID
	busy  []bool
}

// pairing is a site as an argument of a schema.
type pairing struct {
	schema *pddl.Action
	site   pddl.ObjectID
}

const (
	// The looseSites nearest to each spot of trouble may change hands. With more than mostSpots, none does.
	looseSites, mostSpots = 16, 4
	// Of the vehicles that the plan leaves idle, spareVehicles may be called on.
	spareVehicles = 2
	// A focus must spare leastSpared actions, to be worth grounding twice.
	leastSpared = 500
)

// NewFocus returns nil if there is little to leave out. The trouble is at each site that the plan does not name, at
// those of the step with a given number, and at a place unless that is nil.
func NewFocus(m *pddl.Model, steps []plan.Step, failing int, place *geom.Point) *Focus {
	f, ids := &Focus{model: m, settled: map[pairing][][]pddl.ObjectID{}}, make(map[string]pddl.ObjectID, len(m.Objects))
	f.named, f.idle, f.busy = make([]bool, len(m.Objects)), make([]bool, len(m.Objects)), make([]bool, len(m.Objects))
	for id, object := range m.Objects {
		ids[object.Name] = pddl.ObjectID(id)
	}
	var spots []geom.Point
	if place != nil {
		spots = append(spots, *place)
	}
	schemas := schemasByName(m)
	for i, step := range steps {
		sites, users := f.settle(schemas[step.Action], step, ids)
		if f.users = append(f.users, users); i+1 == failing {
			for _, site := range sites {
				spots = append(spots, f.centre(site))
			}
		}
	}
	for _, site := range f.unvisited() {
		spots = append(spots, f.centre(site))
	}
	if 1 <= failing && failing <= len(steps) {
		f.Involve(failing)
	}
	if len(spots) > 0 && len(spots) <= mostSpots {
		f.loosen(spots)
	} else {
		f.busy = nil
	}
	if f.spared() < leastSpared {
		return nil
	}
	f.findIdle()
	return f
}

// findIdle marks the objects with no shape that the plan does not name, but for the first few that each parameter may be.
func (f *Focus) findIdle() {
	for id, object := range f.model.Objects {
		f.idle[id] = !f.named[id] && object.Shape == nil
	}
	for _, schema := range f.model.Actions {
		for _, v := range schema.Parameters {
			spare := 0
			for _, id := range v.Objects {
				if !f.named[id] && f.model.Objects[id].Shape == nil && spare < spareVehicles {
					f.idle[id] = false
					spare++
				}
			}
		}
	}
}

func (f *Focus) centre(site pddl.ObjectID) geom.Point {
	return f.model.Objects[site].Shape.Box().Centre()
}

// settle notes a step, and returns its objects that have shapes and those that have none.
func (f *Focus) settle(schema *pddl.Action, step plan.Step, ids map[string]pddl.ObjectID) (sites, users []pddl.ObjectID) {
	words, _, ok := split(schema, step)
	if !ok {
		return nil, nil
	}
	var objects []pddl.ObjectID
	for _, name := range words[1:] {
		id, known := ids[name]
		if !known {
			continue
		}
		objects = append(objects, id)
		if f.named[id] = true; f.model.Objects[id].Shape != nil {
			sites = append(sites, id)
		} else {
			users = append(users, id)
		}
	}
	for _, site := range sites {
		f.settled[pairing{schema, site}] = append(f.settled[pairing{schema, site}], objects)
	}
	return sites, users
}

// unvisited lists the sites that could take the place of those which the plan names, and do not.
func (f *Focus) unvisited() (sites []pddl.ObjectID) {
	for _, schema := range f.model.Actions {
		for _, v := range schema.Parameters {
			others := slices.DeleteFunc(slices.Clone(v.Objects), func(id pddl.ObjectID) bool { return f.settled[pairing{schema, id}] != nil })
			// Where most are unvisited, as charging pads may be, that is no sign of trouble.
			if 2*len(others) < len(v.Objects) {
				sites = append(sites, slices.DeleteFunc(others, func(id pddl.ObjectID) bool { return f.model.Objects[id].Shape == nil })...)
			}
		}
	}
	slices.Sort(sites)
	return slices.Compact(sites)
}

func (f *Focus) loosen(spots []geom.Point) {
	var sites []pddl.ObjectID
	for p := range f.settled {
		sites = append(sites, p.site)
	}
	slices.Sort(sites)
	sites = slices.Compact(sites)
	for _, spot := range spots {
		slices.SortStableFunc(sites, func(a, b pddl.ObjectID) int {
			return cmp.Compare(f.centre(a).Distance(spot), f.centre(b).Distance(spot))
		})
		for _, site := range sites[:min(len(sites), looseSites)] {
			for _, schema := range f.model.Actions {
				for _, objects := range f.settled[pairing{schema, site}] {
					f.engage(objects)
				}
				delete(f.settled, pairing{schema, site})
			}
		}
	}
}

// spared returns about how many ground actions are left out.
func (f *Focus) spared() (count float64) {
	for p, bindings := range f.settled {
		all := 1.0
		for _, v := range p.schema.Parameters {
			if _, isSite := slices.BinarySearch(v.Objects, p.site); !v.Real && !isSite {
				all *= float64(len(v.Objects))
			}
		}
		count += max(0, all-float64(len(bindings)))
	}
	return count
}

func (f *Focus) admits(schema *pddl.Action, objects []pddl.ObjectID) bool {
	return !slices.ContainsFunc(objects, func(id pddl.ObjectID) bool {
		bindings := f.settled[pairing{schema, id}]
		return f.idle[id] || bindings != nil && !slices.ContainsFunc(bindings, func(b []pddl.ObjectID) bool { return slices.Equal(b, objects) })
	})
}

// Ground is GroundApart for the actions in focus. A plan of the task is one of the model, but nothing else follows.
func (f *Focus) Ground(ctx context.Context, separation float64) (*Task, error) {
	g := newGrounder(ctx, f.model)
	g.focus = f
	t, err := g.ground(separation)
	if err == nil {
		t.exact, t.Narrowed = nil, true
	}
	return t, err
}
