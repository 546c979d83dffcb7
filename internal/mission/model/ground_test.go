package model

import (
	"encoding/binary"
	"math"
	"os"
	"path/filepath"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

// saveTile writes the SRTM tile north-east of 0, 0, with heights by the metres east and north.
func saveTile(t testing.TB, height func(east, north float64) float64) []string {
	t.Helper()
	const side = 1201
	data, unit := make([]byte, 0, 2*side*side), metres(1, 1)
	for i := range side * side {
		east, north := float64(i%side)/(side-1)/unit.X, (1-float64(i/side)/(side-1))/unit.Y
		data = binary.BigEndian.AppendUint16(data, uint16(int16(height(east, north))))
	}
	path := filepath.Join(t.TempDir(), "N00E000.hgt")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

func TestARouteFollowsTheGroundOrGoesRound(t *testing.T) {
	const void = -32768
	terrain := saveTile(t, func(east, north float64) float64 {
		if math.Hypot(east-3000, north-9000) < 300 {
			return void
		}
		hill := 1000 - 0.5*math.Hypot(east-3000, north-3000)
		tower := 3000 - 3*math.Hypot(east-3000, north-6000)
		return max(500, hill, min(tower, 1500))
	})
	for name, c := range map[string]struct{ north, least, most float64 }{
		"over a hill": {3000, 3999, 4001}, "round a tower": {6000, 4100, 4600}, "round a void": {9000, 4030, 4200},
	} {
		request := Request{
			Starts: []geom.Point{metres(1000, c.north)}, Visit: spot(metres(5000, c.north)),
			Terrain: terrain, Altitude: 100, Band: 10, Ceiling: 105, Climb: 30,
		}
		r := solve(t, request)[0]
		if r.Length() < c.least || r.Length() > c.most || len(r) > 25 {
			t.Errorf("%s: the route has %d waypoints in %.0f m", name, len(r), r.Length())
		}
		m, _ := Load(request)
		for i, to := range r[1:] {
			from := r[i]
			if rise := math.Abs(to.AboveSea - from.AboveSea); rise > math.Tan(math.Pi/6)*(to.Travelled-from.Travelled)+0.02 || math.Abs(to.Height-(to.AboveSea-500)) > 1e-6 {
				t.Errorf("%s: a leg runs from %+v to %+v", name, from, to)
			}
			for share := 0.0; share < 1; share += 0.001 {
				if above := from.AboveSea + share*(to.AboveSea-from.AboveSea) - m.ground(from.At.Lerp(to.At, share)); !(above >= 90 && above <= 105) {
					t.Fatalf("%s: leg %d is %.2f m above the ground", name, i+1, above)
				}
			}
		}
	}
}
