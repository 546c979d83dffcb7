package route_test

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

const usualClearance = 2e-5

// scatter returns n rectangles, discs and concave polygons that cover about a sixth of a square.
func scatter(random *rand.Rand, n int) (shapes []*geom.Shape, side float64) {
	side = 20 * math.Sqrt(float64(n))
	for i := range n {
		x, y, size := side*random.Float64(), side*random.Float64(), 5+8*random.Float64()
		switch i % 3 {
		case 0:
			shapes = append(shapes, rect(x, y, x+size, y+5+8*random.Float64()))
		case 1:
			shapes = append(shapes, disc(x, y, size/2))
		default:
			shapes = append(shapes, island(random, pt(x, y), size*0.6, 8))
		}
	}
	return shapes, side
}

// island returns a ragged polygon.
func island(random *rand.Rand, centre geom.Point, radius float64, corners int) *geom.Shape {
	outline, phase := make([]geom.Point, corners), 7*random.Float64()
	for i := range outline {
		angle := 2 * math.Pi * float64(i) / float64(corners)
		r := 0.7 + 0.2*math.Sin(5*angle+phase) + 0.08*math.Sin(23*angle) + 2*random.Float64()/float64(corners)
		outline[i] = centre.Add(polar(radius*r, angle))
	}
	return must(geom.NewPolygon(outline))
}

// maze returns the abutting walls of a maze of n by n cells of side 12, closed all round.
func maze(random *rand.Rand, n int) []*geom.Shape {
	side := 12 * float64(n)
	walls := []*geom.Shape{rect(-1, 0, 1, side), rect(0, -1, side, 1)}
	for cell := range n * n {
		x, y := 12*float64(cell%n+1), 12*float64(cell/n+1)
		openRight := y == side || x < side && random.IntN(2) == 0
		if !openRight || x == side {
			walls = append(walls, rect(x-1, y-12, x+1, y))
		}
		if openRight || y == side {
			walls = append(walls, rect(x-12, y-1, x, y+1))
		}
	}
	return walls
}

// staircase returns the outline of a disc as an occupancy grid of that cell size draws it.
func staircase(centre geom.Point, radius, cell float64) *geom.Shape {
	var right, left []geom.Point
	for y := -radius; y < radius-cell/2; y += cell {
		x := cell * math.Ceil(math.Sqrt(radius*radius-(y+cell/2)*(y+cell/2))/cell)
		right = append(right, centre.Add(pt(x, y)), centre.Add(pt(x, y+cell)))
		left = append(left, centre.Add(pt(-x, y)), centre.Add(pt(-x, y+cell)))
	}
	slices.Reverse(left)
	return must(geom.NewPolygon(append(right, left...)))
}

// benchTables times a fresh map, and a table from each zone to each of its nearest neighbours.
func benchTables(b *testing.B, w world, side float64, zones, ports, neighbours int) {
	random, m := rand.New(rand.NewPCG(2, 0)), w.newMap()
	var outlines [][]geom.Point
	for len(outlines) < zones {
		if centre := pt(side*random.Float64(), side*random.Float64()); m.Free(centre) {
			outlines = append(outlines, disc(centre.X, centre.Y, 3).Outline(6.001*math.Pi/float64(ports)))
		}
	}
	pairs := make([][]int, zones)
	for i := range pairs {
		order := random.Perm(zones)
		slices.SortFunc(order, func(j, k int) int {
			return cmp.Compare(outlines[j][0].Distance(outlines[i][0]), outlines[k][0].Distance(outlines[i][0]))
		})
		pairs[i] = order[1 : 1+neighbours]
	}
	b.ReportAllocs()
	for b.Loop() {
		r := w.newMap().NewRouter(b.Context(), nil)
		all := portsAt(r, slices.Concat(outlines...))
		for i, near := range pairs {
			for _, j := range near {
				r.Table(all[i*ports:][:ports], all[j*ports:][:ports])
			}
		}
	}
}

func BenchmarkTables(b *testing.B) {
	for _, c := range []struct {
		name                                string
		obstacles, zones, ports, neighbours int
	}{
		{"NoObstacles", 0, 5, 40, 4},
		{"4Obstacles", 4, 5, 40, 4},
		{"40Obstacles", 40, 5, 40, 4},
		{"500Obstacles8Ports", 500, 200, 8, 10},
		{"500Obstacles40Ports", 500, 200, 40, 10},
		{"5000Obstacles8Ports", 5000, 2000, 8, 10},
	} {
		b.Run(c.name, func(b *testing.B) {
			obstacles, side := scatter(rand.New(rand.NewPCG(1, 0)), c.obstacles)
			benchTables(b, world{obstacles, nil, usualClearance}, max(side, 40), c.zones, c.ports, c.neighbours)
		})
	}
	b.Run("Maze", func(b *testing.B) {
		benchTables(b, world{maze(rand.New(rand.NewPCG(1, 0)), 10), nil, usualClearance}, 120, 5, 40, 4)
	})
	b.Run("Coast", func(b *testing.B) {
		random, w := rand.New(rand.NewPCG(1, 0)), world{clearance: 30}
		for range 25 {
			w.obstacles = append(w.obstacles, island(random, pt(2e4*random.Float64(), 2e4*random.Float64()), 2500, 200))
		}
		benchTables(b, w, 2e4, 12, 8, 11)
	})
	b.Run("OccupancyGrid", func(b *testing.B) {
		random, w := rand.New(rand.NewPCG(1, 0)), world{clearance: 0.3}
		for range 60 {
			w.obstacles = append(w.obstacles, staircase(pt(float64(random.IntN(40)), float64(random.IntN(40))), 1.5, 0.0625))
		}
		benchTables(b, w, 40, 6, 8, 5)
	})
}

func BenchmarkShortest(b *testing.B) {
	obstacles, side := scatter(rand.New(rand.NewPCG(1, 0)), 5000)
	pocket := must(geom.NewPolygon(ring(-90, -90, -30, -90, -30, -30, -90, -30), ring(-80, -80, -40, -80, -40, -40, -60, -70)))
	m := world{append(obstacles, pocket), nil, usualClearance}.newMap()
	start, _ := m.NearestFree(pt(20, 20))
	for name, goal := range map[string]geom.Point{"Near": pt(90, 70), "Across": pt(side, side), "WalledIn": pt(-45, -75)} {
		goal, _ = m.NearestFree(goal)
		b.Run(name+"Cold", func(b *testing.B) {
			for b.Loop() {
				m.NewRouter(b.Context(), nil).Shortest(start, goal)
			}
		})
		b.Run(name+"Warm", func(b *testing.B) {
			r := m.NewRouter(b.Context(), nil)
			r.Shortest(start, goal)
			for b.Loop() {
				r.Shortest(start, goal)
			}
		})
	}
}
