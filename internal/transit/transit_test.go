package transit

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/work"
)

func at(x, y float64) geom.Point { return geom.Point{X: x, Y: y} }

func rectangle(t *testing.T, a, b geom.Point) *geom.Shape {
	t.Helper()
	shape, err := geom.NewRect(a, b)
	if err != nil {
		t.Fatal(err)
	}
	return shape
}

func TestTimesOfLegs(t *testing.T) {
	windy, stopping := Pace{Speed: 5, Drift: at(3, 0)}, Pace{Speed: 3, Acceleration: 1}
	for name, c := range map[string][2]float64{
		"downwind":            {windy.Leg(at(80, 0)), 10},
		"upwind":              {windy.Leg(at(-80, 0)), 40},
		"across":              {windy.Leg(at(0, 80)), 20},
		"either way":          {windy.EitherWay(at(80, 0)), 25},
		"short of full speed": {stopping.Leg(at(4, 0)), 4},
		"at full speed":       {stopping.Leg(at(30, 0)), 13},
	} {
		if math.Abs(c[0]-c[1]) > 1e-9 {
			t.Errorf("%s: got %g s, want %g s", name, c[0], c[1])
		}
	}
}

func TestAVehicleThatStopsGoesRoundAWallByOneCorner(t *testing.T) {
	wall := rectangle(t, at(-0.5, -100), at(0.5, 10))
	f := NewWorld(Pace{Speed: 10, Acceleration: 1}, []*geom.Shape{wall}, nil, []float64{1}).NewFinder(t.Context(), &work.Meter{})
	if way := f.Way(Pose{At: at(-20, 0)}, Pose{At: at(20, 0)}); len(way) != 3 || way[1].Y < 11 || way[1].Y > 12 {
		t.Errorf("got %v", way)
	}
}

func TestAWayKeepsTheWidestClearanceThatItCan(t *testing.T) {
	fence, halves := rectangle(t, at(-50, -50), at(50, 50)), []*geom.Shape{rectangle(t, at(-1, 3), at(1, 50)), rectangle(t, at(-1, -50), at(1, -3))}
	f := NewWorld(Pace{Speed: 1}, halves, [][]*geom.Shape{{fence}}, []float64{10, 2, 0.1}).NewFinder(t.Context(), &work.Meter{})
	way := f.Way(Pose{At: at(-20, 20)}, Pose{At: at(20, 20)})
	for i := 1; i < len(way); i++ {
		if len(halves[0].Spans(way[i-1], way[i], 1.99, nil)) > 0 {
			t.Errorf("%v passes within 2 of the wall", way)
		}
	}
	if way == nil {
		t.Error("no way was found")
	}
}

func TestAUTurnIsHalfACircle(t *testing.T) {
	f := NewWorld(Pace{Speed: 1, TurnRadius: 10}, nil, nil, []float64{0}).NewFinder(t.Context(), &work.Meter{})
	way := f.Way(Pose{at(0, 0), at(1, 0)}, Pose{at(0, 20.001), at(-1, 0)})
	for _, p := range way {
		if math.Abs(p.Distance(at(0, 10))-10) > 0.01 {
			t.Errorf("%v is off the circle", p)
		}
	}
	if length := geom.PathLength(way); length < 31 || length > 10*math.Pi+0.01 {
		t.Errorf("the turn is %g long", length)
	}
}

func TestNoVehicleTurnsInADeadEnd(t *testing.T) {
	fence := []*geom.Shape{rectangle(t, at(-100, -100), at(0, 100)), rectangle(t, at(-1, -5), at(200, 5))}
	f := NewWorld(Pace{Speed: 1, TurnRadius: 10}, nil, [][]*geom.Shape{fence}, []float64{0.1}).NewFinder(t.Context(), &work.Meter{})
	if f.CanPass(Pose{at(100, 0), at(1, 0)}) || !f.CanPass(Pose{at(-50, 0), at(1, 0)}) {
		t.Error("only the open water has room to turn")
	}
	if f.Way(Pose{At: at(-50, 50)}, Pose{At: at(100, 0)}) != nil && f.Way(Pose{at(100, 0), at(1, 0)}, Pose{At: at(-50, 50)}) != nil {
		t.Error("a way leads out of the dead end")
	}
}

func TestRunsStopAtACliffAndSlopesTakeTime(t *testing.T) {
	w := NewWorld(Pace{Speed: 10}, nil, nil, []float64{0})
	w.Relief = &Relief{Spacing: 10, Gradient: 1, Up: 2, Down: 1, Height: func(p geom.Point) float64 { return p.Y/2 + 100*math.Floor(p.X/505) }}
	runs := w.Runs(geom.Segment{B: at(1000, 0)})
	if len(runs) != 2 || runs[0] != (geom.Span{From: 0, To: 0.5}) || runs[1] != (geom.Span{From: 0.51, To: 1}) {
		t.Errorf("got %v", runs)
	}
	// Level, 100 m take 10 s. A rise of 50 m takes 25 s, and the fall 50 s.
	if up, down := w.Climbing(geom.Segment{B: at(0, 100)}); math.Abs(up-15) > 1e-9 || math.Abs(down-40) > 1e-9 {
		t.Errorf("got %g s up and %g s down", up, down)
	}
}
