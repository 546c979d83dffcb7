package sortie

import (
	"math"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
)

var never = math.Inf(1)

func site(x, open, closes float64) Job {
	at := geom.Point{X: x}
	shape, _ := geom.NewDisc(at, 0)
	return Job{Lane: geom.Segment{A: at, B: at}, Points: []geom.Point{at}, Shape: shape, Open: open, Close: closes}
}

func lane(ax, ay, bx, by float64) Job {
	return Job{Lane: geom.Segment{A: geom.Point{X: ax, Y: ay}, B: geom.Point{X: bx, Y: by}}, Close: never}
}

// roundTrip has one vehicle at 1 m/s, whose start is a pad.
func roundTrip(seconds float64, jobs ...Job) *Problem {
	full := Stock{seconds, never, never}
	return &Problem{
		World: transit.NewWorld(transit.Pace{Speed: 1}, nil, nil, []float64{0}), Jobs: jobs, Pads: []geom.Point{{}}, Full: full, Turnaround: 10,
		Vehicles: []Vehicle{{End: &geom.Point{}, Stock: full}},
	}
}

func plan(t *testing.T, p *Problem) Result {
	t.Helper()
	return Plan(t.Context(), t.Context(), p, Options{Threads: 1, Effort: 0.25})
}

// jobsOf has None for each landing.
func jobsOf(calls []Call) (jobs []int) {
	for _, c := range calls {
		jobs = append(jobs, c.Job)
	}
	return jobs
}

func TestLanesThatFitAreNotCut(t *testing.T) {
	got := jobsOf(plan(t, roundTrip(215, lane(0, 1, 100, 1), lane(100, 2, 0, 2), lane(0, 3, 100, 3), lane(100, 4, 0, 4))).Routes[0])
	if len(got) != 6 || got[2] != None {
		t.Errorf("got %v, want two flights of two whole lanes", got)
	}
}

// From the pad, the whole lane takes 50 + 100 + 50 s, and half of it 100 s.
func TestALaneIsCutWhereNoBatteryHoldsIt(t *testing.T) {
	calls := plan(t, roundTrip(120, lane(-50, 1, 50, 1))).Routes[0]
	if got := jobsOf(calls); !slices.Equal(got, []int{0, None, 0, None}) {
		t.Fatalf("got %v", got)
	}
	length := func(c Call) float64 { return c.Way[len(c.Way)-1].Distance(c.Exit) }
	if sum := length(calls[0]) + length(calls[2]); math.Abs(sum-100) > 1e-9 {
		t.Errorf("the parts add up to %g", sum)
	}
}

func TestAVehicleWaitsOnTheGroundRatherThanInTheAir(t *testing.T) {
	calls := plan(t, roundTrip(100, site(10, 5000, 5100), site(20, 1000, 1010))).Routes[0]
	if got := jobsOf(calls); !slices.Equal(got, []int{1, None, 0, None}) || calls[0].Leaves != 980 || calls[2].Leaves != 4990 {
		t.Errorf("got %+v", calls)
	}
}

func TestAFarSiteIsReachedFromPadToPad(t *testing.T) {
	p := roundTrip(100, site(200, 0, never))
	p.Pads, p.IsOrdered = []geom.Point{{X: 160}, {X: 80}}, true
	var pads []int
	for _, c := range plan(t, p).Routes[0] {
		pads = append(pads, c.Pad)
	}
	if !slices.Equal(pads, []int{1, 0, None, 0, 1, None}) {
		t.Errorf("got %v", pads)
	}
}

func TestLoadsAreSharedByTwoVehicles(t *testing.T) {
	p := roundTrip(never, site(10, 0, never), site(-10, 0, never), site(11, 0, never), site(-11, 0, never))
	for i := range p.Jobs {
		p.Jobs[i].Demand = 1
	}
	p.Pads, p.Full.Load, p.Vehicles[0].Stock.Load = nil, 2, 2
	p.Vehicles = append(p.Vehicles, p.Vehicles[0])
	routes := plan(t, p).Routes
	for _, calls := range routes {
		if got := jobsOf(calls); len(got) != 3 || got[0]%2 != got[1]%2 {
			t.Errorf("got %v, want the sites of one side", got)
		}
	}
	if len(routes) != 2 {
		t.Errorf("got %v", routes)
	}
}

func TestASiteBeyondEveryBatteryIsNamed(t *testing.T) {
	if got := plan(t, roundTrip(100, site(10, 0, never), site(60, 0, never))); got.Routes != nil || !slices.Equal(got.Hopeless, []int{1}) {
		t.Errorf("got %+v", got)
	}
}

// Twelve discs of radius 1 lie on a circle of radius 11, so one circle of radius 10 through the start meets them all.
func TestCloseSitesGetOneSmoothTour(t *testing.T) {
	p := roundTrip(never)
	p.World = transit.NewWorld(transit.Pace{Speed: 1, TurnRadius: 8}, nil, nil, []float64{0})
	for _, out := range transit.Compass(12) {
		shape, _ := geom.NewDisc(out.Scale(11).Add(geom.Point{X: -10}), 1)
		p.Jobs = append(p.Jobs, Job{Lane: geom.Segment{A: shape.Centre, B: shape.Centre}, Points: []geom.Point{shape.Centre}, Shape: shape, Close: never})
	}
	length := 0.0
	for _, c := range plan(t, p).Routes[0] {
		length += geom.PathLength(c.Way)
	}
	if length > 2*math.Pi*10*1.01 || length < 60 {
		t.Errorf("the tour is %g long", length)
	}
}

func TestWithTerritoriesEachVehicleKeepsItsStretchOfTheTour(t *testing.T) {
	p := roundTrip(never)
	for y := 10.0; y < 90; y += 20 {
		p.Jobs = append(p.Jobs, lane(0, y, 100, y), lane(100, y+10, 0, y+10))
	}
	p.Pads, p.Territories, p.Vehicles = nil, true, append(p.Vehicles, p.Vehicles[0])
	routes := plan(t, p).Routes
	first, second := jobsOf(routes[0]), jobsOf(routes[1])
	if slices.Max(first) > slices.Min(second[:len(second)-1]) {
		t.Errorf("the lanes %v and %v interleave", first, second)
	}
}
