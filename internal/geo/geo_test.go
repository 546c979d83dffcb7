package geo

import (
	"math"
	"testing"

	"pgregory.net/rapid"

	"github.com/mxplan/mxplan/internal/geom"
)

// The lengths and middles are those of geodesics on WGS 84, as PROJ computes them.
func TestDistanceAndMidway(t *testing.T) {
	for _, c := range []struct {
		a, b, middle geom.Point
		metres       float64
	}{
		{geom.Point{X: 0, Y: 0}, geom.Point{X: 0, Y: 0.9}, geom.Point{X: 0.000000000, Y: 0.450000279}, 99516.930},
		{geom.Point{X: -2.93, Y: 47.535}, geom.Point{X: -2.1, Y: 48.2}, geom.Point{X: -2.517654348, Y: 47.868259630}, 96555.470},
		{geom.Point{X: 179.6, Y: -17}, geom.Point{X: -179.7, Y: -16.5}, geom.Point{X: 179.950456810, Y: -16.750299866}, 92911.694},
		{geom.Point{X: 15, Y: 78}, geom.Point{X: 18, Y: 78.5}, geom.Point{X: 16.468535175, Y: 78.253916110}, 88136.924},
	} {
		if got := Distance(c.a, c.b); math.Abs(got-c.metres) > 0.02 {
			t.Errorf("from %v to %v is %.3f m, want %.3f", c.a, c.b, got, c.metres)
		}
		if off := Distance(Midway(c.a, c.b), c.middle); off > 0.002 {
			t.Errorf("the middle of %v and %v is %.4f m off", c.a, c.b, off)
		}
	}
}

func TestPlaneKeepsLengthsAndInverts(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		origin := geom.Point{
			X: rapid.OneOf(rapid.Float64Range(-180, 180), rapid.Just(179.9)).Draw(t, "longitude"),
			Y: rapid.Float64Range(-maxLatitude, maxLatitude).Draw(t, "latitude"),
		}
		plane, err := NewPlane(origin)
		if err != nil {
			t.Fatal(err)
		}
		within := rapid.Float64Range(-Reach/math.Sqrt2, Reach/math.Sqrt2)
		p := geom.Point{X: within.Draw(t, "x1"), Y: within.Draw(t, "y1")}
		q := geom.Point{X: within.Draw(t, "x2"), Y: within.Draw(t, "y2")}
		a, b := plane.Place(p), plane.Place(q)
		if off := plane.Project(a).Distance(p); off > 1e-6 || math.Abs(a.X) > 180 {
			t.Fatalf("%v comes back %g m off, by way of %v", p, off, a)
		}
		if !Around(origin, Reach).Contains(geom.Point{X: Wrap(a.X, origin.X), Y: a.Y}) {
			t.Fatalf("%v is not around %v", a, origin)
		}
		least, most := plane.Scales(geom.Point{}, Reach)
		truth, flat := Distance(a, b), p.Distance(q)
		if least < 0.9998 || most > 1.0002 || flat < least*truth-1e-6 || flat > most*truth+1e-6 {
			t.Fatalf("%g m is %g on the plane, whose scale is from %g to %g", truth, flat, least, most)
		}
	})
}

func TestTraceFollowsAParallel(t *testing.T) {
	plane, _ := NewPlane(geom.Point{X: 180, Y: 60})
	a, b := geom.Point{X: 179.5, Y: 60}, geom.Point{X: -179.5, Y: 60}
	points := append(plane.Trace(nil, a, b, Average), plane.Project(b))
	for i := 1; i < len(points); i++ {
		middle := plane.Place(points[i-1].Lerp(points[i], 0.5))
		if off := Distance(middle, geom.Point{X: middle.X, Y: 60}); off > Tolerance {
			t.Fatalf("piece %d of %d is %g m off", i, len(points), off)
		}
	}
}

func TestPolesAreRefused(t *testing.T) {
	if _, err := NewPlane(geom.Point{Y: -89}); err == nil {
		t.Error("got a plane")
	}
}
