package mxplan

import (
	"io"
	"math"
	"time"

	"github.com/mxplan/mxplan/internal/report"
)

// ReportOptions add to a report what the problem and the plan do not tell. All are optional.
type ReportOptions struct {
	// Unit names the map's unit of length. With "m", long distances are given in km.
	Unit string
	// Search is the course of the run that found the plan, in order, for a chart of cost and bound.
	Search []Progress
}

// Progress is the state of a run after some time.
type Progress struct {
	Elapsed time.Duration
	// Result is as OnPlan or OnBound received it, or as Solve returned it. Its Plan is not read.
	Result Result
}

// WriteHTML writes a report on a plan, as one page that works offline: a map with playback, the
// steps, and charts of the fluents that change. An invalid plan is shown up to its failure.
func (p *Problem) WriteHTML(w io.Writer, steps Plan, options ReportOptions) (err error) {
	defer catchPanic(&err)
	page := report.Page{Steps: steps.internal(), Maximize: p.model.Maximize}
	page.Verdict, page.Trace = p.validator.Trace(page.Steps)
	page.Scene = report.NewScene(p.model, page.Steps, page.Verdict, page.Trace)
	page.Scene.Unit = options.Unit
	for _, progress := range options.Search {
		standing := report.Standing{Seconds: progress.Elapsed.Seconds(), Cost: math.NaN(), Bound: math.NaN()}
		if progress.Result.Status == Solved {
			standing.Cost = progress.Result.Cost
		}
		if progress.Result.HasBound {
			standing.Bound = progress.Result.Bound
		}
		page.Search = append(page.Search, standing)
	}
	return report.WriteHTML(w, &page)
}
