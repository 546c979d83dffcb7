package pddl

import "slices"

var relations = map[string]Relation{"<": Less, "<=": LessOrEqual, "=": Equal, ">=": GreaterOrEqual, ">": Greater}

// formula reads a condition.
func (l *loader) formula(n *node) *Formula {
	if !l.hasRoom(n) {
		return &l.noFormula
	}
	f := &Formula{Kind: And, At: l.position(n)}
	head, args := n.head(), n.args()
	relation, compares := relations[head]
	switch {
	case n.isEmpty():
	case compares:
		l.comparison(f, n, relation)
	case l.isFact(n):
		if atom, sound := l.atom(&l.predicates, n); sound {
			f.Kind, f.Atom = Holds, atom
			l.resolveDerived(f, n)
		}
	case head == "and":
		f.Parts = l.formulas(args)
	case head == "or":
		f.Kind, f.Parts = Or, l.formulas(args)
	case head == "not":
		if l.hasArgs(n, 1) {
			f.Kind, f.Parts = Not, l.formulas(args)
		}
	case head == "imply":
		if l.hasArgs(n, 2) {
			f.Kind, f.Parts = Imply, l.formulas(args)
		}
	case head == "forall" || head == "exists":
		l.quantify(n, func(variables []*Variable, body *node) {
			f.Kind, f.Variables, f.Parts = Forall, variables, []*Formula{l.formula(body)}
			if head == "exists" {
				f.Kind = Exists
			}
		})
	case head == "inside" && len(args) == 1 && args[0].isList() && (len(l.areas) > 0 || l.domain.lostAny(":region")):
		l.insideArea(f, &args[0])
	case l.inArea != nil && slices.Contains(areaForms, head):
		l.areaForm(f, n)
	case head == "inside" || head == "∈":
		l.inside(f, n)
	case head == "touches":
		l.touches(f, n)
	case head == "placed" && !l.predicates.has(head):
		l.errorf(n.place, "%s is a shape, and belongs within (touches SHAPE SHAPE)", placedForm)
	default:
		l.explainBadFact(n, "a condition", "and", "or", "not", "imply", "forall", "exists", "inside", "touches", "<=", ">=", "=")
	}
	return f
}

func (l *loader) formulas(nodes []node) []*Formula { return readEach(nodes, l.formula) }

// isFact reports whether n applies a declared predicate. A predicate may share its name with a keyword
// such as `at` or `inside`, since its arguments are never lists.
func (l *loader) isFact(n *node) bool {
	name, args := split(n)
	return l.predicates.has(name.text) && !hasList(args)
}

var refusedForms = map[string]string{
	"preference":      "preferences",
	"is-violated":     "preferences (is-violated)",
	"oneof":           "nondeterministic outcomes (oneof)",
	"unknown":         "unknown facts (unknown)",
	"probabilistic":   "probabilistic outcomes (probabilistic)",
	"sometime":        "`sometime` constraints",
	"within":          "`within` constraints",
	"at-most-once":    "`at-most-once` constraints",
	"sometime-after":  "`sometime-after` constraints",
	"sometime-before": "`sometime-before` constraints",
	"always-within":   "`always-within` constraints",
	"hold-during":     "`hold-during` constraints",
	"hold-after":      "`hold-after` constraints",
}

// explainBadFact says why n, which stands where a fact or one of the keywords could, is neither.
func (l *loader) explainBadFact(n *node, wanted string, keywords ...string) {
	name, args := split(n)
	_, timed := timing(n)
	_, updates := updateKinds[name.text]
	_, compares := relations[name.text]
	switch {
	case refusedForms[name.text] != "" && hasList(args):
		l.refuse(n.place, refusedForms[name.text])
	case timed:
		l.errorf(n.place, "(%s %s ...) belongs at the top of a durative action's :condition or :effect", *name, args[0])
	case l.predicates.has(name.text):
		l.atom(&l.predicates, n)
	case name.isList() || name.isVariable() || !n.isList() || updates || compares ||
		slices.Contains(connectiveNames[:], name.text) || name.text == "when" || name.text == "always":
		l.expected(n, wanted)
	case l.functions.has(name.text):
		l.errorf(name.place, "%s is a function, but %s is expected here", *name, wanted)
	case l.domain.lostAny(":derived", ":axiom"):
		// The name may be that of a derived predicate whose rule could not be read.
	default:
		l.unknown(name, "predicate", func() []string { return append(l.predicates.names(), keywords...) })
	}
}

func (l *loader) comparison(f *Formula, n *node, relation Relation) {
	if !l.hasArgs(n, 2) {
		return
	}
	left, right := &n.items[1], &n.items[2]
	if relation != Equal || !l.comparesObjects(left, right) {
		f.Kind, f.Relation, f.Numbers = Compare, relation, l.numbers(n.args())
		return
	}
	a, _ := l.term(left)
	b, _ := l.term(right)
	f.Kind, f.Terms = SameObject, []Term{a, b}
}

// comparesObjects decides what `=` means. A word may name both an object and a number or a function.
func (l *loader) comparesObjects(left, right *node) bool {
	isObject := func(n *node) bool {
		_, named := l.objects[n.text]
		b := l.scope[n.text]
		return named || b != nil && !b.Real
	}
	isOnlyObject := func(n *node) bool {
		return isObject(n) && !l.functions.has(n.text) && !looksNumeric(n.text)
	}
	return isObject(left) && isObject(right) || isOnlyObject(left) || isOnlyObject(right)
}

func (l *loader) inside(f *Formula, n *node) {
	args := n.args()
	if len(args) != 2 || len(args[0].items) != 2 {
		l.errorf(n.place, "expected (inside (X Y) REGION), where X and Y are numeric expressions")
		return
	}
	point := l.numbers(args[0].items)
	if region, found := l.term(&args[1]); found {
		f.Kind, f.Numbers, f.Terms = Inside, point, []Term{region}
	}
}
