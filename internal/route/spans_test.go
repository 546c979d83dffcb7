package route

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

func TestFreeSpansStopShortOfEachKindOfWall(t *testing.T) {
	rim, _ := geom.NewDisc(geom.Point{X: 50}, 45)
	post, _ := geom.NewDisc(geom.Point{X: 30}, 4)
	block, _ := geom.NewRect(geom.Point{X: 60, Y: -5}, geom.Point{X: 70, Y: 5})
	got := NewMap([]*geom.Shape{post, block}, [][]*geom.Shape{{rim}}, 1).FreeSpans(geom.Point{}, geom.Point{X: 100})
	want := []geom.Span{{From: 0.06, To: 0.25}, {From: 0.35, To: 0.59}, {From: 0.71, To: 0.94}}
	if len(got) != len(want) {
		t.Fatalf("got %v, want %v", got, want)
	}
	for i := range want {
		if math.Abs(got[i].From-want[i].From)+math.Abs(got[i].To-want[i].To) > 1e-5 {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}
