package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/mxplan/mxplan/mission"
)

// check runs `mission --check`.
func (c *missionCommand) check(cmd *cobra.Command) (err error) {
	cmd.Flags().Visit(func(flag *pflag.Flag) {
		if !slices.Contains([]string{"check", "avoid", "within", "clearance"}, flag.Name) {
			err = usagef("--check takes only --avoid, --within and --clearance, not --%s", flag.Name)
		}
	})
	if err != nil {
		return err
	}
	verdict, err := mission.Check(c.checkPath, c.spec)
	if err != nil {
		return err
	}
	warn(cmd, verdict.Warnings)
	if verdict.BrokenLegs == 0 {
		return printOut(cmd, fmt.Sprintf("valid: %s, all clear\n", count(verdict.Legs, "leg")))
	}
	heading := fmt.Sprintf("invalid: %d of %s at fault\n", verdict.BrokenLegs, count(verdict.Legs, "leg"))
	if err := printOut(cmd, heading+strings.Join(verdict.Breaches, "\n")+"\n"); err != nil {
		return err
	}
	return exitInvalid
}
