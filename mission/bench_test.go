package mission_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/mission"
)

// BenchmarkFirstSurvey plans a town of one building to each 25 m square, at sizes that grow tenfold.
func BenchmarkFirstSurvey(b *testing.B) {
	const plot = 25
	for _, buildings := range []int{60, 600, 6000} {
		random, across := rand.New(rand.NewPCG(1, 1)), int(math.Ceil(math.Sqrt(float64(buildings))))
		var zones []mission.Shape
		for i := range buildings {
			zones = append(zones, star(random, plot*(float64(i%across)+0.5), plot*(float64(i/across)+0.5), 4, 10))
		}
		width, height := float64(plot*across), plot*float64(buildings)/float64(across)
		spec := mission.Spec{
			Vehicles: []mission.Vehicle{{Start: degrees(0, 0)}}, Avoid: layer(zones...), Clearance: 1, Return: true,
			Cover: layer(polygon(0, 0, width, 0, width, height, 0, height)), Swath: 6, Speed: 5, Altitude: 10,
		}
		b.Run(fmt.Sprint(buildings), func(b *testing.B) {
			for b.Loop() {
				solve(b, spec, mxplan.FirstPlan)
			}
		})
	}
}
