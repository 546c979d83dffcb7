package mission

import (
	"errors"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/mxplan/mxplan"
)

func layerOf(shape Shape) []Layer { return []Layer{{Shapes: []Shape{shape}}} }

// walled has a wall between the start and the site.
func walled() Spec {
	return Spec{
		Vehicles: []Vehicle{{Start: Point{8, 47}}},
		Visit:    layerOf(Shape{Points: []Point{{8, 47.01}}}),
		Avoid:    layerOf(Shape{Name: "Wall", Closed: true, Points: []Point{{7.999, 47.004}, {8.001, 47.004}, {8.001, 47.006}, {7.999, 47.006}}}),
	}
}

func compile(t *testing.T, spec Spec) *Mission {
	t.Helper()
	m, err := Compile(spec)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func TestFaultsInASpecAreNamed(t *testing.T) {
	for want, spoil := range map[string]func(*Spec){
		"needs Vehicles":                   func(s *Spec) { s.Vehicles = nil },
		"Recharge needs Range":             func(s *Spec) { s.Recharge = s.Visit },
		"Speed is -1":                      func(s *Spec) { s.Speed = -1 },
		"Clearance is NaN":                 func(s *Spec) { s.Clearance = math.NaN() },
		"Vehicles[0].Start is not finite":  func(s *Spec) { s.Vehicles[0].Start.X = math.Inf(1) },
		"in Avoid[0], a layer needs":       func(s *Spec) { s.Avoid[0].Path = "a.csv" },
		"in Visit[0], shape 1 has too few": func(s *Spec) { s.Visit[0].Shapes[0].Points = nil },
		"is no single point":               func(s *Spec) { s.Avoid[0].Shapes[0].Radius = 1 },
		`the radius of "shape 1"`:          func(s *Spec) { s.Visit[0].Shapes[0].Radius = math.NaN() },
	} {
		spec := walled()
		spoil(&spec)
		if _, err := Compile(spec); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %s", err, want)
		}
	}
}

func TestAFaultyFileIsAFileError(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.WriteFile("a.csv", []byte("lon,lat\n8,x\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	spec := walled()
	spec.Visit = []Layer{{Path: "a.csv"}}
	_, err := Compile(spec)
	if fault, ok := errors.AsType[*mxplan.FileError](err); !ok || fault.Diagnostics[0].Line != 2 {
		t.Errorf("got %v", err)
	}
}

func TestSolveNamesTheCause(t *testing.T) {
	spec := walled()
	spec.Vehicles[0].Start.Y = 47.005
	result, err := compile(t, spec).Solve(t.Context(), mxplan.Options{})
	if want := `the start is inside the zone "Wall" of Avoid[0]`; err != nil || result.Status != mxplan.Unsolvable || result.Reasons[0] != want {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestWrittenRoutesPassTheCheck(t *testing.T) {
	t.Chdir(t.TempDir())
	m := compile(t, walled())
	if _, err := m.Decode(nil); err == nil || errors.Is(err, mxplan.ErrInternal) {
		t.Errorf("an empty plan gave %v", err)
	}
	result, err := m.Solve(t.Context(), mxplan.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	for i := range result.Plan { // PDDL has no letter case
		result.Plan[i].Action = strings.ToUpper(result.Plan[i].Action)
	}
	solution, err := m.Decode(result.Plan)
	if err != nil {
		t.Fatal(err)
	}
	if _, err := solution.Files("a.doc"); err == nil {
		t.Error("a.doc passed for a format")
	}
	files, err := solution.Files("a.waypoints")
	if err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(files[0].Path, files[0].Data, 0o666); err != nil {
		t.Fatal(err)
	}
	if verdict, err := Check("a.waypoints", walled()); err != nil || verdict.Legs != 3 || verdict.BrokenLegs != 0 {
		t.Errorf("got %+v, %v", verdict, err)
	}
}

// The raster rises eastward by 300 m in 0.01°, from -40 m at 8.005° east, and falls southward by 7 m.
func TestEachFlightHasHeightsAboveItsOwnTakeOff(t *testing.T) {
	m := compile(t, Spec{
		Vehicles: []Vehicle{{Start: Point{8.005, 46.995}}}, Visit: layerOf(Shape{Points: []Point{{8.025, 46.995}}}),
		Recharge: layerOf(Shape{Points: []Point{{8.015, 46.995}}}), Range: 1000,
		Altitude: 50, Terrain: []string{"../internal/elevation/testdata/strips.tif"},
	})
	result, err := m.Solve(t.Context(), mxplan.Options{Threads: 1})
	if err != nil {
		t.Fatal(err)
	}
	solution, err := m.Decode(result.Plan)
	if err != nil {
		t.Fatal(err)
	}
	flights, _ := solution.Files("a.waypoints")
	lines, _ := solution.Files("a.geojson")
	for _, want := range []string{"\t8.0150000\t260\t1\n", "\t8.0150000\t50\t1\n", "\t8.0250000\t350\t1\n"} {
		if !strings.Contains(string(flights[1].Data), want) {
			t.Errorf("the second flight lacks %q:\n%s", want, flights[1].Data)
		}
	}
	if want := "[[8.005,46.995,10],[8.015,46.995,310],[8.025,46.995,610]]"; !strings.Contains(string(lines[0].Data), want) {
		t.Errorf("the line is not %s:\n%s", want, lines[0].Data)
	}
}
