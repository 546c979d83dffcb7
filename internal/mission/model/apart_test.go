package model

import (
	"errors"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

func TestVehiclesMeetOnlyIfTheyComeAtOneTime(t *testing.T) {
	way := func(points ...geom.Point) track {
		r := Route{{At: points[0], Kind: Start}}
		for i, p := range points[1:] {
			r = append(r, Waypoint{At: p, Kind: Visit, Travelled: geom.PathLength(points[:i+2])})
		}
		return traffic{Mission: &Mission{}}.trackOf(r)
	}
	east := way(geom.Point{X: -100}, geom.Point{X: 100})
	for name, c := range map[string]struct {
		other         track
		first, length float64
	}{
		"head on":         {way(geom.Point{X: 100}, geom.Point{X: -100}), 95, 10},
		"side by side":    {way(geom.Point{X: -100, Y: 1}, geom.Point{Y: 1}, geom.Point{X: 100, Y: 1}), 0, 200},
		"crossing later":  {way(geom.Point{Y: -150}, geom.Point{Y: 100}), 0, 0},
		"one has stopped": {way(geom.Point{X: 50, Y: 20}, geom.Point{X: 50}), 140, 20},
	} {
		if got, found := east.meets(c.other, 10); found != (c.length > 0) || math.Abs(got.length-c.length) > 1e-6 || math.Abs(got.first-c.first) > 1e-6 {
			t.Errorf("%s: got %+v, want %v and %v", name, got, c.first, c.length)
		}
	}
}

func TestAClashHoldsJustTheDelaysThatMeet(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	anyPiece := func() piece {
		point := func() vector { // on a grid, so that many are parallel or at rest
			return vector{geom.Point{X: 20 * float64(random.IntN(4)), Y: 20 * float64(random.IntN(4))}, 6 * float64(random.IntN(2))}
		}
		start := 20 * random.Float64()
		return piece{from: point(), to: point(), start: start, end: start + 1 + 20*random.Float64()}
	}
	for range 3000 {
		p, q := anyPiece(), anyPiece()
		delays, ok := clash(p, q, 11)
		for delay := -45.0; delay < 45; delay += 0.37 {
			late := p
			late.start, late.end = p.start+delay, p.end+delay
			if _, meets := (track{late}).meets(track{q}, 11); meets != (ok && delays.low <= delay && delay <= delays.high) {
				t.Fatalf("%+v and %+v clash at %v, but at %g they give %v", p, q, delays, delay, meets)
			}
		}
	}
}

// fleet returns a mission, and routes through stops in metres. The first stop of each is its start.
func fleet(t testing.TB, request Request, stops ...[]geom.Point) (*Mission, []Route) {
	t.Helper()
	request.Charge, request.Climb, request.Visit = 1, 45, spot(metres(0, 0))
	for _, list := range stops {
		request.Starts = append(request.Starts, metres(list[0].X, list[0].Y))
	}
	m, err := Load(request)
	if err != nil {
		t.Fatal(err)
	}
	var routes []Route
	for _, list := range stops {
		var r Route
		for i, p := range list {
			w := Waypoint{At: m.round(metres(p.X, p.Y)), Kind: Start, Height: m.Altitude}
			if i > 0 {
				w.Kind, w.place, w.Travelled = Visit, &place{call: anyCall}, r[i-1].Travelled+m.plane.Distance(r[i-1].At, w.At)
			}
			if i > 0 && p == list[0] {
				w.Kind = map[bool]Kind{true: Home, false: Recharge}[i == len(list)-1]
			}
			r = append(r, w)
		}
		m.schedule(r)
		routes = append(routes, r)
	}
	return m, routes
}

// whereAt reads a position off a route, with no use of tracks.
func whereAt(m *Mission, r Route, now float64) (at geom.Point, height float64, isBerthed bool) {
	i := max(0, sort.Search(len(r), func(i int) bool { return r[i].Time > now })-1)
	w := r[i]
	leaves := w.Time + m.Pause(w)
	if i+1 < len(r) && now > leaves {
		share := (now - leaves) / (r[i+1].Time - leaves)
		return m.plane.Project(w.At).Lerp(m.plane.Project(r[i+1].At), share), w.Height + share*(r[i+1].Height-w.Height), false
	}
	down := w.Time
	if w.Lands() {
		down += m.landingFrom(w.Height)
	}
	return m.plane.Project(w.At), w.Height, m.isBerth(w) && now >= down && (now <= down+w.Hold || i+1 == len(r))
}

func checkApart(t *testing.T, m *Mission, routes []Route) {
	t.Helper()
	for now := 0.0; now < finishOf(routes...)+100; now += 0.5 {
		for i, r := range routes {
			p, pHeight, pRests := whereAt(m, r, now)
			for _, other := range routes[:i] {
				q, qHeight, qRests := whereAt(m, other, now)
				if (pRests || qRests) && (m.Altitude > 0 || m.plane.Distance(r[0].At, other[0].At) < m.KeepApart) {
					continue
				}
				if gap := math.Hypot(p.Distance(q), pHeight-qHeight); gap < m.KeepApart {
					t.Fatalf("after %g s, two vehicles are %.2f m apart", now, gap)
				}
			}
		}
	}
}

func TestRandomFleetsKeepApart(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for name, c := range map[string]struct {
		Request
		spread float64
	}{
		"drones from one van": {Request{Altitude: 40}, 0},
		"drones that brake":   {Request{Altitude: 40, Acceleration: 2, WindSpeed: 3}, 300},
		"fixed wings":         {Request{Altitude: 80, TurnRadius: 30}, 0},
		"boats from one slip": {Request{}, 0},
		"boats at anchor":     {Request{}, 200},
	} {
		t.Run(name, func(t *testing.T) {
			for range 6 {
				stops := make([][]geom.Point, 4)
				for i := range stops {
					home := geom.Point{X: c.spread * float64(i)}
					for j := range 9 {
						if stops[i] = append(stops[i], home); j%4 > 0 {
							stops[i][j] = geom.Point{X: 600 * random.Float64(), Y: 40 + 400*random.Float64()}
						}
					}
				}
				c.Speed, c.KeepApart = 8, 25
				m, routes := fleet(t, c.Request, stops...)
				apart, err := m.keepApart(routes)
				if err != nil {
					t.Fatal(err)
				}
				checkApart(t, m, apart)
				if m.TurnRadius > 0 && slices.ContainsFunc(slices.Concat(apart...), func(w Waypoint) bool { return w.Hold > 0 && !m.isBerth(w) }) {
					t.Error("a fixed wing waits in the air")
				}
			}
		})
	}
}

func TestWaysToKeepApart(t *testing.T) {
	line := func(xs ...float64) (points []geom.Point) {
		for _, x := range xs {
			points = append(points, geom.Point{X: x})
		}
		return points
	}
	top := func(r Route) float64 {
		return slices.MaxFunc(r, func(a, b Waypoint) int { return int(a.Height - b.Height) }).Height
	}
	for name, c := range map[string]struct {
		Request
		stops [2][]geom.Point
		// holds judges the second route, unless there is to be an error with some words.
		holds func(Route) bool
		words string
	}{
		"a wait on the ground": {Request{Altitude: 50}, [2][]geom.Point{line(0, 900, 0), line(0, -300, 0)}, func(r Route) bool {
			return r[0].Hold > 35 && r[0].Hold < 45 && r[1].Hold == 0 && top(r) == 50
		}, ""},
		"a hover": {Request{Altitude: 50}, [2][]geom.Point{line(0, 1000), {{X: 500, Y: -500}, {X: 500, Y: 400}}}, func(r Route) bool {
			return r[0].Hold == mostIdle && r[1].At == r[0].At && r[1].Hold > 0 && r[1].Hold < 15
		}, ""},
		"a layer":           {Request{Altitude: 50}, [2][]geom.Point{line(0, 5000, 0), line(0, 4990, 0)}, func(r Route) bool { return top(r) == 72 && r[0].Hold < 200 }, ""},
		"no room for one":   {Request{Altitude: 50, Ceiling: 70}, [2][]geom.Point{line(0, 5000, 0), line(0, 4990, 0)}, func(r Route) bool { return top(r) == 50 && r[0].Hold > 900 }, ""},
		"boats that swap":   {Request{}, [2][]geom.Point{line(0, 900), line(800, -50)}, func(r Route) bool { return len(r) > 2 }, ""},
		"boats at one buoy": {Request{}, [2][]geom.Point{line(0, 500), line(900, 510)}, nil, "stays to the end"},
		"too near at first": {Request{Altitude: 50, Airborne: true}, [2][]geom.Point{line(0, 500), line(5, -500)}, nil, "where they start"},
	} {
		t.Run(name, func(t *testing.T) {
			c.Speed, c.KeepApart = 10, 20
			m, routes := fleet(t, c.Request, c.stops[:]...)
			apart, err := m.keepApart(routes)
			if c.words != "" {
				if !errors.Is(err, ErrApart) || !strings.Contains(err.Error(), c.words) {
					t.Fatalf("got %v", err)
				}
				return
			}
			if err != nil || !c.holds(apart[1]) {
				t.Fatalf("got %+v, %v", apart, err)
			}
			checkApart(t, m, apart)
		})
	}
}

func TestADelayTakesThePlaceOfAWaitForASite(t *testing.T) {
	m, routes := fleet(t, Request{Altitude: 50, Speed: 10, KeepApart: 20}, []geom.Point{{}, {X: 9000}, {}}, []geom.Point{{}, {X: -500}, {X: -500, Y: 100}, {}})
	r := routes[1]
	r[1].leaves, r[2].place.close = 300, 320
	m.schedule(r)
	apart, err := m.keepApart(routes)
	if err != nil {
		t.Fatal(err)
	}
	if r = apart[1]; r[1].Time+r[1].Hold < 300 || r[2].Time > 320 || r[0].Hold < 200 {
		t.Errorf("got %+v", r)
	}
}

// BenchmarkKeepApart has five drones from one van, with 2,000 legs each, in strips that touch.
func BenchmarkKeepApart(b *testing.B) {
	stops := make([][]geom.Point, 5)
	for i := range stops {
		for j := range 2001 {
			if stops[i] = append(stops[i], geom.Point{}); j%100 > 0 {
				stops[i][j] = geom.Point{X: 100 + 200*float64(i+j/2%2), Y: 5 * float64((j+1)/2)}
			}
		}
	}
	m, routes := fleet(b, Request{Altitude: 40, Speed: 10, Acceleration: 2, KeepApart: 20}, stops...)
	for b.Loop() {
		if _, err := m.keepApart(routes); err != nil {
			b.Fatal(err)
		}
	}
}

func TestAFlightWithNoBatteryToHoverWaitsOnTheGround(t *testing.T) {
	request := Request{Altitude: 50, Speed: 10, KeepApart: 20, Endurance: 126 + 10.0/copterAcceleration}
	m, routes := fleet(t, request, []geom.Point{{}, {X: 1000}}, []geom.Point{{X: 500, Y: -500}, {X: 500, Y: 499}})
	apart, err := m.keepApart(routes)
	if err != nil || len(apart[1]) != 2 || apart[1][0].Hold <= mostIdle || !m.keepsLimits(apart[1]) {
		t.Fatalf("got %+v, %v", apart, err)
	}
	checkApart(t, m, apart)
}
