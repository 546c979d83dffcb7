package model

import (
	"fmt"
	"os"
	"strings"
	"testing"
)

// The zone spans 8.502 to 8.504 east and 47.399 to 47.401 north. Home is 150 m west of it.
func TestAllClearNeedsTheWholeCourse(t *testing.T) {
	t.Chdir(t.TempDir())
	const zone = `{"type": "Polygon", "coordinates": [[[8.502, 47.399], [8.504, 47.399], [8.504, 47.401], [8.502, 47.401]]]}`
	if err := os.WriteFile("z.json", []byte(zone), 0o666); err != nil {
		t.Fatal(err)
	}
	// A row is a command, its first three parameters, a latitude and a longitude.
	const home, north, east = "16 0 0 0 47.4 8.5;", "16 0 0 0 47.404 8.503;", "16 0 0 0 47.4 8.506;"
	const back, camera = "20 0 0 0 0 0;", "206 10 0 0 0 0;"
	for rows, want := range map[string]string{
		home + north + camera + east:                               "2 legs clear",
		home + "22 0 0 0 47.404 8.503;" + east:                     "from home to item 2, enters",
		home + north + back:                                        "2 legs clear",
		home + north + back + "5100 0 0 0 47.396 8.503;":           "to rally point 1 (item 2), enters",
		home + north + back + "189 0 0 0 0 0;21 0 0 0 47.39 8.503": "from item 1 to item 4, enters",
		"0 0 0 0 0 0;" + north + east + back:                       "gives no home",
		home + north + "42702 0 0 0 0 0;":                          "command 42702 is not known",
		home + east + "42702 0 0 0 0 0;":                           "from home to item 1, enters",
		home + north + "179 1 0 0 0 0;" + back:                     "command 179 is not known",
		home + "82 0 0 0 47.404 8.503;":                            "spline",
		home + "18 1 0 140 0 0;":                                   "1 legs clear",
		home + "18 1 0 -160 0 0;":                                  "to the circle of item 1, enters",
		home + "31 0 160 0 47.4 8.5;":                              "to the circle of item 1, enters",
		home + "19 9 0 0 47.404 8.503;":                            "whose radius the file does not give",
		home + "16 0 0 0 47.404 8.504;":                            "1 legs clear",
		home + "18 1 0 250 47.404 8.507;":                          "enters", // on a tangent alone
		home + north + "177 9 1 0 0 0;":                            "jumps to no item",
		// The second jump leads to the first, and that to the last item.
		home + "177 5 1 0 0 0;" + north + east + "177 1 1 0 0 0;16 0 0 0 47.4 8.501": "from item 3 to item 5, enters",
		home + north + "5004 50 0 0 47.402 8.5015;":                                  `enters the zone "fence circle at item 2"`,
		home + north + "5001 3 0 0 47 8;5001 3 0 0 47 9;5001 3 0 0 47.402 8.5":       `leaves the fence "fence polygon at item 2"`,
		home + north + "5002 4 0 0 47 8;5002 4 0 0 47 9;5002 4 0 0 48 8":             "gives its corners as 4 and has 3",
	} {
		text := "QGC WPL 110\n"
		for i, row := range strings.Split(strings.TrimSuffix(rows, ";"), ";") {
			v := strings.Fields(row)
			text += fmt.Sprintf("%d 0 3 %s 0 %s 30 1\n", i, strings.Join(v[:4], " "), strings.Join(v[4:], " "))
		}
		if err := os.WriteFile("m.waypoints", []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		verdict, err := Check("m.waypoints", Request{Avoid: sources("z.json")})
		got := strings.Join(verdict.Breaches, "\n")
		if err != nil {
			got = err.Error()
		} else if verdict.BrokenLegs == 0 {
			got = fmt.Sprint(verdict.Legs, " legs clear")
		}
		if !strings.Contains(got, want) {
			t.Errorf("%s\n got %s\nwant %s", rows, got, want)
		}
	}
}
