package model

import (
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

func TestAGrownPolygonHoldsWhatIsWithinTheRadius(t *testing.T) {
	const tolerance = 0.05
	random := rand.New(rand.NewPCG(1, 2))
	ring := func(xy ...float64) (points []geom.Point) {
		for i := 0; i < len(xy); i += 2 {
			points = append(points, geom.Point{X: xy[i], Y: xy[i+1]})
		}
		return points
	}
	polygons := [][][]geom.Point{
		{ring(-20, -20, 20, -20, 20, 20, -20, 20), ring(-9, -9, 9, -9, 9, 9, -9, 9)},
		// Growth closes the mouth of this bay, and leaves a hole.
		{ring(-20, -20, 20, -20, 20, 20, 1, 20, 1, 15, 15, 15, 15, -15, -15, -15, -15, 15, -1, 15, -1, 20, -20, 20)},
	}
	for corners := 3; corners < 20; corners++ {
		var star []geom.Point
		for i := range corners {
			sin, cos := math.Sincos(2 * math.Pi * float64(i) / float64(corners))
			star = append(star, geom.Point{X: cos, Y: sin}.Scale(1+30*random.Float64()))
		}
		polygons = append(polygons, [][]geom.Point{star})
	}
	for _, rings := range polygons {
		polygon, err := geom.NewPolygon(rings[0], rings[1:]...)
		if err != nil {
			t.Fatal(err)
		}
		for _, radius := range []float64{0.45, 4.95, 24.95} {
			shape := grown(polygon, radius, tolerance)
			if shape == nil {
				t.Fatalf("%v did not grow by %g", rings, radius)
			}
			for range 200 {
				p := geom.Point{X: 2*random.Float64() - 1, Y: 2*random.Float64() - 1}.Scale(30 + radius)
				if d, held := p.Distance(polygon.Nearest(p)), shape.Contains(p, 0); held && d > radius+1e-9 || !held && d < radius-tolerance {
					t.Fatalf("%v grown by %g: %v is %g away, and held is %v", rings, radius, p, d, held)
				}
			}
		}
	}
}
