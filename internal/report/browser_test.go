package report

import (
	"bytes"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/mxplan/mxplan/internal/geom"
)

// driver works a headless browser, whose one tab shows a page at a time. The test fails if a page logs anything,
// as it does for an uncaught error. Points are in the window.
type driver interface {
	navigate(url string) error
	// goBack loads the page before anew, as when a browser has had to forget it.
	goBack() error
	resize(to screen) error
	// run decodes the JSON that a script promises.
	run(script string, result any) error
	typeKeys(keys string) error
	drag(from, to geom.Point) error
	// touch moves fingers along paths of equal length.
	touch(fingers ...[]geom.Point) error
	print() error
}

type screen struct{ width, height int64 }

var desktop, phone = screen{1280, 900}, screen{360, 740}

// findProgram skips the test if neither a variable of the environment nor one of the names gives a program.
func findProgram(t testing.TB, variable string, names ...string) string {
	for _, name := range append([]string{os.Getenv(variable)}, names...) {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	t.Skipf("the report is not tested in this browser: install %s, or set %s to its path", names[0], variable)
	return ""
}

// browser is a driver in the hands of one test.
type browser struct {
	testing.TB
	driver
}

func (b browser) check(err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

// show opens what a function writes, from a file.
func (b browser) show(on screen, write func(io.Writer) error) {
	b.Helper()
	var html bytes.Buffer
	path := filepath.Join(b.TempDir(), "report.html")
	b.check(write(&html))
	b.check(os.WriteFile(path, html.Bytes(), 0o600))
	b.check(b.resize(on))
	b.check(b.navigate("file:///" + filepath.ToSlash(path)))
	b.expect(`document.getElementById("now").innerText.trim() !== ""`)
}

func (b browser) openOn(on screen, page *Page) {
	b.Helper()
	b.show(on, func(w io.Writer) error { return WriteHTML(w, page) })
}

func (b browser) open(page *Page) {
	b.Helper()
	b.openOn(desktop, page)
}

// evaluate returns the value of a JavaScript expression, once the next frame is drawn.
func evaluate[T any](b browser, expression string) (value T) {
	b.Helper()
	script := `new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))).then(() => ` + expression + `).then(JSON.stringify)`
	if err := b.run(script, &value); err != nil {
		b.Fatalf("%s: %v", expression, err)
	}
	return value
}

// expect waits for a JavaScript condition to hold.
func (b browser) expect(condition string) {
	b.Helper()
	for patience := time.Now().Add(20 * time.Second); !evaluate[bool](b, condition); {
		if time.Now().After(patience) {
			b.Fatalf("%s does not hold of:\n%.2000s", condition, evaluate[string](b, "document.body.innerText"))
		}
	}
}

// expectText waits for the first element that a selector finds to show a text.
func (b browser) expectText(selector, text string) {
	b.Helper()
	b.expect(`document.querySelector(` + strconv.Quote(selector) + `)?.innerText.replace(/\s+/g, " ").includes(` + strconv.Quote(text) + `) === true`)
}

// middle brings an element into the window, and returns its middle.
func (b browser) middle(selector string) geom.Point {
	b.Helper()
	return evaluate[geom.Point](b, `{
		const found = document.querySelector(`+strconv.Quote(selector)+`);
		found.scrollIntoView({ block: "nearest" });
		const box = found.getBoundingClientRect();
		return { X: box.x + box.width / 2, Y: box.y + box.height / 2 };
	}`)
}

func (b browser) click(selector string) {
	b.Helper()
	at := b.middle(selector)
	b.check(b.drag(at, at))
}

func (b browser) press(selector, keys string) {
	b.Helper()
	evaluate[bool](b, `document.querySelector(`+strconv.Quote(selector)+`).focus() ?? true`)
	b.check(b.typeKeys(keys))
}

// find returns the middle, in the window, of the pixels of one colour on the top layer of the map.
func (b browser) find(colour string) (at geom.Point) {
	b.Helper()
	found := evaluate[[]float64](b, `{
		const canvas = document.getElementById("live"), box = canvas.getBoundingClientRect();
		const copy = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
		copy.drawImage(canvas, 0, 0);
		const pixels = new DataView(copy.getImageData(0, 0, canvas.width, canvas.height).data.buffer);
		let x = 0, y = 0, n = 0;
		for (let i = 0; i < pixels.byteLength / 4; i++) {
			if (pixels.getUint32(4 * i) === 0x`+colour[1:]+`ff) { x += i % canvas.width; y += Math.floor(i / canvas.width); n++; }
		}
		return n ? [box.x + x / n * box.width / canvas.width, box.y + y / n * box.height / canvas.height] : [];
	}`)
	if len(found) == 0 {
		b.Fatalf("the map has no sign in %s", colour)
	}
	at.X, at.Y = found[0], found[1]
	return at
}
