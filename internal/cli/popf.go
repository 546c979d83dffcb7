package cli

import (
	"path/filepath"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
	"github.com/mxplan/mxplan/internal/plan"
)

const (
	// popfTimeLimit ends a run before PlanSys2 would kill it, which by default is after 15 s and loses the plan.
	popfTimeLimit = 10 * time.Second
	// domainProbe is the file, with a problem that has no goal, by which PlanSys2 asks whether a domain is valid.
	domainProbe = "check_problem.pddl"
)

// isPOPF reports whether the program was started under POPF's name, as through a link.
func isPOPF(program string) bool {
	return strings.TrimSuffix(filepath.Base(program), ".exe") == "popf"
}

// newPOPFCommand returns solve as a whole program that stands in for POPF.
func newPOPFCommand() *cobra.Command {
	cmd := newSolveCommand()
	cmd.Use, cmd.Example = "popf DOMAIN PROBLEM", ""
	cmd.Long = "Under this name, mxplan is `mxplan solve --format popf`, with a time limit that suits PlanSys2."
	for name, value := range map[string]string{"format": formatPOPF, "time-limit": popfTimeLimit.String()} {
		flag := cmd.Flags().Lookup(name)
		mustSetUp(flag.Value.Set(value))
		flag.DefValue = value
	}
	solve := cmd.RunE
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if filepath.Base(args[1]) != domainProbe {
			return solve(cmd, args)
		}
		warnings, err := mxplan.CheckDomain(args[0])
		if err != nil {
			return err
		}
		printWarnings(cmd, warnings)
		return printOut(cmd, plan.POPFText(nil, 0, 0))
	}
	return cmd
}
