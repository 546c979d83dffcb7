package study

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/chart"
)

// Figures quoted from the paper, for two planners that cannot be run here. They are keyed by domain and bound.
var (
	quotedPlanners = []string{"POPCORN+ (quoted)", "ScottyActivity (quoted)"}
	quotedSolved   = map[string][]string{
		"auv-10": {"14/15", "15/15"}, "taxi-10": {"7/15", "15/15"}, "rover-10": {"15/15", "15/15"},
		"auv-20": {"15/15", "15/15"}, "taxi-20": {"11/15", "15/15"}, "rover-20": {"15/15", "15/15"},
	}
	quotedSeconds = map[string][]string{"auv-10": {"1.08", "0.70"}, "auv-20": {"0.31", "0.67"}}
)

type report struct {
	bench.Page
	results bench.Results
	// baseline holds the default engine's record, by suite and problem.
	baseline map[[2]string]bench.Record
}

// Report returns studies.md and its pictures, or nil if no result belongs to a study.
func Report(results bench.Results) map[string][]byte {
	r := &report{results: results, baseline: map[[2]string]bench.Record{}}
	for _, record := range results.By(defaultEngine).With(bench.Solved) {
		r.baseline[[2]string{record.Suite, record.Problem}] = record
	}
	if !slices.ContainsFunc(Names(), func(study string) bool { return len(r.suites(study)) > 0 }) {
		return nil
	}
	r.Paragraph("# Studies")
	r.Paragraph("Unless a table says otherwise, a cell gives the problems solved and, over those, the mean of the cost divided by the default engine's.\n" +
		"Quoted columns are the paper's own figures, on its problems and its machine.")
	r.compare(open, "Without obstacles")
	r.compare(obstacles, "With obstacles")
	r.compare(unbounded, "Without velocity bounds")
	r.growth()
	r.weights()
	r.time()
	r.size()
	return r.Files("studies.md")
}

// suites lists those of a study that have results, in the order of the design.
func (r *report) suites(study string) (names []string) {
	for _, s := range (Design{}).suitesOf(study) {
		if len(r.results.In(s.name)) > 0 {
			names = append(names, s.name)
		}
	}
	return names
}

func label(suite string) string { return suite[strings.LastIndexByte(suite, '/')+1:] }

// relative returns the measure divided by the default engine's on the same problem.
func (r *report) relative(measure func(bench.Record) float64) func(bench.Record) float64 {
	return func(record bench.Record) float64 {
		base, solved := r.baseline[[2]string{record.Suite, record.Problem}]
		if !solved || measure(base) <= 0 {
			return math.NaN()
		}
		return measure(record) / measure(base)
	}
}

func cost(r bench.Record) float64       { return *r.Cost }
func iterations(r bench.Record) float64 { return float64(r.Iterations) }

func (r *report) costRatio(runs bench.Results) float64 {
	return bench.Mean(runs.Figures(r.relative(cost)))
}

// column picks a planner's runs from a suite's.
type column struct {
	name string
	pick func(bench.Results) bench.Results
}

// columns are the planners that ran in the suites. Where each suite has one grid, they share a column.
func (r *report) columns(study string) (columns []column) {
	names := []string{defaultEngine, amended, asPublished, "grid"}
	if study == unbounded {
		names = names[:len(names)-1]
		for _, step := range gridSteps {
			names = append(names, bench.GridName(step))
		}
	}
	for _, name := range names {
		pick := func(runs bench.Results) bench.Results {
			return runs.Where(func(run bench.Record) bool { return run.Planner == name || strings.HasPrefix(run.Planner, name+"-") })
		}
		if len(pick(r.results.In(r.suites(study)...))) > 0 {
			columns = append(columns, column{name, pick})
		}
	}
	return columns
}

// table has a row for each suite and a column for each planner, and perhaps quoted columns.
func (r *report) table(study string, suites []string, quoted map[string][]string, cell func(bench.Results) string) {
	columns, heading := r.columns(study), []string{"suite"}
	for _, c := range columns {
		heading = append(heading, c.name)
	}
	if quoted != nil {
		heading = append(heading, quotedPlanners...)
	}
	rows := [][]string{heading}
	for _, suite := range suites {
		row := []string{label(suite)}
		for _, c := range columns {
			row = append(row, cell(c.pick(r.results.In(suite))))
		}
		rows = append(rows, append(row, quoted[label(suite)]...))
	}
	r.Table(rows)
}

func (r *report) costCell(runs bench.Results) string {
	if ratio := r.costRatio(runs); !math.IsNaN(ratio) {
		return fmt.Sprintf("%s, %.2f", runs.Coverage(), ratio)
	}
	return runs.Coverage()
}

// series has, for each planner, a figure for each suite of the study.
func (r *report) series(study string, figure func(bench.Results) float64) (all []chart.Series) {
	for _, c := range r.columns(study) {
		series := chart.Series{Name: c.name}
		for _, suite := range r.suites(study) {
			series.Y = append(series.Y, figure(c.pick(r.results.In(suite))))
		}
		all = append(all, series)
	}
	return all
}

func (r *report) compare(study, title string) {
	suites := r.suites(study)
	if len(suites) == 0 {
		return
	}
	var quoted map[string][]string
	if study == open {
		quoted = quotedSolved
	}
	r.Paragraph("## " + title)
	r.table(study, suites, quoted, r.costCell)
	bars := chart.Bars{Labels: chart.Labels{Title: title, X: "domain and bound", Y: "cost / default engine's"}, Series: r.series(study, r.costRatio)}
	for _, suite := range suites {
		bars.Groups = append(bars.Groups, label(suite))
	}
	r.Picture(study, title, bars.SVG())
}

func (r *report) growth() {
	const title = "A growing number of obstacles"
	suites := r.suites(growth)
	if len(suites) == 0 {
		return
	}
	meanCost := func(runs bench.Results) float64 { return bench.Mean(runs.Figures(cost)) }
	r.Paragraph("## " + title)
	r.Paragraph("A suite's name gives its obstacles. The zones are the same in all. A cell gives the problems solved and their mean cost.")
	r.table(growth, suites, nil, func(runs bench.Results) string { return runs.Coverage() + ", " + bench.Cell(meanCost(runs)) })
	// A mean over some of the problems would not compare with one over all.
	lines := chart.Lines{Labels: chart.Labels{Title: title, X: "obstacles", Y: "mean cost, where all are solved"}}
	lines.Series = r.series(growth, func(runs bench.Results) float64 {
		if len(runs.With(bench.Solved)) < len(runs) {
			return math.NaN()
		}
		return meanCost(runs)
	})
	for _, count := range obstacleCounts {
		if slices.Contains(suites, suiteName(growth, "auv", count)) {
			for i := range lines.Series {
				lines.Series[i].X = append(lines.Series[i].X, float64(count))
			}
		}
	}
	r.Picture(growth, title, lines.SVG())
}

func (r *report) time() {
	suites := slices.DeleteFunc(r.suites(open), func(suite string) bool { return quotedSeconds[label(suite)] == nil })
	if len(suites) == 0 {
		return
	}
	r.Paragraph("## Running time")
	r.Paragraph("AUV without obstacles. A cell gives, over the problems solved, the mean CPU seconds and the median ratio to the\n" +
		"default engine's on the same problem. The grid's time is that of its best setting alone.")
	r.table(open, suites, quotedSeconds, func(runs bench.Results) string {
		seconds := runs.Figures(bench.CPUTime)
		if len(seconds) == 0 {
			return "-"
		}
		return fmt.Sprintf("%.3f, %.2f", bench.Mean(seconds), bench.Median(runs.Figures(r.relative(bench.CPUTime))))
	})
}
