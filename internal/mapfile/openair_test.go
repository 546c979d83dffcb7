package mapfile

import (
	"math"
	"testing"

	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

// sampleArcs is the eastern half of a ring from 1 to 2 nautical miles.
const sampleArcs = "AC R\nV X=47:00:00 N 008:00:00 E\nDA 2,0,180\nV D=-\nDA 1,180,0\n" +
	"AC R\nV X=47:00:00 N 008:00:00 E\nDB 47:01:00 N 008:00:00 E , 46:59:00 N 008:00:00 E\n"

func TestArcsHoldTheirAirspace(t *testing.T) {
	m, err := parseText("a.txt", sampleArcs)
	if err != nil {
		t.Fatal(err)
	}
	plane, _ := geo.NewPlane(geom.Point{X: 8, Y: 47})
	for bearing := 1.0; bearing < 360; bearing += 2 {
		sin, cos := math.Sincos(bearing * math.Pi / 180)
		for metres, inRing := range map[float64]bool{1850: false, 1852.01: true, 3703.99: true, 3706: false} {
			at := plane.Place(geom.Point{X: sin, Y: cos}.Scale(metres))
			if got := encloses(m.Features[0].Rings[0], at); got != (inRing && bearing < 180) {
				t.Fatalf("%g m out at %g°, the ring gives %v", metres, bearing, got)
			}
			if got := encloses(m.Features[1].Rings[0], at); got != (metres < 1853 && bearing < 180) {
				t.Fatalf("%g m out at %g°, the half disc gives %v", metres, bearing, got)
			}
		}
	}
}
