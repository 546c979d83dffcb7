package cli

import (
	"bytes"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/mxplan/mxplan"
)

func addPlotFlag(cmd *cobra.Command, path *string) {
	cmd.Flags().StringVar(path, "plot", "", "draw the map and the plan in an SVG `FILE`")
	mustSetUp(cmd.MarkFlagFilename("plot", "svg"))
}

// newPlotOutput is newOutput for --plot. It refuses a name under which no viewer would open the picture.
func newPlotOutput(name string, others []string) (*output, error) {
	if slices.Contains([]string{".png", ".jpg", ".jpeg", ".gif", ".webp", ".pdf", ".eps"}, strings.ToLower(filepath.Ext(name))) {
		return nil, usagef("--plot draws only SVG; end %s in .svg", name)
	}
	return newOutput("--plot", name, others)
}

// writePlot does nothing if no plot was asked for.
func writePlot(to *output, problem *mxplan.Problem, steps mxplan.Plan) error {
	if to == nil {
		return nil
	}
	var picture bytes.Buffer
	if err := problem.WriteSVG(&picture, steps); err != nil {
		return err
	}
	return to.write(picture.Bytes())
}
