package model

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
)

// airspaceAt saves a circle of 500 m round the point 3,700 m north and east of 0, 0.
func airspaceAt(t *testing.T, records string) []Source {
	t.Helper()
	path := filepath.Join(t.TempDir(), "air.txt")
	if err := os.WriteFile(path, []byte("AC R\nAN Zone\n"+records+"\nV X=0:02N 0:02E\nDC 0.27\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	return sources(path)
}

func TestAZoneIsLeftOutOnlyIfItIsSurelyClear(t *testing.T) {
	terrain := saveTile(t, func(east, _ float64) float64 { return 1000 + east/10 }) // 1,320 to 1,420 m under the zone
	noon := time.Date(2027, 5, 1, 12, 0, 0, 0, time.UTC)
	drone := Request{Terrain: terrain, Altitude: 100, Band: 10, Climb: 45}
	with := func(change func(*Request)) Request {
		r := drone
		change(&r)
		return r
	}
	for _, c := range []struct {
		Request
		records, note string
		passes        bool
	}{
		{drone, "AL 111m AGL", "below the floor", true},
		{drone, "AL 110m AGL", "", false},
		{with(func(r *Request) { r.Clearance = 20 }), "AL 125m AGL", "", false},
		{drone, "AL 1560m AMSL", "below the floor", true},
		{drone, "AL 1500m AMSL", "", false},
		{drone, "AL 1500m", "", false},
		{drone, "AL FL65", "", false},
		{drone, "AL FL100", "below the floor", true},
		{drone, "AH 89m AGL", "above the ceiling", true},
		{drone, "AH 1380m AMSL", "above the ceiling", true},
		{drone, "AH 1420m AMSL", "", false},
		{with(func(r *Request) { r.Recharge = spot(metres(3700, 3700)) }), "AH 50m AGL", "a take-off or a landing", false},
		{with(func(r *Request) { r.TurnRadius = 30 }), "AH 50m AGL", "a take-off or a landing", false},
		{drone, "AL by NOTAM", `not understood: "Zone" (floor by NOTAM)`, false},
		{Request{Altitude: 50}, "AL 500m AGL", "without --terrain", false},
		{Request{}, "AL 50m AGL", "below the floor", true},
		{Request{}, "AL 500m AMSL", "", false},
		{Request{}, "AA 2027-05-01T08:00Z/2027-05-01T11:00Z", "without a date", false},
		{Request{Depart: noon}, "AA 2027-05-01T08:00Z/2027-05-01T11:00Z", "is over", true},
		{Request{Depart: noon}, "AA 2027-05-01T16:00Z/NONE", "without --speed", false},
		{Request{Depart: noon, Speed: 10}, "AA 2027-05-01T16:00Z/NONE", "not in force from 2027-05-01T12:00Z", true},
		{Request{Depart: noon, Speed: 1}, "AA 2027-05-01T16:00Z/NONE", "", false},
	} {
		c.Starts, c.Visit, c.Avoid = []geom.Point{metres(2000, 3700)}, spot(metres(5000, 3700)), airspaceAt(t, c.records)
		m, err := Load(c.Request)
		if err != nil {
			t.Fatal(err)
		}
		if notes := strings.Join(m.Notes, "\n"); (len(m.zones) == 0) != c.passes || !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
			t.Errorf("%q: %d zones stay, with the notes %q", c.records, len(m.zones), notes)
		}
	}
}

func TestARouteIsHeldToTheZonesThatAreLeftOut(t *testing.T) {
	request := Request{
		Starts: []geom.Point{metres(2000, 3700)}, Visit: spot(metres(5000, 3700)), Avoid: airspaceAt(t, "AA 2027-05-01T16:00Z/NONE"),
		Depart: time.Date(2027, 5, 1, 12, 0, 0, 0, time.UTC), Speed: 10, Charge: 1,
	}
	r := solve(t, request)[0]
	m, _ := Load(request)
	if fences, _ := m.Geofences(r); r.Length() > 3001 || len(fences) > 0 {
		t.Errorf("the route is %g m long, with the geofence %v", r.Length(), fences)
	}
	r[0].Hold = 4 * 3600
	m.schedule(r)
	if err := m.trespass(r, 0); !errors.Is(err, ErrAirspace) {
		t.Errorf("got %v", err)
	}
}
