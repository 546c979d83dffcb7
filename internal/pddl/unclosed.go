package pddl

import (
	"cmp"
	"slices"
)

// swallower finds, in a section that lacks a closing parenthesis, the list that most likely took in
// what was meant to follow it. It returns nil if nothing looks amiss.
func swallower(section *node) *node {
	part := innermost(section, hasKeyword)
	scope := cmp.Or(part, section)
	if n := innermost(scope, hasExtraItems); n != nil {
		return n
	}
	if n := innermost(scope, lostItem); n != nil {
		return &n.items[len(n.items)-1]
	}
	return cmp.Or(innermost(scope, hasOutdentedItem), part)
}

// fixedArity returns how many arguments a word of the language takes, or 0 if that is not fixed.
func fixedArity(head string) int {
	_, updates := updateKinds[head]
	_, compares := relations[head]
	switch b := builtIns[head]; {
	case head == "not" || head == "always":
		return 1
	case updates || compares || slices.Contains([]string{"imply", "when", "forall", "exists", "inside", "∈"}, head):
		return 2
	case b.least == b.most:
		return b.least
	default:
		return 0
	}
}

// lostItem reports whether a list is short of an argument, which its last item may have taken.
func lostItem(n *node) bool {
	return len(n.args()) < fixedArity(n.head()) && n.items[len(n.items)-1].isList()
}

// innermost returns the first suspect list that holds no other.
func innermost(n *node, suspect func(*node) bool) *node {
	for i := range n.items {
		if found := innermost(&n.items[i], suspect); found != nil {
			return found
		}
	}
	if len(n.items) > 0 && suspect(n) {
		return n
	}
	return nil
}

// hasExtraItems reports whether a list holds what its first word cannot take.
func hasExtraItems(n *node) bool {
	head, args := n.head(), n.args()
	if arity := fixedArity(head); arity > 0 {
		return len(args) > arity && hasList(args) // a bound such as (<= 0 ?x 1) has three, all words
	}
	_, timed := timing(n)
	_, isBuiltIn := builtIns[head]
	if timed || isBuiltIn || n.isSection() || slices.Contains([]string{"", "and", "or", "polygon", "hole", "preference"}, head) {
		return false
	}
	if len(args) == 1 && slices.Contains(shapeNames, args[0].head()) {
		return false
	}
	return slices.ContainsFunc(args, func(arg node) bool { return arg.isList() && arg.head() != "either" })
}

func hasList(nodes []node) bool {
	return slices.ContainsFunc(nodes, func(n node) bool { return n.isList() })
}

// hasOutdentedItem reports whether the layout puts an item of a list outside the list. It trusts only
// an item that starts a line exactly below the list's parenthesis, as a sibling would.
func hasOutdentedItem(n *node) bool {
	return !n.isSection() && slices.ContainsFunc(n.items, func(item node) bool {
		return item.isList() && item.line > n.line && item.column == n.column
	})
}

// hasKeyword reports whether a list took in a later part of its action, such as `:effect`.
func hasKeyword(n *node) bool {
	return !n.isSection() && slices.ContainsFunc(n.items, func(item node) bool { return item.isKeyword() })
}
