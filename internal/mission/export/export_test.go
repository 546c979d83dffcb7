package export

import (
	"encoding/binary"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mission/model"
)

// Tests count metres east and north from a point near the equator.
const east, north = 111_319.5, 110_574.3

func at(x, y float64) geom.Point {
	return geom.Point{X: fixed(0.01 + x/east), Y: fixed(0.01 + y/north)}
}

func metresOf(p geom.Point) geom.Point {
	return geom.Point{X: math.Round((p.X-0.01)*east) + 0, Y: math.Round((p.Y-0.01)*north) + 0}
}

func zone(west, south, east, north float64) []model.Source {
	ring := []geom.Point{at(west, south), at(east, south), at(east, north), at(west, north)}
	given, _ := mapfile.Of("zones", []mapfile.Feature{{Kind: mapfile.Polygon, Rings: [][]geom.Point{ring}}})
	return []model.Source{{Given: given}}
}

// slope returns a terrain that is 500 m high at 0, 0 and rises eastward by a metre in each of its cells.
func slope(t *testing.T) []string {
	t.Helper()
	const side = 1201
	var data []byte
	for i := range side * side {
		data = binary.BigEndian.AppendUint16(data, uint16(488+i%side))
	}
	path := filepath.Join(t.TempDir(), "N00E000.hgt")
	if err := os.WriteFile(path, data, 0o666); err != nil {
		t.Fatal(err)
	}
	return []string{path}
}

// jobOf makes a route from waypoints such as "visit 100 0; return 0 0", each of which may go on with a hold and a height.
func jobOf(t *testing.T, request model.Request, waypoints string) Job {
	t.Helper()
	request.Starts, request.Charge, request.Band, request.Climb = []geom.Point{at(0, 0)}, 1, 10, 45
	m, err := model.Load(request)
	if err != nil {
		t.Fatal(err)
	}
	var r model.Route
	for text := range strings.SplitSeq(waypoints, ";") {
		var x, y float64
		w := model.Waypoint{Height: m.Altitude}
		if n, _ := fmt.Sscan(text, &w.Kind, &x, &y, &w.Hold, &w.Height); n < 3 {
			t.Fatalf("%q is no waypoint", text)
		}
		if w.At = at(x, y); len(r) > 0 {
			w.Travelled = r[len(r)-1].Travelled + m.Distance(r[len(r)-1].At, w.At)
		}
		if m.HasTerrain() {
			w.Ground = 488 + 1200*w.At.X
			w.AboveSea = math.Round(w.Ground + w.Height)
		}
		r = append(r, w)
	}
	return Job{m, []model.Route{r}}
}

func filesOf(t *testing.T, path string, job Job) []File {
	t.Helper()
	files, err := Files(path, job)
	if err != nil {
		t.Fatal(err)
	}
	return files
}

// itemsOf reads a file back, and words each item as its command, its first parameters, and any position and height.
func itemsOf(t *testing.T, file File) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), file.Path)
	if err := os.WriteFile(path, file.Data, 0o666); err != nil {
		t.Fatal(err)
	}
	read, err := mapfile.Read(path)
	if err != nil {
		t.Fatal(err)
	}
	var list []string
	for _, it := range read.Flight.Items() {
		text := strings.ReplaceAll(fmt.Sprintf("%d(%g %g %g)", it.Command, it.Param(1), it.Param(2), it.Param(3)), "(0 0 0)", "")
		if p := metresOf(it.At()); it.Goes() {
			text += fmt.Sprintf(" %g,%g,%g", p.X, p.Y, it.Param(7)) + map[int]string{0: " sea"}[it.Frame]
		}
		list = append(list, text)
	}
	return strings.Join(list, "; ")
}

func TestItemsCarryAllThatARouteSays(t *testing.T) {
	const lanes = "start 0 0; lane-start 0 50; turn 100 50; lane-end 200 50; lane-start 200 80; lane-end 0 80"
	for name, c := range map[string]struct {
		request     model.Request
		route, want string
		note        string
	}{
		"holds and heights": {
			model.Request{Altitude: 50}, "start 0 0 12.2; visit 100 0 3 20; visit 100 0 4 20; turn 100 0; end 200 0",
			"93(13 -1 -1); 22 0,0,50; 16(7 0 0) 100,0,20; 16 100,0,50; 16 200,0,50; 21 200,0,0", "it waits 13 s before its take-off",
		},
		"a recharge holds on the ground": {
			model.Request{Altitude: 50, Speed: 5, SwapTime: 60, Airborne: true}, "start 0 0 2; recharge 100 0 69; visit 200 0",
			"16(2 0 0) 0,0,50; 178(1 5 -1); 16 100,0,50; 21 100,0,0 | 93(9 -1 -1); 22 100,0,50; 178(1 5 -1); 16 200,0,50", "",
		},
		"the camera runs on lanes": {
			model.Request{Altitude: 50, PhotoSpacing: 12.5}, lanes,
			"22 0,0,50; 16 0,50,50; 206(12.5 0 1); 16 100,50,50; 16 200,50,50; 206; 16 200,80,50; 206(12.5 0 1); 16 0,80,50; 206", "",
		},
		"lanes that meet": {
			model.Request{PhotoSpacing: 10}, "start 0 0; lane-start 0 0; lane-end 90 0; lane-start 90 0; lane-end 90 90; return 0 0",
			"16 0,0,0; 206(10 0 1); 16 90,0,0; 206(10 0 1); 16 90,90,0; 206; 16 0,0,0", "",
		},
		"no camera": {model.Request{}, lanes, "16 0,50,0; 16 100,50,0; 16 200,50,0; 16 200,80,0; 16 0,80,0", ""},
		// Across a wind of 6, a speed of 10 makes 8.
		"speeds over the ground": {
			model.Request{Altitude: 50, Speed: 10, WindSpeed: 6, WindFrom: 270}, lanes,
			"22 0,0,50; 178(1 8 -1); 16 0,50,50; 178(1 16 -1); 16 100,50,50; 16 200,50,50; 178(1 8 -1); 16 200,80,50; 178(1 4 -1); 16 0,80,50", "",
		},
		"under way over terrain": {
			model.Request{Altitude: 50, Airborne: true, Terrain: slope(t)}, "start 0 0; end 927.66 0", "16 928,0,560 sea; 21 928,0,510 sea", "",
		},
		"a copter stops at a tight leg": {
			model.Request{Altitude: 50, Margin: 10, Avoid: zone(40, 1, 60, 20)}, "start 0 0; turn 100 0; visit 100 100",
			"22 0,0,50; 16(1 0 0) 100,0,50; 16 100,100,50", "",
		},
		"a boat that turns does not": {
			model.Request{TurnRadius: 5, Margin: 10, Avoid: zone(40, 1, 60, 20)}, "start 0 0; turn 100 0; visit 100 100", "16 100,0,0; 16 100,100,0", "",
		},
		// A glide of 5° from 50 m is 571.5 m long.
		"a fixed wing": {
			model.Request{Altitude: 50, Speed: 18, WindSpeed: 5, TurnRadius: 40}, "start 0 0; visit 100 0 30; end 100 1000.2",
			"22(15 0 0) 50,0,50; 178(0 18 -1); 16(0 40 0) 100,0,50; 19(30 0 40) 100,0,50; 16 100,429,50; 21 100,1000,0", "over the last 572 m, on a bearing of 0°",
		},
		"a fixed wing with no room": {
			model.Request{Altitude: 50, TurnRadius: 40, Avoid: zone(90, 30, 110, 50)}, "start 0 0; visit 100 0 30; end 150 0",
			"22(15 0 0) 50,0,50; 16(0 1 0) 100,0,50; 21 150,0,0", "no room to circle; all that follows comes that much sooner its last leg is too short to land on: the glide is 45°",
		},
	} {
		for _, path := range []string{"a.plan", "a.waypoints"} {
			var flights, notes []string
			for _, file := range filesOf(t, path, jobOf(t, c.request, c.route)) {
				flights, notes = append(flights, itemsOf(t, file)), append(notes, file.Notes...)
			}
			if got := strings.Join(flights, " | "); got != c.want {
				t.Errorf("%s, %s:\n got %s\nwant %s", name, path, got, c.want)
			}
			if got := strings.Join(notes, " "); !strings.Contains(got, c.note) || c.note == "" && got != "" {
				t.Errorf("%s, %s: the notes are %q, want %q", name, path, got, c.note)
			}
		}
	}
}

func TestMapsHaveHeightsOnlyWhereTheyAreTrue(t *testing.T) {
	const plain, asking = "start 0 0; visit 0 100", "start 0 0; visit 0 100 8 20"
	flat, hilly := model.Request{Altitude: 50}, model.Request{Altitude: 50, Terrain: slope(t)}
	for _, c := range []struct {
		request                   model.Request
		route, path, want, absent string
	}{
		{flat, plain, "a.csv", "longitude,latitude,distance_m\r\n", "height"},
		{flat, asking, "a.csv", "distance_m,height_m,hold_s\r\n1,1,start,,0.01,0.01,0,50,0\r\n1,1,visit,,0.01,0.0109044,100,20,8\r\n", "sea"},
		{hilly, asking, "a.csv", "above_sea_m,ground_m,hold_s\r\n", "height"},
		{flat, plain, "a.geojson", `"distance_m":100}`, "hold"},
		{flat, asking, "a.geojson", `"hold_s":8}`, "missed"},
		{flat, asking, "a.kml", "<coordinates>0.01,0.0109044</coordinates>", "altitudeMode"},
		{hilly, asking, "a.kml", "<Point><altitudeMode>absolute</altitudeMode><coordinates>0.01,0.0109044,520<", "relative"},
		{flat, asking, "a.gpx", "<type>visit</type>", "<ele>"},
		{hilly, asking, "a.gpx", `lon="0.01"><ele>520</ele><name>`, "relative"},
	} {
		got := string(filesOf(t, c.path, jobOf(t, c.request, c.route))[0].Data)
		if !strings.Contains(got, c.want) || strings.Contains(got, c.absent) {
			t.Errorf("%s should have %q and no %q:\n%s", c.path, c.want, c.absent, got)
		}
	}
}

func TestWhatASurveyMissesIsOneSmallFeature(t *testing.T) {
	job := jobOf(t, model.Request{Swath: 10}, "start 0 0; lane-start 0 10; lane-end 100 10")
	square := func(x, y, side float64) []geom.Point {
		return []geom.Point{{X: x, Y: y}, {X: x, Y: y + side}, {X: x + side, Y: y + side}, {X: x + side, Y: y}}
	}
	job.Mission.Coverage = model.Coverage{Area: 1000, Share: 0.75, Missed: [][]geom.Point{square(0, 50, 9)}}
	for i := range 300 { // a row of crumbs that touch, and one of crumbs that do not
		job.Mission.Coverage.Missed = append(job.Mission.Coverage.Missed, square(float64(i)/2, 0, 0.5), square(float64(i), 20, 0.4))
	}
	var file struct {
		Features []struct {
			Properties map[string]any
			Geometry   struct{ Coordinates json.RawMessage }
		}
	}
	if err := json.Unmarshal(filesOf(t, "a.geojson", job)[0].Data, &file); err != nil || len(file.Features) != 2 {
		t.Fatal(err, file)
	}
	var polygons [][][][2]float64
	if err := json.Unmarshal(file.Features[1].Geometry.Coordinates, &polygons); err != nil || len(polygons) != 2 || file.Features[1].Properties["area_m2"] != 250.0 {
		t.Fatal(err, polygons, file.Features[1].Properties)
	}
	for i, want := range []float64{81, 75} {
		ring, area := polygons[i][0], 0.0
		for k, p := range ring[1:] {
			area += (ring[k][0]*p[1] - ring[k][1]*p[0]) / 2 * east * north
		}
		if ring[0] != ring[len(ring)-1] || math.Abs(area-want) > 2 {
			t.Errorf("part %d has %.1f m², anticlockwise, and should have %g: %v", i+1, area, want, ring)
		}
	}
}

func TestLeftoversAreThoseOfTheSameFormat(t *testing.T) {
	t.Chdir(t.TempDir())
	for _, name := range []string{"a.csv", "a-part1.litchi.csv", "a-flight2-part3.litchi.csv", "ab.litchi.csv", "a-part2.dji.kmz"} {
		if err := os.WriteFile(name, nil, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	if got := Leftovers("a.litchi.csv", []string{"a-part1.litchi.csv"}); !slices.Equal(got, []string{"a-flight2-part3.litchi.csv"}) {
		t.Errorf("got %q", got)
	}
	if IsForAutopilot("dji.kmz") || IsForAutopilot("a.b.csv") || !IsForAutopilot("A.DJI.KMZ") {
		t.Error("a double extension is misread")
	}
}
