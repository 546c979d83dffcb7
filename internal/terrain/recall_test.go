package terrain

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/catalog"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/hints"
	"github.com/mxplan/mxplan/internal/motion"
	"github.com/mxplan/mxplan/internal/rewrite"
	"github.com/mxplan/mxplan/internal/structure"
	"github.com/mxplan/mxplan/internal/work"
)

// among returns an atlas that recalls some charts, and its terrain of some obstacles.
func among(t *testing.T, obstacles []*geom.Shape, clearance float64, charts Charts) (*Atlas, *Terrain) {
	t.Helper()
	c := &catalog.Catalog{Points: &structure.Points{}, Restated: &rewrite.Restated{Unit: 1}, Scales: &hints.Scales{}}
	a := NewAtlas(t.Context(), c, clearance, new(work.Meter))
	a.Charts = charts
	return a, a.of(&motion.Leg{}, []*structure.Barrier{{Point: &structure.Point{}, Obstacles: obstacles}})
}

func TestWhatIsRecalledIsWhatWouldBeFound(t *testing.T) {
	for seed := range uint64(10) {
		random := rand.New(rand.NewPCG(seed, 0))
		place := func() geom.Point { return geom.Point{X: 100 * random.Float64(), Y: 100 * random.Float64()} }
		var shapes []*geom.Shape
		var points []geom.Point
		for range 30 {
			corner := place()
			shape, _ := geom.NewRect(corner, corner.Add(place().Scale(0.1)))
			shapes, points = append(shapes, shape), append(points, place())
		}
		var memory Memory
		a, first := among(t, shapes[:29], 0.5, nil)
		earlier := &Samples{points[:29]}
		a.Table(first, earlier, earlier)
		for i, from := range points[:29] {
			first.CornersBetween(from, points[i+1])
		}
		memory.Keep(a)

		// An obstacle and a place have come, and one of each has gone.
		samples := &Samples{points[1:]}
		a, recalling := among(t, shapes[1:], 0.5, memory.Charts())
		b, fresh := among(t, shapes[1:], 0.5, nil)
		got, want := a.Table(recalling, samples, samples), b.Table(fresh, samples, samples)
		if !slices.EqualFunc(got, want, func(x, y float64) bool { return x == y || math.Abs(x-y) < 1e-9 }) {
			t.Errorf("seed %d: the tables differ", seed)
		}
		recalled := 0
		for i, from := range points[:29] {
			to := points[i+1]
			if got, want := geom.PathLength(recalling.PathBetween(from, to)), geom.PathLength(fresh.PathBetween(from, to)); math.Abs(got-want) > 1e-9 {
				t.Errorf("seed %d: route %d is %v long, want %v", seed, i, got, want)
			}
			recalled += len(recalling.recalled[0].route(from, to))
		}
		filled := recalling.recalled[0].fill(slices.Repeat([]float64{math.Inf(1)}, len(got)), samples, samples, a.portsOf(recalling, samples).free)
		if recalled == 0 || 3*filled < len(got) {
			t.Errorf("seed %d: only %d corners and %d lengths were recalled", seed, recalled, filled)
		}
		if _, wider := among(t, shapes[:29], 0.6, memory.Charts()); wider.recalled != nil {
			t.Errorf("seed %d: routes of another clearance were recalled", seed)
		}
	}
}

func TestRepairsDoNotPushOutAWholeSolve(t *testing.T) {
	rock, _ := geom.NewDisc(geom.Point{X: 5}, 1)
	var memory Memory
	for run := range 3 * mostCharts {
		a, terrain := among(t, []*geom.Shape{rock}, 0, nil)
		if terrain.CornersBetween(geom.Point{}, geom.Point{X: 10}); run == 0 {
			terrain.CornersBetween(geom.Point{}, geom.Point{X: 20})
		}
		memory.Keep(a)
	}
	if charts := memory.Charts(); len(charts) != mostCharts || len(charts[mostCharts-1].corners) != 2 {
		t.Errorf("%d charts are kept, and the oldest has %d routes", len(charts), len(charts[len(charts)-1].corners))
	}
}
