package model

import (
	"os"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
)

func TestWhatNoFlagUsesIsNamed(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{
		"mixed.json": `[{"type": "Polygon", "coordinates": [[[-0.2, -0.2], [0.2, -0.2], [0, 0.2]]]},
			{"type": "LineString", "coordinates": [[0.1, 0], [0.2, 0]]}, {"type": "Point", "coordinates": [0.1, 0.1]}]`,
		"pads.csv":    "Pads\nname,lon,lat\nnear,0,0\nfar,50,0\n",
		"m.waypoints": "QGC WPL 110\n1 0 3 22 0 0 0 0 0 0 9 1\n2 0 3 16 0 0 0 0 0.1 0.1 9 1\n",
	} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for want, request := range map[string]Request{
		`left out of mixed.json, since a site is a point or an area: "shape 2"`:                {Visit: sources("mixed.json")},
		`left out of mixed.json, since a fence is a polygon or a circle: "shape 2", "shape 3"`: {Within: sources("mixed.json")},
		`left out of mixed.json, since a place to recharge is a point or an area: "shape 2"`:   {Recharge: sources("mixed.json")},
		`left out of m.waypoints, since a waypoint is no zone: "item 2"`:                       {Avoid: sources("m.waypoints")},
		`its take-offs, landings and other commands, 1 in all, are left out`:                   {Visit: sources("m.waypoints")},
		`pads.csv:1:1: this row is left out, since it stands above the header`:                 {Recharge: sources("pads.csv")},
		`left out of pads.csv, since a place must be within 100 km of the mission: "far"`:      {Recharge: sources("pads.csv")},
	} {
		request.Starts, request.Visit = []geom.Point{{}}, append(request.Visit, sources("0.01,0")...)
		m, err := Load(request)
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(m.Notes, "\n"); !strings.Contains(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	}
	verdict, err := Check("mixed.json", Request{Avoid: sources("pads.csv")})
	if want := `only legs are checked: "shape 1", "shape 3"`; err != nil || !strings.Contains(strings.Join(verdict.Notes, "\n"), want) {
		t.Errorf("got %q and %v, want %q", verdict.Notes, err, want)
	}
}
