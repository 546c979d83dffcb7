package mxplan_test

import (
	"context"
	"math"
	"os"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/mxplan/mxplan"
)

// In the tutorial, a lisp block is the file named in its first line, and a console block is one run.
var (
	tutorialFile   = regexp.MustCompile("(?s)```lisp\n; (\\S+)\n(.*?)```")
	tutorialRun    = regexp.MustCompile("(?s)```console\n\\$ mxplan solve (\\S+) (\\S+)(?: --clearance (\\S+))?\n(.*?)\n```")
	tutorialFigure = regexp.MustCompile(`(?m)^; (Cost|Bound): (\S+)$`)
)

// The page's figures have two decimals at most.
const figureRounding = 0.005

func TestModellingTutorial(t *testing.T) {
	for _, name := range []string{"modelling.md", "modelling-time.md"} {
		t.Run(name, func(t *testing.T) { checkTutorial(t, "docs/"+name) })
	}
}

// checkTutorial solves every example of a page.
func checkTutorial(t *testing.T, path string) {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	page := strings.ReplaceAll(string(data), "\r\n", "\n")
	files, used := map[string]string{}, map[string]bool{}
	for _, block := range tutorialFile.FindAllStringSubmatch(page, -1) {
		files[block[1]] = block[2]
	}
	runs := tutorialRun.FindAllStringSubmatch(page, -1)
	for _, run := range runs {
		used[run[1]], used[run[2]] = true, true
		t.Run(run[2]+run[3], func(t *testing.T) {
			problem, err := mxplan.Parse(files[run[1]], files[run[2]])
			if err != nil {
				t.Fatal(err)
			}
			options := mxplan.Options{Threads: 1}
			if run[3] != "" {
				options.Clearance = statedNumber(t, run[3])
			}
			ctx, stop := context.WithCancel(t.Context())
			defer stop()
			// A search with bodies goes on for seconds after its last gain, so it ends at the cost shown.
			if figures := tutorialFigure.FindAllStringSubmatch(run[4], -1); len(figures) == 1 && strings.Contains(files[run[1]], "(placed ") {
				shown := statedNumber(t, figures[0][2])
				options.OnPlan = func(r mxplan.Result) {
					if r.Cost <= shown+figureRounding {
						stop()
					}
				}
			}
			result, err := problem.Solve(ctx, options)
			if err != nil {
				t.Fatal(err)
			}
			checkStated(t, run[4], result)
		})
	}
	if blocks := strings.Count(page, "```") / 2; len(runs) == 0 || len(used)+len(runs) != blocks {
		t.Errorf("%d runs of %d files leave some of the %d blocks untested", len(runs), len(used), blocks)
	}
}

// checkStated compares a result with the output that the page shows.
func checkStated(t *testing.T, shown string, result mxplan.Result) {
	t.Helper()
	if strings.HasPrefix(shown, "unsolvable") {
		if diff := cmp.Diff(strings.Split(shown, "\n  ")[1:], result.Reasons); diff != "" || result.Status != mxplan.Unsolvable {
			t.Errorf("%s (-page +got):\n%s", result.Status, diff)
		}
		return
	}
	figures := tutorialFigure.FindAllStringSubmatch(shown, -1)
	if len(figures) == 0 || result.Status != mxplan.Solved {
		t.Fatalf("got %s for %q", result.Status, shown)
	}
	for _, figure := range figures {
		got := map[string]float64{"Cost": result.Cost, "Bound": result.Bound}[figure[1]]
		if math.Abs(got-statedNumber(t, figure[2])) > figureRounding {
			t.Errorf("the page says %q, but it is %v", figure[0], got)
		}
	}
}

func statedNumber(t *testing.T, text string) float64 {
	t.Helper()
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		t.Fatal(err)
	}
	return value
}
