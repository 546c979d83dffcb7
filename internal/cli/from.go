package cli

import (
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

// warnOfKept gives the warnings that validate would, since a kept plan need not leave the default separation.
func warnOfKept(cmd *cobra.Command, problem *mxplan.Problem, result mxplan.Result) error {
	if result.From == nil || result.From.Fate != mxplan.Kept {
		return nil
	}
	warnings, err := problem.PlanWarnings(result.Plan)
	printPlanWarnings(cmd, warnings)
	return err
}

// noteReuse tells on standard error what became of the plan of --from.
func noteReuse(cmd *cobra.Command, result mxplan.Result) {
	reuse := result.From
	if reuse == nil {
		return
	}
	if reuse.Failure != nil {
		note(cmd, "the given plan does not fit: %s", strings.ReplaceAll(reuse.Failure.String(), "\n", "\n  "))
	}
	steps := count(reuse.Steps, "step")
	switch reuse.Fate {
	case mxplan.Kept:
		note(cmd, "the given plan is valid, and is kept")
	case mxplan.Improved:
		note(cmd, "the given plan is valid at a cost of %.7g, and was improved: %d of its %s unchanged", reuse.Cost, reuse.Unchanged, steps)
	case mxplan.Repaired:
		note(cmd, "it was repaired: %d of its %s unchanged", reuse.Unchanged, steps)
	case mxplan.Replaced:
		note(cmd, "it was not repaired, and the plan comes from the ordinary search")
	case mxplan.Unrepaired:
		if reuse.Failure == nil {
			note(cmd, "the given plan is valid, but the run ended before its clearance was checked")
		} else {
			note(cmd, "it was not repaired")
		}
	}
}
