package bench

import (
	"fmt"
	"math"
	"slices"

	"github.com/mxplan/mxplan/internal/bench/chart"
)

// Results are the latest records, to be sliced by suite and planner.
type Results []Record

// Where keeps the records that pass the test.
func (rs Results) Where(test func(Record) bool) Results {
	return slices.DeleteFunc(slices.Clone(rs), func(r Record) bool { return !test(r) })
}

// By keeps a planner's records.
func (rs Results) By(planner string) Results {
	return rs.Where(func(r Record) bool { return r.Planner == planner })
}

// In keeps the records of the suites.
func (rs Results) In(suites ...string) Results {
	return rs.Where(func(r Record) bool { return slices.Contains(suites, r.Suite) })
}

// With keeps the records that have the status.
func (rs Results) With(status Status) Results {
	return rs.Where(func(r Record) bool { return r.Status == status })
}

// Coverage writes how many problems are solved, of how many.
func (rs Results) Coverage() string { return fmt.Sprintf("%d/%d", len(rs.With(Solved)), len(rs)) }

// Figures measures each solved problem, and leaves out NaN.
func (rs Results) Figures(measure func(Record) float64) (figures []float64) {
	for _, r := range rs.With(Solved) {
		if figure := measure(r); !math.IsNaN(figure) {
			figures = append(figures, figure)
		}
	}
	return figures
}

// CPUTime is a measure, in seconds.
func CPUTime(r Record) float64 { return r.CPUSeconds }

func (rs Results) distinct(name func(Record) string) (names []string) {
	for _, r := range rs {
		names = append(names, name(r))
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// overBest returns the measure that divides a cost by the best of any planner or the reference,
// or the other way round under `maximize`. It is NaN where costs differ and are not both positive.
func (rs Results) overBest() func(Record) float64 {
	known := map[[2]string][]float64{}
	for _, r := range rs {
		for _, cost := range []*float64{r.Cost, r.Reference} {
			if problem := [2]string{r.Suite, r.Problem}; cost != nil {
				known[problem] = append(known[problem], *cost)
			}
		}
	}
	return func(r Record) float64 {
		costs := known[[2]string{r.Suite, r.Problem}]
		larger, smaller := *r.Cost, slices.Min(costs)
		if r.Maximize {
			larger, smaller = slices.Max(costs), *r.Cost
		}
		if larger == smaller {
			return 1
		} else if smaller <= 0 {
			return math.NaN()
		}
		return larger / smaller
	}
}

// Overview is the table of each planner on each suite.
func (rs Results) Overview() [][]string {
	overBest := rs.overBest()
	rows := [][]string{{"suite", "planner", "solved", "invalid", "cost / best, mean", "worst", "CPU s, median", "peak MB"}}
	largest := func(values []float64) string {
		if len(values) == 0 || slices.Max(values) == 0 {
			return "-"
		}
		return Cell(slices.Max(values))
	}
	for _, suite := range rs.distinct(func(r Record) string { return r.Suite }) {
		inSuite := rs.In(suite)
		for _, planner := range inSuite.planners() {
			runs := inSuite.By(planner)
			ratios, megabytes := runs.Figures(overBest), runs.Figures(func(r Record) float64 { return math.Ceil(float64(r.PeakBytes) / 1e6) })
			rows = append(rows, []string{
				suite, planner, runs.Coverage(), fmt.Sprint(len(runs.With(Invalid))),
				Cell(Mean(ratios)), largest(ratios), Cell(Median(runs.Figures(CPUTime))), largest(megabytes),
			})
		}
	}
	return rows
}

func (rs Results) planners() []string { return rs.distinct(func(r Record) string { return r.Planner }) }

// Summary returns summary.md and its pictures.
func (rs Results) Summary() map[string][]byte {
	var page Page
	page.Paragraph("# Results")
	page.Paragraph("The best cost of a problem is that of any planner or of `reference.tsv`. Figures are over the solved problems.")
	page.Table(rs.Overview())
	page.Picture("time", "Problems solved within a CPU time", rs.profile(CPUTime, "CPU seconds", true))
	page.Picture("cost", "Problems solved within a cost", rs.profile(rs.overBest(), "cost / best", false))
	for _, suite := range rs.distinct(func(r Record) string { return r.Suite }) {
		page.Paragraph("## " + plainText(suite))
		page.Table(rs.In(suite).costTable())
	}
	return page.Files("summary.md")
}

// profile counts, for each planner, the problems solved within each value of the measure.
func (rs Results) profile(measure func(Record) float64, label string, isLog bool) []byte {
	lines := chart.Lines{Labels: chart.Labels{Title: "Problems solved, by " + label, X: label, Y: "problems solved"}, LogX: isLog}
	for _, planner := range rs.planners() {
		series := chart.Series{Name: planner, X: slices.Sorted(slices.Values(rs.By(planner).Figures(measure)))}
		for i := range series.X {
			series.Y = append(series.Y, float64(i+1))
		}
		lines.Series = append(lines.Series, series)
	}
	if len(lines.Series) > chart.Colours {
		slices.SortStableFunc(lines.Series, func(a, b chart.Series) int { return len(b.X) - len(a.X) })
		lines.Series = lines.Series[:chart.Colours]
		lines.Title += fmt.Sprintf(" (the %d planners that solve most)", chart.Colours)
	}
	return lines.SVG()
}

func (rs Results) costTable() [][]string {
	planners, problems := rs.planners(), rs.distinct(func(r Record) string { return r.Problem })
	rows := [][]string{append([]string{"problem"}, planners...)}
	for _, problem := range problems {
		rows = append(rows, append([]string{problem}, make([]string, len(planners))...))
	}
	for _, r := range rs {
		row, _ := slices.BinarySearch(problems, r.Problem)
		rows[row+1][slices.Index(planners, r.Planner)+1] = r.Outcome()
	}
	return rows
}

// Outcome gives the cost and the CPU time, or the status.
func (r Record) Outcome() string {
	if r.Status != Solved {
		return string(r.Status)
	}
	return fmt.Sprintf("%.7g in %.3f s", *r.Cost, r.CPUSeconds)
}
