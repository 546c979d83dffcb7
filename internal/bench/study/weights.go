package study

import (
	"fmt"
	"strings"

	"github.com/mxplan/mxplan/internal/bench"
	"github.com/mxplan/mxplan/internal/bench/chart"
)

// weights shows cost and iterations against each weight, and as heat maps over w1 and w3.
func (r *report) weights() {
	results := r.results.In(r.suites(weights)...)
	if len(results) == 0 {
		return
	}
	meanIterations := func(runs bench.Results) float64 { return bench.Mean(runs.Figures(iterations)) }
	table := func(corner string, names []string, weightingAt func(row int, value float64) weighting) {
		rows := [][]string{append([]string{corner}, weightNames()...)}
		for i, name := range names {
			row := []string{name}
			for _, value := range weightValues {
				runs := results.By(weightingAt(i, value).String())
				row = append(row, strings.TrimSuffix(fmt.Sprintf("%s, %.0f", r.costCell(runs), meanIterations(runs)), ", NaN"))
			}
			rows = append(rows, row)
		}
		r.Table(rows)
	}
	series := func(names []string, weightingAt func(row int, value float64) weighting, figure func(bench.Results) float64) (all []chart.Series) {
		for i, name := range names {
			s := chart.Series{Name: name, X: weightValues}
			for _, value := range weightValues {
				s.Y = append(s.Y, figure(results.By(weightingAt(i, value).String())))
			}
			all = append(all, s)
		}
		return all
	}
	alone := []string{"w1", "w2", "w3"}
	paired := func(row int, w3 float64) weighting { return weighting{weightValues[row], 1, w3} }

	r.Paragraph("## The weights")
	r.Paragraph("The amended method on AUV problems. A cell ends with the mean iterations. One weight varies, and the others are 1:")
	table("weight", alone, varied)
	r.Paragraph("With w2 at 1:")
	table("w1 down, w3 across", weightNames(), paired)
	for _, view := range []struct {
		name, title string
		figure      func(bench.Results) float64
	}{{"cost", "Cost / default engine's", r.costRatio}, {"iterations", "Iterations", meanIterations}} {
		r.Picture("weights-"+view.name, view.title+" against each weight", chart.Lines{
			Labels: chart.Labels{Title: view.title, X: "weight, with the others at 1", Y: "mean over the problems solved"},
			LogX:   true, LogY: view.name == "iterations", Series: series(alone, varied, view.figure),
		}.SVG())
		r.Picture("heat-"+view.name, view.title+" against w1 and w3", chart.HeatMap{
			Labels:  chart.Labels{Title: view.title + ", mean over the problems solved", X: "w3 / w2", Y: "w1 / w2"},
			Columns: weightNames(), Rows: series(weightNames(), paired, view.figure),
		}.SVG())
	}
}

func weightNames() (names []string) {
	for _, value := range weightValues {
		names = append(names, chart.Number(value))
	}
	return names
}
