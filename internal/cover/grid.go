package cover

import (
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// A grid has about perCell points in a cell, or one cell if it has no more than fewPoints.
const perCell, fewPoints = 3, 48

// grid finds the nearest of a changing set of ends.
type grid struct {
	origin        geom.Point
	side          float64
	columns, rows int
	cells         [][]mark
}

type mark struct {
	at  geom.Point
	end end
}

// neighbour is an end, with a measure of how far it is.
type neighbour struct {
	end end
	gap float64
}

func newGrid(marks []mark) *grid {
	box := geom.BoxOf(marks[0].at)
	for _, m := range marks {
		box = box.Union(geom.BoxOf(m.at))
	}
	size, share := box.Size(), perCell/float64(len(marks))
	g := &grid{origin: box.Min, side: max(math.Sqrt(size.X*size.Y*share), max(size.X, size.Y)*share, hairline), columns: 1, rows: 1}
	if len(marks) > fewPoints {
		g.columns, g.rows = 1+int(size.X/g.side), 1+int(size.Y/g.side)
	}
	g.cells = make([][]mark, g.columns*g.rows)
	for _, m := range marks {
		g.add(m)
	}
	return g
}

func (g *grid) cellOf(p geom.Point) (x, y int) {
	return min(max(int((p.X-g.origin.X)/g.side), 0), g.columns-1), min(max(int((p.Y-g.origin.Y)/g.side), 0), g.rows-1)
}

func (g *grid) add(m mark) {
	x, y := g.cellOf(m.at)
	g.cells[y*g.columns+x] = append(g.cells[y*g.columns+x], m)
}

func (g *grid) remove(m mark) {
	x, y := g.cellOf(m.at)
	cell := &g.cells[y*g.columns+x]
	i := slices.Index(*cell, m)
	*cell = slices.Delete(*cell, i, i+1)
}

// nearest fills a list, up to its capacity, with the ends nearest to a mark, but for its own and one other. Their gaps are
// squared distances.
func (g *grid) nearest(list []neighbour, to mark, other end) []neighbour {
	list = list[:0]
	midX, midY := g.cellOf(to.at)
	for ring := range max(g.columns, g.rows) {
		if searched := float64(ring-1) * g.side; ring > 0 && len(list) == cap(list) && list[len(list)-1].gap <= searched*searched {
			break
		}
		for y := max(midY-ring, 0); y <= min(midY+ring, g.rows-1); y++ {
			step := 2 * ring
			if y == midY-ring || y == midY+ring {
				step = 1
			}
			for x := midX - ring; x <= midX+ring; x += step {
				if x < 0 || x >= g.columns {
					continue
				}
				for _, m := range g.cells[y*g.columns+x] {
					if d := m.at.Sub(to.at); m.end != to.end && m.end != other {
						list = ranked(list, neighbour{m.end, d.Dot(d)})
					}
				}
			}
		}
	}
	return list
}

// ranked inserts into a sorted list, which loses its last if it is full.
func ranked(list []neighbour, n neighbour) []neighbour {
	if len(list) < cap(list) {
		list = append(list, n)
	} else if n.gap >= list[len(list)-1].gap {
		return list
	}
	i := len(list) - 1
	for ; i > 0 && list[i-1].gap > n.gap; i-- {
		list[i] = list[i-1]
	}
	list[i] = n
	return list
}
