package cli

import (
	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

func newCheckCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "check DOMAIN [PROBLEM]",
		Short: "Report the faults and likely slips in a domain or a problem",
		Long: `Check reads the files and reports all their faults, each with its position.
It also warns of likely slips. Warnings alone leave the exit code at 0.`,
		Example: `  mxplan check domain.pddl
  mxplan check domain.pddl problem.pddl`,
		Args: expectArgs(1, 2),
		RunE: func(cmd *cobra.Command, args []string) error {
			warnings, err := check(args)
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

func check(paths []string) ([]mxplan.Diagnostic, error) {
	if len(paths) == 1 {
		return mxplan.CheckDomain(paths[0])
	}
	problem, err := mxplan.Load(paths[0], paths[1])
	if err != nil {
		return nil, err
	}
	return problem.Warnings(), nil
}
