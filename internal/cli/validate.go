package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/plan"
	"github.com/mxplan/mxplan/internal/source"
)

type validateCommand struct {
	asJSON               bool
	plotPath, reportPath string
}

func newValidateCommand() *cobra.Command {
	var v validateCommand
	cmd := &cobra.Command{
		Use:   "validate DOMAIN PROBLEM PLAN",
		Short: "Replay a plan, and give its cost or say why it fails",
		Long: `Validate replays a plan and prints its cost. For an invalid plan it names the step
and the part of the condition that fails, with the event that is to blame if there
is one, and exits with 1. The steps of a timed plan may overlap, and a warning names
happenings that interfere at one instant. A PLAN of - is read from standard input.`,
		Example: `  mxplan validate domain.pddl problem.pddl route.plan
  mxplan validate domain.pddl problem.pddl route.plan --report route.html
  mxplan solve domain.pddl problem.pddl | mxplan validate domain.pddl problem.pddl -`,
		Args: expectArgs(3, 3),
		RunE: v.run,
	}
	addJSONFlag(cmd, &v.asJSON, "verdict")
	addPlotFlag(cmd, &v.plotPath)
	addReportFlag(cmd, &v.reportPath)
	return cmd
}

func (v *validateCommand) run(cmd *cobra.Command, args []string) error {
	plot, err := newPlotOutput(v.plotPath, args)
	if err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	report, err := newOutput("--report", v.reportPath, append(slices.Clone(args), v.plotPath))
	if err = cmp.Or(err, keepJSONAlone(v.asJSON, plot, report)); err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	problem, err := mxplan.Load(args[0], args[1])
	if err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	printWarnings(cmd, problem.Warnings())
	steps, err := loadPlan(cmd, args[2])
	if err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	verdict, err := problem.Validate(steps)
	if err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	warnings, err := problem.PlanWarnings(steps)
	if err != nil {
		return withJSON(cmd, v.asJSON, err)
	}
	printPlanWarnings(cmd, warnings)
	writeErr := errors.Join(writePlot(plot, problem, steps), writeReport(report, problem, steps, mxplan.ReportOptions{}))
	if err := v.print(cmd, steps, verdict, warnings, writeErr); err != nil {
		return err
	}
	if verdict.Failure != nil {
		return exitInvalid
	}
	return nil
}

func printPlanWarnings(cmd *cobra.Command, warnings []mxplan.PlanWarning) {
	for _, warning := range warnings {
		announceWarning(cmd, warning.String())
	}
	const screenful = 10
	for _, warning := range warnings[:min(len(warnings), screenful)] {
		note(cmd, "warning: %s", warning)
	}
	if len(warnings) > screenful {
		note(cmd, "warning: and %d more, which --json lists", len(warnings)-screenful)
	}
}

// print passes on the error of the other outputs.
func (v *validateCommand) print(cmd *cobra.Command, steps mxplan.Plan, verdict mxplan.Verdict, warnings []mxplan.PlanWarning, fault error) error {
	object := struct {
		summary
		Warnings []mxplan.PlanWarning `json:"warnings,omitempty"`
	}{verdictJSON(steps, verdict), warnings}
	if verdict.Failure != nil {
		object.Text = fmt.Sprintf("invalid: %s\n", verdict.Failure)
	} else {
		object.Text = fmt.Sprintf("valid: %s, cost %s\n", count(len(actionsOf(steps)), "step"), costText(verdict.Cost))
	}
	if v.asJSON {
		return printResult(cmd, &object, fault)
	}
	return cmp.Or(printOut(cmd, object.Text), fault)
}

func loadPlan(cmd *cobra.Command, path string) (mxplan.Plan, error) {
	if path != "-" {
		return mxplan.LoadPlan(path)
	}
	text, err := io.ReadAll(io.LimitReader(cmd.InOrStdin(), source.MaxSize+1))
	if err != nil {
		return nil, err
	}
	return mxplan.ParsePlan(string(text))
}

func costText(cost float64) string { return plan.Number(plan.RoundCost(cost)) }
