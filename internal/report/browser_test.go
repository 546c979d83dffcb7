package report

import (
	"bytes"
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
)

// browser is a headless Chromium, whose one tab shows a page at a time.
type browser struct {
	testing.TB
	ctx context.Context
}

func findChromium() string {
	for _, name := range []string{os.Getenv("CHROMIUM"), "chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	return ""
}

// startBrowser fails the test at its end if a page has logged anything, as it does for an uncaught
// error and for a request that its policy blocks.
func startBrowser(t testing.TB) browser {
	path := findChromium()
	if path == "" {
		t.Skip("the report is not tested in a browser: install chromium, or set CHROMIUM to its path")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0)) // Chromium has no sandbox for root
	ctx, stopWaiting := context.WithTimeout(context.Background(), 5*time.Minute)
	ctx, stopBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	messages, drained := chromedp.Console(ctx), make(chan struct{})
	go func() {
		defer close(drained)
		for message, err := range messages {
			if err != nil {
				return
			}
			t.Errorf("the page logs: %s", message.Text)
		}
	}()
	t.Cleanup(func() {
		closeTab()
		stopBrowser()
		stopWaiting()
		<-drained
	})
	return browser{t, ctx}
}

func (b browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.Fatal(err)
	}
}

// open shows a page from a file, at the size of a desktop.
func (b browser) open(page *Page) {
	b.Helper()
	var html bytes.Buffer
	path := filepath.Join(b.TempDir(), "report.html")
	if err := WriteHTML(&html, page); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, html.Bytes(), 0o600); err != nil {
		b.Fatal(err)
	}
	b.do(chromedp.EmulateViewport(1280, 900), chromedp.Navigate("file:///"+filepath.ToSlash(path)))
	b.expect(`document.querySelector(".row") !== null`)
}

// evaluate returns the value of a JavaScript expression, once the next frame is drawn.
func evaluate[T any](b browser, expression string) T {
	b.Helper()
	script := `new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))).then(() => ` + expression + `)`
	value, err := chromedp.Run(b.ctx, chromedp.Evaluate[T](script, chromedp.EvalAwaitPromise))
	if err != nil {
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

func (b browser) click(selector string) {
	b.Helper()
	b.do(chromedp.Click(chromedp.CSS(selector)))
}

func (b browser) press(selector, keys string) {
	b.Helper()
	b.do(chromedp.Focus(chromedp.CSS(selector)), chromedp.KeyEvent(keys))
}

// find returns the middle, in the window, of the pixels of one colour on the top layer of the map.
func (b browser) find(colour string) (at struct{ X, Y float64 }) {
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
