package report

import (
	"context"
	"encoding/json"
	"os"
	"testing"
	"time"

	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/chromedp"

	"github.com/mxplan/mxplan/internal/geom"
)

// chromium drives a browser by the DevTools protocol.
type chromium struct{ ctx context.Context }

func startChromium(t testing.TB) driver {
	path := findProgram(t, "CHROMIUM", "chromium", "chromium-browser", "google-chrome")
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path), chromedp.DisableGPU,
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true), chromedp.Flag("disable-back-forward-cache", true),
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
	return chromium{ctx}
}

func (c chromium) navigate(url string) error { return chromedp.Do(c.ctx, chromedp.Navigate(url)) }

func (c chromium) goBack() error { return chromedp.Do(c.ctx, chromedp.NavigateBack()) }

func (c chromium) typeKeys(keys string) error { return chromedp.Do(c.ctx, chromedp.KeyEvent(keys)) }

func (c chromium) resize(to screen) error {
	if to == phone {
		return chromedp.Do(c.ctx, chromedp.EmulateViewport(to.width, to.height, chromedp.EmulateMobile, chromedp.EmulateTouch))
	}
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(to.width, to.height))
}

func (c chromium) run(script string, result any) error {
	text, err := chromedp.Run(c.ctx, chromedp.Evaluate[string](script, chromedp.EvalAwaitPromise))
	if err != nil {
		return err
	}
	return json.Unmarshal([]byte(text), result)
}

func (c chromium) print() error {
	_, err := chromedp.Call(c.ctx, page.PrintToPDF, page.PrintToPDFParams{})
	return err
}

func (c chromium) drag(from, to geom.Point) error {
	if from == to {
		return chromedp.Do(c.ctx, chromedp.MouseClickXY(to.X, to.Y))
	}
	return chromedp.Do(c.ctx, chromedp.DragAndDropXY(from.X, from.Y, to.X, to.Y))
}

func (c chromium) touch(fingers ...[]geom.Point) error {
	for i := range len(fingers[0]) + 1 {
		event := input.DispatchTouchEventParams{Type: "touchEnd", TouchPoints: []*input.TouchPoint{}}
		for id, path := range fingers {
			if i < len(path) {
				event.Type = "touchMove"
				event.TouchPoints = append(event.TouchPoints, &input.TouchPoint{X: path[i].X, Y: path[i].Y, ID: new(float64(id))})
			}
		}
		if i == 0 {
			event.Type = "touchStart"
		}
		if _, err := chromedp.Call(c.ctx, input.DispatchTouchEvent, event); err != nil {
			return err
		}
	}
	return nil
}
