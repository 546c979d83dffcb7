package model

import (
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// saveRows writes a .waypoints file from rows such as "16 3 100 0 50": a command, a frame, the metres east and north, and
// a height, which the first parameters may follow. A command in frame 2 has its parameters alone. Row 0 is home.
func saveRows(t *testing.T, rows string) string {
	t.Helper()
	text := "QGC WPL 110\n"
	for i, row := range strings.Split(rows, ";") {
		var command, frame int
		var v [6]float64
		if n, _ := fmt.Sscan(row, &command, &frame, &v[0], &v[1], &v[2], &v[3], &v[4], &v[5]); n < 2 {
			t.Fatalf("%q is no row", row)
		}
		params := [7]float64{v[0], v[1], v[2]}
		if at := metres(v[0], v[1]); frame != mavlink.NoPlace {
			params = [7]float64{v[3], v[4], v[5], 0, at.Y, at.X, v[2]}
		}
		text += fmt.Sprintf("%d 0 %d %d %s 1\n", i, frame, command, strings.Trim(fmt.Sprint(params), "[]"))
	}
	t.Chdir(t.TempDir())
	if err := os.WriteFile("m.waypoints", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	return "m.waypoints"
}

// The ground is 500 m high, but for a ridge of 600 m from 2,000 to 2,400 m east, and a void north of 5,000 m.
func TestHeightsAreTestedAlongEachLeg(t *testing.T) {
	terrain := saveTile(t, func(east, north float64) float64 {
		switch {
		case north > 5000:
			return -32768
		case math.Abs(east-2200) < 200:
			return 600
		default:
			return 500
		}
	})
	const home, back = "16 0 1000 1000 500; 22 3 0 0 50;", ";20 2"
	for _, c := range []struct {
		rows              string
		ceiling, altitude float64
		want              string
	}{
		{home + "16 3 1500 1000 50; 21 3 1500 1500 0", 120, 50, "2 legs clear"},
		{home + "16 3 3000 1000 50", 0, 0, "leg 1, from home to item 2, is 50.0 m under the ground at 0.01"},
		{home + "16 0 1500 1000 610; 16 5 3000 1000 610", 120, 0, "2 legs clear"},
		{home + "16 0 1500 1000 610; 16 0 3000 1000 610", 100, 0, "is 110.0 m above the ground at 0.013475,0.009044, over the ceiling of 100 m"},
		{home + "16 0 1500 1000 610; 16 0 3000 1000 610", 0, 105, "is 10.0 m above the ground at 0.018335,0.009044, below the band of 95 to 115 m"},
		{home + "16 3 1500 1000 70", 0, 50, "over the band of 40 to 60 m"},
		{home + "16 10 3000 1000 50", 60, 50, "1 legs clear"},
		{home + "16 10 1500 1000 50; 21 3 3000 1000 0", 60, 50, "2 legs clear"},
		{home + "16 3 1500 1000 50; 21 3 3000 1000 0", 0, 0, "to item 3, is 50.0 m under"},
		{home + "16 3 1500 1000 50; 16 3 0 0 130", 120, 0, "leg 2, from item 2 to item 3, is 130.0 m above"},
		{home + "18 3 1800 1000 50 1 0 100", 0, 0, "1 legs clear"},
		{home + "18 3 1800 1000 50 1 0 300", 0, 0, "to the circle of item 2, is 50.0 m under"},
		// The second round starts from another height.
		{home + "16 3 1500 1000 50; 16 3 1500 1000 150; 16 3 3000 1000 150; 177 2 2 1", 0, 0, "from item 4 to item 2, is 1"},
		{"16 0 1000 1000 0; 22 3 0 0 50; 16 3 1500 1000 50", 60, 50, "1 legs clear"},
		{"16 0 1000 1000 700; 22 3 0 0 50; 16 3 3000 1000 50", 0, 0, "under the ground at 0.018335,0.009044\nm.waypoints has its home at 700 m"},
		{"16 0 1000 6000 0; 22 3 0 0 50; 16 3 1000 1000 50", 0, 0, "neither the file nor the terrain gives the height of home"},
		{home + "16 3 1000 6000 50", 0, 0, "the terrain has no ground at 0.008983,0.04"},
		{home + "16 10 1000 6000 50", 0, 0, "the terrain has no ground"},
		{home + "16 3 1500 1000 50" + back, 0, 0, "item 3 cannot be tested, since the autopilot's settings"},
		{home + "186 2 20 3; 16 3 1500 1000 50", 0, 0, "changes the height on the way"},
		{home + "16 3 1500 1000 0", 0, 0, "ArduCopter takes 0"},
	} {
		verdict, err := Check(saveRows(t, c.rows), Request{Terrain: terrain, Ceiling: c.ceiling, Altitude: c.altitude, Band: 10})
		got := strings.Join(append(verdict.Breaches, verdict.Notes...), "\n")
		if err != nil {
			got = err.Error()
		} else if verdict.BrokenLegs == 0 {
			got = fmt.Sprint(verdict.Legs, " legs clear")
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s\n got %s\nwant %s", c.rows, got, c.want)
		}
	}
}

// The zone spans 1,400 to 1,600 m east, from 100 to 200 m above level ground.
func TestAZoneCountsOnlyAtItsHeights(t *testing.T) {
	terrain := saveTile(t, func(_, _ float64) float64 { return 500 })
	limits := &mapfile.Limits{Floor: mapfile.Level{Metres: 100, Datum: mapfile.Ground}, Ceiling: mapfile.Level{Metres: 700, Datum: mapfile.Sea}}
	zones, _ := mapfile.Of("zones", []mapfile.Feature{{Kind: mapfile.Polygon, Rings: [][]geom.Point{block(1400, 900, 1600, 1100)}, Limits: limits}})
	for rows, want := range map[string]int{
		"1000 1000 0; 22 3 0 0 90; 16 3 2000 1000 90":               0,
		"1000 1000 0; 22 3 0 0 150; 16 3 2000 1000 150":             1,
		"1000 1000 0; 22 3 0 0 210; 16 3 2000 1000 210":             0,
		"1500 1000 0; 22 3 0 0 90; 16 3 2000 1000 90":               0,
		"1500 1000 0; 22 3 0 0 210; 16 3 2000 1000 210":             1,
		"1000 1000 0; 22 3 0 0 210; 16 3 1500 1000 210; 21 3 0 0 0": 1,
		"1000 1000 0; 22 3 0 0 90; 16 3 1500 1000 90; 16 3 0 0 210": 1,
		"1000 1000 0; 22 3 0 0 210; 94 3 1500 1000 210":             1,
	} {
		verdict, err := Check(saveRows(t, "16 0 "+rows), Request{Terrain: terrain, Avoid: []Source{{Given: zones}}})
		if err != nil || verdict.BrokenLegs != want {
			t.Errorf("%s: got %+v and %v, want %d legs at fault", rows, verdict, err, want)
		}
	}
}
