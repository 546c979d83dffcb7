package mission_test

import (
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/mission"
)

var firstSeed, seeds = flag.Int("first-seed", 0, "of the random missions"), flag.Int("seeds", 24, "the number of random missions")

// On the equator, degrees scale to metres with no projection.
const metresEast, metresNorth = 111319.49, 110574.28

func degrees(x, y float64) mission.Point {
	return mission.Point{X: 10 + x/metresEast, Y: y / metresNorth}
}

func metres(p mission.Point) geom.Point {
	return geom.Point{X: (p.X - 10) * metresEast, Y: p.Y * metresNorth}
}

func spot(x, y float64) mission.Shape { return mission.Shape{Points: []mission.Point{degrees(x, y)}} }

func layer(shapes ...mission.Shape) []mission.Layer { return []mission.Layer{{Shapes: shapes}} }

func polygon(xy ...float64) mission.Shape {
	shape := mission.Shape{Closed: true}
	for pair := range slices.Chunk(xy, 2) {
		shape.Points = append(shape.Points, degrees(pair[0], pair[1]))
	}
	return shape
}

// star returns a polygon whose corners are from inner to outer metres from a centre.
func star(random *rand.Rand, x, y, inner, outer float64) mission.Shape {
	var xy []float64
	corners, turn := 4+random.IntN(5), random.Float64()
	for i := range corners {
		sin, cos := math.Sincos(2 * math.Pi * (turn + float64(i)/float64(corners)))
		radius := inner + (outer-inner)*random.Float64()
		xy = append(xy, x+radius*cos, y+radius*sin)
	}
	return polygon(xy...)
}

// randomSpec keeps its starts, pads and sites outside the ring in which zones lie.
func randomSpec(random *rand.Rand) mission.Spec {
	between := func(low, high float64) float64 { return low + (high-low)*random.Float64() }
	maybe := func(odds int, value float64) float64 { return value * float64(1-min(1, random.IntN(odds))) }
	around := func(low, high float64) (x, y float64) {
		sin, cos := math.Sincos(between(0, 2*math.Pi))
		radius := between(low, high)
		return radius * cos, radius * sin
	}
	seconds := func(s float64) time.Duration { return time.Duration(s * float64(time.Second)) }
	s := mission.Spec{
		Speed: between(5, 12), Altitude: maybe(2, 40), Clearance: maybe(2, 3), Margin: maybe(3, 10), Return: random.IntN(2) == 0,
		TurnRadius: maybe(3, between(3, 18)), Acceleration: maybe(2, between(1, 3)), Wind: mission.Wind{Speed: maybe(2, between(0, 3)), From: between(0, 360)},
	}
	for range 1 + random.IntN(2)*random.IntN(3) {
		s.Vehicles = append(s.Vehicles, mission.Vehicle{Start: degrees(around(220, 250))})
	}
	if !s.Return && random.IntN(2) == 0 {
		s.End = new(degrees(around(220, 250)))
	}
	for range random.IntN(6) {
		x, y := around(70, 160)
		zone := star(random, x, y, 10, 40)
		if random.IntN(3) == 0 {
			zone = spot(x, y)
			zone.Radius = between(5, 30)
		}
		s.Avoid = append(s.Avoid, layer(zone)...)
	}
	if random.IntN(2) == 0 {
		fence := spot(0, 0)
		if fence.Radius = 330; random.IntN(2) == 0 {
			fence = polygon(-330, -330, 330, -330, 330, 330, 0, 310, -330, 330)
		}
		s.Within = layer(fence)
	}
	if random.IntN(4) > 0 {
		s.Cover, s.Swath = layer(star(random, 0, 0, 80, 300)), between(20, 50)
		if random.IntN(4) == 0 {
			s.Cover = layer(mission.Shape{Points: star(random, 0, 0, 100, 280).Points})
			s.CorridorWidth = maybe(2, 2.5*s.Swath)
		}
	}
	s.Capacity = maybe(4, 10)
	for i := range max(random.IntN(2)*random.IntN(8), 4-4*len(s.Cover)) {
		site := spot(around(220, 260))
		site.Name, site.Radius, site.Dwell, site.Demand = fmt.Sprint("site ", i), maybe(3, 15), seconds(maybe(3, 20)), s.Capacity*between(0, 0.5)
		if random.IntN(5) == 0 {
			site.Open = seconds(between(1, 1500))
			site.Close = site.Open + seconds(between(400, 900))
		}
		s.Visit = append(s.Visit, layer(site)...)
	}
	if random.IntN(2) == 0 || s.Capacity > 0 {
		s.Endurance, s.Reserve, s.SwapTime = seconds(between(550, 900)), maybe(2, 0.2), seconds(maybe(2, 60))
		s.Range, s.Charge = maybe(3, 2500), maybe(4, 0.7)
		s.Recharge = layer(mission.Shape{Points: []mission.Point{s.Vehicles[0].Start}}, spot(around(220, 250)))
		s.Recharge[0].Shapes[1].Radius = maybe(2, 10)
	}
	s.Airborne = random.IntN(6) == 0
	return s
}

func shapeOf(t *testing.T, s mission.Shape) *geom.Shape {
	t.Helper()
	var ring []geom.Point
	for _, p := range s.Points {
		ring = append(ring, metres(p))
	}
	shape, err := geom.NewDisc(ring[0], s.Radius)
	if s.Closed {
		shape, err = geom.NewPolygon(ring)
	}
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func solve(t testing.TB, spec mission.Spec, effort mxplan.Effort) *mission.Solution {
	t.Helper()
	m, err := mission.Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	result, err := m.Solve(t.Context(), mxplan.Options{Effort: effort, Threads: 1})
	if err != nil || result.Status != mxplan.Solved {
		t.Fatalf("%v: %v %v", result.Status, result.Reasons, err)
	}
	solution, err := m.Decode(result.Plan)
	if err != nil {
		t.Fatal(err)
	}
	return solution
}

// TestRandomMissionsKeepEveryRule measures the rounded routes with none of the planner's own arithmetic.
func TestRandomMissionsKeepEveryRule(t *testing.T) {
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			t.Parallel()
			spec, effort := randomSpec(rand.New(rand.NewPCG(uint64(seed), 1))), mxplan.FirstPlan
			if *firstSeed > 0 && seed%4 == 0 {
				effort = mxplan.UntilSettled
			}
			solution := solve(t, spec, effort)
			var all []mission.Waypoint
			for _, route := range solution.Routes() {
				checkCourse(t, spec, route.Waypoints)
				checkFlights(t, spec, route)
				all = append(all, route.Waypoints...)
			}
			checkSites(t, spec, all)
			if len(spec.Cover) > 0 && spec.Cover[0].Shapes[0].Closed {
				checkCoverage(t, spec, all, solution.Coverage())
			}
		})
	}
}

func checkCourse(t *testing.T, spec mission.Spec, route []mission.Waypoint) {
	t.Helper()
	var corners []geom.Point
	for i, w := range route {
		at := metres(w.At)
		for _, zone := range spec.Avoid {
			if len(shapeOf(t, zone.Shapes[0]).Spans(metres(route[max(i-1, 0)].At), at, spec.Clearance, nil)) > 0 {
				t.Errorf("the leg to %v is too near a zone", at)
			}
		}
		if corners = slices.Compact(append(corners, at)); len(corners) > 2 && spec.TurnRadius > 0 {
			a, b := corners[len(corners)-3], corners[len(corners)-2]
			radius := a.Distance(b) * b.Distance(at) * a.Distance(at) / (2 * math.Abs(b.Sub(a).Cross(at.Sub(b))))
			if radius < spec.TurnRadius || b.Sub(a).Unit().Dot(at.Sub(b).Unit()) < 0.5 {
				t.Errorf("the turn by %v, %v and %v has a radius of %.2f m, not %.2f m", a, b, at, radius, spec.TurnRadius)
			}
		}
		if w.Kind == mission.Recharge {
			corners = []geom.Point{at}
		}
	}
	last := route[len(route)-1]
	if spec.Return && last.At != route[0].At || spec.End != nil && metres(last.At).Distance(metres(*spec.End)) > 0.01 {
		t.Errorf("the route ends at %v", metres(last.At))
	}
}

func checkFlights(t *testing.T, spec mission.Spec, route mission.Route) {
	t.Helper()
	sin, cos := math.Sincos(spec.Wind.From * math.Pi / 180)
	load := 0.0
	for i, w := range route.Waypoints[1:] {
		from := route.Waypoints[i]
		seconds := w.Time - from.Time - from.Hold
		air := metres(w.At).Sub(metres(from.At)).Add(geom.Point{X: sin, Y: cos}.Scale(spec.Wind.Speed * seconds))
		if air.Length() > spec.Speed*seconds*1.001+0.05 {
			t.Errorf("%.2f m through the air to %v take %.2f s", air.Length(), metres(w.At), seconds)
		}
		if w.Kind == mission.Recharge {
			load = 0
		}
		for _, site := range spec.Visit {
			if w.Kind == mission.Visit && site.Shapes[0].Name == w.Name {
				load += site.Shapes[0].Demand
			}
		}
		if load > spec.Capacity {
			t.Errorf("a flight serves %g", load)
		}
	}
	for i, flight := range route.Flights {
		share := 1 - spec.Reserve
		if i == 0 && spec.Charge > 0 {
			share = spec.Charge - spec.Reserve
		}
		if spec.Endurance > 0 && flight.Time > share*spec.Endurance.Seconds() || spec.Range > 0 && flight.Distance > share*spec.Range {
			t.Errorf("flight %d takes %.1f s and %.1f m", i+1, flight.Time, flight.Distance)
		}
	}
}

func checkSites(t *testing.T, spec mission.Spec, all []mission.Waypoint) {
	t.Helper()
	for _, l := range spec.Visit {
		site := l.Shapes[0]
		i := slices.IndexFunc(all, func(w mission.Waypoint) bool { return w.Kind == mission.Visit && w.Name == site.Name })
		if i < 0 || !shapeOf(t, site).Contains(metres(all[i].At), 0.01) {
			t.Fatalf("%s is not visited", site.Name)
		}
		begins := all[i].Time + all[i].Hold - site.Dwell.Seconds()
		if begins < site.Open.Seconds()-0.02 || site.Close > 0 && begins > site.Close.Seconds() {
			t.Errorf("the visit to %s begins after %.2f s, not from %v to %v", site.Name, begins, site.Open, site.Close)
		}
	}
}

// checkCoverage samples the ground on a grid.
func checkCoverage(t *testing.T, spec mission.Spec, all []mission.Waypoint, claimed mission.Coverage) {
	t.Helper()
	const spacing, extent = 4.1, 300.0
	area := shapeOf(t, spec.Cover[0].Shapes[0])
	var zones []*geom.Shape
	for _, zone := range spec.Avoid {
		zones = append(zones, shapeOf(t, zone.Shapes[0]))
	}
	var lanes []geom.Segment
	for i, w := range all {
		if w.Kind == mission.LaneEnd {
			lanes = append(lanes, geom.Segment{A: metres(all[i-1].At), B: metres(w.At)})
		}
	}
	ground, seen := 0.0, 0.0
	for x := -extent; x < extent; x += spacing {
		for y := -extent; y < extent; y += spacing {
			p := geom.Point{X: x, Y: y}
			if !area.Contains(p, 0) || slices.ContainsFunc(zones, func(zone *geom.Shape) bool { return zone.Contains(p, 0) }) {
				continue
			}
			if ground++; slices.ContainsFunc(lanes, func(l geom.Segment) bool {
				along := l.B.Sub(l.A).Unit()
				return math.Abs(along.Cross(p.Sub(l.A))) <= spec.Swath/2 && min(along.Dot(p.Sub(l.A)), along.Dot(l.B.Sub(p))) >= -spec.Swath/2
			}) {
				seen++
			}
		}
	}
	if math.Abs(ground*spacing*spacing/claimed.Area-1) > 0.02 || math.Abs(seen/ground-claimed.Share) > 0.003 || seen/ground < 0.97 {
		t.Errorf("the lanes see %.4f of %.0f m², and claim %.4f of %.0f m²", seen/ground, ground*spacing*spacing, claimed.Share, claimed.Area)
	}
}
