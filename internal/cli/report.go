package cli

import (
	"bytes"
	"context"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

func addReportFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "report", "", "write a report with a map, playback and charts in an HTML `FILE`")
	mustSetUp(cmd.MarkFlagFilename("report", "html"))
}

// writeReport does nothing if no report was asked for.
func writeReport(to *output, problem *mxplan.Problem, steps mxplan.Plan, options mxplan.ReportOptions) error {
	if to == nil {
		return nil
	}
	var page bytes.Buffer
	if err := problem.WriteHTML(&page, steps, options); err != nil {
		return err
	}
	return to.write(page.Bytes())
}

// solveNoting is Solve that also returns the course of the run, timed from when it began.
func solveNoting(ctx context.Context, problem *mxplan.Problem, options mxplan.Options, began time.Time) (mxplan.Result, []mxplan.Progress, error) {
	var course []mxplan.Progress
	noting := func(next func(mxplan.Result)) func(mxplan.Result) {
		return func(result mxplan.Result) {
			progress := mxplan.Progress{Elapsed: time.Since(began), Result: result}
			progress.Result.Plan = nil // or else every earlier plan would stay in memory
			if course = append(course, progress); next != nil {
				next(result)
			}
		}
	}
	options.OnPlan, options.OnBound = noting(options.OnPlan), noting(options.OnBound)
	result, err := problem.Solve(ctx, options)
	noting(nil)(result)
	return result, course, err
}
