package model

import (
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geo"
	"github.com/mxplan/mxplan/internal/geom"
)

// The planner keeps some range in hand, and the plane is not the Earth. Neither may rule out a flight.
func TestOnlyAFlightBeyondTheRangeIsRuledOut(t *testing.T) {
	start, site := geom.Point{X: 10, Y: 45}, geom.Point{X: 11.2, Y: 45}
	way := geo.Distance(start, site)
	for limit, ruledOut := range map[float64]bool{way + 0.01: false, way - 100: true} {
		m, err := Load(Request{Starts: []geom.Point{start}, Visit: sources("11.2,45"), Range: limit})
		if err != nil {
			t.Fatal(err)
		}
		problem, err := mxplan.Parse(m.Domain(), m.Problem())
		if err != nil {
			t.Fatal(err)
		}
		result, err := problem.Solve(t.Context(), mxplan.Options{Threads: 1})
		if err != nil || result.Status != mxplan.Unsolvable {
			t.Fatalf("range %v: the planner's own problem is %v, %v", limit, result.Status, err)
		}
		if proved := m.Causes(t.Context()).Proved; (len(proved) > 0) != ruledOut || m.Confirms(t.Context()) != ruledOut {
			t.Errorf("range %v for a way of %v: causes %q, want ruled out: %v", limit, way, proved, ruledOut)
		}
	}
}
