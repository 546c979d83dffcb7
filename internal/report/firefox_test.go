package report

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp/kb"
	"golang.org/x/net/websocket"

	"github.com/mxplan/mxplan/internal/geom"
)

// firefox drives a browser by WebDriver BiDi: https://www.w3.org/TR/webdriver-bidi/.
type firefox struct {
	t      testing.TB
	socket *websocket.Conn
	tab    string
	calls  int
}

type object = map[string]any

// firefoxPreferences keep no pages alive for Back, and spare the start a spare process.
const firefoxPreferences = `user_pref("browser.sessionhistory.max_total_viewers", 0);
user_pref("dom.ipc.processPrelaunch.enabled", false);
`

func startFirefox(t testing.TB) driver {
	const origin = "http://127.0.0.1"
	path, profile := findProgram(t, "FIREFOX", "firefox-esr", "firefox"), t.TempDir()
	check := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	check(os.WriteFile(filepath.Join(profile, "user.js"), []byte(firefoxPreferences), 0o600))
	process := exec.CommandContext(t.Context(), path, "--headless", "--no-remote", "--profile", profile,
		"--remote-debugging-port=0", "--remote-allow-origins="+origin)
	process.Env = append(os.Environ(), "HOME="+profile)
	log, err := process.StderrPipe()
	check(err)
	check(process.Start())
	drained := make(chan struct{})
	t.Cleanup(func() {
		<-drained          // its children have ended too, and write no more to the profile
		_ = process.Wait() // it was killed
	})
	var address string
	for lines := bufio.NewScanner(log); address == "" && lines.Scan(); {
		_, address, _ = strings.Cut(lines.Text(), "WebDriver BiDi listening on ")
	}
	go func() {
		_, _ = io.Copy(io.Discard, log)
		close(drained)
	}()
	f := &firefox{t: t}
	f.socket, err = websocket.Dial(address+"/session", "", origin)
	check(err)
	check(f.socket.SetDeadline(time.Now().Add(5 * time.Minute)))
	check(f.call("session.new", object{"capabilities": object{}}, nil))
	check(f.call("session.subscribe", object{"events": []string{"log.entryAdded"}}, nil))
	var tab struct{ Context string }
	check(f.call("browsingContext.create", object{"type": "tab"}, &tab))
	f.tab = tab.Context
	return f
}

// call sends a command and waits for its answer. The only events on the way are those of the log.
func (f *firefox) call(method string, params object, result any) error {
	f.calls++
	if err := websocket.JSON.Send(f.socket, object{"id": f.calls, "method": method, "params": params}); err != nil {
		return err
	}
	for {
		answer := struct {
			Type, Message string
			Params        struct{ Text string }
			Result        any
		}{Result: result}
		switch err := websocket.JSON.Receive(f.socket, &answer); {
		case err != nil || answer.Type == "success":
			return err
		case answer.Type == "error":
			return fmt.Errorf("%s: %s", method, answer.Message)
		default:
			f.t.Errorf("the page logs: %s", answer.Params.Text)
		}
	}
}

func (f *firefox) navigate(url string) error {
	return f.call("browsingContext.navigate", object{"context": f.tab, "url": url, "wait": "complete"}, nil)
}

func (f *firefox) goBack() error {
	return f.call("browsingContext.traverseHistory", object{"context": f.tab, "delta": -1}, nil)
}

func (f *firefox) resize(to screen) error {
	return f.call("browsingContext.setViewport", object{"context": f.tab, "viewport": object{"width": to.width, "height": to.height}}, nil)
}

func (f *firefox) print() error {
	return f.call("browsingContext.print", object{"context": f.tab}, nil)
}

func (f *firefox) run(script string, result any) error {
	var outcome struct {
		Result           struct{ Value string }
		ExceptionDetails *struct{ Text string }
	}
	if err := f.call("script.evaluate", object{"expression": script, "target": object{"context": f.tab}, "awaitPromise": true}, &outcome); err != nil {
		return err
	}
	if outcome.ExceptionDetails != nil {
		return fmt.Errorf("the script throws %s", outcome.ExceptionDetails.Text)
	}
	return json.Unmarshal([]byte(outcome.Result.Value), result)
}

var webDriverKeys = strings.NewReplacer(kb.End, "\ue010", kb.Home, "\ue011",
	kb.ArrowLeft, "\ue012", kb.ArrowUp, "\ue013", kb.ArrowRight, "\ue014", kb.ArrowDown, "\ue015")

func (f *firefox) typeKeys(keys string) error {
	var actions []object
	for _, key := range webDriverKeys.Replace(keys) {
		actions = append(actions, object{"type": "keyDown", "value": string(key)}, object{"type": "keyUp", "value": string(key)})
	}
	return f.call("input.performActions", object{"context": f.tab, "actions": []object{{"type": "key", "id": "keys", "actions": actions}}}, nil)
}

func (f *firefox) drag(from, to geom.Point) error { return f.point("mouse", []geom.Point{from, to}) }

func (f *firefox) touch(fingers ...[]geom.Point) error { return f.point("touch", fingers...) }

// point presses a pointer at the start of each path, and lifts it at the end.
func (f *firefox) point(kind string, paths ...[]geom.Point) error {
	var sources []object
	for id, path := range paths {
		var actions []object
		for i, at := range path {
			if actions = append(actions, object{"type": "pointerMove", "x": math.Round(at.X), "y": math.Round(at.Y)}); i == 0 {
				actions = append(actions, object{"type": "pointerDown", "button": 0})
			}
		}
		sources = append(sources, object{
			"type": "pointer", "id": fmt.Sprint(kind, id), "parameters": object{"pointerType": kind},
			"actions": append(actions, object{"type": "pointerUp", "button": 0}),
		})
	}
	return f.call("input.performActions", object{"context": f.tab, "actions": sources}, nil)
}
