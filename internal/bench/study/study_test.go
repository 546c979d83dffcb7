package study

import (
	"os"
	"strings"
	"testing"

	"github.com/mxplan/mxplan/internal/bench"
)

func TestDesignHasThePapersSizes(t *testing.T) {
	program, _ := os.Executable() // it is found, and never run
	for study, want := range map[string]int{open: 6 * 15 * 4, obstacles: 6 * 15 * 4, unbounded: 3 * 15 * 6, growth: 6 * 10 * 4, weights: 10 * 30} {
		if jobs, _, err := (Design{Studies: []string{study}, MetricFF: program}).Jobs(); err != nil || len(jobs) != want {
			t.Errorf("%s: got %d jobs, %v; want %d", study, len(jobs), err, want)
		}
	}
}

func TestReport(t *testing.T) {
	program, _ := os.Executable()
	jobs, _, err := Design{Studies: Names(), Quick: true, MetricFF: program}.Jobs()
	if err != nil {
		t.Fatal(err)
	}
	var results bench.Results
	for _, job := range jobs {
		r := bench.Record{Suite: job.Problem.Suite, Problem: job.Problem.Name, Planner: job.Planner.Name, Status: bench.OutOfTime}
		factor := map[string]float64{defaultEngine: 1, amended: 1.25, "grid-10": 2, "grid-2": 3, "mxplanner 0.1:1:100": 1.5, "mxplanner 1:10:1": 1.1, firstPlan: 2}[r.Planner]
		if factor > 0 && (r.Planner != "grid-10" || r.Problem == "p01.pddl") {
			r.Status, r.Cost, r.CPUSeconds, r.Iterations = bench.Solved, new(80*factor), 0.4*factor, 7
			if r.WallSeconds = 0.5 * factor; r.Suite != suiteName(size, "taxi", 6) {
				r.PeakBytes = 30e6
			}
		}
		results = append(results, r)
	}
	files := Report(results)
	for _, row := range []string{
		"| taxi-10 | 4/4, 1.00 | 4/4, 1.25 | 0/4 | 1/4, 2.00 | 7/15 | 15/15 |",
		"| rover-inf | 4/4, 1.00 | 4/4, 1.25 | 0/4 | 4/4, 3.00 | 1/4, 2.00 | 0/4 |",
		"| auv-5 | 4/4, 80 | 4/4, 100 | 0/4, - | 1/4, 160 |",
		"| w2 | 0/4 | 0/4 | 0/4 | 4/4, 1.10, 7 | 0/4 |",
		"| 0.1 | 0/4 | 0/4 | 0/4 | 0/4 | 4/4, 1.50, 7 |",
		"| auv-20 | 0.400, 1.00 | 0.500, 1.25 | - | - | 0.31 | 0.67 |",
		"| taxi-200 | 1/1 | 1 | 1 | 30 | 30 |",
		"| taxi-6 | 1/1 | 1 | 1 | - | - |",
	} {
		if !strings.Contains(string(files["studies.md"]), row) {
			t.Errorf("no row %s in\n%s", row, files["studies.md"])
		}
	}
	if len(files) != 11 || Report(bench.Results{{Suite: "mine"}}) != nil {
		t.Errorf("got %d files, or a report without studies", len(files))
	}
}
