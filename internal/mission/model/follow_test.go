package model

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/mapfile"
	"github.com/mxplan/mxplan/internal/mavlink"
)

// worded gives items much as saveRows takes them, to the metre. The waypoints of a tiny arc count once.
func worded(items []mavlink.Item) string {
	var list []string
	for i, it := range items {
		text := fmt.Sprint(it.Command, " ", it.Param(1))
		if unit := metres(1, 1); it.Goes() {
			text = fmt.Sprint(it.Command, it.Frame, math.Round(it.At().X/unit.X), math.Round(it.At().Y/unit.Y), math.Round(it.Param(7)))
		}
		if i == 0 || text != list[len(list)-1] || it.At() == items[i-1].At() {
			list = append(list, text)
		}
	}
	return strings.Join(list, "; ")
}

func zoneOf(ring []geom.Point) []Source {
	given, _ := mapfile.Of("zones", []mapfile.Feature{{Name: "crane", Kind: mapfile.Polygon, Rings: [][]geom.Point{ring}}})
	return []Source{{Given: given}}
}

// follow returns the scripts for some rows, and all that the user is told.
func follow(t *testing.T, rows string, request Request) (scripts []Script, notes string) {
	t.Helper()
	request.Follow, request.Charge, request.Climb = saveRows(t, rows), cmp.Or(request.Charge, 1), 45
	request.Airborne = request.Done > 0
	m, err := Load(request)
	if err != nil {
		return nil, err.Error()
	}
	steps, found, reasons := m.Dispatch(t.Context(), Effort{Threads: 1, Work: 1})
	problem, err := mxplan.Parse(m.Domain(), m.Problem())
	if !found || err != nil {
		t.Fatal(reasons, err)
	}
	routes, _, err := m.Routes(problem, steps)
	if err != nil {
		t.Fatal(err)
	}
	scripts, notes = m.Rewrite(routes[0]), strings.Join(m.Notes, "\n")
	for _, s := range scripts {
		notes += "\n" + strings.Join(s.Notes, "\n")
	}
	return scripts, strings.TrimSpace(notes)
}

func TestFollowingChangesOnlyWhatItMust(t *testing.T) {
	const home, takeOff = "16 0 1000 1000 500; 22 3 1000 1000 30;", "22 3 1000 1000 30; "
	// The tip of the spike lies 100 m south of the leg from 1000,1200 to 2000,1200, and the patch round its end.
	spike := zoneOf([]geom.Point{metres(1500, 1100), metres(1600, 2300), metres(1400, 2300)})
	patch := zoneOf([]geom.Point{metres(1900, 1300), metres(1900, 1100), metres(2600, 1300)})
	const survey = home + "178 2 1 8 -1; 16 3 1000 1200 30; 206 2 20 0 1; 16 3 2000 1200 50; 206 2 0; 16 0 2000 900 560; 20 2"
	for name, c := range map[string]struct {
		rows       string
		request    Request
		want, note string
	}{
		"no change": {survey, Request{Margin: 10}, takeOff + "178 1; 16 3 1000 1200 30; 206 20; 16 3 2000 1200 50; 206 0; 16 0 2000 900 560; 20 0", ""},
		"its own fence may be near": {
			home + "16 3 2000 1000 30; 21 3 0 0 0; 5004 0 1500 1025 0 20", Request{Margin: 10}, takeOff + "16 3 2000 1000 30; 21 3 0 0 0", "",
		},
		"a detour slopes": {
			home + "16 3 1000 1200 30; 16 3 2000 1200 50", Request{Avoid: spike}, takeOff + "16 3 1000 1200 30; 16 3 1500 1100 40; 16 3 2000 1200 50", "",
		},
		"the camera rests on a detour": {
			survey, Request{Avoid: spike},
			takeOff + "178 1; 16 3 1000 1200 30; 206 20; 16 3 1492 1200 40; 206 0; 16 3 1500 1100 40; 16 3 1508 1200 40; 206 20; 16 3 2000 1200 50; 206 0; 16 0 2000 900 560; 20 0", "",
		},
		"a waypoint is lost, and not its commands": {
			home + "16 3 1800 1200 30; 16 3 2000 1200 80; 183 2 9 1900; 16 3 1800 1000 30", Request{Avoid: patch},
			takeOff + "16 3 1800 1200 30; 183 9; 16 3 1800 1000 30", `item 3 of m.waypoints is left out, since it is inside the zone "crane" of zones; its commands, from item 4`,
		},
		"a circle is lost": {
			home + "18 3 1800 1200 30 1 0 150; 16 3 1000 1200 30", Request{Avoid: patch}, takeOff + "16 3 1000 1200 30", "circles at 150 m",
		},
		"the way home goes round": {
			"16 0 1000 1200 0; 22 3 0 0 30; 16 3 1500 900 30; 16 3 2000 1200 30; 20 2", Request{Avoid: spike},
			"22 3 0 0 30; 16 3 1500 900 30; 16 3 2000 1200 30; 16 3 1500 1100 30; 20 0", "",
		},
		"a take-off that PX4 would fly through a zone": {
			"16 0 1000 1200 0; 22 3 2000 1200 30; 16 3 1500 900 30", Request{Avoid: spike}, "22 3 1000 1200 30; 16 3 1500 900 30", "",
		},
		"going on along a lane": {
			survey, Request{Done: 4, Starts: []geom.Point{metres(1400, 1203)}},
			"178 1; 206 20; 16 3 2000 1200 50; 206 0; 16 0 2000 900 560; 16 0 1000 1000 560; 21 3 1000 1000 0", "",
		},
		"going back to a lane": {
			survey, Request{Done: 4, Starts: []geom.Point{metres(1000, 1100)}},
			"178 1; 16 3 1000 1200 30; 206 20; 16 3 2000 1200 50; 206 0; 16 0 2000 900 560; 16 0 1000 1000 560; 21 3 1000 1000 0", "",
		},
		"only the way home is left": {survey, Request{Done: 7}, "178 1; 16 0 1000 1000 560; 21 3 1000 1000 0", ""},
		"another end": {
			home + "16 3 1000 1200 30; 20 2", Request{End: new(metres(900, 900)), Speed: 4}, takeOff + "178 1; 16 3 1000 1200 30; 16 3 900 900 30; 21 3 900 900 0", "",
		},
		"a jump keeps its target": {
			home + "16 3 1000 1200 30; 16 3 2000 1200 30; 16 3 2000 900 30; 177 2 3 2", Request{Avoid: spike},
			takeOff + "16 3 1000 1200 30; 16 3 1500 1100 30; 16 3 2000 1200 30; 16 3 2000 900 30; 177 4", "it is kept",
		},
		"a jump across a zone": {
			home + "16 3 1000 1200 30; 16 3 1500 900 30; 16 3 2000 1200 30; 177 2 2 2", Request{Avoid: spike},
			takeOff + "16 3 1000 1200 30; 16 3 1500 900 30; 16 3 2000 1200 30", "item 5 of m.waypoints, which jumps to item 2, is left out, since the way there is not clear",
		},
		"a rally point behind a zone": {
			home + "16 3 1000 1200 30; 20 2; 5100 3 2000 1200 30", Request{Avoid: spike}, takeOff + "16 3 1000 1200 30; 20 0", "to rally point 1 (item 3) enters the zone",
		},
		"an unknown command": {home + "31010 2 7; 16 3 1000 1200 30", Request{}, takeOff + "31010 7; 16 3 1000 1200 30", "item 2, command 31010"},
		"a spline":           {home + "82 3 1000 1200 30", Request{}, "", "m.waypoints:4:1: unsupported: item 2 cannot be followed, since the autopilot chooses the curve"},
		"a jump ahead":       {home + "177 2 3 1; 16 3 1000 1200 30", Request{}, "", "it jumps ahead"},
		"a script":           {home + "42702 2 1; 16 3 1000 1200 30", Request{}, "", "the course of command 42702 is not known"},
		"no such item":       {survey, Request{Done: 9}, "", "has no item 9"},
		"all done":           {survey, Request{Done: 8}, "", "nothing of m.waypoints is left after item 8"},
		"no home":            {"16 0 0 0 0; 16 3 1000 1200 30", Request{}, "", "gives no home"},
		"no speed":           {home + "16 3 1000 1200 30", Request{Endurance: 600}, "", "need --speed"},
	} {
		t.Run(name, func(t *testing.T) {
			scripts, notes := follow(t, c.rows, c.request)
			var flights []string
			for _, s := range scripts {
				flights = append(flights, worded(s.Items))
			}
			if got := strings.Join(flights, " | "); got != c.want {
				t.Errorf("\n got %s\nwant %s", got, c.want)
			}
			if !strings.Contains(notes, c.note) || c.note == "" && notes != "" {
				t.Errorf("the notes are %q, want %q", notes, c.note)
			}
		})
	}
}

// Four lanes of a kilometre each take three flights or more.
func TestAFollowedSurveyIsSharedOutAmongBatteries(t *testing.T) {
	rows := "16 0 1000 1000 0; 22 3 0 0 40; 178 2 1 8 -1; 195 3 1500 1500 0"
	for lane := range 4 {
		rows += fmt.Sprintf("; 16 3 %d %d 40; 206 2 20 0 1; 16 3 %d %[2]d 40; 206 2 0", 500+lane%2*1000, 1050+50*lane, 1500-lane%2*1000)
	}
	scripts, notes := follow(t, rows+"; 20 2", Request{Range: 2200, Recharge: spot(metres(1000, 1000)), Margin: 10})
	kept, photographed := 0, 0.0
	for i, s := range scripts {
		var state mavlink.State
		at, flown := s.Home.At(), 0.0
		for _, it := range s.Items {
			if it.Command == mavlink.Waypoint || it.Lands() || it.Command == mavlink.Return {
				to := cmp.Or(it.At(), s.Home.At())
				length := math.Hypot((to.X-at.X)/metres(1, 1).X, (to.Y-at.Y)/metres(1, 1).Y)
				if at, flown = to, flown+length; state.Works() {
					photographed += length
				}
				if !state.Sets(mavlink.SetSpeed(1, 8)) || !state.Sets(mavlink.Do(195)) || it.Command == mavlink.Waypoint && it.Param(7) != 40 {
					t.Errorf("flight %d lacks the speed, the region of interest or the height: %s", i+1, worded(s.Items))
				}
			}
			if x := math.Round(it.At().X / metres(1, 1).X); it.Command == mavlink.Waypoint && !math.IsNaN(it.Params[3]) && (x == 500 || x == 1500) {
				kept++
			}
			state = state.After(it)
		}
		last := s.Items[len(s.Items)-1].Command
		if !s.Items[0].TakesOff() || state.Works() || flown > 2200 || !slices.Contains([]int{mavlink.Land, mavlink.Return}, last) {
			t.Errorf("flight %d has %.0f m: %s", i+1, flown, worded(s.Items))
		}
	}
	if len(scripts) < 3 || kept != 8 || math.Abs(photographed-4000) > 1 || notes != "" {
		t.Errorf("%d flights keep %d waypoints and photograph %.1f m; %s", len(scripts), kept, photographed, notes)
	}
}
