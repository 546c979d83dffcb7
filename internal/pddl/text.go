package pddl

import (
	"slices"
	"strconv"
	"strings"
)

var (
	connectiveNames = [...]string{And: "and", Or: "or", Not: "not", Imply: "imply", Forall: "forall", Exists: "exists"}
	relationNames   = [...]string{Less: "<", LessOrEqual: "<=", Equal: "=", GreaterOrEqual: ">=", Greater: ">"}
)

// IsSwept reports whether `inside` or `touches` occurs anywhere in the formula, or in the rules of its derived predicates.
func (f *Formula) IsSwept() bool {
	return f.Kind == Inside || f.Kind == Touches || f.Derivation != nil && f.Derivation.swept || slices.ContainsFunc(f.Parts, (*Formula).IsSwept)
}

// FormulaText writes a formula as PDDL, for messages. The binding gives objects by Slot. A variable
// prints by name if its slot is negative or past the end, or if a quantifier in f binds it.
func (m *Model) FormulaText(f *Formula, binding []ObjectID) string {
	p := printer{model: m, binding: slices.Clone(binding)}
	p.formula(f)
	return p.text.String()
}

// NumberText writes a numeric expression as FormulaText writes a formula.
func (m *Model) NumberText(n *Number, binding []ObjectID) string {
	p := printer{model: m, binding: binding}
	p.number(n)
	return p.text.String()
}

// ExpandedText is NumberText with each `sum` and named expression written out.
func (m *Model) ExpandedText(n *Number, binding []ObjectID) string {
	p := printer{model: m, binding: binding, expanded: true}
	p.number(n)
	return p.text.String()
}

// AtomText writes an atom as FormulaText writes a formula. The symbols are m.Predicates or m.Functions.
func (m *Model) AtomText(symbols []Symbol, a Atom, binding []ObjectID) string {
	p := printer{model: m, binding: binding}
	p.application(symbols[a.Symbol].Name, a.Args)
	return p.text.String()
}

type printer struct {
	model   *Model
	binding []ObjectID
	text    strings.Builder
	// given holds the replacements for the variables of the template that is being written.
	given *substitution
	// expanded is set to write what each `sum` and named expression stands for.
	expanded bool
}

func (p *printer) write(texts ...string) {
	for _, text := range texts {
		p.text.WriteString(text)
	}
}

func (p *printer) formula(f *Formula) {
	if f.Written != nil {
		f = &Formula{Kind: Holds, Atom: *f.Written}
	}
	switch f.Kind {
	case Holds:
		p.application(p.model.Predicates[f.Atom.Symbol].Name, f.Atom.Args)
	case SameObject:
		p.application("=", f.Terms)
	case Compare:
		p.operation(relationNames[f.Relation], f.Numbers)
	case Touches:
		p.touches(f)
	case Inside:
		p.write("(inside (")
		p.number(f.Numbers[0])
		p.write(" ")
		p.number(f.Numbers[1])
		p.write(") ", p.term(f.Terms[0]), ")")
	default:
		p.write("(", connectiveNames[f.Kind])
		if f.Kind == Forall || f.Kind == Exists {
			p.quantified(f.Variables)
		}
		for _, part := range f.Parts {
			p.write(" ")
			p.formula(part)
		}
		p.write(")")
	}
}

func (p *printer) quantified(variables []*Variable) {
	p.write(" (")
	for i, v := range variables {
		if i > 0 {
			p.write(" ")
		}
		p.write(v.Name, " - ", v.Type)
		if v.Slot < len(p.binding) {
			p.binding[v.Slot] = -1
		}
	}
	p.write(")")
}

func (p *printer) number(n *Number) {
	switch entry := p.given.find(n.Variable); {
	case entry != nil:
		p.template(entry.number.Number, nil)
	case n.spelling != nil && !p.expanded:
		p.template(n.spelling.template, n.spelling.given)
	case n.shorthand != nil:
		p.shorthand(n)
	case n.Kind == Sum && len(n.Args) == 1:
		p.number(n.Args[0])
	default:
		p.plainNumber(n)
	}
}

func (p *printer) template(n *Number, given *substitution) {
	outer := p.given
	p.given = given
	p.number(n)
	p.given = outer
}

func (p *printer) shorthand(n *Number) {
	terms, numbers := n.Atom.Args, n.Args
	d := n.shorthand.definition
	if d == nil {
		p.write("(sum")
		p.quantified(n.shorthand.variables)
		p.write(" ")
		p.number(numbers[0])
		p.write(")")
		return
	}
	p.write("(", d.name)
	for _, v := range d.parameters {
		if p.write(" "); v.Real {
			p.number(numbers[0])
			numbers = numbers[1:]
		} else {
			p.write(p.term(terms[0]))
			terms = terms[1:]
		}
	}
	p.write(")")
}

func (p *printer) plainNumber(n *Number) {
	switch n.Kind {
	case Literal:
		p.write(numberText(n.Value))
	case Fluent:
		p.application(p.model.Functions[n.Atom.Symbol].Name, n.Atom.Args)
	case Parameter:
		p.write(n.Variable.Name)
	case TotalTime:
		p.write("(total-time)")
	case Sum:
		p.operation("+", n.Args)
	case Minus:
		p.operation("-", n.Args)
	case Call:
		p.operation(n.Op.String(), n.Args)
	}
}

// numberText gives the shortest text that reads back as v, with an exponent only where it is huge or tiny.
func numberText(v float64) string {
	if size := max(v, -v); size >= 1e15 || size > 0 && size < 1e-9 {
		return strconv.FormatFloat(v, 'g', -1, 64)
	}
	return strconv.FormatFloat(v, 'f', -1, 64)
}

func (p *printer) operation(name string, args []*Number) {
	p.write("(", name)
	for _, arg := range args {
		p.write(" ")
		p.number(arg)
	}
	p.write(")")
}

func (p *printer) application(name string, args []Term) {
	p.write("(", name)
	for _, arg := range args {
		p.write(" ", p.term(arg))
	}
	p.write(")")
}

func (p *printer) term(t Term) string {
	t = p.given.apply(t)
	object := t.Object
	if v := t.Variable; v != nil {
		if v.Slot >= len(p.binding) || p.binding[v.Slot] < 0 {
			return v.Name
		}
		object = p.binding[v.Slot]
	}
	return p.model.Objects[object].Name
}
