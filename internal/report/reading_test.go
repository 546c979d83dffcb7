package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/mxplan/mxplan/internal/geom"
)

const longName = "the old lighthouse on the north point of the outer island"

// tour has a vehicle act at scattered places. Step 2n is the action at the nth, which is marked "photograph site n".
func tour(t testing.TB, sites int) *Page {
	random := rand.New(rand.NewPCG(1, 2))
	var plan strings.Builder
	var at geom.Point
	for range sites {
		next := geom.Point{X: -15 * random.Float64(), Y: -15 * random.Float64()}
		fmt.Fprintf(&plan, "(go u %v %v) (open gate)", next.X-at.X, next.Y-at.Y)
		at = next
	}
	page := pageOf(t, domainText, problemText, plan.String())
	page.Verdict.Failure, page.Scene.Regions, page.Scene.Marks = nil, nil, page.Scene.Marks[:sites]
	for i := range page.Scene.Marks {
		page.Scene.Marks[i].Text = fmt.Sprint("photograph site ", i+1)
	}
	return page
}

// writing is a text on the map, with its box in pixels.
type writing struct {
	Text string
	Box  geom.Box
}

// readMap draws the map again, and returns what it writes and the places of its marks.
func readMap(b browser) (written []writing, marks []geom.Point) {
	b.Helper()
	evaluate[bool](b, `{
		const pen = document.getElementById("notes").getContext("2d");
		pen.setTransform = (...matrix) => { window.written = []; CanvasRenderingContext2D.prototype.setTransform.apply(pen, matrix) };
		pen.fillText = (text, x, y) => {
			const { width } = pen.measureText(text), left = pen.textAlign === "center" ? x - width / 2 : x;
			if (!pen.font.startsWith("10px")) written.push({ Text: text, Box: { Min: { X: left, Y: y - 6 }, Max: { X: left + width, Y: y + 6 } } });
		};
		document.getElementById("zoom-fit").click();
		return true;
	}`)
	return evaluate[[]writing](b, "written"), evaluate[[]geom.Point](b, `{
		const { routes, marks } = JSON.parse(document.getElementById("data").textContent), map = document.getElementById("map");
		const [x, y] = [routes.flatMap((route) => route.x), routes.flatMap((route) => route.y)];
		const box = { minX: Math.min(...x), minY: Math.min(...y), maxX: Math.max(...x), maxY: Math.max(...y) };
		const scale = 0.88 * Math.min(map.clientWidth / (box.maxX - box.minX), map.clientHeight / (box.maxY - box.minY));
		return marks.map((mark) => ({
			X: map.clientWidth / 2 + (mark.x - (box.minX + box.maxX) / 2) * scale, Y: map.clientHeight / 2 - (mark.y - (box.minY + box.maxY) / 2) * scale,
		}));
	}`)
}

// checkLabels fails if a text of a tour is nearer to another mark than to its own. It counts the marks that have a
// number or a name, and those that have a name.
func checkLabels(t testing.TB, written []writing, marks []geom.Point) (told, named int) {
	t.Helper()
	isTold := map[int]bool{}
	for _, w := range written {
		words := strings.Fields(w.Text)
		site, err := strconv.Atoi(words[0])
		site /= 2
		if i := slices.Index(words, "site"); i >= 0 {
			site, err = strconv.Atoi(words[i+1])
			named++
		}
		if err != nil {
			t.Fatalf("the map says %q", w.Text)
		}
		own := marks[site-1]
		isTold[site] = true
		for i, other := range marks {
			if other.Distance(own) > 6 && w.Box.Distance(other) < w.Box.Distance(own) {
				t.Errorf("%q is nearer to site %d than to its own", w.Text, i+1)
			}
		}
	}
	return len(isTold), named
}

func testLabels(b browser) {
	for _, c := range []struct {
		screen             screen
		sites, told, named int
	}{{desktop, 60, 54, 20}, {desktop, 30, 28, 15}, {phone, 8, 8, 4}, {phone, 40, 30, 1}} {
		b.openOn(c.screen, tour(b, c.sites))
		written, marks := readMap(b)
		if told, named := checkLabels(b, written, marks); told < c.told || named < c.named {
			b.Errorf("of %d sites on %v, %d can be told and %d are named", c.sites, c.screen, told, named)
		}
	}
}

func testLongText(b browser) {
	page := tour(b, 2)
	page.Scene.Marks[1].Text, page.Steps[3].Args[0] = longName, longName+strings.Repeat("-", 60)
	b.openOn(phone, page)
	written, _ := readMap(b)
	var all []string
	for _, w := range written {
		all = append(all, w.Text)
	}
	if !strings.Contains(strings.Join(all, " "), longName) {
		b.Errorf("the map says %q", all)
	}
	const nothingIsCut = `[...document.querySelectorAll("#now, #steps, .call, #lane-names *")].every((e) => e.scrollWidth <= e.clientWidth + 1)`
	b.expectText("#step-4", longName)
	b.expect(nothingIsCut)
	page = pageOf(b, ferryDomain, ferryProblem, ferryPlan)
	page.Scene.Schedule.Lanes[0].Name = longName
	b.openOn(phone, page)
	b.expect(nothingIsCut + ` && document.getElementById("bars").clientHeight === document.getElementById("lane-names").clientHeight`)
}

// testUnevenRows walks a list in which every fifth row wraps.
func testUnevenRows(b browser) {
	page := tour(b, 300)
	for i := 0; i < len(page.Steps); i += 5 {
		page.Steps[i].Args = append(page.Steps[i].Args, longName, longName)
	}
	b.openOn(phone, page)
	for _, keys := range []string{kb.Home, strings.Repeat(kb.ArrowDown, 8), kb.End, strings.Repeat(kb.ArrowUp, 8)} {
		b.press("#steps", keys)
		b.expect(`{
			const [row, list] = ['[aria-selected="true"]', "#steps"].map((s) => document.querySelector(s).getBoundingClientRect());
			return row.top >= list.top - 1.5 && row.bottom <= list.bottom + 1.5;
		}`)
	}
}

func testScrollingOverCharts(b browser) {
	for _, selector := range []string{".seekable", "#bars"} {
		b.openOn(phone, pageOf(b, ferryDomain, ferryProblem, ferryPlan))
		swipe := func(move geom.Point) (slider float64) {
			path := []geom.Point{b.middle(selector)}
			for i := range 6 {
				path = append(path, path[i].Add(move))
			}
			b.check(b.touch(path))
			return evaluate[float64](b, `document.getElementById("slider").valueAsNumber`)
		}
		if slider := swipe(geom.Point{X: -8, Y: 1}); slider > 0.5 {
			b.Errorf("a swipe along %s leaves the slider at %v", selector, slider)
		}
		b.press("#slider", kb.End)
		if slider := swipe(geom.Point{X: 2, Y: -9}); slider != 1 {
			b.Errorf("scrolling over %s moves the slider to %v", selector, slider)
		}
	}
}

func testBeforeAndAfter(b browser) {
	b.open(pageOf(b, domainText, problemText, validPlan))
	b.click("#step-3")
	b.expectText("#fluent-charts .key", "0 → 1")
	b.expectText("#now", "fees: 0 → 1 · y v: 2 → 8")
	b.click("#step-4")
	b.expect(`!document.body.innerText.includes("→")`)
}

func testPrinting(b browser) {
	b.open(tour(b, 60))
	evaluate[bool](b, `{
		CanvasRenderingContext2D.prototype.clearRect = () => console.error("on paper, clearRect hides the layers below");
		addEventListener("beforeprint", () => {
			const list = document.getElementById("plan").getBoundingClientRect(), map = document.getElementById("ground");
			window.printed = [...document.querySelectorAll(".row")].filter((row) => row.getBoundingClientRect().bottom <= list.bottom).length;
			window.stretch = (map.width / map.height) / (map.clientWidth / map.clientHeight);
		});
		return true;
	}`)
	b.check(b.print())
	if printed, stretch := evaluate[int](b, "printed"), evaluate[float64](b, "stretch"); printed != 121 || math.Abs(stretch-1) > 0.01 {
		b.Errorf("paper gets %d of 121 rows, and a map that is stretched by %v", printed, stretch)
	}
	b.expect(`document.querySelectorAll(".row").length < 100`)
}

func testBack(b browser) {
	b.open(pageOf(b, domainText, problemText, validPlan))
	b.press("#speed", kb.ArrowDown)
	b.click("#slider")
	b.expect(`document.getElementById("speed").value === "4"`)
	b.open(pageOf(b, tankDomain, tankProblem, tankPlan))
	b.check(b.goBack())
	b.expectText("#now", "Step 4 of 4")
	b.expect(`document.readyState === "complete"`)
	if shown := evaluate[[2]string](b, `["speed", "slider"].map((id) => document.getElementById(id).value)`); shown != [2]string{"1", "1"} {
		b.Errorf("after Back, the speed and the slider show %q", shown)
	}
}
