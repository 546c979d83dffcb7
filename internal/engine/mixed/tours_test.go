package mixed_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
)

// starfish returns the corners of a polygon with five long arms.
func starfish(random *rand.Rand) (corners []geom.Point) {
	centre, phase := geom.Point{X: 100 * random.Float64(), Y: 100 * random.Float64()}, random.Float64()
	for i := range 10 {
		sin, cos := math.Sincos(2 * math.Pi * (phase + float64(i)/10))
		corners = append(corners, centre.Add(geom.Point{X: cos, Y: sin}.Scale(2+float64(i%2)*(10+20*random.Float64()))))
	}
	return corners
}

// shortestByCorners tries every round trip through one corner of each of four polygons.
func shortestByCorners(fields [4][]geom.Point) float64 {
	least := math.Inf(1)
	for choice := range 10000 {
		a, b, c, d := fields[0][choice%10], fields[1][choice/10%10], fields[2][choice/100%10], fields[3][choice/1000]
		// Each of the three round trips leaves out one pair of opposite edges.
		p, q, r := a.Distance(b)+c.Distance(d), a.Distance(c)+b.Distance(d), a.Distance(d)+b.Distance(c)
		least = min(least, p+q, p+r, q+r)
	}
	return least
}

func TestRoundTripsFindTheRightArmsOfConcaveRegions(t *testing.T) {
	domain, err := os.ReadFile("testdata/round-trip/domain.pddl")
	if err != nil {
		t.Fatal(err)
	}
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var fields [4][]geom.Point
		var regions strings.Builder
		for i := range fields {
			fields[i] = starfish(random)
			fmt.Fprintf(&regions, "(f%d (polygon", i)
			for _, p := range fields[i] {
				fmt.Fprintf(&regions, " (%.9f %.9f)", p.X, p.Y)
			}
			regions.WriteString("))")
		}
		problem := fmt.Sprintf(`(define (problem arms) (:domain patrol) (:objects f0 f1 f2 f3 - field) (:regions %s)
			(:init (= (x) 0) (= (y) 0) (= (base-x) 0) (= (base-y) 0) (= (total-cost) 0))
			(:goal (and (forall (?f - field) (seen ?f)) (= (x) (base-x)) (= (y) (base-y))))
			(:metric minimize (total-cost)))`, &regions)
		want := shortestByCorners(fields)
		good := func(cost float64) bool { return cost <= want*1.0001 }
		if result := solveDownTo(t, parse(t, string(domain), problem), mxplan.Options{}, good); !good(result.Cost) {
			t.Errorf("seed %d: cost %v, though corners alone give %v", seed, result.Cost, want)
		}
	}
}
