package terrain

import (
	"cmp"
	"math"
	"slices"
	"sync"

	"github.com/mxplan/mxplan/internal/geom"
)

// Memory keeps the routes and the tables of finished runs, for later runs on much the same map. Goroutines may share it.
type Memory struct {
	mutex  sync.Mutex
	charts Charts
}

// Charts is what a memory held at one time, the newest first. It never changes.
type Charts []*chart

// chart is what one run found in one terrain, where a route costs its length.
type chart struct {
	obstacles []*geom.Shape
	fences    [][]*geom.Shape
	clearance float64
	tables    map[[2]*Samples][]float64
	corners   map[[2]geom.Point][]geom.Point
	// size is about how many numbers it holds.
	size int
	// index is made when it is first asked for, which most runs never do.
	index func() *chartIndex
}

const (
	// A memory keeps the largest chart and the newest, up to mostCharts and to mostKept numbers, which is 64 MB.
	mostCharts = 8
	mostKept   = 8 << 20
	// storedPerRoute is about how many numbers a route takes.
	storedPerRoute = 16
)

// Charts returns what the memory holds.
func (m *Memory) Charts() Charts {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	return m.charts
}

// Keep takes what an atlas has found. The atlas must not be used again.
func (m *Memory) Keep(a *Atlas) {
	var charts Charts
	for _, t := range a.alike {
		if c := newChart(t, a.Clearance); len(t.Barriers) > 0 && c.size > 0 && c.size <= mostKept {
			charts = append(charts, c)
		}
	}
	m.mutex.Lock()
	defer m.mutex.Unlock()
	if charts = append(charts, m.charts...); len(charts) == 0 {
		return
	}
	// A repair adds little, and many in a row must not push out what a whole solve has found.
	largest := slices.MaxFunc(charts, func(a, b *chart) int { return cmp.Compare(a.size, b.size) })
	room, count := mostKept-largest.size, 1
	m.charts = slices.DeleteFunc(charts, func(c *chart) bool {
		if c == largest {
			return false
		}
		room, count = room-c.size, count+1
		return room < 0 || count > mostCharts
	})
}

func newChart(t *Terrain, clearance float64) *chart {
	c := &chart{obstacles: t.Obstacles, fences: t.Fences, clearance: clearance, tables: t.tables, corners: t.corners}
	c.size, c.index = storedPerRoute*len(c.corners), sync.OnceValue(c.newIndex)
	for _, costs := range c.tables {
		c.size += len(costs)
	}
	return c
}

// chartIndex finds in a chart what another run, with other samples, asks for.
type chartIndex struct {
	obstacles map[geom.Box][]*geom.Shape
	// holders lists the samples that have each point.
	holders map[geom.Point][]holder
	corners map[[2]geom.Point][]geom.Point
}

// holder is some samples, with the position of a point in them.
type holder struct {
	samples *Samples
	at      int
}

func (c *chart) newIndex() *chartIndex {
	x := &chartIndex{obstacles: map[geom.Box][]*geom.Shape{}, holders: map[geom.Point][]holder{}, corners: map[[2]geom.Point][]geom.Point{}}
	for _, shape := range c.obstacles {
		x.obstacles[shape.Box()] = append(x.obstacles[shape.Box()], shape)
	}
	seen := map[*Samples]bool{}
	for pair := range c.tables {
		for _, s := range pair {
			for i := 0; i < len(s.Points) && !seen[s]; i++ {
				x.holders[s.Points[i]] = append(x.holders[s.Points[i]], holder{s, i})
			}
			seen[s] = true
		}
	}
	for ends, corners := range c.corners {
		if len(corners) > 0 { // or else it is quickly found again, or was cut short
			x.corners[nearly(ends[0], ends[1])] = corners
		}
	}
	return x
}

// nearly returns the ends of a route without the drift that the rounding of a plan's steps gives them.
func nearly(from, to geom.Point) [2]geom.Point {
	const scale = 1e7
	round := func(p geom.Point) geom.Point {
		return geom.Point{X: math.Round(p.X * scale), Y: math.Round(p.Y * scale)}
	}
	return [2]geom.Point{round(from), round(to)}
}
