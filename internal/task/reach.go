package task

import (
	"slices"

	"github.com/mxplan/mxplan/internal/pddl"
)

// ruleKind tells which list of the model a rule's schema is from.
type ruleKind uint8

const (
	actionRule ruleKind = iota
	eventRule
	processRule
	timetableRule
	axiomRule
)

var ruleNames = [...]string{actionRule: "action ", eventRule: "event ", processRule: "process ", timetableRule: "the ", axiomRule: "derived predicate "}

// rule finds the bindings under which a schema may apply, deletes ignored.
type rule struct {
	*query  // over the object parameters
	schema  *pddl.Action
	kind    ruleKind
	where   string
	place   int  // among the rules
	due     bool // on the agenda
	found   tuples
	applied int   // how many of found have had their effects recorded
	kept    []int // those of found that survive pruning, in the order of their objects
}

// reach finds the actions and events that may ever apply, and the atoms that they change.
func (g *grounder) reach() {
	m := g.model
	schemas := [][]*pddl.Action{
		actionRule: m.Actions, eventRule: m.Events, processRule: m.Processes, timetableRule: timetableSchema(m), axiomRule: axiomSchemas(m),
	}
	for e := range pddl.Within[*pddl.Effect](slices.Concat(schemas...)...) {
		g.noteSymbol(e)
	}
	for kind, list := range schemas {
		for _, schema := range list {
			r := g.newRule(schema, ruleKind(kind))
			r.place, g.rules = len(g.rules), append(g.rules, r)
		}
	}
	g.agenda = agenda{rules: g.rules, turn: -1}
	for _, r := range g.rules {
		g.agenda.add(r)
	}
	for r := g.agenda.next(); r != nil && g.err == nil; r = g.agenda.next() {
		g.extend(r, g.agenda.turn < len(g.rules))
	}
	g.prune()
}

func (g *grounder) noteSymbol(e *pddl.Effect) {
	switch e.Kind {
	case pddl.When, pddl.ForEach:
	case pddl.Add:
		g.predicates[e.Atom.Symbol].raised = true
	case pddl.Delete:
		g.predicates[e.Atom.Symbol].lowered = true
	default:
		g.functions[e.Atom.Symbol].raised = true
	}
}

func (g *grounder) newRule(schema *pddl.Action, kind ruleKind) *rule {
	r := &rule{schema: schema, kind: kind, where: ruleNames[kind] + schema.Name}
	r.query = g.newQuery(slices.DeleteFunc(slices.Clone(schema.Parameters), func(v *pddl.Variable) bool { return v.Real }))
	r.visit, r.found.arity = func() { g.record(r) }, len(r.variables)
	if g.focus != nil && kind == actionRule {
		r.visit = func() {
			if g.focus.admits(schema, g.binding[:len(r.variables)]) {
				g.record(r)
			}
		}
	}
	// A function that never changes must have a value wherever it is read.
	needValues := func(numbers ...*pddl.Number) {
		for n := range pddl.Within[*pddl.Number](numbers...) {
			if n.Kind == pddl.Fluent && !g.functions[n.Atom.Symbol].raised {
				r.patterns = append(r.patterns, pattern{relation: &g.functions[n.Atom.Symbol], atom: n.Atom})
			}
		}
	}
	for i, phase := range schema.Phases {
		for _, f := range conjuncts(nil, phase.Condition) {
			// A later phase may rely on what an earlier one, or an event between them, adds.
			if f.Kind == pddl.Holds && (i == 0 || !g.predicates[f.Atom.Symbol].raised) {
				r.patterns = append(r.patterns, pattern{relation: &g.predicates[f.Atom.Symbol], atom: f.Atom})
				continue
			}
			needValues(f.Numbers...)
			r.addFilter(f, true)
			if f.Kind == pddl.Exists {
				s := scopeOf(f)
				witnesses := g.newQuery(slices.Concat(r.variables, s.variables))
				g.require(witnesses, s.body, true)
				r.filters[len(r.filters)-1].witnesses = witnesses
			}
		}
		for _, e := range phase.Effects {
			if e.Amount != nil && kind == actionRule {
				needValues(e.Amount)
			}
		}
	}
	return r
}

// extend finds the rule's bindings that use an atom it has not seen, and records their effects.
func (g *grounder) extend(r *rule, first bool) {
	g.begin(r.where)
	if first {
		g.join(r.query, 0)
	}
	for i := range r.patterns {
		p := &r.patterns[i]
		if first && p.relation.raised {
			listen(r, p)
		}
		p.joined = true
		for _, id := range p.fresh {
			g.joinWith(r.query, p, int(id), 1)
		}
		p.joined, p.fresh = false, p.fresh[:0]
	}
	for ; r.applied < r.found.count && g.running(); r.applied++ {
		copy(g.binding, r.found.at(r.applied))
		g.markSchema(r.schema)
	}
}

func (g *grounder) record(r *rule) {
	switch _, added := r.found.add(g.binding[:len(r.variables)]); {
	case !added:
	case r.kind != actionRule:
		g.events++
		g.limit(g.events, maxEvents, "ground events")
	default:
		g.actions++
		g.limit(g.actions, maxActions, "ground actions")
	}
}

func (g *grounder) markSchema(schema *pddl.Action) {
	for _, phase := range schema.Phases {
		g.mark(phase.Effects)
	}
}

// mark records which atoms the effects may change under the binding.
func (g *grounder) mark(effects []*pddl.Effect) {
	for _, e := range effects {
		switch e.Kind {
		case pddl.ForEach:
			g.eachChange(e, func() { g.mark(e.Parts) })
		case pddl.When:
			if g.possible(e.Condition, true) && (e.Earlier == nil || g.possible(e.Earlier, true)) {
				g.mark(e.Parts)
			}
		case pddl.Delete:
			// Only the deletion of an initial fact makes a difference, and those are all known.
			r := &g.predicates[e.Atom.Symbol]
			if id := r.find(g.objects(e.Atom)); id >= 0 {
				r.atoms[id].nextLowered = true
			}
		case pddl.Add:
			g.raise(&g.predicates[e.Atom.Symbol], e.Atom)
		default:
			g.raise(&g.functions[e.Atom.Symbol], e.Atom)
		}
	}
}

func (g *grounder) raise(r *relation, a pddl.Atom) {
	atom, added := r.intern(g.objects(a))
	atom.nextRaised = true
	if added {
		g.announce(r)
		g.atoms++
		g.limit(g.atoms, maxAtoms, "ground facts and fluents")
	}
}

// prune drops the bindings whose conditions are impossible now that each atom is known to change
// or not. That can fix more atoms, so it repeats, but a few rounds find nearly all there is.
func (g *grounder) prune() {
	for _, r := range g.rules {
		r.kept = make([]int, r.found.count)
		for id := range r.kept {
			r.kept[id] = id
		}
		slices.SortFunc(r.kept, func(a, b int) int { return slices.Compare(r.found.at(a), r.found.at(b)) })
	}
	g.siftAgain()
}

func (g *grounder) siftAgain() {
	const rounds = 4
	for round := 0; g.adoptMarks() && round < rounds; round++ {
		g.sift()
	}
}

// sift drops the bindings that cannot apply, and marks what the others change.
func (g *grounder) sift() {
	for _, r := range g.rules {
		r.kept = slices.DeleteFunc(r.kept, func(id int) bool {
			copy(g.binding, r.found.at(id))
			if !g.running() || !g.mayApply(r) {
				return true
			}
			g.markSchema(r.schema)
			return false
		})
	}
}

func (g *grounder) mayApply(r *rule) bool {
	return !slices.ContainsFunc(r.schema.Phases, func(p pddl.Phase) bool { return !g.possible(p.Condition, true) })
}

// adoptMarks replaces the atoms' flags by the latest marks, and reports whether any differ.
func (g *grounder) adoptMarks() bool {
	differ := !g.exact
	g.exact = true
	for _, all := range [][]relation{g.predicates, g.functions} {
		for _, r := range all {
			for i := range r.atoms {
				a := &r.atoms[i]
				differ = differ || a.raised != a.nextRaised || a.initial && a.lowered != a.nextLowered
				a.raised, a.lowered, a.nextRaised, a.nextLowered = a.nextRaised, a.nextLowered, false, false
			}
		}
	}
	return differ
}
