package cover

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/transit"
	"github.com/mxplan/mxplan/internal/work"
)

func polygon(t *testing.T, xy ...float64) []*geom.Shape {
	t.Helper()
	var ring []geom.Point
	for pair := range slices.Chunk(xy, 2) {
		ring = append(ring, geom.Point{X: pair[0], Y: pair[1]})
	}
	shape, err := geom.NewPolygon(ring)
	if err != nil {
		t.Fatal(err)
	}
	return []*geom.Shape{shape}
}

var stopping = transit.Pace{Speed: 5, Acceleration: 1}

// lay returns the lanes of a problem with a swath of 10, and the share that they see.
func lay(t *testing.T, p Problem, pace transit.Pace, effort float64) (lanes []geom.Segment, share float64) {
	t.Helper()
	p.World, p.Swath, p.Reach, p.Starts = transit.NewWorld(pace, p.Zones, p.Fences, []float64{0.05}), 10, 5, []geom.Point{{X: 1, Y: 1}}
	s := NewSurvey(&p)
	for _, l := range s.Tour(t.Context(), t.Context(), Options{Threads: 2, Effort: effort}) {
		lanes = append(lanes, l.Segment)
	}
	c := s.Coverage(lanes)
	return lanes, 1 - c.Unseen/c.Area
}

func countAlong(lanes []geom.Segment, along geom.Point) (count int) {
	for _, l := range lanes {
		if math.Abs(l.B.Sub(l.A).Unit().Cross(along)) < 1e-6 {
			count++
		}
	}
	return count
}

func TestEachArmOfAnLHasItsOwnDirection(t *testing.T) {
	lanes, share := lay(t, Problem{Areas: polygon(t, 0, 0, 400, 0, 400, 40, 40, 40, 40, 400, 0, 400)}, stopping, 0)
	if countAlong(lanes, geom.Point{X: 1}) != 4 || countAlong(lanes, geom.Point{Y: 1}) != 4 || len(lanes) != 8 || share < 1-1e-9 {
		t.Errorf("%v see %g", lanes, share)
	}
}

// A round trip across the wind takes 1/√(1 - w²) of its time in still air, and one along it 1/(1 - w²).
func TestLanesRunAcrossTheWind(t *testing.T) {
	for _, drift := range []geom.Point{{X: 3}, {Y: 3}} {
		lanes, _ := lay(t, Problem{Areas: polygon(t, 0, 0, 200, 0, 200, 200, 0, 200)}, transit.Pace{Speed: 5, Drift: drift}, 0)
		if countAlong(lanes, drift.Unit().Left()) != 20 || len(lanes) != 20 {
			t.Errorf("in a wind of %v, got %v", drift, lanes)
		}
	}
}

func TestWalledInGroundIsMissedAndZonesDoNotCount(t *testing.T) {
	ring, err := geom.NewPolygon(polygon(t, 30, 30, 90, 30, 90, 90, 30, 90)[0].Rings[0], polygon(t, 50, 50, 70, 50, 70, 70, 50, 70)[0].Rings[0])
	if err != nil {
		t.Fatal(err)
	}
	_, share := lay(t, Problem{Areas: polygon(t, 0, 0, 120, 0, 120, 120, 0, 120), Zones: []*geom.Shape{ring}}, stopping, 0)
	if want := 1 - 400.0/(120*120-3200); math.Abs(share-want) > 1e-3 {
		t.Errorf("the lanes see %g, not %g", share, want)
	}
}

func TestACorridorsLanesMeetAtItsBend(t *testing.T) {
	lanes, share := lay(t, Problem{Corridors: [][]geom.Point{{{}, {X: 200}, {X: 300, Y: 100}}}, CorridorWidth: 20}, stopping, 0)
	if len(lanes) != 4 || lanes[0].B.Distance(lanes[1].A) > 1e-9 || share < 1-1e-6 {
		t.Errorf("%v see %g", lanes, share)
	}
}

func TestAWideTurnSkipsLanes(t *testing.T) {
	lanes, _ := lay(t, Problem{Areas: polygon(t, 0, 0, 900, 0, 900, 160, 0, 160)}, transit.Pace{Speed: 5, TurnRadius: 15}, 0)
	tight := 0
	for i := 1; i < len(lanes); i++ {
		if lanes[i].A.Distance(lanes[i-1].B) < 29 {
			tight++
		}
	}
	if len(lanes) != 16 || tight > 2 {
		t.Errorf("%d of the turns between %d lanes are loops", tight, len(lanes))
	}
}

func TestAnnealingShortensATourAmongBuildingsAndStillSeesAll(t *testing.T) {
	field := polygon(t, 0, 0, 200, 0, 200, 200, 0, 200)
	p := Problem{Areas: field, Fences: [][]*geom.Shape{field}, Zones: slices.Concat(
		polygon(t, 30, 40, 90, 55, 85, 75, 25, 60), polygon(t, 120, 100, 150, 170, 135, 176, 105, 106), polygon(t, 40, 130, 70, 120, 60, 160),
	)}
	seconds := func(effort float64) float64 {
		lanes, share := lay(t, p, stopping, effort)
		if share < 0.999 {
			t.Errorf("the lanes see %g", share)
		}
		way := []geom.Point{{X: 1, Y: 1}}
		finder := transit.NewWorld(stopping, p.Zones, p.Fences, []float64{0.05}).NewFinder(t.Context(), &work.Meter{})
		for _, l := range lanes {
			way = append(append(way, finder.Way(transit.Pose{At: way[len(way)-1]}, transit.Pose{At: l.A})[1:]...), l.B)
		}
		return stopping.Time(way)
	}
	if first, better := seconds(0), seconds(0.25); better > 0.97*first {
		t.Errorf("%g s became %g s", first, better)
	}
}

func TestCuttingKeepsEveryPointOnItsSide(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	point := func() geom.Point { return geom.Point{X: 100 * random.Float64(), Y: 100 * random.Float64()} }
	var strips []piece
	for range 30 {
		strips = append(strips, rectangle(geom.Segment{A: point(), B: point()}, 1, 4))
	}
	rest := new(cutter).subtract([]piece{{{}, {X: 100}, {X: 100, Y: 100}, {Y: 100}}}, strips)
	holders := func(pieces []piece, p geom.Point) (count int) {
		for _, each := range pieces {
			if !stencilOf(each).misses(piece{p}) {
				count++
			}
		}
		return count
	}
	for range 500 {
		if p := point(); min(1, holders(strips, p))+holders(rest, p) != 1 {
			t.Fatalf("%v is in %d strips and %d pieces", p, holders(strips, p), holders(rest, p))
		}
	}
}

func TestThinPiecesRoundADiscAddUpToALane(t *testing.T) {
	mast, err := geom.NewDisc(geom.Point{X: 50, Y: 50}, 4)
	if err != nil {
		t.Fatal(err)
	}
	if _, share := lay(t, Problem{Areas: polygon(t, 0, 0, 100, 0, 100, 100, 0, 100), Zones: []*geom.Shape{mast}}, transit.Pace{Speed: 5, TurnRadius: 3}, 0); share < 0.998 {
		t.Errorf("the lanes see %g", share)
	}
}
