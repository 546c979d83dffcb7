package cli

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

// groundingTime is how long check may spend on the warnings that need the ground task.
const groundingTime = 10 * time.Second

func newCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DOMAIN [PROBLEM]",
		Short: "Report the faults and likely slips in a domain or a problem",
		Long: `Check reads the files and reports all their faults, each with its position.
It also warns of likely slips, such as an action that can never apply or a metric that
can improve without end. Warnings alone leave the exit code at 0.`,
		Example: `  mxplan check domain.pddl
  mxplan check domain.pddl problem.pddl`,
		Args: expectArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			warnings, err := check(cmd, args)
			if err != nil {
				return err
			}
			printWarnings(cmd, warnings)
			if len(warnings) > 0 {
				return printOut(cmd, "ok, with "+count(len(warnings), "warning")+"\n")
			}
			return printOut(cmd, "ok\n")
		},
	}
}

func check(cmd *cobra.Command, paths []string) ([]mxplan.Diagnostic, error) {
	if len(paths) == 1 {
		return mxplan.CheckDomain(paths[0])
	}
	problem, err := mxplan.Load(paths[0], paths[1])
	if err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeoutCause(cmd.Context(), groundingTime, errors.New("grounding takes over "+groundingTime.String()))
	defer cancel()
	warnings, err := problem.Check(ctx)
	if err != nil && !errors.Is(err, mxplan.ErrInternal) {
		note(cmd, "the actions and the metric are not checked for slips: %v", cmp.Or(context.Cause(ctx), err))
		return warnings, nil
	}
	return warnings, err
}
