package study

import (
	"slices"

	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/chart"
	"github.com/mxplan/mxplan/internal/bench/instance"
)

const firstPlan = "first-plan"

// ladder is a kind of problem at several sizes, each given as its number of goals.
type ladder struct {
	kind  string
	goals []int
}

var ladders = []ladder{
	{"auv", []int{20, 60, 200, 600, 2000}},
	{"taxi", []int{6, 20, 60, 200}},
	{"drone", []int{20, 60, 200}},
}

// sizedSpec has a zone and two and a half obstacles for each goal, and a drone for every twenty.
func sizedSpec(kind string, goals int, seed uint64) instance.Spec {
	exactly := func(n int) instance.Range { return instance.Range{Least: n, Most: n} }
	s := instance.PaperSpec(kind)
	s.Seed, s.Zones, s.Passengers, s.Obstacles = seed, exactly(goals), exactly(goals), exactly(5*goals/2)
	if kind == "drone" {
		s.Drones = exactly(goals / 20)
	}
	return s
}

func (d Design) sizeSuites() (suites []suite) {
	count := 5
	if d.Quick {
		count = 1
	}
	engines := []bench.Planner{bench.Engine(firstPlan, "--first")}
	for _, l := range ladders {
		for _, goals := range l.goals {
			suites = append(suites, suite{suiteName(size, l.kind, goals), sizedSpec(l.kind, goals, d.Seed), count, nil, engines})
		}
	}
	return suites
}

func (r *report) size() {
	if len(r.suites(size)) == 0 {
		return
	}
	seconds := chart.Lines{Labels: chart.Labels{Title: "Time to a first plan", X: "goals", Y: "seconds, median"}, LogX: true, LogY: true}
	memory := chart.Lines{Labels: chart.Labels{Title: "Memory for a first plan", X: "goals", Y: "peak MB, median"}, LogX: true, LogY: true}
	rows := [][]string{{"suite", "solved", "seconds, median", "most", "peak MB, median", "most"}}
	for _, l := range ladders {
		times, peaks := chart.Series{Name: l.kind}, chart.Series{Name: l.kind}
		for _, goals := range l.goals {
			name := suiteName(size, l.kind, goals)
			runs := r.results.In(name)
			row := []string{label(name), runs.Coverage()}
			for _, view := range []struct {
				series  *chart.Series
				measure func(bench.Record) float64
			}{{&times, wallSeconds}, {&peaks, peakMegabytes}} {
				figures := runs.Figures(view.measure)
				if len(figures) == 0 || slices.Contains(figures, 0) { // a peak too small to measure
					row = append(row, "-", "-")
					continue
				}
				view.series.X, view.series.Y = append(view.series.X, float64(goals)), append(view.series.Y, bench.Median(figures))
				row = append(row, bench.Cell(bench.Median(figures)), bench.Cell(slices.Max(figures)))
			}
			rows = append(rows, row)
		}
		seconds.Series, memory.Series = append(seconds.Series, times), append(memory.Series, peaks)
	}
	r.Paragraph("## Time and memory against size")
	r.Paragraph("The default engine's first plan, on one thread. A suite's name gives its number of goals.\n" +
		"A dash means that nothing was solved, or that a run was too short and small to measure.")
	r.Table(rows)
	r.Picture("size-time", seconds.Title, seconds.SVG())
	r.Picture("size-memory", memory.Title, memory.SVG())
}

func wallSeconds(r bench.Record) float64   { return r.WallSeconds }
func peakMegabytes(r bench.Record) float64 { return float64(r.PeakBytes) / 1e6 }
