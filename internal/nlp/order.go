package nlp

import (
	"cmp"
	"slices"

	"github.com/mxplan/mxplan/internal/expr"
)

// wideBand is the mean row length from which a better order of the variables is worth seeking.
const wideBand = 10

// ordering numbers the rows of the Newton matrix.
type ordering struct {
	row []int32 // of each variable
	// cliques lists the nodes whose variables all meet in the matrix.
	cliques []Term
	// The cliques of variable v are members[starts[v]:starts[v+1]].
	starts, members, order []int32
	placed, opened         []bool
}

// layOutMatrix orders the variables as they were made, which suits one chain. Where that leaves
// the band wide, as when several chains take turns, it tries a reverse Cuthill-McKee order too, and one
// chain after another.
func (c *calculus) layOutMatrix() {
	c.cliques = c.cliques[:0]
	for _, t := range c.live {
		if c.nodes[t].op != expr.Linear {
			c.cliques = append(c.cliques, t)
		}
	}
	for _, k := range c.constraints {
		c.cliques = append(c.cliques, k.term)
	}
	made := c.union[:0]
	for i := range c.variables {
		made = append(made, int32(i))
	}
	slices.SortStableFunc(made, func(a, b int32) int { return cmp.Compare(c.variables[a].after, c.variables[b].after) })
	c.union = made
	best, least := made, c.adopt(made)
	try := func(order []int32) {
		if size := c.adopt(order); size < least {
			best, least = order, size
		}
	}
	if least > wideBand*len(made) {
		try(c.reverseBreadthFirst(made))
		if slices.ContainsFunc(c.variables, func(v variable) bool { return v.chain != 0 }) {
			try(slices.SortedStableFunc(slices.Values(made), func(a, b int32) int { return cmp.Compare(c.variables[a].chain, c.variables[b].chain) }))
		}
		c.adopt(best)
	}
	c.matrix.layOut()
}

// adopt numbers the rows in the given order of variables, and returns the size of the skyline.
func (c *calculus) adopt(order []int32) (size int) {
	c.row, c.matrix.first = resize(c.row, len(order)), resize(c.matrix.first, len(order))
	for row, v := range order {
		c.row[v], c.matrix.first[row] = int32(row), int32(row)
	}
	for _, t := range c.cliques {
		support, least := c.supportOf(&c.nodes[t]), int32(len(order))
		for _, v := range support {
			least = min(least, c.row[v])
		}
		for _, v := range support {
			c.matrix.first[c.row[v]] = min(c.matrix.first[c.row[v]], least)
		}
	}
	for row, first := range c.matrix.first {
		size += row - int(first) + 1
	}
	return size
}

// reverseBreadthFirst is reverse Cuthill-McKee without the sorting by degree.
func (c *calculus) reverseBreadthFirst(made []int32) []int32 {
	c.listCliques()
	c.order, c.placed, c.opened = resize(c.order, len(made)), resize(c.placed, len(made)), resize(c.opened, len(c.cliques))
	order, placed, opened := c.order[:0], c.placed, c.opened
	place := func(v int32) {
		if !placed[v] {
			order, placed[v] = append(order, v), true
		}
	}
	for _, root := range made {
		next := len(order)
		place(root)
		for ; next < len(order); next++ {
			for _, clique := range c.members[c.starts[order[next]]:c.starts[order[next]+1]] {
				if !opened[clique] {
					opened[clique] = true
					for _, v := range c.supportOf(&c.nodes[c.cliques[clique]]) {
						place(v)
					}
				}
			}
		}
	}
	slices.Reverse(order)
	return order
}

// listCliques sorts the cliques by their variables, by counting.
func (c *calculus) listCliques() {
	c.starts = resize(c.starts, len(c.variables)+1)
	for _, t := range c.cliques {
		for _, v := range c.supportOf(&c.nodes[t]) {
			c.starts[v]++
		}
	}
	for v := range c.variables {
		c.starts[v+1] += c.starts[v]
	}
	c.members = resize(c.members, int(c.starts[len(c.variables)]))
	for i, t := range slices.Backward(c.cliques) {
		for _, v := range c.supportOf(&c.nodes[t]) {
			c.starts[v]--
			c.members[c.starts[v]] = int32(i)
		}
	}
}
