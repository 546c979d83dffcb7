package geom

import (
	"math"
	"math/rand/v2"
	"testing"

	"pgregory.net/rapid"
)

func TestIndexAgreesWithScan(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(t, "seed"), 0))
		origin := rapid.SampledFrom([]Point{{}, {3e6, -8e6}}).Draw(t, "origin")
		point := func() Point { return origin.Add(Point{float64(random.IntN(20)), float64(random.IntN(20))}) }
		boxes := make([]Box, rapid.IntRange(0, 100).Draw(t, "boxes"))
		for i := range boxes {
			boxes[i] = BoxOf(point()).Grow(float64(random.IntN(3)))
		}
		x, a, b, pad := NewIndex(boxes), point(), point(), float64(random.IntN(2))
		inBox, along := map[int]bool{}, map[int]bool{}
		x.InBox(BoxOf(a, b), func(i int) bool { inBox[i] = true; return true })
		x.AlongSegment(a, b, pad, func(i int) bool { along[i] = true; return true })
		least := math.Inf(1)
		for i, box := range boxes {
			least = min(least, box.Distance(a))
			meets := func(pad float64) bool { return len(must(NewRect(box.Min, box.Max)).Spans(a, b, pad, nil)) > 0 }
			if inBox[i] != box.Meets(BoxOf(a, b)) || meets(pad) && !along[i] || along[i] && !meets(2*pad+1e-6) {
				t.Fatalf("%v, from %v to %v: in the box %v, along the segment %v", box, a, b, inBox[i], along[i])
			}
		}
		if _, got := x.Nearest(a, math.Inf(1), func(i int) float64 { return boxes[i].Distance(a) }); got != least {
			t.Fatalf("the nearest box is %v away, not %v", least, got)
		}
	})
}

func TestIndexStopsEarlyAndDoesNotAllocate(t *testing.T) {
	x, visits := NewIndex(make([]Box, 50)), 0
	allocations := testing.AllocsPerRun(1, func() {
		visits = 0
		x.InBox(Box{}, func(int) bool { visits++; return false })
		x.AlongSegment(Point{}, Point{1, 1}, 0, func(int) bool { visits++; return false })
	})
	if visits != 2 || allocations != 0 {
		t.Errorf("got %d visits and %v allocations", visits, allocations)
	}
}
