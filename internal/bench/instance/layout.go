package instance

import (
	"fmt"
	"math/rand/v2"

	"github.com/mxplan/mxplan/internal/geom"
)

// The sides of regions, as in the paper's benchmarks.
const (
	leastSide        = 5
	mostZoneSide     = 20
	mostObstacleSide = 25
)

// rect has whole coordinates. A start position is a rect with no extent.
type rect struct{ x, y, width, height int }

func (r rect) String() string {
	return fmt.Sprintf("(rect %d %d %d %d)", r.x, r.y, r.x+r.width, r.y+r.height)
}

func (r rect) centre() geom.Point {
	return geom.Point{X: float64(r.x) + float64(r.width)/2, Y: float64(r.y) + float64(r.height)/2}
}

func (r rect) touches(o rect) bool {
	return r.x <= o.x+o.width && o.x <= r.x+r.width && r.y <= o.y+o.height && o.y <= r.y+r.height
}

// layout places rectangles on a square map, each at least 1 from every other. The space between
// obstacles is therefore connected.
type layout struct {
	size int
	// cells files each rectangle under its lower corner.
	cells map[[2]int][]rect
	// isFull is set once a rectangle has found no room.
	isFull bool
}

// cellSide exceeds every side, so that rectangles that touch are filed in neighbouring cells.
const cellSide = mostObstacleSide + 1

// place draws sides and a position until they fit, count times.
func (l *layout) place(random *rand.Rand, count int, sides func() (width, height int)) []rect {
	const attempts = 2000
	placed := make([]rect, count)
	for i := 0; i < count && !l.isFull; i++ {
		l.isFull = true
		for range attempts {
			width, height := sides()
			r := rect{random.IntN(l.size - width + 1), random.IntN(l.size - height + 1), width, height}
			if l.isFree(r) {
				cell := [2]int{r.x / cellSide, r.y / cellSide}
				l.cells[cell] = append(l.cells[cell], r)
				placed[i], l.isFull = r, false
				break
			}
		}
	}
	return placed
}

func (l *layout) isFree(r rect) bool {
	for neighbour := range 9 {
		for _, other := range l.cells[[2]int{r.x/cellSide + neighbour%3 - 1, r.y/cellSide + neighbour/3 - 1}] {
			if r.touches(other) {
				return false
			}
		}
	}
	return true
}

func (l *layout) point(random *rand.Rand) geom.Point {
	return l.place(random, 1, func() (int, int) { return 0, 0 })[0].centre()
}

func (l *layout) squares(random *rand.Rand, count int) []rect {
	return l.place(random, count, func() (int, int) {
		side := Range{leastSide, mostZoneSide}.draw(random)
		return side, side
	})
}

func (l *layout) rectangles(random *rand.Rand, count int) []rect {
	sides := Range{leastSide, mostObstacleSide}
	return l.place(random, count, func() (int, int) { return sides.draw(random), sides.draw(random) })
}
