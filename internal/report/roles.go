package report

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// Role is what the model makes of a region.
type Role uint8

// The roles. A region that has several is shown in the last.
const (
	Zone     Role = iota // no swept condition concerns it
	Trigger              // crossing it fires an event that undoes nothing needed
	Fence                // leaving it does harm or is forbidden
	Obstacle             // entering it does harm or is forbidden
	Passed               // an obstacle that the plan crosses unharmed, such as a gate that it opens
)

// literal is a predicate with a truth value.
type literal struct {
	predicate int
	value     bool
}

// argument says that an object stands at a place of a predicate.
type argument struct {
	predicate, place int
	object           pddl.ObjectID
}

// roleFinder reads the roles off the swept conditions. It judges each for one region at a time, as
// far as the facts that never change allow.
type roleFinder struct {
	roles []Role
	// caused holds what some effect brings about, and needed what the goal or an action asks for.
	caused, needed map[literal]bool
	initial        map[argument]bool
	// The `inside` in hand, and the object that stands for its region.
	inside *pddl.Formula
	region pddl.ObjectID
}

// regionRoles returns a role for each object.
func regionRoles(model *pddl.Model) []Role {
	r := &roleFinder{
		roles:  make([]Role, len(model.Objects)),
		caused: map[literal]bool{}, needed: map[literal]bool{}, initial: map[argument]bool{},
	}
	r.survey(model)
	for _, constraint := range model.Always {
		r.assign(constraint, false, Obstacle, Fence)
	}
	for _, event := range model.Events {
		harmful := false
		eachChange(event.Phases[0].Effects, func(change literal) {
			harmful = harmful || r.needed[literal{change.predicate, !change.value}]
		})
		if harmful {
			r.assign(event.Phases[0].Condition, true, Obstacle, Fence)
		} else {
			r.assign(event.Phases[0].Condition, true, Trigger, Trigger)
		}
	}
	for _, action := range model.Actions {
		if action.Durative { // a region that one action must stay in is a place of work, not a fence
			r.assign(action.Phases[1].Condition, false, Obstacle, Zone)
		}
	}
	return r.roles
}

func (r *roleFinder) survey(model *pddl.Model) {
	need := func(leaf *pddl.Formula, value bool) {
		if leaf.Kind == pddl.Holds {
			r.needed[literal{leaf.Atom.Symbol, value}] = true
		}
	}
	eachLeaf(model.Goal, true, need)
	for _, constraint := range model.Always {
		eachLeaf(constraint, true, need)
	}
	for i, action := range slices.Concat(model.Actions, model.Events) {
		for _, phase := range action.Phases {
			eachChange(phase.Effects, func(change literal) { r.caused[change] = true })
			if i < len(model.Actions) {
				eachLeaf(phase.Condition, true, need)
			}
		}
	}
	for _, fact := range model.Facts {
		for place, arg := range fact.Args {
			r.initial[argument{fact.Symbol, place, arg.Object}] = true
		}
	}
}

// eachLeaf visits the leaves of f, each with the value that draws f toward the given one.
func eachLeaf(f *pddl.Formula, value bool, visit func(leaf *pddl.Formula, value bool)) {
	if len(f.Parts) == 0 {
		visit(f, value)
	}
	for i, part := range f.Parts {
		eachLeaf(part, value != negates(f, i), visit)
	}
}

func negates(f *pddl.Formula, part int) bool {
	return f.Kind == pddl.Not || f.Kind == pddl.Imply && part == 0
}

func eachChange(effects []*pddl.Effect, visit func(change literal)) {
	for _, effect := range effects {
		if effect.Kind == pddl.Add || effect.Kind == pddl.Delete {
			visit(literal{effect.Atom.Symbol, effect.Kind == pddl.Add})
		}
		eachChange(effect.Parts, visit)
	}
}

// assign gives a role to each region whose entering, or leaving, can give f the value.
func (r *roleFinder) assign(f *pddl.Formula, value bool, onEntering, onLeaving Role) {
	eachLeaf(f, value, func(leaf *pddl.Formula, entering bool) {
		if leaf.Kind != pddl.Inside {
			return
		}
		role, regions := onLeaving, []pddl.ObjectID{leaf.Terms[0].Object}
		if entering {
			role = onEntering
		}
		if variable := leaf.Terms[0].Variable; variable != nil {
			regions = variable.Objects
		}
		for _, region := range regions {
			if r.inside, r.region = leaf, region; r.judge(f).swayed {
				r.roles[region] = max(r.roles[region], role)
			}
		}
	})
}

// judgement is what can be said of a formula without a state.
type judgement struct {
	known, value bool
	// swayed is set if the value may depend on the `inside` in hand.
	swayed bool
}

func (r *roleFinder) judge(f *pddl.Formula) judgement {
	switch f.Kind {
	case pddl.Holds:
		return r.judgeAtom(f.Atom)
	case pddl.Inside, pddl.Compare, pddl.SameObject:
		return judgement{swayed: f == r.inside}
	default: // a quantifier or a negation counts as a connective of one part
		decisive := f.Kind != pddl.And
		whole := judgement{known: true, value: !decisive}
		for i, part := range f.Parts {
			j := r.judge(part)
			if j.known && (j.value != negates(f, i)) == decisive {
				return judgement{known: true, value: decisive}
			}
			whole.known, whole.swayed = whole.known && j.known, whole.swayed || j.swayed
		}
		return whole
	}
}

// judgeAtom knows a fact to be false if nothing adds it and the region is in no such fact at first.
// It takes it as true if nothing deletes it and its other arguments leave no choice.
func (r *roleFinder) judgeAtom(atom pddl.Atom) judgement {
	region := r.inside.Terms[0]
	place := slices.Index(atom.Args, region)
	if place < 0 {
		return judgement{}
	}
	atFirst := r.initial[argument{atom.Symbol, place, r.region}]
	varies := atFirst && slices.ContainsFunc(atom.Args, func(arg pddl.Term) bool {
		return arg != region && arg.Variable != nil && len(arg.Variable.Objects) > 1
	})
	return judgement{known: !varies && !r.caused[literal{atom.Symbol, !atFirst}], value: atFirst}
}
