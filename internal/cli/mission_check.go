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
		if !slices.Contains([]string{"check", "avoid", "within", "clearance", "terrain", "ceiling", "altitude", "band", "json", linesFlag, eofFlag}, flag.Name) {
			err = usagef("--check takes only --avoid, --within, --clearance, --terrain, --ceiling, --altitude and --band, not --%s", flag.Name)
		}
	})
	spec, given := c.spec, cmd.Flags().Changed
	if !given("altitude") {
		spec.Altitude = 0
	}
	switch {
	case err != nil:
		return err
	case len(spec.Terrain) == 0 && (given("ceiling") || given("altitude") || given("band")):
		return usagef("under --check, --ceiling, --altitude and --band need --terrain")
	case given("band") && spec.Altitude == 0:
		return usagef("under --check, --band needs an --altitude")
	case spec.Ceiling > 0 && spec.Ceiling < spec.Altitude:
		return usagef("--ceiling is below the --altitude of %g m", spec.Altitude)
	}
	verdict, err := mission.Check(c.checkPath, spec)
	if err != nil {
		return err
	}
	c.warn(cmd, verdict.Warnings...)
	if len(spec.Terrain) == 0 {
		note(cmd, "heights were not tested; that needs --terrain")
	}
	c.outcome.checkJSON = &checkJSON{verdict.Legs, verdict.BrokenLegs, append([]string{}, verdict.Breaches...), len(spec.Terrain) > 0}
	c.outcome.summary = summary{Status: "valid", Steps: []stepJSON{}, Text: fmt.Sprintf("valid: %s, all clear\n", count(verdict.Legs, "leg"))}
	if verdict.BrokenLegs > 0 {
		heading := fmt.Sprintf("invalid: %d of %s at fault\n", verdict.BrokenLegs, count(verdict.Legs, "leg"))
		c.outcome.Status, c.outcome.Text = "invalid", heading+strings.Join(verdict.Breaches, "\n")+"\n"
	}
	return c.printText(cmd)
}
