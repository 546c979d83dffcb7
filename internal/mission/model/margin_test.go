package model

import (
	"math"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
)

// metres returns the position about that far from where the equator meets the prime meridian.
func metres(east, north float64) geom.Point {
	return geom.Point{X: east / 111_319.5, Y: north / 110_574.3}
}

func block(west, south, east, north float64) []geom.Point {
	return []geom.Point{metres(west, south), metres(east, south), metres(east, north), metres(west, north)}
}

func spot(p geom.Point) []Source {
	given, _ := mapfile.Of("site", []mapfile.Feature{{Name: "site", Rings: [][]geom.Point{{p}}}})
	return []Source{{Given: given}}
}

func TestTheMarginIsKeptWhereThereIsRoom(t *testing.T) {
	wall := block(-100, 200, 100, 300)
	for name, c := range map[string]struct {
		zones, fence [][]geom.Point
		site         geom.Point
		reach        float64
		// Every turn keeps turnGap from the first zone, and every leg legGap.
		turnGap, legGap float64
		warning         string
	}{
		"in the open":        {zones: [][]geom.Point{wall}, site: metres(0, 500), turnGap: 10, legGap: 10},
		"round a narrow gap": {zones: [][]geom.Point{block(-100, 200, -2, 300), block(2, 200, 100, 300)}, site: metres(0, 500), turnGap: 10, legGap: 10},
		"a site by the wall": {zones: [][]geom.Point{wall}, site: metres(0, 303), turnGap: 10, legGap: 2.9, warning: "passes 3.0"},
		"the only gap": {
			zones: [][]geom.Point{block(-400, 200, 100, 300), block(106, 200, 400, 300)}, fence: [][]geom.Point{block(-300, -50, 300, 600)},
			site: metres(0, 500), turnGap: 2.5, legGap: 2.5, warning: "no room for the margin of 10 m",
		},
		"a short range": {zones: [][]geom.Point{wall}, site: metres(0, 500), reach: 553, turnGap: 5, legGap: 5, warning: "no room"},
	} {
		t.Run(name, func(t *testing.T) {
			request := Request{Starts: []geom.Point{{}}, Visit: spot(c.site), Avoid: sources(savePolygons(t, c.zones)), Range: c.reach, Margin: 10}
			if c.fence != nil {
				request.Within = sources(savePolygons(t, c.fence))
			}
			routes, zone := solve(t, request), geom.BoxOf(c.zones[0]...)
			for i, w := range routes[0][1:] {
				if gap := gapToBox(w.At, zone); w.Kind == Turn && gap < c.turnGap {
					t.Errorf("turn %d keeps %.2f m", i+1, gap)
				}
				for share := 0.0; share < 1; share += 0.002 {
					if gap := gapToBox(routes[0][i].At.Lerp(w.At, share), zone); gap < c.legGap {
						t.Fatalf("leg %d keeps %.2f m", i+1, gap)
					}
				}
			}
			m, _ := Load(request)
			if got := strings.Join(m.cramped(routes), "\n"); !strings.Contains(got, c.warning) || c.warning == "" && got != "" {
				t.Errorf("the warning is %q, want %q", got, c.warning)
			}
			if got := m.IsTight(routes[0], 1); got != (c.turnGap < 3) {
				t.Errorf("the first turn is tight: %v", got)
			}
			if c.reach > 0 && routes[0].Length() > c.reach {
				t.Errorf("the route is %v m long", routes[0].Length())
			}
		})
	}
}

func TestASimplifiedGeofenceOnlyGivesUpFreeSpace(t *testing.T) {
	wavy := func(north, radius float64) (ring []geom.Point) {
		for i := range 300 {
			angle := 2 * math.Pi * float64(i) / 300
			r := radius * (1 + 0.2*math.Sin(7*angle) + 0.03*math.Sin(41*angle))
			ring = append(ring, metres(r*math.Cos(angle), north+r*math.Sin(angle)))
		}
		return ring
	}
	request := Request{
		Starts: []geom.Point{{}}, Visit: spot(metres(0, 600)), Margin: 10,
		Avoid: sources(savePolygons(t, [][]geom.Point{wavy(300, 150)})), Within: sources(savePolygons(t, [][]geom.Point{wavy(300, 500)})),
	}
	flight := solve(t, request)[0]
	m, _ := Load(request)
	given, _ := m.Geofences(flight)
	simple := m.Simplify(given, flight, 24)
	if CornersOf(given) != 600 || CornersOf(simple) != 24 {
		t.Fatalf("%d corners became %d", CornersOf(given), CornersOf(simple))
	}
	onPlane := func(shape Geofence) *geom.Shape {
		var ring []geom.Point
		for _, p := range shape.Corners {
			ring = append(ring, m.plane.Project(p))
		}
		polygon, err := geom.NewPolygon(ring)
		if err != nil {
			t.Fatal(err)
		}
		return polygon
	}
	for i, shape := range simple {
		inner, outer, gap := onPlane(given[i]), onPlane(shape), gapOutside
		written := outer
		if shape.Inclusion {
			inner, outer, gap = outer, inner, gapInside
		}
		for _, p := range inner.Outline(1) {
			if !outer.Contains(p, 0.02) {
				t.Fatalf("shape %d frees the point %v", i, p)
			}
		}
		for leg := 1; leg < len(flight); leg++ {
			if got := gap(written, geom.Segment{A: m.plane.Project(flight[leg-1].At), B: m.plane.Project(flight[leg].At)}); got < 10 {
				t.Errorf("leg %d keeps %.2f m from shape %d", leg, got, i)
			}
		}
	}
}
