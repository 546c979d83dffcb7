package pddl

import "slices"

// extent is the size of a condition: its parts as written, and with each quantifier taken for all its objects.
type extent struct{ written, ground float64 }

// largestWrittenOut bounds a derived predicate that uses others and is still written out. A chain of such predicates
// would otherwise grow exponentially.
var largestWrittenOut = extent{written: 2000, ground: 100_000}

// groupsOf returns the derived predicates that depend on each other, each group after all that it uses. These are the
// strongly connected components, by Tarjan's algorithm.
func groupsOf(all []*derived) (groups [][]*derived) {
	const done = unlimited
	var stack []*derived
	depths := map[*derived]int{} // from 1, for those on the stack
	var visit func(d *derived) int
	visit = func(d *derived) int {
		if depths[d] > 0 {
			return depths[d]
		}
		stack = append(stack, d)
		depths[d] = len(stack)
		lowest := len(stack)
		for _, u := range d.uses {
			lowest = min(lowest, visit(u.derived))
		}
		if lowest < depths[d] {
			return lowest
		}
		group := slices.Clone(stack[lowest-1:])
		for _, member := range group {
			depths[member] = done
		}
		groups, stack = append(groups, group), stack[:lowest-1]
		return done
	}
	for _, d := range all {
		visit(d)
	}
	return groups
}

// settleGroup decides whether a group is written out, and otherwise makes it the next stratum.
func (l *loader) settleGroup(group []*derived) {
	kept := &Derivation{Stratum: len(l.model.Derivations)}
	for _, d := range group {
		d.kept = kept
	}
	recursive, faulty := false, false
	for _, d := range group {
		faulty = faulty || d.faulty
		for _, u := range d.uses {
			recursive, faulty = recursive || u.kept == kept, faulty || u.faulty
			if u.kept == kept && u.negated {
				faulty = true
				l.rejectNegation(d, u)
			}
		}
	}
	for _, d := range group {
		d.faulty = faulty
	}
	if d := group[0]; faulty || !recursive && l.isSmall(d) {
		d.kept = nil
		return
	}
	for _, d := range group {
		for _, rule := range d.rules {
			kept.Axioms = append(kept.Axioms, l.axiom(d, rule))
		}
	}
	kept.swept = slices.ContainsFunc(kept.Axioms, func(a *Action) bool { return a.Phases[0].Condition.IsSwept() })
	l.model.Derivations = append(l.model.Derivations, kept)
}

func (l *loader) rejectNegation(d *derived, u derivedUse) {
	const rule = "a derived predicate may not depend on its own negation, but "
	if u.derived == d {
		l.errorf(u.at, rule+"%s does here", shorten(d.name))
	} else {
		l.errorf(u.at, rule+"%s negates %s, which depends on it", shorten(d.name), shorten(u.name))
	}
}

func (l *loader) isSmall(d *derived) bool {
	for _, rule := range d.rules {
		size := l.extentOf(rule.template)
		d.size = extent{d.size.written + size.written, d.size.ground + size.ground}
	}
	return len(d.uses) == 0 || d.size.written <= largestWrittenOut.written && d.size.ground <= largestWrittenOut.ground
}

func (l *loader) extentOf(f *Formula) extent {
	size := extent{1, 1}
	if d := l.derived[f.Atom.Symbol]; f.Kind == Holds && d != nil && d.kept == nil {
		return extent{1 + d.size.written, 1 + d.size.ground}
	}
	for range Within[*Number](f.Numbers...) {
		size = extent{size.written + 1, size.ground + 1}
	}
	for _, part := range f.Parts {
		inner := l.extentOf(part)
		size = extent{size.written + inner.written, size.ground + inner.ground}
	}
	for _, v := range f.Variables {
		size.ground *= float64(len(v.Objects))
	}
	return size
}
