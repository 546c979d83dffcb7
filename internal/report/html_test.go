package report

import (
	"fmt"
	"io"
	"math"
	"strings"
	"testing"

	"github.com/chromedp/chromedp/kb"

	"github.com/mxplan/mxplan/internal/geom"
	"github.com/mxplan/mxplan/internal/validate"
)

func TestPageInABrowser(t *testing.T) {
	tests := map[string]func(browser){
		"summary and charts": testSummary, "keys and playback": testPlayback, "map": testMap, "phone": testPhone,
		"invalid plan": testInvalid, "no geometry": testNoGeometry, "names stay text": testNames,
		"odd plans": testOddPlans, "large plan": testLarge, "Gantt chart": testGantt,
		"labels": testLabels, "long text": testLongText, "uneven rows": testUnevenRows, "scrolling over charts": testScrollingOverCharts,
		"before and after": testBeforeAndAfter, "printing": testPrinting, "back": testBack,
		"briefing": testBriefing, "survey": testSurvey, "bodies": testBodies,
	}
	for name, start := range map[string]func(testing.TB) driver{"Chromium": startChromium, "Firefox": startFirefox} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			shared := start(t)
			for name, test := range tests {
				t.Run(name, func(t *testing.T) { test(browser{t, shared}) })
			}
		})
	}
}

func testSummary(b browser) {
	page := pageOf(b, domainText, problemText, validPlan)
	page.Scene.Unit, page.Search = "m", []Standing{{0.1, math.NaN(), 9}, {0.5, 20, 9}, {2, 15, 12}}
	b.open(page)
	b.expectText("header", "Valid Cost 15 Proved within 20% Steps 4 Distance 15 m Search time 2 s")
	b.expectText("#legend", "u (9 m) v (6 m) start action event zone event region fence obstacle")
	b.expectText("#search .key", "best plan 15 proved bound 12")
	b.expectText("#fluent-charts .key", "1")
	b.click("#step-2")
	b.expectText("#fluent-charts .key", "0")
	b.click("summary")
	b.expectText("#coordinate-charts .key", "u 0 → 9")
}

func testPlayback(b browser) {
	b.open(pageOf(b, domainText, problemText, validPlan))
	b.press("#steps", kb.Home+kb.ArrowDown)
	b.expectText("#now", "Step 1 of 4 (open gate)")
	b.press("#slider", kb.ArrowRight+kb.ArrowRight+kb.ArrowLeft)
	b.expectText(`[aria-selected="true"]`, "2 go u 9 0")
	b.press("#slider", " ")
	b.expect(`document.getElementById("play").ariaLabel === "Play" && document.getElementById("slider").value === "1"`)
	b.expectText("#now", "Step 4 of 4")
}

func testMap(b browser) {
	b.open(pageOf(b, domainText, problemText, validPlan))
	b.click("#step-0")
	start := b.find(routeColour(0))
	b.click("#step-4")
	end := b.find(routeColour(0))
	pixelsToUnit := evaluate[float64](b, `{ const bar = document.getElementById("scale"); return bar.offsetWidth / bar.innerText }`)
	if math.Abs(end.X-start.X-9*pixelsToUnit) > 2 || math.Abs(end.Y-start.Y) > 1 {
		b.Errorf("a move of 9 to the east goes from %v to %v, at %v pixels to a unit", start, end, pixelsToUnit)
	}

	b.check(b.drag(geom.Point{X: 200, Y: 300}, geom.Point{X: 230, Y: 320}))
	b.press("#map", kb.ArrowRight)
	if moved := b.find(routeColour(0)); math.Hypot(moved.X-end.X+50, moved.Y-end.Y-20) > 1 {
		b.Errorf("a drag and a key take %v to %v", end, moved)
	}
	b.press("#map", "+")
	b.expect(`document.getElementById("scale").innerText === "0.5"`)
	b.press("#map", "0")
	b.expect(`document.getElementById("scale").innerText === "1"`)
	b.check(b.drag(start.Lerp(end, 0.5), start.Lerp(end, 0.5)))
	b.expectText("#tip", "Step 2: go u 9 0")
	b.expectText(`[aria-selected="true"]`, "2 go u 9 0")
	b.click("#zoom-fit") // from the routes to the whole map
	b.expect(`document.getElementById("scale").innerText === "5"`)
}

func testPhone(b browser) {
	page := pageOf(b, domainText, problemText, validPlan)
	page.Scene.Title = strings.Repeat("long", 40)
	b.open(page)
	b.check(b.resize(phone))
	b.expect(`document.documentElement.scrollWidth <= 360 && document.getElementById("map").clientWidth > 300`)
	before := evaluate[float64](b, `Number(document.getElementById("scale").innerText)`)
	y := evaluate[float64](b, `document.getElementById("map").getBoundingClientRect().y + 150`)
	b.check(b.touch([]geom.Point{{X: 160, Y: y}, {X: 80, Y: y}}, []geom.Point{{X: 200, Y: y}, {X: 280, Y: y}}))
	b.expect(fmt.Sprintf(`Number(document.getElementById("scale").innerText) <= %v`, before/4))
}

func testInvalid(b browser) {
	b.open(pageOf(b, domainText, problemText, "(go u 9 0) (go u 1 0) (look u obstacle)"))
	b.expectText("#verdict", "Invalid")
	b.expectText("#failure", "fails in step 2, (go u 1 0) The precondition fails: (ok u) is false. The cause is the event (e1 u gate)")
	b.expectText("#rows", "1 go u 9 0 cause 2 go u 1 0 fails")
	b.expect(`document.getElementById("step-3").ariaDisabled === "true"`)
	b.click("#failure-show")
	middle := evaluate[[2]float64](b, `{ const r = document.getElementById("map").getBoundingClientRect(); return [r.x + r.width / 2, r.y + r.height / 2] }`)
	if at := b.find(failureColour); math.Hypot(at.X-middle[0], at.Y-middle[1]) > 2 {
		b.Errorf("the failure is at %v, not at %v", at, middle)
	}
}

func testNoGeometry(b browser) {
	b.open(pageOf(b, tankDomain, tankProblem, tankPlan))
	b.expect(`!document.getElementById("map").checkVisibility() && document.querySelectorAll(".plot svg").length === 3`)
	b.click("#slider") // its middle
	b.expectText("#now", "Step 2 of 2 · time 2.5")
	b.expect(`Math.abs(document.querySelector(".key b").innerText.replace("-1 → ", "") - 2) < 0.05`)
	b.expectText(".chart:last-child .key", "none")
}

func testNames(b browser) {
	const name = `</script></title><img src="x"><!--&amp;"{{data}}"`
	page := pageOf(b, domainText, problemText, validPlan)
	page.Scene.Title, page.Scene.Routes[0].Name, page.Steps[0].Args[0], page.Scene.Unit = name, name, name, name
	page.Trace.Fluents[0].Name, page.Scene.Marks[0].Text = "(f "+name+")", name
	page.Verdict.Failure = &validate.Failure{Step: 4, Reason: name, Cause: &validate.Firing{Event: name}}
	b.open(page)
	for _, selector := range []string{"title", "h1", "#figures", "#legend", "#step-1", "#fluent-charts", "#failure-reason", "#failure-cause"} {
		b.expectText(selector, name)
	}
	b.expect(`document.images.length === 0`)
}

func testOddPlans(b browser) {
	for _, plan := range []string{"", "(fly)", "(go u 0 0)", "(go u 1e308 0) (go u 1e308 0)"} {
		b.open(pageOf(b, domainText, problemText, plan))
		b.click("#play")
		b.click("#failure-show")
		b.expect(`!/NaN|undefined|Infinity/.test(document.querySelector("#stage").innerText + document.querySelector("header").innerText)`)
	}
}

// largePage has a vehicle mow between 5,000 obstacles in 30,000 steps.
func largePage(t testing.TB) *Page {
	const rows, columns, stepsInRow = 50, 100, 600
	var plan strings.Builder
	for step := range rows * stepsInRow {
		switch {
		case step%stepsInRow == stepsInRow-1:
			plan.WriteString("(go u 0 -0.25)")
		case step%10 == 0:
			plan.WriteString("(open gate)")
		default:
			fmt.Fprintf(&plan, "(go u %v 0)", []float64{-0.03, 0.03}[step/stepsInRow%2])
		}
	}
	page := pageOf(t, domainText, problemText, plan.String())
	for i := range rows * columns {
		corner := geom.Point{X: -0.16 * float64(i%columns), Y: -0.25*float64(i/columns) - 0.2}
		shape, err := geom.NewRect(corner, corner.Add(geom.Point{X: 0.1, Y: 0.15}))
		if err != nil {
			t.Fatal(err)
		}
		page.Scene.Regions = append(page.Scene.Regions, Region{fmt.Sprint("o", i), shape, Obstacle})
	}
	return page
}

func testLarge(b browser) {
	b.open(largePage(b))
	b.expectText(`[aria-selected="true"]`, "30000 go u 0 -0.25")
	b.expect(`document.querySelectorAll("*").length < 1000`)
	// The map is stretched while it moves, and must come back sharp even during playback.
	b.click("#play")
	b.expect(`{
		document.getElementById("zoom-in").click();
		return new Promise(requestAnimationFrame).then(() => document.getElementById("layers").style.transform !== "");
	}`)
	b.expect(`document.getElementById("layers").style.transform === "" && document.getElementById("play").ariaLabel === "Pause"`)
}

func BenchmarkWriteLargePage(b *testing.B) {
	page := largePage(b)
	for b.Loop() {
		if err := WriteHTML(io.Discard, page); err != nil {
			b.Fatal(err)
		}
	}
}

// BenchmarkFrames gives the frames that the browser draws of a large page in a second, while the map
// is panned to and fro during playback.
func BenchmarkFrames(b *testing.B) {
	const frames = 120
	tab := browser{b, startChromium(b)}
	tab.open(largePage(b))
	tab.click("#play")
	for b.Loop() {
		evaluate[bool](tab, fmt.Sprintf(`(async () => {
			for (let i = 0; i < %d; i++) {
				document.getElementById("map").dispatchEvent(new KeyboardEvent("keydown", {key: i %% 2 ? "ArrowLeft" : "ArrowRight"}));
				await new Promise(requestAnimationFrame);
			}
			return true;
		})()`, frames))
	}
	b.ReportMetric(float64(b.N*frames)/b.Elapsed().Seconds(), "frames/s")
}

func testGantt(b browser) {
	b.open(pageOf(b, ferryDomain, ferryProblem, ferryPlan))
	b.expectText("#lane-names", "<b>u dock processes events timed literals")
	b.click("#bars")
	b.expectText("#now", "time 5")
	b.open(pageOf(b, ferryDomain, ferryProblem, "; End: 4"))
	b.expectText("header", "Duration 4")
}
