package validate

import (
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/pddl"
)

// fewObjects is the size of a type up to which trying each object is quicker than filtering.
const fewObjects = 4

// filters rule out objects that cannot make a condition hold, so that a step is not tested against
// every region of the map. They change no verdict.
type filters struct {
	// index holds the boxes of the objects in shaped.
	index  *geom.Index
	shaped []pddl.ObjectID
	// holders lists, for each predicate that no effect adds, the objects at each of its places.
	holders map[int][][]pddl.ObjectID
}

func newFilters(model *pddl.Model) filters {
	var f filters
	var boxes []geom.Box
	for id, object := range model.Objects {
		if object.Shape != nil {
			f.shaped = append(f.shaped, pddl.ObjectID(id))
			boxes = append(boxes, object.Shape.Box())
		}
	}
	f.index = geom.NewIndex(boxes)

	f.holders = map[int][][]pddl.ObjectID{}
	for symbol, predicate := range model.Predicates {
		f.holders[symbol] = make([][]pddl.ObjectID, predicate.Arity)
	}
	for effect := range pddl.Within[*pddl.Effect](model) {
		if effect.Kind == pddl.Add {
			delete(f.holders, effect.Atom.Symbol)
		}
	}
	for _, fact := range model.Facts {
		for place, objects := range f.holders[fact.Symbol] {
			f.holders[fact.Symbol][place] = append(objects, fact.Args[place].Object)
		}
	}
	for _, places := range f.holders {
		for place, objects := range places {
			places[place] = sortedSet(objects)
		}
	}
	return f
}

func sortedSet(objects []pddl.ObjectID) []pddl.ObjectID {
	slices.Sort(objects)
	return slices.Compact(objects)
}

// search binds the variables in every way, in the declared order, until found returns true, and
// reports whether it did. It may skip bindings under which f, unless nil, cannot have the given
// value. It leaves the variables unbound.
func (s *scope) search(variables []*pddl.Variable, f *pddl.Formula, value bool, found func() bool) bool {
	if len(variables) == 0 {
		return found()
	}
	variable := variables[0]
	objects, filtered := variable.Objects, false
	if variable == s.unrest.subject {
		objects, filtered = s.unrest.suspects, true
	} else if f != nil && len(objects) > fewObjects {
		if fewer, ok := s.candidates(variable, f, value); ok && len(fewer) < len(objects) {
			objects, filtered = fewer, true
		}
	}
	done := false
	for i := 0; i < len(objects) && !done; i++ {
		if !filtered || hasObject(variable, objects[i]) {
			s.objects.set(variable, objects[i])
			done = s.search(variables[1:], f, value, found)
		}
	}
	s.objects.set(variable, unbound)
	return done
}

func hasObject(variable *pddl.Variable, object pddl.ObjectID) bool {
	_, has := slices.BinarySearch(variable.Objects, object)
	return has
}

// candidates returns, in rising order, objects that include each one for which f can have the given
// value, however the other unbound variables are bound. It reports false if it rules nothing out.
func (s *scope) candidates(variable *pddl.Variable, f *pddl.Formula, value bool) ([]pddl.ObjectID, bool) {
	switch f.Kind {
	case pddl.Not:
		return s.candidates(variable, f.Parts[0], !value)
	case pddl.And, pddl.Or, pddl.Imply:
		if value == decisiveValue(f) {
			return s.candidatesOfAnyPart(variable, f, value)
		}
		return s.candidatesOfAllParts(variable, f, value)
	case pddl.Forall, pddl.Exists:
		if value == decisiveValue(f) {
			return s.candidates(variable, f.Parts[0], value)
		}
	case pddl.Holds:
		place := slices.IndexFunc(f.Atom.Args, func(arg pddl.Term) bool { return arg.Variable == variable })
		if value && place >= 0 {
			if places, neverAdded := s.filters.holders[f.Atom.Symbol]; neverAdded {
				return places[place], true
			}
		}
	case pddl.Inside:
		if value && f.Terms[0].Variable == variable {
			return s.regionsNear(f), true
		}
	case pddl.Touches:
		if value {
			return s.regionsTouched(f, variable)
		}
	case pddl.SameObject, pddl.Compare:
	}
	return nil, false
}

func (s *scope) candidatesOfAnyPart(variable *pddl.Variable, f *pddl.Formula, value bool) ([]pddl.ObjectID, bool) {
	var all []pddl.ObjectID
	for i, part := range f.Parts {
		objects, ok := s.candidates(variable, part, partValue(f, i, value))
		if !ok {
			return nil, false
		}
		all = append(all, objects...)
	}
	return sortedSet(all), true
}

func (s *scope) candidatesOfAllParts(variable *pddl.Variable, f *pddl.Formula, value bool) (fewest []pddl.ObjectID, some bool) {
	for i, part := range f.Parts {
		if objects, ok := s.candidates(variable, part, partValue(f, i, value)); ok && (!some || len(objects) < len(fewest)) {
			fewest, some = objects, true
		}
	}
	return fewest, some
}

// regionsNear returns the objects whose boxes the point of an `inside` meets.
func (s *scope) regionsNear(inside *pddl.Formula) []pddl.ObjectID {
	var near []pddl.ObjectID
	note := func(item int) bool {
		near = append(near, s.filters.shaped[item])
		return true
	}
	const pad = 4 * pddl.Tolerance
	s.eachPoint(inside, func() {
		if s.sweeping && s.isCurved(inside) {
			whole := interval{0, 1}
			s.filters.index.InBox(boxOf(s.enclose(inside.Numbers[0], whole), s.enclose(inside.Numbers[1], whole)).Grow(pad), note)
		} else if from, to := s.path(inside); isDefined(from) && isDefined(to) {
			s.filters.index.AlongSegment(from, to, pad, note)
		}
	})
	return sortedSet(near)
}

// eachPoint binds in every way the variables that the point of an `inside` still lacks.
func (s *scope) eachPoint(inside *pddl.Formula, visit func()) {
	variable := s.objects.firstUnbound(inside.Numbers)
	if variable == nil {
		visit()
		return
	}
	for _, object := range variable.Objects {
		s.objects.set(variable, object)
		s.eachPoint(inside, visit)
	}
	s.objects.set(variable, unbound)
}
