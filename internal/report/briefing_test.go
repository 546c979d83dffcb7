package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/mxplan/mxplan/internal/geom"
)

const markup = `</td></script><img src="x">&amp;東`

// outing has a vehicle go 1 km east at 10 m/s, hold for 20 s, and go 500 m north. It leaves a minute before midnight.
func outing() *Briefing {
	east, north := geom.Point{X: 1000}, geom.Point{X: 1000, Y: 500}
	return &Briefing{
		Scene: &Scene{
			Title: markup, Unit: "m", OnEarth: true,
			Routes: []Route{{Name: "Vehicle 1", Stops: []Stop{{}, {At: east}, {At: east}, {At: north}}}},
			Marks:  []Mark{{Kind: VisitMark, At: east, Step: 1, Text: markup, Clock: 100}, {Kind: EndMark, At: north, Clock: 170}},
		},
		Figures: []Figure{{"Time", "2 min 50 s"}}, Warnings: []string{markup}, HasTimes: true, Departure: new(86340.0),
		Itineraries: []Itinerary{{
			Calls: Table{Columns: []Column{{"Stop", NameColumn}, {Name: "Time"}}, Rows: []Row{
				{[]string{"Start", "0 s"}, 0, "Start"}, {[]string{markup, "1 min 40 s"}, 100, markup}, {[]string{longName, "2 min 50 s"}, 170, "End"},
			}},
			Profile: Profile{"Height", []geom.Point{{Y: 550}, {X: 1500, Y: 650}}, []geom.Point{{Y: 500}, {X: 1500, Y: 600}}},
			Clocks:  []float64{0, 100, 120, 170}, Distances: []float64{0, 1000, 1000, 1500}, End: 170,
		}},
	}
}

func testBriefing(b browser) {
	b.show(desktop, outing().WriteHTML)
	b.click("tbody tr:nth-child(2)")
	for _, selector := range []string{"title", "h1", "#warnings", "[aria-current]", "#now"} {
		b.expectText(selector, markup)
	}
	b.expectText("#now", "00:00:40 · after 1 min 40 s")
	b.expect(`document.querySelector("figure").textContent.endsWith("1,400distance (m)groundVehicle 1")`)
	b.check(b.print())
	b.expect(`!document.querySelector(".printing") && document.getElementById("ground").width === document.getElementById("map").clientWidth`)
	b.press("#slider", kb.Home)
	b.expectText("[aria-current]", "Start")
	halfway := geom.Point{X: b.middle("#map").X, Y: b.find(routeColour(0)).Y}
	b.check(b.drag(halfway, halfway))
	b.expectText("#tip", "Vehicle 1. 23:59:50 · after 50 s")
	b.check(b.resize(phone))
	b.expect(`document.images.length === 0 && [document.documentElement, ...document.querySelectorAll(".card")].every((e) => e.scrollWidth <= e.clientWidth)`)
}

// survey has lanes of 1 km that run east and west. The ground of the first is missed.
func survey(lanes int, swath float64) *Briefing {
	scene := &Scene{Unit: "m", OnEarth: true, Swath: swath, Routes: []Route{{Name: "Vehicle 1"}}, Shades: map[Role][][]geom.Point{}}
	strip := func(y float64) []geom.Point {
		return []geom.Point{{Y: y - swath/2}, {X: 1000, Y: y - swath/2}, {X: 1000, Y: y + swath/2}, {Y: y + swath/2}}
	}
	scene.Shades[Missed] = [][]geom.Point{strip(-swath)}
	var itinerary Itinerary
	for lane := range lanes {
		x, y := float64(1000*(lane%2)), swath*float64(lane)
		scene.Shades[Covered] = append(scene.Shades[Covered], strip(y))
		scene.Routes[0].Stops = append(scene.Routes[0].Stops, Stop{At: geom.Point{X: x, Y: y}, ByTransit: true}, Stop{At: geom.Point{X: 1000 - x, Y: y}})
		itinerary.End = float64(1000*(lane+1)) + y
		itinerary.Clocks = append(itinerary.Clocks, itinerary.End-1000, itinerary.End)
	}
	itinerary.Distances = itinerary.Clocks
	return &Briefing{Scene: scene, Itineraries: []Itinerary{itinerary}}
}

func testSurvey(b browser) {
	b.show(desktop, survey(2, 300).WriteHTML)
	b.expectText("#legend", "Vehicle 1 lane transit start covered missed")
	// The map is 1,000 m wide and 900 m high, about (500, 0). This gives the colours along a line on one of its layers.
	colours := func(layer string, from, to geom.Point) []string {
		return evaluate[[]string](b, fmt.Sprintf(`{
			const canvas = document.getElementById(%q), scale = 0.88 * Math.min(canvas.width / 1000, canvas.height / 900);
			const [x, y, width, height] = [%v - 500, -(%v), %v, %v].map((metres) => metres * scale);
			const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
			copy.drawImage(canvas, 0, 0);
			const { data } = copy.getImageData(canvas.width / 2 + x, canvas.height / 2 + y, Math.ceil(width) || 1, Math.ceil(height) || 1);
			return Array.from({ length: data.length / 4 }, (_, i) => data[4 * i + 3] < 40 ? "" : "#" + [0, 1, 2].map((k) => data[4 * i + k].toString(16).padStart(2, "0")).join(""));
		}`, layer, from.X, to.Y, to.X-from.X, to.Y-from.Y))
	}
	for role, at := range map[Role]geom.Point{Covered: {X: 550, Y: 75}, Missed: {X: 550, Y: -325}} {
		if got := colours("ground", at, at); got[0] != roleStyles[role].Fill {
			b.Errorf("the ground that is %s is %q", roleStyles[role].Name, got)
		}
	}
	lane := colours("trail", geom.Point{X: 100}, geom.Point{X: 900})
	transit := colours("trail", geom.Point{X: 1000, Y: 50}, geom.Point{X: 1000, Y: 250})
	if slices.Contains(lane, "") || !slices.Contains(transit, "") || slices.Max(transit) == "" {
		b.Errorf("the lane is not solid, or the transit is not dashed:\n%q\n%q", lane, transit)
	}
}

func TestBriefingAsAPicture(t *testing.T) {
	texts := textsOf(t, outing().WriteSVG)
	for _, want := range []string{markup, longName, "1 min 40 s", "Height", "ground", "1.2 km", "N", "visit", "end"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the picture lacks %q", want)
		}
	}
	texts = textsOf(t, survey(3, 10).WriteSVG)
	for _, want := range []string{"lane", "transit", "covered", "missed"} {
		if !slices.Contains(texts, want) {
			t.Errorf("the picture of a survey lacks %q", want)
		}
	}
}

func TestALargeSurveyStaysSmall(t *testing.T) {
	const lanes, mostBytesToALane = 5000, 200
	b := survey(lanes, 1.0/3)
	for _, write := range []func(io.Writer) error{b.WriteHTML, b.WriteSVG} {
		var file bytes.Buffer
		if err := write(&file); err != nil || file.Len() > lanes*mostBytesToALane {
			t.Errorf("%.20s… has %d bytes: %v", &file, file.Len(), err)
		}
	}
}

func TestPictureKeepsLabelsOfManySites(t *testing.T) {
	scene := tour(t, 60).Scene
	scene.Caption = strings.Repeat(longName+" ", 4)
	texts := drawn(t, scene)
	named := len(slices.DeleteFunc(slices.Clone(texts), func(text string) bool { return !strings.HasPrefix(text, "photograph ") }))
	if named < 45 {
		t.Errorf("only %d of 60 sites are named", named)
	}
	if words := strings.Count(strings.Join(texts, " "), "lighthouse"); words != 8 { // in the title element, and in sight
		t.Errorf("the caption is cut: %q", texts[:8])
	}
}

func TestWrapLosesNothing(t *testing.T) {
	for text, want := range map[string][]string{
		"":                {""},
		"aaaa aaaa aa":    {"aaaa", "aaaa", "aa"},
		"aaaaa aaaaaaa a": {"aaaaa", "aaaaa", "aa a"},
		"東の浮標":            {"東の浮", "標"},
	} {
		if got := wrap(text, 10, 33); !slices.Equal(got, want) {
			t.Errorf("%q wraps to %q", text, got)
		}
	}
}
