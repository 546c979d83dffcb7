package model

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

// stop is a place in metres, with a height of its own or 0.
type stop struct {
	kind                Kind
	east, north, height float64
}

// flown gives heights to a course from 1000, 1000 through some stops.
func flown(t testing.TB, request Request, stops ...stop) (*Mission, Route, error) {
	t.Helper()
	request.Starts, request.Visit, request.Charge = []geom.Point{metres(1000, 1000)}, spot(metres(1000, 1000)), 1
	m, err := Load(request)
	if err != nil {
		t.Fatal(err)
	}
	course := []knot{{at: m.homes[0].shape.Centre, kind: Start, place: &m.homes[0]}}
	for _, s := range stops {
		at := m.plane.Project(metres(s.east, s.north))
		site := &place{name: "a", call: anyCall}
		site.height = s.height
		site.shape, _ = geom.NewDisc(at, 0)
		course = append(course, knot{at: at, kind: s.kind, place: site})
	}
	_, r, err := m.overGround(course)
	return m, r, err
}

func TestOwnHeightsOnTheFlat(t *testing.T) {
	at := func(east, height float64) stop { return stop{Visit, 1000 + east, 1000, height} }
	for name, c := range map[string]struct {
		stops []stop
		want  [][2]float64 // distances and heights
	}{
		"a dip":          {[]stop{at(500, 10), at(900, 0)}, [][2]float64{{0, 50}, {460, 50}, {500, 10}, {540, 50}, {900, 50}}},
		"two masts":      {[]stop{at(500, 90), at(900, 90)}, [][2]float64{{0, 50}, {460, 50}, {500, 90}, {900, 90}}},
		"near the start": {[]stop{at(10, 10), at(30, 10)}, [][2]float64{{0, 20}, {10, 10}, {30, 10}}},
		"one above":      {[]stop{at(500, 50), at(500, 20)}, [][2]float64{{0, 50}, {500, 50}, {500, 20}}},
		"no room":        {[]stop{at(500, 0), at(510, 10)}, [][2]float64{{0, 50}, {500, 50}, {510, 50}, {510, 10}}},
		"a lane":         {[]stop{{LaneStart, 1500, 1000, 30}, {LaneEnd, 3000, 1000, 30}}, [][2]float64{{0, 50}, {480, 50}, {500, 30}, {2000, 30}}},
	} {
		_, r, err := flown(t, Request{Altitude: 50, Climb: 45}, c.stops...)
		if err != nil || !slices.EqualFunc(r, c.want, func(w Waypoint, want [2]float64) bool {
			return math.Abs(w.Travelled-want[0]) < 0.3 && math.Abs(w.Height-want[1]) < 0.1
		}) {
			t.Errorf("%s: got %+v, %v", name, r, err)
		}
	}
}

func TestAFixedWingHasNoColumns(t *testing.T) {
	_, _, err := flown(t, Request{Altitude: 50, Climb: 45, TurnRadius: 20}, stop{Visit, 1500, 1000, 0}, stop{Visit, 1510, 1000, 10})
	if !errors.Is(err, ErrTerrain) {
		t.Errorf("got %v", err)
	}
}

func TestOwnHeightsOverHills(t *testing.T) {
	terrain := saveTile(t, func(east, north float64) float64 { return 500 + 90*math.Sin(east/300)*math.Cos(north/200) })
	random := rand.New(rand.NewPCG(5, 6))
	for range 20 {
		var stops []stop
		for range 12 {
			stops = append(stops, stop{Visit, 800 + 900*random.Float64(), 800 + 900*random.Float64(), []float64{0, 8, 30, 120}[random.IntN(4)]})
		}
		stops = append(stops, stop{LaneStart, 2000, 1000, 40}, stop{LaneEnd, 5000, 2000, 40})
		m, r, err := flown(t, Request{Terrain: terrain, Altitude: 70, Band: 10, Ceiling: 120, Climb: 35}, stops...)
		if err != nil {
			t.Fatal(err)
		}
		for _, way := range stretchesOf(r) {
			first, last := m.stopHeight(way[0], 70), m.stopHeight(way[len(way)-1], 70)
			allowed := m.bandAt(first.height).hull(m.bandAt(last.height))
			if way[0].Kind != LaneStart {
				allowed = allowed.hull(m.bandAt(70))
			}
			if end := way[len(way)-1]; last.isExact && math.Abs(end.AboveSea-end.Ground-last.height) > bandInset+0.01 {
				t.Fatalf("a site at %g m is passed at %+v", last.height, end)
			}
			for i, to := range way[1:] {
				from := way[i]
				if from.At != to.At && math.Abs(to.AboveSea-from.AboveSea) > m.gradient()*m.plane.Distance(from.At, to.At)+0.02 {
					t.Fatalf("a leg runs from %+v to %+v", from, to)
				}
				for share := 0.0; share <= 1; share += 0.004 {
					if above := from.AboveSea + share*(to.AboveSea-from.AboveSea) - m.ground(from.At.Lerp(to.At, share)); !(allowed.low <= above && above <= allowed.high) {
						t.Fatalf("a leg is %.2f m above the ground, not %v", above, allowed)
					}
				}
			}
		}
	}
}

func TestALaneIsNeverBent(t *testing.T) {
	terrain := saveTile(t, func(east, north float64) float64 { return max(0, 900-3*math.Hypot(east-3000, north-1000)) })
	request := Request{Terrain: terrain, Altitude: 70, Band: 10, Climb: 30}
	if _, _, err := flown(t, request, stop{LaneStart, 2000, 1000, 0}, stop{LaneEnd, 4000, 1000, 0}); !errors.Is(err, ErrTerrain) {
		t.Errorf("got %v", err)
	}
	if _, r, err := flown(t, request, stop{Visit, 2000, 1000, 0}, stop{Visit, 4000, 1000, 0}); err != nil || r.Length() < 3100 {
		t.Errorf("got %v, %v", r, err)
	}
}

// BenchmarkSurvey gives heights to 600 km of lanes.
func BenchmarkSurvey(b *testing.B) {
	terrain := saveTile(b, func(east, north float64) float64 { return 500 + 90*math.Sin(east/300)*math.Cos(north/200) })
	var stops []stop
	for lane := range 200 {
		from, north := 1000+3000*float64(lane%2), 1000+20*float64(lane)
		stops = append(stops, stop{LaneStart, from, north, 0}, stop{LaneEnd, 5000 - from, north, 0})
	}
	for b.Loop() {
		if _, _, err := flown(b, Request{Terrain: terrain, Altitude: 70, Band: 10, Climb: 35}, stops...); err != nil {
			b.Fatal(err)
		}
	}
}
