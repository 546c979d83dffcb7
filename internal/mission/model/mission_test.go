package model

import (
	"encoding/json"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// sources takes paths, and points as "X,Y".
func sources(texts ...string) (list []Source) {
	for _, text := range texts {
		s := Source{Path: text}
		var at geom.Point
		if _, err := fmt.Sscanf(text, "%g,%g", &at.X, &at.Y); err == nil {
			s.Given, _ = mapfile.Of(text, []mapfile.Feature{{Name: text, Rings: [][]geom.Point{{at}}}})
		}
		list = append(list, s)
	}
	return list
}

func solve(t testing.TB, request Request) []Route {
	t.Helper()
	m, err := Load(request)
	if err != nil {
		t.Fatal(err)
	}
	if causes := m.Causes(t.Context()); len(causes.Proved) > 0 {
		t.Fatal(causes.Proved)
	}
	problem, err := mxplan.Parse(m.Domain(), m.Problem())
	if err != nil || len(problem.Warnings()) > 0 {
		t.Fatal(err, problem.Warnings())
	}
	result, err := problem.Solve(t.Context(), mxplan.Options{Clearance: m.PlannerClearance(), Threads: 1})
	if err != nil || result.Status != mxplan.Solved {
		t.Fatal(err, result.Reasons)
	}
	routes, _, err := m.Routes(problem, result.Plan)
	if err != nil {
		t.Fatal(err)
	}
	return routes
}

func savePolygons(t *testing.T, rings [][]geom.Point) string {
	t.Helper()
	var polygons [][][][2]float64
	for _, ring := range rings {
		var outline [][2]float64
		for _, p := range ring {
			outline = append(outline, [2]float64{geo.Wrap(p.X, 0), p.Y})
		}
		polygons = append(polygons, [][][2]float64{outline})
	}
	data, _ := json.Marshal(map[string]any{"type": "MultiPolygon", "coordinates": polygons})
	path := filepath.Join(t.TempDir(), "zones.geojson")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return path
}

// gapToBox is the true distance from a place to a small box in degrees. It uses no projection.
func gapToBox(p geom.Point, box geom.Box) float64 {
	x := geo.Wrap(p.X, box.Min.X)
	return geo.Distance(p, geom.Point{X: min(max(x, box.Min.X), box.Max.X), Y: min(max(p.Y, box.Min.Y), box.Max.Y)})
}

// leastGap searches a leg, along which the distance to a box has one minimum, by halving.
func leastGap(a, b geom.Point, middle func(a, b geom.Point) geom.Point, box geom.Box) float64 {
	for range 40 {
		m := middle(a, b)
		left, right := middle(a, m), middle(m, b)
		switch gap := gapToBox(m, box); {
		case gapToBox(left, box) < gap:
			b = m
		case gapToBox(right, box) < gap:
			a = m
		default:
			a, b = left, right
		}
	}
	return gapToBox(a, box)
}

// The zones are boxes that abut, in line with each other. The sites lie on free lanes between them.
func TestRoundedRoutesKeepTheClearance(t *testing.T) {
	for seed, corner := range []geom.Point{{X: -3, Y: 47}, {X: 179.99, Y: -17}, {X: 15, Y: 78}, {X: 179.8, Y: 65}} {
		random := rand.New(rand.NewPCG(uint64(seed), 1))
		step := [...]float64{0.002, 0.05}[seed/2]
		at := func(x, y int) geom.Point { return corner.Add(geom.Point{X: float64(x), Y: float64(y)}.Scale(step)) }
		var boxes []geom.Box
		var rings [][]geom.Point
		for i := range 64 {
			if x, y := i%8, i/8; x%3 != 2 && y%3 != 2 && random.IntN(4) > 0 {
				boxes = append(boxes, geom.BoxOf(at(x, y), at(x+1, y+1)))
				rings = append(rings, []geom.Point{at(x, y), at(x+1, y), at(x+1, y+1), at(x, y+1)})
			}
		}
		request := Request{Starts: []geom.Point{at(-1, -1)}, Avoid: sources(savePolygons(t, rings)), Clearance: 20, Return: true}
		for _, lane := range []int{2, 5, 8} {
			site := at(lane, random.IntN(9)).Add(geom.Point{X: step / 2})
			request.Visit = append(request.Visit, sources(fmt.Sprintf("%.9f,%.9f", site.X, site.Y))...)
		}
		route := solve(t, request)[0]
		least, visits := math.Inf(1), 0
		for i, w := range route[1:] {
			if w.Kind == Visit {
				visits++
			}
			for _, box := range boxes {
				least = min(least, leastGap(route[i].At, w.At, geo.Midway, box), leastGap(route[i].At, w.At, geo.Average, box))
			}
		}
		if least < 20 || least > 20.5 || visits != 3 || route[len(route)-1].At != route[0].At {
			t.Errorf("near %v, the route comes within %.3f m: %v", corner, least, route)
		}
	}
}

// A shortest line between two points of a parallel bows toward the pole, here by 37 m.
func TestALongLegIsHalvedWhereItsCoursesDiffer(t *testing.T) {
	zone := geom.BoxOf(geom.Point{X: 0.29, Y: 59.99}, geom.Point{X: 0.31, Y: 60})
	path := savePolygons(t, [][]geom.Point{{zone.Min, {X: zone.Max.X, Y: zone.Min.Y}, zone.Max, {X: zone.Min.X, Y: zone.Max.Y}}})
	route := solve(t, Request{Starts: []geom.Point{{Y: 60}}, Visit: sources("0.6,60"), Avoid: sources(path), Clearance: 10})[0]
	if len(route) != 3 || gapToBox(route[1].At, zone) < 30 {
		t.Errorf("got %v", route)
	}
}

func bay() Request {
	const folder = "../../../examples/mission/"
	return Request{
		Starts: []geom.Point{{X: -6.1897, Y: 49.2045}}, Visit: sources(folder + "buoys.csv"), Avoid: sources(folder + "bay.geojson"),
		Clearance: 50, Return: true,
	}
}

// The lengths are those that docs/missions.md shows.
func TestBundledExample(t *testing.T) {
	recharging, fleet := bay(), bay()
	recharging.Range, recharging.Recharge = 7000, sources("../../../examples/mission/dock.csv")
	fleet.Starts = append(fleet.Starts, geom.Point{X: -6.1546, Y: 49.2157})
	for longest, request := range map[float64]Request{11186: bay(), 12208: recharging, 6388: fleet} {
		routes := solve(t, request)
		got := slices.MaxFunc(routes, func(a, b Route) int { return int(a.Length() - b.Length()) }).Length()
		if math.Abs(got-longest) > 3 {
			t.Errorf("the longest route is %.0f m, want %.0f", got, longest)
		}
		for _, flight := range routes[0].Flights() {
			if request.Range > 0 && flight.Length() > request.Range {
				t.Errorf("a flight is %.2f m", flight.Length())
			}
		}
	}
}

func TestTheExampleProblemReadsItsMaps(t *testing.T) {
	problem, err := mxplan.Load("../../../examples/mission/pddl/domain.pddl", "../../../examples/mission/pddl/problem.pddl")
	if err != nil || len(problem.Warnings()) > 0 {
		t.Fatal(err, problem.Warnings())
	}
	if result, err := problem.Solve(t.Context(), mxplan.Options{Threads: 1}); err != nil || math.Abs(result.Cost-9542) > 2 {
		t.Errorf("got %v, %v", result.Cost, err)
	}
}

func TestNeedlessLandingsAreDropped(t *testing.T) {
	m, err := Load(Request{Starts: []geom.Point{{}}, Visit: sources("0,0.001"), Range: 350})
	if err != nil {
		t.Fatal(err)
	}
	course := []knot{{kind: Start}}
	for i := range 5 {
		course = append(course, knot{at: geom.Point{X: 100 * float64(i)}, kind: Recharge})
	}
	course = append(course, knot{at: geom.Point{X: 500}, kind: Visit})
	want := []knot{course[0], course[4], course[6]}
	if got := m.newWidener().tidy(0, course); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func BenchmarkBay(b *testing.B) {
	for b.Loop() {
		solve(b, bay())
	}
}
