package mission_test

import (
	"context"
	"fmt"
	"log"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/mission"
)

func Example() {
	m, err := mission.Compile(mission.Spec{
		Vehicles: []mission.Vehicle{{Start: mission.Point{X: 8, Y: 47}}},
		Visit:    []mission.Layer{{Shapes: []mission.Shape{{Name: "Mast", Points: []mission.Point{{X: 8, Y: 47.01}}}}}},
		Speed:    10, Altitude: 40, Return: true,
	})
	if err != nil {
		log.Fatal(err)
	}
	result, err := m.Solve(context.Background(), mxplan.Options{Threads: 1})
	if err != nil || result.Status != mxplan.Solved {
		log.Fatal(err, result.Reasons)
	}
	solution, err := m.Decode(result.Plan)
	if err != nil {
		log.Fatal(err)
	}
	for _, w := range solution.Routes()[0].Waypoints {
		fmt.Printf("%s %q after %.0f s, %g m up\n", w.Kind, w.Name, w.Time, w.Height)
	}
	// Output:
	// start "" after 0 s, 40 m up
	// visit "Mast" after 111 s, 40 m up
	// return "" after 222 s, 40 m up
}
