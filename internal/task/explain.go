package task

import (
	"context"
	"math"
	"slices"
	"sync"

	"github.com/mxplan/mxplan/internal/expr"
	"github.com/mxplan/mxplan/internal/pddl"
)

// explainer says why grounding found something impossible. The task no longer has the actions that
// it speaks of, so it works on the model.
type explainer struct {
	*grounder
	chain Chain
	seen  map[string]bool // the facts explained so far
}

func (t *Task) newExplainer(ctx context.Context) *explainer {
	g := newGrounder(ctx, t.Model)
	g.reach()
	g.foldDerived()
	g.numberAtoms(&Task{})
	return &explainer{grounder: g, seen: map[string]bool{}}
}

// ExplainGoal returns the chain of reasons why a goal of which IsNever is true can never hold.
func (t *Task) ExplainGoal(ctx context.Context) Chain {
	x := t.newExplainer(ctx)
	if x.err != nil || x.possible(t.Model.Goal, true) {
		return Chain{Because("the goal can never hold: its conditions are impossible or contradict each other")}
	}
	x.blame(Link{Kind: GoalNeeds}, t.Model.Goal, true)
	return x.chain
}

// Explainer says why facts keep their values. Only one goroutine may use it.
type Explainer struct{ get func() *explainer }

// NewExplainer returns an explainer, which puts off its work until the first question.
func (t *Task) NewExplainer(ctx context.Context) Explainer {
	return Explainer{sync.OnceValue(func() *explainer { return t.newExplainer(ctx) })}
}

// NoAchiever returns the chain of reasons why no action of the task achieves a literal.
func (e Explainer) NoAchiever(l Literal) Chain {
	x := e.get()
	if symbol, objects, found := x.begin(l.Fact()); found {
		x.explainAtom(symbol, objects, l.IsPositive())
	}
	return x.chain
}

// LostAchiever returns the reasons why grounding dropped some achiever of a literal, or nil if that
// names no cause.
func (e Explainer) LostAchiever(l Literal) Chain {
	x := e.get()
	symbol, objects, found := x.begin(l.Fact())
	if !found {
		return nil
	}
	for _, p := range x.providersOf(symbol, objects, l.IsPositive()) {
		if x.chain = nil; p.faults > 0 {
			x.blameProvider(p, negatedText(groundName(x.model, x.model.Predicates[symbol].Name, objects), l.IsPositive()))
			if !x.chain.IsCircular() {
				return x.chain
			}
		}
	}
	return nil
}

// begin starts a new chain, and returns the atom of a fact.
func (x *explainer) begin(f Fact) (symbol int, objects []pddl.ObjectID, found bool) {
	x.chain = nil
	clear(x.seen)
	for symbol, r := range x.predicates {
		for id, atom := range r.atoms {
			if x.err == nil && atom.flips() && atom.index == int(f) {
				return symbol, r.at(id), true
			}
		}
	}
	return 0, nil, false
}

func (x *explainer) say(format string, args ...any) {
	x.add(Because(format, args...))
}

func (x *explainer) add(link Link) { x.chain = append(x.chain, link) }

func negatedText(text string, truth bool) string {
	if truth {
		return text
	}
	return "(not " + text + ")"
}

// culprit returns a test within f that keeps it from having the truth value, and the value that the
// test would need. It leaves the test's variables bound.
func (x *explainer) culprit(f *pddl.Formula, truth bool) (*pddl.Formula, bool) {
	switch f.Kind {
	case pddl.Not:
		return x.culprit(f.Parts[0], !truth)
	case pddl.Holds, pddl.SameObject, pddl.Compare, pddl.Inside, pddl.Touches:
		return f, truth
	default:
		found, needed := f, truth
		x.eachPart(f, truth, func(part *pddl.Formula, truth bool) bool {
			if x.possible(part, truth) {
				return true
			}
			found, needed = x.culprit(part, truth)
			return false
		})
		return found, needed
	}
}

// blame names the part of an impossible formula that is at fault, and goes on to say why.
func (x *explainer) blame(lead Link, whole *pddl.Formula, truth bool) {
	f, truth := x.culprit(whole, truth)
	text := negatedText(x.model.FormulaText(f, x.binding), truth)
	x.add(lead.Needing(text))
	switch {
	case f.Kind == pddl.Holds:
		x.explainAtom(f.Atom.Symbol, slices.Clone(x.objects(f.Atom)), truth)
	case (f.Kind == pddl.Inside || f.Kind == pddl.Touches) && x.shapeless(f) != nil:
		x.say("%s has no shape", x.shapeless(f).Name)
	case x.blameValueless(f.Numbers):
	case f.Kind == pddl.Compare:
		left, _ := x.fixedValue(f.Numbers[0])
		right, _ := x.fixedValue(f.Numbers[1])
		x.say("its sides are %s and %s, and no action that can apply changes them", numberText(left), numberText(right))
	default:
		x.say("that is false whatever happens")
	}
}

// blameValueless names a fluent in the numbers that never has a value, if there is one.
func (x *explainer) blameValueless(numbers []*pddl.Number) bool {
	for n := range pddl.Within[*pddl.Number](numbers...) {
		if value, _ := x.fixedValue(n); n.Kind == pddl.Fluent && math.IsNaN(value) {
			x.say("%s has no value, and no action that can apply assigns it one", x.model.NumberText(n, x.binding))
			return true
		}
	}
	return false
}

// provider is a binding of a schema that has a wanted effect.
type provider struct {
	rule       *rule
	binding    []pddl.ObjectID
	conditions []*pddl.Formula
	faults     int
	// passing is set when a later phase undoes the effect.
	passing bool
}

func (x *explainer) explainAtom(symbol int, objects []pddl.ObjectID, truth bool) {
	text := negatedText(groundName(x.model, x.model.Predicates[symbol].Name, objects), truth)
	if x.seen[text] {
		x.add(Link{Kind: Circular, Aim: text})
		return
	}
	if len(x.seen) >= MaxChain {
		x.say("and so on")
		return
	}
	x.seen[text] = true
	providers := x.providersOf(symbol, objects, truth)
	if len(providers) == 0 {
		x.add(Link{Kind: NoAchiever, Aim: text})
		return
	}
	// The search is depth first, and backs out of a cycle, such as one through an action that undoes
	// another. If every way is one, the first stands.
	var first Chain
	before := len(x.chain)
	for _, p := range providers {
		if x.blameProvider(p, text); !x.chain.IsCircular() {
			return
		}
		if first == nil {
			first = slices.Clone(x.chain[before:])
		}
		x.chain = x.chain[:before]
	}
	x.chain = append(x.chain, first...)
}

// providersOf returns the best binding for each effect that gives an atom a truth value, the nearest
// to applying first.
func (x *explainer) providersOf(symbol int, objects []pddl.ObjectID, truth bool) (providers []provider) {
	for _, r := range x.rules {
		var conditions []*pddl.Formula
		for _, phase := range r.schema.Phases {
			conditions = conjuncts(conditions, phase.Condition)
		}
		for i, phase := range r.schema.Phases {
			eachLiteral(phase.Effects, r.variables, conditions, func(e *pddl.Effect, variables []*pddl.Variable, conditions []*pddl.Formula) {
				if e.Atom.Symbol != symbol || (e.Kind == pddl.Add) != truth {
					return
				}
				if free, fits := x.unify(e.Atom, objects, variables); fits {
					best := provider{faults: math.MaxInt}
					x.findProvider(&best, provider{rule: r, conditions: conditions, passing: undoes(r.schema.Phases[i+1:], e)}, free)
					if best.rule != nil {
						providers = append(providers, best)
					}
				}
			})
		}
	}
	slices.SortStableFunc(providers, func(p, q provider) int { return p.faults - q.faults })
	return providers
}

// blameProvider says why an action does not achieve its aim.
func (x *explainer) blameProvider(best provider, text string) {
	copy(x.binding, best.binding)
	lead := Link{Kind: AchieverNeeds, Actor: groundName(x.model, best.rule.schema.Name, best.binding[:len(best.rule.variables)]), Aim: text}
	if best.rule.kind == axiomRule {
		lead.Actor = "a rule of :derived"
	}
	if i := slices.IndexFunc(best.conditions, func(f *pddl.Formula) bool { return !x.possible(f, true) }); i >= 0 {
		x.blame(lead, best.conditions[i], true)
	} else {
		x.blameAction(lead, best)
	}
}

// undoes reports whether the phases always reverse an add or a delete.
func undoes(phases []pddl.Phase, e *pddl.Effect) bool {
	opposite := pddl.Add + pddl.Delete - e.Kind
	return slices.ContainsFunc(phases, func(phase pddl.Phase) bool {
		return slices.ContainsFunc(phase.Effects, func(later *pddl.Effect) bool {
			return later.Kind == opposite && later.Atom.Symbol == e.Atom.Symbol && slices.Equal(later.Atom.Args, e.Atom.Args)
		})
	})
}

// eachLiteral visits the adds and deletes, each with the variables and conditions that enclose it.
func eachLiteral(effects []*pddl.Effect, variables []*pddl.Variable, conditions []*pddl.Formula,
	visit func(*pddl.Effect, []*pddl.Variable, []*pddl.Formula),
) {
	for _, e := range effects {
		switch e.Kind {
		case pddl.Add, pddl.Delete:
			visit(e, variables, conditions)
		case pddl.When:
			needs := conjuncts(slices.Clone(conditions), e.Condition)
			if e.Earlier != nil {
				needs = conjuncts(needs, e.Earlier)
			}
			eachLiteral(e.Parts, variables, needs, visit)
		case pddl.ForEach:
			eachLiteral(e.Parts, slices.Concat(variables, e.Variables), conditions, visit)
		default:
		}
	}
}

// unify binds the atom's variables to the objects, and returns the variables that stay free.
func (x *explainer) unify(atom pddl.Atom, objects []pddl.ObjectID, variables []*pddl.Variable) (free []*pddl.Variable, fits bool) {
	free = slices.Clone(variables)
	for i, term := range atom.Args {
		if at := slices.Index(free, term.Variable); at >= 0 && slices.Contains(term.Variable.Objects, objects[i]) {
			x.bind(term.Variable, objects[i])
			free = slices.Delete(free, at, at+1)
		} else if at >= 0 || x.object(term) != objects[i] {
			return nil, false
		}
	}
	return free, true
}

// findProvider tries some bindings of the free variables, and keeps the one that comes nearest to
// applying. A fact that nothing changes, or that is being explained, counts most against it.
func (x *explainer) findProvider(best *provider, candidate provider, free []*pddl.Variable) {
	const mostBindings = 20_000
	tried := 0
	x.forEach(free, func() bool {
		candidate.faults = 0
		for _, f := range candidate.conditions {
			switch {
			case x.possible(f, true):
			case f.Kind == pddl.Holds && x.seen[x.model.FormulaText(f, x.binding)]:
				candidate.faults += 100
			case f.Kind == pddl.Holds && !x.predicates[f.Atom.Symbol].raised:
				candidate.faults += 3
			default:
				candidate.faults += 2
			}
		}
		if candidate.faults < best.faults {
			*best = candidate
			best.binding = slices.Clone(x.binding)
		}
		tried++
		return tried < mostBindings
	})
}

// blameAction explains an action that never applies although each of its conditions might hold.
func (x *explainer) blameAction(lead Link, p provider) {
	if p.passing {
		x.add(Link{Kind: AchieverUndoes, Actor: lead.Actor, Aim: lead.Aim})
		return
	}
	x.add(Link{Kind: AchieverBarred, Actor: lead.Actor, Aim: lead.Aim})
	var amounts []*pddl.Number
	for _, phase := range p.rule.schema.Phases {
		for _, e := range phase.Effects {
			if e.Amount != nil {
				amounts = append(amounts, e.Amount)
			}
		}
	}
	if x.blameValueless(amounts) {
		return
	}
	bounds := declaredBounds(p.rule.schema)
	anything := slices.Repeat([]expr.Interval{expr.Everywhere()}, len(x.fluents))
	for _, f := range p.conditions {
		if f.Kind != pddl.Compare {
			continue
		}
		c := x.comparison(f, true)
		if values := c.Expr.Range(anything, bounds); !c.Accepts(values.High) && !c.Accepts(values.Clamp(0)) {
			x.say("%s is out of reach under the bounds on its real parameters", x.model.FormulaText(f, x.binding))
			return
		}
	}
	x.say("its conditions contradict each other, or its effects are undefined or change a fluent twice")
}
