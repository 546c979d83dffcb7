package pddl

import "slices"

// shapeCheck looks for objects that `inside` or `touches` may be asked about but that have no shape.
type shapeCheck struct {
	*loader
	changing []bool // by predicate
	// listed holds the arguments of the initial facts that never change. It is filled on demand.
	listed    map[argument]bool
	shapeless map[string][]ObjectID // by type
	reported  map[ObjectID]bool
	// guards holds, for each variable, the unchanging facts about it under which the current formula matters.
	guards map[*Variable][]guard
}

type argument struct {
	predicate, index int
	object           ObjectID
}

// guard requires that an object is, or is not, the given argument of some initial fact.
type guard struct {
	predicate, index int
	listed           bool
}

func (l *loader) warnOfShapelessRegions() {
	if l.problem == nil {
		return
	}
	c := shapeCheck{loader: l, shapeless: map[string][]ObjectID{}, reported: map[ObjectID]bool{}, guards: map[*Variable][]guard{}}
	c.changing, _ = l.model.Changes()
	for action := range Within[*Action](l.model) {
		for _, phase := range action.Phases {
			c.checkPhase(phase)
		}
	}
	for _, f := range l.model.Always {
		c.check(f)
	}
	c.check(l.model.Goal)
}

func (c *shapeCheck) checkPhase(phase Phase) {
	c.check(phase.Condition)
	defer c.assume(phase.Condition, true)()
	for e := range Within[*Effect](phase.Effects...) {
		if e.Kind == When {
			c.check(e.Condition)
		}
	}
}

func (c *shapeCheck) check(f *Formula) {
	switch f.Kind {
	case Inside, Touches:
		for _, region := range f.Terms {
			c.checkRegion(region)
		}
	case And:
		defer c.assume(f, true)()
	case Or, Imply:
		defer c.assume(f, false)()
	default:
	}
	for _, part := range f.Parts {
		c.check(part)
	}
}

// assume adds the guards that follow from f having a truth value, and returns a function that drops them.
func (c *shapeCheck) assume(f *Formula, truth bool) (undo func()) {
	var guarded []*Variable
	var add func(f *Formula, truth bool)
	add = func(f *Formula, truth bool) {
		switch {
		case f.Kind == Not:
			add(f.Parts[0], !truth)
		case f.Kind == Imply && !truth:
			add(f.Parts[0], true)
			add(f.Parts[1], false)
		case f.Kind == And && truth || f.Kind == Or && !truth:
			for _, part := range f.Parts {
				add(part, truth)
			}
		case f.Kind == Holds && !c.changing[f.Atom.Symbol] && (truth || len(f.Atom.Args) == 1):
			for i, arg := range f.Atom.Args {
				if v, g := arg.Variable, (guard{f.Atom.Symbol, i, truth}); v != nil && !slices.Contains(c.guards[v], g) {
					c.guards[v], guarded = append(c.guards[v], g), append(guarded, v)
				}
			}
		}
	}
	add(f, truth)
	return func() {
		for _, v := range guarded {
			c.guards[v] = c.guards[v][:len(c.guards[v])-1]
		}
	}
}

func (c *shapeCheck) checkRegion(region Term) {
	hasShape := func(object ObjectID) bool { return c.model.Objects[object].Shape != nil }
	v := region.Variable
	if v == nil {
		if !hasShape(region.Object) {
			c.warn(region.Object)
		}
		return
	}
	suspects, known := c.shapeless[v.Type]
	if !known {
		suspects = slices.DeleteFunc(slices.Clone(v.Objects), hasShape)
		c.shapeless[v.Type] = suspects
	}
	if v.Type == "object" && len(c.guards[v]) == 0 && len(suspects) < len(v.Objects) {
		return // with no type and no guard, nothing says which objects are meant as regions
	}
	for _, object := range suspects {
		if !c.reported[object] && c.passes(object, c.guards[v]) {
			c.warn(object)
		}
	}
}

func (c *shapeCheck) passes(object ObjectID, guards []guard) bool {
	if c.listed == nil && len(guards) > 0 {
		c.listed = map[argument]bool{}
		for _, fact := range c.model.Facts {
			for i, arg := range fact.Args {
				if c.model.Objects[arg.Object].Shape == nil {
					c.listed[argument{fact.Symbol, i, arg.Object}] = true
				}
			}
		}
	}
	return !slices.ContainsFunc(guards, func(g guard) bool {
		return c.listed[argument{g.predicate, g.index, object}] != g.listed
	})
}

func (c *shapeCheck) warn(object ObjectID) {
	if !c.reported[object] {
		c.reported[object] = true
		c.warnf(c.enter(c.declarations[object].origin),
			"%s is used as a region but has no shape in :regions, so nothing is ever inside it", c.model.Objects[object].Name)
	}
}

// Changes tells, by symbol, which predicates and functions some effect changes.
func (m *Model) Changes() (predicates, functions []bool) {
	predicates, functions = make([]bool, len(m.Predicates)), make([]bool, len(m.Functions))
	for e := range Within[*Effect](m) {
		if e.Kind == Add || e.Kind == Delete {
			predicates[e.Atom.Symbol] = true
		} else if e.Amount != nil {
			functions[e.Atom.Symbol] = true
		}
	}
	return predicates, functions
}
