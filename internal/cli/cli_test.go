package cli

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/KimMachineGun/automemlimit/memlimit"
	"github.com/rogpeppe/go-internal/testscript"
	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

func TestMain(m *testing.M) {
	run := func() { os.Exit(Main()) }
	testscript.Main(m, map[string]func(){"mxplan": run, "popf": run})
}

func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:  "testdata",
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits},
		Setup: func(env *testscript.Env) error {
			env.Setenv("GORACE", "atexit_sleep_ms=0") // or else each process idles for a second
			return nil
		},
	})
}

// exits runs `exits CODE PROGRAM ARGS...`, which must end with that code.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	code := 0
	err := ts.Exec(args[1], args[2:]...)
	if failed, ok := errors.AsType[*exec.ExitError](err); ok {
		code = failed.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("the exit code is %d, not %s", code, args[0])
	}
}

func TestInternalErrorHasItsOwnCode(t *testing.T) {
	var said strings.Builder
	cmd := &cobra.Command{}
	cmd.SetErr(&said)
	if code := reportError(cmd, fmt.Errorf("%w: why", mxplan.ErrInternal)); code != 70 || said.String() != "mxplan: internal error: why\n" {
		t.Errorf("got %d and %q", code, said.String())
	}
}

func TestFlagValues(t *testing.T) {
	type value interface {
		Set(string) error
		String() string
	}
	// An empty result stands for a refusal.
	for flag, results := range map[value]map[string]string{
		new(timeFlag):     {"1.5": "1.5s", "2m": "2m0s", "1e300": "876000h0m0s", "0": "", "-1s": "", "nan": "", "soon": ""},
		new(fractionFlag): {"1%": "0.01", "0.05": "0.05", "150 %": "1.5", "0": "0", "1": "", "-1%": "", "%": ""},
		new(sizeFlag):     {"500MB": "500 MB", "2g": "2000 MB", "1.5 GiB": "1611 MB", "4096": "", "1MB": "", "-1GB": "", "GB": ""},
	} {
		for text, want := range results {
			if err := flag.Set(text); (err != nil) != (want == "") || err == nil && flag.String() != want {
				t.Errorf("%q gives %v, %v; want %q", text, flag, err, want)
			}
		}
	}
}

func TestDefaultMemoryLimit(t *testing.T) {
	none := func() (uint64, error) { return 0, memlimit.ErrNoLimit }
	for want, providers := range map[int64][]memlimit.Provider{
		4e9: {memlimit.Limit(64e9), none},
		2e9: {memlimit.Limit(4e9), memlimit.Limit(6e9)},
		3e8: {memlimit.Limit(4e9), memlimit.Limit(6e8)},
		1e8: {none, memlimit.Limit(2e8)},
	} {
		if got := halfOfLeast(providers...); got != want {
			t.Errorf("got %d, want %d", got, want)
		}
	}
}

func TestTheNullDeviceIsNoTerminal(t *testing.T) {
	null, err := os.Open(os.DevNull)
	if err != nil {
		t.Fatal(err)
	}
	if isTerminal(null) {
		t.Error("it was taken for one")
	}
	if err := null.Close(); err != nil {
		t.Error(err)
	}
}

func TestProgressKeepsToOneLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var terminal strings.Builder
		line := startProgress(&terminal, time.Now())
		time.Sleep(redrawPeriod * 3 / 2)
		line.update(mxplan.Result{Status: mxplan.Solved, Cost: 200, Bound: 199, HasBound: true})
		time.Sleep(redrawPeriod)
		line.end()
		time.Sleep(time.Second)
		const last = "0.2 s  cost 200, bound 199, gap 0.50%"
		want := "\r0.1 s  no plan yet\r\r" + last + "\r\r" + strings.Repeat(" ", len(last)) + "\r"
		if terminal.String() != want {
			t.Errorf("got %q, want %q", terminal.String(), want)
		}
	})
}
