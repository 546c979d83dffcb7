package pddl

import "slices"

// swallower finds, in a section that lacks a closing parenthesis, the list that most likely took in
// what was meant to follow it. It returns nil if nothing looks amiss.
func swallower(section *node) *node {
	for _, suspect := range []func(*node) bool{hasExtraItems, hasOutdentedItem, hasKeyword} {
		if n := innermost(section, suspect); n != nil {
			return n
		}
	}
	return nil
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
	args := n.args()
	switch head := n.head(); head {
	case "not", "always", "sqrt", "abs":
		return len(args) > 1
	case "imply", "when", "forall", "exists", "inside", "∈", "=", "/", "-", "^",
		"assign", "increase", "decrease", "scale-up", "scale-down":
		return len(args) > 2
	case "at", "over":
		if _, timed := timing(n); timed {
			return false
		}
	case "", "and", "or", "+", "*", "polygon", "hole", "preference", "minimize", "maximize":
		return false
	default:
		if _, compares := relations[head]; compares {
			return len(args) > 2 && hasList(args)
		}
		if _, builtIn := builtIns[head]; builtIn || n.isSection() {
			return false
		}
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
