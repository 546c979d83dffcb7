package mapfile

import (
	"fmt"
	"slices"

	"github.com/mxplan/mxplan/internal/geom"
)

// maxSides limits the upright sides between a free cell and a blocked one.
const maxSides = 2_000_000

// grid tells which cells are blocked. Its rows run from the top, as a picture's do.
type grid struct {
	width, height int
	cells         []bool
}

// blocked counts y from the bottom. Everything beyond the grid is free.
func (g *grid) blocked(x, y int) bool {
	return 0 <= x && x < g.width && 0 <= y && y < g.height && g.cells[(g.height-1-y)*g.width+x]
}

// tracer follows the borders of the blocked cells.
type tracer struct {
	*grid
	// sides holds y*(width+1) + x, in order, for each upright side at the left of cell (x, y) that
	// parts free from blocked. So they come in pairs, round each run of blocked cells.
	sides []int
	// patch holds, for each side, the number from 1 of the patch that it borders, once it is traced.
	patch []int
}

// trace returns the exact outline and holes of each patch of blocked cells, in cells.
func (g *grid) trace() ([][][]geom.Point, error) {
	t := tracer{grid: g}
	for y := range g.height {
		for x := range g.width + 1 {
			if g.blocked(x-1, y) == g.blocked(x, y) {
				continue
			}
			if len(t.sides) == maxSides {
				return nil, fmt.Errorf("the obstacles have more edges than the limit of %d", maxSides)
			}
			t.sides = append(t.sides, y*(g.width+1)+x)
		}
	}
	t.patch = make([]int, len(t.sides))
	// The scan meets an outline first at the start of a run, and a hole at the end of one.
	var patches [][][]geom.Point
	for i, side := range t.sides {
		x, y := side%(g.width+1), side/(g.width+1)
		switch {
		case t.patch[i] != 0:
		case i%2 == 0:
			patches = append(patches, [][]geom.Point{t.ring(x, y+1, -1, len(patches)+1)})
		default:
			owner := t.patch[i-1]
			patches[owner-1] = append(patches[owner-1], t.ring(x, y, 1, owner))
		}
	}
	return patches, nil
}

// ring walks from a corner of the grid, first up (1) or down (-1), with blocked cells on its left.
func (t *tracer) ring(startX, startY, up, patch int) (corners []geom.Point) {
	x, y, dx, dy := startX, startY, 0, up
	for {
		if dx == 0 {
			side, _ := slices.BinarySearch(t.sides, min(y, y+dy)*(t.width+1)+x)
			t.patch[side] = patch
		}
		x, y = x+dx, y+dy
		// A cell touches the corner on the diagonal (u, v), each ±1.
		touching := func(u, v int) bool { return t.blocked(x+(u-1)/2, y+(v-1)/2) }
		if left := touching(dx-dy, dy+dx); !left || touching(dx+dy, dy-dx) {
			corners = append(corners, geom.Point{X: float64(x), Y: float64(y)})
			if dx, dy = -dy, dx; left {
				dx, dy = -dx, -dy
			}
		}
		if x == startX && y == startY && dy == up {
			return corners
		}
	}
}
