package pddl

import "iter"

// Node is a part of a model's tree: a *Model, *Action, *Formula, *Effect or *Number.
type Node interface {
	// walk visits the node and then all within it, and reports whether visit always returned true.
	walk(visit func(Node) bool) bool
}

// Within yields the nodes of the type T in some trees, each before its parts and the roots included.
// For instance, Within[*Effect](model) is every effect of every action, event, process, axiom and timed literal.
func Within[T, Root Node](roots ...Root) iter.Seq[T] {
	return func(yield func(T) bool) {
		walkAll(roots, func(n Node) bool {
			found, isWanted := n.(T)
			return !isWanted || yield(found)
		})
	}
}

func walkAll[T Node](nodes []T, visit func(Node) bool) bool {
	for _, n := range nodes {
		if !n.walk(visit) {
			return false
		}
	}
	return true
}

func (m *Model) walk(visit func(Node) bool) bool {
	return visit(m) && walkAll(m.Timetable, visit) && walkAll(m.Actions, visit) && walkAll(m.Events, visit) && walkAll(m.Processes, visit) &&
		walkAll(m.Derivations, visit) && walkAll(m.Always, visit) && m.Goal.walk(visit) && m.Metric.walk(visit)
}

func (d *Derivation) walk(visit func(Node) bool) bool { return walkAll(d.Axioms, visit) }

func (t TimedLiteral) walk(visit func(Node) bool) bool { return t.Effect.walk(visit) }

func (a *Action) walk(visit func(Node) bool) bool {
	goesOn := visit(a)
	for _, phase := range a.Phases {
		goesOn = goesOn && phase.Condition.walk(visit) && walkAll(phase.Effects, visit)
	}
	return goesOn
}

func (f *Formula) walk(visit func(Node) bool) bool {
	return f == nil || visit(f) && walkAll(f.Numbers, visit) && walkAll(f.Parts, visit)
}

func (e *Effect) walk(visit func(Node) bool) bool {
	return visit(e) && e.Condition.walk(visit) && e.Amount.walk(visit) && walkAll(e.Parts, visit)
}

func (n *Number) walk(visit func(Node) bool) bool {
	return n == nil || visit(n) && walkAll(n.Args, visit)
}
